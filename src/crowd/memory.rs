//! What a member carries from turn to turn.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    board::grid::Cell,
    field::distance::{STRAIGHT, Units},
};

/// What a turn of being held up or shoved adds to a setback. A step of its own takes a quarter of
/// that off, and a turn of rest 1, so members who keep undoing each other's steps all pile it up.
const SETBACK_OF_TURN: u16 = 16;
/// More would change nothing, and would take longer to wear off if its goal moved away.
const GREATEST_SETBACK: u16 = 64 * SETBACK_OF_TURN;

/// What a member did with a turn in which it was free to step.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fortune {
    Rested,
    HadItsWish,
    Hindered,
}

/// Why a member has stopped shoving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Queue {
    #[default]
    None,
    /// Its route ends in someone who will not make way.
    Waiting,
    /// It is as near as those who came first let it be, and that counts as arriving.
    Settled,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Default)]
#[serde(default)]
#[type_path = "bevy_gridflow::crowd::memory"]
pub(crate) struct Memory {
    /// Turns spent on the way. The longest on the way goes first, so that each gets its chance.
    pub(super) age: u16,
    /// The distance, in tiles, at which it set out.
    pub(super) trip: u16,
    /// The low bits of the least distance, in tiles, that it has had since its setback began. A lower
    /// one ends that.
    nearest: u16,
    pub(super) setback: u16,
    /// While it walks round something, the low bits of the distance at which it began to, and a 1.
    detour: i32,
    /// Turns held up since it last moved. It wraps to half its range.
    pub(super) stalled: u8,
    /// Turns in which it moved or tried to, wrapping. Its lots are drawn from this.
    pub(super) draws: u8,
    pub(super) queue: Queue,
    /// A search has found no way out of its jam.
    pub(super) is_hopeless: bool,
}

impl Memory {
    /// Takes in the distance that it has as a turn begins.
    #[inline]
    pub(super) fn note(&mut self, distance: Units) {
        let tiles = distance.div_euclid(STRAIGHT);
        if self.age == 0 {
            self.trip = tiles.clamp(0, u16::MAX.into()) as u16;
        }
        if self.setback == 0 || ((tiles as u16).wrapping_sub(self.nearest) as i16) < 0 {
            self.nearest = tiles as u16;
            self.setback = 0;
            self.is_hopeless = false;
        }
        if self.detour_from(distance) > Some(distance) {
            self.detour = 0;
        }
    }

    #[inline]
    pub(super) fn add(&mut self, fortune: Fortune) {
        self.setback = match fortune {
            Fortune::Rested => self.setback.saturating_sub(1),
            Fortune::HadItsWish => self.setback.saturating_sub(SETBACK_OF_TURN / 4),
            Fortune::Hindered => self.setback.saturating_add(SETBACK_OF_TURN).min(GREATEST_SETBACK),
        };
    }

    #[inline]
    pub(crate) fn turns_without_headway(&self) -> u16 {
        self.setback / SETBACK_OF_TURN
    }

    #[inline]
    pub(super) fn is_on_detour(&self) -> bool {
        self.detour != 0
    }

    /// The distance at which its detour began, given the one that it has now.
    #[inline]
    pub(super) fn detour_from(&self, distance: Units) -> Option<Units> {
        let ahead = self.detour.wrapping_sub((distance as i32) << 1) >> 1;
        self.is_on_detour().then(|| distance + Units::from(ahead))
    }

    pub(super) fn set_detour_from(&mut self, distance: Option<Units>) {
        self.detour = distance.map_or(0, |distance| (distance as i32) << 1 | 1);
    }

    /// Forgets how near it has been, since its distances are now another route's.
    pub(crate) fn change_route(&mut self) {
        self.setback = 0;
        self.detour = 0;
    }

    /// Whether it had stopped shoving in the last turn.
    #[inline]
    pub(crate) fn is_queued(&self) -> bool {
        self.queue != Queue::None
    }

    #[inline]
    pub(crate) fn is_settled(&self) -> bool {
        self.queue == Queue::Settled
    }

    /// True now and then for one that makes no headway. A few members who choose in a fixed order can
    /// repeat the same steps for ever.
    pub(super) fn has_luck(&self, cell: Cell) -> bool {
        const AFTER: u16 = 8;
        const ODDS: u32 = 4;
        self.turns_without_headway() >= AFTER && (self.lot(cell, cell) >> 1).is_multiple_of(ODDS)
    }

    /// A number above 0 that looks random, and depends on nothing that a saved game lacks.
    pub(super) fn lot(&self, from: Cell, to: Cell) -> u32 {
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        let stir =
            |state: u64, word: u32| (state.rotate_left(29) ^ u64::from(word)).wrapping_mul(ODD);
        ([from, self.draws.into(), to, 0].into_iter().fold(ODD, stir) >> 32) as u32 | 1
    }
}
