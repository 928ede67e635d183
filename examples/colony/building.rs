//! Building with the mouse. Setting a tile is all it takes: routes follow by themselves.

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::land;

pub fn build(
    buttons: Res<ButtonInput<MouseButton>>,
    keys: Res<ButtonInput<KeyCode>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    layout: Res<BoardLayout>,
    mut board: ResMut<Board>,
    mut last_point: Local<Option<Vec2>>,
) {
    let (camera, eye) = *camera;
    let point = window
        .cursor_position()
        .filter(|_| buttons.any_pressed([MouseButton::Left, MouseButton::Right]))
        .and_then(|cursor| layout.ray_to_point(camera.viewport_to_world(eye, cursor).ok()?));
    let last_point = std::mem::replace(&mut *last_point, point);
    let Some(to) = point else { return };
    let from = last_point.unwrap_or(to);

    let terrain_for = if keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]) {
        land::wilderness
    } else if buttons.pressed(MouseButton::Left) {
        land::paving
    } else {
        |_| Terrain::WALL
    };
    // Every tile since the last frame, so that a quick drag leaves no gaps.
    let steps = from.distance(to).ceil().max(1.0);
    for step in 0..=steps as u32 {
        let corner = from.lerp(to, step as f32 / steps).floor().as_ivec2();
        for tile in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|offset| corner + offset) {
            if board.terrain(tile).is_some_and(land::is_buildable) {
                board.set(tile, terrain_for(tile));
            }
        }
    }
}
