//! Finding the equally good steps from a tile, and choosing one so that routes look straight.
//!
//! This runs for every agent in every turn. It avoids branches that depend on the board, so that
//! the processor can wait for the memory of several agents at once.

use std::hint::select_unpredictable as select;

use bevy::prelude::*;

use super::{
    distance::STRAIGHT,
    ground::{Ground, kernels::UniformSquares},
    store::BLOCKED,
};
use crate::board::{
    BoardShape,
    grid::{self, Cell, Directions, STRAIGHTS},
    storey,
};

/// The best steps from `cell`, read from the distances alone. `None` if it has no distance.
///
/// Any passable tile beside a diagonal must have a distance.
#[inline(always)]
pub(super) fn on_uniform(ground: &UniformSquares, codes: &[u32], cell: Cell) -> Option<Directions> {
    let (cell, stride) = (cell as usize, ground.grid.stride() as usize);
    let here = Some(codes[cell]).filter(|&code| code > BLOCKED)?;
    let sides = [codes[cell + 1], codes[cell + stride], codes[cell - 1], codes[cell - stride]];
    let Some(diagonal) = ground.diagonal() else {
        let best = sides.into_iter().fold(here + 1, u32::max);
        return Some((0..4).map(|side| u8::from(sides[side] == best) << (2 * side)).sum());
    };
    let (above, below) = (cell + stride, cell - stride);
    let corners = [codes[above + 1], codes[above - 1], codes[below - 1], codes[below + 1]];
    let offer = |code: u32, cost, allowed: bool| {
        select(allowed & (code > here), cost - i64::from(code), i64::MAX)
    };
    let offers: [i64; 8] = std::array::from_fn(|direction| {
        let side = direction / 2;
        let allowed =
            ground.allows_diagonal(sides[side] > BLOCKED, sides[(side + 1) % 4] > BLOCKED);
        match direction % 2 {
            0 => offer(sides[side], STRAIGHT, true),
            _ => offer(corners[side], diagonal, allowed),
        }
    });
    let best = offers.into_iter().fold(i64::MAX - 1, i64::min);
    Some((0..8).map(|direction| u8::from(offers[direction] == best) << direction).sum())
}

/// How the one route is chosen among equally short ones.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TieRule {
    shape: BoardShape,
    has_diagonals: bool,
}

impl TieRule {
    #[inline(always)]
    pub(super) fn of(ground: &Ground) -> Self {
        Self { shape: ground.grid.shape(), has_diagonals: ground.has_diagonals() }
    }

    /// Which of the `tied` directions from `tile` the route to `goal` takes.
    #[inline(always)]
    pub(super) fn pick(self, tied: Directions, tile: IVec2, goal: Option<IVec2>) -> Option<u8> {
        let goal = goal.filter(|&goal| storey::are_level(tile, goal));
        (tied != 0).then(|| match self.shape {
            BoardShape::Squares => straightest(tied, tile, goal, self.has_diagonals),
            shape => straightest_staggered(tied, shape, tile, goal),
        })
    }
}

/// Which of the `tied` directions from `tile` keeps closest to a straight line to `goal`.
#[inline(always)]
fn straightest(tied: Directions, tile: IVec2, goal: Option<IVec2>, eight: bool) -> u8 {
    let narrow = |among: Directions, to: Directions| select(tied & to != 0, tied & to, among);
    let mut among = narrow(tied, STRAIGHTS);
    if let Some(goal) = goal {
        let aim = aim(goal - tile, eight);
        if eight {
            among = narrow(narrow(among, aim.rotate_right(1)), aim.rotate_left(1));
        }
        among = narrow(among, aim);
    }
    // With nothing to aim at, taking turns gives a diagonal and not an L.
    select((tile.x ^ tile.y) & 1 == 0, among.trailing_zeros(), (among | 1).ilog2()) as u8
}

/// The direction of the next step along a straight line over `offset`.
#[inline(always)]
fn aim(offset: IVec2, eight: bool) -> Directions {
    let (size, right, up) = (offset.abs().as_uvec2(), offset.x > 0, offset.y > 0);
    let (across, along) = (select(right, 1, 1 << 4), select(up, 1 << 2, 1 << 6));
    if !eight {
        return select(takes(size.x, size.x + size.y), across, along);
    }
    let diagonal = select(up, select(right, 1 << 1, 1 << 3), select(right, 1 << 7, 1 << 5));
    let straight = select(size.x > size.y, across, along);
    select(takes(size.min_element(), size.max_element()), diagonal, straight)
}

/// As [`straightest`], for hexagons and diamonds.
#[inline(never)]
fn straightest_staggered(
    tied: Directions,
    shape: BoardShape,
    tile: IVec2,
    goal: Option<IVec2>,
) -> u8 {
    // Any offset is so many steps past one side, and so many past the next.
    let aims = goal.and_then(|goal| {
        let (sides, [along, across]) = (shape.sides(), shape.half_steps(tile, goal));
        let left_of = |side: usize| {
            (i64::from(sides[side].x) * across - i64::from(sides[side].y) * along) / 2
        };
        let mut pairs = (0..sides.len()).map(|side| [side, (side + 1) % sides.len()]);
        let [one, next] = pairs.find(|&[one, next]| left_of(one) >= 0 && left_of(next) < 0)?;
        let (share, steps) = (-left_of(next) as u32, (left_of(one) - left_of(next)) as u32);
        Some(if takes(share, steps) { [one, next] } else { [next, one] })
    });
    let mut aims =
        aims.into_iter().flatten().filter_map(|side| grid::direction(shape.step(tile, side)));
    aims.find(|aim| tied >> aim & 1 == 1).unwrap_or(tied.trailing_zeros() as u8)
}

/// Whether the next of `steps` along a straight line is of the kind that `share` of them are.
///
/// It has no memory of where the line began, so that a route depends on its tile alone. The bits
/// of the steps left, reversed, are a fraction that varies as evenly as any can; comparing that
/// with the slope spreads the two kinds of step evenly along the line.
#[inline(always)]
fn takes(share: u32, steps: u32) -> bool {
    share > (reversed(steps.wrapping_sub(1)) * steps) >> u16::BITS
}

/// The low 16 bits, reversed. x86 has no instruction for that, and a table beats the shifts.
#[inline(always)]
fn reversed(number: u32) -> u32 {
    const BYTES: [u8; 256] = {
        let (mut bytes, mut byte) = ([0; 256], 0);
        while byte < 256 {
            bytes[byte] = (byte as u8).reverse_bits();
            byte += 1;
        }
        bytes
    };
    let byte = |shift: u32| u32::from(BYTES[usize::from((number >> shift) as u8)]);
    byte(0) << 8 | byte(8)
}
