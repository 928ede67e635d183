//! The player, which the game moves by its `Transform` alone.

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::land;

// In tiles, and tiles a second.
const RADIUS: f32 = 0.4;
const RUN_SPEED: f32 = 11.0;
const DASH_SPEED: f32 = 50.0;
const DASH_SECONDS: f32 = 0.3;

/// Its goal follows it, and keeps to the nearest open tile while it is over a wall.
#[derive(Component, Default)]
#[require(Goal, TileFromTransform, Transform::from_translation(land::MIDDLE.as_vec2().extend(2.0)))]
pub struct Player {
    is_steered: bool,
    heading: Vec3,
    dash_left: f32,
}

/// The player throws back all who are near.
#[derive(Event)]
pub struct Blast {
    pub middle: Vec3,
}

/// On the field that leads the player while it wanders, and on that field's goal.
#[derive(Component)]
struct Wander;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (wander, steer, run, blast).chain());
}

fn spawn(mut commands: Commands) {
    commands.spawn(Player::default());
    let field = commands.spawn((Wander, Name::new("Wander"), Field::new(land::movement()))).id();
    commands.spawn((Wander, Goal::default(), GoalOf(field), Tile(land::MIDDLE)));
}

fn wander(
    board: Res<Board>,
    layout: Res<BoardLayout>,
    field: Single<&Field, With<Wander>>,
    mut goal: Single<&mut Tile, With<Wander>>,
    player: Single<(&mut Player, &Transform)>,
) {
    let (mut player, place) = player.into_inner();
    if player.is_steered {
        return;
    }
    match field.sample(&board, &layout, place.translation) {
        Some(sample) if sample.direction != Vec3::ZERO => player.heading = sample.direction,
        _ => goal.0 = land::tile_around(&board, land::MIDDLE, 30.0..70.0),
    }
}

fn steer(keys: Res<ButtonInput<KeyCode>>, editor: Res<Editor>, mut player: Single<&mut Player>) {
    use KeyCode::*;
    // The open editor has its own uses for letters and Space.
    let is_held = |either| !editor.is_visible() && keys.any_pressed(either);
    let axis = |less, more| f32::from(is_held(more)) - f32::from(is_held(less));
    let x = axis([KeyA, ArrowLeft], [KeyD, ArrowRight]);
    let y = axis([KeyS, ArrowDown], [KeyW, ArrowUp]);
    player.is_steered |= x != 0.0 || y != 0.0;
    if player.is_steered && player.dash_left <= 0.0 {
        player.heading = vec3(x, y, 0.0).normalize_or_zero();
    }
    if keys.just_pressed(Space) && !editor.is_visible() {
        player.dash_left = DASH_SECONDS;
    }
}

fn run(
    time: Res<Time>,
    board: Res<Board>,
    layout: Res<BoardLayout>,
    player: Single<(&mut Player, &mut Transform)>,
) {
    let (mut player, mut place) = player.into_inner();
    let is_dashing = player.dash_left > 0.0;
    player.dash_left -= time.delta_secs();
    let is_over_wall = board.is_wall(layout.world_to_tile(place.translation));
    let movement = match is_dashing || is_over_wall {
        true => land::movement().with_cost(Terrain::WALL, 1),
        false => land::movement(),
    };
    let speed = if is_dashing { DASH_SPEED } else { RUN_SPEED };
    let step = player.heading * speed * time.delta_secs();
    place.translation = movement.slide(&board, &layout, place.translation, step, RADIUS);
}

fn blast(
    keys: Res<ButtonInput<KeyCode>>,
    editor: Res<Editor>,
    player: Single<&Transform, With<Player>>,
    mut commands: Commands,
) {
    if keys.just_pressed(KeyCode::KeyE) && !editor.is_visible() {
        commands.trigger(Blast { middle: player.translation });
    }
}
