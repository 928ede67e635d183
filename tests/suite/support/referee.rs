//! Checks one turn of solid agents from nothing but where they were and where they are.

use std::collections::HashMap;

use bevy::prelude::*;

/// Describes the first collision between moves that are given as `[from, to]`.
///
/// Agents that stay on a tile which they already shared do not collide.
pub fn collision(moves: &[[IVec2; 2]]) -> Option<String> {
    let mut arrivals = HashMap::new();
    let mut steps = HashMap::new();
    for (agent, &[from, to]) in moves.iter().enumerate() {
        if let Some(other) = arrivals.insert(to, agent)
            && (from != to || moves[other][0] != to)
        {
            return Some(format!("agents {other} and {agent} are both on {to}"));
        }
        if from != to {
            steps.insert([from, to], agent);
        }
    }
    moves.iter().enumerate().find_map(|(agent, &[from, to])| {
        let (one, other) = (from.with_x(to.x), from.with_y(to.y));
        let diagonal = (to - from).abs() == IVec2::ONE;
        let crossing = steps.get(&[one, other]).or(steps.get(&[other, one])).filter(|_| diagonal);
        let met = steps.get(&[to, from]).or(crossing)?;
        Some(format!("agent {agent} passes through agent {met} between {from} and {to}"))
    })
}

/// As [`collision`], for agents that each have a size too.
///
/// A large one enters no tile that another ends on, and does not trade tiles with one.
#[allow(dead_code, reason = "the benchmarks share this file")]
pub fn collision_of_sizes(moves: &[([IVec2; 2], u32)]) -> Option<String> {
    let area = |tile: IVec2, size: u32| IRect { min: tile, max: tile + (size as i32 - 1) };
    let enters = |&([from, to], size): &([IVec2; 2], u32), other: IRect| {
        let mut tiles = (0..size * size).map(|at| to + uvec2(at % size, at / size).as_ivec2());
        tiles.any(|tile| other.contains(tile) && !area(from, size).contains(tile))
    };
    for (index, one) in moves.iter().enumerate().filter(|(_, it)| it.1 > 1) {
        for (_, other) in moves.iter().enumerate().filter(|&(at, _)| at != index) {
            let meet_at = |end: usize| {
                [enters(one, area(other.0[end], other.1)), enters(other, area(one.0[end], one.1))]
            };
            if meet_at(0) == [true; 2] || meet_at(1) != [false; 2] {
                return Some(format!("{one:?} runs into {other:?}"));
            }
        }
    }
    collision(&moves.iter().filter(|it| it.1 == 1).map(|it| it.0).collect::<Vec<_>>())
}
