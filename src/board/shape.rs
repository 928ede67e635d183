//! How tiles join, and where they lie on a plane.

use bevy::{math::DVec2, prelude::*};
use serde::{Deserialize, Serialize};

use super::OnStorey;

/// How a board's tiles join.
///
/// Whatever the shape, tiles are `IVec2` offset coordinates: a column and a row, with y up. Only
/// squares have diagonals and [large agents](crate::field::Movement::with_size). For isometric
/// diamonds that are not staggered, keep squares and use
/// [`BoardLayout::isometric`](super::BoardLayout::isometric).
///
/// ```
/// # use bevy::prelude::*;
/// use bevy_gridflow::{board::Stagger, prelude::*};
/// let board = Board::new(8, 8).with_shape(BoardShape::Hexagons(Stagger::OddRows));
/// assert_eq!(board.steps_between(IVec2::new(0, 0), IVec2::new(1, 2)), Some(2));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(Clone, Debug, Default, PartialEq, Hash)]
#[non_exhaustive]
#[type_path = "bevy_gridflow::board::shape"]
pub enum BoardShape {
    /// Four sides, and diagonals if the movement has them.
    #[default]
    Squares,
    /// Six sides. They are pointy if rows are staggered, and flat if columns are.
    Hexagons(Stagger),
    /// Staggered diamonds: four sides, each against a tile of the line before or after.
    Diamonds(Stagger),
}

/// Which lines of tiles are shifted by half a tile: rows to the right, or columns up.
///
/// Odd and even go by a tile's own coordinate, with y up, and not by its place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(Clone, Debug, PartialEq, Hash)]
#[expect(clippy::exhaustive_enums, reason = "there are two axes and two parities")]
#[type_path = "bevy_gridflow::board::shape"]
pub enum Stagger {
    /// Tiles of odd y are shifted to the right.
    OddRows,
    /// Tiles of even y are shifted to the right.
    EvenRows,
    /// Tiles of odd x are shifted up.
    OddColumns,
    /// Tiles of even x are shifted up.
    EvenColumns,
}

impl Stagger {
    /// Whether it is rows that are shifted, and not columns.
    pub const fn is_by_rows(self) -> bool {
        matches!(self, Self::OddRows | Self::EvenRows)
    }

    /// Whether `tile` is in a shifted line.
    #[inline]
    pub const fn is_shifted(self, tile: IVec2) -> bool {
        let line = if self.is_by_rows() { tile.y } else { tile.x };
        (line & 1 == 1) == matches!(self, Self::OddRows | Self::OddColumns)
    }

    /// The same axis, with the other lines shifted.
    #[must_use]
    pub(crate) const fn opposite(self) -> Self {
        match self {
            Self::OddRows => Self::EvenRows,
            Self::EvenRows => Self::OddRows,
            Self::OddColumns => Self::EvenColumns,
            Self::EvenColumns => Self::OddColumns,
        }
    }
}

/// From a tile to the one past each side, in order round it, in half tiles along a row and in rows.
const SQUARE_SIDES: [IVec2; 4] = [ivec2(2, 0), ivec2(0, 1), ivec2(-2, 0), ivec2(0, -1)];
const DIAMOND_SIDES: [IVec2; 4] = [ivec2(1, 1), ivec2(-1, 1), ivec2(-1, -1), ivec2(1, -1)];
const HEXAGON_SIDES: [IVec2; 6] =
    [ivec2(2, 0), ivec2(1, 1), ivec2(-1, 1), ivec2(-2, 0), ivec2(-1, -1), ivec2(1, -1)];

impl BoardShape {
    /// Which lines are shifted. `None` for squares.
    #[inline]
    pub const fn stagger(self) -> Option<Stagger> {
        match self {
            Self::Squares => None,
            Self::Hexagons(stagger) | Self::Diamonds(stagger) => Some(stagger),
        }
    }

    /// The tiles that share a side with `tile`, in order round it. They may be off a board.
    pub fn neighbors(self, tile: IVec2) -> impl Iterator<Item = IVec2> + Clone {
        (0..self.side_count()).map(move |side| tile.saturating_add(self.step(tile, side)))
    }

    /// The fewest steps from side to side that lead from one tile to another on open ground.
    pub fn steps_apart(self, from: IVec2, to: IVec2) -> u64 {
        let [along, across] = self.half_steps(from, to).map(i64::unsigned_abs);
        match self {
            Self::Squares => along / 2 + across,
            Self::Hexagons(_) => across + along.saturating_sub(across) / 2,
            Self::Diamonds(_) => along.max(across),
        }
    }

    /// The middle of `tile`, as a point: its x and y on its storey, and half a tile more if its line is shifted.
    #[inline]
    pub fn center(self, tile: IVec2) -> Vec2 {
        tile.on_storey(0).as_vec2() + self.upright(ivec2(self.shift(tile), 0)).as_vec2() / 2.0
    }

    /// The same, with its storey as z.
    #[inline]
    pub(crate) fn center_3d(self, tile: IVec2) -> Vec3 {
        self.center(tile).extend(tile.storey() as f32)
    }

