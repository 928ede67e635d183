//! A flood for plain ground that relaxes 16×16 cells at once with vector instructions.
//!
//! Neighbouring windows share an edge row, so every step lies wholly in some window. Windows are
//! visited by rising distance. A visit sweeps the rows up and down, turns the window on its side,
//! and repeats until nothing changes; then it wakes the neighbours whose shared cells changed.
//!
//! Inside a window a cell holds its *nearness*: how far its distance is below the visit's horizon.
//! That fits 16 bits, and makes 0 stand for wall, unreached and beyond the edge alike.

use std::{array, cmp::Reverse, collections::BinaryHeap};

use bevy::prelude::*;
use wide::{i16x8, i32x8, u8x16};

use super::{Effort, Seed, passable_ids};
use crate::{
    board::grid::WINDOW,
    field::{
        CornerRule,
        distance::{DIAGONAL, STRAIGHT, Units},
        ground::{DIRECTIONS, squares::UniformSquares},
    },
};

const PITCH: usize = WINDOW - 1;
const LANES: usize = 8;
/// How far a visit's horizon is above the lowest distance that it was woken for.
const RANGE: i32 = i16::MAX as i32;
/// Distances stay below this, so that they can be worked on as signed numbers.
const CEILING: i32 = i32::MAX - 2 * RANGE;

const VISIT_EFFORT: Effort = 200;
const STRAIGHT_PASS_EFFORT: Effort = 45;
const DIAGONAL_PASS_EFFORT: Effort = 130;

type Row = [i16x8; 2];
type Square = [Row; WINDOW];

/// Bounds on the distances in a window that have yet to be passed on.
#[derive(Clone, Copy)]
struct Pending {
    lowest: i32,
    highest: i32,
}

impl Pending {
    const NONE: Self = Self { lowest: i32::MAX, highest: 0 };
}

#[derive(Default)]
pub(super) struct Buffers {
    pending: Vec<Pending>,
    /// The lowest pending distance of a window above its number.
    order: BinaryHeap<Reverse<u64>>,
    count: IVec2,
    passable: Vec<u8x16>,
}

impl Buffers {
    pub(super) fn bytes(&self) -> usize {
        self.pending.capacity() * size_of::<Pending>() + self.order.capacity() * size_of::<u64>()
    }

    #[inline]
    fn wake(&mut self, window: IVec2, news: Pending) {
        if window.cmplt(IVec2::ZERO).any() || window.cmpge(self.count).any() {
            return;
        }
        let number = window.y * self.count.x + window.x;
        let pending = &mut self.pending[number as usize];
        pending.highest = pending.highest.max(news.highest);
        if news.lowest < pending.lowest {
            pending.lowest = news.lowest;
            self.order.push(Reverse((news.lowest as u64) << 32 | number as u64));
        }
    }

    fn next(&mut self) -> Option<(IVec2, Pending)> {
        loop {
            let Reverse(key) = self.order.pop()?;
            let number = key as i32;
            let pending = &mut self.pending[number as usize];
            if pending.lowest == (key >> 32) as i32 {
                let window = IVec2::new(number % self.count.x, number / self.count.x);
                return Some((window, std::mem::replace(pending, Pending::NONE)));
            }
        }
    }
}

/// Floods plain ground into `cells`, which start unreached. `None` if the distances outgrow it.
pub(super) fn flood(
    ground: &UniformSquares,
    seeds: impl Iterator<Item = Seed>,
    limit: Units,
    cells: &mut [u32],
    buffers: &mut Buffers,
) -> Option<Effort> {
    buffers.count = ground.grid.padded_size().as_ivec2() / PITCH as i32;
    buffers.order.clear();
    buffers.pending.clear();
    buffers.pending.resize(buffers.count.element_product() as usize, Pending::NONE);
    buffers.passable.clear();
    buffers.passable.extend(passable_ids(ground).map(u8x16::splat));
    for Seed { cell, distance } in seeds {
        let distance = i32::try_from(distance).ok().filter(|&distance| distance < CEILING)?;
        cells[cell as usize] = cells[cell as usize].min(distance as u32);
        let position = ground.grid.padded_position(cell);
        for back in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let news = Pending { lowest: distance, highest: distance };
            buffers.wake((position - back) / PITCH as i32, news);
        }
    }

    let limit = limit.min(Units::from(i32::MAX - 1)) as i32;
    let mut flood = Flood { ground, cells, buffers, limit };
    let Some(diagonal) = ground.diagonal() else {
        return flood.run(STRAIGHT_PASS_EFFORT, |_, _, _| [i16x8::ZERO; 2]);
    };
    let diagonal = i16x8::splat(diagonal as i16);
    let step = |row: Row| row.map(|half| half - diagonal);
    // A diagonal passes the cell ahead of where it starts, and the cell behind where it ends.
    match ground.corner_rule() {
        CornerRule::NeverCut => flood.run(DIAGONAL_PASS_EFFORT, |from, behind, ahead| {
            step(and(sideways(and(from, ahead)), behind))
        }),
        CornerRule::CutPastOne => flood.run(DIAGONAL_PASS_EFFORT, |from, behind, ahead| {
            step(max(sideways(and(from, ahead)), and(sideways(from), behind)))
        }),
        CornerRule::AlwaysCut => flood.run(DIAGONAL_PASS_EFFORT, |from, _, _| step(sideways(from))),
    }
}

