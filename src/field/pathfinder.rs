//! Questions about single tiles, which need no field.

mod frontier;
mod jump;
mod link_graph;
mod nearest;
mod regions;

use std::fmt;

use bevy::prelude::*;

use super::{
    Distance, Movement, PlacedGoal, Route, distance::STRAIGHT, goals::Goals, ground::Ground, search,
};
use crate::board::{Board, grid::Cell};
use frontier::Frontier;
use jump::JumpMap;
use nearest::Nearest;
use regions::Regions;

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
    frontier: Frontier,
    regions: Regions,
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
        let Some((from, to)) = passable_cell(&ground, from).zip(ground.grid.cell(to)) else {
            return false;
        };
        let mut can_reach = false;
        ground.cells_at_goal(to, false, &mut |end| {
            self.regions.update(&ground);
            can_reach = can_reach || self.regions.joins(&ground, from, end);
        });
        can_reach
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
        let found = self.jumps.find(&ground, &mut self.frontier, start, end);
        found.then(|| Distance(self.frontier.distance(end)))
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
    /// that can be reached and is nearest to it in a straight line.
    ///
    /// `None` if `from` is impassable.
    pub fn route_toward(&mut self, board: &Board, from: IVec2, to: IVec2) -> Option<Route> {
        let ends = self.nearest_reachable(board, from, to)?;
        let ends: Vec<_> = ends.into_iter().map(PlacedGoal::from).collect();
        search::route(&Ground::new(board, &self.movement), board.grid().cell(from)?, &ends).found
    }

    /// A shortest route to the nearest tile that is `wanted`, which may be `from` itself.
    ///
    /// It searches no further than that tile. For many agents, a [`Field`](super::Field) is quicker.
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
        let budget = if budget == u32::MAX { i64::MAX } else { i64::from(budget) * STRAIGHT };
        let end = self.explore(board, from, Distance(budget), |reached| wanted(reached.tile))?;
        route(&Ground::new(board, &self.movement).with_exact_goals(), from, board.grid().tile(end))
    }

    /// The tiles that can be reached from `from` for at most `budget` tiles of cost 1, from the
    /// nearest to the farthest. It takes time in proportion to their number.
    pub fn within(&mut self, board: &Board, from: IVec2, budget: u32) -> Vec<Reached> {
        let mut tiles = Vec::new();
        self.explore(board, from, Distance(i64::from(budget) * STRAIGHT), |tile| {
            tiles.push(tile);
            false
        });
        tiles
    }

    /// Visits tiles from the nearest, and returns the first for which `visit` is true.
    fn explore(
        &mut self,
        board: &Board,
        from: IVec2,
        budget: Distance,
        mut visit: impl FnMut(Reached) -> bool,
    ) -> Option<Cell> {
        let ground = Ground::new(board, &self.movement);
        let from = passable_cell(&ground, from)?;
        self.frontier.explore(&ground, from, budget.0, |cell, distance| {
            visit(Reached { tile: ground.grid.tile(cell), distance: Distance(distance) })
        })
    }

    /// Whether there is a route from `from`, which is passable, to any of `goals`.
    pub(crate) fn can_reach_any(
        &mut self,
        board: &Board,
        from: Cell,
        goals: &[PlacedGoal],
    ) -> bool {
        let ground = Ground::new(board, &self.movement);
        self.regions.update(&ground);

        let mut can_reach = false;
        Goals::on(&ground, goals).seeds(&ground, &mut |end, _| {
            can_reach = can_reach || self.regions.joins(&ground, from, end);
        });
        can_reach
    }

    /// The tiles that are nearest to `to` among those that an agent from `from` can cover.
    pub(crate) fn nearest_reachable(
        &mut self,
        board: &Board,
        from: IVec2,
        to: IVec2,
    ) -> Option<Vec<IVec2>> {
        let ground = Ground::new(board, &self.movement);
        let from = passable_cell(&ground, from)?;
        self.regions.update(&ground);

        Some(self.regions.nearest_reachable(&ground, from, to).unwrap_or_else(|| {
            let mut nearest = Nearest::to(to, board.shape());
            self.frontier.explore(&ground, from, i64::MAX, |cell, _| {
                ground.footprint(cell).for_each(|tile| nearest.consider(ground.grid.tile(tile)));
                false
            });
            nearest.into_tiles()
        }))
    }
}

fn route(ground: &Ground, from: IVec2, to: IVec2) -> Option<Route> {
    search::route(ground, passable_cell(ground, from)?, &[to.into()]).found
}

fn passable_cell(ground: &Ground, tile: IVec2) -> Option<Cell> {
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
