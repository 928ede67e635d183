//! Best-first search from one tile, with buffers that outlive it.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::prelude::*;

use crate::{
    board::grid::{Cell, Grid},
    field::{
        Distance, Route,
        distance::{FAR, STRAIGHT, Units},
        ground::Ground,
    },
};

/// Set on the parent of a cell that was reached by a jump: diagonally, and then straight.
const JUMPED: Cell = 1 << 31;

#[derive(Clone, Default)]
pub(super) struct Search {
    grid: Grid,
    /// One more than the distance from the start, so that fresh zeroed pages mean "not seen" and
    /// the system maps only those that a search touches.
    distances: Vec<Units>,
    parents: Vec<Cell>,
    seen: Vec<Cell>,
    /// From the high bits to the low: the estimate of the whole route, of what is left, and the cell.
    open: BinaryHeap<Reverse<u128>>,
}

impl Search {
    pub(super) fn begin(&mut self, grid: Grid, start: Cell) {
        if self.grid == grid {
            self.seen.drain(..).for_each(|cell| self.distances[cell as usize] = 0);
            self.open.clear();
        } else {
            let (distances, parents) = (vec![0; grid.cell_count()], vec![0; grid.cell_count()]);
            *self = Self { grid, distances, parents, ..default() };
        }
        self.offer(start, start, 0, || 0);
    }

    #[inline]
    pub(super) fn distance(&self, cell: Cell) -> Units {
        match self.distances[cell as usize] {
            0 => FAR,
            stored => stored - 1,
        }
    }

    #[inline]
    pub(super) fn parent(&self, cell: Cell) -> Cell {
        self.parents[cell as usize] & !JUMPED
    }

    #[inline]
    fn offer(&mut self, cell: Cell, parent: Cell, distance: Units, left: impl FnOnce() -> Units) {
        let known = self.distance(cell);
        if distance < known {
            if known == FAR {
                self.seen.push(cell);
            }
            (self.distances[cell as usize], self.parents[cell as usize]) = (distance + 1, parent);
            let left = left();
            let key = ((distance + left) as u128) << 64 | (left as u128) << 32 | u128::from(cell);
            self.open.push(Reverse(key));
        }
    }

    #[inline]
    pub(super) fn offer_jump(
        &mut self,
        cell: Cell,
        parent: Cell,
        distance: Units,
        left: impl FnOnce() -> Units,
    ) {
        self.offer(cell, parent | JUMPED, distance, left);
    }

    /// The open cell with the lowest estimate, and its distance.
    #[inline]
    pub(super) fn next(&mut self) -> Option<(Cell, Units)> {
        loop {
            let Reverse(key) = self.open.pop()?;
            let (cell, distance) =
                (key as Cell, (key >> 64) as Units - Units::from((key >> 32) as u32));
            if distance == self.distance(cell) {
                return Some((cell, distance));
            }
        }
    }

    /// A*, for any ground. Returns whether it reached `to`.
    pub(super) fn find(&mut self, ground: &Ground, from: Cell, to: Cell) -> bool {
        let target = ground.grid.tile(to);
        let costs =
            ground.board.terrains_in_use().filter_map(|terrain| ground.movement.cost(terrain));
        let cheapest = Units::from(costs.min().unwrap_or(1));
        let on_foot = |tile: IVec2| cheapest * ground.open_distance(target - tile);
        // No route through links is shorter than its last link and the walk from there.
        let by_link =
            ground.has_links().then_some(ground.board).into_iter().flat_map(|board| board.links());
        let by_link = by_link.map(|link| {
            let back = if link.is_two_way() { on_foot(link.start()) } else { FAR };
            Units::from(link.cost()) * STRAIGHT + on_foot(link.end()).min(back)
        });
        let by_link = by_link.min().unwrap_or(FAR);

        self.begin(ground.grid, from);
        while let Some((cell, distance)) = self.next() {
            if cell == to {
                return true;
            }
            ground.steps_from(cell, |step| {
                let left = || on_foot(ground.grid.tile(step.cell)).min(by_link);
                self.offer(step.cell, cell, distance + step.cost, left);
            });
        }
        false
    }

    /// Visits the cells within `budget` of `from`, from the nearest, until `visit` is true of one.
    pub(super) fn explore(
        &mut self,
        ground: &Ground,
        from: Cell,
        budget: Units,
        mut visit: impl FnMut(Cell, Units) -> bool,
    ) -> Option<Cell> {
        self.begin(ground.grid, from);
        while let Some((cell, distance)) = self.next() {
            if visit(cell, distance) {
                return Some(cell);
            }
            ground.steps_from(cell, |step| {
                if distance + step.cost <= budget {
                    self.offer(step.cell, cell, distance + step.cost, || 0);
                }
            });
        }
        None
    }

    /// The route by which the last search reached `end`.
    pub(super) fn route(&self, end: Cell) -> Route {
        let mut tiles = vec![self.grid.tile(end)];
        let mut cell = end;
        while self.parent(cell) != cell {
            let (mut tile, parent) = (self.grid.tile(cell), self.grid.tile(self.parent(cell)));
            let jumped = self.parents[cell as usize] & JUMPED != 0;
            while jumped && tile.chebyshev_distance(parent) > 1 {
                // Rounding towards zero goes straight until the rest of the way is diagonal.
                tile += (parent - tile) / tile.chebyshev_distance(parent) as i32;
                tiles.push(tile);
            }
            tiles.push(parent);
            cell = self.parent(cell);
        }
        tiles.reverse();
        Route::new(tiles, Distance(self.distance(end)))
    }
}
