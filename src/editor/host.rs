//! Fitting the editor into someone else's app.

mod cursor_icon;
mod egui_camera;
mod hud;
mod picking;
mod srgb;

use std::path::PathBuf;

use bevy::{
    camera::CameraUpdateSystems,
    input::{InputSystems, touch::Touch},
    prelude::*,
    window::{PrimaryWindow, WindowCloseRequested},
};
use bevy_egui::{
    EguiContext, EguiGlobalSettings, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass,
    PrimaryEguiContext, egui,
};

use self::egui_camera::EditorEgui;
use super::{
    Editor, GridflowEditorPlugin, camera, camera_controls, pass,
    state::{EditorState, Request, Tool},
};
use crate::{plugin::LevelLoaded, view::BoardView};

pub(super) fn build(app: &mut App, plugin: &GridflowEditorPlugin) {
    let options = plugin.options;
    let mut state = EditorState::new(options);
    state.files.asset_root = asset_root(app);
    state.files.level_folder.clone_from(&plugin.level_folder);
    state.files.listed_assets.clone_from(&plugin.listed_levels);
    #[cfg(target_family = "wasm")]
    super::browser::build(app);
    picking::build(app);
    app.insert_resource(state)
        .add_observer(|_: On<LevelLoaded>, mut editor: If<ResMut<Editor>>| editor.loads += 1)
        .add_systems(First, intercept_closing.run_if(move || options.close_prompt))
        .add_systems(PreUpdate, (toggle.after(InputSystems), synchronize, claim_pointer).chain())
        .add_systems(Update, camera_controls::apply_input.run_if(move || options.camera_controls))
        .add_systems(
            EguiPrimaryContextPass,
            show.run_if(|editor: Option<Res<Editor>>| editor.is_some_and(|it| it.visible)),
        )
        // So that overlays are drawn for the camera as it is in this frame.
        .configure_sets(
            PostUpdate,
            EguiPostUpdateSet::EndPass
                .after(CameraUpdateSystems)
                .after(TransformSystems::Propagate),
        );
}

#[cfg(not(any(target_family = "wasm", target_os = "android")))]
fn asset_root(app: &App) -> Option<PathBuf> {
    let assets = *app.get_added_plugins::<AssetPlugin>().first()?;
    Some(bevy::asset::io::file::FileAssetReader::get_base_path().join(&assets.file_path))
}

/// In a browser a path is only a name to show, and an asset's own will do.
#[cfg(any(target_family = "wasm", target_os = "android"))]
fn asset_root(_: &App) -> Option<PathBuf> {
    cfg!(target_family = "wasm").then(PathBuf::new)
}

/// Adds egui if the game has not. Call it from `finish`: until then the game may still add its own,
/// and adding it twice panics.
pub(super) fn ensure_egui(app: &mut App) {
    if app.is_plugin_added::<EguiPlugin>() {
        // Bevy compares plugins by name, so another version of bevy_egui counts as added. Its
        // resources are of other types.
        if !app.world().contains_resource::<EguiGlobalSettings>() {
            return warn!(
                "the editor will not be shown: the game has another version of bevy_egui"
            );
        }
        return srgb::build(app);
    }
    if !app.world().contains_resource::<Assets<Shader>>() {
        return warn!("the editor will not be shown: it needs Bevy's `DefaultPlugins`");
    }
    app.add_plugins(EguiPlugin::default());
    // Bevy does not call `finish` on a plugin that is added during `finish`.
    EguiPlugin::default().finish(app);
    srgb::build(app);
    hud::build(app);
    let mut settings = app.world_mut().resource_mut::<EguiGlobalSettings>();
    if std::mem::take(&mut settings.auto_create_primary_context) {
        egui_camera::build(app);
        app.add_systems(
            PostUpdate,
            cursor_icon::update.in_set(EguiPostUpdateSet::PostProcessOutput),
        );
    }
}

fn toggle(
    keys: Option<Res<ButtonInput<KeyCode>>>,
    state: Res<EditorState>,
    mut editor: If<ResMut<Editor>>,
) {
    if keys.zip(state.options.toggle_key).is_some_and(|(keys, key)| keys.just_pressed(key))
        && !editor.has_keyboard()
    {
        editor.visible = !editor.visible;
    }
}

