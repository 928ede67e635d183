use bevy::prelude::*;
use bevy_gridflow::{field::Influences, prelude::*};

use crate::support::{
    at,
    game::Game,
    oracle::Rules,
    random::{Dice, cases},
};

#[test]
fn a_destination_gives_the_moves_of_a_whole_field_under_edits() {
    cases(40, |dice| {
        let board = dice.board(24).resized(200, 200).unwrap();
        let corner = board.resized(30, 30).unwrap();
        let mut game = Game::moving(board, dice.movement());
        let (target, adjacent) = (dice.tile(&corner), dice.bool());
        let (goal, destination) = (Goal::default(), Destination::new(target));
        let (goal, destination) =
            if adjacent { (goal.adjacent(), destination.adjacent()) } else { (goal, destination) };
        game.spawn((goal, Tile(target)));
        let starts = [(); 3].map(|()| dice.tile(&corner));
        let pairs = starts.map(|start| [game.agent(start), game.spawn((destination, Tile(start)))]);
        for _ in 0..30 {
            for _ in 0..6 {
                game.board_mut().set(dice.tile(&corner), dice.terrain(0.5));
            }
            game.turn();
            for [led, sent] in pairs {
                assert_eq!((game.tile(sent), game.state(sent)), (game.tile(led), game.state(led)));
            }
        }
    });
}

#[test]
fn a_new_destination_ends_the_last_arrival_at_once() {
    let mut game = Game::new(Board::new(3, 1));
    game.record::<AgentArrived>();
    let agent = game.spawn((Destination::new(at(1, 0)), Tile::new(0, 0)));
    game.turn();
    game.entity(agent).insert(Destination::new(at(1, 0)));
    assert_eq!(game.state(agent), AgentState::Waiting);
    game.turn();
    assert_eq!(game.recorded::<AgentArrived>().len(), 2);
}

/// Where a fresh field says that an agent on `tile` goes, with the game's danger if it has any.
fn fresh_route(
    game: &Game,
    danger: Option<Entity>,
    tile: IVec2,
    destination: Destination,
) -> Option<Route> {
    let mut field = Field::new(game.field(game.main()).movement().clone());
    field.set_goals([Goal::default().within(destination.reach()).at(destination.tile())]);
    let none = Influences::default();
    field.update_with(
        game.board(),
        danger.map_or(none, |it| none.keeping_away(game.field(it), 5, 20)),
    );
    field.route(game.board(), tile)
}

#[test]
fn every_route_is_that_of_a_fresh_field_under_edits_tolls_and_teleports() {
    cases(24, |dice| {
        let board = dice.board(26);
        let mut game = Game::moving(board.clone(), dice.movement());
        let danger = dice.one_in(3).then(|| game.spawn(Field::default()));
        let fire = game.spawn(Tile(dice.tile(&board)));
        if let (Some(danger), main) = (danger, game.main()) {
            game.entity(fire).insert((Goal::default(), GoalOf(danger)));
            game.entity(main).insert(KeepAway::new(danger));
        }
        // Enough for the searches round an opened tile to be worth it, and for a shared field.
        let popular = Destination::new(dice.tile(&board));
        let errand = |dice: &mut Dice| match dice.u32(..8) {
            0 | 1 => popular,
            2..5 => Destination::new(dice.tile(&board)).within(dice.reach()),
            _ => Destination::new(dice.any_tile(&board)),
        };
        let agents = [(); 60].map(|()| game.spawn((errand(dice), Tile(dice.tile(&board)))));
        for _ in 0..25 {
            (0..dice.u32(..3)).for_each(|_| dice.edit(&mut game.board_mut()));
            game.entity(dice.pick(&agents)).insert(errand(dice));
            game.entity(dice.pick(&agents)).insert(Tile(dice.any_tile(&board)));
            game.insert_if(dice.one_in(5), fire, Tile(dice.tile(&board)));
            let before = game.tiles(&agents);
            game.turn();
            for (&agent, from) in agents.iter().zip(before) {
                let destination = *game.world().get::<Destination>(agent).unwrap();
                let Some(route) = fresh_route(&game, danger, from, destination) else {
                    // From inside a wall, it may be waiting for a way out to be broken.
                    let planned = game.ask(|routes| routes.route(agent));
                    let next = planned.and_then(|it| it.tiles().get(1).copied());
                    let rules =
                        Rules { board: game.board(), movement: game.field(game.main()).movement() };
                    let is_stranded = game.tile(agent) == from
                        && next.is_none_or(|it| !rules.must_break(from, it));
                    assert!(!is_stranded || game.state(agent) == AgentState::NoRoute);
                    continue;
                };
                let rules =
                    Rules { board: game.board(), movement: game.field(game.main()).movement() };
                let steps = route.tiles().get(1).is_some_and(|&next| !rules.must_break(from, next));
                let rest = &route.tiles()[steps.into()..];
                assert_eq!(game.ask(|routes| routes.route(agent)).unwrap().tiles(), rest);
                assert_eq!(game.state(agent) == AgentState::Arrived, rest.len() == 1);
            }
        }
    });
}

