//! Agents on boards that have storeys, and that grow.

use std::time::Duration;

use bevy::prelude::*;
use bevy_gridflow::{
    plugin::{Chase, Job},
    prelude::*,
};

use crate::support::{at, game::Game};

const BODIES: [fn(&mut EntityWorldMut); 6] = [
    |_| {},
    |agent| _ = agent.insert(Solid::default()),
    |agent| _ = agent.insert((Solid::default(), Movement::four_way().with_size(2))),
    |agent| _ = agent.insert(Obstacle::default()),
    |agent| _ = agent.insert((Solid::default(), AgentSpeed::new(6.0))),
    |agent| _ = agent.insert((FreeMover::default(), AgentSpeed::new(6.0))),
];

/// Each sends an agent to a tile.
const TARGETS: [fn(&mut Game, Entity, IVec2); 4] = [
    |game, _, tile| _ = game.goal(tile),
    |game, agent, tile| _ = game.entity(agent).insert(Destination::new(tile)),
    |game, _, tile| _ = game.spawn((Job::default(), Tile(tile))),
    |game, agent, tile| {
        let prey = game.spawn(Tile(tile));
        game.entity(agent).insert(Chase::new(prey).with_range(0));
    },
];

fn house() -> Board {
    let mut board = Board::new(8, 3).with_storeys(3);
    board.add_link(Link::stairs(at(5, 0))).unwrap();
    board.add_link(Link::stairs(at(1, 0).on_storey(1))).unwrap();
    board
}

#[test]
fn every_body_climbs_to_every_target_as_the_board_moves_under_it() {
    for (body, target) in BODIES.into_iter().flat_map(|body| TARGETS.map(|target| (body, target))) {
        let mut game = Game::new(house());
        game.record::<AgentStepped>();
        game.record::<AgentArrived>();
        let agent = game.agent(at(0, 0));
        body(&mut game.entity(agent));
        target(&mut game, agent, at(6, 1).on_storey(2));

        for turn in 0..40 {
            let bounds = IRect::new(-(turn % 3), -(turn % 2), 7 + turn % 5, 2);
            game.board_mut().set_bounds(bounds, Terrain::WALL).unwrap();
            game.turn();
        }
        assert_eq!((game.recorded::<AgentArrived>().len(), game.tile(agent).storey()), (1, 2));
    }
}

#[test]
fn one_that_is_left_outside_says_so_and_goes_on_when_the_board_comes_back() {
    let far = IVec2::splat(1_000_000);
    for (body, target) in BODIES.into_iter().flat_map(|body| TARGETS.map(|target| (body, target))) {
        let mut game = Game::new(Board::new(12, 3).with_origin(far));
        game.record::<AgentStepped>();
        let agent = game.agent(far);
        body(&mut game.entity(agent));
        target(&mut game, agent, far + at(10, 0));
        game.turns(3);

        let (home, left_on) = (game.board().bounds(0), game.tile(agent));
        game.board_mut()
            .set_bounds(
                IRect { min: home.min + at(8, 0), max: home.max + at(8, 0) },
                Terrain::FLOOR,
            )
            .unwrap();
        game.turns(3);
        let reason = game.world().get::<Agent>(agent).unwrap().reason();
        assert_eq!((reason, game.tile(agent)), (AgentReason::OffBoard, left_on));

        game.board_mut().set_bounds(home, Terrain::FLOOR).unwrap();
        game.turns(15);
        assert_eq!(game.state(agent), AgentState::Arrived);
    }
}

#[test]
fn every_body_glides_up_stairs_and_keeps_its_own_height() {
    for body in BODIES {
        let mut game = Game::new(house()).in_real_time(6.0, Duration::from_millis(10));
        game.insert_resource(BoardLayout::xz(1.0));
        game.goal(at(6, 1).on_storey(2));
        let agent =
            game.spawn((Agent::default(), Tile::new(0, 0), Transform::from_xyz(0.0, 0.5, 0.0)));
        body(&mut game.entity(agent));

        let mut heights = vec![0.5];
        for _ in 0..500 {
            game.update();
            heights.push(game.world().get::<Transform>(agent).unwrap().translation.y);
        }
        assert!(
            heights.array_windows().all(|[before, after]| (-1e-4..0.3).contains(&(after - before))),
            "{heights:?}"
        );
        assert!((heights[500] - 4.5).abs() < 1e-3, "{heights:?}");
    }
}

#[test]
fn what_the_game_moves_is_on_the_storey_of_its_height_or_else_of_its_tile() {
    let mut game = Game::new(house());
    game.insert_resource(BoardLayout::xz(1.0));
    let player = game.spawn((TileFromTransform, Transform::from_xyz(3.0, 2.9, -1.0)));
    game.update();
    assert_eq!(game.tile(player).to_3d(), ivec3(3, 1, 1));

    game.insert_resource(BoardLayout::xy(1.0));
    game.entity(player).insert(Transform::from_xyz(4.0, 2.0, 9.0));
    game.update();
    assert_eq!(game.tile(player).to_3d(), ivec3(4, 2, 1));
}

#[test]
fn a_mover_with_the_games_own_physics_takes_stairs_in_2d_and_3d() {
    for layout in [BoardLayout::xy(1.0), BoardLayout::xz(1.0)] {
        let mut game = Game::new(house()).in_real_time(10.0, Duration::from_millis(20));
        game.insert_resource(layout);
        game.goal(at(6, 1).on_storey(2));
        let mover = game.spawn((FreeMover::default(), AgentSpeed::new(6.0), ManualTransform));
        for _ in 0..300 {
            game.update();
            let advice = game.world().get::<FreeMover>(mover).unwrap();
            let (velocity, jump) = (advice.velocity(), advice.jump_target());
            let mut transform = game.world_mut().get_mut::<Transform>(mover).unwrap();
            transform.translation = jump.unwrap_or(transform.translation + velocity * 0.02);
        }
        assert_eq!(game.tile(mover).to_3d(), ivec3(6, 1, 2));
    }
}

#[test]
fn movers_on_two_storeys_do_not_push_each_other() {
    let mut game = Game::new(house());
    game.insert_resource(BoardLayout::xy(1.0));
    let movers = [at(3, 2), at(3, 2).on_storey(1), at(3, 0).on_storey(1)]
        .map(|tile| game.spawn((FreeMover::default(), Tile(tile))));
    game.spawn((Solid::default(), Tile(at(3, 2).on_storey(2))));
    game.turns(5);
    assert_eq!(
        movers.map(|mover| game.position(mover)),
        [vec2(3.0, 2.0), vec2(3.0, 2.0), vec2(3.0, 0.0)]
    );
}

#[test]
fn the_world_stays_where_it_is_when_a_centered_board_grows() {
    let mut game = Game::new(Board::new(4, 4));
    let goal = game.goal(at(1, 1));
    game.update();
    let before = game.position(goal);
    game.board_mut().set_bounds(IRect::new(0, 0, 30, 9), Terrain::FLOOR).unwrap();
    game.update();
    assert_eq!(game.position(goal), before);
}
