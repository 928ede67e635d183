//! Free movers.

mod alone;
mod hordes;
mod solids;
mod turns;

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::support::game::Game;

/// A game in which a tile is the world's unit, and `Transform`s are read straight after turns.
fn game(board: Board) -> Game {
    let mut game = Game::moving(board, Movement::eight_way());
    game.insert_resource(BoardLayout::xy(1.0));
    game
}

/// Runs the turns of so many seconds, with no frames.
fn run(game: &mut Game, seconds: f32) {
    for _ in 0..(seconds * 8.0) as u32 {
        game.world_mut().run_turn();
    }
}

fn places(game: &Game, movers: &[Entity]) -> Vec<Vec2> {
    movers.iter().map(|&mover| game.position(mover)).collect()
}

fn sent(game: &mut Game, from: IVec2, to: IVec2) -> Entity {
    game.spawn((FreeMover::default(), Tile(from), Destination::new(to)))
}

fn paused() -> Agent {
    let mut agent = Agent::default();
    agent.set_paused(true);
    agent
}

/// For each of `places`, how far it is from the nearest other.
fn gaps(places: &[Vec2]) -> Vec<f32> {
    let gap = |(index, place): (usize, &Vec2)| {
        let others = places.iter().enumerate().filter(|&(other, _)| other != index);
        others.map(|(_, other)| other.distance(*place)).fold(f32::MAX, f32::min)
    };
    places.iter().enumerate().map(gap).collect()
}

#[track_caller]
fn assert_still(game: &mut Game, movers: &[Entity]) {
    let before = places(game, movers);
    for _ in 0..24 {
        game.world_mut().run_turn();
        let moved =
            places(game, movers).into_iter().zip(&before).filter(|(now, then)| now != *then);
        assert_eq!(moved.take(5).collect::<Vec<_>>(), []);
    }
}
