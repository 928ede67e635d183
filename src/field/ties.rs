//! Finding the equally good steps from a tile, and choosing one so that routes look straight.
//!
//! This runs for every agent in every turn. It avoids branches that depend on the board, so that
//! the processor can wait for the memory of several agents at once.

use std::hint::select_unpredictable as select;

use bevy::prelude::*;

use super::{distance::STRAIGHT, ground::squares::UniformSquares, store::BLOCKED};
use crate::board::grid::Cell;

/// A bit for each of the [`DIRECTIONS`](super::ground::DIRECTIONS).
pub(crate) type Directions = u8;

const STRAIGHTS: Directions = 0b0101_0101;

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

/// Which of the `tied` directions from `tile` keeps closest to a straight line to `goal`.
#[inline(always)]
pub(super) fn straightest(tied: Directions, tile: IVec2, goal: Option<IVec2>, eight: bool) -> u8 {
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
///
/// It has no memory of where the line began, so that a route depends on its tile alone. The bits
/// of the steps left, reversed, are a fraction that varies as evenly as any can; comparing that
/// with the slope spreads the two kinds of step evenly along the line.
#[inline(always)]
fn aim(offset: IVec2, eight: bool) -> Directions {
    let (size, right, up) = (offset.abs().as_uvec2(), offset.x > 0, offset.y > 0);
    let takes =
        |share: u32, steps: u32| share > (reversed(steps.wrapping_sub(1)) * steps) >> u16::BITS;
    let (across, along) = (select(right, 1, 1 << 4), select(up, 1 << 2, 1 << 6));
    if !eight {
        return select(takes(size.x, size.x + size.y), across, along);
    }
    let diagonal = select(up, select(right, 1 << 1, 1 << 3), select(right, 1 << 7, 1 << 5));
    let straight = select(size.x > size.y, across, along);
    select(takes(size.min_element(), size.max_element()), diagonal, straight)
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
