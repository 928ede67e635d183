//! A search over the joint moves of a few footprints, each on a small map of its own.
//!
//! It is weighted A*. A move is one step, a chain of shoves, or a ring of members who each take the
//! place of the next. For a few movers every single step is tried, so a search that runs dry leaves
//! no way but by a rare ring: one that is not the shortest, or in which a step needs two to leave.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{
    footprint::{self, Move},
    surroundings::{Cost, Edge, NO_WAY, Place, Surroundings},
};

/// How much more the estimate counts than the cost so far.
const WEIGHT: u64 = 3;

/// Up to this many movers, every move is tried. Among more, one shoves only where that gets it on.
pub(super) const FEW: usize = 4;

/// A bit for each mover.
pub(super) type Movers = u64;

pub(super) struct Mover<'a> {
    pub(super) surroundings: &'a Surroundings,
    /// For each place, the cost from there to where it should be.
    pub(super) estimates: Vec<Cost>,
    /// The search is over when each of these has an estimate of 0.
    pub(super) must_arrive: bool,
    pub(super) blocked_by: Movers,
    pub(super) blocks_corners: bool,
}

pub(super) struct JointStep {
    /// Steps with the same number are taken together.
    pub(super) number: u32,
    pub(super) mover: usize,
    pub(super) from: IVec2,
    pub(super) to: IVec2,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Failure {
    NoWay,
    OutOfEffort,
}

#[derive(Clone, Copy)]
struct State {
    parent: u32,
    cost: Cost,
}

/// A state that is yet to be expanded, ordered by its fields in turn.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Ranked {
    /// Each mover has been on its place in some state with the same estimate. Putting those last gets a
    /// search past the many states that differ only in how bystanders mill about (Lipovetzky and
    /// Geffner, 2017).
    is_stale: bool,
    score: u64,
    state: u32,
}

/// A step that a mover could take from the state that is being expanded.
#[derive(Clone, Copy)]
struct Candidate {
    mover: usize,
    edge: Edge,
    step: Move,
    in_way: Movers,
}

struct Search<'a> {
    movers: &'a [Mover<'a>],
    states: Vec<State>,
    /// For each state, a place for each mover.
    places: Vec<Place>,
    /// The hashes of the states.
    seen: HashSet<u64>,
    /// For each estimate, a bit for each place of each mover: whether a state has had both.
    reached: HashMap<u64, Vec<u64>>,
    open: BinaryHeap<Reverse<Ranked>>,
    /// Unless so, one who is out of the way moves only when it is shoved. A large one cannot shove two.
    needs_every_step: bool,
    found: Option<u32>,
    effort: usize,
}

/// Steps that bring the `movers` from their first places to where they should be. `effort` is
/// counted down, by about one for each step that is looked at.
pub(super) fn search(movers: &[Mover], effort: &mut usize) -> Result<Vec<JointStep>, Failure> {
    let mut search = Search {
        movers,
        states: vec![State { parent: 0, cost: 0 }],
        places: vec![0; movers.len()],
        seen: HashSet::new(),
        reached: HashMap::new(),
        open: BinaryHeap::new(),
        needs_every_step: movers.len() <= FEW || movers.iter().any(|it| it.surroundings.size > 1),
        found: None,
        effort: 0,
    };
    search.add(0, &[]);

    let mut candidates = Vec::new();
    let outcome = loop {
        if let Some(state) = search.found {
            break Ok(search.steps_to(state));
        }
        let Some(Reverse(Ranked { state, .. })) = search.open.pop() else {
            break Err(Failure::NoWay);
        };
        if search.effort >= *effort {
            break Err(Failure::OutOfEffort);
        }
        search.expand(state, &mut candidates);
    };
    *effort = effort.saturating_sub(search.effort);
    outcome
}

