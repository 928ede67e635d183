//! Solid agents that differ in pace.

use std::time::Duration;

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::support::{at, game::Game, random::square_cases};

#[test]
fn a_fast_agent_overtakes_a_slow_one() {
    let dear_floor = Movement::eight_way().with_cost(Terrain::FLOOR, 2);
    for (movement, base_cost) in
        [(Movement::four_way(), 1), (Movement::eight_way(), 1), (dear_floor, 2)]
    {
        for by_fields in [false, true] {
            let mut game = Game::moving(Board::new(100, 3), movement.clone());
            let [fast, _] = [(0, 80, 5.0), (3, 99, 1.0)].map(|(from, to, speed)| {
                let field = game.spawn(Field::new(movement.clone()));
                game.spawn((Goal::default(), GoalOf(field), Tile::new(to, 1)));
                let speed = AgentSpeed::new(speed).with_base_cost(base_cost);
                let agent =
                    game.spawn((Solid::default(), speed, Tile::new(from, 1), Follows(field)));
                game.insert_if(!by_fields, agent, Destination::new(at(to, 1)))
            });

            let turns = (1..700).find(|_| {
                game.turn();
                game.state(fast) == AgentState::Arrived
            });
            assert!(
                turns.is_some_and(|turns| turns <= 136),
                "{turns:?}, {movement:?}, {by_fields}"
            );
        }
    }
}

#[test]
fn sprites_in_a_corridor_never_overlap() {
    square_cases(30, |dice| {
        let mut game = Game::new(Board::new(60, 1)).in_real_time(8.0, Duration::from_millis(16));
        game.goal(at(59, 0));
        let agents = [0, 1, 3, 4, 7].map(|x| {
            let agent = Agent::default().with_period(dice.pick(&[1, 1, 2, 5]));
            let agent =
                game.spawn((agent, Solid::default(), Tile::new(x, 0), Transform::default()));
            game.insert_if(dice.bool(), agent, AgentSpeed::new(dice.pick(&[1.0, 2.5, 5.0, 20.0])))
        });

        for frame in 0..400 {
            game.update();
            let places = agents.map(|agent| game.position(agent).x);
            let least_gap =
                places.array_windows().map(|[one, next]| next - one).fold(9.0, f32::min);
            assert!(least_gap > 0.9, "{places:?} in frame {frame}");
        }
        assert!(game.tile(agents[0]).x >= 5, "{:?}", game.tiles(&agents));
    });
}

#[test]
fn those_behind_one_that_is_frozen_in_mid_step_stop_short_of_it() {
    let mut game = Game::new(Board::new(30, 1)).in_real_time(8.0, Duration::from_millis(16));
    game.goal(at(29, 0));
    let [behind, ahead] = [0, 1].map(|x| {
        game.spawn((Solid::default(), AgentSpeed::new(1.0), Tile::new(x, 0), Transform::default()))
    });
    game.frames(80);
    game.entity(ahead).get_mut::<AgentSpeed>().unwrap().set_factor(0.0);
    game.frames(100);
    assert!(game.position(ahead).x - game.position(behind).x > 0.85);
}

#[test]
fn an_agent_with_no_speed_loses_no_turn_by_crossing_behind_a_slow_one() {
    let mut game = Game::new(Board::new(5, 5));
    let slow = game.traveller(at(2, 2), at(2, 4));
    game.entity(slow).insert(Agent::default().with_period(6));
    let crosser = game.traveller(at(0, 2), at(4, 2));
    game.turns(4);
    assert_eq!(game.tile(crosser), at(4, 2));
}

#[test]
fn the_tile_that_a_frozen_agent_is_leaving_is_gone_round() {
    let mut game = Game::new(Board::new(9, 5));
    let [frozen, crosser] = [[at(4, 2), at(4, 4)], [at(0, 2), at(8, 2)]].map(|[from, to]| {
        game.spawn((Solid::default(), AgentSpeed::new(2.0), Tile(from), Destination::new(to)))
    });
    game.turns(2);
    game.entity(frozen).get_mut::<AgentSpeed>().unwrap().set_factor(0.0);
    game.turns(60);
    assert_eq!(game.tiles(&[frozen, crosser]), [at(4, 3), at(8, 2)]);
}