/// Follows loads, reloads and the panel's visibility. It also runs while the panel is closed, so that
/// a hot reload cannot replace unsaved work then.
fn synchronize(world: &mut World) {
    world.try_resource_scope(|world, mut state: Mut<EditorState>| {
        state.follow_loads(world);
        state.watch_source(world);
        state.open_fetched(world);
        let Some(mut editor) = world.get_resource_mut::<Editor>() else { return };
        editor.unsaved = state.history.has_unsaved();
        editor.visible |= state.files.question.is_some();
        let visible = editor.visible;
        if !visible {
            state.stroke = None;
            state.history.commit();
        }
        let Some(mut view) = world.get_resource_mut::<BoardView>() else { return };
        if visible {
            if let Some(saved) = state.saved_view.take() {
                *view = saved;
            }
        } else if state.saved_view.is_none() && state.options.over_game_art {
            state.saved_view = Some(std::mem::replace(&mut *view, BoardView::hidden()));
        } else if std::mem::take(&mut state.overlays.wave) {
            view.wave = None;
        }
    });
}

/// Sets [`Editor::has_pointer`] before the game's systems read it. egui runs later in the frame, so
/// this tests the present cursor against last frame's panel.
fn claim_pointer(
    state: Res<EditorState>,
    windows: Query<&Window, With<PrimaryWindow>>,
    touches: Option<Res<Touches>>,
    mut contexts: Query<(&mut EguiContext, &Camera), With<PrimaryEguiContext>>,
    mut editor: If<ResMut<Editor>>,
) {
    if !editor.visible {
        return;
    }
    let Some((mut context, _)) = contexts.iter_mut().find(|(_, camera)| camera.is_active) else {
        (editor.has_pointer, editor.has_keyboard) = (false, false);
        return;
    };
    let context = context.get_mut();
    let finger = touches.and_then(|touches| {
        touches.iter().chain(touches.iter_just_released()).next().map(Touch::position)
    });
    let cursor = finger
        .or_else(|| windows.iter().next()?.cursor_position())
        .map(|at| at / context.zoom_factor());
    let on_board = cursor.is_some_and(|at| state.is_on_board(context, egui::pos2(at.x, at.y)));
    editor.has_pointer = state.tool != Tool::Hand || !on_board || context.egui_is_using_pointer();
}

fn intercept_closing(
    requests: Option<ResMut<Messages<WindowCloseRequested>>>,
    primary: Query<(), With<PrimaryWindow>>,
    mut state: ResMut<EditorState>,
) {
    let Some(mut requests) =
        requests.filter(|requests| !requests.is_empty() && state.history.has_unsaved())
    else {
        return;
    };
    for request in requests.drain().collect::<Vec<_>>() {
        if primary.contains(request.window) {
            state.files.question = Some(Request::Quit);
        } else {
            requests.write(request);
        }
    }
}

fn show(world: &mut World) {
    let mut contexts = world
        .query_filtered::<(&mut EguiContext, &Camera, Has<EditorEgui>), With<PrimaryEguiContext>>();
    let Some((mut context, camera, is_ours)) = contexts.iter_mut(world).next() else { return };
    // egui still gets input on an inactive camera, and a panel that nobody sees must not paint.
    if !camera.is_active {
        if !is_ours {
            warn_once!(
                "the editor is hidden while the game's `PrimaryEguiContext` is on an inactive camera"
            );
        }
        return;
    }
    let context = context.get_mut().clone();
    let screen =
        world.run_system_cached_with(camera::screen_map, context.pixels_per_point()).ok().flatten();
    let insets = world.run_system_cached_with(camera::insets, context.pixels_per_point());
    if let Some(mut state) = world.get_resource_mut::<EditorState>() {
        state.insets = insets.unwrap_or_default();
    }
    let in_points = |corner: Vec2| egui::pos2(corner.x, corner.y) / context.zoom_factor();
    let allowed = world.get_resource::<Editor>().and_then(|editor| editor.area);
    let allowed =
        allowed.map(|area| egui::Rect::from_two_pos(in_points(area.min), in_points(area.max)));
    let area = allowed
        .map(|area| area.intersect(context.viewport_rect()))
        .filter(|area| area.is_positive());
    let window = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(area.unwrap_or(context.viewport_rect()));
    let mut ui = egui::Ui::new(context, "gridflow editor".into(), window);
    pass::run(&mut ui, world, screen);
}
