//! Particular places where two features meet.

use std::time::Duration;

use bevy::prelude::*;
use bevy_gridflow::{
    board::Fence,
    plugin::{Chase, GridflowDiagnosticsPlugin as Measures, Job},
    prelude::*,
};

use crate::support::{at, board, game::Game, random::DOOR};

/// A solid agent at the left of a door that is held for good.
fn before_held_door() -> (Game, Entity) {
    let mut game = Game::new(board("...... .#.... .#.... .#.... ......"));
    let sleeper = game.solid(at(1, 0));
    game.entity(sleeper).get_mut::<Agent>().unwrap().set_paused(true);
    let agent = game.solid(at(0, 0));
    (game, agent)
}

#[test]
fn a_worker_and_a_hunter_go_round_a_held_door() {
    for has_job in [true, false] {
        let (mut game, agent) = before_held_door();
        let target = game.spawn(Tile::new(5, 0));
        game.insert_if(has_job, target, Job::default());
        game.insert_if(!has_job, agent, Chase::new(target).with_range(0));
        for _ in 0..40 {
            game.turn();
            assert_ne!(game.state(agent), AgentState::NoRoute);
        }
        assert_eq!((game.tile(agent), game.state(agent)), (at(5, 0), AgentState::Arrived));
    }
}

#[test]
fn an_order_that_is_repeated_holds_nobody_up() {
    let (mut game, agent) = before_held_door();
    for _ in 0..8 {
        game.entity(agent).insert(Destination::new(at(5, 0)));
        game.turns(5);
    }
    assert_eq!(game.tile(agent), at(5, 0));

    let mut game = Game::new(Board::new(40, 1)).in_real_time(8.0, Duration::from_millis(20));
    let order = Destination::new(at(39, 0));
    let mover = game.spawn((FreeMover::default(), order, Tile::new(0, 0)));
    game.frames(20);
    for _ in 0..200 {
        let before = game.position(mover).x;
        game.entity(mover).insert(order);
        game.update();
        assert!((game.position(mover).x - before - 0.08).abs() < 1e-3);
    }
}

#[test]
fn every_tile_of_a_large_target_counts() {
    let mut game = Game::new(Board::new(12, 3));
    let prey = game.spawn((Obstacle::new(3, 3), Tile::new(2, 0)));
    let hunter = game.spawn((Chase::new(prey), Tile::new(11, 1)));
    game.turns(9);
    assert_eq!((game.tile(hunter), game.state(hunter)), (at(5, 1), AgentState::Arrived));

    for kind in ["goal", "job", "chase"] {
        let mut game = Game::new(Board::new(12, 3));
        let giants = game.spawn(Field::new(Movement::four_way().with_size(3)));
        let giant = game.spawn((Agent::default(), Follows(giants), Tile::new(2, 0)));
        let agent = game.agent(at(11, 1));
        game.insert_if(kind != "chase", giant, Goal::default().adjacent());
        game.insert_if(kind == "job", giant, Job::default());
        game.insert_if(kind == "chase", agent, Chase::new(giant));
        game.turns(12);
        assert_eq!(
            (game.tile(agent), game.state(agent)),
            (at(5, 1), AgentState::Arrived),
            "{kind}"
        );
    }
}

#[test]
fn nothing_is_reached_through_a_fence_that_still_stands() {
    for range in [None, Some(1), Some(3)] {
        let mut board = Board::new(8, 1);
        board.add_fence(Fence::two_way(at(5, 0), at(6, 0)).with_terrain(DOOR)).unwrap();
        let mut game = Game::moving(board, Movement::four_way().with_breakable(DOOR, 5));
        game.record::<AgentAtBreakable>();
        let prey = game.spawn((Goal::default().adjacent(), Tile::new(6, 0)));
        let agent = game.agent(at(0, 0));
        game.insert_if(range.is_some(), agent, Chase::new(prey).with_range(range.unwrap_or(0)));

        game.turns(6);
        assert_eq!((game.tile(agent), game.state(agent)), (at(5, 0), AgentState::Waiting));
        assert_eq!(game.recorded::<AgentAtBreakable>().len(), 1);
        game.board_mut().remove_fence(at(5, 0), at(6, 0));
        game.turn();
        assert_eq!((game.tile(agent), game.state(agent)), (at(5, 0), AgentState::Arrived));
    }
}

