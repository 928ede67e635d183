use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// Limits the searching for agents' own routes and jobs in each turn. Without this resource there is no limit.
///
/// The work is counted and not timed, so moves are the same on every machine. An agent whose search
/// has to wait keeps to its old route while that can be walked, and is otherwise
/// [`Searching`](crate::plugin::AgentState::Searching). Those that have waited longest go first, and a
/// turn does at least one search, so none waits for ever. Routes that still serve take turns to be
/// checked for a better, so a shortcut that opens is noticed over several turns.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// # App::new()
/// // About as long as four floods of a board of 256 by 256.
/// .insert_resource(SearchBudget::per_turn(4 * 256 * 256));
/// ```
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Reflect, Serialize, Deserialize)]
#[reflect(Resource, Clone, Debug, PartialEq)]
#[type_path = "bevy_gridflow::plugin::errands::budget"]
pub struct SearchBudget {
    tiles: u32,
}

impl SearchBudget {
    /// As much work in each turn as a flood of so many tiles.
    pub const fn per_turn(tiles: u32) -> Self {
        Self { tiles }
    }

    /// How many tiles that is.
    pub fn tiles(self) -> u32 {
        self.tiles
    }
}
