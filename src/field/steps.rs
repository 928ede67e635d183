//! Single steps, for a game that moves something itself or lets the player draw a route.

use bevy::prelude::*;
use thiserror::Error;

use super::{Distance, Movement, Route, ground::Ground, pathfinder::passable_cell};
use crate::board::{Board, storey::coordinates};

/// A step that a [`Movement`] has from some tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PossibleStep {
    /// Where it leads.
    pub to: IVec2,
    /// What it costs, tolls included.
    pub cost: Distance,
    /// Whether it is by a [`Link`](crate::board::Link).
    pub is_link: bool,
    /// Whether something [breakable](Movement::with_breakable) has to be broken first.
    pub must_break: bool,
}

/// Why some tiles are no [`Route`].
#[derive(Error, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RouteError {
    /// There are none.
    #[error("a route needs at least one tile")]
    Empty,
    /// A tile is impassable, or off the board.
    #[error("tile {}, at index {index} of the route, is impassable or off the board", coordinates(*tile))]
    #[non_exhaustive]
    Impassable {
        /// The tile.
        tile: IVec2,
        /// Its place, from 0. The tiles before it are a route.
        index: usize,
    },
    /// The movement has no step from one tile to the next.
    #[error("no step leads from {} to {}, which is at index {index} of the route", coordinates(*from), coordinates(*to))]
    #[non_exhaustive]
    NoStep {
        /// The one tile.
        from: IVec2,
        /// The next.
        to: IVec2,
        /// The place of the next, from 0. The tiles before it are a route.
        index: usize,
    },
}

impl Movement {
    /// The steps that it has from `tile`, as terrain, corners, fences, links, size and cost layers
    /// allow. Where two lead to one tile, it gives the cheaper. Solid agents do not count.
    pub fn steps_from(
        &self,
        board: &Board,
        tile: IVec2,
    ) -> impl Iterator<Item = PossibleStep> + use<> {
        let ground = Ground::new(board, self);
        let mut steps = Vec::<PossibleStep>::new();
        let Some(cell) = ground.grid.cell(tile) else { return steps.into_iter() };

        ground.steps_from(cell, |step| {
            let new = PossibleStep {
                to: ground.grid.tile(step.cell),
                cost: Distance(step.cost),
                is_link: step.offset().is_none(),
                must_break: ground.breakable_in_way(cell, step.cell).is_some(),
            };
            match steps.iter_mut().find(|other| other.to == new.to) {
                Some(other) if other.cost < new.cost => {}
                Some(other) => *other = new,
                None => steps.push(new),
            }
        });
        steps.into_iter()
    }

    /// Whether an agent can step from `from` to `to` now, with nothing to break.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// use bevy_gridflow::{board::Fence, prelude::*};
    /// let mut board = Board::new(2, 2);
    /// board.add_fence(Fence::two_way(IVec2::ZERO, IVec2::X))?;
    /// assert!(Movement::four_way().can_step(&board, IVec2::ZERO, IVec2::Y));
    /// assert!(!Movement::four_way().can_step(&board, IVec2::ZERO, IVec2::X));
    /// # Ok::<(), BevyError>(())
    /// ```
    pub fn can_step(&self, board: &Board, from: IVec2, to: IVec2) -> bool {
        self.steps_from(board, from).any(|step| step.to == to && !step.must_break)
    }
}

impl Route {
    /// A route over the game's own `tiles`, such as a path that the player has drawn.
    ///
    /// # Errors
    /// If `movement` cannot walk them in this order.
    pub fn from_tiles(
        board: &Board,
        movement: &Movement,
        tiles: impl IntoIterator<Item = IVec2>,
    ) -> Result<Self, RouteError> {
        let ground = Ground::new(board, movement);
        let tiles: Vec<_> = tiles.into_iter().collect();
        let mut last = None;
        let mut length = 0;

        for (index, &to) in tiles.iter().enumerate() {
            let cell =
                passable_cell(&ground, to).ok_or(RouteError::Impassable { tile: to, index })?;
            if let Some(last) = last.replace(cell) {
                let from = tiles[index - 1];
                length +=
                    ground.step_cost(last, cell).ok_or(RouteError::NoStep { from, to, index })?;
            }
        }
        last.map(|_| Self::new(tiles, Distance(length))).ok_or(RouteError::Empty)
    }
}
