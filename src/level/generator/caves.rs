//! Noise that a cellular automaton smooths into caverns.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::{Random, canvas::Canvas};
use crate::board::BoardShape;

const OPEN_SHARE: f32 = 0.55;
const SMOOTHING_PASSES: usize = 4;
/// A pocket with fewer tiles is filled in: it is not worth a tunnel.
const SMALLEST_CAVERN: usize = 10;

pub(super) fn dig(size: IVec2, shape: BoardShape, random: &mut Random) -> Canvas {
    let mut caves = Canvas::solid(size, shape);
    for tile in caves.inner_tiles() {
        caves.set(tile, random.chance(OPEN_SHARE));
    }
    for _ in 0..SMOOTHING_PASSES {
        caves = smoothed(&caves);
    }
    fill_pockets(&mut caves);
    let first = caves.inner_tiles().find(|&tile| caves.is_open(tile));
    match first {
        Some(first) => join_caverns(&mut caves, first),
        // Too small or too narrow for anything to survive the smoothing.
        None => caves.open_between(IVec2::ZERO, size - 1),
    }
    caves
}

/// Each tile becomes what most are of itself and those that touch it, by a side or a corner.
fn smoothed(caves: &Canvas) -> Canvas {
    let meet_at_corners = !matches!(caves.shape(), BoardShape::Hexagons(_));
    let vote = |tile| if caves.is_open(tile) { 1 } else { -1 };
    let mut next = Canvas::solid(caves.size(), caves.shape());
    for tile in caves.inner_tiles() {
        let votes = caves.sides().map(|side| {
            let beside = caves.past(tile, side);
            vote(beside) + if meet_at_corners { vote(caves.past(beside, side + 1)) } else { 0 }
        });
        next.set(tile, vote(tile) + votes.sum::<i32>() > 0);
    }
    next
}

fn fill_pockets(caves: &mut Canvas) {
    let mut unseen = caves.clone();
    let (mut queue, mut sample) = (VecDeque::new(), Vec::new());
    for first in caves.inner_tiles() {
        queue.push_back(first);
        while let Some(tile) = queue.pop_front() {
            if unseen.is_open(tile) {
                unseen.set(tile, false);
                queue.extend(caves.shape().neighbors(tile));
                sample.extend((sample.len() < SMALLEST_CAVERN).then_some(tile));
            }
        }
        if sample.len() < SMALLEST_CAVERN {
            sample.iter().for_each(|&tile| caves.set(tile, false));
        }
        sample.clear();
    }
}

/// Joins every cavern to the one at `root`, by the route through the least rock.
fn join_caverns(caves: &mut Canvas, root: IVec2) {
    // For each tile, the side of the tile before by which it was reached.
    let mut arrivals: Vec<Option<u8>> = vec![None; caves.size().element_product() as usize];
    let mut queue = VecDeque::from([root]);
    while let Some(tile) = queue.pop_front() {
        for (side, next) in (0..).zip(caves.shape().neighbors(tile)) {
            if caves.is_inner(next) && next != root && arrivals[caves.index(next)].is_none() {
                arrivals[caves.index(next)] = Some(side);
                if caves.is_open(next) { queue.push_front(next) } else { queue.push_back(next) }
            }
        }
    }
    for mut tile in caves.inner_tiles() {
        if caves.is_open(tile) {
            // Taking each step out of the record keeps a route from being walked twice.
            while let Some(side) = arrivals[caves.index(tile)].take() {
                tile = caves.past(tile, usize::from(side) + caves.sides().len() / 2);
                caves.set(tile, true);
            }
        }
    }
}
