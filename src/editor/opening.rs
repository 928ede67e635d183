//! Reading a file, an asset, a link or the clipboard, and asking for a legend where that needs one.

use std::path::{Path, PathBuf};

use bevy::{asset::LoadState, prelude::*};

use super::{
    level_link,
    state::{EditorState, LegendForm, Listed, Opened, Request},
};
use crate::{
    level::{LevelError, LevelFile, LevelReader},
    plugin::LevelSource,
};

impl EditorState {
    pub(super) fn open(&mut self, world: &mut World, path: PathBuf) {
        match self.load_file(world, &path) {
            Ok(file) => self.read(world, file, Some(path)),
            Err(error) => self.report(&error, Some(&path)),
        }
    }

    pub(super) fn open_listed(&mut self, world: &mut World, listed: Listed) {
        let server = world.get_resource::<AssetServer>();
        match (listed, server.filter(|_| world.contains_resource::<Assets<LevelFile>>())) {
            (Listed::File(path), _) => self.open(world, path),
            (Listed::Asset(asset), Some(server)) => self.files.fetching = Some(server.load(asset)),
            (Listed::Asset(asset), None) => {
                self.files.fail(format!("{asset} cannot be loaded without Bevy's `AssetPlugin`"))
            }
        }
    }

    /// Opens the asset that was chosen in the File menu, if it has loaded by now.
    pub(super) fn open_fetched(&mut self, world: &mut World) {
        let Some(handle) = self.files.fetching.take() else { return };
        let file = world.get_resource::<Assets<LevelFile>>().and_then(|files| files.get(&handle));
        let state = world.get_resource().map(|server: &AssetServer| server.load_state(&handle));
        match (file.cloned(), state) {
            (Some(file), _) => {
                self.read(world, file, handle.path().and_then(|asset| self.files.path_of(asset)))
            }
            (None, Some(LoadState::Failed(error))) => {
                self.files.fail(LevelSource::load_failure(&error))
            }
            (None, _) => self.files.fetching = Some(handle),
        }
    }

    pub(super) fn paste(&mut self, world: &mut World, text: &str) {
        match level_link::payload(text) {
            Some(payload) => self.open_link(world, payload),
            None => self.read(world, LevelFile::new(text), None),
        }
    }

    pub(super) fn open_link(&mut self, world: &mut World, payload: &str) {
        match level_link::read(payload) {
            Ok(level) => self.request(world, Request::Open(Box::new(Opened::new(level)))),
            Err(error) => self.files.fail(format!("The link could not be opened: {error}")),
        }
    }

    pub(super) fn read(&mut self, world: &mut World, file: LevelFile, path: Option<PathBuf>) {
        let reader = LevelReader::default();
        self.files.legend_form = None;
        match reader.read_file(&file) {
            Ok(level) => {
                let opened = Opened { path, file: Some(file), ..Opened::new(level) };
                self.request(world, Request::Open(Box::new(opened)));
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
    pub(super) fn revise_legend(&mut self, world: &World) {
        let Some(path) = self.files.path.clone() else { return };
        let form = self
            .load_file(world, &path)
            .or_else(|error| self.files.file.clone().ok_or(error))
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
        if let Some(file) = path.as_ref().and_then(|path| self.load_file(world, path).ok())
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
