//! Choosing one turn's moves so that solid agents never collide. It needs no `App`.
//!
//! This is priority inheritance with backtracking (PIBT; Okumura, Machida, Défago and Tamura, 2022).
//! Agents choose in order of priority. One that wants an occupied tile has the occupant choose
//! next, and tries elsewhere if the occupant cannot leave.
//!
//! A *member* of the crowd is a solid entity as the planner sees it, and its *wish* is the step that
//! it would take if it were alone.
//!
//! Plain PIBT always shoves, so a crowd with nowhere to go churns for ever. Here an agent shoves
//! only when it is passing through. Otherwise it asks, and the occupant leaves only by a step that
//! it wants to take anyway.

mod dead_ends;
mod detour;
mod guide;
mod itinerary;
mod jams;
pub(crate) mod large;
mod member;
mod memory;
mod options;
mod order;
mod queueing;
mod reservations;
mod route_guide;
mod swap;
pub(crate) mod traffic;

use std::ops::Range;

use bevy::log::info_span;
use prefetch_index::prefetch_index;

pub(crate) use guide::Guide;
pub(crate) use itinerary::{Itinerary, Price};
pub(crate) use member::Member;
pub(crate) use memory::Memory;
pub(crate) use route_guide::{Manner, RouteGuide};

use crate::{
    board::grid::{Cell, Grid},
    field::ground::Ground,
    sort,
};

/// How many members ahead a pass asks for memory.
pub(crate) const PREFETCHED: usize = 40;

/// An index into the members of a turn.
type Id = u32;

/// The planner's buffers, kept between turns. A turn touches only the cells that members are near.
#[derive(Default)]
pub(crate) struct Crowd {
    reservations: reservations::Reservations,
    by_rank: Vec<(u128, Id)>,
    behind_others: Vec<Id>,
    /// The members that are choosing. Each is on the tile that the one before it wants.
    chain: Vec<Choice>,
    /// The cells that those members have yet to try.
    options: Vec<Cell>,
    ranked: Vec<options::Ranked>,
    detours: detour::Buffers,
    cornered: Vec<jams::Cornered>,
    kept: Vec<dead_ends::Kept>,
    any_fixed: bool,
    /// The members of more than one tile.
    large: Vec<Id>,
}

/// The choice that one member is in the middle of.
struct Choice {
    id: Id,
    /// Its untried part of [`Crowd::options`].
    options: Range<usize>,
    first_option: usize,
    /// It is being shoved, or is backing out of a corridor: it will take any step, and shoves too.
    forced: bool,
    /// Who is to follow it as it backs out.
    follower: Option<Id>,
    may_detour: bool,
    /// Its options are only its wish so far. Most get that, so listing the rest is put off.
    unlisted: bool,
}

/// One turn being planned.
struct Plan<'a> {
    grid: Grid,
    guides: &'a [Guide<'a>],
    /// For each guide, a number that it shares with those that lead to the same place.
    ends: &'a [u32],
    members: &'a mut [Member],
    crowd: &'a mut Crowd,
    /// Whether those who are choosing give way to better bids.
    bids_count: bool,
    /// Whether the members have more than one guide between them.
    mixed: bool,
}

impl Crowd {
    /// Decides where each of `members` goes, and updates what each remembers.
    ///
    /// Guides that lead to the same place have the same number in `ends`. `members` must be in the order of their cells.
    pub(crate) fn plan<'a>(
        &'a mut self,
        grid: Grid,
        guides: &'a [Guide<'a>],
        ends: &'a [u32],
        members: &'a mut [Member],
    ) {
        let _span = info_span!("plan crowd").entered();
        debug_assert!(members.is_sorted_by_key(|member| member.cell));
        self.reservations.reset(grid.cell_count(), members.len());
        self.cornered.clear();
        self.kept.clear();
        self.large.clear();
        self.any_fixed = false;
        let mut plan =
            Plan { grid, guides, ends, members, crowd: self, bids_count: false, mixed: false };
        plan.place();
        plan.place_large();
        plan.choose_all();
        plan.conclude();
        plan.free_cornered();
        debug_assert!(plan.is_safe());
    }
}

impl<'a> Plan<'a> {
    #[inline(always)]
    fn member(&self, id: Id) -> &Member {
        &self.members[id as usize]
    }

