//! Hundreds of colonists harvest wheat, haul goods and build. Start reading at `colonists.rs`.
//!
//! `cargo run --release --example colony`. The keys 1 to 4 choose what the left button paints: road, wall,
//! door, or a zone that only builders may enter. The right button clears. The wheel zooms, and the arrows or
//! the middle button pan.

mod art;
mod building;
mod camera;
mod colonists;
mod crops;
mod doors;
mod hud;
mod land;
mod painting;
mod zone;

use bevy::prelude::*;
use bevy_gridflow::{editor::bevy_egui::EguiPlugin, prelude::*};
use fastrand::Rng;

#[derive(Resource, Deref, DerefMut)]
struct Dice(Rng);

fn main() -> AppExit {
    let window = Window { title: "Colony".into(), ..default() };
    let mut view = BoardView::hidden();
    view.terrain = true;
    App::new()
        .add_plugins((
            DefaultPlugins
                .set(WindowPlugin { primary_window: Some(window), ..default() })
                .set(ImagePlugin::default_nearest()),
            EguiPlugin::default(),
            GridflowPlugin::default().with_movement(land::movement().heeding(zone::FORBIDDEN, 1)),
            GridflowViewPlugin::default(),
        ))
        .insert_resource(ClearColor(Color::srgb_u8(24, 34, 30)))
        .insert_resource(view)
        .insert_resource(land::terrains())
        .insert_resource(BoardLayout::xy(art::TILE_SIZE).centered())
        .insert_resource(Turns::per_second(8.0))
        // One wall can spoil a hundred routes at once. This spreads their searches over a few turns.
        .insert_resource(SearchBudget::per_turn(8 * land::SIDE * land::SIDE))
        .insert_resource(Dice(Rng::with_seed(3)))
        .init_resource::<art::Art>()
        .add_plugins((colonists::plugin, crops::plugin, building::plugin, doors::plugin))
        .add_plugins((zone::plugin, painting::plugin, camera::plugin, hud::plugin))
        .add_systems(Startup, (land::generate, colonists::spawn).chain())
        .run()
}
