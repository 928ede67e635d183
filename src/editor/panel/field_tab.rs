//! Choosing a field, and changing its movement.

use bevy::prelude::{Entity, Has, Name, With, World};
use bevy_egui::egui::{self, Ui};

use super::widgets::{self, Swatch};
use crate::{
    editor::{
        state::{EditorState, unused_field_name},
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
    let movement = edit_steps(ui, field.movement().clone());
    optional(ui, "Stop at a distance", &mut max_distance, 30, 0..=u32::MAX);
    let movement = edit_costs(ui, movement, world);
    if movement != *field.movement() || max_distance != field.max_distance() {
        let settings =
            LevelField::new(state.field_name(world), movement).with_max_distance(max_distance);
        state.set_field(world, settings);
    }
}

pub(super) fn title(world: &World, field: Entity) -> String {
    match (world.get::<MainField>(field), world.get::<Name>(field)) {
        (Some(_), _) => "main".into(),
        (None, Some(name)) => name.into(),
        (None, None) => format!("unnamed {field}"),
    }
}

pub(super) fn chooser(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    let Some(before) = state.field(world) else { return };
    let mut fields = world.query_filtered::<(Entity, Has<MainField>), With<Field>>();
    let mut fields: Vec<_> =
        fields.iter(world).map(|(entity, main)| (!main, title(world, entity), entity)).collect();
    fields.sort();
    let mut chosen = Some(before);
    let added = widgets::row(ui, "For field", |ui| {
        egui::ComboBox::from_id_salt("field")
            .width(140.0)
            .truncate()
            .selected_text(title(world, before))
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

fn edit_steps(ui: &mut Ui, movement: Movement) -> Movement {
    use {CornerRule::*, Neighborhood::*};
    let (mut neighborhood, mut corners, mut links) =
        (movement.neighborhood(), movement.corner_rule(), movement.takes_links());
    widgets::heading(ui, "Neighbours");
    widgets::segments(
        ui,
        &mut neighborhood,
        &[(Four, "Four"), (Eight, "Eight, √2"), (EightEqual, "Eight, equal")],
    );
    if neighborhood != Four {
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
    Swatch::palette(world).into_iter().fold(movement, |movement, swatch| {
        let mut cost = movement.cost(swatch.terrain);
        ui.horizontal(|ui| {
            swatch.show(ui);
            optional(ui, &swatch.name, &mut cost, 1, 1..=u8::MAX);
        });
        match cost {
            Some(cost) => movement.with_cost(swatch.terrain, cost),
            None => movement.with_impassable(swatch.terrain),
        }
    })
}

/// A checkbox, and while it is ticked a number.
fn optional<T: egui::emath::Numeric>(
    ui: &mut Ui,
    name: &str,
    value: &mut Option<T>,
    first: T,
    range: std::ops::RangeInclusive<T>,
) {
    let (mut ticked, mut number) = (value.is_some(), value.unwrap_or(first));
    ui.horizontal(|ui| {
        ui.checkbox(&mut ticked, name);
        if ticked {
            let right = egui::Layout::right_to_left(egui::Align::Center);
            ui.with_layout(right, |ui| {
                // Clear of the scroll bar.
                ui.add_space(10.0);
                ui.add(egui::DragValue::new(&mut number).range(range).speed(0.1));
            });
        }
    });
    *value = ticked.then_some(number);
}
