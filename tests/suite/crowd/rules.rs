//! `Game::turn` checks every turn of every test for collisions.

use std::collections::HashSet;

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::support::{
    at, game::Game, moves::spawn_mixed_crowd, oracle::Rules, random::cases, referee::collision,
};

#[test]
fn the_referee_sees_each_kind_of_collision() {
    let (a, b, c, d) = (at(0, 0), at(1, 0), at(1, 1), at(0, 1));
    assert!(collision(&[[a, b], [c, b]]).is_some());
    assert!(collision(&[[a, b], [b, b]]).is_some());
    assert!(collision(&[[a, b], [b, a]]).is_some());
    assert!(collision(&[[a, c], [b, d]]).is_some());
    assert_eq!(collision(&[[a, b], [b, c], [c, d], [d, a]]), None);
}

#[test]
fn mixed_crowds_take_only_legal_steps_and_never_collide_under_edits() {
    let mut steps = 0;
    cases(150, |dice| {
        let mut game = Game::moving(dice.board(16), dice.movement());
        let agents = spawn_mixed_crowd(&mut game, dice);
        let mut last_steps = vec![i32::MIN / 2; agents.len()];
        for turn in 0..40 {
            dice.edit(&mut game.board_mut());
            let before = game.tiles(&agents);
            game.turn();
            for ((&agent, from), last_step) in agents.iter().zip(before).zip(&mut last_steps) {
                let (to, entity) = (game.tile(agent), game.world().entity(agent));
                let occupant = game.world().resource::<Occupancy>().solid_at(to).unwrap();
                let size = game.world().get(occupant).map_or(1, Agent::size);
                assert!(
                    Obstacle::new(size, size).footprint(game.tile(occupant)).any(|it| it == to)
                );
                if to != from {
                    let movement = game.field(entity.get::<Follows>().unwrap().0).movement();
                    let rules = Rules { board: game.board(), movement };
                    assert!(
                        rules.moves(from).iter().any(|step| step.0 == to)
                            || rules.walks_out(from, to)
                    );
                    assert!(turn - *last_step >= entity.get::<Agent>().unwrap().period().into());
                    (*last_step, steps) = (turn, steps + 1);
                }
            }
        }
    });
    assert!(steps > 10_000, "only {steps} steps were taken");
}

#[test]
fn agents_spawned_on_one_tile_come_apart_with_or_without_a_goal() {
    for has_goal in [false, true] {
        let mut game = Game::new(Board::new(9, 9));
        if has_goal {
            game.goal(at(4, 4));
        }
        let agents = [(); 20].map(|()| game.solid(at(4, 4)));
        game.turns(20);
        assert_eq!(game.tiles(&agents).into_iter().collect::<HashSet<_>>().len(), 20);
    }
}

#[test]
fn a_contested_tile_goes_to_the_higher_priority_and_then_the_earlier_spawned() {
    for (priority, winner) in [(0, 0), (1, 1)] {
        let mut game = Game::new(Board::new(3, 1));
        game.record::<AgentBlocked>();
        game.goal(at(1, 0));
        let agents = [game.solid(at(2, 0)), game.solid(at(0, 0))];
        game.entity(agents[1]).insert(Solid::default().with_priority(priority));
        game.turn();
        assert_eq!(game.world().resource::<Occupancy>().solid_at(at(1, 0)), Some(agents[winner]));
        let blocks: Vec<_> =
            game.recorded::<AgentBlocked>().iter().map(|block| [block.entity, block.by]).collect();
        assert_eq!(blocks, [[agents[1 - winner], agents[winner]]]);
    }
}

#[test]
fn occupancy_follows_teleports_and_despawns() {
    let mut game = Game::new(Board::new(5, 1));
    let agent = game.solid(at(0, 0));
    let occupants = |game: &mut Game| {
        game.update();
        [0, 4].map(|x| game.world().resource::<Occupancy>().solid_at(at(x, 0)))
    };
    assert_eq!(occupants(&mut game), [Some(agent), None]);
    game.entity(agent).insert(Tile::new(4, 0));
    assert_eq!(occupants(&mut game), [None, Some(agent)]);
    game.entity(agent).despawn();
    assert_eq!(occupants(&mut game), [None, None]);
}
