//! The rules of movement and distance, written as plainly as they can be, on the public API alone.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
};

use bevy::prelude::*;
use bevy_gridflow::{
    board::Toll,
    field::{PlacedGoal, Reach},
    prelude::*,
};

use super::geometry;

/// The oracle counts in 169ths of a tile, in which a diagonal is 239.
pub const TILE: i64 = 169;

pub type Distances = HashMap<IVec2, i64>;

pub fn units(distance: Distance) -> i64 {
    (distance.tiles() * TILE as f64).round() as i64
}

#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub board: &'a Board,
    pub movement: &'a Movement,
}

impl Rules<'_> {
    /// The tiles that an agent on `tile` stands on.
    pub fn footprint(self, tile: IVec2) -> Vec<IVec2> {
        let size = self.movement.size();
        Obstacle::new(size, size).footprint(tile).collect()
    }

    /// What the layers that it heeds have on `tile`, each with its weight.
    fn tolls(self, tile: IVec2) -> impl Iterator<Item = (Toll, u8)> {
        let layers = self.board.cost_layers();
        layers
            .filter_map(move |layer| self.board.toll(layer, tile).zip(self.movement.weight(layer)))
    }

    pub fn is_closed(self, tile: IVec2) -> bool {
        self.tolls(tile).any(|(toll, _)| toll == Toll::Closed)
    }

    /// Whether an agent on `from` is on closed tiles, and could get to `to` if none were.
    pub fn walks_out(self, from: IVec2, to: IVec2) -> bool {
        let heedless = self.board.cost_layers().fold(self.movement.clone(), Movement::ignoring);
        let open = Rules { movement: &heedless, ..self };
        self.footprint(from).into_iter().any(|tile| self.is_closed(tile))
            && open.steps(from).into_iter().any(|(next, _)| open.outward(next).contains_key(&to))
    }

    /// What entering `tile` costs more, if each tile has `extra` on top of its layers.
    pub fn toll(self, tile: IVec2, extra: impl Fn(IVec2) -> i64) -> i64 {
        let weighted = |(toll, weight)| match toll {
            Toll::Cost(tiles) => TILE * i64::from(tiles) * i64::from(weight),
            _ => 0,
        };
        let of_tile =
            |tile| (self.tolls(tile).map(weighted).sum::<i64>() + extra(tile)).min(255 * TILE);
        match self.movement.size() {
            1 => of_tile(tile),
            _ => self.footprint(tile).into_iter().map(of_tile).max().unwrap(),
        }
    }

    /// What an agent on `tile` stands on or across. `None` if any of it is closed or off the board.
    fn under(self, tile: IVec2) -> Option<Vec<Terrain>> {
        let tiles = self.footprint(tile);
        if tiles.iter().any(|&tile| self.is_closed(tile)) {
            return None;
        }
        let pairs = tiles.iter().flat_map(|&one| tiles.iter().map(move |&other| [one, other]));
        let fences = pairs
            .filter_map(|[one, other]| self.board.fence(one, other))
            .map(|it| Some(it.terrain()));
        tiles.iter().map(|&tile| self.board.terrain(tile)).chain(fences).collect()
    }

    fn dearest(self, terrains: impl IntoIterator<Item = Terrain>) -> Option<i64> {
        terrains
            .into_iter()
            .try_fold(1, |most, it| Some(i64::from(self.movement.cost(it)?).max(most)))
    }

    pub fn cost(self, tile: IVec2) -> Option<i64> {
        match self.movement.size() {
            1 if self.is_closed(tile) => None,
            1 => self.dearest([self.board.terrain(tile)?]),
            _ => self.dearest(self.under(tile)?),
        }
    }

    /// The fence in the way of a step past a side. A large agent stands across it instead.
    fn fence(self, from: IVec2, to: IVec2) -> Option<Terrain> {
        self.board.fence(from, to).filter(|_| self.movement.size() == 1).map(|it| it.terrain())
    }

    /// The tiles that a step from `from` could lead to if they were passable, each with the length of
    /// the step and the cost of its fences.
    fn neighbors(self, from: IVec2) -> Vec<(IVec2, i64, i64)> {
        let sides = geometry::sharing_a_side(self.board.shape(), from);
        let mut steps: Vec<_> =
            sides.filter_map(|to| Some((to, TILE, self.dearest(self.fence(from, to))?))).collect();
        let length = match (self.board.shape(), self.movement.neighborhood()) {
            (BoardShape::Squares, Neighborhood::Eight) => 239,
            (BoardShape::Squares, Neighborhood::EightEqual) => TILE,
            _ => return steps,
        };
        let rule = self.movement.corner_rule();
        for to in [(1, 1), (1, -1), (-1, 1), (-1, -1)].map(|step| from + IVec2::from(step)) {
            let ways_round = [from.with_x(to.x), from.with_y(to.y)].map(|beside| {
                let fences: Vec<_> = [self.fence(from, beside), self.fence(beside, to)]
                    .into_iter()
                    .flatten()
                    .collect();
                let tiles =
                    if rule == CornerRule::AlwaysCut { Vec::new() } else { self.under(beside)? };
                let is_clear = fences.iter().chain(&tiles).all(|&it| self.movement.can_enter(it));
                self.dearest(fences).filter(|_| is_clear)
            });
            let fences = match (rule, ways_round) {
                (CornerRule::NeverCut, [one, other]) => {
                    one.zip(other).map(|(one, other)| one.max(other))
                }
                _ => ways_round.into_iter().flatten().min(),
            };
            steps.extend(fences.map(|fences| (to, length, fences)));
        }
        steps
    }

    /// Whether something has to be broken before the step from `from` to `to`.
    pub fn must_break(self, from: IVec2, to: IVec2) -> bool {
        let joins = |link: Link| {
            [link.start(), link.end()] == [from, to]
                || link.is_two_way() && [link.end(), link.start()] == [from, to]
        };
        let is_link = self.movement.takes_links() && self.board.links().any(joins);
        let (old, all) = (self.footprint(from), self.footprint(to));
        let mut met: Vec<_> = self.fence(from, to).filter(|_| !is_link).into_iter().collect();
        for &new in all.iter().filter(|tile| !old.contains(tile)) {
            met.extend(self.board.terrain(new));
            let fences =
                all.iter().flat_map(|&it| [self.board.fence(it, new), self.board.fence(new, it)]);
            met.extend(fences.flatten().map(|fence| fence.terrain()));
        }
        met.into_iter().any(|terrain| self.movement.is_breakable(terrain))
    }

    /// Those of the [steps](Self::steps) that an agent can take now.
    pub fn moves(self, from: IVec2) -> Vec<(IVec2, i64)> {
        self.steps(from).into_iter().filter(|&(to, _)| !self.must_break(from, to)).collect()
    }

    /// Where one step of a route can lead from `from`, and at what cost.
    pub fn steps(self, from: IVec2) -> Vec<(IVec2, i64)> {
        let walks = self.neighbors(from).into_iter();
        let mut steps: Vec<_> = walks
            .filter_map(|(to, length, fences)| Some((to, length * self.cost(to)?.max(fences))))
            .collect();
        for link in self.board.links().filter(|_| self.movement.takes_links()) {
            let (start, end, cost) = (link.start(), link.end(), TILE * i64::from(link.cost()));
            if self.cost(start).is_some() && self.cost(end).is_some() {
                steps.extend((start == from).then_some((end, cost)));
                steps.extend((end == from && link.is_two_way()).then_some((start, cost)));
            }
        }
        steps.into_iter().map(|(to, cost)| (to, cost + self.toll(to, |_| 0))).collect()
    }

    /// The tiles from which an agent of one tile has a goal on `tile` within `reach`.
    fn in_reach(self, tile: IVec2, reach: Reach) -> Vec<IVec2> {
        let one_tile = self.movement.clone().with_size(1);
        let small = Rules { movement: &one_tile, ..self };
        let mut reached = vec![tile];

        if let Some(radius) = reach.in_straight_line() {
            let shape = self.board.shape();
            let place = |tile| geometry::middle(shape, tile);
            let is_near =
                |&other: &IVec2| place(other).distance(place(tile)) < f64::from(radius) + 1e-4;
            reached = self.board.tiles().filter(is_near).collect();
        }
        let steps = reach.in_steps().unwrap_or(0);
        if steps > 0 {
            let is_beside = |&other: &IVec2| {
                small.cost(other).is_some()
                    && small.neighbors(other).iter().any(|step| step.0 == tile)
                    && small.fence(other, tile).is_none_or(|it| !self.movement.is_breakable(it))
            };
            reached.extend(geometry::block(tile, 1).filter(is_beside));
        }
        for _ in 1..steps {
            let leads_in = |&from: &IVec2| {
                small.cost(from).is_some()
                    && small.moves(from).iter().any(|(to, _)| reached.contains(to))
            };
            let further: Vec<_> = self.board.tiles().filter(leads_in).collect();
            reached.extend(further);
        }

        let sight = LineOfSight::default();
        reached
            .retain(|&other| !reach.needs_sight() || sight.between_tiles(self.board, other, tile));
        reached
    }

    pub fn seeds(self, goals: &[PlacedGoal]) -> Vec<(IVec2, i64)> {
        let mut seeds = Vec::new();
        for placed in goals.iter().filter(|placed| self.board.contains(placed.tile())) {
            let bias = TILE * i64::from(placed.goal().bias());
            for tile in self.in_reach(placed.tile(), placed.goal().reach()) {
                let over = geometry::block(tile, self.movement.size() as i32 - 1);
                let is_at_goal =
                    |&at: &IVec2| self.cost(at).is_some() && self.footprint(at).contains(&tile);
                seeds.extend(over.filter(is_at_goal).map(|at| (at, bias)));
            }
        }
        seeds
    }

    /// Each tile's distance to the seeds, when entering a tile costs `toll` more.
    pub fn to_seeds(self, seeds: Vec<(IVec2, i64)>, toll: impl Fn(IVec2) -> i64) -> Distances {
        let mut into = HashMap::<IVec2, Vec<_>>::new();
        for from in self.board.tiles().filter(|&tile| self.cost(tile).is_some()) {
            for (to, cost) in self.steps(from) {
                into.entry(to)
                    .or_default()
                    .push((from, cost - self.toll(to, |_| 0) + self.toll(to, &toll)));
            }
        }
        dijkstra(seeds, |tile| into.get(&tile).cloned().unwrap_or_default())
    }

    pub fn to_goals(self, goals: &[PlacedGoal]) -> Distances {
        self.to_seeds(self.seeds(goals), |_| 0)
    }

    /// The distance from `start` to each tile.
    pub fn outward(self, start: IVec2) -> Distances {
        dijkstra(self.cost(start).map(|_| (start, 0)).into_iter().collect(), |tile| {
            self.steps(tile)
        })
    }

    /// The least of `outward` distances at which an agent covers each tile.
    pub fn covering(self, outward: &Distances) -> Distances {
        let mut least = Distances::new();
        for (tile, distance) in
            self.board.tiles().filter_map(|tile| Some((tile, *outward.get(&tile)?)))
        {
            for covered in self.footprint(tile) {
                least.entry(covered).and_modify(|it| *it = distance.min(*it)).or_insert(distance);
            }
        }
        least
    }

    /// What walking `route` costs. It panics if a step is not allowed.
    pub fn walk(self, route: &Route) -> i64 {
        let cost = |pair: &[IVec2]| {
            let steps = self.steps(pair[0]).into_iter().filter(|&(to, _)| to == pair[1]);
            steps.map(|(_, cost)| cost).min().unwrap_or_else(|| panic!("{route} has a bad step"))
        };
        route.tiles().windows(2).map(cost).sum()
    }
}

