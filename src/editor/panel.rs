//! The panel: a header, four tabs, and a status area that is always in view.

mod board_tab;
mod draw_tab;
mod field_tab;
mod header;
mod question;
mod show_tab;
mod status;
mod widgets;

use bevy::prelude::*;
use bevy_egui::egui;

use super::{
    style,
    workbench::{Tab, Workbench},
};

const WIDTH: f32 = 300.0;

pub(super) fn show(bench: &mut Workbench, ui: &mut egui::Ui, world: &mut World) {
    board_tab::follow_size(&mut bench.forms, world);
    style::apply(ui.style_mut());
    let frame = egui::Frame::new().fill(style::PANEL).inner_margin(12);
    egui::Panel::right("gridflow panel").exact_size(WIDTH).resizable(false).frame(frame).show(
        ui,
        |ui| {
            header::show(bench, ui, world);
            ui.add_space(4.0);
            let tabs = [
                (Tab::Draw, "Draw"),
                (Tab::Field, "Field"),
                (Tab::Show, "Show"),
                (Tab::Board, "Board"),
            ];
            widgets::segments(ui, &mut bench.forms.tab, &tabs);
            ui.separator();
            let status =
                egui::Frame::new().inner_margin(egui::Margin { top: 8, ..egui::Margin::ZERO });
            egui::Panel::bottom("gridflow status")
                .resizable(false)
                .frame(status)
                .show(ui, |ui| status::show(bench, ui, world));
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match bench.forms.tab {
                Tab::Draw => draw_tab::show(bench, ui, world),
                Tab::Field => field_tab::show(bench, ui, world),
                Tab::Show => show_tab::show(bench, ui, world),
                Tab::Board => board_tab::show(bench, ui, world),
            });
        },
    );
    question::show(bench, ui, world);
}
