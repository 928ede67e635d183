//! Sending an agent to one tile, with a field that covers no more than its agents need.

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};
use serde::{Deserialize, Serialize};

use super::state::start_afresh;
use crate::{
    board::{Board, grid::Cell},
    crowd::HORIZON,
    field::{
        Field, Goal, Influences, Movement, PlacedGoal,
        distance::{STRAIGHT, Units},
        ground::Ground,
    },
    plugin::{
        Agent, Pathfinders, Tile,
        diagnostics::Work,
        fields::{
            main_field::Main,
            relations::AgentField,
            update::{FieldUpdates, update_in_parallel},
        },
    },
};

/// Sends an [`Agent`] to one tile, with the movement of the field that it would otherwise follow.
///
/// Insert it again to send the agent elsewhere, and remove it to go back to that field's goals.
///
/// The search behind it spreads from the tile only as far as its agents are. It is repaired as the
/// board changes, shared by agents with the same destination and movement, and freed in the first
/// turn that has none. A far destination costs as much as a whole field.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// # fn setup(mut commands: Commands) {
/// commands.spawn((Agent::default(), Tile::new(1, 1), Destination::new(IVec2::new(20, 9))));
/// # }
/// ```
#[derive(
    Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize,
)]
#[reflect(Component, Clone, Debug, PartialEq, Hash)]
#[component(immutable, on_add = start_afresh, on_discard = start_afresh)]
#[require(Agent)]
pub struct Destination {
    tile: Tile,
    #[serde(default)]
    adjacent: bool,
}

impl Destination {
    /// Sends the agent onto `tile`.
    pub const fn new(tile: IVec2) -> Self {
        Self { tile: Tile(tile), adjacent: false }
    }

    /// Makes any tile one step away count too, so that the tile itself may be impassable.
    #[must_use]
    pub const fn adjacent(self) -> Self {
        Self { adjacent: true, ..self }
    }

    /// The tile.
    pub fn tile(self) -> IVec2 {
        self.tile.0
    }

    /// Whether any tile one step away counts.
    pub fn is_adjacent(self) -> bool {
        self.adjacent
    }

    fn goal(self) -> PlacedGoal {
        if self.adjacent { Goal::default().adjacent() } else { Goal::default() }.at(self.tile())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    destination: Destination,
    /// An index into [`DestinationFields::movements`].
    movement: usize,
}

struct DestinationField {
    destination: Destination,
    field: Field,
    /// Where its agents are. Empty if it has none.
    cells: Vec<Cell>,
}

#[derive(Resource, Default)]
pub(in crate::plugin) struct DestinationFields {
    /// The fields' movements, each once.
    movements: Vec<Movement>,
    movement_of_field: EntityHashMap<usize>,
    searches: Vec<DestinationField>,
    slots: HashMap<Key, usize>,
}

impl DestinationFields {
    pub(in crate::plugin) fn fields(&self) -> impl Iterator<Item = &Field> {
        self.searches.iter().map(|search| &search.field)
    }

    /// The index among [`Self::fields`] of the one for an agent of `field`.
    pub(in crate::plugin) fn slot(&self, field: Entity, destination: Destination) -> Option<usize> {
        self.slots.get(&self.key(field, destination)?).copied()
    }

    fn key(&self, field: Entity, destination: Destination) -> Option<Key> {
        Some(Key { destination, movement: *self.movement_of_field.get(&field)? })
    }

    fn learn_movements(&mut self, fields: &Query<(Entity, &Field)>) {
        let before = std::mem::take(&mut self.movements);
        self.movement_of_field.clear();
        for (entity, field) in fields {
            let known = self.movements.iter().position(|movement| movement == field.movement());
            self.movement_of_field.insert(entity, known.unwrap_or(self.movements.len()));
            self.movements.extend(known.is_none().then(|| field.movement().clone()));
        }
        if before != self.movements {
            self.index();
        }
    }

