//! How short a route between a rectangle and any cell can be at best, so that a search for it can leave windows out.

use bevy::prelude::*;
use fearless_simd::prelude::*;

use super::square::{Row, Square};
use crate::{
    board::grid::{Grid, PITCH, WINDOW},
    field::{
        distance::{FAR, STRAIGHT, Units},
        ground::Ground,
    },
};

/// The estimates of the cells in one window differ by less than 16 bits up to this cost.
const MOST_COST: u8 = 12;
/// Links on one storey whose far ends are told apart. Any later one could lead anywhere.
const MOST_EXITS: usize = 32;

/// Where a link ends, and a bound on the distance to there by way of that link.
#[derive(Clone, Copy)]
struct Exit {
    position: IVec2,
    distance: Units,
}

#[derive(Clone, Copy)]
struct Untaken {
    entry: IVec2,
    cost: Units,
    exit: Exit,
}

/// Longer than any route, with room to add to it.
const NO_WAY: Units = FAR / 2;

/// Positions count the padding.
#[derive(Clone)]
pub(super) struct Estimate {
    grid: Grid,
    area: IRect,
    /// The least that a straight step costs, and what a diagonal saves beside two of them.
    straight: Units,
    saving: Units,
    /// 1 for the axis along which only every other step can be a diagonal, as on hexagons.
    halved: IVec2,
    /// For each storey, those that are sooner than walking from another.
    exits: Vec<Vec<Exit>>,
    /// No route that takes a link whose exit is not listed is shorter than this.
    by_other_links: Units,
}

impl Estimate {
    /// Until [`Self::study_links`] is called, any link may lead anywhere.
    pub(super) fn new(ground: &Ground, area: IRect) -> Self {
        let cheapest = Units::from(ground.costs_in_use().min().unwrap_or(1).min(MOST_COST));
        let (shape, is_staggered) = (ground.grid.shape(), !ground.is_squares());
        let diagonal = ground.diagonal().or(is_staggered.then_some(STRAIGHT));
        Self {
            halved: shape.upright(IVec2::Y) * i32::from(is_staggered),
            grid: ground.grid,
            area,
            straight: cheapest * STRAIGHT,
            saving: diagonal.map_or(0, |diagonal| cheapest * (2 * STRAIGHT - diagonal)),
            exits: Vec::new(),
            by_other_links: if ground.has_links() { 0 } else { FAR },
        }
    }

    /// Finds the links that can be reached soonest, by Dijkstra's algorithm as if there were no
    /// walls. It takes time for every link of the board. Routes that are `outward` end in the area.
    pub(super) fn study_links(&mut self, ground: &Ground, outward: bool) {
        let storeys = ground.grid.storeys().len();
        let position = |cell| ground.grid.padded_position(cell);
        let mut untaken = vec![Vec::new(); storeys];
        for (from, end) in ground.links().into_iter().flat_map(|links| links.directed()) {
            let [entry, exit] =
                if outward { [end.far_cell, from] } else { [from, end.far_cell] }.map(position);
            let cost = STRAIGHT * Units::from(end.cost);
            let exit = Exit { position: exit, distance: self.to_area(entry, entry) + cost };
            untaken[self.storey(entry)].push(Untaken { entry, cost, exit });
        }

        self.exits = vec![Vec::new(); storeys];
        self.by_other_links = FAR;
        let soonest =
            |links: &[Untaken]| links.iter().map(|link| link.exit.distance).min().unwrap_or(FAR);
        let mut soonest_by_storey: Vec<_> = untaken.iter().map(|links| soonest(links)).collect();
        for taken in 0.. {
            let Some((from, &distance)) =
                soonest_by_storey.iter().enumerate().min_by_key(|(_, distance)| **distance)
            else {
                break;
            };
            let Some(index) = untaken[from].iter().position(|link| link.exit.distance == distance)
            else {
                break;
            };
            if distance >= NO_WAY || taken == MOST_EXITS * storeys {
                return self.by_other_links = distance;
            }

            let exit = untaken[from].swap_remove(index).exit;
            let to = self.storey(exit.position);
            let on_foot = |other: &Exit| other.distance + self.walk(exit.position - other.position);
            let without = self.exits[to]
                .iter()
                .map(on_foot)
                .fold(self.to_area(exit.position, exit.position), Units::min);
            if distance < without {
                self.exits[to].push(exit);
                for link in &mut untaken[to] {
                    let by_exit = distance + self.walk(link.entry - exit.position) + link.cost;
                    link.exit.distance = link.exit.distance.min(by_exit);
                }
            }
            [from, to]
                .into_iter()
                .for_each(|storey| soonest_by_storey[storey] = soonest(&untaken[storey]));
        }
    }

    #[inline(always)]
    fn storey(&self, position: IVec2) -> usize {
        self.grid.storey_index_of_row(position.y) as usize
    }

    /// A bound for the routes that take no link between the area and the rectangle from `min` to `max`.
    #[inline(always)]
    fn to_area(&self, min: IVec2, max: IVec2) -> Units {
        let from = min.clamp(self.area.min, self.area.max);
        if self.storey(min) == self.storey(from) {
            self.walk(from.clamp(min, max) - from)
        } else {
            NO_WAY
        }
    }

    #[inline(always)]
    fn walk(&self, offset: IVec2) -> Units {
        let offset = offset.abs();
        self.straight * Units::from(offset.element_sum())
            - self.saving * Units::from(((offset + self.halved) >> self.halved).min_element())
    }

    #[inline(always)]
    fn walk_to_window(&self, from: IVec2, corner: IVec2) -> Units {
        self.walk(from.clamp(corner, corner + PITCH) - from)
    }

    /// A bound for the routes to the window at `corner` that take no link.
    #[inline(always)]
    pub(super) fn on_foot(&self, corner: IVec2) -> Units {
        self.to_area(corner, corner + PITCH)
    }

    /// A bound for the routes to the window at `corner` that take a link.
    #[inline(always)]
    pub(super) fn by_link(&self, corner: IVec2) -> Units {
        let exits = self.exits.get(self.storey(corner)).into_iter().flatten();
        let each = exits.map(|exit| exit.distance + self.walk_to_window(exit.position, corner));
        each.fold(self.by_other_links, Units::min)
    }

    /// Lowers the `nearness` of each cell of the window at `corner` by as much as its own bound on
    /// foot is above the window's.
    #[inline(always)]
    pub(super) fn discount<S: Simd>(&self, simd: S, corner: IVec2, nearness: &mut Square<S>) {
        const COLUMNS: [i16; WINDOW] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        let (min, max) = (self.area.min - corner, self.area.max - corner);
        let columns = fearless_simd::i16x16::load_array(simd, COLUMNS);
        let across: Row<S> =
            (columns - columns.max(min.x as i16).min(max.x as i16)).abs().bitcast();
        // These wrap, but the difference from the window's bound is small.
        let (straight, saving) = (self.straight as u16, self.saving as u16);
        let first = across * straight - self.on_foot(corner) as u16;
        let halved = self.halved.as_uvec2();
        let diagonals_across = (across + halved.x as u16) >> halved.x;
        for (y, row) in (0..).zip(nearness) {
            let along = (min.y - y).max(y - max.y).max(0) as u16;
            let diagonals = diagonals_across.min((along + halved.y as u16) >> halved.y);
            *row = row.saturating_sub(first + along.wrapping_mul(straight) - diagonals * saving);
        }
    }
}
