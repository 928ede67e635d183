//! Fields as entities: finding their goals, and keeping them current.

pub(super) mod derived;
pub(super) mod goals;
pub(super) mod main_field;
pub(super) mod pathfinders;
pub(super) mod relations;
mod templates;
pub(super) mod update;

use bevy::prelude::*;

use super::{
    AvoidCrowds, FieldAgents, FieldError, FieldGoals, FieldLost, Flee, Follows, GoalOf, KeepAway,
    MainField, Pathfinders, SameGoalsAs, Turn,
    schedule::{MoveSystems, UpdateFields, UpdateSystems},
};
use crate::field::{Field, Goal};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<(Field, MainField, Goal, Pathfinders, Flee, KeepAway, AvoidCrowds, FieldError)>()
        .register_type::<(Follows, FieldAgents, GoalOf, FieldGoals, SameGoalsAs, FieldLost)>()
        .init_resource::<Pathfinders>()
        .init_resource::<goals::Holdings>()
        .init_resource::<update::FieldUpdates>()
        .init_resource::<derived::Waiting>()
        .add_systems(Turn, derived::sample_crowding.in_set(MoveSystems::Crowding))
        .add_systems(First, update::begin_frame)
        .add_systems(UpdateFields, update::update.in_set(UpdateSystems::Fields));
}
