//! One egui pass of the whole editor: keys, panel, dialogs, pointer, overlays.

use bevy::prelude::*;
use bevy_egui::egui;

use super::{Editor, panel, reshape::shown_storey, screen_map::ScreenMap, state::EditorState};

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
        let steps = self.history.steps();
        self.files.notice_is_new = false;
        // A click that closes a menu must not paint. Drawing the panel closes it, so ask before.
        let menu_was_open = egui::Popup::is_any_open(ui.ctx());
        if !self.keys_are_taken(ui.ctx()) {
            self.take_shortcuts(ui.ctx(), world);
        }
        // What a click does is no part of what was typed before it.
        if self.stroke.is_none() && ui.input(|input| input.pointer.any_pressed()) {
            self.history.commit();
        }
        self.panel_area = panel::show(self, ui, world);
        self.keep_to_level(world);
        self.offer_legend_for_source(world);
        #[cfg(not(target_family = "wasm"))]
        self.take_chosen_files(ui.ctx(), world);

        self.board_area = ui.available_rect_before_wrap();
        self.camera_input.pixels_per_point = ui.pixels_per_point();
        self.hovered = None;
        if let Some(mut screen) = screen {
            screen.layout = screen.layout.on_storey(shown_storey(world));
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
        self.end_action(ui.ctx(), world);
        if self.history.steps() != steps && !self.files.notice_is_new {
            self.files.notice = None;
        }
    }

    /// A whole drag of a slider, or all that is typed in one box, is one edit to undo.
    fn end_action(&mut self, context: &egui::Context, world: &mut World) {
        let typing_in =
            context.memory(egui::Memory::focused).filter(|_| context.text_edit_focused());
        let has_moved = std::mem::replace(&mut self.typing_in, typing_in) != typing_in;
        let is_held = self.stroke.is_some() || context.input(|input| input.pointer.any_down());
        if !is_held && (typing_in.is_none() || has_moved) {
            if let Some((field, name)) = self.forms.field_name.take() {
                self.rename_field(world, field, name.trim());
            }
            self.history.commit();
        }
        // bevy_egui looks for a text box when a tap ends, which is before the tap has chosen one.
        #[cfg(target_family = "wasm")]
        if has_moved && typing_in.is_some() && super::style::is_for_fingers() {
            bevy_egui::text_agent::update_text_agent(true);
        }
    }
}
