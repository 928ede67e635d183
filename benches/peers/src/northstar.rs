//! Routes for 1,000 agents, beside bevy_northstar.

use bevy::prelude::*;
use bevy_gridflow::prelude::*;
use bevy_northstar::{
    CardinalIsoGrid,
    nav::Portal,
    prelude::{CardinalGrid, GridSettingsBuilder, Nav, PathfindArgs, PathfindMode},
};

use peak_alloc::PeakAlloc;

use crate::{
    maps,
    report::Report,
    storeys::{self, SIDE, STOREYS},
    support::{Map, median, time},
};

/// Counts what the two crates allocate, which the system's figures would blur.
#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

const AGENTS: usize = 1000;
const EDITS: usize = 3;
const CHUNK_SIZE: u32 = 32;

/// One edit, and then a new route to one goal for each agent.
pub fn measure(map: &Map, report: &mut Report) {
    let (mut board, mut field, tiles) =
        (map.board.clone(), map.field(Movement::four_way()), map.reachable());
    field.update(&board);
    let Some((starts, edits)) = tiles.split_at_checked(AGENTS) else { return };

    let mut grid = unbuilt_grid(&board);
    report.time("bevy_northstar, first build", time(|| grid.build()));

    let (mut their_times, mut our_times) = (Vec::new(), Vec::new());
    let (mut their_steps, mut our_steps, mut missed) = (0, 0, 0);
    for &edit in edits.iter().take(EDITS) {
        let (mut theirs, mut ours) = (Vec::new(), Vec::new());
        their_times.push(time(|| {
            grid.set_nav(position(edit), Nav::Impassable);
            grid.build();
            let find = |&start| {
                grid.pathfind(&mut PathfindArgs::new(position(start), position(map.goal())))
            };
            theirs.extend(starts.iter().map(find));
        }));
        // Our agents need only their next step, but whole routes are what the peer gives.
        our_times.push(time(|| {
            board.set(edit, Terrain::WALL);
            field.update(&board);
            ours.extend(starts.iter().map(|&start| field.route(&board, start)));
        }));
        for (theirs, ours) in theirs.iter().zip(&ours) {
            match (theirs, ours) {
                (Some(theirs), Some(ours)) => {
                    (their_steps, our_steps) =
                        (their_steps + theirs.len(), our_steps + ours.steps())
                }
                (None, Some(_)) => missed += 1,
                (theirs, None) => {
                    assert!(theirs.is_none(), "the peer found a route where we have none")
                }
            }
        }
    }
    let theirs = median(their_times);
    report.time("bevy_northstar, an edit and 1,000 routes", theirs);
    report.versus("an edit and 1,000 routes", median(our_times), "reroute_vs_northstar", theirs);
    println!(
        "  its routes are {:.3} times as long, and it missed {missed}",
        their_steps as f64 / our_steps as f64
    );
}

/// A route for each of 1,000 agents to a far goal of its own, which is the case that the peer is for.
pub fn measure_far_goals(map: &Map, report: &mut Report) {
    let (board, tiles) = (&map.board, map.reachable());
    let Some(ends) = tiles.get(..2 * AGENTS) else { return };
    let (pairs, _) = ends.as_chunks::<2>();

    let allocated = || ALLOCATOR.current_usage() as f64 / 1e6;
    let find_ours = || {
        let (before, board, mut pathfinder, mut ours) =
            (allocated(), board.clone(), Pathfinder::default(), Vec::new());
        let setup = time(|| pathfinder.can_reach(&board, tiles[0], tiles[1]));
        let routes = time(|| {
            ours.extend(pairs.iter().map(|&[from, to]| pathfinder.route(&board, from, to)))
        });
        (setup, routes, allocated() - before, ours)
    };
    // On a new thread, so that its working memory is counted too.
    let (our_setup, our_time, our_memory, ours) =
        std::thread::scope(|scope| scope.spawn(find_ours).join()).expect("a search does not panic");
    report.time(&format!("far goals: our setup; {our_memory:.1} MB with routes"), our_setup);

    let before = allocated();
    let mut grid = unbuilt_grid(board);
    let their_setup = time(|| grid.build());
    for (name, mode) in [("refined", PathfindMode::Refined), ("coarse", PathfindMode::Coarse)] {
        let find = |&[from, to]: &[IVec2; 2]| {
            grid.pathfind(&mut PathfindArgs::new(position(from), position(to)).mode(mode))
        };
        let mut theirs = Vec::new();
        let their_time = time(|| theirs.extend(pairs.iter().map(find)));
        let their_memory = allocated() - before;
        let both: Vec<_> = theirs
            .iter()
            .zip(&ours)
            .filter_map(|(theirs, ours)| Some([theirs.as_ref()?.len(), ours.as_ref()?.steps()]))
            .collect();
        let [their_steps, our_steps] =
            [0, 1].map(|side| both.iter().map(|steps| steps[side]).sum::<usize>() as f64);
        let what = format!("{name}: {their_memory:.1} MB, missed {}", AGENTS - both.len());
        report.versus(
            "1,000 routes",
            our_time,
            format!("far_goals_vs_northstar_{name}"),
            their_time,
        );
        report.ratio(
            &what,
            their_time,
            format!("northstar_{name}_length_over_ours"),
            their_steps / our_steps,
        );
        report.ratio(
            "its setup",
            their_setup,
            format!("northstar_{name}_memory_over_ours"),
            their_memory / our_memory,
        );
    }
}