    #[inline(always)]
    fn guide(&self, id: Id) -> Option<&'a Guide<'a>> {
        self.guides.get(self.member(id).guide.get()? as usize)
    }

    /// Whether both have guides, and those lead to the same place.
    #[inline(always)]
    fn go_together(&self, one: &Member, other: &Member) -> bool {
        let end = |member: &Member| member.guide.get().map(|guide| self.ends[guide as usize]);
        // Two routes to one place can still meet head-on.
        let are_opposed = || one.wish() == Some(other.cell) && other.wish() == Some(one.cell);
        one.guide == other.guide || end(one) == end(other) && !are_opposed()
    }

    /// Whether `other` has a guide, which leads somewhere else than that of `one`.
    #[inline(always)]
    fn goes_elsewhere(&self, one: &Member, other: &Member) -> bool {
        other.guide.get().is_some() && !self.go_together(one, other)
    }

    fn ids(&self) -> Range<Id> {
        0..self.members.len() as Id
    }

    /// Starts to fetch what a pass over all members will need soon after `id`, and returns whose.
    #[inline(always)]
    fn prefetch(&self, id: Id) -> Option<Id> {
        let soon = id as usize + PREFETCHED;
        // Far enough for its neighbours in the next row, in a crowd of any usual width.
        prefetch_index(&*self.members, soon + 6 * PREFETCHED);
        self.crowd.reservations.prefetch(self.members.get(soon)?.cell, self.grid.stride());
        Some(soon as Id)
    }

    #[inline(never)]
    fn place(&mut self) {
        let mut first_guide = None;
        for id in self.ids() {
            if let Some(soon) = self.prefetch(id)
                && let Some(guide) = self.guide(soon)
            {
                guide.prefetch_steps(self.member(soon).cell);
            }
            if let Some(guide) = self.guide(id) {
                let member = &mut self.members[id as usize];
                member.look(guide);
                self.mixed |= *first_guide.get_or_insert(member.guide) != member.guide;
            }
            if self.member(id).is_large() {
                self.crowd.large.push(id);
                continue;
            }
            let cell = self.member(id).cell;
            let Some(other) = self.crowd.reservations.occupant(cell) else {
                self.crowd.reservations.occupy(cell, id);
                if self.members.get(id as usize + 1).is_none_or(|next| next.cell != cell) {
                    self.bid(id);
                }
                continue;
            };
            // Of several on one tile, one owns it and the rest have to leave.
            let right_to_stay = |id| {
                let member = self.member(id);
                (member.guide.get().is_some(), !member.immovable, member.spawn_order)
            };
            let (owner, surplus) =
                if right_to_stay(id) < right_to_stay(other) { (id, other) } else { (other, id) };
            self.crowd.reservations.occupy(cell, owner);
            self.members[surplus as usize].surplus = true;
            self.members[owner as usize].shares_tile = true;
        }
    }

    /// Chooses for `first`, and for everyone who has to move for it.
    fn choose(&mut self, first: Id) {
        self.begin_choosing(first, self.member(first).surplus);
        self.finish_choosing();
    }

    /// Makes `id` take any step, and tries `first` before the others.
    fn shove(&mut self, id: Id, first: Option<Cell>) {
        self.begin_choosing(id, true);
        sort::by_key(&mut self.crowd.options, |&cell| [(Some(cell) != first).into()]);
        self.finish_choosing();
    }

    fn finish_choosing(&mut self) {
        while let Some(choice) = self.crowd.chain.last_mut() {
            let (id, forced) = (choice.id, choice.forced);
            let Some(index) = choice.options.next() else {
                if !self.add_other_steps() && !self.add_detour() {
                    if forced {
                        self.note_cornered();
                    }
                    self.stay(id);
                    self.end_choosing();
                }
                continue;
            };
            let cell = self.crowd.options[index];
            if self.is_outbid(id, cell) || self.obstruction(id, cell).is_some() {
                continue;
            }
            self.claim(id, cell);
            match self
                .crowd
                .reservations
                .occupant(cell)
                .filter(|&other| self.member(other).next().is_none())
            {
                Some(other) => {
                    let shoves = forced || self.is_passing(id, other);
                    self.begin_choosing(other, shoves && !self.member(other).immovable);
                }
                // The cell is free, so each in the chain can follow the one after it.
                None => {
                    while let Some(choice) = self.end_choosing() {
                        self.pull_follower(&choice);
                    }
                }
            }
        }
    }

