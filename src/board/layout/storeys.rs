//! Where the storeys of a board are in the world, and which is shown.

use bevy::prelude::*;

use super::{BoardLayout, BoardPlane};
use crate::board::{Board, OnStorey};

/// In 3D a storey is so many tiles high, unless the game says otherwise.
const USUAL_HEIGHT: f32 = 2.0;

/// The corners of the box of a board's tiles, with storeys as z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Extent {
    min: IVec3,
    max: IVec3,
}

/// The storey that something at `height` is on. It may be a quarter of a storey below the floor.
#[inline]
pub(crate) fn storeys_under(height: f32, storey_height: f32) -> f32 {
    (height / storey_height + 0.25).floor()
}

impl BoardLayout {
    /// Sets how far each storey is from the one below, in the world.
    ///
    /// Unless set, storeys are two tiles high in 3D, and in 2D all are in one place. An entity keeps its
    /// own height above the floor of its storey, which must be under three quarters of a storey's.
    #[must_use]
    pub fn with_storey_offset(self, offset: Vec3) -> Self {
        Self { storey_offset: Some(offset), ..self }
    }

    /// How far each storey is from the one below.
    pub fn storey_offset(&self) -> Vec3 {
        self.storey_offset.unwrap_or(match self.plane {
            BoardPlane::Xy => Vec3::ZERO,
            BoardPlane::Xz => Vec3::Y * USUAL_HEIGHT * self.tile_size.min_element(),
        })
    }

    /// The same layout, with its points and rays on `storey`. That of the resource is the storey that the
    /// view shows and the editor edits, and the plugin keeps it to one that the board has.
    #[must_use]
    pub fn on_storey(self, storey: i32) -> Self {
        Self { storey, ..self }
    }

    /// The storey that is shown.
    pub fn storey(&self) -> i32 {
        self.storey
    }

    /// Whether `tile` is on the storey that is shown, or in 3D on one below that. Hide your own sprites by it.
    pub fn shows(&self, tile: IVec2) -> bool {
        tile.storey() == self.storey || self.plane == BoardPlane::Xz && tile.storey() < self.storey
    }

    /// Sets the shape and the storeys to those of `board`. In an `App` the plugin does.
    #[must_use]
    pub fn fitted_to(self, board: &Board) -> Self {
        let IRect { min, max } = board.bounds(0);
        let storeys = board.storeys();
        let extent = Extent { min: min.extend(storeys.start), max: max.extend(storeys.end - 1) };
        Self {
            storey: self.storey.clamp(extent.min.z, extent.max.z),
            extent: (storeys != (0..1)).then_some(extent),
            ..self.with_shape(board.shape())
        }
    }

    /// The layout on the storey that `world` is on.
    #[inline]
    pub(crate) fn at(&self, world: Vec3) -> Self {
        self.on_storey(self.storey_at(world).unwrap_or(self.storey))
    }

    /// `None` where its own would do as well as any.
    pub(crate) fn storey_at(&self, world: Vec3) -> Option<i32> {
        let Extent { min, max } = self.extent?;
        let normal = *self.plane.normal();
        let storey_height = self.storey_offset().dot(normal);
        if storey_height != 0.0 {
            let storey = storeys_under(self.offset_to(world).dot(normal), storey_height);
            return Some((storey as i32).clamp(min.z, max.z));
        }

        let has_tile_there = |&storey: &i32| {
            let point = self.on_storey(storey).point_on_own_storey(world);
            IRect { min: min.truncate(), max: max.truncate() }.contains(self.shape.tile_at(point))
        };
        if has_tile_there(&self.storey) { None } else { (min.z..=max.z).find(has_tile_there) }
    }
}
