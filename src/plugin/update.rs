//! Bringing fields, and all else that is computed from the world, up to date.
//!
//! The game reads fields at several points of a turn, and may change anything between them. So a
//! turn has up to six updates, each of which costs only a few comparisons if nothing changed:
//!
//! | before | because of |
//! | --- | --- |
//! | `BeforeMove` | edits since the last update, if the game ran the turn in the middle of a frame |
//! | the step | edits in `BeforeMove` |
//! | states are set | goals and obstacles that moved with their agents |
//! | events | exclusive goals that were just reached; only if there are any |
//! | `AfterMove` | edits by observers; only if any event was triggered |
//! | the turn returns | edits in `AfterMove` |
//!
//! Handing out jobs adds one before its events and one after, if there are any.

use bevy::prelude::*;

use super::{
    GridflowSystems, Occupancy, Pathfinders, Turn,
    agents::events,
    errands::holding,
    fields::main_field,
    levels::spawning,
    schedule::{Adopt, MoveSystems, UpdateFields},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostStartup, adopt_and_update)
        .add_systems(PostUpdate, adopt_and_update.in_set(GridflowSystems::Fields))
        .add_systems(
            Turn,
            (
                update_fields.in_set(MoveSystems::UpdateBeforeStep),
                update_fields.in_set(MoveSystems::UpdateAfterStep),
                update_fields.run_if(holding::any_new).in_set(MoveSystems::UpdateAfterStates),
                update_fields.run_if(events::any_triggered).in_set(MoveSystems::UpdateAfterEvents),
            ),
        );
}

/// The update for the points at which the game may have restored a save.
pub(super) fn adopt_and_update(world: &mut World) {
    world.try_run_schedule(Adopt).ok();
    update_fields(world);
}

pub(super) fn update_fields(world: &mut World) {
    if main_field::ensure(world).is_none() {
        return warn_once!("fields cannot be updated without `GridflowPlugin`");
    }
    // A game may have removed these.
    world.init_resource::<Occupancy>();
    world.init_resource::<Pathfinders>();
    spawning::spawn_pending(world);
    // This fails only from an observer that the update itself set off, and then it is under way.
    world.try_run_schedule(UpdateFields).ok();
}
