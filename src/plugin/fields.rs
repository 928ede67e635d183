//! Fields as entities: finding their goals, and keeping them current.

pub(super) mod derived;
pub(super) mod goals;
pub(super) mod main_field;
pub(super) mod pathfinders;
pub(super) mod relations;
mod templates;
pub(super) mod update;
pub(super) mod variants;
mod written_layers;

use bevy::prelude::*;

use super::{
    AvoidCrowds, FieldAgents, FieldError, FieldGoals, FieldLost, Flee, Follows, GoalOf, KeepAway,
    MainField, Pathfinders, SameGoalsAs, Turn,
    schedule::{MoveSystems, UpdateFields, UpdateSystems},
};
use crate::{
    board::Board,
    field::{Field, Goal, Movement, Rooms},
};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<(Field, MainField, Goal, Pathfinders, Flee, KeepAway, AvoidCrowds, FieldError)>()
        .register_type::<(Follows, FieldAgents, GoalOf, FieldGoals, SameGoalsAs, FieldLost, Movement)>()
        .init_resource::<Pathfinders>()
        .init_resource::<goals::Holdings>()
        .init_resource::<update::FieldUpdates>()
        .init_resource::<derived::Waiting>()
        .init_resource::<variants::Variants>()
        .add_systems(Turn, derived::sample_crowding.in_set(MoveSystems::Crowding))
        .add_systems(First, update::begin_frame)
        .add_systems(UpdateFields, (update::update, variants::update, update_rooms).chain().in_set(UpdateSystems::Fields));
}

fn update_rooms(
    board: Option<Res<Board>>,
    no_board: Local<update::NoBoard>,
    rooms: Option<ResMut<Rooms>>,
) {
    let board = board.as_deref().unwrap_or(&no_board.0);
    if let Some(mut rooms) = rooms.filter(|rooms| !rooms.is_current(board)) {
        rooms.update(board);
    }
}
