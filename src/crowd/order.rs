//! The order in which members choose.
//!
//! Those who meet others with another guide choose by rank, as PIBT has it. That jumps about in memory, and most of
//! a large crowd needs none of it: members with one guide never shove each other. So they bid for the tiles
//! that they want, the best rank wins each, and they then choose in the order of their cells.

use prefetch_index::prefetch_index;

use super::{Id, Member, PREFETCHED, Plan, passage::Passage};
use crate::board::grid::{self, Cell, Directions};

/// How many turns longer on its way a member counts as for being in a narrow place, and for making headway
/// or having luck.
const HEAD_START: u16 = 256;

impl Plan<'_> {
    /// Bids for the tile that `id` wants.
    #[inline]
    pub(super) fn bid(&mut self, id: Id) {
        let member = self.member(id);
        let Some(cell) = member.wish().filter(|_| member.ready && member.is_ordinary()) else {
            return;
        };
        let Some(rival_id) = self.crowd.reservations.bidder(cell) else {
            return self.crowd.reservations.bid(cell, id);
        };

        let rival = self.member(rival_id);
        let differ = !self.go_together(member, rival);
        if member.rank() < rival.rank() {
            self.crowd.reservations.bid(cell, id);
        }
        self.members[id as usize].meets_strangers |= differ;
        self.members[rival_id as usize].meets_strangers |= differ;
    }

    /// Marks `id` and its neighbours in earlier cells, where they are bound for different places. Those
    /// have just been placed, and are still in the cache.
    #[inline(always)]
    pub(super) fn meet_strangers(&mut self, id: Id) {
        /// To the left, and the three below.
        const EARLIER: Directions = 0b1111_0000;
        let Some(guide) = self.guide(id).filter(|_| self.mixed) else { return };
        let cell = self.member(id).cell;

        for direction in grid::each(guide.ground().directions(cell) & EARLIER) {
            if let Some(other) = self.occupant(id, self.grid.neighbor(cell, direction))
                && self.goes_elsewhere(self.member(id), self.member(other))
            {
                self.members[id as usize].meets_strangers = true;
                self.members[other as usize].meets_strangers = true;
            }
        }
    }

    /// Whether `id` must leave `cell` to one who outbid it.
    #[inline]
    pub(super) fn is_outbid(&self, id: Id, cell: Cell) -> bool {
        let stands = |bidder| self.blocks(id, bidder) && self.member(bidder).next().is_none();
        self.bids_count && self.crowd.reservations.bidder(cell).is_some_and(stands)
    }

    /// Finds who is queued and who chooses by rank, and returns those who are in jams.
    #[inline(never)]
    pub(super) fn survey(&mut self) -> Vec<Id> {
        let mut in_jams = Vec::new();
        self.crowd.by_rank.clear();
        for id in self.ids() {
            if let Some(soon) = self.prefetch(id)
                && self.member(soon).memory.is_queued()
                && let Some(guide) = self.guide(soon)
            {
                guide.prefetch_steps(self.member(soon).cell);
            }
            self.members[id as usize].queued = self.is_queued(id);

            let member = self.member(id);
            if !member.ready || member.guide.get().is_none() {
                self.stay(id);
            } else if member.surplus {
                self.crowd.by_rank.push((member.rank(), id));
            } else if member.wish().is_some() {
                let is_in_jam = self.is_in_jam(id);
                if self.needs_rank(id) {
                    self.crowd.by_rank.push((self.rank_among_strangers(id), id));
                }
                if is_in_jam {
                    in_jams.push(id);
                }
            }
        }
        in_jams
    }

    pub(super) fn choose_all(&mut self) {
        let mut ranked = std::mem::take(&mut self.crowd.by_rank);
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
        let member = self.member(id);
        let Some(cell) = member.wish().filter(|_| member.next().is_none()) else { return true };
        let passage = self.passage(id, cell);
        if matches!(passage, Passage::Occupied(_)) {
            return false;
        }

        let has_won = self.crowd.reservations.bidder(cell) == Some(id);
        if has_won && passage == Passage::Open && !member.memory.is_on_detour() {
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

    /// A stream that keeps its direction gets more through a door than two that take turns.
    fn rank_among_strangers(&self, id: Id) -> u128 {
        let member = self.member(id);
        let is_narrow = |cell| self.guide(id).is_some_and(|guide| guide.ground().is_narrow(cell));
        let is_in_narrows = is_narrow(member.cell);
        let makes_headway = member.memory.setback == 0;
        let has_luck = member.memory.has_luck(member.cell) && member.wish().is_some_and(is_narrow);

        let head_start =
            HEAD_START * (u16::from(is_in_narrows) + u16::from(makes_headway || has_luck));
        member.rank_at(member.memory.age.saturating_add(head_start))
    }

    #[inline]
    fn needs_rank(&self, id: Id) -> bool {
        let member = self.member(id);
        !member.is_ordinary()
            || member.immovable
            || member.priority != 0
            || member.meets_strangers
            || self.mixed && self.is_behind_stranger(id)
    }
}

impl Member {
    /// The lowest chooses first.
    #[inline]
    fn rank(&self) -> u128 {
        self.rank_at(self.memory.age)
    }

    #[inline]
    fn rank_at(&self, age: u16) -> u128 {
        let rank = u128::from(!self.surplus) << 1 | u128::from(!self.immovable);
        let rank = rank << u16::BITS | u128::from(i16::MAX.abs_diff(self.priority));
        // One that can only wait must not take from others the tiles that they would leave by.
        let rank = rank << 1 | u128::from(self.queued | self.memory.is_queued());
        let rank = rank << u8::BITS | u128::from(!self.size);
        let rank = rank << u16::BITS | u128::from(!age);
        // Long trips first: those who arrive early would only be shoved off their goals again.
        let rank = rank << u16::BITS | u128::from(!self.memory.trip);
        rank << u32::BITS | u128::from(self.spawn_order)
    }

    /// Whether one cell is all that it wants, and it would keep anyone else off that.
    #[inline(always)]
    fn is_ordinary(&self) -> bool {
        self.size == 1 && self.class == 0
    }

    /// Whether it ranks below every member of the default priority.
    pub(super) fn defers(&self) -> bool {
        self.priority < 0 && !self.immovable && !self.surplus
    }
}
