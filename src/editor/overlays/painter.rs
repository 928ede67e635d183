//! Drawing on the board with egui. Only what is in sight is worked out.

use std::f32::consts::TAU;

use bevy::{platform::collections::HashSet, prelude::*};
use bevy_egui::egui::{self, Color32, Painter, Pos2, Shape};

use crate::{
    board::{Board, BoardShape, OnStorey, spot::to_middle_of_size},
    editor::{
        screen_map::{ScreenMap, TileOnScreen},
        shapes,
    },
    field::Field,
};

/// The size of a tile, in points, below which a number or an arrow on it could not be read.
const SMALLEST_FOR_NUMBERS: f32 = 20.0;
const SMALLEST_FOR_ARROWS: f32 = 11.0;
/// Half of an arrow's length, in tiles.
const ARROW: f32 = 0.3;
/// The same for an arrowhead: alone, and beside a number.
const ARROWHEAD: f32 = 0.17;
const SMALL_ARROWHEAD: f32 = 0.09;
const BACKING: Color32 = Color32::from_rgb(10, 12, 20);

pub(super) struct BoardPainter<'a> {
    pub(super) painter: &'a Painter,
    pub(super) screen: ScreenMap,
    pub(super) board: &'a Board,
}

impl BoardPainter<'_> {
    /// A rectangle, both corners included, that holds every tile in sight.
    pub(super) fn visible_tiles(&self) -> IRect {
        let (area, bounds) =
            (self.painter.clip_rect(), self.board.bounds(self.screen.layout.storey()));
        let corners = [area.left_top(), area.right_top(), area.left_bottom(), area.right_bottom()];
        let seen = corners.into_iter().try_fold(IRect::EMPTY, |seen, corner| {
            Some(seen.union_point(self.screen.pointed_at(corner, self.board)?.tile))
        });
        // Staggered tiles reach into the lines beside theirs.
        seen.map_or(bounds, |seen| seen.inflate(1).intersect(bounds))
    }

    pub(super) fn distances(&self, field: &Field, numbers: bool, arrows: bool) {
        let smallest = if arrows { SMALLEST_FOR_ARROWS } else { SMALLEST_FOR_NUMBERS };
        let area = self.painter.clip_rect();
        // A perspective camera may see the whole board, but only tiles near the bottom of the screen
        // are large enough to label, so only those are visited.
        let nearest = self.screen.pointed_at(area.center_bottom(), self.board);
        let Some(nearest) = nearest.map(|at| at.tile).filter(|_| numbers || arrows) else { return };
        if self.screen.tile_on_screen(nearest).is_none_or(|seen| seen.size < smallest) {
            return;
        }
        let closest_lines = smallest * self.board.shape().point_scale().min_element();
        let reach = IVec2::splat((area.size().length() / closest_lines) as i32);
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
                let decimals = usize::from(distance.whole_tiles().is_none() && size >= 32.0);
                self.label(format!("{distance:.decimals$}"), middle, size);
            }
            let next = (arrows && size >= SMALLEST_FOR_ARROWS)
                .then(|| field.next_step(self.board, tile))
                .flatten();
            if let Some(next) = next.and_then(|next| self.screen.middle_of(next)) {
                let ahead = (next - middle).normalized() * size;
                match has_number {
                    true => self.arrowhead(middle + ahead * 0.42, ahead * SMALL_ARROWHEAD),
                    false => self.arrow(middle, ahead * ARROW),
                }
            }
        }
    }

    fn label(&self, text: String, middle: Pos2, tile_size: f32) {
        // The size is rounded because egui rasterises the glyphs again for each new size.
        let height = (tile_size * 1.5 / text.len().max(3) as f32).min(22.0).round();
        let text =
            self.painter.layout_no_wrap(text, egui::FontId::proportional(height), Color32::WHITE);
        let place = egui::Rect::from_center_size(middle, text.size());
        // White text needs a dark backing to be read on the heat map's yellow and on agents.
        self.painter.rect_filled(
            place.expand2(egui::vec2(2.0, 0.0)),
            4,
            BACKING.gamma_multiply(0.8),
        );
        self.painter.galley(place.min, text, Color32::WHITE);
    }

    fn arrow(&self, middle: Pos2, to_tip: egui::Vec2) {
        let (shaft, width) =
            ([middle - to_tip, middle + to_tip * 0.3], (to_tip.length() / 5.0).max(1.0));
        self.painter.line_segment(shaft, (width + 1.5, BACKING.gamma_multiply(0.5)));
        self.arrowhead(middle + to_tip * 0.5, to_tip * 0.5);
        self.painter.line_segment(shaft, (width, Color32::WHITE));
    }

    /// It is slim, since any corner of an even triangle could be its tip.
    fn arrowhead(&self, middle: Pos2, to_tip: egui::Vec2) {
        let (base, side) = (middle - to_tip, to_tip.rot90() * 0.7);
        self.painter.add(Shape::convex_polygon(
            vec![middle + to_tip, base + side, base - side],
            Color32::WHITE,
            egui::Stroke::new(1.0, BACKING.gamma_multiply(0.6)),
        ));
    }

    /// On the side that the two share, pointing at `to`.
    pub(super) fn arrowhead_between(&self, from: IVec2, to: IVec2) {
        if let [Some(from), Some(to)] = [from, to].map(|tile| self.screen.middle_of(tile)) {
            self.arrowhead(from.lerp(to, 0.5), (to - from) * ARROWHEAD);
        }
    }

    fn outline(&self, tile: IVec2) -> Option<Vec<Pos2>> {
        self.screen.layout.tile_corners(tile).map(|corner| self.screen.to_screen(corner)).collect()
    }

    pub(super) fn tile(&self, tile: IVec2, fill: Color32) {
        if let Some(corners) = self.outline(tile) {
            self.painter.add(Shape::convex_polygon(corners, fill, egui::Stroke::NONE));
        }
    }

    /// Fills each tile in sight with its `color`. From far off, one tile stands for a square of them.
    pub(super) fn tint(&self, color: impl Fn(IVec2) -> Option<Color32>) {
        const MOST_TILES: f32 = 65_536.0;
        let IRect { min, max } = self.visible_tiles();
        let count = (max - min + 1).as_vec2().max(Vec2::ONE).element_product();
        let side = (count / MOST_TILES).sqrt().ceil() as i32;
        let shape = self.board.shape();

        let mut mesh = egui::Mesh::default();
        for y in (min.y..=max.y).step_by(side as usize) {
            let tiles = (min.x..=max.x).step_by(side as usize).map(|x| ivec2(x, y));
            let row: Vec<_> = tiles.map(|tile| (tile, color(tile))).collect();
            let in_runs = side > 1 || shape == BoardShape::Squares;
            for run in row.chunk_by(|one, next| in_runs && one.1 == next.1) {
                let (first, Some(fill)) = run[0] else { continue };
                let corners = if in_runs {
                    let low = first.on_storey(0).as_vec2() - 0.5;
                    let high =
                        (run[run.len() - 1].0 + side).min(max + 1).on_storey(0).as_vec2() - 0.5;
                    let corners = [low, low.with_x(high.x), high, low.with_y(high.y)];
                    corners.into_iter().map(|corner| self.screen.to_screen(corner)).collect()
                } else {
                    self.outline(first)
                };
                add_polygon(&mut mesh, &corners.unwrap_or_default(), fill);
            }
        }
        self.painter.add(mesh);
    }

    /// Fills `tiles` and draws round them. If they are too many for a frame, it draws a line through
    /// the tiles of `sketch` instead.
    pub(super) fn patch(
        &self,
        tiles: impl IntoIterator<Item = IVec2>,
        fill: Color32,
        sketch: &[IVec2],
    ) {
        const MOST_TILES: usize = 8192;
        let mut patch = HashSet::new();
        let distinct = tiles.into_iter().filter(|&tile| patch.insert(tile));
        let tiles: Vec<_> = distinct.take(MOST_TILES + 1).collect();
        if tiles.len() > MOST_TILES {
            return self.route(sketch, 1, Color32::WHITE);
        }
        let (mut mesh, mut rim) = (egui::Mesh::default(), Vec::new());
        for tile in tiles {
            let Some(corners) = self.outline(tile) else { continue };
            let count = corners.len();
            add_polygon(&mut mesh, &corners, fill);
            let sides = self.screen.layout.shape().neighbors(tile).enumerate();
            rim.extend(sides.filter(|(_, next)| !patch.contains(next)).map(|(side, _)| {
                Shape::line_segment(
                    [corners[side], corners[(side + 1) % count]],
                    (1.5, Color32::WHITE),
                )
            }));
        }
        self.painter.add(mesh);
        self.painter.extend(rim);
    }

    /// As [`Self::patch`], for a rectangle with both corners included.
    pub(super) fn area(&self, area: IRect, fill: Color32) {
        let IRect { min, max } = area;
        self.patch(
            shapes::tiles_in(area),
            fill,
            &[min, min.with_x(max.x), max, min.with_y(max.y), min],
        );
    }

    /// The middle, as a point, of an agent that is `size` tiles wide and on `tile`.
    fn middle_of(&self, tile: IVec2, size: u32) -> Vec2 {
        self.screen.layout.shape().center(tile) + to_middle_of_size(size)
    }

    /// A circle that lies on the board, round an agent of `size` on `tile`. `radius` is a share of `size`.
    pub(super) fn ring(&self, tile: IVec2, size: u32, radius: f32, color: Color32) {
        /// In points. A ring is never smaller, so that it can be found from afar.
        const LEAST_RADIUS: f32 = 2.0;
        let is_in_sight = |seen: &TileOnScreen| self.painter.clip_rect().contains(seen.middle);
        let Some(seen) = self.screen.tile_on_screen(tile).filter(is_in_sight) else { return };
        let radius = (radius * size as f32).max(LEAST_RADIUS / seen.size);
        let count = (radius * seen.size * 2.0).clamp(6.0, 48.0) as u8;
        let (middle, reach) =
            (self.middle_of(tile, size), radius / self.board.shape().point_scale());
        let points = (0..count).filter_map(|index| {
            let angle = TAU * f32::from(index) / f32::from(count);
            self.screen.to_screen(middle + Vec2::from_angle(angle) * reach)
        });
        let points: Vec<_> = points.collect();
        self.painter.add(Shape::closed_line(points.clone(), (4.0, BACKING.gamma_multiply(0.7))));
        self.painter.add(Shape::closed_line(points, (1.5, color)));
    }

    /// The way that the middle of an agent of `size` goes along `tiles`. It is faint on other storeys.
    pub(super) fn route(&self, tiles: &[IVec2], size: u32, color: Color32) {
        for part in tiles.chunk_by(|one, next| one.storey() == next.storey()) {
            self.level_route(
                part,
                size,
                color.gamma_multiply(if self.screen.is_on_storey(part[0]) { 1.0 } else { 0.15 }),
            );
        }
    }

    fn level_route(&self, tiles: &[IVec2], size: u32, color: Color32) {
        let step = |from, to| self.middle_of(to, 1) - self.middle_of(from, 1);
        let bends = tiles
            .windows(3)
            .filter(|three| step(three[0], three[1]) != step(three[1], three[2]))
            .map(|three| &three[1]);
        let corners = tiles.first().into_iter().chain(bends).chain(tiles.last());
        if tiles.len() > 1 {
            self.line(
                corners.map(|&tile| self.middle_of(tile, size)),
                egui::Stroke::new(2.0, color),
            );
        }
    }

    /// A line through points of the board, with a dark edge.
    pub(super) fn line(&self, points: impl IntoIterator<Item = Vec2>, stroke: egui::Stroke) {
        let points: Vec<_> =
            points.into_iter().filter_map(|it| self.screen.to_screen(it)).collect();
        let backing = egui::Stroke::new(
            stroke.width + 2.5,
            BACKING.gamma_multiply(0.55 * f32::from(stroke.color.a()) / 255.0),
        );
        self.painter.add(Shape::line(points.clone(), backing));
        self.painter.add(Shape::line(points, stroke));
    }
}

/// Tiles go in one mesh, because egui softens the edge of each polygon, which would leave seams.
fn add_polygon(mesh: &mut egui::Mesh, corners: &[Pos2], fill: Color32) {
    let first = mesh.vertices.len() as u32;
    corners.iter().for_each(|&corner| mesh.colored_vertex(corner, fill));
    (first + 2..first + corners.len() as u32)
        .for_each(|last| mesh.add_triangle(first, last - 1, last));
}
