//! Who takes part in a joint search, and what each has to achieve.
//!
//! A *party* begins with the searcher, and takes in whoever stands in the way of the steps that are
//! found, until nobody does (Standley, 2010). So a jam of two is a search over two, in any crowd.

use std::hash::{Hash, Hasher};

use bevy::prelude::*;

use super::{
    Id, Plan, footprint,
    joint::{self, FEW, JointStep, Mover, Movers},
    surroundings::{Cost, Place, Scope, Surroundings},
};
use crate::sort;

/// What the mapping of one place counts as, in steps of the search.
const EFFORT_OF_PLACE: usize = 8;
/// How much more a step off the searcher's route counts than one along it. The searcher then backs out
/// of a dead end to let it be cleared.
const CLEARING_WEIGHT: Cost = 4;

/// Who is to get on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    /// Each of a few.
    Few,
    /// Each of a larger party.
    Many,
    /// The searcher, and the rest make way.
    Searcher,
}

impl Aim {
    fn largest_party(self) -> usize {
        match self {
            Self::Few => FEW,
            Self::Many => 3 * FEW,
            Self::Searcher => Movers::BITS as usize,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Failure {
    Search(joint::Failure),
    /// The party has outgrown its aim.
    TooMany,
    /// Someone who cannot join is in the way for the moment.
    Busy,
}

pub(super) struct Solution {
    pub(super) steps: Vec<JointStep>,
    /// For each of the party, whether it gets on.
    pub(super) gets_on: Vec<bool>,
}

pub(super) struct Party {
    scope: Scope,
    /// The searcher is the first.
    pub(super) ids: Vec<Id>,
    surroundings: Vec<Surroundings>,
    /// The effort of all its searches.
    pub(super) spent: usize,
    /// A hash of the last problem that it posed.
    pub(super) problem: u32,
    /// That of one which is not worth another search.
    unsolved: Option<u32>,
}

impl Party {
    pub(super) fn new(ids: Vec<Id>, scope: Scope, unsolved: Option<u32>) -> Self {
        Self { scope, ids, surroundings: Vec::new(), spent: 0, problem: 0, unsolved }
    }

    /// Leaves only the searcher in it.
    pub(super) fn start_over(&mut self, scope: Scope) {
        self.scope = scope;
        self.ids.truncate(1);
        self.surroundings.clear();
    }

    /// Whether its search has left out nothing that one of it can get to.
    pub(super) fn sees_all(&self) -> bool {
        self.surroundings.iter().all(|surroundings| surroundings.is_whole)
    }
}

impl Plan<'_> {
    /// Finds steps that achieve `aim`, with about so much `effort` at most.
    pub(super) fn solve(
        &self,
        party: &mut Party,
        aim: Aim,
        effort: usize,
    ) -> Result<Solution, Failure> {
        let mut left = effort;
        let outcome = self.grow_and_search(party, aim, &mut left);
        party.spent += effort - left;
        outcome
    }

    fn grow_and_search(
        &self,
        party: &mut Party,
        aim: Aim,
        effort: &mut usize,
    ) -> Result<Solution, Failure> {
        let searcher = party.ids[0];
        while party.ids.len() <= aim.largest_party() {
            for &id in &party.ids[party.surroundings.len()..] {
                let guide = self.guide(id).ok_or(Failure::Busy)?;
                let surroundings = self.surroundings(id, guide, searcher, party.scope);
                *effort = effort.saturating_sub(surroundings.places().len() * EFFORT_OF_PLACE);
                party.surroundings.push(surroundings);
            }

            // Those who only make way are cheap to take in.
            let is_admitted = |id| aim == Aim::Searcher || party.ids.contains(&id);
            party.surroundings.iter_mut().for_each(|it| it.admit(is_admitted));
            let movers = self.movers(&party.ids, &party.surroundings, aim, effort);
            party.problem = hash_of(&movers);
            if !movers[0].must_arrive || party.unsolved == Some(party.problem) {
                return Err(Failure::Search(joint::Failure::NoWay));
            }
            let steps = joint::search(&movers, effort).map_err(Failure::Search)?;

            let met = self.met_by(&party.ids, &steps).ok_or(Failure::Busy)?;
            if met.is_empty() {
                let gets_on = movers.iter().map(|mover| mover.must_arrive).collect();
                return Ok(Solution { steps, gets_on });
            }
            party.ids.extend(met);
        }
        Err(Failure::TooMany)
    }

    fn movers<'a>(
        &self,
        ids: &[Id],
        surroundings: &'a [Surroundings],
        aim: Aim,
        effort: &mut usize,
    ) -> Vec<Mover<'a>> {
        let mover = |(&id, surroundings): (&Id, &'a Surroundings)| {
            let blockers = ids.iter().enumerate().filter(|&(_, &other)| self.blocks(id, other));
            Mover {
                surroundings,
                estimates: Vec::new(),
                must_arrive: false,
                blocked_by: blockers.map(|(index, _)| 1 << index).sum::<Movers>(),
                blocks_corners: self.class(id).blocks_corners,
            }
        };
        let mut movers: Vec<_> = ids.iter().zip(surroundings).map(mover).collect();

        // Where there is not room for all, it goes to those who have it, and then to the searcher.
        let has_hope = |&index: &usize| aim != Aim::Searcher && !self.member(ids[index]).queued;
        let mut claimants: Vec<_> =
            [0].into_iter().chain((1..ids.len()).filter(has_hope)).collect();
        sort::by_key(&mut claimants, |&index| [(!self.is_at_end(ids[index])).into()]);
        let mut placed = Vec::new();
        for index in claimants {
            let Mover { surroundings, blocked_by, .. } = movers[index];
            let areas = |ends: &[Place]| ends.iter().map(|&end| surroundings.area(end)).collect();
            // A searcher whose target is taken goes as far toward it as there is room.
            let short_of_target =
                surroundings.route[1..].iter().copied().rev().filter(|_| index == 0);
            let mut choices =
                [surroundings.ends.clone()].into_iter().chain(short_of_target.map(|it| vec![it]));
            let ends = choices.find(|ends| {
                placed.push(Room { mover: index, blocked_by, areas: areas(ends) });
                let fits = have_room(&placed, &mut Vec::new(), effort);
                placed.truncate(placed.len() - usize::from(!fits));
                fits
            });

            let Some(ends) = ends else { continue };
            movers[index].estimates = surroundings.costs_to(ends.into_iter());
            movers[index].must_arrive = true;
        }

        let route: Vec<_> =
            surroundings[0].route.iter().map(|&it| surroundings[0].area(it)).collect();
        for mover in movers.iter_mut().filter(|mover| !mover.must_arrive) {
            let surroundings = mover.surroundings;
            let is_off_route = |&place: &Place| {
                !route.iter().any(|&area| footprint::overlap(area, surroundings.area(place)))
            };
            mover.estimates = surroundings.costs_to(surroundings.places().filter(is_off_route));
            for estimate in &mut mover.estimates {
                *estimate = estimate.saturating_mul(CLEARING_WEIGHT);
            }
        }
        *effort = effort.saturating_sub(surroundings.iter().map(|it| it.places().len()).sum());
        movers
    }

