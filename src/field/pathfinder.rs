//! Questions about single tiles, which need no field.

mod jump;

use std::fmt;

use bevy::prelude::*;

use super::{
    Distance, Movement, PlacedGoal, Reach, Route, distance::STRAIGHT, ground::Ground,
    regions::Regions, search, state::UNLIMITED,
};
use crate::board::{Board, grid::Cell};
use jump::JumpMap;

/// Answers one-off questions under one [`Movement`]: routes, reachability and movement range.
///
/// For a [large](Movement::with_size) movement, a route ends as soon as the agent covers `to`.
///
/// Keep it between questions. It reuses its buffers, and follows the board's edits by itself. In an
/// `App`, the [`Pathfinders`](crate::plugin::Pathfinders) resource keeps one for each movement.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// let board = Board::new(8, 8);
/// let mut pathfinder = Pathfinder::new(Movement::eight_way());
/// let route = pathfinder.route(&board, IVec2::ZERO, IVec2::new(7, 3)).unwrap();
/// assert_eq!(route.steps(), 7);
/// ```
#[derive(Clone, Default)]
pub struct Pathfinder {
    movement: Movement,
    pub(crate) regions: Regions,
    jumps: JumpMap,
}

/// A tile that [`Pathfinder::within`] found, and what getting there costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reached {
    /// The tile.
    pub tile: IVec2,
    /// The length of the shortest route to it.
    pub distance: Distance,
}

/// What [`Pathfinder::nearest_of`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Nearest<T> {
    /// What was given with the place.
    pub item: T,
    /// The shortest route to it.
    pub route: Route,
}

impl Pathfinder {
    /// A pathfinder that has allocated nothing yet.
    pub fn new(movement: Movement) -> Self {
        Self { movement, ..default() }
    }

    /// The movement that it answers for.
    pub fn movement(&self) -> &Movement {
        &self.movement
    }

    /// Whether there is a route from `from` to `to`.
    ///
    /// The first call labels the board's connected regions, and later ones mend the labels where it
    /// was edited. Past that it takes constant time, unless one-way links join regions.
    pub fn can_reach(&mut self, board: &Board, from: IVec2, to: IVec2) -> bool {
        let ground = Ground::new(board, &self.movement);
        let Some(from) = passable_cell(&ground, from) else { return false };
        self.regions.lead_to(&ground, from, IRect { min: to, max: to }, Reach::steps(0))
    }

    /// The length of the shortest route. `None` if there is none, or either tile is impassable.
    pub fn distance(&mut self, board: &Board, from: IVec2, to: IVec2) -> Option<Distance> {
        let reachable = self.can_reach(board, from, to);
        let ground = Ground::new(board, &self.movement);
        let (start, end) =
            ground.grid.cell(from).zip(ground.grid.cell(to)).filter(|_| reachable)?;
        let Some(ground) = ground.as_uniform_squares().filter(JumpMap::suits) else {
            return search::distance(&ground, start, to.into());
        };
        self.jumps.update(&ground);
        self.jumps.distance(&ground, start, end).map(Distance)
    }

    /// The shortest route: of several, the one that a lone agent walks. `None` if there is none, or
    /// either tile is impassable.
    pub fn route(&mut self, board: &Board, from: IVec2, to: IVec2) -> Option<Route> {
        self.can_reach(board, from, to)
            .then(|| route(&Ground::new(board, &self.movement), from, to))?
    }

    /// The shortest route that visits `waypoints` in order. `None` if there are none, or one cannot
    /// be reached. End with the first for a patrol.
    pub fn route_through(
        &mut self,
        board: &Board,
        waypoints: impl IntoIterator<Item = IVec2>,
    ) -> Option<Route> {
        let mut waypoints = waypoints.into_iter();
        let first = waypoints.next()?;
        let start = self.route(board, first, first)?;
        waypoints.try_fold(start, |route, to| {
            let leg = self.route(board, route.end(), to)?;
            route.then(&leg)
        })
    }

