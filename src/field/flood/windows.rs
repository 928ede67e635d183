//! A flood that relaxes 16×16 cells at once, on any ground.
//!
//! Neighbouring windows share an edge row, so every step between neighbours lies wholly in some
//! window. A visit sweeps the rows up and down, turns the window on its side, and repeats until
//! nothing changes. Then it wakes the neighbours whose shared cells changed, and follows its links.
//!
//! Windows are visited from the nearest. With a target they are visited as A* would, and the flood
//! stops when every cell of every shortest route to the target is final.

mod costs;
mod estimate;
mod irregular;
mod shuffles;
mod square;

use std::collections::BinaryHeap;

use bevy::prelude::*;
use fearless_simd::{Level, Simd, dispatch};

use super::{Effort, Outgrown};
use crate::{
    board::grid::{Cell, DIRECTIONS, Grid, PITCH, Window},
    field::{
        distance::Units,
        ground::{Step, kernels::Unpatched},
        store::{BLOCKED, Code, Codes, UNREACHED},
    },
};
use costs::CostTables;
use estimate::Estimate;
use square::{Square, Steps};

/// How far a visit's floor is below the highest code that it was woken for.
const RANGE: Code = u16::MAX as Code;

const VISIT_EFFORT: Effort = 90;
const STRAIGHT_PASS_EFFORT: Effort = 20;
const DIAGONAL_PASS_EFFORT: Effort = 55;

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
}

/// What a flood is for.
#[derive(Clone, Copy)]
pub(in crate::field) struct Job {
    pub(in crate::field) limit: Units,
    /// Finds distances from the seeds, and not to them.
    pub(in crate::field) outward: bool,
    /// The one cell whose routes to the seeds are wanted.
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
const _: () = assert!((crate::board::Board::MAX_SIDE / PITCH as u32 + 2).pow(2) < 1 << WINDOW_BITS);

impl Windows {
    /// Whether every step of `ground` fits the 16 bits of a visit.
    pub(in crate::field) fn suit(ground: &Unpatched) -> bool {
        ground.costliest_step() < Units::from(square::WALL - 1)
    }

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

    /// Spreads the codes of the woken windows over `ground`, which must [suit](Self::suit).
    pub(in crate::field) fn run(
        &mut self,
        ground: &Unpatched,
        codes: Codes,
        job: Job,
    ) -> Result<Effort, Outgrown> {
        let least = (codes.top.0 - job.limit).clamp(0, Code::MAX.into()) as Code;
        let mut flood = Flood {
            ground,
            cells: codes.cells,
            windows: self,
            tables: CostTables::new(ground),
            costliest_step: ground.costliest_step() as Code,
            least,
            estimate: job.target.map(|target| Estimate::new(ground, target)),
            slack: job.slack.min(Code::MAX.into()) as Code,
            budget: job.budget,
        };
        match (ground.has_diagonals(), job.outward) {
            (false, false) => dispatch!(job.level, simd => flood.run::<_, false, false>(simd)),
            (true, false) => dispatch!(job.level, simd => flood.run::<_, true, false>(simd)),
            (false, true) => dispatch!(job.level, simd => flood.run::<_, false, true>(simd)),
            (true, true) => dispatch!(job.level, simd => flood.run::<_, true, true>(simd)),
        }
    }
}

struct Flood<'a> {
    ground: &'a Unpatched<'a>,
    cells: &'a mut [Code],
    windows: &'a mut Windows,
    tables: CostTables,
    costliest_step: Code,
    /// No lower code is wanted.
    least: Code,
    estimate: Option<Estimate>,
    slack: Code,
    budget: Effort,
}

