//! Where something that is not bound to tiles should head for: the furthest place on its route that
//! it can reach in a straight line for no more than the route costs.

use bevy::prelude::*;

use super::{
    distance::{FAR, STRAIGHT, Units},
    goals,
    ground::Ground,
    guide::FieldGuide,
};
use crate::board::{grid::Cell, spot::Spot};

/// How many steps of a route are looked along.
const LOOKAHEAD: usize = 16;

/// A field or a route, as steering needs it.
pub(crate) trait Steerable {
    fn ground(&self) -> &Ground<'_>;
    fn distance(&self, cell: Cell) -> Units;
    /// Where an agent on `cell` wants to step.
    fn step(&self, cell: Cell) -> Option<Cell>;
    fn shortcuts(&self) -> Shortcuts;

    /// The end of the route from `spot`, if that can be headed for as if in the open.
    fn end_in_the_open(&self, _spot: Spot, _radius: f32) -> Option<IVec2> {
        None
    }
}

/// Which tiles off its route a mover may cut across.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shortcuts {
    None,
    /// Those that are nearer than its own, which is what makes sure that it arrives.
    Nearer,
    Any,
}

/// The middle of a tile to head for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Waypoint {
    pub(crate) tile: IVec2,
    pub(crate) then: Then,
    /// That of the tile that it was chosen from.
    pub(crate) distance: Units,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Then {
    GoOn,
    /// The route ends here, or something has to be broken first.
    Stop,
    /// By a link, or through a diagonal gap that has no width.
    JumpTo(IVec2),
}

/// `None` if there is no route from `spot`, which is on the board.
pub(crate) fn waypoint(guide: &impl Steerable, spot: Spot, radius: f32) -> Option<Waypoint> {
    let ground = guide.ground();
    let cell = ground.grid.cell_within(spot.tile);
    let stop = Waypoint { tile: spot.tile, then: Then::Stop, distance: guide.distance(cell) };
    let Some(next) = guide.step(cell) else { return (stop.distance < FAR).then_some(stop) };
    if ground.breakable_in_way(cell, next).is_some() {
        return Some(stop);
    }
    let jump = Waypoint { then: Then::JumpTo(ground.grid.tile(next)), ..stop };
    if ground.is_by_link(cell, next) {
        return Some(jump);
    }
    let tile = (guide.end_in_the_open(spot, radius))
        .or_else(|| furthest_in_line(guide, spot, next, radius))
        .or_else(|| way_to_neighbor(guide, spot.tile, ground.grid.tile(next)));
    Some(tile.map_or(jump, |tile| Waypoint { tile, then: Then::GoOn, ..stop }))
}

fn furthest_in_line(guide: &impl Steerable, spot: Spot, first: Cell, radius: f32) -> Option<IVec2> {
    let (ground, shortcuts) = (guide.ground(), guide.shortcuts());
    if shortcuts == Shortcuts::None {
        return None;
    }
    let (cost, mut route, mut count) = (ground.cost(first), [first; LOOKAHEAD], 1);
    while count < LOOKAHEAD
        && let Some(next) = guide.step(route[count - 1])
        && ground.cost(next) == cost
        && !ground.is_by_link(route[count - 1], next)
    {
        (route[count], count) = (next, count + 1);
    }
    let here = guide.distance(ground.grid.cell_within(spot.tile));
    let may_cross = |cell, its_cost| {
        its_cost <= cost && (shortcuts == Shortcuts::Any || guide.distance(cell) < here)
    };
    let lengths = std::iter::successors(Some(count), |&steps| (steps > 1).then_some(steps / 2));
    lengths.map(|steps| ground.grid.tile(route[steps - 1])).find(|&tile| {
        shortcut(ground, spot, Spot::middle_of(tile), radius)
            .all(|entered| entered.is_some_and(|(cell, its_cost)| may_cross(cell, its_cost)))
    })
}

