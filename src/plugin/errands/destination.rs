use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::replace_errand;
use crate::plugin::{Agent, Chase, FollowRoute, Tile, agents::state::start_afresh};

/// Sends an [`Agent`] to one tile, with the movement of the field that it would otherwise follow.
///
/// Insert it again to send the agent elsewhere, and remove it to go back to that field's goals.
///
/// The agent has a route of its own, which stays the shortest as the board changes and bends round
/// that field's [`KeepAway`](crate::plugin::KeepAway). Many agents with one destination share a field
/// in its place. A [`Solid`](crate::plugin::Solid) agent also allows for the routes of others.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// # fn setup(mut commands: Commands) {
/// commands.spawn((Agent::default(), Tile::new(1, 1), Destination::new(IVec2::new(20, 9))));
/// # }
/// ```
#[derive(
    Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize,
)]
#[reflect(Component, Clone, Debug, PartialEq, Hash)]
#[component(immutable, on_add = replace_errand::<(Chase, FollowRoute)>, on_discard = start_afresh)]
#[require(Agent)]
#[type_path = "bevy_gridflow::plugin::errands::destination"]
pub struct Destination {
    tile: Tile,
    #[serde(default)]
    adjacent: bool,
    #[serde(default)]
    #[reflect(default)]
    or_nearest: bool,
}

impl Destination {
    /// Sends the agent onto `tile`.
    pub const fn new(tile: IVec2) -> Self {
        Self { tile: Tile(tile), adjacent: false, or_nearest: false }
    }

    /// Makes any tile one step away count too, so that the tile itself may be impassable.
    #[must_use]
    pub const fn adjacent(self) -> Self {
        Self { adjacent: true, ..self }
    }

    /// While there is no route, sends the agent to the tile that it can reach and that is nearest in
    /// a straight line. It arrives there, and goes on by itself if a way opens.
    #[must_use]
    pub const fn or_nearest(self) -> Self {
        Self { or_nearest: true, ..self }
    }

    /// The tile.
    pub fn tile(self) -> IVec2 {
        self.tile.0
    }

    /// Whether any tile one step away counts.
    pub fn is_adjacent(self) -> bool {
        self.adjacent
    }

    /// Whether the agent goes as near as it can if there is no route.
    pub fn accepts_nearest(self) -> bool {
        self.or_nearest
    }
}
