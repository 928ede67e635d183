//! Getting two small members past each other in a corridor or a dead end, before either has to search.
//!
//! One backs out to a junction and pulls the other after it. This is the swap rule of LaCAM*
//! (Okumura, 2023). Pair by pair, it sorts a full aisle that is too much for a joint search.

use super::{
    Guide, Id, Plan,
    choosing::Choice,
    options::{Neighbors, Ranked},
    passage::Passage,
};
use crate::{board::grid::Cell, sort};

/// How far a member looks along a corridor. It shoves until the end comes into view.
const LOOKAHEAD: usize = 256;

/// What lies beyond a cell, for one who came from a given neighbour.
enum Beyond {
    DeadEnd,
    Corridor(Cell),
    Junction,
}

impl Plan<'_> {
    /// Whom `id`, whose best step is to `best`, should back away from and let by.
    pub(super) fn swap_partner(&self, id: Id, best: Cell, neighbors: &Neighbors) -> Option<Id> {
        let member = self.member(id);
        let guide = self.guide(id)?;
        if member.immovable || member.is_large() || member.queued || member.wish().is_none() {
            return None;
        }
        let can_take_part = |other_id: Id| {
            let other = self.member(other_id);
            !self.go_together(member, other)
                && self.may_shove(id, other_id)
                && !other.holds_goal
                && !other.is_large()
                && !other.scripted
        };

        let ahead = self.find_at(id, best, |other| {
            let is_undecided = self.member(other).next().is_none() || !self.member(other).ready;
            can_take_part(other) && is_undecided && self.must_swap(id, other, member.cell, best)
        });
        // Going in first would only get it stuck in front of one who has further to go.
        let goes_first = |&other_id: &Id| {
            let other = self.member(other_id);
            let waits = other.queued || other.cell == best;
            can_take_part(other_id) && !waits && self.must_swap(other_id, id, member.cell, best)
        };
        let behind = || neighbors.ids().iter().copied().find(goes_first);
        ahead.or_else(behind).filter(|_| self.has_junction_behind(id, guide, best))
    }

    /// Lists the steps by which `choice` backs away to let `follower` by.
    pub(super) fn list_retreats(
        &mut self,
        choice: &mut Choice,
        follower: Id,
        ranked: &mut [Ranked],
    ) {
        let follower = self.member(follower);
        let is_shoved = std::mem::replace(&mut choice.forced, true);
        // Backing out is of use only if the other can follow at once.
        if !is_shoved && !follower.ready {
            return;
        }

        // Shoving the follower back too comes last, or the two would take turns for ever.
        sort::by_key(ranked, |step| {
            [step.downhill.into(), (step.cell == follower.cell).into(), -step.length]
        });
        let away = ranked.iter().filter(|step| is_shoved || !step.downhill);
        self.crowd.options.extend(away.map(|step| step.cell));
    }

    /// Moves the follower of one that backed out onto the tile that it left.
    pub(super) fn pull_follower(&mut self, choice: &Choice) {
        let Some(follower) = choice.follower else { return };
        let took_first_option = choice.options.start == choice.first_option + 1;
        if !took_first_option || self.member(follower).next().is_some() {
            return;
        }

        let from = self.member(follower).cell;
        let vacated = self.member(choice.id).cell;
        let can_step = self.guide(follower).is_some_and(|guide| {
            guide.can_move(from, vacated) && guide.ground().leads_back(from, vacated)
        });
        if can_step && self.passage(follower, vacated) == Passage::Open {
            self.claim(follower, vacated);
            self.crowd.claims.push(follower);
        }
    }

    /// Whether shoving `front_id` on from `ahead` would end with it still wanting to get past `back_id`.
    fn must_swap(&self, back_id: Id, front_id: Id, mut behind: Cell, mut ahead: Cell) -> bool {
        let (Some(back_guide), Some(front_guide)) = (self.guide(back_id), self.guide(front_id))
        else {
            return false;
        };
        let back = self.member(back_id);
        let front = self.member(front_id);

        for shoves in 0..LOOKAHEAD {
            let goes_on = back.sees(back_guide, ahead) < back.sees(back_guide, behind);
            if goes_on {
                match self.beyond(front_id, front_guide, behind, ahead) {
                    Beyond::Junction => return false,
                    Beyond::Corridor(next) => {
                        behind = std::mem::replace(&mut ahead, next);
                        continue;
                    }
                    Beyond::DeadEnd => {}
                }
            }

            let [there, beyond] = [behind, ahead].map(|cell| front.sees(front_guide, cell));
            // Both are past its horizon only if it was shoved far uphill.
            let wants_back =
                there < beyond || there == beyond && there > front.distance && shoves > 0;
            // If both are bound for one tile, each would let the other go first for ever.
            let ends_here = back_guide.is_arrival(behind);
            return wants_back && if ends_here { !front_guide.is_arrival(behind) } else { goes_on };
        }
        false
    }

    /// Whether `id`, by backing away from `ahead`, comes to a place where two can pass.
    fn has_junction_behind(&self, id: Id, guide: &Guide, ahead: Cell) -> bool {
        let mut previous = ahead;
        let mut cell = self.member(id).cell;
        for _ in 0..LOOKAHEAD {
            match self.beyond(id, guide, previous, cell) {
                Beyond::Junction => return true,
                Beyond::Corridor(next) if next != ahead => {
                    previous = std::mem::replace(&mut cell, next)
                }
                _ => return false,
            }
        }
        true
    }

    fn beyond(&self, id: Id, guide: &Guide, previous: Cell, cell: Cell) -> Beyond {
        let mut beyond = Beyond::DeadEnd;
        guide.ground().moves_from(cell, |step| {
            if step.cell != previous
                && guide.ground().leads_back(cell, step.cell)
                && !self.is_held_for_good(id, guide, step.cell)
            {
                beyond = match beyond {
                    Beyond::DeadEnd => Beyond::Corridor(step.cell),
                    _ => Beyond::Junction,
                };
            }
        });
        beyond
    }

    /// Whether `cell` has someone on it who is there to stay, as far as `id` is concerned.
    fn is_held_for_good(&self, id: Id, guide: &Guide, cell: Cell) -> bool {
        let is_alcove = || {
            let mut ways_out = 0;
            guide.ground().moves_from(cell, |_| ways_out += 1);
            ways_out <= 1
        };
        self.blockers_on(id, cell).any(|other| {
            self.member(other).wish().is_none() && (!self.may_shove(id, other) || is_alcove())
        })
    }
}
