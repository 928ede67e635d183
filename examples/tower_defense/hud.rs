//! Lives, gold, the wave, and what a click would do.

use bevy::prelude::*;
use bevy_gridflow::{
    editor::bevy_egui::{
        EguiContexts, EguiPrimaryContextPass,
        egui::{self, Align2, Color32, RichText},
    },
    prelude::*,
};

use crate::{
    Game,
    building::{Design, PRICE, Plan, REFUND},
    creeps::Waves,
    navigation::Refusal,
};

const RED: Color32 = Color32::from_rgb(255, 115, 105);
const GOLD: Color32 = Color32::from_rgb(255, 207, 77);
const PALE: Color32 = Color32::from_rgb(200, 215, 230);

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show);
}

fn show(
    mut contexts: EguiContexts,
    game: Res<Game>,
    waves: Res<Waves>,
    turns: Res<Turns>,
    plan: Res<Plan>,
    design: Res<Design>,
    editor: Res<Editor>,
) {
    let Ok(context) = contexts.ctx_mut() else { return };
    card(context, "score", Align2::LEFT_TOP, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 26.0;
            ui.label(text(format!("♥ {}", game.lives), 22.0, RED));
            ui.label(text(format!("{} gold", game.gold), 22.0, GOLD));
            let wave = match waves.creeps_left {
                0 => {
                    let seconds = (waves.wait as f32 * turns.interval().as_secs_f32()).ceil();
                    format!("Wave {} in {seconds} s", waves.number + 1)
                }
                _ => format!("Wave {}", waves.number),
            };
            ui.label(text(wave, 22.0, Color32::WHITE));
        });
    });
    if editor.is_visible() {
        return;
    }
    if game.lives == 0 {
        return card(context, "game over", Align2::CENTER_CENTER, |ui| {
            ui.label(text("The keep has fallen", 40.0, RED));
            let summary =
                format!("You held out until wave {}. Press R to try again.", waves.number);
            ui.label(text(summary, 17.0, PALE));
        });
    }
    card(context, "designs", Align2::RIGHT_TOP, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 26.0;
            for (name, it) in [("1: cannon", Design::Cannon), ("2: frost", Design::Frost)] {
                ui.label(text(name, 22.0, if it == *design { GOLD } else { Color32::GRAY }));
            }
        });
    });
    let (hint, color) = match plan.refusal {
        Some(Refusal::SealsTheWay) => {
            ("A tower here would leave creeps no way through".into(), RED)
        }
        _ => {
            let clicks = format!("Click: build for {PRICE}   ·   Right click: sell for {REFUND}");
            (format!("{clicks}   ·   Space: hurry   ·   R: restart   ·   F1: editor"), PALE)
        }
    };
    card(context, "hint", Align2::CENTER_BOTTOM, |ui| {
        ui.label(text(hint, 15.0, color));
    });
}

fn text(text: impl Into<String>, size: f32, color: Color32) -> RichText {
    RichText::new(text).size(size).color(color)
}

fn card(context: &egui::Context, id: &str, anchor: Align2, contents: impl FnOnce(&mut egui::Ui)) {
    let frame = egui::Frame::new()
        .fill(Color32::from_rgba_unmultiplied(12, 22, 36, 225))
        .corner_radius(10)
        .inner_margin(egui::Margin::symmetric(18, 9));
    let area = egui::Area::new(egui::Id::new(id)).anchor(anchor, anchor.to_sign() * -14.0);
    area.interactable(false).show(context, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        frame.show(ui, contents);
    });
}
