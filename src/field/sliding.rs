//! Moving a circle over the board so that it slides along what is closed.
//!
//! It changes tile only through an open side. So whatever the rounding, and however fast it goes, it
//! is never in a wall or through one.

use bevy::prelude::*;

use super::{Movement, ground::Ground};
use crate::board::{
    Board, BoardLayout, BoardShape, grid,
    spot::{Spot, to_middle_of_size},
};

/// The longest move that [`Ground::slide`] makes smoothly.
pub(crate) const LONGEST_SLIDE: f32 = 0.25;

/// A move that needs more, which is thousands of tiles, is cut short.
pub(crate) const MOST_SLIDES: usize = 1 << 14;
/// In tiles. It is far above the rounding of a position.
pub(crate) const SMALLEST_RADIUS: f32 = 0.01;
/// How far from the middle of its tile a circle's own is stopped by a ledge.
const AT_LEDGE: f32 = 0.49;

impl Movement {
    /// Where a circle ends up that moves from `from` by `by` in the world, and slides along what this
    /// movement cannot pass. It is for what the game steers itself, such as the player.
    ///
    /// `radius` is in tiles, and counts as from 0.01 to 0.48, or 0.27 on hexagons. It keeps its
    /// height above the board. Off the board nothing is in the way.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_gridflow::prelude::*;
    /// let (board, layout) = (Board::new(9, 1), BoardLayout::xy(10.0));
    /// let end = Movement::default().slide(&board, &layout, Vec3::ZERO, Vec3::new(30.0, 30.0, 0.0), 0.3);
    /// assert!(end.abs_diff_eq(Vec3::new(30.0, 2.0, 0.0), 1e-3));
    /// ```
    pub fn slide(
        &self,
        board: &Board,
        layout: &BoardLayout,
        from: Vec3,
        by: Vec3,
        radius: f32,
    ) -> Vec3 {
        let (ground, shape) = (Ground::new(board, self), board.shape());
        let (layout, to_middle) =
            (layout.fitted_to(board).at(from), to_middle_of_size(ground.size().into()));
        let [start, wanted] =
            [from, from + by].map(|it| layout.point_on_own_storey(it) - to_middle);
        let (mut spot, way) =
            (Spot::at(shape, start, layout.storey()), (wanted - start) * shape.point_scale());
        if !way.is_finite() || !board.contains(spot.tile) {
            return from + by;
        }
        ground.slide_far(&mut spot, way, radius);
        let height = from - layout.point_to_world(start + to_middle);
        layout.point_to_world(spot.point(shape) + to_middle) + height
    }
}

/// What is closed round one tile, with a bit for each side.
#[derive(Clone, Copy, Default)]
pub(crate) struct Surroundings {
    sides: u8,
    /// The corner after each side, if both sides that meet there are open.
    corners: u8,
    /// The sides that are open, and cannot be come back through.
    ledges: u8,
}

/// Which of the sides that cannot be come back through a circle may cross.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ledges {
    Open,
    OpenTo(IVec2),
    Closed,
}

impl Ground<'_> {
    pub(crate) fn surroundings(&self, tile: IVec2) -> Surroundings {
        if self.is_in_the_open(tile) {
            return default();
        }

        let shape = self.grid.shape();
        let bits = |test: &dyn Fn(usize) -> bool| {
            (0..shape.side_count()).map(|side| u8::from(test(side)) << side).sum()
        };
        let sides: u8 = bits(&|side| !self.is_side_open(tile, side));
        let corners = bits(&|side| {
            sides & (1 << side | 1 << shape.turned(side, 1)) == 0
                && self.is_corner_closed(tile, side)
        });
        let is_fenced = self.is_near_fence(self.grid.cell_within(tile));
        let ledges = if is_fenced { bits(&|side| self.is_ledge(tile, side)) } else { 0 };
        Surroundings { sides, corners, ledges }
    }

    /// As [`Self::slide`], for any `way` and `radius`.
    pub(crate) fn slide_far(&self, spot: &mut Spot, way: Vec2, radius: f32) {
        let radius = radius.max(SMALLEST_RADIUS).min(self.grid.shape().widest_radius());
        let slides = (way.length() / LONGEST_SLIDE).ceil();
        let mut around = self.surroundings(spot.tile);
        for _ in 0..MOST_SLIDES.min(slides as usize) {
            self.slide(spot, &mut around, way / slides, radius, Ledges::Open);
        }
    }

    /// Moves `spot`, which is on the board, as far along `by` as it can go. `around` is that of its
    /// tile, before and after.
    #[inline]
    pub(crate) fn slide(
        &self,
        spot: &mut Spot,
        around: &mut Surroundings,
        by: Vec2,
        radius: f32,
        ledges: Ledges,
    ) {
        /// Round a corner it crosses two sides.
        const MOST_CROSSINGS: usize = 2;
        let shape = self.grid.shape();
        spot.offset += by;
        for crossings in 0.. {
            for corner in grid::each(around.corners).map(|side| shape.corner(side.into())) {
                keep_off_corner(&mut spot.offset, corner, radius);
            }
            for side in grid::each(around.sides) {
                keep_off_side(&mut spot.offset, shape, side.into(), radius);
            }
            if spot.offset.length_squared() < 0.25 {
                return;
            }
            let reaches =
                (0..shape.side_count()).map(|side| (side, spot.offset.dot(shape.normal(side))));
            let Some((side, reach)) =
                reaches.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|it| it.1 > 0.5)
            else {
                return;
            };
            if crossings == MOST_CROSSINGS || around.sides >> side & 1 == 1 {
                return spot.offset *= (0.5 - radius) / reach;
            }
            let next = spot.tile + shape.step(spot.tile, side);
            if around.ledges >> side & 1 == 1
                && ledges != Ledges::Open
                && ledges != Ledges::OpenTo(next)
            {
                let normal = shape.normal(side);
                spot.offset -= normal * (reach - AT_LEDGE);
                continue;
            }
            spot.tile = next;
            spot.offset -= shape.normal(side);
            *around = self.surroundings(spot.tile);
        }
    }
}

#[inline]
fn keep_off_corner(offset: &mut Vec2, corner: Vec2, radius: f32) {
    if offset.distance_squared(corner) < radius * radius {
        *offset = corner + (*offset - corner).normalize_or(-corner.normalize()) * radius;
    }
}

/// Past its ends a hexagon's side is only its corners, since a whole line would close the way out. Any
/// other is a whole line, so that a straight wall has no bump where two tiles meet.
#[inline]
fn keep_off_side(offset: &mut Vec2, shape: BoardShape, side: usize, radius: f32) {
    let normal = shape.normal(side);
    let depth = offset.dot(normal) + radius - 0.5;
    if depth <= 0.0 {
        return;
    }

    let along = normal.perp_dot(*offset);
    let is_past_end = matches!(shape, BoardShape::Hexagons(_)) && along.abs() > shape.half_side();
    if !is_past_end || depth >= radius {
        *offset -= normal * depth;
    } else {
        keep_off_corner(
            offset,
            normal / 2.0 + normal.perp() * shape.half_side().copysign(along),
            radius,
        );
    }
}
