//! Adding a terrain to the palette, or changing one of the level's own.

use bevy::prelude::*;
use bevy_egui::egui::{self, Button, Key, Ui};

use super::widgets;
use crate::{
    board::Terrains,
    editor::{
        state::{EditorState, TerrainForm, field_title},
        style::ERROR,
        terrains,
    },
};

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Add,
    Change,
    Delete,
    Cancel,
}

pub(super) fn show(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    let has_opened = state.forms.terrain.is_none();
    let Some(mut form) = state.forms.terrain.take().or_else(|| offer(state, ui, world)) else {
        return;
    };

    widgets::heading(ui, if form.is_new { "New terrain" } else { "This terrain" });
    let name = widgets::row(ui, "Name", |ui| {
        ui.color_edit_button_srgb(&mut form.color).on_hover_text("Its colour");
        // An automatic id would change when the buttons above go, and the focus would be lost.
        let field = egui::TextEdit::singleline(&mut form.name).id("gridflow terrain name".into());
        ui.add(field.hint_text("mud").char_limit(32))
    });
    if has_opened {
        name.request_focus();
    }
    if form.is_new {
        edit_cost(state, &mut form, ui, world);
    }
    let namesake = world.resource::<Terrains>().named(form.name.trim());
    let is_taken = namesake.is_some_and(|other| other != form.terrain);
    if is_taken {
        ui.colored_label(ERROR, "Another terrain has this name.");
    }

    let is_ready = !is_taken && !form.name.trim().is_empty();
    let answers: &[_] = match form.is_new {
        true => &[(Answer::Add, "Add"), (Answer::Cancel, "Cancel")],
        false => {
            &[(Answer::Change, "Change"), (Answer::Delete, "Delete"), (Answer::Cancel, "Cancel")]
        }
    };
    let (size, accepts) = (widgets::button_size(ui, answers.len()), answers[0].0);
    let buttons = ui.horizontal(|ui| {
        let clicked = answers.iter().filter(|&&(answer, name)| {
            let button = |ui: &mut Ui| ui.add_sized(size, Button::new(name));
            ui.add_enabled_ui(is_ready || answer != accepts, button).inner.clicked()
        });
        clicked.last().map(|&(answer, _)| answer)
    });
    if name.gained_focus() {
        buttons.response.scroll_to_me(None);
    }
    let enters = is_ready && name.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    match buttons.inner.or(enters.then_some(accepts)) {
        Some(Answer::Add) => state.add_terrain(world, &form),
        Some(Answer::Change) => state.change_terrain(world, &form),
        Some(Answer::Delete) => state.delete_terrain(world, form.terrain),
        Some(Answer::Cancel) => {}
        None => state.forms.terrain = Some(form),
    }
}

/// The buttons that open the form.
fn offer(state: &EditorState, ui: &mut Ui, world: &World) -> Option<TerrainForm> {
    let chosen = state.tool_options.terrain;
    let own = terrains::of_level(world, chosen).map(|_| chosen);
    let size = widgets::button_size(ui, 2);
    let offers = [
        ("New terrain…", terrains::free_id(world), "The game has no terrain id left"),
        ("Edit terrain…", own, "The chosen terrain is the game's, and not the level's own"),
    ];
    let buttons = |ui: &mut Ui| {
        let clicked = offers.into_iter().filter_map(|(name, terrain, why_not)| {
            let button =
                ui.add_enabled_ui(terrain.is_some(), |ui| ui.add_sized(size, Button::new(name)));
            terrain.filter(|_| button.inner.on_disabled_hover_text(why_not).clicked())
        });
        clicked.last()
    };
    Some(TerrainForm::of(ui.horizontal(buttons).inner?, world.get_resource()?))
}

fn edit_cost(state: &EditorState, form: &mut TerrainForm, ui: &mut Ui, world: &mut World) {
    widgets::row(ui, "Cost", |ui| {
        ui.add_enabled(
            form.is_passable,
            egui::DragValue::new(&mut form.cost).range(1..=255).speed(0.1),
        );
        ui.checkbox(&mut form.is_passable, "Passable");
    });
    if let Some(field) = state.field(world) {
        widgets::hint(
            ui,
            format!("For the field “{}”. In others it costs 1.", field_title(world, field)),
        );
    }
}
