//! Routes that take several turns, each with points to spend.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{MoveRules, Ruled};
use crate::{
    board::{Board, grid::Cell},
    field::{
        Pathfinder, Route,
        distance::{STRAIGHT, Units},
        explorer::Explorer,
        ground::Ground,
        pathfinder::passable_cell,
    },
};

/// How much a unit may spend on moving in a turn, in tiles of cost 1. What it does not spend is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MovePoints {
    per_turn: u32,
    left: u32,
}

impl MovePoints {
    /// So many in each turn, the present one too.
    pub const fn per_turn(points: u32) -> Self {
        Self { per_turn: points, left: points }
    }

    /// Sets how many are left in the present turn.
    #[must_use]
    pub const fn with_left(self, points: u32) -> Self {
        Self { left: points, ..self }
    }

    fn budget(self, turn: usize) -> Units {
        let points = if turn == 0 { self.left } else { self.per_turn };
        (Units::from(points) * STRAIGHT).min(MOST_SPENT / 2)
    }
}

/// A search goes by what is spent in its turn, and in these low bits by what the turns before cost.
const TIE_BITS: u32 = 24;
const MOST_SPENT: Units = 1 << 36;

/// A cell that a turn can end on.
#[derive(Clone, Copy)]
struct Stop {
    /// Where that turn began.
    previous: Cell,
    /// The length of the route up to it.
    distance: Units,
}

/// A breadth-first search over turns, each of which is a search from where the last could end.
struct Journey<'a> {
    ruled: Ruled<'a>,
    to: IVec2,
    stops: HashMap<Cell, Stop>,
    /// The stops that are new in the last turn.
    latest: Vec<Cell>,
}

impl Journey<'_> {
    /// Returns the cell at which it arrives, if it does.
    fn take_turn(&mut self, explorer: &mut Explorer, budget: Units) -> Option<Cell> {
        let mut began_at = HashMap::new();
        for cell in self.latest.drain(..) {
            explorer.start(cell, self.stops[&cell].distance.min((1 << TIE_BITS) - 1));
            began_at.insert(cell, cell);
        }

        while let Some(here) = explorer.next() {
            let first = began_at[&here.previous];
            began_at.insert(here.cell, first);
            let spent = here.distance >> TIE_BITS;
            let is_first = first == here.cell;

            if !is_first && self.ruled.may_stop(here.cell) {
                let distance = self.stops[&first].distance + spent;
                self.stops.insert(here.cell, Stop { previous: first, distance });
                self.latest.push(here.cell);
                if self.ruled.ground.covers(here.cell, self.to) {
                    return Some(here.cell);
                }
            }
            if !is_first && !self.ruled.may_go_on(here.cell) {
                continue;
            }
            // A stop of an earlier turn has been gone on from with all of a turn's points.
            self.ruled.steps_from(here.cell, |step| {
                if self.ruled.can_afford(spent, step.cost, budget)
                    && !self.stops.contains_key(&step.cell)
                {
                    let distance = here.distance + (step.cost.min(MOST_SPENT) << TIE_BITS);
                    explorer.offer(here.cell, step.cell, distance, || 0);
                }
            });
        }
        None
    }
}

impl Pathfinder {
    /// A way from `from` to `to` in the fewest turns, as a route for each. Points that are lost at the
    /// end of a turn count, so it may be longer than the shortest route.
    ///
    /// Each is a route of that turn's [range](Self::move_range), and `rules` hold in all. The first has no
    /// steps if it is best to wait for the next turn, and there are none for a unit that is there already.
    /// It takes time for all the tiles that are as few turns away.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// use bevy_gridflow::{field::MovePoints, prelude::*};
    /// let board = Board::from_fn(5, 1, |_| Terrain::rough(2));
    /// let (from, to) = (IVec2::ZERO, IVec2::new(4, 0));
    /// let mut unit = Pathfinder::default();
    /// let points = MovePoints::per_turn(3);
    ///
    /// let turns = unit.route_in_turns(&board, from, to, points, &MoveRules::default());
    /// assert_eq!(turns.unwrap().len(), 4);
    /// let turns = unit.route_in_turns(&board, from, to, points, &MoveRules::default().overspending());
    /// assert_eq!(turns.unwrap().len(), 2);
    /// ```
    pub fn route_in_turns(
        &mut self,
        board: &Board,
        from: IVec2,
        to: IVec2,
        points: MovePoints,
        rules: &MoveRules,
    ) -> Option<Vec<Route>> {
        if !self.can_reach(board, from, to) {
            return None;
        }
        let ground = &Ground::new(board, self.movement());
        let start = passable_cell(ground, from)?;
        let ruled = Ruled { ground, rules, start };
        if ground.covers(start, to) {
            return Some(Vec::new());
        }
        if !ruled.may_end_over(to) {
            return None;
        }

        let stops = HashMap::from([(start, Stop { previous: start, distance: 0 })]);
        let mut journey = Journey { ruled, to, stops, latest: vec![start] };
        let mut turns = 0;
        let mut end = loop {
            let budget = points.budget(turns);
            turns += 1;
            if let Some(end) =
                Explorer::with(ground.grid, |explorer| journey.take_turn(explorer, budget))
            {
                break end;
            }
            if budget < points.budget(turns) {
                journey.latest.push(start);
            }
            if journey.latest.is_empty() {
                return None;
            }
        };

        let mut routes = Vec::with_capacity(turns);
        for turn in (0..turns).rev() {
            let start = journey.stops[&end].previous;
            let range = Ruled { start, ..ruled }.range(points.budget(turn));
            routes.push(range.route(ground.grid.tile(end))?);
            end = start;
        }
        routes.reverse();
        Some(routes)
    }
}
