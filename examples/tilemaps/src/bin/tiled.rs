//! bevy_ecs_tiled draws a map, and agents walk it. Save `assets/meadow.tmx` in Tiled to reroute them.

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{TiledMap, TiledPlugin, TilemapAnchor};
use bevy_gridflow::prelude::*;
use bevy_gridflow_tilemaps::{DrawnMap, filling_the_window};

const MAP: &str = "meadow.tmx";

fn main() -> AppExit {
    App::new()
        .add_plugins((bevy_gridflow_tilemaps::plugin, TiledPlugin::default()))
        .add_systems(Startup, load_map)
        .run()
}

fn load_map(assets: Res<AssetServer>, mut commands: Commands) {
    commands.spawn((
        DrawnMap,
        TiledMap(assets.load(MAP)),
        TilemapAnchor::BottomLeft,
        filling_the_window(),
    ));
    // The tiles have `collides` and `cost` properties and the objects are starts and goals, so the
    // map needs no legend.
    commands.insert_resource(LevelSource::new(assets.load(MAP)));
}
