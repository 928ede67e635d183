//! Relaxing a window in which each cell has its own cost for each direction: one of hexagons or
//! diamonds, or with fences in it.
//!
//! Which steps are open is worked out on masks, in which the whole window is one vector: a lane for each
//! row, and in that a bit for each column.
#![expect(clippy::needless_range_loop, reason = "rows of several squares go together")]

use fearless_simd::prelude::*;

use super::{
    shuffles::Shuffles,
    square::{self, Offers, Row, Square, WALL},
};
use crate::{
    board::{
        BoardShape,
        fence::WindowFences,
        grid::{Cell, WINDOW},
    },
    field::{
        CornerRule,
        distance::STRAIGHT,
        ground::{
            Ground,
            irregular::{Hindrance, IMPASSABLE},
        },
        movement::CostTable,
    },
};

type Mask<S> = Row<S>;

/// The directions of a sweep's steps: up to the left, straight up and up to the right, and then down.
const UPRIGHT: [usize; 6] = [3, 2, 1, 5, 6, 7];
const TURNED: [usize; 6] = [7, 0, 1, 5, 4, 3];

/// For each of those directions, what the step into each cell from its neighbour that way costs.
pub(super) struct Sweep<S: Simd>([Square<S>; 6]);

impl<S: Simd> Sweep<S> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        Self([[Row::splat(simd, 0); WINDOW]; 6])
    }
}

/// The cells of a window, seen one way up.
pub(super) struct Cells<'a, S: Simd> {
    pub(super) costs: &'a Square<S>,
    pub(super) tolls: Option<&'a Square<S>>,
}

pub(super) struct Visit<'a, S: Simd> {
    pub(super) ground: &'a Ground<'a>,
    /// The window's bottom left cell.
    pub(super) first: usize,
    pub(super) fences: &'a [WindowFences],
    pub(super) upright: Cells<'a, S>,
    pub(super) turned: Cells<'a, S>,
    /// On its side, 0 for the cells that block corners.
    pub(super) turned_corners: &'a Square<S>,
}

impl<S: Simd> Visit<'_, S> {
    /// As [`square::relax`].
    #[inline(never)]
    pub(super) fn relax<const DIAGONALS: bool, const OUTWARD: bool>(
        &self,
        simd: S,
        [upright, turned]: &mut [Sweep<S>; 2],
        nearness: &mut Square<S>,
    ) -> (bool, usize) {
        simd.vectorize(
            #[inline(always)]
            || {
                let open = self.open_below(simd, IMPASSABLE);
                self.fill::<DIAGONALS, false>(simd, upright, &self.upright, &open);
                self.fill::<DIAGONALS, true>(simd, turned, &self.turned, &open);
                for fences in self.fences {
                    let index = fences.terrain.index();
                    let cost = self.ground.cost_table()[index];
                    let round_corners = self.ground.movement.intact_cost_table()[index];
                    if cost > 1 {
                        self.charge(simd, upright, turned, cost);
                    }
                    if round_corners > 1 && round_corners != cost {
                        self.charge(simd, upright, turned, round_corners);
                    }
                }

                let is_diamonds = matches!(self.ground.grid.shape(), BoardShape::Diamonds(_));
                let thorough = is_diamonds || !self.fences.is_empty();
                square::relax::<S, DIAGONALS, OUTWARD>(nearness, upright, turned, thorough)
            },
        )
    }

    /// For each direction, the cells into which there is a step from there that passes no fence of
    /// `hindrance` or more.
    #[inline(never)]
    fn open_below(&self, simd: S, hindrance: Hindrance) -> [Mask<S>; 8] {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut open = self.unfenced(simd, self.ground.cost_table(), hindrance);
                if !self.ground.is_squares() {
                    self.keep_sides_of_shape(simd, &mut open);
                }
                if self.ground.diagonal().is_none() {
                    return open;
                }

                let rule = self.ground.corner_rule();
                let sides =
                    self.unfenced(simd, self.ground.movement.intact_cost_table(), hindrance);
                let mut clear =
                    Mask::splat(simd, if rule == CornerRule::AlwaysCut { !0 } else { 0 });
                for x in 0..WINDOW {
                    clear |= !square::walls(self.turned_corners[x]) & (1 << x);
                }
                for side in [0, 2, 4, 6] {
                    let next = (side + 2) % 8;
                    let one = sides[side] & of_neighbor(clear & sides[next], side);
                    let other = sides[next] & of_neighbor(clear & sides[side], next);
                    open[side + 1] =
                        if rule == CornerRule::NeverCut { one & other } else { one | other };
                }
                open
            },
        )
    }

    #[inline(always)]
    fn unfenced(&self, simd: S, table: &CostTable, hindrance: Hindrance) -> [Mask<S>; 8] {
        let mut open = [Mask::splat(simd, !0); 8];
        for fences in self.fences {
            if table[fences.terrain.index()].wrapping_sub(1) >= hindrance {
                for direction in 0..8 {
                    open[direction] &= !Mask::load_array_ref(simd, &fences.entering[direction]);
                }
            }
        }
        open
    }

    /// Which sides a cell has depends only on whether its row and column are odd.
    #[inline(always)]
    fn keep_sides_of_shape(&self, simd: S, open: &mut [Mask<S>; 8]) {
        const EVEN_COLUMNS: u16 = 0x5555;
        const ODD_ROWS: [u16; WINDOW] = [0, !0, 0, !0, 0, !0, 0, !0, 0, !0, 0, !0, 0, !0, 0, !0];
        let grid = self.ground.grid;
        let rows = [self.first as Cell, self.first as Cell + grid.stride()]
            .map(|first| [grid.sides(first), grid.sides(first + 1)].map(u16::from));

        let odd_rows = Mask::load_array(simd, ODD_ROWS);
        for direction in 0..8 {
            let [even, odd] = rows.map(|[even, odd]| {
                (even >> direction & 1) * EVEN_COLUMNS + (odd >> direction & 1) * !EVEN_COLUMNS
            });
            open[direction] &= (!odd_rows & even) | (odd_rows & odd);
        }
    }

    /// Sets what each step costs by the cell that it enters.
    #[inline(always)]
    fn fill<const DIAGONALS: bool, const IS_TURNED: bool>(
        &self,
        simd: S,
        sweep: &mut Sweep<S>,
        cells: &Cells<S>,
        open: &[Mask<S>; 8],
    ) {
        let directions = if IS_TURNED { TURNED } else { UPRIGHT };
        let length = self.ground.longest_step() as u16;
        for y in 0..WINDOW {
            let costs = cells.costs[y];
            let mut straight = (costs * STRAIGHT as u16) | square::walls(costs);
            let mut slanted = (costs * length) | square::walls(costs);
            if let Some(tolls) = cells.tolls {
                straight = straight.saturating_add(tolls[y]);
                slanted = slanted.saturating_add(tolls[y]);
            }

            for index in 0..6 {
                let is_straight = index % 3 == 1;
                if is_straight || DIAGONALS {
                    let closed = closed_in_row::<S, IS_TURNED>(simd, &open[directions[index]], y);
                    sweep.0[index][y] = closed | if is_straight { straight } else { slanted };
                }
            }
        }
    }

    /// Raises each step that passes a fence of `cost` or more to what that costs.
    #[inline(never)]
    fn charge(&self, simd: S, upright: &mut Sweep<S>, turned: &mut Sweep<S>, cost: u8) {
        let open = self.open_below(simd, cost - 1);
        let lengths = [self.ground.longest_step(), STRAIGHT, self.ground.longest_step()];
        simd.vectorize(
            #[inline(always)]
            || {
                for index in 0..6 {
                    let step = Row::splat(simd, lengths[index % 3] as u16 * u16::from(cost));
                    for y in 0..WINDOW {
                        let closed = closed_in_row::<S, false>(simd, &open[UPRIGHT[index]], y);
                        let row = &mut upright.0[index][y];
                        *row = row.max(closed & self.upright.with_toll(step, y));

                        let closed = closed_in_row::<S, true>(simd, &open[TURNED[index]], y);
                        let row = &mut turned.0[index][y];
                        *row = row.max(closed & self.turned.with_toll(step, y));
                    }
                }
            },
        );
    }
}

