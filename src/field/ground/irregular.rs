//! The steps of a cell that is not a plain square: of another shape, near a fence, for a large agent,
//! or where a corner may be breakable.

use super::Ground;
use crate::{
    board::{
        BoardShape,
        grid::{self, Cell, Directions},
    },
    field::movement::CostTable,
};

/// Which cells are not plain squares.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Irregular {
    Nowhere,
    NearFences,
    Everywhere,
}

impl Irregular {
    pub(super) fn of(ground: &Ground) -> Self {
        let may_break_corners = ground.diagonal.is_some() && ground.movement.has_breakables();
        if ground.grid.shape() != BoardShape::Squares || ground.size > 1 || may_break_corners {
            Self::Everywhere
        } else if ground.fences.is_some() {
            Self::NearFences
        } else {
            Self::Nowhere
        }
    }
}

/// Whether steps leave a cell or enter it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    Out,
    In,
}

/// The neighbours of a cell, by direction.
#[derive(Default)]
pub(super) struct Around {
    /// Where there is a step, if the neighbour is passable.
    pub(super) open: Directions,
    pub(super) costs: [u8; 8],
    pub(super) fences: [u8; 8],
}

/// One less than a cost, wrapping. So impassable is the highest, and the worse of two is their `max`.
pub(in crate::field) type Hindrance = u8;

pub(in crate::field) const IMPASSABLE: Hindrance = Hindrance::MAX;

impl Ground<'_> {
    #[inline(always)]
    pub(super) fn is_irregular(&self, cell: Cell) -> bool {
        self.irregular != Irregular::Nowhere
            && (self.irregular == Irregular::Everywhere || self.is_near_fence(cell))
    }

    /// Whether a fence may matter to a step of `cell`. A large agent pays for fences as it does for
    /// tiles, since it stands across each one that it passes.
    #[inline(always)]
    pub(crate) fn is_near_fence(&self, cell: Cell) -> bool {
        self.fences.is_some_and(|fences| self.size == 1 && fences.is_near(cell))
    }

    #[inline]
    pub(super) fn fence(
        &self,
        costs: &CostTable,
        cell: Cell,
        direction: u8,
        way: Way,
    ) -> Hindrance {
        let fence = self.fences.and_then(|fences| match way {
            Way::Out => fences.leaving(cell, direction),
            Way::In => {
                fences.leaving(self.grid.neighbor(cell, direction), grid::opposite(direction))
            }
        });
        fence.map_or(0, |terrain| costs[terrain.index()].wrapping_sub(1))
    }

    #[inline(never)]
    pub(super) fn around(&self, cell: Cell, way: Way) -> Around {
        let (mut around, is_near_fence) = (Around::default(), self.is_near_fence(cell));
        let mut add = |direction: u8, fence: Hindrance| {
            if fence != IMPASSABLE {
                around.open |= 1 << direction;
                around.costs[usize::from(direction)] =
                    self.cost(self.grid.neighbor(cell, direction));
                around.fences[usize::from(direction)] = fence + 1;
            }
        };
        let fence = |costs, cell, direction| {
            if is_near_fence { self.fence(costs, cell, direction, way) } else { 0 }
        };
        for direction in grid::each(self.grid.sides(cell)) {
            add(direction, fence(self.costs, cell, direction));
        }
        if self.diagonal.is_none() {
            return around;
        }
        let intact = self.movement.intact_cost_table();
        let blocks = [0, 2, 4, 6].map(|side| {
            !self.corners.allow(false, false)
                && self.cost_by(intact, self.grid.neighbor(cell, side)) == 0
        });
        let by_way_of = |first: u8, second: u8| match blocks[usize::from(first / 2)] {
            true => IMPASSABLE,
            false => fence(intact, cell, first).max(fence(
                intact,
                self.grid.neighbor(cell, first),
                second,
            )),
        };
        for (side, next) in [(0, 2), (2, 4), (4, 6), (6, 0)] {
            let (one, other) = (by_way_of(side, next), by_way_of(next, side));
            add(
                side + 1,
                if self.corners.allow(true, false) { one.min(other) } else { one.max(other) },
            );
        }
        around
    }

    /// Those of the directions that are [always joined](Self::always_joined) in which fences bar the
    /// step out of `cell`, and those in which they bar the step in.
    pub(crate) fn barred(&self, cell: Cell) -> [Directions; 2] {
        if !self.is_near_fence(cell) {
            return [0; 2];
        }
        [Way::Out, Way::In].map(|way| self.always_joined(cell) & !self.around(cell, way).open)
    }
}
