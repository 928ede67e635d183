//! Where one move can end, and the shortest route under a game's rules.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{MoveRules, Ruled};
use crate::{
    board::{
        Board,
        grid::{Cell, Directions, Grid},
    },
    field::{
        Distance, Pathfinder, Reached, Route,
        distance::{FAR, STRAIGHT, Units},
        explorer::{Explorer, Visit},
        ground::{Ground, Step},
        guide::FieldGuide,
        pathfinder::passable_cell,
        search::{self, Lent},
        ties::TieRule,
    },
};

/// Where one move can end, and the route to each such tile. [`Pathfinder::move_range`] makes it.
///
/// Give a route to a [`FollowRoute`](crate::plugin::FollowRoute), and the agent walks exactly that.
#[derive(Clone, Debug, Default)]
pub struct MoveRange {
    ends: Vec<Reached>,
    distances: HashMap<IVec2, Distance>,
    ways: Ways,
}

/// The steps of all the shortest routes from one cell.
#[derive(Clone, Debug, Default)]
struct Ways {
    grid: Grid,
    ties: TieRule,
    start: Cell,
    /// In the order of the cells that they enter, once the search is over.
    steps: Vec<Taken>,
}

#[derive(Clone, Copy, Debug)]
struct Taken {
    from: Cell,
    step: Step,
    distance: Units,
}

impl Ways {
    fn new(ruled: Ruled) -> Self {
        let Ruled { ground, start, .. } = ruled;
        Self { grid: ground.grid, ties: TieRule::of(ground), start, steps: Vec::new() }
    }

    #[inline]
    fn take(&mut self, explorer: &mut Explorer, here: Visit, step: Step, left: Units) {
        let distance = here.distance + step.cost;
        if distance <= explorer.distance(step.cell) {
            explorer.offer(here.cell, step.cell, distance, || left);
            self.steps.push(Taken { from: here.cell, step, distance });
        }
    }

    fn finish(&mut self, explorer: &Explorer) {
        self.steps.retain(|taken| taken.distance == explorer.distance(taken.step.cell));
        radsort::sort_by_key(&mut self.steps, |taken| taken.step.cell);
    }

    /// Of the shortest routes to `end`, the one that an agent would walk to a goal on `goal`.
    fn route(&self, end: Cell, goal: IVec2, distance: Distance) -> Route {
        let mut onward = HashMap::<Cell, (Directions, Option<Cell>)>::new();
        let mut unexplored = vec![end];
        while let Some(cell) = unexplored.pop() {
            let first = self.steps.partition_point(|taken| taken.step.cell < cell);
            for taken in self.steps[first..].iter().take_while(|taken| taken.step.cell == cell) {
                let (walks, link) = onward.entry(taken.from).or_insert_with(|| {
                    unexplored.push(taken.from);
                    default()
                });
                match taken.step.direction {
                    Step::LINK => *link = Some(link.map_or(cell, |other| other.min(cell))),
                    direction => *walks |= 1 << direction,
                }
            }
        }

        let next = |&cell: &Cell| {
            let &(walks, link) = onward.get(&cell)?;
            let direction = self.ties.pick(walks, self.grid.tile(cell), Some(goal));
            link.or(direction.map(|direction| self.grid.neighbor(cell, direction)))
        };
        let cells = std::iter::successors(Some(self.start), next);
        Route::new(cells.map(|cell| self.grid.tile(cell)).collect(), distance)
    }
}

impl MoveRange {
    /// The tiles that the move can end on, from the nearest to the farthest. The start is the first.
    pub fn tiles(&self) -> &[Reached] {
        &self.ends
    }

    /// Whether the move can end on `tile`.
    pub fn contains(&self, tile: IVec2) -> bool {
        self.distance(tile).is_some()
    }

    /// What moving to `tile` costs, if the move can end there.
    pub fn distance(&self, tile: IVec2) -> Option<Distance> {
        self.distances.get(&tile).copied()
    }

    /// The shortest route to `tile`, if the move can end there. Of several it is the straightest, by
    /// the rule that agents follow.
    pub fn route(&self, tile: IVec2) -> Option<Route> {
        let distance = self.distance(tile)?;
        Some(self.ways.route(self.ways.grid.cell_within(tile), tile, distance))
    }
}

/// How a search for a route of at most some length ended.
enum Attempt {
    Found(Route),
    TooShort,
    NoRoute,
}

