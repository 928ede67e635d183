//! What tells an agent which steps lead on. The planner knows no more of it than this.

use super::RouteGuide;
use crate::{
    board::grid::Cell,
    field::{distance::Units, ground::Ground, guide::FieldGuide},
};

#[derive(Clone)]
#[expect(
    clippy::large_enum_variant,
    reason = "a field is read for every agent, and a box is one more wait for memory"
)]
pub(crate) enum Guide<'a> {
    Field(FieldGuide<'a>),
    Route(RouteGuide<'a>),
}

impl<'a> Guide<'a> {
    #[inline(always)]
    pub(crate) fn ground(&self) -> &Ground<'a> {
        match self {
            Self::Field(field) => &field.ground,
            Self::Route(route) => route.ground,
        }
    }

    #[inline(always)]
    pub(crate) fn field(&self) -> Option<&FieldGuide<'a>> {
        match self {
            Self::Field(field) => Some(field),
            Self::Route(_) => None,
        }
    }

    /// How far there is to go from `cell`.
    #[inline(always)]
    pub(crate) fn distance(&self, cell: Cell) -> Units {
        match self {
            Self::Field(field) => field.distance(cell),
            Self::Route(route) => route.distance(cell),
        }
    }

    /// Where the best step from `cell` leads.
    #[inline(always)]
    pub(crate) fn next_cell(&self, cell: Cell) -> Option<Cell> {
        match self {
            Self::Field(field) => field.next_cell(cell),
            Self::Route(route) => route.next_cell(cell),
        }
    }

    /// Where an agent on `cell` wants to go: the best step, or any way off an impassable cell.
    #[inline(always)]
    pub(crate) fn wished_cell(&self, cell: Cell) -> Option<Cell> {
        match self {
            Self::Field(field) => field.wished_cell(cell),
            Self::Route(route) => route.wished_cell(cell),
        }
    }

    #[inline]
    pub(crate) fn is_arrival(&self, cell: Cell) -> bool {
        match self {
            Self::Field(field) => field.is_arrival(cell),
            Self::Route(route) => route.is_arrival(cell),
        }
    }

    /// See [`FieldGuide::is_mid_route`].
    #[inline(always)]
    pub(crate) fn is_mid_route(&self, cell: Cell) -> bool {
        self.field().is_some_and(|field| field.is_mid_route(cell))
    }

    /// See [`FieldGuide::equal_steps_down`].
    #[inline]
    pub(super) fn equal_steps_down(&self, cell: Cell, visit: impl FnMut(Cell)) -> bool {
        self.field().is_some_and(|field| field.equal_steps_down(cell, visit))
    }

    #[inline(always)]
    pub(crate) fn prefetch_steps(&self, cell: Cell) {
        if let Self::Field(field) = self {
            field.prefetch_steps(cell);
        }
    }
}
