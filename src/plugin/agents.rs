//! Agents: what guides each, its step, its state, and what the game is told.

pub(super) mod agent;
pub(super) mod events;
pub(super) mod guides;
mod judging;
mod prefetch;
pub(super) mod state;
pub(super) mod stepping;
pub(super) mod trip;

use bevy::prelude::*;

use super::{
    Agent, AgentState, Turn,
    schedule::{MoveSystems, UpdateFields, UpdateSystems},
    tiles::restore_required,
};

pub(super) fn plugin(app: &mut App) {
    app.register_type::<(Agent, AgentState)>()
        .init_resource::<events::PendingEvents>()
        .init_resource::<state::MissedGoals>()
        .init_resource::<judging::UpdatesAtStep>()
        .add_systems(
            UpdateFields,
            (
                restore_required::<Agent, AgentState>.in_set(UpdateSystems::Required),
                state::withdraw_arrivals.in_set(UpdateSystems::States),
            ),
        )
        .add_systems(
            Turn,
            (
                events::find_observers.in_set(MoveSystems::FindObservers),
                (judging::note_updates, stepping::step_sharing)
                    .chain()
                    .in_set(MoveSystems::StepSharing),
                judging::judge.in_set(MoveSystems::SetStates),
                events::trigger.in_set(MoveSystems::TriggerEvents),
            ),
        );
}
