use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::replace_errand;
use crate::{
    field::{Distance, Route},
    plugin::{Agent, Chase, Destination, agents::state::start_afresh},
};

/// Makes an [`Agent`] walk every tile of a [`Route`] in order, though a shorter way may open.
///
/// At the end it gets an [`AgentArrived`](crate::plugin::AgentArrived). As soon as any step that is left
/// cannot be taken, it stops and gets an [`AgentLostRoute`](crate::plugin::AgentLostRoute); it goes on if
/// that is mended. An agent that is not on the route, or is pushed off it, first walks to the next
/// tile that it has yet to visit. A solid one goes round nobody: it shoves or waits.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// fn post_guard(board: Res<Board>, mut commands: Commands) {
///     let corners = [(1, 1), (9, 1), (9, 9), (1, 1)].map(IVec2::from);
///     let Some(patrol) = Pathfinder::default().route_through(&board, corners) else { return };
///     let patrol = FollowRoute::new(patrol);
///     commands.spawn((Tile(corners[0]), patrol.clone())).observe(
///         move |round: On<AgentArrived>, mut commands: Commands| {
///             commands.entity(round.entity).insert(patrol.clone());
///         },
///     );
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(Component, Clone, Debug, PartialEq, Hash)]
#[component(immutable, on_add = replace_errand::<(Destination, Chase)>, on_discard = start_afresh)]
#[require(Agent)]
#[type_path = "bevy_gridflow::plugin::errands::follow_route"]
pub struct FollowRoute {
    route: Route,
}

/// A route of tile (0, 0) alone. `bsn!` needs it.
impl Default for FollowRoute {
    fn default() -> Self {
        Self::new(Route::new(vec![IVec2::ZERO], Distance::ZERO))
    }
}

impl FollowRoute {
    /// Makes the agent walk `route`, from its own tile if that is on it and else from the start.
    pub fn new(route: Route) -> Self {
        Self { route }
    }

    /// The whole route. [`AgentRoutes`](crate::plugin::AgentRoutes) has what is left of it.
    pub fn route(&self) -> &Route {
        &self.route
    }
}
