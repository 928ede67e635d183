//! A game that is rolled back goes on as one that never was.

use bevy::prelude::*;
use bevy_gridflow::{plugin::SpawnOrder, prelude::*};

use crate::support::{
    game::Game,
    mix,
    random::{Dice, cases},
    scene,
    snapshot::Snapshot,
};

type Entry = (SpawnOrder, Tile, Option<Agent>, Option<AgentState>, Option<Solid>);

/// Everything that the plugin writes and a game saves, and who was told what in the last turn.
fn describe(game: &mut Game) -> (Vec<Entry>, [Vec<SpawnOrder>; 2]) {
    type Parts<'a> =
        (&'a SpawnOrder, &'a Tile, Option<&'a Agent>, Option<&'a AgentState>, Option<&'a Solid>);
    let mut placed = game.world_mut().query::<Parts>();
    let owned = |(&order, &tile, agent, state, solid): Parts| {
        (order, tile, agent.cloned(), state.copied(), solid.cloned())
    };
    let mut entries: Vec<_> = placed.iter(game.world()).map(owned).collect();
    entries.sort_by_key(|entry| entry.0);

    let arrived: Vec<_> = game.recorded::<AgentArrived>().iter().map(|it| it.entity).collect();
    let lost: Vec<_> = game.recorded::<AgentLostRoute>().iter().map(|it| it.entity).collect();
    let order = |entity| *game.world().get::<SpawnOrder>(entity).unwrap();
    (entries, [arrived, lost].map(|told| told.into_iter().map(order).collect()))
}

fn observed() -> Game {
    let mut game = Game::without_board(Movement::four_way());
    game.record::<AgentStepped>();
    game.record::<AgentArrived>();
    game.record::<AgentLostRoute>();
    game
}

fn new_game(dice: &Dice) -> Game {
    let mut game = observed();
    mix::set_up(game.world_mut(), &mut dice.for_moment(0), ());
    game
}

/// The players act twice between two turns, so that a snapshot can fall between their actions.
fn play(game: &mut Game, dice: &Dice, turn: u64, half: u64) {
    mix::play(game.world_mut(), &mut dice.for_moment(2 * turn + half), ());
}

#[track_caller]
fn assert_same(one: &mut Game, other: &mut Game, turn: u64) {
    let ((entries, told), (other_entries, other_told)) = (describe(one), describe(other));
    for (entry, other_entry) in entries.iter().zip(&other_entries) {
        assert_eq!(entry, other_entry, "in turn {turn}");
    }
    assert_eq!((entries.len(), told), (other_entries.len(), other_told), "in turn {turn}");
}

#[test]
fn components_may_be_written_back_in_any_order_or_spawned_anew() {
    cases(12, |dice| {
        let [mut steady, mut rolled] = [(); 2].map(|()| new_game(dice));
        for turn in 1..50 {
            for game in [&mut steady, &mut rolled] {
                play(game, dice, turn, 0);
            }

            if dice.one_in(3) {
                let snapshot = Snapshot::of(rolled.world_mut());
                for mispredicted in 0..dice.u64(..3) {
                    play(&mut rolled, dice, 1000 + turn, mispredicted);
                    rolled.world_mut().run_turn();
                    describe(&mut rolled);
                }
                snapshot.restore(rolled.world_mut(), dice.bool(), dice);
            }

            for game in [&mut steady, &mut rolled] {
                play(game, dice, turn, 1);
            }
            // Frames make no difference either.
            steady.turn();
            rolled.world_mut().run_turn();
            assert_same(&mut steady, &mut rolled, turn);
        }
    });
}

#[test]
fn a_scene_holds_as_much_as_a_snapshot() {
    cases(4, |dice| {
        let mut game = new_game(dice);
        let saved_in = dice.u64(2..25);
        for turn in 1..saved_in {
            play(&mut game, dice, turn, 0);
            game.turn();
            describe(&mut game);
        }
        play(&mut game, dice, saved_in, 1);

        let mut loaded = observed();
        let new_ids = scene::load(loaded.world_mut(), &scene::save(game.world_mut()));
        let fields = game.world().resource::<mix::Fields>().0.iter().map(|field| new_ids[field]);
        loaded.insert_resource(mix::Fields(fields.collect()));
        mix::add_job_rule(loaded.world_mut());
        loaded.world_mut().update_fields();

        for turn in saved_in..saved_in + 25 {
            for game in [&mut game, &mut loaded] {
                play(game, dice, turn, 0);
                game.turn();
            }
            assert_same(&mut game, &mut loaded, turn);
        }
    });
}
