//! Reading steps and routes off a field's distances, for whoever follows it.

use bevy::prelude::*;
use prefetch_index::prefetch_index;

use super::{
    Distance, PlacedGoal, Route,
    distance::{DIAGONAL, FAR, Units},
    goals::{self, Goals},
    ground::{Ground, Step, kernels::UniformSquares},
    store::{Distances, Store},
    ties,
};
use crate::board::grid::{Cell, DIRECTIONS, Directions};

/// With more goals than this, finding the one to aim at would cost more than the step itself.
const MOST_GOALS_TO_AIM_AT: usize = 16;

/// Distances together with the ground that they were computed for.
#[derive(Clone)]
pub(crate) struct FieldGuide<'a, D = Store> {
    pub(crate) ground: Ground<'a>,
    pub(super) distances: &'a D,
    pub(super) goals: &'a Goals,
    pub(super) limit: Units,
    /// In a flee field, agents go on downhill whatever the step costs.
    pub(crate) is_flight: bool,
    pub(super) uniform: Option<UniformField<'a>>,
}

/// Stored distances that alone tell which steps there are, so that the board need not be read.
#[derive(Clone, Copy)]
pub(super) struct UniformField<'a> {
    pub(super) ground: UniformSquares<'a>,
    pub(super) codes: &'a [u32],
}

impl FieldGuide<'_> {
    pub(crate) fn goals(&self) -> &[PlacedGoal] {
        self.goals.list()
    }

    /// Has the processor start to fetch what a step from `cell` depends on. Any cell is safe.
    #[inline(always)]
    pub(crate) fn prefetch_steps(&self, cell: Cell) {
        let (cell, stride) = (cell as usize, self.ground.grid.stride() as usize);
        let rows = [cell.wrapping_sub(stride), cell, cell + stride];
        if let Some(UniformField { codes, .. }) = self.uniform {
            rows.into_iter().for_each(|cell| prefetch_index(codes, cell));
        } else if let Store::Narrow { cells, .. } = self.distances {
            rows.into_iter().for_each(|cell| prefetch_index(cells, cell));
            rows.into_iter().for_each(|cell| prefetch_index(self.ground.board.cells(), cell));
        }
    }

    /// Whether an agent on `cell` is sure to have a route, and to be at no goal, even after a step.
    #[inline(always)]
    pub(crate) fn is_mid_route(&self, cell: Cell) -> bool {
        /// A link or a diagonal of the highest cost, with the highest toll.
        const COSTLIEST_STEP: Units = 2 * u8::MAX as Units * DIAGONAL;
        let step = if self.uniform.is_some() { DIAGONAL } else { COSTLIEST_STEP };
        (self.goals.highest_bias() + step + 1..self.limit - step).contains(&self.distance(cell))
    }
}