impl Flood<'_> {
    #[inline(always)]
    fn run<S: Simd, const DIAGONALS: bool, const OUTWARD: bool>(
        &mut self,
        simd: S,
    ) -> Result<Effort, Outgrown> {
        let (ground, stride) = (self.ground, self.ground.grid.stride() as usize);
        let (mut upright, mut turned) = (Steps::new(simd), Steps::new(simd));
        let (mut effort, mut visits) = (0, 0);
        while effort < self.budget
            && let Some((window, pending)) = self.next(visits)
        {
            let floor = pending.highest.saturating_sub(RANGE).max(self.least.saturating_sub(1));
            if floor < BLOCKED {
                return Err(Outgrown);
            }
            let corner = ground.grid.window_corner(window);
            let first = ground.grid.offset(corner) as usize;
            let costs = self.tables.look_up(simd, ground, ground.cost_table(), window, first);
            let before =
                square::load::<S, OUTWARD>(simd, &self.cells[first..], stride, floor, &costs);
            let mut after = before;
            let tolls = ground.tolls().and_then(|tolls| tolls.in_window(window));
            let (changed, passes, is_regular) = if irregular::is_needed(ground, window) {
                let visit = irregular::Visit { ground, tables: &self.tables, window, first, tolls };
                let (changed, passes) = visit.relax::<S, OUTWARD>(simd, &costs, &mut after);
                (changed, passes, false)
            } else {
                let on_its_side = square::transpose(&costs);
                upright.set::<DIAGONALS>(ground, &costs);
                turned.set::<DIAGONALS>(ground, &on_its_side);
                if DIAGONALS && let Some(table) = ground.corner_cost_table() {
                    let corners = self.tables.look_up(simd, ground, table, window, first);
                    upright.set_corners(ground, &corners);
                    turned.set_corners(ground, &square::transpose(&corners));
                } else if DIAGONALS {
                    upright.set_corners(ground, &costs);
                    turned.set_corners(ground, &on_its_side);
                }
                if let Some(tolls) = tolls {
                    let tolls = square::load_tolls(simd, tolls);
                    upright.add_tolls(&tolls);
                    turned.add_tolls(&square::transpose(&tolls));
                }
                let (changed, passes) =
                    square::relax::<S, DIAGONALS, OUTWARD>(&mut after, &upright, &turned, false);
                (changed, passes, true)
            };
            let mut lowest = pending.lowest;
            if changed {
                let least = square::store(
                    simd,
                    &mut self.cells[first..],
                    stride,
                    floor,
                    &before,
                    &mut after,
                );
                lowest = lowest.min(floor + Code::from(least));
                self.wake_neighbors::<S, DIAGONALS>(simd, corner, floor, lowest, &mut after);
            }
            // The steps from some cells may have ended below the floor, and need a visit with a lower.
            if floor >= self.least && lowest <= floor + self.costliest_step {
                let unfinished = floor
                    + if is_regular {
                        upright.costliest::<DIAGONALS>().into()
                    } else {
                        self.costliest_step
                    };
                let range = square::code_range(simd, &self.cells[first..], stride, unfinished);
                self.wake(window, range);
            }
            if ground.has_links() {
                self.follow_links(window, OUTWARD)?;
            }
            visits += 1;
            effort += VISIT_EFFORT
                + passes * if DIAGONALS { DIAGONAL_PASS_EFFORT } else { STRAIGHT_PASS_EFFORT };
        }
        Ok(effort)
    }

    #[inline]
    fn next(&mut self, visits: usize) -> Option<(Window, Pending)> {
        if let Some(estimate) = &mut self.estimate {
            self.least =
                self.least.max(self.cells[estimate.start as usize].saturating_sub(self.slack));
            // By now the visits have cost about as much, so a short search never pays for far links.
            if self.ground.links().is_some_and(|links| links.len() / 2 == visits) {
                estimate.study_links(self.ground);
            }
        }
        self.windows.next(self.least)
    }

    /// `news` is the nearness of the cells that changed, and 0 for the rest.
    #[inline(always)]
    fn wake_neighbors<S: Simd, const DIAGONALS: bool>(
        &mut self,
        simd: S,
        corner: IVec2,
        floor: Code,
        lowest: Code,
        news: &mut Square<S>,
    ) {
        let nearest = square::rim(news);
        let mut promises = [0; 8];
        for (promise, nearest) in promises.iter_mut().zip(nearest) {
            *promise = Units::from(nearest);
        }
        if let Some(estimate) = &self.estimate {
            estimate.discount(simd, corner, news);
            let (on_foot, by_link) = (estimate.on_foot(corner), estimate.by_link(corner));
            for (promise, discounted) in promises.iter_mut().zip(square::rim(news)) {
                *promise = (*promise - by_link).max(Units::from(discounted) - on_foot);
            }
        }
        let count = self.ground.grid.windows();
        for direction in (0..8).step_by(if DIAGONALS { 1 } else { 2 }) {
            let neighbor = corner / PITCH + DIRECTIONS[direction];
            // The cells on the rim of the board are padding and never change, so the neighbour exists.
            if nearest[direction] > 0 {
                let range = [floor + Code::from(nearest[direction]), lowest];
                let promise = (Units::from(floor) + promises[direction]).max(1) as Code;
                self.windows.wake((neighbor.y * count.x + neighbor.x) as Window, range, promise);
            }
        }
    }

    /// Wakes `window` for codes in `range`, if there are any, wherever in it they are.
    fn wake(&mut self, window: Window, range: [Code; 2]) {
        let corner = self.ground.grid.window_corner(window);
        let left =
            self.estimate.as_ref().map_or(0, |it| it.on_foot(corner).min(it.by_link(corner)));
        if range[0] != UNREACHED {
            self.windows.wake(window, range, (Units::from(range[0]) - left).max(1) as Code);
        }
    }

    #[inline(never)]
    fn follow_links(&mut self, window: Window, outward: bool) -> Result<(), Outgrown> {
        let (ground, mut result) = (self.ground, Ok(()));
        for &cell in ground.links().map_or(&[][..], |links| links.cells_in(window)) {
            let code = self.cells[cell as usize];
            let offer = |step: Step| {
                let offer = (Units::from(code) - step.cost).max(0) as Code;
                if offer >= self.least && offer <= BLOCKED {
                    result = Err(Outgrown);
                } else if offer >= self.least && offer > self.cells[step.cell as usize] {
                    self.cells[step.cell as usize] = offer;
                    ground.grid.windows_of(step.cell).for_each(|it| self.wake(it, [offer; 2]));
                }
            };
            match code {
                UNREACHED => {}
                _ if outward => ground.links_from(cell, offer),
                _ => ground.links_into(cell, offer),
            }
        }
        result
    }
}

#[cfg(test)]
mod tests;
