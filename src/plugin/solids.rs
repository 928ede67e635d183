//! Entities that have a tile to themselves, and the turn of those that are agents.

pub(super) mod claims;
pub(super) mod occupancy;
mod planning;
pub(super) mod solid;

use bevy::prelude::*;

use super::{
    Occupancy, Solid, Turn,
    schedule::{MoveSystems, UpdateFields, UpdateSystems},
};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<(Solid, Occupancy)>()
        .init_resource::<Occupancy>()
        .add_systems(
            UpdateFields,
            (occupancy::update, claims::update).chain().in_set(UpdateSystems::Solids),
        )
        .add_systems(Turn, planning::step_solid.in_set(MoveSystems::StepSolid));
}
