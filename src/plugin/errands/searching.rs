//! Doing the searches that are due: on all threads, within the budget, and in an order that
//! depends on the agents alone.
//!
//! What is charged to the budget must be the same in a game that was just restored, which has no
//! findings. So routes take turns to be checked, and each check is charged by a formula, whether or
//! not findings then spare it the search.

use bevy::{
    platform::sync::atomic::{AtomicUsize, Ordering},
    prelude::*,
};

use super::{course::Kind, sharing::SharedFields, target::Target, tracking::Traveler};
use crate::{
    board::{Board, grid::Grid},
    crowd::{
        Itinerary,
        traffic::{Heed, Traffic},
    },
    field::{
        Distance, Field, PlacedGoal, Route,
        flood::{self, Effort},
        ground::Ground,
        search::{self, Searched},
    },
    plugin::{SearchBudget, Tile, parallel::for_each_in_parallel},
    sort,
};

/// Setting up a search and storing its route take about as long again as the search itself.
const OVERHEAD: usize = 2;
/// How many batches the solid agents are split into to choose their routes.
const BATCHES: usize = 64;
const LARGEST_BATCH: usize = 64;
/// All traffic is heeded when one agent in this many is held up, or the chooser has been for so long.
const THICK_FROM_ONE_IN: usize = 8;
const HELD_UP_FOR: u16 = 4;
/// The least turns between two choices. In a thin crowd a choice is seldom more than a look.
const PERIOD_IN_THICK: u16 = 12;
const PERIOD_IN_THIN: u16 = 4;
/// How long an agent must have been out of a queue to choose its route again.
const TURNS_AFTER_QUEUEING: u16 = 8;

/// The effort that a turn may still take.
#[derive(Clone, Copy, Default)]
pub(super) struct Allowance {
    /// `None` without a budget.
    pub(super) left: Option<Effort>,
}

impl Allowance {
    pub(super) fn of(budget: Option<SearchBudget>) -> Self {
        Self { left: budget.map(|budget| (flood::effort_of(budget.tiles()) / OVERHEAD).max(1)) }
    }

    pub(super) fn is_spent(self) -> bool {
        self.left == Some(0)
    }

    pub(super) fn spend(&mut self, effort: Effort) {
        self.left = self.left.map(|left| left.saturating_sub(effort));
    }

    /// So that those who wait get on, whatever else the turn has spent.
    pub(super) fn leave_one_search(&mut self) {
        self.left = self.left.map(|left| left.max(1));
    }

    /// Jobs get half, so that routes to them are found too.
    pub(super) fn take_half(&mut self) -> Self {
        let half = self.left.map(|left| left.div_ceil(2));
        self.spend(half.unwrap_or(0));
        Self { left: half }
    }

    pub(super) fn give_back(&mut self, unspent: Self) {
        self.left = self.left.zip(unspent.left).map(|(left, unspent)| left + unspent);
    }

    /// How many searches to start together. At worst each is a flood, and all must then fit.
    pub(super) fn searches(self, grid: Grid) -> usize {
        self.left.map_or(usize::MAX, |left| left.div_ceil(4 * grid.cell_count()))
    }
}

/// Does `work` for each of `travelers` on the board as that one sees it, and returns the effort.
fn for_each(
    board: &Board,
    travelers: &mut [&mut Traveler],
    work: &(dyn Fn(&mut Traveler, &Ground) -> Effort + Sync),
) -> Effort {
    let effort = AtomicUsize::new(0);
    for_each_in_parallel(travelers, |traveler| {
        let view = traveler.view.clone();
        let ground = traveler.field.ground(board).with_view(view.overlay());
        effort.fetch_add(work(traveler, &ground), Ordering::Relaxed);
    });
    effort.into_inner()
}

/// Finds the routes that are needed, for those who have waited longest first.
pub(super) fn find_routes(
    board: &Board,
    travelers: &mut [Traveler],
    shared: &SharedFields,
    allowance: &mut Allowance,
) {
    let search = &|traveler: &mut Traveler, ground: &Ground| traveler.search(ground, shared);
    let mut free = Vec::new();
    let mut queue = Vec::new();
    for traveler in travelers {
        let course = &mut *traveler.course;
        if course.known.shared_slot.is_some() && traveler.memory.is_none() {
            // With no traffic to heed, it would only copy the field's steps.
            course.set_route(Kind::Field, default());
            course.known.is_best = course.known.may_stay;
        } else if course.kind == Kind::Field && course.target != Target::Goals {
            // It has had its turn already, and must not stop because the field is gone.
            course.needs_search = true;
            free.push(traveler);
        } else if course.known.shared_slot.is_some()
            && (course.needs_search || !course.known.is_best)
        {
            free.push(traveler);
        } else if course.needs_search {
            queue.push(traveler);
        }
    }
    for_each(board, &mut free, search);

    if allowance.left.is_some() {
        sort::by_key(&mut queue, |traveler| traveler.place_in_queue());
    }
    let mut queue = &mut queue[..];
    while let count @ 1.. = allowance.searches(board.grid()).min(queue.len()) {
        let (batch, rest) = queue.split_at_mut(count);
        batch.iter_mut().for_each(|traveler| *traveler.waited = 0);
        allowance.spend(for_each(board, batch, search));
        queue = rest;
    }
}

