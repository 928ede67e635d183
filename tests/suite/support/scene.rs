//! Saving and loading through Bevy's own serialisation, as the manual says to.

use bevy::{
    asset::{AssetPath, LoadFromPath},
    ecs::entity::EntityHashMap,
    prelude::*,
    world_serialization::serde::WorldDeserializer,
};
use bevy_gridflow::prelude::*;
use serde::de::DeserializeSeed;

struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(
        &mut self,
        _: std::any::TypeId,
        path: AssetPath<'static>,
    ) -> UntypedHandle {
        panic!("the save names {path}")
    }
}

pub fn save(world: &mut World) -> String {
    let mut saved = world.query_filtered::<Entity, Or<(With<Tile>, With<Field>)>>();
    let types = world.resource::<AppTypeRegistry>().read();
    let scene = DynamicWorldBuilder::from_world(world, &types)
        .allow_resource::<Board>()
        .allow_resource::<Terrains>()
        .allow_resource::<Turns>()
        .allow_resource::<ActiveLevel>()
        .allow_resource::<SearchBudget>()
        .extract_resources()
        .extract_entities(saved.iter(world));
    scene.build().serialize(&types).unwrap()
}

/// Returns the entities that stand for the saved ones.
pub fn load(world: &mut World, text: &str) -> EntityHashMap<Entity> {
    let types = world.resource::<AppTypeRegistry>().clone();
    let reader = WorldDeserializer { type_registry: &types.read(), load_from_path: &mut NoAssets };
    let scene = reader.deserialize(&mut ron::Deserializer::from_str(text).unwrap()).unwrap();
    let mut new_ids = default();
    scene.write_to_world(world, &mut new_ids).unwrap();
    new_ids
}
