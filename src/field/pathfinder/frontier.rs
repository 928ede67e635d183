//! Best-first search a cell at a time, with buffers that outlive it.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::prelude::*;

use crate::{
    board::grid::{Cell, Grid},
    field::{
        distance::{FAR, Units},
        ground::Ground,
    },
};

#[derive(Clone, Default)]
pub(super) struct Frontier {
    grid: Grid,
    /// One more than the distance from the start, so that fresh zeroed pages mean "not seen" and
    /// the system maps only those that a search touches.
    distances: Vec<Units>,
    parents: Vec<Cell>,
    seen: Vec<Cell>,
    /// From the high bits to the low: the estimate of the whole route, of what is left, and the cell.
    open: BinaryHeap<Reverse<u128>>,
}

impl Frontier {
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
        self.parents[cell as usize]
    }

    #[inline]
    pub(super) fn offer(
        &mut self,
        cell: Cell,
        parent: Cell,
        distance: Units,
        left: impl FnOnce() -> Units,
    ) {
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
}
