//! Finding the members that shoving would get nowhere, so that their crowd can come to rest.
//!
//! The mark spreads back through a crowd by one member a turn, from whoever will not make way.

use super::{Id, Plan};

/// A route that has this many tiles in a row with nobody standing on them is open.
const OPEN_STRETCH: usize = 4;
/// A route is followed this far. If it is in a queue there, it is taken to end in one.
const DEEPEST: usize = 256;

impl Plan<'_> {
    #[inline]
    pub(super) fn is_queued(&self, id: Id) -> bool {
        let member = self.member(id);
        let (Some(guide), Some(mut cell)) = (self.guide(id), member.wish()) else { return false };
        let standing = |cell| {
            self.crowd.reservations.occupant(cell).filter(|&other| {
                let other = self.member(other);
                other.wish().is_none() || other.memory.queued || other.will_not_make_way()
            })
        };
        if !member.memory.queued && standing(cell).is_none() {
            return false;
        }
        let (mut open, mut in_queue) = (0, false);
        for _ in 0..DEEPEST {
            let next = || guide.next_cell(cell);
            if let Some(other_id) = standing(cell) {
                let other = self.member(other_id);
                let same_guide = self.go_together(member, other) && !other.holds_goal;
                if same_guide
                    || other.will_not_make_way()
                    || next().is_none() && self.has_arrived(other_id)
                {
                    return true;
                }
                (open, in_queue) = (0, other.memory.queued);
            } else {
                open += 1;
            }
            match (open < OPEN_STRETCH).then(next).flatten() {
                Some(next) => cell = next,
                None => return false,
            }
        }
        in_queue
    }

    pub(super) fn has_arrived(&self, id: Id) -> bool {
        let member = self.member(id);
        member.holds_goal || self.guide(id).is_some_and(|guide| guide.is_arrival(member.cell))
    }
}
