//! What a level holds besides its board.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::field::{AgentSpeed, Goal, Movement};

/// Where an agent starts, and what kind of agent it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LevelStart {
    #[serde(with = "tile_as_array")]
    tile: IVec2,
    solid: bool,
    period: u16,
    despawn_on_arrival: bool,
    field: Option<String>,
    name: Option<String>,
    #[serde(default)]
    speed: Option<AgentSpeed>,
    #[serde(default)]
    arrive_after_glide: bool,
}

impl LevelStart {
    /// An agent on `tile` that shares tiles, moves every turn, follows the main field and stays.
    pub fn new(tile: IVec2) -> Self {
        Self {
            tile,
            solid: false,
            period: 1,
            despawn_on_arrival: false,
            field: None,
            name: None,
            speed: None,
            arrive_after_glide: false,
        }
    }

    /// Moves it to `tile`.
    #[must_use]
    pub fn with_tile(self, tile: IVec2) -> Self {
        Self { tile, ..self }
    }

    /// Sets whether the agent keeps other solid agents off its tile.
    #[must_use]
    pub fn with_solid(self, solid: bool) -> Self {
        Self { solid, ..self }
    }

    /// Makes the agent move only once in `period` turns. 0 counts as 1.
    #[must_use]
    pub fn with_period(self, period: u16) -> Self {
        Self { period: period.max(1), ..self }
    }

    /// Sets whether the agent is despawned when it arrives.
    #[must_use]
    pub fn with_despawn_on_arrival(self, despawn_on_arrival: bool) -> Self {
        Self { despawn_on_arrival, ..self }
    }

    /// Gives the agent a speed, without its factor. With `None` it goes by turns alone.
    #[must_use]
    pub fn with_speed(self, speed: Option<AgentSpeed>) -> Self {
        Self { speed: speed.map(AgentSpeed::without_factor), ..self }
    }

    /// Sets whether the agent arrives only once its `Transform` has.
    #[must_use]
    pub fn with_arrive_after_glide(self, arrive_after_glide: bool) -> Self {
        Self { arrive_after_glide, ..self }
    }

    /// Names the field that the agent follows. `None` is the main field.
    #[must_use]
    pub fn with_field(self, field: Option<String>) -> Self {
        Self { field, ..self }
    }

    /// Sets the `Name` that its entity gets, by which a game can tell it from the rest.
    #[must_use]
    pub fn with_name(self, name: Option<String>) -> Self {
        Self { name, ..self }
    }

    /// Where the agent starts.
    pub fn tile(&self) -> IVec2 {
        self.tile
    }

    /// Whether the agent keeps other solid agents off its tile.
    pub fn is_solid(&self) -> bool {
        self.solid
    }

    /// The agent moves once in this many turns.
    pub fn period(&self) -> u16 {
        self.period
    }

    /// Whether the agent is despawned when it arrives.
    pub fn despawns_on_arrival(&self) -> bool {
        self.despawn_on_arrival
    }

    /// The agent's speed, if it has one.
    pub fn speed(&self) -> Option<AgentSpeed> {
        self.speed
    }

    /// Whether the agent arrives only once its `Transform` has.
    pub fn arrives_after_glide(&self) -> bool {
        self.arrive_after_glide
    }

    /// The name of the field that the agent follows. `None` is the main field.
    pub fn field(&self) -> Option<&str> {
        self.field.as_deref()
    }

    /// The `Name` that its entity gets.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }
}

/// A [`Goal`], its tile and its field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LevelGoal {
    #[serde(with = "tile_as_array")]
    tile: IVec2,
    goal: Goal,
    field: Option<String>,
    name: Option<String>,
}

impl LevelGoal {
    /// A goal of the main field.
    pub fn new(tile: IVec2, goal: Goal) -> Self {
        Self { tile, goal, field: None, name: None }
    }

    /// Moves it to `tile`.
    #[must_use]
    pub fn with_tile(self, tile: IVec2) -> Self {
        Self { tile, ..self }
    }

    /// Sets its options.
    #[must_use]
    pub fn with_goal(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// Names the field that leads to it. `None` is the main field.
    #[must_use]
    pub fn with_field(self, field: Option<String>) -> Self {
        Self { field, ..self }
    }

    /// Sets the `Name` that its entity gets, by which a game can tell it from the rest.
    #[must_use]
    pub fn with_name(self, name: Option<String>) -> Self {
        Self { name, ..self }
    }

    /// Where it is.
    pub fn tile(&self) -> IVec2 {
        self.tile
    }

    /// Its options.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// The name of the field that leads to it. `None` is the main field.
    pub fn field(&self) -> Option<&str> {
        self.field.as_deref()
    }

    /// The `Name` that its entity gets.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }
}

/// The settings of a field that a level defines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LevelField {
    name: Option<String>,
    movement: Movement,
    max_distance: Option<u32>,
}

impl LevelField {
    /// A field called `name`, or with `None` the main field.
    pub fn new(name: Option<String>, movement: Movement) -> Self {
        // Cost layers are the game's, and no level has them.
        Self { name, movement: movement.with_layers_of(&default()), max_distance: None }
    }

    /// Sets the distance, in tiles, at which it stops.
    #[must_use]
    pub fn with_max_distance(self, max_distance: Option<u32>) -> Self {
        Self { max_distance, ..self }
    }

    /// Its name. `None` is the main field.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// How its agents move.
    pub fn movement(&self) -> &Movement {
        &self.movement
    }

    /// The distance, in tiles, at which it stops.
    pub fn max_distance(&self) -> Option<u32> {
        self.max_distance
    }
}

/// `IVec2` has a serde form only with a feature of Bevy's that a game may not want.
pub(super) mod tile_as_array {
    use bevy::math::IVec2;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(tile: &IVec2, out: S) -> Result<S::Ok, S::Error> {
        tile.to_array().serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<IVec2, D::Error> {
        Deserialize::deserialize(input).map(IVec2::from_array)
    }
}
