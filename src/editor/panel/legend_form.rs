//! The form in which the user says what a file's symbols, layers or colours mean.

use bevy::prelude::World;
use bevy_egui::egui::{self, Align, Button, Color32, ComboBox, Label, Layout, RichText, Ui, Vec2};

use super::{
    preview, question,
    widgets::{self, Swatch},
};
use crate::{
    board::{Terrain, Terrains},
    editor::{
        state::{EditorState, LegendForm, Opened, Request},
        style::{self, AMBER, DIM, ERROR},
    },
    level::{FileItem, Level, LevelError, Meaning},
};

/// The most room that the list and the preview each take.
const HALF: Vec2 = Vec2::new(330.0, 300.0);
const GAP: f32 = 12.0;
/// Below this width the preview lies under the list.
const LEAST_WIDTH_FOR_BOTH: f32 = 560.0;
/// What the form's frame and buttons take of the screen, and some air round it.
const SURROUND: Vec2 = Vec2::new(48.0, 104.0);

pub(super) fn show(state: &mut EditorState, ui: &Ui, world: &mut World) {
    let Some(mut form) = state.files.legend_form.take() else { return };
    let modal = question::modal(ui, "gridflow legend", |ui| {
        let room = ui.ctx().content_rect().size() - SURROUND;
        let width = room.x.clamp(1.0, 2.0 * HALF.x + GAP);
        ui.set_width(width);
        let introduction = ui.scope(|ui| introduction(&mut form, ui)).response.rect;
        let height = (room.y - introduction.height()).max(4.0 * GAP);
        let (half, layout) = match width < LEAST_WIDTH_FOR_BOTH {
            true => (Vec2::new(width, (height - GAP) / 2.0), Layout::top_down(Align::Min)),
            false => (Vec2::new((width - GAP) / 2.0, height), Layout::left_to_right(Align::Min)),
        };
        let half = Vec2::new(half.x, half.y.min(HALF.y));
        ui.add_space(6.0);
        ui.allocate_ui_with_layout(Vec2::new(width, half.y), layout, |ui| {
            let column = Layout::top_down(Align::Min);
            ui.allocate_ui_with_layout(half, column, |ui| list(&mut form, ui, world, half.y));
            ui.allocate_ui_with_layout(half, column, |ui| outcome(&mut form, ui, world, half));
        });
        ui.add_space(8.0);
        let size = widgets::button_size(ui, if width < LEAST_WIDTH_FOR_BOTH { 2 } else { 6 });
        let buttons = |ui: &mut Ui| {
            let open = Button::new("Open").selected(form.outcome.is_ok());
            let opens = ui
                .add_enabled_ui(form.outcome.is_ok(), |ui| ui.add_sized(size, open))
                .inner
                .clicked();
            let cancels = ui.add_sized(size, Button::new("Cancel")).clicked();
            (opens || cancels).then_some(opens)
        };
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner)
            .inner
    });
    // A click beside the form does not close it, since that would lose the choices made in it.
    let escapes = modal.should_close() && !modal.backdrop_response.clicked();
    match modal.inner.or(escapes.then_some(false)) {
        Some(true) if let LegendForm { outcome: Ok(level), path, reader, file, .. } = *form => {
            let level = with_names_of_game(level, world);
            let opened = Opened { level, path, reader, file: Some(file), is_unsaved: true };
            state.request(world, Request::Open(Box::new(opened)));
        }
        Some(_) => {}
        None => state.files.legend_form = Some(form),
    }
}

/// The palette has the present level's own terrains too, which would lose their names along with it.
fn with_names_of_game(level: Level, world: &World) -> Level {
    let Some(game) = world.get_resource::<Terrains>() else { return level };
    let mut terrains = level.terrains().clone();
    for terrain in level.board().terrains_in_use() {
        if let (None, Some(name)) = (terrains.name(terrain), game.name(terrain)) {
            terrains.insert(terrain, name, game.color(terrain));
        }
    }
    level.with_terrains(terrains)
}

fn introduction(form: &mut LegendForm, ui: &mut Ui) {
    let name = form.path.as_ref().and_then(|path| path.file_name());
    let name = name.map_or("the pasted text".into(), |name| name.to_string_lossy());
    ui.label(RichText::new(format!("Legend for {name}")).heading().color(Color32::WHITE));
    widgets::hint(ui, form.reason.as_deref().unwrap_or("Say what each thing in the file means."));
    let [first, _, ..] = form.contents.levels() else { return };
    let (present, mut chosen) = (form.reader.part_name().unwrap_or(first), None);
    ui.add_space(4.0);
    widgets::row(ui, "Level", |ui| {
        let choice = ComboBox::from_id_salt("level").width(220.0).popup_style(style::apply.into());
        choice.selected_text(present).show_ui(ui, |ui| {
            let clicked = form
                .contents
                .levels()
                .iter()
                .filter(|&name| ui.selectable_label(name == present, name).clicked());
            chosen = clicked.last().cloned();
        });
    });
    if let Some(name) = chosen {
        form.choose_level(name);
    }
}

