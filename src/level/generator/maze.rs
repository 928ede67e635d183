//! A depth-first maze, whose junctions are the tiles with odd coordinates.

use bevy::prelude::*;

use super::{
    Random,
    canvas::{Canvas, STEPS},
};

pub(super) fn dig(size: IVec2, loops: f32, random: &mut Random) -> Canvas {
    let mut maze = Canvas::solid(size.map(|side| side - 1 + side % 2));
    dig_passages(&mut maze, random);
    open_dead_ends(&mut maze, loops, random);
    if maze.size() == size { maze } else { stretched(&maze, size) }
}

fn dig_passages(maze: &mut Canvas, random: &mut Random) {
    let mut trail = vec![IVec2::ONE];
    maze.set(IVec2::ONE, true);
    while let Some(&tile) = trail.last() {
        let ahead = STEPS.into_iter().map(|step| tile + 2 * step);
        match random.pick(ahead.filter(|&next| maze.is_inner(next) && !maze.is_open(next))) {
            Some(next) => {
                maze.open_between(tile, next);
                trail.push(next);
            }
            None => drop(trail.pop()),
        }
    }
}

fn open_dead_ends(maze: &mut Canvas, share: f32, random: &mut Random) {
    for tile in maze.inner_tiles().filter(|tile| tile.x % 2 == 1 && tile.y % 2 == 1) {
        let walls = STEPS.into_iter().filter(|&step| !maze.is_open(tile + step));
        if walls.clone().count() == 3
            && random.chance(share)
            && let Some(step) = random.pick(walls.filter(|&step| maze.is_inner(tile + 2 * step)))
        {
            maze.set(tile + step, true);
        }
    }
}

/// Fills an even side by doubling a line of walls near the middle, so that the edge stays thin.
fn stretched(maze: &Canvas, size: IVec2) -> Canvas {
    let doubled = (maze.size() / 4 * 2).max(IVec2::splat(2));
    let extra = size - maze.size();
    let mut canvas = Canvas::solid(size);
    for tile in canvas.inner_tiles() {
        canvas.set(tile, maze.is_open(IVec2::select(tile.cmpgt(doubled), tile - extra, tile)));
    }
    canvas
}
