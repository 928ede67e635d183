//! Keeping the board covered by its obstacles.

use bevy::{
    ecs::{entity::EntityHashMap, lifecycle::HookContext, world::DeferredWorld},
    platform::collections::HashMap,
    prelude::*,
};

use crate::{
    board::{Board, Obstacle, Revision, Terrain, grid::Grid},
    field::{Field, Movement},
    plugin::{MainField, SpawnOrder, Tile, TileFromTransform, entity_list::EntityList},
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
    /// Some were laid that `present` may never come to list.
    has_unlisted: bool,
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

    /// Makes the layer of `entity` what its components say.
    fn refresh(
        &mut self,
        entity: Entity,
        obstacles: &Obstacles,
        grid: Grid,
        touched: &mut Vec<IRect>,
    ) {
        let layer = obstacles.get(entity).ok().and_then(|(_, obstacle, tile, &order)| {
            Some(Layer {
                entity,
                order,
                terrain: obstacle.terrain(),
                only_on_passable: obstacle.is_only_on_passable(),
                area: on_board(grid, obstacle.area(tile.0))?,
            })
        });
        self.set(entity, layer, touched);
    }

    fn write(&self, touched: Vec<IRect>, board: &mut ResMut<Board>) {
        let grid = board.grid();
        for tile in touched.into_iter().flat_map(|area| grid.tiles_in(area)) {
            let cover = self.cover(board, tile, &[]);
            if cover.is_some() || board.is_covered(tile) {
                board.cover(tile, cover);
            }
        }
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

type Obstacles<'w, 's> =
    Query<'w, 's, (Entity, &'static Obstacle, &'static Tile, &'static SpawnOrder)>;

/// Has obstacles laid and lifted as they come and go, so that the next system sees them on the board.
pub(super) fn add_hooks(world: &mut World) {
    let id = world.register_component::<Obstacle>();
    // Bevy allows no hooks once one has been spawned. Its `Tile` still has its own.
    if !world.archetypes().iter().any(|archetype| archetype.contains(id)) {
        let hooks = world.register_component_hooks::<Obstacle>();
        hooks.try_on_insert(on_placing);
        hooks.try_on_remove(on_placing);
    }
}

pub(super) fn on_placing(mut world: DeferredWorld, context: HookContext) {
    let entity = world.entity(context.entity);
    if entity.contains::<Obstacle>()
        && !entity.contains::<TileFromTransform>()
        && world.contains_resource::<Layers>()
    {
        world.commands().queue(move |world: &mut World| {
            _ = world.run_system_cached_with(lay_one, context.entity)
        });
    }
}

fn lay_one(
    In(entity): In<Entity>,
    board: Option<ResMut<Board>>,
    obstacles: Obstacles,
    mut laid: ResMut<Layers>,
) {
    let Some(mut board) = board.filter(|board| laid.board.shares_history(board.revision())) else {
        return;
    };
    let mut touched = Vec::new();
    laid.has_unlisted |= !laid.by_entity.contains_key(&entity) || !obstacles.contains(entity);
    laid.refresh(entity, &obstacles, board.grid(), &mut touched);
    laid.write(touched, &mut board);
}

pub(in crate::plugin) fn lay(
    board: Option<ResMut<Board>>,
    obstacles: Obstacles,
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
    changed.iter().for_each(|entity| laid.refresh(entity, &obstacles, grid, &mut touched));
    let present = obstacles.iter().map(|(entity, ..)| entity);
    if laid.present.refresh(present.clone()) | std::mem::take(&mut laid.has_unlisted) {
        let all: Vec<_> = laid.by_entity.keys().copied().chain(present).collect();
        all.into_iter().for_each(|entity| laid.refresh(entity, &obstacles, grid, &mut touched));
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
    laid.write(touched, &mut board);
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
