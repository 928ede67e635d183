//! Free movers, and those who hold their ground.

use bevy::prelude::*;
use bevy_gridflow::{
    plugin::{GroupSet, SolidGroups},
    prelude::*,
};

use super::{assert_still, game, paused, run, sent};
use crate::support::{at, board, game::Game};

const OURS: GroupSet = GroupSet::group(1);

/// Each kind of entity that a free mover cannot push.
fn guards() -> [fn(&mut Game, IVec2) -> Entity; 4] {
    [
        |game, tile| game.spawn((Solid::default(), Tile(tile))),
        |game, tile| game.spawn((Solid::default(), paused(), Tile(tile))),
        |game, tile| game.spawn((FreeMover::default(), paused(), Tile(tile))),
        |game, tile| {
            let guard = sent(game, tile, tile);
            game.entity(guard).insert(SolidGroups::new(OURS).shoved_by(OURS)).id()
        },
    ]
}

#[test]
fn one_that_is_held_up_stands_still_is_told_and_goes_on_once_it_can() {
    for guard in guards() {
        let mut game = game(Board::new(9, 1));
        game.record::<AgentBlocked>();
        game.record::<AgentStuck>();
        let guard = guard(&mut game, at(4, 0));
        let mover = sent(&mut game, at(0, 0), at(8, 0));
        run(&mut game, 5.0);
        assert_still(&mut game, &[mover, guard]);
        assert_eq!((game.tile(mover), game.state(mover)), (at(3, 0), AgentState::Waiting));
        assert_eq!(game.recorded::<AgentBlocked>().last().map(|it| it.by), Some(guard));
        let stuck: Vec<_> =
            game.recorded::<AgentStuck>().iter().map(|it| (it.entity, it.by)).collect();
        assert_eq!(stuck, [(mover, guard)]);

        game.entity(guard).despawn();
        run(&mut game, 2.0);
        assert_eq!(game.state(mover), AgentState::Arrived);
    }
}

#[test]
fn a_line_of_guards_holds_under_a_horde_at_any_speed() {
    for (kind, guard) in guards().into_iter().enumerate() {
        let mut game = game(Board::new(20, 7));
        game.goal(at(19, 3));
        let guards = [0, 1, 2, 3, 4, 5, 6].map(|y| guard(&mut game, at(10, y)));
        let spawn = |index: i32| {
            let speed = AgentSpeed::new([4.0, 9.0, 300.0][index as usize % 3]);
            game.spawn((FreeMover::default(), speed, Tile::new(index / 7 % 9, index % 7)))
        };
        let movers: Vec<_> = (0..120).map(spawn).collect();
        for &mover in &movers {
            game.entity(mover).get_mut::<FreeMover>().unwrap().push(vec3(30.0, 1.0, 0.0));
        }
        run(&mut game, 12.0);
        assert!(movers.iter().all(|&mover| game.position(mover).x < 10.0), "kind {kind}");
        assert!(game.tiles(&guards).iter().all(|tile| tile.x == 10));
    }
}

#[test]
fn they_go_round_one_guard_and_by_another_door_when_one_is_held() {
    for guard in guards() {
        let mut game = game(Board::new(9, 3));
        guard(&mut game, at(4, 1));
        let mover = sent(&mut game, at(0, 1), at(8, 1));
        run(&mut game, 2.75);
        assert_eq!(game.state(mover), AgentState::Arrived);

        let mut game = super::game(Board::from_fn(21, 15, |tile| tile.x == 10 && tile.y % 12 != 1));
        game.record::<AgentArrived>();
        guard(&mut game, at(10, 1));
        game.goal(at(20, 1));
        for index in 0..40 {
            let agent = Agent::default().despawn_on_arrival();
            game.spawn((FreeMover::default(), agent, Tile::new(index % 8, index / 8)));
        }
        run(&mut game, 40.0);
        let at_goal = game.recorded::<AgentArrived>().into_iter().filter(|it| it.goal.is_some());
        assert_eq!(at_goal.count(), 40);
    }
}

