//! Which storey a tile is on. Each has a range of y to itself, so a tile keeps its coordinates however the
//! board grows, and no rectangle, circle or line reaches from one into another.

use bevy::prelude::*;

/// From a tile to the one above it is `1 << STOREY_BITS` in y.
pub(crate) const STOREY_BITS: u32 = 22;

/// Converts between a tile and its place on a storey.
///
/// A tile is an `IVec2` on every storey. On storey 0 it is just its x and y. On any other its y also
/// holds the storey, so get it from here. Adding a step to a tile stays on its storey.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// let attic = IVec2::from_3d(IVec3::new(4, 7, 2));
/// assert_eq!((attic + IVec2::Y).to_3d(), IVec3::new(4, 8, 2));
/// assert_eq!(attic.storey(), 2);
/// assert_eq!(attic.on_storey(0), IVec2::new(4, 7));
/// ```
pub trait OnStorey: Sized {
    /// The tile at the x and y of `place`, on the storey that is its z.
    fn from_3d(place: IVec3) -> Self;

    /// Its x and y on its storey, and that storey as z.
    fn to_3d(self) -> IVec3;

    /// The number of its storey. Higher is further up.
    fn storey(self) -> i32;

    /// The tile that is straight above or below it on `storey`.
    #[must_use]
    fn on_storey(self, storey: i32) -> Self;
}

impl OnStorey for IVec2 {
    #[inline]
    fn from_3d(place: IVec3) -> Self {
        place.truncate().on_storey(place.z)
    }

    #[inline]
    fn to_3d(self) -> IVec3 {
        self.on_storey(0).extend(self.storey())
    }

    #[inline]
    fn storey(self) -> i32 {
        ((self.y >> (STOREY_BITS - 1)) + 1) >> 1
    }

    #[inline]
    fn on_storey(self, storey: i32) -> Self {
        const SPARE_BITS: u32 = i32::BITS - STOREY_BITS;
        const FURTHEST: i32 = 1 << (SPARE_BITS - 1);
        let y = self.y << SPARE_BITS >> SPARE_BITS;
        self.with_y(y.wrapping_add(storey.clamp(-FURTHEST, FURTHEST) << STOREY_BITS))
    }
}

/// Whether two tiles of one board are on one storey.
#[inline(always)]
pub(crate) fn are_level(one: IVec2, other: IVec2) -> bool {
    one.y.abs_diff(other.y) < 1 << (STOREY_BITS - 1)
}

/// Whether a link between these tiles is shown as a climb, and not as a jump.
pub(crate) fn are_stairs(one: IVec2, other: IVec2) -> bool {
    !are_level(one, other) && one.to_3d().chebyshev_distance(other.to_3d()) == 1
}

/// As people write a tile: with its storey, unless that is 0.
pub(crate) fn coordinates(tile: IVec2) -> String {
    match tile.to_3d() {
        IVec3 { x, y, z: 0 } => format!("({x}, {y})"),
        IVec3 { x, y, z } => format!("({x}, {y}, {z})"),
    }
}
