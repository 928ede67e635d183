use std::{fmt, ops};

use bevy::prelude::*;

/// A distance in the inner units, in which a straight step of cost 1 is [`STRAIGHT`].
pub(crate) type Units = i64;

/// Saved routes and agents hold lengths in this unit, so another would need converting there.
pub(crate) const STRAIGHT: Units = 169;
/// 239 / 169 is within 9 parts in a million of √2.
pub(crate) const DIAGONAL: Units = 239;
/// No distance. It is above every real one, and a step can be added to it without overflow.
pub(crate) const FAR: Units = 1 << 62;

/// An exact length of route, the same on every platform. A goal's bias can make it negative.
///
/// It prints in tiles: a whole number with no decimals, any other with three.
///
/// ```
/// # use bevy_gridflow::prelude::*;
/// let distance = Distance::from_tiles(3) + Distance::from_tiles(4);
/// assert_eq!(distance.whole_tiles(), Some(7));
/// assert!(distance > Distance::ZERO);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
#[reflect(opaque, Clone, Debug, Default, PartialEq, Hash)]
#[type_path = "bevy_gridflow::field::distance"]
pub struct Distance(pub(crate) Units);

impl Distance {
    /// The distance of a goal that has no bias.
    pub const ZERO: Self = Self(0);

    /// The length of so many straight steps of cost 1.
    pub const fn from_tiles(tiles: i32) -> Self {
        Self(tiles as Units * STRAIGHT)
    }

    /// The length in tiles of cost 1.
    pub fn tiles(self) -> f64 {
        self.0 as f64 / STRAIGHT as f64
    }

    /// The length in tiles of cost 1, if that is a whole number.
    pub fn whole_tiles(self) -> Option<i64> {
        (self.0 % STRAIGHT == 0).then_some(self.0 / STRAIGHT)
    }

    #[inline]
    pub(crate) fn known(units: Units) -> Option<Self> {
        (units < FAR).then_some(Self(units))
    }
}

impl ops::Add for Distance {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl ops::Sub for Distance {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl fmt::Display for Distance {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let decimals = out.precision().unwrap_or(if self.whole_tiles().is_some() { 0 } else { 3 });
        out.pad_integral(self.0 >= 0, "", &format!("{:.decimals$}", self.tiles().abs()))
    }
}

impl fmt::Debug for Distance {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Distance({self})")
    }
}
