//! Chases, given routes, and asking where an agent is going.

use bevy::prelude::*;
use bevy_gridflow::{
    field::Reach,
    plugin::{Chase, GridflowDiagnosticsPlugin as Measures},
    prelude::*,
};

use crate::support::{at, board, game::Game, random::cases, tiles};

#[test]
fn a_hunter_stops_within_range_and_is_told_of_each_catch_and_of_the_loss() {
    let mut game = Game::new(Board::new(40, 1));
    game.record::<AgentArrived>();
    game.record::<AgentLostPrey>();
    let prey = game.spawn(Tile::new(10, 0));
    let hunter = game.spawn((Tile::new(0, 0), Chase::new(prey).with_range(3)));
    game.turns(9);
    game.entity(prey).insert(Tile::new(30, 0));
    game.turns(25);
    let catches: Vec<_> =
        game.recorded::<AgentArrived>().iter().map(|it| (it.tile.x, it.goal)).collect();
    assert_eq!(catches, [(7, Some(prey)), (27, Some(prey))]);

    game.entity(prey).despawn();
    game.turns(3);
    let losses: Vec<_> =
        game.recorded::<AgentLostPrey>().iter().map(|it| (it.entity, it.prey)).collect();
    assert_eq!((losses, game.state(hunter)), (vec![(hunter, prey)], AgentState::NoRoute));
}

#[test]
fn a_hunter_catches_slower_prey_exactly_when_it_is_in_range() {
    cases(40, |dice| {
        dice.leave_out_breakables();
        let (board, movement) = (dice.board(40), dice.movement());
        let (range, mut pathfinder) = (dice.u32(..4), Pathfinder::new(movement.clone()));
        let [start, prey_start, prey_end] = [(); 3].map(|()| dice.tile(&board));
        let mut game = Game::moving(board.clone(), movement.clone());
        let prey = game.spawn((
            Agent::default().with_period(2),
            Tile(prey_start),
            Destination::new(prey_end),
        ));
        let hunter = game.spawn((Tile(start), Chase::new(prey).with_range(range)));
        game.insert_if(dice.bool(), hunter, Solid::default());
        for _ in 0..250 {
            game.turn();
            let is_near = game.tile(hunter).chebyshev_distance(game.tile(prey)) <= 7;
            if game.state(hunter) == AgentState::Arrived || is_near && dice.one_in(20) {
                let mut field = Field::new(movement.clone());
                let (goal, size) = (Goal::default().within(Reach::steps(range)), movement.size());
                field.set_goals(
                    Obstacle::new(size, size).footprint(game.tile(prey)).map(|it| goal.at(it)),
                );
                field.update(&board);
                let is_in_range = field.distance(game.tile(hunter)) == tiles(0);
                assert_eq!(game.state(hunter) == AgentState::Arrived, is_in_range);
            }
        }
        let is_joined = pathfinder.can_reach(&board, game.tile(hunter), game.tile(prey));
        assert!(!is_joined || game.state(hunter) == AgentState::Arrived);
    });
}

fn patrol(game: &Game, corners: &[IVec2]) -> Route {
    Pathfinder::default().route_through(game.board(), corners.iter().copied()).unwrap()
}

#[test]
fn a_given_route_is_walked_tile_by_tile_and_stops_while_it_is_cut() {
    let mut game = Game::new(Board::new(5, 5));
    game.record::<AgentStepped>();
    game.record::<AgentArrived>();
    game.record::<AgentLostRoute>();
    let route = patrol(&game, &[at(0, 0), at(4, 0), at(4, 4), at(4, 0), at(0, 0)]);
    let agent = game.spawn((Tile::new(0, 0), FollowRoute::new(route.clone())));
    game.turns(2);
    game.board_mut().set(at(4, 3), Terrain::WALL);
    game.turns(4);
    assert_eq!((game.tile(agent), game.recorded::<AgentLostRoute>().len()), (at(2, 0), 1));
    game.board_mut().set(at(4, 3), Terrain::FLOOR);
    game.turns(20);
    let walked: Vec<_> = game.recorded::<AgentStepped>().iter().map(|step| step.to).collect();
    assert_eq!((&walked[..], game.recorded::<AgentArrived>().len()), (&route.tiles()[1..], 1));
}

#[test]
fn solid_agents_that_push_each_other_off_their_routes_leave_out_no_tile() {
    cases(20, |dice| {
        let mut game = Game::new(Board::new(9, 9));
        game.record::<AgentStepped>();
        let agents: Vec<_> = (0..8)
            .map(|index| {
                let route =
                    patrol(&game, &[at(index, 0), dice.tile(game.board()), at(8 - index, 8)]);
                (
                    game.spawn((
                        Solid::default(),
                        Tile::new(index, 1),
                        FollowRoute::new(route.clone()),
                    )),
                    route,
                )
            })
            .collect();
        game.turns(150);
        let steps = game.recorded::<AgentStepped>();
        for (agent, route) in agents {
            let mut walked = steps.iter().filter(|step| step.entity == agent).map(|step| step.to);
            let start = at(route.start().x, 1);
            let first = route.tiles().iter().position(|&tile| tile == start).map_or(0, |at| at + 1);
            assert!(
                route.tiles()[first..].iter().all(|&tile| walked.any(|to| to == tile)),
                "{route}"
            );
        }
    });
}

