//! Who blocks whom, and who may shove whom.

use std::ops::{BitOr, Not};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// A set of up to 32 groups of solid entities, for [`SolidGroups`]. `|` joins two, and `!` gives the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(Clone, Debug, PartialEq, Hash)]
#[type_path = "bevy_gridflow::crowd::groups"]
pub struct GroupSet(u32);

impl GroupSet {
    /// No group.
    pub const NONE: Self = Self(0);
    /// Every group.
    pub const ALL: Self = Self(u32::MAX);
    /// Group 0, which a solid entity is in unless it has [`SolidGroups`].
    pub const DEFAULT: Self = Self::group(0);

    /// The group with this `number`, from 0 to 31. Any other gives no group.
    pub const fn group(number: u32) -> Self {
        if number < u32::BITS { Self(1 << number) } else { Self::NONE }
    }

    /// Whether a group is in both.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for GroupSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for GroupSet {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// Says which others a [`Solid`](crate::plugin::Solid) entity or a [`FreeMover`](crate::plugin::FreeMover)
/// is solid to, and which may shove it.
///
/// Two block each other only if each is blocked by a group of the other. Otherwise they pass through
/// each other, and may also stop on one tile.
///
/// ```
/// use bevy_gridflow::plugin::{GroupSet, SolidGroups};
/// const OURS: GroupSet = GroupSet::group(1);
/// const FLYERS: GroupSet = GroupSet::group(2);
///
/// // Friends shove it aside. To all others it stands its ground.
/// let soldier = SolidGroups::new(OURS).shoved_by(OURS);
/// // It walks through friends.
/// let scout = SolidGroups::new(OURS).blocked_by(!OURS).shoved_by(GroupSet::NONE);
/// // It keeps clear of other flyers alone.
/// let bat = SolidGroups::new(FLYERS).blocked_by(FLYERS);
/// assert!(soldier.blocks(soldier) && !scout.blocks(soldier) && !bat.blocks(soldier));
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[type_path = "bevy_gridflow::crowd::groups"]
pub struct SolidGroups {
    member_of: GroupSet,
    blocked_by: GroupSet,
    shoved_by: GroupSet,
}

impl Default for SolidGroups {
    fn default() -> Self {
        Self::new(GroupSet::DEFAULT)
    }
}

impl SolidGroups {
    /// Puts it in `groups`. All block it, and all may shove it.
    pub const fn new(groups: GroupSet) -> Self {
        Self { member_of: groups, blocked_by: GroupSet::ALL, shoved_by: GroupSet::ALL }
    }

    /// Makes it solid only to members of `groups`.
    #[must_use]
    pub const fn blocked_by(self, groups: GroupSet) -> Self {
        Self { blocked_by: groups, ..self }
    }

    /// Lets only members of `groups` shove it. Others go round it, or wait.
    #[must_use]
    pub const fn shoved_by(self, groups: GroupSet) -> Self {
        Self { shoved_by: groups, ..self }
    }

    /// The groups that it is in.
    pub const fn member_of(self) -> GroupSet {
        self.member_of
    }

    /// Whether it and `other` keep off each other's tiles.
    #[inline]
    pub const fn blocks(self, other: Self) -> bool {
        self.member_of.intersects(other.blocked_by) && other.member_of.intersects(self.blocked_by)
    }

    /// Whether it may shove `other`.
    #[inline]
    pub const fn may_shove(self, other: Self) -> bool {
        self.member_of.intersects(other.shoved_by)
    }
}
