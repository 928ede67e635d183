use std::collections::HashSet;

use bevy::prelude::*;
use bevy_gridflow::{plugin::Chase, prelude::*};

use crate::support::{
    at, board,
    game::Game,
    random::{Dice, cases},
};

#[track_caller]
fn assert_settles(game: &mut Game, agents: &[Entity]) {
    game.turns(150);
    let settled = game.tiles(agents);
    for _ in 0..20 {
        game.turn();
        assert_eq!(game.tiles(agents), settled);
    }
}

/// Solid agents left of `x`, who go to `target` by the main field, another field or a destination.
fn converge(game: &mut Game, dice: &mut Dice, x: i32, target: IVec2) -> Vec<Entity> {
    game.goal(target);
    let other = game.spawn((game.field(game.main()).clone(), SameGoalsAs::MAIN));
    let kinds = dice.u32(1..=3);
    let starts: Vec<_> = game.board().tiles().filter(|tile| tile.x < x && dice.one_in(3)).collect();
    let spawn = |start| {
        let agent = game.solid(start);
        match dice.u32(..kinds) {
            0 => agent,
            1 => game.entity(agent).insert(Follows(other)).id(),
            _ => game.entity(agent).insert(Destination::new(target)).id(),
        }
    };
    starts.into_iter().map(spawn).collect()
}

#[test]
fn a_crowd_round_one_goal_stands_still() {
    cases(24, |dice| {
        dice.leave_out_sizes();
        let hexagons = Some(dice.shape()).filter(|it| matches!(it, BoardShape::Hexagons(_)));
        let mut game = Game::moving(
            Board::new(21, 21).with_shape(hexagons.unwrap_or_default()),
            dice.movement(),
        );
        let agents = converge(&mut game, dice, 15, at(10, 10));
        assert_settles(&mut game, &agents);
        let farthest =
            game.tiles(&agents).into_iter().map(|tile| tile.chebyshev_distance(at(10, 10))).max();
        assert!(farthest <= Some(9), "{farthest:?}");
    });
}

#[test]
fn a_crowd_before_a_held_door_stands_still_until_it_is_free() {
    cases(24, |dice| {
        dice.leave_out_sizes();
        let board = Board::from_fn(25, 13, |tile| tile.x == 12 && tile.y != 6);
        let mut game = Game::moving(
            board,
            dice.movement().with_impassable(Terrain::WALL).with_corner_rule(CornerRule::NeverCut),
        );
        let guard = game.spawn((Solid::default(), Tile::new(12, 6)));
        let agents = converge(&mut game, dice, 10, at(24, 6));
        if dice.bool() {
            for (index, &agent) in (0..).zip(&agents) {
                game.entity(agent).insert(Destination::new(at(24 - index / 13, index % 13)));
            }
        }
        assert_settles(&mut game, &agents);
        game.entity(guard).despawn();
        game.turns(200);
        assert!(game.tiles(&agents).iter().all(|tile| tile.x > 12));
    });
}

#[test]
fn an_agent_gets_through_a_settled_crowd_which_settles_again() {
    let mut game = Game::new(board("###.......### ............. ###.......###"));
    game.goal(at(6, 1));
    let mut agents: Vec<_> =
        (4..9).flat_map(|x| (0..3).map(move |y| at(x, y))).map(|tile| game.solid(tile)).collect();
    game.turns(10);
    agents.push(game.traveller(at(0, 1), at(12, 1)));
    assert_settles(&mut game, &agents);
    assert_eq!(game.tile(agents[15]), at(12, 1));
}

#[test]
fn monsters_that_come_in_a_line_surround_the_player() {
    let mut game = Game::new(Board::new(15, 9));
    game.record::<AgentBlocked>();
    let player = game.spawn((Solid::default(), Goal::default(), Tile::new(10, 4)));
    let monsters = [0, 1, 2, 3].map(|x| game.solid(at(x, 4)));
    game.turns(30);
    let tiles = game.tiles(&monsters);
    assert!(tiles.iter().all(|tile| tile.manhattan_distance(at(10, 4)) == 1), "{tiles:?}");
    game.recorded::<AgentBlocked>();
    game.turn();
    assert_eq!(
        game.recorded::<AgentBlocked>().iter().map(|block| block.by).collect::<Vec<_>>(),
        [player; 4]
    );
}

