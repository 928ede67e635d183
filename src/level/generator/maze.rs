//! A depth-first maze, whose junctions are two steps apart in a straight line.

use bevy::prelude::*;

use super::{
    Random,
    canvas::{Canvas, thickness},
};
use crate::board::BoardShape;

pub(super) fn dig(size: IVec2, shape: BoardShape, loops: f32, random: &mut Random) -> Canvas {
    let odd_size = size.map(|side| side - 1 + side % 2);
    let mut maze = Canvas::solid(if shape == BoardShape::Squares { odd_size } else { size }, shape);
    let first = thickness(shape);
    dig_passages(&mut maze, first, random);
    open_dead_ends(&mut maze, first, loops, random);
    if maze.size() == size { maze } else { stretched(&maze, size) }
}

/// The way from a junction to the next.
#[derive(Clone, Copy)]
struct Passage {
    middle: IVec2,
    end: IVec2,
}

fn passages(maze: &Canvas, junction: IVec2) -> impl Iterator<Item = Passage> + Clone {
    maze.sides().map(move |side| {
        let middle = maze.past(junction, side);
        Passage { middle, end: maze.past(middle, side) }
    })
}

fn exits(maze: &Canvas, tile: IVec2) -> impl Iterator<Item = IVec2> {
    maze.shape().neighbors(tile).filter(|&next| maze.is_open(next))
}

fn dig_passages(maze: &mut Canvas, first: IVec2, random: &mut Random) {
    let mut trail = vec![first];
    maze.set(first, true);
    while let Some(&junction) = trail.last() {
        // On hexagons a passage can lie alongside another, which would make a loop.
        let is_new = |&Passage { middle, end }: &Passage| {
            maze.is_inner(end) && !maze.is_open(end) && exits(maze, middle).count() == 1
        };
        match random.pick(passages(maze, junction).filter(is_new)) {
            Some(Passage { middle, end }) => {
                maze.set(middle, true);
                maze.set(end, true);
                trail.push(end);
            }
            None => drop(trail.pop()),
        }
    }
}

fn open_dead_ends(maze: &mut Canvas, first: IVec2, share: f32, random: &mut Random) {
    let shape = maze.shape();
    let is_junction =
        |&tile: &IVec2| (shape.to_axial(tile) - shape.to_axial(first)) % 2 == IVec2::ZERO;
    for junction in maze.inner_tiles().filter(is_junction) {
        let leads_on = |&Passage { middle, end }: &Passage| {
            let is_beside_entry =
                exits(maze, junction).any(|it| shape.steps_apart(it, middle) <= 1);
            maze.is_open(end) && !is_beside_entry
        };
        if maze.is_open(junction)
            && exits(maze, junction).count() == 1
            && random.chance(share)
            && let Some(passage) = random.pick(passages(maze, junction).filter(leads_on))
        {
            maze.set(passage.middle, true);
        }
    }
}

/// Fills an even side by doubling a line of walls near the middle, so that the edge stays thin.
fn stretched(maze: &Canvas, size: IVec2) -> Canvas {
    let doubled = (maze.size() / 4 * 2).max(IVec2::splat(2));
    let extra = size - maze.size();
    maze.mapped(size, maze.shape(), |tile| IVec2::select(tile.cmpgt(doubled), tile - extra, tile))
}