/// Looks for better routes than those that still serve, with up to half of what is left of the turn.
pub(super) fn check_routes(
    board: &Board,
    travelers: &mut [Traveler],
    shared: &SharedFields,
    allowance: &mut Allowance,
    at_least_one: bool,
) {
    let has_budget = allowance.left.is_some();
    let is_due = |traveler: &&mut Traveler| {
        (has_budget || !traveler.course.known.is_best) && traveler.may_gain()
    };
    let mut queue: Vec<_> = travelers.iter_mut().filter(is_due).collect();

    if let Some(left) = allowance.left {
        sort::by_key(&mut queue, |traveler| traveler.place_in_queue());
        let mut charged = 0;
        queue.retain_mut(|traveler| {
            let has_its_turn = charged < (left / 2).max(at_least_one.into());
            if has_its_turn {
                charged += charge_for_check(board.grid(), &traveler.course.route);
                *traveler.waited = 0;
            }
            has_its_turn
        });
        allowance.spend(charged.min(left / 2));
    }

    queue.retain(|traveler| !traveler.course.known.is_best);
    for_each(board, &mut queue, &|traveler, ground| traveler.search(ground, shared));
}

/// About what a search for `route` takes on a game's map. One that finds nothing may flood it all.
fn charge_for_check(grid: Grid, route: &Itinerary) -> Effort {
    const TILES_TO_BEGIN: usize = 256;
    const TILES_BESIDE_EACH_STEP: usize = 32;
    let steps = route.steps();
    let tiles = TILES_TO_BEGIN + steps.saturating_mul(TILES_BESIDE_EACH_STEP + steps / 4);
    let tiles = if route.is_empty() { grid.cell_count() } else { tiles.min(grid.cell_count()) };
    flood::effort_of(tiles as u32)
}

/// Lets the solid agents whose time has come choose their routes again, knowing those of the others.
pub(super) fn allow_for_traffic(
    board: &Board,
    travelers: &mut [Traveler],
    traffic: &mut Traffic,
    allowance: &mut Allowance,
) {
    let mut choosers = Vec::new();
    let mut others = Vec::new();
    for traveler in travelers {
        let (course, Some(memory)) = (&mut *traveler.course, &traveler.memory) else { continue };
        if course.route.is_empty() || course.kind.is_aside() {
            continue;
        }
        // New routes would keep a crowd that can only wait from coming to rest.
        course.traffic_in = if memory.is_queued() {
            TURNS_AFTER_QUEUEING
        } else {
            course.traffic_in.saturating_sub(1)
        };
        let is_due = course.traffic_in == 0 && !course.needs_search;
        if is_due && course.kind.is_found_by_search() && course.target != Target::Goals {
            choosers.push(traveler);
        } else {
            others.push(traveler);
        }
    }
    if choosers.is_empty() || allowance.is_spent() {
        return;
    }
    sort::by_key(&mut choosers, |traveler| [traveler.order.rank()]);

    traffic.fit(board.grid());
    choosers.iter().chain(&others).for_each(|traveler| traffic.add(&traveler.course.route));
    let count = choosers.len() + others.len();
    let held_up =
        choosers.iter().chain(&others).filter(|traveler| traveler.turns_held_up() > 0).count();
    let is_thick = held_up * THICK_FROM_ONE_IN >= count;

    // Those who choose together cannot see each other, so they are a small share of all.
    let together = (count / BATCHES).clamp(1, LARGEST_BATCH);
    let mut queue = &mut choosers[..];
    while let count @ 1.. = together.min(allowance.searches(board.grid())).min(queue.len()) {
        let (batch, rest) = queue.split_at_mut(count);
        batch.iter().for_each(|traveler| traffic.remove(&traveler.course.route));
        allowance.spend(for_each(board, batch, &|traveler, ground| {
            traveler.choose(ground, traffic, is_thick)
        }));
        batch.iter().for_each(|traveler| traffic.add(&traveler.course.route));
        queue = rest;
    }
    others.append(&mut choosers);
    traffic.clear(others.iter().map(|traveler| &traveler.course.route));
}

/// A route to the best of a field's goals.
pub(super) struct WayDown {
    route: Route,
    pub(super) goal: PlacedGoal,
    /// With the goal's bias.
    pub(super) distance: Distance,
}

