//! A flood that relaxes 16×16 cells at once, on any ground.
//!
//! Neighbouring windows share an edge row, so every step between neighbours lies wholly in some
//! window. A visit sweeps the rows up and down, turns the window on its side, and repeats until
//! nothing changes. Then it wakes the neighbours whose shared cells changed, and follows its links.
//!
//! Windows are visited from the nearest, or as A* would if the flood is aimed. With a target it stops
//! when every cell of every shortest route to that is final.

mod costs;
mod estimate;
mod irregular;
mod shuffles;
mod square;
mod visit;

use std::{collections::BinaryHeap, ops::Range};

use bevy::prelude::*;
use fearless_simd::{Level, dispatch};

use super::{Effort, Outgrown};
use crate::{
    board::{
        Board,
        grid::{Cell, Grid, PITCH, WINDOW, Window},
        storey,
    },
    field::{
        distance::Units,
        ground::Ground,
        store::{Code, Codes, UNREACHED},
    },
};
use estimate::Estimate;
use visit::Flood;

/// What a window has yet to pass on. All zeros is nothing.
#[derive(Clone, Copy, Default)]
struct Pending {
    /// Bounds on the codes.
    highest: Code,
    lowest: Code,
    /// The highest code that they could give the target. Without one, it is `highest`.
    promise: Code,
    was_woken: bool,
}

/// The windows of one flood that are still to be visited.
#[derive(Clone, Default)]
pub(in crate::field) struct Windows {
    grid: Grid,
    pending: Vec<Pending>,
    /// From the high bits to the low: the promise, a little of the highest code, and the window.
    order: BinaryHeap<u64>,
    woken: Vec<Window>,
    estimate: Option<Estimate>,
    visits: usize,
}

/// What a flood is for.
#[derive(Clone, Copy)]
pub(in crate::field) struct Job {
    pub(in crate::field) limit: Units,
    /// Finds distances from the seeds, and not to them.
    pub(in crate::field) outward: bool,
    /// The one cell whose routes to the seeds are wanted. Aim the flood at it.
    pub(in crate::field) target: Option<Cell>,
    /// Routes from the target that are longer than the shortest by up to this are wanted too.
    pub(in crate::field) slack: Units,
    /// It stops after this much, and can be run again to go on.
    pub(in crate::field) budget: Effort,
    pub(in crate::field) level: Level,
}

impl Job {
    pub(in crate::field) fn up_to(limit: Units) -> Self {
        Self {
            limit,
            outward: false,
            target: None,
            slack: 0,
            budget: Effort::MAX,
            level: Level::new(),
        }
    }
}

const WINDOW_BITS: u32 = 19;
const MOST_COLUMNS: u32 = Board::MAX_SIDE / PITCH as u32 + 2;
const _: () = assert!(MOST_COLUMNS * (MOST_COLUMNS + Board::MAX_STOREYS) < 1 << WINDOW_BITS);

impl Windows {
    pub(in crate::field) fn bytes(&self) -> usize {
        self.pending.capacity() * size_of::<Pending>() + self.order.capacity() * size_of::<u64>()
    }

    /// Forgets the last flood, in time for the windows that it woke.
    pub(in crate::field) fn begin(&mut self, grid: Grid) {
        self.woken.drain(..).for_each(|window| self.pending[window as usize] = default());
        self.order.clear();
        let count = grid.windows().element_product() as usize;
        self.pending.resize(count.max(self.pending.len()), default());
        self.grid = grid;
        self.estimate = None;
        self.visits = 0;
    }

    /// Has the flood make for the tiles of `area`, which is on the board, if they are on one storey.
    pub(in crate::field) fn aim_at(&mut self, ground: &Ground, area: IRect) {
        let position = |tile| self.grid.padded_position(self.grid.cell_within(tile));
        let positions = IRect { min: position(area.min), max: position(area.max) };
        self.estimate =
            storey::are_level(area.min, area.max).then(|| Estimate::new(ground, positions));
    }

    /// Every higher code is final, in the area that it is aimed at or else everywhere.
    pub(in crate::field) fn highest_to_come(&self) -> Code {
        self.order.peek().map_or(UNREACHED, |key| (key >> 32) as Code)
    }

