//! The level's file, and the dialogs and questions about it that are open.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

use bevy::{asset::AssetPath, prelude::*};

use super::LegendForm;
use crate::level::{Level, LevelFile, LevelReader};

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
    pub(in crate::editor) file: Option<LevelFile>,
    /// No file has it as it is, since the user has had a part in making it.
    pub(in crate::editor) is_unsaved: bool,
}

impl Opened {
    pub(in crate::editor) fn new(level: Level) -> Self {
        Self { level, path: None, reader: default(), file: None, is_unsaved: false }
    }
}

/// A level in the File menu.
#[derive(Clone)]
pub(in crate::editor) enum Listed {
    File(PathBuf),
    Asset(AssetPath<'static>),
}

pub(in crate::editor) enum Notice {
    Done(String),
    Warned(String),
    Failed(String),
}

#[derive(Default)]
pub(in crate::editor) struct Files {
    pub(in crate::editor) asset_root: Option<PathBuf>,
    /// The file that the level came from or was saved to.
    pub(in crate::editor) path: Option<PathBuf>,
    /// The settings that it was read with.
    pub(in crate::editor) reader: LevelReader,
    /// What that file held, for the legend's form, since a browser cannot read it a second time.
    pub(in crate::editor) file: Option<LevelFile>,
    pub(in crate::editor) level_folder: Option<PathBuf>,
    pub(in crate::editor) listed_assets: Vec<AssetPath<'static>>,
    /// Those assets or the files in that folder, as they were when the File menu was opened.
    pub(in crate::editor) listed_levels: Vec<Listed>,
    /// An asset to open once it has loaded.
    pub(in crate::editor) fetching: Option<Handle<LevelFile>>,
    pub(in crate::editor) legend_form: Option<Box<LegendForm>>,
    /// The last failure of the game's own source for which the form was considered.
    pub(in crate::editor) source_error_seen: Option<String>,
    pub(in crate::editor) notes_dismissed: bool,
    pub(in crate::editor) notice: Option<Notice>,
    /// It was given in this pass, and so is not outdated by an edit in it.
    pub(in crate::editor) notice_is_new: bool,
    /// A request that waits for the user to save or discard the unsaved changes.
    pub(in crate::editor) question: Option<Request>,
    /// A request that waits for the Save dialog to finish.
    #[cfg(not(target_family = "wasm"))]
    pub(in crate::editor) after_saving: Option<Request>,
    #[cfg(not(target_family = "wasm"))]
    pub(in crate::editor) dialog: Option<Box<egui_file_dialog::FileDialog>>,
    /// The level as last saved. Saving triggers a hot reload, which is skipped if it equals this.
    pub(in crate::editor) own_save: Option<Level>,
    pub(in crate::editor) holds_source: bool,
    pub(in crate::editor) loads_seen: u64,
    /// What `loads_seen` became when the editor, and not the game, last loaded a level.
    pub(in crate::editor) own_load: u64,
    #[cfg(not(target_family = "wasm"))]
    pub(in crate::editor) drops_read: bevy::ecs::message::MessageCursor<FileDragAndDrop>,
}

impl Files {
    pub(in crate::editor) fn is_asking(&self) -> bool {
        #[cfg(not(target_family = "wasm"))]
        if self.dialog.is_some() {
            return true;
        }
        self.question.is_some() || self.legend_form.is_some()
    }

    pub(in crate::editor) fn name(&self) -> String {
        self.path
            .as_deref()
            .and_then(Path::file_name)
            .map_or("Untitled".into(), |name| name.to_string_lossy().into())
    }

    pub(in crate::editor) fn fail(&mut self, cause: impl Display) {
        self.tell(Notice::Failed(cause.to_string()));
    }

    pub(in crate::editor) fn warn(&mut self, what: impl Display) {
        self.tell(Notice::Warned(what.to_string()));
    }

    pub(in crate::editor) fn succeed(&mut self, what: impl Display) {
        self.tell(Notice::Done(what.to_string()));
    }

    fn tell(&mut self, notice: Notice) {
        (self.notice, self.notice_is_new) = (Some(notice), true);
    }

    /// The name to offer for saving.
    pub(in crate::editor) fn native_name(&self) -> String {
        let stem = self.path.as_deref().and_then(Path::file_stem);
        let stem = stem.map_or("untitled".into(), |stem| stem.to_string_lossy());
        format!("{}.{EXTENSION}", stem.strip_suffix(".level").unwrap_or(&stem))
    }

    pub(in crate::editor) fn path_of(&self, asset: &AssetPath) -> Option<PathBuf> {
        // Only assets of the default source are known to lie under `asset_root`.
        let root = self.asset_root.as_ref().filter(|_| asset.source().as_str().is_none())?;
        Some(root.join(asset.path()))
    }

    pub(in crate::editor) fn list_levels(&mut self) {
        const EXTENSIONS: [&str; 8] = ["ron", "txt", "csv", "map", "tmx", "tmj", "ldtk", "png"];
        if !self.listed_assets.is_empty() {
            self.listed_levels = self.listed_assets.iter().cloned().map(Listed::Asset).collect();
            return;
        }
        let folder =
            self.level_folder.clone().or_else(|| Some(self.asset_root.as_ref()?.join("levels")));
        let entries =
            folder.and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
        let mut paths: Vec<_> =
            entries.map(|entry| entry.path()).filter(|it| has_extension(it, &EXTENSIONS)).collect();
        paths.sort();
        self.listed_levels = paths.into_iter().map(Listed::File).collect();
    }
}

pub(in crate::editor) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}
