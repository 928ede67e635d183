//! The part of the board that one member may use in a joint search, and where in it that should end.

use std::hash::{Hash, Hasher};

use bevy::{platform::collections::HashMap, prelude::*};

use super::{Guide, Id, Plan, footprint};
use crate::{
    board::grid::Cell,
    field::distance::{FAR, STRAIGHT, Units},
};

/// An index into the tiles of one member's surroundings. It begins on 0.
pub(super) type Place = u16;
pub(super) type Cost = u32;

pub(super) const NO_WAY: Cost = Cost::MAX;
/// What a step over a tile of cost 1 counts as. One less goes to the member's own route.
const STEP: Units = 4;
/// Dearer steps count as this, and so do those that cannot be taken back and are not on its route.
const DEAREST: Units = 64 * STEP;
/// What a step costs more if someone would have to join the party for it.
const DISTURBANCE: Cost = 12 * STEP as Cost;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) to: Place,
    pub(super) cost: Cost,
}

/// How far a search looks.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    /// Along each member's route.
    pub(super) steps: usize,
    /// Round that.
    pub(super) cells: usize,
}

pub(super) struct Surroundings {
    pub(super) size: u8,
    tiles: Vec<IVec2>,
    edges: Vec<Edge>,
    /// The indices of the edges that someone outside the party is in the way of, and who that is.
    disturbances: Vec<(usize, Id)>,
    /// Where the edges of each place begin, and where the last end.
    first_edges: Vec<usize>,
    /// The places of its route that it can get to, from its own.
    pub(super) route: Vec<Place>,
    /// The places at its target, or if that is out of scope those that are as near as its route gets.
    pub(super) ends: Vec<Place>,
    /// Whether it holds all that the member can get to.
    pub(super) is_whole: bool,
}

impl Surroundings {
    #[inline]
    pub(super) fn area(&self, place: Place) -> IRect {
        footprint::area(self.tiles[usize::from(place)], self.size)
    }

    #[inline]
    pub(super) fn edges(&self, place: Place) -> &[Edge] {
        let place = usize::from(place);
        &self.edges[self.first_edges[place]..self.first_edges[place + 1]]
    }

    pub(super) fn places(&self) -> std::ops::Range<Place> {
        0..self.tiles.len() as Place
    }

    /// Makes it no disturbance to step where one who `is_admitted` is.
    pub(super) fn admit(&mut self, is_admitted: impl Fn(Id) -> bool) {
        for (edge, _) in self.disturbances.extract_if(.., |&mut (_, id)| is_admitted(id)) {
            self.edges[edge].cost -= DISTURBANCE;
        }
    }

    /// For each place, the cost of the best walk to one of `ends`.
    pub(super) fn costs_to(&self, ends: impl Iterator<Item = Place>) -> Vec<Cost> {
        let mut costs = vec![NO_WAY; self.tiles.len()];
        ends.for_each(|end| costs[usize::from(end)] = 0);

        // Places are in the order of a flood, so a few sweeps each way settle them all.
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for place in self.places().rev().chain(self.places()) {
                for edge in self.edges(place) {
                    let cost = costs[usize::from(edge.to)].saturating_add(edge.cost);
                    if cost < costs[usize::from(place)] {
                        costs[usize::from(place)] = cost;
                        has_changed = true;
                    }
                }
            }
        }
        costs
    }
}

/// It leaves out the costs, which change with every passer-by and have no say in what can be done.
impl Hash for Surroundings {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.size.into());
        self.tiles.iter().flat_map(IVec2::to_array).for_each(|it| state.write_u32(it as u32));
        let places = self.edges.iter().map(|edge| edge.to).chain(self.ends.iter().copied());
        places.for_each(|place| state.write_u32(place.into()));
    }
}

