//! Floods that stay on a small part of the board, in time and memory for that part alone.

use super::{Bounds, Effort, spread_all, windows::Job};
use crate::{
    board::grid::{Cell, WINDOW},
    field::{
        distance::{FAR, STRAIGHT, Units},
        flight::Flight,
        ground::Ground,
        queue::BucketQueue,
        scratch::Scratch,
        store::{Codes, Distances, DistancesMut, PAGE, Store, Top, UNREACHED},
    },
};

/// Whether a flood within `bounds` is one for this module.
pub(super) fn suits(ground: &Ground, bounds: &Bounds) -> bool {
    /// Below one cell in this many, storing only those reached is smaller, and about as quick.
    const SPARSITY: u128 = 8;
    let reach = bounds.flight.map_or(bounds.limit, Flight::lowest) - bounds.lowest();
    let side = (2 * (reach / STRAIGHT).clamp(0, Units::from(u32::MAX)) + 1) as u128;
    let area = if ground.has_diagonals() { side * side } else { side * side / 2 + 1 };
    area * bounds.seeds.len() as u128 * SPARSITY < ground.grid.cell_count() as u128
        && bounds.flight.is_none_or(|flight| flight.near_threat().is_some())
}

/// `None` if it does not [suit](suits), or the distances do not fit 32 bits.
pub(super) fn flood(
    ground: &Ground,
    bounds: &Bounds,
    store: &mut Store,
    scratch: &mut Scratch,
) -> Option<Effort> {
    match bounds.flight {
        _ if !suits(ground, bounds) => None,
        Some(flight) => flee(ground, bounds, flight, store, &mut scratch.flood.queue),
        None => flood_and_copy(ground, bounds, store, scratch),
    }
}

/// The windows need a code for every cell, so they work in the thread's own.
fn flood_and_copy(
    ground: &Ground,
    bounds: &Bounds,
    store: &mut Store,
    scratch: &mut Scratch,
) -> Option<Effort> {
    let grid = ground.grid;
    let top = Top::above(bounds.lowest());
    top.encode(bounds.limit).or(bounds.seeds.is_empty().then_some(UNREACHED))?;
    let (cells, windows) = (scratch.blank.for_cells(grid.cell_count()), &mut scratch.flood.windows);
    Codes { top, cells }.write_seeds(&bounds.seeds);
    bounds.wake(ground, cells, windows);
    let effort = windows.run(ground, Codes { top, cells }, Job::up_to(bounds.limit));

    let mut paged = store.take_empty_pages(grid.cell_count(), top);
    paged.background = None;
    let (pages, _) = cells.as_chunks_mut::<PAGE>();
    for corner in windows.woken_corners() {
        for first in (0..WINDOW as Cell).map(|y| corner + y * grid.stride()) {
            for number in [first, first + WINDOW as Cell - 1].map(|cell| cell / PAGE as Cell) {
                let page = &mut pages[number as usize];
                if page.iter().fold(UNREACHED, |any, code| any | code) != UNREACHED {
                    paged.pages.insert(number, std::mem::take(page));
                }
            }
        }
    }
    *store = Store::Paged(paged);
    // Copying takes about as long as the flood.
    effort.ok().map(|effort| 2 * effort)
}

/// Beyond the reach of the threat every passable cell is equally safe, and is not stored.
fn flee(
    ground: &Ground,
    bounds: &Bounds,
    flight: Flight,
    store: &mut Store,
    queue: &mut BucketQueue,
) -> Option<Effort> {
    let top = Top::above(bounds.lowest());
    let safe = top.encode(flight.lowest())?;
    let is_exposed = |&cell: &Cell| flight.seed(cell) > flight.lowest() && ground.is_passable(cell);
    let exposed: Vec<_> = flight.near_threat()?.filter(is_exposed).collect();
    let mut paged = store.take_empty_pages(ground.grid.cell_count(), top);
    let (code, passable) = paged.background.get_or_insert_default();
    *code = safe;
    passable.update(ground);
    *store = Store::Paged(paged);

    exposed.iter().for_each(|&cell| store.set(cell, FAR));
    for &cell in &exposed {
        let mut best = flight.seed(cell);
        ground.steps_from(cell, |step| best = best.min(store.get(step.cell) + step.cost));
        if best <= bounds.limit {
            queue.seed(cell, best);
        }
    }
    bounds.seeds.iter().for_each(|seed| queue.seed(seed.cell, seed.distance));
    queue.start_lowering(store);
    // Each look at a page is a look in a hash table.
    Some(4 * spread_all(ground, store, queue, bounds.limit))
}