    /// The axial coordinates of a hexagon, as `hexx` has them. Tile (0, 0) is their origin, and a
    /// square keeps its own coordinates.
    pub fn to_axial(self, tile: IVec2) -> IVec2 {
        tile.wrapping_sub(self.slant(tile))
    }

    /// The tile that has these [axial](Self::to_axial) coordinates.
    pub fn from_axial(self, axial: IVec2) -> IVec2 {
        axial.wrapping_add(self.slant(axial))
    }

    /// How far the line of `tile` has moved along itself in axial coordinates.
    fn slant(self, tile: IVec2) -> IVec2 {
        let line = self.upright(tile).y;
        let moved = (line >> 1) + (line & self.shift(IVec2::ZERO));
        self.stagger().map_or(IVec2::ZERO, |_| self.upright(ivec2(moved, 0)))
    }

    /// The shape that leaves every tile its neighbours when all are renumbered by `offset`.
    pub(super) fn moved_by(self, offset: IVec2) -> Self {
        let moved = |it: Stagger| {
            if it.is_shifted(offset) == it.is_shifted(IVec2::ZERO) { it } else { it.opposite() }
        };
        match self {
            Self::Squares => self,
            Self::Hexagons(stagger) => Self::Hexagons(moved(stagger)),
            Self::Diamonds(stagger) => Self::Diamonds(moved(stagger)),
        }
    }

    #[inline]
    fn shift(self, tile: IVec2) -> i32 {
        self.stagger().is_some_and(|stagger| stagger.is_shifted(tile)).into()
    }

    /// Swaps the axes if columns are staggered, so that code need only know about rows.
    #[inline]
    pub(crate) fn upright<V: Vec2Swizzles>(self, vector: V) -> V {
        if self.stagger().is_none_or(Stagger::is_by_rows) { vector } else { vector.yx() }
    }

    /// From a tile to each neighbour, as in [`Self::half_steps`].
    #[inline]
    pub(crate) fn sides(self) -> &'static [IVec2] {
        match self {
            Self::Squares => &SQUARE_SIDES,
            Self::Hexagons(_) => &HEXAGON_SIDES,
            Self::Diamonds(_) => &DIAMOND_SIDES,
        }
    }

    #[inline]
    pub(crate) fn side_count(self) -> usize {
        self.sides().len()
    }

    /// From `tile` to its neighbour past `side`.
    #[inline]
    pub(crate) fn step(self, tile: IVec2, side: usize) -> IVec2 {
        let half_steps = self.sides()[side];
        self.upright(half_steps.with_x((half_steps.x + self.shift(tile)) >> 1))
    }

    /// From one tile's middle to another's, in half tiles along the staggered lines, and in lines.
    #[inline]
    pub(crate) fn half_steps(self, from: IVec2, to: IVec2) -> [i64; 2] {
        let offset = self.upright(to).as_i64vec2() - self.upright(from).as_i64vec2();
        [2 * offset.x + i64::from(self.shift(to) - self.shift(from)), offset.y]
    }

    /// The square of the straight line between two tiles, in a unit that depends on the shape.
    pub(crate) fn squared_gap(self, from: IVec2, to: IVec2) -> u128 {
        let [along, across] =
            self.half_steps(from, to).map(|part| u128::from(part.unsigned_abs()).pow(2));
        match self {
            Self::Squares => along / 4 + across,
            Self::Hexagons(_) => along + 3 * across,
            Self::Diamonds(_) => along + across,
        }
    }

    /// What a point is multiplied by to make tiles regular, with their neighbours 1 away.
    #[inline]
    pub fn point_scale(self) -> Vec2 {
        self.exact_scale().as_vec2()
    }

    #[inline]
    pub(super) fn exact_scale(self) -> DVec2 {
        use std::f64::consts::SQRT_2;
        self.upright(match self {
            Self::Squares => DVec2::ONE,
            Self::Hexagons(_) => DVec2::new(1.0, 0.75_f64.sqrt()),
            Self::Diamonds(_) => DVec2::new(SQRT_2, SQRT_2 / 2.0),
        })
    }

    /// The tile whose middle is nearest to `point`, once both are multiplied by `scale`.
    #[inline]
    pub(crate) fn nearest_tile(self, point: Vec2, scale: Vec2) -> IVec2 {
        let rounded = |point: Vec2| (point + 0.5).floor().as_ivec2();
        if self == Self::Squares {
            return rounded(point);
        }
        let (along, line_before) = (self.upright(point).x, self.upright(point).y.floor() as i32);
        let [one, other] = [line_before, line_before.saturating_add(1)].map(|line| {
            let shift = self.shift(self.upright(ivec2(0, line))) as f32 / 2.0;
            self.upright(ivec2(rounded(Vec2::splat(along - shift)).x, line))
        });
        let gap = |tile| ((self.center(tile) - point) * scale).length_squared();
        if gap(other) < gap(one) { other } else { one }
    }

    /// The tile that `point` is in, if tiles are regular.
    #[inline]
    pub(crate) fn tile_at(self, point: Vec2) -> IVec2 {
        self.nearest_tile(point, self.point_scale())
    }
}
