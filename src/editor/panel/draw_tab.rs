//! The tools, their options and the palette.

use bevy::prelude::World;
use bevy_egui::egui::{self, Button, Ui};

use super::{
    agent_options, field_tab,
    widgets::{self, Swatch},
};
use crate::{
    editor::{
        state::{EditorState, Tool, ToolOptions},
        tools::TOOLS,
    },
    field::Goal,
};

pub(super) fn show(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    // The tools that draw, those that place, and the rest.
    for row in [&TOOLS[..3], &TOOLS[3..6], &TOOLS[6..10], &TOOLS[10..]] {
        let size = widgets::button_size(ui, row.len());
        ui.horizontal(|ui| {
            for info in row {
                let button =
                    ui.add_sized(size, Button::new(info.name).selected(state.tool == info.tool));
                if button
                    .on_hover_text(format!("{}  ({})\n{}", info.name, info.key.name(), info.help()))
                    .clicked()
                {
                    state.tool = info.tool;
                }
            }
        });
    }
    TOOLS
        .iter()
        .filter(|info| info.tool == state.tool)
        .for_each(|info| widgets::hint(ui, info.help()));
    ui.add_space(2.0);

    match state.tool {
        Tool::Brush | Tool::Line | Tool::Eraser => {
            let slider = egui::Slider::new(
                &mut state.tool_options.brush_size,
                1..=ToolOptions::LARGEST_BRUSH,
            )
            .logarithmic(true);
            widgets::row(ui, "Size", |ui| ui.add(slider)).on_hover_text("Brush size  ([ and ])");
        }
        Tool::Rectangle => drop(ui.checkbox(&mut state.tool_options.filled, "Filled")),
        Tool::Goal => {
            field_tab::chooser(state, ui, world);
            name(&mut state.tool_options, ui);
            goal_options(&mut state.tool_options, ui);
        }
        Tool::Agent => {
            field_tab::chooser(state, ui, world);
            name(&mut state.tool_options, ui);
            let start = &mut state.tool_options.start;
            *start = agent_options::edit_start(ui, start.clone());
        }
        Tool::Link => {
            widgets::row(ui, "Cost", |ui| {
                ui.add(egui::DragValue::new(&mut state.tool_options.link_cost).range(1..=255))
            });
            ui.checkbox(&mut state.tool_options.two_way, "Two-way");
        }
        Tool::Fence => {
            ui.checkbox(&mut state.tool_options.one_way_fence, "One-way")
                .on_hover_text("It can be crossed only from the side where you press");
        }
        Tool::Obstacle => name(&mut state.tool_options, ui),
        Tool::Select => agent_options::of_selection(state, ui, world),
        _ => {}
    }
    if state.tool.uses_terrain() {
        palette(&mut state.tool_options, ui, world);
        super::terrain_form::show(state, ui, world);
    }
}

fn palette(tool_options: &mut ToolOptions, ui: &mut Ui, world: &World) {
    const COLUMNS: usize = 3;
    widgets::heading(ui, "Terrain");
    let size = widgets::button_size(ui, COLUMNS);
    for row in Swatch::palette(world).chunks(COLUMNS) {
        ui.horizontal(|ui| {
            for swatch in row {
                let room = egui::Atom::custom(ui.next_auto_id(), egui::Vec2::splat(13.0));
                let button =
                    Button::new((room, swatch.name.as_str(), egui::Atom::grow())).truncate();
                let button =
                    ui.add_sized(size, button.selected(tool_options.terrain == swatch.terrain));
                swatch.paint(ui, button.rect.left_center() + egui::vec2(13.0, 0.0));
                if button.clicked() {
                    tool_options.terrain = swatch.terrain;
                }
            }
        });
    }
}

fn name(tool_options: &mut ToolOptions, ui: &mut Ui) {
    widgets::row(ui, "Name", |ui| {
        ui.add(egui::TextEdit::singleline(&mut tool_options.name).hint_text("none"))
    })
    .on_hover_text("The game can find it by this");
}

fn goal_options(tool_options: &mut ToolOptions, ui: &mut Ui) {
    let (mut bias, mut adjacent, mut exclusive) = (
        tool_options.goal.bias(),
        tool_options.goal.is_adjacent(),
        tool_options.goal.is_exclusive(),
    );
    widgets::row(ui, "Bias", |ui| ui.add(egui::DragValue::new(&mut bias).speed(0.2)))
        .on_hover_text("The distance that it starts at. The lower, the more it attracts.");
    ui.checkbox(&mut adjacent, "Reached from beside it");
    ui.checkbox(&mut exclusive, "One solid agent at a time");
    tool_options.goal = Goal::default().with_bias(bias);
    if adjacent {
        tool_options.goal = tool_options.goal.adjacent();
    }
    if exclusive {
        tool_options.goal = tool_options.goal.exclusive();
    }
}
