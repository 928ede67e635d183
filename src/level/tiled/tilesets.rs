//! What tilesets say of their tiles.

use std::{collections::BTreeMap, rc::Rc};

use bevy::prelude::*;

use super::{
    MOST_PARTS,
    cells::ID_BITS,
    parse_tileset,
    schema::{Property, TileData, Tileset},
};
use crate::level::{
    LevelError,
    file::{Referenced, path_beside},
    import::refusal,
    map::Traits,
};

/// The tiles of a map or a template, by global id.
#[derive(Clone, Default)]
pub(super) struct Tiles {
    pub(super) traits: Rc<BTreeMap<u32, Rc<Traits>>>,
    /// For each tileset by its first id, the point of a tile that an object's place is for.
    anchors: BTreeMap<u32, Option<Vec2>>,
}

impl Tiles {
    pub(super) fn traits_of(&self, id: u32) -> Option<Rc<Traits>> {
        self.traits.get(&(id & ID_BITS)).cloned()
    }

    /// From (0, 0) at the top left of the tile to (1, 1). `None` leaves it to the orientation.
    pub(super) fn anchor_of(&self, id: u32) -> Option<Vec2> {
        *self.anchors.range(..=id & ID_BITS).next_back()?.1
    }
}

/// The tiles of one tileset, by their ids within it.
struct LocalTiles {
    traits: Vec<(u32, Rc<Traits>)>,
    anchor: Option<Vec2>,
}

impl LocalTiles {
    fn of(tileset: &Tileset) -> Rc<Self> {
        let traits_of = |tile: &TileData| {
            let mut traits = traits(&[&tile.kind, &tile.class], &tile.properties, None);
            traits.has_collision_shape =
                tile.objectgroup.as_ref().is_some_and(|shapes| !shapes.objects.is_empty());
            (tile.id, Rc::new(traits))
        };
        let traits = tileset.tiles.iter().map(traits_of).collect();
        Rc::new(Self { traits, anchor: anchor(&tileset.objectalignment) })
    }
}

/// Parses each file once, however many times a map and its templates list it.
pub(super) struct TilesetReader<'a> {
    pub(super) referenced: &'a Referenced,
    parsed: BTreeMap<String, Rc<LocalTiles>>,
    tiles_listed: usize,
}

impl<'a> TilesetReader<'a> {
    pub(super) fn new(referenced: &'a Referenced) -> Self {
        Self { referenced, parsed: default(), tiles_listed: 0 }
    }

    /// `referrer` is the path of the file that lists `tilesets`.
    pub(super) fn read(
        &mut self,
        tilesets: &[Tileset],
        referrer: &str,
    ) -> Result<Tiles, LevelError> {
        let (mut all, mut anchors) = (BTreeMap::new(), BTreeMap::new());
        for listed in tilesets {
            let local = match &listed.source {
                Some(source) => self.file(path_beside(referrer, source))?,
                None => LocalTiles::of(listed),
            };
            self.tiles_listed += local.traits.len();
            if self.tiles_listed > MOST_PARTS {
                return Err(refusal(format!("the limit is {MOST_PARTS} tiles in all tilesets")));
            }
            anchors.insert(listed.firstgid, local.anchor);
            for (id, traits) in &local.traits {
                all.insert(listed.firstgid.saturating_add(*id), traits.clone());
            }
        }
        Ok(Tiles { traits: Rc::new(all), anchors })
    }

    fn file(&mut self, path: String) -> Result<Rc<LocalTiles>, LevelError> {
        if let Some(tiles) = self.parsed.get(&path) {
            return Ok(tiles.clone());
        }
        let tiles = LocalTiles::of(&self.referenced.parse(&path, parse_tileset)?);
        self.parsed.insert(path, tiles.clone());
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
