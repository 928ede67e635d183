//! What is over agents: their own obstacles, which do not count for them, and others' obstacles and closed
//! tiles, which they walk out from.

use std::{
    hash::{BuildHasher, Hash, Hasher},
    sync::Arc,
};

use bevy::{ecs::system::SystemParam, platform::hash::FixedHasher, prelude::*};

use crate::{
    board::{
        Board, Terrain,
        overlay::{self, Overlay},
    },
    crowd::{Itinerary, footprint},
    field::{Movement, ground::Ground, search, state::UNLIMITED},
    plugin::{Agent, Tile, tiles::obstacles::Layers},
};

/// Where an agent sees the board as other than it is.
#[derive(Clone, Default)]
pub(super) struct View {
    overlay: Option<Arc<Overlay>>,
    /// Equal for equal views, and 0 for an empty one.
    pub(super) hash: u64,
}

impl View {
    pub(super) fn is_empty(&self) -> bool {
        self.overlay.is_none()
    }

    pub(super) fn overlay(&self) -> Option<&Arc<Overlay>> {
        self.overlay.as_ref()
    }
}

#[derive(SystemParam)]
pub(super) struct Covers<'w, 's> {
    layers: Res<'w, Layers>,
    agents: Query<'w, 's, &'static Tile, With<Agent>>,
}

impl Covers<'_, '_> {
    pub(super) fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    /// The board without the obstacle of `agent`, which is on `tile`. It is empty if that has none.
    pub(super) fn view(&self, board: &Board, agent: Entity, tile: IVec2) -> View {
        if self.layers.area_of(agent).is_none() {
            return default();
        }
        // Those on one tile go together. Each would otherwise keep the others from every goal.
        let over = self.layers.at(tile).map(|layer| layer.entity);
        let mut lifted: Vec<_> =
            over.filter(|&other| self.agents.get(other) == Ok(&Tile(tile))).collect();
        lifted.push(agent);
        self.view_without(&lifted, board)
    }

    fn view_without(&self, lifted: &[Entity], board: &Board) -> View {
        let grid = board.grid();
        let mut overlay = Overlay::default();
        let mut hasher = FixedHasher.build_hasher();

        let areas = lifted.iter().filter_map(|&entity| self.layers.area_of(entity));
        for tile in areas.flat_map(|area| grid.tiles_in(area)) {
            let cover = self.layers.cover(board, tile, lifted);
            let terrain = cover.or(board.base_terrain(tile)).unwrap_or(Terrain::VOID);
            overlay.set(grid.cell_within(tile), overlay::cover(terrain));
            (tile, terrain).hash(&mut hasher);
        }
        View { overlay: Some(Arc::new(overlay)), hash: hasher.finish() | 1 }
    }

    /// The way out for a [buried](is_buried) agent on `tile`: `old` if that still serves, or else the
    /// one of the fewest steps. It crosses only the obstacles and the layers that are over the agent.
    pub(super) fn way_out(
        &self,
        ground: &Ground,
        agent: Entity,
        tile: IVec2,
        old: &Itinerary,
    ) -> Itinerary {
        let grid = ground.grid;
        let cell = grid.cell_within(tile);
        let under_it = grid.tiles_in(footprint::area(tile, ground.size()));
        let mut over = vec![agent];
        for layer in under_it.flat_map(|tile| self.layers.at(tile)) {
            over.extend((!over.contains(&layer.entity)).then_some(layer.entity));
        }

        let view = self.view_without(&over, ground.board);
        let movement =
            ground.layers_closing(cell).fold(ground.movement.counting_steps(), Movement::ignoring);
        let lifted = Ground::new(ground.board, &movement).with_view(view.overlay());

        let is_out = |tile| grid.cell(tile).is_some_and(|cell| ground.is_passable(cell));
        let still_serves = old.tile(0) == Some(tile)
            && old.tiles().last().is_some_and(is_out)
            && !Itinerary::new(&lifted, old.tiles()).is_empty();
        if still_serves {
            return Itinerary::unchecked(old.tiles().collect());
        }

        let way = search::to_nearest(&lifted, cell, UNLIMITED, |cell| ground.is_passable(cell));
        way.map_or_else(default, |way| Itinerary::unchecked(way.tiles().to_vec()))
    }
}

/// Whether any obstacle is over an agent of `size` on `tile`.
#[inline]
pub(super) fn is_covered(board: &Board, tile: IVec2, size: u8) -> bool {
    if size == 1 {
        return board.is_covered(tile);
    }
    board.grid().tiles_in(footprint::area(tile, size)).any(|tile| board.is_covered(tile))
}

/// Whether an agent on `tile` is so deep under an obstacle, or among closed tiles, that no one step gets it out.
pub(super) fn is_buried(ground: &Ground, tile: IVec2) -> bool {
    let Some(cell) = ground.grid.cell(tile) else { return false };
    !ground.is_passable(cell)
        && (is_covered(ground.board, tile, ground.size())
            || ground.layers_closing(cell).next().is_some())
        && ground.way_off(cell).is_none()
}