impl<S: Simd> Cells<'_, S> {
    #[inline(always)]
    fn with_toll(&self, step: Row<S>, y: usize) -> Row<S> {
        match self.tolls {
            Some(tolls) => step.saturating_add(tolls[y]),
            None => step,
        }
    }
}

/// Gives each cell the bit of its neighbour on a straight `side`.
#[inline(always)]
fn of_neighbor<S: Simd>(mask: Mask<S>, side: usize) -> Mask<S> {
    match side {
        0 => mask >> 1,
        2 => mask.shifted_left(),
        4 => mask << 1,
        _ => mask.shifted_right(0),
    }
}

/// [`WALL`] for the cells of row `y` that are not `open`.
#[inline(always)]
fn closed_in_row<S: Simd, const IS_TURNED: bool>(simd: S, open: &Mask<S>, y: usize) -> Row<S> {
    const BITS: [u16; WINDOW] =
        [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768];
    const { assert!(WALL == !0) };
    square::walls(if IS_TURNED { *open & BITS[y] } else { Row::load_array(simd, BITS) & open[y] })
}

impl<S: Simd> Offers<S> for Sweep<S> {
    #[inline(always)]
    fn offer<const DIAGONALS: bool, const OUTWARD: bool>(
        &self,
        nearness: Row<S>,
        from: usize,
        to: usize,
    ) -> Row<S> {
        let first = if (from < to) == OUTWARD { 3 } else { 0 };
        let entered = if OUTWARD { to } else { from };
        let straight = nearness.saturating_sub(self.0[first + 1][entered]);
        if !DIAGONALS {
            return straight;
        }

        let [left, right] = [self.0[first][entered], self.0[first + 2][entered]];
        if OUTWARD {
            let from_left = nearness.shifted_right(0).saturating_sub(left);
            straight.max(from_left).max(nearness.shifted_left().saturating_sub(right))
        } else {
            let to_left = nearness.saturating_sub(left).shifted_left();
            straight.max(to_left).max(nearness.saturating_sub(right).shifted_right(0))
        }
    }
}
