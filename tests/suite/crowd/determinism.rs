use std::process::Command;

use bevy::{
    prelude::*,
    tasks::{ComputeTaskPool, TaskPoolBuilder},
};
use bevy_gridflow::{plugin::SpawnOrder, prelude::*};

use crate::support::{
    game::Game,
    moves::{PINNED_HASH, hash_of_runs},
    random::cases,
};

/// A process has one task pool, so each number of threads needs a process of its own.
#[test]
fn moves_depend_on_neither_threads_nor_unrelated_entities() {
    const THREADS: &str = "GRIDFLOW_TEST_THREADS";
    if let Ok(threads) = std::env::var(THREADS) {
        let threads = threads.parse().unwrap();
        let pool =
            ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
        assert_eq!(pool.thread_num(), threads);
        return println!("hash {:?}.", hash_of_runs(true));
    }
    assert_eq!(hash_of_runs(false), PINNED_HASH);
    let (expected, thread) = (format!("hash {PINNED_HASH:?}."), std::thread::current());
    for threads in ["1", "8"] {
        let mut child = Command::new(std::env::current_exe().unwrap());
        let output = child
            .args(["--exact", thread.name().unwrap(), "--nocapture"])
            .env(THREADS, threads)
            .output();
        let printed = String::from_utf8(output.unwrap().stdout).unwrap();
        assert!(printed.contains(&expected), "{threads} threads: expected {expected} in {printed}");
    }
}

#[test]
fn a_game_restored_from_serde_in_another_order_makes_the_same_moves() {
    type Saved = (Agent, AgentState, Solid, Tile, SpawnOrder, Option<Destination>);
    cases(12, |dice| {
        let (board, movement) = (dice.board(12).resized(150, 150).unwrap(), dice.movement());
        let corner = board.resized(12, 12).unwrap();
        let goals = [(); 6].map(|()| (dice.goal().exclusive(), Tile(dice.tile(&corner))));
        let new_game = || {
            let mut game = Game::moving(board.clone(), movement.clone());
            game.world_mut().spawn_batch(goals);
            game
        };
        let (mut original, mut restored) = (new_game(), new_game());
        let agents = [(); 60].map(|()| {
            let (agent, destination) =
                (original.solid(dice.tile(&corner)), Destination::new(dice.tile(&corner)));
            original.insert_if(!dice.one_in(4), agent, destination)
        });
        original.turns(dice.u32(3..12));

        let copies: Vec<_> = agents
            .iter()
            .rev()
            .map(|&agent| {
                type Parts<'a> = (
                    &'a Agent,
                    &'a AgentState,
                    &'a Solid,
                    &'a Tile,
                    &'a SpawnOrder,
                    Option<&'a Destination>,
                );
                let text =
                    ron::to_string(&original.world().entity(agent).components::<Parts>()).unwrap();
                let (agent, state, solid, tile, order, destination): Saved =
                    ron::from_str(&text).unwrap();
                let copy = restored.spawn((agent, state, solid, tile, order));
                destination
                    .map_or(copy, |destination| restored.entity(copy).insert(destination).id())
            })
            .collect();
        for _ in 0..30 {
            original.turn();
            restored.turn();
            assert!(
                original.tiles(&agents).into_iter().eq(restored.tiles(&copies).into_iter().rev())
            );
        }
    });
}

#[test]
fn moves_do_not_depend_on_how_a_field_is_stored() {
    // A field that stops short on a large board is kept in pages, and read by the general code.
    let [dense, paged] = [Field::default(), Field::default().with_max_distance(30)].map(|field| {
        let mut game =
            Game::new(Board::from_fn(200, 200, |tile| tile.x % 4 == 0 && tile.y % 4 == 0));
        let field = game.spawn(field);
        game.spawn((Goal::default(), GoalOf(field), Tile::new(9, 9)));
        let tiles = (0..200).map(|index| Tile::new(1 + index % 15, 1 + index / 15));
        let agents: Vec<_> = tiles
            .map(|tile| game.spawn((Agent::default(), Solid::default(), Follows(field), tile)))
            .collect();
        (0..30)
            .map(|_| {
                game.turn();
                game.tiles(&agents)
            })
            .collect::<Vec<_>>()
    });
    assert_eq!(dense, paged);
}

#[test]
fn a_restored_spawn_order_decides_who_is_on_a_shared_tile() {
    let mut game = Game::new(Board::new(1, 1));
    let [first, second] = [(); 2].map(|()| game.spawn((Solid::default(), Tile::new(0, 0))));
    let occupant = |game: &mut Game| {
        game.update();
        game.world().resource::<Occupancy>().solid_at(IVec2::ZERO)
    };
    assert_eq!(occupant(&mut game), Some(first));
    let [early, late] = [first, second].map(|it| *game.world().get::<SpawnOrder>(it).unwrap());
    game.entity(first).insert(late);
    game.entity(second).insert(early);
    assert_eq!(occupant(&mut game), Some(second));
}
