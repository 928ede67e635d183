use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    state::{AgentReason, AgentState},
    trip::Trip,
};
use crate::plugin::{Tile, unsaved::Unsaved};

/// Makes its entity walk, one [`Tile`] per turn, to the nearest goal of the main field.
///
/// [`Follows`](crate::plugin::Follows) picks another field, and [`Destination`](crate::plugin::Destination) one
/// tile. An [`AgentSpeed`](crate::field::AgentSpeed) sets its pace in seconds. Agents share tiles unless they are [`Solid`](crate::plugin::Solid).
///
/// It also holds the little that an agent remembers between turns, so save it with a game.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// # fn setup(mut commands: Commands) {
/// commands.spawn((Agent::default(), Tile::new(1, 1)));
/// // Half as fast, and gone when it gets there.
/// commands.spawn((Agent::default().with_period(2).despawn_on_arrival(), Tile::new(1, 2)));
/// # }
/// ```
#[derive(
    Component, Clone, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize,
)]
// Scenes go through serde, which drops what an earlier release stored and this one has no use for.
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[require(Tile, AgentState)]
#[serde(default)]
#[type_path = "bevy_gridflow::plugin::agents::agent"]
pub struct Agent {
    /// Turns to sit out after each step.
    turns_between: u16,
    despawns: bool,
    arrives_after_glide: bool,
    paused: bool,
    /// Turns left to sit out.
    pub(in crate::plugin) rest: u16,
    /// Turns sat out since its last step, until it is next free to take one.
    rested: Option<u16>,
    pub(super) reason: AgentReason,
    /// The game has been told that it has no route, and it has had none since.
    pub(in crate::plugin) is_lost: bool,
    pub(in crate::plugin) trip: Trip,
    #[serde(skip)]
    #[reflect(ignore)]
    pub(in crate::plugin) this_turn: Unsaved<ThisTurn>,
    /// One less than the size of its movement.
    #[serde(skip)]
    #[reflect(ignore)]
    pub(in crate::plugin) extra_size: u8,
}

/// What an agent's body has to tell the rest of the turn. It is blank between turns.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::plugin) struct ThisTurn {
    pub(in crate::plugin) outcome: Outcome,
    /// It is sure to have a route, and to be nowhere near its end.
    pub(in crate::plugin) is_mid_route: bool,
    /// As the turn began it was not yet shown on its tile, or it has stepped since.
    pub(in crate::plugin) is_mid_step: bool,
    /// Its step was for another's sake.
    pub(in crate::plugin) is_making_way: bool,
    /// Its speed leaves time for another step.
    pub(in crate::plugin) has_time_left: bool,
}

/// What an agent did in a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::plugin) enum Outcome {
    #[default]
    Stood,
    Blocked,
    /// It has been blocked for long.
    Stuck,
    /// It stands behind those who came to its target first.
    Settled,
    /// It is a free mover that has come to its target, and may be beside that now.
    Reached,
    /// It is between two steps.
    SatOut,
    Stepped,
}

impl Agent {
    /// Makes it step only every `turns` turns, beginning with the next. 0 counts as 1.
    #[must_use]
    pub fn with_period(mut self, turns: u16) -> Self {
        self.set_period(turns);
        self
    }

    /// Makes it despawn on arrival, after [`AgentArrived`](crate::plugin::AgentArrived) has been observed.
    ///
    /// That is in the turn of its last step, unless it is to [arrive after its glide](Self::arrive_after_glide).
    #[must_use]
    pub fn despawn_on_arrival(self) -> Self {
        Self { despawns: true, ..self }
    }

    /// Makes it arrive in the first turn after its glide to the goal is over, and not in the
    /// turn that its last step begins.
    #[must_use]
    pub fn arrive_after_glide(self) -> Self {
        Self { arrives_after_glide: true, ..self }
    }

    /// Whether it arrives only once its `Transform` has.
    pub fn arrives_after_glide(&self) -> bool {
        self.arrives_after_glide
    }

    /// How many tiles wide and high it is: its field's [size](crate::field::Movement::with_size), as of
    /// the last update of the fields.
    #[inline]
    pub fn size(&self) -> u32 {
        u32::from(self.extra_size) + 1
    }

    /// How many turns each step takes.
    pub fn period(&self) -> u16 {
        self.turns_between.saturating_add(1)
    }

    /// Changes how many turns each step takes, the one in progress included. 0 counts as 1.
    pub fn set_period(&mut self, turns: u16) {
        self.turns_between = turns.saturating_sub(1);
        self.rest = self.rested.map_or(0, |rested| self.turns_between.saturating_sub(rested));
    }

    /// Whether it despawns on arrival.
    pub fn despawns_on_arrival(&self) -> bool {
        self.despawns
    }

    /// Whether it has been told to stand still.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Makes it stand still, asleep or stunned, or lets it go on. While paused it is not pushed.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Why its [`AgentState`] is what it is.
    pub fn reason(&self) -> AgentReason {
        self.reason
    }

    /// Begins a turn, and returns whether it may step in it.
    #[inline]
    pub(in crate::plugin) fn begin_turn(&mut self) -> bool {
        let sits_out = self.rest > 0;
        self.rest = self.rest.saturating_sub(1);
        self.rested = self.rested.filter(|_| sits_out).map(|rested| rested.saturating_add(1));

        let outcome = if sits_out && !self.paused { Outcome::SatOut } else { Outcome::Stood };
        *self.this_turn = ThisTurn { outcome, is_mid_step: sits_out, ..default() };
        *self.trip.is_adopted = true;
        !sits_out && !self.paused
    }

    #[inline]
    pub(in crate::plugin) fn stepped(&mut self) {
        self.rest = self.turns_between;
        self.rested = Some(0);
        self.this_turn.outcome = Outcome::Stepped;
        self.this_turn.is_mid_step = true;
    }

    /// Whether it has stepped in the turn under way, and has yet to be judged.
    #[inline]
    pub(in crate::plugin) fn has_stepped(&self) -> bool {
        self.this_turn.outcome == Outcome::Stepped
    }
}
