//! Setting, adding, renaming and deleting the level's fields.

use bevy::prelude::*;

use super::{
    change::{Change, Part},
    placed,
    state::{EditorState, unused_field_name},
};
use crate::{
    field::{Field, Movement},
    level::LevelField,
    plugin::{ActiveLevel, FromLevel, GridflowCommands, MainField},
    view::BoardView,
};

/// The name of `field` if the level made it, and so can rename or delete it.
pub(super) fn name_in_level(world: &World, field: Entity) -> Option<&str> {
    let field = world.get_entity(field).ok()?;
    let is_of_level = field.contains::<FromLevel>() && !field.contains::<MainField>();
    field.get::<Name>().filter(|_| is_of_level).map(Name::as_str)
}

fn named(world: &mut World, name: &str) -> Option<Entity> {
    let mut fields = world.query_filtered::<(Entity, &Name), (With<Field>, Without<MainField>)>();
    fields.iter(world).find(|(_, other)| other.as_str() == name).map(|(entity, _)| entity)
}

/// The settings that the level has under `name`, and their place among its fields.
fn settings(world: &World, name: Option<&str>) -> Option<(usize, LevelField)> {
    let mut fields = world.get_resource::<ActiveLevel>()?.fields().enumerate();
    fields.find(|(_, field)| field.name() == name).map(|(index, field)| (index, field.clone()))
}

fn part(index: usize, field: LevelField) -> Part {
    Part::Field { index, field: Box::new(field) }
}

impl EditorState {
    pub(super) fn set_field(&mut self, world: &mut World, field: LevelField) {
        match settings(world, field.name()) {
            Some((_, old)) if old == field => {}
            Some((index, old)) => self.history.replace(world, part(index, old), part(index, field)),
            None => self.history.apply(world, Change::add(part(usize::MAX, field))),
        }
    }

    /// Changes that of the field that is shown.
    pub(super) fn edit_movement(
        &mut self,
        world: &mut World,
        edit: impl FnOnce(Movement) -> Movement,
    ) {
        let name = self.field_name(world);
        let Some(field) = self.field(world).and_then(|field| world.get::<Field>(field)) else {
            return;
        };
        let edited = LevelField::new(name, edit(field.movement().clone()));
        self.set_field(world, edited.with_max_distance(field.max_distance()));
    }

    pub(super) fn add_field(&mut self, world: &mut World) {
        let name = unused_field_name(world);
        self.set_field(world, LevelField::new(Some(name.clone()), Movement::default()));
        show(world, &name);
    }

    /// Its goals and starts stay with it.
    pub(super) fn rename_field(&mut self, world: &mut World, field: Entity, name: &str) {
        let Some(old) = name_in_level(world, field).map(String::from) else { return };
        if name.is_empty() || name == old {
            return;
        }
        if name == "main" || named(world, name).is_some() {
            return self.files.fail(format!("Not renamed: another field is called “{name}”"));
        }

        let is_shown = self.field(world) == Some(field);
        let new = || Some(name.to_owned());
        for placed in placed::of_field(world, &old) {
            let renamed = match placed.part.clone() {
                Part::Start { index, start } => {
                    Part::Start { index, start: start.with_field(new()) }
                }
                Part::Goal { index, goal } => Part::Goal { index, goal: goal.with_field(new()) },
                _ => continue,
            };
            self.history.replace(world, placed.part, renamed);
        }
        let (index, was) = settings(world, Some(&old))
            .unwrap_or((usize::MAX, LevelField::new(None, Movement::default())));
        self.remove_field(world, field, &old);
        let renamed = LevelField::new(new(), was.movement().clone());
        self.history
            .apply(world, Change::add(part(index, renamed.with_max_distance(was.max_distance()))));
        if is_shown {
            show(world, name);
        }
    }

    /// Its goals and starts go with it.
    pub(super) fn delete_field(&mut self, world: &mut World, field: Entity) {
        let Some(name) = name_in_level(world, field).map(String::from) else { return };
        self.telling_losses(world, |state, world| {
            for placed in placed::of_field(world, &name).into_iter().rev() {
                placed.delete(&mut state.history, world);
            }
            state.remove_field(world, field, &name);
        });
    }

    fn remove_field(&mut self, world: &mut World, field: Entity, name: &str) {
        // One that only goals and starts have named has no settings, whose removal would despawn it.
        let part = settings(world, Some(name))
            .map_or(Part::Entity(field), |(index, old)| part(index, old));
        self.history.apply(world, Change::remove(part));
    }
}

fn show(world: &mut World, name: &str) {
    world.update_fields();
    let field = named(world, name);
    world.get_resource_or_init::<BoardView>().field = field;
}
