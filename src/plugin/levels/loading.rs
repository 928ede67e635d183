//! Replacing one level with another.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::{
    ActiveLevel, FromLevel, LevelLoaded, LevelSource,
    active::Authored,
    spawning::{NamedFields, despawn, restore},
};
use crate::{
    board::{Board, Terrain, Terrains},
    field::{Field, Movement},
    level::{Level, LevelError, LevelField},
    plugin::{fields::main_field, update::update_fields},
};

/// Loads `level`, which came from `source` if from any. If it fails, nothing has changed.
pub(crate) fn load(
    world: &mut World,
    level: &Level,
    source: Option<LevelSource>,
) -> Result<(), LevelError> {
    let before = terrains_of_game(world);
    let mut terrains = before.clone();
    let (listed, level) = (level.terrains(), level.adapted_to(&mut terrains)?);
    clear(world);
    let is_unknown = |&terrain: &Terrain| {
        terrains.name(terrain).and_then(|name| listed.named(name)).is_none()
            && level.board().terrains_in_use().all(|used| used != terrain)
    };
    let unknown: Vec<_> = Terrain::game_defined().filter(is_unknown).collect();
    let named = NamedFields::find(world);
    let fields = level.fields().iter().map(|field| {
        let own = field.name().map_or(main_field::ensure(world), |name| named.get(name));
        let own = own.and_then(|own| world.get::<Field>(own));
        match own {
            Some(own) => keeping_costs(field, own.movement(), &unknown),
            None => field.clone(),
        }
    });
    let fields = fields.map(Authored::new).collect();
    let is_new = |&terrain: &Terrain| before.name(terrain).is_none();
    let own_terrains =
        terrains.iter().filter(is_new).filter_map(|it| terrains.name(it)).map(Into::into).collect();
    if let Some(source) = source {
        world.insert_resource(source);
    }
    world.insert_resource(ActiveLevel {
        starts: level.starts().iter().cloned().map(Authored::new).collect(),
        goals: level.goals().iter().cloned().map(Authored::new).collect(),
        fields,
        obstacles: level.obstacles().iter().cloned().map(Authored::new).collect(),
        reading: level.reading.clone(),
        own_terrains,
        pending: true,
        ..default()
    });
    level.notes().iter().for_each(|note| warn!("{note}"));
    world.insert_resource(terrains);
    world.insert_resource(level.into_board());
    update_fields(world);
    world.trigger(LevelLoaded);
    world.flush();
    Ok(())
}

/// `field` with the game's costs for the terrains that its level knows nothing of, such as towers.
fn keeping_costs(field: &LevelField, game: &Movement, unknown: &[Terrain]) -> LevelField {
    let unpriced = unknown.iter().filter(|&&terrain| field.movement().cost(terrain) == Some(1));
    let movement =
        unpriced.fold(field.movement().clone(), |movement, &terrain| match game.cost(terrain) {
            Some(cost) => movement.with_cost(terrain, cost),
            None => movement.with_impassable(terrain),
        });
    LevelField::new(field.name().map(Into::into), movement).with_max_distance(field.max_distance())
}

pub(crate) fn unload(world: &mut World) {
    clear(world);
    world.remove_resource::<Board>();
}

fn terrains_of_game(world: &World) -> Terrains {
    let mut terrains = world.get_resource::<Terrains>().cloned().unwrap_or_default();
    for name in world.get_resource::<ActiveLevel>().iter().flat_map(|level| &level.own_terrains) {
        if let Some(terrain) = terrains.named(name) {
            terrains.remove(terrain);
        }
    }
    terrains
}

/// Undoes all that the active level did, but for the board.
fn clear(world: &mut World) {
    world.insert_resource(terrains_of_game(world));
    world.remove_resource::<LevelSource>();
    let level = std::mem::take(&mut *world.get_resource_or_init::<ActiveLevel>());
    level.overridden.iter().for_each(|original| restore(world, original));
    let spawned: Vec<_> =
        world.query_filtered::<Entity, (With<FromLevel>, Allow<Disabled>)>().iter(world).collect();
    despawn(world, spawned);
}

pub(super) fn load_when_ready(world: &mut World) {
    let Some(source) = world
        .get_resource::<LevelSource>()
        .filter(|source| source.stale && !(source.held && source.loaded))
    else {
        return;
    };
    let assets = world.get_resource::<Assets<Level>>();
    let Some(level) = assets.and_then(|assets| assets.get(&source.handle)).cloned() else { return };
    let mut source = world.resource_mut::<LevelSource>();
    source.skip_reload();
    source.error = None;
    let source = source.clone();
    if let Err(error) = load(world, &level, Some(source)) {
        error!("{error}");
        world.resource_mut::<LevelSource>().error = Some(error.to_string());
    }
}
