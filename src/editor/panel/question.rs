//! Asking what is to become of unsaved changes.

use bevy::prelude::World;
use bevy_egui::egui::{self, Button, Ui};

use super::widgets;
use crate::editor::{
    style,
    workbench::{Request, Workbench},
};

#[derive(Clone, Copy)]
enum Answer {
    Save,
    Discard,
    Cancel,
}

pub(super) fn show(bench: &mut Workbench, ui: &Ui, world: &mut World) {
    let Some(request) = bench.files.question.take() else { return };
    let name = bench.files.name();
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
    let frame = egui::Frame::popup(ui.style()).fill(style::PANEL).inner_margin(16);
    let modal = egui::Modal::new("gridflow question".into()).frame(frame).show(ui.ctx(), |ui| {
        style::apply(ui.style_mut());
        ui.set_width(300.0);
        ui.heading("Unsaved changes");
        ui.label(text);
        ui.add_space(8.0);
        let size = widgets::share(ui, answers.len());
        let clicked = |ui: &mut Ui| {
            answers
                .iter()
                .filter(|(_, name)| ui.add_sized(size, Button::new(*name)).clicked())
                .last()
        };
        ui.horizontal(clicked).inner.map(|&(answer, _)| answer)
    });
    match modal.inner.or(modal.should_close().then_some(Answer::Cancel)) {
        Some(Answer::Save) => bench.save(world, Some(request)),
        Some(Answer::Discard) => bench.carry_out(world, request),
        Some(Answer::Cancel) => bench.decline(world, request),
        None => bench.files.question = Some(request),
    }
}
