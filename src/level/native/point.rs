//! A tile as a file has it: `(x, y)`, or `(x, y, storey)`.

use std::fmt;

use bevy::prelude::*;
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, SeqAccess, Visitor},
};

use crate::board::OnStorey;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Point(pub(super) IVec2);

impl Serialize for Point {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.to_3d() {
            IVec3 { x, y, z: 0 } => [x, y].serialize(serializer),
            IVec3 { x, y, z } => [x, y, z].serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_tuple(3, Coordinates)
    }
}

struct Coordinates;

impl<'de> Visitor<'de> for Coordinates {
    type Value = Point;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a tile: (x, y), or (x, y, storey)")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Point, A::Error> {
        let mut part =
            |index| parts.next_element()?.ok_or_else(|| de::Error::invalid_length(index, &self));
        let tile = ivec2(part(0)?, part(1)?);
        Ok(Point(parts.next_element()?.map_or(tile, |storey| tile.on_storey(storey))))
    }
}
