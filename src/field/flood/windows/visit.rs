//! Visiting windows one after another: relaxing each, and passing on what changed.

use bevy::prelude::*;
use fearless_simd::prelude::*;

use super::{
    Job, Pending, Windows,
    costs::Prices,
    irregular::{self, Cells, Sweep},
    square::{self, Row, Square, Steps, WALL},
};
use crate::{
    board::grid::{Cell, DIRECTIONS, PITCH, WINDOW, Window},
    field::{
        distance::Units,
        flood::{Effort, Outgrown},
        ground::{Ground, Step},
        store::{BLOCKED, Code, Codes, UNREACHED},
    },
};

/// How far a visit's floor is below the highest code that it was woken for.
const RANGE: Code = u16::MAX as Code;

const VISIT_EFFORT: Effort = 90;
const STRAIGHT_PASS_EFFORT: Effort = 20;
const DIAGONAL_PASS_EFFORT: Effort = 55;

pub(super) struct Flood<'a> {
    ground: &'a Ground<'a>,
    cells: &'a mut [Code],
    windows: &'a mut Windows,
    prices: Prices<'a>,
    costliest_fence: u16,
    /// No step between neighbours costs more, tolls aside.
    costliest_step: Code,
    /// No lower code is wanted.
    least: Code,
    job: Job,
}

impl<'a> Flood<'a> {
    pub(super) fn new(
        ground: &'a Ground<'a>,
        codes: Codes<'a>,
        windows: &'a mut Windows,
        job: Job,
    ) -> Self {
        let costliest_fence = ground.costliest_fence();
        let costliest = ground.costs_in_use().fold(costliest_fence, u8::max);
        Self {
            ground,
            cells: codes.cells,
            windows,
            prices: Prices::new(ground),
            costliest_fence: costliest_fence.into(),
            costliest_step: Code::from(costliest) * ground.longest_step() as Code,
            least: (codes.top.0 - job.limit).clamp(0, Code::MAX.into()) as Code,
            job,
        }
    }

    #[inline(always)]
    pub(super) fn run<S: Simd, const DIAGONALS: bool, const OUTWARD: bool>(
        &mut self,
        simd: S,
    ) -> Result<Effort, Outgrown> {
        let ground = self.ground;
        let stride = ground.grid.stride() as usize;
        let [mut upright, mut turned] = [Steps::new(simd), Steps::new(simd)];
        let mut sweeps = None;
        let mut tolls = [Row::splat(simd, 0); WINDOW];
        let mut turned_tolls = tolls;

        let mut effort = 0;
        while effort < self.job.budget
            && let Some((window, pending)) = self.next()
        {
            let floor = pending.highest.saturating_sub(RANGE).max(self.least.saturating_sub(1));
            if floor < BLOCKED {
                return Err(Outgrown);
            }
            let corner = ground.grid.window_corner(window);
            let first = ground.grid.offset(corner) as usize;

            let costs = self.prices.costs(simd, ground.cost_table(), window, first);
            let on_its_side = square::transpose(&costs);
            let other_corners;
            let mut corners = [&costs, &on_its_side];
            if DIAGONALS && let Some(table) = ground.corner_cost_table() {
                let corner_costs = self.prices.costs(simd, table, window, first);
                other_corners = [corner_costs, square::transpose(&corner_costs)];
                corners = [&other_corners[0], &other_corners[1]];
            }
            let highest_toll = if self.prices.has_tolls() {
                self.prices.tolls(simd, first, &mut tolls)
            } else {
                0
            };
            let has_tolls = highest_toll > 0;
            if has_tolls {
                turned_tolls = square::transpose(&tolls);
            }

            let before =
                square::load::<S, OUTWARD>(simd, &self.cells[first..], stride, floor, &costs);
            let mut after = before;
            // A large agent has its fences in its costs.
            let fences = match ground.fences() {
                Some(fences) if ground.size() == 1 => fences.in_window(window),
                _ => &[],
            };
            let (changed, passes) = if ground.is_squares() && fences.is_empty() {
                upright.set::<DIAGONALS>(ground, &costs);
                turned.set::<DIAGONALS>(ground, &on_its_side);
                if DIAGONALS {
                    upright.set_corners(ground, corners[0]);
                    turned.set_corners(ground, corners[1]);
                }
                if has_tolls {
                    upright.add_tolls(&tolls);
                    turned.add_tolls(&turned_tolls);
                }
                square::relax::<S, DIAGONALS, OUTWARD>(&mut after, &upright, &turned, false)
            } else {
                let visit = irregular::Visit {
                    ground,
                    first,
                    fences,
                    upright: Cells { costs: &costs, tolls: has_tolls.then_some(&tolls) },
                    turned: Cells {
                        costs: &on_its_side,
                        tolls: has_tolls.then_some(&turned_tolls),
                    },
                    turned_corners: corners[1],
                };
                let sweeps = sweeps.get_or_insert_with(|| [Sweep::new(simd), Sweep::new(simd)]);
                visit.relax::<DIAGONALS, OUTWARD>(simd, sweeps, &mut after)
            };

            let mut lowest = pending.lowest;
            if changed {
                let cells = &mut self.cells[first..];
                let least = square::store(simd, cells, stride, floor, &before, &mut after);
                lowest = lowest.min(floor + Code::from(least));
                self.wake_neighbors::<S, DIAGONALS>(simd, corner, floor, lowest, &mut after);
            }

            // The steps from some cells may have ended below the floor, and need a visit with a lower.
            let mut costliest = self.costliest_step + Code::from(highest_toll);
            if costliest >= RANGE || lowest <= floor + costliest {
                costliest = self.step_cost(square::greatest(&costs), highest_toll);
            }
            let unfinished = floor + costliest.min(RANGE - 1);
            if floor >= self.least && lowest <= unfinished {
                self.wake(
                    window,
                    square::code_range(simd, &self.cells[first..], stride, unfinished),
                );
            }

            if costliest >= RANGE {
                self.take_dear_steps(first, &costs, &tolls)?;
            }
            if ground.has_links() {
                self.follow_links(window)?;
            }
            effort += VISIT_EFFORT
                + passes * if DIAGONALS { DIAGONAL_PASS_EFFORT } else { STRAIGHT_PASS_EFFORT };
        }
        Ok(effort)
    }

