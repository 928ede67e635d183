//! A small picture of a level that is not loaded.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, ColorImage, TextureHandle, TextureOptions};

use crate::{
    board::{Terrain, Terrains},
    editor::style::{ACCENT, AMBER},
    level::Level,
};

/// The pixels along the picture's longer side.
const SIDE: f32 = 640.0;
/// The board's own walls are darker than its floor, and would be lost on the form's background.
const WALL: Color32 = Color32::from_rgb(150, 160, 188);
const OBSTACLE: Color32 = Color32::from_rgb(176, 124, 92);

pub(super) fn texture(context: &egui::Context, level: &Level, world: &World) -> TextureHandle {
    let board = level.board();
    let layout = level.imported_layout().unwrap_or_default().centered_on(board);
    let last = board.size().as_ivec2() - 1;
    let corners = [IVec2::ZERO, last.with_x(0), last.with_y(0), last];
    let reach = corners.map(|tile| layout.tile_to_world(board.origin() + tile).truncate().abs());
    let margin = if board.shape().stagger().is_some() { 1.0 } else { 0.5 };
    let extent =
        2.0 * (reach.into_iter().fold(Vec2::ZERO, Vec2::max) + layout.tile_size() * margin);
    let scale = SIDE / extent.max_element();
    let size = (extent * scale).ceil().max(Vec2::ONE).as_uvec2();

    let terrains = world.get_resource::<Terrains>().unwrap_or(level.terrains());
    let painted = level.clone().with_obstacles_painted();
    let color = |pixel: UVec2| {
        let tile = layout.world_to_tile(
            ((pixel.as_vec2() + 0.5) / scale - extent / 2.0).extend(0.0) * vec3(1.0, -1.0, 1.0),
        );
        match painted.board().terrain(tile) {
            None | Some(Terrain::VOID) => Color32::TRANSPARENT,
            terrain if terrain != board.terrain(tile) => OBSTACLE,
            Some(Terrain::WALL) => WALL,
            Some(terrain) => to_egui(terrains.color(terrain)),
        }
    };
    let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y))).map(color);
    let mut image = ColorImage::new([size.x as usize, size.y as usize], pixels.collect());

    let radius = (layout.tile_size().min_element() * scale * 0.36).max(4.0);
    let starts = level.starts().iter().map(|start| (start.tile(), ACCENT));
    let marks = starts.chain(level.goals().iter().map(|goal| (goal.tile(), AMBER)));
    for (tile, color) in marks.filter(|&(tile, _)| layout.shows(tile)) {
        let center =
            (layout.tile_to_world(tile).truncate() * vec2(1.0, -1.0) + extent / 2.0) * scale;
        draw_disc(&mut image, center, radius, color);
    }
    context.load_texture("gridflow preview", image, TextureOptions::LINEAR)
}

fn draw_disc(image: &mut ColorImage, center: Vec2, radius: f32, color: Color32) {
    let span = |middle: f32, length: usize| {
        (middle - radius) as usize..length.min((middle + radius) as usize + 1)
    };
    for y in span(center.y, image.height()) {
        for x in span(center.x, image.width()) {
            if center.distance(vec2(x as f32, y as f32) + 0.5) <= radius {
                image[(x, y)] = color;
            }
        }
    }
}

pub(super) fn to_egui(color: Color) -> Color32 {
    let [red, green, blue] = color.to_srgba().to_u8_array_no_alpha();
    Color32::from_rgb(red, green, blue)
}
