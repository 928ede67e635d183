//! Entities that have a tile to themselves, and the turn of those that are agents.

pub(super) mod claims;
mod diversions;
pub(super) mod occupancy;
mod planning;
pub(super) mod solid;

use bevy::prelude::*;

use super::{
    AvoidCrowds, Occupancy, Solid, Turn,
    schedule::{MoveSystems, UpdateFields, UpdateSystems},
};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<(Solid, Occupancy)>()
        .init_resource::<Occupancy>()
        .init_resource::<diversions::Jams>()
        .add_systems(
            UpdateFields,
            (occupancy::update, claims::update).chain().in_set(UpdateSystems::Solids),
        )
        .add_systems(
            Turn,
            (planning::step_solid, diversions::begin, sample_crowding)
                .chain()
                .in_set(MoveSystems::StepSolid),
        );
}

fn sample_crowding(mut fields: Query<&mut AvoidCrowds>, mut jams: ResMut<diversions::Jams>) {
    fields.iter_mut().for_each(|mut field| field.end_turn(&jams.waiting));
    jams.waiting.clear();
}
