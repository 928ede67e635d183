//! Choosing a field, and changing its movement.

use bevy::prelude::{Entity, Has, Name, With, World};
use bevy_egui::egui::{self, Ui};

use super::widgets::{self, Swatch};
use crate::{
    board::{Board, BoardShape},
    editor::{
        state::{EditorState, field_title, unused_field_name},
        style,
    },
    field::{CornerRule, Field, Movement, Neighborhood},
    level::LevelField,
    plugin::{FieldError, GridflowCommands, MainField},
    view::BoardView,
};

pub(super) fn show(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    chooser(state, ui, world);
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
        let name = unused_field_name(world);
        state.set_field(world, LevelField::new(Some(name.clone()), Movement::default()));
        world.update_fields();
        let mut named = world.query_filtered::<(Entity, &Name), With<Field>>();
        chosen =
            named.iter(world).find(|(_, other)| other.as_str() == name).map(|(entity, _)| entity);
    }
    if chosen != Some(before) {
        world.get_resource_or_init::<BoardView>().field = chosen;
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
        ui.horizontal(|ui| edit_cost(ui, movement, swatch)).inner
    })
}

fn edit_cost(ui: &mut Ui, movement: Movement, swatch: &Swatch) -> Movement {
    /// What breaking an impassable terrain costs at first.
    const BREAKING_COST: u8 = 10;
    let (terrain, mut cost) = (swatch.terrain, movement.cost(swatch.terrain));
    let (mut passable, mut breakable) =
        (movement.can_enter(terrain), movement.is_breakable(terrain));
    swatch.show(ui);
    if ui.checkbox(&mut passable, &swatch.name).changed() {
        (cost, breakable) = (passable.then_some(cost.unwrap_or(1)), false);
    }
    widgets::at_right(ui, |ui| {
        if let Some(cost) = &mut cost {
            ui.add(widgets::number_in(cost, 1..=u8::MAX));
        }
        let help = "Routes may go through it at a cost, and agents stop before it until the game removes it";
        if !passable && ui.checkbox(&mut breakable, "breakable").on_hover_text(help).changed() {
            cost = breakable.then_some(BREAKING_COST);
        }
    });
    match cost {
        Some(cost) if breakable => movement.with_breakable(terrain, cost),
        Some(cost) => movement.with_cost(terrain, cost),
        None => movement.with_impassable(terrain),
    }
}
