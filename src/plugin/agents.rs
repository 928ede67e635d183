//! Agents: what guides each, its step, its state, and what the game is told.

pub(super) mod agent;
pub(super) mod events;
pub(super) mod guides;
mod judging;
mod obstructions;
mod prefetch;
pub(super) mod sizes;
pub(super) mod state;
pub(super) mod stepping;
pub(super) mod stride;
pub(super) mod trip;

use bevy::prelude::*;

use super::{
    Agent, AgentState, GridflowSystems, Turn, TurnSystems,
    schedule::{MoveSystems, UpdateFields, UpdateSystems},
    tiles::restore_required,
};
use crate::field::AgentSpeed;

pub(super) fn plugin(app: &mut App) {
    // This fails only if the game has spawned one already, and then it has to add the `Agent` itself.
    app.try_register_required_components::<AgentSpeed, Agent>().ok();
    app.register_type::<(Agent, AgentState, AgentSpeed)>()
        .init_resource::<sizes::AnyLarge>()
        .add_systems(
            PostUpdate,
            stride::take_in_changes::<false>
                .after(GridflowSystems::Fields)
                .before(GridflowSystems::Turns),
        )
        .init_resource::<events::PendingEvents>()
        .init_resource::<state::MissedGoals>()
        .init_resource::<judging::UpdatesAtStep>()
        .add_systems(
            UpdateFields,
            (
                restore_required::<Agent, AgentState>.in_set(UpdateSystems::Required),
                sizes::update.in_set(UpdateSystems::Board),
                state::withdraw_arrivals.in_set(UpdateSystems::States),
            ),
        )
        .add_systems(
            Turn,
            (
                events::find_observers.in_set(MoveSystems::FindObservers),
                (judging::note_updates, stride::begin_turn, stepping::step_sharing)
                    .chain()
                    .in_set(MoveSystems::StepSharing),
                (stride::end_turn, obstructions::report).chain().in_set(MoveSystems::EndSteps),
                stride::take_in_changes::<true>.after(TurnSystems::AfterMove),
                judging::judge.in_set(MoveSystems::SetStates),
                events::trigger.in_set(MoveSystems::TriggerEvents),
            ),
        );
}
