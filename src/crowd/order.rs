//! The order in which members choose.
//!
//! Those who meet others with another guide choose by rank, as PIBT has it. That jumps about in memory, and most of
//! a large crowd needs none of it: members with one guide never shove each other. So they bid for the tiles
//! that they want, the best rank wins each, and they then choose in the order of their cells.

use prefetch_index::prefetch_index;

use super::{Id, Member, PREFETCHED, Plan};
use crate::board::grid::Cell;

impl Plan<'_> {
    /// Bids for the tile that `id` wants.
    #[inline]
    pub(super) fn bid(&mut self, id: Id) {
        let member = self.member(id);
        let Some(cell) = member.wish().filter(|_| member.ready) else { return };
        let Some(rival_id) = self.crowd.reservations.bidder(cell) else {
            return self.crowd.reservations.bid(cell, id);
        };
        let rival = self.member(rival_id);
        let (wins, differ) = (member.rank() < rival.rank(), !self.go_together(member, rival));
        if wins {
            self.crowd.reservations.bid(cell, id);
        }
        self.members[id as usize].contests_other_guide |= differ;
        self.members[rival_id as usize].contests_other_guide |= differ;
    }

    /// Whether `id` must leave `cell` to one who outbid it.
    #[inline]
    pub(super) fn is_outbid(&self, id: Id, cell: Cell) -> bool {
        let stands = |bidder| bidder != id && self.member(bidder).next().is_none();
        self.bids_count && self.crowd.reservations.bidder(cell).is_some_and(stands)
    }

    pub(super) fn choose_all(&mut self) {
        let mut ranked = std::mem::take(&mut self.crowd.by_rank);
        ranked.clear();
        for id in self.ids() {
            if let Some(soon) = self.prefetch(id).filter(|&soon| self.member(soon).memory.queued)
                && let Some(guide) = self.guide(soon)
            {
                guide.prefetch_steps(self.member(soon).cell);
            }
            self.members[id as usize].queued = !self.member(id).is_large() && self.is_queued(id);
            self.keep_dead_end(id);
            let member = self.member(id);
            if !member.ready || member.guide.get().is_none() {
                self.stay(id);
            } else if member.surplus || member.wish().is_some() && self.needs_rank(id) {
                ranked.push((member.rank(), id));
            }
        }
        self.sort_kept();
        if !self.crowd.large.is_empty() {
            self.choose_large();
        }
        ranked.sort_unstable();
        let (before, after) =
            ranked.split_at(ranked.partition_point(|&(_, id)| !self.member(id).defers()));

        self.choose_by_rank(before);
        self.choose_by_bids();
        self.choose_by_rank(after);
        self.crowd.by_rank = ranked;
    }

    fn choose_by_rank(&mut self, ranked: &[(u128, Id)]) {
        for (index, &(_, id)) in ranked.iter().enumerate() {
            self.prefetch_listed(|ahead| ranked.get(index + ahead).map(|&(_, id)| id));
            if self.member(id).next().is_none() {
                self.choose(id);
            }
        }
    }

    /// One who is behind another waits for a later pass, since following a long line to its head
    /// misses the cache at every step. That pass runs backwards, for lines that face the other way.
    fn choose_by_bids(&mut self) {
        let mut behind = std::mem::take(&mut self.crowd.behind_others);
        self.bids_count = true;
        for id in self.ids() {
            self.prefetch(id);
            if !self.member(id).defers() && !self.choose_unless_behind(id) {
                behind.push(id);
            }
        }
        behind.reverse();
        for last_round in [false, true] {
            for index in 0..behind.len() {
                self.prefetch_listed(|ahead| behind.get(index + ahead).copied());
                if !self.choose_unless_behind(behind[index]) && last_round {
                    self.choose(behind[index]);
                }
            }
            behind.retain(|&id| self.member(id).next().is_none());
        }
        self.bids_count = false;
        self.crowd.behind_others = behind;
    }

    /// Returns `false` if `id` has to know first what the one on its wished tile does.
    #[inline(always)]
    fn choose_unless_behind(&mut self, id: Id) -> bool {
        let (member, reservations) = (self.member(id), &self.crowd.reservations);
        let Some(cell) = member.wish().filter(|_| member.next().is_none()) else { return true };
        if reservations.occupant(cell).is_some_and(|other| self.member(other).next().is_none()) {
            return false;
        }
        let won = reservations.bidder(cell) == Some(id) && !member.memory.is_on_detour();
        if won && self.obstruction(id, cell).is_none() {
            self.claim(id, cell);
        } else {
            self.choose(id);
        }
        true
    }

    /// Starts to fetch for those who are so many places `ahead` in a list.
    #[inline(always)]
    fn prefetch_listed(&self, ahead: impl Fn(usize) -> Option<Id>) {
        if let Some(later) = ahead(PREFETCHED) {
            prefetch_index(&*self.members, later as usize);
        }
        if let Some(soon) = ahead(PREFETCHED / 2)
            && let Some(guide) = self.guide(soon)
        {
            self.crowd.reservations.prefetch(self.member(soon).cell, self.grid.stride());
            guide.prefetch_steps(self.member(soon).cell);
        }
    }

    #[inline]
    fn needs_rank(&self, id: Id) -> bool {
        let member = self.member(id);
        member.shares_tile
            || member.immovable
            || member.rank_priority() != 0
            || self.mixed && member.memory.is_jammed() && !member.queued
            || member.contests_other_guide
            || self.meets_other_guides(id)
    }
}

impl Member {
    /// The lowest chooses first.
    #[inline]
    pub(super) fn rank(&self) -> u128 {
        let class = u128::from(!self.surplus) << 1 | u128::from(!self.immovable);
        let rank = class << u16::BITS | u128::from(i16::MAX.abs_diff(self.rank_priority()));
        // One that can only wait must not take from others the tiles that they would leave by.
        let rank = rank << 1 | u128::from(self.queued | self.memory.queued);
        let rank = rank << u32::BITS | u128::from(!self.memory.urgency);
        // Long trips first: those who arrive early would only be shoved off their goals again.
        let rank = rank << u16::BITS | u128::from(!self.memory.trip);
        rank << u32::BITS | u128::from(self.spawn_order)
    }

    #[inline]
    pub(super) fn rank_priority(&self) -> i16 {
        self.priority.saturating_add(self.memory.lent_priority)
    }

    /// Whether it ranks below every ordinary member.
    pub(super) fn defers(&self) -> bool {
        self.rank_priority() < 0 && !self.immovable && !self.surplus
    }
}
