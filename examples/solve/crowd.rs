//! The problems of a scenario as solid agents.

use std::io::{self, Write};

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use super::scenario::Problem;

/// Prints the agents' positions at the start and after each turn, for at most `turns` turns.
pub fn run(
    board: Board,
    movement: Movement,
    problems: &[Problem],
    turns: u64,
    out: &mut impl Write,
) -> io::Result<()> {
    let to_far_corner = movement.size() as i32 - 1;
    let covers = |tile: IVec2, goal| IRect { min: tile, max: tile + to_far_corner }.contains(goal);
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GridflowPlugin::default().with_movement(movement)))
        .insert_resource(board)
        .insert_resource(Turns::manual());
    let agent =
        |problem: &Problem| (Solid::default(), Tile(problem.start), Destination::new(problem.goal));
    let agents: Vec<_> = app.world_mut().spawn_batch(problems.iter().map(agent)).collect();

    for turn in 0.. {
        let world = app.world();
        let tiles: Vec<_> = agents.iter().filter_map(|&agent| world.get::<Tile>(agent)).collect();
        let positions =
            tiles.iter().filter_map(|tile| world.resource::<Board>().row_column(tile.0));
        let positions: Vec<_> = positions.map(|at| format!("{},{}", at.row, at.column)).collect();
        writeln!(out, "{}", positions.join(" "))?;
        if turn == turns || tiles.iter().zip(problems).all(|(tile, it)| covers(tile.0, it.goal)) {
            break;
        }
        app.world_mut().resource_mut::<Turns>().step();
        app.update();
    }
    Ok(())
}
