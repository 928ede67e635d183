//! One egui pass of the whole editor: keys, panel, dialogs, pointer, overlays.

use bevy::prelude::*;
use bevy_egui::egui;

use super::{Editor, panel, screen_map::ScreenMap, state::EditorState};

pub(super) fn run(ui: &mut egui::Ui, world: &mut World, screen: Option<ScreenMap>) {
    world.try_resource_scope(|world, mut state: Mut<EditorState>| {
        state.show(ui, world, screen);
        if let Some(mut editor) = world.get_resource_mut::<Editor>() {
            editor.unsaved = state.history.has_unsaved();
            editor.has_keyboard = state.keys_are_taken(ui.ctx());
        }
    });
}

impl EditorState {
    fn show(&mut self, ui: &mut egui::Ui, world: &mut World, screen: Option<ScreenMap>) {
        self.follow_loads(world);
        // A click that closes a menu must not paint. Drawing the panel closes it, so ask before.
        let menu_was_open = egui::Popup::is_any_open(ui.ctx());
        if !self.keys_are_taken(ui.ctx()) {
            self.take_shortcuts(ui.ctx(), world);
        }
        self.update_selection(world);
        let whole_area = ui.available_rect_before_wrap();
        panel::show(self, ui, world);
        self.offer_legend_for_source(world);
        #[cfg(not(target_family = "wasm"))]
        self.take_chosen_files(ui.ctx(), world);

        self.board_area = ui.available_rect_before_wrap();
        self.panel_area = whole_area.with_min_x(self.board_area.max.x);
        self.camera_input.pixels_per_point = ui.pixels_per_point();
        self.hovered = None;
        if let Some(screen) = screen {
            if !menu_was_open {
                self.take_pointer(ui.ctx(), world, screen);
            } else if ui
                .input(|input| input.pointer.press_origin().filter(|_| input.pointer.any_pressed()))
                .is_some_and(|at| self.is_on_board(ui.ctx(), at))
            {
                // egui closes a menu on a click, and not on a drag.
                egui::Popup::close_all(ui.ctx());
            }
            self.draw_overlays(
                &ui.painter_at(self.board_area.intersect(screen.viewport())),
                world,
                screen,
            );
        }
        // Waiting for the release makes a whole drag of a slider one edit to undo.
        if self.stroke.is_none() && !ui.input(|input| input.pointer.any_down()) {
            self.history.commit();
        }
    }
}
