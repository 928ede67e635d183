//! Obstacles over agents: their own, which do not count for them, and others', which they walk out
//! from under.

use std::{collections::VecDeque, hash::BuildHasher};

use bevy::{
    ecs::system::SystemParam,
    platform::{collections::HashMap, hash::FixedHasher},
    prelude::*,
};

use crate::{
    board::{
        Board, Terrain,
        grid::{self, Cell},
    },
    crowd::{Itinerary, footprint},
    field::ground::Ground,
    plugin::{Agent, Tile, tiles::obstacles::Layers},
};

/// The tiles at which an agent sees the board as other than it is, for [`Board::as_if`].
pub(super) type View = Vec<(IVec2, Terrain)>;

/// `None` for an empty one.
pub(super) fn hash_of(view: &View) -> Option<u64> {
    (!view.is_empty()).then(|| FixedHasher.hash_one(view))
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
            return View::new();
        }
        // Those on one tile go together. Each would otherwise keep the others from every goal.
        let over = self.layers.at(tile).map(|layer| layer.entity);
        let mut lifted: Vec<_> =
            over.filter(|&other| self.agents.get(other) == Ok(&Tile(tile))).collect();
        lifted.push(agent);

        let mut view = View::new();
        for area in lifted.iter().filter_map(|&entity| self.layers.area_of(entity)) {
            let tiles = board.grid().tiles_in(area);
            view.extend(tiles.map(|tile| (tile, self.terrain_without(&lifted, board, tile))));
        }
        view
    }

    fn terrain_without(&self, lifted: &[Entity], board: &Board, tile: IVec2) -> Terrain {
        let cover = self.layers.cover(board, tile, lifted);
        cover.or(board.base_terrain(tile)).unwrap_or(Terrain::VOID)
    }

    /// The way out for a [buried](is_buried) agent on `tile`: `old` if that still serves, or else the
    /// one of the fewest steps. It crosses only the obstacles that are over the agent.
    pub(super) fn way_out(
        &self,
        ground: &Ground,
        agent: Entity,
        tile: IVec2,
        old: &Itinerary,
    ) -> Itinerary {
        let grid = ground.grid;
        let footprint = |tile| grid.tiles_in(footprint::area(tile, ground.size()));
        let mut over = vec![agent];
        over.extend(
            footprint(tile).flat_map(|tile| self.layers.at(tile)).map(|layer| layer.entity),
        );

        let is_out = |tile| grid.cell(tile).is_some_and(|cell| ground.is_passable(cell));
        let is_under = |tile| {
            let is_over = |tile| self.layers.at(tile).any(|layer| over.contains(&layer.entity));
            let is_open = |tile| {
                ground.movement.cost(self.terrain_without(&over, ground.board, tile)).is_some()
            };
            let area = footprint::area(tile, ground.size());
            let is_on_board = grid.cell(area.min).and(grid.cell(area.max)).is_some();
            is_on_board && footprint(tile).any(is_over) && footprint(tile).all(is_open)
        };
        let onward = |tile| {
            let cell = grid.cell_within(tile);
            let [barred, _] = ground.barred(cell);
            let sides = grid::each(ground.always_joined(cell) & !barred)
                .map(|side| grid.neighbor(cell, side));
            let is_step = |&next: &Cell| {
                if ground.is_passable(next) {
                    ground.step_cost(cell, next).is_some()
                } else {
                    is_under(grid.tile(next))
                }
            };
            sides.filter(is_step).map(|next| grid.tile(next)).collect::<Vec<_>>()
        };

        let old: Vec<_> = old.tiles().collect();
        let is_step = |&[from, to]: &[IVec2; 2]| onward(from).contains(&to);
        if old.first() == Some(&tile)
            && old.array_windows().all(is_step)
            && old.last().copied().is_some_and(is_out)
        {
            return Itinerary::unchecked(old);
        }

        let mut came_from = HashMap::from([(tile, None)]);
        let mut open = VecDeque::from([tile]);
        while let Some(tile) = open.pop_front() {
            if is_out(tile) {
                let mut way: Vec<_> =
                    std::iter::successors(Some(tile), |tile| came_from[tile]).collect();
                way.reverse();
                return Itinerary::unchecked(way);
            }
            for next in onward(tile) {
                if !came_from.contains_key(&next) {
                    came_from.insert(next, Some(tile));
                    open.push_back(next);
                }
            }
        }
        Itinerary::default()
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

/// Whether an agent on `tile` is so deep under an obstacle that no one step gets it out.
pub(super) fn is_buried(ground: &Ground, tile: IVec2) -> bool {
    let Some(cell) = ground.grid.cell(tile) else { return false };
    !ground.is_passable(cell)
        && is_covered(ground.board, tile, ground.size())
        && ground.way_off(cell).is_none()
}
