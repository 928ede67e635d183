//! One free mover, and the ground.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_gridflow::{
    board::{BoardShape, Fence, Stagger},
    plugin::Chase,
    prelude::*,
};

use super::{game, run, sent};
use crate::{
    field::lines::closed_sides,
    support::{
        at, board, field_to,
        game::Game,
        geometry,
        oracle::Rules,
        random::{LAVA, cases},
    },
};

const FRAME: Duration = Duration::from_millis(20);

#[test]
fn at_any_speed_and_frame_time_they_keep_out_of_walls_and_reach_their_goals() {
    let mut arrivals = 0;
    cases(80, |dice| {
        dice.leave_out_breakables();
        dice.leave_out_storeys();
        let (board, movement) = (dice.board(14), dice.movement().with_cost(LAVA, 4));
        let (rules, goal) = (Rules { board: &board, movement: &movement }, dice.tile(&board));
        let (closed, field) = (closed_sides(rules), field_to(&board, movement.clone(), &[goal]));
        let mut game = Game::moving(board.clone(), movement.clone()).in_real_time(8.0, FRAME);
        let layout = *game.world().resource::<BoardLayout>();
        game.goal(goal);
        let mut movers = Vec::new();
        for start in
            [(); 8].map(|()| dice.tile(&board)).into_iter().filter(|&it| rules.cost(it).is_some())
        {
            let (radius, speed) =
                (dice.pick(&[0.01, 0.2, 0.3, 0.5, 2.0]), dice.pick(&[4.0, 9.0, 60.0, 4000.0]));
            let free = FreeMover::default().with_radius(radius);
            let mover = game.spawn((
                free,
                Agent::default().despawn_on_arrival(),
                AgentSpeed::new(speed),
                Tile(start),
            ));
            match (dice.u32(..4), field.route(&board, start)) {
                (0, _) => _ = game.entity(mover).insert(Destination::new(goal)),
                (1, Some(route)) => _ = game.entity(mover).insert(FollowRoute::new(route)),
                _ => {}
            }
            movers.push((mover, rules.outward(start), f64::from(radius.min(0.25))));
        }
        let count = movers.len();
        for _ in 0..600 {
            let frame = Duration::from_millis(dice.pick(&[0, 1, 16, 16, 100, 400, 3000]));
            game.insert_resource(TimeUpdateStrategy::ManualDuration(frame)).update();
            movers.retain(|(mover, ..)| game.world().get_entity(*mover).is_ok());
            for (mover, reachable, radius) in &movers {
                let point = layout.world_to_point(game.position(*mover).extend(0.0))
                    - (movement.size() - 1) as f32 / 2.0;
                let (place, tile) = (geometry::place(board.shape(), point), game.tile(*mover));
                assert!(reachable.contains_key(&tile), "it got to {tile} of\n{board}");
                let shown_on = layout.point_to_tile(point);
                assert!(reachable.contains_key(&shown_on), "it is shown on {shown_on} of\n{board}");
                let gap = closed
                    .iter()
                    .map(|&side| geometry::gap_to_segment(place, side))
                    .fold(1.0, f64::min);
                assert!(
                    gap > radius * 0.5 - 0.005,
                    "it is {gap} from a wall at {point} of\n{board}"
                );
            }
            if movers.is_empty() {
                break;
            }
        }
        for (mover, ..) in &movers {
            let (tile, parts) = (
                game.tile(*mover),
                game.world().entity(*mover).components::<(
                    &FreeMover,
                    &AgentSpeed,
                    Has<Destination>,
                    Has<FollowRoute>,
                )>(),
            );
            assert_eq!(
                field.distance(tile),
                None,
                "{parts:?} is stuck at {tile} on its way to {goal} of\n{board}"
            );
        }
        arrivals += count - movers.len();
    });
    assert!(arrivals > 300, "only {arrivals} arrived");
}

