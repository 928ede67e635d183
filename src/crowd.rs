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
//!
//! PIBT looks one step ahead. A member that makes no headway searches the joint moves of those in its
//! way, and they follow the script that it finds.

mod choosing;
mod detour;
pub(crate) mod footprint;
pub(crate) mod free;
pub(crate) mod groups;
mod guide;
mod hold_ups;
mod itinerary;
mod jams;
mod joint;
mod member;
mod memory;
mod options;
mod order;
mod party;
mod passage;
mod queueing;
mod reservations;
mod route_guide;
mod script;
mod surroundings;
mod swap;
pub(crate) mod traffic;

use std::{collections::BTreeMap, ops::Range};

use bevy::log::info_span;
use prefetch_index::prefetch_index;

use groups::SolidGroups;
pub(crate) use guide::Guide;
pub(crate) use hold_ups::HoldUps;
pub(crate) use itinerary::{Itinerary, Price};
pub(crate) use jams::Jam;
pub(crate) use member::{Class, Member};
pub(crate) use memory::Memory;
pub(crate) use route_guide::{LAST_STRETCH, Manner, RouteGuide, TargetArea};

use crate::board::grid::{Cell, Grid};

/// How many members ahead a pass asks for memory.
pub(crate) const PREFETCHED: usize = 40;

/// An index into the members of a turn.
pub(crate) type Id = u32;

/// The planner's buffers, kept between turns. A turn touches only the cells that members are near.
#[derive(Default)]
pub(crate) struct Crowd {
    /// What the members who are in jams remember. The caller puts it in, and takes it out again.
    pub(crate) jams: BTreeMap<Id, Jam>,
    reservations: reservations::Reservations,
    by_rank: Vec<(u128, Id)>,
    behind_others: Vec<Id>,
    /// The members that are choosing. Each is on a tile that the one before it wants.
    chain: Vec<choosing::Choice>,
    /// The cells that those members have yet to try.
    options: Vec<Cell>,
    /// Those who have claimed a step since the chain began.
    claims: Vec<Id>,
    /// Those who could not leave while a large member claimed the cells round them. They choose again.
    refused: Vec<Id>,
    ranked: Vec<options::Ranked>,
}

/// What a round of steps is planned from.
pub(crate) struct Situation<'a> {
    pub(crate) grid: Grid,
    pub(crate) guides: &'a [Guide<'a>],
    /// For each guide, a number that it shares with those that lead to the same place.
    pub(crate) ends: &'a [u32],
    pub(crate) classes: &'a [Class],
    pub(crate) trails: &'a [Trail],
    /// Only the first round of a turn has searches.
    pub(crate) is_first_round: bool,
}

/// Where a member that cannot move is still shown, though its own cell is a later one.
#[derive(Clone, Copy)]
pub(crate) struct Trail {
    pub(crate) id: Id,
    pub(crate) cell: Cell,
}

/// One round being planned.
struct Plan<'a> {
    grid: Grid,
    guides: &'a [Guide<'a>],
    ends: &'a [u32],
    classes: &'a [Class],
    trails: &'a [Trail],
    is_first_round: bool,
    members: &'a mut [Member],
    crowd: &'a mut Crowd,
    /// Whether those who are choosing give way to better bids.
    bids_count: bool,
    /// Whether the members differ in where they are bound, or in pace.
    mixed: bool,
    any_immovable: bool,
}

