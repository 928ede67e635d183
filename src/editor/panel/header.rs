//! The file, undo, messages and the controls for turns.

use bevy::prelude::World;
use bevy_egui::egui::{self, Button, RichText, Ui};

use super::{dock, widgets};
use crate::{
    board::Board,
    editor::{
        files::is_native,
        reshape::shown_storey,
        shortcuts::Action,
        state::{EXTENSION, EditorState, Listed, Notice},
        style::{self, ACCENT, AMBER, ERROR},
    },
    plugin::{ActiveLevel, LevelSource, Turns},
};

const FILE_MENU: [(Action, &str); 7] = [
    (Action::New, "New"),
    (Action::Open, "Open…"),
    (Action::Save, "Save"),
    (Action::SaveAs, "Save as…"),
    (Action::CopyLink, "Copy link"),
    (Action::Copy, "Copy as text"),
    (Action::Paste, "Paste"),
];

pub(super) fn title(state: &EditorState, ui: &mut Ui) {
    egui::Sides::new().shrink_left().truncate().show(
        ui,
        |ui| ui.label(RichText::new(state.files.name()).size(16.0).color(egui::Color32::WHITE)),
        |ui| {
            ui.add_space(dock::FOLD_BUTTON.x);
            state.history.has_unsaved().then(|| ui.colored_label(AMBER, "unsaved"))
        },
    );
}

pub(super) fn controls(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    let size = widgets::button_size(ui, 3);
    ui.horizontal(|ui| {
        let button = ui.add_sized(size, Button::new("File"));
        if button.clicked() {
            state.files.list_levels();
        }
        // To the edge of the screen, since a popup's own height would hide most of the list.
        const MARGIN: f32 = 20.0;
        let screen = ui.ctx().content_rect();
        let height =
            (screen.bottom() - button.rect.bottom()).max(button.rect.top() - screen.top()) - MARGIN;
        egui::Popup::menu(&button).style(style::apply).show(|ui| {
            ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
            let scrolling =
                egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height);
            scrolling.show(ui, |ui| file_menu(state, ui, world));
        });
        for (action, name, possible) in [
            (Action::Undo, "Undo", state.history.can_undo()),
            (Action::Redo, "Redo", state.history.can_redo()),
        ] {
            let button =
                ui.add_enabled_ui(possible, |ui| ui.add_sized(size, Button::new(name))).inner;
            widgets::bind(state, world, button, action, name);
        }
    });
    turns(state, ui, world);
    storey(state, ui, world);
}

/// It shows nothing for a flat board.
fn storey(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    let storeys = world.get_resource().map_or(0..1, Board::storeys);
    if storeys.len() < 2 {
        return;
    }

    let shown = shown_storey(world);
    let size = widgets::button_size(ui, 3);
    ui.horizontal(|ui| {
        let mut button = |ui: &mut Ui, action, name, other: i32| {
            let button = ui.add_enabled_ui(storeys.contains(&other), |ui| {
                ui.add_sized(size, Button::new(name))
            });
            widgets::bind(state, world, button.inner, action, "Show another storey");
        };
        button(ui, Action::StoreyDown, "⏷ Down", shown - 1);
        ui.add_sized(
            size,
            egui::Label::new(RichText::new(format!("Storey {shown}")).color(egui::Color32::WHITE)),
        );
        button(ui, Action::StoreyUp, "⏶ Up", shown + 1);
    });
}