#[test]
fn no_turn_takes_one_through_a_thin_wall() {
    cases(60, |dice| {
        let mut board = dice.board(14);
        board
            .links()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|it| _ = board.remove_link(it.start(), it.end()));
        let movement = dice.movement().with_corner_rule(CornerRule::NeverCut).with_size(1);
        let rules = Rules { board: &board, movement: &movement };
        let mut game = Game::moving(board.clone(), movement.clone()).in_real_time(50.0, FRAME);
        game.goal(dice.tile(&board));
        // A heap, so that they push each other hard.
        let start = dice.tile(&board);
        let movers = [(); 30].map(|()| {
            game.spawn((
                FreeMover::default().with_radius(0.01 + dice.f32()),
                AgentSpeed::new(6.0).ignoring_terrain(),
                Tile(start),
            ))
        });
        for _ in 0..60 {
            let before = game.tiles(&movers);
            game.update();
            for (from, to) in
                before.into_iter().zip(game.tiles(&movers)).filter(|(from, to)| from != to)
            {
                let is_move = |from, to| rules.moves(from).iter().any(|step| step.0 == to);
                assert!(
                    is_move(from, to) || rules.moves(from).iter().any(|step| is_move(step.0, to)),
                    "{from} to {to} of\n{board}"
                );
            }
        }
    });
}

#[test]
fn in_the_open_one_goes_straight_at_its_speed() {
    for is_sent in [false, true] {
        let mut game = Game::new(Board::new(60, 60)).in_real_time(50.0, FRAME);
        game.goal(at(48, 20));
        let mover = game.spawn((FreeMover::default(), AgentSpeed::new(5.0), Tile::new(0, 0)));
        game.insert_if(is_sent, mover, Destination::new(at(48, 20)));
        game.frames(261);
        assert!(
            game.position(mover).distance(vec2(24.0, 10.0)) < if is_sent { 1.0 } else { 0.01 },
            "{}",
            game.position(mover)
        );
        game.frames(270);
        assert_eq!(
            (game.position(mover).round(), game.state(mover)),
            (vec2(48.0, 20.0), AgentState::Arrived)
        );
    }
}

#[test]
fn the_game_can_move_one_by_tile_by_transform_or_by_its_own_physics() {
    let mut game = Game::new(Board::new(20, 20)).in_real_time(8.0, FRAME);
    let mover = game.spawn((FreeMover::default(), Transform::from_xyz(3.2, 4.1, 7.0)));
    game.update();
    assert_eq!((game.tile(mover), game.position(mover)), (at(3, 4), vec2(3.2, 4.1)));
    game.entity(mover).insert(Tile::new(9, 9));
    game.update();
    assert_eq!(game.entity(mover).get::<Transform>().unwrap().translation, vec3(9.0, 9.0, 7.0));

    game.goal(at(13, 14));
    game.entity(mover).insert((ManualTransform, Transform::from_xyz(10.0, 10.0, 0.0)));
    game.frames(3);
    assert_eq!((game.tile(mover), game.position(mover)), (at(10, 10), vec2(10.0, 10.0)));
    assert!(
        game.entity(mover)
            .get::<FreeMover>()
            .unwrap()
            .velocity()
            .abs_diff_eq(vec3(2.4, 3.2, 0.0), 1e-4)
    );

    for lost in [f32::NAN, f32::INFINITY, 1e30, -3.0] {
        game.entity(mover).remove::<ManualTransform>().insert(Transform::from_xyz(lost, lost, 0.0));
        game.frames(10);
    }
    assert_eq!(game.state(mover), AgentState::NoRoute);
}

#[test]
fn a_goal_over_a_wall_leads_to_the_nearest_passable_tile() {
    let mut game = Game::new(board("..###..")).in_real_time(8.0, FRAME);
    let player = game.spawn((Goal::default(), TileFromTransform));
    let hunter =
        game.spawn((FreeMover::default(), Chase::new(player).with_range(0), Tile::new(6, 0)));
    for (x, tile) in [(0.4, 0), (2.9, 1), (3.1, 5), (8.0, 6), (4.6, 5)] {
        game.entity(player).insert(Transform::from_xyz(x, 0.2, 0.0));
        game.update();
        assert_eq!((game.tile(player), game.position(player)), (at(tile, 0), vec2(x, 0.2)));
        assert_eq!(game.distance(at(tile, 0)), Some(Distance::ZERO));
    }
    game.frames(40);
    assert_eq!((game.tile(hunter), game.state(hunter)), (at(5, 0), AgentState::Arrived));
}

#[test]
fn one_that_a_wall_is_built_over_walks_out_and_a_new_board_does_it_no_harm() {
    let mut game = Game::new(Board::new(40, 40)).in_real_time(8.0, FRAME);
    let mover = game.spawn((FreeMover::default(), Tile::new(30, 30), Destination::new(at(39, 0))));
    game.spawn((Obstacle::new(5, 5), Tile::new(28, 28)));
    game.frames(600);
    assert_eq!(game.state(mover), AgentState::Arrived);
    game.entity(mover).insert((Tile::new(2, 2), Destination::new(at(39, 39))));
    game.frames(8);
    game.insert_resource(Board::new(5, 5));
    game.frames(20);
    assert_eq!(game.state(mover), AgentState::NoRoute);
}

