//! What can be seen from where.

mod field_of_view;
mod shadows;

use std::{fmt, sync::Arc};

use bevy::{math::DVec2, prelude::*};

pub use field_of_view::FieldOfView;
pub(super) use shadows::Scene;

use crate::board::{
    Board, Terrain,
    spot::{Crossing, Spot},
    storey,
};
use shadows::Caster;

/// Tells whether one place can see another, given which terrains block the view.
///
/// By default walls and void do, as tiles and as fences. An open tile is seen if a line to its middle is
/// clear, so between open tiles sight is symmetric. A line that only touches a corner passes it, unless
/// something blocks on both sides. An opaque tile is seen if any of it is, so a room is seen with all its
/// walls.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// const SMOKE: Terrain = Terrain::new(2);
/// let mut board = Board::new(5, 1);
/// board.set(IVec2::new(2, 0), SMOKE);
/// let (left, right) = (IVec2::new(0, 0), IVec2::new(4, 0));
/// assert!(LineOfSight::default().between_tiles(&board, left, right));
/// assert!(!LineOfSight::default().with_opaque(SMOKE).between_tiles(&board, left, right));
/// ```
#[derive(Clone)]
pub struct LineOfSight<'a> {
    blocks: [bool; Terrain::COUNT],
    tests: Vec<Arc<dyn Fn(IVec2) -> bool + Send + Sync + 'a>>,
    storey: i32,
}

impl Default for LineOfSight<'_> {
    fn default() -> Self {
        Self { blocks: [false; _], tests: Vec::new(), storey: 0 }
            .with_opaque(Terrain::WALL)
            .with_opaque(Terrain::VOID)
    }
}

impl<'a> LineOfSight<'a> {
    /// Makes tiles and fences of `terrain` block it.
    #[must_use]
    pub fn with_opaque(mut self, terrain: Terrain) -> Self {
        self.blocks[terrain.index()] = true;
        self
    }

    /// Makes the tiles that pass `test` block it too, such as those that units stand on. They are seen
    /// as open tiles are, so two units see each other or neither does.
    #[must_use]
    pub fn blocking(mut self, test: impl Fn(IVec2) -> bool + Send + Sync + 'a) -> Self {
        self.tests.push(Arc::new(test));
        self
    }

    /// Lets it through tiles and fences of `terrain`.
    #[must_use]
    pub fn with_transparent(mut self, terrain: Terrain) -> Self {
        self.blocks[terrain.index()] = false;
        self
    }

    /// Sets the storey that [points](Self::between_points) are on. Nothing sees from one storey into another.
    #[must_use]
    pub fn on_storey(self, storey: i32) -> Self {
        Self { storey, ..self }
    }

    /// Whether `terrain` blocks it.
    pub fn is_opaque(&self, terrain: Terrain) -> bool {
        self.blocks[terrain.index()]
    }

    /// Whether the middle of `one` sees `other`, as [`Self::visible_from`] would say. Nothing off the
    /// board is seen.
    pub fn between_tiles(&self, board: &Board, one: IVec2, other: IVec2) -> bool {
        self.sees(Scene::of(board), one, other)
    }

    pub(super) fn sees(&self, scene: Scene, one: IVec2, other: IVec2) -> bool {
        let is_on_board = scene.board.contains(one) && scene.board.contains(other);
        is_on_board
            && storey::are_level(one, other)
            && (one == other || Caster::new(self, scene, one).sees(other))
    }

    /// Whether two [points](crate::board::BoardLayout::world_to_point) see each other. The tiles that they
    /// are in never block it.
    pub fn between_points(&self, board: &Board, one: Vec2, other: Vec2) -> bool {
        self.between(board, [one, other].map(|point| Spot::at(board.shape(), point, self.storey)))
    }

    /// The tiles that `from` sees within `radius` in a straight line, in rows from the bottom.
    /// Neighbours are 1 apart. It takes time for the tiles that are seen.
    pub fn visible_from(
        &self,
        board: &Board,
        from: IVec2,
        radius: f32,
    ) -> impl Iterator<Item = IVec2> + use<> {
        let mut view = FieldOfView::default();
        self.look_from(board, from, radius, &mut view);
        view.into_tiles()
    }

    /// Puts the same tiles in `view`, in place of those that it had. Once that is large enough, nothing
    /// is allocated.
    pub fn look_from(&self, board: &Board, from: IVec2, radius: f32, view: &mut FieldOfView) {
        let reach = (radius / board.shape().point_scale() + 1.0).as_uvec2().min(board.size());
        let area = IRect {
            min: from.saturating_sub_unsigned(reach),
            max: from.saturating_add_unsigned(reach),
        };
        view.clear(board.grid().clip(area));

        if board.contains(from) && radius >= 0.0 {
            let mut beams = std::mem::take(&mut view.beams);
            view.insert(from);
            Caster::new(self, Scene::of(board), from)
                .light(radius, &mut beams, |tile| view.insert(tile));
            view.beams = beams;
        }
    }

    fn between(&self, board: &Board, ends: [Spot; 2]) -> bool {
        /// Far above rounding, and below the gap between any corner and a line between two middles.
        const NUDGE: f64 = 1e-8;
        if !ends.iter().all(|end| board.contains(end.tile) && end.offset.is_finite()) {
            return false;
        }
        // Always from the same end, so that rounding cannot make it one-sided.
        let key = |spot: Spot| (spot.tile.to_array(), spot.offset.to_array());
        let [from, to] = if key(ends[0]) <= key(ends[1]) { ends } else { [ends[1], ends[0]] };
        let along = from.to(to, board.shape());
        let blocks = |terrain: Terrain| self.is_opaque(terrain);
        let is_opaque = |tile| {
            blocks(board.terrain(tile).unwrap_or(Terrain::VOID))
                || self.tests.iter().any(|test| test(tile))
        };
        let passes = |Crossing { from: near, to: far, .. }| {
            let fences = [board.fence(near, far), board.fence(far, near)];
            let mut terrains = fences.into_iter().flatten().map(|fence| fence.terrain());
            !terrains.any(blocks) && (far == to.tile || !is_opaque(far))
        };
        let is_clear = |aside: DVec2| {
            board.shape().crossings(from.tile, from.offset.as_dvec2() + aside, along).all(passes)
        };
        let aside = along.perp().normalize_or_zero() * NUDGE;
        is_clear(aside) || is_clear(-aside)
    }
}

impl fmt::Debug for LineOfSight<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let opaque: Vec<_> = Terrain::all().filter(|&it| self.is_opaque(it)).collect();
        out.debug_struct("LineOfSight").field("opaque", &opaque).finish_non_exhaustive()
    }
}
