//! Fences, as bars along the sides of tiles.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    BoardView,
    placement::Layer,
    quads::{Figure, Quad, QuadMesh},
};
use crate::board::{Board, BoardLayout, BoardPlane, Fence, OnStorey, Revision, Terrains};

const WIDTH: f32 = 0.15;
const ONE_WAY_WIDTH: f32 = 0.09;
const RIM: f32 = 0.035;
const ARROWHEAD: f32 = 0.52;

/// The fences as they were last drawn. Listing them all is slow, so it is done only if one changed.
#[derive(Default)]
pub(super) struct Drawn {
    revision: Revision,
    /// By the two tiles of each step that is closed.
    fences: HashMap<[IVec2; 2], Fence>,
    /// A tile's corners, and what is shown, which say all that the bars need of the layout.
    corners: Vec<Vec2>,
    shown: (BoardPlane, i32),
    quads: Vec<Quad>,
}

impl Drawn {
    fn matches(&self, board: &Board) -> bool {
        if self.revision == board.revision() {
            return true;
        }
        if self.fences.is_empty() {
            return board.fences().next().is_none();
        }
        let is_as_drawn = |from| {
            let mut neighbors = board.shape().neighbors(from);
            neighbors.all(|to| board.fence(from, to) == self.fences.get(&[from, to]).copied())
        };
        board.changes_since(self.revision).is_some_and(|mut tiles| tiles.all(is_as_drawn))
    }

    fn list(&mut self, board: &Board, layout: &BoardLayout, terrains: &Terrains) {
        self.fences.clear();
        let (mut rims, mut bars, mut arrowheads) = (Vec::new(), Vec::new(), Vec::new());
        for fence in board.fences() {
            let (from, to) = (fence.start(), fence.end());
            let back = board.fence(to, from);
            self.fences.insert([from, to], fence);
            self.fences.extend(back.map(|back| ([to, from], back)));

            let Some(ends) = layout.side_between(from, to).filter(|_| layout.shows(from)) else {
                continue;
            };
            let rise = (from.storey() - layout.storey()) as f32;
            let mut ends = ends.map(|end| end * layout.shape().point_scale());
            let [start, end] =
                [from, to].map(|it| layout.shape().center(it) * layout.shape().point_scale());
            let toward_start = (start - end).normalize_or_zero();
            let color = terrains.color(fence.terrain()).to_srgba().with_alpha(1.0);
            let width = if fence.is_two_way() { WIDTH } else { ONE_WAY_WIDTH };
            if back.is_none() {
                let (middle, pale) = (ends[0].midpoint(ends[1]), color.mix(&Srgba::WHITE, 0.75));
                let arrowhead = Quad::square(middle, ARROWHEAD, Figure::Arrowhead, pale.into());
                arrowheads.push(arrowhead.facing(toward_start).raised(rise));
            } else if !fence.is_two_way() {
                // Another terrain closes the step back, so each is drawn on the side that it stops.
                ends = ends.map(|end| end + toward_start * width / 2.0);
            }
            rims.push(Quad::bar(ends, width + 2.0 * RIM, rim_color(color).into()).raised(rise));
            bars.push(Quad::bar(ends, width, color.into()).raised(rise));
        }
        // With every rim under every bar, fences that meet look like one.
        self.quads = [rims, bars, arrowheads].concat();
    }
}

/// Lighter round a dark fence, as round a wall, and dark round any other.
fn rim_color(fence: Srgba) -> Srgba {
    const DARK: f32 = 0.03;
    match fence.luminance() < DARK {
        true => fence + Srgba::new(0.17, 0.19, 0.26, 0.0),
        false => fence.mix(&Srgba::BLACK, 0.8),
    }
}

pub(super) fn draw(
    board: Option<Res<Board>>,
    layout: Option<Res<BoardLayout>>,
    terrains: Option<Res<Terrains>>,
    view: Res<BoardView>,
    mut mesh: QuadMesh,
    mut drawn: Local<Drawn>,
) {
    let Some(layout) = layout else { return };
    let mut have_changed = false;
    match board.zip(terrains).filter(|_| view.terrain || view.markers) {
        Some((board, terrains)) => {
            let corners = layout.tile_corners(IVec2::ZERO);
            let shown = (layout.plane(), layout.storey());
            have_changed = std::mem::replace(&mut drawn.shown, shown) != shown
                || terrains.is_changed()
                || !corners.clone().eq(drawn.corners.iter().copied())
                || !drawn.matches(&board);
            if have_changed {
                drawn.corners = corners.collect();
                drawn.list(&board, &layout, &terrains);
            }
            drawn.revision = board.revision();
        }
        None => *drawn = default(),
    }
    mesh.show(Layer::Fences, &layout, &drawn.quads, have_changed);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Terrain;

    #[test]
    fn fences_are_listed_again_only_when_one_has_changed() {
        let (mut board, mut drawn) = (Board::new(4, 4), Drawn::default());
        let (left, right) = (IVec2::new(1, 1), IVec2::new(2, 1));
        let mut redraws = |board: &Board| {
            let have_changed = !drawn.matches(board);
            drawn.list(board, &default(), &default());
            drawn.revision = board.revision();
            have_changed
        };
        assert!(!redraws(&board));
        board.add_fence(Fence::two_way(left, right)).unwrap();
        assert!(redraws(&board));
        board.set(right, Terrain::WATER);
        assert!(!redraws(&board));
        board.add_fence(Fence::closing(right, left).with_terrain(Terrain::WATER)).unwrap();
        assert!(redraws(&board));
        board.remove_fence(left, right);
        assert!(redraws(&board));
        assert!(redraws(&Board::new(4, 4)));
    }
}
