//! What a game adds to use bevy_gridflow with bevy_ggrs. `docs/rollback.md` explains it.

use bevy::prelude::*;
use bevy_ggrs::{
    LoadWorld, LoadWorldSystems, RollbackEntityMap, SaveWorld, SaveWorldSystems, prelude::*,
};
use bevy_gridflow::{
    plugin::{Chase, Job, SolidGroups, SpawnOrder, Worker},
    prelude::*,
};

/// Has bevy_ggrs roll back all that agents' moves depend on. Add it after `GgrsPlugin`, and pause `Turns`.
pub fn roll_back_gridflow(app: &mut App) {
    app.rollback_resource_with_clone::<Board>()
        .rollback_resource_with_clone::<Turns>()
        .rollback_component_with_clone::<Agent>()
        .rollback_component_with_clone::<AgentSpeed>()
        .rollback_component_with_clone::<AgentState>()
        .rollback_component_with_clone::<AvoidCrowds>()
        .rollback_component_with_clone::<FreeMover>()
        .rollback_component_with_clone::<Goal>()
        .rollback_component_with_clone::<Job>()
        .rollback_component_with_clone::<Movement>()
        .rollback_component_with_clone::<Obstacle>()
        .rollback_component_with_clone::<Solid>()
        .rollback_component_with_clone::<SolidGroups>()
        .rollback_component_with_clone::<SpawnOrder>()
        .rollback_component_with_clone::<Tile>()
        .rollback_component_with_clone::<Worker>()
        .rollback_immutable_component_with_clone::<Chase>()
        .rollback_immutable_component_with_clone::<Destination>()
        .rollback_immutable_component_with_clone::<FollowRoute>()
        .rollback_immutable_component_with_clone::<Follows>()
        .rollback_immutable_component_with_clone::<GoalOf>()
        .add_systems(SaveWorld, catch_up.before(SaveWorldSystems::Checksum))
        .add_systems(LoadWorld, finish_restoring.after(LoadWorldSystems::Mapping));
}

/// A frame that is played again has no `PostUpdate`, in which agents take in what the game did after the
/// turn. Moves are the same without this, but checksums of `Agent` are not.
fn catch_up(mut commands: Commands) {
    commands.update_fields();
}

fn finish_restoring(
    hunters: Query<(Entity, &Chase)>,
    new_ids: Res<RollbackEntityMap>,
    mut commands: Commands,
) {
    // Prey that a rollback brings back is a new entity, and bevy_ggrs maps only mutable components.
    for (hunter, chase) in &hunters {
        if let Some(prey) = new_ids.get(chase.prey()) {
            commands.entity(hunter).insert(Chase::new(prey).within(chase.reach()));
        }
    }
    commands.update_fields();
}
