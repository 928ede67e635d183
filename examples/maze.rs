//! Agents stream through a maze that you can edit as they walk.
//!
//! `cargo run --example maze [FILE]` opens any level file, and reloads it when it changes on disk.

#[path = "solve/reading.rs"]
mod reading;

use std::path::{Path, PathBuf};

use bevy::{
    asset::{UnapprovedPathMode, io::file::FileAssetReader},
    prelude::*,
};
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
    /// A level: native, a text grid, a matrix, a Moving AI map, a Tiled or LDtk map, or an image
    file: Option<PathBuf>,

    #[command(flatten)]
    reading: reading::ReadingOptions,
}

fn main() -> AppExit {
    let options = Options::parse();
    let file = options.file.unwrap_or_else(|| shipped_levels().join("maze.level.ron"));
    let found = file.canonicalize().map_err(|error| format!("{}: {error}", file.display()));
    let (file, reader) = match found.and_then(|file| Ok((file, options.reading.reader()?))) {
        Ok(both) => both,
        Err(error) => {
            eprintln!("error: {error}");
            return AppExit::error();
        }
    };
    // The panel shows these too, but not the options that settle them.
    match reader.load(&file) {
        Ok(level) => {
            level.notes().iter().for_each(|note| eprintln!("note: {}", reading::explain_note(note)))
        }
        Err(error) => eprintln!("error: {}", reading::explain_error(&error)),
    }
    let assets = AssetPlugin {
        file_path: file.parent().unwrap_or(Path::new("/")).to_string_lossy().into(),
        watch_for_changes_override: Some(true),
        // A map's tilesets may lie outside its folder.
        unapproved_path_mode: UnapprovedPathMode::Allow,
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
                .with_level_folder(shipped_levels())
                .with_toggle_key(KeyCode::F1),
        ))
        .insert_resource(ClearColor(Color::srgb_u8(9, 10, 16)))
        .insert_resource(LevelSource::import(name, reader))
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn((Camera2d, Msaa::Off)))
        .add_observer(take_proportions_of_map)
        .add_observer(give_head_start)
        .add_observer(|arrival: On<AgentArrived>, mut commands: Commands| {
            commands.entity(arrival.entity).try_despawn()
        })
        .add_systems(Turn, send_agents.in_set(TurnSystems::BeforeMove))
        .add_systems(Update, clear_on_restart)
        .run()
}

/// The manifest for another Bevy lies some folders below the one that has the assets.
fn shipped_levels() -> PathBuf {
    let (base, levels) = (FileAssetReader::get_base_path(), "assets/levels");
    base.ancestors()
        .map(|folder| folder.join(levels))
        .find(|it| it.exists())
        .unwrap_or(levels.into())
}

/// An agent that this example sent, as against the one that the level puts on each start.
#[derive(Component)]
struct Sent;

/// Shows an isometric or hexagonal map as its editor does.
fn take_proportions_of_map(
    _: On<LevelLoaded>,
    level: Res<ActiveLevel>,
    board: Res<Board>,
    mut layout: ResMut<BoardLayout>,
) {
    let drawn =
        level.layout().filter(|drawn| drawn.is_isometric() || drawn.shape() != BoardShape::Squares);
    *layout = drawn.unwrap_or_default().centered_on(&board);
}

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
