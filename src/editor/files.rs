//! Replacing the level, and never losing unsaved work on the way.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::egui;

use super::{
    Editor,
    state::{EditorState, Opened, Request, has_extension},
};
use crate::{
    board::{Board, Terrain, Terrains},
    level::{Level, LevelReader},
    plugin::{ActiveLevel, GridflowCommands, LevelSource, Turns},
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
                // A new board is for the same game, so it keeps the shape, the terrains and their main costs.
                let shape = world.get_resource().map(Board::shape).unwrap_or_default();
                let level = Level::new(Board::new(size.x, size.y).with_shape(shape))
                    .with_terrains(world.get_resource_or_init::<Terrains>().clone());
                let present = world.get_resource_or_init::<ActiveLevel>();
                let main = present.fields().filter(|field| field.name().is_none()).cloned();
                let level = main.fold(level, Level::with_field);
                self.load(world, Opened::new(level));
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

    pub(super) fn load(&mut self, world: &mut World, opened: Opened) {
        let Opened { level, path, reader, file, is_unsaved } = opened;
        let before = self.files.loads_seen;
        world.get_resource_or_init::<Turns>().set_number(0);
        world.load_level(level);
        self.follow_loads(world);
        if self.files.loads_seen == before {
            return self.files.fail("the game has too few terrain ids left for this level");
        }
        self.set_path(world, path, reader);
        self.files.own_load = self.files.loads_seen;
        self.files.file =
            file.filter(|_| self.files.path.as_deref().is_some_and(|path| !is_native(path)));
        if is_unsaved {
            self.history.mark_unsaved();
        }
    }

    /// Makes `path` the level's file, and has it hot-reload if it is an asset.
    pub(super) fn set_path(
        &mut self,
        world: &mut World,
        path: Option<PathBuf>,
        reader: LevelReader,
    ) {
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
            Some(Ok(text)) => self.copy_text(context, text, "Copied the level as text"),
            Some(Err(error)) => self.files.fail(error),
            None => self.files.fail("There is no board to copy"),
        }
    }

    /// Forgets all that was about the last level, if the editor or the game has loaded another.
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
        files.file = None;
        (self.stroke, self.selected, self.selected_start_tile) = (None, None, None);
        (self.forms.terrain, self.forms.field_name) = (None, None);
        // Another level gives the ids of its own terrains other meanings.
        if super::terrains::of_level(world, self.tool_options.terrain).is_some() {
            self.tool_options.terrain = Terrain::WALL;
        }
    }

    pub(super) fn path_of(&self, source: &LevelSource) -> Option<PathBuf> {
        self.files.path_of(source.path()?)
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
    has_extension(path, &["ron"])
}

pub(super) fn capture(world: &World) -> Option<Level> {
    Some(
        world.get_resource::<ActiveLevel>()?.to_level(world.get_resource()?, world.get_resource()?),
    )
}
