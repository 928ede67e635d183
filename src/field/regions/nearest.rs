//! The tiles of its own storey that are nearest to a point in a straight line.

use bevy::prelude::*;

use crate::{
    board::{BoardShape, grid::Grid},
    sort,
};

pub(super) struct Nearest {
    point: IVec2,
    grid: Grid,
    /// The square of the distance of `tiles`.
    gap: u128,
    tiles: Vec<IVec2>,
}

impl Nearest {
    pub(super) fn to(point: IVec2, grid: Grid) -> Self {
        Self { point, grid, gap: u128::MAX, tiles: Vec::new() }
    }

    fn gap(&self, tile: IVec2) -> u128 {
        self.grid.shape().squared_gap(tile, self.point)
    }

    pub(super) fn consider(&mut self, tile: IVec2) {
        if self.grid.storey_index(tile) != self.grid.storey_index(self.point) {
            return;
        }
        let gap = self.gap(tile);
        if gap < self.gap {
            self.gap = gap;
            self.tiles.clear();
        }
        self.tiles.extend((gap == self.gap).then_some(tile));
    }

    /// In an order that does not depend on how they were found.
    pub(super) fn into_tiles(mut self) -> Vec<IVec2> {
        sort::by_key(&mut self.tiles, |tile| tile.as_i64vec2().to_array());
        self.tiles.dedup();
        self.tiles
    }

    /// Looks for `wanted` tiles in ever larger rings. `None` if that takes over `most` tiles.
    pub(super) fn scan(mut self, most: u64, wanted: impl Fn(IVec2) -> bool) -> Option<Vec<IVec2>> {
        let grid = self.grid;
        let IRect { min, max } = grid.bounds_at(self.point);
        let (middle, mut looked_at) = (self.point.clamp(min, max), 0);
        for radius in 0..grid.size().max_element() as i32 {
            // Where lines are staggered, the nearest to a point off the board may be beside `middle`.
            let to_board = if grid.shape() == BoardShape::Squares { self.gap(middle) } else { 0 };
            if to_board + (radius as u128).pow(2) > self.gap {
                break;
            }
            for tile in grid.outline(IRect { min: middle - radius, max: middle + radius }) {
                looked_at += 1;
                if wanted(tile) {
                    self.consider(tile);
                }
            }
            if looked_at > most {
                return None;
            }
        }
        Some(self.into_tiles())
    }
}
