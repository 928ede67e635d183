//! Errands among many stairs, and a window that moves over an endless world. Lower is better.

use std::time::Duration;

use bevy::prelude::*;
use bevy_gridflow::{board::Fence, prelude::*};

use crate::{
    app, boards,
    features::alternately,
    maps, memory,
    report::Report,
    support::{Map, median, time},
};

pub const STOREYS: i32 = 8;
pub const SIDE: i32 = 128;
const STAIRS: usize = 64;
const AGENTS: usize = 1000;
const TURNS: u32 = 200;

/// Eight parts of `map`: as one flat board of four by two, and as storeys with stairs.
pub fn flat_and_stacked(map: &Board) -> [Board; 2] {
    let terrain = |tile: IVec2| map.terrain(tile % map.size().as_ivec2()).unwrap_or_default();
    let flat = Board::from_fn(4 * SIDE as u32, 2 * SIDE as u32, terrain);

    let mut stacked = Board::new(SIDE as u32, SIDE as u32).with_storeys(STOREYS as u32);
    for storey in 0..STOREYS {
        let corner = ivec2(storey % 4, storey / 4) * SIDE;
        stacked.fill_with(stacked.bounds(storey), |tile| terrain(corner + tile.on_storey(0)));
    }
    let mut rng = fastrand::Rng::with_seed(1);
    while let count @ ..STAIRS = stacked.links().count() {
        let stairs = Link::stairs(
            ivec2(rng.i32(0..SIDE), rng.i32(0..SIDE)).on_storey(count as i32 % (STOREYS - 1)),
        );
        if !stacked.is_wall(stairs.start()) && !stacked.is_wall(stairs.end()) {
            stacked.add_link(stairs).expect("both ends are on the board");
        }
    }
    [flat, stacked]
}

pub fn measure(map: &Map, report: &mut Report) {
    for (kind, board) in [("bare", &map.board), ("patches", &boards::patched(&map.board))] {
        let boards = flat_and_stacked(board);
        for (edits, has_edits) in [("", false), ("_edits", true)] {
            let [flat, stacked] =
                alternately(3, |is_stacked| mean_turn(&boards[usize::from(is_stacked)], has_edits));
            report.ratio(
                "mean turn",
                stacked,
                format!("storeys_{kind}{edits}_over_flat"),
                stacked.div_duration_f64(flat),
            );
        }
    }
}

/// Each agent gets a new random destination on arrival. The first turn counts too.
fn mean_turn(board: &Board, has_edits: bool) -> Duration {
    let mut tiles = maps::largest_region(board);
    let mut rng = fastrand::Rng::with_seed(1);
    rng.shuffle(&mut tiles);
    let mut app = app::app_with(board.clone(), Movement::eight_way());
    app::turn(&mut app);
    for &[from, to] in tiles.as_chunks().0.iter().take(AGENTS) {
        app.world_mut().spawn((Tile(from), Destination::new(to)));
    }
    let places = tiles.clone();
    app.add_observer(move |arrival: On<AgentArrived>, mut commands: Commands| {
        commands.entity(arrival.entity).insert(Destination::new(places[rng.usize(..places.len())]));
    });

    let first = app::turn(&mut app);
    let later = match has_edits {
        true => crate::features::edited_turns(&mut app, &tiles, TURNS),
        false => (0..TURNS).map(|_| app::turn(&mut app)).sum::<Duration>() / TURNS,
    };
    first / TURNS + later
}

/// Moves a window of 512² by 32 tiles, over the map with patches repeated without end, a million tiles from
/// the origin. Each new block of 32² gets a link and a fence.
pub fn measure_window(map: &Map, report: &mut Report) {
    const MOVES: usize = 10_000;
    const STEP: i32 = 32;
    let world = boards::patched(&map.board);
    let size = world.size().as_ivec2();
    // The rim is cleared, or a walled map's copies would not be joined.
    let terrain = |tile: IVec2| {
        let within = tile.rem_euclid(size);
        world.terrain(within).filter(|_| within.min_element() > 0).unwrap_or_default()
    };
    let load = |board: &mut Board, area: IRect| {
        board.fill_with(area, terrain);
        for corner in (area.min.y..area.max.y).step_by(STEP as usize).map(|y| area.min.with_y(y)) {
            board.add_link(Link::two_way(corner + 3, corner + 20)).expect("it is on the board");
            board
                .add_fence(Fence::two_way(corner + 9, corner + ivec2(10, 9)))
                .expect("it is on the board");
        }
    };

    let mut board = Board::new(512, 512).with_origin(IVec2::splat(1_000_000));
    board.fill_with(board.bounds(0), terrain);
    let mut field = Field::new(Movement::eight_way());
    let (mut moves, mut floods, mut megabytes) =
        (Vec::with_capacity(MOVES), Vec::with_capacity(MOVES), None);
    for index in 0..MOVES {
        let IRect { min, max } = board.bounds(0);
        let bounds = IRect { min: min + IVec2::X * STEP, max: max + IVec2::X * STEP };
        field.set_goals([ivec2(bounds.center().x, bounds.center().y / size.y * size.y)
            .clamp(bounds.min, bounds.max)]);
        moves.push(time(|| {
            board.set_bounds(bounds, Terrain::FLOOR).expect("it is within the limits");
            load(&mut board, IRect { min: min.with_x(max.x + 1), ..bounds });
            field.update(&board);
        }));
        floods.push(time(|| field.flood(&board)));
        megabytes =
            megabytes.or_else(|| memory::megabytes("VmRSS:").filter(|_| index == MOVES / 100));
    }

    let (moved, flood) = (median(moves), median(floods));
    report.ratio(
        "moving the window, and its field",
        moved,
        "window_move_over_flood",
        moved.div_duration_f64(flood),
    );
    if let Some((then, now)) = megabytes.zip(memory::megabytes("VmRSS:")) {
        println!("  memory grew by {:.2} MB over {MOVES} moves", now - then);
    }
}
