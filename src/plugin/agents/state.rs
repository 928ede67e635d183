//! An agent's state. Nothing outside this file writes it.

use bevy::{
    ecs::{entity::EntityHashSet, lifecycle::HookContext, query::QueryData, world::DeferredWorld},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use crate::plugin::{Agent, Solid};

/// How things stood with an [`Agent`] at the end of the last turn.
///
/// It is written only when it changes, so `Changed<AgentState>` is a way to poll.
#[derive(
    Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize,
)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[non_exhaustive]
#[type_path = "bevy_gridflow::plugin::agents::state"]
pub enum AgentState {
    /// On its way. A slow agent is moving between its steps too.
    Moving,
    /// Blocked, paused, at the low point of a flee field, or yet to have a turn with its present
    /// field or errand.
    #[default]
    Waiting,
    /// At a goal, and no other is better once the way there is paid for.
    Arrived,
    /// Neither its errand's end, nor without one any goal, can be reached from its tile. It goes on
    /// by itself once that changes. An exclusive goal or a job that is taken does not count.
    NoRoute,
    /// Its route has yet to be found, because of a [`SearchBudget`](crate::plugin::SearchBudget).
    Searching,
}

/// Lets the judging at the end of a move set states.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct StateWriter {
    state: &'static mut AgentState,
}

impl StateWriterItem<'_, '_> {
    pub(super) fn get(&self) -> AgentState {
        *self.state
    }

    /// Returns what it was.
    #[inline]
    pub(super) fn replace(&mut self, state: AgentState) -> AgentState {
        self.state.replace_if_neq(state).unwrap_or(state)
    }
}

/// Agents that reached an exclusive goal in the same turn as the one that got it.
#[derive(Resource, Default)]
pub(in crate::plugin) struct MissedGoals(pub(in crate::plugin) EntityHashSet);

pub(super) fn withdraw_arrivals(
    mut missed: ResMut<MissedGoals>,
    mut states: Query<&mut AgentState>,
) {
    missed.0.drain().for_each(|agent| {
        if let Ok(mut state) = states.get_mut(agent) {
            *state = AgentState::Waiting;
        }
    });
}

/// How many times fields have been updated.
#[derive(Resource, Default)]
pub(in crate::plugin) struct Updates(pub(in crate::plugin) u64);

/// The count of [`Updates`] when the agent was inserted.
///
/// A new `Follows` or `Destination` normally wipes what an agent remembers. But a saved game is
/// restored one component at a time, so nothing is wiped until fields have been updated once.
#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub(super) struct InsertedAt(Option<u64>);

fn updates(world: &DeferredWorld) -> u64 {
    world.get_resource::<Updates>().map_or(0, |updates| updates.0)
}

pub(super) fn note_insertion(mut world: DeferredWorld, context: HookContext) {
    let now = updates(&world);
    if let Some(mut inserted) = world.get_mut::<InsertedAt>(context.entity) {
        inserted.0 = Some(now);
    }
}

pub(super) fn forget_insertion(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut inserted) = world.get_mut::<InsertedAt>(context.entity) {
        inserted.0 = None;
    }
}

/// A hook for the components that say where an agent goes, since what it knew no longer holds.
pub(in crate::plugin) fn start_afresh(mut world: DeferredWorld, context: HookContext) {
    let inserted = world.get::<InsertedAt>(context.entity).and_then(|inserted| inserted.0);
    if inserted.is_none_or(|inserted| inserted == updates(&world)) {
        return;
    }
    if let Some(mut state) = world.get_mut::<AgentState>(context.entity) {
        state.set_if_neq(AgentState::Waiting);
    }
    if let Some(mut agent) = world.get_mut::<Agent>(context.entity) {
        agent.bypass_change_detection().trip.start_afresh();
    }
    if let Some(mut solid) = world.get_mut::<Solid>(context.entity) {
        let solid = solid.bypass_change_detection();
        (solid.claim, solid.memory) = default();
    }
}
