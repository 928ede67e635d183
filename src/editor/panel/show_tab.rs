//! Switching the overlays.

use bevy::prelude::{DetectChangesMut, World};
use bevy_egui::egui::{ComboBox, Ui};

use super::{field_tab, widgets};
use crate::{
    board::{Board, CostLayer},
    editor::{shortcuts::Action, state::EditorState},
    view::BoardView,
};

pub(super) fn show(state: &mut EditorState, ui: &mut Ui, world: &mut World) {
    field_tab::chooser(state, ui, world);
    let mut view = world.get_resource_or_init::<BoardView>().clone();
    let overlays = &mut state.overlays;
    let had_wave = overlays.wave;
    widgets::heading(ui, "Overlays");
    for (switch, name, help) in [
        (&mut view.heat_map, "Heat map", "From yellow at the goals to violet far away"),
        (&mut overlays.numbers, "Distances", "As numbers, when zoomed in far enough"),
        (&mut overlays.arrows, "Flow arrows", "Each tile's next step, when zoomed in far enough"),
        (&mut view.unreachable, "Unreachable tiles", "Passable, but with no route"),
        (
            &mut overlays.chokepoints,
            "Chokepoints",
            "A wall on any of these would cut off a start, or if there are none, an agent",
        ),
        (
            &mut overlays.cursor_route,
            "Route from the cursor",
            "The way that an agent there would go",
        ),
        (&mut overlays.rooms, "Rooms", "A colour for each, which is faint unless it is enclosed"),
        (&mut overlays.wave, "Spreading wave", "Animates the distances outward from the goals"),
    ] {
        ui.checkbox(switch, name).on_hover_text(help);
    }
    choose_cost_layer(&mut overlays.cost_layer, ui, world);
    if had_wave && !overlays.wave {
        view.wave = None;
    }
    widgets::heading(ui, "View");
    ui.horizontal(|ui| {
        ui.checkbox(&mut view.terrain, "Tiles");
        ui.checkbox(&mut view.markers, "Markers").on_hover_text("Links, goals and agents");
        if state.options.camera_controls {
            let button = ui.button("Fit board");
            widgets::bind(
                state,
                world,
                button,
                Action::Fit,
                "The wheel zooms, and the middle button pans",
            );
        }
    });
    world.resource_mut::<BoardView>().set_if_neq(view);
}

/// It shows nothing in a game that has none.
fn choose_cost_layer(shown: &mut Option<CostLayer>, ui: &mut Ui, world: &World) {
    let layers: Vec<_> =
        world.get_resource::<Board>().into_iter().flat_map(Board::cost_layers).collect();
    if layers.is_empty() && shown.is_none() {
        return;
    }

    let name = |layer: Option<CostLayer>| {
        layer.map_or("None".into(), |layer| format!("Layer {}", layer.id()))
    };
    let chooser =
        ComboBox::from_label("Cost layer").selected_text(name(*shown)).show_ui(ui, |ui| {
            for layer in [None].into_iter().chain(layers.into_iter().map(Some)) {
                ui.selectable_value(shown, layer, name(layer));
            }
        });
    chooser.response.on_hover_text("Orange for tolls, and red for closed tiles");
}
