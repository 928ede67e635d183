//! Dwarves dig down through five storeys, and haul ore up the stairs. Start reading at `land.rs`.
//!
//! `cargo run --example mine`. Drag over rock to have it dug, and right-click a floor for a shaft. Page Up and
//! Page Down change the storey, and F1 opens the editor.

mod art;
mod dwarves;
mod foreman;
mod land;
mod screen;

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

#[derive(Resource, Deref, DerefMut)]
struct Dice(fastrand::Rng);

fn main() -> AppExit {
    let window = Window { title: "Mine".into(), ..default() };
    let mut view = BoardView::hidden();
    view.terrain = true;
    App::new()
        .add_plugins((
            DefaultPlugins
                .set(WindowPlugin { primary_window: Some(window), ..default() })
                .set(ImagePlugin::default_nearest()),
            GridflowPlugin::default().with_movement(land::movement()),
            GridflowEditorPlugin::default().hidden().with_toggle_key(KeyCode::F1),
        ))
        .insert_resource(ClearColor(Color::srgb_u8(12, 11, 16)))
        .insert_resource(view)
        .insert_resource(BoardLayout::xy(art::TILE_SIZE).on_storey(-1))
        .insert_resource(Dice(fastrand::Rng::with_seed(1)))
        .init_resource::<art::Art>()
        .add_plugins((land::plugin, dwarves::plugin, foreman::plugin, screen::plugin))
        .run()
}
