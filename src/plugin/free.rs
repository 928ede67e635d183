//! Agents that are not bound to tiles. A turn moves them in short steps, and frames show that.

mod bodies;
pub(super) mod free_mover;
mod member;
pub(super) mod motion;
mod mover;
mod placing;
mod prey;
mod resting;
mod showing;
pub(super) mod stepping;

use bevy::prelude::*;

use super::{
    FreeMover, GridflowSystems, Turn, TurnSystems,
    agents::sizes,
    schedule::{MoveSystems, UpdateFields, UpdateSystems},
    tiles::{frames, obstacles},
    turns,
};
use crate::crowd::free::Standing;

pub(super) fn plugin(app: &mut App) {
    let take_in = placing::take_in.after(frames::fit_layout).after(sizes::update);
    app.register_type::<FreeMover>()
        .init_resource::<showing::Clock>()
        .init_resource::<stepping::Shoves>()
        .init_resource::<Standing>()
        .add_systems(UpdateFields, take_in.before(obstacles::lay).in_set(UpdateSystems::Board))
        .add_systems(
            Turn,
            (
                showing::show_end_of_turn.before(TurnSystems::BeforeMove),
                (stepping::take_steps, showing::show_end_of_turn)
                    .chain()
                    .in_set(MoveSystems::FreeSteps),
            ),
        )
        .add_systems(
            PostUpdate,
            (
                showing::advise.before(turns::run_due_turns).in_set(GridflowSystems::Turns),
                showing::show_frame.in_set(GridflowSystems::Transforms),
            ),
        );
}
