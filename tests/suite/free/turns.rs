//! Turns move free movers, and frames only show that.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_gridflow::prelude::*;

use super::{game, run, sent};
use crate::support::{at, game::Game, random::cases, snapshot::Snapshot};

const FRAME: Duration = Duration::from_millis(10);

#[derive(Resource, Default, PartialEq, Debug)]
struct Seen(Vec<Vec3>);

fn note_places(movers: Query<&Transform, With<FreeMover>>, mut seen: ResMut<Seen>) {
    seen.0.extend(movers.iter().map(|place| place.translation));
}

#[test]
fn what_a_turn_sees_of_them_does_not_depend_on_frames() {
    cases(6, |dice| {
        let [steady, uneven] = [&[125][..], &[1, 7, 16, 33, 400]].map(|frames| {
            let mut same = dice.for_moment(0);
            let board = same.board(14);
            let mut game = Game::moving(board.clone(), same.movement()).in_real_time(8.0, FRAME);
            game.init_resource::<Seen>();
            game.add_systems(Turn, note_places.in_set(TurnSystems::BeforeMove));
            game.add_systems(Turn, note_places.in_set(TurnSystems::AfterMove));
            game.goal(same.tile(&board));
            for _ in 0..30 {
                game.spawn((FreeMover::default(), Tile(same.tile(&board))));
            }

            while game.world().resource::<Turns>().number() < 40 {
                let frame = Duration::from_millis(dice.pick(frames));
                game.insert_resource(TimeUpdateStrategy::ManualDuration(frame)).update();
            }
            game.world().resource::<Seen>().0[..40 * 2 * 30].to_vec()
        });
        assert_eq!(steady, uneven);
    });
}

#[test]
fn frames_show_an_even_pace_whatever_the_game_does_to_depth() {
    let mut game = Game::new(Board::new(40, 1)).in_real_time(8.0, FRAME);
    let mover = sent(&mut game, at(0, 0), at(39, 0));
    game.frames(20);
    for frame in 0..200 {
        let before = game.position(mover);
        game.entity(mover).get_mut::<Transform>().unwrap().translation.z = frame as f32;
        game.update();
        assert!((game.position(mover).x - before.x - 0.04).abs() < 1e-3);
    }
}

#[test]
fn a_wind_that_the_game_adds_in_every_frame_adds_to_the_walk() {
    let mut game = Game::new(Board::new(40, 1)).in_real_time(8.0, FRAME);
    let mover = sent(&mut game, at(0, 0), at(39, 0));
    game.frames(20);
    let start = game.position(mover).x;
    for _ in 0..300 {
        game.entity(mover).get_mut::<Transform>().unwrap().translation.x -= 0.01;
        game.update();
    }
    let walked = game.position(mover).x - start;
    assert!((walked - 9.0).abs() < 0.05, "it went {walked}");
}

#[test]
fn a_push_throws_one_as_far_as_asked_and_walls_stop_it() {
    let mut game = game(Board::from_fn(20, 9, |tile| tile.x == 12));
    game.insert_resource(BoardLayout::xy(10.0));
    let idle = game.spawn((FreeMover::default(), Tile::new(2, 2)));
    let stunned = game.spawn((FreeMover::default(), super::paused(), Tile::new(2, 6)));
    for (by, x) in [(30.0, 50.0), (1e9, 112.0), (f32::NAN, 112.0)] {
        for mover in [idle, stunned] {
            game.entity(mover).get_mut::<FreeMover>().unwrap().push(vec3(by, 0.0, 5.0));
        }
        run(&mut game, 2.0);
        assert!(game.position(idle).abs_diff_eq(vec2(x, 20.0), 0.01), "{}", game.position(idle));
        assert!(game.position(stunned).abs_diff_eq(vec2(x, 60.0), 0.01));
    }
}

#[test]
fn a_wind_that_blows_in_each_turn_is_the_same_after_a_rollback() {
    fn blow(mut movers: Query<&mut Transform, With<FreeMover>>) {
        movers.iter_mut().for_each(|mut place| place.translation.y += 0.11);
    }
    let [steady, rolled_back] = [false, true].map(|rolls_back| {
        let mut game = game(Board::from_fn(30, 4, |tile| tile.y == 3));
        game.add_systems(Turn, blow.in_set(TurnSystems::BeforeMove));
        let movers = [0, 1, 2].map(|y| sent(&mut game, at(0, y), at(29, 0)));
        for _ in 0..20 {
            run(&mut game, 0.25);
            if rolls_back {
                let snapshot = Snapshot::of(game.world_mut());
                run(&mut game, 0.25);
                snapshot.restore(game.world_mut(), false, &mut fastrand::Rng::with_seed(1));
            }
        }
        movers.map(|mover| game.world().get::<Agent>(mover).cloned())
    });
    assert_eq!(steady, rolled_back);
}
