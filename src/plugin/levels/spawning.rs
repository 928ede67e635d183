//! Making the world match the active level.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    ActiveLevel, FromLevel,
    active::{Authored, Made},
};
use crate::{
    field::Field,
    level::{LevelField, LevelGoal, LevelObstacle, LevelStart},
    plugin::{Agent, Follows, GoalOf, MainField, Solid, Tile, fields::main_field},
};

pub(super) fn despawn(world: &mut World, entities: impl IntoIterator<Item = Entity>) {
    for entity in entities {
        world.try_despawn(entity).ok();
    }
}

pub(super) fn restore(world: &mut World, original: &Authored<LevelField>) {
    if let Some(mut field) = original.entity.and_then(|Made(entity)| world.get_mut::<Field>(entity))
    {
        configure(&mut field, &original.part);
    }
}

fn configure(field: &mut Field, settings: &LevelField) {
    // A level knows nothing of cost layers.
    field.set_movement(settings.movement().clone().with_layers_of(field.movement()));
    field.set_max_distance(settings.max_distance());
}

/// The game's observers run as entities are spawned, and may edit the level or load another. So the
/// resource stays in place, is read afresh for each entity, and is never held across a spawn.
pub(crate) fn spawn_pending(world: &mut World) {
    /// Edits that observers make after this many passes wait for the next update.
    const MOST_PASSES: usize = 4;
    for _ in 0..MOST_PASSES {
        if !world.get_resource::<ActiveLevel>().is_some_and(|level| level.pending) {
            return;
        }
        level(world).pending = false;
        let unwanted = std::mem::take(&mut level(world).unwanted);
        despawn(world, unwanted.into_iter().map(|made| made.0));
        let mut fields = NamedFields::find(world);
        restore_fields(world);
        set_fields(world, &mut fields);
        spawn_each(world, |level| &mut level.obstacles, &mut fields, spawn_obstacle);
        spawn_each(world, |level| &mut level.goals, &mut fields, spawn_goal);
        spawn_each(world, |level| &mut level.starts, &mut fields, spawn_start);
    }
}

fn level(world: &mut World) -> Mut<'_, ActiveLevel> {
    world.get_resource_or_init()
}

/// Makes an entity for each part in `list` that has none.
fn spawn_each<T: Clone>(
    world: &mut World,
    list: fn(&mut ActiveLevel) -> &mut Vec<Authored<T>>,
    fields: &mut NamedFields,
    fill: fn(&mut World, Entity, &T, &mut NamedFields),
) {
    for index in 0..list(&mut level(world)).len() {
        let unmade = list(&mut level(world)).get(index).filter(|it| it.entity.is_none()).cloned();
        let Some(Authored { part, .. }) = unmade else { continue };
        let entity = world.spawn_empty().id();
        list(&mut level(world))[index].entity = Some(Made(entity));
        fill(world, entity, &part, fields);
    }
}

/// Does nothing to an entity that an observer has despawned.
fn insert(world: &mut World, entity: Entity, bundle: Option<impl Bundle>) {
    if let (Ok(mut entity), Some(bundle)) = (world.get_entity_mut(entity), bundle) {
        entity.insert(bundle);
    }
}

// What makes it a goal or an agent is inserted last, so that an observer of that sees the rest.
fn spawn_goal(world: &mut World, entity: Entity, goal: &LevelGoal, fields: &mut NamedFields) {
    let field = goal.field().map(|name| GoalOf(fields.get_or_spawn(world, name)));
    insert(world, entity, goal.name().map(|name| Name::new(name.to_owned())));
    insert(world, entity, field);
    insert(world, entity, Some((goal.goal(), Tile(goal.tile()), FromLevel)));
}

fn spawn_obstacle(world: &mut World, entity: Entity, placed: &LevelObstacle, _: &mut NamedFields) {
    insert(world, entity, placed.name().map(|name| Name::new(name.to_owned())));
    insert(world, entity, Some((placed.obstacle(), Tile(placed.tile()), FromLevel)));
}

fn spawn_start(world: &mut World, entity: Entity, start: &LevelStart, fields: &mut NamedFields) {
    let field = start.field().map(|name| Follows(fields.get_or_spawn(world, name)));
    insert(world, entity, start.name().map(|name| Name::new(name.to_owned())));
    insert(world, entity, field);
    let agent = Agent::default().with_period(start.period());
    let agent = if start.despawns_on_arrival() { agent.despawn_on_arrival() } else { agent };
    let agent = if start.arrives_after_glide() { agent.arrive_after_glide() } else { agent };
    let parts = (agent, Tile(start.tile()), FromLevel);
    match (start.is_solid().then(Solid::default), start.speed()) {
        (Some(solid), Some(speed)) => insert(world, entity, Some((parts, solid, speed))),
        (Some(solid), None) => insert(world, entity, Some((parts, solid))),
        (None, Some(speed)) => insert(world, entity, Some((parts, speed))),
        (None, None) => insert(world, entity, Some(parts)),
    }
}

/// Gives back their own settings to the fields that the level no longer sets.
fn restore_fields(world: &mut World) {
    let ActiveLevel { fields, overridden, goals, starts, .. } = &mut *level(world);
    let is_set = |name: Option<&str>| fields.iter().any(|field| field.part.name() == name);
    let is_named = |name: Option<&str>| {
        goals.iter().any(|goal| goal.part.field() == name)
            || starts.iter().any(|start| start.part.field() == name)
    };
    let released: Vec<_> = overridden
        .extract_if(.., |original| !is_set(original.part.name()))
        .map(|original| (is_named(original.part.name()), original))
        .collect();
    for (is_named, original) in released {
        restore(world, &original);
        let field = original.entity.map(|made| made.0);
        despawn(world, field.filter(|&field| !is_named && world.get::<FromLevel>(field).is_some()));
    }
}

fn set_fields(world: &mut World, fields: &mut NamedFields) {
    let unset: Vec<_> =
        level(world).fields.iter().filter(|it| it.entity.is_none()).cloned().collect();
    for Authored { part: settings, .. } in unset {
        let named = settings.name().map(|name| fields.get_or_spawn(world, name));
        let Some(entity) = named.or_else(|| main_field::ensure(world)) else { continue };
        let Some(mut field) = world.get_mut::<Field>(entity) else { continue };
        let original = LevelField::new(settings.name().map(Into::into), field.movement().clone())
            .with_max_distance(field.max_distance());
        configure(&mut field, &settings);
        let (level, entity) = (&mut *level(world), Some(Made(entity)));
        if level.overridden.iter().all(|original| original.entity != entity) {
            level.overridden.push(Authored { part: original, entity });
        }
        if let Some(authored) = level.fields.iter_mut().find(|it| it.part == settings) {
            authored.entity = entity;
        }
    }
}

pub(super) struct NamedFields(HashMap<String, Entity>);

impl NamedFields {
    pub(super) fn find(world: &mut World) -> Self {
        let mut named =
            world.query_filtered::<(Entity, &Name), (With<Field>, Without<MainField>)>();
        let mut fields = HashMap::new();
        for (entity, name) in named.iter(world) {
            if fields.insert(name.into(), entity).is_some() {
                warn_once!("two fields are named {name}, so a level may get either of them");
            }
        }
        Self(fields)
    }

    pub(super) fn get(&self, name: &str) -> Option<Entity> {
        self.0.get(name).copied()
    }

    fn get_or_spawn(&mut self, world: &mut World, name: &str) -> Entity {
        let spawn = || world.spawn((Field::default(), Name::new(name.to_owned()), FromLevel)).id();
        *self.0.entry_ref(name).or_insert_with(spawn)
    }
}
