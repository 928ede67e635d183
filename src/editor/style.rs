//! The editor's colours and spacing.

use bevy_egui::egui::{self, Color32};

pub(super) const PANEL: Color32 = Color32::from_rgb(23, 26, 37);
pub(super) const ACCENT: Color32 = Color32::from_rgb(84, 208, 176);
pub(super) const AMBER: Color32 = Color32::from_rgb(255, 190, 90);
pub(super) const ERROR: Color32 = Color32::from_rgb(255, 138, 118);
pub(super) const DIM: Color32 = Color32::from_rgb(140, 148, 172);

/// Whether the main pointer is a finger, which needs larger targets and has no keys beside it.
pub(super) fn is_for_fingers() -> bool {
    #[cfg(target_family = "wasm")]
    return super::browser::has_coarse_pointer();
    #[cfg(not(target_family = "wasm"))]
    cfg!(any(target_os = "android", target_os = "ios"))
}

/// For the editor's own `Ui` alone, so that the game's windows keep their look.
pub(super) fn apply(style: &mut egui::Style) {
    style.spacing.item_spacing = egui::vec2(5.0, 5.0);
    style.spacing.button_padding = egui::vec2(7.0, 3.0);
    style.spacing.slider_width = 140.0;
    if is_for_fingers() {
        style.spacing.interact_size.y = 34.0;
        style.spacing.icon_width = 20.0;
        style.spacing.icon_width_inner = 12.0;
        style.spacing.slider_rail_height = 10.0;
    }
    style.interaction.selectable_labels = false;
    let visuals = &mut style.visuals;
    *visuals = egui::Visuals::dark();
    visuals.selection.bg_fill = Color32::from_rgb(28, 104, 96);
    visuals.selection.stroke.color = Color32::WHITE;
    visuals.extreme_bg_color = Color32::from_rgb(14, 16, 24);
    (visuals.window_fill, visuals.panel_fill) = (PANEL, PANEL);
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.fg_stroke.color = Color32::from_rgb(205, 211, 226);
    widgets.noninteractive.bg_stroke.color = Color32::from_rgb(44, 50, 68);
    widgets.inactive.fg_stroke.color = Color32::from_rgb(218, 223, 235);
    for (widget, lightness) in [
        (&mut widgets.inactive, 0),
        (&mut widgets.hovered, 16),
        (&mut widgets.active, 28),
        (&mut widgets.open, 16),
    ] {
        let fill = Color32::from_rgb(41 + lightness, 47 + lightness, 65 + lightness);
        (widget.bg_fill, widget.weak_bg_fill, widget.corner_radius) = (fill, fill, 3.into());
    }
}
