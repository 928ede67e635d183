//! The one search that goes a cell at a time: Dijkstra's algorithm, or with estimates A*.
//!
//! It keeps only the books. Whoever drives it offers the steps, and stops by a rule of their own. It takes
//! time for the cells that it sees, and none for the rest of the board.

use std::{cell::RefCell, cmp::Reverse, collections::BinaryHeap};

use super::distance::{FAR, Units};
use crate::board::grid::{Cell, Grid};

#[derive(Clone, Copy)]
pub(crate) struct Visit {
    pub(crate) cell: Cell,
    pub(crate) distance: Units,
    /// The cell that it was reached from. A start has itself.
    pub(crate) previous: Cell,
    is_open: bool,
}

#[derive(Default)]
pub(crate) struct Explorer {
    /// One more than each cell's place in `visits`, so that fresh zeroed pages mean "not seen" and the
    /// system maps only those that a search touches.
    places: Vec<u32>,
    visits: Vec<Visit>,
    /// From the high bits to the low: the estimate of the whole route, that of the rest, and the place.
    /// So of equals the first seen comes first, and with equal steps the search is breadth-first.
    open: BinaryHeap<Reverse<u128>>,
}

thread_local! {
    /// There are several if a game's own rule has searched in the middle of a search.
    static SPARE: RefCell<Vec<Explorer>> = const { RefCell::new(Vec::new()) };
}

impl Explorer {
    /// One that has seen more cells than this is not kept.
    const MOST_KEPT: usize = 1 << 20;

    /// Lends `search` one that has seen nothing.
    #[inline]
    pub(crate) fn with<T>(grid: Grid, search: impl FnOnce(&mut Self) -> T) -> T {
        let mut explorer = Self::take(grid);
        let found = search(&mut explorer);
        explorer.give_back();
        found
    }

    fn take(grid: Grid) -> Self {
        let mut explorer = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
        if explorer.places.len() < grid.cell_count() {
            explorer.places = vec![0; grid.cell_count()];
        }
        explorer
    }

    fn give_back(mut self) {
        if self.visits.len() <= Self::MOST_KEPT {
            self.visits.drain(..).for_each(|visit| self.places[visit.cell as usize] = 0);
            self.open.clear();
            SPARE.with_borrow_mut(|spare| spare.push(self));
        }
    }

    pub(crate) fn start(&mut self, cell: Cell, distance: Units) {
        self.offer(cell, cell, distance, || 0);
    }

    /// Takes the step from `previous` to `cell`, if `distance` is the least yet. `left` estimates the rest.
    #[inline]
    pub(crate) fn offer(
        &mut self,
        previous: Cell,
        cell: Cell,
        distance: Units,
        left: impl FnOnce() -> Units,
    ) {
        let visit = Visit { cell, distance, previous, is_open: true };
        let place = &mut self.places[cell as usize];
        match self.visits.get_mut((*place as usize).wrapping_sub(1)) {
            Some(known) if known.distance <= distance => return,
            Some(known) => *known = visit,
            None => {
                self.visits.push(visit);
                *place = self.visits.len() as u32;
            }
        }

        let left = left();
        let tie = (left.min(u32::MAX.into()) as u128) << 32 | u128::from(*place - 1);
        self.open.push(Reverse(((distance + left) as u128) << 64 | tie));
    }

    /// The open cell of the lowest estimate.
    #[inline]
    pub(crate) fn next(&mut self) -> Option<Visit> {
        loop {
            let visit = &mut self.visits[self.open.pop()?.0 as u32 as usize];
            if std::mem::take(&mut visit.is_open) {
                return Some(*visit);
            }
        }
    }

    #[inline]
    fn visit(&self, cell: Cell) -> Option<&Visit> {
        self.visits.get((self.places[cell as usize] as usize).wrapping_sub(1))
    }

    #[inline]
    pub(crate) fn has_seen(&self, cell: Cell) -> bool {
        self.places[cell as usize] != 0
    }

    #[inline]
    pub(crate) fn distance(&self, cell: Cell) -> Units {
        self.visit(cell).map_or(FAR, |visit| visit.distance)
    }

    /// In the order that they were first seen.
    pub(crate) fn visits(&self) -> &[Visit] {
        &self.visits
    }

    /// The cells from `end` back to the start that it was reached from.
    pub(crate) fn way_back(&self, end: Cell) -> Vec<Cell> {
        let previous =
            |&cell: &Cell| Some(self.visit(cell)?.previous).filter(|&other| other != cell);
        std::iter::successors(Some(end), previous).collect()
    }
}
