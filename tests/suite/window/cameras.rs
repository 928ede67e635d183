//! The panel, the view and the brush under the camera setups that games have.

use bevy::{
    camera::{Hdr, RenderTarget, visibility::RenderLayers},
    prelude::*,
    render::render_resource::TextureFormat,
};
use bevy_gridflow::{
    editor::bevy_egui::{EguiContext, EguiPlugin, PrimaryEguiContext},
    prelude::*,
};

use super::user::{BARE_PANEL, User, camera, play};
use crate::support::at;

const PANEL_COLOR: [u8; 3] = [23, 26, 37];
const UNPAINTED: &str = "......... .#######. .........";
const WINDOW: Vec2 = Vec2::new(1280.0, 720.0);

#[track_caller]
fn assert_alike<const N: usize>(found: [[u8; 3]; N], expected: [[u8; 3]; N]) {
    let mut parts = found.as_flattened().iter().zip(expected.as_flattened());
    assert!(parts.all(|(a, b)| a.abs_diff(*b) <= 3), "{found:?} is not {expected:?}");
}

/// The panel is on the screen, and a click at `position` paints `tile`.
#[track_caller]
fn assert_usable(user: &User, position: Vec2, tile: IVec2) {
    assert!(!user.level().board().is_wall(tile));
    user.click(position);
    assert_alike(user.colors([BARE_PANEL]), [PANEL_COLOR]);
    assert!(user.level().board().is_wall(tile), "{}", user.rows());
}

fn switch_camera(world: &mut World) {
    camera(world).remove::<EditorCamera>().get_mut::<Camera>().unwrap().is_active = false;
    world.spawn((Camera2d, Msaa::Off, EditorCamera, Transform::from_xyz(64.0, 32.0, 0.0)));
}

fn zoom_of_egui(world: &mut World, zoom: Option<f32>) -> f32 {
    let mut context = world.query::<&mut EguiContext>().single_mut(world).unwrap();
    zoom.inspect(|&zoom| context.get_mut().set_zoom_factor(zoom));
    context.get_mut().zoom_factor()
}

#[test]
#[ignore = "needs an X display with no window manager, and xdotool"]
fn the_panel_follows_a_change_of_camera() {
    play(
        default(),
        |_| {},
        |user| {
            user.change(|world| _ = zoom_of_egui(world, Some(0.9)));
            user.change(switch_camera);
            assert_usable(user, user.position(at(2, 0)), at(2, 0));

            user.change(|world| camera(world).despawn());
            user.change(|world| _ = world.spawn((Camera2d, Msaa::Off, EditorCamera)));
            assert_usable(user, user.position(at(4, 0)), at(4, 0));
            assert_eq!(user.ask(|world| zoom_of_egui(world, None)), 0.9, "egui keeps its settings");
        },
    );
}

#[test]
#[ignore = "needs an X display with no window manager, and xdotool"]
fn the_panel_is_drawn_over_a_hud_camera() {
    play(
        default(),
        |_| {},
        |user| {
            user.change(|world| {
                let hud = Camera { order: 1, clear_color: ClearColorConfig::None, ..default() };
                world.spawn((Camera2d, Msaa::Off, hud, RenderLayers::layer(1)));
                let bar = Sprite::from_color(Color::WHITE, Vec2::new(WINDOW.x, 60.0));
                let place = Transform::from_xyz(0.0, WINDOW.y / 2.0 - BARE_PANEL.y, 0.0);
                world.spawn((bar, place, RenderLayers::layer(1)));
            });
            assert_usable(user, user.position(at(2, 2)), at(2, 2));
            assert_alike(user.colors([BARE_PANEL.with_x(10.0)]), [[255; 3]]);
        },
    );
}

#[test]
#[ignore = "needs an X display with no window manager, and xdotool"]
fn a_games_own_context_stays_and_a_panel_out_of_sight_paints_nothing() {
    play(
        default(),
        |app| _ = app.add_plugins(EguiPlugin::default()),
        |user| {
            user.change(switch_camera);
            user.click(user.position(at(2, 0)));
            assert_eq!(user.rows(), UNPAINTED);
            user.ask(|world| {
                assert!(!camera(world).contains::<PrimaryEguiContext>());
                assert!(!world.resource::<Editor>().has_pointer());
            });
        },
    );
}