impl Search<'_> {
    fn places_of(&self, state: u32) -> &[Place] {
        &self.places[state as usize * self.movers.len()..][..self.movers.len()]
    }

    fn expand(&mut self, state: u32, candidates: &mut Vec<Candidate>) {
        self.list_candidates(state, candidates);
        self.effort += candidates.len();

        for &candidate in candidates.iter() {
            let estimates = &self.movers[candidate.mover].estimates;
            let place = self.places_of(state)[candidate.mover];
            let left = estimates[usize::from(place)];
            let gains = estimates[usize::from(candidate.edge.to)] < left;
            let is_tried =
                left > 0 || self.movers[candidate.mover].must_arrive || self.needs_every_step;
            if candidate.in_way == 0 && is_tried {
                self.add(state, &[candidate]);
            } else if candidate.in_way.is_power_of_two() && (gains || self.movers.len() <= FEW) {
                self.add_shoves(state, candidate, candidates);
            }
        }
    }

    /// Lists them mover by mover.
    fn list_candidates(&self, state: u32, candidates: &mut Vec<Candidate>) {
        let places = self.places_of(state);
        let mut areas = [IRect::EMPTY; Movers::BITS as usize];
        for ((area, mover), &place) in areas.iter_mut().zip(self.movers).zip(places) {
            *area = mover.surroundings.area(place);
        }

        candidates.clear();
        for (index, mover) in self.movers.iter().enumerate() {
            for &edge in mover.surroundings.edges(places[index]) {
                let step = Move { from: areas[index], to: mover.surroundings.area(edge.to) };
                let near = step.with_corners();
                let mut in_way = 0;
                for (bit, (other, &area)) in self.movers.iter().zip(&areas).enumerate() {
                    let meets = footprint::overlap(near, area)
                        && if other.blocks_corners { step.passes(area) } else { step.enters(area) };
                    in_way |= Movers::from(meets) << bit;
                }
                let in_way = in_way & mover.blocked_by;
                candidates.push(Candidate { mover: index, edge, step, in_way });
            }
        }
    }

    /// Adds the shortest chains in which `first` shoves one mover, and that the next, until one
    /// steps to a vacant place or to that of the first.
    fn add_shoves(&mut self, state: u32, first: Candidate, candidates: &[Candidate]) {
        let first_mover = 1 << first.mover;
        let mut shoved = first_mover | first.in_way;
        let mut chains = vec![vec![first]];
        let mut index = 0;
        while let Some(mut chain) = chains.get_mut(index).map(std::mem::take) {
            index += 1;
            let next = chain[chain.len() - 1].in_way.trailing_zeros() as usize;
            let start = candidates.partition_point(|candidate| candidate.mover < next);

            for &candidate in candidates[start..].iter().take_while(|it| it.mover == next) {
                self.effort += 1;
                let ends = candidate.in_way & !first_mover == 0;
                let goes_on = candidate.in_way.is_power_of_two() && candidate.in_way & shoved == 0;
                if !ends && !goes_on || chain.iter().any(|&other| self.collide(candidate, other)) {
                    continue;
                }

                chain.push(candidate);
                if ends {
                    self.add(state, &chain);
                } else {
                    shoved |= candidate.in_way;
                    chains.push(chain.clone());
                }
                chain.pop();
            }
        }
    }

    fn collide(&self, one: Candidate, other: Candidate) -> bool {
        let cuts_corner = |one: Candidate, other: Candidate| {
            self.movers[other.mover].blocks_corners
                && one.step.passes(other.step.from)
                && !one.step.enters(other.step.from)
        };
        self.movers[one.mover].blocked_by >> other.mover & 1 == 1
            && (one.step.collides(other.step) || cuts_corner(one, other) || cuts_corner(other, one))
    }

    /// Adds the state that `steps` lead to from `parent`, unless it is known.
    fn add(&mut self, parent: u32, steps: &[Candidate]) {
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        self.effort += 1;
        let start = self.places.len();
        let count = self.movers.len();
        self.places.extend_from_within(parent as usize * count..(parent as usize + 1) * count);
        let mut cost = self.states[parent as usize].cost;
        for step in steps {
            self.places[start + step.mover] = step.edge.to;
            cost += step.edge.cost;
        }

        let mut hash: u64 = 0;
        let mut estimate = 0;
        let mut most_left = 0;
        for (mover, &place) in self.movers.iter().zip(&self.places[start..]) {
            let left = mover.estimates[usize::from(place)];
            hash = (hash.rotate_left(23) ^ u64::from(place)).wrapping_mul(ODD);
            if mover.must_arrive {
                most_left = most_left.max(left);
            }
            estimate += if left == NO_WAY { 0 } else { u64::from(left) };
        }
        if most_left == NO_WAY || !self.seen.insert(hash) {
            return self.places.truncate(start);
        }

        let state = self.states.len() as u32;
        self.states.push(State { parent, cost });
        let is_stale = !self.is_novel(state, estimate);
        let score = u64::from(cost) + WEIGHT * estimate;
        self.open.push(Reverse(Ranked { is_stale, score, state }));
        if most_left == 0 {
            self.found = self.found.or(Some(state));
        }
    }

    fn is_novel(&mut self, state: u32, estimate: u64) -> bool {
        let count = self.movers.len();
        let places = &self.places[state as usize * count..][..count];
        let reached = self.reached.entry(estimate).or_insert_with(|| {
            vec![0; self.movers.iter().map(|it| it.estimates.len()).sum::<usize>().div_ceil(64)]
        });

        let mut is_novel = false;
        let mut first_bit = 0;
        for (mover, &place) in self.movers.iter().zip(places) {
            let bit = first_bit + usize::from(place);
            is_novel |= reached[bit / 64] >> (bit % 64) & 1 == 0;
            reached[bit / 64] |= 1 << (bit % 64);
            first_bit += mover.estimates.len();
        }
        is_novel
    }

    fn steps_to(&self, mut state: u32) -> Vec<JointStep> {
        let mut steps = Vec::new();
        while state != 0 {
            let parent = self.states[state as usize].parent;
            let places = self.places_of(parent).iter().zip(self.places_of(state));
            for (mover, (&from, &to)) in places.enumerate().filter(|(_, (from, to))| from != to) {
                let [from, to] = [from, to].map(|it| self.movers[mover].surroundings.area(it).min);
                steps.push(JointStep { number: state, mover, from, to });
            }
            state = parent;
        }
        steps.reverse();
        steps
    }
}
