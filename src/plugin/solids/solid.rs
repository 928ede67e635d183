use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    crowd::{Jam, Memory},
    plugin::Tile,
};

/// Gives its entity a tile to itself. Those that block each other never share one, swap, or cross
/// diagonally.
///
/// They make way for each other: one that rests steps aside for one that is passing through. An
/// entity that is solid and no [`Agent`](crate::plugin::Agent) stands its ground, and moves only when the
/// game moves it. [`SolidGroups`](crate::plugin::SolidGroups) say who blocks and who may shove whom.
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
    blocks_corners: bool,
    pub(in crate::plugin) memory: Memory,
    pub(super) jam: StoredJam,
}

/// Out of line, since few are in a jam.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Default)]
#[serde(transparent)]
#[type_path = "bevy_gridflow::plugin::solids::solid"]
pub(super) struct StoredJam(pub(super) Option<Box<Jam>>);

impl Solid {
    /// Makes an agent that is never pushed, such as a boss. It still takes its own steps, and
    /// chooses them before any agent that can be pushed.
    #[must_use]
    pub const fn immovable(mut self) -> Self {
        self.immovable = true;
        self
    }

    /// Makes it choose its step before agents of lower priority. The default is 0.
    #[must_use]
    pub const fn with_priority(mut self, priority: i16) -> Self {
        self.priority = priority;
        self
    }

    /// Keeps those whom it blocks from stepping diagonally past its corners, as a wall does. A
    /// diagonal line of such guards has no gaps.
    #[must_use]
    pub const fn blocking_corners(mut self) -> Self {
        self.blocks_corners = true;
        self
    }

    /// Whether nobody steps diagonally past its corners.
    pub fn blocks_corners(&self) -> bool {
        self.blocks_corners
    }

    /// Whether it is never pushed.
    pub fn is_immovable(&self) -> bool {
        self.immovable
    }

    /// Its priority.
    pub fn priority(&self) -> i16 {
        self.priority
    }

    /// Forgets the trip that it was on.
    pub(super) fn take_new_orders(&mut self) {
        self.memory = default();
        if let Some(jam) = &mut self.jam.0 {
            jam.take_new_orders();
        }
    }
}
