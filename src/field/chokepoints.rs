//! The tiles that every route from a start to the goals must pass.
//!
//! Those are the start's dominators in the graph of reversed steps, rooted at a node that leads to
//! every goal. One-way links make that graph directed, so articulation points would not do. The
//! dominators come from the Semi-NCA algorithm (Georgiadis, Tarjan and Werneck, 2006).

use bevy::prelude::*;

use super::{Field, Movement, distance::FAR, goals::Goals, ground::Ground};
use crate::{
    board::{Board, Obstacle, grid::Cell},
    sort,
};

/// A cell's place in the order of a depth-first search.
type Number = u32;

/// The number of the node that leads to every goal, and of cells that the search did not reach.
const ROOT: Number = 0;

#[derive(Clone, Copy)]
struct Node {
    cell: Cell,
    /// The parent in the search, until it is replaced by the immediate dominator.
    dominator: Number,
    semidominator: Number,
    /// A link up the search tree that is shortened as it is used.
    ancestor: Number,
    /// The least semidominator on the way to `ancestor`.
    least: Number,
}

pub(super) fn find(
    board: &Board,
    movement: &Movement,
    goals: &Goals,
    starts: impl Iterator<Item = IVec2>,
) -> Vec<IVec2> {
    let ground = Ground::new(board, movement).for_connectivity();
    let (numbers, mut nodes) = search(&ground, goals);
    find_dominators(&ground, goals, &numbers, &mut nodes);

    let mut tiles = Vec::new();
    let mut listed = vec![false; nodes.len()];
    for cell in starts.filter_map(|tile| ground.grid.cell(tile)) {
        let mut number = numbers[cell as usize];
        while number != ROOT && !std::mem::replace(&mut listed[number as usize], true) {
            tiles.push(ground.grid.tile(nodes[number as usize].cell));
            number = nodes[number as usize].dominator;
        }
    }
    sort::by_key(&mut tiles, |tile| [-i64::from(tile.y), tile.x.into()]);
    tiles
}

/// A wall closes several of a large agent's cells at once, which dominators cannot tell of.
pub(super) fn find_by_trial(
    field: &Field,
    board: &Board,
    starts: impl Iterator<Item = IVec2>,
) -> Vec<IVec2> {
    let (starts, size): (Vec<_>, _) = (starts.collect(), field.movement().size());
    let routes = starts.iter().filter_map(|&start| field.route(board, start));
    let walked = routes.flat_map(|route| route.tiles().to_vec());
    // A diagonal also needs the tiles beside it.
    let near = walked.flat_map(|tile| Obstacle::new(size + 2, size + 2).footprint(tile - 1));
    let mut tiles: Vec<_> = near.filter(|&tile| board.contains(tile)).collect();
    sort::by_key(&mut tiles, |tile| [-i64::from(tile.y), tile.x.into()]);
    tiles.dedup();
    tiles.retain(|&tile| {
        let preview = field.preview(board, Obstacle::default(), tile);
        starts.iter().any(|&start| preview.cuts_off(start))
    });
    tiles
}

/// Numbers the cells that have a route, depth first from the goals.
fn search(ground: &Ground, goals: &Goals) -> (Vec<Number>, Vec<Node>) {
    let node = |cell, number, parent| Node {
        cell,
        dominator: parent,
        semidominator: number,
        ancestor: parent,
        least: number,
    };
    let mut numbers = vec![ROOT; ground.grid.cell_count()];
    let mut nodes = vec![node(0, ROOT, ROOT)];
    let mut stack = Vec::new();
    goals.seeds(ground, &mut |cell, _| stack.push((cell, ROOT)));
    while let Some((cell, parent)) = stack.pop() {
        if numbers[cell as usize] == ROOT {
            let number = nodes.len() as Number;
            numbers[cell as usize] = number;
            nodes.push(node(cell, number, parent));
            ground.steps_into(cell, |step| {
                if numbers[step.cell as usize] == ROOT {
                    stack.push((step.cell, number));
                }
            });
        }
    }
    (numbers, nodes)
}

fn find_dominators(ground: &Ground, goals: &Goals, numbers: &[Number], nodes: &mut [Node]) {
    let mut trail = Vec::new();
    for number in (1..nodes.len()).rev() {
        let cell = nodes[number].cell;
        let mut least = if goals.seed(ground, cell) < FAR { ROOT } else { number as Number };
        ground.steps_from(cell, |step| {
            let other = numbers[step.cell as usize];
            if other != ROOT {
                least = least.min(least_above(nodes, other, number as Number, &mut trail));
            }
        });
        (nodes[number].semidominator, nodes[number].least) = (least, least);
    }
    for number in 1..nodes.len() {
        while nodes[number].dominator > nodes[number].semidominator {
            nodes[number].dominator = nodes[nodes[number].dominator as usize].dominator;
        }
    }
}

/// The least semidominator of `start` and those of its ancestors that are numbered above `floor`.
fn least_above(nodes: &mut [Node], start: Number, floor: Number, trail: &mut Vec<usize>) -> Number {
    let mut top = start as usize;
    while nodes[top].ancestor > floor {
        trail.push(top);
        top = nodes[top].ancestor as usize;
    }
    while let Some(below) = trail.pop() {
        nodes[below].least = nodes[below].least.min(nodes[top].least);
        nodes[below].ancestor = nodes[top].ancestor;
        top = below;
    }
    nodes[start as usize].least
}
