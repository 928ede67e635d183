//! Agents: what guides each, its steps, its state, and what the game is told.

pub(super) mod agent;
pub(super) mod events;
pub(super) mod guides;
mod judging;
pub(super) mod orders;
mod prefetch;
pub(super) mod sizes;
pub(super) mod state;
pub(super) mod stepping;
pub(super) mod stride;
pub(super) mod trip;

use bevy::prelude::*;

use super::{
    Agent, AgentState, Turn, TurnSystems,
    schedule::{Adopt, MoveSystems, Step, StepSystems, UpdateFields, UpdateSystems},
    tiles::restore_required,
};
use crate::field::AgentSpeed;

pub(super) fn plugin(app: &mut App) {
    // This fails only if the game has spawned one already, and then it has to add the `Agent` itself.
    app.try_register_required_components::<AgentSpeed, Agent>().ok();
    app.register_type::<(Agent, AgentState, AgentSpeed)>()
        .init_resource::<events::PendingEvents>()
        .init_resource::<orders::Replaced>()
        .init_resource::<stepping::Round>()
        .add_systems(Adopt, (orders::adopt_agents, stride::take_in_changes::<false>))
        .add_systems(
            UpdateFields,
            (
                restore_required::<Agent, AgentState>.in_set(UpdateSystems::Required),
                sizes::update.in_set(UpdateSystems::Board),
            ),
        )
        .add_systems(
            Step,
            (
                stepping::step_sharing.in_set(StepSystems::Sharing),
                stride::add_steps.in_set(StepSystems::Strides),
            ),
        )
        .add_systems(
            Turn,
            (
                events::find_observers.in_set(MoveSystems::FindObservers),
                stride::begin_turn.in_set(MoveSystems::Strides),
                stepping::take_steps.in_set(MoveSystems::Steps),
                judging::judge.in_set(MoveSystems::SetStates),
                events::trigger.in_set(MoveSystems::TriggerEvents),
                stride::take_in_changes::<true>.after(TurnSystems::AfterMove),
            ),
        );
}
