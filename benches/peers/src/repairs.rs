//! Repairs, each timed from the edit to the updated field, beside a flood of the same field.

use std::time::Duration;

use bevy_gridflow::prelude::*;

use crate::{
    boards,
    report::Report,
    support::{Map, median, time, typical},
};

const EDITS: usize = 2000;

pub fn measure(map: &Map, report: &mut Report) {
    for (ways, movement) in boards::movements() {
        for (kind, board) in [("bare", map.board.clone()), ("patches", boards::patched(&map.board))]
        {
            measure_on(map, board, movement.clone(), &format!("repair{ways}_{kind}"), report);
        }
    }
}

fn measure_on(map: &Map, mut board: Board, movement: Movement, name: &str, report: &mut Report) {
    let (mut field, tiles) = (map.field(movement), map.reachable());
    let flood = typical(|| field.flood(&board));
    let mut times = Vec::with_capacity(EDITS);
    for &tile in tiles.iter().cycle().take(EDITS / 2) {
        for terrain in [Terrain::WALL, board.terrain(tile).unwrap_or_default()] {
            times.push(time(|| {
                board.set(tile, terrain);
                field.update(&board)
            }));
        }
    }
    if times.is_empty() {
        return;
    }
    // Walls that stay, so that the check cannot pass by every edit being undone.
    for &tile in tiles.iter().take(50) {
        board.set(tile, Terrain::WALL);
        field.update(&board);
    }
    let mut flooded = field.clone();
    flooded.flood(&board);
    assert!(board.tiles().all(|tile| field.distance(tile) == flooded.distance(tile)));

    let mean = times.iter().sum::<Duration>() / times.len() as u32;
    let worst = times.iter().copied().max().unwrap_or_default();
    for (which, time) in [("median", median(times)), ("mean", mean), ("worst", worst)] {
        report.versus("", time, format!("{name}_{which}_vs_flood"), flood);
    }
}
