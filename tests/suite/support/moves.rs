//! Games whose every move is pinned. `web/playground` runs them in a browser too.

use bevy::prelude::*;
use bevy_gridflow::{plugin::Chase, prelude::*};

use super::{
    game::Game,
    random::{Dice, cases, mixed_cases, square_cases},
};

#[derive(Component)]
struct Unrelated;

/// What [`hash_of_runs`] gives on squares, on a mix, and with free movers. Only a change that means to alter moves may alter it.
pub const PINNED_HASH: [u64; 3] =
    [16_892_373_001_778_444_451, 14_718_173_006_759_019_335, 5_127_840_703_155_703_249];

/// FNV-1a over words, since the standard hasher may differ between platforms and Rust versions.
fn mix(hash: u64, word: i32) -> u64 {
    (hash ^ u64::from(word as u32)).wrapping_mul(0x100_0000_01b3)
}

/// Hashes every agent after each of 60 turns. With `noise`, entities get other ids and other
/// places in queries.
pub fn hash_of_runs(noise: bool) -> [u64; 3] {
    let run = |dice: &mut Dice, hash: &mut u64| {
        let mut game = Game::moving(dice.board(8).resized(18, 18).unwrap(), dice.movement());
        if noise {
            let spare: Vec<_> = (0..500).map(|_| game.spawn(Unrelated)).collect();
            spare.into_iter().step_by(2).for_each(|entity| game.entity(entity).despawn());
        }
        let agents = spawn_mixed_crowd(&mut game, dice);
        for turn in 0..60 {
            dice.edit(&mut game.board_mut());
            let destination = Destination::new(dice.tile(game.board()));
            game.entity(dice.pick(&agents)).insert(destination);
            if noise {
                game.spawn((Unrelated, Tile::default()));
                game.entity(agents[turn * 7 % agents.len()]).insert(Unrelated);
                game.entity(agents[turn * 3 % agents.len()]).remove::<Unrelated>();
            }
            game.turn();
            for &agent in &agents {
                let tile = game.tile(agent);
                *hash = [tile.x, tile.y, game.state(agent) as i32].into_iter().fold(*hash, mix);
            }
        }
    };
    let mut hashes = [0xcbf2_9ce4_8422_2325; 3];
    square_cases(4, |dice| run(dice, &mut hashes[0]));
    mixed_cases(6, |dice| run(dice, &mut hashes[1]));
    cases(4, |dice| run_free_movers(dice, noise, &mut hashes[2]));
    hashes
}

/// Hashes exactly where a horde is after each of 40 turns, among the rest of a crowd.
fn run_free_movers(dice: &mut Dice, noise: bool, hash: &mut u64) {
    let mut game = Game::moving(dice.board(8).resized(14, 14).unwrap(), dice.movement());
    let movers: Vec<_> = spawn_mixed_crowd(&mut game, dice).into_iter().step_by(2).collect();
    for &mover in &movers {
        game.entity(mover).remove::<Solid>().insert(dice.free_mover());
    }

    for turn in 0..40 {
        dice.edit(&mut game.board_mut());
        let by = vec3(dice.f32() - 0.5, dice.f32() - 0.5, 0.0) * 100.0;
        game.entity(dice.pick(&movers)).get_mut::<FreeMover>().unwrap().push(by);
        let chase = Chase::new(dice.pick(&movers));
        game.entity(dice.pick(&movers)).insert(chase);
        if noise {
            game.entity(movers[turn * 7 % movers.len()]).insert(Unrelated);
        }

        game.world_mut().run_turn();
        for &mover in &movers {
            // Adding 0 makes both zeros one.
            let [x, y] = game.position(mover).to_array().map(|part| (part + 0.0).to_bits() as i32);
            *hash = [x, y, game.state(mover) as i32].into_iter().fold(*hash, mix);
        }
    }
}

/// Spawns a crowd of every kind, some on one tile and some in walls.
pub fn spawn_mixed_crowd(game: &mut Game, dice: &mut Dice) -> Vec<Entity> {
    let fields =
        [game.main(), game.spawn(dice.empty_field()), game.spawn(Field::new(dice.movement()))];
    for field in fields.repeat(2) {
        let goal = if dice.one_in(3) { dice.goal().exclusive() } else { dice.goal() };
        game.spawn((goal, GoalOf(field), Tile(dice.tile(game.board()))));
    }
    game.spawn((Solid::default(), Tile(dice.tile(game.board()))));
    let count = dice.u32(1..=game.board().size().element_product().div_ceil(2));
    let spawn = |_| {
        let solid = Solid::default().with_priority(dice.i16(-1..2));
        let solid = if dice.one_in(20) { solid.immovable() } else { solid };
        let (from, to) = (dice.tile(game.board()), dice.tile(game.board()));
        let agent = Agent::default().with_period(dice.pick(&[1, 1, 1, 2, 3]));
        let entity = game.spawn((agent, solid, Tile(from), Follows(dice.pick(&fields))));
        game.insert_if(dice.bool(), entity, Destination::new(to))
    };
    (0..count).map(spawn).collect()
}