#[test]
fn a_new_errand_takes_the_place_of_the_last() {
    let mut game = Game::new(Board::new(9, 1));
    let (prey, agent) =
        (game.spawn(Tile::new(0, 0)), game.spawn((Tile::new(4, 0), Destination::new(at(8, 0)))));
    game.turn();
    game.entity(agent).insert(Chase::new(prey));
    game.turn();
    assert_eq!((game.tile(agent), game.entity(agent).contains::<Destination>()), (at(4, 0), false));
}

#[test]
fn of_two_errands_in_one_bundle_one_is_kept() {
    let mut game = Game::new(Board::new(9, 1));
    let (start, end) = (Tile::new(0, 0), at(8, 0));
    let (chase, destination) =
        (Chase::new(game.spawn(Tile(end))).with_range(0), Destination::new(end));
    let given = FollowRoute::new(patrol(&game, &[start.0, end]));
    let agents = [
        game.spawn((start, destination, chase)),
        game.spawn((start, given.clone(), destination)),
        game.spawn((start, chase, given, destination)),
    ];
    game.turns(8);
    assert_eq!(game.tiles(&agents), [end; 3]);
}

#[test]
fn a_solid_agent_on_a_given_route_waits_for_what_will_not_move_and_shoves_what_will() {
    for is_fixed in [true, false] {
        let mut game = Game::new(Board::new(10, 5));
        game.record::<AgentStepped>();
        let route = patrol(&game, &[at(0, 0), at(9, 0)]);
        let guard =
            game.spawn((Solid::default(), Tile::new(0, 0), FollowRoute::new(route.clone())));
        let other = game.spawn((Solid::default(), Tile::new(4, 0)));
        game.insert_if(!is_fixed, other, Agent::default());
        game.turns(100);
        if is_fixed {
            assert_eq!((game.tile(guard), game.state(guard)), (at(3, 0), AgentState::Waiting));
            game.entity(other).despawn();
            game.turns(6);
        }
        let steps = game.recorded::<AgentStepped>();
        let walked = steps.iter().filter(|step| step.entity == guard).map(|step| step.to);
        assert_eq!(walked.collect::<Vec<_>>(), route.tiles()[1..]);
    }
}

#[test]
fn any_agent_tells_its_route_its_distance_and_its_goal() {
    let mut game = Game::new(board("..3..."));
    let goal = game.spawn((Goal::default().with_bias(-7), Tile::new(5, 0)));
    let route = patrol(&game, &[at(0, 0), at(4, 0)]);
    let agents = [
        (game.agent(at(0, 0)), 5, Some(goal)),
        (game.spawn((Tile::new(0, 0), Destination::new(at(3, 0)))), 3, None),
        (game.spawn((Tile::new(0, 0), Chase::new(goal).with_range(2))), 3, Some(goal)),
        (game.spawn((Tile::new(0, 0), FollowRoute::new(route))), 4, None),
    ];
    game.update();
    for turn in 0..2 {
        for (agent, end, goal) in agents {
            let told = game.ask(|it| {
                (it.route(agent).map(|route| route.end()), it.distance(agent), it.goal(agent))
            });
            assert_eq!(told, (Some(at(end, 0)), tiles(end + 2 - turn), goal));
        }
        game.turn();
    }
    assert_eq!(game.ask(|routes| routes.route(goal)), None);
}

#[test]
fn a_field_with_a_budget_floods_over_several_frames_while_its_agents_walk_on() {
    let mut game = Game::new(Board::new(100, 100));
    let (main, goal, agent) = (game.main(), game.goal(at(99, 0)), game.agent(at(50, 0)));
    game.entity(main).insert(Field::default().with_flood_budget(300));
    game.update();
    game.entity(goal).insert(Tile::new(0, 0));
    game.board_mut().set(at(53, 0), Terrain::WALL);
    game.turns(4);
    assert_eq!((game.tile(agent), game.measured(Measures::FLOODS)), (at(52, 0), 0.0));
    (0..20).for_each(|_| game.update());
    game.turn();
    assert_eq!(game.tile(agent), at(51, 0));
}

#[test]
fn no_route_that_is_told_between_turns_goes_through_a_new_wall() {
    let mut game = Game::new(Board::new(12, 3));
    let sharers = [(); 20].map(|()| game.spawn((Tile::new(0, 1), Destination::new(at(11, 1)))));
    let route = patrol(&game, &[at(0, 1), at(11, 1)]);
    let guard = game.spawn((Tile::new(0, 1), FollowRoute::new(route)));
    game.turn();
    game.board_mut().set(at(5, 1), Terrain::WALL);
    game.update();
    assert_eq!(game.ask(|it| [it.distance(sharers[0]), it.distance(guard)]), [tiles(12), None]);
}

#[test]
fn a_squad_that_is_sent_elsewhere_in_every_turn_starves_nobody_of_the_budget() {
    let mut game = Game::new(Board::new(32, 32));
    game.insert_resource(SearchBudget::per_turn(1));
    let (squad, loners) =
        ([(); 16].map(|()| game.agent(at(0, 0))), [1, 2, 3].map(|y| game.agent(at(0, y))));
    for x in 10..16 {
        squad
            .into_iter()
            .for_each(|agent| _ = game.entity(agent).insert(Destination::new(at(x, 9))));
        for (y, agent) in (20..).zip(loners) {
            game.entity(agent).insert(Destination::new(at(31, y)));
        }
        game.turn();
    }
    assert!(game.tiles(&loners).into_iter().zip(1..).all(|(tile, y)| tile != at(0, y)));
}
