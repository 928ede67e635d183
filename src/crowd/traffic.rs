//! Routes that allow for other routes, above all for opposed ones in narrow places.
//!
//! This follows Chen, Harabor, Li and Stuckey, "Traffic Flow Optimisation for Lifelong Multi-Agent
//! Path Finding" (2024): a step costs more for each route that takes it the other way, and a little
//! more for each that passes its tile.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::{platform::collections::HashMap, prelude::*};

use super::Itinerary;
use crate::{
    board::grid::{Cell, Grid},
    field::{
        PlacedGoal,
        distance::{FAR, STRAIGHT, Units},
        flood::Effort,
        ground::Ground,
        guide::FieldGuide,
        search::{self, Lent, Searched},
    },
    knob,
};

/// Expanding one cell of the search.
const CELL_EFFORT: Effort = 150;

/// For each cell, how many routes leave it in each direction.
#[derive(Default)]
pub(crate) struct Traffic {
    grid: Grid,
    flows: Vec<[u16; 8]>,
}

/// The route that is best in traffic.
pub(crate) struct Choice {
    pub(crate) itinerary: Itinerary,
    /// The length of the shortest route, if this is another.
    pub(crate) shortest: Option<Units>,
}

impl Traffic {
    /// Every route that was added must have been removed.
    pub(crate) fn fit(&mut self, grid: Grid) {
        if std::mem::replace(&mut self.grid, grid) != grid {
            self.flows = vec![[0; 8]; grid.cell_count()];
        }
    }

    pub(crate) fn add(&mut self, itinerary: &Itinerary) {
        self.count(itinerary, 1);
    }

    pub(crate) fn remove(&mut self, itinerary: &Itinerary) {
        self.count(itinerary, -1);
    }

    fn count(&mut self, itinerary: &Itinerary, change: i16) {
        for (from, to) in
            itinerary.tiles().zip(itinerary.tiles().skip(1)).take(knob!("HORIZON", 32) as usize)
        {
            if let Some(direction) = Ground::direction(from, to) {
                let flow =
                    &mut self.flows[self.grid.cell_within(from) as usize][usize::from(direction)];
                *flow = flow.wrapping_add_signed(change);
            }
        }
    }

    /// What other routes add to the cost of a step to `to` in `direction`.
    #[inline]
    fn delay(&self, ground: &Ground, to: Cell, direction: u8) -> Units {
        let flows = &self.flows[to as usize];
        let all: Units = flows.iter().map(|&flow| Units::from(flow)).sum();
        if all == 0 || usize::from(direction) >= flows.len() {
            return 0;
        }
        let opposed = Units::from(flows[usize::from(direction + 4) % 8]);
        let crossing = all - opposed - Units::from(flows[usize::from(direction)]);
        let room = ground.open_sides(to);

        let (per_opposed, per_route) = if room <= 2 {
            (knob!("ON", 340), knob!("VN", 20))
        } else {
            (knob!("OW", 40), knob!("VW", 10))
        };
        per_opposed * opposed + per_route * all + knob!("CR", 0) * crossing
    }

    fn total_delay(&self, ground: &Ground, itinerary: &Itinerary) -> Units {
        let steps = itinerary.tiles().zip(itinerary.tiles().skip(1));
        let delay = |(from, to)| {
            Some(self.delay(ground, ground.grid.cell_within(to), Ground::direction(from, to)?))
        };
        steps.take(knob!("OWN", 32) as usize).filter_map(delay).sum()
    }

    /// The best route to `goal` for an agent that is on `present`, which the traffic must not
    /// include. `None` if that is as good as any that was found.
    pub(crate) fn choose(
        &self,
        ground: &Ground,
        present: &Itinerary,
        is_shortest: bool,
        goal: PlacedGoal,
    ) -> Searched<Option<Choice>> {
        let delay = self.total_delay(ground, present);
        let start = present.tile(0).map(|tile| ground.grid.cell_within(tile));
        let is_light =
            is_shortest && delay <= present.length() * knob!("LIGHT", 10) / 100 + STRAIGHT;
        let Some(start) = start.filter(|&start| ground.is_passable(start) && !is_light) else {
            return Searched { found: None, effort: present.steps() * 5 };
        };
        let slack =
            delay.min(present.length() * knob!("SLACKP", 50) / 100 + knob!("SLACK", 32) * STRAIGHT);
        let mut expanded = 0;
        let searched = search::toward(ground, Some(start), slack, [goal], |guide| {
            let cost =
                |itinerary: &Itinerary| itinerary.length() + self.total_delay(ground, itinerary);
            let shortest = Itinerary::of(ground, Some(guide.route_from(start)?));
            let (length, least) =
                (shortest.length(), cost(&shortest).min(present.length() + delay));
            match self.search(guide, start, least, &mut expanded) {
                Some(itinerary) => Some(Choice { itinerary, shortest: Some(length) }),
                None => (cost(&shortest) == least)
                    .then_some(Choice { itinerary: shortest, shortest: None }),
            }
        });
        Searched { effort: searched.effort + expanded * CELL_EFFORT, ..searched }
    }

    /// A* for a route that costs less than `to_beat` with its delays.
    ///
    /// The distances in `guide` know nothing of traffic. Scaled up by some of the delay that a
    /// route is seen to have, they make the search quick, and its result nearly the best.
    fn search(
        &self,
        guide: &FieldGuide<Lent>,
        start: Cell,
        to_beat: Units,
        expanded: &mut usize,
    ) -> Option<Itinerary> {
        let (ground, shortest) = (&guide.ground, guide.distance(start).max(1));
        let own = knob!("OWN", 32).min(shortest / STRAIGHT + 1);
        let per_step = knob!("GREED", 128) * (to_beat - shortest) / own / 256;
        let most_expanded = (knob!("EXPAND", 32) * (shortest / STRAIGHT + 16)) as usize;
        let mut best = HashMap::<Cell, (Units, Cell)>::with_capacity(512);
        best.insert(start, (0, start));
        let mut open = BinaryHeap::from([Reverse((0, 0, start, 0, 0))]);
        while let Some(Reverse((_, _, cell, cost, steps))) =
            open.pop().filter(|_| *expanded < most_expanded)
        {
            if best[&cell].0 != cost {
                continue;
            } else if guide.distance(cell) == 0 || steps == knob!("OWN", 32) {
                let back = std::iter::successors(Some(cell), |at| {
                    Some(best[at].1).filter(|_| *at != start)
                });
                let tiles: Vec<_> = back.map(|cell| ground.grid.tile(cell)).collect();
                let rest = guide.route_from(cell)?;
                return Some(Itinerary::new(
                    ground,
                    tiles.into_iter().rev().chain(rest.tiles()[1..].iter().copied()),
                ));
            }
            *expanded += 1;
            ground.steps_from(cell, |step| {
                let left = guide.distance(step.cell);
                if left == FAR {
                    return;
                }
                let cost = cost + step.cost + self.delay(ground, step.cell, step.direction);
                if cost + left < to_beat {
                    let known = best.entry(step.cell).or_insert((FAR, cell));
                    if cost < known.0 && (known.0 == FAR || knob!("REOPEN", 0) == 1) {
                        *known = (cost, cell);
                        open.push(Reverse((
                            cost + left
                                + per_step * (knob!("OWN", 32) - steps - 1).min(left / STRAIGHT),
                            left,
                            step.cell,
 cost, steps + 1,
                        )));
                    }
                }
            });
        }
        None
    }
}
