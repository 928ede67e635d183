use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use crate::field::{Field, Movement};

/// Marks the [`Field`] that goals and agents use unless they name another.
///
/// There is always exactly one. If it is despawned, the plugin spawns another; if the game spawns
/// one, as loading a scene may, that takes the place of the old.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// fn report(field: Single<&Field, With<MainField>>, agents: Query<&Tile, With<Agent>>) {
///     for tile in &agents {
///         info!("{:?} to go", field.distance(tile.0));
///     }
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[require(Field)]
#[component(on_add = replace_main)]
#[expect(clippy::exhaustive_structs, reason = "a marker has no contents")]
#[type_path = "bevy_gridflow::plugin::fields::main_field"]
pub struct MainField;

#[derive(Resource)]
pub(in crate::plugin) struct Main {
    pub(in crate::plugin) entity: Entity,
    /// What the plugin was given, for a main field that has to be spawned again.
    movement: Movement,
}

pub(in crate::plugin) fn spawn(world: &mut World, movement: Movement) {
    let entity =
        world.spawn((Name::new("Main field"), Field::new(movement.clone()), MainField)).id();
    world.insert_resource(Main { entity, movement });
}

/// The main field, spawned again if need be. `None` without the plugin.
pub(in crate::plugin) fn ensure(world: &mut World) -> Option<Entity> {
    let main = world.get_resource::<Main>()?;
    if !world
        .get_entity(main.entity)
        .is_ok_and(|main| main.contains::<Field>() && main.contains::<MainField>())
    {
        spawn(world, main.movement.clone());
    }
    world.get_resource::<Main>().map(|main| main.entity)
}

fn replace_main(mut world: DeferredWorld, context: HookContext) {
    let Some(mut main) = world.get_resource_mut::<Main>() else { return };
    let old = std::mem::replace(&mut main.entity, context.entity);
    if old != context.entity && world.get::<MainField>(old).is_some() {
        world.commands().entity(old).try_despawn();
    }
}
