//! Where tiles are, worked out from what the shapes look like.

use bevy::{math::DVec2, prelude::*};
use bevy_gridflow::{board::Stagger, prelude::*};

pub const STAGGERS: [Stagger; 4] =
    [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns];

/// The middle of a tile, at a scale where those of tiles that share a side are 1 apart.
pub fn middle(shape: BoardShape, tile: IVec2) -> DVec2 {
    let (stagger, spacing) = match shape {
        BoardShape::Hexagons(stagger) => (stagger, DVec2::new(1.0, 3_f64.sqrt() / 2.0)),
        BoardShape::Diamonds(stagger) => (stagger, DVec2::new(2_f64.sqrt(), 0.5_f64.sqrt())),
        _ => return tile.as_dvec2(),
    };
    let half_if = |line: i32, parity| if line.rem_euclid(2) == parity { 0.5 } else { 0.0 };
    match stagger {
        Stagger::OddRows => (tile.as_dvec2() + DVec2::X * half_if(tile.y, 1)) * spacing,
        Stagger::EvenRows => (tile.as_dvec2() + DVec2::X * half_if(tile.y, 0)) * spacing,
        Stagger::OddColumns => (tile.as_dvec2() + DVec2::Y * half_if(tile.x, 1)) * spacing.yx(),
        Stagger::EvenColumns => (tile.as_dvec2() + DVec2::Y * half_if(tile.x, 0)) * spacing.yx(),
    }
}

/// A point of the board, at the scale of [`middle`].
pub fn place(shape: BoardShape, point: Vec2) -> DVec2 {
    point.as_dvec2() * (middle(shape, IVec2::splat(2)) - middle(shape, IVec2::ZERO)) / 2.0
}

/// The tiles within `reach` along both axes.
pub fn block(tile: IVec2, reach: i32) -> impl Iterator<Item = IVec2> + Clone {
    (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| tile + ivec2(x, y)))
}

pub fn sharing_a_side(shape: BoardShape, tile: IVec2) -> impl Iterator<Item = IVec2> {
    block(tile, 1).filter(move |&other| {
        (middle(shape, other).distance(middle(shape, tile)) - 1.0).abs() < 1e-6
    })
}

/// The ends of the side that two tiles share.
pub fn side(shape: BoardShape, one: IVec2, other: IVec2) -> [DVec2; 2] {
    let (one, other) = (middle(shape, one), middle(shape, other));
    let length = if matches!(shape, BoardShape::Hexagons(_)) { 3_f64.sqrt().recip() } else { 1.0 };
    [-0.5, 0.5].map(|end| one.midpoint(other) + (other - one).perp() * length * end)
}

pub fn gap_to_segment(point: DVec2, [from, to]: [DVec2; 2]) -> f64 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(1e-30);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

/// Whether each segment has its ends well on both sides of the other.
pub fn cross(one: [DVec2; 2], other: [DVec2; 2]) -> bool {
    let splits = |[from, to]: [DVec2; 2], ends: [DVec2; 2]| {
        let [a, b] = ends.map(|end| (to - from).normalize_or_zero().perp_dot(end - from));
        a.min(b) < -1e-4 && a.max(b) > 1e-4
    };
    splits(one, other) && splits(other, one)
}

pub fn gap_between(one: [DVec2; 2], other: [DVec2; 2]) -> f64 {
    let ends = one
        .map(|end| gap_to_segment(end, other))
        .into_iter()
        .chain(other.map(|end| gap_to_segment(end, one)));
    if cross(one, other) { 0.0 } else { ends.fold(f64::MAX, f64::min) }
}
