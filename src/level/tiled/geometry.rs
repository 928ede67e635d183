//! Where Tiled draws each cell, and the shape and layout that come to the same.

use bevy::prelude::*;

use super::schema::Document;
use crate::{
    board::{BoardLayout, BoardShape, Stagger},
    level::{LevelError, error::quoted, import::refusal},
};

#[derive(Clone, Copy, PartialEq)]
enum Orientation {
    Orthogonal,
    Isometric,
    Staggered,
    Hexagonal,
}

/// A map's picture. Its cells are Tiled's columns and rows, and its pixels have y down.
pub(super) struct Geometry {
    orientation: Orientation,
    pub(super) tile_size: Vec2,
    /// The lines that are shifted right or down, by Tiled's numbers.
    stagger: Stagger,
    /// The length of a hexagon's straight side, or 0.
    side: f32,
    /// The pixel at the bottom left of the picture.
    origin: Vec2,
}

impl Geometry {
    /// `drawn` is the cells that the picture has room for, with both corners included.
    pub(super) fn new(map: &Document, drawn: IRect) -> Result<Self, LevelError> {
        let orientation = match map.orientation.as_deref().unwrap_or_default() {
            "orthogonal" => Orientation::Orthogonal,
            "isometric" => Orientation::Isometric,
            "staggered" => Orientation::Staggered,
            "hexagonal" => Orientation::Hexagonal,
            other => {
                let known = "orthogonal, isometric, staggered or hexagonal";
                return Err(refusal(format!("the orientation {} is not {known}", quoted(other))));
            }
        };
        let stagger = match (map.staggeraxis == "x", map.staggerindex == "even") {
            (false, false) => Stagger::OddRows,
            (false, true) => Stagger::EvenRows,
            (true, false) => Stagger::OddColumns,
            (true, true) => Stagger::EvenColumns,
        };
        let (mut tile_size, mut side) = (uvec2(map.tilewidth.into(), map.tileheight.into()), 0);
        if matches!(orientation, Orientation::Staggered | Orientation::Hexagonal) {
            // Tiled rounds these so that every line starts on a whole pixel.
            tile_size &= !1;
            if orientation == Orientation::Hexagonal {
                let length = if stagger.is_by_rows() { tile_size.y } else { tile_size.x };
                side = u32::from(map.hexsidelength & !1).min(length);
            }
        }
        if tile_size.min_element() == 0 {
            return Err(refusal(format!(
                "tiles of {}×{} pixels are too small",
                map.tilewidth, map.tileheight
            )));
        }
        let mut geometry = Self {
            orientation,
            tile_size: tile_size.as_vec2(),
            stagger,
            side: side as f32,
            origin: Vec2::ZERO,
        };

        // Either of the two outermost lines may be the shifted one.
        let ends = |min: i32, max: i32| [min, (min + 1).min(max), (max - 1).max(min), max];
        let cells = ends(drawn.min.x, drawn.max.x)
            .into_iter()
            .flat_map(|x| ends(drawn.min.y, drawn.max.y).map(|y| ivec2(x, y)));
        let centers = cells.fold(Rect::EMPTY, |area, cell| area.union_point(geometry.center(cell)));
        geometry.origin = vec2(centers.min.x, centers.max.y) + geometry.tile_size * vec2(-0.5, 0.5);
        Ok(geometry)
    }

    pub(super) fn is_isometric(&self) -> bool {
        self.orientation == Orientation::Isometric
    }

    fn center(&self, cell: IVec2) -> Vec2 {
        let (size, at) = (self.tile_size, cell.as_vec2());
        let shift = if self.stagger.is_shifted(cell) { 0.5 } else { 0.0 };
        let pitch = (size + self.side) / 2.0;
        match self.orientation {
            Orientation::Orthogonal => (at + 0.5) * size,
            Orientation::Isometric => self.project((at + 0.5) * size.y),
            _ if self.stagger.is_by_rows() => {
                vec2((at.x + shift) * size.x, at.y * pitch.y) + size / 2.0
            }
            _ => vec2(at.x * pitch.x, (at.y + shift) * size.y) + size / 2.0,
        }
    }

    /// The pixel for a place as objects give it, which on an isometric map is along the grid.
    pub(super) fn project(&self, place: Vec2) -> Vec2 {
        if !self.is_isometric() {
            return place;
        }
        vec2(place.x - place.y, place.x + place.y) / self.tile_size.y * self.tile_size / 2.0
    }

    pub(super) fn to_layout(&self, pixel: Vec2) -> Vec2 {
        (pixel - self.origin) * vec2(1.0, -1.0)
    }

    /// The layout of a board whose tile (0, 0) is the cell `bottom_left`.
    pub(super) fn layout(&self, bottom_left: IVec2) -> BoardLayout {
        // With y turned over, the columns that Tiled leaves in place are the ones shifted up.
        let is_first_shifted = self.stagger.is_shifted(bottom_left) == self.stagger.is_by_rows();
        let even = if self.stagger.is_by_rows() { Stagger::EvenRows } else { Stagger::EvenColumns };
        let stagger = if is_first_shifted { even } else { even.opposite() };
        let origin = self.to_layout(self.center(bottom_left)).extend(0.0);
        let layout = BoardLayout::xy(1.0).with_tile_size(self.tile_size).with_origin(origin);
        match self.orientation {
            Orientation::Orthogonal => layout,
            Orientation::Isometric => layout.isometric(),
            Orientation::Staggered => layout.with_shape(BoardShape::Diamonds(stagger)),
            Orientation::Hexagonal => {
                layout.with_shape(BoardShape::Hexagons(stagger)).with_hexagon_side(self.side)
            }
        }
    }
}
