use std::sync::OnceLock;

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};

use crate::{
    board::{
        Board,
        grid::{Cell, Grid},
    },
    plugin::{Solid, SolidGroups, SpawnOrder, Tile, agents::sizes::Large, entity_list::EntityList},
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
    /// It is made when first asked for.
    #[reflect(ignore)]
    slots: OnceLock<Slots>,
    #[reflect(ignore)]
    solids: Vec<Occupant>,
    /// Of those that have them.
    #[reflect(ignore)]
    groups: EntityHashMap<SolidGroups>,
}

/// Each is one more than an index into the solids.
#[derive(Default)]
struct Slots {
    /// For each cell, the earliest spawned, or 0.
    first: Vec<u32>,
    others: HashMap<Cell, Vec<u32>>,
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
    /// The solid entity on `tile`. Of several, the earliest spawned.
    pub fn solid_at(&self, tile: IVec2) -> Option<Entity> {
        self.occupants(tile).next().map(|occupant| occupant.entity)
    }

    /// A test for the tiles that a solid entity other than `asker` is on, for
    /// [`MoveRules`](crate::field::MoveRules).
    pub fn held_by_others(&self, asker: Entity) -> impl Fn(IVec2) -> bool {
        move |tile| self.occupants(tile).any(|occupant| occupant.entity != asker)
    }

    /// The same for those alone that block `asker`, by their [`SolidGroups`].
    pub fn blocking(&self, asker: Entity) -> impl Fn(IVec2) -> bool {
        let groups_of = |entity| self.groups.get(&entity).copied().unwrap_or_default();
        let blocks = move |other| other != asker && groups_of(asker).blocks(groups_of(other));
        move |tile| self.occupants(tile).any(|occupant| blocks(occupant.entity))
    }

    fn occupants(&self, tile: IVec2) -> impl Iterator<Item = &Occupant> {
        let cell = self.grid.cell(tile).filter(|_| !self.solids.is_empty());
        let slots = cell.into_iter().flat_map(|cell| {
            let slots = self.slots.get_or_init(|| self.fill(vec![0; self.grid.cell_count()]));
            [&slots.first[cell as usize]]
                .into_iter()
                .chain(slots.others.get(&cell).into_iter().flatten())
        });
        slots.filter_map(|slot| self.solids.get(slot.checked_sub(1)? as usize))
    }

    fn fill(&self, mut first: Vec<u32>) -> Slots {
        let mut others = HashMap::<_, Vec<_>>::new();
        for (slot, occupant) in (1..).zip(&self.solids) {
            occupant.for_each_cell(self.grid, |cell| {
                let first = &mut first[cell as usize];
                if *first == 0 {
                    *first = slot;
                } else if occupant.order < self.solids[*first as usize - 1].order {
                    others.entry(cell).or_default().push(std::mem::replace(first, slot));
                } else {
                    others.entry(cell).or_default().push(slot);
                }
            });
        }
        Slots { first, others }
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
    grouped: Query<(Entity, &SolidGroups)>,
    mut occupancy: ResMut<Occupancy>,
    mut present: Local<EntityList>,
) {
    let is_known = |(entity, groups)| occupancy.groups.get(&entity) == Some(groups);
    if grouped.iter().len() != occupancy.groups.len() || !grouped.iter().all(is_known) {
        occupancy.groups = grouped.iter().map(|(entity, &groups)| (entity, groups)).collect();
    }

    let grid = board.map(|board| board.grid()).unwrap_or_default();
    let has_others = present.refresh(solids.iter().map(|(entity, ..)| entity));
    if grid == occupancy.grid && !has_others && moved.iter().count() == 0 {
        return;
    }
    let occupancy = &mut *occupancy;
    let mut slots =
        occupancy.slots.take().filter(|_| grid == occupancy.grid).unwrap_or_default().first;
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
