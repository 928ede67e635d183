//! Following one agent through a pass: whether its course still holds, and if not why.
//!
//! What it decides depends only on what a saved game holds. [`Findings`] and [`Edits`] just spare it work.

use bevy::prelude::*;

use super::{
    course::{Course, Findings, Kind},
    covered::{self, Covers, View},
    edits::Edits,
    target::{Aim, Area, Target},
};
use crate::{
    board::grid::Cell,
    crowd::{Itinerary, Memory, Price},
    field::{Field, PlacedGoal, distance::FAR, ground::Ground, regions::Reachable, search},
    plugin::{
        FollowRoute, Pathfinders, SpawnOrder, Tile, fields::variants::FieldId, free::motion::Motion,
    },
};

/// A route is kept until its target has moved by one part in this many of what is left.
const STEPS_PER_TILE_OF_DRIFT: usize = 8;

/// An agent that has a course, for the length of a pass.
pub(super) struct Traveler<'a> {
    pub(super) entity: Entity,
    pub(super) order: SpawnOrder,
    pub(super) tile: IVec2,
    pub(super) field_id: FieldId,
    pub(super) field: &'a Field,
    pub(super) aim: Aim,
    pub(super) given: Option<&'a FollowRoute>,
    pub(super) accepts_nearest: bool,
    pub(super) view: View,
    pub(super) course: &'a mut Course,
    pub(super) waited: &'a mut u32,
    pub(super) unvisited: &'a mut Option<usize>,
    /// What it remembers of the crowd, if it is solid.
    pub(super) memory: Option<&'a mut Memory>,
    /// The same for a free mover.
    pub(super) motion: Option<&'a mut Motion>,
    pub(super) searches: usize,
}

