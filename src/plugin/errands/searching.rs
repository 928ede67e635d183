//! Doing the searches that are due: on all threads, within the budget, and in an order that
//! depends on the agents alone.

use std::cmp::Reverse;

use bevy::prelude::*;

use super::course::{Course, Due, Kind};
use crate::{
    crowd::{
        Itinerary,
        traffic::{Heed, Traffic},
    },
    field::{
        flood::Effort,
        ground::Ground,
        search::{self, Searched},
    },
    plugin::{SpawnOrder, parallel::map_in_parallel},
};

/// How many batches the solid agents are split into to choose their routes.
const BATCHES: usize = 64;
const LARGEST_BATCH: usize = 64;
/// All traffic is heeded when one agent in this many is held up, or the chooser has been for so long.
const THICK_FROM_ONE_IN: usize = 5;
const HELD_UP_FOR: u8 = 4;
/// The least turns between two choices. In a thin crowd a choice is seldom more than a look.
const PERIOD_IN_THICK: u16 = 12;
const PERIOD_IN_THIN: u16 = 4;

/// An agent with a route of its own, for the length of a pass.
pub(super) struct Traveler<'a> {
    pub(super) course: &'a mut Course,
    pub(super) ground: &'a Ground<'a>,
    pub(super) field: Entity,
    pub(super) order: SpawnOrder,
    /// Whether it is solid, and so counts as traffic.
    pub(super) solid: bool,
    /// Turns since it last got nearer.
    pub(super) held_up: u8,
    /// Its check is only to confirm a saved route, which the game that was saved did not pay for.
    pub(super) is_restored: bool,
    /// Of a route that the game gave: the last tile that it visited, if any, and those to come.
    pub(super) given: Option<(Option<IVec2>, &'a [IVec2])>,
}

/// The effort that a turn may still take.
#[derive(Clone, Copy, Default)]
pub(super) struct Allowance {
    /// `None` without a budget.
    pub(super) left: Option<Effort>,
}

impl Allowance {
    pub(super) fn spend(&mut self, effort: Effort) {
        self.left = self.left.map(|left| left.saturating_sub(effort));
    }

    /// So that those who wait get on, whatever else the turn has spent.
    pub(super) fn leave_one_search(&mut self) {
        self.left = self.left.map(|left| left.max(1));
    }

    /// How many searches to start together. At worst each is a flood, and all must then fit.
    pub(super) fn searches(self, ground: &Ground) -> usize {
        self.left.map_or(usize::MAX, |left| left.div_ceil(4 * ground.grid.cell_count()))
    }
}

/// Finds the routes that are due.
pub(super) fn search(travelers: &mut [Traveler], allowance: &mut Allowance) {
    let due = travelers.iter_mut().filter(|traveler| traveler.course.due != Due::Nothing);
    let (restored, mut queue): (Vec<_>, Vec<_>) = due.partition(|traveler| traveler.is_restored);
    map_in_parallel(restored, Traveler::search);
    queue.sort_unstable_by_key(|it| (Reverse(it.course.waited), Reverse(it.course.due), it.order));
    let mut queue = queue.into_iter().peekable();
    while let Some(count @ 1..) = queue.peek().map(|next| allowance.searches(next.ground)) {
        allowance
            .spend(map_in_parallel(queue.by_ref().take(count), Traveler::search).into_iter().sum());
    }
}