    /// The most that a step onto a cell of this `cost` and `toll` can cost.
    #[inline(always)]
    fn step_cost(&self, cost: u16, toll: u16) -> Code {
        Code::from(cost.max(self.costliest_fence)) * self.ground.longest_step() as Code
            + Code::from(toll)
    }

    #[inline]
    fn next(&mut self) -> Option<(Window, Pending)> {
        if let Some(target) = self.job.target {
            let slack = self.job.slack.min(Code::MAX.into()) as Code;
            self.least = self.least.max(self.cells[target as usize].saturating_sub(slack));
        }
        // By now the visits have cost about as much, so a short search never pays for far links.
        if let Some(estimate) = &mut self.windows.estimate
            && self.ground.links().is_some_and(|links| links.len() / 2 == self.windows.visits)
        {
            estimate.study_links(self.ground, self.job.outward);
        }
        self.windows.visits += 1;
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
        if let Some(estimate) = &self.windows.estimate {
            estimate.discount(simd, corner, news);
            let on_foot = estimate.on_foot(corner);
            let by_link = estimate.by_link(corner);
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
        let estimate = self.windows.estimate.as_ref();
        let left =
            estimate.map_or(0, |estimate| estimate.on_foot(corner).min(estimate.by_link(corner)));
        if range[0] != UNREACHED {
            self.windows.wake(window, range, (Units::from(range[0]) - left).max(1) as Code);
        }
    }

    /// Offers `to` the distance of `from` and `cost`.
    fn offer(&mut self, from: Cell, to: Cell, cost: Units) -> Result<(), Outgrown> {
        let code = self.cells[from as usize];
        let offer = (Units::from(code) - cost).max(0) as Code;
        if code == UNREACHED || offer < self.least {
            return Ok(());
        }
        if offer <= BLOCKED {
            return Err(Outgrown);
        }

        if offer > self.cells[to as usize] {
            self.cells[to as usize] = offer;
            self.ground.grid.windows_of(to).for_each(|window| self.wake(window, [offer; 2]));
        }
        Ok(())
    }

    #[inline(never)]
    fn follow_links(&mut self, window: Window) -> Result<(), Outgrown> {
        let ground = self.ground;
        let outward = self.job.outward;
        let mut fits = true;
        for &cell in ground.links().map_or(&[][..], |links| links.cells_in(window)) {
            let offer = |step: Step| fits &= self.offer(cell, step.cell, step.cost).is_ok();
            if outward { ground.links_from(cell, offer) } else { ground.links_into(cell, offer) }
        }
        if fits { Ok(()) } else { Err(Outgrown) }
    }

    /// Takes, one by one, the steps that may be too dear for 16 bits. A relaxation sees them as closed.
    #[inline(never)]
    fn take_dear_steps<S: Simd>(
        &mut self,
        first: usize,
        costs: &Square<S>,
        tolls: &Square<S>,
    ) -> Result<(), Outgrown> {
        let ground = self.ground;
        let mut fits = true;
        for index in 0..WINDOW * WINDOW {
            let (x, y) = (index % WINDOW, index / WINDOW);
            if costs[y][x] == 0 || self.step_cost(costs[y][x], tolls[y][x]) < Code::from(WALL) {
                continue;
            }
            let cell = first as Cell + y as Cell * ground.grid.stride() + x as Cell;
            ground.steps_into(cell, |step| {
                let [from, to] =
                    if self.job.outward { [step.cell, cell] } else { [cell, step.cell] };
                fits &= self.offer(from, to, step.cost).is_ok();
            });
        }
        if fits { Ok(()) } else { Err(Outgrown) }
    }
}
