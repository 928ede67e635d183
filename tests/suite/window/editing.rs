//! A level's way from the mouse and the keys to its file, and back.

use bevy::{camera::Viewport, prelude::*};
use bevy_gridflow::prelude::*;

use super::user::{User, play};
use crate::support::at;

/// What the game leaves to the editor, and where that puts the slider for the speed.
const AREA: Rect = Rect { min: Vec2::ZERO, max: Vec2::new(1100.0, 720.0) };
const SPEED_SLIDER: Vec2 = Vec2::new(AREA.max.x - 130.0, 103.0);

/// Steps a turn with its key, and returns where the agent then is.
fn step(user: &User) -> IVec2 {
    user.xdotool("key n");
    user.ask(|world| world.query_filtered::<&Tile, With<Agent>>().single(world).unwrap().0)
}

fn edit(user: &User) {
    user.ask(|world| world.resource_mut::<Editor>().set_area(Some(AREA)));
    user.wait_frames(20);

    assert_eq!(step(user), at(1, 2));
    user.drag(user.position(at(3, 2)), user.position(at(6, 2)));
    assert_eq!(user.rows(), "...####.. .#######. .........");
    assert_eq!([step(user), step(user)], [at(0, 2), at(0, 1)], "it takes the other way");

    let painted = user.level();
    user.drag(user.position(at(2, 0)), user.position(at(3, 0)));
    assert_eq!(user.rows(), "...####.. .#######. ..##.....");
    user.chord('z');
    assert_eq!(user.level(), painted);

    let on_minimap = user.position(at(1, 0));
    user.ask(move |world| {
        let physical_position = (on_minimap - 20.0).as_uvec2();
        let viewport = Viewport { physical_position, physical_size: UVec2::splat(40), ..default() };
        let camera = Camera { order: 1, viewport: Some(viewport), ..default() };
        world.spawn((Camera2d, Msaa::Off, camera));
    });
    user.drag(on_minimap, on_minimap);
    assert_eq!(user.level(), painted, "a click on another camera's view paints nothing");

    user.drag(SPEED_SLIDER, user.position(at(8, 0)));
    assert_eq!(user.ask(|world| world.resource::<Turns>().rate()), 0.5);
    assert_eq!(user.level(), painted, "a slider paints nothing");

    user.chord('s');
    user.chord('n');
    assert_eq!(user.rows(), "......... ......... .........");
    user.chord('o');
    for keys in ["type test", "key Down", "key Return"] {
        user.xdotool(keys);
    }
    assert_eq!(user.level(), painted, "it reopens as it was saved");

    "cnv".chars().for_each(|key| user.chord(key));
    assert_eq!(user.level(), painted, "it pastes as it was copied");
}

#[test]
#[ignore = "needs an X display with no window manager, and xdotool"]
fn a_level_is_painted_saved_and_reopened_with_the_mouse_and_keys() {
    play(GridflowEditorPlugin::default().with_camera_controls(), |_| {}, edit);
}
