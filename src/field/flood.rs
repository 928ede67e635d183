//! Computing a field from nothing, with the kernel that suits the ground.
//!
//! Every kernel gives the same distances, so the choice affects only the time taken.

mod buckets;
mod corridors;
mod windows;

use std::convert::Infallible;

use bevy::log::info_span;

use super::{
    distance::{STRAIGHT, Units},
    ground::Ground,
    queue::BucketQueue,
    store::{Distances, Store},
};
use crate::board::grid::Cell;

/// Work done, counted and not timed so that it is the same on every run. One is about a nanosecond.
pub(super) type Effort = usize;

/// Settling one cell with [`spread`].
pub(super) const SPREAD_EFFORT: Effort = 22;
/// Taking one cell's distance away in a repair, and looking for a new one.
pub(super) const TAKE_EFFORT: Effort = 45;
/// Checking the cells round one edit.
pub(super) const EDIT_EFFORT: Effort = 80;
/// Cells cleared for one unit of effort.
const CLEARED_PER_EFFORT: usize = 8;

/// The [`clutter`] from which each queue is quicker than windows.
const CORRIDORS_FROM: u32 = 13;
const BUCKETS_FROM: u32 = 32;

/// A cell at which a flood starts, and its distance.
#[derive(Clone, Copy)]
pub(super) struct Seed {
    pub(super) cell: Cell,
    pub(super) distance: Units,
}

#[derive(Default)]
pub(super) struct Buffers {
    pub(super) queue: BucketQueue,
    windows: windows::Buffers,
    corridors: corridors::Buffers,
}

impl Buffers {
    pub(super) fn bytes(&self) -> usize {
        self.queue.bytes() + self.windows.bytes() + self.corridors.bytes()
    }
}

/// Replaces `store` with the distances, up to `limit`, from `seeds`.
pub(super) fn flood(
    ground: &Ground,
    mut seeds: Vec<Seed>,
    limit: Units,
    store: &mut Store,
    scratch: &mut Buffers,
) -> Effort {
    let _span = info_span!("flood").entered();
    seeds.retain(|seed| seed.distance <= limit);
    let cell_count = ground.grid.cell_count();
    let lowest = seeds.iter().map(|seed| seed.distance).min().unwrap_or(0);
    let sparse = reaches_few_cells(ground, seeds.len(), limit - lowest);
    store.reset(cell_count, lowest, sparse);
    let clearing = if sparse { 0 } else { cell_count / CLEARED_PER_EFFORT };

    if let Store::Narrow { base, cells } = store {
        let coded = seeds.iter().map(|&seed| Seed { distance: seed.distance - *base, ..seed });
        let limit = limit - *base;
        let level = !ground.has_diagonals() && seeds.iter().all(|seed| seed.distance == lowest);
        let most_clutter = if level { CORRIDORS_FROM } else { BUCKETS_FROM };
        let finished = match ground.as_uniform_squares() {
            Some(ground) if clutter(&ground) < most_clutter => {
                windows::flood(&ground, coded, limit, cells, &mut scratch.windows)
            }
            Some(ground) if level => {
                corridors::flood(&ground, coded, limit, cells, &mut scratch.corridors)
            }
            _ => ground.as_squares().and_then(|ground| {
                buckets::flood(&ground, coded, limit, cells, &mut scratch.queue)
            }),
        };
        if let Some(effort) = finished {
            return clearing + effort;
        }
        // The distances outgrew the kernel.
        store.reset(cell_count, lowest, sparse);
    }

    for seed in seeds {
        scratch.queue.seed(seed.cell, seed.distance);
    }
    scratch.queue.start_lowering(store);
    let mut effort = clearing;
    let Ok(()) = spread::<Infallible>(ground, store, &mut scratch.queue, limit, |_| {
        effort += SPREAD_EFFORT;
        Ok(())
    });
    effort
}

/// Dijkstra's algorithm from what `queue` holds, for any ground. It tells `settled` of each cell
/// whose distance is final, and stops if that fails.
#[inline]
pub(super) fn spread<E>(
    ground: &Ground,
    distances: &mut impl Distances,
    queue: &mut BucketQueue,
    limit: Units,
    mut settled: impl FnMut(Cell) -> Result<(), E>,
) -> Result<(), E> {
    while let Some((cell, distance)) = queue.pop() {
        if distances.get(cell) != distance {
            continue;
        }
        settled(cell)?;
        ground.steps_into(
            cell,
            #[inline(always)]
            |step| {
                let offer = distance + step.cost;
                if offer < distances.get(step.cell) && offer <= limit {
                    distances.set(step.cell, offer);
                    queue.push(step.cell, offer);
                }
            },
        );
    }
    Ok(())
}

/// Whether a flood that goes at most `range` from its seeds must stay on a small part of the board.
fn reaches_few_cells(ground: &Ground, seed_count: usize, range: Units) -> bool {
    /// Below one cell in this many, storing only those reached is smaller, and about as quick.
    const SPARSITY: u128 = 8;
    let side = (2 * (range / STRAIGHT).clamp(0, Units::from(u32::MAX)) + 1) as u128;
    let area = if ground.has_diagonals() { side * side } else { side * side / 2 + 1 };
    area * seed_count as u128 * SPARSITY < ground.grid.cell_count() as u128
}

/// By a sample, how many sides in a hundred of the passable tiles are against an impassable one.
///
/// Windows pay for every turn that a route has to take, and the queues only for each tile.
fn clutter(ground: &Ground) -> u32 {
    const SAMPLES: u64 = 256;
    /// 2⁶⁴ over the golden ratio: its multiples spread evenly and line up with no pattern.
    const SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;
    let cell_count = ground.grid.cell_count() as u64;
    let (mut sides, mut blocked) = (0, 0);
    for sample in 0..SAMPLES.min(cell_count / 16) {
        let cell = (((sample.wrapping_mul(SPREAD) >> 32) * cell_count) >> 32) as Cell;
        if !ground.is_passable(cell) {
            continue;
        }
        for direction in [0, 2, 4, 6] {
            sides += 1;
            blocked += u32::from(!ground.is_passable(ground.neighbor(cell, direction)));
        }
    }
    100 * blocked / sides.max(1)
}

/// The ids of the passable terrains that the board has.
fn passable_ids(ground: &Ground) -> impl Iterator<Item = u8> {
    let passable = |&terrain: &_| ground.movement.cost(terrain).is_some();
    ground.board.terrains_in_use().filter(passable).map(|terrain| terrain.id())
}
