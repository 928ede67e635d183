use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::support::{at, board, game::Game, random::cases};

fn shown(game: &mut Game) -> String {
    game.update();
    game.board().to_string().trim().into()
}

#[test]
fn the_later_of_two_wins_and_removing_both_gives_the_terrain_back() {
    let mut game = Game::new(board("2345"));
    let wall = game.spawn((Obstacle::new(2, 1), Tile::new(0, 0)));
    let pond = game.spawn((Obstacle::new(2, 1).with_terrain(Terrain::WATER), Tile::new(1, 0)));
    assert_eq!(shown(&mut game), "#~~5");
    game.entity(wall).insert(Tile::new(2, 0));
    assert_eq!(shown(&mut game), "2~~#");
    game.board_mut().set(at(2, 0), Terrain::rough(9));
    game.entity(pond).despawn();
    assert_eq!(shown(&mut game), "23##");
    game.entity(wall).remove::<Obstacle>();
    assert_eq!(shown(&mut game), "2395");
}

#[test]
fn a_copy_of_the_board_gets_the_obstacles_of_now() {
    let mut game = Game::new(Board::new(4, 1));
    let wall = game.spawn((Obstacle::default(), Tile::new(0, 0)));
    game.update();
    let copy = game.board().clone();
    game.entity(wall).insert((Obstacle::new(u32::MAX, u32::MAX), Tile::new(2, -5)));
    game.update();
    game.insert_resource(copy);
    assert_eq!(shown(&mut game), "..##");
}

#[test]
fn an_agents_own_obstacle_does_not_count_for_it() {
    cases(60, |dice| {
        dice.leave_out_breakables();
        let (board, movement) = (dice.board(14), dice.movement());
        let (from, to) = (dice.tile(&board), dice.tile(&board));
        let Some(route) = Pathfinder::new(movement.clone()).route(&board, from, to) else { return };
        let mut game = Game::moving(board, movement);
        game.record::<AgentArrived>();
        let (goal, agent) =
            (game.goal(to), game.spawn((Agent::default(), dice.obstacle(), Tile(from))));
        let is_sent = dice.bool();
        game.insert_if(is_sent, agent, Destination::new(to));
        game.insert_if(dice.bool(), agent, Solid::default());
        for &tile in route.tiles()[1..].iter().chain([&route.end(); 3]) {
            game.turn();
            assert_eq!(game.tile(agent), tile);
        }
        let arrivals: Vec<_> = game.recorded::<AgentArrived>().iter().map(|it| it.goal).collect();
        assert_eq!(arrivals, [Some(goal).filter(|_| !is_sent)]);
    });
}

#[test]
fn an_agents_own_obstacle_counts_for_others() {
    let mut game = Game::new(Board::new(9, 1));
    game.goal(at(8, 0));
    let [behind, _] = [
        game.agent(at(0, 0)),
        game.spawn((Agent::default(), Obstacle::default(), Tile::new(4, 0))),
    ];
    game.turn();
    assert_eq!((game.tile(behind), game.state(behind)), (at(0, 0), AgentState::NoRoute));
}

#[test]
fn an_agent_walks_out_from_under_an_obstacle_and_through_no_other_wall() {
    for (solid, sent) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut game = Game::new(board("........ ........ .#...... ........ ........"));
        game.record::<AgentLostRoute>();
        game.goal(at(7, 2));
        let agent = game.agent(at(2, 2));
        game.insert_if(solid, agent, Solid::default());
        game.insert_if(sent, agent, Destination::new(at(7, 2)));
        game.spawn((Obstacle::new(5, 5), Tile::new(1, 0)));
        game.spawn((Obstacle::new(1, 2), Tile::new(1, 3)));
        game.spawn((Obstacle::new(1, 2), Tile::new(1, 0)));
        game.turns(4);
        assert_eq!(game.tile(agent), at(6, 2));
        game.turn();
        assert_eq!(
            (game.state(agent), game.recorded::<AgentLostRoute>()),
            (AgentState::Arrived, vec![])
        );
    }
}

#[test]
fn frost_opens_no_wall_as_walls_come_and_go_under_it() {
    let mut game =
        Game::moving(board(".#..."), Movement::four_way().with_breakable(Terrain::rough(9), 20));
    game.spawn((Obstacle::default().with_terrain(Terrain::rough(9)), Tile::new(3, 0)));
    let frost = Obstacle::new(4, 1).with_terrain(Terrain::rough(2)).only_on_passable();
    let frost = game.spawn((frost, Tile::new(0, 0)));
    assert_eq!(shown(&mut game), "2#29.");
    game.board_mut().set(at(1, 0), Terrain::FLOOR);
    game.board_mut().set(at(2, 0), Terrain::WATER);
    assert_eq!(shown(&mut game), "22~9.");
    let main = game.main();
    game.entity(main).insert(Field::new(Movement::four_way().with_uniform_cost(1)));
    assert_eq!(shown(&mut game), "2222.");
    game.entity(frost).despawn();
    assert_eq!(shown(&mut game), "..~9.");
}
