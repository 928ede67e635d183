//! Keeping the board covered by its obstacles.

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};

use crate::{
    board::{Board, Obstacle, Revision, Terrain, grid::Grid},
    field::{Field, Movement},
    plugin::{MainField, SpawnOrder, Tile, entity_list::EntityList},
};

/// Obstacles are looked up by squares of `1 << BLOCK_BITS` tiles a side.
const BLOCK_BITS: i32 = 4;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::plugin) struct Layer {
    pub(in crate::plugin) entity: Entity,
    order: SpawnOrder,
    pub(in crate::plugin) terrain: Terrain,
    only_on_passable: bool,
    /// The part of the footprint that is on the board, both corners included.
    area: IRect,
}

/// What has been laid on the board.
#[derive(Resource, Default)]
pub(in crate::plugin) struct Layers {
    board: Revision,
    present: EntityList,
    by_entity: EntityHashMap<Layer>,
    /// The obstacles that touch each block, from the earliest.
    by_block: HashMap<IVec2, Vec<Layer>>,
    /// What counts as passable: the main field's movement.
    movement: Movement,
    /// Whether any obstacle has depended on the terrain under it.
    any_conditional: bool,
}

impl Layers {
    pub(in crate::plugin) fn is_empty(&self) -> bool {
        self.by_entity.is_empty()
    }

    pub(in crate::plugin) fn area_of(&self, entity: Entity) -> Option<IRect> {
        self.by_entity.get(&entity).map(|layer| layer.area)
    }

    /// The obstacles on `tile`, from the top.
    pub(in crate::plugin) fn at(&self, tile: IVec2) -> impl Iterator<Item = &Layer> {
        let block = self.by_block.get(&(tile >> BLOCK_BITS)).into_iter().flatten();
        block.rev().filter(move |layer| layer.area.contains(tile))
    }

    /// The terrain that obstacles, but for those of `lifted`, lay on `tile`.
    pub(in crate::plugin) fn cover(
        &self,
        board: &Board,
        tile: IVec2,
        lifted: &[Entity],
    ) -> Option<Terrain> {
        let mut layers = self.at(tile).filter(|layer| !lifted.contains(&layer.entity));
        let top = layers.next()?;
        if !top.only_on_passable {
            return Some(top.terrain);
        }
        let under = layers.find(|layer| !layer.only_on_passable).map(|layer| layer.terrain);
        let is_passable = self.movement.can_enter(under.or(board.base_terrain(tile))?);
        if is_passable { Some(top.terrain) } else { under }
    }

    /// Replaces the layer of `entity`, and adds the areas that this may change to `touched`.
    fn set(&mut self, entity: Entity, new: Option<Layer>, touched: &mut Vec<IRect>) {
        let old = self.by_entity.get(&entity).copied();
        if old == new {
            return;
        }
        self.by_entity.remove(&entity);
        for block in old.iter().flat_map(|old| blocks(old.area)) {
            let layers = self.by_block.entry(block).or_default();
            layers.retain(|layer| layer.entity != entity);
            if layers.is_empty() {
                self.by_block.remove(&block);
            }
        }
        if let Some(new) = new {
            self.by_entity.insert(entity, new);
            self.any_conditional |= new.only_on_passable;
            for block in blocks(new.area) {
                let layers = self.by_block.entry(block).or_insert_with(|| Vec::with_capacity(1));
                layers.insert(layers.partition_point(|other| other.order < new.order), new);
            }
        }
        match old.zip(new).filter(|&(old, new)| Layer { area: new.area, ..old } == new) {
            Some((old, new)) => {
                touched.extend(
                    outside(old.area, new.area).into_iter().chain(outside(new.area, old.area)),
                );
            }
            None => touched.extend(old.into_iter().chain(new).map(|layer| layer.area)),
        }
    }
}

fn blocks(area: IRect) -> impl Iterator<Item = IVec2> {
    let (min, max) = (area.min >> BLOCK_BITS, area.max >> BLOCK_BITS);
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}

