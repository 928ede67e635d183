//! Tiled's objects and their templates.

use std::{collections::BTreeMap, f32::consts::TAU, rc::Rc};

use bevy::prelude::*;

use super::{
    geometry::Geometry,
    parse_document,
    schema::{Document, ObjectData, Point, Property},
    tilesets::{Tiles, TilesetReader, traits},
};
use crate::level::{
    LevelError,
    file::path_beside,
    import::refusal,
    map::{Budget, Object, Outline, Target, Traits},
};

/// How many sides stand in for an ellipse.
const ELLIPSE_SIDES: u16 = 32;

#[derive(Default)]
struct Template {
    object: ObjectData,
    tiles: Tiles,
    traits: Option<Rc<Traits>>,
}

pub(super) struct ObjectReader<'a> {
    geometry: &'a Geometry,
    tiles: &'a Tiles,
    tilesets: TilesetReader<'a>,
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
        let (spot, mut outline) = match tile {
            Some((id, tiles)) => self.picture(size, tiles.anchor_of(id)),
            None => self.shape(if has_own_shape { own } else { usual }, size),
        };

        // Tiled turns an object clockwise on the screen, about its place.
        let turn = Rot2::degrees(own.rotation.or(usual.rotation).unwrap_or(0.0));
        let place = self.geometry.project(vec2(own.x, own.y)) + offset;
        let to_layout = |pixel: Vec2| self.geometry.to_layout(place + turn * pixel);
        if let Outline::Line(points) | Outline::Area(points) = &mut outline {
            self.budget.spend(points.len() as u64 * 2)?;
            points.iter_mut().for_each(|point| *point = to_layout(*point));
        }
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
            id: own.id.to_string(),
            traits,
            spot: to_layout(spot),
            outline,
            targets: own.properties.iter().filter_map(target).collect(),
        })
    }

    /// Where an object that is a tile stands, and what it covers, in pixels from its place.
    fn picture(&self, size: Vec2, anchor: Option<Vec2>) -> (Vec2, Outline) {
        let is_isometric = self.geometry.is_isometric();
        let anchor = anchor.unwrap_or(vec2(if is_isometric { 0.5 } else { 0.0 }, 1.0));
        let feet = (vec2(0.5, 1.0) - anchor) * size;
        let spot = feet - Vec2::Y * size.y.min(self.geometry.tile_size.y) / 2.0;
        // An isometric picture stands upright, and hides far more tiles than it stands on.
        let corners = rectangle(size).map(|corner| corner - anchor * size);
        (spot, if is_isometric { Outline::Spot } else { Outline::Area(corners.into()) })
    }

    /// As [`Self::picture`], for any other object.
    fn shape(&self, object: &ObjectData, size: Vec2) -> (Vec2, Outline) {
        let listed = |points: &[Point]| points.iter().map(|point| vec2(point.x, point.y)).collect();
        let on_ellipse = |side| {
            (Vec2::from_angle(TAU * f32::from(side) / f32::from(ELLIPSE_SIDES)) + 1.0) * size / 2.0
        };
        let points: Vec<_> = match (&object.polyline[..], &object.polygon[..]) {
            ([], []) if size == Vec2::ZERO => return (Vec2::ZERO, Outline::Spot),
            ([], []) if object.ellipse => (0..ELLIPSE_SIDES).map(on_ellipse).collect(),
            ([], []) => rectangle(size).into(),
            ([], points) | (points, _) => listed(points),
        };
        let points: Vec<_> = points.into_iter().map(|point| self.geometry.project(point)).collect();
        let middle = points.iter().sum::<Vec2>() / points.len() as f32;
        (
            middle,
            if object.polyline.is_empty() { Outline::Area(points) } else { Outline::Line(points) },
        )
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

fn rectangle(size: Vec2) -> [Vec2; 4] {
    [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| corner * size)
}

fn target(property: &Property) -> Option<Target> {
    let id = property.value.as_str().map_or_else(|| property.value.to_string(), Into::into);
    // An unset reference is 0.
    (property.kind == "object" && id != "0").then_some(Target::Object(id))
}
