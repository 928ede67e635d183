//! Particular jams, each of which once lasted for ever.

use std::collections::HashMap;

use bevy_gridflow::{field::Reach, prelude::*};

use super::endless::{Role, Town};
use crate::support::{
    at, board,
    game::Game,
    random::{DOOR, cases},
};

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
    assert!(spreading < queueing && queueing < 150, "{spreading} turns against {queueing}");
}

#[test]
fn opposed_agents_with_destinations_take_different_aisles() {
    let mut game =
        Game::new(Board::from_fn(30, 3, |tile| tile.y == 1 && (2..28).contains(&tile.x)));
    let agents = [game.traveller(at(0, 0), at(29, 0)), game.traveller(at(29, 0), at(0, 0))];
    game.turns(36);
    assert!(agents.iter().all(|&agent| game.state(agent) == AgentState::Arrived));
}

#[test]
fn three_change_their_order_by_one_alcove() {
    let mut game = Game::new(board("###.## ......"));
    let agents = [[1, 3], [3, 2], [2, 0]].map(|[from, to]| game.traveller(at(from, 0), at(to, 0)));
    game.turns(60);
    assert_eq!(game.tiles(&agents), [3, 2, 0].map(|x| at(x, 0)));
}

#[test]
fn the_one_at_a_breakable_door_stays_there_and_is_told() {
    let mut board = Board::from_fn(5, 5, |tile| tile.y == 1);
    board.set(at(2, 1), DOOR);
    let mut game = Game::moving(board, Movement::four_way().with_breakable(DOOR, 4));
    game.record::<AgentAtBreakable>();
    let agents = [game.traveller(at(0, 3), at(0, 0)), game.traveller(at(4, 2), at(1, 0))];
    game.turns(5);
    game.recorded::<AgentAtBreakable>();

    let tiles = game.tiles(&agents);
    game.turns(100);
    let told: Vec<_> = game.recorded::<AgentAtBreakable>().iter().map(|it| it.entity).collect();
    assert_eq!((game.tiles(&agents), told), (tiles, vec![agents[1]; 100]));
}

#[test]
fn a_queue_spreads_over_two_stairs_and_does_not_jitter() {
    for (is_sent, avoids_crowds) in [(false, false), (false, true), (true, false)] {
        let mut board = Board::from_fn(41, 24, |tile| tile.x == 20);
        [4, 19].into_iter().for_each(|y| {
            board.add_link(Link::two_way(at(18, y), at(22, y))).unwrap();
        });
        let mut game = Game::new(board);
        game.record::<AgentStepped>();
        let main = game.main();
        game.insert_if(avoids_crowds, main, AvoidCrowds::default());
        game.spawn((Goal::default().within(Reach::steps(2)), Tile::new(38, 4)));
        for index in 0..165 {
            let tile = Tile::new(index % 15, index / 15);
            let agent = game.spawn((Agent::default().despawn_on_arrival(), Solid::default(), tile));
            game.insert_if(is_sent, agent, Destination::new(at(38, 4)).within(Reach::steps(2)));
        }

        game.turns(190);
        let steps = game.recorded::<AgentStepped>();
        let on_stairs =
            |y| steps.iter().filter(|it| [it.from, it.to] == [at(18, y), at(22, y)]).count();
        let mut last_left = HashMap::new();
        let steps_back =
            steps.iter().filter(|it| last_left.insert(it.entity, it.from) == Some(it.to));
        let outcome = (on_stairs(4), on_stairs(19), steps_back.count());
        assert!(outcome.0 + outcome.1 == 165 && outcome.1 > 30 && outcome.2 < 165, "{outcome:?}");
    }
}
