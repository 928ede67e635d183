//! The tally and the controls.

use bevy::prelude::*;
use bevy_gridflow::{
    editor::bevy_egui::{
        EguiContexts, EguiPrimaryContextPass,
        egui::{self, Align2, Color32, FontId},
    },
    field::Rooms,
    prelude::*,
};

use crate::{
    building::Site,
    colonists::Deliveries,
    painting::{Cursor, TOOLS, Tool},
};

const CONTROLS: &str = "Left drag: paint     Right drag: clear     Wheel: zoom     Arrows: pan";

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show);
}

fn show(
    mut contexts: EguiContexts,
    deliveries: Res<Deliveries>,
    agents: Query<&Agent>,
    sites: Query<&Site>,
    tool: Res<Tool>,
    cursor: Res<Cursor>,
    rooms: Res<Rooms>,
) {
    let Ok(context) = contexts.ctx_mut() else { return };
    let cut_off = agents.iter().filter(|agent| agent.reason() == AgentReason::CutOff).count();
    let Deliveries { crates, sheaves } = *deliveries;
    let tally = format!(
        "{crates} crates and {sheaves} sheaves delivered     {} to build     {cut_off} cut off",
        sites.count()
    );

    let tools = TOOLS.iter().zip(1..).map(|(&(_, other), key)| {
        if other == *tool { format!("[ {key} {other:?} ]") } else { format!("{key} {other:?}") }
    });
    let place = match cursor.0.and_then(|point| rooms.at(point.round().as_ivec2())) {
        Some(room) if rooms.is_enclosed(room) => format!("A room of {} tiles", rooms.size(room)),
        _ => "Outdoors".into(),
    };

    let painter = context.layer_painter(egui::LayerId::background());
    for (anchor, text) in [
        (Align2::LEFT_TOP, tally),
        (Align2::RIGHT_TOP, place),
        (Align2::LEFT_BOTTOM, CONTROLS.into()),
        (Align2::RIGHT_BOTTOM, Vec::from_iter(tools).join("     ")),
    ] {
        let text = painter.layout_no_wrap(text, FontId::proportional(15.0), Color32::WHITE);
        let place =
            anchor.align_size_within_rect(text.size(), context.viewport_rect().shrink(20.0));
        painter.rect_filled(place.expand(8.0), 6, Color32::from_black_alpha(235));
        painter.galley(place.min, text, Color32::WHITE);
    }
}
