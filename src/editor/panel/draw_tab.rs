//! The tools, their options and the palette.

use bevy::prelude::World;
use bevy_egui::egui::{self, Button, Ui};

use super::{
    field_tab,
    widgets::{self, Swatch},
};
use crate::{
    editor::{
        tools::TOOLS,
        workbench::{Kit, Tool, Workbench},
    },
    field::Goal,
};

pub(super) fn show(bench: &mut Workbench, ui: &mut Ui, world: &mut World) {
    for row in [&TOOLS[..3], &TOOLS[3..6], &TOOLS[6..]] {
        let size = widgets::share(ui, row.len());
        ui.horizontal(|ui| {
            for info in row {
                let button =
                    ui.add_sized(size, Button::new(info.name).selected(bench.tool == info.tool));
                if button
                    .on_hover_text(format!("{}  ({})\n{}", info.name, info.key.name(), info.help))
                    .clicked()
                {
                    bench.tool = info.tool;
                }
            }
        });
    }
    TOOLS
        .iter()
        .filter(|info| info.tool == bench.tool)
        .for_each(|info| widgets::hint(ui, info.help));
    ui.add_space(2.0);

    match bench.tool {
        Tool::Brush | Tool::Line | Tool::Eraser => {
            let slider = egui::Slider::new(&mut bench.kit.brush_size, 1..=Kit::LARGEST_BRUSH)
                .logarithmic(true);
            widgets::row(ui, "Size", |ui| ui.add(slider)).on_hover_text("Brush size  ([ and ])");
        }
        Tool::Rectangle => drop(ui.checkbox(&mut bench.kit.filled, "Filled")),
        Tool::Goal => {
            field_tab::chooser(bench, ui, world);
            name(&mut bench.kit, ui);
            goal_options(&mut bench.kit, ui);
        }
        Tool::Agent => {
            field_tab::chooser(bench, ui, world);
            name(&mut bench.kit, ui);
            start_options(&mut bench.kit, ui);
        }
        Tool::Link => {
            widgets::row(ui, "Cost", |ui| {
                ui.add(egui::DragValue::new(&mut bench.kit.link_cost).range(1..=255))
            });
            ui.checkbox(&mut bench.kit.two_way, "Two-way");
        }
        _ => {}
    }
    if matches!(bench.tool, Tool::Brush | Tool::Line | Tool::Rectangle | Tool::Fill | Tool::Picker)
    {
        palette(&mut bench.kit, ui, world);
    }
}

fn palette(kit: &mut Kit, ui: &mut Ui, world: &World) {
    const COLUMNS: usize = 3;
    widgets::heading(ui, "Terrain");
    let size = widgets::share(ui, COLUMNS);
    for row in Swatch::palette(world).chunks(COLUMNS) {
        ui.horizontal(|ui| {
            for swatch in row {
                let room = egui::Atom::custom(ui.next_auto_id(), egui::Vec2::splat(13.0));
                let button =
                    Button::new((room, swatch.name.as_str(), egui::Atom::grow())).truncate();
                let button = ui.add_sized(size, button.selected(kit.terrain == swatch.terrain));
                swatch.paint(ui, button.rect.left_center() + egui::vec2(13.0, 0.0));
                if button.clicked() {
                    kit.terrain = swatch.terrain;
                }
            }
        });
    }
}

fn name(kit: &mut Kit, ui: &mut Ui) {
    widgets::row(ui, "Name", |ui| {
        ui.add(egui::TextEdit::singleline(&mut kit.name).hint_text("none"))
    })
    .on_hover_text("The game can find it by this");
}

fn goal_options(kit: &mut Kit, ui: &mut Ui) {
    let (mut bias, mut adjacent, mut exclusive) =
        (kit.goal.bias(), kit.goal.is_adjacent(), kit.goal.is_exclusive());
    widgets::row(ui, "Bias", |ui| ui.add(egui::DragValue::new(&mut bias).speed(0.2)))
        .on_hover_text("The distance that it starts at. The lower, the more it attracts.");
    ui.checkbox(&mut adjacent, "Reached from beside it");
    ui.checkbox(&mut exclusive, "One solid agent at a time");
    kit.goal = Goal::default().with_bias(bias);
    if adjacent {
        kit.goal = kit.goal.adjacent();
    }
    if exclusive {
        kit.goal = kit.goal.exclusive();
    }
}

fn start_options(kit: &mut Kit, ui: &mut Ui) {
    let (mut period, mut solid, mut despawns) =
        (kit.start.period(), kit.start.is_solid(), kit.start.despawns_on_arrival());
    widgets::row(ui, "Turns a step", |ui| {
        ui.add(egui::DragValue::new(&mut period).range(1..=u16::MAX).speed(0.05))
    });
    ui.checkbox(&mut solid, "Solid");
    ui.checkbox(&mut despawns, "Despawn on arrival");
    kit.start =
        kit.start.clone().with_period(period).with_solid(solid).with_despawn_on_arrival(despawns);
}