pub fn dijkstra(seeds: Vec<(IVec2, i64)>, edges: impl Fn(IVec2) -> Vec<(IVec2, i64)>) -> Distances {
    let entry = |tile: IVec2, distance: i64| Reverse((distance, tile.to_array()));
    let mut open: BinaryHeap<_> =
        seeds.into_iter().map(|(tile, distance)| entry(tile, distance)).collect();
    let mut distances = Distances::new();
    while let Some(Reverse((distance, tile))) = open.pop() {
        if *distances.entry(tile.into()).or_insert(i64::MAX) == i64::MAX {
            distances.insert(tile.into(), distance);
            open.extend(
                edges(tile.into()).into_iter().map(|(next, cost)| entry(next, distance + cost)),
            );
        }
    }
    distances
}

/// What `field` should hold for its own goals, movement and greatest distance.
pub fn expected(board: &Board, field: &Field) -> Distances {
    limited(Rules { board, movement: field.movement() }.to_goals(field.goals()), field)
}

pub fn limited(mut distances: Distances, field: &Field) -> Distances {
    let limit = field.max_distance().map_or(i64::MAX, |tiles| i64::from(tiles) * TILE);
    distances.retain(|_, distance| *distance <= limit);
    distances
}

#[track_caller]
pub fn assert_distances(
    board: &Board,
    expected: &Distances,
    found: impl Fn(IVec2) -> Option<Distance>,
) {
    for tile in board.tiles() {
        assert_eq!(found(tile).map(units), expected.get(&tile).copied(), "at {tile} of\n{board}");
    }
}
