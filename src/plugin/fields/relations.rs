//! How agents and goals name their fields.

use bevy::{
    ecs::{entity::EntityHashSet, lifecycle::HookContext, query::QueryData, world::DeferredWorld},
    prelude::*,
};

use crate::{field::Movement, plugin::agents::orders};

/// Makes an [`Agent`](crate::plugin::Agent) follow the [`Field`](crate::field::Field) on this entity, in
/// place of the main one. Insert it again to switch fields, and remove it to go back.
///
/// Inserting the same again changes nothing on the way, and after arrival is a new trip.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// # fn setup(mut commands: Commands) {
/// let to_water = commands.spawn(Field::new(Movement::eight_way())).id();
/// commands.spawn((Goal::default(), GoalOf(to_water), Tile::new(9, 4)));
/// commands.spawn((Agent::default(), Follows(to_water), Tile::new(1, 1)));
/// # }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[relationship(relationship_target = FieldAgents, allow_self_referential)]
#[component(on_insert = join_field, on_discard = leave_field, on_remove = orders::on_remove)]
#[expect(clippy::exhaustive_structs, reason = "a relationship is its target and nothing else")]
#[type_path = "bevy_gridflow::plugin::fields::relations"]
pub struct Follows(pub Entity);

/// The agents that name this field with [`Follows`].
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[relationship_target(relationship = Follows)]
#[type_path = "bevy_gridflow::plugin::fields::relations"]
pub struct FieldAgents(EntityHashSet);

/// Makes a [`Goal`](crate::field::Goal) one of the [`Field`](crate::field::Field) on this entity,
/// in place of the main one.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[relationship(relationship_target = FieldGoals, allow_self_referential)]
#[component(on_insert = change_goal_field, on_discard = change_goal_field)]
#[expect(clippy::exhaustive_structs, reason = "a relationship is its target and nothing else")]
#[type_path = "bevy_gridflow::plugin::fields::relations"]
pub struct GoalOf(pub Entity);

/// The goals that name this field with [`GoalOf`].
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[relationship_target(relationship = GoalOf)]
#[type_path = "bevy_gridflow::plugin::fields::relations"]
pub struct FieldGoals(EntityHashSet);

/// Makes a field lead to the goals of another as well as its own, as when flyers and walkers
/// attack one base. Goals that the other only borrows in this way are not passed on.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_gridflow::plugin::fields::relations"]
pub struct SameGoalsAs {
    #[entities]
    field: Option<Entity>,
}

impl SameGoalsAs {
    /// The goals of the main field.
    pub const MAIN: Self = Self { field: None };

    /// The goals of the field on `field`.
    pub const fn new(field: Entity) -> Self {
        Self { field: Some(field) }
    }

    /// The field whose goals it leads to. `None` is the main field.
    pub fn source(self) -> Option<Entity> {
        self.field
    }

    pub(in crate::plugin) fn source_or(self, main: Entity) -> Entity {
        self.field.unwrap_or(main)
    }
}

/// Put on an agent or a goal whose field was despawned, so that it does not fall to the main field.
///
/// Such an agent has no route, and such a goal leads nobody. Give it another field, or remove this
/// to hand it to the main one.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_gridflow::plugin::fields::relations"]
pub struct FieldLost {
    as_agent: bool,
    as_goal: bool,
}

fn join_field(mut world: DeferredWorld, context: HookContext) {
    change_agent_field(&mut world, context.entity);
    orders::on_insert::<Follows>(world, context);
}

fn leave_field(mut world: DeferredWorld, context: HookContext) {
    change_agent_field(&mut world, context.entity);
    orders::on_discard::<Follows>(world, context);
}

fn change_agent_field(world: &mut DeferredWorld, agent: Entity) {
    if let Some(&Follows(field)) = world.get(agent) {
        note_loss(world, agent, field, |lost| &mut lost.as_agent);
    }
}

fn change_goal_field(mut world: DeferredWorld, context: HookContext) {
    if let Some(&GoalOf(field)) = world.get(context.entity) {
        note_loss(&mut world, context.entity, field, |lost| &mut lost.as_goal);
    }
}

/// Bevy removes a relationship both when the game asks and when its target is despawned.
fn note_loss(
    world: &mut DeferredWorld,
    entity: Entity,
    field: Entity,
    role: fn(&mut FieldLost) -> &mut bool,
) {
    let before = world.get::<FieldLost>(entity).copied().unwrap_or_default();
    let mut lost = before;
    *role(&mut lost) = world.get_entity(field).is_err();
    if lost == FieldLost::default() && lost != before {
        world.commands().entity(entity).try_remove::<FieldLost>();
    } else if lost != before {
        world.commands().entity(entity).try_insert(lost);
    }
}

/// Which field an agent follows, and how it moves if not as that does.
#[derive(QueryData)]
pub(in crate::plugin) struct AgentField {
    pub(in crate::plugin) agent: Entity,
    pub(in crate::plugin) movement: Option<&'static Movement>,
    follows: Option<&'static Follows>,
    lost: Option<&'static FieldLost>,
}

impl AgentFieldItem<'_, '_> {
    #[inline]
    pub(in crate::plugin) fn or(&self, main: Entity) -> Option<Entity> {
        let unnamed = || self.lost.is_none_or(|lost| !lost.as_agent).then_some(main);
        self.follows.map(|follows| follows.0).or_else(unnamed)
    }
}

/// Which field a goal is one of.
#[derive(QueryData)]
pub(in crate::plugin) struct GoalField {
    goal_of: Option<&'static GoalOf>,
    lost: Option<&'static FieldLost>,
}

impl GoalFieldItem<'_, '_> {
    pub(in crate::plugin) fn or(&self, main: Entity) -> Option<Entity> {
        let unnamed = || self.lost.is_none_or(|lost| !lost.as_goal).then_some(main);
        self.goal_of.map(|goal_of| goal_of.0).or_else(unnamed)
    }
}
