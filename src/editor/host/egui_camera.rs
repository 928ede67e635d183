//! Keeping the editor's own egui context on the topmost camera, as the game's cameras come and go.
//!
//! bevy_egui would leave it on the first camera spawned, which may be a minimap, inactive or gone.

use bevy::{
    ecs::entity_disabling::Disabled,
    prelude::*,
    render::{Render, RenderApp, RenderSystems},
};
use bevy_egui::{
    EguiContext, EguiContextSettings, EguiManagedTextures, EguiOutput, PrimaryEguiContext,
    egui::Pos2,
    input::EguiContextPointerPosition,
    render::{EguiCameraView, EguiViewTarget},
};

use crate::editor::camera::Cameras;

/// Marks a `PrimaryEguiContext` that the editor made. Any other is the game's, and is left alone.
#[derive(Component)]
pub(super) struct EditorEgui;

/// A copy of the context that outlives its camera, so that styles, scrolling and open dialogs carry on.
#[derive(Resource, Default)]
struct Kept {
    camera: Option<Entity>,
    context: EguiContext,
    settings: EguiContextSettings,
    pointer: Pos2,
}

pub(super) fn build(app: &mut App) {
    let settings = EguiContextSettings { enable_cursor_icon_updates: false, ..default() };
    app.insert_resource(Kept { settings, ..default() })
        .add_systems(PostStartup, follow)
        .add_systems(First, follow);
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app.add_systems(Render, forget_former_cameras.in_set(RenderSystems::Queue));
    }
}

fn follow(
    cameras: Cameras,
    ours: Query<
        (Entity, &EguiContext, &EguiContextSettings, &EguiContextPointerPosition),
        (With<EditorEgui>, Allow<Disabled>),
    >,
    games: Query<(), (With<PrimaryEguiContext>, Without<EditorEgui>)>,
    mut kept: ResMut<Kept>,
    mut textures: ResMut<EguiManagedTextures>,
    mut commands: Commands,
) {
    let present = ours.iter().next().map(|(camera, context, settings, pointer)| {
        (kept.context, kept.settings) = (context.clone(), settings.clone());
        kept.pointer = pointer.position;
        camera
    });
    let wanted = cameras.topmost().or(present).filter(|_| games.is_empty());
    if wanted == present {
        return;
    }
    if let Some(camera) = present {
        commands.entity(camera).remove_with_requires::<(PrimaryEguiContext, EditorEgui)>();
    }
    let Some(camera) = wanted else { return };
    // egui sends its font texture only once, and bevy_egui files it under the camera.
    if let Some(former) = kept.camera.replace(camera) {
        let moved: Vec<_> = textures.extract_if(|&(owner, _), _| owner == former).collect();
        textures.extend(moved.into_iter().map(|((_, id), texture)| ((camera, id), texture)));
    }
    let pixels_per_point = kept.context.get_mut().pixels_per_point();
    commands.entity(camera).try_insert((
        (PrimaryEguiContext, EditorEgui, kept.context.clone(), kept.settings.clone()),
        EguiContextPointerPosition { position: kept.pointer },
        EguiOutput { pixels_per_point, ..default() },
    ));
}

/// bevy_egui leaves a camera that lost its context pointing at a view that is gone, and fails on it.
fn forget_former_cameras(
    cameras: Query<(Entity, &EguiCameraView)>,
    views: Query<(), With<EguiViewTarget>>,
    mut commands: Commands,
) {
    for (camera, _) in cameras.iter().filter(|(_, view)| !views.contains(view.0)) {
        commands.entity(camera).remove::<EguiCameraView>();
    }
}