#[test]
fn a_crowd_fills_the_free_beds_even_along_a_corridor() {
    for height in [1, 5] {
        let mut game = Game::new(Board::new(14, height));
        let beds: HashSet<_> = (9..14).map(|x| at(x, 0)).collect();
        (9..14).for_each(|x| _ = game.spawn((Goal::default().exclusive(), Tile::new(x, 0))));
        let agents = [0, 1, 2, 3, 4, 5].map(|x| game.solid(at(x, 0)));
        assert_settles(&mut game, &agents);
        let (rested, left): (Vec<_>, Vec<_>) =
            agents.iter().partition(|&&agent| game.state(agent) == AgentState::Arrived);
        assert_eq!(game.tiles(&rested).into_iter().collect::<HashSet<_>>(), beds);
        assert_eq!(game.state(left[0]), AgentState::NoRoute);

        game.entity(rested[2]).despawn();
        game.turns(20);
        assert_eq!(game.state(left[0]), AgentState::Arrived);
    }
}

#[test]
fn of_two_that_reach_a_workbench_together_one_arrives() {
    let mut game = Game::new(Board::new(5, 1));
    game.record::<AgentArrived>();
    let bench =
        game.spawn((Goal::default().adjacent().exclusive(), Obstacle::default(), Tile::new(2, 0)));
    let agents = [game.solid(at(0, 0)), game.solid(at(4, 0))];
    game.turns(3);
    let arrivals: Vec<_> =
        game.recorded::<AgentArrived>().iter().map(|it| (it.entity, it.goal)).collect();
    assert_eq!(arrivals, [(agents[0], Some(bench))]);
    assert_eq!(agents.map(|agent| game.state(agent)), [AgentState::Arrived, AgentState::NoRoute]);
}

#[test]
fn an_arrival_names_the_exclusive_goal_that_the_agent_got() {
    let mut game = Game::new(Board::new(5, 1));
    game.record::<AgentArrived>();
    let bench = (Goal::default().exclusive().adjacent(), Obstacle::default());
    let benches = [1, 3].map(|x| Some(game.spawn((bench, Tile::new(x, 0)))));
    game.solid(at(0, 0));
    game.solid(at(2, 0));
    game.turns(2);
    let named: Vec<_> = game.recorded::<AgentArrived>().iter().map(|it| it.goal).collect();
    assert_eq!(named, benches);
}

#[test]
fn eight_hunters_from_one_side_all_get_beside_their_prey() {
    let mut game = Game::moving(Board::new(21, 11), Movement::eight_way());
    let prey = game.spawn((Solid::default(), Tile::new(15, 5)));
    let hunters = [0, 1, 2, 3, 4, 5, 6, 7].map(|index| {
        game.spawn((Solid::default(), Tile::new(index / 3, 4 + index % 3), Chase::new(prey)))
    });
    game.turns(35);
    assert_eq!(hunters.map(|hunter| game.state(hunter)), [AgentState::Arrived; 8]);
}

#[test]
fn a_squad_that_takes_the_nearest_tiles_ends_round_its_target_and_each_is_told_once() {
    cases(24, |dice| {
        let board = Board::new(30, 21).with_shape(dice.shape());
        let mut game =
            Game::moving(board, dice.pick(&[Movement::four_way(), Movement::eight_way()]));
        game.record::<AgentArrived>();
        game.record::<AgentStuck>();
        let target = at(22, 10);
        if dice.one_in(3) {
            game.spawn((Solid::default(), Tile(target)));
        }
        let (count, furthest) = dice.pick(&[(9, 3), (40, 6)]);
        let mut starts: Vec<_> = game.board().tiles().filter(|tile| tile.x < 8).collect();
        dice.shuffle(&mut starts);
        let order = Destination::new(target).or_nearest();
        let period = dice.pick(&[1, 1, 2]);
        let agent = Agent::default().with_period(period);
        let mut spawn = |&tile| game.spawn((agent.clone(), Solid::default(), Tile(tile), order));
        let squad: Vec<_> = starts[..count].iter().map(&mut spawn).collect();

        assert_settles(&mut game, &squad);
        let mut told: Vec<_> = game.recorded::<AgentArrived>().iter().map(|it| it.entity).collect();
        told.sort_by_key(|agent| squad.iter().position(|other| other == agent));
        assert_eq!(told, squad);
        let steps_away = |tile| game.board().shape().steps_apart(tile, target);
        let tiles = game.tiles(&squad);
        assert!(tiles.iter().all(|&tile| steps_away(tile) <= furthest), "{tiles:?}");
    });
}