    /// Those outside the party who are in the way of its `steps`. `None` if one cannot join it.
    fn met_by(&self, ids: &[Id], steps: &[JointStep]) -> Option<Vec<Id>> {
        let mut met = Vec::new();
        for step in steps {
            let id = ids[step.mover];
            let [from, to] = [step.from, step.to].map(|tile| self.grid.cell_within(tile));
            if self.entered(id, from, to).any(|cell| self.claimant(id, cell).is_some()) {
                return None;
            }
            for other in self.in_way_of(id, from, to) {
                if !ids.contains(&other) && !met.contains(&other) {
                    met.push(other);
                }
                if met.len() > Movers::BITS as usize {
                    return Some(met);
                }
            }
        }
        met.iter().all(|&other| self.can_join(other, ids[0])).then_some(met)
    }

    pub(super) fn can_join(&self, id: Id, searcher: Id) -> bool {
        self.may_shove(searcher, id) && !self.member(id).scripted && !self.is_wall_to(id, searcher)
    }
}

/// The areas that one mover may end on.
struct Room {
    mover: usize,
    blocked_by: Movers,
    areas: Vec<IRect>,
}

/// Whether each of `rooms` can have one of its areas, if the first have those that are `taken`.
fn have_room(rooms: &[Room], taken: &mut Vec<IRect>, effort: &mut usize) -> bool {
    let Some(room) = rooms.get(taken.len()) else { return true };
    for &area in &room.areas {
        let is_taken = rooms.iter().zip(&*taken).any(|(other, &taken)| {
            room.blocked_by >> other.mover & 1 == 1 && footprint::overlap(area, taken)
        });
        *effort = effort.saturating_sub(1);
        if is_taken {
            continue;
        }

        taken.push(area);
        if *effort == 0 || have_room(rooms, taken, effort) {
            return true;
        }
        taken.pop();
    }
    false
}

/// It is saved, so it has to be the same on every platform, as the standard hashers need not be.
fn hash_of(movers: &[Mover]) -> u32 {
    struct Fnv(u32);

    impl Hasher for Fnv {
        fn write(&mut self, bytes: &[u8]) {
            bytes.iter().for_each(|&byte| self.write_u32(byte.into()));
        }

        fn write_u32(&mut self, word: u32) {
            self.0 = (self.0.rotate_left(5) ^ word).wrapping_mul(0x0100_0193);
        }

        fn finish(&self) -> u64 {
            self.0.into()
        }
    }

    let mut hasher = Fnv(1);
    for mover in movers {
        mover.surroundings.hash(&mut hasher);
        hasher.write_u32(mover.must_arrive.into());
        hasher.write_u32(mover.blocked_by as u32);
    }
    hasher.0
}
