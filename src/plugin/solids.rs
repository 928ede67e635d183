//! Entities that have a tile to themselves, and the turn of those that are agents.

pub(super) mod occupancy;
pub(super) mod planning;
pub(super) mod solid;

use bevy::prelude::*;

use super::{
    Occupancy, Solid,
    schedule::{Step, StepSystems, UpdateFields, UpdateSystems},
};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<(Solid, Occupancy)>()
        .init_resource::<Occupancy>()
        .init_resource::<planning::Jams>()
        .add_systems(UpdateFields, occupancy::update.in_set(UpdateSystems::Occupancy))
        .add_systems(Step, planning::step_solid.in_set(StepSystems::Solid));
}
