//! Routes that allow for other routes, above all for opposed ones in narrow places.
//!
//! This follows Chen, Harabor, Li and Stuckey, "Traffic Flow Optimisation for Lifelong Multi-Agent
//! Path Finding" (2024): a step costs more for each route that takes it the other way, and a little
//! more for each that passes its tile.

use super::Itinerary;
use crate::{
    board::grid::{self, Cell, Grid},
    field::{
        PlacedGoal,
        distance::{FAR, STRAIGHT, Units},
        explorer::Explorer,
        flood::Effort,
        ground::Ground,
        guide::FieldGuide,
        search::{self, Lent, Searched},
    },
};

/// Only so many steps of each route count. Where an agent will be later is too unsure to be of use.
const STEPS_COUNTED: usize = 32;
/// What a step costs more for each route that takes it the other way, and for each on its tile.
const OPPOSED_IN_CORRIDOR: Units = 400;
const ANY_IN_CORRIDOR: Units = 20;
const OPPOSED_IN_OPEN: Units = 40;
const ANY_IN_OPEN: Units = 10;
/// How many routes in each direction one that rests on a tile counts as.
const ROUTES_OF_ONE_AT_REST: i16 = 3;
/// A delay of less than one part in this many of a route is not worth a search.
const LENGTH_PER_LEAST_DELAY: Units = 8;
/// Expanding one cell of the search.
const CELL_EFFORT: Effort = 250;
/// Looking up the delay of one step.
const STEP_EFFORT: Effort = 10;
/// Routes that are longer than the shortest by half, and this, are not looked at.
const LEAST_SLACK: Units = 32 * STRAIGHT;

