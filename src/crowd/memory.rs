//! What a member carries from turn to turn, and how that changes its manner.
//!
//! With fixed preferences between equal steps, a few members can repeat the same moves for ever. So
//! one that gets no nearer first stops walking round those who rest, then leaves some choices to
//! chance, and in the end gives up its rank.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    board::grid::Cell,
    field::distance::{STRAIGHT, Units},
};

/// Turns without headway after which it shoves one who rests, and no longer walks round.
const POLITE_FOR: u8 = 2;
/// Turns without headway after which it passes its rank to those that it fails to shove.
const JAMMED_AFTER: u8 = 4;
/// Turns without headway after which it leaves some choices to chance.
const STEADY_FOR: u8 = 6;
/// Turns without headway after which it now and then drops a detour, or gives up its rank.
const STUBBORN_FOR: u8 = 12;
/// Turns without headway after which it looks for a way round those that will not move.
const PATIENT_FOR: u8 = 8;
/// Turns without headway after which it goes into a corridor ahead of all that it outranks.
const GENEROUS_FOR: u8 = 32;
/// A trip of up to this many tiles may be part of a repeating pattern that passes its goal.
const SHORT_TRIP: u16 = 2;
/// What it does by chance, it does in one turn out of this many.
const ODDS: u32 = 4;

/// With its tile, this is all that a solid agent's moves depend on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Default)]
#[serde(default)]
#[type_path = "bevy_gridflow::crowd::memory"]
pub(crate) struct Memory {
    /// Turns spent on the way. The longest on the way goes first, so that each gets its chance.
    pub(super) urgency: u32,
    /// The distance, in tiles, at which it set out.
    pub(super) trip: u16,
    /// The lowest distance, in tiles, that it has had since.
    nearest: u16,
    /// Turns since that fell.
    fruitless: u8,
    /// Turns held up since it last moved, wrapping.
    pub(super) stalled: u8,
    /// Turns in which it moved or tried to, wrapping. Its lots are drawn from this.
    pub(super) tries: u16,
    pub(super) queued: bool,
    /// What it has on top of its own priority, from one that cornered it, until it arrives.
    pub(super) lent_priority: i16,
    /// It is walking round something, until its distance is below the one at which that began.
    on_detour: bool,
    /// The low bits of that distance, which its own stays close to.
    detour_from: i32,
}

impl Memory {
    /// Takes in the distance that it has as a turn begins.
    #[inline]
    pub(super) fn note(&mut self, distance: Units) {
        let tiles = (distance / STRAIGHT).clamp(0, u16::MAX.into()) as u16;
        if self.urgency == 0 {
            self.trip = tiles;
        }
        if self.urgency == 0 || tiles < self.nearest {
            (self.nearest, self.fruitless) = (tiles, 0);
        } else {
            self.fruitless = self.fruitless.saturating_add(1);
        }
        let gives_up = self.fruitless >= STUBBORN_FOR
            && !self.queued
            && self.tries.is_multiple_of(STUBBORN_FOR.into());
        self.on_detour &= !gives_up && self.detour_from(distance) <= Some(distance);
    }

    #[inline]
    pub(super) fn is_on_detour(&self) -> bool {
        self.on_detour
    }

    /// The distance at which its detour began, given the one that it has now.
    #[inline]
    pub(super) fn detour_from(&self, distance: Units) -> Option<Units> {
        self.on_detour
            .then(|| distance + Units::from(self.detour_from.wrapping_sub(distance as i32)))
    }

    pub(super) fn set_detour_from(&mut self, distance: Option<Units>) {
        (self.on_detour, self.detour_from) = (distance.is_some(), distance.unwrap_or(0) as i32);
    }

    /// Whether those that it fails to shove are to take its rank.
    #[inline]
    pub(super) fn is_jammed(&self) -> bool {
        self.fruitless >= JAMMED_AFTER
    }

    /// It looks often at first, and then seldom, since where there is no way each look is a flood.
    #[inline]
    pub(super) fn is_due_a_way_round(&self) -> bool {
        let period = if self.fruitless < 4 * PATIENT_FOR { PATIENT_FOR } else { 4 * PATIENT_FOR };
        self.fruitless >= PATIENT_FOR && self.tries.is_multiple_of(period.into())
    }

    /// Makes it choose before the one that remembers `other`, whose priority is higher by `lead`.
    pub(super) fn outrank(&mut self, other: &Self, lead: i16) {
        self.urgency = self.urgency.max(other.urgency.saturating_add(1));
        self.lent_priority = self.lent_priority.max(lead);
    }

    /// Forgets how near it has been, since its distances are now another route's.
    pub(crate) fn change_route(&mut self) {
        (self.nearest, self.fruitless, self.on_detour) = (u16::MAX, 0, false);
    }

    /// Whether its route ended, in the last turn, in someone who will not make way.
    pub(crate) fn is_queued(&self) -> bool {
        self.queued
    }

    #[inline]
    pub(super) fn has_waited_long(&self) -> bool {
        self.fruitless >= GENEROUS_FOR
    }

    pub(super) fn has_been_as_near(&self, distance: Units) -> bool {
        Units::from(self.nearest) <= distance / STRAIGHT
    }

    pub(crate) fn turns_without_headway(&self) -> u8 {
        self.fruitless
    }

    pub(super) fn is_polite(&self) -> bool {
        self.fruitless < POLITE_FOR
    }

    /// Whether, in this turn, it chooses among equal steps by lot alone.
    pub(super) fn chooses_by_chance(&self, cell: Cell) -> bool {
        (self.fruitless >= STEADY_FOR || self.trip <= SHORT_TRIP) && self.by_chance(cell, 0)
    }

    /// Whether, having had to back out yet again, it lets the other outrank it.
    pub(super) fn gives_up_rank(&self, cell: Cell) -> bool {
        self.fruitless >= STUBBORN_FOR && self.by_chance(cell, 1)
    }

    fn by_chance(&self, cell: Cell, matter: u32) -> bool {
        (self.lot(cell, matter) >> 1).is_multiple_of(ODDS)
    }

    /// A number above 0 that looks random, and depends on nothing that a saved game lacks.
    pub(super) fn lot(&self, from: Cell, to: Cell) -> u32 {
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        let stir =
            |state: u64, word: u32| (state.rotate_left(29) ^ u64::from(word)).wrapping_mul(ODD);
        ([from, self.tries.into(), to, 0].into_iter().fold(ODD, stir) >> 32) as u32 | 1
    }
}
