//! Getting two members past each other where shoving cannot: in a corridor or a dead end.
//!
//! One backs out to a junction and pulls the other after it. This is the swap rule of LaCAM*
//! (Okumura, 2023).

use super::{Choice, Guide, Id, Plan, options::Neighbors};
use crate::board::grid::Cell;

/// How far ahead a member looks for the end of a corridor. It shoves until that comes into view.
const LOOKAHEAD: usize = 256;

/// What lies beyond a cell, for one who came from a given neighbour.
pub(super) enum Beyond {
    DeadEnd,
    Corridor(Cell),
    Junction,
}

impl Plan<'_> {
    /// Whom `id`, whose best step is to `best`, should back away from and let by.
    pub(super) fn swap_partner(&self, id: Id, best: Cell, neighbors: &Neighbors) -> Option<Id> {
        let (member, guide) = (self.member(id), self.guide(id)?);
        if member.immovable || member.wish().is_none() {
            return None;
        }
        let can_take_part = |other: Id| {
            let other = self.member(other);
            !self.go_together(member, other)
                && !other.immovable
                && !other.holds_goal
                && !other.is_large()
        };
        let ahead = self.crowd.reservations.occupant(best).filter(|&other| {
            let undecided = self.member(other).next().is_none() || !self.member(other).ready;
            can_take_part(other)
                && undecided
                && !member.queued
                && self.is_stuck(id, other, member.cell, best)
        });
        // Going in first would only get it stuck in front of one who has further to go.
        let goes_first = |&other_id: &Id| {
            let other = self.member(other_id);
            // In an endless stream there is always someone with further to go.
            let has_right_of_way = member.memory.has_waited_long() && member.rank() < other.rank();
            let waits = other.queued || other.cell == best || has_right_of_way;
            can_take_part(other_id) && !waits && self.is_stuck(other_id, id, member.cell, best)
        };
        let behind = || neighbors.ids().iter().copied().find(goes_first);
        ahead.or_else(behind).filter(|_| self.has_junction_behind(guide, best, member.cell))
    }

    /// Whether shoving `front` on from `ahead` would end with it still wanting to get past `back`.
    fn is_stuck(&self, back: Id, front: Id, mut behind: Cell, mut ahead: Cell) -> bool {
        let (Some(back_guide), Some(front_guide)) = (self.guide(back), self.guide(front)) else {
            return false;
        };
        let (back, front) = (self.member(back), self.member(front));
        let goes_on = |behind, ahead| back.sees(back_guide, ahead) < back.sees(back_guide, behind);
        let first = [behind, ahead];
        for _ in 0..LOOKAHEAD {
            let at_dead_end = if goes_on(behind, ahead) {
                match self.beyond(front_guide, behind, ahead) {
                    Beyond::Junction => return false,
                    Beyond::Corridor(next) => {
                        (behind, ahead) = (ahead, next);
                        continue;
                    }
                    Beyond::DeadEnd => true,
                }
            } else {
                false
            };
            let [there, beyond] = [behind, ahead].map(|cell| front.sees(front_guide, cell));
            // Both are past its horizon only if it was shoved far uphill.
            let wants_back = there < beyond
                || there == beyond && there > front.distance && first != [behind, ahead];
            // If both are bound for one tile, each would let the other go first for ever.
            let ends_here = back_guide.is_arrival(behind);
            return wants_back
                && if ends_here { !front_guide.is_arrival(behind) } else { at_dead_end };
        }
        false
    }

    pub(super) fn leads_to_dead_end(
        &self,
        guide: &Guide,
        mut behind: Cell,
        mut ahead: Cell,
    ) -> bool {
        for _ in 0..LOOKAHEAD {
            match self.beyond(guide, behind, ahead) {
                Beyond::Corridor(next) => (behind, ahead) = (ahead, next),
                end => return matches!(end, Beyond::DeadEnd),
            }
        }
        false
    }

    /// Whether backing away from `ahead` through `cell` comes to a place where two can pass.
    fn has_junction_behind(&self, guide: &Guide, ahead: Cell, mut cell: Cell) -> bool {
        let mut previous = ahead;
        // One-way links can make a loop that never comes back to `ahead`.
        for _ in 0..self.grid.cell_count() {
            match self.beyond(guide, previous, cell) {
                Beyond::Junction => return true,
                Beyond::Corridor(next) if next != ahead => (previous, cell) = (cell, next),
                _ => break,
            }
        }
        false
    }

    pub(super) fn beyond(&self, guide: &Guide, previous: Cell, cell: Cell) -> Beyond {
        let mut beyond = Beyond::DeadEnd;
        guide.ground().moves_from(cell, |step| {
            if step.cell != previous && !self.is_held_for_good(guide, step.cell) {
                beyond = match beyond {
                    Beyond::DeadEnd => Beyond::Corridor(step.cell),
                    _ => Beyond::Junction,
                };
            }
        });
        beyond
    }

    /// Whether `cell` has someone on it who is there to stay.
    fn is_held_for_good(&self, guide: &Guide, cell: Cell) -> bool {
        self.crowd.reservations.occupant(cell).map(|id| self.member(id)).is_some_and(|occupant| {
            let is_alcove = || {
                let mut ways_out = 0;
                guide.ground().moves_from(cell, |_| ways_out += 1);
                ways_out <= 1
            };
            occupant.wish().is_none() && (occupant.immovable || is_alcove())
        })
    }

    /// Moves the follower of one that backed out onto the tile that it left.
    pub(super) fn pull_follower(&mut self, choice: &Choice) {
        let took_first_choice = choice.options.start == choice.first_option + 1;
        let Some(follower) = choice.follower.filter(|_| took_first_choice) else { return };
        let (vacated, member) = (self.member(choice.id).cell, self.member(follower));
        let Some(guide) = self.guide(follower).filter(|_| member.next().is_none()) else { return };
        let mut can_step = false;
        guide.ground().moves_from(member.cell, |step| can_step |= step.cell == vacated);
        if can_step && self.obstruction(follower, vacated).is_none() {
            self.claim(follower, vacated);
        }
    }
}
