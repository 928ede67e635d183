//! What the editor and the view leave to the game: its cursor icon, its picking and its ray casts.

use bevy::{
    camera::primitives::Aabb,
    prelude::*,
    window::{CursorIcon, SystemCursorIcon},
};
use bevy_gridflow::prelude::*;
use bevy_picking::{DefaultPickingPlugins, PickingPlugin, hover::HoverMap, pointer::PointerId};

use super::user::{BARE_PANEL, play};
use crate::support::at;

fn window(world: &mut World) -> EntityWorldMut<'_> {
    let window = world.query_filtered::<Entity, With<Window>>().single(world).unwrap();
    world.entity_mut(window)
}

#[test]
#[ignore = "needs an X display with no window manager, and xdotool"]
fn the_game_gets_its_cursor_icon_back() {
    /// The number beside the slider for the speed, which can be dragged.
    const SPEED: Vec2 = Vec2::new(1240.0, 103.0);
    play(
        default(),
        |_| {},
        |user| {
            let icon = || user.ask(|world| window(world).get::<CursorIcon>().cloned());
            for games in
                [SystemCursorIcon::Crosshair, SystemCursorIcon::Grab].map(CursorIcon::System)
            {
                let inserted = games.clone();
                user.change(|world| _ = window(world).insert(inserted));
                user.point_at(SPEED);
                assert_ne!(icon().as_ref(), Some(&games));
                user.point_at(user.position(at(2, 0)));
                assert_eq!(icon(), Some(games));
            }
        },
    );
}

#[test]
#[ignore = "needs an X display with no window manager, and xdotool"]
fn picking_stops_at_the_panel() {
    let add_picking = |app: &mut App| {
        if !app.is_plugin_added::<PickingPlugin>() {
            app.add_plugins(DefaultPickingPlugins);
        }
    };
    play(default(), add_picking, |user| {
        // Picking hits the window itself when nothing above it blocks the pointer.
        let gets_through = |position| {
            user.point_at(position);
            user.ask(|world| {
                let window = window(world).id();
                world.resource::<HoverMap>()[&PointerId::Mouse].contains_key(&window)
            })
        };
        assert!(gets_through(user.position(at(2, 0))));
        assert!(!gets_through(BARE_PANEL));
        user.change(|world| world.resource_mut::<Editor>().set_visible(false));
        assert!(gets_through(BARE_PANEL));
    });
}

#[test]
#[ignore = "needs an X display with no window manager, and xdotool"]
fn the_view_gives_a_ray_cast_nothing_to_hit() {
    play(
        default(),
        |_| {},
        |user| {
            let can_be_hit = user.ask(|world| {
                // `MeshRayCast` needs both an `Aabb` and vertices in the main world.
                let mut drawn = world.query::<(&Mesh2d, Has<Aabb>)>();
                let meshes = world.resource::<Assets<Mesh>>();
                let has_vertices =
                    |mesh: &Mesh| mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).is_ok();
                let drawn = drawn.iter(world);
                drawn
                    .map(|(mesh, bounded)| bounded && meshes.get(mesh).is_some_and(has_vertices))
                    .collect::<Vec<_>>()
            });
            assert_eq!(can_be_hit, [false, false], "the one chunk, and the markers");
        },
    );
}