    fn end_choosing(&mut self) -> Option<Choice> {
        let choice = self.crowd.chain.pop()?;
        self.crowd.options.truncate(choice.first_option);
        Some(choice)
    }

    /// Whether shoving `other` would get `id` anywhere. One with the same guide is going the same way
    /// already, and one that is queued would only be stopped further on.
    fn is_passing(&self, id: Id, other: Id) -> bool {
        let (member, other) = (self.member(id), self.member(other));
        !member.queued
            && (!self.go_together(member, other) || other.holds_goal || self.keeps_dead_end(id))
    }

    /// Who rules out the step of `id` to `cell`, given the moves that are chosen so far.
    #[inline(always)]
    fn obstruction(&self, id: Id, cell: Cell) -> Option<Id> {
        let from = self.member(id).cell;
        if let Some(other) = self.crowd.reservations.claimant(cell).or(self.heading_for(cell, from))
        {
            return Some(other);
        }
        if !self.crowd.kept.is_empty()
            && let Some(keeper) = self.keeper(id, cell)
        {
            return Some(keeper);
        }
        self.crosser(from, cell)
    }

    /// Whose step would cross the one between `from` and `to`.
    #[inline(always)]
    fn crosser(&self, from: Cell, to: Cell) -> Option<Id> {
        let [left, right] = Ground::crossing(self.grid, from, to)?;
        self.heading_for(left, right).or(self.heading_for(right, left))
    }

    /// Who may be stepping from `start` to `end`. The surplus on a shared tile is not in the
    /// reservations, so all keep clear of such a tile.
    #[inline(always)]
    fn heading_for(&self, start: Cell, end: Cell) -> Option<Id> {
        self.crowd.reservations.occupant(start).filter(|&other| {
            let other = self.member(other);
            other.next() == Some(end) || other.shares_tile
        })
    }

    #[inline]
    fn claim(&mut self, id: Id, cell: Cell) {
        self.members[id as usize].set_next(cell);
        self.crowd.reservations.claim(cell, id);
    }

    fn stay(&mut self, id: Id) {
        self.claim(id, self.member(id).cell);
    }

    /// Whether every small member that steps is the only one to end on its cell.
    fn is_safe(&self) -> bool {
        let mut ends: Vec<_> = self
            .members
            .iter()
            .filter(|it| !it.is_large())
            .map(|it| (it.step().unwrap_or(it.cell), it.step().is_some()))
            .collect();
        sort::by_key(&mut ends, |&(cell, steps)| [cell.into(), steps.into()]);
        ends.array_windows().all(|[(one, _), (other, steps)]| one != other || !steps)
    }

    /// Notes who was held up by whom.
    #[inline(never)]
    fn conclude(&mut self) {
        for id in self.ids() {
            self.prefetch(id);
            let member = self.member(id);
            let wish = member.wish().filter(|_| member.ready && member.step().is_none());
            let blocker = wish.and_then(|cell| {
                let in_the_way =
                    || self.obstruction(id, cell).or(self.crowd.reservations.occupant(cell));
                if member.is_large() { member.blocker.get() } else { in_the_way() }
            });
            self.members[id as usize].remember(blocker);
            self.crowd.any_fixed |= self.members[id as usize].will_not_make_way();
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::prelude::*;

    use super::*;
    use crate::prelude::*;

    #[test]
    fn of_two_that_wish_for_one_cell_the_earlier_gets_it_and_the_other_knows_who_did() {
        let (board, mut field) = (Board::new(3, 1), Field::default());
        field.set_goals([IVec2::X]);
        field.update(&board);
        let (grid, guides) = (board.grid(), [Guide::Field(field.guide(&board).unwrap())]);
        let mut members = [(0, 2), (2, 1)].map(|(x, spawn_order)| {
            let mut member = Member::standing(grid.cell_within(ivec2(x, 0)), spawn_order);
            (member.guide, member.ready, member.immovable) = (Some(0).into(), true, false);
            member
        });
        Crowd::default().plan(grid, &guides, &[0], &mut members);
        assert_eq!([members[0].step(), members[1].step()], [None, grid.cell(IVec2::X)]);
        assert_eq!(members[0].blocker.get(), Some(1));
    }
}