#[test]
fn agents_that_share_a_destination_move_as_they_would_with_one_each() {
    let [shared, apart] = [true, false].map(|shares| {
        let mut game = Game::new(Board::from_fn(40, 21, |tile| tile.x == 20 && tile.y % 9 != 1));
        let agents: Vec<_> = (0..40)
            .map(|index| {
                // The same movement and destination, but by two fields or more none has sixteen.
                let field = if shares { game.main() } else { game.spawn(Field::default()) };
                let agent = game.traveller(at(index / 10, 6 + index % 10), at(39, 10));
                game.entity(agent).insert(Follows(field)).id()
            })
            .collect();
        let turn = |_| {
            game.turn();
            game.tiles(&agents)
        };
        (0..60).map(turn).collect::<Vec<_>>()
    });
    assert!(shared == apart);
    assert!(
        shared.concat().iter().any(|tile| tile.x == 20 && tile.y != 10),
        "some take another door"
    );
}

#[test]
fn an_agent_that_is_an_obstacle_holds_a_goal_settles_for_the_nearest_and_keeps_to_the_budget() {
    let boss = || (Agent::default(), Solid::default(), Obstacle::default());
    let mut game = Game::new(Board::new(9, 3));
    game.spawn((Goal::default().adjacent().exclusive(), Obstacle::default(), Tile::new(3, 1)));
    let agents = [game.spawn((boss(), Tile::new(1, 1))), game.solid(at(8, 1))];
    game.turns(8);
    assert_eq!(agents.map(|agent| game.state(agent)), [AgentState::Arrived, AgentState::NoRoute]);

    let mut game = Game::new(board("....#.."));
    let agent = game.spawn((boss(), Tile::new(0, 0), Destination::new(at(6, 0)).or_nearest()));
    game.turns(5);
    assert_eq!((game.tile(agent), game.state(agent)), (at(3, 0), AgentState::Arrived));

    let mut game = Game::new(Board::new(40, 9));
    game.insert_resource(SearchBudget::per_turn(0));
    let agents =
        [0, 4, 8].map(|y| game.spawn((boss(), Tile::new(0, y), Destination::new(at(39, y)))));
    game.turn();
    assert_eq!(game.tiles(&agents), [at(1, 0), at(0, 4), at(0, 8)]);
}

#[test]
fn a_speed_of_twelve_covers_sixty_tiles_in_five_seconds_step_by_step() {
    for is_solid in [false, true] {
        let mut game = Game::new(Board::new(99, 1));
        game.record::<AgentStepped>();
        game.goal(at(98, 0));
        let agents = [0, 1].map(|x| {
            let agent = game.spawn((AgentSpeed::new(12.0), Tile::new(x, 0)));
            game.insert_if(is_solid, agent, Solid::default())
        });
        game.insert_if(is_solid, agents[1], Destination::new(at(98, 0)));

        game.turns(40);
        assert_eq!(game.tiles(&agents), [at(60, 0), at(61, 0)]);
        let steps = game.recorded::<AgentStepped>();
        assert!(
            steps.iter().filter(|step| step.entity == agents[0]).map(|step| step.to.x).eq(1..=60)
        );
    }
}

#[test]
fn one_that_makes_way_has_arrived_until_it_moves_and_is_then_moving() {
    for has_destination in [true, false] {
        let mut game = Game::new(board("####.... ........ ####...."));
        game.record::<AgentLostRoute>();
        let resting = game.solid(at(0, 1));
        game.insert_if(has_destination, resting, Destination::new(at(0, 1)));
        game.traveller(at(7, 1), at(0, 1));
        game.turn();

        let (at_rest, mut steps) = (game.state(resting), 0);
        for _ in 0..60 {
            let before = game.tile(resting);
            game.turn();
            if game.tile(resting) != before {
                steps += 1;
                assert_ne!(game.state(resting), AgentState::NoRoute);
            } else if steps == 0 || !has_destination {
                assert_eq!(game.state(resting), at_rest);
            }
        }
        assert!(steps > 3 || has_destination, "it made way");
        assert_eq!(game.recorded::<AgentLostRoute>().len(), usize::from(!has_destination));
    }
}

#[test]
fn prey_that_slips_out_of_reach_is_lost_at_once() {
    let mut game = Game::new(Board::from_fn(60, 1, |tile| tile.x == 58));
    let prey = game.spawn(Tile::new(57, 0));
    let hunter = game.spawn((Chase::new(prey), Tile::new(0, 0)));
    game.turn();
    game.entity(prey).insert(Tile::new(59, 0));
    game.turn();
    assert_eq!((game.tile(hunter), game.state(hunter)), (at(1, 0), AgentState::NoRoute));
}

