//! What tells an agent which steps lead on. The planner knows no more of it than this.

use bevy::prelude::*;

use crate::{
    board::grid::Cell,
    field::{distance::Units, ground::Ground, guide::FieldGuide},
};

pub(crate) enum Guide<'a> {
    Field(FieldGuide<'a>),
}

impl<'a> Guide<'a> {
    #[inline(always)]
    pub(crate) fn ground(&self) -> &Ground<'a> {
        let Self::Field(field) = self;
        &field.ground
    }

    #[inline(always)]
    pub(crate) fn field(&self) -> Option<&FieldGuide<'a>> {
        let Self::Field(field) = self;
        Some(field)
    }

    /// As [`Self::wished_cell`], for one who has the `tile` of `cell` at hand.
    #[inline(always)]
    pub(crate) fn wished_tile(&self, cell: Cell, tile: IVec2) -> Option<IVec2> {
        let Self::Field(field) = self;
        field.wished_tile(cell, tile)
    }

    /// How far there is to go from `cell`.
    #[inline(always)]
    pub(crate) fn distance(&self, cell: Cell) -> Units {
        let Self::Field(field) = self;
        field.distance(cell)
    }

    /// Where the best step from `cell` leads.
    #[inline(always)]
    pub(crate) fn next_cell(&self, cell: Cell) -> Option<Cell> {
        let Self::Field(field) = self;
        field.next_cell(cell)
    }

    /// Where an agent on `cell` wants to go: the best step, or a way off an impassable cell.
    #[inline(always)]
    pub(crate) fn wished_cell(&self, cell: Cell) -> Option<Cell> {
        let Self::Field(field) = self;
        field.wished_cell(cell)
    }

    #[inline]
    pub(crate) fn is_arrival(&self, cell: Cell) -> bool {
        let Self::Field(field) = self;
        field.is_arrival(cell)
    }

    /// See [`FieldGuide::is_mid_route`].
    #[inline(always)]
    pub(crate) fn is_mid_route(&self, cell: Cell) -> bool {
        let Self::Field(field) = self;
        field.is_mid_route(cell)
    }

    /// See [`FieldGuide::equal_steps_down`].
    #[inline]
    pub(super) fn equal_steps_down(&self, cell: Cell, visit: impl FnMut(Cell)) -> bool {
        let Self::Field(field) = self;
        field.equal_steps_down(cell, visit)
    }

    #[inline(always)]
    pub(crate) fn prefetch_steps(&self, cell: Cell) {
        let Self::Field(field) = self;
        field.prefetch_steps(cell);
    }
}
