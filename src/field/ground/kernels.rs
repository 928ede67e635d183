//! What fast kernels may assume about a [`Ground`].
//!
//! A kernel works out steps for itself, which is right only on some ground. So it takes one of
//! these types, which only `Ground` makes. Each is made from a pattern that names every field of
//! `Ground`: a new feature does not compile until someone has said whether the kernels can serve it.

use std::ops::Deref;

use super::{Ground, Irregular};
use crate::{
    board::{BoardShape, fence::Fences},
    field::{
        CornerRule,
        distance::{STRAIGHT, Units},
        movement::CostTable,
        tolls::Tolls,
    },
};

/// Ground whose terrain is the board's own. It may have any shape, size, fences, tolls and links.
#[derive(Clone, Copy)]
pub(in crate::field) struct Unpatched<'a>(Ground<'a>);

/// Squares that all cost 1 or are impassable, for agents of one tile, with nothing else to them.
#[derive(Clone, Copy)]
pub(in crate::field) struct UniformSquares<'a>(Unpatched<'a>);

impl<'a> Ground<'a> {
    #[inline]
    pub(in crate::field) fn as_unpatched(&self) -> Option<Unpatched<'a>> {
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
            fences: _,
            size: _,
            size_at_goals: _,
            irregular: _,
        } = self;
        (patch.span == 0).then_some(Unpatched(*self))
    }

    pub(in crate::field) fn as_uniform_squares(&self) -> Option<UniformSquares<'a>> {
        let Self {
            grid: _,
            board,
            movement,
            cells: _,
            costs,
            diagonal: _,
            corners: _,
            links,
            tolls,
            patch: _,
            fences: _,
            size: _,
            size_at_goals: _,
            irregular,
        } = self;
        let uniform = links.is_none()
            && tolls.is_none()
            && *irregular == Irregular::Nowhere
            && board
                .terrains_in_use()
                .all(|it| costs[it.index()] <= 1 && !movement.is_breakable(it));
        self.as_unpatched().filter(|_| uniform).map(UniformSquares)
    }
}

impl<'a> Unpatched<'a> {
    pub(in crate::field) fn cost_table(&self) -> &'a CostTable {
        self.0.costs
    }

    /// The costs that tell which tiles block a corner, if they are not the usual ones.
    pub(in crate::field) fn corner_cost_table(&self) -> Option<&'a CostTable> {
        let movement = self.0.movement;
        (self.0.diagonal.is_some() && movement.has_breakables())
            .then(|| movement.intact_cost_table())
    }

    pub(in crate::field) fn is_squares(&self) -> bool {
        self.0.grid.shape() == BoardShape::Squares
    }

    pub(in crate::field) fn fences(&self) -> Option<&'a Fences> {
        self.0.fences
    }

    /// The length of a diagonal step between squares, if there are any.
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
        let fences =
            self.0.board.fence_table().terrains_in_use().map(|it| self.0.costs[it.index()]);
        let terrain = Units::from(self.costs_in_use().chain(fences).max().unwrap_or(1));
        terrain * self.diagonal().unwrap_or(STRAIGHT) + self.tolls().map_or(0, Tolls::highest)
    }
}

impl<'a> Deref for Unpatched<'a> {
    type Target = Ground<'a>;

    #[inline(always)]
    fn deref(&self) -> &Ground<'a> {
        &self.0
    }
}

impl<'a> Deref for UniformSquares<'a> {
    type Target = Unpatched<'a>;

    #[inline(always)]
    fn deref(&self) -> &Unpatched<'a> {
        &self.0
    }
}