impl Traveler<'_> {
    /// Whether the field that it follows is true for it, and leads where it is going.
    pub(super) fn can_follow_field(&self) -> bool {
        self.aim.target == Target::Goals && self.view.is_empty()
    }

    /// Brings the course up to date, short of a search. `ground` is as the agent sees it, and `edits`
    /// are those since the last pass, if they are known.
    pub(super) fn track(
        &mut self,
        ground: &Ground,
        edits: Option<&Edits>,
        covers: &Covers,
        pathfinders: &mut Pathfinders,
    ) {
        let cell = ground.grid.cell(self.tile);
        let is_on_route = std::mem::replace(&mut self.course.from, Tile(self.tile)).0 == self.tile;
        let keeps_to_field =
            self.course.target == Target::Goals && self.aim.target == Target::Goals;
        let found_goal = self.course.known.goal.filter(|_| keeps_to_field && cell.is_some());
        let reachable = self.course.known.reachable.zip(edits);
        *self.course.known = Findings {
            is_best: self.course.known.is_best && is_on_route && edits.is_some(),
            goal: self.aim.entity.or(found_goal),
            may_stay: cell.is_some_and(|cell| ground.is_passable(cell)),
            flees: self.aim.target == Target::Goals && self.field.is_flight(),
            accepts_nearest: self.accepts_nearest,
            ..default()
        };

        let Some(cell) = cell.filter(|_| self.aim.target != Target::Lost) else {
            self.course.target = self.aim.target;
            self.course.known.is_best = false;
            return self.course.set_route(Kind::Shortest, default());
        };
        if covered::is_buried(ground, self.tile) {
            let is_as_it_was = self.course.known.is_best && edits.is_some_and(Edits::is_empty);
            return self.walk_out(ground, covers, is_as_it_was);
        }
        if self.course.kind.is_aside() {
            if is_on_route && self.keeps_aside(ground, cell, pathfinders) {
                return;
            }
            self.end_aside();
        }
        if self.can_follow_field() {
            self.course.target = Target::Goals;
            return self.course.set_route(Kind::Field, default());
        }
        if self.course.known.flees {
            self.course.target = Target::Goals;
            return self.flee(ground, cell);
        }

        self.follow_target(ground);
        if !is_on_route && self.course.kind != Kind::Field {
            self.course.route = default();
            self.reroute("it has left its route");
        }
        self.price_route(ground, edits);

        let is_as_it_was = self.course.known.is_best && edits.is_some_and(Edits::is_empty);
        if let Some(given) = self.given {
            return self.track_given(given, is_as_it_was);
        }
        if self.accepts_nearest {
            self.settle_for_nearest(ground, cell, reachable, pathfinders);
        }
        if self.waits_for_a_way() && !is_as_it_was {
            if self.can_reach(ground, cell, pathfinders) {
                self.reroute("a way has opened");
            }
            self.course.known.is_best = true;
        }
        if edits.is_some_and(|edits| edits.may_move_end(ground, self.course)) {
            self.course.known.is_best = false;
        }
        self.confirm_end(ground, cell);
    }

    /// Whether it is cut off, and the board's regions can tell when that ends. They need no search.
    pub(super) fn waits_for_a_way(&self) -> bool {
        self.course.is_cut_off() && self.can_ask_regions()
    }

    /// The regions are of passable tiles.
    fn can_ask_regions(&self) -> bool {
        self.course.known.may_stay
    }

    fn can_reach(&self, ground: &Ground, cell: Cell, pathfinders: &mut Pathfinders) -> bool {
        let regions = &mut pathfinders.for_movement(ground.movement).regions;
        self.course.goals(self.field, ground.grid).iter().any(|goal| {
            let tile = IRect { min: goal.tile(), max: goal.tile() };
            regions.lead_to(ground, cell, tile, goal.goal().reach())
        })
    }

    fn reroute(&mut self, why: &str) {
        if !std::mem::replace(&mut self.course.needs_search, true) {
            debug!("{} needs a new route: {why}", self.entity);
        }
        if self.course.kind == Kind::Field {
            self.course.kind = Kind::Shortest;
        }
    }

    /// Has it take `route` before it goes on.
    pub(super) fn begin_aside(&mut self, kind: Kind, route: Itinerary) {
        if self.course.kind != kind {
            debug!("{} leaves its route for one of {} steps: {kind:?}", self.entity, route.steps());
        }
        self.course.set_route(kind, route);
        self.course.target = self.aim.target;
        self.change_route();
    }

    fn end_aside(&mut self) {
        self.course.set_route(Kind::Shortest, default());
        self.reroute("it is to go on");
        self.change_route();
    }

    fn change_route(&mut self) {
        if let Some(memory) = &mut self.memory {
            memory.change_route();
        }
        if let Some(motion) = &mut self.motion {
            motion.change_route();
        }
    }

    fn walk_out(&mut self, ground: &Ground, covers: &Covers, is_as_it_was: bool) {
        // Looking in vain floods all the closed tiles. The record of edits misses one obstacle over another.
        let is_still_shut_in = is_as_it_was
            && self.course.kind == Kind::WalkingOut
            && self.course.route.is_empty()
            && !covered::is_covered(ground.board, self.tile, ground.size());
        if self.course.kind != Kind::WalkingOut {
            self.begin_aside(Kind::WalkingOut, default());
        }
        self.course.target = self.aim.target;
        self.course.known.is_best = true;
        if !is_still_shut_in {
            self.course.route = covers.way_out(ground, self.entity, self.tile, &self.course.route);
        }
    }

    /// Whether a way round still serves.
    fn keeps_aside(&mut self, ground: &Ground, cell: Cell, pathfinders: &mut Pathfinders) -> bool {
        let can_be_walked = self.course.kind != Kind::WalkingOut
            && (self.memory.is_some() || self.motion.is_some())
            && self.course.route.price(ground) != Price::Cut
            && self.course.route.steps() > 0;
        if !can_be_walked {
            return false;
        }
        self.course.target = self.aim.target;

        // The goals may have moved, or been cut off.
        let Some(field) = self.field.guide(ground.board).filter(|_| self.can_follow_field()) else {
            return self.goal_at(ground, cell).is_none()
                && (!self.can_ask_regions() || self.can_reach(ground, cell, pathfinders));
        };
        let end = self.course.route.tiles().last().map_or(cell, |end| ground.grid.cell_within(end));
        let left = field.distance(cell);
        field.distance(end) < left && left < FAR && !field.is_arrival(cell)
    }

    /// A flee field cannot be had without the agent's own obstacle, since its threat's field has that
    /// too. So it steps to the safest neighbour, unless they are all as safe.
    fn flee(&mut self, ground: &Ground, cell: Cell) {
        let mut steps = Vec::new();
        if let Some(field) = self.field.guide(ground.board) {
            ground.steps_from(cell, |step| steps.push((field.distance(step.cell), step.cell)));
        }
        steps.retain(|&(distance, _)| distance < FAR);

        let way = match steps.iter().min().zip(steps.iter().max()) {
            Some((safest, least_safe)) if safest.0 < least_safe.0 => {
                vec![self.tile, ground.grid.tile(safest.1)]
            }
            Some(_) => vec![self.tile],
            None => Vec::new(),
        };
        self.course.set_route(Kind::Shortest, Itinerary::new(ground, way.into_iter()));
    }

    fn follow_target(&mut self, ground: &Ground) {
        if self.given.is_some() != (self.course.kind == Kind::Given) {
            self.course.set_route(
                if self.given.is_some() { Kind::Given } else { Kind::Shortest },
                default(),
            );
            self.reroute("its errand is another");
        }
        if !self.accepts_nearest && !self.course.nearest.is_empty() {
            self.course.nearest.clear();
            self.reroute("its errand is another");
        }
        if self.course.target == self.aim.target {
            return;
        }

        if let (Target::Area(old), Target::Area(new)) = (self.course.target, self.aim.target)
            && self.aim.entity.is_some()
            && old.reach == new.reach
        {
            let drift = old.min.saturating_sub(new.min.0).as_i64vec2().abs().max_element() as usize;
            let is_far = drift.saturating_mul(STEPS_PER_TILE_OF_DRIFT) <= self.course.route.steps();
            if is_far && drift > 0 && has_direct_way(ground, old.min.0, new.min.0) {
                return;
            }
            if self.course.is_cut_off() && is_as_cut_off(ground, old, new) {
                self.course.target = self.aim.target;
                return;
            }
        }
        self.course.target = self.aim.target;
        self.course.known.is_best = false;
        self.reroute("its target is new, or has moved");
    }

    fn price_route(&mut self, ground: &Ground, edits: Option<&Edits>) {
        let route = &mut self.course.route;
        if route.is_empty() || edits.is_some_and(|edits| !edits.touch(ground, route)) {
            return;
        }
        match route.price(ground) {
            Price::Same => {}
            Price::Changed => self.reroute("a step costs more or less"),
            Price::Cut => self.reroute("a step is closed"),
        }
    }

    fn track_given(&mut self, given: &FollowRoute, is_as_it_was: bool) {
        let route = &self.course.route;
        let unvisited = self.unvisited.get_or_insert_with(|| given.unvisited_from(self.tile));
        if !route.is_empty() {
            *unvisited = route.steps().min(*unvisited);
        }
        // Only one that is cut can gain by an edit.
        self.course.known.is_best = !route.is_empty() || is_as_it_was;
    }

    /// `before` is what it could reach in the last pass, and the edits since.
    fn settle_for_nearest(
        &mut self,
        ground: &Ground,
        cell: Cell,
        before: Option<(Reachable, &Edits)>,
        pathfinders: &mut Pathfinders,
    ) {
        let Target::Area(area) = self.course.target else { return };
        if !ground.is_passable(cell) {
            // What it can reach depends on where it steps off to.
            self.course.known.is_best = false;
            return;
        }
        let has_route_there = self.course.nearest.is_empty() && !self.course.route.is_empty();
        if has_route_there && !self.course.needs_search {
            return;
        }

        let regions = &mut pathfinders.for_movement(ground.movement).regions;
        let reachable = regions.reachable_from(ground, cell);
        self.course.known.reachable = Some(reachable);
        let still_holds = before.is_some_and(|(then, edits)| {
            then == reachable && !edits.may_move_nearest(ground, self.course)
        });
        if still_holds && !self.course.needs_search {
            return;
        }

        let mut nearest = Vec::new();
        if !regions.lead_to(ground, cell, area.tiles(0), area.reach) {
            nearest
                .extend(regions.nearest_reachable(ground, cell, area.min.0).into_iter().map(Tile));
        }
        if nearest != self.course.nearest {
            self.course.nearest = nearest;
            self.reroute("the nearest that it can get is elsewhere");
        }
    }

    /// Whether an agent has arrived never waits for the budget.
    fn confirm_end(&mut self, ground: &Ground, cell: Cell) {
        let course = &mut *self.course;
        if course.is_finished() {
            course.kind = Kind::Shortest;
        }
        let is_in_doubt = course.needs_search || course.route.steps() == 0 && !course.known.is_best;
        if !is_in_doubt || course.kind == Kind::Field {
            return;
        }

        match self.goal_at(ground, cell) {
            // Another of the field's goals may be better.
            Some(goal) if self.course.target == Target::Goals => {
                self.course.known.goal = goal.entity()
            }
            Some(_) => {
                if !self.course.is_finished() || self.course.needs_search {
                    self.course.set_route(Kind::Shortest, Itinerary::unchecked(vec![self.tile]));
                }
                self.course.known.is_best = true;
            }
            None if self.course.is_finished() => {
                self.course.route = default();
                self.reroute("its tile does not count as its target");
            }
            None => {}
        }
    }

    /// The goal of its course that it would be at on `cell`.
    pub(super) fn goal_at(&self, ground: &Ground, cell: Cell) -> Option<PlacedGoal> {
        let is_too_far = self.course.bounds().is_some_and(|area| {
            let near = area.tiles(area.reach.span() + u32::from(ground.size()));
            !near.contains(ground.grid.tile(cell)) && !area.reach.takes_links(ground)
        });
        if is_too_far {
            return None;
        }
        search::goal_at(ground, cell, &self.course.goals(self.field, ground.grid))
    }
}

/// Whether steps that each get nearer lead from `from` to `to`. If so, a route to the one is as good as
/// a promise of one to the other.
fn has_direct_way(ground: &Ground, from: IVec2, to: IVec2) -> bool {
    let Some((mut cell, end)) = ground.grid.cell(from).zip(ground.grid.cell(to)) else {
        return false;
    };
    let gap = |cell| (ground.open_distance(ground.grid.tile(cell), to), cell);
    if !ground.is_passable(cell) {
        return false;
    }

    while cell != end {
        let here = gap(cell);
        let mut best = here;
        ground.steps_from(cell, |step| best = best.min(gap(step.cell)));
        if best.0 == here.0 {
            return false;
        }
        cell = best.1;
    }
    true
}

/// Whether there is surely no route to `new`, given that there is none to `old`.
fn is_as_cut_off(ground: &Ground, old: Area, new: Area) -> bool {
    let is_simple = |area: Area| {
        area.min == area.max && area.reach.in_steps().is_some() && !area.reach.needs_sight()
    };
    ground.size() == 1
        && is_simple(old)
        && is_simple(new)
        && has_direct_way(ground, new.min.0, old.min.0)
}