    /// A shortest route to `to`, or if that is cut off, impassable or off the board, to the tile
    /// of its storey that can be reached and is nearest to it in a straight line.
    ///
    /// `None` if `from` is impassable, or nothing of that storey can be reached.
    pub fn route_toward(&mut self, board: &Board, from: IVec2, to: IVec2) -> Option<Route> {
        let ground = Ground::new(board, &self.movement);
        let from = passable_cell(&ground, from)?;
        let ends = self.regions.nearest_reachable(&ground, from, to);
        search::route(&ground, from, &Vec::from_iter(ends.into_iter().map(PlacedGoal::from))).found
    }

    /// Of several `places`, the one that is nearest to `from` by route, in one search. Each is a tile, or a
    /// [`Goal::at`](super::Goal::at) for a reach or a bias, and comes with anything, such as its entity.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_gridflow::prelude::*;
    /// # #[derive(Component)] struct Meal;
    /// fn nearest_meal(from: IVec2, board: &Board, meals: Query<(Entity, &Tile), With<Meal>>) -> Option<Entity> {
    ///     let meals = meals.iter().map(|(meal, tile)| (meal, tile.0));
    ///     Some(Pathfinder::default().nearest_of(board, from, meals)?.item)
    /// }
    /// ```
    pub fn nearest_of<T>(
        &self,
        board: &Board,
        from: IVec2,
        places: impl IntoIterator<Item = (T, impl Into<PlacedGoal>)>,
    ) -> Option<Nearest<T>> {
        let (mut items, goals): (Vec<_>, Vec<_>) =
            places.into_iter().map(|(item, place)| (item, place.into())).unzip();
        let ground = Ground::new(board, &self.movement);
        let route = search::route(&ground, passable_cell(&ground, from)?, &goals).found?;

        let reached = search::goal_at(&ground, ground.grid.cell(route.end())?, &goals)?;
        let index = goals.iter().position(|&goal| goal == reached)?;
        Some(Nearest { item: items.swap_remove(index), route })
    }

    /// A shortest route to the nearest tile that is `wanted`, which may be `from` itself.
    ///
    /// It searches little further than that tile, and asks about tiles in no set order. For many agents, a [`Field`](super::Field) is quicker.
    pub fn route_to_nearest(
        &mut self,
        board: &Board,
        from: IVec2,
        wanted: impl FnMut(IVec2) -> bool,
    ) -> Option<Route> {
        self.route_to_nearest_within(board, from, u32::MAX, wanted)
    }

    /// As [`Self::route_to_nearest`], but it gives up at a distance of `budget` tiles of cost 1.
    pub fn route_to_nearest_within(
        &mut self,
        board: &Board,
        from: IVec2,
        budget: u32,
        mut wanted: impl FnMut(IVec2) -> bool,
    ) -> Option<Route> {
        let limit = if budget == u32::MAX { UNLIMITED } else { i64::from(budget) * STRAIGHT };
        let ground = Ground::new(board, &self.movement);
        let from = passable_cell(&ground, from)?;
        search::to_nearest(&ground, from, limit, |cell| wanted(ground.grid.tile(cell)))
    }
}

fn route(ground: &Ground, from: IVec2, to: IVec2) -> Option<Route> {
    search::route(ground, passable_cell(ground, from)?, &[to.into()]).found
}

pub(super) fn passable_cell(ground: &Ground, tile: IVec2) -> Option<Cell> {
    ground.grid.cell(tile).filter(|&cell| ground.is_passable(cell))
}

impl fmt::Debug for Pathfinder {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Pathfinder").field("movement", &self.movement).finish_non_exhaustive()
    }
}

impl Board {
    /// A shortest route from side to side. `None` if there is none, or either tile is impassable.
    ///
    /// For another movement, or for many questions, use a [`Pathfinder`].
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_gridflow::prelude::*;
    /// let board = Board::from_rows(&[[false, true, false], [false, false, false]])?;
    /// let route = board.route(IVec2::new(0, 1), IVec2::new(2, 1)).unwrap();
    /// assert_eq!(route.display(&board).to_string(), "S#E\nXXX\n");
    /// # Ok::<(), BevyError>(())
    /// ```
    pub fn route(&self, from: IVec2, to: IVec2) -> Option<Route> {
        route(&Ground::new(self, &Movement::four_way()), from, to)
    }

    /// The number of steps in [`Self::route`]. Where every step costs 1, no route has fewer.
    pub fn steps_between(&self, from: IVec2, to: IVec2) -> Option<usize> {
        self.route(from, to).map(|route| route.steps())
    }
}
