//! Who blocks whom, and what the game is told of those who cannot get by.

use bevy::prelude::*;
use bevy_gridflow::{
    plugin::{GroupSet, SolidGroups},
    prelude::*,
};

use crate::support::{at, board, game::Game};

const OURS: GroupSet = GroupSet::group(1);
const THEIRS: GroupSet = GroupSet::group(2);
const FLYERS: GroupSet = GroupSet::group(3);

fn unit(game: &mut Game, groups: SolidGroups, from: IVec2, to: IVec2) -> Entity {
    let unit = game.traveller(from, to);
    game.entity(unit).insert(groups).id()
}

fn soldier(side: GroupSet) -> SolidGroups {
    SolidGroups::new(side).shoved_by(side)
}

#[test]
fn friends_pass_through_each_other_and_flyers_over_all() {
    let mut game = Game::new(Board::new(9, 1));
    let scout = SolidGroups::new(OURS).blocked_by(!OURS).shoved_by(OURS);
    let units = [
        unit(&mut game, scout, at(0, 0), at(8, 0)),
        unit(&mut game, scout, at(3, 0), at(3, 0)),
        unit(&mut game, soldier(THEIRS), at(6, 0), at(6, 0)),
        unit(&mut game, SolidGroups::new(FLYERS).blocked_by(FLYERS), at(0, 0), at(8, 0)),
    ];
    game.turns(3);
    assert_eq!(game.tiles(&units), [3, 3, 6, 3].map(|x| at(x, 0)));

    let occupancy = game.world().resource::<Occupancy>();
    let blocked = [3, 6].map(|x| occupancy.blocking(units[0])(at(x, 0)));
    assert!(blocked == [false, true] && occupancy.held_by_others(units[0])(at(3, 0)));

    game.turns(5);
    assert_eq!(game.tiles(&units), [5, 3, 6, 8].map(|x| at(x, 0)));
}

#[test]
fn a_friend_is_shoved_from_a_door_and_an_enemy_is_gone_round() {
    for (side, is_shoved) in [(OURS, true), (THEIRS, false)] {
        let mut game = Game::new(Board::from_fn(9, 14, |tile| tile.x == 4 && tile.y % 12 != 1));
        let sentry = unit(&mut game, soldier(side), at(4, 1), at(4, 1));
        let walker = unit(&mut game, soldier(OURS), at(0, 1), at(8, 1));

        let mut has_moved = false;
        for _ in 0..60 {
            game.turn();
            has_moved |= game.tile(sentry) != at(4, 1);
        }
        assert_eq!((has_moved, game.tile(walker)), (is_shoved, at(8, 1)));
    }
}

#[test]
fn enemies_who_meet_in_the_open_walk_round_each_other() {
    let mut game = Game::new(Board::new(10, 5));
    let units = [
        unit(&mut game, soldier(OURS), at(0, 2), at(9, 2)),
        unit(&mut game, soldier(THEIRS), at(9, 2), at(0, 2)),
    ];
    game.turns(16);
    assert_eq!(game.tiles(&units), [at(9, 2), at(0, 2)]);
}

#[test]
fn taking_the_groups_away_makes_those_on_one_tile_come_apart() {
    let mut game = Game::new(Board::new(3, 3));
    let ghost = SolidGroups::new(OURS).blocked_by(GroupSet::NONE);
    let units = [0, 2].map(|x| unit(&mut game, ghost, at(x, 1), at(1, 1)));
    game.turns(2);
    assert_eq!(game.tiles(&units), [at(1, 1); 2]);

    units.iter().for_each(|&unit| _ = game.entity(unit).remove::<SolidGroups>());
    game.update();
    assert!(game.world().resource::<Occupancy>().blocking(units[0])(at(1, 1)));
    game.turn();
    assert_ne!(game.tile(units[0]), game.tile(units[1]));
}

#[test]
fn a_diagonal_line_of_guards_holds_if_they_block_corners() {
    for (guard, holds) in [(Solid::default(), false), (Solid::default().blocking_corners(), true)] {
        let mut game = Game::moving(Board::new(4, 4), Movement::eight_way());
        [at(0, 1), at(1, 0)]
            .into_iter()
            .for_each(|tile| _ = game.spawn((guard.clone(), Tile(tile))));
        let agent = game.traveller(at(0, 0), at(3, 3));
        game.turns(60);
        assert_eq!(game.tile(agent), if holds { at(0, 0) } else { at(3, 3) });
    }
}

#[test]
fn the_end_of_a_line_of_guards_is_gone_round() {
    let mut game = Game::moving(Board::new(30, 30), Movement::eight_way());
    for x in 0..28 {
        game.spawn((Solid::default().blocking_corners(), Tile::new(x, 29 - x)));
    }
    let agent = game.traveller(at(2, 22), at(8, 28));
    game.turns(100);
    assert_eq!(game.state(agent), AgentState::Arrived);
}

#[test]
fn one_that_is_stuck_is_told_once_who_is_in_its_way_and_goes_on_when_it_can() {
    for follows_route in [false, true] {
        let mut game = Game::new(board("......."));
        game.record::<AgentStuck>();
        let enemy = unit(&mut game, soldier(THEIRS), at(3, 0), at(3, 0));
        let agent = unit(&mut game, soldier(OURS), at(0, 0), at(6, 0));
        let route = game.board().route(at(0, 0), at(6, 0)).unwrap();
        game.insert_if(follows_route, agent, FollowRoute::new(route));

        game.turns(17);
        assert_eq!(game.recorded::<AgentStuck>(), []);
        game.turns(300);
        let told: Vec<_> =
            game.recorded::<AgentStuck>().iter().map(|it| [it.entity, it.by]).collect();
        assert_eq!(told, [[agent, enemy]]);
        assert_eq!(game.world().get::<Agent>(agent).unwrap().reason(), AgentReason::Stuck);

        game.entity(enemy).despawn();
        game.turns(4);
        assert_eq!(game.state(agent), AgentState::Arrived);
    }
}

#[test]
fn one_that_may_not_be_shoved_is_no_barrier_to_itself() {
    for size in [1, 2] {
        let is_door = |y| (1..3).contains(&y) || (400..402).contains(&y);
        let board = Board::from_fn(12, 404, |tile| tile.x == 6 && !is_door(tile.y));
        let mut game = Game::moving(board, Movement::four_way().with_size(size));
        (1..3).for_each(|y| _ = game.spawn((Solid::default(), Tile::new(6, y))));
        let boss =
            game.spawn((Solid::default().immovable(), Tile::new(2, 1), Destination::new(at(9, 1))));
        game.turns(900);
        assert_eq!(game.state(boss), AgentState::Arrived, "size {size}");
    }

    let mut game = Game::new(board("....."));
    game.record::<AgentStuck>();
    let cornered = game.solid(at(4, 0));
    game.spawn((Solid::default().immovable(), Tile::new(0, 0), Destination::new(at(4, 0))));
    game.turns(60);
    assert_eq!(Vec::from_iter(game.recorded::<AgentStuck>().iter().map(|it| it.by)), [cornered]);
}
