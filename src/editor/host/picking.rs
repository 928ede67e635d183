//! Keeping Bevy's picking from reaching the game through the panel.
//!
//! bevy_egui's own backend overlooks docked panels.

use bevy::{camera::NormalizedRenderTarget, prelude::*, window::PrimaryWindow};
use bevy_egui::{EguiContext, PrimaryEguiContext, egui};
use bevy_picking::{
    PickingSystems,
    backend::{HitData, PointerHits},
    pointer::{PointerId, PointerLocation},
};

use crate::editor::{Editor, state::EditorState};

/// Added to the camera's order. `bevy_ui` adds 0.5, and the panel is drawn over it.
const ABOVE_HUD: f32 = 0.6;

pub(super) fn build(app: &mut App) {
    app.add_systems(PreUpdate, report_hits.in_set(PickingSystems::Backend));
}

/// Reports a hit on egui's camera, which hides whatever lies below. In a game without picking the
/// messages do not exist, and this never runs.
fn report_hits(
    mut hits: If<ResMut<Messages<PointerHits>>>,
    editor: If<Res<Editor>>,
    state: Res<EditorState>,
    pointers: Query<(&PointerId, &PointerLocation)>,
    primary: Query<(), With<PrimaryWindow>>,
    mut contexts: Query<(Entity, &mut EguiContext, &Camera), With<PrimaryEguiContext>>,
) {
    let shown = contexts.iter_mut().find(|(.., camera)| camera.is_active && editor.visible);
    let Some((entity, mut context, camera)) = shown else { return };
    let context = context.get_mut();
    for (&pointer, location) in &pointers {
        if let Some(location) = location.location()
            && let NormalizedRenderTarget::Window(window) = location.target
            && primary.contains(window.entity())
            && state.is_on_panel(
                context,
                egui::pos2(location.position.x, location.position.y) / context.zoom_factor(),
            )
        {
            let hit = (entity, HitData::new(entity, 0.0, None, None));
            hits.write(PointerHits::new(pointer, vec![hit], camera.order as f32 + ABOVE_HUD));
        }
    }
}
