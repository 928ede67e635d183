use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::replace_errand;
use crate::{
    field::Reach,
    plugin::{Agent, Chase, FollowRoute, Tile, agents::orders},
};

/// Sends an [`Agent`] to one tile, with the movement of the field that it would otherwise follow.
///
/// Insert another to send the agent elsewhere, and remove it to go back to that field's goals. The same
/// again changes nothing on the way, and after arrival is a new trip.
///
/// The agent's route stays the shortest as the board changes, and bends round that field's
/// [`KeepAway`](crate::plugin::KeepAway). A [`Solid`](crate::plugin::Solid) agent also allows for the
/// routes of others.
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
#[component(immutable, on_add = replace_errand::<(Chase, FollowRoute)>)]
#[component(on_insert = orders::on_insert::<Destination>, on_discard = orders::on_discard::<Destination>, on_remove = orders::on_remove)]
#[require(Agent)]
#[type_path = "bevy_gridflow::plugin::errands::destination"]
pub struct Destination {
    tile: Tile,
    #[serde(default)]
    adjacent: bool,
    #[serde(default)]
    #[reflect(default)]
    or_nearest: bool,
    /// Only one that is more than `adjacent` can say.
    #[serde(default)]
    #[reflect(default)]
    range: Option<Reach>,
}

impl Destination {
    /// Sends the agent onto `tile`.
    pub const fn new(tile: IVec2) -> Self {
        Self { tile: Tile(tile), adjacent: false, or_nearest: false, range: None }
    }

    /// Makes any tile one step away count too, so that the tile itself may be impassable.
    #[must_use]
    pub const fn adjacent(self) -> Self {
        Self { adjacent: true, range: None, ..self }
    }

    /// Makes any tile within `reach` count.
    #[must_use]
    pub fn within(self, reach: Reach) -> Self {
        let range = reach.is_ranged().then_some(reach);
        Self { adjacent: reach == Reach::steps(1), range, ..self }
    }

    /// While there is no route, sends the agent to the tile that it can reach and that is nearest in
    /// a straight line. It arrives there, and goes on by itself if a way opens.
    ///
    /// A [`Solid`](crate::plugin::Solid) agent also arrives behind those who have come there first, so
    /// a squad that is sent to one tile settles round it.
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

    /// How near the agent has to come.
    pub fn reach(self) -> Reach {
        self.range.unwrap_or(Reach::steps(self.adjacent.into()))
    }

    /// Whether the agent goes as near as it can if there is no route.
    pub fn accepts_nearest(self) -> bool {
        self.or_nearest
    }
}
