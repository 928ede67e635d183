//! The obstacles of a native level, from version 2.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{load, point::Point, schema::TerrainKey, store};
use crate::{
    board::{Board, Obstacle, Terrain, Terrains},
    level::LevelObstacle,
};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Obstacle", deny_unknown_fields)]
pub(super) struct FileObstacle {
    tile: Point,
    /// Absent for one tile.
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<[u32; 2]>,
    /// Absent for wall.
    #[serde(skip_serializing_if = "Option::is_none")]
    terrain: Option<TerrainKey>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    only_on_passable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
}

impl FileObstacle {
    pub(super) fn new(placed: &LevelObstacle, terrains: &Terrains) -> Self {
        let (size, terrain) = (placed.obstacle().size(), placed.obstacle().terrain());
        Self {
            tile: Point(placed.tile()),
            size: (size != UVec2::ONE).then_some(size.to_array()),
            terrain: (terrain != Terrain::WALL).then(|| store::key(terrain, terrains)),
            only_on_passable: placed.obstacle().is_only_on_passable(),
            name: placed.name().map(Into::into),
        }
    }

    pub(super) fn load(
        self,
        terrains: &Terrains,
        area: &mut CoveredArea,
    ) -> Result<LevelObstacle, String> {
        let [width, height] = self.size.unwrap_or([1, 1]);
        let terrain =
            self.terrain.map_or(Ok(Terrain::WALL), |key| load::terrain(&key, terrains))?;
        let obstacle = Obstacle::new(width, height).with_terrain(terrain);
        let obstacle = if self.only_on_passable { obstacle.only_on_passable() } else { obstacle };
        area.add(obstacle)?;
        Ok(LevelObstacle::new(self.tile.0, obstacle).with_name(self.name))
    }
}

/// The tiles under obstacles so far. Laying them takes that much work, however short their entries.
#[derive(Default)]
pub(super) struct CoveredArea(u64);

impl CoveredArea {
    pub(super) fn add(&mut self, obstacle: Obstacle) -> Result<(), String> {
        const MOST: u64 = 2 * (Board::MAX_SIDE as u64).pow(2);
        self.0 = self.0.saturating_add(obstacle.size().as_u64vec2().element_product());
        if self.0 > MOST {
            Err(format!("obstacles may cover at most {MOST} tiles in all"))
        } else {
            Ok(())
        }
    }
}
