//! Adding a terrain to the palette.

use bevy::prelude::*;
use bevy_egui::egui::{self, Button, Key, Ui};

use super::widgets;
use crate::{
    board::{Board, Terrain, Terrains},
    editor::{
        change::{Change, Part},
        state::{EditorState, TerrainForm},
        style::ERROR,
    },
    field::Field,
    level::LevelField,
};

/// The ids that are not built in.
const GAME_IDS: std::ops::RangeInclusive<u8> = 2..=239;

pub(super) fn show(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    let Some(terrain) =
        world.get_resource::<Terrains>().and_then(|terrains| free_id(terrains, world))
    else {
        return;
    };
    let is_new = state.forms.terrain.is_none();
    if is_new && !ui.add_sized(widgets::button_size(ui, 1), Button::new("New terrain…")).clicked()
    {
        return;
    }
    let color = world.resource::<Terrains>().color(terrain).to_srgba().to_u8_array_no_alpha();
    let form = state.forms.terrain.get_or_insert(TerrainForm {
        name: String::new(),
        color,
        cost: 2,
        is_passable: true,
    });

    widgets::heading(ui, "New terrain");
    let name = widgets::row(ui, "Name", |ui| {
        ui.color_edit_button_srgb(&mut form.color).on_hover_text("Its colour");
        // An automatic id would change when the button above goes, and the focus would be lost.
        let field = egui::TextEdit::singleline(&mut form.name).id("gridflow terrain name".into());
        ui.add(field.hint_text("mud").char_limit(32))
    });
    if is_new {
        name.request_focus();
    }
    widgets::row(ui, "Cost", |ui| {
        ui.add_enabled(
            form.is_passable,
            egui::DragValue::new(&mut form.cost).range(1..=255).speed(0.1),
        );
        ui.checkbox(&mut form.is_passable, "Passable");
    });
    let is_taken = world.resource::<Terrains>().named(form.name.trim()).is_some();
    if is_taken {
        ui.colored_label(ERROR, "Another terrain has this name.");
    }
    let is_ready = !is_taken && !form.name.trim().is_empty();
    let size = widgets::button_size(ui, 2);
    let buttons = ui.horizontal(|ui| {
        let add = ui.add_enabled_ui(is_ready, |ui| ui.add_sized(size, Button::new("Add"))).inner;
        [add.clicked(), ui.add_sized(size, Button::new("Cancel")).clicked()]
    });
    if name.gained_focus() {
        buttons.response.scroll_to_me(None);
    }
    let [adds, cancels] = buttons.inner;
    let enters = is_ready && name.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if let Some(form) =
        state.forms.terrain.take_if(|_| adds || enters || cancels).filter(|_| !cancels)
    {
        add(state, world, terrain, form);
    }
}

/// The highest id that has no name and no tile, since games count theirs up from 2.
fn free_id(terrains: &Terrains, world: &World) -> Option<Terrain> {
    let painted: Vec<_> =
        world.get_resource().into_iter().flat_map(Board::terrains_in_use).collect();
    GAME_IDS
        .map(Terrain::new)
        .rfind(|terrain| terrains.name(*terrain).is_none() && !painted.contains(terrain))
}

/// Adds it with its cost in the field that is shown, as one edit, and chooses it for the brush.
fn add(state: &mut EditorState, world: &mut World, terrain: Terrain, form: TerrainForm) {
    let (name, color) = (form.name.trim().into(), Srgba::from_u8_array_no_alpha(form.color).into());
    state.history.apply(world, Change::add(Part::Terrain { terrain, name, color }));
    state.tool_options.terrain = terrain;
    let name = state.field_name(world);
    let Some(field) = state.field(world).and_then(|field| world.get::<Field>(field)) else {
        return;
    };
    let movement = match (field.movement().clone(), form.is_passable) {
        (movement, true) => movement.with_cost(terrain, form.cost),
        (movement, false) => movement.with_impassable(terrain),
    };
    state.set_field(world, LevelField::new(name, movement).with_max_distance(field.max_distance()));
}
