use std::time::Duration;

use bevy::{ecs::entity_disabling::Disabled, prelude::*, time::TimeUpdateStrategy};
use bevy_gridflow::{board::Stagger, prelude::*};

use crate::support::{at, game::Game};

fn translation(game: &Game, entity: Entity) -> Vec3 {
    game.world().get::<Transform>(entity).unwrap().translation
}

#[test]
fn the_corners_of_a_text_board_are_where_they_look() {
    let board: Board = "2.3\n...\n...\n...\n4.5".parse().unwrap();
    let corners = [2, 3, 4, 5]
        .map(|cost| board.tiles().find(|&tile| board.terrain(tile) == Some(Terrain::rough(cost))));
    let mut game = Game::new(board);
    let corners = corners.map(|tile| game.spawn(Tile(tile.unwrap())));
    game.update();
    let expected = [[-20.0, 40.0, 0.0], [20.0, 40.0, 0.0], [-20.0, -40.0, 0.0], [20.0, -40.0, 0.0]];
    assert_eq!(corners.map(|corner| translation(&game, corner).to_array()), expected);

    game.insert_resource(BoardLayout::xz(1.0)).update();
    assert_eq!(translation(&game, corners[1]).xz(), Vec2::new(2.0, -4.0));
}

#[test]
fn an_agent_glides_evenly_and_keeps_its_depth_or_height() {
    for layout in [BoardLayout::xy(4.0), BoardLayout::xz(4.0)] {
        let mut game = Game::new(Board::new(1, 9));
        game.insert_resource(layout)
            .insert_resource(Turns::every(Duration::from_millis(400)))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
        game.goal(at(0, 8));
        let lift = *layout.plane().normal() * 7.0;
        let agent =
            game.spawn((Agent::default(), Tile::new(0, 0), Transform::from_translation(lift)));
        (0..4).for_each(|_| game.update());
        for frame in 1..12 {
            game.update();
            let expected = lift + layout.plane().to_world(Vec2::Y * frame as f32);
            assert!(
                translation(&game, agent).abs_diff_eq(expected, 1e-4),
                "{}",
                translation(&game, agent)
            );
        }
    }
}

#[test]
fn teleports_jump_obstacles_centre_and_manual_transforms_are_left() {
    let mut game = Game::new(Board::new(9, 9));
    game.insert_resource(BoardLayout::xy(1.0));
    let teleported = game.spawn(Tile::new(0, 0));
    let tower = game.spawn((Obstacle::new(2, 2), Tile::new(1, 1)));
    let manual = game.spawn((Tile::new(3, 3), ManualTransform));
    game.update();
    game.entity(teleported).insert(Tile::new(8, 0));
    game.update();
    let found = [teleported, tower, manual].map(|entity| translation(&game, entity).xy());
    assert_eq!(found, [Vec2::new(8.0, 0.0), Vec2::splat(1.5), Vec2::ZERO]);
}

#[test]
fn a_new_entity_is_in_place_before_any_frame() {
    let mut game = Game::new(Board::new(8, 8));
    game.insert_resource(BoardLayout::xz(2.0));
    let tower =
        game.spawn((Obstacle::new(2, 2), Tile::new(3, 0), Transform::from_xyz(0.0, 5.0, 0.0)));
    let translation = game.world().get::<Transform>(tower).unwrap().translation;
    assert_eq!(translation, Vec3::new(7.0, 5.0, -1.0));
}

/// An agent that walks up a long board with tiles of size 1, at 60 frames a second.
fn walker(turns: Turns) -> (Game, Entity) {
    let mut game = Game::new(Board::new(1, 99));
    game.insert_resource(BoardLayout::xy(1.0))
        .insert_resource(turns)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
    game.goal(at(0, 98));
    let agent = game.agent(at(0, 0));
    game.update();
    (game, agent)
}

