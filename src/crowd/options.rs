//! The steps that a member tries, from the best to the worst.

use super::{Choice, Guide, Id, Plan, jams::Cornered};
use crate::{
    board::grid::Cell,
    field::distance::{FAR, STRAIGHT, Units},
    sort,
};

/// A step, ordered by its fields in turn.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ranked {
    /// It is by a link that does not lead back, and is not on its way.
    strands: bool,
    /// The length of the best route that starts with it.
    length: Units,
    /// Someone rests there.
    disturbs: bool,
    hindrance: u8,
    occupied: bool,
    lot: u32,
    cell: Cell,
    downhill: bool,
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

impl Plan<'_> {
    /// Adds `id` to the chain of choices, with its options.
    pub(super) fn begin_choosing(&mut self, id: Id, forced: bool) {
        let first_option = self.crowd.options.len();
        let mut choice = Choice {
            id,
            options: 0..0,
            first_option,
            forced,
            follower: None,
            may_detour: false,
            unlisted: false,
        };
        if let Some(guide) = self.guide(id).filter(|_| forced || self.member(id).wish().is_some()) {
            let detours = !forced && self.member(id).memory.is_on_detour();
            if let Some(cell) = detours.then(|| self.continue_detour(id, guide)).flatten() {
                self.crowd.options.push(cell);
            } else if !forced
                && (self.bids_count || !self.meets_other_guides(id))
                && !self.member(id).defers()
            {
                self.crowd.options.extend(self.member(id).wish());
                (choice.unlisted, choice.may_detour) = (true, true);
            } else {
                self.list_options(&mut choice, guide);
            }
        }
        choice.options = first_option..self.crowd.options.len();
        self.crowd.chain.push(choice);
    }

    /// Gives the last choice, whose wish has failed, its other good steps. Returns whether it has any.
    pub(super) fn add_other_steps(&mut self) -> bool {
        let Some(choice) = self.crowd.chain.last_mut() else { return false };
        let (id, count) = (choice.id, self.crowd.options.len());
        let Some(guide) = std::mem::take(&mut choice.unlisted).then(|| self.guide(id)).flatten()
        else {
            return false;
        };
        let (cell, wish) = (self.member(id).cell, self.member(id).wish());
        let options = &mut self.crowd.options;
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

    /// The steps of `id` that are better than waiting, from the best.
    pub(super) fn all_good_steps(&self, id: Id, guide: &Guide) -> Vec<Cell> {
        let mut ranked = Vec::new();
        self.rank_steps(id, guide, &Neighbors::default(), &mut ranked);
        good_steps(&ranked).collect()
    }

    /// Whether one with another guide is beside `id`, or where it wants to go.
    #[inline]
    pub(super) fn meets_other_guides(&self, id: Id) -> bool {
        let (member, Some(guide)) = (self.member(id), self.guide(id).filter(|_| self.mixed)) else {
            return false;
        };
        let ahead = member.wish().and_then(|cell| self.crowd.reservations.occupant(cell));
        ahead.is_some_and(|other| self.goes_elsewhere(member, self.member(other)))
            || self.neighbors(id, guide).count > 0
    }

    fn list_options(&mut self, choice: &mut Choice, guide: &Guide) {
        let neighbors = self.neighbors(choice.id, guide);
        let mut ranked = std::mem::take(&mut self.crowd.ranked);
        self.rank_steps(choice.id, guide, &neighbors, &mut ranked);
        let best = ranked.first().copied();
        choice.follower = best
            .filter(|best| best.downhill)
            .and_then(|best| self.swap_partner(choice.id, best.cell, &neighbors));

        if let Some(follower) = choice.follower {
            self.list_retreats(choice, follower, &mut ranked);
        } else if choice.forced {
            self.crowd.options.extend(ranked.iter().map(|step| step.cell));
        } else if let Some(best) = best {
            let member = self.member(choice.id);
            if best.downhill && best.disturbs && member.memory.is_polite() && !member.queued {
                let way_round = self.begin_detour(choice.id);
                self.crowd.options.extend(way_round);
            }
            self.crowd.options.extend(good_steps(&ranked));
            choice.may_detour = true;
        }
        self.crowd.ranked = ranked;
    }

    /// Lists the steps by which `choice` backs away to let `follower_id` by.
    fn list_retreats(&mut self, choice: &mut Choice, follower_id: Id, ranked: &mut [Ranked]) {
        let (member, follower) = (self.member(choice.id), self.member(follower_id));
        let (memory, cell, shoved) = (member.memory, member.cell, choice.forced);
        // Backing out is of use only if the other can follow at once.
        if shoved || follower.ready {
            // Shoving the follower back too comes last, or the two would take turns for ever.
            let spared = Some(follower.cell).filter(|_| !memory.chooses_by_chance(cell));
            sort::by_key(ranked, |step| {
                [
                    step.strands.into(),
                    step.downhill.into(),
                    (Some(step.cell) == spared).into(),
                    -step.length,
                ]
            });
            let away = ranked.iter().filter(|step| shoved || !step.downhill);
            self.crowd.options.extend(away.map(|step| step.cell));
        }
        if !shoved && memory.gives_up_rank(cell) {
            self.crowd.cornered.push(Cornered { id: follower_id, by: choice.id, first: choice.id });
        }
        choice.forced = true;
    }

    fn neighbors(&self, id: Id, guide: &Guide) -> Neighbors {
        let (member, mut neighbors) = (self.member(id), Neighbors::default());
        if self.mixed {
            guide.ground().adjacent(member.cell, |cell| {
                let occupant = self.crowd.reservations.occupant(cell);
                if let Some(other) =
                    occupant.filter(|&other| self.goes_elsewhere(member, self.member(other)))
                {
                    neighbors.ids[neighbors.count] = other;
                    neighbors.count += 1;
                }
            });
        }
        neighbors
    }

    fn rank_steps(&self, id: Id, guide: &Guide, neighbors: &Neighbors, ranked: &mut Vec<Ranked>) {
        let member = self.member(id);
        // Alone it keeps to its own route. Beside others, ties go by lot, or two could mirror each
        // other's sidesteps for ever.
        let favorite = member.wish().filter(|_| neighbors.count == 0);
        let heeds = neighbors.count > 0 && !member.memory.chooses_by_chance(member.cell);
        ranked.clear();
        guide.ground().moves_from(member.cell, |step| {
            let distance = member.sees(guide, step.cell);
            let occupant = heeds.then(|| self.crowd.reservations.occupant(step.cell)).flatten();
            let downhill = distance < member.distance || member.wish() == Some(step.cell);
            let is_one_way = || {
                step.offset().is_none()
                    && guide.ground().step_cost(step.cell, member.cell).is_none()
            };
            ranked.push(Ranked {
                strands: !downhill && is_one_way(),
                length: distance.min(FAR) + step.cost,
                disturbs: occupant.is_some_and(|other| self.member(other).wish().is_none()),
                hindrance: if heeds {
                    self.hindrance(member.cell, step.cell, neighbors)
                } else {
                    0
                },
                occupied: occupant.is_some(),
                lot: if favorite == Some(step.cell) {
                    0
                } else {
                    member.memory.lot(member.cell, step.cell)
                },
                cell: step.cell,
                downhill,
            });
        });
        // Only its guide knows that it may walk through its own obstacle.
        if let Some(cell) =
            member.wish().filter(|&wish| ranked.iter().all(|step| step.cell != wish))
        {
            ranked.push(Ranked {
                length: member.distance,
                cell,
                downhill: true,
                ..Default::default()
            });
        }
        ranked.sort_unstable();
    }

    /// How many of `neighbors` a step from `from` to `to` stays in the way of (Okumura and Nagai, 2025).
    fn hindrance(&self, from: Cell, to: Cell, neighbors: &Neighbors) -> u8 {
        let hinders = |&&id: &&Id| {
            let other = self.member(id);
            other.cell != to
                && self
                    .guide(id)
                    .is_some_and(|guide| other.sees(guide, to) < other.sees(guide, from))
        };
        neighbors.ids().iter().filter(hinders).count() as u8
    }
}

/// Waiting a turn is better than a step that loses a whole tile or more.
fn good_steps(ranked: &[Ranked]) -> impl Iterator<Item = Cell> {
    let good = |step: &&Ranked| step.downhill && step.length < ranked[0].length + STRAIGHT;
    ranked.iter().filter(good).map(|step| step.cell)
}