/// Lets the solid agents whose time has come choose their routes again, knowing those of the others.
pub(super) fn allow_for_traffic(
    travelers: &mut [Traveler],
    traffic: &mut Traffic,
    allowance: &mut Allowance,
) {
    let mut solids: Vec<_> =
        travelers.iter_mut().filter(|it| it.solid && !it.course.itinerary.is_empty()).collect();
    let may_choose = |it: &Traveler| {
        it.course.traffic_in == 0 && it.course.due == Due::Nothing && it.given.is_none()
    };
    solids.sort_by_key(|it| may_choose(it).then_some(it.order));
    let first = solids.partition_point(|it| !may_choose(it));
    let Some(ground) =
        solids.get(first).map(|it| it.ground).filter(|it| allowance.searches(it) > 0)
    else {
        return;
    };
    traffic.fit(ground.grid);
    solids.iter().for_each(|it| traffic.add(&it.course.itinerary));
    // Those who choose together cannot see each other, so they are a small share of all.
    let together = (solids.len() / BATCHES).clamp(1, LARGEST_BATCH);
    let held_up = solids.iter().filter(|it| it.held_up > 0).count();
    let is_thick = held_up * THICK_FROM_ONE_IN >= solids.len();
    let mut choosers = &mut solids[first..];
    while let count @ 1.. = together.min(allowance.searches(ground)).min(choosers.len()) {
        let (batch, rest) = choosers.split_at_mut(count);
        batch.iter().for_each(|it| traffic.remove(&it.course.itinerary));
        let efforts =
            map_in_parallel(batch.iter_mut(), |traveler| traveler.choose(traffic, is_thick));
        allowance.spend(efforts.into_iter().sum());
        batch.iter().for_each(|it| traffic.add(&it.course.itinerary));
        choosers = rest;
    }
    solids.iter().for_each(|it| traffic.remove(&it.course.itinerary));
}

impl Traveler<'_> {
    pub(super) fn search(&mut self) -> Effort {
        let (course, ground) = (&mut *self.course, self.ground);
        let (due, goal) = (std::mem::replace(&mut course.due, Due::Nothing), course.aim.goal());
        course.waited = 0;
        let mut effort = 0;
        let mut route = |from: IVec2, goal| {
            // A given route names the very tiles to stand on.
            let ground = &if self.given.is_some() { ground.with_exact_goals() } else { *ground };
            let searched = search::route(ground, ground.grid.cell(from)?, [goal]);
            effort += searched.effort;
            searched.found
        };
        if let Some((last, coming)) = self.given {
            let (from, next) = (course.from.0, coming[0]);
            let is_step = ground
                .grid
                .cell(from)
                .zip(ground.grid.cell(next))
                .is_some_and(|(from, next)| ground.step_cost(from, next).is_some());
            let approach = match last == Some(from) && from != next || is_step {
                true => Some(vec![from, next]),
                false => route(from, next.into()).map(|route| route.tiles().to_vec()),
            };
            let tiles =
                approach.map(|approach| approach.into_iter().chain(coming[1..].iter().copied()));
            course.itinerary = Itinerary::new(ground, tiles.into_iter().flatten());
            return effort;
        }
        // A wall beside the last tile may have closed the corner that made it adjacent.
        let end = course.itinerary.tiles().last().and_then(|end| ground.grid.cell(end));
        let ends_at_goal = end.is_some_and(|end| ground.reaches(end, goal));
        if let (Due::Check, Kind::Adapted { origin, shortest }) = (due, course.kind)
            && ends_at_goal
            && route(origin.0, goal).is_none_or(|route| route.distance().0 >= shortest)
        {
            return effort;
        }
        let itinerary = Itinerary::of(ground, route(course.from.0, goal));
        if due == Due::Search || itinerary != course.itinerary {
            (course.itinerary, course.traffic_in) = (itinerary, 0);
        }
        course.kind = Kind::Shortest;
        effort
    }

    fn choose(&mut self, traffic: &Traffic, is_thick: bool) -> Effort {
        let course = &mut *self.course;
        let heed =
            if is_thick || self.held_up >= HELD_UP_FOR { Heed::All } else { Heed::Corridors };
        let Searched { found, effort } =
            traffic.choose(self.ground, &course.itinerary, course.aim.goal(), heed);
        if let Some(choice) = found {
            (course.itinerary, course.kind) = (choice.itinerary, Kind::Shortest);
            if let Some(shortest) = choice.shortest {
                course.mark_adapted(course.from.0, shortest);
            }
        }
        // Periods that differ keep those who set out together from all choosing in one turn.
        let spread = course.from.element_sum().rem_euclid(8) as u16;
        course.traffic_in =
            spread + if heed == Heed::All { PERIOD_IN_THICK } else { PERIOD_IN_THIN };
        effort
    }
}
