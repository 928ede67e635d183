//! Priority inheritance with backtracking, over footprints and without recursion.
//!
//! A member claims the cells of a step, and each who is on them chooses next. If one of those
//! cannot leave, the steps that were chosen for its sake are taken back, and it tries another.

use std::ops::Range;

use super::{Id, Plan, jams::JAMMED_AFTER, passage::Passage};

/// The choice that one member is in the middle of.
pub(super) struct Choice {
    pub(super) id: Id,
    /// Its untried part of the crowd's options.
    pub(super) options: Range<usize>,
    pub(super) first_option: usize,
    /// How many steps had been claimed in its chain before its own.
    pub(super) first_claim: usize,
    /// It is being shoved, is backing out, or has to leave a tile that it shares: it will take any step, and shoves too.
    pub(super) forced: bool,
    /// Who is to follow it as it backs out.
    pub(super) follower: Option<Id>,
    /// A large member is before it in the chain.
    pub(super) is_for_large: bool,
    pub(super) may_detour: bool,
    /// Its options are only its wish so far. Most get that, so listing the rest is put off.
    pub(super) unlisted: bool,
}

impl Plan<'_> {
    /// Chooses for `first`, and for everyone who has to move for it.
    pub(super) fn choose(&mut self, first: Id) {
        self.begin_choosing(first, self.member(first).surplus);
        while let Some(&Choice { id, forced, first_claim, .. }) = self.crowd.chain.last() {
            let passage = match self.member(id).next() {
                Some(to) => self.passage(id, to),
                None => self.try_next_option(),
            };
            match passage {
                Passage::Open => self.end_choosing(),
                Passage::Occupied(other) => {
                    let shoves = forced || self.is_passing(id, other);
                    self.begin_choosing(other, shoves && self.may_shove(id, other));
                }
                Passage::Closed(_) => {
                    while self.crowd.claims.len() > first_claim
                        && let Some(claimant) = self.crowd.claims.pop()
                    {
                        self.unclaim(claimant);
                    }
                }
            }
        }
        self.crowd.claims.clear();
        while let Some(id) = self.crowd.refused.pop() {
            self.members[id as usize].set_next(None);
        }
    }

    /// Has the last in the chain claim its next option that is not closed, or else stay.
    fn try_next_option(&mut self) -> Passage {
        while let Some(choice) = self.crowd.chain.last_mut() {
            let Choice { id, is_for_large, .. } = *choice;
            let Some(index) = choice.options.next() else {
                if self.add_other_steps() || self.add_detour() {
                    continue;
                }
                self.raise_cornered();
                self.stay(id);
                if is_for_large && self.is_kept_by_step(id) {
                    self.crowd.refused.push(id);
                }
                break;
            };

            let to = self.crowd.options[index];
            if self.is_outbid(id, to) {
                continue;
            }
            let passage = self.passage(id, to);
            if !matches!(passage, Passage::Closed(_)) {
                self.claim(id, to);
                self.crowd.claims.push(id);
                return passage;
            }
        }
        Passage::Open
    }

    /// Whether what keeps `id` from its wish is another's step, which may yet be taken back.
    fn is_kept_by_step(&self, id: Id) -> bool {
        let blocker = self.member(id).wish().and_then(|wish| self.passage(id, wish).blocker());
        blocker.is_some_and(|other| self.member(other).step().is_some())
    }

    fn end_choosing(&mut self) {
        if let Some(choice) = self.crowd.chain.pop() {
            self.crowd.options.truncate(choice.first_option);
            self.pull_follower(&choice);
        }
    }

    /// Whether shoving `other` would get `id` anywhere. One that is bound for the same place is going
    /// that way already, and one that is queued would only be stopped further on.
    fn is_passing(&self, id: Id, other: Id) -> bool {
        let member = self.member(id);
        let other = self.member(other);
        let must_leave = || self.guide(id).is_some_and(|guide| guide.must_leave(member.cell));
        !member.queued && (!self.go_together(member, other) || other.holds_goal || must_leave())
    }

    /// One that is shoved and has nowhere to go is in a pocket, and the only way to make room is out.
    /// So it goes before the shover from now on (Fujitani, Yamauchi, Miyashita and Sugawara, 2022).
    fn raise_cornered(&mut self) {
        let chain = &self.crowd.chain[..];
        let (Some(first), Some(last)) = (chain.first(), chain.last()) else { return };
        let first = self.member(first.id).memory;
        if !last.forced || first.turns_without_headway() < JAMMED_AFTER {
            return;
        }

        // One that could not back out for another leaves that other cornered too.
        let follower = last.follower.map(|follower| [follower, last.id]);
        let shoved = chain.iter().nth_back(1).map(|shover| [last.id, shover.id]);
        for [id, by] in follower.into_iter().chain(shoved) {
            if self.member(id).wish() == Some(self.member(by).cell) {
                let memory = &mut self.members[id as usize].memory;
                memory.age = memory.age.max(first.age.saturating_add(1));
            }
        }
    }
}