impl Ruled<'_> {
    /// The tiles that a move can end on. Each step that it can afford goes to `take`.
    fn explore(
        self,
        explorer: &mut Explorer,
        budget: Units,
        mut take: impl FnMut(&mut Explorer, Visit, Step),
    ) -> Vec<Reached> {
        let mut ends = Vec::new();
        explorer.start(self.start, 0);
        while let Some(here) = explorer.next() {
            if self.may_stop(here.cell) {
                let tile = self.ground.grid.tile(here.cell);
                ends.push(Reached { tile, distance: Distance(here.distance) });
            }
            if self.may_go_on(here.cell) {
                self.steps_from(here.cell, |step| {
                    if self.can_afford(here.distance, step.cost, budget) {
                        take(explorer, here, step);
                    }
                });
            }
        }
        ends
    }

    pub(super) fn range(self, budget: Units) -> MoveRange {
        let mut ways = Ways::new(self);
        let ends = Explorer::with(self.ground.grid, |explorer| {
            let ends = self.explore(explorer, budget, |explorer, here, step| {
                ways.take(explorer, here, step, 0)
            });
            ways.finish(explorer);
            ends
        });
        MoveRange {
            distances: ends.iter().map(|end| (end.tile, end.distance)).collect(),
            ends,
            ways,
        }
    }

    /// Whether there is any cell that covers `tile`, and that a move may end on.
    pub(super) fn may_end_over(self, tile: IVec2) -> bool {
        let mut may_end = false;
        if let Some(tile) = self.ground.grid.cell(tile) {
            let mut check = |cell| may_end = may_end || self.may_enter(cell) && self.may_stop(cell);
            self.ground.cells_at_goal(tile, false, &mut check);
        }
        may_end
    }

    /// A*, whose estimate is the distance to `to` with no rules. `guide` has that for all the routes
    /// that are at most `longest`.
    fn attempt(self, guide: &FieldGuide<Lent>, to: IVec2, mut longest: Units) -> Attempt {
        let mut ways = Ways::new(self);
        let mut end = None;
        let mut is_cut_short = false;

        Explorer::with(self.ground.grid, |explorer| {
            explorer.start(self.start, 0);
            // It goes on past the first end, to find every route that is as short.
            while let Some(here) = explorer.next()
                && here.distance + guide.distance(here.cell) <= longest
            {
                if end.is_none() && self.ground.covers(here.cell, to) && self.may_stop(here.cell) {
                    end = Some(here.cell);
                    longest = here.distance;
                }
                if !self.may_go_on(here.cell) {
                    continue;
                }
                self.steps_from(here.cell, |step| {
                    let left = guide.distance(step.cell);
                    if here.distance + step.cost + left <= longest {
                        ways.take(explorer, here, step, left);
                    } else {
                        is_cut_short |= !explorer.has_seen(step.cell);
                    }
                });
            }
            ways.finish(explorer);
        });

        match end {
            Some(end) => Attempt::Found(ways.route(end, to, Distance(longest))),
            None if is_cut_short => Attempt::TooShort,
            None => Attempt::NoRoute,
        }
    }
}

impl Pathfinder {
    /// The tiles that can be reached from `from` for at most `budget` tiles of cost 1, from the
    /// nearest to the farthest. It takes time in proportion to their number.
    pub fn within(&mut self, board: &Board, from: IVec2, budget: u32) -> Vec<Reached> {
        let ground = &Ground::new(board, self.movement());
        let Some(start) = passable_cell(ground, from) else { return Vec::new() };
        let ruled = Ruled { ground, rules: &default(), start };

        Explorer::with(ground.grid, |explorer| {
            ruled.explore(explorer, Units::from(budget) * STRAIGHT, |explorer, here, step| {
                explorer.offer(here.cell, step.cell, here.distance + step.cost, || 0);
            })
        })
    }

    /// Where a move from `from` can end for at most `budget` tiles of cost 1, under `rules`. With none,
    /// that is [`Self::within`].
    ///
    /// It takes time in proportion to the tiles in range.
    pub fn move_range(
        &self,
        board: &Board,
        from: IVec2,
        budget: u32,
        rules: &MoveRules,
    ) -> MoveRange {
        let ground = &Ground::new(board, self.movement());
        let Some(start) = passable_cell(ground, from) else { return default() };
        Ruled { ground, rules, start }.range(Units::from(budget) * STRAIGHT)
    }

    /// The shortest route from `from` to `to` under `rules`. It is [`Self::route`] if they leave that as
    /// it is. If they leave none, it may look at every tile that they allow.
    pub fn route_with_rules(
        &mut self,
        board: &Board,
        from: IVec2,
        to: IVec2,
        rules: &MoveRules,
    ) -> Option<Route> {
        /// How much longer than the shortest a route may be, in each attempt but the last.
        const SLACKS: [Units; 3] = [4 * STRAIGHT, 32 * STRAIGHT, 256 * STRAIGHT];
        let shortest = self.route(board, from, to)?;
        let ground = &Ground::new(board, self.movement());
        let ruled = Ruled { ground, rules, start: passable_cell(ground, from)? };
        if ruled.allows(&shortest) {
            return Some(shortest);
        }
        if !ruled.may_end_over(to) {
            return None;
        }

        for slack in SLACKS.into_iter().map(Some).chain([None]) {
            let longest = slack.map_or(FAR / 2, |slack| shortest.distance().0 + slack);
            let mut attempt = Attempt::NoRoute;
            let only_from = slack.and(Some(ruled.start));
            search::toward(ground, only_from, slack.unwrap_or(0), &[to.into()], &mut |guide| {
                attempt = ruled.attempt(guide, to, longest);
            });
            match attempt {
                Attempt::Found(route) => return Some(route),
                Attempt::NoRoute => break,
                Attempt::TooShort => {}
            }
        }
        None
    }
}
