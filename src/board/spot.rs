//! Places within tiles, and the straight lines between them.
//!
//! Lengths here are for regular tiles, whose neighbours are 1 away. So each side of every shape is
//! half of that from its tile's middle, and one piece of geometry serves them all.

use bevy::{math::DVec2, prelude::*};

use super::{BoardShape, OnStorey, grid::Grid, storey::STOREY_BITS};

const MOST_SIDES: usize = 6;
/// In a crowd, storeys lie so many rows apart that no two bodies touch across them.
const ROWS_BETWEEN_STOREYS: u32 = 256;

/// A place on the board. It names its tile, so that rounding cannot move it to another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spot {
    pub(crate) tile: IVec2,
    /// From the middle of the tile.
    pub(crate) offset: Vec2,
}

/// A line passing from one tile to the next.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    pub(crate) from: IVec2,
    pub(crate) side: usize,
    pub(crate) to: IVec2,
}

/// From the middle of an agent's tile to its own, on each axis, if it is `size` tiles wide.
#[inline]
pub(crate) fn to_middle_of_size(size: u32) -> f32 {
    (size as f32 - 1.0) / 2.0
}

#[inline]
fn left_out_between_storeys(grid: Grid) -> IVec2 {
    // An even number, so that the same lines are shifted.
    let kept = (grid.size().y + ROWS_BETWEEN_STOREYS) & !1;
    IVec2::Y * ((1 << STOREY_BITS) - kept as i32)
}

impl Spot {
    #[inline]
    pub(crate) fn middle_of(tile: IVec2) -> Self {
        Self { tile, offset: Vec2::ZERO }
    }

    #[inline]
    pub(crate) fn at(shape: BoardShape, point: Vec2, storey: i32) -> Self {
        let tile = shape.tile_at(point);
        let offset = (point - shape.center(tile)) * shape.point_scale();
        Self { tile: tile.saturating_add(IVec2::ZERO.on_storey(storey)), offset }
    }

    #[inline]
    pub(crate) fn point(self, shape: BoardShape) -> Vec2 {
        shape.center(self.tile) + self.offset / shape.point_scale()
    }

    /// The vector to here, on the board, from a tile past its corner. It is never negative.
    #[inline]
    pub(crate) fn in_crowd(self, grid: Grid) -> Vec2 {
        let tile = self.tile - grid.storey_index(self.tile) * left_out_between_storeys(grid);
        Self::middle_of(grid.origin() - 2).to(Self { tile, ..self }, grid.shape()).as_vec2()
    }

    /// The inverse of that.
    pub(crate) fn from_crowd(grid: Grid, place: Vec2) -> Self {
        let shape = grid.shape();
        let corner = grid.origin() - 2;
        let near_zero = Self::at(shape, shape.center(corner & 1) + place / shape.point_scale(), 0);

        let left_out = left_out_between_storeys(grid);
        let storeys_below = near_zero.tile.y / ((1 << STOREY_BITS) - left_out.y);
        Self { tile: near_zero.tile + (corner & !1) + storeys_below * left_out, ..near_zero }
    }

    /// The vector from here to `other`.
    #[inline]
    pub(crate) fn to(self, other: Self, shape: BoardShape) -> DVec2 {
        let [along, across] = shape.half_steps(self.tile, other.tile);
        let tiles = shape.upright(DVec2::new(along as f64 / 2.0, across as f64));
        tiles * shape.exact_scale() + (other.offset - self.offset).as_dvec2()
    }
}

impl BoardShape {
    /// From a tile's middle to that of the neighbour past `side`.
    #[inline]
    pub(crate) fn normal(self, side: usize) -> Vec2 {
        self.exact_normal(side).as_vec2()
    }

    #[inline]
    fn exact_normal(self, side: usize) -> DVec2 {
        self.upright(self.sides()[side].as_dvec2() * DVec2::new(0.5, 1.0)) * self.exact_scale()
    }

    /// The side that is `turns` further round a tile than `side`.
    #[inline]
    pub(crate) fn turned(self, side: usize, turns: isize) -> usize {
        let (side, count) = (side as isize + turns, self.side_count() as isize);
        (if side < 0 {
            side + count
        } else if side >= count {
            side - count
        } else {
            side
        }) as usize
    }

    /// From a tile's middle to the corner between `side` and the next.
    #[inline]
    pub(crate) fn corner(self, side: usize) -> Vec2 {
        let (one, next) = (self.normal(side), self.normal(self.turned(side, 1)));
        (one + next) / (2.0 + 2.0 * one.dot(next))
    }

    #[inline]
    pub(crate) fn half_side(self) -> f32 {
        if matches!(self, Self::Hexagons(_)) { 0.288_675_13 } else { 0.5 }
    }

    /// The radius of the largest circle that passes easily between the two ends of a side.
    #[inline]
    pub(crate) fn widest_radius(self) -> f32 {
        if matches!(self, Self::Hexagons(_)) { 0.27 } else { 0.48 }
    }

    /// The sides that are crossed by going `along` from the place at `offset` in `tile`.
    #[inline]
    pub(crate) fn crossings(
        self,
        mut tile: IVec2,
        mut offset: DVec2,
        along: DVec2,
    ) -> impl Iterator<Item = Crossing> {
        let (mut ahead, mut count) = ([(0, DVec2::ZERO, 0.0); MOST_SIDES / 2], 0);
        for side in 0..self.side_count() {
            let normal = self.exact_normal(side);
            if normal.dot(along) > 1e-12 && count < ahead.len() {
                ahead[count] = (side, normal, normal.dot(along).recip());
                count += 1;
            }
        }
        std::iter::from_fn(move || {
            let (mut soonest, mut exit) = (1.0, None);
            for &(side, normal, time_per_tile) in &ahead[..count] {
                let time = (0.5 - offset.dot(normal)) * time_per_tile;
                if time < soonest {
                    (soonest, exit) = (time, Some((side, normal)));
                }
            }
            let ((side, normal), from) = (exit?, tile);
            (tile, offset) = (tile + self.step(tile, side), offset - normal);
            Some(Crossing { from, side, to: tile })
        })
    }
}