struct Flood<'a> {
    ground: &'a UniformSquares<'a>,
    cells: &'a mut [u32],
    buffers: &'a mut Buffers,
    limit: i32,
}

impl Flood<'_> {
    /// `diagonals` is given a row's nearness, its passable cells and the next row's, and returns
    /// the nearness that diagonal steps offer that next row.
    fn run(
        &mut self,
        pass_effort: Effort,
        diagonals: impl Fn(Row, Row, Row) -> Row + Copy,
    ) -> Option<Effort> {
        let mut effort = 0;
        while let Some((window, pending)) = self.buffers.next() {
            if pending.lowest >= CEILING {
                return None;
            }
            let horizon = (pending.lowest + RANGE).min(self.limit + 1);
            let first = self.ground.grid.offset(window * PITCH as i32) as usize;
            let (before, open) = self.load(first, horizon);
            let (after, passes) = relax(before, &open, diagonals);
            effort += VISIT_EFFORT + passes * pass_effort;

            // The new nearness of the cells that changed, and 0 for the rest.
            let news: Square = array::from_fn(|y| {
                array::from_fn(|half| after[y][half] & after[y][half].simd_gt(before[y][half]))
            });
            let highest = self.store(first, horizon, &news).max(pending.highest);
            self.wake_neighbors(window, horizon, highest, &news);
            let cut_short = horizon - DIAGONAL as i32;
            if highest >= cut_short && horizon <= self.limit {
                self.buffers.wake(window, Pending { lowest: cut_short, highest });
            }
        }
        Some(effort)
    }

    /// The nearness of a window's cells, and all ones for those that are passable.
    #[inline(always)]
    fn load(&self, first: usize, horizon: i32) -> (Square, Square) {
        let stride = self.ground.grid.stride() as usize;
        let (mut nearness, mut open) = ([[i16x8::ZERO; 2]; WINDOW], [[i16x8::ZERO; 2]; WINDOW]);
        for y in 0..WINDOW {
            let row = first + y * stride..first + y * stride + WINDOW;
            let terrain = &self.ground.board.cells()[row.clone()];
            let terrain = u8x16::from_array(array::from_fn(|x| terrain[x]));
            let passable = self.buffers.passable.iter().map(|&id| terrain.simd_eq(id));
            let passable = passable.fold(u8x16::ZERO, |any, this| any | this);
            open[y] = [i16x8::from_u8x16_low(passable), i16x8::from_u8x16_high(passable)]
                .map(|half| half.simd_gt(i16x8::ZERO));
            let codes = &self.cells[row];
            nearness[y] = array::from_fn(|half| {
                let codes = signed(&codes[half * LANES..]) & i32x8::splat(i32::MAX);
                i16x8::from_i32x8_saturate(i32x8::splat(horizon) - codes).max(i16x8::ZERO)
            });
        }
        (nearness, open)
    }

    /// Writes the cells that changed, and returns a bound on their distances.
    #[inline(always)]
    fn store(&mut self, first: usize, horizon: i32, news: &Square) -> i32 {
        let stride = self.ground.grid.stride() as usize;
        let mut least = i16x8::splat(i16::MAX);
        for (y, row) in news.iter().enumerate() {
            let codes = &mut self.cells[first + y * stride..][..WINDOW];
            for (codes, &nearness) in codes.chunks_exact_mut(LANES).zip(row) {
                // Less one and without its sign, an unchanged cell's 0 is the highest number.
                least = least.min((nearness - i16x8::ONE) & i16x8::splat(i16::MAX));
                let nearness = i32x8::from_i16x8(nearness);
                let changed = nearness.simd_gt(i32x8::ZERO);
                let new = changed.bitselect(i32x8::splat(horizon) - nearness, signed(codes));
                codes.copy_from_slice(&new.to_array().map(|code| code as u32));
            }
        }
        match least.reduce_min() {
            i16::MAX => 0,
            least => horizon - i32::from(least),
        }
    }

    #[inline(always)]
    fn wake_neighbors(&mut self, window: IVec2, horizon: i32, highest: i32, news: &Square) {
        let left = |[half, _]: Row| half.to_array()[0];
        let right = |[_, half]: Row| half.to_array()[LANES - 1];
        let greatest = |[left, right]: Row| left.max(right).reduce_max();
        let columns = news.iter().copied().fold([i16x8::ZERO; 2], max);
        let (top, bottom) = (news[PITCH], news[0]);
        let nearest = [
            right(columns),
            right(top),
            greatest(top),
            left(top),
            left(columns),
            left(bottom),
            greatest(bottom),
            right(bottom),
        ];
        let turn = if self.ground.has_diagonals() { 1 } else { 2 };
        for direction in (0..8).step_by(turn).filter(|&direction| nearest[direction] > 0) {
            let lowest = horizon - i32::from(nearest[direction]);
            self.buffers.wake(window + DIRECTIONS[direction], Pending { lowest, highest });
        }
    }
}

