//! The editor in a headless `App`, with its panel clicked by label and its board by tile.

mod agents;
mod changing;
mod drawing;
mod losing;
mod opening;
mod panel;
mod saving;
mod settings;
mod shapes;
mod sides;
mod storeys;
mod touch;
mod undo;

use bevy::prelude::*;
use bevy_egui::egui::{self, Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::{Harness, kittest::Queryable};

use super::{pass, screen_map::ScreenMap, state::EditorState};
use crate::{
    board::{Fence, Stagger},
    prelude::*,
};

const WINDOW: egui::Vec2 = egui::vec2(1280.0, 720.0);
const OPEN: &str = "S....\n.....\n....T";

fn every_shape() -> impl Iterator<Item = BoardShape> {
    let staggers = [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns];
    let staggered =
        staggers.into_iter().flat_map(|it| [BoardShape::Hexagons(it), BoardShape::Diamonds(it)]);
    staggered.chain([BoardShape::Squares])
}

/// A level of floor whose origin is negative and odd, with tile (0, 0) in its middle.
fn floor_of(shape: BoardShape) -> Level {
    Level::new(Board::new(15, 15).with_origin(IVec2::splat(-7)).with_shape(shape))
}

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
        Self::of(Level::parse(level).unwrap())
    }

    fn of(level: Level) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, GridflowPlugin::default()))
            .add_plugins(GridflowEditorPlugin::default().with_close_prompt())
            .add_message::<FileDragAndDrop>()
            .add_message::<bevy::window::WindowCloseRequested>()
            .insert_resource(Turns::manual());
        app.world_mut().load_level(level);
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

    /// Acts on the editor as a button of its panel would.
    fn edit(&mut self, act: impl FnOnce(&mut EditorState, &mut World)) {
        self.world().resource_scope(|world, mut state: Mut<EditorState>| act(&mut state, world));
        self.settle();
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
        screen_map(self.state().world()).middle_of(tile.into()).unwrap()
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

    /// Drags between points of the board.
    fn drag_points(&mut self, button: PointerButton, points: &[Vec2]) {
        let screen = screen_map(self.state().world());
        let way: Vec<_> = points.iter().map(|&point| screen.to_screen(point).unwrap()).collect();
        self.drag_through(button, &way);
    }

    /// Types into the number that is in the same row as `label`.
    fn type_beside(&mut self, label: &str, text: &str) {
        let row = self.get_by_label(label).rect().y_range();
        let mut numbers = self.get_all_by_role(egui::accesskit::Role::SpinButton);
        numbers.find(|number| row.contains(number.rect().center().y)).unwrap().click();
        drop(numbers);
        self.settle();
        self.command(Key::A);
        self.send(Event::Text(text.into()));
        self.press(Key::Enter);
    }

    fn drag(&mut self, tiles: &[[i32; 2]]) {
        self.drag_with(PointerButton::Primary, tiles);
    }
}
