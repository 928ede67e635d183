//! Between points on the screen and points on the board, through any camera.

use bevy::prelude::*;
use bevy_egui::egui::{self, Pos2};

use super::{shapes, state::Pointed};
use crate::board::{Board, BoardLayout, OnStorey};

#[derive(Clone, Copy)]
pub(super) struct ScreenMap {
    clip_from_world: Mat4,
    world_from_clip: Mat4,
    /// In egui's points.
    viewport: egui::Rect,
    pub(super) layout: BoardLayout,
}

impl ScreenMap {
    pub(super) fn new(clip_from_world: Mat4, viewport: egui::Rect, layout: BoardLayout) -> Self {
        Self { clip_from_world, world_from_clip: clip_from_world.inverse(), viewport, layout }
    }

    /// For a view that reaches the screen as an image, which may be flipped or turned. `corners` are
    /// where its top left, top right and bottom left are shown.
    pub(super) fn between_corners(
        clip_from_world: Mat4,
        corners: [Pos2; 3],
        layout: BoardLayout,
    ) -> Self {
        let [top_left, top_right, bottom_left] = corners;
        let bottom_right = top_right + (bottom_left - top_left);
        let viewport = egui::Rect::from_points(&[top_left, top_right, bottom_left, bottom_right]);
        let [across, up] = [top_right - top_left, top_left - bottom_left].map(|side| {
            let share = side / viewport.size();
            Vec4::new(share.x, -share.y, 0.0, 0.0)
        });
        Self::new(Mat4::from_cols(across, up, Vec4::Z, Vec4::W) * clip_from_world, viewport, layout)
    }

    pub(super) fn viewport(&self) -> egui::Rect {
        self.viewport
    }

    /// Where a point, measured in tiles, is on the screen. `None` behind the camera.
    pub(super) fn to_screen(self, point: Vec2) -> Option<Pos2> {
        let clip = self.clip_from_world * self.layout.point_to_world(point).extend(1.0);
        let share = (clip.xy() / clip.w * Vec2::new(1.0, -1.0) + 1.0) / 2.0;
        (clip.w > 0.0 && share.is_finite())
            .then(|| self.viewport.lerp_inside(egui::vec2(share.x, share.y)))
    }

    /// The point, measured in tiles, that is seen at `position`. `None` above the horizon.
    pub(super) fn to_board(self, position: Pos2) -> Option<Vec2> {
        let share = (position - self.viewport.min) / self.viewport.size();
        let flat = Vec2::new(share.x * 2.0 - 1.0, 1.0 - share.y * 2.0);
        // Depth is 1 at the near plane, and 0 at a far plane that may be infinitely far.
        let [near, farther] =
            [1.0, 0.01].map(|depth| self.world_from_clip.project_point3(flat.extend(depth)));
        self.layout.ray_to_point(Ray3d::new(near, Dir3::new(farther - near).ok()?))
    }

    /// What is at `position`. It is clamped to near `board`, because a point at the horizon would
    /// give a line of billions of tiles to paint.
    pub(super) fn pointed_at(self, position: Pos2, board: &Board) -> Option<Pointed> {
        let (origin, reach) = (board.bounds(0).min.as_vec2(), Board::MAX_SIDE as f32);
        let point = self.to_board(position)?.clamp(origin - reach, origin + 2.0 * reach);
        Some(Pointed { tile: self.layout.point_to_tile(point), point })
    }

    /// The corners on the screen of the rectangle round `board`, which has at least one tile.
    pub(super) fn outline(self, board: &Board) -> Option<Vec<Pos2>> {
        let bounds = board.bounds(self.layout.storey());
        // Of two staggered lines, either may reach farther.
        let outermost = [bounds.min, bounds.max - 1].map(|first| shapes::footprint(first, 2));
        let Rect { min, max } = outermost
            .into_iter()
            .flat_map(shapes::tiles_in)
            .flat_map(|tile| self.layout.tile_corners(tile.clamp(bounds.min, bounds.max)))
            .fold(Rect::EMPTY, |around, corner| around.union_point(corner));
        [min, min.with_y(max.y), max, min.with_x(max.x)]
            .into_iter()
            .map(|corner| self.to_screen(corner))
            .collect()
    }

    pub(super) fn is_on_storey(self, tile: IVec2) -> bool {
        tile.storey() == self.layout.storey()
    }

    /// `None` for a tile of another storey too.
    pub(super) fn middle_of(self, tile: IVec2) -> Option<Pos2> {
        self.to_screen(self.layout.shape().center(tile)).filter(|_| self.is_on_storey(tile))
    }

    /// The middle of `tile` on the screen, and how far its nearest neighbour's is.
    pub(super) fn tile_on_screen(self, tile: IVec2) -> Option<TileOnScreen> {
        let (middle, neighbors) = (self.middle_of(tile)?, self.layout.shape().neighbors(tile));
        // The other half are opposite these.
        let half = neighbors.clone().count() / 2;
        let size = neighbors.take(half).try_fold(f32::INFINITY, |size, next| {
            Some(size.min(self.middle_of(next)?.distance(middle)))
        })?;
        Some(TileOnScreen { middle, size })
    }
}

#[derive(Clone, Copy)]
pub(super) struct TileOnScreen {
    pub(super) middle: Pos2,
    pub(super) size: f32,
}
