//! Free movers among each other.

use bevy::prelude::*;
use bevy_gridflow::{
    board::Fence,
    plugin::{Chase, GroupSet, SolidGroups},
    prelude::*,
};

use super::{assert_still, game, gaps, places, run, sent};
use crate::support::{at, game::Game, random::cases};

fn horde(game: &mut Game, count: i32, width: i32) -> Vec<Entity> {
    let spawn = |index| game.spawn((FreeMover::default(), Tile::new(index % width, index / width)));
    (0..count).map(spawn).collect()
}

#[test]
fn a_horde_keeps_its_distance_and_comes_to_rest_at_any_rate_and_with_a_giant_about() {
    for (rate, has_giant) in [(8, false), (60, false), (2, false), (8, true)] {
        let mut game = game(Board::new(60, 40));
        game.world_mut().resource_mut::<Turns>().set_rate(rate as f32);
        game.goal(at(20, 20));
        let movers = horde(&mut game, 400, 40);
        if has_giant {
            game.spawn((
                FreeMover::default().with_radius(4.0),
                Tile::new(55, 2),
                Destination::new(at(55, 35)),
            ));
        }
        (0..20 * rate).for_each(|_| game.world_mut().run_turn());

        let places = places(&game, &movers);
        let least = gaps(&places).into_iter().fold(f32::MAX, f32::min);
        let farthest = places.iter().map(|it| it.distance(vec2(20.0, 20.0))).fold(0.0, f32::max);
        assert!(least > 0.5 && farthest < 13.0, "at {rate}: {least} apart, and {farthest} away");
        assert_still(&mut game, &movers);
    }
}

#[test]
fn a_resting_horde_follows_when_its_goal_moves() {
    let mut game = game(Board::new(60, 20));
    let goal = game.goal(at(10, 10));
    let movers = horde(&mut game, 100, 20);
    run(&mut game, 15.0);
    assert_still(&mut game, &movers);

    game.entity(goal).insert(Tile::new(50, 10));
    run(&mut game, 25.0);
    assert!(places(&game, &movers).iter().all(|place| place.distance(vec2(50.0, 10.0)) < 8.0));
    assert_still(&mut game, &movers);
}

#[test]
fn five_that_are_sent_to_one_tile_settle_round_it_and_are_each_told_once() {
    let in_file = [0, 1, 2, 3, 4].map(|x| at(x, 6));
    let abreast = [4, 5, 6, 7, 8].map(|y| at(0, y));
    let all_round = [at(0, 0), at(15, 0), at(15, 11), at(0, 11), at(9, 0)];
    for starts in [in_file, abreast, all_round, [at(1, 1); 5]] {
        for agent in [Agent::default(), Agent::default().arrive_after_glide()] {
            for by_goal in [false, true] {
                let mut game = game(Board::new(16, 12));
                game.record::<AgentArrived>();
                let goal = game.goal(at(10, 6));
                let movers = starts.map(|start| {
                    let mover = game.spawn((FreeMover::default(), agent.clone(), Tile(start)));
                    game.insert_if(!by_goal, mover, Destination::new(at(10, 6)))
                });
                run(&mut game, 8.0);
                assert_still(&mut game, &movers);

                let told = game.recorded::<AgentArrived>();
                for mover in movers {
                    let goals = told.iter().filter(|it| it.entity == mover).map(|it| it.goal);
                    let places = places(&game, &movers);
                    assert_eq!(Vec::from_iter(goals), [by_goal.then_some(goal)], "{places:?}");
                    assert_eq!(game.state(mover), AgentState::Arrived);
                }
            }
        }
    }
}

