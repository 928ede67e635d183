//! What tilesets say of their tiles.

use std::{collections::BTreeMap, rc::Rc};

use bevy::prelude::*;

use super::{
    MOST_PARTS,
    cells::ID_BITS,
    parse_tileset,
    schema::{ObjectData, Property, TileData, Tileset},
    shapes::{self, Picture},
};
use crate::level::{
    LevelError,
    file::{Referenced, path_beside},
    import::refusal,
    map::{MissingTileset, Outline, Traits},
};

/// The tiles of a map or a template, by global id.
#[derive(Clone, Default)]
pub(super) struct Tiles {
    pub(super) traits: Rc<BTreeMap<u32, Rc<Traits>>>,
    pub(super) pictures: BTreeMap<u32, Rc<Picture>>,
    /// For each tileset by its first id, the point of a tile that an object's place is for.
    anchors: BTreeMap<u32, Option<Vec2>>,
    /// The places of those that are missing among all that are, by their first ids.
    missing: BTreeMap<u32, usize>,
}

impl Tiles {
    pub(super) fn traits_of(&self, id: u32) -> Option<Rc<Traits>> {
        self.traits.get(&(id & ID_BITS)).cloned()
    }

    pub(super) fn any_missing(&self) -> bool {
        !self.missing.is_empty()
    }

    /// Which of the missing tilesets a global id is of.
    fn missing_of(&self, id: u32) -> Option<usize> {
        let (first, _) = self.anchors.range(..=id & ID_BITS).next_back()?;
        self.missing.get(first).copied()
    }

    /// From (0, 0) at the top left of the tile to (1, 1). `None` leaves it to the orientation.
    pub(super) fn anchor_of(&self, id: u32) -> Option<Vec2> {
        *self.anchors.range(..=id & ID_BITS).next_back()?.1
    }
}

/// The tiles of one tileset, by their ids within it.
#[derive(Default)]
struct LocalTiles {
    traits: Vec<(u32, Rc<Traits>)>,
    pictures: Vec<(u32, Rc<Picture>)>,
    anchor: Option<Vec2>,
}

impl LocalTiles {
    fn of(tileset: &Tileset) -> Result<Rc<Self>, LevelError> {
        if tileset.tileproperties.is_some() {
            return Err(refusal("this is JSON from before Tiled 1.2: save it with a newer one"));
        }

        let mut local = Self { anchor: anchor(&tileset.objectalignment), ..default() };
        for tile in &tileset.tiles {
            let shapes = tile.objectgroup.as_ref().map_or(&[][..], |group| &group.objects);
            let mut traits = traits(&[&tile.kind, &tile.class], &tile.properties, None);
            traits.has_collision_shape = !shapes.is_empty();
            local.traits.push((tile.id, Rc::new(traits)));
            local
                .pictures
                .extend(picture(tileset, tile, shapes)?.map(|picture| (tile.id, Rc::new(picture))));
        }
        Ok(Rc::new(local))
    }
}

/// `None` for a tile that has no `shapes`, or whose size the file does not give.
fn picture(
    tileset: &Tileset,
    tile: &TileData,
    shapes: &[ObjectData],
) -> Result<Option<Picture>, LevelError> {
    let placed = |object: &ObjectData| -> Result<Outline, LevelError> {
        let size = vec2(object.width.unwrap_or(0.0), object.height.unwrap_or(0.0));
        let turn = Vec2::from_angle(object.rotation.unwrap_or(0.0).to_radians());
        let outline = shapes::outline(object, size)
            .mapped(|pixel| vec2(object.x, object.y) + turn.rotate(pixel));
        shapes::check(object, &outline).map(|()| outline)
    };
    let picture = Picture {
        size: vec2(
            tile.width.or(tile.imagewidth).unwrap_or(tileset.tilewidth),
            tile.height.or(tile.imageheight).unwrap_or(tileset.tileheight),
        ),
        offset: vec2(tileset.tileoffset.x, tileset.tileoffset.y),
        fits_grid: tileset.tilerendersize == "grid",
        shapes: shapes.iter().map(placed).collect::<Result<_, _>>()?,
    };
    let is_known =
        picture.size.is_finite() && picture.offset.is_finite() && picture.size.min_element() >= 1.0;
    Ok((is_known && !shapes.is_empty()).then_some(picture))
}

/// Parses each file once, however many times a map and its templates list it.
pub(super) struct TilesetReader<'a> {
    pub(super) referenced: &'a Referenced,
    parsed: BTreeMap<String, Rc<LocalTiles>>,
    tiles_listed: usize,
    pub(super) missing: Vec<MissingTileset>,
}

impl<'a> TilesetReader<'a> {
    pub(super) fn new(referenced: &'a Referenced) -> Self {
        Self { referenced, parsed: default(), tiles_listed: 0, missing: Vec::new() }
    }

    /// `referrer` is the path of the file that lists `tilesets`.
    pub(super) fn read(
        &mut self,
        tilesets: &[Tileset],
        referrer: &str,
    ) -> Result<Tiles, LevelError> {
        let mut tiles = Tiles::default();
        let mut all = BTreeMap::new();
        for listed in tilesets {
            let local = match listed.source.as_ref().map(|source| path_beside(referrer, source)) {
                None => LocalTiles::of(listed)?,
                Some(path) => match self.file(&path) {
                    Err(error) if !self.referenced.has(&path) => {
                        tiles.missing.insert(listed.firstgid, self.missing.len());
                        self.missing.push(MissingTileset { error, is_used: false });
                        default()
                    }
                    read => read?,
                },
            };
            self.tiles_listed += local.traits.len();
            if self.tiles_listed > MOST_PARTS {
                return Err(refusal(format!("the limit is {MOST_PARTS} tiles in all tilesets")));
            }

            let global = |id: &u32| listed.firstgid.saturating_add(*id);
            tiles.anchors.insert(listed.firstgid, local.anchor);
            all.extend(local.traits.iter().map(|(id, traits)| (global(id), traits.clone())));
            tiles
                .pictures
                .extend(local.pictures.iter().map(|(id, picture)| (global(id), picture.clone())));
        }
        Ok(Tiles { traits: Rc::new(all), ..tiles })
    }

    /// Takes in that the map has the tile with this global `id` among `tiles`.
    pub(super) fn note_use(&mut self, tiles: &Tiles, id: u32) {
        if let Some(index) = tiles.missing_of(id) {
            self.missing[index].is_used = true;
        }
    }

    fn file(&mut self, path: &str) -> Result<Rc<LocalTiles>, LevelError> {
        if let Some(tiles) = self.parsed.get(path) {
            return Ok(tiles.clone());
        }
        let tiles = self.referenced.parse(path, |text| LocalTiles::of(&parse_tileset(text)?))?;
        self.parsed.insert(path.into(), tiles.clone());
        Ok(tiles)
    }
}

fn anchor(alignment: &str) -> Option<Vec2> {
    let along = |low, high| match (alignment.contains(low), alignment.contains(high)) {
        (true, _) => 0.0,
        (_, true) => 1.0,
        _ => 0.5,
    };
    (!matches!(alignment, "" | "unspecified"))
        .then(|| vec2(along("left", "right"), along("top", "bottom")))
}

pub(super) fn traits(names: &[&str], properties: &[Property], base: Option<Rc<Traits>>) -> Traits {
    let mut traits = Traits::named(names.iter().copied());
    traits.base = base;
    properties.iter().for_each(|property| traits.add_property(&property.name, &property.value));
    traits
}