#[test]
fn a_solid_agent_that_is_alone_walks_the_one_route() {
    cases(30, |dice| {
        let board = dice.board(40);
        let (from, to) = (dice.tile(&board), dice.tile(&board));
        let mut game = Game::moving(board, dice.movement());
        let [sharing, solid] =
            [game.spawn((Tile(from), Destination::new(to))), game.traveller(from, to)];
        for _ in 0..40 {
            dice.edit(&mut game.board_mut());
            game.turn();
            assert_eq!(game.tile(solid), game.tile(sharing));
        }
    });
}

#[test]
fn an_agent_goes_as_near_as_it_can_and_on_when_a_way_opens() {
    let mut game = Game::new(crate::support::board("....#.. ....#.. ....#.."));
    game.record::<AgentArrived>();
    let agent = game.spawn((Tile::new(0, 0), Destination::new(at(6, 2)).or_nearest()));
    game.turns(9);
    game.board_mut().set(at(4, 0), Terrain::FLOOR);
    game.turns(9);
    let arrivals: Vec<_> =
        game.recorded::<AgentArrived>().iter().map(|it| (it.entity, it.tile)).collect();
    assert_eq!(arrivals, [(agent, at(3, 2)), (agent, at(6, 2))]);
}

#[test]
fn under_a_budget_agents_say_that_they_wait_and_none_waits_for_ever() {
    let mut game = Game::new(Board::new(64, 64));
    game.insert_resource(SearchBudget::per_turn(0));
    game.record::<AgentLostRoute>();
    let agents: Vec<_> =
        (0..10).map(|y| game.spawn((Tile::new(0, y), Destination::new(at(60, y))))).collect();
    for turn in 1..=10 {
        // A stream of new searches must not keep the old ones waiting.
        game.spawn((Tile::new(0, 30), Destination::new(at(turn, 40))));
        game.turn();
        let searching = agents.iter().filter(|&&agent| game.state(agent) == AgentState::Searching);
        assert_eq!(searching.count(), 10 - turn as usize);
    }
    assert_eq!(game.recorded::<AgentLostRoute>(), []);

    let before = game.tiles(&agents);
    (0..10).for_each(|y| _ = game.board_mut().set(at(40, y), Terrain::rough(9)));
    game.board_mut().set(before[9] + IVec2::X, Terrain::WALL);
    game.turn();
    let moved: Vec<_> =
        game.tiles(&agents).iter().zip(before).map(|(now, then)| *now != then).collect();
    assert_eq!(moved, [[true; 9].as_slice(), &[false]].concat());
    game.turns(130);
    assert!(agents.iter().all(|&agent| game.state(agent) == AgentState::Arrived));
}
