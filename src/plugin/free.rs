//! Agents that are not bound to tiles. They move in every frame, and are judged in turns like the rest.

pub(super) mod free_mover;
mod moving;
mod spacing;
mod steering;

use bevy::prelude::*;

use super::{FreeMover, GridflowSystems, Turn, schedule::MoveSystems, turns};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<FreeMover>()
        .add_systems(
            PostUpdate,
            moving::move_all.after(turns::run_due_turns).in_set(GridflowSystems::Turns),
        )
        .add_systems(Turn, moving::note_turn.in_set(MoveSystems::Steps));
}
