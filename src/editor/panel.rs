//! The panel: a header, four tabs, and a status area that is always in view.

mod agent_options;
mod board_tab;
mod draw_tab;
mod field_tab;
mod header;
mod legend_form;
mod new_terrain;
mod preview;
mod question;
mod selected_agent;
mod show_tab;
mod status;
mod widgets;

use bevy::prelude::*;
use bevy_egui::egui;

use super::{
    state::{EditorState, Tab},
    style,
};

const WIDTH: f32 = 300.0;

pub(super) fn show(state: &mut EditorState, ui: &mut egui::Ui, world: &mut World) {
    board_tab::follow_size(&mut state.forms, world);
    style::apply(ui.style_mut());
    let frame = egui::Frame::new().fill(style::PANEL).inner_margin(12);
    egui::Panel::right("gridflow panel").exact_size(WIDTH).resizable(false).frame(frame).show(
        ui,
        |ui| {
            header::show(state, ui, world);
            ui.add_space(4.0);
            let tabs = [
                (Tab::Draw, "Draw"),
                (Tab::Field, "Field"),
                (Tab::Show, "Show"),
                (Tab::Board, "Board"),
            ];
            widgets::segments(ui, &mut state.forms.tab, &tabs);
            ui.separator();
            let status =
                egui::Frame::new().inner_margin(egui::Margin { top: 8, ..egui::Margin::ZERO });
            egui::Panel::bottom("gridflow status")
                .resizable(false)
                .frame(status)
                .show(ui, |ui| status::show(state, ui, world));
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match state.forms.tab {
                Tab::Draw => draw_tab::show(state, ui, world),
                Tab::Field => field_tab::show(state, ui, world),
                Tab::Show => show_tab::show(state, ui, world),
                Tab::Board => board_tab::show(state, ui, world),
            });
        },
    );
    legend_form::show(state, ui, world);
    question::show(state, ui, world);
}
