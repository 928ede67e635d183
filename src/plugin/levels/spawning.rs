//! Making the world match the active level.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{ActiveLevel, FromLevel, active::Authored};
use crate::{
    field::Field,
    level::LevelField,
    plugin::{Agent, Follows, GoalOf, MainField, Solid, Tile, fields::main_field},
};

pub(super) fn despawn(world: &mut World, entities: impl IntoIterator<Item = Entity>) {
    for entity in entities {
        world.try_despawn(entity).ok();
    }
}

pub(super) fn restore(world: &mut World, original: &Authored<LevelField>) {
    if let Some(mut field) = original.entity.and_then(|entity| world.get_mut::<Field>(entity)) {
        configure(&mut field, &original.part);
    }
}

fn configure(field: &mut Field, settings: &LevelField) {
    field.set_movement(settings.movement().clone());
    field.set_max_distance(settings.max_distance());
}

pub(crate) fn spawn_pending(world: &mut World) {
    if !world.get_resource::<ActiveLevel>().is_some_and(|level| level.pending) {
        return;
    }
    // A copy, so that the game's observers find the resource in place while entities are spawned.
    let mut level = world.resource::<ActiveLevel>().clone();
    level.pending = false;
    world.resource_mut::<ActiveLevel>().pending = false;
    despawn(world, level.unwanted.drain(..));
    let mut fields = NamedFields::find(world);
    set_fields(world, &mut level, &mut fields);

    for goal in level.goals.iter_mut().filter(|goal| goal.entity.is_none()) {
        let field = goal.part.field().map(|name| fields.get_or_spawn(world, name));
        let mut entity = spawn_named(world, goal.part.name());
        if let Some(field) = field {
            entity.insert(GoalOf(field));
        }
        goal.entity =
            Some(entity.insert((goal.part.goal(), Tile(goal.part.tile()), FromLevel)).id());
    }
    for Authored { part: start, entity } in
        level.starts.iter_mut().filter(|start| start.entity.is_none())
    {
        let field = start.field().map(|name| Follows(fields.get_or_spawn(world, name)));
        let agent = Agent::default().with_period(start.period());
        let agent = if start.despawns_on_arrival() { agent.despawn_on_arrival() } else { agent };
        let (mut new, parts) =
            (spawn_named(world, start.name()), (agent, Tile(start.tile()), FromLevel));
        if let Some(field) = field {
            new.insert(field);
        }
        if start.is_solid() {
            new.insert((parts, Solid::default()));
        } else {
            new.insert(parts);
        }
        *entity = Some(new.id());
    }
    world.insert_resource(level);
}

/// What makes it an agent or a goal is inserted last, so that an observer of that sees the rest.
fn spawn_named<'w>(world: &'w mut World, name: Option<&str>) -> EntityWorldMut<'w> {
    match name {
        Some(name) => world.spawn(Name::new(name.to_owned())),
        None => world.spawn_empty(),
    }
}

fn set_fields(world: &mut World, level: &mut ActiveLevel, fields: &mut NamedFields) {
    let is_set = |name: Option<&str>| level.fields.iter().any(|field| field.part.name() == name);
    for original in level.overridden.extract_if(.., |original| !is_set(original.part.name())) {
        restore(world, &original);
        let name = original.part.name();
        let is_named = level.goals.iter().any(|goal| goal.part.field() == name)
            || level.starts.iter().any(|start| start.part.field() == name);
        let unused =
            original.entity.filter(|&field| !is_named && world.get::<FromLevel>(field).is_some());
        despawn(world, unused);
    }
    for Authored { part: settings, entity } in
        level.fields.iter_mut().filter(|field| field.entity.is_none())
    {
        *entity = settings
            .name()
            .map(|name| fields.get_or_spawn(world, name))
            .or(main_field::ensure(world));
        let Some(mut field) = entity.and_then(|entity| world.get_mut::<Field>(entity)) else {
            continue;
        };
        if level.overridden.iter().all(|original| original.entity != *entity) {
            let original =
                LevelField::new(settings.name().map(Into::into), field.movement().clone());
            level.overridden.push(Authored {
                part: original.with_max_distance(field.max_distance()),
                entity: *entity,
            });
        }
        configure(&mut field, settings);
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
