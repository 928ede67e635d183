//! The parts of Tiled's files that are read, in the form that its JSON gives them.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{IgnoredAny, SeqAccess, Visitor, value::SeqAccessDeserializer},
};
use serde_json::Value;

/// A map or a template.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Document {
    pub(super) orientation: Option<String>,
    pub(super) width: i64,
    pub(super) height: i64,
    pub(super) tilewidth: u16,
    pub(super) tileheight: u16,
    pub(super) infinite: bool,
    pub(super) hexsidelength: u16,
    pub(super) staggeraxis: String,
    pub(super) staggerindex: String,
    pub(super) skewx: f32,
    pub(super) skewy: f32,
    pub(super) tilesets: Vec<Tileset>,
    pub(super) layers: Vec<LayerData>,
    /// Of a template.
    pub(super) tileset: Option<Tileset>,
    /// Of a template.
    pub(super) object: Option<ObjectData>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub(super) firstgid: u32,
    /// The file that has the rest.
    pub(super) source: Option<String>,
    pub(super) objectalignment: String,
    pub(super) tilewidth: f32,
    pub(super) tileheight: f32,
    pub(super) tileoffset: Point,
    pub(super) tilerendersize: String,
    pub(super) tiles: Vec<TileData>,
    /// Only JSON from before Tiled 1.2 has it.
    pub(super) tileproperties: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TileData {
    pub(super) id: u32,
    #[serde(rename = "type")]
    pub(super) kind: String,
    /// What Tiled 1.9 calls the type.
    pub(super) class: String,
    pub(super) properties: Vec<Property>,
    /// Of the part of its image that it has, if it has an image of its own.
    pub(super) width: Option<f32>,
    pub(super) height: Option<f32>,
    pub(super) imagewidth: Option<f32>,
    pub(super) imageheight: Option<f32>,
    /// Its collision shapes.
    pub(super) objectgroup: Option<Box<LayerData>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Property {
    pub(super) name: String,
    #[serde(rename = "type")]
    pub(super) kind: String,
    pub(super) value: Value,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum LayerKind {
    TileLayer,
    ObjectGroup,
    Group,
    #[default]
    #[serde(other)]
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct LayerData {
    #[serde(rename = "type")]
    pub(super) kind: LayerKind,
    pub(super) name: String,
    pub(super) class: String,
    pub(super) properties: Vec<Property>,
    pub(super) offsetx: f32,
    pub(super) offsety: f32,
    pub(super) width: i64,
    pub(super) height: i64,
    pub(super) encoding: String,
    pub(super) compression: String,
    pub(super) data: Cells,
    pub(super) chunks: Vec<Chunk>,
    pub(super) objects: Vec<ObjectData>,
    pub(super) layers: Vec<Self>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Chunk {
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) width: i64,
    pub(super) height: i64,
    pub(super) data: Cells,
}

pub(super) enum Cells {
    Ids(Vec<u32>),
    /// In the layer's encoding.
    Text(String),
}

/// What is `None` or empty comes from its template.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ObjectData {
    pub(super) id: u32,
    pub(super) template: Option<String>,
    pub(super) name: String,
    #[serde(rename = "type")]
    pub(super) kind: String,
    pub(super) class: String,
    pub(super) properties: Vec<Property>,
    pub(super) x: f32,
    pub(super) y: f32,
    pub(super) width: Option<f32>,
    pub(super) height: Option<f32>,
    pub(super) rotation: Option<f32>,
    pub(super) gid: Option<u32>,
    pub(super) ellipse: bool,
    pub(super) polygon: Vec<Point>,
    pub(super) polyline: Vec<Point>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Point {
    pub(super) x: f32,
    pub(super) y: f32,
}

impl Default for Cells {
    fn default() -> Self {
        Self::Ids(Vec::new())
    }
}

// By hand, because an untagged enum would first copy every id into a value eight times its size.
impl<'de> Deserialize<'de> for Cells {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(CellsVisitor)
    }
}

struct CellsVisitor;

impl<'de> Visitor<'de> for CellsVisitor {
    type Value = Cells;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list of tile ids, or a string in base64")
    }

    fn visit_str<E>(self, text: &str) -> Result<Cells, E> {
        Ok(Cells::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, ids: A) -> Result<Cells, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(ids)).map(Cells::Ids)
    }
}
