//! The pixel art: a letter for each pixel.

use bevy::{
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_gridflow::prelude::*;

pub const TILE_SIZE: f32 = SIDE as f32;
const SIDE: usize = 12;

/// In the order of [`SHEET`].
#[derive(Clone, Copy)]
pub enum Picture {
    Dwarf,
    Ore,
    StairsUp,
    StairsDown,
    Mark,
    Tree,
}

const SHEET: &str = "
    ...kkkk..ss.  ............  ............  kkkkkkkkkkkk  ............  ....GGGG....
    ..kssyskssss  ............  ........wwww  ksssskkkkkkk  .bbb....bbb.  ..GGllggGG..
    .kssssssk.hs  ............  ........ssss  kwwwwkkkkkkk  .b........b.  .GllllgggGG.
    .kfkffkfk.h.  ....kkkk....  .....wwwwwww  ksssssskkkkk  .b..bbbb..b.  .GlllggggGG.
    .krffffrk.h.  ...kywyyk...  .....sssssss  kddddddkkkkk  .....bbbb...  GlgggglgggGG
    kBrrrrrrBkh.  ..kyyyyYyk..  ..wwwwwwwwww  kddddddddkkk  ....bb.bb...  GgggggggGgGG
    kfBrrrrBffh.  ..kyYyyYYk..  ..ssssssssss  kDDDDDDDDkkk  ...bb...b...  GggGgggGGGGG
    .kBBrrBBkkh.  ..kYYYYYYk..  wwwwwwwwwwww  kDDDDDDDDDDk  ..bb........  .GGgggGGGGG.
    .khhyyhhk...  ...kkkkkk...  ssssssssssss  kkkkkkkkkkkk  .b........b.  ..GGGhhGGG..
    .kBBkkBBk...  ............  dddddddddddd  kDDDDDDDDDDk  .b........b.  .....hh.....
    .khhkkhhk...  ............  kkkkkkkkkkkk  kkkkkkkkkkkk  .bbb....bbb.  ....hhhh....
    ..kk..kk....  ............  ............  kkkkkkkkkkkk  ............  ............";

const PALETTE: [(char, u32); 15] = [
    ('k', 0x1a1620),
    ('w', 0xf0ecdc),
    ('s', 0xb0b4c0),
    ('d', 0x6e7080),
    ('D', 0x3e3e4c),
    ('f', 0xf5c39a),
    ('r', 0xe0662c),
    ('h', 0x5e3c24),
    ('B', 0x3f74d0),
    ('b', 0x7fd4ff),
    ('y', 0xffdc4a),
    ('Y', 0xd2962c),
    ('l', 0x8cc460),
    ('g', 0x4e9648),
    ('G', 0x2a5a38),
];

#[derive(Resource)]
pub struct Art(Vec<Handle<Image>>);

impl Art {
    pub fn sprite(&self, picture: Picture) -> Sprite {
        self.0[picture as usize].clone().into()
    }

    /// Something that lies on `tile`. It stays hidden until its storey is known to be shown.
    pub fn on(&self, picture: Picture, tile: IVec2) -> impl Bundle {
        (self.sprite(picture), Tile(tile), Transform::from_xyz(0.0, 0.0, 1.0), Visibility::Hidden)
    }
}

impl FromWorld for Art {
    fn from_world(world: &mut World) -> Self {
        let rows: Vec<_> = SHEET.split_whitespace().collect();
        let count = rows.len() / SIDE;
        let picture = |column: usize| {
            let letters = rows[column..].iter().step_by(count).flat_map(|row| row.chars());
            let pixels = letters.flat_map(|letter| {
                let color = PALETTE.iter().find(|&&(name, _)| name == letter);
                color.map_or([0; 4], |(_, rgb)| (rgb << 8 | 0xff).to_be_bytes())
            });
            let size =
                Extent3d { width: SIDE as u32, height: SIDE as u32, depth_or_array_layers: 1 };
            world.add_asset(Image::new(
                size,
                TextureDimension::D2,
                pixels.collect(),
                TextureFormat::Rgba8UnormSrgb,
                default(),
            ))
        };
        Self((0..count).map(picture).collect())
    }
}
