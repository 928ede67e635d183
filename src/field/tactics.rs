//! Ranges and routes under the caller's own rules, for one question.

mod range;
mod turns;

use std::{fmt, sync::Arc};

use bevy::prelude::*;

pub use range::MoveRange;
pub use turns::MovePoints;

use super::{
    Route,
    distance::{STRAIGHT, Units},
    ground::{Ground, Step},
};
use crate::board::grid::Cell;

type TileTest<'a> = Arc<dyn Fn(IVec2) -> bool + Send + Sync + 'a>;
type StepRule<'a, T> = Arc<dyn Fn(IVec2, IVec2) -> T + Send + Sync + 'a>;

/// A game's own rules for one [range](super::Pathfinder::move_range) or [route](super::Pathfinder::route_with_rules).
///
/// Each kind of rule can be given more than once. None applies to the tile that the move starts on.
/// For a large movement, a rule about tiles applies if it does to any that the agent stands on.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// let board = Board::new(9, 9);
/// let (friend, enemy) = (IVec2::new(1, 0), IVec2::new(3, 0));
/// let rules = MoveRules::default()
///     .blocking(|tile| tile == enemy)
///     .not_stopping_on(|tile| tile == friend)
///     .forcing_stop_on(|tile| board.shape().steps_apart(tile, enemy) == 1);
/// let range = Pathfinder::default().move_range(&board, IVec2::ZERO, 4, &rules);
/// assert!(!range.contains(friend));
/// assert_eq!(range.route(IVec2::new(2, 0)).unwrap().tiles()[1], friend);
/// ```
#[derive(Clone, Default)]
pub struct MoveRules<'a> {
    blocks: Vec<TileTest<'a>>,
    forbids_stop: Vec<TileTest<'a>>,
    ends_move: Vec<TileTest<'a>>,
    forbids_step: Vec<StepRule<'a, bool>>,
    extra_costs: Vec<StepRule<'a, u32>>,
    may_overspend: bool,
}

impl<'a> MoveRules<'a> {
    /// Keeps the move off the tiles that pass `test`. Unlike walls, they do not block corners.
    /// [`Occupancy::held_by_others`](crate::plugin::Occupancy::held_by_others) is such a test.
    #[must_use]
    pub fn blocking(mut self, test: impl Fn(IVec2) -> bool + Send + Sync + 'a) -> Self {
        self.blocks.push(Arc::new(test));
        self
    }

    /// Lets the move cross the tiles that pass `test`, but not end on them.
    ///
    /// A [`Solid`](crate::plugin::Solid) agent shares no tile even in passing, so take that off it for
    /// a walk that crosses another.
    #[must_use]
    pub fn not_stopping_on(mut self, test: impl Fn(IVec2) -> bool + Send + Sync + 'a) -> Self {
        self.forbids_stop.push(Arc::new(test));
        self
    }

    /// Ends the move as soon as it enters a tile that passes `test`, as a zone of control does.
    #[must_use]
    pub fn forcing_stop_on(mut self, test: impl Fn(IVec2) -> bool + Send + Sync + 'a) -> Self {
        self.ends_move.push(Arc::new(test));
        self
    }

    /// Keeps the move from taking the steps, from one tile to another, that pass `test`: up a cliff, or
    /// over a low wall.
    #[must_use]
    pub fn forbidding_step(
        mut self,
        test: impl Fn(IVec2, IVec2) -> bool + Send + Sync + 'a,
    ) -> Self {
        self.forbids_step.push(Arc::new(test));
        self
    }

    /// Lets the last step of a move cost more than is left, as long as anything is. By default it may not.
    #[must_use]
    pub fn overspending(self) -> Self {
        Self { may_overspend: true, ..self }
    }

    /// Makes the step from one tile to another cost so many tiles more.
    #[must_use]
    pub fn with_extra_cost(
        mut self,
        cost: impl Fn(IVec2, IVec2) -> u32 + Send + Sync + 'a,
    ) -> Self {
        self.extra_costs.push(Arc::new(cost));
        self
    }
}

impl fmt::Debug for MoveRules<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("MoveRules").finish_non_exhaustive()
    }
}

/// A ground under a game's rules, for a move from one cell.
#[derive(Clone, Copy)]
struct Ruled<'a> {
    ground: &'a Ground<'a>,
    rules: &'a MoveRules<'a>,
    start: Cell,
}

impl Ruled<'_> {
    #[inline]
    fn applies(self, tests: &[TileTest], cell: Cell) -> bool {
        let passes = |test: &TileTest| {
            self.ground.footprint(cell).any(|tile| test(self.ground.grid.tile(tile)))
        };
        cell != self.start && tests.iter().any(passes)
    }

    fn may_enter(self, cell: Cell) -> bool {
        !self.applies(&self.rules.blocks, cell)
    }

    fn may_stop(self, cell: Cell) -> bool {
        !self.applies(&self.rules.forbids_stop, cell)
    }

    fn may_go_on(self, cell: Cell) -> bool {
        !self.applies(&self.rules.ends_move, cell)
    }

    /// Whether a move that has `spent` so much of its `budget` can take a step of `cost`.
    #[inline]
    fn can_afford(self, spent: Units, cost: Units, budget: Units) -> bool {
        if self.rules.may_overspend { spent < budget } else { spent + cost <= budget }
    }

    /// What the rules add to the cost of a step. `None` if they forbid it.
    #[inline]
    fn extra_cost(self, from: Cell, to: Cell) -> Option<Units> {
        let tile = |cell| self.ground.grid.tile(cell);
        if !self.may_enter(to)
            || self.rules.forbids_step.iter().any(|test| test(tile(from), tile(to)))
        {
            return None;
        }
        let extras =
            self.rules.extra_costs.iter().map(|cost| Units::from(cost(tile(from), tile(to))));
        Some(extras.sum::<Units>() * STRAIGHT)
    }

    /// Visits those of the steps from `cell` that the rules allow.
    #[inline]
    fn steps_from(self, cell: Cell, mut visit: impl FnMut(Step)) {
        self.ground.steps_from(cell, |step| {
            if let Some(extra) = self.extra_cost(cell, step.cell) {
                visit(Step { cost: step.cost + extra, ..step });
            }
        });
    }

    /// Whether the rules leave `route` as it is.
    fn allows(self, route: &Route) -> bool {
        let cell = |tile| self.ground.grid.cell_within(tile);
        let is_free = |&[from, to]: &[IVec2; 2]| {
            self.may_go_on(cell(from)) && self.extra_cost(cell(from), cell(to)) == Some(0)
        };
        self.may_stop(cell(route.end())) && route.tiles().array_windows().all(is_free)
    }
}
