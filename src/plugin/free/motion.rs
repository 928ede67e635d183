//! What a free mover carries from turn to turn. It is saved inside its `Agent`.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    board::spot::Spot,
    field::distance::Units,
    plugin::{Tile, unsaved::Unsaved},
};

/// A number in fixed point, which every format stores exactly, and which can be hashed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Fixed(i64);

impl Fixed {
    const ONE: f32 = (1 << 24) as f32;

    #[inline]
    pub(super) fn new(number: f32) -> Self {
        Self((number * Self::ONE) as i64)
    }

    #[inline]
    pub(super) fn get(self) -> f32 {
        self.0 as f32 / Self::ONE
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct FixedVec(Fixed, Fixed);

impl FixedVec {
    #[inline]
    pub(super) fn new(vector: Vec2) -> Self {
        Self(Fixed::new(vector.x), Fixed::new(vector.y))
    }

    #[inline]
    pub(super) fn get(self) -> Vec2 {
        vec2(self.0.get(), self.1.get())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct KeptWaypoint {
    pub(super) tile: Tile,
    /// That of the mover's own tile.
    pub(super) distance: Units,
    pub(super) tiles_to_look: u8,
}

/// It lasts while the mover is jostled about, so that it is told only once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Arrival {
    /// The tile of its target that it is on or near.
    pub(super) tile: Tile,
    /// How far from its target it may be pushed.
    pub(super) most_steps: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::plugin) struct Motion {
    pub(super) tile: Tile,
    offset: FixedVec,
    /// How many tiles of cost 1 it has yet to spend on a link or a fence.
    pub(super) delay: Fixed,
    /// How far it has yet to be thrown.
    pub(super) push: FixedVec,
    pub(super) waypoint: Option<KeptWaypoint>,
    /// How much more its distance is than the least that it has been.
    pub(super) lost: Units,
    /// How many tiles it has moved since that was last lowered.
    pub(super) astray: Fixed,
    /// How often it has set off again from a queue since then.
    pub(super) restarts: u8,
    /// Seconds in which it has made no headway.
    pub(super) setback: Fixed,
    /// See [`Disc::place_in_queue`](crate::crowd::free::Disc::place_in_queue).
    pub(super) place_in_queue: Option<u16>,
    pub(super) arrival: Option<Arrival>,
    /// Where the prey that it aims at was.
    pub(super) prey: Option<FixedVec>,
    /// Its `Transform` has been made to agree with this very value, so it is not being restored.
    #[serde(skip)]
    pub(super) is_placed: Unsaved<bool>,
}

impl Motion {
    #[inline]
    pub(super) fn spot(&self) -> Spot {
        /// A tile's corners are within this. A saved game may say anything.
        const FURTHEST: Vec2 = Vec2::splat(0.75);
        Spot { tile: self.tile.0, offset: self.offset.get().clamp(-FURTHEST, FURTHEST) }
    }

    #[inline]
    pub(super) fn set_spot(&mut self, spot: Spot) {
        self.tile = Tile(spot.tile);
        self.offset = FixedVec::new(spot.offset);
    }

    /// The tile of its target that it has arrived at, though it may be beside that.
    pub(in crate::plugin) fn tile_reached(&self) -> Option<IVec2> {
        self.arrival.map(|arrival| arrival.tile.0)
    }

    /// Forgets where it was going.
    pub(in crate::plugin) fn change_route(&mut self) {
        self.waypoint = None;
        self.lost = 0;
        self.astray = default();
        self.restarts = 0;
        self.setback = default();
        self.place_in_queue = None;
        self.arrival = None;
    }
}
