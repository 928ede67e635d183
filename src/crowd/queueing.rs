//! Finding the members that shoving would get nowhere, so that their crowd can come to rest.
//!
//! The mark spreads back through a crowd by one member a turn, from whoever will not make way.

use super::{Guide, Id, Plan, detour::SHORT_WAIT, memory::Queue};
use crate::board::grid::Cell;

/// A route that has this many tiles in a row with nobody standing on them is open.
pub(super) const OPEN_STRETCH: usize = 4;
/// A route is followed this far. If it is in a queue there, it is taken to end in one.
pub(super) const DEEPEST: usize = 256;

impl Plan<'_> {
    #[inline]
    pub(super) fn is_queued(&self, id: Id) -> bool {
        let member = self.member(id);
        let (Some(guide), Some(mut cell)) = (self.guide(id), member.wish()) else { return false };
        let is_standing = |other_id| {
            let other = self.member(other_id);
            other.wish().is_none() || other.memory.is_queued() || self.holds_ground(other_id, id)
        };
        if !member.memory.is_queued() && self.find_at(id, cell, is_standing).is_none() {
            return false;
        }
        if member.memory.is_hopeless {
            return true;
        }
        if guide.must_leave(member.cell) {
            return false;
        }

        let mut open = 0;
        let mut is_in_queue = false;
        for _ in 0..DEEPEST {
            let ends_queue = |other| is_standing(other) && self.ends_queue(id, guide, cell, other);
            if let Some(other) = self.find_at(id, cell, is_standing) {
                if self.ends_queue(id, guide, cell, other)
                    || self.find_at(id, cell, ends_queue).is_some()
                {
                    return true;
                }
                open = 0;
                is_in_queue = self.member(other).memory.is_queued();
            } else {
                open += 1;
            }

            if open == OPEN_STRETCH {
                return false;
            }
            let Some(next) = guide.next_move(cell) else { return false };
            cell = next;
        }
        is_in_queue
    }

    /// Whether `other_id`, who stands where `id` would be on `cell`, is as far as `id` can get.
    #[inline(always)]
    fn ends_queue(&self, id: Id, guide: &Guide, cell: Cell, other_id: Id) -> bool {
        let member = self.member(id);
        let other = self.member(other_id);
        // Two large ones can each be in the other's way.
        let is_ahead = !member.is_large() || other.distance < member.distance;
        if self.go_together(member, other) && is_ahead && !other.holds_goal
            || self.holds_ground(other_id, id)
        {
            return true;
        }
        (other.memory.is_hopeless || self.is_at_end(other_id))
            && guide.next_move(cell) == other.wish()
    }

    /// Whether `other` is bound for the same place as `id`, and is nearer.
    #[inline]
    pub(super) fn follows(&self, id: Id, other: Id) -> bool {
        let member = self.member(id);
        let other = self.member(other);
        self.go_together(member, other) && other.distance < member.distance && !other.holds_goal
    }

    /// Whether no shove of `shover` will move `id`, and it is not walking on by itself.
    #[inline(always)]
    pub(super) fn holds_ground(&self, id: Id, shover: Id) -> bool {
        let member = self.member(id);
        !self.may_shove(shover, id) && (member.wish().is_none() || member.memory.stalled > 0)
    }

    /// Whether `id` is where its guide leads: at its target, or before something to break.
    pub(super) fn is_at_end(&self, id: Id) -> bool {
        let member = self.member(id);
        member.wish().is_none() && self.guide(id).is_some_and(|guide| guide.has_route(member.cell))
    }

    /// How `id` waits, once its move is chosen.
    #[inline(always)]
    pub(super) fn queue_of(&self, id: Id) -> Queue {
        let member = self.member(id);
        if !member.queued {
            Queue::None
        } else if member.step().is_none() && self.settles(id) {
            Queue::Settled
        } else {
            Queue::Waiting
        }
    }

    /// Whether those who came first leave `id` no way to get nearer its target.
    #[inline]
    fn settles(&self, id: Id) -> bool {
        let member = self.member(id);
        let (Some(guide), Some(wish)) = (self.guide(id), member.wish()) else { return false };
        if !guide.accepts_nearest() {
            return false;
        }
        let came_first = |other_id| {
            let other = self.member(other_id);
            let has_arrived = other.memory.is_settled()
                || self.guide(other_id).is_some_and(|guide| guide.is_arrival(other.cell));
            guide.is_arrival(wish) || has_arrived && self.go_together(member, other)
        };

        let has_looked_for_detour = member.memory.stalled > SHORT_WAIT;
        member.memory.is_settled()
            || has_looked_for_detour && self.find_at(id, wish, came_first).is_some()
    }
}
