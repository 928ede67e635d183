use std::sync::OnceLock;

use bevy::prelude::*;

use crate::{
    board::{
        Board,
        grid::{Cell, Grid},
    },
    plugin::{Solid, SpawnOrder, Tile, agents::sizes::Large, entity_list::EntityList},
};

/// Which [`Solid`] entity is on each tile. A large agent is on all that it covers.
///
/// It is brought up to date with the fields: in `PostUpdate`, at each part of a turn, and on
/// [`update_fields`](crate::plugin::GridflowCommands::update_fields). For agents that share tiles, query
/// their [`Tile`]s.
#[derive(Resource, Default, Reflect)]
#[reflect(Resource, Default)]
#[type_path = "bevy_gridflow::plugin::solids::occupancy"]
pub struct Occupancy {
    #[reflect(ignore)]
    grid: Grid,
    /// For each cell, one more than an index into `solids`. It is made when first asked for.
    #[reflect(ignore)]
    slots: OnceLock<Vec<u32>>,
    #[reflect(ignore)]
    solids: Vec<Occupant>,
}

#[derive(Clone, Copy)]
struct Occupant {
    entity: Entity,
    order: SpawnOrder,
    cell: Option<Cell>,
    size: u8,
}

impl Occupant {
    #[inline]
    fn for_each_cell(&self, grid: Grid, mut visit: impl FnMut(Cell)) {
        match self.cell {
            Some(cell) if self.size == 1 => visit(cell),
            Some(cell) => grid.square(cell, self.size).for_each(visit),
            None => {}
        }
    }
}

impl Occupancy {
    /// The solid entity on `tile`. Of several that have yet to come apart, the earliest spawned.
    pub fn solid_at(&self, tile: IVec2) -> Option<Entity> {
        let cell = self.grid.cell(tile).filter(|_| !self.solids.is_empty())?;
        let slots = self.slots.get_or_init(|| self.fill(vec![0; self.grid.cell_count()]));
        Some(self.solids[slots[cell as usize].checked_sub(1)? as usize].entity)
    }

    /// A test for the tiles that a solid entity other than `asker` is on, for
    /// [`MoveRules::blocking`](crate::field::MoveRules::blocking).
    pub fn held_by_others(&self, asker: Entity) -> impl Fn(IVec2) -> bool {
        move |tile| self.solid_at(tile).is_some_and(|solid| solid != asker)
    }

    fn fill(&self, mut slots: Vec<u32>) -> Vec<u32> {
        for (slot, occupant) in (1..).zip(&self.solids) {
            occupant.for_each_cell(self.grid, |cell| {
                let other =
                    slots[cell as usize].checked_sub(1).map(|other| self.solids[other as usize]);
                if other.is_none_or(|other| occupant.order < other.order) {
                    slots[cell as usize] = slot;
                }
            });
        }
        slots
    }
}

impl std::fmt::Debug for Occupancy {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Occupancy").field("solids", &self.solids.len()).finish_non_exhaustive()
    }
}

pub(in crate::plugin) fn update(
    board: Option<Res<Board>>,
    solids: Query<(Entity, &Tile, &SpawnOrder, Option<&Large>), With<Solid>>,
    moved: Query<(), (With<Solid>, Or<(Changed<Tile>, Changed<SpawnOrder>)>)>,
    mut occupancy: ResMut<Occupancy>,
    mut present: Local<EntityList>,
) {
    let grid = board.map(|board| board.grid()).unwrap_or_default();
    let regrouped = present.refresh(solids.iter().map(|(entity, ..)| entity));
    if grid == occupancy.grid && !regrouped && moved.iter().count() == 0 {
        return;
    }
    let occupancy = &mut *occupancy;
    let mut slots = occupancy.slots.take().filter(|_| grid == occupancy.grid).unwrap_or_default();
    if !slots.is_empty() {
        occupancy
            .solids
            .iter()
            .for_each(|it| it.for_each_cell(grid, |cell| slots[cell as usize] = 0));
    }
    occupancy.grid = grid;
    occupancy.solids.clear();
    solids.iter().for_each(|(entity, tile, &order, large)| {
        let size = large.map_or(1, |large| large.0);
        occupancy.solids.push(Occupant { entity, order, cell: grid.cell(tile.0), size });
    });
    if !slots.is_empty() {
        occupancy.slots = occupancy.fill(slots).into();
    }
}
