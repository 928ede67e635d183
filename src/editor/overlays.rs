//! What the editor draws over the board.

mod cursor;
mod painter;

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Painter};

use self::painter::BoardPainter;
use super::{
    placed,
    screen_map::ScreenMap,
    state::{EditorState, Tool},
};
use crate::{
    board::{Board, Terrains, Toll},
    field::{Field, Movement, Rooms},
    plugin::{ActiveLevel, Agent, Chase, Destination, FollowRoute, Follows, MainField, Tile},
    view::BoardView,
};

const START: Color32 = Color32::from_rgb(214, 220, 234);
const ROUTE: Color32 = Color32::from_rgb(255, 250, 235);
const SELECTION: Color32 = Color32::from_rgb(255, 170, 60);
const WARNING: Color32 = Color32::from_rgb(255, 110, 70);

impl EditorState {
    pub(super) fn draw_overlays(
        &mut self,
        painter: &Painter,
        world: &mut World,
        screen: ScreenMap,
    ) {
        self.animate_wave(painter.ctx(), world);
        let Some(entity) = self.field(world) else { return };
        let starts = if self.overlays.chokepoints { starts_of(world, entity) } else { Vec::new() };
        let (Some(board), Some(field)) =
            (world.get_resource::<Board>(), world.get::<Field>(entity))
        else {
            return;
        };
        let painter = BoardPainter { painter, screen, board };

        if self.overlays.rooms
            && let Some(terrains) = world.get_resource::<Terrains>()
        {
            let rooms = match world.get_resource::<Rooms>() {
                Some(of_game) => of_game,
                None => self.overlays.find_rooms(board, field.movement(), terrains),
            };
            painter.tint(|tile| room_color(rooms, tile));
        }
        if let Some(layer) = self.overlays.cost_layer {
            painter.tint(|tile| toll_color(board.toll(layer, tile)?));
        }
        if self.overlays.chokepoints {
            let visible = painter.visible_tiles();
            for &tile in self
                .overlays
                .find_chokepoints(board, field, starts)
                .iter()
                .filter(|&&tile| visible.contains(tile))
            {
                painter.tile(tile, WARNING.gamma_multiply(0.75));
            }
        }
        let size_of =
            |movement: &Movement| movement.check_board(board).map_or(1, |()| movement.size());
        if let Some(level) = world.get_resource::<ActiveLevel>() {
            let size_in = placed::sizes_of_fields(world);
            for start in level.starts() {
                let size = size_in(start.field());
                let is_selected = self.selected_start_tile == Some(start.tile());
                painter.ring(start.tile(), size, 0.36, if is_selected { SELECTION } else { START });
            }
            // Otherwise an obstacle looks like painted terrain.
            if matches!(self.tool, Tool::Obstacle | Tool::Select | Tool::Eraser) {
                let visible = painter.visible_tiles();
                let seen = level.obstacles().map(placed::area_of).filter(|area| {
                    area.min.cmple(visible.max).all() && area.max.cmpge(visible.min).all()
                });
                seen.for_each(|area| painter.area(area, Color32::TRANSPARENT));
            }
        }
        let cursor = self.hovered.filter(|_| {
            self.overlays.cursor_route && self.stroke.is_none() && self.tool != Tool::Send
        });
        if let Some(route) = cursor.and_then(|at| field.route(board, at.tile)) {
            painter.route(route.tiles(), size_of(field.movement()), ROUTE);
        }
        if let Some(selected) = &self.selected
            && let Some(&Tile(tile)) = world.get(selected.agent)
        {
            let size = world.get(selected.agent).map_or(1, Agent::size);
            if let Some(route) = &selected.route {
                painter.route(route.tiles(), size, SELECTION);
                painter.ring(route.end(), size, 0.3, SELECTION);
            } else if let Some(destination) = world.get::<Destination>(selected.agent) {
                painter.ring(destination.tile(), 1, 0.3, WARNING);
            }
            painter.ring(tile, size, 0.6, SELECTION);
        }
        painter.distances(field, self.overlays.numbers, self.overlays.arrows);
        self.draw_cursor(&painter, size_of(field.movement()));
    }

    fn animate_wave(&self, context: &egui::Context, world: &mut World) {
        const SECONDS: f64 = 4.0;
        /// It runs on past the farthest tile, to leave the whole field in view for a moment.
        const END: f64 = 1.25;
        if let Some(mut view) = world.get_resource_mut::<BoardView>().filter(|_| self.overlays.wave)
        {
            view.wave = Some(((context.time() / SECONDS).fract() * END) as f32);
        }
    }
}

/// Each has a hue of its own, which is faint unless the room is enclosed.
fn room_color(rooms: &Rooms, tile: IVec2) -> Option<Color32> {
    /// Its multiples are spread evenly round the circle.
    const GOLDEN_TURN: f32 = 0.381_966;
    let room = rooms.at(tile)?;
    let hue = ((room.id() % 1024) as f32 * GOLDEN_TURN).fract();
    let color = Color32::from(egui::ecolor::Hsva::new(hue, 0.75, 0.85, 1.0));
    Some(color.gamma_multiply(if rooms.is_enclosed(room) { 0.75 } else { 0.15 }))
}

/// The dearer the stronger, and red if it is closed.
fn toll_color(toll: Toll) -> Option<Color32> {
    const CLOSED: Color32 = Color32::from_rgb(225, 45, 70);
    match toll {
        Toll::NONE => None,
        Toll::Cost(tiles) => Some(SELECTION.gamma_multiply(0.25 + 0.08 * f32::from(tiles).log2())),
        Toll::Closed => Some(CLOSED.gamma_multiply(0.7)),
    }
}

/// The tiles whose routes matter: the level's starts, or if it has none, the field's agents.
fn starts_of(world: &mut World, field: Entity) -> Vec<IVec2> {
    type WithoutErrand = (Without<Destination>, Without<Chase>, Without<FollowRoute>);
    let is_main = world.get::<MainField>(field).is_some();
    let mut agents =
        world.query_filtered::<(&Tile, Option<&Follows>), (With<Agent>, WithoutErrand)>();
    let agents = agents
        .iter(world)
        .filter(|(_, follows)| follows.map_or(is_main, |follows| follows.0 == field));
    let name = world.get::<Name>(field).filter(|_| !is_main).map(Name::as_str);
    let starts = world.get_resource::<ActiveLevel>().into_iter().flat_map(ActiveLevel::starts);
    let starts = starts.filter(|start| start.field() == name && (is_main || name.is_some()));
    let starts: Vec<_> = starts.map(|start| start.tile()).collect();
    if starts.is_empty() { agents.map(|(tile, _)| tile.0).collect() } else { starts }
}
