//! The keys, and what a click would do.

use bevy::prelude::*;
use bevy_gridflow::editor::bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{Align2, FontId, LayerId},
};

use crate::{
    art::WHITE,
    player::Selection,
    rules::{FULL_DAMAGE, MOVE_POINTS, Rules},
    units::{Order, Side, ToMove},
};

const KEYS: &str = "Click: select, move or shoot     Space: end the turn     R: restart";

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show);
}

fn show(mut contexts: EguiContexts, rules: Rules, selection: Res<Selection>, to_move: Res<ToMove>) {
    let Ok(context) = contexts.ctx_mut() else { return };
    let painter = context.layer_painter(LayerId::background());
    let write = |anchor: Align2, text: &str, size| {
        let at = anchor.pos_in_rect(&context.viewport_rect().shrink(16.0));
        painter.text(at, anchor, text, FontId::proportional(size), WHITE);
    };
    write(Align2::CENTER_TOP, &status(&rules, &selection, to_move.0), 22.0);
    write(Align2::CENTER_BOTTOM, KEYS, 15.0);
}

fn status(rules: &Rules, selection: &Selection, to_move: Side) -> String {
    let has_lost = |side| rules.units.iter().all(|(_, unit, _)| unit.side != side);
    match &selection.order {
        _ if has_lost(Side::Red) => "You have won".into(),
        _ if has_lost(Side::Blue) => "You have lost".into(),
        _ if to_move == Side::Red => "Red's turn".into(),
        Some(Order::Move { turns, .. }) => match &turns[..] {
            [route] if rules.is_beside_enemy(route.end(), Side::Blue) => {
                format!("Move for {} of {MOVE_POINTS}, and stop beside an enemy", route.distance())
            }
            [route] => format!("Move for {} of {MOVE_POINTS}", route.distance()),
            _ => format!("{} turns", turns.len()),
        },
        Some(Order::Shoot { damage: FULL_DAMAGE, .. }) => format!("Shoot for {FULL_DAMAGE}"),
        Some(Order::Shoot { damage, .. }) => format!("Shoot for {damage}: the fence gives cover"),
        _ => "Your turn".into(),
    }
}
