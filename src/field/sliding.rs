//! Moving a circle over the board so that it slides along what is closed.
//!
//! It changes tile only through an open side. So whatever the rounding, and however fast it goes, it
//! is never in a wall or through one.

use bevy::prelude::*;

use super::ground::Ground;
use crate::board::{grid, spot::Spot};

/// The longest move that [`Ground::slide`] makes smoothly.
pub(crate) const LONGEST_SLIDE: f32 = 0.25;

/// What is closed round one tile, with a bit for each side.
#[derive(Clone, Copy, Default)]
pub(crate) struct Surroundings {
    sides: u8,
    /// The corner after each side, if both sides that meet there are open.
    corners: u8,
}

impl Ground<'_> {
    pub(crate) fn surroundings(&self, tile: IVec2) -> Surroundings {
        let shape = self.grid.shape();
        let bits = |test: &dyn Fn(usize) -> bool| {
            (0..shape.side_count()).map(|side| u8::from(test(side)) << side).sum()
        };
        let sides: u8 = bits(&|side| !self.is_side_open(tile, side));
        let corners = bits(&|side| {
            sides & (1 << side | 1 << shape.turned(side, 1)) == 0
                && self.is_corner_closed(tile, side)
        });
        Surroundings { sides, corners }
    }

    /// Moves `spot`, which is on the board, as far along `by` as it can go. `around` is that of its
    /// tile, before and after.
    #[inline]
    pub(crate) fn slide(&self, spot: &mut Spot, around: &mut Surroundings, by: Vec2, radius: f32) {
        /// Round a corner it crosses two sides.
        const MOST_CROSSINGS: usize = 2;
        let shape = self.grid.shape();
        spot.offset += by;
        for crossings in 0.. {
            for corner in grid::each(around.corners).map(|side| shape.corner(side.into())) {
                if spot.offset.distance_squared(corner) < radius * radius {
                    spot.offset =
                        corner + (spot.offset - corner).normalize_or(-corner.normalize()) * radius;
                }
            }
            for normal in grid::each(around.sides).map(|side| shape.normal(side.into())) {
                spot.offset -= normal * (spot.offset.dot(normal) + radius - 0.5).max(0.0);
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
            spot.tile += shape.step(spot.tile, side);
            spot.offset -= shape.normal(side);
            *around = self.surroundings(spot.tile);
        }
    }
}
