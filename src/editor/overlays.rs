//! What the editor draws over the board. Only what is in sight is worked out.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Painter, Pos2, Shape};

use super::{
    screen_map::{ScreenMap, TileOnScreen},
    shapes,
    state::{EditorState, Stroke, Tool},
};
use crate::{
    board::Board,
    field::Field,
    plugin::{ActiveLevel, Agent, Chase, Destination, FollowRoute, Follows, MainField, Tile},
    view::BoardView,
};

/// The size of a tile, in points, below which a number or an arrow on it could not be read.
const SMALLEST_FOR_NUMBERS: f32 = 20.0;
const SMALLEST_FOR_ARROWS: f32 = 11.0;
const BACKING: Color32 = Color32::from_rgb(10, 12, 20);
const ROUTE: Color32 = Color32::from_rgb(255, 250, 235);
const SELECTION: Color32 = Color32::from_rgb(255, 170, 60);
const WARNING: Color32 = Color32::from_rgb(255, 110, 70);

struct BoardPainter<'a> {
    painter: &'a Painter,
    screen: ScreenMap,
    board: &'a Board,
}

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

        if self.overlays.chokepoints {
            let visible = painter.visible_tiles();
            for &tile in self
                .overlays
                .find_chokepoints(board, field, starts)
                .iter()
                .filter(|&&tile| visible.contains(tile))
            {
                painter.tiles(tile, tile, WARNING.gamma_multiply(0.75), egui::Stroke::NONE);
            }
        }
        for start in world.get_resource::<ActiveLevel>().into_iter().flat_map(ActiveLevel::starts) {
            painter.ring(start.tile(), 0.36, Color32::from_white_alpha(150));
        }
        let cursor = self.hovered.filter(|_| {
            self.overlays.cursor_route && self.stroke.is_none() && self.tool != Tool::Send
        });
        if let Some(route) = cursor.and_then(|tile| field.route(board, tile)) {
            painter.route(route.tiles(), ROUTE);
        }
        if let Some(selected) = &self.selected
            && let Some(&Tile(tile)) = world.get(selected.agent)
        {
            if let Some(route) = &selected.route {
                painter.route(route.tiles(), SELECTION);
                painter.ring(route.end(), 0.3, SELECTION);
            } else if let Some(destination) = world.get::<Destination>(selected.agent) {
                painter.ring(destination.tile(), 0.3, WARNING);
            }
            painter.ring(tile, 0.6, SELECTION);
        }
        painter.distances(field, self.overlays.numbers, self.overlays.arrows);
        self.draw_cursor(&painter);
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

    /// Shows what the tool is about to do.
    fn draw_cursor(&self, painter: &BoardPainter) {
        let (preview, rim) =
            (Color32::from_white_alpha(70), egui::Stroke::new(1.5, Color32::WHITE));
        let size = self.tool_options.brush_size;
        match self.stroke {
            Some(Stroke { tool: Tool::Line, from, to, .. }) => {
                for IRect { min, max } in
                    shapes::line(from, to).map(|tile| shapes::brush(tile, size))
                {
                    painter.tiles(
                        min,
                        max,
                        preview.gamma_multiply(2.0 / (size + 1) as f32),
                        egui::Stroke::NONE,
                    );
                }
            }
            Some(Stroke { tool: Tool::Rectangle, from, to, .. }) => {
                let (min, max) = (from.min(to), from.max(to));
                if self.tool_options.filled {
                    painter.tiles(min, max, preview, rim);
                } else {
                    for [min, max] in [
                        [min, max.with_y(min.y)],
                        [min, max.with_x(min.x)],
                        [min.with_y(max.y), max],
                        [min.with_x(max.x), max],
                    ] {
                        painter.tiles(min, max, preview, egui::Stroke::NONE);
                    }
                }
            }
            Some(Stroke { tool, from, to, erases: false, ref carried })
                if tool == Tool::Link || carried.is_some() =>
            {
                painter.route(&[from, to], SELECTION);
                painter.ring(to, 0.45, SELECTION);
            }
            _ => {}
        }
        if let Some(tile) =
            self.hovered.filter(|&tile| painter.board.contains(tile) && self.tool != Tool::Hand)
        {
            let wide = matches!(self.tool, Tool::Brush | Tool::Eraser | Tool::Line);
            let IRect { min, max } = shapes::brush(tile, if wide { size } else { 1 });
            painter.tiles(min, max, Color32::from_white_alpha(20), rim);
        }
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

impl BoardPainter<'_> {
    /// A rectangle, both corners included, that holds every tile in sight.
    fn visible_tiles(&self) -> IRect {
        let (area, bounds) = (self.painter.clip_rect(), shapes::bounds(self.board));
        let corners = [area.left_top(), area.right_top(), area.left_bottom(), area.right_bottom()];
        let tiles: Option<Vec<_>> =
            corners.into_iter().map(|corner| self.screen.tile_at(corner, self.board)).collect();
        tiles.map_or(bounds, |tiles| {
            tiles
                .into_iter()
                .fold(IRect::EMPTY, |seen, tile| seen.union_point(tile))
                .intersect(bounds)
        })
    }

    fn distances(&self, field: &Field, numbers: bool, arrows: bool) {
        let smallest = if arrows { SMALLEST_FOR_ARROWS } else { SMALLEST_FOR_NUMBERS };
        let area = self.painter.clip_rect();
        // A perspective camera may see the whole board, but only tiles near the bottom of the screen
        // are large enough to label, so only those are visited.
        let Some(nearest) =
            self.screen.tile_at(area.center_bottom(), self.board).filter(|_| numbers || arrows)
        else {
            return;
        };
        if self.screen.tile_on_screen(nearest).is_none_or(|seen| seen.size < smallest) {
            return;
        }
        let reach = IVec2::splat((area.size().length() / smallest) as i32);
        for tile in shapes::tiles_in(
            self.visible_tiles().intersect(IRect::from_center_half_size(nearest, reach)),
        ) {
            let (Some(distance), Some(TileOnScreen { middle, size })) =
                (field.distance(tile), self.screen.tile_on_screen(tile))
            else {
                continue;
            };
            let has_number = numbers && size >= SMALLEST_FOR_NUMBERS;
            if has_number {
                let text = format!(
                    "{distance:.*}",
                    usize::from(distance.whole_tiles().is_none() && size >= 32.0)
                );
                // The size is rounded because egui rasterises the glyphs again for each new size.
                let font = egui::FontId::proportional(
                    (size * 1.5 / text.len().max(3) as f32).min(22.0).round(),
                );
                let text = self.painter.layout_no_wrap(text, font, Color32::WHITE);
                let place = egui::Rect::from_center_size(middle, text.size());
                // White text needs a dark backing to be read on the heat map's yellow and on agents.
                self.painter.rect_filled(
                    place.expand2(egui::vec2(2.0, 0.0)),
                    4,
                    BACKING.gamma_multiply(0.8),
                );
                self.painter.galley(place.min, text, Color32::WHITE);
            }
            let next = (arrows && size >= SMALLEST_FOR_ARROWS)
                .then(|| field.next_step(self.board, tile))
                .flatten();
            if let Some(next) = next.and_then(|next| self.screen.to_screen(next.as_vec2())) {
                let ahead = (next - middle).normalized() * size;
                let (at, length) =
                    if has_number { (middle + ahead * 0.42, 0.07) } else { (middle, 0.17) };
                let (tip, side) = (ahead * length, ahead.rot90() * length);
                let head = vec![at + tip, at - tip + side, at - tip - side];
                self.painter.add(Shape::convex_polygon(
                    head,
                    Color32::from_white_alpha(230),
                    egui::Stroke::new(1.0, BACKING.gamma_multiply(0.6)),
                ));
            }
        }
    }

    fn tiles(&self, min: IVec2, max: IVec2, fill: Color32, rim: egui::Stroke) {
        if let Some(corners) = self.screen.outline(min, max) {
            self.painter.add(Shape::convex_polygon(corners, fill, rim));
        }
    }

    fn ring(&self, tile: IVec2, radius: f32, color: Color32) {
        if let Some(TileOnScreen { middle, size }) = self
            .screen
            .tile_on_screen(tile)
            .filter(|seen| self.painter.clip_rect().contains(seen.middle))
        {
            self.painter.circle_stroke(
                middle,
                (size * radius).max(2.0),
                egui::Stroke::new(1.5, color),
            );
        }
    }

    fn route(&self, tiles: &[IVec2], color: Color32) {
        let bends = tiles
            .windows(3)
            .filter(|three| three[1] - three[0] != three[2] - three[1])
            .map(|three| &three[1]);
        let corners = tiles.first().into_iter().chain(bends).chain(tiles.last());
        let points: Vec<Pos2> =
            corners.filter_map(|tile| self.screen.to_screen(tile.as_vec2())).collect();
        if tiles.len() > 1 {
            self.painter.add(Shape::line(
                points.clone(),
                egui::Stroke::new(4.5, BACKING.gamma_multiply(0.55)),
            ));
            self.painter.add(Shape::line(points, egui::Stroke::new(2.0, color)));
        }
    }
}
