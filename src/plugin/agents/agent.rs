use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    state::{AgentState, InsertedAt, forget_insertion, note_insertion},
    trip::Trip,
};
use crate::plugin::Tile;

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
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[require(Tile, AgentState, InsertedAt)]
#[component(on_insert = note_insertion, on_discard = forget_insertion)]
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
    pub(in crate::plugin) last_turn: Outcome,

    pub(in crate::plugin) trip: Trip,
    /// The move found it to have a route and to be nowhere near its end.
    #[serde(skip)]
    #[reflect(ignore)]
    pub(in crate::plugin) mid_route: bool,
    /// It has stepped, and its state has yet to be set to suit.
    #[serde(skip)]
    #[reflect(ignore)]
    pub(in crate::plugin) unjudged: bool,
    /// As this turn began it was not yet shown on its tile, or it has stepped since.
    #[serde(skip)]
    #[reflect(ignore)]
    pub(in crate::plugin) mid_step: bool,
    /// One less than the size of its movement.
    #[serde(skip)]
    #[reflect(ignore)]
    pub(in crate::plugin) extra_size: u8,
}

/// What an agent did in a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[type_path = "bevy_gridflow::plugin::agents::agent"]
pub(in crate::plugin) enum Outcome {
    #[default]
    Stood,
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
        // Saves of the first release have `rest` alone.
        let from_rest = (self.rest > 0).then(|| self.turns_between.saturating_sub(self.rest));
        self.rested = self.rested.or(from_rest);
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

    /// Begins a turn, and returns whether it may step in it.
    #[inline]
    pub(in crate::plugin) fn begin_turn(&mut self) -> bool {
        self.mid_route = false;
        let sits_out = self.rest > 0;
        self.mid_step = sits_out;
        self.rest = self.rest.saturating_sub(1);
        self.rested = self.rested.filter(|_| sits_out).map(|rested| rested.saturating_add(1));
        self.last_turn = if sits_out && !self.paused { Outcome::SatOut } else { Outcome::Stood };
        !sits_out && !self.paused
    }

    #[inline]
    pub(in crate::plugin) fn stepped(&mut self) {
        (self.rest, self.last_turn) = (self.turns_between, Outcome::Stepped);
        (self.rested, self.unjudged, self.mid_step) = (Some(0), true, true);
    }

    /// Whether it is still where it arrived, given its `state`.
    #[inline]
    pub(in crate::plugin) fn is_resting(&self, state: AgentState) -> bool {
        state == AgentState::Arrived && !self.unjudged
    }
}
