//! Following one agent through a pass: what it is after, and what is due for its course.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};

use super::{
    course::{Aim, Course, Due, Kind, Pass},
    edits::Edits,
    jobs::HasJob,
    searching::Traveler,
};
use crate::{
    board::Obstacle,
    crowd::Price,
    field::{Field, Goal, ground::Ground},
    plugin::{
        AgentLostPrey, AvoidCrowds, Chase, Destination, FollowRoute, KeepAway, Pathfinders, Solid,
        SpawnOrder, Tile,
        agents::{
            events::{AgentEvent, PendingEvents},
            trip::Details,
        },
        fields::{goals::Assignments, main_field::Main, relations::AgentField},
        tiles::obstacles::Layers,
    },
};

/// A chase keeps its route until the prey has moved by one part in this many of what is left.
const STEPS_PER_TILE_OF_DRIFT: usize = 8;
/// With fewer steps than this left, a new route costs no more than a way back onto the old.
const LEAST_STEPS_TO_REJOIN: usize = 8;
/// How long an agent must have been out of a queue to choose its route again.
const TURNS_AFTER_QUEUEING: u16 = 8;
/// The aim of an agent whose prey or job is gone. It is on no board.
const NOWHERE: Aim = Aim { tile: Tile(IVec2::MIN), adjacent: false, short: 0 };

#[derive(QueryData)]
pub(super) struct Errand {
    pub(super) entity: Entity,
    pub(super) tile: &'static Tile,
    pub(super) order: &'static SpawnOrder,
    pub(super) field: AgentField,
    pub(super) destination: Option<&'static Destination>,
    chase: Option<&'static Chase>,
    given: Option<&'static FollowRoute>,
    pub(super) obstacle: Option<&'static Obstacle>,
    solid: Option<&'static Solid>,
}

impl ErrandItem<'_, '_> {
    pub(super) fn has_aim(&self, details: &Details) -> bool {
        self.destination.is_some()
            || self.chase.is_some()
            || self.given.is_some()
            || details.job.is_some()
    }
}

pub(super) type HasErrand =
    Or<(With<Destination>, With<Chase>, With<FollowRoute>, With<HasJob>, With<Obstacle>)>;

#[derive(SystemParam)]
pub(super) struct Sources<'w, 's> {
    pub(super) pass: Res<'w, Pass>,
    pub(super) main: Res<'w, Main>,
    pub(super) layers: Res<'w, Layers>,
    pub(super) fields:
        Query<'w, 's, (&'static Field, Option<&'static KeepAway>, Option<&'static AvoidCrowds>)>,
    assignments: Res<'w, Assignments>,
    targets: Query<'w, 's, (&'static Tile, Option<&'static Goal>)>,
}

/// An agent that has a course of its own in this pass.
pub(super) struct Entry<'a, 'w, 's> {
    pub(super) errand: &'a ErrandItem<'w, 's>,
    pub(super) details: &'a mut Details,
    pub(super) field: Entity,
    /// It is where its own step took it, and not where the game put it.
    pub(super) stepped: bool,
}

impl<'a> Entry<'a, '_, '_> {
    /// `None` for an agent that follows its field.
    pub(super) fn aim(
        &mut self,
        ground: &Ground,
        sources: &Sources,
        events: &mut PendingEvents,
    ) -> Option<Aim> {
        let (errand, details) = (self.errand, &mut *self.details);
        details.course.seen.goal = None;
        if let Some(&destination) = errand.destination {
            Some(Aim::of(destination))
        } else if let Some(given) = errand.given {
            Some(Aim { tile: Tile(given.route().end()), ..NOWHERE })
        } else if let Some(&chase) = errand.chase {
            let (entity, prey) = (errand.entity, sources.targets.get(chase.prey()).ok());
            if !std::mem::replace(&mut details.prey_is_lost, prey.is_none()) && prey.is_none() {
                events.push(
                    *errand.order,
                    AgentEvent::LostPrey(AgentLostPrey { entity, prey: chase.prey() }),
                );
            }
            details.course.seen.goal = Some(chase.prey());
            Some(prey.map_or(NOWHERE, |(&tile, _)| {
                details.course.aim_after(Aim::after(chase, tile), ground)
            }))
        } else {
            let job = sources.assignments.job_of(errand.entity)?;
            let ((tile, goal), held) = (sources.targets.get(job).ok()?, details.job?);
            details.course.seen.goal = Some(job);
            Some(Aim {
                tile: Tile(tile.saturating_add(held.offset.0)),
                adjacent: goal?.is_adjacent(),
                short: 0,
            })
        }
    }

    /// For a destination that settles for the nearest tile, that tile. Otherwise it is `aim`.
    pub(super) fn within_reach(
        &self,
        aim: Aim,
        ground: &Ground,
        edits: Option<&Edits>,
        pathfinders: &mut Pathfinders,
    ) -> Aim {
        let (course, from) = (&self.details.course, self.errand.tile.0);
        if !self.errand.destination.is_some_and(|destination| destination.accepts_nearest()) {
            return aim;
        } else if edits.is_some_and(Edits::is_empty)
            && course.itinerary.tiles().take(2).any(|tile| tile == from)
        {
            return course.aim;
        }
        let (board, pathfinder) = (ground.board, pathfinders.for_movement(ground.movement));
        let mut is_beside = false;
        if let Some(cell) = ground.grid.cell(aim.tile.0).filter(|_| aim.adjacent) {
            ground.for_one_tile().cells_at_goal(cell, true, |tile| {
                is_beside |= pathfinder.can_reach(board, from, ground.grid.tile(tile))
            });
        }
        let nearest =
            (!is_beside).then(|| pathfinder.nearest_reachable(board, from, aim.tile.0)).flatten();
        nearest.map_or(aim, |tile| Aim { tile: Tile(tile), ..NOWHERE })
    }

