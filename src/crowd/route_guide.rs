//! A route standing in for a field: distances on the route, and for a few steps round the agent
//! those of the best way back onto it (Chen, Harabor, Li and Stuckey, 2024).

use std::sync::OnceLock;

use bevy::prelude::*;

use super::Itinerary;
use crate::{
    board::grid::Cell,
    field::{
        Goal, Reach,
        distance::{FAR, Units},
        goals::Goals,
        ground::{Ground, Step},
        search::{self, Direction, Lent},
        steering::{Shortcuts, Steerable},
    },
};

/// How far from the agent, along each axis, tiles off the route have distances.
const RADIUS: i32 = 4;
const SIDE: usize = 2 * RADIUS as usize + 1;
/// In steps.
const LONGEST_WAY_BACK: usize = 2;
/// How many of the route's next tiles a way back may end on.
const NEAR_STEPS: usize = 8;
/// How many of them have distances.
const FAR_STEPS: usize = 260;

/// With fewer steps than this left, a new route costs no more than a way back onto the old.
pub(crate) const LAST_STRETCH: usize = 8;

/// How an itinerary is to be followed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Manner {
    /// Finishing it is an arrival.
    pub(crate) arrives: bool,
    /// No tile may be left out.
    pub(crate) exact: bool,
    /// It goes round something that the ground does not have, so no corner of it may be cut.
    pub(crate) goes_round: bool,
    pub(crate) on_own_obstacle: bool,
    pub(crate) accepts_nearest: bool,
    /// What it leads to, if other tiles than its last may count too.
    pub(crate) target: Option<TargetArea>,
}

/// The tiles within reach of a rectangle.
#[derive(Clone, Copy)]
pub(crate) struct TargetArea {
    pub(crate) tiles: IRect,
    pub(crate) reach: Reach,
}

#[derive(Clone)]
pub(crate) struct RouteGuide<'a> {
    pub(crate) ground: &'a Ground<'a>,
    itinerary: &'a Itinerary,
    pub(super) manner: Manner,
    /// Most agents meet nobody in a turn, and never need it.
    near: OnceLock<Box<[Units; SIDE * SIDE]>>,
    goals: OnceLock<Box<Goals>>,
}

impl<'a> RouteGuide<'a> {
    #[inline]
    pub(crate) fn new(ground: &'a Ground<'a>, itinerary: &'a Itinerary, manner: Manner) -> Self {
        Self { ground, itinerary, manner, near: OnceLock::new(), goals: OnceLock::new() }
    }

    #[inline]
    pub(crate) fn has_route(&self) -> bool {
        !self.itinerary.is_empty()
    }

    /// How many steps on `cell` is, if it is on the route.
    #[inline]
    fn steps_to(&self, cell: Cell) -> Option<usize> {
        self.steps_near(self.ground.grid.tile(cell), 0, FAR_STEPS).next().map(|(steps, _)| steps)
    }

    /// Those of the route's first `count` tiles that are within `radius` of `middle`, with how many steps on.
    #[inline]
    fn steps_near(
        &self,
        middle: IVec2,
        radius: u32,
        count: usize,
    ) -> impl Iterator<Item = (usize, IVec2)> {
        let mut next = 0;
        std::iter::from_fn(move || {
            loop {
                let steps = next;
                let tile = self.itinerary.tile(steps).filter(|_| steps < count)?;
                let gap = tile.chebyshev_distance(middle).saturating_sub(radius) as usize;
                // Only a link gets nearer by more than a tile in a step.
                next += if self.ground.has_links() { 1 } else { gap.max(1) };
                if gap == 0 {
                    return Some((steps, tile));
                }
            }
        })
    }

    #[inline]
    fn near_index(&self, tile: IVec2) -> Option<usize> {
        let offset = (tile - self.itinerary.tile(0)? + RADIUS).as_uvec2();
        (offset.max_element() < SIDE as u32).then(|| offset.y as usize * SIDE + offset.x as usize)
    }

    pub(crate) fn distance(&self, cell: Cell) -> Units {
        let tile = self.ground.grid.tile(cell);
        let on_route = |steps| self.itinerary.left(steps).unwrap_or(FAR);
        if let Some(steps) = self.itinerary.tiles().take(2).position(|other| other == tile) {
            return on_route(steps);
        }
        let near =
            self.near_index(tile).map(|index| self.near.get_or_init(|| self.find_near())[index]);
        near.filter(|&near| near < FAR).unwrap_or_else(|| self.steps_to(cell).map_or(FAR, on_route))
    }

    /// The route's own tiles keep their distances, since it may be long on purpose.
    #[inline(never)]
    fn find_near(&self) -> Box<[Units; SIDE * SIDE]> {
        let (mut near, mut on_route) = (Box::new([FAR; SIDE * SIDE]), 0_u128);
        let (mut reached, mut next) = (Vec::with_capacity(SIDE * SIDE), 0);
        let count = if self.manner.exact { 2 } else { FAR_STEPS };
        for (steps, tile) in
            self.steps_near(self.itinerary.tile(0).unwrap_or_default(), RADIUS as u32, count)
        {
            if let Some(index) = self.near_index(tile).filter(|&index| near[index] == FAR) {
                (near[index], on_route) =
                    (self.itinerary.left(steps).unwrap_or(FAR), on_route | 1 << index);
                reached.extend((steps < NEAR_STEPS).then_some((tile, index)));
            }
        }
        for _ in 0..LONGEST_WAY_BACK {
            for at in std::mem::replace(&mut next, reached.len())..next {
                let (tile, from) = reached[at];
                self.ground.steps_into(self.ground.grid.cell_within(tile), |step| {
                    let tile = step
                        .offset()
                        .map_or_else(|| self.ground.grid.tile(step.cell), |offset| tile + offset);
                    let Some(index) =
                        self.near_index(tile).filter(|index| on_route >> index & 1 == 0)
                    else {
                        return;
                    };
                    if near[index] == FAR {
                        reached.push((tile, index));
                    }
                    near[index] = near[index].min(near[from] + step.cost);
                });
            }
        }
        near
    }

