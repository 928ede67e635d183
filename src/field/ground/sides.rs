//! The ground as a circle sees it, which moves freely and so passes only from side to side.

use bevy::prelude::*;

use super::{
    Ground, Step,
    irregular::{IMPASSABLE, Way},
};
use crate::board::{
    grid::{self, Cell},
    spot::{Crossing, Spot},
};

impl Ground<'_> {
    /// The cell past `side` of `tile`, if it can be entered from there, and what that costs.
    #[inline]
    fn past_side(&self, tile: IVec2, side: usize) -> Option<(Cell, u8)> {
        let (cell, direction) =
            (self.grid.cell_within(tile), grid::direction(self.grid.shape().step(tile, side))?);
        let next = self.grid.neighbor(cell, direction);
        let fence = if self.is_near_fence(cell) {
            self.fence(self.costs, cell, direction, Way::Out)
        } else {
            0
        };
        let worst = self.cost(next).wrapping_sub(1).max(fence);
        (worst != IMPASSABLE && self.breakable_in_way(cell, next).is_none())
            .then(|| (next, worst + 1))
    }

    /// Whether the tile past `side` of `tile`, which is on the board, can be entered from there.
    #[inline]
    pub(crate) fn is_side_open(&self, tile: IVec2, side: usize) -> bool {
        self.past_side(tile, side).is_some()
    }

    /// The side of `from` that `to` is past, if that is open.
    pub(crate) fn open_side_to(&self, from: IVec2, to: IVec2) -> Option<usize> {
        let side = self.grid.shape().neighbors(from).position(|tile| tile == to)?;
        self.is_side_open(from, side).then_some(side)
    }

    /// How much dearer a fence makes the way from `from` into `to`, which is next to it, than that tile is.
    pub(crate) fn cost_of_fence(&self, from: IVec2, to: IVec2) -> u8 {
        let shape = self.grid.shape();
        let past =
            |from, to| self.past_side(from, shape.neighbors(from).position(|tile| tile == to)?);
        let by_corner = |corner| Some(past(from, corner)?.1.max(past(corner, to)?.1));
        let cost = match past(from, to) {
            Some((_, cost)) => Some(cost),
            None => shape.neighbors(from).filter_map(by_corner).min(),
        };
        cost.unwrap_or(0).saturating_sub(self.cost(self.grid.cell_within(to)))
    }

    /// Whether `side` of `tile` is open, and cannot be come back through.
    #[inline]
    pub(crate) fn is_ledge(&self, tile: IVec2, side: usize) -> bool {
        let shape = self.grid.shape();
        let cell = self.grid.cell_within(tile);
        let back = shape.turned(side, shape.side_count() as isize / 2);
        self.is_near_fence(cell)
            && self.is_passable(cell)
            && self.is_side_open(tile, side)
            && !self.is_side_open(tile + shape.step(tile, side), back)
    }

    /// Whether nothing is closed anywhere round `tile`. It may miss that, and is quick.
    #[inline]
    pub(crate) fn is_in_the_open(&self, tile: IVec2) -> bool {
        let cell = self.grid.cell_within(tile);
        let intact = self.movement.intact_cost_table();
        let is_open = |direction| self.cost_by(intact, self.grid.neighbor(cell, direction)) != 0;
        !self.is_near_fence(cell) && (0..8).all(is_open)
    }

    /// Whether anything closed meets at the corner between `side` of `tile` and the next.
    #[inline]
    pub(crate) fn is_corner_closed(&self, tile: IVec2, side: usize) -> bool {
        let shape = self.grid.shape();
        let (next, turns) = (shape.turned(side, 1), shape.side_count() as isize / 2 - 1);
        let leads_round = |side, turns| {
            self.is_side_open(tile, side)
                && self.is_side_open(tile + shape.step(tile, side), shape.turned(side, turns))
        };
        !(leads_round(side, turns) && leads_round(next, -turns))
    }

    /// Whether the cheapest step from `from` to `to` is a link.
    pub(crate) fn is_by_link(&self, from: Cell, to: Cell) -> bool {
        let mut is_by_link = false;
        self.links_from(from, |Step { cell, cost, .. }| {
            is_by_link |= cell == to && self.step_cost(from, to) == Some(cost);
        });
        is_by_link
    }

    /// For each tile that a circle enters on the straight line between two spots: its cell and what
    /// entering it costs, or `None` if something closed is in the way. Read no further than that.
    #[inline]
    pub(crate) fn line(
        &self,
        from: Spot,
        to: Spot,
        radius: f32,
    ) -> impl Iterator<Item = Option<(Cell, u8)>> {
        let shape = self.grid.shape();
        let along = from.to(to, shape);
        let (direction, length) = along.as_vec2().normalize_and_length();
        shape.crossings(from.tile, from.offset.as_dvec2(), along).map(
            move |Crossing { from: tile, side, .. }| {
                let middle = from.to(Spot::middle_of(tile), shape).as_vec2();
                let is_grazed = |side: usize| {
                    let corner = middle + shape.corner(side);
                    let nearest = direction * corner.dot(direction).clamp(0.0, length);
                    corner.distance_squared(nearest) < radius * radius
                        && self.is_corner_closed(tile, side)
                };
                self.past_side(tile, side)
                    .filter(|_| !is_grazed(side) && !is_grazed(shape.turned(side, -1)))
            },
        )
    }
}
