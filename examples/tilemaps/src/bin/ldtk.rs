//! bevy_ecs_ldtk draws a world of two levels, and agents walk it as one board. Save
//! `assets/crypt.ldtk` in LDtk to reroute them.

use bevy::prelude::*;
use bevy_ecs_ldtk::{
    LdtkPlugin, LdtkSettings, LdtkWorldBundle, LevelSelection, LevelSpawnBehavior,
};
use bevy_gridflow::{
    level::{Legend, LevelReader, Meaning},
    prelude::*,
};
use bevy_gridflow_tilemaps::{DrawnMap, filling_the_window};

const PROJECT: &str = "crypt.ldtk";

fn main() -> AppExit {
    let level_spawn_behavior =
        LevelSpawnBehavior::UseWorldTranslation { load_level_neighbors: true };
    App::new()
        .add_plugins((bevy_gridflow_tilemaps::plugin, LdtkPlugin))
        .insert_resource(LdtkSettings { level_spawn_behavior, ..default() })
        .insert_resource(LevelSelection::index(0))
        .add_systems(Startup, load_project)
        .run()
}

fn load_project(assets: Res<AssetServer>, mut commands: Commands) {
    let ldtk_handle = assets.load(PROJECT).into();
    commands.spawn((
        DrawnMap,
        LdtkWorldBundle { ldtk_handle, transform: filling_the_window(), ..default() },
    ));
    // The value called `walls` needs no entry.
    let legend = Legend::default()
        .with("lava", Meaning::Terrain(Terrain::WALL))
        .with("rubble", Meaning::Terrain(Terrain::rough(4)))
        .with("stairs", Meaning::Terrain(Terrain::FLOOR))
        .with("chest", Meaning::Terrain(Terrain::FLOOR))
        .with("Entrance", Meaning::Start)
        .with("Treasure", Meaning::Goal);
    let reader = LevelReader::default().with_legend(legend).whole_world();
    commands.insert_resource(LevelSource::import(PROJECT, reader));
}