fn list(form: &mut LegendForm, ui: &mut Ui, world: &World, height: f32) {
    let row_height = ui.spacing().interact_size.y.max(22.0);
    let is_map = form.contents.items().iter().any(FileItem::is_layer);
    ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
    let area = egui::ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .auto_shrink(false);
    area.show_rows(ui, row_height, form.contents.items().len(), |ui, shown| {
        for (index, item) in shown.clone().zip(Vec::from(&form.contents.items()[shown])) {
            let size = egui::vec2(ui.available_width(), row_height);
            ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
                ui.push_id(index, |ui| chooser(form, &item, is_map, ui, world));
                ui.label(RichText::new(item.count().to_string()).size(11.0).color(DIM));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| label(&item, is_map, ui));
            });
        }
    });
}

fn label(item: &FileItem, is_map: bool, ui: &mut Ui) {
    if is_map && !item.is_layer() {
        ui.add_space(14.0);
    }
    if let Some(color) = item.color() {
        Swatch { terrain: Terrain::FLOOR, name: String::new(), color: preview::to_egui(color) }
            .show(ui);
    }
    let text = RichText::new(item.label());
    let text = match (is_map, item.is_layer()) {
        (false, _) => text.monospace().size(14.0).color(Color32::WHITE),
        (true, true) => text.color(Color32::WHITE),
        (true, false) => text,
    };
    ui.add(Label::new(text).truncate());
}

fn chooser(form: &mut LegendForm, item: &FileItem, is_map: bool, ui: &mut Ui, world: &World) {
    let name = |meaning| match meaning {
        Meaning::Terrain(terrain) => Swatch::of(terrain, world).name,
        Meaning::Start => "start".into(),
        Meaning::Goal => "goal".into(),
        Meaning::Link => "link".into(),
        Meaning::Obstacle(_) => "obstacle".into(),
    };
    let present = match item.meaning() {
        _ if form.undecided.contains(item.key()) => RichText::new("floor?").color(AMBER),
        Some(meaning) => RichText::new(name(meaning)),
        None => RichText::new("nothing").color(DIM),
    };
    let choice = ComboBox::from_id_salt("meaning").width(104.0).height(HALF.y).truncate();
    let shown = choice.popup_style(style::apply.into()).selected_text(present).show_ui(ui, |ui| {
        let terrains =
            Swatch::palette(world).into_iter().map(|swatch| Meaning::Terrain(swatch.terrain));
        let others = [Meaning::Start, Meaning::Goal, Meaning::Obstacle(Terrain::WALL)];
        for meaning in terrains.chain(others).chain(is_map.then_some(Meaning::Link)) {
            if ui.selectable_label(item.meaning() == Some(meaning), name(meaning)).clicked() {
                form.set_meaning(item.key(), meaning);
            }
        }
        let is_given = is_map && form.reader.legend().get(item.key()).is_some();
        if is_given && ui.selectable_label(false, "as it was").clicked() {
            form.clear_meaning(item.key());
        }
    });
    let described = format!("Meaning of {}", item.label());
    shown
        .response
        .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::ComboBox, true, &described));
}

/// The board as it would open, or why it would not.
fn outcome(form: &mut LegendForm, ui: &mut Ui, world: &World, size: Vec2) {
    let (area, _) = ui.allocate_exact_size(size - Vec2::new(0.0, 20.0), egui::Sense::hover());
    ui.painter().rect_filled(area, 5, ui.visuals().extreme_bg_color);
    let message = match &form.outcome {
        Ok(level) => {
            let texture =
                form.preview.get_or_insert_with(|| preview::texture(ui.ctx(), level, world));
            let image = egui::Image::new(&*texture)
                .fit_to_exact_size(area.size() - egui::Vec2::splat(16.0));
            let size = image.calc_size(area.size(), Some(texture.size_vec2()));
            image.paint_at(ui, egui::Rect::from_center_size(area.center(), size));
            let (size, starts, goals) =
                (level.board().size(), level.starts().len(), level.goals().len());
            return widgets::hint(
                ui,
                format!("{} × {} tiles     starts: {starts}     goals: {goals}", size.x, size.y),
            );
        }
        Err(LevelError::NeedsLegend { .. }) => {
            RichText::new("Choose the layer or the tiles that are walls.").color(AMBER)
        }
        Err(error) => RichText::new(error.to_string()).color(ERROR),
    };
    ui.place(area.shrink(16.0), Label::new(message).wrap());
}