    /// Where the route leads from `cell`, if that is on it.
    #[inline]
    pub(crate) fn next_cell(&self, cell: Cell) -> Option<Cell> {
        self.ground.grid.cell(self.itinerary.tile(self.steps_to(cell)? + 1)?)
    }

    /// The first step of the best way back onto the route.
    fn step_back(&self, cell: Cell) -> Option<Step> {
        let (mut best, here) = (None, self.distance(cell));
        self.ground.steps_from(cell, |step| {
            let there = self.distance(step.cell);
            let offer = (there < here).then_some(((there + step.cost, there, step.cell), step));
            best = best.into_iter().chain(offer).min_by_key(|&(rank, _)| rank);
        });
        best.map(|(_, step)| step)
    }

    /// With no route, an agent still steps off an impassable cell, unless that is its own doing.
    #[inline]
    pub(crate) fn wished_cell(&self, cell: Cell) -> Option<Cell> {
        let must_leave = self.itinerary.is_empty() && !self.manner.on_own_obstacle;
        if must_leave { self.ground.way_off(cell) } else { self.next_cell(cell) }
    }

    #[inline]
    pub(crate) fn is_arrival(&self, cell: Cell) -> bool {
        let steps = self.itinerary.steps();
        self.manner.arrives && steps <= FAR_STEPS && self.steps_to(cell) == Some(steps)
    }

    pub(super) fn is_on_last_stretch(&self) -> bool {
        self.itinerary.steps() < LAST_STRETCH
    }

    /// Whether `cell` is its end, or counts as much.
    pub(super) fn is_target(&self, cell: Cell) -> bool {
        let grid = self.ground.grid;
        if !self.manner.arrives || self.itinerary.steps() > FAR_STEPS {
            return false;
        }
        let is_end = self.itinerary.tiles().next_back() == Some(grid.tile(cell));
        let is_one_cell = |area: TargetArea| {
            area.reach == Reach::steps(0)
                && area.tiles.min == area.tiles.max
                && self.ground.size() == 1
        };
        if self.manner.target.is_none_or(is_one_cell) {
            return is_end;
        }
        is_end || self.goals().is_some_and(|goals| goals.best_at(self.ground, cell).is_some())
    }

    fn goals(&self) -> Option<&Goals> {
        let TargetArea { tiles, reach } = self.manner.target?;
        Some(self.goals.get_or_init(|| {
            let goal = Goal::default().within(reach);
            let list = Vec::from_iter(self.ground.grid.tiles_in(tiles).map(|tile| goal.at(tile)));
            Box::new(Goals::on(self.ground, &list))
        }))
    }

    /// Lends `read` the distances of all cells that are at most `limit` from its target, whichever
    /// side they are on. Returns whether it did.
    pub(super) fn round_target(&self, limit: Units, read: &mut dyn FnMut(&Lent)) -> bool {
        let Some(goals) = self.goals().filter(|_| self.manner.arrives) else { return false };
        let mut seeds = Vec::new();
        goals.seeds(self.ground, &mut |cell, _| seeds.push(cell));
        search::around(self.ground, &seeds, Direction::ToSeeds, limit, read).is_some()
    }
}

impl Steerable for RouteGuide<'_> {
    fn ground(&self) -> &Ground<'_> {
        self.ground
    }

    fn distance(&self, cell: Cell) -> Units {
        RouteGuide::distance(self, cell)
    }

    fn step(&self, cell: Cell) -> Option<Cell> {
        let is_off_route = self.has_route() && self.steps_to(cell).is_none();
        if is_off_route {
            self.step_back(cell).map(|step| step.cell)
        } else {
            self.wished_cell(cell)
        }
    }

    fn shortcuts(&self) -> Shortcuts {
        if self.manner.exact || self.manner.goes_round { Shortcuts::None } else { Shortcuts::Any }
    }
}

impl Itinerary {
    /// Starts it from `tile`, which an agent has stepped aside to, by the best way back onto it.
    /// Returns `false` if there is none nearby.
    pub(crate) fn rejoin_from(&mut self, ground: &Ground, tile: IVec2) -> bool {
        let guide = RouteGuide::new(ground, self, Manner::default());
        let (Some(mut cell), mut way) = (ground.grid.cell(tile), Vec::new()) else { return false };
        let steps = loop {
            if let Some(steps) = guide.steps_to(cell) {
                break steps;
            }
            let Some(Step { cell: next, cost, .. }) = guide.step_back(cell) else { return false };
            way.push((ground.grid.tile(std::mem::replace(&mut cell, next)), cost));
        };
        let mut left = self.left(steps).unwrap_or(0);
        for (_, cost) in way.iter_mut().rev() {
            left += *cost;
            *cost = left;
        }
        self.rejoin(steps, way.into_iter());
        true
    }
}
