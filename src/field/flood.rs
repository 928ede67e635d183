//! Computing a field from nothing, with the kernel that suits the ground.
//!
//! Every kernel gives the same distances, so the choice affects only the time taken.

pub(super) mod buckets;
mod corridors;
pub(super) mod gradual;
mod sparse;
pub(super) mod windows;

use std::convert::Infallible;

use bevy::log::info_span;

use super::{
    distance::{FAR, Units},
    flight::Flight,
    goals::Goals,
    ground::Ground,
    queue::BucketQueue,
    scratch::Scratch,
    store::{Code, Codes, Distances, DistancesMut, Store, Top},
};
use crate::board::grid::Cell;
use buckets::Buckets;
use windows::{Job, Windows};

/// Work done, counted and not timed so that it is the same on every run. One is about a nanosecond.
pub(crate) type Effort = usize;

/// What a game's budget of so many tiles allows. Flooding a tile takes about two.
pub(crate) fn effort_of(tiles: u32) -> Effort {
    (tiles as Effort).saturating_mul(2)
}

/// Settling one cell with [`spread`].
pub(super) const SPREAD_EFFORT: Effort = 22;
/// Taking one cell's distance away in a repair, and looking for a new one.
pub(super) const TAKE_EFFORT: Effort = 45;
/// Checking the cells round one edit.
pub(super) const EDIT_EFFORT: Effort = 80;
/// Cells cleared for one unit of effort.
const CLEARED_PER_EFFORT: usize = 8;

/// The [`clutter`] from which each queue is quicker than windows.
const CORRIDORS_FROM: u32 = 30;
pub(super) const BUCKETS_FROM: u32 = 40;

/// A cell at which a flood starts, and its distance.
#[derive(Clone, Copy)]
pub(crate) struct Seed {
    pub(crate) cell: Cell,
    pub(crate) distance: Units,
}

impl Codes<'_> {
    /// Leaves out any whose distance does not fit.
    pub(super) fn write_seeds(&mut self, seeds: &[Seed]) {
        for &Seed { cell, distance } in seeds {
            let code = &mut self.cells[cell as usize];
            *code = self.top.encode(distance).map_or(*code, |seed| seed.max(*code));
        }
    }
}

/// The distances do not fit 32 bits. Those that were written are too high at worst.
#[derive(Debug)]
pub(super) struct Outgrown;

/// Where a flood starts and stops.
pub(super) struct Bounds<'a> {
    seeds: Vec<Seed>,
    /// Makes every passable cell a seed too.
    flight: Option<Flight<'a>>,
    limit: Units,
}

impl<'a> Bounds<'a> {
    pub(super) fn new(
        ground: &Ground,
        goals: &Goals,
        flight: Option<Flight<'a>>,
        limit: Units,
    ) -> Self {
        let mut seeds = Vec::new();
        goals.seeds(ground, &mut |cell, distance| seeds.push(Seed { cell, distance }));
        seeds.retain(|seed| seed.distance <= limit);
        Self { seeds, flight, limit }
    }

    fn lowest(&self) -> Units {
        let seeds = self.seeds.iter().map(|seed| seed.distance);
        seeds.chain(self.flight.map(Flight::lowest)).min().unwrap_or(0)
    }

    fn cells(&self) -> impl Iterator<Item = Cell> {
        self.seeds.iter().map(|seed| seed.cell)
    }

    /// Replaces `store` with room for every cell, and writes the seeds.
    fn write(&self, ground: &Ground, store: &mut Store) {
        store.reset_dense(ground.grid.cell_count(), Top::above(self.lowest()));
        if let Some(flight) = self.flight {
            flight.write_all(ground, self.limit, store);
        }
        for &Seed { cell, distance } in &self.seeds {
            store.set(cell, distance.min(store.get(cell)));
        }
    }

    /// Starts `windows` from the seeds that have been [written](Self::write) to `codes`.
    fn wake(&self, ground: &Ground, codes: &[Code], windows: &mut Windows) {
        windows.begin(ground.grid);
        match self.flight {
            Some(_) => windows.wake_all(codes),
            None => self.cells().for_each(|cell| windows.wake_cell(cell, codes[cell as usize])),
        }
    }
}