/// The same on eight storeys with stairs, which are the peer's portals.
pub fn measure_storeys(map: &Map, report: &mut Report) {
    // Its layers touch, so every other one is left solid.
    let layered = |tile: IVec2| tile.to_3d().as_uvec3() * uvec3(1, 1, 2);
    let [_, board] = storeys::flat_and_stacked(&map.board);
    let mut tiles = maps::largest_region(&board);
    fastrand::Rng::with_seed(1).shuffle(&mut tiles);
    let Some(pairs) = tiles.as_chunks::<2>().0.get(..AGENTS) else { return };

    let mut pathfinder = Pathfinder::default();
    pathfinder.can_reach(&board, tiles[0], tiles[1]);
    let mut ours = Vec::new();
    let our_time =
        time(|| ours.extend(pairs.iter().map(|&[from, to]| pathfinder.route(&board, from, to))));

    let settings = GridSettingsBuilder::new_3d(SIDE as u32, SIDE as u32, 2 * STOREYS as u32);
    let mut grid = CardinalIsoGrid::new(
        &settings.chunk_size(CHUNK_SIZE).chunk_depth(2).default_impassable().build(),
    );
    board
        .tiles()
        .filter(|&tile| !board.is_wall(tile))
        .for_each(|tile| grid.set_nav(layered(tile), Nav::Passable(1)));
    for link in board.links() {
        grid.set_nav(layered(link.start()), Nav::Portal(Portal::to(layered(link.end()), 1, false)));
    }
    grid.build();

    // Its default mode ran out of memory while it smoothed a route between layers.
    for (name, mode) in [("a_star", PathfindMode::AStar), ("coarse", PathfindMode::Coarse)] {
        let find = |&[from, to]: &[IVec2; 2]| {
            grid.pathfind(&mut PathfindArgs::new(layered(from), layered(to)).mode(mode))
        };
        let mut theirs = Vec::new();
        let their_time = time(|| theirs.extend(pairs.iter().map(find)));
        let both: Vec<_> = theirs
            .iter()
            .zip(&ours)
            .filter_map(|(theirs, ours)| Some([theirs.as_ref()?.len(), ours.as_ref()?.steps()]))
            .collect();
        let [their_steps, our_steps] =
            [0, 1].map(|side| both.iter().map(|steps| steps[side]).sum::<usize>() as f64);
        report.versus(
            "1,000 routes on storeys",
            our_time,
            format!("storeys_vs_northstar_{name}"),
            their_time,
        );
        let what = format!("{name}: missed {}", AGENTS - both.len());
        report.ratio(
            &what,
            their_time,
            format!("storeys_northstar_{name}_length_over_ours"),
            their_steps / our_steps,
        );
    }
}

fn position(tile: IVec2) -> UVec3 {
    tile.as_uvec2().extend(0)
}

fn unbuilt_grid(board: &Board) -> CardinalGrid {
    let settings =
        GridSettingsBuilder::new_2d(board.width(), board.height()).chunk_size(CHUNK_SIZE).build();
    let mut grid = CardinalGrid::new(&settings);
    for tile in board.tiles().filter(|&tile| board.terrain(tile) != Some(Terrain::FLOOR)) {
        grid.set_nav(position(tile), Nav::Impassable);
    }
    grid
}
