//! Agents stream through a maze that you can edit as they walk.
//!
//! `cargo run --example maze [FILE]` opens any level file, and reloads it when it changes on disk.

use std::path::{Path, PathBuf};

use bevy::{asset::io::file::FileAssetReader, prelude::*};
use bevy_gridflow::{level::LevelStart, prelude::*};
use clap::Parser;

/// Turns from one agent of a start to its next.
const HEADWAY: u64 = 6;
/// Starts hold back their agents while there are this many, so that a sealed maze does not fill up.
const MOST_AGENTS: usize = 2000;
/// Turns run at once when a level loads, so that it opens with agents under way.
const HEAD_START: u32 = 60;

#[derive(Parser)]
struct Options {
    /// A level: native, a text grid, a matrix or a Moving AI map
    file: Option<PathBuf>,
}

fn main() -> AppExit {
    let file = Options::parse().file.unwrap_or_else(shipped_maze);
    let file = match file.canonicalize() {
        Ok(file) => file,
        Err(error) => {
            eprintln!("error: {}: {error}", file.display());
            return AppExit::error();
        }
    };
    let assets = AssetPlugin {
        file_path: file.parent().unwrap_or(Path::new("/")).to_string_lossy().into(),
        watch_for_changes_override: Some(true),
        ..default()
    };
    let name = PathBuf::from(file.file_name().unwrap_or_default());
    let window = Window { title: "bevy_gridflow".into(), ..default() };

    App::new()
        .add_plugins((
            DefaultPlugins
                .set(assets)
                .set(WindowPlugin { primary_window: Some(window), ..default() }),
            GridflowPlugin::default(),
            GridflowEditorPlugin::default()
                .with_camera_controls()
                .with_close_prompt()
                .with_toggle_key(KeyCode::F1),
        ))
        .insert_resource(ClearColor(Color::srgb_u8(9, 10, 16)))
        .add_systems(Startup, move |assets: Res<AssetServer>, mut commands: Commands| {
            commands.spawn((Camera2d, Msaa::Off));
            commands.insert_resource(LevelSource::new(assets.load(name.clone())));
        })
        .add_observer(give_head_start)
        .add_observer(|arrival: On<AgentArrived>, mut commands: Commands| {
            commands.entity(arrival.entity).try_despawn()
        })
        .add_systems(Turn, send_agents.in_set(TurnSystems::BeforeMove))
        .add_systems(Update, clear_on_restart)
        .run()
}

/// The manifest for another Bevy lies some folders below the one that has the assets.
fn shipped_maze() -> PathBuf {
    let (base, maze) = (FileAssetReader::get_base_path(), "assets/levels/maze.level.ron");
    base.ancestors().map(|folder| folder.join(maze)).find(|it| it.exists()).unwrap_or(maze.into())
}

/// An agent that this example sent, as against the one that the level puts on each start.
#[derive(Component)]
struct Sent;

fn give_head_start(_: On<LevelLoaded>, turns: Res<Turns>, mut commands: Commands) {
    if !turns.is_paused() {
        (0..HEAD_START).for_each(|_| commands.run_turn());
    }
}

fn send_agents(
    level: Res<ActiveLevel>,
    turns: Res<Turns>,
    occupancy: Res<Occupancy>,
    agents: Query<(), With<Agent>>,
    fields: Query<(Entity, &Field, &Name, Has<MainField>)>,
    mut commands: Commands,
) {
    let is_due = |index: u64, start: &LevelStart| {
        (turns.number() + index).is_multiple_of(HEADWAY * u64::from(start.period()))
    };
    let due = (0..).zip(level.starts()).filter(|&(index, start)| is_due(index, start));
    for (_, start) in due.take(MOST_AGENTS.saturating_sub(agents.count())) {
        let field = fields.iter().find(|&(_, _, name, main)| {
            start.field().map_or(main, |wanted| wanted == name.as_str())
        });
        let Some((field, ..)) =
            field.filter(|(_, field, ..)| field.distance(start.tile()).is_some())
        else {
            continue;
        };
        if occupancy.solid_at(start.tile()).is_none() {
            let agent = Agent::default().with_period(start.period());
            commands
                .spawn((agent, Tile(start.tile()), Follows(field), Sent, FromLevel))
                .insert_if(start.speed().unwrap_or_default(), || start.speed().is_some())
                .insert_if(Solid::default(), || start.is_solid());
        }
    }
}

fn clear_on_restart(turns: Res<Turns>, sent: Query<Entity, With<Sent>>, mut commands: Commands) {
    if turns.number() == 0 {
        sent.iter().for_each(|agent| commands.entity(agent).despawn());
    }
}
