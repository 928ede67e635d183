//! A solid entity as the planner sees it.

use bevy::prelude::*;

use super::{
    Guide, Id, Memory, SolidGroups,
    detour::SHORT_WAIT,
    memory::{Fortune, Queue},
};
use crate::{
    board::grid::Cell,
    field::distance::{FAR, STRAIGHT, Units},
};

/// How far above its own distance a member tells distances apart.
const HORIZON: Units = 8 * STRAIGHT;
/// Turns without headway after which the game is told.
const STUCK_AFTER: u16 = 16;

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

/// What few members have of their own. It is kept in a table, which begins with the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Class {
    pub(crate) groups: SolidGroups,
    pub(crate) blocks_corners: bool,
    /// It is a free mover, which only roughly has its tiles, so nobody has to leave them for it.
    pub(crate) is_free: bool,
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
    /// An index into the classes.
    pub(crate) class: u16,
    /// How long a step takes it, in parts of a turn that are the same for all.
    pub(crate) slowness: u16,
    /// How many tiles wide it is.
    pub(crate) size: u8,
    pub(crate) immovable: bool,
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
    /// Shoving would get it nowhere.
    pub(crate) queued: bool,
    /// One with a better right to stay is on its tiles.
    pub(super) surplus: bool,
    /// One who is bound elsewhere is beside it, or wants the same tile.
    pub(super) meets_strangers: bool,
    /// Once planned, whether the crowd's jams hold one for it.
    pub(crate) has_jam: bool,
    /// A script says what it does.
    pub(super) scripted: bool,
    /// Once planned, whether it is sure to have a route, and to be at no goal.
    pub(crate) mid_route: bool,
    next: Maybe,
}

const _: () = assert!(size_of::<Member>() == 64);

impl Member {
    /// A member that stays on `cell`, until it is given a guide and made ready.
    #[inline]
    pub(crate) fn standing(cell: Cell, spawn_order: u64) -> Self {
        let spawn_order = spawn_order as u32;
        Self { cell, spawn_order, size: 1, immovable: true, distance: FAR, ..default() }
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

    /// Once planned, whether it has been held up for so long that the game is to be told.
    #[inline]
    pub(crate) fn is_stuck(&self) -> bool {
        let has_stood = self.memory.stalled >= SHORT_WAIT || self.memory.is_hopeless;
        self.memory.turns_without_headway() >= STUCK_AFTER
            && has_stood
            && self.blocker.get().is_some()
            && !self.scripted
    }

    /// Once planned, whether it takes a step that is not its own.
    #[inline]
    pub(crate) fn is_making_way(&self) -> bool {
        self.step().is_some() && (self.wish().is_none() || self.scripted && self.next != self.wish)
    }

    #[inline(always)]
    pub(crate) fn wish(&self) -> Option<Cell> {
        self.wish.get()
    }

    /// Where it will be, once it has chosen.
    #[inline(always)]
    pub(super) fn next(&self) -> Option<Cell> {
        self.next.get()
    }

    #[inline(always)]
    pub(super) fn set_next(&mut self, cell: Option<Cell>) {
        self.next = cell.into();
    }

    #[inline]
    pub(super) fn look(&mut self, guide: &Guide) {
        self.distance = guide.distance(self.cell);
        self.wish = if self.holds_goal { None } else { guide.next_move(self.cell) }.into();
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

    /// Ends its turn.
    #[inline]
    pub(super) fn remember(&mut self, blocker: Option<Id>, queue: Queue) {
        let has_moved = self.step().is_some();
        let is_blocked = blocker.is_some();
        let has_wish = self.wish().is_some();
        let fortune = if self.step() != self.wish() && queue != Queue::Settled {
            Fortune::Hindered
        } else if has_moved {
            Fortune::HadItsWish
        } else {
            Fortune::Rested
        };

        self.blocker = blocker.into();
        let memory = &mut self.memory;
        if self.ready && !self.scripted {
            memory.add(fortune);
        }
        memory.age = if has_wish { memory.age.saturating_add(1) } else { 0 };
        memory.stalled = if has_moved {
            0
        } else {
            memory.stalled.checked_add(is_blocked.into()).unwrap_or(u8::MAX / 2 + 1)
        };
        memory.draws = memory.draws.wrapping_add((has_moved || is_blocked).into());
        memory.queue = queue;
        memory.is_hopeless &= has_wish;
    }
}
