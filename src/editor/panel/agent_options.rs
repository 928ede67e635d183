//! The settings of a start, and the speed of an agent.

use bevy::prelude::World;
use bevy_egui::egui::{self, Ui};

use super::widgets;
use crate::{
    board::storey::coordinates,
    editor::{change::Change, settings::SpeedChange, state::EditorState},
    field::AgentSpeed,
    level::LevelStart,
};

/// Those of the selected start, or else of the selected agent.
pub(super) fn of_selection(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    if let Some((_, start)) = state.selected_start(world) {
        widgets::heading(ui, &format!("Start at {}", coordinates(start.tile())));
        let edited = edit_start(ui, start);
        state.replace_selected_start(world, edited);
    } else if let Some(agent) = state.selected.as_ref().map(|selected| selected.agent) {
        widgets::heading(ui, "This agent");
        let from = world.get::<AgentSpeed>(agent).copied();
        let to = edit_speed(ui, from);
        if to != from {
            state.history.apply(world, Change::Speed(Box::new(SpeedChange { agent, from, to })));
        }
        widgets::hint(ui, "Only a start's speed is saved with the level.");
    }
}

pub(super) fn edit_start(ui: &mut Ui, start: LevelStart) -> LevelStart {
    let (mut period, mut solid) = (start.period(), start.is_solid());
    let (mut despawns, mut after_glide) =
        (start.despawns_on_arrival(), start.arrives_after_glide());
    let speed = edit_speed(ui, start.speed());
    widgets::row(ui, "Turns a step", |ui| {
        ui.add(egui::DragValue::new(&mut period).range(1..=u16::MAX).speed(0.05))
    });
    ui.checkbox(&mut solid, "Solid");
    ui.horizontal(|ui| {
        ui.checkbox(&mut despawns, "Despawn on arrival");
        ui.checkbox(&mut after_glide, "Arrive after glide").on_hover_text(
            "It arrives when its sprite gets there, and not as its last step begins",
        );
    });
    start
        .with_speed(speed)
        .with_period(period)
        .with_solid(solid)
        .with_despawn_on_arrival(despawns)
        .with_arrive_after_glide(after_glide)
}

fn edit_speed(ui: &mut Ui, speed: Option<AgentSpeed>) -> Option<AgentSpeed> {
    let before = speed.map(AgentSpeed::tiles_per_second);
    let (mut rate, first) = (before, AgentSpeed::default().tiles_per_second());
    widgets::optional(ui, "Speed in tiles a second", &mut rate, first, 0.1..=240.0);
    let (rate, mut speed) = (rate?, speed.unwrap_or_default());
    if Some(rate) != before {
        speed.set_tiles_per_second(rate);
    }
    let mut cost = speed.base_cost();
    widgets::optional(ui, "Slower on terrain dearer than", &mut cost, 1, 1..=u8::MAX);
    Some(cost.map_or(speed.ignoring_terrain(), |cost| speed.with_base_cost(cost)))
}