#[test]
fn groups_and_overlapping_let_one_through_a_solid() {
    let flyer = (FreeMover::default(), SolidGroups::new(OURS).blocked_by(OURS));
    for parts in [flyer, (FreeMover::default().overlapping(), default())] {
        let mut game = game(Board::new(9, 1));
        game.spawn((Solid::default(), Tile::new(4, 0)));
        let solid = game.traveller(at(8, 0), at(5, 0));
        let mover = game.spawn((parts, Tile::new(0, 0), Destination::new(at(8, 0))));
        run(&mut game, 2.0);
        assert_eq!(game.tiles(&[mover, solid]), [at(8, 0), at(5, 0)]);
    }
}

#[test]
fn a_solid_agent_waits_for_a_mover_that_it_may_not_shove_and_shoves_one_that_it_may() {
    for may_shove in [false, true] {
        let mut game = game(board("######... ......... ######..."));
        let mover = game.spawn((FreeMover::default(), Tile::new(3, 1)));
        game.insert_if(!may_shove, mover, SolidGroups::new(OURS).shoved_by(OURS));
        let solid = game.traveller(at(0, 1), at(8, 1));
        for _ in 0..60 {
            game.world_mut().run_turn();
            assert!(game.position(mover).distance(game.tile(solid).as_vec2()) > 0.5);
            assert!(game.tile(solid).x < game.tile(mover).x || game.tile(mover).x > 5);
        }
        assert_eq!(game.tile(solid), if may_shove { at(8, 1) } else { at(2, 1) });
    }
}

#[test]
fn a_solid_agent_goes_round_all_of_a_wide_one() {
    let mut game = game(Board::new(15, 9));
    game.spawn((FreeMover::default().with_radius(2.2), paused(), Tile::new(7, 4)));
    let solid = game.traveller(at(0, 4), at(14, 4));
    for _ in 0..50 {
        game.turn();
        assert!(game.tile(solid).chebyshev_distance(at(7, 4)) > 2);
    }
    assert_eq!(game.state(solid), AgentState::Arrived);
}

#[test]
fn one_that_rests_against_guards_sets_off_along_them_when_its_goal_moves() {
    let mut game = game(Board::new(12, 13));
    game.world_mut().spawn_batch((0..13).map(|y| (Solid::default(), Tile::new(6, y))));
    let goal = game.goal(at(11, 6));
    let mover = game.spawn((FreeMover::default(), Tile::new(0, 6)));
    run(&mut game, 5.0);
    game.entity(goal).insert(Tile::new(5, 12));
    run(&mut game, 3.0);
    assert_eq!(game.state(mover), AgentState::Arrived);
}

#[test]
fn a_boss_moves_no_guard_that_it_may_not_shove() {
    let mut game = game(Board::new(15, 5));
    let guards = [0, 1, 2, 3, 4].map(|y| {
        let guard = game.traveller(at(8, y), at(8, y));
        game.entity(guard).insert(Solid::default().immovable()).id()
    });
    let boss = sent(&mut game, at(2, 2), at(14, 2));
    game.entity(boss).insert(FreeMover::default().with_radius(2.0));
    for _ in 0..40 {
        game.turn();
        assert!(game.tiles(&guards).iter().all(|tile| tile.x == 8) && game.tile(boss).x < 8);
    }
}

#[test]
fn the_velocity_for_a_game_s_own_physics_leads_through_no_solid() {
    let frame = std::time::Duration::from_millis(16);
    let mut game = Game::new(Board::new(9, 1)).in_real_time(8.0, frame);
    game.spawn((Solid::default(), Tile::new(4, 0)));
    let mover = game.spawn((FreeMover::default(), ManualTransform, Destination::new(at(8, 0))));
    for _ in 0..300 {
        let by = game.world().get::<FreeMover>(mover).unwrap().velocity() * frame.as_secs_f32();
        let from = game.position(mover).extend(0.0);
        let to = Movement::default().slide(game.board(), &BoardLayout::xy(1.0), from, by, 0.3);
        game.entity(mover).insert(Transform::from_translation(to));
        game.update();
    }
    assert_eq!((game.tile(mover), game.state(mover)), (at(3, 0), AgentState::Waiting));
}
