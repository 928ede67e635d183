//! Searches that keep nothing: the one route between two places, and the distances round some cells.
//!
//! A route is read off distances to its end by the very code that reads a field, so the two agree.

use bevy::log::info_span;

use super::{
    Distance, PlacedGoal, Route,
    distance::{FAR, Units},
    flood::{
        self, Bounds, Effort, Seed,
        buckets::Buckets,
        windows::{Job, Windows},
    },
    goals::Goals,
    ground::{Ground, kernels::Unpatched},
    guide::FieldGuide,
    scratch::Scratch,
    state::UNLIMITED,
    store::{Code, Codes, Distances, Store, Top, UNREACHED},
};
use crate::board::grid::{Cell, WINDOW};

/// A search that takes more than this is worth a look at how cluttered the board is.
const SHORT_SEARCH: Effort = 20_000;
/// Reading one step of a route.
const STEP_EFFORT: Effort = 30;

/// What a search found, and what that took.
pub(crate) struct Searched<T> {
    pub(crate) found: T,
    pub(crate) effort: Effort,
}

/// The distances of a search, for as long as it lends them.
pub(crate) enum Lent<'a> {
    Narrow(Top, &'a [Code]),
    Stored(&'a Store),
}

impl Distances for Lent<'_> {
    #[inline(always)]
    fn get(&self, cell: Cell) -> Units {
        match self {
            Self::Narrow(top, cells) => top.decode(cells[cell as usize]),
            Self::Stored(store) => store.get(cell),
        }
    }
}

/// The route that an agent on `from` walks on a field of `goals`. From an
/// impassable cell, it starts with the best step off.
pub(crate) fn route(ground: &Ground, from: Cell, goals: &[PlacedGoal]) -> Searched<Option<Route>> {
    let target = Some(from).filter(|&from| ground.is_passable(from));
    let mut found = None;
    let effort = toward(ground, target, 0, goals, &mut |guide| found = guide.route_from(from));
    Searched { effort: effort + found.as_ref().map_or(0, Route::steps) * STEP_EFFORT, found }
}

/// The length of that route, from a passable cell.
pub(super) fn distance(ground: &Ground, from: Cell, goal: PlacedGoal) -> Option<Distance> {
    let mut distance = FAR;
    toward(ground, Some(from), 0, &[goal], &mut |guide| distance = guide.distance(from));
    Distance::known(distance)
}

/// The best of `goals` that an agent on `cell` is at.
pub(crate) fn goal_at(ground: &Ground, cell: Cell, goals: &[PlacedGoal]) -> Option<PlacedGoal> {
    Goals::best_of(ground, goals, cell)
}

/// Lends `read` distances to `goals`. They are exact on every route from `target` that is at most
/// `slack` longer than the shortest, and elsewhere may be too high. With no target, all are exact.
pub(crate) fn toward(
    ground: &Ground,
    target: Option<Cell>,
    slack: Units,
    goals: &[PlacedGoal],
    read: &mut dyn FnMut(&FieldGuide<Lent>),
) -> Effort {
    let _span = info_span!("search").entered();
    let goals = &Goals::on(ground, goals);
    let mut seeds = Vec::new();
    goals.seeds(ground, &mut |cell, distance| seeds.push(Seed { cell, distance }));

    let mut read = |distances: &Lent| {
        let ground = *ground;
        let limit = UNLIMITED;
        read(&FieldGuide { ground, distances, goals, limit, is_flight: false, uniform: None });
    };
    Scratch::with(|scratch| {
        let job = Job { target, slack, ..Job::up_to(UNLIMITED) };
        in_blank_codes(ground, &seeds, job, scratch, &mut read).unwrap_or_else(|| {
            let mut store = Store::default();
            let bounds = Bounds::new(ground, goals, None, UNLIMITED);
            let effort = flood::flood(ground, &bounds, &mut store, scratch);
            read(&Lent::Stored(&store));
            effort
        })
    })
}

/// Which way distances are measured.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    ToSeeds,
    FromSeeds,
}

/// Lends `read` the distances, up to `limit`, between the nearest of the passable `seeds` and every
/// cell. `None` if they do not fit 32 bits.
pub(crate) fn around(
    ground: &Ground,
    seeds: &[Cell],
    direction: Direction,
    limit: Units,
    read: &mut dyn FnMut(&Lent),
) -> Option<Effort> {
    let job = Job { outward: direction == Direction::FromSeeds, ..Job::up_to(limit.min(FAR - 1)) };
    let seeds: Vec<_> = seeds.iter().map(|&cell| Seed { cell, distance: 0 }).collect();
    Scratch::with(|scratch| in_blank_codes(ground, &seeds, job, scratch, read))
}

/// Floods in the thread's own codes, and clears them after `read`. `None` if no kernel can.
fn in_blank_codes(
    ground: &Ground,
    seeds: &[Seed],
    job: Job,
    Scratch { flood: buffers, blank, .. }: &mut Scratch,
    read: &mut dyn FnMut(&Lent),
) -> Option<Effort> {
    let top = Top::above(seeds.iter().map(|seed| seed.distance).min().unwrap_or(0));
    let fits = seeds.iter().all(|seed| top.encode(seed.distance).is_some());
    let ground = ground.as_unpatched().filter(|it| fits && Windows::suit(it))?;
    let (cells, windows) = (blank.for_cells(ground.grid.cell_count()), &mut buffers.windows);
    Codes { top, cells }.write_seeds(seeds);
    windows.begin(ground.grid);
    seeds.iter().for_each(|seed| windows.wake_cell(seed.cell, cells[seed.cell as usize]));
    let is_cluttered = || !job.outward && flood::clutter(&ground) >= flood::BUCKETS_FROM;
    let mut effort =
        windows.run(&ground, Codes { top, cells }, Job { budget: SHORT_SEARCH, ..job });
    if let Ok(so_far) = effort
        && !windows.is_done()
        && !is_cluttered()
    {
        effort = windows.run(&ground, Codes { top, cells }, job).map(|rest| so_far + rest);
    }

    let mut written = 0..0;
    if effort.is_ok() && !windows.is_done() {
        clear_windows(&ground, windows, cells);
        Codes { top, cells }.write_seeds(seeds);
        let mut buckets =
            Buckets::new(&ground, Codes { top, cells }, job.limit, &mut buffers.queue);
        effort = buckets.run(seeds.iter().map(|seed| seed.cell), job);
        written =
            buckets.written.start.min(buckets.written.end) as usize..buckets.written.end as usize;
    }
    if effort.is_ok() {
        read(&Lent::Narrow(top, cells));
    }
    clear_windows(&ground, windows, cells);
    cells[written].fill(UNREACHED);
    effort.ok()
}

fn clear_windows(ground: &Unpatched, windows: &Windows, cells: &mut [Code]) {
    for corner in windows.woken_corners() {
        let rows = cells[corner as usize..].chunks_mut(ground.grid.stride() as usize);
        rows.take(WINDOW).for_each(|row| row[..WINDOW].fill(UNREACHED));
    }
}
