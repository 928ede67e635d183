//! Agents that go somewhere of their own, each along a route and not down a field.
//!
//! The routes are brought up to date in two passes of each turn: before the step, and after it.

pub(super) mod budget;
pub(super) mod chase;
pub(super) mod course;
mod covered;
pub(super) mod destination;
mod edits;
pub(super) mod follow_route;
pub(super) mod jobs;
pub(super) mod routes;
mod searching;
pub(super) mod sharing;
mod tracking;
mod update;

use bevy::{
    ecs::{
        lifecycle::HookContext, schedule::ScheduleConfigs, system::ScheduleSystem,
        world::DeferredWorld,
    },
    prelude::*,
};

use super::{
    Chase, Destination, FollowRoute, Job, SearchBudget, Turn,
    agents::state::start_afresh,
    schedule::{MoveSystems, UpdateFields, UpdateSystems},
};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<(Destination, Chase, FollowRoute, Job, SearchBudget)>()
        .init_resource::<course::Pass>()
        .init_resource::<sharing::SharedFields>()
        .init_resource::<update::Routing>()
        .add_systems(UpdateFields, jobs::update.in_set(UpdateSystems::Solids))
        .add_systems(
            Turn,
            (
                (update::begin_turn, pass()).chain().in_set(MoveSystems::RoutesBeforeStep),
                pass().in_set(MoveSystems::RoutesAfterStep),
            ),
        );
}

fn pass() -> ScheduleConfigs<ScheduleSystem> {
    (course::begin_pass, jobs::hand_out, covered::lead_out, update::update).chain()
}

/// A hook for each component that gives an agent an errand: it takes the place of the `Others`.
fn replace_errand<Others: Bundle>(mut world: DeferredWorld, context: HookContext) {
    world.commands().queue(move |world: &mut World| match world.get_entity_mut(context.entity) {
        Ok(mut agent) if agent.contains_id(context.component_id) => _ = agent.remove::<Others>(),
        // The other's hook came first. If this went on, each would have removed the other.
        Ok(_) => warn_once!("{} was given two errands at once, and keeps one", context.entity),
        Err(_) => {}
    });
    start_afresh(world, context);
}
