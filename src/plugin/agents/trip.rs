//! What only some agents have to remember, kept out of line so that the rest stay small.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::plugin::{SpawnOrder, Tile};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub(in crate::plugin) struct Trip(Option<Box<Details>>);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
struct Details {
    /// The goals that the game was told of since the agent arrived, from the earliest.
    told: Vec<SpawnOrder>,
    told_at: Tile,
}

impl Trip {
    /// Only an agent under which goals keep appearing is told of more without a step.
    const MOST_TOLD: usize = 16;

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Whether `goal` is news to an agent that was `Arrived` already and is on `tile`.
    pub(super) fn is_new_goal(&mut self, goal: SpawnOrder, tile: Tile) -> bool {
        let Some(details) = self.0.as_mut().filter(|details| !details.told.is_empty()) else {
            // It arrived before anyone observed that, or in a game saved by the first release.
            self.note_told(goal, tile);
            return false;
        };
        if std::mem::replace(&mut details.told_at, tile) != tile {
            details.told.drain(..details.told.len() - 1);
        }
        !details.told.contains(&goal)
    }

    pub(super) fn note_told(&mut self, goal: SpawnOrder, tile: Tile) {
        let details = self.0.get_or_insert_default();
        details.told.drain(..details.told.len().saturating_sub(Self::MOST_TOLD - 1));
        details.told.push(goal);
        details.told_at = tile;
    }

    pub(super) fn forget_told(&mut self) {
        if let Some(details) = &mut self.0 {
            details.told.clear();
        }
    }
}