/// The parts of `area` on each side of `other`. They may overlap, or be empty.
fn outside(area: IRect, other: IRect) -> [IRect; 4] {
    let (below, above) = (area.max.min(other.min - 1), area.min.max(other.max + 1));
    [
        IRect { max: area.max.with_x(below.x), ..area },
        IRect { max: area.max.with_y(below.y), ..area },
        IRect { min: area.min.with_x(above.x), ..area },
        IRect { min: area.min.with_y(above.y), ..area },
    ]
}

fn on_board(grid: Grid, area: IRect) -> Option<IRect> {
    Some(grid.clip(area)).filter(|area| area.min.cmple(area.max).all())
}

pub(in crate::plugin) fn lay(
    board: Option<ResMut<Board>>,
    obstacles: Query<(Entity, &Obstacle, &Tile, &SpawnOrder)>,
    changed: Query<
        Entity,
        (With<Obstacle>, Or<(Changed<Obstacle>, Changed<Tile>, Changed<SpawnOrder>)>),
    >,
    main: Query<&Field, With<MainField>>,
    mut laid: ResMut<Layers>,
) {
    let Some(mut board) = board else { return *laid = default() };
    let (grid, mut touched) = (board.grid(), Vec::new());
    if !laid.board.shares_history(board.revision()) {
        // A copy of an earlier board has the covers of that time.
        if board.covered_tiles().next().is_some() {
            *board = board.uncovered();
        }
        *laid = Layers { board: board.revision(), ..default() };
    }
    let mut refresh = |laid: &mut Layers, entity| {
        let layer = obstacles.get(entity).ok().and_then(|(_, obstacle, tile, &order)| {
            let area = on_board(grid, obstacle.area(tile.0))?;
            Some(Layer {
                entity,
                order,
                terrain: obstacle.terrain(),
                only_on_passable: obstacle.is_only_on_passable(),
                area,
            })
        });
        laid.set(entity, layer, &mut touched);
    };
    changed.iter().for_each(|entity| refresh(&mut laid, entity));
    let present = obstacles.iter().map(|(entity, ..)| entity);
    if laid.present.refresh(present.clone()) {
        let all: Vec<_> = laid.by_entity.keys().copied().chain(present).collect();
        all.into_iter().for_each(|entity| refresh(&mut laid, entity));
    }
    if laid.any_conditional {
        let movement = main.iter().next().map(Field::movement).filter(|&it| *it != laid.movement);
        match board.changes_since(laid.board).filter(|_| movement.is_none()) {
            Some(edits) => touched.extend(edits.map(|tile| IRect { min: tile, max: tile })),
            None => touched.extend(
                obstacles
                    .iter()
                    .filter(|it| it.1.is_only_on_passable())
                    .map(|(_, it, tile, _)| it.area(tile.0)),
            ),
        }
        movement.inspect(|movement| laid.movement.clone_from(movement));
    }
    for tile in touched.into_iter().flat_map(|area| grid.tiles_in(area)) {
        let cover = laid.cover(&board, tile, &[]);
        if cover.is_some() || board.is_covered(tile) {
            board.cover(tile, cover);
        }
    }
    laid.board = board.revision();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moving_by_a_tile_touches_two_edges_and_not_the_inside() {
        let grid = Board::new(1001, 1000).grid();
        for side in [100, 1000] {
            let layer = |x| Layer {
                entity: Entity::PLACEHOLDER,
                order: default(),
                terrain: Terrain::WALL,
                only_on_passable: false,
                area: Obstacle::new(side, side).area(ivec2(x, 0)),
            };
            let (mut layers, mut touched) = (Layers::default(), Vec::new());
            layers.set(Entity::PLACEHOLDER, Some(layer(0)), &mut Vec::new());
            layers.set(Entity::PLACEHOLDER, Some(layer(1)), &mut touched);
            let tiles = touched.into_iter().flat_map(|area| grid.tiles_in(area));
            assert_eq!(tiles.count(), 2 * side as usize);
        }
    }
}
