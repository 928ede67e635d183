//! The level's file, and the dialogs and questions about it that are open.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

use bevy::{ecs::message::MessageCursor, prelude::*};
use bevy_egui::egui;
use egui_file_dialog::FileDialog;

use super::LegendForm;
use crate::level::{Level, LevelReader};

pub(in crate::editor) const EXTENSION: &str = "level.ron";

/// Something that would drop the present level.
pub(in crate::editor) enum Request {
    New(UVec2),
    /// The file is read before the user is asked, so that work is never discarded for a broken one.
    Open(Box<Opened>),
    Reload,
    Quit,
}

/// A level, and how it was read.
pub(in crate::editor) struct Opened {
    pub(in crate::editor) level: Level,
    pub(in crate::editor) path: Option<PathBuf>,
    pub(in crate::editor) reader: LevelReader,
}

pub(in crate::editor) enum Notice {
    Done(String),
    Failed(String),
}

#[derive(Default)]
pub(in crate::editor) struct Files {
    pub(in crate::editor) asset_root: Option<PathBuf>,
    /// The file that the level came from or was saved to.
    pub(in crate::editor) path: Option<PathBuf>,
    /// The settings that it was read with.
    pub(in crate::editor) reader: LevelReader,
    pub(in crate::editor) level_folder: Option<PathBuf>,
    /// The files in that folder, as listed when the File menu was opened.
    pub(in crate::editor) listed_levels: Vec<PathBuf>,
    pub(in crate::editor) legend_form: Option<Box<LegendForm>>,
    /// The last failure of the game's own source for which the form was considered.
    pub(in crate::editor) source_error_seen: Option<String>,
    pub(in crate::editor) notes_dismissed: bool,
    pub(in crate::editor) notice: Option<Notice>,
    /// A request that waits for the user to save or discard the unsaved changes.
    pub(in crate::editor) question: Option<Request>,
    /// A request that waits for the Save dialog to finish.
    pub(in crate::editor) after_saving: Option<Request>,
    pub(in crate::editor) dialog: Option<Box<FileDialog>>,
    /// The level as last saved. Saving triggers a hot reload, which is skipped if it equals this.
    pub(in crate::editor) own_save: Option<Level>,
    pub(in crate::editor) holds_source: bool,
    pub(in crate::editor) loads_seen: u64,
    pub(in crate::editor) drops_read: MessageCursor<FileDragAndDrop>,
}

impl Files {
    pub(in crate::editor) fn is_asking(&self) -> bool {
        self.question.is_some() || self.dialog.is_some() || self.legend_form.is_some()
    }

    pub(in crate::editor) fn name(&self) -> String {
        self.path
            .as_deref()
            .and_then(Path::file_name)
            .map_or("Untitled".into(), |name| name.to_string_lossy().into())
    }

    pub(in crate::editor) fn fail(&mut self, cause: impl Display) {
        self.notice = Some(Notice::Failed(cause.to_string()));
    }

    pub(in crate::editor) fn list_levels(&mut self) {
        const EXTENSIONS: [&str; 8] = ["ron", "txt", "csv", "map", "tmx", "tmj", "ldtk", "png"];
        let folder =
            self.level_folder.clone().or_else(|| Some(self.asset_root.as_ref()?.join("levels")));
        let entries =
            folder.and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
        let is_level = |path: &PathBuf| {
            path.extension()
                .is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
        };
        self.listed_levels = entries.map(|entry| entry.path()).filter(is_level).collect();
        self.listed_levels.sort();
    }

    pub(in crate::editor) fn choose_file_to_open(&mut self) {
        self.new_dialog().pick_file();
    }

    pub(in crate::editor) fn choose_file_to_save(&mut self, then: Option<Request>) {
        self.after_saving = then;
        self.new_dialog().save_file();
    }

    fn new_dialog(&mut self) -> &mut FileDialog {
        let name = self.name();
        let stem = name.split('.').next().filter(|_| self.path.is_some()).unwrap_or("untitled");
        let mut dialog = FileDialog::new()
            .default_file_name(&format!("{stem}.{EXTENSION}"))
            .anchor(egui::Align2::CENTER_CENTER, egui::Vec2::ZERO);
        let folder = self.path.as_deref().and_then(Path::parent).or(self.asset_root.as_deref());
        if let Some(folder) = folder.filter(|folder| folder.is_dir()) {
            dialog = dialog.initial_directory(folder.into());
        }
        self.dialog.insert(Box::new(dialog))
    }
}