impl Crowd {
    /// Decides where each of `members` goes, and updates what each remembers. They must be in the order
    /// of their cells, and then of their spawning.
    pub(crate) fn plan<'a>(
        &'a mut self,
        situation: Situation<'a>,
        members: &'a mut [Member],
    ) -> HoldUps {
        let _span = info_span!("plan crowd").entered();
        debug_assert!(members.is_sorted_by_key(|member| member.cell));
        let Situation { grid, guides, ends, classes, trails, is_first_round } = situation;
        self.reservations.reset(grid.cell_count(), members.len());
        let mut plan = Plan {
            grid,
            guides,
            ends,
            classes,
            trails,
            is_first_round,
            members,
            crowd: self,
            bids_count: false,
            mixed: false,
            any_immovable: false,
        };

        plan.place();
        plan.place_trails();
        let in_jams = plan.survey();
        plan.follow_scripts();
        if is_first_round {
            plan.search_jams(&in_jams);
        }
        plan.choose_all();

        let held_up = plan.conclude();
        plan.forget_jams();
        if is_first_round { plan.hold_ups(held_up) } else { HoldUps::default() }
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

    #[inline(always)]
    fn class(&self, id: Id) -> &Class {
        &self.classes[usize::from(self.member(id).class)]
    }

    #[inline(always)]
    fn has_classes(&self) -> bool {
        self.classes.len() > 1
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

    /// Puts each member on its cells, and finds its wish.
    #[inline(never)]
    fn place(&mut self) {
        let mut first_walker = None;
        for id in self.ids() {
            if let Some(soon) = self.prefetch(id)
                && let Some(guide) = self.guide(soon)
            {
                guide.prefetch_steps(self.member(soon).cell);
            }
            if let Some(guide) = self.guide(id) {
                let member = &mut self.members[id as usize];
                member.look(guide);
                let end = member.guide.get().map(|guide| self.ends[guide as usize]);
                let walker = (end, member.slowness);
                self.mixed |= *first_walker.get_or_insert(walker) != walker;
            }

            let Member { cell, size, immovable, .. } = *self.member(id);
            self.any_immovable |= immovable;
            if size == 1 {
                self.occupy(cell, id);
            } else {
                self.grid.square(cell, size).for_each(|cell| self.occupy(cell, id));
            }
            self.meet_strangers(id);
            self.bid(id);
        }
    }

    #[inline(always)]
    fn occupy(&mut self, cell: Cell, id: Id) {
        if self.occupant(id, cell).is_some() {
            self.find_surplus(cell, id);
        }
        self.crowd.reservations.occupy(cell, id, self.members[id as usize].class);
    }

    /// Closes cells that members have stopped on their way out of.
    fn place_trails(&mut self) {
        for &Trail { id, cell } in self.trails {
            let Member { size, class, .. } = *self.member(id);
            for cell in self.grid.square(cell, size) {
                self.crowd.reservations.occupy(cell, id, class);
                self.crowd.reservations.claim(cell, id, class);
            }
        }
    }

    /// Of those on one cell who block each other, all but one have to leave.
    #[inline(never)]
    fn find_surplus(&mut self, cell: Cell, id: Id) {
        let right_to_stay = |id| {
            let member = self.member(id);
            (member.guide.get().is_some(), !member.immovable, !member.size, member.spawn_order)
        };
        let is_free = |id| self.class(id).is_free;
        let rivals: Vec<_> =
            self.blockers_on(id, cell).filter(|&other| !is_free(id) && !is_free(other)).collect();
        if rivals.iter().any(|&other| right_to_stay(other) < right_to_stay(id)) {
            self.members[id as usize].surplus = true;
        } else {
            rivals.into_iter().for_each(|other| self.members[other as usize].surplus = true);
        }
    }

    /// Notes who was held up by whom, and returns those who are due to look for a way round.
    #[inline(never)]
    fn conclude(&mut self) -> Vec<Id> {
        let mut held_up = Vec::new();
        for id in self.ids() {
            self.prefetch(id);
            let member = self.member(id);
            let wish = member.wish().filter(|_| member.is_held_up());
            let blocker = wish.and_then(|cell| self.passage(id, cell).blocker());
            let queue = self.queue_of(id);

            let member = &mut self.members[id as usize];
            member.remember(blocker, queue);
            if blocker.is_some() && member.is_due_a_way_round() {
                held_up.push(id);
            }
        }
        held_up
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
        let classes = &[Class::default()];
        let situation = Situation {
            grid,
            guides: &guides,
            ends: &[0],
            classes,
            trails: &[],
            is_first_round: true,
        };
        Crowd::default().plan(situation, &mut members);
        assert_eq!([members[0].step(), members[1].step()], [None, grid.cell(IVec2::X)]);
        assert_eq!(members[0].blocker.get(), Some(1));
    }
}
