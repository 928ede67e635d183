//! The terrain, and what it costs.

use std::{f32::consts::TAU, ops::Range};

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

pub const SIDE: u32 = 512;
pub const MIDDLE: IVec2 = IVec2::splat(SIDE as i32 / 2);
pub const ROAD: Terrain = Terrain::new(2);
pub const MUD: Terrain = Terrain::new(3);
pub const FLOOR_COST: u8 = 4;

pub fn movement() -> Movement {
    Movement::eight_way().with_cost(ROAD, 3).with_cost(Terrain::FLOOR, FLOOR_COST).with_cost(MUD, 8)
}

pub fn terrain_at(tile: IVec2) -> Terrain {
    match (noise(tile, 45.0), noise(tile, 7.0), noise(tile, 19.0)) {
        (0.46..0.54, _, _) => ROAD,
        (_, 0.72.., _) => Terrain::WALL,
        (_, _, 0.7..) => MUD,
        _ => Terrain::FLOOR,
    }
}

/// Smooth noise from 0 to 1, with features of about `size` tiles.
fn noise(tile: IVec2, size: f32) -> f32 {
    let point = Vec2::from_angle(size).rotate(tile.as_vec2()) / size + SIDE as f32;
    let (cell, blend) = (point.as_u64vec2(), point.fract().map(|t| t * t * (3.0 - 2.0 * t)));
    let corner = |x, y| fastrand::Rng::with_seed((cell.x + x) << 32 | (cell.y + y)).f32();
    let row = |y| corner(0, y).lerp(corner(1, y), blend.x);
    row(0).lerp(row(1), blend.y)
}

/// A random tile that is no wall, at some `distance` from `middle`.
pub fn tile_around(board: &Board, middle: IVec2, distance: Range<f32>) -> IVec2 {
    let length = || distance.start.lerp(distance.end, fastrand::f32());
    let offsets = (0..100).map(|_| Vec2::from_angle(TAU * fastrand::f32()) * length());
    let mut tiles = offsets.map(|offset| middle + offset.as_ivec2());
    tiles.find(|&tile| board.contains(tile) && !board.is_wall(tile)).unwrap_or(middle)
}
