//! The steps that a member tries, from the best to the worst.

use super::{Guide, Id, Member, Plan, choosing::Choice, footprint};
use crate::{
    board::grid::{self, Cell},
    field::distance::{FAR, STRAIGHT, Units},
};

/// Turns without headway after which a member shoves one who rests, and no longer walks round.
const WALKS_ROUND_FOR: u16 = 2;

/// A step, ordered by its fields in turn.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ranked {
    /// For a large member that has to come apart from others, how many cells it would still share.
    shared: usize,
    /// The length of the best route that starts with it.
    pub(super) length: Units,
    /// Someone rests there, or is slower.
    disturbs: bool,
    hindrance: u8,
    occupied: bool,
    lot: u32,
    pub(super) cell: Cell,
    pub(super) downhill: bool,
}

/// The members next to one that have other guides than it has, and so may want to go other ways.
#[derive(Default)]
pub(super) struct Neighbors {
    ids: [Id; 8],
    count: usize,
}

impl Neighbors {
    pub(super) fn ids(&self) -> &[Id] {
        &self.ids[..self.count]
    }
}

impl Member {
    /// Whether it is enough faster than `other` to gain by walking round.
    #[inline(always)]
    fn overtakes(&self, other: &Self) -> bool {
        2 * u32::from(other.slowness) >= 3 * u32::from(self.slowness)
    }
}

