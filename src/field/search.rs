//! Searches that keep nothing: the one route between two places, and the distances round some cells.
//!
//! A route is read off distances to its end by the very code that reads a field, so the two agree.

use std::ops::Range;

use bevy::{log::info_span, prelude::*};

use super::{
    Distance, PlacedGoal, Route,
    distance::{FAR, Units},
    explorer::Explorer,
    flood::{
        self, Bounds, Effort, Seed,
        buckets::Buckets,
        windows::{Job, Windows},
    },
    goals::Goals,
    ground::{Ground, Step},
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

/// A search that is under way.
pub(crate) struct Progress<'a> {
    pub(crate) distances: Lent<'a>,
    /// Every lower distance is exact, in the area that the search is aimed at or else everywhere. It is
    /// [`FAR`] when the search is over.
    pub(crate) horizon: Units,
    windows: Option<&'a Windows>,
}

impl Progress<'_> {
    pub(crate) fn is_over(&self) -> bool {
        self.horizon == FAR
    }

    /// Visits each cell whose distance is in `range`, in no set order.
    pub(super) fn each_within(
        &self,
        ground: &Ground,
        range: Range<Units>,
        mut visit: impl FnMut(Cell, Units),
    ) {
        let (&Lent::Narrow(top, cells), Some(windows)) = (&self.distances, self.windows) else {
            let all = ground.grid.cells().map(|cell| (cell, self.distances.get(cell)));
            return all
                .filter(|(_, distance)| range.contains(distance))
                .for_each(|(cell, distance)| visit(cell, distance));
        };

        let lowest = (top.0 - range.end).max(0) as Code + 1;
        let count = (top.0 - range.start) as Code + 1 - lowest;
        let is_within = |code: Code| code.wrapping_sub(lowest) < count;
        for run in windows.written_runs() {
            let codes = &cells[run.clone()];
            if codes.iter().fold(false, |any, &code| any | is_within(code)) {
                for (cell, &code) in run.zip(codes).filter(|&(_, &code)| is_within(code)) {
                    visit(cell as Cell, top.0 - Units::from(code));
                }
            }
        }
    }
}

/// Measures distances between the nearest of the passable `seeds` and ever further cells, until they are
/// at `limit` or the progress `is_enough`. It makes for the tiles of `aim`, which is on the board.
pub(crate) fn until(
    ground: &Ground,
    seeds: &[Cell],
    direction: Direction,
    aim: Option<IRect>,
    limit: Units,
    is_enough: &mut dyn FnMut(&Progress) -> bool,
) -> Effort {
    const FIRST_STRETCH: Effort = 500;
    /// Each stretch adds one part in this many to what has been done.
    const GROWTH: Effort = 6;
    let outward = direction == Direction::FromSeeds;
    let job = Job { outward, ..Job::up_to(limit.min(UNLIMITED)) };
    let top = Top::above(0);
    let mut effort = 0;

    let fits = Scratch::with(|Scratch { flood: buffers, blank, .. }| {
        let seeds: Vec<_> = seeds.iter().map(|&cell| Seed { cell, distance: 0 }).collect();
        let cells = blank.for_cells(ground.grid.cell_count());
        let windows = &mut buffers.windows;
        begin(ground, &seeds, aim, Codes { top, cells }, windows);

        let fits = loop {
            let job = Job { budget: FIRST_STRETCH + effort / GROWTH, ..job };
            let Ok(stretch) = windows.run(ground, Codes { top, cells }, job) else { break false };
            effort += stretch;

            let to_come = windows.highest_to_come();
            let horizon = if windows.is_done() { FAR } else { top.0 - Units::from(to_come) };
            let progress =
                Progress { distances: Lent::Narrow(top, cells), horizon, windows: Some(windows) };
            if is_enough(&progress) || windows.is_done() {
                break true;
            }
        };
        clear_windows(ground, windows, cells);
        fits
    });
    if !fits {
        let store = in_wide_distances(ground, seeds, job);
        is_enough(&Progress { distances: Lent::Stored(&store), horizon: FAR, windows: None });
    }
    effort
}

