//! Showing egui's cursor icons, and giving the game its own back afterwards.
//!
//! bevy_egui would put back the system's arrow instead, so its updates are off for the editor's context.

use bevy::{
    prelude::*,
    window::{CursorIcon, PrimaryWindow},
};
use bevy_egui::{EguiGlobalSettings, EguiOutput, egui, helpers::egui_to_winit_cursor_icon};

use super::egui_camera::EditorEgui;

pub(super) struct Replaced {
    games: Option<CursorIcon>,
    shown: CursorIcon,
}

pub(super) fn update(
    settings: Res<EguiGlobalSettings>,
    outputs: Query<&EguiOutput, With<EditorEgui>>,
    window: Single<(Entity, Option<&CursorIcon>), With<PrimaryWindow>>,
    mut replaced: Local<Option<Replaced>>,
    mut commands: Commands,
) {
    let (window, present) = *window;
    let wanted = outputs.iter().next().map(|output| output.platform_output.cursor_icon);
    let wanted = wanted
        .filter(|&icon| icon != egui::CursorIcon::Default && settings.enable_cursor_icon_updates)
        .and_then(egui_to_winit_cursor_icon)
        .map(CursorIcon::System);
    // If the window no longer has the icon that was put there, the game has set a newer one.
    let games = match replaced.take() {
        Some(Replaced { games, shown }) if present == Some(&shown) => games,
        _ => present.cloned(),
    };
    match wanted.as_ref().or(games.as_ref()) {
        icon if icon == present => {}
        Some(icon) => _ = commands.entity(window).try_insert(icon.clone()),
        None => _ = commands.entity(window).try_remove::<CursorIcon>(),
    }
    *replaced = wanted.map(|shown| Replaced { games, shown });
}
