//! Keeping the board covered by its obstacles.

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};

use crate::{
    board::{Board, Obstacle, Revision, Terrain},
    plugin::{SpawnOrder, Tile, entity_list::EntityList},
};

#[derive(Clone, Copy, PartialEq)]
struct Layer {
    order: SpawnOrder,
    terrain: Terrain,
    area: IRect,
}

/// What has been laid on the board.
#[derive(Default)]
pub(in crate::plugin) struct Layers {
    board: Revision,
    present: EntityList,
    layers: EntityHashMap<Layer>,
    /// The obstacles on each tile, from the earliest.
    stacks: HashMap<IVec2, Vec<Entity>>,
}

impl Layers {
    /// Replaces the layer of `entity`, and adds the tiles that this may change to `touched`.
    fn set(
        &mut self,
        board: &Board,
        entity: Entity,
        layer: Option<Layer>,
        touched: &mut Vec<IVec2>,
    ) {
        if self.layers.get(&entity) == layer.as_ref() {
            return;
        }
        for tile in
            self.layers.remove(&entity).into_iter().flat_map(|old| board.grid().tiles_in(old.area))
        {
            self.stacks.entry(tile).or_default().retain(|&other| other != entity);
            touched.push(tile);
        }
        let Some(layer) = layer else { return };
        self.layers.insert(entity, layer);
        for tile in board.grid().tiles_in(layer.area) {
            let stack = self.stacks.entry(tile).or_default();
            stack.insert(
                stack.partition_point(|other| self.layers[other].order < layer.order),
                entity,
            );
            touched.push(tile);
        }
    }
}

pub(in crate::plugin) fn lay(
    board: Option<ResMut<Board>>,
    obstacles: Query<(Entity, &Obstacle, &Tile, &SpawnOrder)>,
    changed: Query<
        Entity,
        (With<Obstacle>, Or<(Changed<Obstacle>, Changed<Tile>, Changed<SpawnOrder>)>),
    >,
    mut laid: Local<Layers>,
) {
    let Some(mut board) = board else { return *laid = default() };
    let mut touched = Vec::new();
    if !laid.board.shares_history(board.revision()) {
        *laid = Layers { board: board.revision(), ..default() };
        // A copy of an earlier board has the covers of that time.
        touched.extend(board.covered_tiles());
    }
    let mut refresh = |laid: &mut Layers, entity| {
        let layer = obstacles.get(entity).ok().map(|(_, obstacle, tile, &order)| Layer {
            order,
            terrain: obstacle.terrain(),
            area: obstacle.area(tile.0),
        });
        laid.set(&board, entity, layer, &mut touched);
    };
    changed.iter().for_each(|entity| refresh(&mut laid, entity));
    let present = obstacles.iter().map(|(entity, ..)| entity);
    if laid.present.refresh(present.clone()) {
        let all: Vec<_> = laid.layers.keys().copied().chain(present).collect();
        all.into_iter().for_each(|entity| refresh(&mut laid, entity));
    }
    for tile in touched {
        let top = laid.stacks.get(&tile).and_then(|stack| stack.last());
        let cover = top.map(|entity| laid.layers[entity].terrain);
        if cover.is_none() {
            laid.stacks.remove(&tile);
        }
        board.cover(tile, cover);
    }
}
