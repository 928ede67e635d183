//! Where agents have lately had to wait, as a cost for a field.

use std::hash::BuildHasher;

use bevy::{platform::hash::FixedHasher, prelude::*};
use serde::{Deserialize, Serialize};

use super::distance::{STRAIGHT, Units};
use crate::sort;

type Shares = Vec<([i32; 2], u16)>;

/// A moving average of how often each tile has had a waiting agent on it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Shares", into = "Shares")]
pub(crate) struct Crowding {
    /// In the order of the tiles, with shares out of [`Self::ALWAYS`].
    shares: Shares,
    /// Differs whenever `shares` does.
    hash: u64,
}

impl Crowding {
    const ALWAYS: u16 = 1 << 12;
    /// Each sample counts for one part in this many. Averaging over many is what keeps a stream from
    /// swinging between two doors.
    const SAMPLES: u16 = 16;

    pub(crate) fn sample(&mut self, waiting: &[IVec2]) {
        self.shares.iter_mut().for_each(|(_, share)| *share -= share.div_ceil(Self::SAMPLES));
        self.shares
            .extend(waiting.iter().map(|tile| (tile.to_array(), Self::ALWAYS / Self::SAMPLES)));
        sort::by_key(&mut self.shares, |(tile, _)| tile.map(i64::from));
        self.shares.dedup_by(|(tile, share), (kept, sum)| {
            let same = tile == kept;
            *sum = sum.saturating_add(if same { *share } else { 0 }).min(Self::ALWAYS);
            same
        });
        self.shares.retain(|&(_, share)| share >= Self::ALWAYS / (4 * Self::SAMPLES));
        *self = std::mem::take(&mut self.shares).into();
    }

    pub(super) fn key(&self) -> u64 {
        self.hash
    }

    /// What each tile costs more, if one that is always crowded costs `cost` more.
    pub(super) fn tolls(&self, cost: u8) -> impl Iterator<Item = (IVec2, Units)> {
        let toll = move |share| {
            Units::from(cost) * STRAIGHT * Units::from(share) / Units::from(Self::ALWAYS)
        };
        self.shares.iter().map(move |&(tile, share)| (tile.into(), toll(share)))
    }
}

/// The hash is not saved, since another Bevy or platform may hash differently.
impl From<Shares> for Crowding {
    fn from(shares: Shares) -> Self {
        Self { hash: if shares.is_empty() { 0 } else { FixedHasher.hash_one(&shares) }, shares }
    }
}

impl From<Crowding> for Shares {
    fn from(crowding: Crowding) -> Self {
        crowding.shares
    }
}
