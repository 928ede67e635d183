use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{glide::Gliding, spawn_order::SpawnOrder};
use crate::board::OnStorey;

/// Where an agent, a goal or an obstacle is. Write to it to move or teleport the entity.
///
/// The `Transform` of any entity with a tile follows it: see [`Glide`](crate::plugin::Glide). For a tile on
/// another storey than 0, see [`OnStorey`].
#[derive(
    Component,
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Deref,
    DerefMut,
    Reflect,
    Serialize,
    Deserialize,
)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[require(Transform, SpawnOrder, Gliding)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
#[expect(clippy::exhaustive_structs, reason = "a tile is its coordinates and nothing else")]
#[component(on_insert = super::obstacles::on_placing)]
#[type_path = "bevy_gridflow::plugin::tiles::tile"]
pub struct Tile(pub IVec2);

impl Tile {
    /// The tile `x` to the right of tile (0, 0) and `y` above it.
    pub const fn new(x: i32, y: i32) -> Self {
        Self(IVec2::new(x, y))
    }
}

impl From<IVec2> for Tile {
    fn from(tile: IVec2) -> Self {
        Self(tile)
    }
}

/// With its storey as z.
impl From<IVec3> for Tile {
    fn from(place: IVec3) -> Self {
        Self(IVec2::from_3d(place))
    }
}

impl From<[i32; 2]> for Tile {
    fn from([x, y]: [i32; 2]) -> Self {
        Self::new(x, y)
    }
}

impl From<Tile> for [i32; 2] {
    fn from(tile: Tile) -> Self {
        tile.to_array()
    }
}
