//! Showing what the tool is about to do.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32};

use super::{SELECTION, WARNING, painter::BoardPainter};
use crate::{
    board::OnStorey,
    editor::{
        shapes::{self, Frame},
        sides,
        state::{EditorState, Stroke, Tool},
    },
};

const PREVIEW: Color32 = Color32::from_rgba_premultiplied(70, 70, 70, 70);
const HOVER: Color32 = Color32::from_rgba_premultiplied(20, 20, 20, 20);

impl EditorState {
    /// `agent_size` is that of the field that is shown.
    pub(super) fn draw_cursor(&self, painter: &BoardPainter, agent_size: u32) {
        if let Some(stroke) = &self.stroke {
            self.draw_stroke(painter, stroke);
        }
        let Some(at) = self.hovered.filter(|at| painter.board.contains(at.tile)) else { return };
        let shape = painter.board.shape();
        let size = self.tool_options.brush_size;
        match self.tool {
            Tool::Hand => {}
            Tool::Fence if self.stroke.is_some() => {}
            Tool::Fence => self.draw_fence(painter, at.point, at.point, false),
            Tool::Brush | Tool::Eraser | Tool::Line => {
                painter.patch(shapes::brush(shape, at.tile, size), HOVER, &[])
            }
            Tool::Agent => {
                painter.patch(shapes::tiles_in(shapes::footprint(at.tile, agent_size)), HOVER, &[])
            }
            _ => painter.patch([at.tile], HOVER, &[]),
        }
    }

    fn draw_stroke(&self, painter: &BoardPainter, stroke: &Stroke) {
        let (shape, from, to) = (painter.board.shape(), stroke.from.tile, stroke.to.tile);
        match stroke.tool {
            Tool::Line => {
                let tiles = shapes::stroke(shape, from, to, self.tool_options.brush_size);
                painter.patch(tiles, PREVIEW, &[from, to]);
            }
            Tool::Rectangle => {
                let frame = Frame::new(shape, from, to);
                let tiles = frame.tiles(painter.board, self.tool_options.filled);
                painter.patch(tiles, PREVIEW, &frame.corners());
            }
            Tool::Fence => {
                self.draw_fence(painter, stroke.from.point, stroke.to.point, stroke.erases)
            }
            Tool::Obstacle if !stroke.erases && stroke.carried.is_none() => {
                painter.area(IRect::from_corners(from, to), PREVIEW)
            }
            tool if !stroke.erases && (tool == Tool::Link || stroke.carried.is_some()) => {
                painter.route(&[from.on_storey(to.storey()), to], 1, SELECTION);
                painter.ring(to, 1, 0.45, SELECTION);
            }
            _ => {}
        }
    }

    fn draw_fence(&self, painter: &BoardPainter, from: Vec2, to: Vec2, erases: bool) {
        let (layout, board) = (painter.screen.layout, painter.board);
        let builds = self.fence_terrain(erases).is_some();
        let color = if builds { Color32::WHITE } else { WARNING };
        for side in sides::between(&layout, from, to) {
            let is_inside = board.contains(side.near) && board.contains(side.far);
            let Some(ends) = layout.side_between(side.near, side.far).filter(|_| is_inside) else {
                continue;
            };
            painter.line(ends, egui::Stroke::new(3.0, color));
            if builds && self.tool_options.one_way_fence {
                painter.arrowhead_between(side.near, side.far);
            }
        }
    }
}
