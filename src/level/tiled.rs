//! Tiled maps, as XML or as JSON.

mod cells;
mod geometry;
mod objects;
mod schema;
mod shapes;
mod tilesets;
mod tmx;
mod xml;

use std::{collections::BTreeMap, mem::take, rc::Rc};

use bevy::prelude::*;

use self::{
    cells::ID_BITS,
    geometry::Geometry,
    objects::ObjectReader,
    schema::{Chunk, Document, LayerData, LayerKind, Tileset},
    tilesets::{Tiles, TilesetReader},
};
use super::{
    Level, LevelError,
    error::quoted,
    file::Referenced,
    import::{board_size, refusal},
    map::{Budget, LargeTile, Layer, Map, Outline, Patch, Traits, from_json},
};
use crate::board::Board;

/// Each layer is looked at with all the tiles of every tileset.
const MOST_LAYERS: usize = 1024;
/// An empty layer, tile or object is a few bytes in a file, and hundreds in memory.
const MOST_PARTS: usize = 4 * Level::MAX_ENTRIES;

pub(super) fn references(text: &str) -> Vec<String> {
    let Ok(mut document) = parse_document(text) else { return Vec::new() };
    let layers = ungroup(take(&mut document.layers), None, Vec2::ZERO);
    let templates =
        layers.into_iter().flat_map(|layer| layer.data.objects).map(|object| object.template);
    let tilesets =
        document.tilesets.into_iter().chain(document.tileset).map(|tileset| tileset.source);
    tilesets.chain(templates).flatten().collect()
}

pub(super) fn read(text: &str, referenced: &Referenced) -> Result<Map, LevelError> {
    let mut map = parse_document(text)?;
    if map.orientation.is_none() {
        return Err(refusal(
            "this is not a map, as it has no orientation: open the map that uses it",
        ));
    }
    let mut sources = ungroup(take(&mut map.layers), None, Vec2::ZERO);
    if sources.len().max(map.tilesets.len()) > MOST_LAYERS {
        return Err(refusal(format!("the limit is {MOST_LAYERS} layers, and as many tilesets")));
    }
    let drawn = claimed_area(&map, &mut sources)?;
    let geometry = Geometry::new(&map, drawn)?;
    let mut tilesets = TilesetReader::new(referenced);
    let tiles = tilesets.read(&map.tilesets, "")?;

    let mut object_reader = ObjectReader::new(&geometry, &tiles, tilesets);
    let mut layers = Vec::new();
    for Ungrouped { mut data, traits, offset } in sources {
        let has_tiles = data.kind == LayerKind::TileLayer;
        let values = if has_tiles { tiles.traits.clone() } else { default() };
        if !offset.is_finite() {
            return Err(refusal(format!(
                "the offset of the layer {} is NaN or infinite",
                quoted(&data.name)
            )));
        }
        let patches = take(&mut data.chunks).into_iter().map(|chunk| patch(chunk, &data));
        let patches = patches.collect::<Result<_, _>>()?;
        let objects = data.objects.iter().map(|object| object_reader.read(object, offset));
        let objects = objects.collect::<Result<_, _>>()?;

        let mut layer = Layer {
            traits,
            values,
            offset: offset * vec2(1.0, -1.0),
            patches,
            objects,
            ..default()
        };
        layer.large_tiles = large_tiles(&layer, &tiles, &geometry);
        layer.patches.iter_mut().flat_map(|patch| &mut patch.cells).for_each(|id| *id &= ID_BITS);
        if tiles.any_missing() {
            layer.filled_cells().for_each(|(_, id)| object_reader.tilesets.note_use(&tiles, id));
        }
        layers.push(layer);
    }

    let filled = || {
        layers
            .iter()
            .flat_map(Layer::filled_cells)
            .fold(IRect::EMPTY, |area, (cell, _)| area.union_point(cell))
    };
    let area = if map.infinite { filled() } else { drawn };
    let size = area.max.as_i64vec2() - area.min.as_i64vec2() + 1;
    let size = board_size(size.x, size.y)?;
    for layer in &mut layers {
        layer.patches.iter_mut().for_each(|patch| patch.corner -= area.min);
        layer.large_tiles.values_mut().flatten().for_each(|tile| tile.position -= area.min);
    }
    let layout = geometry.layout(ivec2(area.min.x, area.max.y));
    let missing = object_reader.tilesets.missing;
    Ok(Map {
        size,
        storeys: 0..1,
        layout,
        layers,
        areas: None,
        levels: Vec::new(),
        notes: Vec::new(),
        missing,
    })
}

/// For a `layer` whose cells still have their flags.
fn large_tiles(layer: &Layer, tiles: &Tiles, geometry: &Geometry) -> BTreeMap<u32, Vec<LargeTile>> {
    let mut large: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let pictures = tiles
        .pictures
        .iter()
        .filter(|(_, picture)| !picture.fits_grid && geometry.is_exceeded_by(picture.size));
    let pictures: BTreeMap<_, _> = pictures.collect();
    if pictures.is_empty() {
        return large;
    }

    let mut shapes_by_id = BTreeMap::new();
    for (position, id) in layer.filled_cells() {
        let Some(picture) = pictures.get(&(id & ID_BITS)) else { continue };
        let shapes = shapes_by_id.entry(id).or_insert_with(|| -> Rc<[Outline]> {
            // A picture has its bottom left corner on that of its cell.
            let (size, shapes) = picture.flipped(id);
            let corner = geometry.tile_size * vec2(-0.5, 0.5) + picture.offset - Vec2::Y * size.y;
            shapes
                .map(|shape| shape.mapped(|share| (corner + share * size) * vec2(1.0, -1.0)))
                .collect()
        });
        large.entry(id & ID_BITS).or_default().push(LargeTile { position, shapes: shapes.clone() });
    }
    large
}

fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

fn parse_document(text: &str) -> Result<Document, LevelError> {
    check_part_count(text)?;
    if is_xml(text) {
        tmx::document(text).map_err(|error| error.locate_in(text))
    } else {
        from_json(text).map_err(explain_old_json)
    }
}

fn parse_tileset(text: &str) -> Result<Tileset, LevelError> {
    check_part_count(text)?;
    if is_xml(text) {
        tmx::tileset_file(text).map_err(|error| error.locate_in(text))
    } else {
        from_json(text).map_err(explain_old_json)
    }
}

/// The JSON of early versions has objects where later ones have lists.
fn explain_old_json(mut error: LevelError) -> LevelError {
    if let LevelError::Invalid { cause, .. } = &mut error
        && cause.ends_with("map, expected a sequence")
    {
        *cause += ": if the file is from before Tiled 1.2, save it with a newer one";
    }
    error
}

fn check_part_count(text: &str) -> Result<(), LevelError> {
    let count = |start: &str| text.matches(start).count();
    // The oldest encoding has an element for each cell, but those are kept as numbers.
    let parts =
        if is_xml(text) { count("<") - count("<tile gid=") - count("<tile/>") } else { count("{") };
    if parts > MOST_PARTS {
        return Err(refusal(format!("the limit is {MOST_PARTS} layers, objects and properties")));
    }
    Ok(())
}

/// A layer of tiles or objects, with what it gets from the groups that it is in.
struct Ungrouped {
    data: LayerData,
    traits: Traits,
    offset: Vec2,
}

fn ungroup(layers: Vec<LayerData>, group: Option<Rc<Traits>>, offset: Vec2) -> Vec<Ungrouped> {
    let ungroup_one = |data: LayerData| {
        let traits = tilesets::traits(&[&data.name, &data.class], &data.properties, group.clone());
        let offset = offset + vec2(data.offsetx, data.offsety);
        match data.kind {
            LayerKind::Group => ungroup(data.layers, Some(Rc::new(traits)), offset),
            LayerKind::TileLayer | LayerKind::ObjectGroup => {
                vec![Ungrouped { data, traits, offset }]
            }
            LayerKind::Other => Vec::new(),
        }
    };
    layers.into_iter().flat_map(ungroup_one).collect()
}

/// The cells that the map says it has, with both corners included. It checks them against the limits
/// while they are still packed, and makes each layer of a finite map one chunk.
fn claimed_area(map: &Document, layers: &mut [Ungrouped]) -> Result<IRect, LevelError> {
    let mut area = IRect::EMPTY;
    if !map.infinite {
        area = IRect { min: IVec2::ZERO, max: board_size(map.width, map.height)?.as_ivec2() - 1 };
        for Ungrouped { data, .. } in
            layers.iter_mut().filter(|layer| layer.data.kind == LayerKind::TileLayer)
        {
            let (width, height) =
                if data.width == 0 { (map.width, map.height) } else { (data.width, data.height) };
            if data.chunks.is_empty() {
                data.chunks.push(Chunk { x: 0, y: 0, width, height, data: take(&mut data.data) });
            }
        }
    }
    let mut budget = Budget::new();
    // Each chunk has a tile somewhere, so the board reaches at least from one's far edge to another's.
    let mut least = IRect::EMPTY;
    for chunk in layers.iter().flat_map(|layer| &layer.data.chunks) {
        let (corner, size) = (ivec2(chunk.x, chunk.y), board_size(chunk.width, chunk.height)?);
        if chunk.x.unsigned_abs().max(chunk.y.unsigned_abs()) > Board::MAX_ORIGIN.unsigned_abs() {
            return Err(refusal(format!(
                "the chunk at {corner} is too far out: a board has at most {} tiles a side",
                Board::MAX_SIDE
            )));
        }
        budget.spend(size.element_product().into())?;
        let last = corner + size.as_ivec2() - 1;
        least = IRect { min: least.min.min(last), max: least.max.max(corner) };
        if map.infinite {
            area = area.union(IRect { min: corner, max: last });
        }
    }
    if area == IRect::EMPTY {
        return Err(LevelError::Empty);
    }
    let least = (least.max.as_i64vec2() - least.min.as_i64vec2() + 1).max([1, 1].into());
    board_size(least.x, least.y).map(|_| area)
}

fn patch(chunk: Chunk, layer: &LayerData) -> Result<Patch, LevelError> {
    let (corner, width) = (ivec2(chunk.x, chunk.y), chunk.width as usize);
    let cells = cells::unpack(
        chunk.data,
        &layer.encoding,
        &layer.compression,
        width * chunk.height as usize,
    );
    let cells = cells.map_err(|cause| {
        let place = if corner == IVec2::ZERO { String::new() } else { format!(" at {corner}") };
        refusal(format!("the layer {}{place} cannot be read: {cause}", quoted(&layer.name)))
    })?;
    Ok(Patch { corner, width, cells })
}
