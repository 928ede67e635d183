//! The tally and the controls.

use bevy::prelude::*;
use bevy_gridflow::{
    editor::bevy_egui::{
        EguiContexts, EguiPrimaryContextPass,
        egui::{self, Align2, Color32, FontId},
    },
    prelude::*,
};

use crate::colonists::Deliveries;

const CONTROLS: &str =
    "Left drag: road     Right drag: wall     Shift: clear     Wheel: zoom     Arrows: pan";

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show);
}

fn show(mut contexts: EguiContexts, deliveries: Res<Deliveries>, states: Query<&AgentState>) {
    let Ok(context) = contexts.ctx_mut() else { return };
    let count = |wanted| states.iter().filter(|&&state| state == wanted).count();
    let tally = format!(
        "{} crates and {} sheaves delivered     {} walking     {} waiting     {} with no route",
        deliveries.crates,
        deliveries.sheaves,
        count(AgentState::Moving),
        count(AgentState::Waiting) + count(AgentState::Searching),
        count(AgentState::NoRoute),
    );
    let painter = context.layer_painter(egui::LayerId::background());
    for (anchor, text) in [(Align2::LEFT_TOP, tally), (Align2::LEFT_BOTTOM, CONTROLS.into())] {
        let text = painter.layout_no_wrap(text, FontId::proportional(15.0), Color32::WHITE);
        let place =
            anchor.align_size_within_rect(text.size(), context.viewport_rect().shrink(20.0));
        painter.rect_filled(place.expand(8.0), 6, Color32::from_black_alpha(235));
        painter.galley(place.min, text, Color32::WHITE);
    }
}
