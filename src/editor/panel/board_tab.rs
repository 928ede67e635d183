//! The board's size, shape and storeys, and the generators.

use std::ops::Range;

use bevy::prelude::World;
use bevy_egui::egui::{self, Button, Ui};

use super::widgets;
use crate::{
    board::{Board, BoardShape, Stagger},
    editor::{
        reshape::shown_storey,
        shortcuts::Action,
        state::{EditorState, Forms, GeneratorKind},
    },
};

/// Fills in the size again whenever the board gets another.
pub(super) fn follow_size(forms: &mut Forms, world: &World) {
    if let Some(size) =
        world.get_resource().map(Board::size).filter(|&size| size != forms.size_seen)
    {
        (forms.size, forms.size_seen) = (size, size);
    }
}

pub(super) fn show(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    let size = &mut state.forms.size;
    for (side, name) in [(&mut size.x, "Width"), (&mut size.y, "Height")] {
        widgets::row(ui, name, |ui| ui.add(egui::DragValue::new(side).range(1..=Board::MAX_SIDE)));
    }
    let half = widgets::button_size(ui, 2);
    ui.horizontal(|ui| {
        if ui
            .add_sized(half, Button::new("Resize"))
            .on_hover_text("Keeps the bottom left corner")
            .clicked()
        {
            state.resize(world, state.forms.size);
        }
        let button = ui.add_sized(half, Button::new("New level"));
        widgets::bind(state, world, button, Action::New, "An empty board of this size and shape");
    });

    if let Some(shape) = world.get_resource().map(Board::shape) {
        state.set_shape(world, edit_shape(ui, shape));
    }

    edit_storeys(state, ui, world);

    widgets::heading(ui, "Generator");
    let form = &mut state.forms.generator;
    widgets::segments(
        ui,
        &mut form.kind,
        &[
            (GeneratorKind::Walls, "Walls"),
            (GeneratorKind::Maze, "Maze"),
            (GeneratorKind::Caves, "Caves"),
            (GeneratorKind::Rooms, "Rooms"),
        ],
    );
    let share = match form.kind {
        GeneratorKind::Walls => Some((&mut form.density, "Density")),
        GeneratorKind::Maze => Some((&mut form.loops, "Loops")),
        GeneratorKind::Caves | GeneratorKind::Rooms => None,
    };
    if let Some((share, name)) = share {
        widgets::row(ui, name, |ui| ui.add(egui::Slider::new(share, 0.0..=1.0).fixed_decimals(2)));
    }
    widgets::row(ui, "Seed", |ui| ui.add(egui::DragValue::new(&mut form.seed).speed(0.1)));
    let [same, next] = ui
        .horizontal(|ui| {
            ["Generate", "Next seed"].map(|name| ui.add_sized(half, Button::new(name)).clicked())
        })
        .inner;
    if same || next {
        form.seed = form.seed.wrapping_add(next.into());
        let generator = form.generator();
        state.generate(world, generator, state.forms.size);
    }
}

fn edit_storeys(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    let Some(Range { start, end }) = world.get_resource().map(Board::storeys) else { return };
    let shown = shown_storey(world);
    // The others would have to change their numbers.
    let without_shown = match (shown == start, shown == end - 1) {
        (true, false) => Some(start + 1..end),
        (false, true) => Some(start..end - 1),
        _ => None,
    };

    widgets::heading(ui, "Storeys");
    let size = widgets::button_size(ui, 3);
    ui.horizontal(|ui| {
        for (name, storeys, shown) in [
            ("Add below", Some(start - 1..end), start - 1),
            ("Add above", Some(start..end + 1), end),
            ("Remove", without_shown, shown),
        ] {
            let button = ui
                .add_enabled_ui(storeys.is_some(), |ui| ui.add_sized(size, Button::new(name)))
                .inner;
            let button = button
                .on_disabled_hover_text("Show the top or the bottom one of several, to remove it");
            if let Some(storeys) = storeys.filter(|_| button.clicked()) {
                state.set_storeys(world, storeys, shown);
            }
        }
    });
    if end - start > 1 {
        widgets::hint(ui, "For stairs, click with the Link tool.");
    }
}

fn edit_shape(ui: &mut Ui, mut shape: BoardShape) -> BoardShape {
    use {BoardShape::*, Stagger::*};
    widgets::heading(ui, "Shape");
    let stagger = shape.stagger().unwrap_or(OddRows);
    let kinds =
        [(Squares, "Squares"), (Hexagons(stagger), "Hexagons"), (Diamonds(stagger), "Diamonds")];
    widgets::segments(ui, &mut shape, &kinds);
    let (Hexagons(stagger) | Diamonds(stagger)) = &mut shape else { return shape };
    widgets::hint(ui, "The lines that are shifted by half a tile:");
    widgets::segments(ui, stagger, &[(OddRows, "Odd rows"), (EvenRows, "Even rows")]);
    widgets::segments(ui, stagger, &[(OddColumns, "Odd columns"), (EvenColumns, "Even columns")]);
    shape
}
