//! Where agents are going, and the guides that get them there.
//!
//! An agent's errand, or the goal that it holds, comes down to a [target](target). One that the field
//! it follows cannot guide has a [course](course). One [pass](update) keeps every course current,
//! before the steps of a turn and again after them.

pub(super) mod chase;
pub(super) mod course;
mod covered;
pub(super) mod destination;
mod edits;
pub(super) mod follow_route;
pub(super) mod hiring;
pub(super) mod holding;
pub(super) mod jobs;
mod pairing;
pub(super) mod routes;
pub(super) mod search_budget;
mod searching;
mod sharing;
pub(super) mod target;
mod tracking;
pub(super) mod update;
mod ways_round;

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use super::{
    Chase, Destination, FollowRoute, Job, SearchBudget, Turn, Worker,
    schedule::{MoveSystems, UpdateCourses, UpdateFields, UpdateSystems},
};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<(Destination, Chase, FollowRoute, Job, Worker, SearchBudget)>()
        .init_resource::<hiring::Unhired>()
        .init_resource::<update::Routing>()
        .add_systems(UpdateFields, holding::update.in_set(UpdateSystems::Holdings))
        .add_systems(UpdateCourses, (hiring::hand_out, update::update).chain())
        .add_systems(
            Turn,
            (
                (update::begin_turn, update_courses).chain().in_set(MoveSystems::RoutesBeforeStep),
                update_courses.in_set(MoveSystems::RoutesAfterStep),
            ),
        );
}

fn update_courses(world: &mut World) {
    world.try_run_schedule(UpdateCourses).ok();
}

/// A hook for each component that gives an agent an errand: it takes the place of the `Others`.
fn replace_errand<Others: Bundle>(mut world: DeferredWorld, context: HookContext) {
    world.commands().queue(move |world: &mut World| match world.get_entity_mut(context.entity) {
        Ok(mut agent) if agent.contains_id(context.component_id) => _ = agent.remove::<Others>(),
        // The other's hook came first. If this went on, each would have removed the other.
        Ok(_) => warn_once!("{} was given two errands at once, and keeps one", context.entity),
        Err(_) => {}
    });
}
