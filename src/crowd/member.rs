//! A solid agent as the planner sees it.

use bevy::prelude::*;

use super::{Guide, Id, Memory};
use crate::{
    board::grid::Cell,
    field::distance::{FAR, STRAIGHT, Units},
};

/// How far above its own distance a member tells distances apart.
const HORIZON: Units = 8 * STRAIGHT;

/// An optional index or cell, in half the room of an `Option`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Maybe(u32);

impl Maybe {
    #[inline(always)]
    pub(crate) fn get(self) -> Option<u32> {
        self.0.checked_sub(1)
    }
}

impl From<Option<u32>> for Maybe {
    #[inline(always)]
    fn from(value: Option<u32>) -> Self {
        Self(value.map_or(0, |value| value + 1))
    }
}

/// It fills one cache line, since a large crowd's turn is mostly a wait for memory.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Member {
    pub(crate) cell: Cell,
    /// An index into the guides. Without one it never moves.
    pub(crate) guide: Maybe,
    /// The low bits, which are enough to settle ties.
    pub(super) spawn_order: u32,
    pub(crate) priority: i16,
    pub(crate) immovable: bool,
    /// How many tiles wide it is. 0 counts as 1.
    pub(crate) size: u8,
    /// Whether it may move this turn.
    pub(crate) ready: bool,
    /// It rests at an exclusive goal, so nobody else is bound where it is.
    pub(crate) holds_goal: bool,
    pub(crate) memory: Memory,
    /// Once planned, who kept it from a step that it wanted.
    pub(crate) blocker: Maybe,

    pub(super) distance: Units,
    /// The step that it would take alone.
    wish: Maybe,
    /// Its route ends in someone who will not make way.
    pub(crate) queued: bool,
    /// Another member owns its tile.
    pub(super) surplus: bool,
    /// It owns a tile that others are on too.
    pub(super) shares_tile: bool,
    /// One with another guide wants the same tile.
    pub(super) contests_other_guide: bool,
    /// Once planned, whether it is sure to have a route, and to be at no goal.
    pub(crate) mid_route: bool,
    next: Maybe,
}

const _: () = assert!(size_of::<Member>() == 64);

impl Member {
    /// A member that stays on `cell`, until it is given a guide and made ready.
    #[inline]
    pub(crate) fn standing(cell: Cell, spawn_order: u64) -> Self {
        Self { cell, spawn_order: spawn_order as u32, immovable: true, distance: FAR, ..default() }
    }

    #[inline(always)]
    pub(super) fn is_large(&self) -> bool {
        self.size > 1
    }

    /// Once planned, the cell that it moves to.
    #[inline]
    pub(crate) fn step(&self) -> Option<Cell> {
        self.next().filter(|&next| next != self.cell)
    }

    /// Once planned, whether it was free to take a step that it wanted, and takes none.
    #[inline]
    pub(crate) fn is_held_up(&self) -> bool {
        self.ready && self.wish().is_some() && self.step().is_none()
    }

    #[inline(always)]
    pub(super) fn wish(&self) -> Option<Cell> {
        self.wish.get()
    }

    /// Where it will be, once it has chosen.
    #[inline(always)]
    pub(super) fn next(&self) -> Option<Cell> {
        self.next.get()
    }

    #[inline(always)]
    pub(super) fn set_next(&mut self, cell: Cell) {
        self.next = Some(cell).into();
    }

    #[inline]
    pub(super) fn look(&mut self, guide: &Guide) {
        self.distance = guide.distance(self.cell);
        let can_take = |&to: &Cell| {
            !self.holds_goal && guide.ground().breakable_in_way(self.cell, to).is_none()
        };
        self.wish = guide.wished_cell(self.cell).filter(can_take).into();
        // With links, a shove could take it to a goal or out of reach in one step.
        self.mid_route =
            guide.is_mid_route(self.cell) && !self.holds_goal && !guide.ground().has_links();
        self.memory.note(self.distance);
    }

    /// The distance of `cell` on its guide, as far as it can tell.
    #[inline]
    pub(super) fn sees(&self, guide: &Guide, cell: Cell) -> Units {
        guide.distance(cell).min(self.distance + HORIZON)
    }

    #[inline]
    pub(super) fn remember(&mut self, blocker: Option<Id>) {
        self.blocker = blocker.into();
        let moved = self.step().is_some();
        let starts_over = self.wish().is_none();
        let memory = &mut self.memory;
        memory.urgency = if starts_over { 0 } else { memory.urgency.saturating_add(1) };
        memory.lent_priority = if starts_over { 0 } else { memory.lent_priority };
        memory.stalled =
            if moved { 0 } else { memory.stalled.wrapping_add(blocker.is_some().into()) };
        memory.tries = memory.tries.wrapping_add((moved || blocker.is_some()).into());
        memory.queued = self.queued;
    }
}
