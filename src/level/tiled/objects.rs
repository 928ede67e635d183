//! Tiled's objects and their templates.

use std::{collections::BTreeMap, rc::Rc};

use bevy::prelude::*;

use super::{
    cells::ID_BITS,
    geometry::Geometry,
    parse_document,
    schema::{Document, ObjectData, Property},
    shapes,
    tilesets::{Tiles, TilesetReader, traits},
};
use crate::level::{
    LevelError,
    file::path_beside,
    import::refusal,
    map::{Budget, Object, Outline, Target, Traits},
};

#[derive(Default)]
struct Template {
    object: ObjectData,
    tiles: Tiles,
    traits: Option<Rc<Traits>>,
}

pub(super) struct ObjectReader<'a> {
    geometry: &'a Geometry,
    tiles: &'a Tiles,
    pub(super) tilesets: TilesetReader<'a>,
    templates: BTreeMap<String, Rc<Template>>,
    budget: Budget,
}

impl<'a> ObjectReader<'a> {
    pub(super) fn new(
        geometry: &'a Geometry,
        tiles: &'a Tiles,
        tilesets: TilesetReader<'a>,
    ) -> Self {
        Self { geometry, tiles, tilesets, templates: default(), budget: Budget::new() }
    }

    /// `offset` is that of its layer and groups, in pixels.
    pub(super) fn read(&mut self, own: &ObjectData, offset: Vec2) -> Result<Object, LevelError> {
        let template =
            own.template.as_ref().map(|path| self.template(path)).transpose()?.unwrap_or_default();
        let usual = &template.object;
        let size = vec2(
            own.width.or(usual.width).unwrap_or(0.0),
            own.height.or(usual.height).unwrap_or(0.0),
        );
        let tile = own.gid.map(|id| (id, self.tiles)).or(usual.gid.map(|id| (id, &template.tiles)));
        let has_own_shape = own.ellipse || !own.polygon.is_empty() || !own.polyline.is_empty();
        let mut collision_shapes = Vec::new();
        let (spot, outline) = match tile {
            Some((id, tiles)) => {
                self.tilesets.note_use(tiles, id);
                self.picture(id, size, tiles, &mut collision_shapes)
            }
            None => {
                let outline = shapes::outline(if has_own_shape { own } else { usual }, size);
                let outline = outline.mapped(|point| self.geometry.project(point));
                (outline.middle(), outline)
            }
        };
        for outline in collision_shapes.iter().chain([&outline]) {
            self.budget.spend(outline.points().len() as u64 * 2)?;
        }

        // Tiled turns an object clockwise on the screen, about its place.
        let turn = Vec2::from_angle(own.rotation.or(usual.rotation).unwrap_or(0.0).to_radians());
        let place = self.geometry.project(vec2(own.x, own.y)) + offset;
        let to_layout = |pixel: Vec2| self.geometry.to_layout(place + turn.rotate(pixel));
        let outline = outline.mapped(to_layout);
        shapes::check(own, &outline)?;

        let base = match (&template.traits, own.gid) {
            (Some(inherited), None) => Some(inherited.clone()),
            (Some(_), Some(id)) => Some(Rc::new(traits_of(usual, self.tiles.traits_of(id)))),
            (None, id) => id.and_then(|id| self.tiles.traits_of(id)),
        };
        let mut traits = traits_of(own, base);
        if own.name.is_empty() && !usual.name.is_empty() {
            // The template's name goes before the object's own class.
            let inherited = Rc::new(traits);
            traits = Traits::named([usual.name.as_str()]);
            traits.base = Some(inherited);
        }
        Ok(Object {
            storey: 0,
            id: own.id.to_string(),
            traits,
            spot: to_layout(spot),
            outline,
            collision_shapes: collision_shapes
                .iter()
                .map(|shape| shape.mapped(to_layout))
                .collect(),
            is_bare_shape: tile.is_none(),
            targets: own.properties.iter().filter_map(target).collect(),
        })
    }

    /// Where an object that is the tile `id` stands, and what it covers, in pixels from its place. The
    /// tile's own shapes go to `collision_shapes`.
    fn picture(
        &self,
        id: u32,
        size: Vec2,
        tiles: &Tiles,
        collision_shapes: &mut Vec<Outline>,
    ) -> (Vec2, Outline) {
        let is_isometric = self.geometry.is_isometric();
        let anchor = tiles.anchor_of(id).unwrap_or(vec2(if is_isometric { 0.5 } else { 0.0 }, 1.0));
        let feet = (vec2(0.5, 1.0) - anchor) * size;
        let spot = feet - Vec2::Y * size.y.min(self.geometry.tile_size.y) / 2.0;
        // An isometric picture stands upright, and hides far more tiles than it stands on.
        if is_isometric || size.min_element() == 0.0 {
            return (spot, Outline::Spot(spot));
        }

        if let Some(picture) = tiles.pictures.get(&(id & ID_BITS)) {
            let to_pixel = |share: Vec2| (share - anchor + picture.offset / picture.size) * size;
            collision_shapes.extend(picture.flipped(id).1.map(|shape| shape.mapped(to_pixel)));
        }
        (spot, shapes::rectangle(size).mapped(|corner| corner - anchor * size))
    }

    fn template(&mut self, path: &str) -> Result<Rc<Template>, LevelError> {
        let path = path_beside("", path);
        if let Some(template) = self.templates.get(&path) {
            return Ok(template.clone());
        }
        let (object, tileset) = self.tilesets.referenced.parse(&path, |text| {
            let Document { object, tileset, .. } = parse_document(text)?;
            Ok((object.ok_or_else(|| refusal("this is not a template"))?, tileset))
        })?;
        let tiles = self.tilesets.read(tileset.as_slice(), &path)?;
        let traits = traits_of(&object, object.gid.and_then(|id| tiles.traits_of(id)));
        let template = Rc::new(Template { object, tiles, traits: Some(Rc::new(traits)) });
        self.templates.insert(path, template.clone());
        Ok(template)
    }
}

fn traits_of(object: &ObjectData, base: Option<Rc<Traits>>) -> Traits {
    traits(&[&object.name, &object.kind, &object.class], &object.properties, base)
}

fn target(property: &Property) -> Option<Target> {
    let id = property.value.as_str().map_or_else(|| property.value.to_string(), Into::into);
    // An unset reference is 0.
    (property.kind == "object" && id != "0").then_some(Target::Object(id))
}
