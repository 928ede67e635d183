//! What happens to a member that gets no nearer for long. One rule covers it: whoever is in the way
//! and can move is made to, and whatever cannot is gone round.
//!
//! One that was shoved and had nowhere to go is in a pocket, and the only way to make room is out.
//! So it takes the rank of the one that shoved it, and a little more (Fujitani, Yamauchi, Miyashita
//! and Sugawara, 2022). If it has nowhere that it wants to go, it is also to be given a way out.

use super::{Crowd, Id, Member, Plan};

/// A shove that failed.
#[derive(Clone, Copy)]
pub(crate) struct Cornered {
    pub(crate) id: Id,
    pub(crate) by: Id,
    /// Whose choice began the chain of shoves.
    pub(super) first: Id,
}

impl Crowd {
    /// Once planned, the members that rest in a pocket which another has long wanted to get into.
    pub(crate) fn in_need_of_way_out(&self) -> &[Cornered] {
        &self.cornered
    }

    /// Once planned, `false` if there is surely none that [will not make way](Member::will_not_make_way).
    pub(crate) fn may_have_fixed_members(&self) -> bool {
        self.any_fixed
    }
}

impl Member {
    /// Once planned, whether it is time for it to look for a way round those that will not move.
    #[inline]
    pub(crate) fn wants_way_round(&self) -> bool {
        self.blocker.get().is_some() && self.memory.is_due_a_way_round()
    }

    /// Whether no shove will move it.
    #[inline]
    pub(crate) fn will_not_make_way(&self) -> bool {
        self.guide.get().is_none()
            || self.immovable && (self.wish().is_none() || self.memory.stalled > 0)
    }
}

impl Plan<'_> {
    /// Notes that the last in the chain was shoved and has to stay.
    pub(super) fn note_cornered(&mut self) {
        let (Some(first), Some(last)) = (self.crowd.chain.first(), self.crowd.chain.last()) else {
            return;
        };
        // One that could not back out for another leaves that other cornered too.
        let follower = last.follower.map(|follower| [follower, last.id]);
        let shoved = self.crowd.chain.iter().nth_back(1).map(|shover| [last.id, shover.id]);
        for [id, by] in follower.into_iter().chain(shoved) {
            let (member, shover) = (&self.members[id as usize], &self.members[by as usize]);
            let wants_out = member.wish().is_none_or(|wish| wish == shover.cell);
            if self.members[first.id as usize].memory.is_jammed() && wants_out && !member.immovable
            {
                self.crowd.cornered.push(Cornered { id, by, first: first.id });
            }
        }
    }

    /// Passes ranks on to the cornered, and keeps in the list those that need a way out.
    pub(super) fn free_cornered(&mut self) {
        let mut cornered = std::mem::take(&mut self.crowd.cornered);
        cornered.retain(|&Cornered { id, by, first }| {
            let (first, rests) = (self.member(first).clone(), self.member(id).wish().is_none());
            // Of a line of those who rest, the outermost leaves first.
            if first.step().is_some() && first.step() == first.wish()
                || rests && self.member(by).wish().is_none()
            {
                return false;
            }
            let member = &mut self.members[id as usize];
            // At the same priority, a large member goes first.
            let lead = first
                .rank_priority()
                .saturating_sub(member.priority)
                .saturating_add(first.is_large().into());
            member.memory.outrank(&first.memory, lead);
            rests
        });
        self.crowd.cornered = cornered;
    }
}
