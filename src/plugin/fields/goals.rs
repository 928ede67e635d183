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
    field::{Field, Goal, PlacedGoal},
    plugin::{FieldLost, GoalOf, SameGoalsAs, SpawnOrder, Tile, entity_list::EntityList},
};

/// Who holds each exclusive goal. It is made afresh from what solid agents remember,
/// so that a saved game need not hold it.
#[derive(Resource, Default, PartialEq)]
pub(in crate::plugin) struct Claims {
    pub(in crate::plugin) taken_goals: EntityHashSet,
    pub(in crate::plugin) goal_of_holder: EntityHashMap<Entity>,
}

impl Claims {
    pub(in crate::plugin) fn is_taken(&self, goal: Entity) -> bool {
        self.taken_goals.contains(&goal)
    }

    /// The exclusive goal that `agent` holds.
    #[inline]
    pub(in crate::plugin) fn held_by(&self, agent: Entity) -> Option<Entity> {
        self.goal_of_holder.get(&agent).copied()
    }
}

/// Who has each job. It too is made afresh from what agents remember.
#[derive(Resource, Default, PartialEq)]
pub(in crate::plugin) struct Assignments {
    pub(in crate::plugin) taken_jobs: EntityHashSet,
    pub(in crate::plugin) job_of_agent: EntityHashMap<Entity>,
}

impl Assignments {
    pub(in crate::plugin) fn job_of(&self, agent: Entity) -> Option<Entity> {
        self.job_of_agent.get(&agent).copied()
    }
}

#[derive(QueryData)]
pub(in crate::plugin) struct GoalEntity {
    pub(in crate::plugin) entity: Entity,
    pub(in crate::plugin) goal: &'static Goal,
    pub(in crate::plugin) tile: &'static Tile,
    pub(in crate::plugin) order: &'static SpawnOrder,
    pub(in crate::plugin) field: GoalField,
    obstacle: Option<&'static Obstacle>,
}

impl GoalEntityItem<'_, '_> {
    /// The goal on each of its tiles. Without a footprint that is one, on the board or not.
    pub(in crate::plugin) fn placed(&self, grid: Grid) -> impl Iterator<Item = PlacedGoal> {
        let footprint = self.obstacle.map(|obstacle| grid.tiles_in(obstacle.area(self.tile.0)));
        let alone = footprint.is_none().then_some(self.tile.0);
        footprint.into_iter().flatten().chain(alone).map(|tile| self.goal.at(tile).of(self.entity))
    }
}

#[derive(SystemParam)]
pub(in crate::plugin) struct Goals<'w, 's> {
    goals: Query<'w, 's, GoalEntity>,
    changed: Query<
        'w,
        's,
        (),
        (
            With<Goal>,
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
    placed: Query<'w, 's, Entity, (With<Goal>, With<Tile>)>,
    fields: Query<'w, 's, Entity, With<Field>>,
    named: Query<'w, 's, Entity, (With<Goal>, With<GoalOf>)>,
    lost: Query<'w, 's, Entity, (With<Goal>, With<FieldLost>)>,
    wide: Query<'w, 's, Entity, (With<Goal>, With<Obstacle>)>,
    borrowers: Query<'w, 's, (Entity, Ref<'static, SameGoalsAs>)>,
    claims: Res<'w, Claims>,
    assignments: Res<'w, Assignments>,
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
            || self.claims.is_changed()
            || self.assignments.is_changed()
            || self.borrowers.iter().any(|(_, borrowed)| borrowed.is_changed())
            || !self.changed.is_empty()
    }

    /// The goals of each field that has any, in the order that they were spawned.
    pub(in crate::plugin) fn by_field(
        &self,
        main: Entity,
        grid: Grid,
    ) -> EntityHashMap<Vec<PlacedGoal>> {
        let is_taken =
            |goal| self.claims.is_taken(goal) || self.assignments.taken_jobs.contains(&goal);
        let mut goals: Vec<_> = self.goals.iter().filter(|goal| !is_taken(goal.entity)).collect();
        goals.sort_by_key(|goal| goal.order);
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
                lists.entry(field).or_default().extend(goal.placed(grid));
            }
        }
        lists
    }
}
