//! Replacing and saving the level, and never losing unsaved work on the way.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::egui;
use egui_file_dialog::{DialogMode, DialogState};

use super::{
    Editor,
    state::{EXTENSION, EditorState, Notice, Opened, Request},
    style,
};
use crate::{
    board::{Board, Terrains},
    level::{Level, LevelReader},
    plugin::{ActiveLevel, GridflowCommands, LevelSource},
};

impl EditorState {
    /// Does `request`, or asks first if that would lose anything.
    pub(super) fn request(&mut self, world: &mut World, request: Request) {
        if self.history.has_unsaved() {
            self.files.question = Some(request);
        } else {
            self.carry_out(world, request);
        }
    }

    pub(super) fn carry_out(&mut self, world: &mut World, request: Request) {
        match request {
            Request::New(size) => {
                // A new board is for the same game, so it keeps the shape, terrains and fields.
                let shape = world.get_resource().map(Board::shape).unwrap_or_default();
                let level = Level::new(Board::new(size.x, size.y).with_shape(shape))
                    .with_terrains(world.get_resource_or_init::<Terrains>().clone());
                let fields = world
                    .get_resource_or_init::<ActiveLevel>()
                    .fields()
                    .cloned()
                    .collect::<Vec<_>>();
                let level = fields.into_iter().fold(level, Level::with_field);
                self.load(world, Opened { level, path: None, reader: default() });
            }
            Request::Open(opened) => self.load(world, *opened),
            Request::Reload => {
                self.history.mark_saved();
                self.files.own_save = None;
            }
            Request::Quit => drop(world.write_message(AppExit::Success)),
        }
    }

    pub(super) fn decline(&mut self, world: &mut World, request: Request) {
        if let (Request::Reload, Some(mut source)) =
            (request, world.get_resource_mut::<LevelSource>())
        {
            source.skip_reload();
            // Undoing can no longer bring the level back to what its file has.
            self.history.mark_unsaved();
        }
    }

    fn load(&mut self, world: &mut World, Opened { level, path, reader }: Opened) {
        let before = self.files.loads_seen;
        world.load_level(level);
        self.follow_loads(world);
        if self.files.loads_seen == before {
            return self.files.fail("the game has too few terrain ids left for this level");
        }
        self.set_path(world, path, reader);
    }

    /// Makes `path` the level's file, and has it hot-reload if it is an asset.
    fn set_path(&mut self, world: &mut World, path: Option<PathBuf>, reader: LevelReader) {
        let real = |path: &Option<PathBuf>| path.as_ref()?.canonicalize().ok();
        let asset = real(&path)
            .zip(real(&self.files.asset_root))
            .and_then(|(path, root)| Some(path.strip_prefix(root).ok()?.to_owned()));
        let server = world
            .get_resource::<AssetServer>()
            .filter(|_| world.contains_resource::<Assets<Level>>());
        let source = |(asset, server): (PathBuf, &AssetServer)| match is_native(&asset) {
            true => LevelSource::new(server.load(asset)),
            false => LevelSource::import(asset, reader.clone()),
        };
        match asset.zip(server).map(source) {
            Some(mut source) => {
                source.skip_reload();
                world.insert_resource(source);
            }
            None => drop(world.remove_resource::<LevelSource>()),
        }
        (self.files.path, self.files.reader) = (path, reader);
    }

    pub(super) fn copy(&mut self, context: &egui::Context, world: &World) {
        match capture(world).map(|level| level.to_ron()) {
            Some(Ok(text)) => {
                context.copy_text(text);
                self.files.notice = Some(Notice::Done("Copied the level as text".into()));
            }
            Some(Err(error)) => self.files.fail(error),
            None => self.files.fail("There is no board to copy"),
        }
    }

    /// Saves, and if that works goes on to `then`. A file of another format is never overwritten.
    pub(super) fn save(&mut self, world: &mut World, then: Option<Request>) {
        match self.files.path.clone().filter(|path| is_native(path)) {
            Some(path) => self.save_to(world, path, then),
            None => self.files.choose_file_to_save(then),
        }
    }

