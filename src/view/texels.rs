//! Turning a chunk of tiles into the texture that `tiles.wgsl` reads.

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

use crate::{
    board::{Board, BoardShape, Terrain, Terrains},
    field::Field,
};

/// The tiles along a chunk's side.
pub(super) const CHUNK: i32 = 128;

/// How many more tiles a chunk's texture has all round: one to shape the walls by, and one for
/// staggered tiles that reach into the chunk.
pub(super) fn rim(shape: BoardShape) -> i32 {
    if shape.stagger().is_some() { 2 } else { 1 }
}

// A texel is a colour and these flags in one word, and a distance in tiles as a float in another.
const DRAWN: u8 = 1;
const WALL: u8 = 2;
/// Neither floor nor wall, so that it has to show through the heat map.
const SPECIAL: u8 = 4;
const PASSABLE: u8 = 8;
const REACHED: u8 = 16;

/// The lowest and the highest distance among some tiles.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Span {
    pub(super) lowest: f32,
    pub(super) highest: f32,
}

impl Span {
    pub(super) const EMPTY: Self = Self { lowest: f32::MAX, highest: f32::MIN };

    pub(super) fn union(self, other: Self) -> Self {
        Self { lowest: self.lowest.min(other.lowest), highest: self.highest.max(other.highest) }
    }
}

pub(super) struct Painter<'a> {
    board: &'a Board,
    field: Option<&'a Field>,
    /// The colour and flags of each terrain id.
    palette: Vec<[u8; 4]>,
}

impl<'a> Painter<'a> {
    pub(super) fn new(board: &'a Board, terrains: &Terrains, field: Option<&'a Field>) -> Self {
        let look = |terrain| {
            let [red, green, blue, alpha] = terrains.color(terrain).to_srgba().to_u8_array();
            let kind = match terrain {
                Terrain::FLOOR => 0,
                Terrain::WALL => WALL,
                _ => SPECIAL,
            };
            let passable = field.is_some_and(|field| field.movement().cost(terrain).is_some());
            [
                red,
                green,
                blue,
                kind | (u8::from(alpha > 0) * DRAWN) | (u8::from(passable) * PASSABLE),
            ]
        };
        Self { board, field, palette: (0..=u8::MAX).map(Terrain::new).map(look).collect() }
    }

    /// The texture of the chunk whose bottom left tile is `corner`, and the span of its distances.
    pub(super) fn paint(&self, corner: IVec2) -> (Image, Span) {
        let rim = rim(self.board.shape());
        let side = CHUNK + 2 * rim;
        let (mut image, mut span) = (blank(side as u32), Span::EMPTY);
        let rows = image
            .data
            .as_deref_mut()
            .unwrap_or_default()
            .as_chunks_mut::<8>()
            .0
            .chunks_mut(side as usize);
        for (y, row) in (-rim..).zip(rows) {
            for (x, texel) in (-rim..).zip(row) {
                let tile = corner + IVec2::new(x, y);
                let Some(terrain) = self.board.terrain(tile) else { continue };
                texel[..4].copy_from_slice(&self.palette[usize::from(terrain.id())]);
                if let Some(distance) = self.field.and_then(|field| field.distance(tile)) {
                    let tiles = distance.tiles() as f32;
                    span = span.union(Span { lowest: tiles, highest: tiles });
                    texel[3] |= REACHED;
                    texel[4..].copy_from_slice(&tiles.to_le_bytes());
                }
            }
        }
        (image, span)
    }
}

/// A square texture in which nothing is drawn.
pub(super) fn blank(side: u32) -> Image {
    Image::new(
        Extent3d { width: side, height: side, depth_or_array_layers: 1 },
        TextureDimension::D2,
        vec![0; (side * side * 8) as usize],
        TextureFormat::Rg32Uint,
        RenderAssetUsages::RENDER_WORLD,
    )
}