#[test]
fn every_frame_glides_as_far_whatever_the_rate_of_turns() {
    for rate in [8.0, 7.0, 11.3, 45.0] {
        let (mut game, agent) = walker(Turns::per_second(rate));
        let mut heights = Vec::new();
        for _ in 0..100 {
            game.update();
            heights.extend(Some(translation(&game, agent).y).filter(|&y| y > 0.0));
        }
        for [before, after] in heights.array_windows() {
            assert!((after - before - rate / 60.0).abs() < 1e-3, "{rate}: {heights:?}");
        }
    }
}

#[test]
fn with_time_paused_a_step_in_progress_freezes_and_a_new_one_is_shown() {
    let (mut game, agent) = walker(Turns::per_second(8.0));
    (0..10).for_each(|_| game.update());
    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    let frozen = translation(&game, agent);
    (0..10).for_each(|_| game.update());
    assert_eq!(translation(&game, agent), frozen);
    game.turn();
    (0..10).for_each(|_| game.update());
    assert_eq!(translation(&game, agent).y, 2.0);
}

#[test]
fn an_entity_that_missed_a_change_of_layout_catches_up() {
    let mut game = Game::new(Board::new(9, 9));
    let [manual, disabled] = [(); 2].map(|()| game.spawn(Tile::new(3, 0)));
    game.update();
    game.entity(manual).insert(ManualTransform);
    game.entity(disabled).insert(Disabled);
    game.insert_resource(BoardLayout::xy(2.0)).update();
    game.entity(manual).remove::<ManualTransform>();
    game.entity(disabled).remove::<Disabled>();
    game.update();
    assert_eq!([manual, disabled].map(|entity| translation(&game, entity).x), [6.0; 2]);
}

#[test]
fn with_a_tied_layout_an_agent_is_on_its_tile_whatever_its_parent() {
    let mut game = Game::new(Board::new(9, 9));
    game.add_plugins(TransformPlugin);
    let map = game.spawn(Transform::from_xyz(100.0, 50.0, 0.0).with_scale(Vec3::splat(2.0)));
    let layer = game.spawn((Transform::from_xyz(-7.0, 3.0, 1.0), ChildOf(map)));
    let elsewhere = game.spawn(Transform::from_rotation(Quat::from_rotation_z(1.0)));
    game.insert_resource(BoardLayout::xy(10.0).tied_to(map));
    let mut entities = vec![game.spawn(Tile::new(3, 4))];
    for parent in [map, layer, elsewhere] {
        entities.push(game.spawn((Tile::new(3, 4), ChildOf(parent))));
        entities.push(game.spawn((
            Tile::new(3, 4),
            FreeMover::default().overlapping(),
            ChildOf(parent),
        )));
    }
    for x in [100.0, -30.0] {
        game.entity(map).get_mut::<Transform>().unwrap().translation.x = x;
        game.update();
        let expected = vec3(x + 60.0, 130.0, 0.0);
        assert_eq!(game.world().resource::<BoardLayout>().world_to_tile(expected), at(3, 4));
        for &entity in &entities {
            let shown = game.world().get::<GlobalTransform>(entity).unwrap().translation();
            assert!(shown.xy().abs_diff_eq(expected.xy(), 1e-3), "{shown} is not at {expected}");
        }
    }
}

#[test]
fn a_large_agent_is_shown_at_its_middle_and_a_hexagon_on_its_shifted_row() {
    let mut game = Game::moving(Board::new(9, 9), Movement::four_way().with_size(2));
    game.insert_resource(BoardLayout::xy(10.0)).insert_resource(Glide::Lasting(Duration::ZERO));
    let agent = game.agent(at(1, 1));
    game.update();
    assert_eq!(game.position(agent), vec2(15.0, 15.0));
    game.insert_resource(Board::new(9, 9).with_shape(BoardShape::Hexagons(Stagger::OddRows)))
        .update();
    assert!(game.position(agent).abs_diff_eq(vec2(15.0, 75_f32.sqrt()), 1e-4));
}
