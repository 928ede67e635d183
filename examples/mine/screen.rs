//! The camera, the player's orders, and showing one storey at a time.

use bevy::prelude::*;
use bevy_gridflow::{
    editor::bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui},
    prelude::*,
};

use crate::{
    art::TILE_SIZE,
    dwarves::{Hauled, Order},
};

const CONTROLS: &str =
    "Drag: dig     Right-click: shaft     Page Up and Down: storey     F1: editor";

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, |mut commands: Commands| _ = commands.spawn((Camera2d, Msaa::Off)))
        .add_systems(
            Update,
            (fit_camera, show_storey, play.run_if(|editor: Res<Editor>| !editor.is_visible())),
        )
        .add_systems(EguiPrimaryContextPass, tally);
}

fn fit_camera(
    board: Res<Board>,
    window: Single<&Window>,
    time: Res<Time>,
    mut camera: Single<&mut Transform, With<Camera2d>>,
) {
    let bounds = board.bounds(0).as_rect().inflate(1.5);
    let scale = (bounds.size() * TILE_SIZE / window.size()).max_element();
    camera.translation.smooth_nudge(
        &(bounds.center() * TILE_SIZE).extend(0.0),
        3.0,
        time.delta_secs(),
    );
    camera.scale.smooth_nudge(&vec3(scale, scale, 1.0), 3.0, time.delta_secs());
}

fn show_storey(
    layout: Res<BoardLayout>,
    mut things: Query<(&Tile, &mut Visibility), With<Sprite>>,
) {
    for (tile, mut visibility) in &mut things {
        visibility.set_if_neq(if layout.shows(tile.0) {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
    }
}

fn play(
    keys: Res<ButtonInput<KeyCode>>,
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform), With<Camera2d>>,
    board: Res<Board>,
    mut layout: ResMut<BoardLayout>,
    mut last_tile: Local<Option<IVec2>>,
    mut commands: Commands,
) {
    let rise = i32::from(keys.just_pressed(KeyCode::PageUp))
        - i32::from(keys.just_pressed(KeyCode::PageDown));
    let shown = layout.on_storey(layout.storey() + rise);
    layout.set_if_neq(shown);

    let (camera, eye) = *camera;
    let pointed_at = window
        .cursor_position()
        .and_then(|at| layout.ray_to_tile(camera.viewport_to_world(eye, at).ok()?));
    let from = std::mem::replace(
        &mut *last_tile,
        pointed_at.filter(|_| buttons.pressed(MouseButton::Left)),
    );
    let Some(to) = pointed_at else { return };

    let is_rock = |&tile: &IVec2| {
        !board.terrain(tile).is_some_and(|terrain| crate::land::movement().can_enter(terrain))
    };
    if buttons.just_pressed(MouseButton::Right) && !is_rock(&to) {
        commands.trigger(Order { tile: to, priority: 1 });
    } else if buttons.pressed(MouseButton::Left) {
        // A route through anything leaves no gap in a quick drag.
        let mut pen = Pathfinder::new(Movement::four_way().with_uniform_cost(1).with_links(false));
        let line = pen.route(&board, from.unwrap_or(to), to);
        let tiles = line.iter().flat_map(Route::tiles).copied();
        tiles.filter(is_rock).for_each(|tile| commands.trigger(Order { tile, priority: 1 }));
    }
}

fn tally(
    mut contexts: EguiContexts,
    board: Res<Board>,
    layout: Res<BoardLayout>,
    hauled: Res<Hauled>,
    dwarves: Query<&Tile, With<Agent>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let window =
        |name| egui::Window::new(name).title_bar(false).resizable(false).interactable(false);
    window("tally").anchor(egui::Align2::LEFT_TOP, [12.0, 12.0]).show(context, |ui| {
        ui.visuals_mut().override_text_color = Some(egui::Color32::WHITE);
        ui.heading(format!("{} ore", hauled.0));
        ui.label(format!("{} × {} tiles", board.width(), board.height()));
        for storey in board.storeys().rev() {
            let count = dwarves.iter().filter(|tile| tile.storey() == storey).count();
            let name = if storey == 0 { "Meadow".into() } else { format!("Depth {}", -storey) };
            _ = ui.selectable_label(storey == layout.storey(), format!("{name}: {count} dwarves"));
        }
    });
    window("controls").anchor(egui::Align2::LEFT_BOTTOM, [12.0, -12.0]).show(context, |ui| {
        ui.add(egui::Label::new(egui::RichText::new(CONTROLS).strong()).extend())
    });
    Ok(())
}
