//! The tiles that a member stands on, and those that a step takes it over.

use bevy::prelude::*;

/// The tiles of an agent on `tile`, with both corners included.
#[inline]
pub(crate) fn area(tile: IVec2, size: u8) -> IRect {
    IRect { min: tile, max: tile.saturating_add(IVec2::splat((size.max(1) - 1).into())) }
}

#[inline]
pub(crate) fn overlap(one: IRect, other: IRect) -> bool {
    one.min.cmple(other.max).all() && other.min.cmple(one.max).all()
}

/// One step of a footprint.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub(crate) from: IRect,
    pub(crate) to: IRect,
}

impl Move {
    #[inline]
    pub(crate) fn new(from: IVec2, to: IVec2, size: u8) -> Self {
        Self { from: area(from, size), to: area(to, size) }
    }

    /// Where it ends and, unless it is by a far link, all that lies between.
    #[inline]
    pub(crate) fn with_corners(self) -> IRect {
        let is_short = self.from.min.chebyshev_distance(self.to.min) == 1;
        if is_short { self.from.union(self.to) } else { self.to }
    }

    /// What it needs to itself. A large footprint takes the corners of a diagonal too.
    #[inline]
    pub(super) fn swept(self) -> IRect {
        if self.from.min == self.from.max { self.to } else { self.with_corners() }
    }

    /// Whether it needs a tile of `area` that it was not on.
    #[inline]
    pub(super) fn enters(self, area: IRect) -> bool {
        self.gains(self.swept(), area)
    }

    /// The same, for an `area` whose corners cannot be cut.
    #[inline]
    pub(super) fn passes(self, area: IRect) -> bool {
        self.gains(self.with_corners(), area)
    }

    #[inline]
    fn gains(self, swept: IRect, area: IRect) -> bool {
        let was_on_it = || {
            self.from.contains(swept.min.max(area.min))
                && self.from.contains(swept.max.min(area.max))
        };
        overlap(swept, area) && !was_on_it()
    }

    /// Whether the two cannot be taken in one turn.
    pub(super) fn collides(self, other: Self) -> bool {
        let meet = self.enters(other.swept()) && other.enters(self.swept());
        let trade = self.enters(other.from) && other.enters(self.from);
        let cross = self.with_corners() == other.with_corners()
            && self.from.min.cmpne(self.to.min).all()
            && other.from.min.cmpne(other.to.min).all();
        self.enters(other.to) || other.enters(self.to) || meet || trade || cross
    }
}