#[test]
fn all_of_a_squad_arrive_if_it_accepts_the_nearest_and_else_those_behind_wait() {
    for accepts_nearest in [false, true] {
        let mut game = game(Board::new(30, 20));
        game.record::<AgentArrived>();
        let order = Destination::new(at(22, 10));
        let movers = horde(&mut game, 80, 8);
        for &mover in &movers {
            game.entity(mover).insert(if accepts_nearest { order.or_nearest() } else { order });
        }
        run(&mut game, 16.0);
        assert_still(&mut game, &movers);

        let arrived = movers.iter().filter(|&&it| game.state(it) == AgentState::Arrived).count();
        assert_eq!(game.recorded::<AgentArrived>().len(), arrived);
        assert!(
            if accepts_nearest { arrived == 80 } else { (5..30).contains(&arrived) },
            "{arrived}"
        );
    }
}

#[test]
fn crowds_of_any_sizes_and_speeds_come_to_rest_on_any_board() {
    cases(30, |dice| {
        let board = dice.board(14);
        let mut game = Game::moving(board.clone(), dice.movement());
        game.insert_resource(BoardLayout::xy(1.0));
        game.goal(dice.tile(&board));
        let other_end = Destination::new(dice.tile(&board)).or_nearest();
        let count = dice.usize(1..=board.tiles().count().div_ceil(3));
        let spawn = |_| {
            let free = FreeMover::default().with_radius(dice.pick(&[0.1, 0.3, 0.3, 0.4, 0.6]));
            let speed = AgentSpeed::new(dice.pick(&[3.0, 4.0, 9.0])).ignoring_terrain();
            let mover = game.spawn((free, speed, Tile(dice.tile(&board))));
            game.insert_if(dice.one_in(4), mover, other_end)
        };
        let movers: Vec<_> = (0..count).map(spawn).collect();

        let mut still_for = 0;
        for turn in 0.. {
            let before = places(&game, &movers);
            game.world_mut().run_turn();
            let after = places(&game, &movers);
            still_for = if before == after { still_for + 1 } else { 0 };
            if still_for == 40 {
                break;
            }
            if turn >= 1500 && still_for == 0 {
                panic!("some still move on\n{board}");
            }
        }
    });
}

#[test]
fn a_boss_parts_a_crowd_and_is_not_carried_by_it() {
    let time_to_cross = |crowd: i32| {
        let mut game = game(Board::new(70, 21));
        game.goal(at(0, 10));
        for index in 0..crowd {
            let agent = Agent::default().despawn_on_arrival();
            game.spawn((FreeMover::default(), agent, Tile::new(25 + index / 21, index % 21)));
        }
        let boss = sent(&mut game, at(10, 10), at(50, 10));
        game.entity(boss)
            .insert((FreeMover::default().with_radius(1.0).with_mass(100.0), AgentSpeed::new(2.0)));

        let mut turns = 0;
        while game.state(boss) != AgentState::Arrived {
            let before = game.position(boss);
            game.world_mut().run_turn();
            let place = game.position(boss);
            assert!(turns == 0 || place.x > before.x && (place.y - 10.0).abs() < 1.0, "{place}");
            turns += 1;
        }
        turns
    };
    let [alone, in_crowd] = [0, 800].map(time_to_cross);
    assert!(in_crowd < alone * 5 / 4, "{in_crowd} turns, and {alone} alone");
}

#[test]
fn a_fast_one_gets_past_a_slow_one() {
    for end in [at(59, 1), at(40, 1)] {
        let mut game = game(Board::new(60, 3));
        let [fast, slow] = [(0, end, 6.0), (3, at(59, 1), 1.0)].map(|(x, end, speed)| {
            let mover = sent(&mut game, at(x, 1), end);
            game.entity(mover).insert(AgentSpeed::new(speed)).id()
        });
        run(&mut game, 6.0);
        let [fast, slow] = [fast, slow].map(|mover| game.position(mover).x);
        assert!(fast > 32.0 && (8.5..9.6).contains(&slow), "they got to {fast} and {slow}");
    }
}

