//! The art: flat shapes, drawn with egui's painter. Lengths are in tiles, and y is up.

use bevy::prelude::*;
use bevy_gridflow::{
    editor::bevy_egui::egui::{self, Color32, Pos2, Shape},
    prelude::*,
};

use crate::{
    rules::WOODS,
    units::{FULL_HEALTH, Kind, Side, Unit},
};

pub const WHITE: Color32 = rgb(0xfffbee);
pub const GOLD: Color32 = rgb(0xffd75e);
pub const RED: Color32 = rgb(0xec4d45);
/// Laid over what is out of sight.
pub const NIGHT: Color32 = Color32::from_rgba_premultiplied(6, 14, 40, 150);
const BLUE: Color32 = rgb(0x3d8bf2);
const INK: Color32 = rgb(0x161e28);

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// Draws in the world of a camera that looks at the origin.
pub struct Canvas<'a> {
    pub painter: egui::Painter,
    pub layout: &'a BoardLayout,
    pub pixels_per_tile: f32,
}

impl Canvas<'_> {
    pub fn middle(&self, tile: IVec2) -> Vec2 {
        self.layout.tile_to_world(tile).xy()
    }

    /// The ends of each side of `tile`, with the neighbour that is past it.
    pub fn sides(&self, tile: IVec2) -> impl Iterator<Item = (IVec2, [Vec2; 2])> {
        let ends = self.corners(tile).zip(self.corners(tile).cycle().skip(1));
        self.layout.shape().neighbors(tile).zip(ends.map(Into::into))
    }

    fn corners(&self, tile: IVec2) -> impl Iterator<Item = Vec2> + Clone {
        self.layout.tile_corners(tile).map(|point| self.layout.point_to_world(point).xy())
    }

    pub fn hexagon(&self, tile: IVec2, scale: f32, color: Color32) {
        self.polygon(self.corners(tile).map(|it| self.middle(tile).lerp(it, scale)), color);
    }

    pub fn disc(&self, middle: Vec2, radius: f32, color: Color32) {
        self.painter.circle_filled(self.pixel(middle), radius * self.pixels_per_tile, color);
    }

    pub fn line(&self, ends: [Vec2; 2], width: f32, color: Color32) {
        let stroke = (width * self.pixels_per_tile, color);
        self.painter.line_segment(ends.map(|end| self.pixel(end)), stroke);
        ends.into_iter().for_each(|end| self.disc(end, width / 2.0, color));
    }

    pub fn badge(&self, tile: IVec2, number: usize, color: Color32) {
        self.disc(self.middle(tile), 0.27, INK);
        self.disc(self.middle(tile), 0.23, color);
        let font = egui::FontId::proportional(0.34 * self.pixels_per_tile);
        self.painter.text(
            self.pixel(self.middle(tile)),
            egui::Align2::CENTER_CENTER,
            number,
            font,
            INK,
        );
    }

    fn polygon(&self, corners: impl IntoIterator<Item = Vec2>, color: Color32) {
        let corners = corners.into_iter().map(|corner| self.pixel(corner)).collect();
        self.painter.add(Shape::convex_polygon(corners, color, egui::Stroke::NONE));
    }

    fn pixel(&self, world: Vec2) -> Pos2 {
        self.painter.clip_rect().center() + egui::vec2(world.x, -world.y) * self.pixels_per_tile
    }

    pub fn ground(&self, tile: IVec2, terrain: Terrain) {
        let mut dice = fastrand::Rng::with_seed((tile.x * 100 + tile.y) as u64);
        let color = match terrain {
            Terrain::WATER => rgb(0x3f9bc9),
            Terrain::WALL => rgb(0x8b9184),
            WOODS => rgb(0x5a9152),
            _ => rgb(0x88b565).lerp_to_gamma(rgb(0xa3bf6c), dice.f32()),
        };
        self.hexagon(tile, 1.02, color.lerp_to_gamma(INK, 0.25));
        self.hexagon(tile, 0.96, color);
        let at = |x, y| self.middle(tile) + vec2(x, y);
        match terrain {
            Terrain::WATER => [(-0.26, 0.12), (0.0, -0.14)].into_iter().for_each(|(x, y)| {
                self.line([at(x, y), at(x + 0.26, y)], 0.04, rgb(0x9ad6ee));
            }),
            Terrain::WALL => {
                self.peak(at(-0.08, -0.2), vec2(0.34, 0.66), rgb(0xd3d6d8));
                self.peak(at(0.2, -0.3), vec2(0.22, 0.38), rgb(0xb4b9c0));
            }
            WOODS => {
                [at(0.0, 0.0), at(-0.22, -0.24), at(0.2, -0.28)].into_iter().for_each(|foot| {
                    self.line([foot, foot - 0.06 * Vec2::Y], 0.06, rgb(0x5b3f2a));
                    self.peak(foot, vec2(0.18, 0.46), rgb(0x2f7a4d));
                })
            }
            _ => {
                let tuft = at(0.6 * dice.f32() - 0.3, 0.5 * dice.f32() - 0.3);
                self.peak(tuft, vec2(0.04, 0.09), rgb(0x7aa85a));
            }
        }
    }

    /// A tree or a rock, lit from the left.
    fn peak(&self, foot: Vec2, size: Vec2, color: Color32) {
        let (top, aside) = (foot + size.with_x(0.0), size.with_y(0.0));
        self.polygon([foot - aside, top, foot + aside], color);
        self.polygon([foot, top, foot + aside], color.lerp_to_gamma(INK, 0.3));
    }

    pub fn fence(&self, ends: [Vec2; 2]) {
        self.line(ends, 0.15, rgb(0x4a3020));
        self.line(ends, 0.08, rgb(0xd39a5b));
        for post in ends {
            self.disc(post, 0.1, rgb(0x4a3020));
            self.disc(post, 0.06, rgb(0xf0c48a));
        }
    }

    /// A shield with a spearhead or a bow, over a pip for each point of health. It is grey once it has shot.
    pub fn unit(&self, unit: &Unit, middle: Vec2) {
        let outline =
            [(-0.8, 0.9), (0.0, 1.05), (0.8, 0.9), (0.75, -0.3), (0.0, -1.0), (-0.75, -0.3)];
        let at = |size: f32, (x, y)| middle + vec2(0.0, 0.07) + vec2(x, y) * size;
        let color = if unit.side == Side::Blue { BLUE } else { RED };
        let color = color.lerp_to_gamma(Color32::GRAY, if unit.may_shoot { 0.0 } else { 0.6 });
        for (size, color) in [(0.38, INK), (0.34, WHITE), (0.28, color)] {
            self.polygon(outline.map(|corner| at(size, corner)), color);
        }
        let emblem: &[&[(f32, f32)]] = match unit.kind {
            Kind::Spearman => {
                &[&[(-0.38, 0.2), (0.0, 0.65), (0.38, 0.2)], &[(0.0, 0.6), (0.0, -0.55)]]
            }
            Kind::Archer => &[
                &[
                    (-0.15, 0.68),
                    (0.14, 0.45),
                    (0.26, 0.12),
                    (0.14, -0.21),
                    (-0.15, -0.44),
                    (-0.15, 0.68),
                ],
                &[(-0.5, 0.12), (0.58, 0.12)],
            ],
        };
        for ends in emblem.iter().flat_map(|stroke| stroke.array_windows()) {
            self.line(ends.map(|end| at(0.28, end)), 0.04, WHITE);
        }
        let pip =
            |index| middle + vec2(0.12 * (index as f32 - (FULL_HEALTH - 1) as f32 / 2.0), -0.34);
        self.line([pip(0), pip(FULL_HEALTH - 1)], 0.15, INK);
        (0..unit.health).for_each(|index| self.disc(pip(index), 0.045, rgb(0xb6f26b)));
    }
}