impl Plan<'_> {
    /// Adds `id` to the chain of choices, with its options.
    pub(super) fn begin_choosing(&mut self, id: Id, forced: bool) {
        let first_option = self.crowd.options.len();
        let mut choice = Choice {
            id,
            options: 0..0,
            first_option,
            first_claim: self.crowd.claims.len(),
            forced,
            follower: None,
            is_for_large: self
                .crowd
                .chain
                .last()
                .is_some_and(|before| before.is_for_large || self.member(before.id).is_large()),
            may_detour: false,
            unlisted: false,
        };

        match self.guide(id) {
            Some(guide) if forced => {
                self.list_options(&mut choice, guide, &self.neighbors(id, guide))
            }
            Some(guide) if self.member(id).wish().is_some() => {
                self.list_own_options(&mut choice, guide)
            }
            _ => {}
        }
        choice.options = first_option..self.crowd.options.len();
        self.crowd.chain.push(choice);
    }

    #[inline(always)]
    fn list_own_options(&mut self, choice: &mut Choice, guide: &Guide) {
        let id = choice.id;
        let wish = self.member(id).wish();
        let on_detour =
            if self.member(id).memory.is_on_detour() { self.next_on_detour(id) } else { None };
        if on_detour.is_some() || self.member(id).memory.is_settled() {
            return self.crowd.options.extend(on_detour.or(wish));
        }

        if !self.bids_count {
            let neighbors = self.neighbors(id, guide);
            if neighbors.count > 0 || self.is_behind_stranger(id) || self.member(id).defers() {
                return self.list_options(choice, guide, &neighbors);
            }
        }
        self.crowd.options.extend(wish);
        choice.unlisted = true;
        choice.may_detour = true;
    }

    /// Gives the last choice, whose wish has failed, its other good steps. Returns whether it has any.
    pub(super) fn add_other_steps(&mut self) -> bool {
        let Some(choice) = self.crowd.chain.last_mut() else { return false };
        let id = choice.id;
        let is_unlisted = std::mem::take(&mut choice.unlisted);
        let Some(guide) = self.guide(id).filter(|_| is_unlisted) else { return false };

        let cell = self.member(id).cell;
        let wish = self.member(id).wish();
        let options = &mut self.crowd.options;
        let count = options.len();
        if guide.equal_steps_down(cell, |step| options.extend((Some(step) != wish).then_some(step)))
        {
            // As they would be ranked, so that moves do not depend on how a field is stored.
            let memory = &self.members[id as usize].memory;
            options[count..].sort_unstable_by_key(|&step| (memory.lot(cell, step), step));
        } else {
            let mut ranked = std::mem::take(&mut self.crowd.ranked);
            self.rank_steps(id, guide, &Neighbors::default(), &mut ranked);
            self.crowd.options.extend(good_steps(&ranked).filter(|&step| Some(step) != wish));
            self.crowd.ranked = ranked;
        }

        if let Some(choice) = self.crowd.chain.last_mut() {
            choice.options.end = self.crowd.options.len();
        }
        self.crowd.options.len() > count
    }

    /// Whether one who is bound elsewhere, or is slower, is where `id` wants to go.
    #[inline(always)]
    pub(super) fn is_behind_stranger(&self, id: Id) -> bool {
        let member = self.member(id);
        let ahead = self.ahead_of(id).map(|other| self.member(other));
        ahead.is_some_and(|other| self.goes_elsewhere(member, other) || member.overtakes(other))
    }

    fn list_options(&mut self, choice: &mut Choice, guide: &Guide, neighbors: &Neighbors) {
        let mut ranked = std::mem::take(&mut self.crowd.ranked);
        self.rank_steps(choice.id, guide, neighbors, &mut ranked);
        let best = ranked.first().copied().filter(|best| best.downhill);
        choice.follower = best.and_then(|best| self.swap_partner(choice.id, best.cell, neighbors));

        if let Some(follower) = choice.follower {
            self.list_retreats(choice, follower, &mut ranked);
        } else if choice.forced {
            self.crowd.options.extend(ranked.iter().map(|step| step.cell));
        } else if let Some(best) = best {
            let member = self.member(choice.id);
            let is_patient = member.memory.turns_without_headway() < WALKS_ROUND_FOR;
            if best.disturbs && is_patient && !member.queued {
                let way_round = self.next_on_detour(choice.id);
                self.crowd.options.extend(way_round);
            }
            self.crowd.options.extend(good_steps(&ranked));
            choice.may_detour = true;
        }
        self.crowd.ranked = ranked;
    }

    fn neighbors(&self, id: Id, guide: &Guide) -> Neighbors {
        let member = self.member(id);
        let mut neighbors = Neighbors::default();
        if !self.mixed {
            return neighbors;
        }

        // Whoever stands on a cell shows that it is passable, so the board need not be read.
        let ground = guide.ground();
        for direction in grid::each(ground.directions(member.cell)) {
            let cell = self.grid.neighbor(member.cell, direction);
            let other = if member.is_large() {
                ground.is_passable(cell).then(|| self.find_at(id, cell, |_| true)).flatten()
            } else {
                self.occupant(id, cell)
            };
            if let Some(other) = other.filter(|&it| self.goes_elsewhere(member, self.member(it))) {
                neighbors.ids[neighbors.count] = other;
                neighbors.count += 1;
            }
        }
        neighbors
    }

    fn rank_steps(&self, id: Id, guide: &Guide, neighbors: &Neighbors, ranked: &mut Vec<Ranked>) {
        let member = self.member(id);
        let wish = member.wish();
        // Alone it keeps to its own route. Beside others, ties go by lot, or two could mirror each
        // other's sidesteps for ever.
        let favorite = wish.filter(|_| neighbors.count == 0);

        ranked.clear();
        guide.ground().moves_from(member.cell, |step| {
            let cell = step.cell;
            // A shove must not strand it, so any other step that cannot be taken back is left to a search.
            if wish != Some(cell)
                && !member.surplus
                && !guide.ground().leads_back(member.cell, cell)
            {
                return;
            }
            let distance = member.sees(guide, cell);
            let occupant = self.find_at(id, cell, |_| self.mixed).map(|other| self.member(other));
            let occupant = occupant.filter(|other| neighbors.count > 0 || member.overtakes(other));
            ranked.push(Ranked {
                shared: if member.surplus { self.cells_still_shared(id, cell) } else { 0 },
                length: distance.min(FAR) + step.cost,
                disturbs: occupant.is_some_and(|it| it.wish().is_none() || member.overtakes(it)),
                hindrance: self.hindrance(id, cell, neighbors),
                occupied: occupant.is_some(),
                lot: if favorite == Some(cell) { 0 } else { member.memory.lot(member.cell, cell) },
                cell,
                downhill: distance < member.distance || wish == Some(cell),
            });
        });

        // Only its guide knows that it may walk through its own obstacle.
        if let Some(cell) = wish.filter(|&wish| ranked.iter().all(|step| step.cell != wish)) {
            let length = member.distance;
            ranked.push(Ranked { length, cell, downhill: true, ..Default::default() });
        }
        ranked.sort_unstable();
    }

    fn cells_still_shared(&self, id: Id, to: Cell) -> usize {
        let own = self.area_at(id, self.member(id).cell);
        let kept = self.grid.square(to, self.member(id).size);
        kept.filter(|&cell| own.contains(self.grid.tile(cell)))
            .filter(|&cell| self.occupant(id, cell).is_some())
            .count()
    }

    /// How many of `neighbors` a step of `id` stays in the way of (Okumura and Nagai, 2025).
    fn hindrance(&self, id: Id, to: Cell, neighbors: &Neighbors) -> u8 {
        let member = self.member(id);
        let hinders = |&&other_id: &&Id| {
            let other = self.member(other_id);
            let Some(guide) = self.guide(other_id) else { return false };
            if other.is_large() || member.is_large() {
                let steps = std::iter::successors(other.wish(), |&cell| guide.next_cell(cell));
                let is_in_way =
                    |cell| footprint::overlap(self.area_at(other_id, cell), self.area_at(id, to));
                return steps.take(usize::from(member.size) + 1).any(is_in_way);
            }
            other.cell != to && other.sees(guide, to) < other.sees(guide, member.cell)
        };
        neighbors.ids().iter().filter(hinders).count() as u8
    }
}

/// Waiting a turn is better than a step that loses a whole tile or more.
fn good_steps(ranked: &[Ranked]) -> impl Iterator<Item = Cell> {
    let good = |step: &&Ranked| step.downhill && step.length < ranked[0].length + STRAIGHT;
    ranked.iter().filter(good).map(|step| step.cell)
}
