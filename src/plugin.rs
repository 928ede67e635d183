//! The components, resources, schedules and events that put the board to work in an `App`.
//!
//! It needs only `MinimalPlugins`.

mod agents;
mod commands;
mod diagnostics;
mod entity_list;
mod errands;
mod fields;
mod free;
mod levels;
mod parallel;
mod schedule;
mod solids;
mod tiles;
mod turns;
mod unsaved;
mod update;

use bevy::prelude::*;

pub use agents::{
    agent::Agent,
    events::{
        AgentArrived, AgentAtBreakable, AgentBlocked, AgentLostPrey, AgentLostRoute, AgentStepped,
        AgentStuck,
    },
    state::{AgentReason, AgentState},
};
pub use commands::GridflowCommands;
pub use diagnostics::GridflowDiagnosticsPlugin;
pub use errands::{
    chase::Chase,
    destination::Destination,
    follow_route::FollowRoute,
    jobs::{AgentLostJob, AgentTookJob, Job, JobRule, WorkKind, Worker},
    routes::AgentRoutes,
    search_budget::SearchBudget,
};
pub use fields::{
    derived::{AvoidCrowds, FieldError, Flee, KeepAway},
    main_field::MainField,
    pathfinders::Pathfinders,
    relations::{FieldAgents, FieldGoals, FieldLost, Follows, GoalOf, SameGoalsAs},
};
pub use free::free_mover::FreeMover;
pub use levels::{ActiveLevel, FromLevel, LevelLoaded, LevelSource};
pub use schedule::{GridflowSystems, Turn, TurnSystems};
pub use solids::{occupancy::Occupancy, solid::Solid};
pub use tiles::{
    from_transform::TileFromTransform,
    glide::{Glide, ManualTransform},
    spawn_order::SpawnOrder,
    tile::Tile,
};
pub use turns::Turns;

pub use crate::crowd::groups::{GroupSet, SolidGroups};
use crate::field::Movement;

/// Keeps fields current and moves agents. Insert a [`Board`], then spawn [`Goal`]s and [`Agent`]s.
///
/// To change how turns are timed or where the board lies, insert [`Turns`] or [`BoardLayout`],
/// before or after adding the plugin.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// App::new()
///     .add_plugins((MinimalPlugins, GridflowPlugin::default().with_movement(Movement::eight_way())))
///     .insert_resource(Board::new(32, 18))
///     .insert_resource(Turns::manual());
/// ```
///
/// [`Board`]: crate::board::Board
/// [`BoardLayout`]: crate::board::BoardLayout
/// [`Goal`]: crate::field::Goal
#[derive(Clone, Debug, Default)]
pub struct GridflowPlugin {
    movement: Movement,
}

impl GridflowPlugin {
    /// Sets the movement of the main field, which is four-way by default.
    #[must_use]
    pub fn with_movement(self, movement: Movement) -> Self {
        Self { movement }
    }
}

impl Plugin for GridflowPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<diagnostics::Work>().add_plugins((
            schedule::plugin,
            tiles::plugin,
            fields::plugin,
            agents::plugin,
            errands::plugin,
            solids::plugin,
            free::plugin,
            levels::plugin,
            update::plugin,
            turns::plugin,
        ));
        // This puts the entities that were spawned before the plugin ahead of all later ones.
        app.world_mut().run_schedule(schedule::Adopt);
        fields::main_field::spawn(app.world_mut(), self.movement.clone());
    }

    fn finish(&self, app: &mut App) {
        // Bevy's own plugins may have been added after this one.
        levels::register_asset(app);
    }
}
