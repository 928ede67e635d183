//! Whether a step can be taken, given the moves that are chosen so far. All safety rests on this file.

use bevy::prelude::*;

use super::{
    Id, Plan,
    footprint::{self, Move},
    reservations::List,
};
use crate::{board::grid::Cell, field::ground::Ground};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Passage {
    Open,
    /// One who has yet to choose would have to leave.
    Occupied(Id),
    Closed(Id),
}

impl Passage {
    #[inline(always)]
    pub(super) fn blocker(self) -> Option<Id> {
        match self {
            Self::Open => None,
            Self::Occupied(id) | Self::Closed(id) => Some(id),
        }
    }
}

/// What a step comes to that needs all of `passages`.
#[inline(never)]
fn worst(passages: &mut dyn Iterator<Item = Passage>) -> Passage {
    let mut worst = Passage::Open;
    for passage in passages {
        match passage {
            Passage::Open => {}
            Passage::Occupied(_) => worst = passage,
            Passage::Closed(_) => return passage,
        }
    }
    worst
}

impl Plan<'_> {
    /// Whether the two keep off each other's tiles.
    #[inline(always)]
    pub(super) fn blocks(&self, id: Id, other: Id) -> bool {
        id != other && self.blocks_class(id, other)
    }

    #[inline(always)]
    pub(super) fn blocks_class(&self, id: Id, other: Id) -> bool {
        !self.has_classes() || self.class(id).groups.blocks(self.class(other).groups)
    }

    #[inline(always)]
    pub(super) fn may_shove(&self, id: Id, other: Id) -> bool {
        !self.member(other).immovable
            && (!self.has_classes() || self.class(id).groups.may_shove(self.class(other).groups))
    }

    fn blockers_in(&self, id: Id, list: Option<List>) -> impl Iterator<Item = Id> {
        let is_blocked_by = move |other| self.blocks_class(id, other);
        self.crowd.reservations.members_of(list, is_blocked_by).filter(move |&other| other != id)
    }

    /// Those on `cell` who block `id`.
    pub(super) fn blockers_on(&self, id: Id, cell: Cell) -> impl Iterator<Item = Id> {
        self.blockers_in(id, self.crowd.reservations.occupants(cell))
    }

    /// The first in `list` who blocks `id` and is `wanted`.
    #[inline(always)]
    fn find_in(&self, id: Id, list: Option<List>, wanted: impl Fn(Id) -> bool) -> Option<Id> {
        match self.crowd.reservations.only_member(list?) {
            Some(other) if self.blocks(id, other) && wanted(other) => Some(other),
            Some(_) => None,
            None => self.find_among_several(id, list, &wanted),
        }
    }

    #[cold]
    fn find_among_several(
        &self,
        id: Id,
        list: Option<List>,
        wanted: &dyn Fn(Id) -> bool,
    ) -> Option<Id> {
        self.blockers_in(id, list).find(|&other| wanted(other))
    }

    /// One who blocks `id`, and is on `cell`.
    #[inline(always)]
    pub(super) fn occupant(&self, id: Id, cell: Cell) -> Option<Id> {
        self.find_in(id, self.crowd.reservations.occupants(cell), |_| true)
    }

    /// One who blocks `id`, and has claimed `cell`.
    #[inline(always)]
    pub(super) fn claimant(&self, id: Id, cell: Cell) -> Option<Id> {
        self.find_in(id, self.crowd.reservations.claimants(cell), |_| true)
    }

    /// The first that is `wanted` among those who would be under `id` if it stood on `cell`.
    #[inline(always)]
    pub(super) fn find_at(&self, id: Id, cell: Cell, wanted: impl Fn(Id) -> bool) -> Option<Id> {
        if self.member(id).is_large() {
            return self.find_under_large(id, cell, &wanted);
        }
        self.find_in(id, self.crowd.reservations.occupants(cell), wanted)
    }

    #[inline(never)]
    fn find_under_large(&self, id: Id, cell: Cell, wanted: &dyn Fn(Id) -> bool) -> Option<Id> {
        let mut cells = self.grid.square(cell, self.member(id).size);
        cells.find_map(|cell| self.find_in(id, self.crowd.reservations.occupants(cell), wanted))
    }

    /// Who is on the tiles that `id` wants to step to.
    #[inline(always)]
    pub(super) fn ahead_of(&self, id: Id) -> Option<Id> {
        self.find_at(id, self.member(id).wish()?, |_| true)
    }

    pub(super) fn area_at(&self, id: Id, cell: Cell) -> IRect {
        footprint::area(self.grid.tile(cell), self.member(id).size)
    }

    pub(super) fn move_of(&self, id: Id, from: Cell, to: Cell) -> Move {
        Move { from: self.area_at(id, from), to: self.area_at(id, to) }
    }

    /// The cells that a step of `id` needs, and that it was not on.
    pub(super) fn entered(
        &self,
        id: Id,
        from: Cell,
        to: Cell,
    ) -> impl Iterator<Item = Cell> + use<> {
        let step = self.move_of(id, from, to);
        let grid = self.grid;
        let tiles = grid.tiles_in(step.swept()).filter(move |&tile| !step.from.contains(tile));
        tiles.map(move |tile| grid.cell_within(tile))
    }

    /// Those who stand where a step of `id` has to pass, whatever they have chosen.
    pub(super) fn in_way_of(&self, id: Id, from: Cell, to: Cell) -> impl Iterator<Item = Id> {
        let corners = Ground::crossing(self.grid, from, to).into_iter().flatten();
        let at_corners = corners.flat_map(move |cell| self.blockers_on(id, cell));
        (self.entered(id, from, to).flat_map(move |cell| self.blockers_on(id, cell)))
            .chain(at_corners.filter(|&other| self.class(other).blocks_corners))
    }

    #[inline(always)]
    pub(super) fn passage(&self, id: Id, to: Cell) -> Passage {
        let member = self.member(id);
        if member.is_large() {
            return self.passage_of_large(id, to);
        }
        match Ground::crossing(self.grid, member.cell, to).and_then(|it| self.at_corners(id, it)) {
            Some(other) => Passage::Closed(other),
            None => self.entry(id, to),
        }
    }

    #[inline(never)]
    fn passage_of_large(&self, id: Id, to: Cell) -> Passage {
        let member = self.member(id);
        // One who shoves it has claimed some of the cells that it is on.
        if let Some(other) = self.grid.square(to, member.size).find_map(|it| self.claimant(id, it))
        {
            return Passage::Closed(other);
        }

        worst(&mut self.entered(id, member.cell, to).map(|cell| self.entry(id, cell)))
    }

    /// Whether `id` can enter one cell.
    #[inline(always)]
    fn entry(&self, id: Id, cell: Cell) -> Passage {
        if let Some(other) = self.claimant(id, cell) {
            return Passage::Closed(other);
        }

        let Some(list) = self.crowd.reservations.occupants(cell) else { return Passage::Open };
        match self.crowd.reservations.only_member(list) {
            Some(other) if self.blocks(id, other) => self.past(id, other, cell),
            Some(_) => Passage::Open,
            None => worst(&mut self.blockers_on(id, cell).map(|other| self.past(id, other, cell))),
        }
    }

    /// Whether `id` can enter `cell`, as far as `other`, who is on it, has a say.
    #[inline(always)]
    fn past(&self, id: Id, other: Id, cell: Cell) -> Passage {
        match self.member(other).next() {
            None => Passage::Occupied(other),
            Some(next) if self.clears(other, next, cell, id) => Passage::Open,
            Some(_) => Passage::Closed(other),
        }
    }

    /// Whether `id`, by going to `next`, leaves `cell` and keeps off the tiles of `follower`.
    #[inline(always)]
    fn clears(&self, id: Id, next: Cell, cell: Cell, follower: Id) -> bool {
        let behind = self.member(follower);
        if !self.member(id).is_large() && !behind.is_large() {
            return next != cell && next != behind.cell;
        }
        self.large_clears(id, next, cell, follower)
    }

    #[inline(never)]
    fn large_clears(&self, id: Id, next: Cell, cell: Cell, follower: Id) -> bool {
        let behind = self.member(follower);
        let step = self.move_of(id, self.member(id).cell, next);
        !step.to.contains(self.grid.tile(cell)) && !step.enters(self.area_at(follower, behind.cell))
    }

    /// Who rules out a diagonal step of `id` between two `corners`.
    #[inline(never)]
    fn at_corners(&self, id: Id, corners: [Cell; 2]) -> Option<Id> {
        let [left, right] = corners;
        [[left, right], [right, left]].into_iter().find_map(|[cell, across]| {
            self.blockers_on(id, cell).find(|&other| {
                let crosses = self.member(other).next() == Some(across);
                crosses && !self.member(other).is_large() || self.class(other).blocks_corners
            })
        })
    }

    /// Keeps all who block `id` off the cells that it needs for a step.
    #[inline(always)]
    pub(super) fn reserve(&mut self, id: Id, from: Cell, to: Cell) {
        let class = self.member(id).class;
        if self.member(id).is_large() {
            self.entered(id, from, to)
                .for_each(|cell| self.crowd.reservations.claim(cell, id, class));
        } else {
            self.crowd.reservations.claim(to, id, class);
        }
    }

    /// Has `id` step to `to`.
    #[inline(always)]
    pub(super) fn claim(&mut self, id: Id, to: Cell) {
        self.members[id as usize].set_next(Some(to));
        self.reserve(id, self.member(id).cell, to);
    }

    /// Takes back the step of `id`, which must be the latest that was claimed.
    #[inline(always)]
    pub(super) fn unclaim(&mut self, id: Id) {
        let member = self.member(id);
        let Some(to) = member.step() else { return };
        if member.is_large() {
            self.entered(id, member.cell, to).for_each(|it| self.crowd.reservations.unclaim(it));
        } else {
            self.crowd.reservations.unclaim(to);
        }
        self.members[id as usize].set_next(None);
    }

    #[inline(always)]
    pub(super) fn stay(&mut self, id: Id) {
        let member = &mut self.members[id as usize];
        member.set_next(Some(member.cell));
    }
}
