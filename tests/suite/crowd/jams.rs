//! Particular jams, each of which once lasted for ever.

use bevy_gridflow::prelude::*;

use super::endless::{Role, Town};
use crate::support::{at, board, game::Game, random::cases};

#[test]
fn haulers_let_each_other_out_of_a_store_room() {
    let rooms = [
        ("..#....... ..#....... #.#....... .......... ..........", 5),
        ("...#...... ...#...... ...#...... #.##...... .......... ..........", 20),
    ];
    for (text, count) in rooms {
        cases(6, |dice| {
            let board = board(text);
            let stores = [at(0, board.height() as i32 - 1), at(9, 2)];
            let mut town = Town::new(board, Movement::four_way(), stores);
            town.hire(Role::Hauler, count, dice);
            town.assert_all_keep_arriving(800, dice);
        });
    }
}

#[test]
fn haulers_of_equal_priority_share_one_door_fairly() {
    cases(10, |dice| {
        let board = board(".....#..... .....#..... ........... .....#..... .....#.....");
        let movement = dice.pick(&[Movement::four_way(), Movement::eight_way()]);
        let mut town = Town::new(board, movement, [at(0, 2), at(10, 2)]);
        town.hire(Role::Hauler, 7, dice);
        let trips = town.assert_all_keep_arriving(1000, dice);
        assert!(trips.iter().max().unwrap() < &(2 * trips.iter().min().unwrap()), "{trips:?}");
    });
}

#[test]
fn idlers_leave_a_dead_end_that_someone_wants() {
    let mut game = Game::new(board("####.... ........ ####...."));
    (0..3).for_each(|x| _ = game.solid(at(x, 1)));
    let worker = game.traveller(at(7, 1), at(0, 1));
    game.turns(150);
    assert_eq!(game.state(worker), AgentState::Arrived);
}

#[test]
fn an_idler_is_not_shoved_down_a_one_way_link() {
    cases(20, |dice| {
        let x = dice.i32(2..12);
        let mut board = Board::from_fn(16, 2, |tile| tile.x == 14 || tile.y == 1 && tile.x != x);
        board.add_link(Link::one_way(at(x, 0), at(15, 0))).unwrap();
        let mut game = Game::new(board);
        let (idler, worker) = (game.solid(at(x, 0)), game.traveller(at(0, 0), at(13, 0)));
        game.turns(40);
        assert!(game.tile(idler).x < 14 && game.state(worker) == AgentState::Arrived);
    });
}

#[test]
fn an_agent_goes_round_what_will_not_move_and_waits_only_if_it_cannot() {
    for (has_other_door, sent) in [(true, true), (true, false), (false, true), (false, false)] {
        let is_door = |y| y == 1 || y == 20 && has_other_door;
        let mut game = Game::new(Board::from_fn(9, 22, |tile| tile.x == 4 && !is_door(tile.y)));
        game.goal(at(8, 1));
        let (sleeper, agent) = (game.solid(at(4, 1)), game.solid(at(0, 1)));
        game.entity(sleeper).get_mut::<Agent>().unwrap().set_paused(true);
        game.insert_if(sent, agent, Destination::new(at(8, 1)));
        game.turns(70);
        assert_eq!(game.tile(agent), at(if has_other_door { 8 } else { 3 }, 1));
    }
}

#[test]
fn an_agent_goes_round_a_long_line_of_standing_solids() {
    for movement in [Movement::four_way(), Movement::eight_way()] {
        let mut game = Game::moving(Board::new(9, 31), movement);
        game.goal(at(8, 15));
        (3..28).for_each(|y| _ = game.spawn((Solid::default(), Tile::new(4, y))));
        let agent = game.solid(at(0, 15));
        game.turns(70);
        assert_eq!(game.state(agent), AgentState::Arrived);
    }
}

/// The turns until 150 agents have passed a wall with three doors, of which one is nearest for all.
fn turns_through_doors(avoids_crowds: bool) -> usize {
    let mut game =
        Game::new(Board::from_fn(40, 31, |tile| tile.x == 20 && ![3, 15, 27].contains(&tile.y)));
    let main = game.main();
    game.insert_if(avoids_crowds, main, AvoidCrowds::default());
    (12..19).for_each(|y| _ = game.goal(at(39, y)));
    for index in 0..150 {
        game.spawn((
            Agent::default().despawn_on_arrival(),
            Solid::default(),
            Tile::new(index / 10, 10 + index % 10),
        ));
    }
    let mut agents = game.world_mut().query::<&Agent>();
    (1..400)
        .find(|_| {
            game.turn();
            agents.iter(game.world()).next().is_none()
        })
        .unwrap()
}

#[test]
fn a_field_that_avoids_crowds_spreads_a_stream_over_several_doors() {
    let [queueing, spreading] = [false, true].map(turns_through_doors);
    assert!(4 * spreading < 3 * queueing, "{spreading} turns against {queueing}");
}

#[test]
fn opposed_agents_with_destinations_take_different_aisles() {
    let mut game =
        Game::new(Board::from_fn(30, 3, |tile| tile.y == 1 && (2..28).contains(&tile.x)));
    let agents = [game.traveller(at(0, 0), at(29, 0)), game.traveller(at(29, 0), at(0, 0))];
    game.turns(36);
    assert!(agents.iter().all(|&agent| game.state(agent) == AgentState::Arrived));
}
