//! Putting the layers of some levels on one grid.

use std::{cmp::Reverse, collections::BTreeMap, rc::Rc};

use bevy::{math::I64Vec2, platform::collections::HashSet, prelude::*};
use serde_json::Value;

use super::{
    Placed,
    schema::{Definitions, EntityData, LayerData, LayerDefinition, LayerKind},
};
use crate::{
    board::{BoardLayout, OnStorey},
    level::{
        LevelError, LevelReader,
        error::quoted,
        import::{board_size, refusal},
        map::{Budget, Layer, Map, Object, Outline, Patch, Rules, Target, Traits, UNNUMBERED},
    },
};

/// The board's tiles among the world's pixels, with y down.
struct Grid {
    corner: I64Vec2,
    tile_size: i64,
    size: UVec2,
    /// The pixel that is the origin of the layout's space.
    origin: I64Vec2,
}

impl Grid {
    /// The board's columns and rows whose centres are within `size` pixels from `corner`.
    fn area(&self, corner: I64Vec2, size: I64Vec2) -> IRect {
        let line = |pixel: I64Vec2| {
            let line = (pixel - self.corner + (self.tile_size - 1) / 2)
                .div_euclid(I64Vec2::splat(self.tile_size));
            line.clamp(I64Vec2::ZERO, self.size.as_i64vec2()).as_ivec2()
        };
        IRect { min: line(corner), max: line(corner + size) }
    }

    fn to_layout(&self, corner: I64Vec2, offset: Vec2) -> Vec2 {
        ((corner - self.origin).as_vec2() + offset) * vec2(1.0, -1.0)
    }
}

pub(super) fn to_map(
    levels: &[Placed],
    defs: &Definitions,
    reader: &LevelReader,
) -> Result<Map, LevelError> {
    let instances = || {
        levels.iter().flat_map(|level| {
            level.data.layer_instances.iter().flatten().rev().map(move |data| (level, data))
        })
    };
    let readable = || instances().filter(|(_, data)| data.kind != LayerKind::Other);
    let definitions: BTreeMap<_, _> =
        defs.layers.iter().map(|layer| (&layer.identifier, layer)).collect();
    let (mut layers, mut places) = (Vec::new(), BTreeMap::new());
    for (_, data) in readable() {
        places.entry(&data.identifier).or_insert_with(|| {
            layers.push(empty_layer(data, definitions.get(&data.identifier).copied()));
            layers.len() - 1
        });
    }

    // Layers may have grids of their own. The board takes the finest of those that have its walls.
    let rules = Rules::new(reader);
    let claim = |layer| (rules.reads_terrain_from(layer), rules.finds_terrain_in(layer));
    let claims: Vec<_> = layers.iter().map(claim).collect();
    let rank =
        |data: &LayerData| (Reverse(claims[places[&data.identifier]]), data.kind, data.grid_size);
    let finest = readable().map(|(_, data)| data).min_by_key(|data| rank(data));
    let finest = finest.ok_or_else(|| refusal("the level has no layer that can be read"))?;
    let grid = grid(levels, finest)?;

    let kinds = defs.entities.iter().map(|entity| {
        let names = [&entity.identifier].into_iter().chain(&entity.tags).map(String::as_str);
        (entity.identifier.as_str(), Rc::new(colored(Traits::named(names), &entity.color)))
    });
    let kinds = kinds.collect();
    let mut budget = Budget::new();
    for (level, data) in readable() {
        let (layer, corner) = (&mut layers[places[&data.identifier]], level.corner + data.offset());
        if data.kind != LayerKind::Entities {
            let patch = patch(data, corner, &grid, &mut budget)?;
            layer.patches.push(Patch { corner: patch.corner.on_storey(level.storey), ..patch });
        }
        let objects = data.entity_instances.iter();
        layer.objects.extend(objects.map(|entity| {
            object(entity, data, level.storey, &kinds, |at| grid.to_layout(corner, at))
        }));
    }

    let areas: Vec<_> = levels
        .iter()
        .map(|level| {
            let IRect { min, max } = grid.area(level.corner + finest.offset(), level.data.size());
            IRect { min: min.on_storey(level.storey), max: max.on_storey(level.storey) }
        })
        .collect();
    areas.iter().try_for_each(|area| budget.spend(area.size().as_u64vec2().element_product()))?;
    let is_off_grid = |level: &&Placed| {
        (level.corner + finest.offset() - grid.corner) % grid.tile_size != I64Vec2::ZERO
    };
    let notes = levels.iter().filter(is_off_grid).map(|level| {
        format!(
            "the level {} is between tiles, and was moved to the nearest",
            quoted(&level.data.identifier)
        )
    });
    let side = grid.tile_size as f32;
    let first_tile = grid.to_layout(grid.corner, vec2(0.5, grid.size.y as f32 - 0.5) * side);
    let storeys = levels.iter().map(|level| level.storey);
    Ok(Map {
        size: grid.size,
        storeys: storeys.clone().min().unwrap_or(0)..storeys.max().unwrap_or(0).saturating_add(1),
        layout: BoardLayout::xy(side).with_origin(first_tile.extend(0.0)),
        layers,
        areas: (levels.len() > 1).then_some(areas),
        levels: Vec::new(),
        notes: notes.collect(),
        missing: Vec::new(),
    })
}