/// For distances that do not fit 32 bits.
fn in_wide_distances(ground: &Ground, seeds: &[Cell], job: Job) -> Store {
    let mut distances = vec![FAR; ground.grid.cell_count()];
    Explorer::with(ground.grid, |explorer| {
        seeds.iter().for_each(|&cell| explorer.start(cell, 0));
        while let Some(here) = explorer.next().filter(|here| here.distance <= job.limit) {
            distances[here.cell as usize] = here.distance;
            let offer =
                |step: Step| explorer.offer(here.cell, step.cell, here.distance + step.cost, || 0);
            if job.outward {
                ground.steps_from(here.cell, offer)
            } else {
                ground.steps_into(here.cell, offer)
            }
        }
    });
    Store::Wide(distances)
}

/// The route from `from` to the nearest cell within `limit` that is `wanted`.
pub(crate) fn to_nearest(
    ground: &Ground,
    from: Cell,
    limit: Units,
    mut wanted: impl FnMut(Cell) -> bool,
) -> Option<Route> {
    let mut looked_to = 0;
    let mut nearest = (FAR, from);
    until(ground, &[from], Direction::FromSeeds, None, limit, &mut |progress| {
        // A look takes time for all that has been reached.
        if progress.horizon > looked_to + looked_to / 2 {
            progress.each_within(ground, looked_to..progress.horizon, |cell, distance| {
                if (distance, cell) < nearest && wanted(cell) {
                    nearest = (distance, cell);
                }
            });
            looked_to = progress.horizon;
        }
        nearest.0 < FAR
    });

    let (distance, end) = nearest;
    Distance::known(distance)?;
    route(&ground.with_exact_goals(), from, &[ground.grid.tile(end).into()]).found
}

fn begin(
    ground: &Ground,
    seeds: &[Seed],
    aim: Option<IRect>,
    mut codes: Codes,
    windows: &mut Windows,
) {
    codes.write_seeds(seeds);
    windows.begin(ground.grid);
    if let Some(area) = aim {
        windows.aim_at(ground, area);
    }
    seeds.iter().for_each(|seed| windows.wake_cell(seed.cell, codes.cells[seed.cell as usize]));
}

/// Floods in the thread's own codes, and clears them after `read`. `None` if they are too few bits.
fn in_blank_codes(
    ground: &Ground,
    seeds: &[Seed],
    job: Job,
    Scratch { flood: buffers, blank, .. }: &mut Scratch,
    read: &mut dyn FnMut(&Lent),
) -> Option<Effort> {
    let top = Top::above(seeds.iter().map(|seed| seed.distance).min().unwrap_or(0));
    if seeds.iter().any(|seed| top.encode(seed.distance).is_none()) {
        return None;
    }
    let (cells, windows) = (blank.for_cells(ground.grid.cell_count()), &mut buffers.windows);
    let aim =
        job.target.map(|cell| ground.grid.tile(cell)).map(|tile| IRect { min: tile, max: tile });
    begin(ground, seeds, aim, Codes { top, cells }, windows);

    let is_cluttered = || !job.outward && flood::clutter(ground) >= flood::BUCKETS_FROM;
    let mut effort = windows.run(ground, Codes { top, cells }, Job { budget: SHORT_SEARCH, ..job });
    if let Ok(so_far) = effort
        && !windows.is_done()
        && !is_cluttered()
    {
        effort = windows.run(ground, Codes { top, cells }, job).map(|rest| so_far + rest);
    }

    let mut written = 0..0;
    if effort.is_ok() && !windows.is_done() {
        clear_windows(ground, windows, cells);
        Codes { top, cells }.write_seeds(seeds);
        let mut buckets = Buckets::new(ground, Codes { top, cells }, job.limit, &mut buffers.queue);
        effort = buckets.run(seeds.iter().map(|seed| seed.cell), job);
        written =
            buckets.written.start.min(buckets.written.end) as usize..buckets.written.end as usize;
    }
    if effort.is_ok() {
        read(&Lent::Narrow(top, cells));
    }
    clear_windows(ground, windows, cells);
    cells[written].fill(UNREACHED);
    effort.ok()
}

fn clear_windows(ground: &Ground, windows: &Windows, cells: &mut [Code]) {
    for corner in windows.woken_corners() {
        let rows = cells[corner as usize..].chunks_mut(ground.grid.stride() as usize);
        rows.take(WINDOW).for_each(|row| row[..WINDOW].fill(UNREACHED));
    }
}