#[derive(Default)]
pub(super) struct Buffers {
    pub(super) queue: BucketQueue,
    pub(super) windows: Windows,
    corridors: corridors::Buffers,
}

impl Buffers {
    pub(super) fn bytes(&self) -> usize {
        self.queue.bytes() + self.windows.bytes() + self.corridors.bytes()
    }
}

/// Replaces `store` with the distances within `bounds`.
pub(super) fn flood(
    ground: &Ground,
    bounds: &Bounds,
    store: &mut Store,
    scratch: &mut Scratch,
) -> Effort {
    let _span = info_span!("flood").entered();
    if let Some(effort) = sparse::flood(ground, bounds, store, scratch) {
        return effort;
    }
    bounds.write(ground, store);
    let buffers = &mut scratch.flood;
    let effort = run_kernel(ground, bounds, store, buffers)
        .unwrap_or_else(|| finish(ground, store, bounds.limit, &mut buffers.queue));
    ground.grid.cell_count() / CLEARED_PER_EFFORT + effort
}

/// `None` if the distances outgrew the kernel.
fn run_kernel(
    ground: &Ground,
    bounds: &Bounds,
    store: &mut Store,
    buffers: &mut Buffers,
) -> Option<Effort> {
    let (codes, limit) = (store.codes()?, bounds.limit);
    let (clutter, lowest) =
        (if bounds.flight.is_some() { 0 } else { clutter(ground) }, bounds.lowest());
    let level = !ground.has_diagonals() && bounds.seeds.iter().all(|seed| seed.distance == lowest);
    if let Some(ground) = ground.as_uniform_squares().filter(|_| level && clutter >= CORRIDORS_FROM)
    {
        corridors::flood(&ground, bounds.cells(), lowest, limit, codes, &mut buffers.corridors).ok()
    } else if clutter >= BUCKETS_FROM {
        Buckets::new(ground, codes, limit, &mut buffers.queue)
            .run(bounds.cells(), Job::up_to(limit))
            .ok()
    } else {
        bounds.wake(ground, codes.cells, &mut buffers.windows);
        buffers.windows.run(ground, codes, Job::up_to(limit)).ok()
    }
}

/// Makes exact the distances in `store`, which has the seeds and may be too high anywhere else.
fn finish(ground: &Ground, store: &mut Store, limit: Units, queue: &mut BucketQueue) -> Effort {
    for cell in ground.grid.cells().filter(|&cell| store.get(cell) < FAR) {
        queue.seed(cell, store.get(cell));
    }
    queue.start();
    spread_all(ground, store, queue, limit)
}

fn spread_all(ground: &Ground, store: &mut Store, queue: &mut BucketQueue, limit: Units) -> Effort {
    let mut effort = 0;
    let Ok(()) = spread::<Infallible>(ground, store, queue, limit, |_| {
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
    distances: &mut impl DistancesMut,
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

/// By a sample, how many sides in a hundred of the passable tiles are against an impassable one.
///
/// Windows pay for every turn that a route has to take, and the queues only for each tile.
pub(super) fn clutter(ground: &Ground) -> u32 {
    const SAMPLES: u64 = 256;
    /// 2⁶⁴ over the golden ratio: its multiples spread evenly and line up with no pattern.
    const SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;
    // The queues are quick only on squares, for agents of one tile.
    if ground.size() > 1 || !ground.is_squares() {
        return 0;
    }

    let cell_count = ground.grid.cell_count() as u64;
    let mut sides = 0;
    let mut closed = 0;
    for sample in 0..SAMPLES.min(cell_count / 16) {
        let cell = (((sample.wrapping_mul(SPREAD) >> 32) * cell_count) >> 32) as Cell;
        if !ground.is_passable(cell) {
            continue;
        }
        for direction in [0, 2, 4, 6] {
            sides += 1;
            closed += u32::from(!ground.is_passable(ground.grid.neighbor(cell, direction)));
        }
    }
    100 * closed / sides.max(1)
}
