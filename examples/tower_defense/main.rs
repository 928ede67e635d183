//! A tower defense in 3D, in which the towers are the maze. Start reading at `navigation.rs`.
//!
//! `cargo run --example tower_defense --features 3d`. 1 and 2 choose a tower, the left button builds
//! it and the right sells one. Holding Space hurries, R starts again, and F1 opens the editor.

mod building;
mod combat;
mod creeps;
mod hud;
mod models;
mod navigation;
mod scenery;

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

/// `S` is a gate, `T` the keep, `#` woods, `~` water and `3` sand.
const MAP: &str = "\
####....##....~~....#..###
##............~~.........#
#.............~~~.........
S....#.........33.........
.....##........33....#....
...............~~.........
..........33..............
##.......3333.............
###......333...........T..
#..................#......
.......~~..........##.....
S.....~~~~...............#
.......~~~...#...........#
#...........###.....~~..##
###...#....#####...~~~~###";

#[derive(Resource)]
struct Game {
    lives: u32,
    gold: u32,
}

impl Default for Game {
    fn default() -> Self {
        Self { lives: 10, gold: 150 }
    }
}

/// Despawned when the game starts again.
#[derive(Component, Default)]
struct Transient;

fn main() -> AppExit {
    let window = Window { title: "Tower defense".into(), ..default() };
    App::new()
        .add_plugins((
            DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }),
            GridflowPlugin::default().with_movement(navigation::walking()),
            GridflowEditorPlugin::default().over_game_art().hidden().with_toggle_key(KeyCode::F1),
        ))
        .init_resource::<Game>()
        .init_resource::<models::Models>()
        .add_plugins((navigation::plugin, scenery::plugin, creeps::plugin))
        .add_plugins((building::plugin, combat::plugin, hud::plugin))
        .add_systems(Update, (hurry, restart.run_if(restart_is_pressed)))
        .add_observer(lose_life)
        .run()
}

fn lose_life(_: On<AgentArrived>, mut game: ResMut<Game>, mut turns: ResMut<Turns>) {
    game.lives = game.lives.saturating_sub(1);
    if game.lives == 0 {
        turns.pause();
    }
}

fn is_playing(game: Res<Game>) -> bool {
    game.lives > 0
}

/// Turns follow virtual time, so they speed up with everything else.
fn hurry(keys: Res<ButtonInput<KeyCode>>, editor: Res<Editor>, mut time: ResMut<Time<Virtual>>) {
    let is_hurried = keys.pressed(KeyCode::Space) && !editor.is_visible();
    time.set_relative_speed(if is_hurried { 4.0 } else { 1.0 });
}

fn restart_is_pressed(keys: Res<ButtonInput<KeyCode>>, editor: Res<Editor>) -> bool {
    // The open editor has its own uses for keys.
    keys.just_pressed(KeyCode::KeyR) && !editor.is_visible()
}

/// Edits to the board are kept, so that a map can be tuned over several games.
fn restart(
    transient: Query<Entity, With<Transient>>,
    mut turns: ResMut<Turns>,
    mut commands: Commands,
) {
    transient.iter().for_each(|entity| commands.entity(entity).try_despawn());
    commands.insert_resource(Game::default());
    commands.insert_resource(creeps::Waves::default());
    turns.resume();
}
