//! Ten thousand free movers and a few bosses chase one player, quickly along roads and slowly through mud.
//!
//! `cargo run --release --example horde`. The player wanders until WASD or the arrows steer it.
//! Space dashes over walls, E throws the horde back, the wheel zooms, and F1 opens the editor.

mod land;
mod player;
mod scene;

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use player::{Blast, Player};

const CHASERS: usize = 10_000;
const BOSSES: usize = 5;
/// Chasers that get within so many tiles of the player start again from afar.
const CATCH_RADIUS: f32 = 2.5;
/// How far a blast reaches, and how far it throws one of mass 1 from its middle, in tiles.
const BLAST_RADIUS: f32 = 22.0;
const BLAST_THROW: f32 = 22.0;

#[derive(Component)]
struct Boss;

fn main() -> AppExit {
    let window = Window { title: "Horde".into(), ..default() };
    App::new()
        .add_plugins((
            DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }),
            GridflowPlugin::default().with_movement(land::movement()),
            GridflowEditorPlugin::default().hidden().with_toggle_key(KeyCode::F1),
        ))
        .insert_resource(Board::from_fn(land::SIDE, land::SIDE, land::terrain_at))
        // So a tile is also the world's unit of length.
        .insert_resource(BoardLayout::xy(1.0))
        // Short turns, so that the horde answers at once.
        .insert_resource(Turns::per_second(30.0))
        .add_plugins((player::plugin, scene::plugin))
        .add_systems(Startup, spawn_chasers)
        .add_systems(Update, catch.after(scene::draw_horde))
        .add_observer(throw_back)
        .run()
}

/// This is all that a chaser needs: it follows the main field, whose goal is the player.
fn spawn_chasers(board: Res<Board>, mut commands: Commands) {
    for _ in 0..CHASERS {
        commands.spawn((
            FreeMover::default().with_radius(0.4),
            AgentSpeed::new(7.0 + 3.0 * fastrand::f32()).with_base_cost(land::FLOOR_COST),
            Tile(land::tile_around(&board, land::MIDDLE, 20.0..110.0)),
        ));
    }
    for _ in 0..BOSSES {
        commands.spawn((
            Boss,
            FreeMover::default().with_radius(2.4).with_mass(200.0),
            AgentSpeed::new(5.0).ignoring_terrain(),
            Tile(land::tile_around(&board, land::MIDDLE, 30.0..60.0)),
        ));
    }
}

fn throw_back(blast: On<Blast>, mut movers: Query<(&mut FreeMover, &Transform)>) {
    for (mut mover, place) in &mut movers {
        let (away, distance) = (place.translation - blast.middle).xy().normalize_and_length();
        if distance < BLAST_RADIUS {
            let tiles = BLAST_THROW * (1.0 - distance / BLAST_RADIUS) / mover.mass().cbrt();
            mover.push(away.extend(0.0) * tiles);
        }
    }
}

fn catch(
    board: Res<Board>,
    player: Single<&Tile, With<Player>>,
    mut chasers: Query<&mut Tile, (With<FreeMover>, Without<Player>)>,
) {
    for mut tile in &mut chasers {
        if tile.as_vec2().distance(player.as_vec2()) <= CATCH_RADIUS {
            tile.0 = land::tile_around(&board, player.0, 100.0..120.0);
        }
    }
}
