use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::support::{at, board, game::Game, random::cases};

#[track_caller]
fn assert_all_arrive(game: &mut Game, agents: &[Entity], turns: u32) {
    let arrived = (0..turns).any(|_| {
        game.turn();
        agents.iter().all(|&agent| game.state(agent) == AgentState::Arrived)
    });
    assert!(arrived, "stuck at {:?} on\n{}", game.tiles(agents), game.board());
}

#[test]
fn a_queue_in_a_corridor_advances_as_one() {
    let mut game = Game::new(Board::new(20, 1));
    game.goal(at(19, 0));
    let agents = [3, 0, 4, 1, 2].map(|x| game.solid(at(x, 0)));
    game.turns(10);
    assert_eq!(game.tiles(&agents), [13, 10, 14, 11, 12].map(|x| at(x, 0)));
}

#[test]
fn a_chain_of_100_000_pushes_fits_the_stack() {
    let board = Board::from_fn(512, 399, |tile| {
        tile.y % 2 == 1 && tile.x != if tile.y % 4 == 1 { 511 } else { 0 }
    });
    let corridor = board.route(at(0, 0), at(0, 398)).unwrap();
    let corridor = corridor.tiles();
    let mut game = Game::new(board);
    // Only the last has anywhere to go, and has to push all the rest.
    let pusher = game.traveller(corridor[0], corridor[101_000]);
    let agents: Vec<_> = corridor[1..=100_000].iter().map(|&tile| game.solid(tile)).collect();
    game.turn();
    assert_eq!(game.tile(pusher), corridor[1]);
    assert!(game.tiles(&agents) == corridor[2..=100_001]);
}

#[test]
fn a_resting_agent_steps_aside_and_comes_back() {
    let mut game = Game::new(board("###.### ......."));
    let (rester, passer) = (game.traveller(at(3, 0), at(3, 0)), game.traveller(at(0, 0), at(6, 0)));
    assert_all_arrive(&mut game, &[rester, passer], 20);
}

#[test]
fn two_change_places_in_a_dead_end_at_any_turn_rates() {
    for periods in [[1, 1], [1, 3], [3, 1], [2, 3]] {
        let mut game = Game::new(board(".###### ....... .######"));
        let agents = [game.traveller(at(4, 1), at(6, 1)), game.traveller(at(6, 1), at(4, 1))];
        for (agent, period) in agents.into_iter().zip(periods) {
            game.entity(agent).insert(Agent::default().with_period(period));
        }
        assert_all_arrive(&mut game, &agents, 100);
    }
}

#[test]
fn a_line_backs_out_of_a_dead_end_for_the_one_inside() {
    let mut game = Game::new(board("....##### ....##### ......... ....#####"));
    game.goal(at(8, 1));
    let mut agents: Vec<_> = (4..8)
        .map(|x| {
            game.spawn((Agent::default().despawn_on_arrival(), Solid::default(), Tile::new(x, 1)))
        })
        .collect();
    let inside = game.traveller(at(8, 1), at(0, 3));
    game.turns(80);
    agents.retain(|&agent| game.world().get_entity(agent).is_ok());
    assert_eq!((game.state(inside), game.tiles(&agents)), (AgentState::Arrived, vec![]));
}

#[test]
fn opposed_streams_get_through_one_door() {
    for neighborhood in [Neighborhood::Four, Neighborhood::Eight, Neighborhood::EightEqual] {
        let board = Board::from_fn(23, 9, |tile| (10..13).contains(&tile.x) && tile.y != 4);
        let mut game = Game::moving(board, Movement::four_way().with_neighborhood(neighborhood));
        for (from, to) in [(2..6, 22), (17..21, 0)] {
            let field = game.spawn(game.field(game.main()).clone());
            game.spawn((Goal::default(), GoalOf(field), Tile::new(to, 4)));
            for tile in from.flat_map(|x| (0..9).map(move |y| Tile::new(x, y))) {
                game.spawn((
                    Agent::default().despawn_on_arrival(),
                    Solid::default(),
                    Follows(field),
                    tile,
                ));
            }
        }
        game.turns(400);
        let left: Vec<_> = game
            .world_mut()
            .query_filtered::<&Tile, With<Agent>>()
            .iter(game.world())
            .copied()
            .collect();
        assert_eq!(left, [], "{neighborhood:?}");
    }
}

#[test]
fn crowds_with_a_destination_each_all_arrive() {
    cases(30, |dice| {
        dice.leave_out_sizes();
        let board = Board::from_fn(16, 16, |tile| tile % 3 == IVec2::ONE).with_shape(dice.shape());
        let mut free: Vec<_> = board.tiles().filter(|&tile| !board.is_wall(tile)).collect();
        let movement = dice.movement().with_impassable(Terrain::WALL);
        let mut game = Game::moving(board, movement);
        dice.shuffle(&mut free);
        let agents: Vec<_> =
            (0..60).map(|index| game.traveller(free[index], free[index + 30])).collect();
        assert_all_arrive(&mut game, &agents, 300);
    });
}

#[test]
fn an_agent_walks_round_one_that_is_immovable() {
    let mut game = Game::new(Board::new(9, 5));
    let boss = game.spawn((Agent::default(), Solid::default().immovable(), Tile::new(4, 2)));
    let agent = game.traveller(at(0, 2), at(8, 2));
    assert_all_arrive(&mut game, &[agent], 11);
    assert_eq!(game.tile(boss), at(4, 2));
}

#[test]
fn dense_crowds_among_shelves_all_arrive() {
    // Aisles one tile wide, in which goals lie on each other's ways.
    let board = Board::from_fn(25, 13, |tile| tile.x % 8 != 0 && tile.y % 3 != 0);
    crate::support::random::cases(40, |dice| {
        let mut game = Game::new(board.clone());
        let [starts, goals] = [(); 2].map(|()| {
            let mut tiles: Vec<_> = board.tiles().filter(|&tile| !board.is_wall(tile)).collect();
            dice.shuffle(&mut tiles);
            tiles[..30].to_vec()
        });
        let agents: Vec<_> =
            starts.iter().zip(&goals).map(|(&from, &to)| game.traveller(from, to)).collect();
        let solved = (0..400).any(|_| {
            game.turn();
            game.tiles(&agents) == goals
        });
        assert!(solved);
    });
}

#[test]
fn one_who_rests_in_the_open_is_walked_round() {
    let mut game = Game::new(Board::new(9, 3));
    let (sleeper, passer) =
        (game.traveller(at(4, 1), at(4, 1)), game.traveller(at(0, 1), at(8, 1)));
    for _ in 0..10 {
        game.turn();
        assert_eq!(game.tile(sleeper), at(4, 1));
    }
    assert_eq!(game.tile(passer), at(8, 1));
}
