//! A file that waits for the user to say what the things in it mean.

use std::path::PathBuf;

use bevy_egui::egui::TextureHandle;

use crate::{
    board::Terrain,
    level::{FileContents, LegendKey, Level, LevelError, LevelFile, LevelReader, Meaning},
};

pub(in crate::editor) struct LegendForm {
    pub(in crate::editor) file: LevelFile,
    pub(in crate::editor) path: Option<PathBuf>,
    /// Why the file could not simply be opened.
    pub(in crate::editor) reason: Option<String>,
    pub(in crate::editor) reader: LevelReader,
    pub(in crate::editor) contents: FileContents,
    /// The cells that were made floor only so that there is a preview.
    pub(in crate::editor) undecided: Vec<LegendKey>,
    pub(in crate::editor) outcome: Result<Level, LevelError>,
    /// Of `outcome`, made when it is first shown.
    pub(in crate::editor) preview: Option<TextureHandle>,
}

impl LegendForm {
    /// Fails if the file is broken, or has nothing that a legend is for.
    pub(in crate::editor) fn new(
        file: LevelFile,
        path: Option<PathBuf>,
        mut reader: LevelReader,
    ) -> Result<Self, LevelError> {
        let contents = reader.contents(&file)?;
        let is_map = contents.items().iter().any(|item| item.is_layer());
        let unknown = contents.items().iter().filter(|item| item.meaning().is_none() && !is_map);
        let undecided: Vec<_> = unknown.map(|item| item.key().clone()).collect();
        for key in &undecided {
            reader = with_meaning(reader, key, Meaning::Terrain(Terrain::FLOOR));
        }
        let outcome = reader.read_file(&file);
        Ok(Self { file, path, reason: None, reader, contents, undecided, outcome, preview: None })
    }

    pub(in crate::editor) fn set_meaning(&mut self, key: &LegendKey, meaning: Meaning) {
        self.undecided.retain(|other| other != key);
        self.read_with(with_meaning(self.reader.clone(), key, meaning));
    }

    /// Takes back [`Self::set_meaning`].
    pub(in crate::editor) fn clear_meaning(&mut self, key: &LegendKey) {
        self.read_with(self.reader.clone().with_legend(self.reader.legend().clone().without(key)));
    }

    pub(in crate::editor) fn choose_level(&mut self, name: String) {
        self.read_with(self.reader.clone().with_level(name));
    }

    fn read_with(&mut self, reader: LevelReader) {
        if let Ok(contents) = reader.contents(&self.file) {
            self.contents = contents;
        }
        (self.outcome, self.preview, self.reader) = (reader.read_file(&self.file), None, reader);
    }
}

fn with_meaning(reader: LevelReader, key: &LegendKey, meaning: Meaning) -> LevelReader {
    let legend = reader.legend().clone().with(key.clone(), meaning);
    reader.with_legend(legend)
}
