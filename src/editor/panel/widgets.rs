//! The widgets that the panel's tabs share.

use std::ops::RangeInclusive;

use bevy::prelude::{Color, ColorToPacked, World};
use bevy_egui::egui::{self, Button, Color32, DragValue, Response, RichText, Ui, emath::Numeric};

use crate::{
    board::{Board, Terrain, Terrains},
    editor::{shortcuts::Action, state::EditorState, style::DIM},
};

const ROW_HEIGHT: f32 = 24.0;

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(5.0);
    ui.label(RichText::new(text.to_uppercase()).size(10.5).color(DIM).extra_letter_spacing(0.8));
}

pub(super) fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).size(11.5).color(DIM));
}

/// The size of each of `count` buttons that fill a row.
pub(super) fn button_size(ui: &Ui, count: usize) -> egui::Vec2 {
    let gaps = ui.spacing().item_spacing.x * (count - 1) as f32;
    egui::vec2(
        ((ui.available_width() - gaps) / count as f32).floor(),
        ROW_HEIGHT.max(ui.spacing().interact_size.y),
    )
}

/// A row of buttons, one of which is chosen.
pub(super) fn segments<T: PartialEq + Copy>(ui: &mut Ui, value: &mut T, options: &[(T, &str)]) {
    let size = button_size(ui, options.len());
    ui.horizontal(|ui| {
        for &(option, name) in options {
            if ui.add_sized(size, Button::new(name).selected(*value == option)).clicked() {
                *value = option;
            }
        }
    });
}

/// A control with its name to the left.
pub(super) fn row<R>(ui: &mut Ui, name: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    const NAME_WIDTH: f32 = 72.0;
    ui.horizontal(|ui| {
        let used = ui.label(name).rect.width();
        ui.add_space((NAME_WIDTH - used).max(0.0));
        control(ui)
    })
    .inner
}

/// A checkbox, and while it is ticked a number.
pub(super) fn optional<T: Numeric>(
    ui: &mut Ui,
    name: &str,
    value: &mut Option<T>,
    first: T,
    range: RangeInclusive<T>,
) {
    let (mut ticked, mut number) = (value.is_some(), value.unwrap_or(first));
    ui.horizontal(|ui| {
        ui.checkbox(&mut ticked, name);
        if ticked {
            at_right(ui, |ui| ui.add(number_in(&mut number, range)));
        }
    });
    *value = ticked.then_some(number);
}

/// The range limits what is typed or dragged, and leaves alone what the game has set.
pub(super) fn number_in<T: Numeric>(number: &mut T, range: RangeInclusive<T>) -> DragValue<'_> {
    DragValue::new(number).range(range).clamp_existing_to_range(false).speed(0.1)
}

/// Lays out the rest of a row from its right end.
pub(super) fn at_right<R>(ui: &mut Ui, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let right = egui::Layout::right_to_left(egui::Align::Center);
    ui.with_layout(right, |ui| {
        // Clear of the scroll bar.
        ui.add_space(10.0);
        controls(ui)
    })
    .inner
}

/// Does `action` when `button` is clicked, and names its shortcut in the tooltip.
pub(super) fn bind(
    state: &mut EditorState,
    world: &mut World,
    button: Response,
    action: Action,
    help: &str,
) {
    let tooltip = format!("{help}  ({})", button.ctx.format_shortcut(&action.shortcut()));
    let button = button.on_hover_text(&tooltip).on_disabled_hover_text(tooltip);
    if button.clicked() {
        state.act(action, &button.ctx, world);
    }
}

pub(super) struct Swatch {
    pub(super) terrain: Terrain,
    pub(super) name: String,
    pub(super) color: Color32,
}

impl Swatch {
    pub(super) fn of(terrain: Terrain, world: &World) -> Self {
        let terrains = world.get_resource::<Terrains>();
        let name = terrains.and_then(|terrains| terrains.name(terrain));
        let color = terrains.map_or(Color::BLACK, |terrains| terrains.color(terrain));
        let [red, green, blue] = color.to_srgba().to_u8_array_no_alpha();
        Self {
            terrain,
            name: name.map_or_else(|| format!("terrain {}", terrain.id()), Into::into),
            color: Color32::from_rgb(red, green, blue),
        }
    }

    /// The game's terrains, and any other that is on the board.
    pub(super) fn palette(world: &World) -> Vec<Self> {
        let is_spare = |terrain| {
            terrain == Terrain::VOID || [2, 4, 5, 6, 7, 8].map(Terrain::rough).contains(&terrain)
        };
        let named = world
            .get_resource::<Terrains>()
            .into_iter()
            .flat_map(Terrains::iter)
            .filter(|&terrain| !is_spare(terrain));
        let mut terrains: Vec<_> = named
            .chain(world.get_resource().into_iter().flat_map(Board::terrains_in_use))
            .collect();
        terrains.sort_unstable();
        terrains.dedup();
        terrains.into_iter().map(|terrain| Self::of(terrain, world)).collect()
    }

    pub(super) fn paint(&self, ui: &Ui, middle: egui::Pos2) {
        let square = egui::Rect::from_center_size(middle, egui::Vec2::splat(13.0));
        ui.painter().rect(
            square,
            3,
            self.color,
            egui::Stroke::new(1.0, Color32::from_white_alpha(60)),
            egui::StrokeKind::Inside,
        );
    }

    pub(super) fn show(&self, ui: &mut Ui) {
        let (_, space) = ui.allocate_space(egui::Vec2::splat(13.0));
        self.paint(ui, space.center());
    }
}