    fn index(&mut self) {
        self.slots.clear();
        for (slot, DestinationField { destination, field, .. }) in self.searches.iter().enumerate()
        {
            if let Some(movement) =
                self.movements.iter().position(|other| other == field.movement())
            {
                self.slots.insert(Key { destination: *destination, movement }, slot);
            }
        }
    }

    fn enlist(&mut self, key: Key, cell: Cell) {
        let slot = *self.slots.entry(key).or_insert_with(|| {
            let mut field = Field::new(self.movements[key.movement].clone()).with_max_distance(0);
            field.set_goals([key.destination.goal()]);
            self.searches.push(DestinationField {
                destination: key.destination,
                field,
                cells: Vec::new(),
            });
            self.searches.len() - 1
        });
        self.searches[slot].cells.push(cell);
    }
}

impl DestinationField {
    /// Raises the field's limit if an agent needs more than it covers. Returns whether it did.
    fn grow(&mut self, board: &Board, pathfinders: &mut Pathfinders) -> bool {
        let Some(limit) = self.field.max_distance().map(|tiles| Units::from(tiles) * STRAIGHT)
        else {
            return false;
        };
        let (ground, target) = (Ground::new(board, self.field.movement()), self.destination.tile());
        let Some(target_cell) = ground.grid.cell(target) else { return false };
        let mut needed = 0;
        let mut cover = |cell| {
            let tile = ground.grid.tile(cell);
            if let Some(distance) = self.field.distance(tile) {
                needed = needed.max(distance.0 + HORIZON);
                return;
            }
            // Without this, an agent that is walled in would have the search fill the board.
            let pathfinder = pathfinders.for_movement(self.field.movement());
            let mut reachable = pathfinder.can_reach(board, tile, target);
            if self.destination.adjacent {
                ground.adjacent(target_cell, |end| {
                    reachable |= pathfinder.can_reach(board, tile, ground.grid.tile(end))
                });
            }
            if reachable {
                needed = needed.max(ground.open_distance(target - tile).max(limit) + HORIZON);
            }
        };
        for &cell in &self.cells {
            if ground.is_passable(cell) { cover(cell) } else { ground.adjacent(cell, &mut cover) }
        }
        if needed > limit {
            // Growing by a ratio keeps all the floods together within a few times the last.
            let tiles = u32::try_from((needed + needed / 4) / STRAIGHT + 1).ok();
            self.field.set_max_distance(tiles.filter(|_| limit == 0 || !self.field.is_dense()));
        }
        needed > limit
    }
}

pub(in crate::plugin) fn update(
    board: Option<Res<Board>>,
    main: Res<Main>,
    fields: Query<(Entity, &Field)>,
    agents: Query<(&Destination, &Tile, AgentField), With<Agent>>,
    mut searches: ResMut<DestinationFields>,
    mut pathfinders: ResMut<Pathfinders>,
    mut updates: ResMut<FieldUpdates>,
    mut work: ResMut<Work>,
) {
    let Some(board) = board.filter(|_| !agents.is_empty()) else {
        (*searches, work.searches) = default();
        return;
    };
    searches.learn_movements(&fields);
    searches.searches.iter_mut().for_each(|search| search.cells.clear());
    for (&destination, tile, field) in &agents {
        let key = field.or(main.entity).and_then(|field| searches.key(field, destination));
        if let (Some(key), Some(cell)) = (key, board.grid().cell(tile.0)) {
            searches.enlist(key, cell);
        }
    }
    if searches.searches.extract_if(.., |search| search.cells.is_empty()).count() > 0 {
        searches.index();
    }
    work.searches = searches.searches.len();

    let mut unsettled: Vec<_> = searches.searches.iter_mut().collect();
    while !unsettled.is_empty() {
        let fields = unsettled.iter_mut().map(|search| (&mut search.field, Influences::default()));
        let stale: Vec<_> =
            fields.filter(|(field, none)| !field.is_current(&board, *none)).collect();
        updates.0 += stale.len() as u64;
        update_in_parallel(&board, stale, &mut work);
        unsettled.retain_mut(|search| search.grow(&board, &mut pathfinders));
    }
}
