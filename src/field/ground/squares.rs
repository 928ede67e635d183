//! What fast kernels may assume about a [`Ground`].
//!
//! A kernel works out steps for itself, which is right only on some ground. So it takes one of
//! these types, which only `Ground` makes. Each is made from a pattern that names every field of
//! `Ground`: a new feature does not compile until someone has said whether the kernels can serve it.

use std::ops::Deref;

use super::Ground;
use crate::{
    board::grid::Cell,
    field::{
        CornerRule,
        distance::{STRAIGHT, Units},
        tolls::Tolls,
    },
};

/// Square tiles, where a step between neighbours costs its length times the cost of the terrain
/// entered, plus any toll. There may be links too.
#[derive(Clone, Copy)]
pub(in crate::field) struct Squares<'a>(Ground<'a>);

/// [`Squares`] that all cost 1 or are impassable, with no tolls and no links.
#[derive(Clone, Copy)]
pub(in crate::field) struct UniformSquares<'a>(Squares<'a>);

impl<'a> Ground<'a> {
    #[inline]
    pub(in crate::field) fn as_squares(&self) -> Option<Squares<'a>> {
        let Self {
            grid: _,
            board: _,
            movement: _,
            cells: _,
            costs: _,
            diagonal: _,
            corners: _,
            links: _,
            tolls: _,
            patch,
        } = self;
        // Kernels read the board's own cells, which a patch would not be in.
        (patch.span == 0).then_some(Squares(*self))
    }

    pub(in crate::field) fn as_uniform_squares(&self) -> Option<UniformSquares<'a>> {
        let Self {
            grid: _,
            board,
            movement: _,
            cells: _,
            costs,
            diagonal: _,
            corners: _,
            links,
            tolls,
            patch: _,
        } = self;
        let uniform = links.is_none()
            && tolls.is_none()
            && board.terrains_in_use().all(|terrain| costs[terrain.index()] <= 1);
        self.as_squares().filter(|_| uniform).map(UniformSquares)
    }
}

impl Squares<'_> {
    /// The length of a diagonal step, if there are any.
    #[inline(always)]
    pub(in crate::field) fn diagonal(&self) -> Option<Units> {
        self.0.diagonal
    }

    pub(in crate::field) fn corner_rule(&self) -> CornerRule {
        self.0.movement.corner_rule()
    }

    /// Whether a diagonal step may pass between two tiles, given whether each is passable.
    #[inline(always)]
    pub(in crate::field) fn allows_diagonal(&self, one: bool, other: bool) -> bool {
        self.0.corners.allow(one, other)
    }

    pub(in crate::field) fn tolls(&self) -> Option<&Tolls> {
        self.0.tolls
    }

    /// No step between neighbours costs more than this.
    pub(in crate::field) fn costliest_step(&self) -> Units {
        let terrain = Units::from(self.costs_in_use().max().unwrap_or(1));
        terrain * self.diagonal().unwrap_or(STRAIGHT) + self.tolls().map_or(0, Tolls::highest)
    }

    #[inline(always)]
    pub(in crate::field) fn toll(&self, cell: Cell) -> Units {
        self.0.toll(cell)
    }
}

impl<'a> Deref for Squares<'a> {
    type Target = Ground<'a>;

    #[inline(always)]
    fn deref(&self) -> &Ground<'a> {
        &self.0
    }
}

impl<'a> Deref for UniformSquares<'a> {
    type Target = Squares<'a>;

    #[inline(always)]
    fn deref(&self) -> &Squares<'a> {
        &self.0
    }
}