/// What `field` would say of `tile`, if it were for `ground`.
pub(super) fn route_down(field: &Field, ground: &Ground, tile: IVec2) -> Searched<Option<WayDown>> {
    let Some(cell) = ground.grid.cell(tile) else { return Searched { found: None, effort: 0 } };
    let Searched { found, effort } = search::route(ground, cell, field.goals());

    let found = found.and_then(|route| {
        let goal = search::goal_at(ground, ground.grid.cell(route.end())?, field.goals())?;
        let distance = route.distance() + Distance::from_tiles(goal.goal().bias());
        (distance.0 <= field.limit()).then_some(WayDown { route, goal, distance })
    });
    Searched { found, effort }
}

impl Traveler<'_> {
    /// The lowest goes first.
    pub(super) fn place_in_queue(&self) -> [i64; 2] {
        [-i64::from(*self.waited), self.order.rank()]
    }

    fn turns_held_up(&self) -> u16 {
        self.memory
            .as_ref()
            .filter(|_| self.course.route.steps() > 0)
            .map_or(0, |memory| memory.turns_without_headway())
    }

    /// Whether it has had its search, and an edit could give it a better route than it got.
    pub(super) fn may_gain(&self) -> bool {
        let course = &*self.course;
        if course.needs_search || course.known.flees || course.known.shared_slot.is_some() {
            return false;
        }
        match (course.kind, course.target) {
            (Kind::Given, _) => course.route.is_empty(),
            (_, Target::Lost) => false,
            _ if self.waits_for_a_way() => false,
            (kind, Target::Area(_)) => kind.is_found_by_search() && !course.is_finished(),
            (kind, Target::Goals) => kind.is_found_by_search(),
        }
    }

    /// Finds its route, or checks it. A check that finds nothing better changes nothing that is saved.
    fn search(&mut self, ground: &Ground, shared: &SharedFields) -> Effort {
        let mut effort = 0;
        self.course.known.is_best = !self.accepts_nearest || self.course.known.may_stay;

        if let Kind::Adapted { origin, shortest } = self.course.kind
            && !self.course.needs_search
            && let Some(end) = self.course.route.tiles().last()
            && self.goal_at(ground, ground.grid.cell_within(end)).is_some()
        {
            let route = self.find(ground, origin.0, shared, &mut effort);
            if route.is_empty() || route.length() >= shortest {
                return effort;
            }
        }

        let route = self.find(ground, self.tile, shared, &mut effort);
        let kind = if self.given.is_some() { Kind::Given } else { Kind::Shortest };
        if self.course.needs_search || self.course.kind != kind || self.course.route != route {
            trace!("{} has a new route of {} steps", self.entity, route.steps());
            self.course.set_route(kind, route);
        }
        effort
    }

    /// The one route from `from`. Whether a field or a search gives it is only a matter of cost.
    fn find(
        &mut self,
        ground: &Ground,
        from: IVec2,
        shared: &SharedFields,
        effort: &mut Effort,
    ) -> Itinerary {
        let Some(cell) = ground.grid.cell(from) else { return default() };
        if let Some(field) = shared.get(self.course).and_then(|field| field.guide(ground.board)) {
            return Itinerary::of(ground, field.route_from(cell));
        }

        self.searches += 1;
        let searched = if let Some(given) = self.given {
            given.rest(ground, from, self.unvisited.unwrap_or(usize::MAX))
        } else if self.course.target == Target::Goals {
            let Searched { found, effort } = route_down(self.field, ground, from);
            self.course.known.goal = found.as_ref().and_then(|way| way.goal.entity());
            Searched { found: Itinerary::of(ground, found.map(|way| way.route)), effort }
        } else {
            let Searched { found, effort } =
                search::route(ground, cell, &self.course.goals(self.field, ground.grid));
            Searched { found: Itinerary::of(ground, found), effort }
        };
        *effort += searched.effort;
        searched.found
    }

    fn choose(&mut self, ground: &Ground, traffic: &Traffic, is_thick: bool) -> Effort {
        let heed = if is_thick || self.turns_held_up() >= HELD_UP_FOR {
            Heed::All
        } else {
            Heed::Corridors
        };
        let course = &mut *self.course;
        let goals = course.goals(self.field, ground.grid);
        let Searched { found, effort } = traffic.choose(ground, &course.route, &goals, heed);
        self.searches += usize::from(effort > Traffic::effort_of_look(&course.route));

        if let Some(choice) = found {
            trace!(
                "{} takes a route of {} steps for the traffic",
                self.entity,
                choice.itinerary.steps()
            );
            let adapted =
                choice.shortest.map(|shortest| Kind::Adapted { origin: Tile(self.tile), shortest });
            course.set_route(adapted.unwrap_or(Kind::Shortest), choice.itinerary);
        }

        // Periods that differ keep those who set out together from all choosing in one turn.
        let spread = self.tile.element_sum().rem_euclid(8) as u16;
        course.traffic_in =
            spread + if heed == Heed::All { PERIOD_IN_THICK } else { PERIOD_IN_THIN };
        effort
    }
}