/// Whether a line crosses nothing that is dearer than the tiles at its ends.
pub(crate) fn is_clear(ground: &Ground, from: Spot, to: Spot, radius: f32) -> bool {
    let cost = |spot: Spot| ground.cost(ground.grid.cell_within(spot.tile));
    let dearest = cost(from).max(cost(to));
    shortcut(ground, from, to, radius)
        .all(|entered| entered.is_some_and(|(_, cost)| cost <= dearest))
}

/// As [`Ground::line`], but tolls and ledges are in the way too. Those are left to the route's own steps.
#[inline]
fn shortcut(
    ground: &Ground,
    from: Spot,
    to: Spot,
    radius: f32,
) -> impl Iterator<Item = Option<(Cell, u8)>> {
    let mut last = ground.grid.cell_within(from.tile);
    ground.line(from, to, radius).map(move |entered| {
        let (cell, _) = entered?;
        let before = std::mem::replace(&mut last, cell);
        let is_ledge = ground.is_near_fence(before)
            && ground.open_side_to(ground.grid.tile(cell), ground.grid.tile(before)).is_none();
        entered.filter(|_| ground.toll(cell) == 0 && !is_ledge)
    })
}

/// What to head for to get from `from` to `to`, which is one step on. `None` if no sides lead there.
fn way_to_neighbor(guide: &impl Steerable, from: IVec2, to: IVec2) -> Option<IVec2> {
    let ground = guide.ground();
    if ground.open_side_to(from, to).is_some() {
        return Some(to);
    }
    let cell = |tile| ground.grid.cell_within(tile);
    let distance = |&tile: &IVec2| guide.distance(cell(tile));
    let sides =
        ground.grid.shape().neighbors(from).filter(|&it| ground.open_side_to(from, it).is_some());
    // Where diagonals cost no more, two tiles could each send it by way of the other.
    let is_as_good = |tile: &IVec2| {
        ground
            .step_cost(cell(from), cell(*tile))
            .is_some_and(|cost| distance(tile) + cost <= distance(&from))
    };
    if guide.shortcuts() == Shortcuts::Nearer
        && let Some(tile) = sides.clone().find(is_as_good)
    {
        return Some(tile);
    }
    let round = sides.filter(|&tile| ground.open_side_to(tile, to).is_some());
    let is_open = round.clone().count() == 2 && !ground.is_near_fence(cell(from));
    // Before a dear fence, the best step of a tile on the way round may be back.
    let leads_on = |tile: &IVec2| {
        distance(tile) < distance(&from) || guide.step(cell(*tile)) == Some(cell(to))
    };
    if is_open { Some(to) } else { round.filter(leads_on).min_by_key(distance) }
}

impl Steerable for FieldGuide<'_> {
    fn ground(&self) -> &Ground<'_> {
        &self.ground
    }

    #[inline]
    fn distance(&self, cell: Cell) -> Units {
        FieldGuide::distance(self, cell)
    }

    #[inline]
    fn step(&self, cell: Cell) -> Option<Cell> {
        self.wished_cell(cell)
    }

    fn shortcuts(&self) -> Shortcuts {
        Shortcuts::Nearer
    }

    fn end_in_the_open(&self, spot: Spot, radius: f32) -> Option<IVec2> {
        let (ground, goal) =
            (&self.ground, self.goal_to_aim_at(spot.tile).filter(|_| !self.is_flight)?);
        let end = spot.tile.clamp(goal.tile() - i32::from(ground.size() - 1), goal.tile());
        let cell = ground.grid.cell_within(spot.tile);
        let (cost, mut left) = (ground.cost(cell), FieldGuide::distance(self, cell));
        let open = ground.open_distance(spot.tile, end) * Units::from(cost) + goals::bias(&goal);
        let spared = if goal.goal().is_adjacent() { 2 * STRAIGHT * Units::from(cost) } else { 0 };
        if !(open - spared..=open).contains(&left) {
            return None;
        }
        for entered in shortcut(ground, spot, Spot::middle_of(end), radius).take(LOOKAHEAD) {
            let (cell, _) = entered.filter(|&(_, its_cost)| its_cost <= cost)?;
            left = Some(FieldGuide::distance(self, cell)).filter(|&there| there <= left)?;
            if self.is_arrival(cell) {
                break;
            }
        }
        Some(end)
    }
}
