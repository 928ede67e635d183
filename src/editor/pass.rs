//! One egui pass of the whole editor: keys, panel, dialogs, pointer, overlays.

use bevy::prelude::*;
use bevy_egui::egui;

use super::{Editor, lens::Lens, panel, workbench::Workbench};

pub(super) fn run(ui: &mut egui::Ui, world: &mut World, lens: Option<Lens>) {
    world.try_resource_scope(|world, mut bench: Mut<Workbench>| {
        bench.show(ui, world, lens);
        if let Some(mut editor) = world.get_resource_mut::<Editor>() {
            editor.unsaved = bench.history.has_unsaved();
            editor.has_keyboard = bench.keys_are_taken(ui.ctx());
        }
    });
}

impl Workbench {
    fn show(&mut self, ui: &mut egui::Ui, world: &mut World, lens: Option<Lens>) {
        self.follow_loads(world);
        // A click that closes a menu is not for the board, and by the end of the panel it has closed.
        let menu_was_open = egui::Popup::is_any_open(ui.ctx());
        if !self.keys_are_taken(ui.ctx()) {
            self.take_shortcuts(ui.ctx(), world);
        }
        panel::show(self, ui, world);
        self.show_dialogs(ui.ctx(), world);

        self.board_area = ui.available_rect_before_wrap();
        self.steering.pixels_per_point = ui.pixels_per_point();
        self.hovered = None;
        if let Some(lens) = lens {
            if !menu_was_open {
                self.take_pointer(ui.ctx(), world, lens);
            } else if ui
                .input(|input| input.pointer.press_origin().filter(|_| input.pointer.any_pressed()))
                .is_some_and(|at| self.is_on_board(ui.ctx(), at))
            {
                // egui closes a menu on a click, and not on a drag.
                egui::Popup::close_all(ui.ctx());
            }
            self.draw_overlays(
                &ui.painter_at(self.board_area.intersect(lens.viewport())),
                world,
                lens,
            );
        }
        // Dragging a slider is one step too.
        if self.stroke.is_none() && !ui.input(|input| input.pointer.any_down()) {
            self.history.commit();
        }
    }
}
