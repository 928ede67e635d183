//! The panel: a header, four tabs, and a status area that is always in view.

mod agent_options;
mod board_tab;
mod dock;
mod draw_tab;
mod field_tab;
mod header;
mod legend_form;
mod preview;
mod question;
mod selected_agent;
mod show_tab;
mod status;
mod terrain_form;
mod widgets;

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use super::{
    state::{EditorState, Notice, Tab},
    style,
};

/// In a panel of fewer points than this, all but the title scrolls as one.
const LEAST_HEIGHT_FOR_PARTS: f32 = 520.0;

/// Returns the area that it takes.
pub(super) fn show(state: &mut EditorState, ui: &mut Ui, world: &mut World) -> egui::Rect {
    board_tab::follow_size(&mut state.forms, world);
    style::apply(ui.style_mut());
    // A failure must be seen.
    let mut is_folded = state.is_folded && !matches!(state.files.notice, Some(Notice::Failed(_)));
    let area = dock::show(ui, &mut is_folded, |ui| content(state, ui, world));
    if !std::mem::replace(&mut state.is_folded, is_folded) && is_folded {
        state.files.notice = None;
    }
    legend_form::show(state, ui, world);
    question::show(state, ui, world);
    area
}

fn content(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    let is_short = ui.available_height() < LEAST_HEIGHT_FOR_PARTS;
    let scrolling = egui::ScrollArea::vertical().auto_shrink(false);
    header::title(state, ui);
    if is_short {
        header::messages(state, ui, world);
        scrolling.show(ui, |ui| {
            header::controls(state, ui, world);
            tabs(state, ui);
            tab(state, ui, world);
            ui.separator();
            status::show(state, ui, world);
        });
        return;
    }

    header::controls(state, ui, world);
    header::messages(state, ui, world);
    tabs(state, ui);
    let frame = egui::Frame::new().inner_margin(egui::Margin { top: 8, ..egui::Margin::ZERO });
    let foot = egui::Panel::bottom("gridflow status").resizable(false).frame(frame);
    foot.show(ui, |ui| status::show(state, ui, world));
    scrolling.show(ui, |ui| tab(state, ui, world));
}

fn tabs(state: &mut EditorState, ui: &mut Ui) {
    let tabs =
        [(Tab::Draw, "Draw"), (Tab::Field, "Field"), (Tab::Show, "Show"), (Tab::Board, "Board")];
    ui.add_space(4.0);
    widgets::segments(ui, &mut state.forms.tab, &tabs);
    ui.separator();
}

fn tab(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    match state.forms.tab {
        Tab::Draw => draw_tab::show(state, ui, world),
        Tab::Field => field_tab::show(state, ui, world),
        Tab::Show => show_tab::show(state, ui, world),
        Tab::Board => board_tab::show(state, ui, world),
    }
}
