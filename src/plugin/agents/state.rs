//! How things stand with an agent, and why.

use std::fmt;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// How things stood with an [`Agent`](crate::plugin::Agent) at the end of the last turn.
/// [`Agent::reason`](crate::plugin::Agent::reason) says why.
///
/// It is written only when it changes, so `Changed<AgentState>` is a way to poll.
#[derive(
    Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize,
)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[non_exhaustive]
#[type_path = "bevy_gridflow::plugin::agents::state"]
pub enum AgentState {
    /// On its way, or making way. A slow agent is moving between its steps too.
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

/// Why an agent is in its [`AgentState`]. Each reason goes with [one state](Self::state), and prints
/// as a phrase.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// fn count_idle(workers: Query<&Agent>) -> usize {
///     let is_idle = |worker: &&Agent| {
///         matches!(worker.reason(), AgentReason::NoGoal | AgentReason::AllTaken)
///     };
///     workers.iter().filter(is_idle).count()
/// }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Debug, Default, PartialEq, Hash)]
#[non_exhaustive]
#[type_path = "bevy_gridflow::plugin::agents::state"]
pub enum AgentReason {
    /// Moving along its route.
    OnItsWay,
    /// Moving round a queue, or something solid that will not make way.
    GoingRound,
    /// Moving out of another's way, whether or not it has a route.
    MakingWay,
    /// Moving out from under an obstacle, or off the tiles that a cost layer closes.
    WalkingOut,

    /// Waiting for its first turn with its present field or errand.
    #[default]
    NewOrders,
    /// Waiting for the next turn, since its way came about after the others had stepped.
    AboutToStep,
    /// Waiting while it is [paused](crate::plugin::Agent::set_paused).
    Paused,
    /// Waiting for something solid to leave its way.
    Blocked,
    /// Waiting as for `Blocked`, and for so long that it has had an [`AgentStuck`](crate::plugin::AgentStuck).
    Stuck,
    /// Waiting before something that has to be broken.
    AtBreakable,
    /// Waiting at the low point of a flee field.
    Safe,

    /// Arrived at its target.
    AtTarget,
    /// Arrived [as near](crate::plugin::Destination::or_nearest) as it can get.
    AsNearAsPossible,

    /// No route, since there is no board or it is not on it.
    OffBoard,
    /// No route, since what it follows has no field.
    NoField,
    /// No route, since its field has no goal, and no job that it may take.
    NoGoal,
    /// No route, since every job or exclusive goal of its field is another's.
    AllTaken,
    /// No route, since its prey is despawned or has no tile.
    PreyGone,
    /// No route, since no way leads to its target, or a step of its given route is closed.
    CutOff,

    /// Searching, since the [`SearchBudget`](crate::plugin::SearchBudget) is spent.
    BudgetSpent,
}

impl AgentReason {
    /// The state that it is a reason for.
    #[inline]
    pub fn state(self) -> AgentState {
        use AgentReason::*;
        match self {
            OnItsWay | GoingRound | MakingWay | WalkingOut => AgentState::Moving,
            NewOrders | AboutToStep | Paused | Blocked | Stuck | AtBreakable | Safe => {
                AgentState::Waiting
            }
            AtTarget | AsNearAsPossible => AgentState::Arrived,
            OffBoard | NoField | NoGoal | AllTaken | PreyGone | CutOff => AgentState::NoRoute,
            BudgetSpent => AgentState::Searching,
        }
    }

    /// The likeliest reason for `state`, for an agent that was given a state and no reason.
    pub(super) fn for_state(state: AgentState) -> Self {
        match state {
            AgentState::Moving => Self::OnItsWay,
            AgentState::Waiting => Self::NewOrders,
            AgentState::Arrived => Self::AtTarget,
            AgentState::NoRoute => Self::CutOff,
            AgentState::Searching => Self::BudgetSpent,
        }
    }
}

impl fmt::Display for AgentReason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::OnItsWay => "it is on its way",
            Self::GoingRound => "it is going round",
            Self::MakingWay => "it is making way",
            Self::WalkingOut => "it is under an obstacle, or on closed tiles",
            Self::NewOrders => "it has new orders",
            Self::AboutToStep => "it is about to step",
            Self::Paused => "the game has paused it",
            Self::Blocked => "another is in its way",
            Self::Stuck => "it cannot get past another",
            Self::AtBreakable => "it has something to break",
            Self::Safe => "no step leads anywhere better",
            Self::AtTarget => "it has arrived",
            Self::AsNearAsPossible => "it is as near as it can get",
            Self::OffBoard => "it is on no board",
            Self::NoField => "its field is gone",
            Self::NoGoal => "its field has no goal",
            Self::AllTaken => "every job or goal is taken",
            Self::PreyGone => "its prey is gone",
            Self::CutOff => "the way is closed",
            Self::BudgetSpent => "the search budget is spent",
        })
    }
}