/// How much of the traffic an agent allows for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Heed {
    /// Only opposed routes where two cannot pass. In a thin crowd, the rest seldom costs a turn.
    Corridors,
    All,
}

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

    /// Removes all its `routes`.
    pub(crate) fn clear<'a>(&mut self, routes: impl ExactSizeIterator<Item = &'a Itinerary>) {
        /// So many cells are cleared in the time that it takes to remove a route.
        const CELLS_PER_ROUTE: usize = 512;
        if self.flows.len() < routes.len() * CELLS_PER_ROUTE {
            self.flows.fill([0; 8]);
        } else {
            routes.for_each(|route| self.remove(route));
        }
    }

    pub(crate) fn add(&mut self, itinerary: &Itinerary) {
        self.count(itinerary, 1);
    }

    pub(crate) fn remove(&mut self, itinerary: &Itinerary) {
        self.count(itinerary, -1);
    }

    fn count(&mut self, itinerary: &Itinerary, change: i16) {
        // One that rests is in the way from every side.
        if let Some(tile) = itinerary.tile(0).filter(|_| itinerary.steps() == 0) {
            let flows = &mut self.flows[self.grid.cell_within(tile) as usize];
            flows
                .iter_mut()
                .for_each(|flow| *flow = flow.wrapping_add_signed(change * ROUTES_OF_ONE_AT_REST));
        }
        for (from, to) in itinerary.tiles().zip(itinerary.tiles().skip(1)).take(STEPS_COUNTED) {
            if let Some(direction) = grid::direction(to - from) {
                let flow =
                    &mut self.flows[self.grid.cell_within(from) as usize][usize::from(direction)];
                *flow = flow.wrapping_add_signed(change);
            }
        }
    }

    /// What other routes add to the cost of a step to `to` in `direction`.
    #[inline]
    fn delay(&self, ground: &Ground, to: Cell, direction: u8, heed: Heed) -> Units {
        let flows = &self.flows[to as usize];
        let all: Units = flows.iter().map(|&flow| Units::from(flow)).sum();
        if all == 0 || usize::from(direction) >= flows.len() {
            return 0;
        }
        let opposed = Units::from(flows[usize::from(direction + 4) % 8]);
        match (ground.is_narrow(to), heed) {
            (true, Heed::All) => OPPOSED_IN_CORRIDOR * opposed + ANY_IN_CORRIDOR * all,
            (true, Heed::Corridors) => OPPOSED_IN_CORRIDOR * opposed,
            (false, Heed::All) => OPPOSED_IN_OPEN * opposed + ANY_IN_OPEN * all,
            (false, Heed::Corridors) => 0,
        }
    }

    fn total_delay(&self, ground: &Ground, itinerary: &Itinerary, heed: Heed) -> Units {
        let steps = itinerary.tiles().zip(itinerary.tiles().skip(1));
        let delay = |(from, to)| {
            Some(self.delay(ground, ground.grid.cell_within(to), grid::direction(to - from)?, heed))
        };
        steps.filter_map(delay).sum()
    }

    /// What it takes to find that `route` is not worth a search.
    pub(crate) fn effort_of_look(route: &Itinerary) -> Effort {
        route.steps() * STEP_EFFORT
    }

    /// The best route to `goals` for an agent that is on `present`, which the traffic must not
    /// include. `None` if that is as good as any that was found, or is hardly delayed.
    pub(crate) fn choose(
        &self,
        ground: &Ground,
        present: &Itinerary,
        goals: &[PlacedGoal],
        heed: Heed,
    ) -> Searched<Option<Choice>> {
        let delay = self.total_delay(ground, present, heed);
        let start = present.tile(0).map(|tile| ground.grid.cell_within(tile));
        let is_light = delay <= present.length() / LENGTH_PER_LEAST_DELAY + STRAIGHT;
        let Some(start) = start.filter(|&start| ground.is_passable(start) && !is_light) else {
            return Searched { found: None, effort: Self::effort_of_look(present) };
        };
        let slack = delay.min(present.length() / 2 + LEAST_SLACK);
        let mut expanded = 0;
        let mut found = None;
        let effort = search::toward(ground, Some(start), slack, goals, &mut |guide| {
            let Some(shortest) = guide.route_from(start) else { return };
            let shortest = Itinerary::of(ground, Some(shortest));
            let length = shortest.length();
            let cost = length + self.total_delay(ground, &shortest, heed);
            let least = cost.min(present.length() + delay);
            found = match self.search(guide, start, least, heed, &mut expanded) {
                Some(itinerary) => Some(Choice { itinerary, shortest: Some(length) }),
                None => (cost == least).then_some(Choice { itinerary: shortest, shortest: None }),
            };
        });
        Searched { found, effort: Self::effort_of_look(present) + effort + expanded * CELL_EFFORT }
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
        heed: Heed,
        expanded: &mut usize,
    ) -> Option<Itinerary> {
        const WHOLE: Units = 256;
        const SHARE_OF_DELAY: Units = 160;
        const EXPANDED_PER_TILE: Units = 32;
        let (ground, shortest) = (&guide.ground, guide.distance(start).max(1));
        let scale = WHOLE + SHARE_OF_DELAY * (to_beat - shortest) / shortest;
        let most_expanded = (EXPANDED_PER_TILE * (shortest / STRAIGHT + 16)) as usize;

        Explorer::with(ground.grid, |explorer| {
            explorer.start(start, 0);
            while let Some(here) = explorer.next()
                && *expanded < most_expanded
            {
                if guide.distance(here.cell) == 0 {
                    return Some(Itinerary::traced(ground, explorer, here.cell));
                }
                *expanded += 1;
                ground.steps_from(here.cell, |step| {
                    // A cell keeps the first way that is found to it. Opening it again gains no arrivals.
                    let left = guide.distance(step.cell);
                    if left == FAR || explorer.has_seen(step.cell) {
                        return;
                    }
                    let cost = here.distance
                        + step.cost
                        + self.delay(ground, step.cell, step.direction, heed);
                    if cost + left < to_beat {
                        explorer.offer(here.cell, step.cell, cost, || {
                            left.saturating_mul(scale) / WHOLE
                        });
                    }
                });
            }
            None
        })
    }
}
