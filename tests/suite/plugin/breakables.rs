use std::time::Duration;

use bevy::prelude::*;
use bevy_gridflow::{board::Fence, prelude::*};

use crate::support::{at, board, field_to, game::Game, random::DOOR};

#[test]
fn a_route_weighs_breaking_against_going_round() {
    let board = board("... .#. .#. .#.");
    let steps = |cost| {
        let field =
            field_to(&board, Movement::four_way().with_breakable(Terrain::WALL, cost), &[at(2, 0)]);
        field.route(&board, at(0, 0)).unwrap().steps()
    };
    assert_eq!([steps(6), steps(8)], [2, 8]);
}

#[test]
fn no_kind_of_creep_gets_through_a_diagonal_line_of_towers_until_one_is_broken() {
    for kind in 0..5 {
        let movement = Movement::eight_way()
            .with_breakable(Terrain::WALL, 9)
            .with_size(1 + u32::from(kind == 4));
        let mut game = Game::moving(Board::new(12, 12), movement)
            .in_real_time(8.0, Duration::from_millis(125));
        game.record::<AgentAtBreakable>();
        game.record::<AgentArrived>();
        let towers: Vec<_> =
            (0..12).map(|x| game.spawn((Obstacle::default(), Tile::new(x, 11 - x)))).collect();
        game.goal(at(11, 11));
        let creeps = [0, 1, 2, 3].map(|index| {
            let creep =
                game.spawn((Agent::default().despawn_on_arrival(), Tile::new(2 * index, 0)));
            game.insert_if(kind == 1 || kind == 4, creep, Solid::default());
            game.insert_if(kind == 2, creep, Destination::new(at(11, 11)));
            game.insert_if(kind == 3, creep, FreeMover::default())
        });
        for _ in 0..60 {
            game.update();
            assert!(game.tiles(&creeps).iter().all(|tile| tile.x + tile.y < 11), "kind {kind}");
        }
        assert!(creeps.iter().any(|&creep| game.state(creep) == AgentState::Waiting));
        for _ in 0..12 {
            game.recorded::<AgentAtBreakable>();
            game.frames(10);
            for stop in game.recorded::<AgentAtBreakable>() {
                assert_eq!(
                    (stop.obstacle, stop.terrain),
                    (Some(towers[stop.tile.x as usize]), Terrain::WALL)
                );
                game.world_mut().try_despawn(towers[stop.tile.x as usize]).ok();
            }
        }
        assert_eq!(game.recorded::<AgentArrived>().len(), 4, "kind {kind}");
    }
}

#[test]
fn an_agent_stops_before_a_breakable_fence_and_names_it() {
    let (mut board, door) =
        (Board::new(4, 1), Fence::two_way(at(1, 0), at(2, 0)).with_terrain(DOOR));
    board.add_fence(door).unwrap();
    let mut game = Game::moving(board, Movement::four_way().with_breakable(DOOR, 5));
    game.record::<AgentAtBreakable>();
    let (_, agent) = (game.goal(at(3, 0)), game.agent(at(0, 0)));
    game.turns(3);
    let stops: Vec<_> = game
        .recorded::<AgentAtBreakable>()
        .iter()
        .map(|it| (it.entity, it.tile, it.fence))
        .collect();
    assert_eq!(stops, [(agent, at(2, 0), Some(door)); 2]);
    game.board_mut().remove_fence(door.start(), door.end());
    game.turns(2);
    assert_eq!(game.state(agent), AgentState::Arrived);
}
