//! The `maze` example on a page.

#[cfg(feature = "pinned_moves")]
mod pinned_moves;
#[path = "../../../examples/maze/streams.rs"]
mod streams;

use bevy::{asset::AssetMetaCheck, prelude::*};
use bevy_gridflow::prelude::*;
use wasm_bindgen::prelude::wasm_bindgen;

/// The files of `assets/levels`, which the `site` tool lists, since a page cannot.
const LEVELS: Option<&str> = option_env!("PLAYGROUND_LEVELS");

#[wasm_bindgen]
extern "C" {
    /// Takes away the page's loading screen.
    #[wasm_bindgen(js_name = showPlayground)]
    fn show_playground();
}

fn main() -> AppExit {
    let window = Window {
        title: "bevy_gridflow playground".into(),
        canvas: Some("#playground".into()),
        fit_canvas_to_parent: true,
        ..default()
    };
    let levels = LEVELS.into_iter().flat_map(str::split_whitespace);
    App::new()
        .add_plugins((
            DefaultPlugins
                .set(AssetPlugin { meta_check: AssetMetaCheck::Never, ..default() })
                .set(WindowPlugin { primary_window: Some(window), ..default() }),
            GridflowPlugin::default(),
            GridflowEditorPlugin::default()
                .with_camera_controls()
                .with_listed_levels(levels.map(|name| format!("levels/{name}"))),
            streams::plugin,
        ))
        .add_systems(Startup, |assets: Res<AssetServer>, mut commands: Commands| {
            commands.insert_resource(LevelSource::new(assets.load("levels/maze.level.ron")));
        })
        .add_systems(Update, show_when_drawn)
        .run()
}

fn show_when_drawn(
    board: Option<Res<Board>>,
    source: Option<Res<LevelSource>>,
    mut frames: Local<u32>,
) {
    /// Enough to open a link, compile the shaders and fit the camera.
    const SETTLING_FRAMES: u32 = 6;
    let has_loaded = board.is_some() || source.is_some_and(|source| source.error().is_some());
    if has_loaded && *frames < SETTLING_FRAMES {
        *frames += 1;
        if *frames == SETTLING_FRAMES {
            show_playground();
        }
    }
}
