//! Noise that a cellular automaton smooths into caverns.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::{
    Random,
    canvas::{Canvas, STEPS, rectangle},
};

const OPEN_SHARE: f32 = 0.55;
const SMOOTHING_PASSES: usize = 4;
/// A pocket with fewer tiles is filled in: it is not worth a tunnel.
const SMALLEST_CAVERN: usize = 10;

pub(super) fn dig(size: IVec2, random: &mut Random) -> Canvas {
    let mut caves = Canvas::solid(size);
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

fn smoothed(caves: &Canvas) -> Canvas {
    let mut next = Canvas::solid(caves.size());
    for tile in caves.inner_tiles() {
        next.set(
            tile,
            rectangle(tile - 1, tile + 1).filter(|&near| caves.is_open(near)).count() >= 5,
        );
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
                queue.extend(STEPS.map(|step| tile + step));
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
    // For each tile, which of the steps led to it.
    let mut arrivals: Vec<Option<u8>> = vec![None; caves.size().element_product() as usize];
    let mut queue = VecDeque::from([root]);
    while let Some(tile) = queue.pop_front() {
        for (direction, step) in (0..).zip(STEPS) {
            let next = tile + step;
            if caves.is_inner(next) && next != root && arrivals[caves.index(next)].is_none() {
                arrivals[caves.index(next)] = Some(direction);
                if caves.is_open(next) { queue.push_front(next) } else { queue.push_back(next) }
            }
        }
    }
    for mut tile in caves.inner_tiles() {
        if caves.is_open(tile) {
            // Taking each step out of the record keeps a route from being walked twice.
            while let Some(direction) = arrivals[caves.index(tile)].take() {
                tile -= STEPS[usize::from(direction)];
                caves.set(tile, true);
            }
        }
    }
}
