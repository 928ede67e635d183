//! Floods on hexagons and diamonds, among fences, and for large agents.

use std::{collections::HashMap, time::Duration};

use bevy::prelude::*;
use bevy_gridflow::{
    board::{Fence, Stagger},
    prelude::*,
};
use pathfinding::prelude::dijkstra_all;

use crate::{
    boards::{movements, patched},
    report::Report,
    support::{Map, median, time, typical},
};

/// In the board with many fences, one tile in this many has one.
const TILES_PER_FENCE: usize = 100;

pub fn measure(map: &Map, plain: Duration, with_peers: bool, report: &mut Report) {
    for (kind, board) in [("bare", map.board.clone()), ("patches", patched(&map.board))] {
        for (lines, stagger) in [("pointy", Stagger::OddRows), ("flat", Stagger::OddColumns)] {
            let board = board.clone().with_shape(BoardShape::Hexagons(stagger));
            let mut field = map.field(Movement::default());
            let flood = typical(|| field.flood(&board));
            report.versus("", flood, format!("hexagons_{lines}_{kind}_vs_plain"), plain);
            if with_peers {
                let theirs = time_peer(&board, &field, map.goal());
                report.versus("", flood, format!("hexagons_{lines}_{kind}_vs_pathfinding"), theirs);
            }
        }
        measure_fences_and_sizes(map, &board, kind, report);
    }
    // Cell for cell, a map falls apart on diamonds, so they get one with nothing in it.
    let open = Board::new(map.board.width(), map.board.height());
    let diamonds = open.clone().with_shape(BoardShape::Diamonds(Stagger::OddRows));
    let field = map.field(Movement::default());
    let [squares, diamonds] = alternately([(&open, field.clone()), (&diamonds, field)]);
    report.ratio("", diamonds, "open_diamonds_over_squares", diamonds.div_duration_f64(squares));
}

/// These ratios are our time over that of the same flood without, so lower is better.
fn measure_fences_and_sizes(map: &Map, board: &Board, kind: &str, report: &mut Report) {
    let tiles = map.reachable();
    let fenced = |count| {
        let mut board = board.clone();
        let fences = tiles.iter().map(|&tile| Fence::two_way(tile, tile + IVec2::X));
        let added = fences.filter(|&fence| board.add_fence(fence).is_ok()).take(count).count();
        assert_eq!(added, count);
        board
    };
    let (one, many) = (fenced(1), fenced(tiles.len() / TILES_PER_FENCE));
    for (ways, movement) in movements() {
        let small = map.field(movement.clone());
        let mut large = map.field(movement.with_size(2));
        let reached = |field: &mut Field| {
            field.flood(board);
            board.tiles().filter(|&tile| field.distance(tile).is_some()).count()
        };
        // A flood that a cart's size cuts short would flatter us.
        let carts_get_about = tiles.iter().take(20).any(|&goal| {
            large.set_goals([goal]);
            2 * reached(&mut large) > tiles.len()
        });
        let [without, one, many, large] = alternately([
            (board, small.clone()),
            (&one, small.clone()),
            (&many, small),
            (board, large),
        ]);
        let large = carts_get_about.then_some(("large", large));
        for (what, with) in [("one_fence", one), ("many_fences", many)].into_iter().chain(large) {
            let name = format!("{what}{ways}_{kind}_over_flood");
            report.ratio("", with, name, with.div_duration_f64(without));
        }
    }
}

/// The median time of each flood. A shared machine's speed drifts, so they take turns.
fn alternately<const N: usize>(mut floods: [(&Board, Field); N]) -> [Duration; N] {
    let round = |_| floods.each_mut().map(|(board, field)| time(|| field.flood(board)));
    let rounds: Vec<_> = (0..15).map(round).collect();
    std::array::from_fn(|index| median(rounds.iter().map(|round| round[index]).collect()))
}

/// The time of `pathfinding` on a flat array with a rim. It must agree with `field` on every tile.
fn time_peer(board: &Board, field: &Field, goal: IVec2) -> Duration {
    let (size, shape) = (board.size().as_ivec2(), board.shape());
    let index = |tile: IVec2| (tile.y + 1) * (size.x + 2) + tile.x + 1;
    let padded = (-1..=size.y).flat_map(|y| (-1..=size.x).map(move |x| IVec2::new(x, y)));
    let cost = |tile| board.terrain(tile).and_then(|it| field.movement().cost(it)).unwrap_or(0);
    let cells: Vec<_> = padded.map(|tile| (cost(tile), tile.x & 1 | (tile.y & 1) << 1)).collect();
    let offsets = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
        .map(|tile| shape.neighbors(tile).map(|to| index(to) - index(tile)).collect::<Vec<_>>());

    let steps_into = |&at: &i32| {
        let (cost, parity) = cells[at as usize];
        let neighbors = offsets[parity as usize].iter().map(move |offset| at + offset);
        neighbors.filter(|&it| cells[it as usize].0 != 0).map(move |it| (it, u32::from(cost)))
    };
    let mut reached = HashMap::new();
    let taken = time(|| reached = dijkstra_all(&index(goal), steps_into));
    for tile in board.tiles().filter(|&tile| tile != goal) {
        let theirs = reached.get(&index(tile)).map(|&(_, distance)| i64::from(distance));
        assert_eq!(field.distance(tile).and_then(Distance::whole_tiles), theirs, "at {tile}");
    }
    taken
}