impl Plan<'_> {
    /// Whether `id` stays where it is in a search of `searcher`: it must, or it is ahead in their queue.
    pub(super) fn is_wall_to(&self, id: Id, searcher: Id) -> bool {
        let member = self.member(id);
        let is_ahead_in_queue = self.follows(searcher, id)
            && (member.queued && !member.memory.is_hopeless || self.is_at_end(id));
        id != searcher && (self.holds_ground(id, searcher) || is_ahead_in_queue)
    }

    /// The surroundings of `id`, for a search of `searcher`.
    pub(super) fn surroundings(
        &self,
        id: Id,
        guide: &Guide,
        searcher: Id,
        scope: Scope,
    ) -> Surroundings {
        let member = self.member(id);
        let ground = guide.ground();
        let next = |&cell: &Cell| guide.next_move(cell).filter(|_| member.wish().is_some());
        // It may leave out no tile, so all that it can aim for is the next.
        let steps = if guide.is_exact() { 1 } else { scope.steps };
        let mut cells: Vec<_> =
            std::iter::successors(Some(member.cell), next).take(steps + 1).collect();
        let mut places: HashMap<Cell, Place> = cells.iter().copied().zip(0..).collect();
        let route_length = cells.len();

        let mut edges = Vec::new();
        let mut first_edges = vec![0];
        let mut disturbances = Vec::new();
        let mut is_whole = true;
        let mut moves = Vec::new();
        let mut in_way = Vec::new();
        while let Some(&from) = cells.get(first_edges.len() - 1) {
            let on_route = cells[..route_length].get(first_edges.len()).copied();
            moves.clear();
            ground.moves_from(from, |step| moves.push((step.cell, step.cost)));
            // Only its guide knows that it may walk through its own obstacle.
            moves.extend(on_route.filter(|&to| !guide.can_move(from, to)).map(|to| (to, STRAIGHT)));

            for &(to, cost) in &moves {
                in_way.clear();
                in_way.extend(self.in_way_of(id, from, to));
                in_way.dedup();
                if in_way.iter().any(|&other| self.is_wall_to(other, searcher)) {
                    continue;
                }
                if cells.len() >= route_length + scope.cells && !places.contains_key(&to) {
                    is_whole = false;
                    continue;
                }

                let place = *places.entry(to).or_insert_with(|| {
                    cells.push(to);
                    (cells.len() - 1) as Place
                });
                let cost = if on_route == Some(to) {
                    (cost * STEP / STRAIGHT).min(DEAREST) - 1
                } else if ground.leads_back(from, to) {
                    (cost * STEP / STRAIGHT).min(DEAREST)
                } else {
                    DEAREST
                };
                disturbances.extend(in_way.iter().map(|&other| (edges.len(), other)));
                edges.push(Edge {
                    to: place,
                    cost: cost as Cost + in_way.len() as Cost * DISTURBANCE,
                });
            }
            first_edges.push(edges.len());
        }

        // The route's places are listed whether or not there is a way to them.
        let mut can_reach = vec![false; cells.len()];
        let mut open = vec![0];
        while let Some(place) = open.pop() {
            if !std::mem::replace(&mut can_reach[place], true) {
                let edges = &edges[first_edges[place]..first_edges[place + 1]];
                open.extend(edges.iter().map(|edge| usize::from(edge.to)));
            }
        }

        let last = cells[route_length - 1];
        let nearest = guide.distance(last);
        let is_end = |cell| {
            cell == last
                || guide.is_target(cell)
                || !guide.is_target(last) && guide.distance(cell) <= nearest
        };
        let reached = |place: &Place| can_reach[usize::from(*place)];
        let places = (0..cells.len() as Place).filter(reached);
        let ends = places.filter(|&place| nearest < FAR && is_end(cells[usize::from(place)]));
        Surroundings {
            size: member.size,
            tiles: cells.iter().map(|&cell| self.grid.tile(cell)).collect(),
            edges,
            disturbances,
            first_edges,
            route: (0..route_length as Place).filter(reached).collect(),
            ends: ends.collect(),
            is_whole,
        }
    }
}
