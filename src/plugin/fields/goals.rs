//! Finding each field's goals among the entities.

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        query::QueryData,
        system::SystemParam,
    },
    prelude::*,
};

use super::relations::GoalField;
use crate::{
    board::{Obstacle, grid::Grid},
    field::{Field, Goal, PlacedGoal, Reach},
    plugin::{
        FieldLost, GoalOf, Job, SameGoalsAs, SpawnOrder, Tile, agents::sizes::Footprints,
        entity_list::EntityList,
    },
    sort,
};

/// The jobs and exclusive goals that are taken, and so lead nobody else. It is made afresh from what
/// agents remember, so that a saved game need not hold it.
#[derive(Resource, Default, PartialEq)]
pub(in crate::plugin) struct Holdings {
    pub(in crate::plugin) taken: EntityHashSet,
    pub(in crate::plugin) by_agent: EntityHashMap<HeldGoal>,
    pub(in crate::plugin) fields_with_taken: EntityHashSet,
    /// Agents that have come to remember a goal since this was made.
    pub(in crate::plugin) new_holders: Vec<Entity>,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::plugin) struct HeldGoal {
    pub(in crate::plugin) entity: Entity,
    pub(in crate::plugin) reach: Reach,
}

#[derive(QueryData)]
pub(in crate::plugin) struct GoalEntity {
    pub(in crate::plugin) entity: Entity,
    pub(in crate::plugin) goal: &'static Goal,
    pub(in crate::plugin) tile: &'static Tile,
    pub(in crate::plugin) order: &'static SpawnOrder,
    pub(in crate::plugin) field: GoalField,
}

#[derive(SystemParam)]
pub(in crate::plugin) struct Goals<'w, 's> {
    /// A job is handed to one agent, and leads no field.
    goals: Query<'w, 's, GoalEntity, Without<Job>>,
    changed: Query<
        'w,
        's,
        (),
        (
            With<Goal>,
            Without<Job>,
            Or<(
                Changed<Goal>,
                Changed<SpawnOrder>,
                Changed<Tile>,
                Changed<GoalOf>,
                Changed<Obstacle>,
                Changed<FieldLost>,
            )>,
        ),
    >,
    placed: Query<'w, 's, Entity, (With<Goal>, With<Tile>, Without<Job>)>,
    fields: Query<'w, 's, Entity, With<Field>>,
    named: Query<'w, 's, Entity, (With<Goal>, With<GoalOf>)>,
    lost: Query<'w, 's, Entity, (With<Goal>, With<FieldLost>)>,
    wide: Query<'w, 's, Entity, (With<Goal>, With<Obstacle>)>,
    borrowers: Query<'w, 's, (Entity, Ref<'static, SameGoalsAs>)>,
    footprints: Footprints<'w, 's>,
    holdings: Res<'w, Holdings>,
    lists: Local<'s, [EntityList; 6]>,
    grid: Local<'s, Grid>,
}

impl Goals<'_, '_> {
    /// Whether any field's goals may have changed since this was last asked.
    pub(in crate::plugin) fn have_changed(&mut self, grid: Grid) -> bool {
        let lists = &mut *self.lists;
        let differences = [
            lists[0].refresh(self.placed.iter()),
            lists[1].refresh(self.named.iter()),
            lists[2].refresh(self.lost.iter()),
            lists[3].refresh(self.wide.iter()),
            lists[4].refresh(self.borrowers.iter().map(|(entity, _)| entity)),
            lists[5].refresh(self.fields.iter()),
            std::mem::replace(&mut *self.grid, grid) != grid,
        ];
        differences.contains(&true)
            || self.holdings.is_changed()
            || self.borrowers.iter().any(|(_, borrowed)| borrowed.is_changed())
            || !self.changed.is_empty()
    }

    /// The goals of each field that has any, in the order that they were spawned.
    pub(in crate::plugin) fn by_field(
        &self,
        main: Entity,
        grid: Grid,
    ) -> EntityHashMap<Vec<PlacedGoal>> {
        let is_free = |goal: &GoalEntityItem| !self.holdings.taken.contains(&goal.entity);
        let mut goals: Vec<_> = self.goals.iter().filter(is_free).collect();
        sort::by_key(&mut goals, |goal| [goal.order.rank()]);

        let mut lists = EntityHashMap::<Vec<_>>::new();
        for goal in goals {
            let Some(field) = goal.field.or(main) else { continue };
            let borrowers =
                self.borrowers.iter().filter(|(_, borrowed)| borrowed.source_or(main) == field);
            for field in borrowers
                .map(|(borrower, _)| borrower)
                .filter(|&other| other != field)
                .chain([field])
            {
                lists.entry(field).or_default().extend(self.placed(&goal, grid));
            }
        }
        lists
    }

    /// The goal on each of its tiles. One that has a single tile is there, on the board or not.
    fn placed(&self, goal: &GoalEntityItem, grid: Grid) -> impl Iterator<Item = PlacedGoal> {
        let area = self.footprints.of(goal.entity).filter(|area| area.min != area.max);
        let alone = area.is_none().then_some(goal.tile.0);
        let tiles = area.into_iter().flat_map(move |area| grid.tiles_in(area)).chain(alone);
        tiles.map(|tile| goal.goal.at(tile).of(goal.entity))
    }
}
