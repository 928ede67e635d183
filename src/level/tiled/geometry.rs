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
    /// How far right each row is of the one above it, and how far down each column of the one to its left.
    skew: Vec2,
    /// The pixel at the bottom left of the picture.
    origin: Vec2,
}

impl Geometry {
    /// `drawn` is the cells that the picture has room for, with both corners included.
    pub(super) fn new(map: &Document, drawn: IRect) -> Result<Self, LevelError> {
        let orientation = match map.orientation.as_deref().unwrap_or_default() {
            "orthogonal" | "oblique" => Orientation::Orthogonal,
            "isometric" => Orientation::Isometric,
            "staggered" => Orientation::Staggered,
            "hexagonal" => Orientation::Hexagonal,
            other => {
                let known = "orthogonal, oblique, isometric, staggered or hexagonal";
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
            let along = if stagger.is_by_rows() { UVec2::Y } else { UVec2::X };
            if orientation == Orientation::Hexagonal {
                side = u32::from(map.hexsidelength).min(tile_size.dot(along));
            }
            // Tiled rounds the slanted parts down, so that every line starts on a whole pixel.
            tile_size = ((tile_size - along * side) & !1) + along * side;
        }
        if tile_size.min_element() == 0 {
            return Err(refusal(format!(
                "tiles of {}×{} pixels are too small",
                map.tilewidth, map.tileheight
            )));
        }
        let is_oblique = map.orientation.as_deref() == Some("oblique");
        let skew = if is_oblique { vec2(map.skewx, map.skewy) } else { Vec2::ZERO };
        if !skew.is_finite() || skew.element_product() == tile_size.as_vec2().element_product() {
            return Err(refusal(format!(
                "the skew {skew} is NaN or infinite, or flattens the map"
            )));
        }
        let mut geometry = Self {
            orientation,
            tile_size: tile_size.as_vec2(),
            stagger,
            side: side as f32,
            skew,
            origin: Vec2::ZERO,
        };

        // Either of the two outermost lines may be the shifted one.
        let ends = |min: i32, max: i32| [min, (min + 1).min(max), (max - 1).max(min), max];
        let cells = ends(drawn.min.x, drawn.max.x)
            .into_iter()
            .flat_map(|x| ends(drawn.min.y, drawn.max.y).map(|y| ivec2(x, y)));
        let centers = cells.fold(Rect::EMPTY, |area, cell| area.union_point(geometry.center(cell)));
        geometry.origin = vec2(centers.min.x, centers.max.y)
            + (geometry.tile_size + skew.abs()) * vec2(-0.5, 0.5);
        Ok(geometry)
    }

    pub(super) fn is_isometric(&self) -> bool {
        self.orientation == Orientation::Isometric
    }

    /// Whether a tile's picture of `size` reaches past its cell along the ground. Where tiles are no
    /// rectangles, a high picture stands upright.
    pub(super) fn is_exceeded_by(&self, size: Vec2) -> bool {
        // A pixel more may have been rounded away.
        let is_larger = size.cmpgt(self.tile_size + 1.0);
        is_larger.x || is_larger.y && self.orientation == Orientation::Orthogonal
    }

    fn center(&self, cell: IVec2) -> Vec2 {
        let (size, at) = (self.tile_size, cell.as_vec2());
        let shift = if self.stagger.is_shifted(cell) { 0.5 } else { 0.0 };
        let pitch = (size + self.side) / 2.0;
        match self.orientation {
            Orientation::Orthogonal => self.project((at + 0.5) * size),
            Orientation::Isometric => self.project((at + 0.5) * size.y),
            _ if self.stagger.is_by_rows() => {
                vec2((at.x + shift) * size.x, at.y * pitch.y) + size / 2.0
            }
            _ => vec2(at.x * pitch.x, (at.y + shift) * size.y) + size / 2.0,
        }
    }

    /// The pixel for a place as objects give it, which on an isometric or oblique map is along the grid.
    pub(super) fn project(&self, place: Vec2) -> Vec2 {
        if !self.is_isometric() {
            return place + self.skew * (place / self.tile_size).yx();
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
            Orientation::Orthogonal => layout.with_skew(0.0 - self.skew),
            Orientation::Isometric => layout.isometric(),
            Orientation::Staggered => layout.with_shape(BoardShape::Diamonds(stagger)),
            Orientation::Hexagonal => {
                layout.with_shape(BoardShape::Hexagons(stagger)).with_hexagon_side(self.side)
            }
        }
    }
}
