//! The sides of tiles that the Fence tool covers.

use bevy::prelude::*;

use crate::board::{Board, BoardLayout, BoardShape};

/// A side, as the two tiles that share it.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    /// The tile on the hand where the stroke began.
    pub(super) near: IVec2,
    pub(super) far: IVec2,
}

/// The sides that lead from the corner nearest to one point to the corner nearest to the other, as
/// straight as they can. If that is one corner, it is the side nearest to `from`.
pub(super) fn between(layout: &BoardLayout, from: Vec2, to: Vec2) -> Vec<Crossing> {
    let shape = layout.shape();
    let [first, last] = [from, to].map(|point| Side::nearest(layout, point, |[start, _]| start));
    let mut sides = walk(first, last);
    if sides.is_empty() {
        sides.push(Side::nearest(layout, from, |[start, end]| start.midpoint(end)));
    }
    // Every side has its own tile on the same hand, so the first decides for all.
    let [start, end] = sides[0].ends(layout);
    let hand = |point: Vec2| (end - start).perp_dot(point - start) > 0.0;
    let began_inside = hand(from) == hand(shape.center(sides[0].tile));
    let sides = sides.into_iter().map(|side| if began_inside { side } else { side.reversed() });
    sides.map(|side| Crossing { near: side.tile, far: side.reversed().tile }).collect()
}

/// From the start of `first` to the start of `last`.
fn walk(first: Side, last: Side) -> Vec<Side> {
    /// So that rounding cannot take a step that is no nearer for one that is.
    const LEAST_GAIN: f32 = 0.02;
    /// Far from the origin, points are too coarse for a walk to be sure of ending.
    const MOST_SIDES: usize = 8 * Board::MAX_SIDE as usize;
    let regular = BoardLayout::default().with_shape(first.shape);
    let ends = |side: Side| side.ends(&regular).map(|end| end * first.shape.point_scale());
    let ([origin, _], [target, _]) = (ends(first), ends(last));
    let best_from = |corner: Side| {
        let nearer = corner.fan().filter(|&side| {
            let [start, end] = ends(side);
            (target - start.midpoint(end)).dot(end - start) > LEAST_GAIN
        });
        let stray = |side: Side| (ends(side)[1] - origin).perp_dot(target - origin).abs();
        nearer.min_by(|&one, &other| stray(one).total_cmp(&stray(other)))
    };
    std::iter::successors(best_from(first), |side| best_from(side.next()))
        .take(MOST_SIDES)
        .collect()
}

/// A side of one tile, which leads from a corner to the next round it.
#[derive(Clone, Copy)]
struct Side {
    shape: BoardShape,
    tile: IVec2,
    /// As [`BoardShape::neighbors`] counts.
    index: usize,
}

impl Side {
    /// The side of the tile under `point` for which `spot` is nearest to it.
    fn nearest(layout: &BoardLayout, point: Vec2, spot: fn([Vec2; 2]) -> Vec2) -> Self {
        let first = Self { shape: layout.shape(), tile: layout.point_to_tile(point), index: 0 };
        let gap =
            |side: &Self| ((spot(side.ends(layout)) - point) * side.shape.point_scale()).length();
        let sides = (0..first.count()).map(|index| Self { index, ..first });
        sides.min_by(|one, other| gap(one).total_cmp(&gap(other))).unwrap_or(first)
    }

    fn count(self) -> usize {
        self.shape.neighbors(self.tile).count()
    }

    fn ends(self, layout: &BoardLayout) -> [Vec2; 2] {
        [self, self.next()]
            .map(|side| layout.tile_corners(side.tile).nth(side.index).unwrap_or_default())
    }

    fn next(self) -> Self {
        Self { index: (self.index + 1) % self.count(), ..self }
    }

    /// The same side, as the neighbour has it.
    fn reversed(self) -> Self {
        let tile = self.shape.neighbors(self.tile).nth(self.index).unwrap_or(self.tile);
        Self { tile, index: (self.index + self.count() / 2) % self.count(), ..self }
    }

    /// The sides that start where it does.
    fn fan(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |side| {
            Some(side.reversed().next()).filter(|next| next.tile != self.tile)
        })
    }
}
