//! The crates that can search with costs and links, given a board as a game would hold it for them.

use std::{collections::HashMap, time::Duration};

use bevy::prelude::*;
use bevy_gridflow::prelude::*;
use bracket_pathfinding::prelude::{BaseMap, DijkstraMap, SmallVec};
use pathfinding::prelude::{astar, dijkstra_all};

use crate::support::time;

/// Peers are given whole numbers in the ratio that we use for √2, so that the lengths are equal.
const STRAIGHT: u32 = 169;
const DIAGONAL: u32 = 239;

type Steps = SmallVec<[(usize, u32); 10]>;

fn units(distance: Distance) -> i64 {
    (distance.tiles() * f64::from(STRAIGHT)).round() as i64
}

pub struct Weighted {
    /// With a rim of walls, which cost 0.
    costs: Vec<u32>,
    width: usize,
    diagonals: bool,
    /// The ends of the one two-way link of cost 1, if there is one.
    link: Option<[usize; 2]>,
}

impl Weighted {
    pub fn new(board: &Board, movement: &Movement) -> Self {
        let size = board.size().as_ivec2();
        let tiles = (-1..=size.y).flat_map(|y| (-1..=size.x).map(move |x| IVec2::new(x, y)));
        let cost = |tile| board.terrain(tile).and_then(|it| movement.cost(it)).map_or(0, u32::from);
        let diagonals = movement.neighborhood() != Neighborhood::Four;
        let flat = Self {
            costs: tiles.map(cost).collect(),
            width: size.x as usize + 2,
            diagonals,
            link: None,
        };
        let link =
            board.links().next().map(|link| [link.start(), link.end()].map(|it| flat.index(it)));
        Self { link, ..flat }
    }

    fn index(&self, tile: IVec2) -> usize {
        (tile.y + 1) as usize * self.width + (tile.x + 1) as usize
    }

    fn tile(&self, index: usize) -> IVec2 {
        IVec2::new((index % self.width) as i32, (index / self.width) as i32) - 1
    }

    /// The steps from `at`, or with `BACK` those into it.
    #[inline]
    fn steps<const BACK: bool>(&self, at: usize) -> Steps {
        let (mut steps, sides) = (Steps::new(), [at + 1, at + self.width, at - 1, at - self.width]);
        let mut add = |to: usize, length| {
            if self.costs[to] != 0 {
                steps.push((to, length * self.costs[if BACK { at } else { to }]));
            }
        };
        for (index, side) in sides.into_iter().enumerate() {
            add(side, STRAIGHT);
            let next = sides[(index + 1) % 4];
            if self.diagonals && self.costs[side] != 0 && self.costs[next] != 0 {
                add(side + next - at, DIAGONAL);
            }
        }
        if let Some([one, other]) = self.link.filter(|ends| ends.contains(&at)) {
            steps.push((one + other - at, STRAIGHT));
        }
        steps
    }

    /// The time of the faster peer whose distances equal those of `field`.
    pub fn time_flood(&self, field: &Field, goal: IVec2) -> Duration {
        let start = self.index(goal);
        let ours = |index| field.distance(self.tile(index)).map(units);
        let others = || (0..self.costs.len()).filter(|&index| index != start);

        let mut reached = HashMap::new();
        let exact = time(|| reached = dijkstra_all(&start, |&at| self.steps::<true>(at)));
        assert!(others().all(|index| ours(index) == reached.get(&index).map(|it| it.1.into())));

        // bracket-pathfinding has no priority queue, and among many costs can take many minutes.
        if self.costs.iter().filter(|&&cost| cost > 1).count() > 1 {
            return exact;
        }
        let mut map = DijkstraMap::new_empty(self.width, self.costs.len() / self.width, f32::MAX);
        let bracket = time(|| DijkstraMap::build(&mut map, &[start], self));
        let theirs =
            |index: usize| Some(map.map[index]).filter(|&it| it < f32::MAX).map(|it| it as i64);
        if others().all(|index| ours(index) == theirs(index)) { exact.min(bracket) } else { exact }
    }

    /// The time to relax from every tile, as if from one more node that leads to them all.
    pub fn time_flee(&self, threat: &Field, flee: &Field) -> Duration {
        let near = |index| threat.distance(self.tile(index)).map(units);
        let farthest = (0..self.costs.len()).filter_map(near).max().unwrap_or(0);
        let lowest = -(farthest * 12 / 10);
        let seed = |index| (-(near(index).unwrap_or(farthest) * 12 / 10) - lowest) as u32;
        let seeds =
            || (0..self.costs.len()).filter(|&it| self.costs[it] != 0).map(|it| (it, seed(it)));
        let mut reached = HashMap::new();
        let steps = |&at: &usize| if at == 0 { seeds().collect() } else { self.steps::<true>(at) };
        let taken = time(|| reached = dijkstra_all(&0, steps));
        let ours = |index| flee.distance(self.tile(index)).map(|it| units(it) - lowest);
        assert!((0..self.costs.len()).all(|it| ours(it) == reached.get(&it).map(|it| it.1.into())));
        taken
    }

    /// The mean time of A*, whose routes must have the `expected` lengths.
    pub fn time_routes(&self, pairs: &[[IVec2; 2]], expected: &[Option<Distance>]) -> Duration {
        let diagonal = if self.diagonals { DIAGONAL } else { 2 * STRAIGHT };
        let walk = |from: usize, to: usize| {
            let gap = (self.tile(to) - self.tile(from)).abs().as_uvec2();
            gap.max_element() * STRAIGHT + gap.min_element() * (diagonal - STRAIGHT)
        };
        let route = |ends: &[IVec2; 2]| {
            let [from, to] = ends.map(|tile| self.index(tile));
            let estimate = |&at: &usize| {
                let by_link = |[one, other]: [usize; 2]| {
                    STRAIGHT
                        + (walk(at, one) + walk(other, to)).min(walk(at, other) + walk(one, to))
                };
                walk(at, to).min(self.link.map_or(u32::MAX, by_link))
            };
            astar(&from, |&at| self.steps::<false>(at), estimate, |&at| at == to)
                .map(|it| i64::from(it.1))
        };
        let mut lengths = Vec::new();
        let taken = time(|| lengths.extend(pairs.iter().map(route)));
        assert!(expected.iter().map(|it| it.map(units)).eq(lengths), "the lengths differ");
        taken / pairs.len() as u32
    }
}

impl BaseMap for Weighted {
    fn get_available_exits(&self, index: usize) -> SmallVec<[(usize, f32); 10]> {
        self.steps::<true>(index).into_iter().map(|(to, cost)| (to, cost as f32)).collect()
    }
}
