use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::replace_errand;
use crate::{
    crowd::Itinerary,
    field::{
        Distance, Route,
        ground::Ground,
        search::{self, Searched},
    },
    plugin::{Agent, Chase, Destination, agents::orders},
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
#[component(immutable, on_add = replace_errand::<(Destination, Chase)>)]
#[component(on_insert = orders::on_insert::<FollowRoute>, on_discard = orders::on_discard::<FollowRoute>, on_remove = orders::on_remove)]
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

    /// How many of its tiles an agent that sets out from `tile` has to visit.
    pub(super) fn unvisited_from(&self, tile: IVec2) -> usize {
        let tiles = self.route.tiles();
        tiles.len() - tiles.iter().position(|&other| other == tile).map_or(0, |index| index + 1)
    }

    /// The way from `from` over its last `unvisited` tiles, or with none left back to its end.
    pub(super) fn rest(
        &self,
        ground: &Ground,
        from: IVec2,
        unvisited: usize,
    ) -> Searched<Itinerary> {
        let tiles = self.route.tiles();
        let (visited, coming) = tiles.split_at(tiles.len() - unvisited.clamp(1, tiles.len()));
        let next = coming[0];
        let Some((start, next_cell)) = ground.grid.cell(from).zip(ground.grid.cell(next)) else {
            return Searched { found: default(), effort: 0 };
        };

        // From the route itself it takes the route's own step, or none.
        let is_on_route = unvisited > 0 && visited.last() == Some(&from) && from != next;
        if is_on_route || ground.step_cost(start, next_cell).is_some() {
            let way = [from].into_iter().chain(coming.iter().copied());
            return Searched { found: Itinerary::new(ground, way), effort: 0 };
        }

        let Searched { found, effort } =
            search::route(&ground.with_exact_goals(), start, &[next.into()]);
        let way =
            found.map(|approach| [approach.tiles(), &coming[1..]].concat()).unwrap_or_default();
        Searched { found: Itinerary::new(ground, way.into_iter()), effort }
    }
}