#[test]
fn one_that_changes_field_goes_by_the_new_movement_even_at_the_farthest_origin() {
    let origin = IVec2::splat(Board::MAX_ORIGIN);
    let mut game = Game::new(Board::new(3, 1).with_origin(origin)).in_real_time(8.0, FRAME);
    game.board_mut().set(origin + IVec2::X, Terrain::WATER);
    let swimming = game.spawn(Field::new(Movement::four_way().with_cost(Terrain::WATER, 1)));
    game.spawn((Goal::default(), GoalOf(swimming), Tile(origin + at(2, 0))));
    game.goal(origin);
    let mover = game.spawn((FreeMover::default(), Tile(origin)));
    game.frames(10);
    game.entity(mover).insert(Follows(swimming));
    game.frames(60);
    assert_eq!(game.tile(mover), origin + at(2, 0));
}

#[test]
fn a_link_goes_at_the_speed_of_the_moment_and_is_left_to_a_game_with_its_own_physics() {
    let mut board = Board::from_fn(5, 1, |tile| tile.x == 1);
    board.add_link(Link::one_way(at(0, 0), at(2, 0))).unwrap();
    let mut game = Game::new(board).in_real_time(8.0, FRAME);
    game.goal(at(4, 0));
    game.frames(1);
    let [start, end] =
        [0, 2].map(|x| game.world().resource::<BoardLayout>().tile_to_world(at(x, 0)));
    let slow =
        game.spawn((FreeMover::default().overlapping(), AgentSpeed::new(0.01), Tile::new(0, 0)));
    let manual =
        game.spawn((FreeMover::default(), ManualTransform, Transform::from_translation(start)));
    game.frames(20);
    assert_eq!(game.tile(slow), at(2, 0));
    assert_eq!(game.world().get::<FreeMover>(manual).unwrap().jump_target(), Some(end));
    game.entity(slow).insert(AgentSpeed::new(4.0));
    game.frames(60);
    assert_eq!(game.tile(slow), at(4, 0));
}

#[test]
fn one_is_moving_even_when_a_frame_has_several_turns() {
    let mut game = Game::new(Board::new(40, 1)).in_real_time(8.0, FRAME * 15);
    game.goal(at(39, 0));
    let mover = game.spawn((FreeMover::default(), Tile::new(0, 0)));
    game.frames(6);
    assert_eq!(game.state(mover), AgentState::Moving);
}

#[test]
fn under_edits_each_that_has_a_route_arrives_and_none_walks_into_a_wall() {
    let mut arrivals = 0;
    cases(60, |dice| {
        dice.leave_out_breakables();
        let movement = dice.movement().with_cost(LAVA, 4);
        let mut game = Game::moving(dice.board(14), movement.clone());
        let goal = dice.tile(game.board());
        game.goal(goal);
        let spawn = |_| {
            let free = FreeMover::default().with_radius(dice.pick(&[0.01, 0.2, 0.3, 0.5, 1.0]));
            let speed = AgentSpeed::new(dice.pick(&[2.0, 4.0, 9.0, 60.0])).ignoring_terrain();
            let start = Tile(dice.tile(game.board()));
            let mover = game.spawn((free, Agent::default().despawn_on_arrival(), speed, start));
            game.insert_if(dice.bool(), mover, Destination::new(goal))
        };
        let mut movers: Vec<_> = (0..20).map(spawn).collect();

        for turn in 0..6000 {
            if turn < 40 {
                dice.edit(&mut game.board_mut());
            }
            let before = game.tiles(&movers);
            game.world_mut().run_turn();

            let rules = Rules { board: game.board(), movement: &movement };
            let mut before = before.into_iter();
            movers.retain(|&mover| {
                let from = before.next().unwrap();
                let Some(&Tile(to)) = game.world().get(mover) else { return false };
                let is_reached =
                    || rules.cost(from).is_none() || rules.outward(from).contains_key(&to);
                let is_allowed =
                    || rules.cost(to).is_some() && is_reached() || rules.walks_out(from, to);
                assert!(to == from || is_allowed(), "{from} to {to}");
                true
            });
            if turn > 40 && movers.iter().all(|&mover| game.state(mover) == AgentState::NoRoute) {
                break;
            }
        }

        let field = field_to(game.board(), movement, &[goal]);
        for &mover in &movers {
            let (tile, agent) = (game.tile(mover), game.world().get::<Agent>(mover));
            assert_eq!(
                field.distance(tile),
                None,
                "{agent:?} is not at {goal} of\n{}",
                game.board()
            );
        }
        arrivals += 20 - movers.len();
    });
    assert!(arrivals > 500, "only {arrivals} arrived");
}

