//! Relaxing the cells of one window with vector instructions, a row at a time.
//!
//! Here a cell holds its *nearness*: how far its code is above the visit's floor. That fits 16 bits,
//! and makes 0 stand for unreached and for beyond the edge alike.
//!
//! Everything is inlined, and uses loops and not closures, so that it is compiled for the
//! instructions that were chosen at run time.
#![expect(clippy::needless_range_loop, reason = "rows of several squares go together")]

use fearless_simd::{prelude::*, u16x16, u32x8};

use super::shuffles::Shuffles;
use crate::{
    board::grid::WINDOW,
    field::{CornerRule, distance::STRAIGHT, ground::Ground, store::Code},
};

pub(super) const LAST: usize = WINDOW - 1;
/// The cost of a step on an impassable cell. It leaves nothing of any nearness.
pub(super) const WALL: u16 = u16::MAX;

pub(super) type Row<S> = u16x16<S>;
pub(super) type Square<S> = [Row<S>; WINDOW];

/// What steps cost in one window, seen one way up.
pub(super) struct Steps<S: Simd> {
    pub(super) straight: Square<S>,
    pub(super) diagonal: Square<S>,
    /// All ones where the corner rule allows the diagonal from a cell to the one above right.
    pub(super) rising: Square<S>,
    /// Likewise for the diagonal that crosses that one.
    pub(super) falling: Square<S>,
}

impl<S: Simd> Steps<S> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        let none = [Row::splat(simd, 0); WINDOW];
        Self { straight: none, diagonal: none, rising: none, falling: none }
    }

    #[inline(always)]
    pub(super) fn set<const DIAGONALS: bool>(&mut self, ground: &Ground, costs: &Square<S>) {
        let length = ground.diagonal().unwrap_or(STRAIGHT) as u16;
        for y in 0..WINDOW {
            self.straight[y] = (costs[y] * STRAIGHT as u16) | walls(costs[y]);
            if DIAGONALS {
                self.diagonal[y] = (costs[y] * length) | walls(costs[y]);
            }
        }
    }

    #[inline(always)]
    pub(super) fn add_tolls(&mut self, tolls: &Square<S>) {
        for y in 0..WINDOW {
            self.straight[y] = self.straight[y].saturating_add(tolls[y]);
            self.diagonal[y] = self.diagonal[y].saturating_add(tolls[y]);
        }
    }

    /// Applies the corner rule to the cells whose `costs` are 0.
    #[inline(always)]
    pub(super) fn set_corners(&mut self, ground: &Ground, costs: &Square<S>) {
        let (rule, mut here) = (ground.corner_rule(), walls(costs[0]));
        let mut right = here.shifted_left();
        for y in 0..LAST {
            let above = walls(costs[y + 1]);
            let above_right = above.shifted_left();
            self.rising[y] = allowed(rule, right, above);
            self.falling[y] = allowed(rule, here, above_right);
            (here, right) = (above, above_right);
        }
    }
}

impl<S: Simd> Offers<S> for Steps<S> {
    #[inline(always)]
    fn offer<const DIAGONALS: bool, const OUTWARD: bool>(
        &self,
        nearness: Row<S>,
        from: usize,
        to: usize,
    ) -> Row<S> {
        let straight = nearness.saturating_sub(self.straight[if OUTWARD { to } else { from }]);
        if !DIAGONALS {
            return straight;
        }
        let (rightward, leftward) = if from < to {
            (self.rising[from], self.falling[from])
        } else {
            (self.falling[to], self.rising[to])
        };
        let start = if OUTWARD { nearness } else { nearness.saturating_sub(self.diagonal[from]) };
        let right = (start & rightward).shifted_right(0);
        let end = right.max(start.shifted_left() & leftward);
        straight.max(if OUTWARD { end.saturating_sub(self.diagonal[to]) } else { end })
    }
}

/// The steps between the rows of a window.
pub(super) trait Offers<S: Simd> {
    /// What row `from`, whose nearness is `nearness`, offers the row `to` beside it.
    ///
    /// A step costs what the cell entered costs. Distances `OUTWARD` from the seeds enter the cell
    /// that is offered to; distances to the seeds enter the cell that offers.
    fn offer<const DIAGONALS: bool, const OUTWARD: bool>(
        &self,
        nearness: Row<S>,
        from: usize,
        to: usize,
    ) -> Row<S>;

    /// Sweeps up the rows and down them at once. Returns whether anything changed.
    #[inline(always)]
    fn pass<const DIAGONALS: bool, const OUTWARD: bool>(&self, nearness: &mut Square<S>) -> bool {
        let (mut up, mut down) = (nearness[0], nearness[LAST]);
        let mut changed = Row::splat(up.simd, 0);
        for y in 1..WINDOW {
            up = nearness[y].max(self.offer::<DIAGONALS, OUTWARD>(up, y - 1, y));
            changed |= up ^ nearness[y];
            nearness[y] = up;
            let y = LAST - y;
            down = nearness[y].max(self.offer::<DIAGONALS, OUTWARD>(down, y + 1, y));
            changed |= down ^ nearness[y];
            nearness[y] = down;
        }
        !changed.simd_eq(0).all_true()
    }
}