#[test]
fn opposed_streams_get_through_a_gate_or_a_corridor() {
    let gate = Board::from_fn(41, 21, |tile| tile.x == 20 && !(8..13).contains(&tile.y));
    let corridor = Board::from_fn(41, 21, |tile| (15..26).contains(&tile.x) && tile.y != 10);
    for (board, each, seconds) in [(gate, 200, 45.0), (corridor, 20, 30.0)] {
        let mut game = game(board);
        game.record::<AgentArrived>();
        for index in 0..each {
            for (from, to) in [(index / 21, 40), (40 - index / 21, 0)] {
                let mover = sent(&mut game, at(from, index % 21), at(to, index % 21));
                game.entity(mover).insert(Agent::default().despawn_on_arrival());
            }
        }
        run(&mut game, seconds);
        assert_eq!(game.recorded::<AgentArrived>().len(), 2 * each as usize);
    }
}

#[test]
fn they_pass_through_those_whose_groups_do_not_block_them() {
    const FLYERS: GroupSet = GroupSet::group(1);
    let mut game = game(Board::new(9, 3));
    let walker = sent(&mut game, at(0, 1), at(8, 1));
    let flyer = sent(&mut game, at(8, 1), at(0, 1));
    game.entity(flyer).insert(SolidGroups::new(FLYERS).blocked_by(FLYERS));
    run(&mut game, 1.0);
    assert_eq!(places(&game, &[walker, flyer]), [vec2(4.0, 1.0); 2]);
}

#[test]
fn neighbours_push_nobody_off_a_ledge_but_the_game_can() {
    let mut board = Board::new(20, 2);
    for x in 0..20 {
        // It can be crossed downwards alone.
        board.add_fence(Fence::closing(at(x, 0), at(x, 1))).unwrap();
    }
    let mut game = game(board);
    game.goal(at(19, 1));
    let movers = [(); 30].map(|()| game.spawn((FreeMover::default(), Tile::new(2, 1))));
    run(&mut game, 15.0);
    assert!(game.tiles(&movers).iter().all(|tile| tile.y == 1), "{:?}", game.tiles(&movers));

    game.entity(movers[0]).get_mut::<FreeMover>().unwrap().push(vec3(0.0, -3.0, 0.0));
    run(&mut game, 1.0);
    assert_eq!((game.tile(movers[0]).y, game.state(movers[0])), (0, AgentState::NoRoute));
}

#[test]
fn a_queue_of_them_spreads_to_another_door_if_their_field_avoids_crowds() {
    let by_far_door = |avoids: bool| {
        let mut game =
            game(Board::from_fn(40, 21, |tile| tile.x == 20 && tile.y != 3 && tile.y != 17));
        let main = game.main();
        game.insert_if(avoids, main, AvoidCrowds::default());
        game.record::<AgentStepped>();
        game.goal(at(39, 3));
        for mover in horde(&mut game, 180, 18) {
            game.entity(mover).insert(Agent::default().despawn_on_arrival());
        }
        run(&mut game, 40.0);
        game.recorded::<AgentStepped>().iter().filter(|step| step.to == at(20, 17)).count()
    };
    assert_eq!(by_far_door(false), 0);
    assert!(by_far_door(true) > 10);
}

#[test]
fn a_chaser_of_any_width_catches_prey_that_is_a_free_mover_and_does_not_drive_it_off() {
    for (radius, prey_radius) in [(0.3, 0.3), (2.0, 0.3), (4.0, 1.0), (0.3, 3.0)] {
        for range in [0, 1] {
            let mut game = game(Board::new(30, 30));
            game.record::<AgentArrived>();
            let prey =
                game.spawn((FreeMover::default().with_radius(prey_radius), Tile::new(20, 17)));
            let chase = Chase::new(prey).with_range(range);
            let chaser =
                game.spawn((FreeMover::default().with_radius(radius), chase, Tile::new(2, 2)));
            run(&mut game, 10.0);

            let told: Vec<_> =
                game.recorded::<AgentArrived>().iter().map(|it| (it.entity, it.goal)).collect();
            assert_eq!(
                told,
                [(chaser, Some(prey))],
                "{radius} after {prey_radius}, within {range}"
            );
            assert_eq!(game.tile(prey), at(20, 17));
            assert_still(&mut game, &[chaser, prey]);
        }
    }
}
