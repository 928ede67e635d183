//! An agent is told once for each goal that it reaches.

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::support::{at, game::Game, random::cases};

fn told(game: &mut Game) -> Vec<Entity> {
    game.turns(3);
    game.recorded::<AgentArrived>().iter().map(|arrival| arrival.goal.unwrap()).collect()
}

#[test]
fn a_woodcutter_clears_every_forest() {
    cases(40, |dice| {
        let mut game = Game::new(Board::new(8, 8));
        let goal = Goal::default().adjacent();
        let goal = if dice.bool() { goal.exclusive() } else { goal };
        for _ in 0..20 {
            let tile = Tile::new(dice.i32(1..8), dice.i32(0..8));
            game.spawn((goal, Obstacle::default(), tile));
        }
        let cutter = game.agent(at(0, 0));
        game.insert_if(dice.bool(), cutter, Solid::default());
        game.add_observer(|arrival: On<AgentArrived>, mut commands: Commands| {
            commands.entity(arrival.goal.unwrap()).despawn();
        });
        game.turns(150);
        assert_eq!(game.field(game.main()).goals(), []);
    });
}

#[test]
fn goals_that_come_and_go_under_an_agent_are_each_told_once() {
    let mut game = Game::new(Board::new(3, 3));
    game.record::<AgentArrived>();
    game.agent(at(1, 1));
    let first = game.goal(at(1, 1));
    assert_eq!(told(&mut game), [first]);
    let better = game.spawn((Goal::default().with_bias(-1).adjacent(), Tile::new(1, 2)));
    assert_eq!(told(&mut game), [better]);
    game.entity(better).despawn();
    assert_eq!(told(&mut game), []);
    game.entity(first).despawn();
    let replacement = game.goal(at(1, 1));
    assert_eq!(told(&mut game), [replacement]);
}

#[test]
fn an_agent_that_is_teleported_between_goals_arrives_each_time() {
    let mut game = Game::new(Board::new(9, 1));
    game.record::<AgentArrived>();
    let (agent, goals) = (game.agent(at(0, 0)), [game.goal(at(0, 0)), game.goal(at(8, 0))]);
    for goal in [goals, goals].concat() {
        let tile = Tile(game.tile(goal));
        game.entity(agent).insert(tile);
        assert_eq!(told(&mut game), [goal]);
    }
}

#[test]
fn a_period_that_is_set_from_the_tile_slows_the_step_onto_it() {
    let mut game = Game::new(crate::support::board(".2.2.2.2."));
    game.goal(at(8, 0));
    let agent = game.agent(at(0, 0));
    let wade = |board: Res<Board>, mut agent: Single<(&mut Agent, &Tile)>| {
        agent.0.set_period(1);
        if board.terrain(agent.1.0) == Some(Terrain::rough(2)) {
            agent.0.set_period(2);
        }
    };
    game.add_systems(Turn, wade.in_set(TurnSystems::BeforeMove));
    game.turns(11);
    assert_eq!(game.tile(agent), at(7, 0));
    game.turn();
    assert_eq!(game.tile(agent), at(8, 0));
}