#[test]
fn no_budget_keeps_a_hunter_searching_beside_prey_that_moves() {
    let mut game = Game::new(Board::new(200, 1));
    game.insert_resource(SearchBudget::per_turn(0));
    let prey = game.spawn((Destination::new(at(199, 0)), Tile::new(3, 0)));
    let hunter = game.spawn((Chase::new(prey).with_range(100), Tile::new(0, 0)));
    for _ in 0..20 {
        game.turn();
        assert_eq!(game.state(hunter), AgentState::Arrived);
    }
}

#[test]
fn time_in_a_turn_is_the_turns_at_any_frame_rate() {
    #[derive(Resource, Default)]
    struct Burnt(Duration);
    fn burn(time: Res<Time>, mut burnt: ResMut<Burnt>) {
        burnt.0 += time.delta();
        assert_eq!(time.elapsed(), burnt.0);
    }

    for frame in [10, 500].map(Duration::from_millis) {
        let mut game = Game::new(Board::new(1, 1)).in_real_time(8.0, frame);
        game.init_resource::<Burnt>().add_systems(Turn, burn);
        game.frames(2000 / frame.as_millis() as u32);
        assert_eq!(game.world().resource::<Burnt>().0, Duration::from_secs(2));
        assert_eq!(game.world().resource::<Time>().delta(), frame);
    }
}

#[test]
fn the_diagnostic_counts_the_searches_of_the_frame() {
    let mut game = Game::new(Board::new(32, 32));
    let prey = game.spawn(Tile::new(20, 20));
    game.spawn((Chase::new(prey), Tile::new(0, 0)));
    for to in [at(9, 9), at(9, 9), at(3, 30)] {
        game.spawn((Destination::new(to), Tile::new(0, 0)));
    }
    game.turn();
    assert_eq!(game.measured(Measures::SEARCHES), 4.0);
    game.turn();
    assert_eq!(game.measured(Measures::SEARCHES), 0.0);

    for _ in 0..20 {
        game.spawn((Destination::new(at(30, 30)), Tile::new(0, 0)));
    }
    game.turn();
    assert_eq!([Measures::SEARCHES, Measures::FLOODS].map(|it| game.measured(it)), [0.0, 1.0]);
}

#[test]
fn an_agent_that_was_disabled_on_its_way_goes_on() {
    use bevy::ecs::entity_disabling::Disabled;
    for has_job in [true, false] {
        for disabled_in in [1, 10, 12, 18] {
            let (mut game, agent) = before_held_door();
            let goal = game.goal(at(5, 0));
            game.insert_if(has_job, goal, Job::default());
            game.turns(disabled_in);
            game.entity(agent).insert(Disabled);
            game.turns(2);
            game.entity(agent).remove::<Disabled>();
            game.turns(40);

            assert_eq!(game.state(agent), AgentState::Arrived);
            assert_eq!(game.field(game.main()).goals().is_empty(), has_job, "a job is taken");
        }
    }
}

#[test]
fn a_slow_agent_that_is_walled_in_between_steps_has_no_route_throughout() {
    let mut game = Game::new(Board::new(9, 1));
    game.goal(at(8, 0));
    let agent = game.spawn((Agent::default().with_period(5), Tile::new(0, 0)));
    game.turn();
    game.board_mut().set(at(4, 0), Terrain::WALL);
    for _ in 0..8 {
        game.turn();
        assert_eq!(game.state(agent), AgentState::NoRoute);
    }
}

#[test]
fn under_a_budget_those_who_were_cut_off_set_out_soon_after_a_gate_opens() {
    let mut game = Game::new(Board::from_fn(200, 200, |tile| tile.x == 10));
    let agents: Vec<_> =
        (0..100).map(|y| game.spawn((Tile::new(0, y), Destination::new(at(12, y))))).collect();
    game.turn();
    game.insert_resource(SearchBudget::per_turn(4 * 200 * 200));
    game.board_mut().set(at(10, 50), Terrain::FLOOR);

    game.turn();
    assert!(agents.iter().all(|&agent| game.state(agent) != AgentState::NoRoute));
    game.turns(10);
    assert!(agents.iter().all(|&agent| game.state(agent) != AgentState::Searching));
}

#[test]
fn one_of_many_that_is_put_in_a_pocket_settles_for_the_nearest() {
    let mut game = Game::new(board("...#........."));
    let order = Destination::new(at(12, 0)).or_nearest();
    let agents = [(); 20].map(|()| game.spawn((order, Tile::new(4, 0))));
    game.turn();
    game.entity(agents[0]).insert(Tile::new(0, 0));
    game.turns(3);
    assert_eq!((game.tile(agents[0]), game.state(agents[0])), (at(2, 0), AgentState::Arrived));
}