    /// Runs of cells that include, once, each that the flood has written.
    pub(in crate::field) fn written_runs(&self) -> impl Iterator<Item = Range<usize>> {
        let stride = self.grid.stride() as usize;
        let columns = self.grid.windows().x as usize;
        self.woken.iter().zip(self.woken_corners()).flat_map(move |(&window, corner)| {
            // A window's first row and column are those of its neighbours. Only one that it touches
            // at the corner may not have been woken.
            let corner = corner as usize;
            let below_left = (window as usize).checked_sub(columns + 1);
            let is_alone = below_left.is_some_and(|other| !self.pending[other].was_woken);
            let rows =
                (1..WINDOW).map(move |y| corner + y * stride + 1..corner + y * stride + WINDOW);
            rows.chain(is_alone.then_some(corner..corner + 1))
        })
    }

    /// The first cell of each window that the flood has woken. It wrote no cell outside them.
    pub(in crate::field) fn woken_corners(&self) -> impl Iterator<Item = Cell> {
        self.woken.iter().map(|&window| self.grid.offset(self.grid.window_corner(window)))
    }

    pub(in crate::field) fn is_done(&self) -> bool {
        self.order.is_empty()
    }

    /// Has the flood spread from `cell`, which holds `code`.
    pub(in crate::field) fn wake_cell(&mut self, cell: Cell, code: Code) {
        self.grid.windows_of(cell).for_each(|window| self.wake(window, [code, code], code));
    }

    /// Has the flood spread from every cell that holds a code.
    pub(in crate::field) fn wake_all(&mut self, cells: &[Code]) {
        let grid = self.grid;
        dispatch!(Level::new(), simd => for window in 0..grid.windows().element_product() as Window {
            let cells = &cells[grid.offset(grid.window_corner(window)) as usize..];
            let range = square::code_range(simd, cells, grid.stride() as usize, Code::MAX);
            if range[0] != UNREACHED {
                self.wake(window, range, range[0]);
            }
        });
    }

    #[inline]
    fn wake(&mut self, window: Window, [highest, lowest]: [Code; 2], promise: Code) {
        let pending = &mut self.pending[window as usize];
        if !std::mem::replace(&mut pending.was_woken, true) {
            self.woken.push(window);
        }
        pending.lowest =
            if pending.highest == UNREACHED { lowest } else { pending.lowest.min(lowest) };
        pending.highest = pending.highest.max(highest);
        if promise > pending.promise {
            pending.promise = promise;
            // In the open many promise the same, and the nearest first saves second visits.
            let nearness = u64::from(highest >> 10) << WINDOW_BITS & u64::from(u32::MAX);
            self.order.push(u64::from(promise) << 32 | nearness | u64::from(window));
        }
    }

    /// The window that promises most, unless that is less than `least`.
    #[inline]
    fn next(&mut self, least: Code) -> Option<(Window, Pending)> {
        loop {
            let key = self.order.pop()?;
            let (promise, window) = ((key >> 32) as Code, key as Window % (1 << WINDOW_BITS));
            let pending = &mut self.pending[window as usize];
            if promise < least {
                self.order.clear();
            } else if pending.promise == promise {
                return Some((
                    window,
                    std::mem::replace(pending, Pending { was_woken: true, ..default() }),
                ));
            }
        }
    }

    /// Spreads the codes of the woken windows over `ground`.
    pub(in crate::field) fn run(
        &mut self,
        ground: &Ground,
        codes: Codes,
        job: Job,
    ) -> Result<Effort, Outgrown> {
        let mut flood = Flood::new(ground, codes, self, job);
        match (ground.has_diagonals(), job.outward) {
            (false, false) => dispatch!(job.level, simd => flood.run::<_, false, false>(simd)),
            (true, false) => dispatch!(job.level, simd => flood.run::<_, true, false>(simd)),
            (false, true) => dispatch!(job.level, simd => flood.run::<_, false, true>(simd)),
            (true, true) => dispatch!(job.level, simd => flood.run::<_, true, true>(simd)),
        }
    }
}

#[cfg(test)]
mod tests;
