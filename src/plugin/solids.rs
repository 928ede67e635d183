//! Entities that have a tile to themselves, and the turn of those that are agents.

pub(super) mod occupancy;
pub(super) mod planning;
mod roster;
pub(super) mod solid;
pub(super) mod spacing;

use bevy::prelude::*;

use super::{
    Occupancy, Solid, SolidGroups, Turn,
    schedule::{MoveSystems, Step, StepSystems, UpdateFields, UpdateSystems},
};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<(Solid, SolidGroups, Occupancy)>()
        .init_resource::<Occupancy>()
        .init_resource::<planning::Diversions>()
        .init_resource::<spacing::Paces>()
        .add_systems(UpdateFields, occupancy::update.in_set(UpdateSystems::Occupancy))
        .add_systems(Turn, spacing::keep_apart::<true>.in_set(MoveSystems::Spacing))
        .add_systems(
            Step,
            (
                planning::step_solid.in_set(StepSystems::Solid),
                spacing::keep_apart::<false>.in_set(StepSystems::Spacing),
            ),
        );
}
