//! What fast kernels may know about a [`Ground`].
//!
//! A kernel works out steps for itself. The one of windows serves every ground, and is tested against
//! its steps. The others are right only on [`UniformSquares`], which is made from a pattern that names
//! every field of `Ground`: a new feature does not compile until someone has said whether they serve it.

use std::ops::Deref;

use super::{Ground, Irregular};
use crate::{
    board::{BoardShape, Terrain, fence::Fences},
    field::{
        CornerRule,
        distance::{STRAIGHT, Units},
        movement::CostTable,
    },
};

/// Squares that all cost 1 or are impassable, for agents of one tile, with nothing else to them.
#[derive(Clone, Copy)]
pub(in crate::field) struct UniformSquares<'a>(Ground<'a>);

impl<'a> Ground<'a> {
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
            overlays,
            fences: _,
            size: _,
            size_at_goals: _,
            irregular,
        } = self;
        let is_plain =
            |terrain: Terrain| costs[terrain.index()] <= 1 && !movement.is_breakable(terrain);
        let is_uniform = links.is_none()
            && !overlays.has_tolls
            && !overlays.has_covers
            && *irregular == Irregular::Nowhere
            && board.terrains_in_use().all(is_plain);
        is_uniform.then_some(UniformSquares(*self))
    }

    pub(in crate::field) fn cost_table(&self) -> &'a CostTable {
        self.costs
    }

    /// The costs that tell which tiles block a corner, if they are not the usual ones.
    pub(in crate::field) fn corner_cost_table(&self) -> Option<&'a CostTable> {
        (self.diagonal.is_some() && self.movement.has_breakables())
            .then(|| self.movement.intact_cost_table())
    }

    pub(in crate::field) fn is_squares(&self) -> bool {
        self.grid.shape() == BoardShape::Squares
    }

    pub(in crate::field) fn fences(&self) -> Option<&'a Fences> {
        self.fences
    }

    /// The length of a diagonal step between squares, if there are any.
    #[inline(always)]
    pub(in crate::field) fn diagonal(&self) -> Option<Units> {
        self.diagonal
    }

    pub(in crate::field) fn corner_rule(&self) -> CornerRule {
        self.movement.corner_rule()
    }

    /// Whether a diagonal step may pass between two tiles, given whether each is passable.
    #[inline(always)]
    pub(in crate::field) fn allows_diagonal(&self, one: bool, other: bool) -> bool {
        self.corners.allow(one, other)
    }

    /// What the dearest fence that can be passed costs, or 0.
    pub(in crate::field) fn costliest_fence(&self) -> u8 {
        let terrains = self.fences.into_iter().flat_map(Fences::terrains_in_use);
        terrains.map(|terrain| self.costs[terrain.index()]).max().unwrap_or(0)
    }

    pub(in crate::field) fn longest_step(&self) -> Units {
        self.diagonal.unwrap_or(STRAIGHT)
    }
}

impl<'a> Deref for UniformSquares<'a> {
    type Target = Ground<'a>;

    #[inline(always)]
    fn deref(&self) -> &Ground<'a> {
        &self.0
    }
}