/// The grid of `layer` over all of `levels`.
fn grid(levels: &[Placed], layer: &LayerData) -> Result<Grid, LevelError> {
    let min = levels.iter().map(|level| level.corner).reduce(I64Vec2::min).unwrap_or_default();
    let max = levels
        .iter()
        .map(|level| level.corner + level.data.size())
        .reduce(I64Vec2::max)
        .unwrap_or_default();
    let tile_size = i64::from(layer.grid_size.get());
    let size = (max - min + tile_size - 1) / tile_size;
    let origin = if levels.len() > 1 { I64Vec2::ZERO } else { min.with_y(max.y) };
    Ok(Grid { corner: min + layer.offset(), tile_size, size: board_size(size.x, size.y)?, origin })
}

fn empty_layer(data: &LayerData, definition: Option<&LayerDefinition>) -> Layer {
    let mut values = BTreeMap::new();
    // Before 1.0, every kind of layer lists a value.
    if let Some(definition) = definition.filter(|_| data.kind == LayerKind::IntGrid) {
        for (value, place) in definition.int_grid_values.iter().zip(1..) {
            let group = definition
                .int_grid_values_groups
                .iter()
                .find(|group| Some(group.uid) == value.group_uid);
            let names =
                value.identifier.iter().chain(group.and_then(|group| group.identifier.as_ref()));
            let traits = colored(Traits::named(names.map(String::as_str)), &value.color);
            values.insert(value.value.unwrap_or(place), Rc::new(traits));
        }
    }
    let traits = Traits::named([data.identifier.as_str()]);
    Layer {
        traits,
        values: Rc::new(values),
        is_logical: data.kind != LayerKind::Tiles,
        ..default()
    }
}

fn colored(mut traits: Traits, color: &Option<String>) -> Traits {
    traits.color = color.as_ref().and_then(|hex| Srgba::hex(hex).ok()).map(Color::from);
    traits
}

/// The value under the centre of each tile that the layer covers.
fn patch(
    data: &LayerData,
    corner: I64Vec2,
    grid: &Grid,
    budget: &mut Budget,
) -> Result<Patch, LevelError> {
    let (size, found) = (uvec2(data.columns, data.rows), data.int_grid_csv.len());
    if data.kind == LayerKind::IntGrid && size.as_u64vec2().element_product() != found as u64 {
        let name = quoted(&data.identifier);
        return Err(refusal(format!(
            "the layer {name} is {}×{} cells, but has {found} values",
            size.x, size.y
        )));
    }
    let cell_size = i64::from(data.grid_size.get());
    let area = grid.area(corner, size.as_i64vec2() * cell_size);
    budget.spend(area.size().as_u64vec2().element_product())?;
    let drawn = data.grid_tiles.iter().map(|tile| IVec2::from(tile.px).as_i64vec2() / cell_size);
    let drawn: HashSet<_> = drawn.map(|cell| cell.as_u64vec2()).collect();
    let value = |position: IVec2| {
        let center = grid.corner + position.as_i64vec2() * grid.tile_size + grid.tile_size / 2;
        let cell = ((center - corner) / cell_size)
            .as_u64vec2()
            .min(size.as_u64vec2().saturating_sub([1, 1].into()));
        let index = (cell.y * u64::from(size.x) + cell.x) as usize;
        match data.kind {
            LayerKind::IntGrid => data.int_grid_csv.get(index).copied().unwrap_or(0),
            _ if drawn.contains(&cell) => UNNUMBERED,
            _ => 0,
        }
    };
    let positions =
        (area.min.y..area.max.y).flat_map(|y| (area.min.x..area.max.x).map(move |x| ivec2(x, y)));
    Ok(Patch {
        corner: area.min,
        width: area.width() as usize,
        cells: positions.map(value).collect(),
    })
}

fn object(
    entity: &EntityData,
    layer: &LayerData,
    storey: i32,
    kinds: &BTreeMap<&str, Rc<Traits>>,
    to_layout: impl Fn(Vec2) -> Vec2,
) -> Object {
    let fields = &entity.field_instances;
    let name = fields.iter().find(|field| field.identifier.eq_ignore_ascii_case("name"));
    let name = name.and_then(|field| field.value.as_str());
    let mut traits = Traits::named(name.into_iter().chain([entity.identifier.as_str()]));
    traits.base = kinds.get(entity.identifier.as_str()).cloned();
    traits.color = traits.base.as_ref().and_then(|kind| kind.color);
    fields.iter().for_each(|field| traits.add_property(&field.identifier, &field.value));

    let cell_size = f32::from(layer.grid_size.get());
    let target = |value: &Value| match value["entityIid"].as_str() {
        Some(iid) => Some(Target::Object(iid.into())),
        None => {
            let cell = vec2(value["cx"].as_f64()? as f32, value["cy"].as_f64()? as f32);
            Some(Target::Spot(to_layout((cell + 0.5) * cell_size)))
        }
    };
    let values = fields.iter().flat_map(|field| {
        field.value.as_array().map_or(std::slice::from_ref(&field.value), Vec::as_slice)
    });

    let (at, pivot) = (Vec2::from(entity.px), Vec2::from(entity.pivot));
    let size = uvec2(entity.width, entity.height).as_vec2();
    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
        .map(|corner| to_layout(at + (corner - pivot) * size));
    Object {
        id: entity.iid.clone(),
        storey,
        traits,
        // A pivot at the feet is on the edge of a tile, so the spot is a little way inside.
        spot: to_layout(at + (0.5 - pivot) * size.min(Vec2::splat(cell_size))),
        outline: Outline::Area(corners.into()),
        collision_shapes: Vec::new(),
        is_bare_shape: false,
        targets: values.filter_map(target).collect(),
    }
}

impl LayerData {
    fn offset(&self) -> I64Vec2 {
        ivec2(self.offset_x, self.offset_y).as_i64vec2()
    }
}
