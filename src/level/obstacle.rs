//! The obstacles of a level.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Level;
use crate::board::Obstacle;

/// An [`Obstacle`] and its tile. Loading the level spawns it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LevelObstacle {
    #[serde(with = "super::parts::tile_as_array")]
    tile: IVec2,
    obstacle: Obstacle,
    name: Option<String>,
}

impl LevelObstacle {
    /// `obstacle`, with the bottom left of its footprint on `tile`.
    pub fn new(tile: IVec2, obstacle: Obstacle) -> Self {
        Self { tile, obstacle, name: None }
    }

    /// Sets the `Name` that its entity gets, by which a game can tell it from the rest.
    #[must_use]
    pub fn with_name(self, name: Option<String>) -> Self {
        Self { name, ..self }
    }

    /// The bottom left of its footprint.
    pub fn tile(&self) -> IVec2 {
        self.tile
    }

    /// Its size and terrain.
    pub fn obstacle(&self) -> Obstacle {
        self.obstacle
    }

    /// The `Name` that its entity gets.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }
}

impl Level {
    /// Adds an obstacle.
    #[must_use]
    pub fn with_obstacle(mut self, obstacle: LevelObstacle) -> Self {
        self.obstacles.push(obstacle);
        self
    }

    /// Its obstacles, in the order added. They are not on [its board](Self::board).
    pub fn obstacles(&self) -> &[LevelObstacle] {
        &self.obstacles
    }

    /// Turns its obstacles into plain terrain, for use without an `App`.
    #[must_use]
    pub fn with_obstacles_painted(mut self) -> Self {
        let grid = self.board.grid();
        let main = self.field(None).map(|field| field.movement().clone()).unwrap_or_default();
        for LevelObstacle { tile, obstacle, .. } in std::mem::take(&mut self.obstacles) {
            for tile in grid.tiles_in(obstacle.area(tile)) {
                let is_passable = self.board.terrain(tile).is_some_and(|it| main.can_enter(it));
                if is_passable || !obstacle.is_only_on_passable() {
                    self.board.set(tile, obstacle.terrain());
                }
            }
        }
        self
    }
}
