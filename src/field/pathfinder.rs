//! Questions about single tiles, which need no field.

mod jump;
mod regions;
mod search;

use std::fmt;

use bevy::prelude::*;

use super::{Distance, Movement, Route, distance::STRAIGHT, ground::Ground};
use crate::board::{Board, grid::Cell};
use jump::JumpMap;
use regions::Regions;
use search::Search;

/// Answers one-off questions under one [`Movement`]: routes, reachability and movement range.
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
    search: Search,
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
        let Some([from, to]) = passable_cells(&ground, [from, to]) else { return false };
        self.regions.update(&ground);
        self.regions.joins(from, to)
    }

    /// The length of the shortest route. `None` if there is none, or either tile is impassable.
    pub fn distance(&mut self, board: &Board, from: IVec2, to: IVec2) -> Option<Distance> {
        self.find(board, from, to).map(|end| Distance(self.search.distance(end)))
    }

    /// A shortest route. `None` if there is none, or either tile is impassable.
    pub fn route(&mut self, board: &Board, from: IVec2, to: IVec2) -> Option<Route> {
        self.find(board, from, to).map(|end| self.search.route(end))
    }

    /// A shortest route to `to`, or if that is cut off, impassable or off the board, to the tile
    /// that can be reached and is nearest to it in a straight line.
    ///
    /// `None` if `from` is impassable. When `to` is cut off, it searches all that `from` reaches.
    pub fn route_toward(&mut self, board: &Board, from: IVec2, to: IVec2) -> Option<Route> {
        self.route(board, from, to).or_else(|| {
            let gap = |tile: IVec2| {
                let offset = (tile.as_i64vec2() - to.as_i64vec2()).abs().as_u64vec2();
                offset.length_squared()
            };
            let mut nearest = None;
            self.explore(board, from, Distance(i64::MAX), |reached| {
                if nearest.is_none_or(|nearest| gap(reached.tile) < gap(nearest)) {
                    nearest = Some(reached.tile);
                }
                false
            });
            Some(self.search.route(board.grid().cell(nearest?)?))
        })
    }

    /// A shortest route to the nearest tile that is `wanted`, which may be `from` itself.
    ///
    /// It searches no further than that tile. For many agents, a [`Field`](super::Field) is quicker.
    pub fn route_to_nearest(
        &mut self,
        board: &Board,
        from: IVec2,
        mut wanted: impl FnMut(IVec2) -> bool,
    ) -> Option<Route> {
        let end = self.explore(board, from, Distance(i64::MAX), |reached| wanted(reached.tile))?;
        Some(self.search.route(end))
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
        let [from] = passable_cells(&ground, [from])?;
        self.search.explore(&ground, from, budget.0, |cell, distance| {
            visit(Reached { tile: ground.grid.tile(cell), distance: Distance(distance) })
        })
    }

    /// Searches, and returns the cell of `to` if there is a route.
    fn find(&mut self, board: &Board, from: IVec2, to: IVec2) -> Option<Cell> {
        if !self.can_reach(board, from, to) {
            return None;
        }
        let ground = Ground::new(board, &self.movement);
        let [from, to] = passable_cells(&ground, [from, to])?;
        let found = if let Some(ground) = ground.as_uniform_squares().filter(JumpMap::suits) {
            self.jumps.update(&ground);
            self.jumps.find(&ground, &mut self.search, from, to)
        } else {
            self.search.find(&ground, from, to)
        };
        found.then_some(to)
    }
}

fn passable_cells<const N: usize>(ground: &Ground, tiles: [IVec2; N]) -> Option<[Cell; N]> {
    let mut cells = [0; N];
    for (cell, tile) in cells.iter_mut().zip(tiles) {
        *cell = ground.grid.cell(tile).filter(|&cell| ground.is_passable(cell))?;
    }
    Some(cells)
}

impl fmt::Debug for Pathfinder {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Pathfinder").field("movement", &self.movement).finish_non_exhaustive()
    }
}

impl Board {
    /// A shortest four-way route. `None` if there is none, or either tile is impassable.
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
        let movement = Movement::four_way();
        let ground = Ground::new(self, &movement);
        let [from, to] = passable_cells(&ground, [from, to])?;
        let mut search = Search::default();
        search.find(&ground, from, to).then(|| search.route(to))
    }

    /// The number of steps in [`Self::route`]. Where every step costs 1, no route has fewer.
    pub fn steps_between(&self, from: IVec2, to: IVec2) -> Option<usize> {
        self.route(from, to).map(|route| route.steps())
    }
}