    pub(super) fn save_to(&mut self, world: &mut World, path: PathBuf, then: Option<Request>) {
        let Some(level) = capture(world) else {
            return self.files.fail("There is no board to save");
        };
        let source = self.files.path.as_ref().filter(|source| !is_native(source));
        if source
            .and_then(|source| source.canonicalize().ok())
            .is_some_and(|it| path.canonicalize().ok() == Some(it))
        {
            let advice = format!("Choose a name that ends in .{EXTENSION}");
            return self
                .files
                .fail(format!("Not saved: the level was read from that file. {advice}"));
        }
        if let Err(error) = level.save(&path) {
            return self.files.fail(format!("Not saved: {error}"));
        }
        self.history.mark_saved();
        self.set_path(world, Some(path), default());
        // With no file watcher, the game would otherwise load the level as it was before.
        let asset = world.get_resource::<LevelSource>().map(|source| source.handle().id());
        if let (Some(asset), Some(mut assets)) = (asset, world.get_resource_mut::<Assets<Level>>())
        {
            assets.insert(asset, level.clone()).ok();
        }
        self.files.own_save = Some(level);
        self.files.notice = Some(Notice::Done(format!("Saved {}", self.files.name())));
        if let Some(request) = then {
            self.carry_out(world, request);
        }
    }

    pub(super) fn show_dialogs(&mut self, context: &egui::Context, world: &mut World) {
        self.offer_legend_for_source(world);
        let drops = world.get_resource::<Messages<FileDragAndDrop>>();
        let dropped = drops
            .into_iter()
            .flat_map(|drops| self.files.drops_read.read(drops).cloned().collect::<Vec<_>>());
        if let Some(FileDragAndDrop::DroppedFile { path_buf, .. }) =
            dropped.filter(|drop| matches!(drop, FileDragAndDrop::DroppedFile { .. })).last()
        {
            self.open(world, path_buf);
        }
        let Some(mut dialog) = self.files.dialog.take() else { return };
        // A dialog takes the style of the whole context, which is the game's.
        let game_style = context.global_style();
        context.global_style_mut(style::apply);
        dialog.update(context);
        context.set_global_style(game_style);
        match (dialog.take_picked(), dialog.mode()) {
            (Some(path), DialogMode::SaveFile) => {
                let then = self.files.after_saving.take();
                // The dialog confirms overwriting only for the name as typed, so the extension is
                // added only if that replaces no file.
                let full = Some(path.with_added_extension(EXTENSION))
                    .filter(|full| path.extension().is_none() && !full.exists());
                self.save_to(world, full.unwrap_or(path), then);
            }
            (Some(path), _) => self.open(world, path),
            (None, _) if *dialog.state() == DialogState::Open => self.files.dialog = Some(dialog),
            (None, _) => self.files.after_saving = None,
        }
    }

    /// Clears the history and the selection if the editor or the game has loaded a level.
    pub(super) fn follow_loads(&mut self, world: &mut World) {
        let loads = world.get_resource::<Editor>().map_or(0, |editor| editor.loads);
        if std::mem::replace(&mut self.files.loads_seen, loads) == loads {
            return;
        }
        self.history.clear(world);
        let source = world.get_resource::<LevelSource>();
        let path = source.and_then(|source| self.path_of(source));
        let files = &mut self.files;
        files.reader = source.and_then(LevelSource::reader).cloned().unwrap_or_default();
        files.notes_dismissed = false;
        self.camera_input.fitting |= path.is_none() || path != files.path;
        (files.path, files.notice, files.own_save) = (path, None, None);
        (self.stroke, self.selected) = (None, None);
    }

    pub(super) fn path_of(&self, source: &LevelSource) -> Option<PathBuf> {
        // Only assets of the default source are known to lie under `asset_root`.
        let asset = source.path().filter(|asset| asset.source().as_str().is_none())?;
        Some(self.files.asset_root.as_ref()?.join(asset.path()))
    }

    /// Keeps a change to the level's asset from replacing unsaved work.
    pub(super) fn watch_source(&mut self, world: &mut World) {
        let Some(source) = world.get_resource::<LevelSource>() else { return };
        let assets = world.get_resource::<Assets<Level>>().filter(|_| source.has_pending_reload());
        let changed = assets.and_then(|assets| assets.get(source.handle()));
        let is_own = changed.is_some() && changed == self.files.own_save.as_ref();
        if changed.is_some() && !is_own {
            self.files.own_save = None;
            if self.history.has_unsaved() && !self.files.is_asking() {
                self.files.question = Some(Request::Reload);
            }
        }
        let mut source = world.resource_mut::<LevelSource>();
        let source = source.bypass_change_detection();
        if is_own {
            source.skip_reload();
        }
        let holds = self.history.has_unsaved() || self.files.own_save.is_some();
        // The game may hold the source too, so release only a hold that the editor set.
        if std::mem::replace(&mut self.files.holds_source, holds) || holds {
            source.set_held(holds);
        }
    }
}

pub(super) fn is_native(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
}

fn capture(world: &World) -> Option<Level> {
    Some(
        world.get_resource::<ActiveLevel>()?.to_level(world.get_resource()?, world.get_resource()?),
    )
}