#[test]
#[ignore = "needs an X display with no window manager, and xdotool"]
fn colors_are_the_same_in_every_compositing_space() {
    play(
        default(),
        |_| {},
        |user| {
            user.change(|world| {
                let color = bevy_gridflow::view::MarkerColor(Color::srgb(0.8, 0.4, 0.2));
                world.spawn((Agent::default(), Tile::new(6, 0), color));
            });
            let [floor, wall, agent] =
                [at(3, 0), at(3, 1), at(6, 0)].map(|tile| user.position(tile));
            let linear = user.colors([floor, wall, agent, BARE_PANEL]);
            user.change(|world| _ = camera(world).insert(CompositingSpace::Srgb));
            assert_alike(user.colors([floor, wall, agent, BARE_PANEL]), linear);
            user.change(|world| _ = camera(world).insert((CompositingSpace::Oklab, Hdr)));
            assert_alike(user.colors([floor, wall, agent]), [linear[0], linear[1], linear[2]]);
        },
    );
}

#[test]
#[ignore = "needs an X display with no window manager, and xdotool"]
fn the_brush_goes_through_a_camera_that_renders_to_an_image() {
    const SIZE: Vec2 = Vec2::new(400.0, 200.0);
    play(
        default(),
        |_| {},
        |user| {
            user.change(|world| {
                let image = Image::new_target_texture(
                    SIZE.x as u32,
                    SIZE.y as u32,
                    TextureFormat::Rgba8UnormSrgb,
                    None,
                );
                let image = world.resource_mut::<Assets<Image>>().add(image);
                let first = Camera { order: -1, ..default() };
                camera(world).insert((RenderTarget::from(image.clone()), first));
                world.spawn((Camera2d, Msaa::Off, RenderLayers::layer(1)));
                let place = Transform::from_xyz(-150.0, 50.0, 0.0).with_scale(Vec3::splat(2.0));
                world.spawn((Sprite::from_image(image), place, RenderLayers::layer(1)));
            });
            let top_left = WINDOW / 2.0 + Vec2::new(-150.0, -50.0) - SIZE;
            assert_usable(user, top_left + 2.0 * user.position(at(2, 0)), at(2, 0));

            user.change(|world| {
                world.query::<&mut Sprite>().single_mut(world).unwrap().flip_x = true
            });
            let mirrored = user.position(at(1, 2)) * Vec2::new(-1.0, 1.0) + SIZE.with_y(0.0);
            assert_usable(user, top_left + 2.0 * mirrored, at(1, 2));

            user.change(|world| {
                let sprite = world.query_filtered::<Entity, With<Sprite>>().single(world).unwrap();
                world.despawn(sprite);
            });
            let (before, corner) = (user.level(), Vec2::new(30.0, 200.0));
            user.click(WINDOW / 2.0 + Vec2::new(0.0, 32.0));
            assert_eq!(user.level(), before, "it does not guess where the image is");
            user.change(move |world| {
                world
                    .resource_mut::<Editor>()
                    .set_image_area(Some(Rect::from_corners(corner, corner + SIZE)));
            });
            assert_usable(user, corner + user.position(at(5, 0)), at(5, 0));
        },
    );
}

#[test]
#[ignore = "needs an X display with no window manager, and xdotool"]
fn the_board_is_fitted_through_a_camera_with_a_rotated_parent() {
    play(
        GridflowEditorPlugin::default().with_camera_controls(),
        |_| {},
        |user| {
            let middle = user.position(at(4, 1));
            user.change(|world| {
                let rig = Transform::from_xyz(300.0, 100.0, 0.0)
                    .with_rotation(Quat::from_rotation_z(2.5));
                let rig = world.spawn((rig, Visibility::default())).id();
                camera(world).insert(ChildOf(rig));
            });
            assert!(user.position(at(4, 1)).distance(middle) < 2.0, "{}", user.position(at(4, 1)));
            assert_usable(user, user.position(at(8, 0)), at(8, 0));
        },
    );
}
