//! Reading a file or the clipboard, and asking for a legend where that needs one.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::state::{EditorState, LegendForm, Opened, Request};
use crate::{
    level::{LevelError, LevelFile, LevelReader},
    plugin::LevelSource,
};

impl EditorState {
    pub(super) fn open(&mut self, world: &mut World, path: PathBuf) {
        match LevelFile::load(&path) {
            Ok(file) => self.read(world, file, Some(path)),
            Err(error) => self.report(&error, Some(&path)),
        }
    }

    pub(super) fn paste(&mut self, world: &mut World, text: &str) {
        self.read(world, LevelFile::new(text), None);
    }

    fn read(&mut self, world: &mut World, file: LevelFile, path: Option<PathBuf>) {
        let reader = LevelReader::default();
        self.files.legend_form = None;
        match reader.read_file(&file) {
            Ok(level) => {
                self.request(world, Request::Open(Box::new(Opened { level, path, reader })))
            }
            Err(error) if self.ask_for_legend(file, path.clone(), reader, &error) => {}
            Err(error) => self.report(&error, path.as_deref()),
        }
    }

    /// Opens the form if it could settle `error`, and says whether it did.
    fn ask_for_legend(
        &mut self,
        file: LevelFile,
        path: Option<PathBuf>,
        reader: LevelReader,
        error: &LevelError,
    ) -> bool {
        let form = error.needs_legend().then(|| LegendForm::new(file, path, reader).ok()).flatten();
        let Some(mut form) = form else { return false };
        // The form lists a map's layers better than this error does.
        form.reason =
            Some(error.to_string()).filter(|_| matches!(error, LevelError::Invalid { .. }));
        self.files.legend_form = Some(Box::new(form));
        true
    }

    /// Opens the form for the level's own file, to read that again in another way.
    pub(super) fn revise_legend(&mut self) {
        let Some(path) = self.files.path.clone() else { return };
        let form = LevelFile::load(&path)
            .and_then(|file| LegendForm::new(file, Some(path.clone()), self.files.reader.clone()));
        match form {
            Ok(form) if form.contents.items().is_empty() => {
                self.files.fail("This kind of file takes no legend")
            }
            Ok(form) => self.files.legend_form = Some(Box::new(form)),
            Err(error) => self.report(&error, Some(&path)),
        }
    }

    /// Opens the form once if the game's own source has never loaded for want of a legend.
    pub(super) fn offer_legend_for_source(&mut self, world: &World) {
        let Some(source) = world.get_resource::<LevelSource>() else { return };
        if source.error() == self.files.source_error_seen.as_deref() || self.files.is_asking() {
            return;
        }
        self.files.source_error_seen = source.error().map(Into::into);
        let path = self
            .path_of(source)
            .filter(|path| source.error().is_some() && Some(path) != self.files.path.as_ref());
        let reader = source.reader().cloned().unwrap_or_default();
        if let Some(file) = path.as_ref().and_then(|path| LevelFile::load(path).ok())
            && let Err(error) = reader.read_file(&file)
        {
            self.ask_for_legend(file, path, reader, &error);
        }
    }

    fn report(&mut self, error: &LevelError, path: Option<&Path>) {
        self.files.fail(match (error, path) {
            (LevelError::Io { .. }, _) => error.to_string(),
            (_, Some(path)) => {
                format!("{}: {error}", path.file_name().unwrap_or_default().display())
            }
            (_, None) => format!("The clipboard holds no level: {error}"),
        });
    }
}
