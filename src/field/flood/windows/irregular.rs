//! Relaxing a window in which each cell has its own cost for each direction: one of hexagons or
//! diamonds, or with fences in it.
#![expect(clippy::needless_range_loop, reason = "rows of several squares go together")]

use fearless_simd::prelude::*;

use super::{
    costs::CostTables,
    shuffles::Shuffles,
    square::{self, LAST, Offers, Row, Square, Steps, WALL},
};
use crate::{
    board::{
        BoardShape,
        fence::WindowBits,
        grid::{Cell, WINDOW, Window},
    },
    field::{ground::kernels::Unpatched, tolls::WindowTolls},
};

/// For each direction, what the step into each cell from its neighbour that way costs.
type Planes<S> = [Square<S>; 8];

/// The planes as a sweep uses them: to the left, straight on and to the right.
struct Sweep<'a, S: Simd> {
    up: [&'a Square<S>; 3],
    down: [&'a Square<S>; 3],
}

#[inline(always)]
pub(super) fn is_needed(ground: &Unpatched, window: Window) -> bool {
    !ground.is_squares() || near_fences(ground, window).is_some()
}

#[inline(always)]
fn near_fences<'a>(ground: &Unpatched<'a>, window: Window) -> Option<&'a WindowBits> {
    ground.fences().filter(|_| ground.size() == 1)?.near_in(window)
}

pub(super) struct Visit<'a> {
    pub(super) ground: &'a Unpatched<'a>,
    pub(super) tables: &'a CostTables,
    pub(super) window: Window,
    /// The window's bottom left cell.
    pub(super) first: usize,
    pub(super) tolls: Option<&'a WindowTolls>,
}

impl Visit<'_> {
    /// As [`square::relax`].
    #[inline(never)]
    pub(super) fn relax<S: Simd, const OUTWARD: bool>(
        &self,
        simd: S,
        costs: &Square<S>,
        nearness: &mut Square<S>,
    ) -> (bool, usize) {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut planes = self.planes(simd, costs);
                let near = near_fences(self.ground, self.window);
                let thorough =
                    near.is_some() || matches!(self.ground.grid.shape(), BoardShape::Diamonds(_));
                if let Some(near) = near {
                    self.ask_ground(near, &mut planes);
                }
                let [right, up_right, up, up_left, left, down_left, down, down_right] = &planes;
                let upright =
                    Sweep { up: [up_left, up, up_right], down: [down_left, down, down_right] };
                let turned = Sweep {
                    up: [
                        &square::transpose(down_right),
                        &square::transpose(right),
                        &square::transpose(up_right),
                    ],
                    down: [
                        &square::transpose(down_left),
                        &square::transpose(left),
                        &square::transpose(up_left),
                    ],
                };
                square::relax::<S, true, OUTWARD>(nearness, &upright, &turned, thorough)
            },
        )
    }

    /// The planes as they would be with no fences.
    #[inline(always)]
    fn planes<S: Simd>(&self, simd: S, costs: &Square<S>) -> Planes<S> {
        let (ground, mut steps) = (self.ground, Steps::new(simd));
        steps.set::<false>(ground, costs);
        if ground.diagonal().is_some() {
            steps.set::<true>(ground, costs);
            let table = ground.corner_cost_table().unwrap_or(ground.cost_table());
            steps.set_corners(
                ground,
                &self.tables.look_up(simd, ground, table, self.window, self.first),
            );
        }
        if let Some(tolls) = self.tolls {
            steps.add_tolls(&square::load_tolls(simd, tolls));
        }
        // Which sides a cell has depends only on whether its row and column are odd.
        let (first, stride) = (self.first as Cell, ground.grid.stride());
        let sides = [first, first + 1, first + stride, first + stride + 1]
            .map(|cell| u16::from(ground.grid.sides(cell)));
        let odd = Row::load_array(
            simd,
            const { [0, WALL, 0, WALL, 0, WALL, 0, WALL, 0, WALL, 0, WALL, 0, WALL, 0, WALL] },
        );
        let sides = [(!odd & sides[0]) | (odd & sides[1]), (!odd & sides[2]) | (odd & sides[3])];
        let mut planes = [steps.straight; 8];
        for direction in 0..8 {
            let closed = [
                square::walls(sides[0] & (1 << direction)),
                square::walls(sides[1] & (1 << direction)),
            ];
            for y in 0..WINDOW {
                planes[direction][y] |= closed[y % 2];
            }
        }
        if ground.diagonal().is_some() {
            for y in 0..LAST {
                let (rising, falling) = (!steps.rising[y], !steps.falling[y]);
                planes[1][y] = steps.diagonal[y] | rising;
                planes[3][y] = steps.diagonal[y] | falling.shifted_right(WALL);
                planes[5][y + 1] = steps.diagonal[y + 1] | rising.shifted_right(WALL);
                planes[7][y + 1] = steps.diagonal[y + 1] | falling;
            }
        }
        planes
    }

    /// Has the ground say what the steps into the `chosen` cells are.
    #[inline(never)]
    fn ask_ground<S: Simd>(&self, chosen: &WindowBits, planes: &mut Planes<S>) {
        let stride = self.ground.grid.stride() as usize;
        for y in 0..WINDOW {
            for x in (0..WINDOW).filter(|x| chosen[y] >> x & 1 == 1) {
                let cell = (self.first + y * stride + x) as Cell;
                planes.iter_mut().for_each(|plane| plane[y][x] = WALL);
                if self.ground.is_passable(cell) {
                    self.ground.steps_into(cell, |step| {
                        if let Some(plane) = planes.get_mut(usize::from(step.direction)) {
                            plane[y][x] = step.cost as u16;
                        }
                    });
                }
            }
        }
    }
}

impl<S: Simd> Offers<S> for Sweep<'_, S> {
    #[inline(always)]
    fn offer<const DIAGONALS: bool, const OUTWARD: bool>(
        &self,
        nearness: Row<S>,
        from: usize,
        to: usize,
    ) -> Row<S> {
        let [left, straight, right] = if (from < to) == OUTWARD { self.down } else { self.up };
        if OUTWARD {
            let from_left = nearness.shifted_right(0).saturating_sub(left[to]);
            let from_right = nearness.shifted_left().saturating_sub(right[to]);
            nearness.saturating_sub(straight[to]).max(from_left).max(from_right)
        } else {
            let to_left = nearness.saturating_sub(left[from]).shifted_left();
            let to_right = nearness.saturating_sub(right[from]).shifted_right(0);
            nearness.saturating_sub(straight[from]).max(to_left).max(to_right)
        }
    }
}
