//! Panning and zooming.

use bevy::{
    input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll},
    prelude::*,
};

/// In pixels a second.
const PAN_SPEED: f32 = 700.0;
const ARROWS: [(KeyCode, Vec2); 4] = [
    (KeyCode::ArrowLeft, Vec2::NEG_X),
    (KeyCode::ArrowRight, Vec2::X),
    (KeyCode::ArrowDown, Vec2::NEG_Y),
    (KeyCode::ArrowUp, Vec2::Y),
];

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, pan_and_zoom);
}

fn spawn(mut commands: Commands) {
    commands.spawn((Camera2d, Msaa::Off, Transform::from_xyz(40.0, -40.0, 0.0)));
}

fn pan_and_zoom(
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    buttons: Res<ButtonInput<MouseButton>>,
    motion: Res<AccumulatedMouseMotion>,
    scroll: Res<AccumulatedMouseScroll>,
    mut camera: Single<&mut Transform, With<Camera>>,
) {
    let held = ARROWS.into_iter().filter(|&(key, _)| keys.pressed(key));
    let mut pan =
        held.map(|(_, direction)| direction).sum::<Vec2>() * PAN_SPEED * time.delta_secs();
    if buttons.pressed(MouseButton::Middle) {
        pan += motion.delta * vec2(-1.0, 1.0);
    }
    let scale = (camera.scale.x * 0.85_f32.powf(scroll.delta.y.clamp(-1.0, 1.0))).clamp(0.25, 4.0);
    camera.translation += (pan * scale).extend(0.0);
    camera.scale = vec3(scale, scale, 1.0);
}
