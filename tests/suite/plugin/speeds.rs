use std::time::Duration;

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::support::{
    at,
    game::Game,
    oracle::{Rules, TILE},
    random::{LAVA, cases},
};

const FRAME: Duration = Duration::from_millis(10);

fn set_factor(game: &mut Game, agent: Entity, factor: f32) {
    game.entity(agent).get_mut::<AgentSpeed>().unwrap().set_factor(factor);
}

#[test]
fn the_cost_walked_keeps_within_a_step_of_speed_times_time() {
    let mut turns_checked = 0;
    cases(60, |dice| {
        dice.leave_out_breakables();
        let (board, movement) = (dice.board(20), dice.movement().with_cost(LAVA, 7));
        let (rules, mut pathfinder) =
            (Rules { board: &board, movement: &movement }, Pathfinder::new(movement.clone()));
        let ends = [(); 2].map(|()| dice.tile(&board));
        let Some(route) =
            pathfinder.route_through(&board, ends.repeat(200)).filter(|it| it.steps() > 400)
        else {
            return;
        };
        let mut game = Game::moving(board.clone(), movement.clone());
        let mut speed = 3.2;
        let agent = game.spawn((AgentSpeed::new(speed), FollowRoute::new(route), Tile(ends[0])));
        game.insert_if(dice.bool(), agent, Solid::default());
        let (mut due, mut walked, mut last_step) = (0.0, 0.0, 0.0);
        for _ in 0..400 {
            let from = game.tile(agent);
            game.turn();
            if game.tile(agent) != from {
                let steps = rules.steps(from).into_iter().filter(|step| step.0 == game.tile(agent));
                let without_tolls = steps.map(|(to, cost)| cost - rules.toll(to, |_| 0));
                last_step = without_tolls.min().unwrap() as f64 / TILE as f64;
                walked += last_step;
            }
            // Its tile is where it gets to during the next turn.
            let by_next_turn = due + f64::from(speed) / 8.0;
            assert!(
                (-1e-3..=last_step + 1e-3).contains(&(walked - by_next_turn)),
                "{walked} of {by_next_turn}"
            );
            if dice.one_in(10) {
                speed = 2.0 + dice.f32() * 1.9;
                game.entity(agent).insert(AgentSpeed::new(speed));
            }
            (due, turns_checked) = (due + f64::from(speed) / 8.0, turns_checked + 1);
        }
    });
    assert!(turns_checked > 10_000, "only {turns_checked} turns were checked");
}

#[test]
fn half_speed_for_a_quarter_of_each_second_costs_an_eighth_and_the_glide_is_even() {
    for (turns_per_second, goal) in [(10.0, at(99, 0)), (7.0, at(99, 99))] {
        let mut game = Game::moving(Board::new(100, 100), Movement::eight_way())
            .in_real_time(turns_per_second, FRAME);
        game.goal(goal);
        let agent = game.spawn((AgentSpeed::new(3.0), Tile::new(0, 0)));
        game.frames(33);
        let start = game.position(agent);
        for frame in 0..2000 {
            let (factor, before) = (if frame % 100 < 25 { 0.5 } else { 1.0 }, game.position(agent));
            set_factor(&mut game, agent, factor);
            game.update();
            let shown = game.position(agent).distance(before) / FRAME.as_secs_f32();
            assert!((shown - 3.0 * factor).abs() < 0.01, "{shown} tiles a second in frame {frame}");
        }
        assert!((game.position(agent).distance(start) - 60.0 * 7.0 / 8.0).abs() < 0.01);
    }
}

#[test]
fn a_sudden_haste_neither_halts_the_glide_nor_loses_any_distance() {
    let mut game = Game::new(Board::new(200, 1)).in_real_time(10.0, FRAME);
    game.goal(at(199, 0));
    let agent = game.spawn((AgentSpeed::new(3.0), Tile::new(0, 0)));
    game.frames(33);
    let start = game.position(agent).x;
    for frame in 0..2000 {
        let before = game.position(agent).x;
        set_factor(&mut game, agent, if frame % 100 < 25 { 2.0 } else { 1.0 });
        game.update();
        assert!((2.99..9.0).contains(&((game.position(agent).x - before) / FRAME.as_secs_f32())));
    }
    assert!((game.position(agent).x - start - 75.0).abs() < 0.01);
}

#[test]
fn roads_are_quicker_unless_terrain_is_ignored() {
    let board = Board::from_fn(200, 1, |_| Terrain::rough(2));
    let mut game = Game::new(board).in_real_time(10.0, FRAME);
    game.goal(at(199, 0));
    let speed = AgentSpeed::new(2.0);
    let agents = [speed, speed.with_base_cost(4), speed.ignoring_terrain()]
        .map(|it| game.spawn((it, Tile::new(0, 0))));
    game.frames(1010);
    assert_eq!(agents.map(|agent| game.position(agent).x.round()), [10.0, 40.0, 20.0]);
}

#[test]
fn the_glide_of_several_steps_a_turn_is_even_round_corners() {
    let mut game = Game::new(Board::new(200, 200)).in_real_time(8.0, FRAME);
    game.goal(at(199, 199));
    let agent = game.spawn((AgentSpeed::new(30.0), Tile::new(0, 0)));
    game.frames(30);
    for _ in 0..500 {
        let before = game.position(agent);
        game.update();
        let walked = (game.position(agent) - before).abs().element_sum();
        assert!((walked - 0.3).abs() < 1e-3, "{walked}");
        assert!(game.position(agent).fract().map(|part| part.min(1.0 - part)).min_element() < 1e-3);
    }
}

#[test]
fn the_highest_speed_is_given_and_none_is_a_halt() {
    let mut game = Game::new(Board::new(999, 1)).in_real_time(10.0, FRAME);
    game.goal(at(998, 0));
    let agent = game.spawn((AgentSpeed::new(1e9), Tile::new(0, 0)));
    game.frames(15);
    assert!(game.tile(agent) == at(400, 0) && (game.position(agent).x - 200.0).abs() < 0.01);
    game.entity(agent).insert(Tile::new(0, 0));
    game.entity(agent).insert(AgentSpeed::new(2.0));
    game.frames(110);
    let halted_at = game.position(agent);
    set_factor(&mut game, agent, f32::NAN);
    game.frames(100);
    assert!(game.position(agent).abs_diff_eq(halted_at, 1e-4) && halted_at.x.fract() != 0.0);
}

#[test]
fn an_agent_can_despawn_when_it_is_shown_at_the_goal() {
    for kind in 0..4 {
        let mut game = Game::new(Board::new(4, 1)).in_real_time(10.0, FRAME);
        game.goal(at(3, 0));
        let agent = Agent::default()
            .with_period(if kind == 1 { 3 } else { 1 })
            .despawn_on_arrival()
            .arrive_after_glide();
        let agent = game.spawn((agent, Tile::new(0, 0)));
        game.insert_if(kind >= 2, agent, AgentSpeed::new(1.3));
        game.insert_if(kind == 3, agent, FreeMover::default().with_radius(0.05));
        let mut shown = Vec::new();
        while game.world().get_entity(agent).is_ok() && shown.len() < 1000 {
            shown.push(game.position(agent).x);
            game.update();
        }
        // From its last frame, which is just before the turn, and for no more than that turn.
        assert!(
            (1..=14)
                .contains(&shown.iter().filter(|&&x| x > 2.89 + 0.05 * (kind / 2) as f32).count()),
            "kind {kind}: {shown:?}"
        );
    }
}