    /// Moves the course on with the agent, and marks what is due. `edits` is `None` if they are
    /// not known.
    pub(super) fn follow(
        self,
        aim: Option<Aim>,
        ground: &'a Ground<'a>,
        edits: Option<&Edits>,
        pass: u64,
    ) -> Option<Traveler<'a>> {
        let Self { errand, details: Details { course, unvisited, .. }, field, stepped } = self;
        let (aim, tile) = (aim?, errand.tile.0);
        let is_restored = course.seen.pass == 0;
        let kind = if errand.given.is_some() { Kind::Given } else { Kind::Shortest };
        if !matches!(course.kind, Kind::Adapted { .. }) && course.kind != kind
            || course.aim != aim && errand.chase.is_none()
        {
            *course = Course { kind, aim, seen: course.seen, waited: course.waited, ..default() };
        } else if std::mem::replace(&mut course.aim, aim) != aim {
            course.ask_for(Due::Search);
        }
        let mut price =
            if course.itinerary.is_priced() { Price::Same } else { course.itinerary.price(ground) };
        let moved = std::mem::replace(&mut course.from, Tile(tile)).0 != tile;
        if moved
            && !course.itinerary.advance_to(tile)
            && !(stepped && errand.solid.is_some() && course.rejoin(ground, LEAST_STEPS_TO_REJOIN))
        {
            (course.itinerary, course.due) = default();
        }
        if price == Price::Same
            && edits.is_none_or(|edits| edits.touch(ground, &course.itinerary))
            && !course.itinerary.is_empty()
        {
            price = course.itinerary.price(ground);
        }
        if price != Price::Same {
            course.ask_for(Due::Search);
        }
        let is_paid_for = course.due != Due::Nothing;
        let is_cut_off =
            |edits: &Edits| kind == Kind::Given && course.itinerary.is_empty() && !edits.is_empty();
        if edits.is_none_or(|edits| {
            aim.adjacent && edits.is_near(ground, aim.tile.0) || is_cut_off(edits)
        }) {
            course.ask_for(Due::Check);
        }
        // Off the board there is no route, and that must not wait for the budget to be known.
        if ground.grid.cell(tile).is_none() {
            (course.itinerary, course.due) = (default(), Due::Nothing);
        }
        let given = errand.given.map(|given| {
            let tiles = given.route().tiles();
            let first =
                || tiles.len() - tiles.iter().position(|&it| it == tile).map_or(0, |at| at + 1);
            let left =
                if course.itinerary.is_empty() { usize::MAX } else { course.itinerary.steps() };
            let left =
                *unvisited.insert(unvisited.unwrap_or_else(first).min(left).min(tiles.len()));
            let (visited, coming) = tiles.split_at(tiles.len() - left.max(1));
            (visited.last().copied().filter(|_| left > 0), coming)
        });
        (course.seen.pass, course.seen.field, course.seen.board) =
            (pass, Some(field), ground.board.revision());
        course.seen.on_own_obstacle = false;
        let (order, solid) = (*errand.order, errand.solid.is_some());
        let held_up = errand.solid.map_or(0, |solid| solid.memory.turns_without_headway());
        // New routes would keep a crowd that can only wait from coming to rest.
        if errand.solid.is_some_and(|solid| solid.memory.is_queued()) {
            course.traffic_in = TURNS_AFTER_QUEUEING;
        }
        Some(Traveler {
            course,
            ground,
            field,
            order,
            solid,
            held_up,
            is_restored: is_restored && !is_paid_for,
            given,
        })
    }
}

impl Details {
    /// Moves the course on with a free mover, which may pass many tiles between two passes.
    pub(in crate::plugin) fn follow_freely(&mut self, tile: IVec2, ground: &Ground) {
        let course = &mut self.course;
        let last_on_route = std::mem::replace(&mut course.from, Tile(tile));
        if !course.itinerary.advance_to(tile) && !course.rejoin(ground, 0) {
            course.from = last_on_route;
        } else if course.kind == Kind::Given {
            self.unvisited = self.unvisited.map(|it| it.min(course.itinerary.steps()));
        }
    }
}

impl Course {
    /// What a chase aims at when its prey is at `new`: the old place, while that serves as well.
    fn aim_after(&mut self, new: Aim, ground: &Ground) -> Aim {
        let (old, steps) = (self.aim, self.itinerary.steps().saturating_sub(new.short as usize));
        let Some([from, to]) =
            ground.grid.cell(old.tile.0).zip(ground.grid.cell(new.tile.0)).map(<[_; 2]>::from)
        else {
            return new;
        };
        let is_joined = ground.step_cost(from, to).and(ground.step_cost(to, from)).is_some();
        if self.itinerary.is_empty() && is_joined {
            // There is no more a route to the one than to the other.
            self.aim.tile = new.tile;
        }
        let drift = old.tile.chebyshev_distance(new.tile.0) as usize;
        if drift * STEPS_PER_TILE_OF_DRIFT <= steps { Aim { tile: old.tile, ..new } } else { new }
    }

    /// Finds the way back for a solid agent that has stepped aside. Returns whether it did.
    fn rejoin(&mut self, ground: &Ground, least_steps: usize) -> bool {
        let (Some(left_at), length) = (self.itinerary.tile(0), self.itinerary.length()) else {
            return false;
        };
        let rejoined = self.kind != Kind::Given
            && self.itinerary.steps() >= least_steps.saturating_add(self.aim.short as usize)
            && self.itinerary.rejoin_from(ground, self.from.0);
        if rejoined && self.kind == Kind::Shortest {
            self.mark_adapted(left_at, length);
        }
        rejoined
    }
}
