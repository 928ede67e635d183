//! The pixel art: a letter for each pixel.

use bevy::{
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

pub const TILE_SIZE: f32 = 10.0;
const SIDE: usize = 14;

/// In the order of [`SHEETS`].
#[derive(Clone, Copy)]
pub enum Picture {
    Hauler,
    Farmer,
    Crate,
    Sheaf,
    Builder,
    Tree,
    Wheat,
    Sprout,
    Door,
}

/// Pictures side by side. Crates are grey, to be tinted.
const SHEETS: [&str; 2] = [
    "..kk.kkkk.kk..  .....kkkk.....  ..............  ..............  .....kkkk.....
     .kffkhhhhkffk.  ....kyyyyk....  ..............  ..............  ....kooook....
     .kBkhhhhhhkBk.  ..kkkyyyykkk..  ..kkkkkkkkkk..  ..............  ...kooyyook...
     .kBkffffffkBk.  .kyyyYYYYyyyk.  ..kwwwwwwwwk..  .kkk......kkk.  ..kooooooook..
     .kBkfkffkfkBk.  ..kkfkffkfkk..  ..kwwwwwwwwk..  kyyykkkkkkyYyk  ...kfkffkfk...
     .kBBkffffkBBk.  ...kffffffk...  ..kssssssssk..  kyYyyyhhyyyyyk  ...kffffffk.s.
     ..kBBBBBBBBk..  ..kwwrwwrwwk..  ..kwwwwwwwwk..  kyyyYYhhYYyYyk  ..koosoosookss
     ...kBBBBBBk...  .kwwwrrrrwwwk.  ..kwwwwwwwwk..  kyYyyyhhyyyyyk  .koooossoooks.
     ...kBBBBBBk...  .kfkrrrrrrkfk.  ..kssssssssk..  kyyykkkkkkyYyk  .kfkoooooookh.
     ...kbbbbbbk...  ..kkrrrrrrkk..  ..kwwwwwwwwk..  .kkk......kkk.  ..kkbbbbbbkkh.
     ...kbbkkbbk...  ...krrkkrrk...  ..kssssssssk..  ..............  ...kbbkkbbk...
     ...khhkkhhk...  ...khhkkhhk...  ..kkkkkkkkkk..  ..............  ...khhkkhhk...
     ....kk..kk....  ....kk..kk....  ..............  ..............  ....kk..kk....
     ..............  ..............  ..............  ..............  ..............",
    ".....dddd.....  ......y.......  ..............  ..............
     ...ddlllgdd...  ..y..yyY...y..  ..............  ..............
     ..dllllggggd..  .yyY.yyY..yyY.  ..............  ..hhhhhhhhhh..
     .dlllgglggggd.  .yyY.yyY..yyY.  ..............  ..hoooYooooh..
     .dllgggggggGd.  .yyY.yYY..yyY.  ..............  ..hoooYooooh..
     dglggglgggGGGd  .yYY..Y...yYY.  ..............  ..hoooYooooh..
     dggggggggGgGGd  ..Y...Y....Y..  ......l.......  ..hhhhhhhhhh..
     dgggGgggGGGGGd  ..Y...Y...Y...  ..ll..l..ll...  ..hoooYoowoh..
     .dGggGGGGGGGd.  ...Y..Y...Y...  ...ll.l.ll....  ..hoooYooooh..
     ..dGGGGGGGGd..  ...Y..Y..Y....  ....lglgl.....  ..hoooYooooh..
     ...dddhhddd...  ....Y.Y.Y.....  .....ggg......  ..hoooYooooh..
     ......hh......  .....YYY......  ......g.......  ..hhhhhhhhhh..
     .....hhhh.....  ..............  ..............  ..............
     ..............  ..............  ..............  ..............",
];

const PALETTE: &[(char, u32)] = &[
    ('k', 0x241e2a),
    ('w', 0xffffff),
    ('s', 0xb8b8b8),
    ('f', 0xf5c39a),
    ('h', 0x5e3c24),
    ('o', 0xe09a4c),
    ('B', 0x4686e8),
    ('b', 0x2c4a8c),
    ('r', 0x2f9a8a),
    ('y', 0xffdc6a),
    ('Y', 0xd2a03c),
    ('l', 0x8cc460),
    ('g', 0x4e9648),
    ('G', 0x36743e),
    ('d', 0x244e32),
];

#[derive(Resource)]
pub struct Art(Vec<Handle<Image>>);

impl Art {
    pub fn sprite(&self, picture: Picture) -> Sprite {
        self.0[picture as usize].clone().into()
    }
}

impl FromWorld for Art {
    fn from_world(world: &mut World) -> Self {
        let mut pictures = Vec::new();
        for sheet in SHEETS {
            let rows: Vec<_> = sheet.split_whitespace().collect();
            let across = rows.len() / SIDE;
            for column in 0..across {
                let letters = rows[column..].iter().step_by(across).flat_map(|row| row.chars());
                pictures.push(world.add_asset(image(letters)));
            }
        }
        Self(pictures)
    }
}

fn image(letters: impl Iterator<Item = char>) -> Image {
    let pixels = letters.flat_map(|letter| {
        let color = PALETTE.iter().find(|&&(name, _)| name == letter);
        color.map_or([0; 4], |(_, rgb)| (rgb << 8 | 0xff).to_be_bytes())
    });
    let size = Extent3d { width: SIDE as u32, height: SIDE as u32, depth_or_array_layers: 1 };
    let format = TextureFormat::Rgba8UnormSrgb;
    Image::new(size, TextureDimension::D2, pixels.collect(), format, default())
}