/// Makes passes, up and across by turns, until they change nothing. Returns whether any did, and
/// how many there were.
///
/// A step down and then one up can usually be made as one step across, so a pass leaves nothing for
/// the same pass to do again. Where that is not so, it has to be `thorough`.
#[inline(always)]
pub(super) fn relax<S: Simd, const DIAGONALS: bool, const OUTWARD: bool>(
    nearness: &mut Square<S>,
    upright: &impl Offers<S>,
    turned: &impl Offers<S>,
    thorough: bool,
) -> (bool, usize) {
    let (mut any_changed, mut turned_changed, mut passes) = (false, false, 0);
    loop {
        let changed = upright.pass::<DIAGONALS, OUTWARD>(nearness);
        if !(changed || passes == 0 || thorough && turned_changed) {
            return (true, passes + 1);
        }
        let mut on_its_side = transpose(nearness);
        turned_changed = turned.pass::<DIAGONALS, OUTWARD>(&mut on_its_side);
        (any_changed, passes) = (any_changed | changed | turned_changed, passes + 2);
        if turned_changed {
            *nearness = transpose(&on_its_side);
        } else if !(thorough && changed) {
            return (any_changed, passes);
        }
    }
}

/// The nearness of the window that starts at `codes`.
///
/// Unless distances are `OUTWARD`, walls get the highest, so that no offer changes them.
#[inline(always)]
pub(super) fn load<S: Simd, const OUTWARD: bool>(
    simd: S,
    codes: &[Code],
    stride: usize,
    floor: Code,
    costs: &Square<S>,
) -> Square<S> {
    let mut nearness = *costs;
    for y in 0..WINDOW {
        let [left, right] = halves(simd, &codes[y * stride..]);
        nearness[y] = left.saturating_sub(floor).saturating_narrow(right.saturating_sub(floor));
        if !OUTWARD {
            nearness[y] |= walls(costs[y]);
        }
    }
    nearness
}

/// All ones where the cost is 0.
#[inline(always)]
pub(super) fn walls<S: Simd>(costs: Row<S>) -> Row<S> {
    costs.simd_eq(0).to_vector().bitcast()
}

/// The corner rule, for the diagonals that pass between cells which may be walls.
#[inline(always)]
fn allowed<S: Simd>(rule: CornerRule, one_is_wall: Row<S>, other_is_wall: Row<S>) -> Row<S> {
    match rule {
        CornerRule::NeverCut => !(one_is_wall | other_is_wall),
        CornerRule::CutPastOne => !(one_is_wall & other_is_wall),
        CornerRule::AlwaysCut => !one_is_wall | one_is_wall,
    }
}

#[inline(always)]
fn halves<S: Simd>(simd: S, codes: &[Code]) -> [u32x8<S>; 2] {
    let (left, right) = codes[..WINDOW].split_at(WINDOW / 2);
    [u32x8::from_slice(simd, left), u32x8::from_slice(simd, right)]
}

#[inline(always)]
pub(super) fn greatest<S: Simd>(square: &Square<S>) -> u16 {
    let mut columns = square[0];
    for &row in square {
        columns = columns.max(row);
    }
    columns.reduce_max()
}

/// Writes the cells that are nearer `after` than `before`, and leaves in `after` only those.
/// Returns the least nearness among them.
#[inline(always)]
pub(super) fn store<S: Simd>(
    simd: S,
    codes: &mut [Code],
    stride: usize,
    floor: Code,
    before: &Square<S>,
    after: &mut Square<S>,
) -> u16 {
    let mut least = Row::splat(simd, u16::MAX);
    for y in 0..WINDOW {
        let same: Row<S> = after[y].simd_eq(before[y]).to_vector().bitcast();
        least = least.min(after[y] | same);
        after[y] &= !same;
        let row = &mut codes[y * stride..][..WINDOW];
        let ([old_left, old_right], (left, right)) = (halves(simd, row), after[y].widen());
        left.simd_eq(0).select(old_left, left + floor).store_slice(&mut row[..WINDOW / 2]);
        right.simd_eq(0).select(old_right, right + floor).store_slice(&mut row[WINDOW / 2..]);
    }
    least.reduce_min()
}

/// The highest code of the window that is no more than `most`, and its lowest code that is not 0.
#[inline(always)]
pub(super) fn code_range<S: Simd>(simd: S, codes: &[Code], stride: usize, most: Code) -> [Code; 2] {
    let none = u32x8::splat(simd, 0);
    let (mut highest, mut lowest) = (none, !none);
    for y in 0..WINDOW {
        for half in halves(simd, &codes[y * stride..]) {
            highest = highest.max(half.simd_le(most).select(half, none));
            lowest = lowest.min(half - 1);
        }
    }
    [highest.reduce_max(), lowest.reduce_min().wrapping_add(1)]
}

/// The greatest value on each edge and corner, in the order of the eight directions.
#[inline(always)]
pub(super) fn rim<S: Simd>(square: &Square<S>) -> [u16; 8] {
    let mut columns = square[0];
    for &row in square {
        columns = columns.max(row);
    }
    let (top, bottom) = (square[LAST], square[0]);
    let (above, below) = (top.reduce_max(), bottom.reduce_max());
    [columns[LAST], top[LAST], above, top[0], columns[0], bottom[0], below, bottom[LAST]]
}

#[inline(always)]
pub(super) fn transpose<S: Simd>(square: &Square<S>) -> Square<S> {
    // Each round interleaves within the halves of rows, which no processor needs a slow shuffle for.
    // Three of them transpose each 8×8 quarter, and then two of the quarters change places.
    let mut rows = *square;
    for _ in 0..3 {
        let before = rows;
        for first in [0, 8] {
            for y in 0..4 {
                [rows[first + 2 * y], rows[first + 2 * y + 1]] =
                    before[first + y].interleaved_in_halves(before[first + y + 4]);
            }
        }
    }
    for y in 0..8 {
        [rows[y], rows[y + 8]] = rows[y].with_halves_exchanged(rows[y + 8]);
    }
    rows
}