#[test]
fn one_gets_round_the_corner_of_a_hexagon() {
    let mut board = Board::new(2, 2).with_shape(BoardShape::Hexagons(Stagger::OddRows));
    board.set(at(0, 1), Terrain::WALL);
    let mut game = game(board);
    let mover = sent(&mut game, at(0, 0), at(1, 1));
    run(&mut game, 1.0);
    assert_eq!(game.state(mover), AgentState::Arrived);
}

#[test]
fn one_takes_no_link_that_is_gone_or_leads_into_a_wall() {
    let edits: [fn(&mut Board); 2] = [
        |board| _ = board.remove_link(at(1, 0), at(3, 0)),
        |board| _ = board.set(at(3, 0), Terrain::WALL),
    ];
    for edit in edits {
        let mut board = Board::from_fn(5, 1, |tile| tile.x == 2);
        board.add_link(Link::one_way(at(1, 0), at(3, 0))).unwrap();
        let mut game = Game::new(board).in_real_time(8.0, FRAME);
        let mover = sent(&mut game, at(0, 0), at(4, 0));
        game.entity(mover).insert(AgentSpeed::new(0.5));
        while game.tile(mover) != at(1, 0) {
            game.update();
        }
        edit(&mut game.board_mut());
        game.frames(200);
        assert_eq!((game.tile(mover), game.state(mover)), (at(1, 0), AgentState::NoRoute));
    }
}

#[test]
fn a_fence_takes_one_as_long_as_it_takes_an_agent_on_tiles() {
    let mut board = Board::new(9, 1);
    board.add_fence(Fence::two_way(at(3, 0), at(4, 0)).with_terrain(Terrain::rough(9))).unwrap();
    let mut game = game(board);
    let mover = sent(&mut game, at(0, 0), at(8, 0));
    // Seven steps of 1 and one of 9, at four a second.
    run(&mut game, 3.5);
    assert!(game.position(mover).abs_diff_eq(vec2(6.0, 0.0), 0.01), "{}", game.position(mover));
}

#[test]
fn on_the_last_stretch_one_aims_at_its_prey_and_follows_it_within_the_tile() {
    for by_goal in [false, true] {
        let mut game = game(Board::new(9, 9));
        let prey = game.spawn((Goal::default(), TileFromTransform));
        let chaser = game.spawn((FreeMover::default(), Tile::new(0, 4)));
        game.insert_if(!by_goal, chaser, Chase::new(prey).with_range(0));
        for place in [vec2(6.4, 4.3), vec2(5.7, 3.6), vec2(1.2, 7.9)] {
            game.entity(prey).insert(Transform::from_translation(place.extend(0.0)));
            run(&mut game, 2.0);
            assert!(game.position(chaser).abs_diff_eq(place, 0.02), "{}", game.position(chaser));
        }
    }
}

#[test]
fn a_game_that_drives_one_by_its_velocity_gets_it_through_a_maze_and_a_link() {
    let mut board = board("...#.#. .#.#.#. .#...#.");
    board.add_link(Link::one_way(at(4, 2), at(6, 2))).unwrap();
    let mut game = Game::new(board).in_real_time(2.0, FRAME);
    let mover = game.spawn((FreeMover::default(), ManualTransform, Destination::new(at(6, 0))));
    for _ in 0..260 {
        let free = *game.world().get::<FreeMover>(mover).unwrap();
        let moved = game.position(mover).extend(0.0) + free.velocity() * FRAME.as_secs_f32();
        game.entity(mover).insert(Transform::from_translation(free.jump_target().unwrap_or(moved)));
        game.update();
        assert!(!game.board().is_wall(game.tile(mover)));
    }
    assert_eq!(
        (game.position(mover).round(), game.state(mover)),
        (vec2(6.0, 0.0), AgentState::Arrived)
    );
}
