//! Levels in an `App`: loading one, keeping what was authored, and saving it again.

mod active;
mod asset;
mod importing;
mod loaders;
pub(super) mod loading;
pub(super) mod spawning;

use bevy::prelude::*;

pub use active::ActiveLevel;
pub use asset::LevelSource;

use super::GridflowSystems;
use crate::level::{Level, LevelFile};

/// Marks the agents, goals, obstacles and fields that the present level spawned. Loading another despawns
/// these and no others; put it on a level's scenery to have that go too.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[expect(clippy::exhaustive_structs, reason = "a marker has no contents")]
#[type_path = "bevy_gridflow::plugin::levels"]
pub struct FromLevel;

/// A level has replaced the board, its entities exist, and fields are current.
///
/// To dress those that the editor adds or restarts too, query for `Added<FromLevel>`.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct LevelLoaded;

pub(super) fn plugin(app: &mut App) {
    app.register_type::<(ActiveLevel, FromLevel, LevelSource)>()
        .init_resource::<ActiveLevel>()
        .add_systems(
            PostUpdate,
            (asset::import, asset::watch, loading::load_when_ready)
                .chain()
                .in_set(GridflowSystems::Levels),
        );
    register_asset(app);
}

/// Does nothing without Bevy's `AssetPlugin`, or a second time.
pub(super) fn register_asset(app: &mut App) {
    let world = app.world();
    if world.contains_resource::<AssetServer>() && !world.contains_resource::<Assets<Level>>() {
        app.init_asset::<Level>().register_asset_loader(loaders::LevelLoader);
        app.init_asset::<LevelFile>().register_asset_loader(loaders::LevelFileLoader);
        app.init_asset::<importing::ImportedFile>().register_asset_loader(importing::ImportLoader);
    }
}
