//! The parts of LDtk's JSON that are read. Every version from 0.9 on has them.

use serde::Deserialize;
use serde_json::Value;

/// What tells a project from one of its level files, and how old it is.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Header {
    pub(super) json_version: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Project {
    pub(super) defs: Definitions,
    pub(super) world_layout: Option<String>,
    pub(super) levels: Vec<LevelData>,
    #[serde(default)]
    pub(super) worlds: Vec<World>,
}

#[derive(Default, Deserialize)]
pub(super) struct Definitions {
    pub(super) layers: Vec<LayerDefinition>,
    pub(super) entities: Vec<EntityDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub(super) identifier: String,
    #[serde(default)]
    pub(super) int_grid_values: Vec<ValueDefinition>,
    #[serde(default)]
    pub(super) int_grid_values_groups: Vec<ValueGroup>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ValueDefinition {
    /// Early versions go by the place in the list.
    pub(super) value: Option<u32>,
    pub(super) identifier: Option<String>,
    pub(super) color: Option<String>,
    pub(super) group_uid: Option<i64>,
}

#[derive(Deserialize)]
pub(super) struct ValueGroup {
    pub(super) uid: i64,
    pub(super) identifier: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct EntityDefinition {
    pub(super) identifier: String,
    #[serde(default)]
    pub(super) tags: Vec<String>,
    pub(super) color: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct World {
    pub(super) identifier: String,
    #[serde(default)]
    pub(super) iid: String,
    pub(super) world_layout: Option<String>,
    pub(super) levels: Vec<LevelData>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LevelData {
    pub(super) identifier: String,
    #[serde(default)]
    pub(super) iid: String,
    #[serde(default)]
    pub(super) world_x: i32,
    #[serde(default)]
    pub(super) world_y: i32,
    #[serde(default)]
    pub(super) world_depth: i32,
    pub(super) px_wid: u32,
    pub(super) px_hei: u32,
    pub(super) external_rel_path: Option<String>,
    /// From the top. `None` if they are in a file of their own.
    pub(super) layer_instances: Option<Vec<LayerData>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LayerData {
    #[serde(rename = "__identifier")]
    pub(super) identifier: String,
    #[serde(rename = "__type")]
    pub(super) kind: LayerKind,
    #[serde(rename = "__cWid")]
    pub(super) columns: u32,
    #[serde(rename = "__cHei")]
    pub(super) rows: u32,
    #[serde(rename = "__gridSize")]
    pub(super) grid_size: std::num::NonZeroU16,
    #[serde(rename = "__pxTotalOffsetX", default)]
    pub(super) offset_x: i32,
    #[serde(rename = "__pxTotalOffsetY", default)]
    pub(super) offset_y: i32,
    #[serde(default)]
    pub(super) int_grid_csv: Vec<u32>,
    #[serde(default)]
    pub(super) grid_tiles: Vec<TileData>,
    #[serde(default)]
    pub(super) entity_instances: Vec<EntityData>,
}

#[derive(Deserialize)]
pub(super) struct TileData {
    /// Its top left corner in its layer.
    pub(super) px: [i32; 2],
}

/// From the one that has the best claim to give the board its grid.
#[derive(Clone, Copy, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LayerKind {
    IntGrid,
    Tiles,
    Entities,
    /// An auto-layer, which is only a picture of an IntGrid.
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EntityData {
    #[serde(rename = "__identifier")]
    pub(super) identifier: String,
    #[serde(default)]
    pub(super) iid: String,
    /// Where its pivot is.
    pub(super) px: [f32; 2],
    #[serde(rename = "__pivot", default)]
    pub(super) pivot: [f32; 2],
    #[serde(default)]
    pub(super) width: u32,
    #[serde(default)]
    pub(super) height: u32,
    #[serde(default)]
    pub(super) field_instances: Vec<FieldData>,
}

#[derive(Deserialize)]
pub(super) struct FieldData {
    #[serde(rename = "__identifier")]
    pub(super) identifier: String,
    #[serde(rename = "__value", default)]
    pub(super) value: Value,
}
