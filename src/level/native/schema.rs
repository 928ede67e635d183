//! Every version of the format, each of which only adds. Released files depend on every name and
//! default here, which is why these types are apart from the public ones.

use std::{fmt, marker::PhantomData, num::NonZero};

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{self, SeqAccess, Visitor},
};

use super::{color::FileColor, layout::FileLayout, obstacles::FileObstacle, point::Point};
use crate::{
    board::{Board, Terrain},
    level::Level,
};

const SIDE: usize = Board::MAX_SIDE as usize;
const TERRAINS: usize = Terrain::COUNT;
const ENTRIES: usize = Level::MAX_ENTRIES;
/// The named fields, and the main one.
const FIELD_ENTRIES: usize = Level::MAX_FIELDS + 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Level", deny_unknown_fields)]
pub(super) struct File {
    pub(super) version: u32,
    /// It gives the width of a board with no rows. Otherwise it is a check against a lost row.
    #[serde(default)]
    pub(super) size: Option<[u32; 2]>,
    /// Absent for a flat board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) storeys: Option<NonZero<u32>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) origin: Point,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) shape: FileShape,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) layout: Option<FileLayout>,
    #[serde(deserialize_with = "at_most::<TERRAINS, _, _>")]
    pub(super) legend: Vec<FileTerrain>,
    #[serde(deserialize_with = "at_most::<SIDE, _, _>")]
    pub(super) rows: Vec<String>,
    #[serde(default, deserialize_with = "at_most::<ENTRIES, _, _>")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) links: Vec<FileLink>,
    #[serde(default, deserialize_with = "at_most::<ENTRIES, _, _>")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) fences: Vec<FileFence>,
    #[serde(default, deserialize_with = "at_most::<ENTRIES, _, _>")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) obstacles: Vec<FileObstacle>,
    #[serde(default, deserialize_with = "at_most::<FIELD_ENTRIES, _, _>")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) fields: Vec<FileField>,
    #[serde(default, deserialize_with = "at_most::<ENTRIES, _, _>")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) goals: Vec<FileGoal>,
    #[serde(default, deserialize_with = "at_most::<ENTRIES, _, _>")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) starts: Vec<FileStart>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Shape")]
pub(super) enum FileShape {
    #[default]
    Squares,
    Hexagons(FileStagger),
    Diamonds(FileStagger),
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename = "Stagger")]
pub(super) enum FileStagger {
    OddRows,
    EvenRows,
    OddColumns,
    EvenColumns,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Fence", deny_unknown_fields)]
pub(super) struct FileFence {
    pub(super) from: Point,
    pub(super) to: Point,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) open_back: bool,
    /// Absent for wall.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) terrain: Option<TerrainKey>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Terrain", deny_unknown_fields)]
pub(super) struct FileTerrain {
    /// Absent if no tile has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) symbol: Option<char>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) name: Option<String>,
    /// Absent for a built-in name's own id, or for any free one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) id: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) color: Option<FileColor>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Link", deny_unknown_fields)]
pub(super) struct FileLink {
    pub(super) from: Point,
    pub(super) to: Point,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) two_way: bool,
    /// Absent for 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) cost: Option<NonZero<u8>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) name: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Field", deny_unknown_fields)]
pub(super) struct FileField {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) name: Option<String>,
    #[serde(default)]
    pub(super) neighborhood: FileNeighborhood,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) corners: FileCorners,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) ignores_links: bool,
    #[serde(default, deserialize_with = "at_most::<TERRAINS, _, _>")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) costs: Vec<(TerrainKey, NonZero<u8>)>,
    #[serde(default, deserialize_with = "at_most::<TERRAINS, _, _>")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) impassable: Vec<TerrainKey>,
    #[serde(default, deserialize_with = "at_most::<TERRAINS, _, _>")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) breakable: Vec<(TerrainKey, NonZero<u8>)>,
    /// Absent for 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) size: Option<NonZero<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) max_distance: Option<u32>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Neighborhood")]
pub(super) enum FileNeighborhood {
    #[default]
    Four,
    Eight,
    EightEqual,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "CornerRule")]
pub(super) enum FileCorners {
    #[default]
    NeverCut,
    CutPastOne,
    AlwaysCut,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Goal", deny_unknown_fields)]
pub(super) struct FileGoal {
    pub(super) tile: Point,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) bias: i32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) adjacent: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) within_steps: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) within_tiles: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) in_sight: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) exclusive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) field: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) name: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Start", deny_unknown_fields)]
pub(super) struct FileStart {
    pub(super) tile: Point,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) solid: bool,
    /// Absent for 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) period: Option<NonZero<u16>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) despawn_on_arrival: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) arrive_after_glide: bool,
    /// In tiles a second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) speed: Option<f32>,
    /// The cost of the terrain that the speed is for. Absent for 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) base_cost: Option<NonZero<u8>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) ignore_terrain: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) field: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) name: Option<String>,
}

/// A terrain's name, or the id of one that has none.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum TerrainKey {
    Name(String),
    Id(u8),
}

// By hand, because the derived one would buffer a value of any size before refusing it.
impl<'de> Deserialize<'de> for TerrainKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Key;

        impl Visitor<'_> for Key {
            type Value = TerrainKey;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a terrain's name, or its id from 0 to 255")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<TerrainKey, E> {
                Ok(TerrainKey::Name(name.into()))
            }

            fn visit_u64<E: de::Error>(self, id: u64) -> Result<TerrainKey, E> {
                let too_large = |_| E::invalid_value(de::Unexpected::Unsigned(id), &self);
                id.try_into().map(TerrainKey::Id).map_err(too_large)
            }
        }

        deserializer.deserialize_any(Key)
    }
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Reads a list, and refuses it as soon as it has more than `MOST` entries.
fn at_most<'de, const MOST: usize, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    struct List<T>(usize, PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
            let mut entries = Vec::new();
            while let Some(entry) = list.next_element()? {
                if entries.len() == self.0 {
                    return Err(de::Error::custom(format!("the limit of this list is {}", self.0)));
                }
                entries.push(entry);
            }
            Ok(entries)
        }
    }

    deserializer.deserialize_seq(List(MOST, PhantomData))
}
