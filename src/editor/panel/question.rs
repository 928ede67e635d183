//! Asking what is to become of unsaved changes.

use bevy::prelude::World;
use bevy_egui::egui::{self, Button, Ui};

use super::widgets;
use crate::editor::{
    state::{EditorState, Request},
    style,
};

#[derive(Clone, Copy)]
enum Answer {
    Save,
    Discard,
    Cancel,
}

/// A dialog in the editor's style, over everything else.
pub(super) fn modal<T>(
    ui: &Ui,
    id: &str,
    content: impl FnOnce(&mut Ui) -> T,
) -> egui::ModalResponse<T> {
    let frame = egui::Frame::popup(ui.style()).fill(style::PANEL).inner_margin(16);
    egui::Modal::new(egui::Id::new(id)).frame(frame).show(ui.ctx(), |ui| {
        style::apply(ui.style_mut());
        content(ui)
    })
}

pub(super) fn show(state: &mut EditorState, ui: &Ui, world: &mut World) {
    let Some(request) = state.files.question.take() else { return };
    let name = state.files.name();
    let (text, answers): (_, &[_]) = match request {
        Request::Reload => (
            format!("{name} has changed on disk. Reloading it drops your changes."),
            &[(Answer::Cancel, "Keep mine"), (Answer::Discard, "Reload")],
        ),
        _ => (
            format!("Save your changes to {name} first?"),
            &[(Answer::Save, "Save"), (Answer::Discard, "Discard"), (Answer::Cancel, "Cancel")],
        ),
    };
    let modal = modal(ui, "gridflow question", |ui| {
        ui.set_width(300.0);
        ui.heading("Unsaved changes");
        ui.label(text);
        ui.add_space(8.0);
        let size = widgets::button_size(ui, answers.len());
        let clicked = |ui: &mut Ui| {
            answers
                .iter()
                .filter(|(_, name)| ui.add_sized(size, Button::new(*name)).clicked())
                .last()
        };
        ui.horizontal(clicked).inner.map(|&(answer, _)| answer)
    });
    match modal.inner.or(modal.should_close().then_some(Answer::Cancel)) {
        Some(Answer::Save) => state.save(world, Some(request)),
        Some(Answer::Discard) => state.carry_out(world, request),
        Some(Answer::Cancel) => state.decline(world, request),
        None => state.files.question = Some(request),
    }
}