impl<D: Distances> FieldGuide<'_, D> {
    #[inline(always)]
    pub(crate) fn distance(&self, cell: Cell) -> Units {
        self.distances.get(cell)
    }

    /// Visits the steps that lower the distance, each with the length of the best route that
    /// starts with it.
    #[inline(always)]
    pub(crate) fn steps_down(&self, cell: Cell, mut visit: impl FnMut(Step, Units)) {
        let here = self.distance(cell);
        if self.ends_route(cell, here) {
            return;
        }
        self.ground.steps_from(
            cell,
            #[inline(always)]
            |step| {
                let there = self.distance(step.cell);
                if there < here {
                    visit(step, there + step.cost);
                }
            },
        );
    }

    #[inline(always)]
    fn ends_route(&self, cell: Cell, distance: Units) -> bool {
        self.goals.end_route_at(&self.ground, cell, distance) && !self.is_flight
    }

    /// Whether `cell` is at a goal and no step leads on from it.
    #[inline]
    pub(crate) fn is_arrival(&self, cell: Cell) -> bool {
        self.goals.is_at_goal(&self.ground, cell, self.distance(cell))
            && self.next_cell(cell).is_none()
    }

    /// Where the best step from `cell` leads. From an impassable cell, that is the best way off it.
    #[inline(always)]
    pub(crate) fn next_cell(&self, cell: Cell) -> Option<Cell> {
        match self.uniform_ties(cell) {
            Some(tied) => {
                Some(self.ground.grid.neighbor(cell, self.pick(tied, self.ground.grid.tile(cell))?))
            }
            None => self.best_step(cell).map(|(next, _)| next),
        }
    }

    /// Where an agent on `cell` wants to go: the best step, or any way off an impassable cell.
    #[inline]
    pub(crate) fn wished_cell(&self, cell: Cell) -> Option<Cell> {
        self.next_cell(cell).or_else(|| self.ground.way_off(cell))
    }

    /// As [`Self::wished_cell`], for one who has the `tile` of `cell` at hand. `None` too if something
    /// has to be broken first.
    #[inline(always)]
    pub(crate) fn next_move(&self, cell: Cell, tile: IVec2) -> Option<IVec2> {
        match self.uniform_ties(cell) {
            Some(tied) => Some(tile + DIRECTIONS[usize::from(self.pick(tied, tile)? % 8)]),
            None => self
                .wished_cell(cell)
                .filter(|&next| self.ground.breakable_in_way(cell, next).is_none())
                .map(|cell| self.ground.grid.tile(cell)),
        }
    }

    /// The directions of the best steps, if they can be read from the distances alone.
    #[inline(always)]
    fn uniform_ties(&self, cell: Cell) -> Option<Directions> {
        // Where a goal may be, a lower neighbour may not be worth the step.
        let uniform =
            self.uniform.as_ref().filter(|_| self.distance(cell) > self.goals.highest_bias())?;
        ties::on_uniform(&uniform.ground, uniform.codes, cell)
    }

    /// Visits the steps that lower the distance, if they are all as good and the board need not be
    /// read to find them. Returns whether that is so.
    #[inline]
    pub(crate) fn equal_steps_down(&self, cell: Cell, mut visit: impl FnMut(Cell)) -> bool {
        let Some(mut tied) = self.uniform_ties(cell).filter(|_| !self.ground.has_diagonals())
        else {
            return false;
        };
        while tied != 0 {
            visit(self.ground.grid.neighbor(cell, tied.trailing_zeros() as u8));
            tied &= tied - 1;
        }
        true
    }

    /// Where the best step leads, and what it costs.
    #[inline(never)]
    fn best_step(&self, cell: Cell) -> Option<(Cell, Units)> {
        let (mut best, mut tied, mut link) = (FAR, 0, None);
        // Just past the field's limit, a step would lead into it, but there is no route.
        if self.distance(cell) == FAR && self.ground.is_passable(cell) {
            return None;
        }
        self.steps_down(
            cell,
            #[inline(always)]
            |step, length| {
                if length < best {
                    (best, tied, link) = (length, 0, None);
                }
                if length == best {
                    match step.direction {
                        Step::LINK => link = link.or(Some(step.cell)),
                        direction => tied |= 1 << direction,
                    }
                }
            },
        );
        // A link that ties with walking takes no more turns.
        let walk =
            || Some(self.ground.grid.neighbor(cell, self.pick(tied, self.ground.grid.tile(cell))?));
        link.or_else(walk).map(|next| (next, best - self.distance(next)))
    }

    #[inline(always)]
    fn pick(&self, tied: Directions, tile: IVec2) -> Option<u8> {
        let goal = self.goals.only_tile().or_else(|| {
            let worth_it =
                self.goals.list().len() <= MOST_GOALS_TO_AIM_AT && !tied.is_power_of_two();
            worth_it.then(|| self.nearest_looking_goal(tile)).flatten().map(PlacedGoal::tile)
        });
        ties::TieRule::of(&self.ground).pick(tied, tile, goal)
    }

    /// The goal that would be best from `tile` if nothing were in the way, unless there are many.
    pub(super) fn goal_to_aim_at(&self, tile: IVec2) -> Option<PlacedGoal> {
        (self.goals.list().len() <= MOST_GOALS_TO_AIM_AT)
            .then(|| self.nearest_looking_goal(tile))?
    }

    #[inline(never)]
    fn nearest_looking_goal(&self, tile: IVec2) -> Option<PlacedGoal> {
        let on_board =
            self.goals.list().iter().filter(|goal| self.ground.grid.cell(goal.tile()).is_some());
        on_board
            .min_by_key(|goal| self.ground.open_distance(tile, goal.tile()) + goals::bias(goal))
            .copied()
    }

    /// The goal that an agent on `tile` is at: the one of lowest bias, and then the first.
    pub(crate) fn goal_at(&self, tile: IVec2) -> Option<PlacedGoal> {
        self.goals.best_at(&self.ground, self.ground.grid.cell(tile)?)
    }

    fn reached_cell(&self, tile: IVec2) -> Option<Cell> {
        self.ground.grid.cell(tile).filter(|&cell| self.distance(cell) < FAR)
    }

    pub(super) fn next_tile(&self, tile: IVec2) -> Option<IVec2> {
        self.next_cell(self.reached_cell(tile)?).map(|cell| self.ground.grid.tile(cell))
    }

    pub(super) fn best_tiles(&self, tile: IVec2) -> Vec<IVec2> {
        let Some(cell) = self.reached_cell(tile) else { return Vec::new() };
        let (mut best, mut tiles) = (FAR, Vec::new());
        self.steps_down(cell, |step, length| {
            if length < best {
                best = length;
                tiles.clear();
            }
            let tile = self.ground.grid.tile(step.cell);
            if length == best && !tiles.contains(&tile) {
                tiles.push(tile);
            }
        });
        tiles
    }

    pub(super) fn route(&self, tile: IVec2) -> Option<Route> {
        self.route_from(self.reached_cell(tile)?)
    }

    /// From an impassable cell, it starts with the best step off.
    pub(crate) fn route_from(&self, mut cell: Cell) -> Option<Route> {
        let (mut tiles, mut length) = (vec![self.ground.grid.tile(cell)], 0);
        while let Some((next, cost)) = self.best_step(cell) {
            length += cost;
            tiles.push(self.ground.grid.tile(next));
            cell = next;
        }
        (self.distance(cell) < FAR).then(|| Route::new(tiles, Distance(length)))
    }
}
