//! What tells an agent which steps lead on. No body knows more of it than this.

use super::RouteGuide;
use crate::{
    board::{grid::Cell, spot::Spot},
    field::{
        distance::{FAR, Units},
        ground::Ground,
        guide::FieldGuide,
        steering::{self, Waypoint},
    },
};

#[derive(Clone)]
#[allow(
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

    /// The same, unless something has to be broken first.
    #[inline(always)]
    pub(crate) fn next_move(&self, cell: Cell) -> Option<Cell> {
        self.wished_cell(cell).filter(|&next| self.ground().breakable_in_way(cell, next).is_none())
    }

    /// Whether `cell` is no place for its agent to wait on.
    #[inline]
    pub(super) fn must_leave(&self, cell: Cell) -> bool {
        let may_stay = matches!(self, Self::Route(route) if route.manner.on_own_obstacle);
        !may_stay && !self.ground().is_passable(cell)
    }

    /// Whether there is such a step, with nothing to break.
    pub(super) fn can_move(&self, from: Cell, to: Cell) -> bool {
        let ground = self.ground();
        ground.step_cost(from, to).is_some() && ground.breakable_in_way(from, to).is_none()
    }

    /// Whether it is a route of which no tile may be left out.
    pub(super) fn is_exact(&self) -> bool {
        matches!(self, Self::Route(route) if route.manner.exact)
    }

    /// Whether its agent may settle behind those who are at its target.
    #[inline]
    pub(super) fn accepts_nearest(&self) -> bool {
        matches!(self, Self::Route(route) if route.manner.accepts_nearest)
    }

    /// Whether an agent would have arrived on `cell`, though this guide may not lead there.
    #[inline]
    pub(crate) fn is_target(&self, cell: Cell) -> bool {
        match self {
            Self::Field(field) => field.is_arrival(cell),
            Self::Route(route) => route.is_target(cell),
        }
    }

    /// Whether it leads anywhere from `cell`.
    #[inline]
    pub(crate) fn has_route(&self, cell: Cell) -> bool {
        match self {
            Self::Field(field) => field.distance(cell) < FAR || field.next_cell(cell).is_some(),
            Self::Route(route) => route.has_route(),
        }
    }

    /// What to head for from `spot`, for one who is not bound to tiles.
    #[inline]
    pub(crate) fn waypoint(&self, spot: Spot, radius: f32) -> Option<Waypoint> {
        match self {
            Self::Field(field) => steering::waypoint(field, spot, radius),
            Self::Route(route) => steering::waypoint(route, spot, radius),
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
