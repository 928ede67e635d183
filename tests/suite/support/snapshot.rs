//! Copying what the manual says to save, and putting it back.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_gridflow::{
    plugin::{Chase, Job, SolidGroups, SpawnOrder, Worker},
    prelude::*,
};

/// Writes one saved component to an entity, or takes away one that was not there.
type Part = Box<dyn Fn(&mut EntityWorldMut, &mut EntityHashMap<Entity>)>;

pub struct Snapshot {
    board: Board,
    turns: Turns,
    crowding: Vec<(Entity, AvoidCrowds)>,
    entities: Vec<(Entity, Vec<Part>)>,
}

fn part<C: Component + Clone>(entity: EntityRef) -> Part {
    let saved = entity.get::<C>().cloned();
    Box::new(move |entity, new_ids| match saved.clone() {
        Some(mut component) => {
            C::map_entities(&mut component, new_ids);
            entity.insert(component);
        }
        None => _ = entity.remove::<C>(),
    })
}

/// As [`part`], through a `Mut` where the entity has the component.
fn mutable_part<C: Component<Mutability = bevy::ecs::component::Mutable> + Clone>(
    entity: EntityRef,
) -> Part {
    let (saved, insert) = (entity.get::<C>().cloned(), part::<C>(entity));
    Box::new(move |entity, new_ids| match saved.clone().zip(entity.get_mut::<C>()) {
        Some((saved, mut present)) => *present = saved,
        None => insert(entity, new_ids),
    })
}

impl Snapshot {
    pub fn of(world: &mut World) -> Self {
        let parts = [
            mutable_part::<Agent>,
            mutable_part::<AgentState>,
            mutable_part::<Tile>,
            mutable_part::<SpawnOrder>,
            mutable_part::<Solid>,
            mutable_part::<SolidGroups>,
            mutable_part::<AgentSpeed>,
            mutable_part::<FreeMover>,
            mutable_part::<Goal>,
            mutable_part::<Obstacle>,
            mutable_part::<Movement>,
            mutable_part::<Worker>,
            part::<Job>,
            part::<Destination>,
            part::<Chase>,
            part::<FollowRoute>,
            part::<Follows>,
            part::<GoalOf>,
        ];
        let mut placed = world.query_filtered::<EntityRef, With<Tile>>();
        let mut fields = world.query::<(Entity, &AvoidCrowds)>();
        Self {
            board: world.resource::<Board>().clone(),
            turns: world.resource::<Turns>().clone(),
            crowding: fields
                .iter(world)
                .map(|(field, crowding)| (field, crowding.clone()))
                .collect(),
            entities: placed
                .iter(world)
                .map(|it| (it.id(), parts.map(|part| part(it)).into()))
                .collect(),
        }
    }

    /// Writes it all back in a random order: in place, or with `anew` to new entities. Returns the
    /// entities that stand for the saved ones.
    pub fn restore(
        &self,
        world: &mut World,
        anew: bool,
        rng: &mut fastrand::Rng,
    ) -> EntityHashMap<Entity> {
        let mut placed = world.query_filtered::<Entity, With<Tile>>();
        for entity in placed.iter(world).collect::<Vec<_>>() {
            if anew || self.entities.iter().all(|&(saved, _)| saved != entity) {
                world.despawn(entity);
            }
        }

        let mut new_ids = EntityHashMap::new();
        let mut writes = vec![None];
        for (saved, parts) in &self.entities {
            let entity =
                if world.get_entity(*saved).is_ok() { *saved } else { world.spawn_empty().id() };
            new_ids.insert(*saved, entity);
            writes.extend(parts.iter().map(|part| Some((entity, part))));
        }

        rng.shuffle(&mut writes);
        for write in writes {
            if let Some((entity, part)) = write {
                part(&mut world.entity_mut(entity), &mut new_ids);
            } else {
                world.insert_resource(self.board.clone());
                world.insert_resource(self.turns.clone());
                world.insert_batch(self.crowding.clone());
            }
        }
        world.update_fields();
        new_ids
    }
}
