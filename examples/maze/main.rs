//! Agents stream through a maze that you can edit as they walk.
//!
//! `cargo run --example maze [FILE]` opens any level file, and reloads it when it changes on disk.

#[path = "../solve/reading.rs"]
mod reading;
mod streams;

use std::path::{Path, PathBuf};

use bevy::{
    asset::{UnapprovedPathMode, io::file::FileAssetReader},
    prelude::*,
};
use bevy_gridflow::prelude::*;
use clap::Parser;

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
            streams::plugin,
        ))
        .insert_resource(LevelSource::import(name, reader))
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
