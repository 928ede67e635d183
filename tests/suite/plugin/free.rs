use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_gridflow::{plugin::Chase, prelude::*};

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
                assert!(place.distance(geometry::middle(board.shape(), tile)) < 0.71);
                let gap = closed
                    .iter()
                    .map(|&side| geometry::gap_to_segment(place, side))
                    .fold(1.0, f64::min);
                assert!(gap > radius * 0.5, "it is {gap} from a wall at {point} of\n{board}");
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
fn no_frame_takes_one_through_a_thin_wall() {
    cases(60, |dice| {
        let mut board = dice.board(14);
        board
            .links()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|it| _ = board.remove_link(it.start(), it.end()));
        let movement = dice.movement().with_corner_rule(CornerRule::NeverCut).with_size(1);
        let rules = Rules { board: &board, movement: &movement };
        let mut game = Game::moving(board.clone(), movement.clone()).in_real_time(8.0, FRAME);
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
        game.frames(260);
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
fn a_horde_keeps_its_distance_round_the_goal_at_high_and_low_frame_rates() {
    assert_horde_keeps_apart(1);
    assert_horde_keeps_apart(3);
}

fn assert_horde_keeps_apart(slowness: u32) {
    let mut game =
        Game::moving(Board::new(40, 40), Movement::eight_way()).in_real_time(8.0, FRAME * slowness);
    game.goal(at(20, 20));
    let movers: Vec<_> = (0..400)
        .map(|index| game.spawn((FreeMover::default(), Tile::new(index % 40, index / 200))))
        .collect();
    game.frames((750 / slowness) as _);
    let places: Vec<_> = movers.iter().map(|&it| game.position(it)).collect();
    let nearest = |one: &Vec2| {
        places
            .iter()
            .filter(|&it| !std::ptr::eq(it, one))
            .map(|it| it.distance(*one))
            .fold(9.0, f32::min)
    };
    let mean_gap = places.iter().map(nearest).sum::<f32>() / 400.0;
    assert!(
        mean_gap > 0.5 && places.iter().all(|it| nearest(it) > 0.3),
        "their mean gap is {mean_gap}"
    );
    let farthest = places.iter().map(|it| it.distance(vec2(20.0, 20.0))).fold(0.0, f32::max);
    assert!(farthest < 12.0, "one is {farthest} from the goal");
}

#[test]
fn opposed_streams_squeeze_past_in_a_corridor() {
    let board = Board::from_fn(30, 5, |tile| (10..20).contains(&tile.x) && tile.y != 2);
    let mut game = Game::new(board).in_real_time(8.0, FRAME);
    game.record::<AgentArrived>();
    for index in 0..40 {
        let (from, to) = if index % 2 == 0 { (index / 10, 29) } else { (29 - index / 10, 0) };
        game.spawn((
            FreeMover::default(),
            Agent::default().despawn_on_arrival(),
            Tile::new(from, index % 5),
            Destination::new(at(to, 2)),
        ));
    }
    game.frames(2500);
    assert_eq!(game.recorded::<AgentArrived>().len(), 40);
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