fn file_menu(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    egui::containers::menu::menu_style(ui.style_mut());
    ui.spacing_mut().button_padding = egui::vec2(6.0, 2.0);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.set_width(190.0);
    for (action, name) in FILE_MENU.into_iter().filter(|(action, _)| action.is_supported()) {
        let shortcut = ui.ctx().format_shortcut(&action.shortcut());
        // A browser keeps this one for a new window.
        let is_kept = cfg!(target_family = "wasm") && action == Action::New;
        let shortcut = if is_kept || style::is_for_fingers() { String::new() } else { shortcut };
        if ui.add(Button::new(name).shortcut_text(shortcut)).clicked() {
            state.act(action, ui.ctx(), world);
        }
    }
    let legend = ui.add_enabled(takes_legend(state), Button::new("Legend…"));
    if legend.on_hover_text("Say what the things in this file mean, and read it again").clicked() {
        state.revise_legend(world);
    }
    #[cfg(target_family = "wasm")]
    unsaved_work(state, ui, world);
    if state.files.listed_levels.is_empty() {
        return;
    }
    ui.separator();
    widgets::heading(ui, "Levels");
    for listed in state.files.listed_levels.clone() {
        let path = match &listed {
            Listed::File(path) => path,
            Listed::Asset(asset) => asset.path(),
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = name.strip_suffix(&format!(".{EXTENSION}")).unwrap_or(&name);
        if ui.add(Button::new(name).truncate()).clicked() {
            state.open_listed(world, listed);
        }
    }
}

#[cfg(target_family = "wasm")]
fn unsaved_work(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    let drafts = crate::editor::browser::other_drafts();
    if !drafts.is_empty() {
        ui.separator();
        widgets::heading(ui, "Unsaved work");
    }
    for draft in drafts {
        if ui.add(Button::new(draft.title()).shortcut_text(draft.date()).truncate()).clicked() {
            state.open_draft(world, draft);
        }
    }
}

fn takes_legend(state: &EditorState) -> bool {
    state.files.path.as_deref().is_some_and(|path| !is_native(path))
}

fn turns(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    let Some(turns) = world.get_resource::<Turns>() else { return };
    let (paused, mut rate, size) = (turns.is_paused(), turns.rate(), widgets::button_size(ui, 3));
    ui.horizontal(|ui| {
        for (action, name, help) in [
            (
                Action::PlayOrPause,
                if paused { "▶ Play" } else { "⏸ Pause" },
                "Start or stop the turn timer",
            ),
            (Action::Step, "⏭ Step", "Run one turn"),
            (Action::Restart, "⟲ Restart", "Put the level's agents and goals back"),
        ] {
            let button = ui.add_sized(size, Button::new(name));
            widgets::bind(state, world, button, action, help);
        }
    });
    let slider = egui::Slider::new(&mut rate, 0.5..=240.0)
        .logarithmic(true)
        .clamping(egui::SliderClamping::Edits);
    let slider = slider
        .custom_formatter(|rate, _| format!("{rate:.*}", usize::from(rate < 3.0)))
        .suffix("/s");
    if widgets::row(ui, "Speed", |ui| ui.add(slider)).changed() {
        world.resource_mut::<Turns>().set_rate(rate);
    }
}

pub(super) fn messages(state: &mut EditorState, ui: &mut Ui, world: &World) {
    let banner = |ui: &mut Ui, color: egui::Color32, text: &str| {
        let frame =
            egui::Frame::new().fill(color.gamma_multiply(0.12)).corner_radius(5).inner_margin(6);
        frame
            .show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.add(
                    egui::Label::new(RichText::new(text).color(color)).sense(egui::Sense::click()),
                )
            })
            .inner
    };
    if let Some(error) = world.get_resource::<LevelSource>().and_then(LevelSource::error) {
        banner(ui, ERROR, error);
    }
    let notes = world.get_resource::<ActiveLevel>().map_or(&[][..], ActiveLevel::notes);
    if let (Some(first), false) = (notes.first(), state.files.notes_dismissed) {
        let more = if notes.len() > 1 {
            format!(" (and {} more)", notes.len() - 1)
        } else {
            String::new()
        };
        let all: Vec<_> = notes.iter().map(ToString::to_string).collect();
        let shown = banner(ui, AMBER, &format!("{first}{more}"));
        state.files.notes_dismissed =
            shown.on_hover_text(all.join("\n") + "\n\nClick to dismiss").clicked();
        if takes_legend(state)
            && ui.add_sized(widgets::button_size(ui, 1), Button::new("Give a legend…")).clicked()
        {
            state.revise_legend(world);
        }
    }
    let shown = match &state.files.notice {
        Some(Notice::Failed(cause)) => banner(ui, ERROR, cause),
        Some(Notice::Warned(what)) => banner(ui, AMBER, what),
        Some(Notice::Done(what)) => banner(ui, ACCENT, what),
        None => return,
    };
    if shown.on_hover_text("Click to dismiss").clicked() {
        state.files.notice = None;
    }
}
