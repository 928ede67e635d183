//! Where the panel lies: beside the board, or below it on an upright screen, open or folded away.

use bevy_egui::egui::{self, Button, Rect, Ui, Vec2};

use crate::editor::style;

const WIDTH: f32 = 300.0;
/// An upright screen that is narrower than this gives the board its full width.
const LEAST_WIDTH_FOR_BOTH: f32 = 700.0;
/// The share of such a screen's height that the panel takes.
const SHARE_BELOW: f32 = 0.48;
pub(super) const FOLD_BUTTON: Vec2 = Vec2::new(36.0, 30.0);
const FOLD_MARGIN: f32 = 6.0;

/// Shows `content` unless the panel is folded, and returns the area that the panel takes.
pub(super) fn show(ui: &mut Ui, is_folded: &mut bool, content: impl FnOnce(&mut Ui)) -> Rect {
    let room = ui.available_rect_before_wrap();
    let is_below = room.width() < LEAST_WIDTH_FOR_BOTH && room.height() > room.width();
    let folded = FOLD_BUTTON + Vec2::splat(2.0 * FOLD_MARGIN);
    let (side, size, arrow) = match (is_below, *is_folded) {
        (false, false) => (egui::Panel::right("gridflow panel"), WIDTH, "⏵"),
        (false, true) => (egui::Panel::right("gridflow panel"), folded.x, "⏴"),
        (true, false) => (egui::Panel::bottom("gridflow tray"), room.height() * SHARE_BELOW, "⏷"),
        (true, true) => (egui::Panel::bottom("gridflow tray"), folded.y, "⏶"),
    };

    const MARGIN: f32 = 12.0;
    let frame = egui::Frame::new().fill(style::PANEL).inner_margin(MARGIN);
    let shown = side.exact_size(size.round()).resizable(false).frame(frame).show(ui, |ui| {
        let corner = ui.max_rect().expand(MARGIN - FOLD_MARGIN).right_top();
        if !*is_folded {
            content(ui);
        }
        let place = Rect::from_min_size(corner - Vec2::new(FOLD_BUTTON.x, 0.0), FOLD_BUTTON);
        let name = if *is_folded { "Unfold the panel" } else { "Fold the panel away" };
        let button = ui.place(place, Button::new(arrow).frame_when_inactive(*is_folded));
        button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, name));
        *is_folded ^= button.on_hover_text(name).clicked();
    });
    shown.response.rect
}
