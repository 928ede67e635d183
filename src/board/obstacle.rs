use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{OnStorey, Terrain};

/// Lays a terrain over a rectangle of tiles for as long as its entity exists, and follows its `Tile`.
///
/// The entity's tile is the bottom left of the footprint. Where obstacles overlap, the one spawned
/// later wins, and when they are gone the terrain under them is back.
///
/// On an agent, it counts for all but that agent. An agent that it is laid over walks out.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// # fn build(mut commands: Commands) {
/// commands.spawn((Obstacle::new(2, 2), Tile::new(4, 7)));
/// # }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[type_path = "bevy_gridflow::board::obstacle"]
pub struct Obstacle {
    width: u32,
    height: u32,
    terrain: Terrain,
    #[serde(default)]
    only_on_passable: bool,
}

/// One tile of wall.
impl Default for Obstacle {
    fn default() -> Self {
        Self::new(1, 1)
    }
}

impl Obstacle {
    /// A block of wall. A side of 0 counts as 1.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height, terrain: Terrain::WALL, only_on_passable: false }
    }

    /// Lays `terrain` in place of wall.
    #[must_use]
    pub const fn with_terrain(self, terrain: Terrain) -> Self {
        Self { terrain, ..self }
    }

    /// Lays it only on the tiles that the main field's agents can enter, so that a patch of frost
    /// opens no wall. It follows as walls come and go under it.
    #[must_use]
    pub const fn only_on_passable(self) -> Self {
        Self { only_on_passable: true, ..self }
    }

    /// Whether it leaves impassable and breakable tiles as they are.
    pub fn is_only_on_passable(self) -> bool {
        self.only_on_passable
    }

    /// The width and the height, in tiles.
    pub fn size(self) -> UVec2 {
        UVec2::new(self.width, self.height).max(UVec2::ONE)
    }

    /// The terrain that it lays.
    pub fn terrain(self) -> Terrain {
        self.terrain
    }

    /// The tiles that it covers when it stands at `tile`.
    pub fn footprint(self, tile: IVec2) -> impl Iterator<Item = IVec2> {
        let IRect { min, max } = self.area(tile);
        (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
    }

    /// The middle of that footprint on squares, as a point for [`BoardLayout`](super::BoardLayout).
    pub fn middle(self, tile: IVec2) -> Vec2 {
        tile.on_storey(0).as_vec2() + (self.size().as_vec2() - 1.0) / 2.0
    }

    /// The footprint, with both corners included.
    pub(crate) fn area(self, tile: IVec2) -> IRect {
        IRect { min: tile, max: tile.saturating_add_unsigned(self.size() - 1) }
    }
}
