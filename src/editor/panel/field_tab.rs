//! Choosing a field, and changing its movement.

use bevy::prelude::{Entity, Has, With, World};
use bevy_egui::egui::{self, Ui};

use super::widgets::{self, Swatch};
use crate::{
    board::{Board, BoardShape},
    editor::{
        fields,
        state::{EditorState, field_title},
        style,
    },
    field::{CornerRule, Field, Movement, Neighborhood},
    level::LevelField,
    plugin::{FieldError, MainField},
    view::BoardView,
};

pub(super) fn show(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    chooser(state, ui, world);
    edit_name(state, ui, world);
    let Some(entity) = state.field(world) else { return };
    if let Some(error) = world.get::<FieldError>(entity) {
        ui.colored_label(style::ERROR, format!("Incomplete: {error}."));
    }
    let Some(field) = world.get::<Field>(entity) else { return };
    let mut max_distance = field.max_distance();
    let board = world.get_resource::<Board>();
    let movement =
        edit_steps(ui, field.movement().clone(), board.map(Board::shape).unwrap_or_default());
    let movement = edit_size(state, ui, movement, board);
    widgets::optional(ui, "Stop at a distance", &mut max_distance, 30, 0..=u32::MAX);
    let movement = edit_costs(ui, movement, world);
    if movement != *field.movement() || max_distance != field.max_distance() {
        let settings =
            LevelField::new(state.field_name(world), movement).with_max_distance(max_distance);
        state.set_field(world, settings);
    }
}

pub(super) fn chooser(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    let Some(before) = state.field(world) else { return };
    let mut fields = world.query_filtered::<(Entity, Has<MainField>), With<Field>>();
    let mut fields: Vec<_> = fields
        .iter(world)
        .map(|(entity, main)| (!main, field_title(world, entity), entity))
        .collect();
    fields.sort();
    let mut chosen = Some(before);
    let added = widgets::row(ui, "For field", |ui| {
        egui::ComboBox::from_id_salt("field")
            .width(140.0)
            .truncate()
            .selected_text(field_title(world, before))
            .show_ui(ui, |ui| {
                for (_, title, entity) in fields {
                    ui.selectable_value(&mut chosen, Some(entity), title);
                }
            });
        ui.button("Add").on_hover_text("Add a field to the level").clicked()
    });
    if added {
        state.add_field(world);
    } else if chosen != Some(before) {
        world.get_resource_or_init::<BoardView>().field = chosen;
    }
}

/// Shows nothing for a field of the game's.
fn edit_name(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    let Some(field) = state.field(world) else { return };
    let Some(name) = fields::name_in_level(world, field) else { return };
    let typed = state.forms.field_name.as_ref().filter(|(named, _)| *named == field);
    let mut name = typed.map_or(name, |(_, typed)| typed).to_owned();
    let (has_changed, deletes) = widgets::row(ui, "Name", |ui| {
        let text =
            ui.add(egui::TextEdit::singleline(&mut name).char_limit(32).desired_width(132.0));
        (
            text.changed(),
            ui.button("Delete").on_hover_text("Delete it, with its goals and starts").clicked(),
        )
    });
    if deletes {
        state.forms.field_name = None;
        state.delete_field(world, field);
    } else if has_changed {
        state.forms.field_name = Some((field, name));
    }
}

fn edit_size(
    state: &mut EditorState,
    ui: &mut Ui,
    movement: Movement,
    board: Option<&Board>,
) -> Movement {
    const CAUSE: &str = "agents larger than a tile need a board of squares";
    let fits = |movement: &Movement| board.is_none_or(|board| movement.check_board(board).is_ok());
    let mut size = movement.size();
    ui.horizontal(|ui| {
        ui.label("Agent size").on_hover_text("How many tiles wide and high its agents are");
        widgets::at_right(ui, |ui| ui.add(widgets::number_in(&mut size, 1..=Movement::MAX_SIZE)));
    });
    if !fits(&movement) {
        ui.colored_label(style::ERROR, format!("No tile is passable: {CAUSE}."));
    }
    let resized = movement.clone().with_size(size);
    if size <= movement.size() || fits(&resized) {
        return resized;
    }
    state.files.fail(format!("Size not changed: {CAUSE}."));
    movement
}

fn edit_steps(ui: &mut Ui, movement: Movement, shape: BoardShape) -> Movement {
    use {CornerRule::*, Neighborhood::*};
    let (mut neighborhood, mut corners, mut links) =
        (movement.neighborhood(), movement.corner_rule(), movement.takes_links());
    widgets::heading(ui, "Neighbours");
    if shape == BoardShape::Squares {
        let options = [(Four, "Four"), (Eight, "Eight, √2"), (EightEqual, "Eight, equal")];
        widgets::segments(ui, &mut neighborhood, &options);
    } else {
        widgets::hint(ui, "The tiles that share a side. Only squares have diagonals.");
    }
    if shape == BoardShape::Squares && neighborhood != Four {
        widgets::segments(
            ui,
            &mut corners,
            &[(NeverCut, "Never cut"), (CutPastOne, "Cut past one"), (AlwaysCut, "Always cut")],
        );
    }
    ui.checkbox(&mut links, "Takes links");
    movement.with_neighborhood(neighborhood).with_corner_rule(corners).with_links(links)
}

fn edit_costs(ui: &mut Ui, movement: Movement, world: &World) -> Movement {
    widgets::heading(ui, "Passable terrain and its cost");
    Swatch::palette(world).iter().fold(movement, |movement, swatch| {
        let (terrain, board) = (swatch.terrain, world.get_resource::<Board>());
        let cost = board.map_or(movement.cost(terrain), |board| movement.cost_on(board, terrain));
        let before = Price { cost, is_breakable: movement.is_breakable(terrain) };
        match ui.horizontal(|ui| widgets::at_right(ui, |ui| edit_price(ui, before, swatch))).inner {
            same if same == before => movement,
            Price { cost: Some(cost), is_breakable: true } => {
                movement.with_breakable(terrain, cost)
            }
            Price { cost: Some(cost), .. } => movement.with_cost(terrain, cost),
            Price { cost: None, .. } => movement.with_impassable(terrain),
        }
    })
}

#[derive(Clone, Copy, PartialEq)]
struct Price {
    cost: Option<u8>,
    is_breakable: bool,
}

/// From the right, so that a long name gets what room is left.
fn edit_price(ui: &mut Ui, mut price: Price, swatch: &Swatch) -> Price {
    /// What breaking an impassable terrain costs at first.
    const BREAKING_COST: u8 = 10;
    let mut passable = price.cost.is_some() && !price.is_breakable;
    if let Some(cost) = &mut price.cost {
        ui.add(widgets::number_in(cost, 1..=u8::MAX));
    }
    let help =
        "Routes may go through it at a cost, and agents stop before it until the game removes it";
    if !passable && ui.checkbox(&mut price.is_breakable, "breakable").on_hover_text(help).changed()
    {
        price.cost = price.is_breakable.then_some(BREAKING_COST);
    }
    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        swatch.show(ui);
        if ui.checkbox(&mut passable, &swatch.name).changed() {
            price =
                Price { cost: passable.then_some(price.cost.unwrap_or(1)), is_breakable: false };
        }
    });
    price
}
