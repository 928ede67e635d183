//! The inspector, the count of agents and the plot of update times.

use bevy::{
    diagnostic::DiagnosticsStore,
    prelude::{IVec2, World},
};
use bevy_egui::egui::{self, RichText, Ui};
use egui_plot::{Line, Plot, PlotPoints};

use super::{
    selected_agent,
    widgets::{self, Swatch},
};
use crate::{
    board::{Board, storey::coordinates},
    editor::{
        state::{EditorState, field_title},
        style::{ACCENT, AMBER, DIM},
    },
    field::Field,
    plugin::{AgentState, GridflowDiagnosticsPlugin, Turns},
};

/// In a window of fewer points than this, the tools need the room.
const LEAST_HEIGHT_FOR_PLOT: f32 = 600.0;
const STATES: [(AgentState, &str); 5] = [
    (AgentState::Searching, "searching"),
    (AgentState::Moving, "moving"),
    (AgentState::Waiting, "waiting"),
    (AgentState::Arrived, "arrived"),
    (AgentState::NoRoute, "no route"),
];

pub(super) fn show(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    let has_several = world.query::<&Field>().iter(world).len() > 1;
    let shown = state.field(world);
    let field = shown.and_then(|field| world.get::<Field>(field));
    ui.spacing_mut().item_spacing.y = 2.0;
    // It is mostly text, and needs no room for fingers.
    ui.spacing_mut().interact_size = egui::style::Spacing::default().interact_size;
    if let Some(shown) = shown.filter(|_| has_several) {
        widgets::hint(ui, format!("In the field “{}”:", field_title(world, shown)));
    }
    // Always a line, so that nothing jumps as the pointer moves.
    ui.horizontal(|ui| {
        if state
            .hovered
            .zip(field)
            .and_then(|(at, field)| inspect_tile(ui, world, field, at.tile))
            .is_none()
        {
            ui.colored_label(DIM, "Point at a tile to inspect it");
        }
    });
    selected_agent::show(state, ui, world);
    ui.add_space(4.0);
    ui.separator();
    counts(ui, world);
    if ui.ctx().viewport_rect().height() >= LEAST_HEIGHT_FOR_PLOT {
        ui.add_space(6.0);
        plot(ui, world);
    }
}

fn inspect_tile(ui: &mut Ui, world: &World, field: &Field, tile: IVec2) -> Option<()> {
    let board = world.get_resource::<Board>()?;
    let swatch = Swatch::of(board.terrain(tile)?, world);
    let standing = match (field.movement().cost_on(board, swatch.terrain), field.distance(tile)) {
        (None, _) => "impassable".into(),
        (Some(cost), _) if field.movement().is_breakable(swatch.terrain) => {
            format!("breakable at cost {cost}")
        }
        (Some(cost), None) => format!("cost {cost}, no route"),
        (Some(cost), Some(distance)) => format!("cost {cost}, distance {distance}"),
    };
    swatch.show(ui);
    ui.add(
        egui::Label::new(format!("{}  {}, {standing}", coordinates(tile), swatch.name)).truncate(),
    );
    Some(())
}

fn counts(ui: &mut Ui, world: &mut World) {
    let turn = world.get_resource::<Turns>().map_or(0, Turns::number);
    let mut states = world.query::<&AgentState>();
    let counts = STATES.map(|(wanted, name)| {
        (states.iter(world).filter(|&&state| state == wanted).count() as u64, name)
    });
    // The longest name fits only without gaps between the columns.
    let gap = std::mem::take(&mut ui.spacing_mut().item_spacing.x);
    ui.columns(1 + counts.len(), |columns| {
        for (column, (count, name)) in
            columns.iter_mut().zip([(turn, "turn")].into_iter().chain(counts))
        {
            column.vertical_centered(|ui| {
                ui.label(RichText::new(count.to_string()).size(14.0).color(if count > 0 {
                    egui::Color32::WHITE
                } else {
                    DIM
                }));
                ui.label(RichText::new(name).size(10.5).color(DIM));
            });
        }
    });
    ui.spacing_mut().item_spacing.x = gap;
}

fn plot(ui: &mut Ui, world: &World) {
    /// The plot is at least this many milliseconds high, so that noise looks small.
    const LEAST_HEIGHT: f64 = 0.25;
    let series = [
        ("turns", GridflowDiagnosticsPlugin::TURN_TIME, AMBER),
        ("fields", GridflowDiagnosticsPlugin::FIELD_TIME, ACCENT),
    ];
    let series = series.map(|(name, path, color)| {
        let diagnostic =
            world.get_resource::<DiagnosticsStore>().and_then(|store| store.get(&path));
        (
            name,
            diagnostic.into_iter().flat_map(|it| it.values().copied()).collect::<Vec<_>>(),
            color,
        )
    });
    let fixed = Plot::new("update times")
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false);
    let bare = fixed
        .show_axes(false)
        .show_grid(false)
        .show_x(false)
        .show_y(false)
        .sense(egui::Sense::hover());
    bare.height(44.0).include_y(0.0).include_y(LEAST_HEIGHT).show(ui, |plot| {
        for (name, times, color) in &series {
            plot.line(Line::new(*name, PlotPoints::from_ys_f64(times)).color(*color).fill(0.0));
        }
    });
    ui.horizontal(|ui| {
        widgets::hint(ui, "Slowest frame:");
        for (name, times, color) in &series {
            let peak = times.iter().copied().fold(0.0, f64::max);
            ui.label(RichText::new(format!("{name} {peak:.2} ms")).size(11.5).color(*color));
        }
    });
}
