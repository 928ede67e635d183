use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{crowd::Memory, plugin::Tile};

/// Gives its entity a tile to itself. Solid agents never share one, swap, or cross diagonally.
///
/// They make way for each other: one that rests steps aside for one that is passing through. An
/// entity that is solid and no [`Agent`](crate::plugin::Agent) stands its ground, and moves only when the
/// game moves it.
///
/// Fields do not see solid entities, so an agent goes round one only after it has been held up. To
/// close a way so that routes go round from the start, use an [`Obstacle`](crate::board::Obstacle).
///
/// It also holds what an agent remembers of the crowd, so save it with a game. That may grow, so use
/// a format that names its fields, such as RON or JSON.
#[derive(
    Component, Clone, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize,
)]
// Scenes go through serde, as for `Agent`.
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[require(Tile)]
#[serde(default)]
#[type_path = "bevy_gridflow::plugin::solids::solid"]
pub struct Solid {
    priority: i16,
    immovable: bool,
    pub(in crate::plugin) memory: Memory,
}

impl Solid {
    /// Makes an agent that is never pushed, such as a boss. It still takes its own steps, and
    /// chooses them before any agent that can be pushed.
    #[must_use]
    pub const fn immovable(self) -> Self {
        Self { immovable: true, ..self }
    }

    /// Makes it choose its step before agents of lower priority. The default is 0.
    #[must_use]
    pub const fn with_priority(self, priority: i16) -> Self {
        Self { priority, ..self }
    }

    /// Whether it is never pushed.
    pub fn is_immovable(&self) -> bool {
        self.immovable
    }

    /// Its priority.
    pub fn priority(&self) -> i16 {
        self.priority
    }
}
