//! The editor in a headless `App`, with its panel clicked by label and its board by tile.

mod agents;
mod drawing;
mod opening;
mod panel;
mod saving;

use bevy::prelude::*;
use bevy_egui::egui::{self, Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::{Harness, kittest::Queryable};

use super::{pass, screen_map::ScreenMap, state::EditorState};
use crate::prelude::*;

const WINDOW: egui::Vec2 = egui::vec2(1280.0, 720.0);
const OPEN: &str = "S....\n.....\n....T";

#[derive(Deref, DerefMut)]
struct Designer(Harness<'static, App>);

/// A 2D camera at the origin.
fn screen_map(world: &World) -> ScreenMap {
    let scale = Vec3::new(2.0 / WINDOW.x, 2.0 / WINDOW.y, 0.001);
    let clip_from_world = Mat4::from_translation(Vec3::Z / 2.0) * Mat4::from_scale(scale);
    ScreenMap::new(
        clip_from_world,
        egui::Rect::from_min_size(Pos2::ZERO, WINDOW),
        *world.resource(),
    )
}

impl Designer {
    fn new(level: &str) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, GridflowPlugin::default()))
            .add_plugins(GridflowEditorPlugin::default().with_close_prompt())
            .add_message::<FileDragAndDrop>()
            .add_message::<bevy::window::WindowCloseRequested>()
            .insert_resource(Turns::manual());
        app.world_mut().load_level(Level::parse(level).unwrap());
        let frame = |ui: &mut egui::Ui, app: &mut App| {
            app.update();
            let screen = screen_map(app.world());
            pass::run(ui, app.world_mut(), Some(screen));
        };
        Self(Harness::builder().with_size(WINDOW).build_ui_state(frame, app))
    }

    fn world(&mut self) -> &mut World {
        self.state_mut().world_mut()
    }

    fn get<R: Resource>(&self) -> &R {
        self.state().world().resource()
    }

    fn editor_state(&self) -> &EditorState {
        self.get()
    }

    /// The board's rows, with a space between them.
    fn rows(&self) -> String {
        self.get::<Board>().to_string().trim().replace('\n', " ")
    }

    fn level(&self) -> Level {
        self.get::<ActiveLevel>().to_level(self.get(), self.get())
    }

    fn is_unsaved(&self) -> bool {
        self.get::<Editor>().has_unsaved_changes()
    }

    fn settle(&mut self) {
        self.run_steps(3);
    }

    fn click(&mut self, label: &str) {
        self.get_by_label(label).click();
        self.settle();
    }

    fn press(&mut self, key: Key) {
        self.key_press(key);
        self.settle();
    }

    fn command(&mut self, key: Key) {
        self.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle();
    }

    fn send(&mut self, event: Event) {
        self.event(event);
        self.settle();
    }

    fn position(&self, tile: [i32; 2]) -> Pos2 {
        screen_map(self.state().world()).to_screen(IVec2::from(tile).as_vec2()).unwrap()
    }

    /// Presses on the first of `way`, and lets go on the last.
    fn drag_through(&mut self, button: PointerButton, way: &[Pos2]) {
        let change =
            |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: default() };
        self.send(Event::PointerMoved(way[0]));
        self.send(change(way[0], true));
        way.iter().for_each(|&position| self.send(Event::PointerMoved(position)));
        self.send(change(way[way.len() - 1], false));
    }

    fn drag_with(&mut self, button: PointerButton, tiles: &[[i32; 2]]) {
        let way: Vec<_> = tiles.iter().map(|&tile| self.position(tile)).collect();
        self.drag_through(button, &way);
    }

    fn drag(&mut self, tiles: &[[i32; 2]]) {
        self.drag_with(PointerButton::Primary, tiles);
    }
}