/// Makes passes, across and along by turns, until one changes nothing. Also returns their number.
#[inline(always)]
fn relax(
    mut nearness: Square,
    open: &Square,
    diagonals: impl Fn(Row, Row, Row) -> Row + Copy,
) -> (Square, usize) {
    let open_turned = transpose(open);
    pass(&mut nearness, open, diagonals);
    let mut passes = 1;
    loop {
        let mut turned = transpose(&nearness);
        if !pass(&mut turned, &open_turned, diagonals) {
            return (nearness, passes + 1);
        }
        nearness = transpose(&turned);
        passes += 2;
        if !pass(&mut nearness, open, diagonals) {
            return (nearness, passes);
        }
    }
}

/// Sweeps up the rows and down again. Returns whether anything changed.
#[inline(always)]
fn pass(nearness: &mut Square, open: &Square, diagonals: impl Fn(Row, Row, Row) -> Row) -> bool {
    let mut changed = i16x8::ZERO;
    let mut last = nearness[0];
    let mut step = |from: usize, to: usize| {
        let straight = last.map(|half| half - i16x8::splat(STRAIGHT as i16));
        let offer = max(straight, diagonals(last, open[from], open[to]));
        last = max(nearness[to], and(offer, open[to]));
        changed |= (last[0] ^ nearness[to][0]) | (last[1] ^ nearness[to][1]);
        nearness[to] = last;
    };
    (1..WINDOW).for_each(|y| step(y - 1, y));
    (1..WINDOW).rev().for_each(|y| step(y, y - 1));
    changed != i16x8::ZERO
}

#[inline(always)]
fn transpose(square: &Square) -> Square {
    let mut turned = [[i16x8::ZERO; 2]; WINDOW];
    for [down, across] in [[0, 0], [0, 1], [1, 0], [1, 1]] {
        let quarter = i16x8::transpose(array::from_fn(|y| square[down * LANES + y][across]));
        for (y, half) in quarter.into_iter().enumerate() {
            turned[across * LANES + y][down] = half;
        }
    }
    turned
}

/// For each cell, the greater of the two beside it.
#[inline(always)]
fn sideways(row: Row) -> Row {
    let [low, high] = row.map(i16x8::to_array);
    let up = |half: [i16; LANES], carry| {
        i16x8::from_array(array::from_fn(|x| if x == 0 { carry } else { half[x - 1] }))
    };
    let down = |half: [i16; LANES], carry| {
        i16x8::from_array(array::from_fn(|x| if x == LANES - 1 { carry } else { half[x + 1] }))
    };
    [up(low, 0).max(down(low, high[0])), up(high, low[LANES - 1]).max(down(high, 0))]
}

#[inline(always)]
fn max(a: Row, b: Row) -> Row {
    [a[0].max(b[0]), a[1].max(b[1])]
}

#[inline(always)]
fn and(a: Row, b: Row) -> Row {
    [a[0] & b[0], a[1] & b[1]]
}

#[inline(always)]
fn signed(codes: &[u32]) -> i32x8 {
    let codes = &codes[..LANES];
    i32x8::from_array(array::from_fn(|x| codes[x] as i32))
}
