//! Files and the clipboard where there is a disk. `browser` has the same methods for where there is none.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_egui::egui;
use egui_file_dialog::{DialogMode, DialogState, FileDialog};

use super::{
    files::{capture, is_native},
    state::{EXTENSION, EditorState, Request},
    style,
};
use crate::{
    level::{Level, LevelError, LevelFile},
    plugin::LevelSource,
};

impl EditorState {
    pub(super) fn load_file(&self, _: &World, path: &Path) -> Result<LevelFile, LevelError> {
        LevelFile::load(path)
    }

    pub(super) fn choose_file_to_open(&mut self) {
        self.new_dialog().pick_file();
    }

    pub(super) fn save_as(&mut self, _: &mut World, then: Option<Request>) {
        self.files.after_saving = then;
        self.new_dialog().save_file();
    }

    fn new_dialog(&mut self) -> &mut FileDialog {
        let files = &mut self.files;
        let mut dialog = FileDialog::new()
            .default_file_name(&files.native_name())
            .anchor(egui::Align2::CENTER_CENTER, egui::Vec2::ZERO);
        let folder = files.path.as_deref().and_then(Path::parent).or(files.asset_root.as_deref());
        if let Some(folder) = folder.filter(|folder| folder.is_dir()) {
            dialog = dialog.initial_directory(folder.into());
        }
        files.dialog.insert(Box::new(dialog))
    }

    /// Saves, and if that works goes on to `then`. A file of another format is never overwritten.
    pub(super) fn save(&mut self, world: &mut World, then: Option<Request>) {
        match self.files.path.clone().filter(|path| is_native(path)) {
            Some(path) => self.save_to(world, path, then),
            None => self.save_as(world, then),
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
        self.files.succeed(format!("Saved {}", self.files.name()));
        if let Some(request) = then {
            self.carry_out(world, request);
        }
    }

    pub(super) fn take_chosen_files(&mut self, context: &egui::Context, world: &mut World) {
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

    pub(super) fn copy_text(&mut self, context: &egui::Context, text: String, done: &'static str) {
        context.copy_text(text);
        self.files.succeed(done);
    }

    pub(super) fn paste_from_clipboard(&mut self, world: &mut World) {
        #[cfg(not(target_os = "android"))]
        let text = world
            .get_resource_mut()
            .and_then(|mut it: Mut<bevy_egui::EguiClipboard>| it.get_text());
        #[cfg(target_os = "android")]
        let text: Option<String> = None;
        self.paste(world, &text.unwrap_or_default());
    }
}
