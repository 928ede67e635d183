//! How an imported map is drawn, as a file holds it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::schema::is_default;
use crate::board::{BoardLayout, BoardShape};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename = "Layout", deny_unknown_fields)]
pub(in crate::level) struct FileLayout {
    tile_size: [f32; 2],
    #[serde(default)]
    origin: [f32; 2],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hexagon_side: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    isometric: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    skew: [f32; 2],
    /// A level file leaves it out, since it is the board's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) shape: BoardShape,
}

impl FileLayout {
    #[cfg(any(feature = "tiled", feature = "ldtk", feature = "image"))]
    pub(in crate::level) fn new(layout: BoardLayout) -> Self {
        Self {
            tile_size: layout.tile_size().into(),
            origin: layout.origin().truncate().into(),
            hexagon_side: layout.hexagon_side(),
            isometric: layout.is_isometric(),
            skew: layout.skew().into(),
            shape: layout.shape(),
        }
    }

    pub(in crate::level) fn to_layout(&self) -> BoardLayout {
        let layout = BoardLayout::xy(1.0)
            .with_tile_size(self.tile_size.into())
            .with_origin(Vec2::from(self.origin).extend(0.0))
            .with_skew(self.skew.into())
            .with_shape(self.shape);
        let layout = self.hexagon_side.map_or(layout, |side| layout.with_hexagon_side(side));
        if self.isometric { layout.isometric() } else { layout }
    }

    pub(super) fn check(&self) -> Result<(), &'static str> {
        let mut numbers =
            [self.tile_size, self.origin, self.skew].into_iter().flatten().chain(self.hexagon_side);
        if !numbers.all(f32::is_finite) {
            return Err("a number of the layout is NaN or infinite");
        }
        if self.tile_size.iter().any(|&side| side <= 0.0) {
            return Err("the `tile_size` of the layout must be above 0");
        }
        Ok(())
    }
}
