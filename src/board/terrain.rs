use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// What a tile is made of: a small id, to which each [`Movement`](crate::field::Movement) gives a cost.
///
/// Ids 2 to 239 are the game's own. [`Terrains`](super::Terrains) gives them names and colours. Count
/// up from 2: a level's own terrains take ids from 239 down.
///
/// ```
/// # use bevy_gridflow::prelude::*;
/// const MUD: Terrain = Terrain::new(2);
/// let walker = Movement::four_way().with_cost(MUD, 3);
/// ```
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Reflect,
    Serialize,
    Deserialize,
)]
#[reflect(Clone, Debug, Default, PartialEq, Hash)]
#[type_path = "bevy_gridflow::board::terrain"]
pub struct Terrain(u8);

impl Terrain {
    /// Open ground, of cost 1 by default.
    pub const FLOOR: Self = Self(0);
    /// Impassable by default.
    pub const WALL: Self = Self(1);
    /// Impassable by default. Moving AI maps have it.
    pub const WATER: Self = Self(250);
    /// No part of the board: no movement can be made to pass it.
    pub const VOID: Self = Self(255);

    pub(crate) const COUNT: usize = 256;
    /// Where the built-in terrains start. A rough one's id is this plus its cost.
    const BUILT_IN: u8 = 240;

    /// The terrain with this id.
    pub const fn new(id: u8) -> Self {
        Self(id)
    }

    /// The built-in terrain whose default cost is `cost`, as a digit in a text grid gives it.
    ///
    /// The cost is kept within 1 to 9, and 1 is [`Self::FLOOR`].
    pub const fn rough(cost: u8) -> Self {
        match cost {
            0 | 1 => Self::FLOOR,
            2..=9 => Self(Self::BUILT_IN + cost),
            _ => Self::rough(9),
        }
    }

    /// Its id.
    pub const fn id(self) -> u8 {
        self.0
    }

    /// The cost that [`Self::rough`] made it from, if it is from 2 to 9.
    pub(crate) fn roughness(self) -> Option<u8> {
        self.0.checked_sub(Self::BUILT_IN).filter(|cost| (2..=9).contains(cost))
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..=u8::MAX).map(Self)
    }

    /// The ids that are the game's to define.
    pub(crate) fn game_defined() -> impl DoubleEndedIterator<Item = Self> {
        (Self::WALL.0 + 1..Self::BUILT_IN).map(Self)
    }
}

/// `true` is a wall, and `false` is floor.
impl From<bool> for Terrain {
    fn from(wall: bool) -> Self {
        if wall { Self::WALL } else { Self::FLOOR }
    }
}
