//! Levels as assets.

use bevy::{
    asset::{
        AssetLoadError, AssetLoadFailedEvent, AssetPath, LoadState,
        io::{AssetReaderError, embedded::EmbeddedAssetRegistry},
    },
    ecs::{message::MessageCursor, system::SystemParam},
    prelude::*,
};

use super::importing::{ImportedFile, Importing};
use crate::level::{Level, LevelError, LevelReader};

/// Insert this to load a level asset once it is ready, and again whenever the asset changes.
///
/// Any file that [`Level::from_bytes`] reads will do, whatever its extension. If it is broken, the
/// last good level stays.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// fn setup(assets: Res<AssetServer>, mut commands: Commands) {
///     commands.insert_resource(LevelSource::new(assets.load("levels/maze.level.ron")));
/// }
/// ```
#[derive(Resource, Clone, Debug, Reflect)]
#[reflect(Resource, Clone, Debug)]
#[type_path = "bevy_gridflow::plugin::levels::asset"]
pub struct LevelSource {
    pub(super) handle: Handle<Level>,
    /// The asset has yet to be loaded as it now is.
    pub(super) stale: bool,
    /// It has been loaded once, so any later load is a reload.
    pub(super) loaded: bool,
    pub(super) held: bool,
    pub(super) error: Option<String>,
    #[reflect(ignore)]
    import: Option<Import>,
}

/// Bevy keeps one asset of a type for each path, whatever its settings. So the asset is the file, and
/// each source reads a level of its own from that.
#[derive(Clone, Debug)]
struct Import {
    path: AssetPath<'static>,
    /// `None` if the game asked for a plain `Level`.
    reader: Option<LevelReader>,
    importing: Option<Importing>,
    is_read: bool,
}

impl LevelSource {
    /// Loads the level that `handle` is for.
    pub fn new(handle: Handle<Level>) -> Self {
        // Any other file may have a `.meta` that keeps Bevy from loading it as a `Level`.
        let is_native = |path: &&AssetPath| path.to_string().ends_with(".level.ron");
        let path = handle.path().filter(|path| !is_native(path)).cloned();
        let import =
            path.map(|path| Import { path, reader: None, importing: None, is_read: false });
        Self { handle, stale: true, loaded: false, held: false, error: None, import }
    }

    /// Loads the asset at `path` with the settings of `reader`, such as a legend or one level of a
    /// project. The crate that draws the map can load the same file beside it.
    ///
    /// ```no_run
    /// # use bevy::prelude::*;
    /// # use bevy_gridflow::{level::LevelReader, prelude::*};
    /// fn enter_cellar(mut commands: Commands) {
    ///     let reader = LevelReader::default().with_level("Cellar");
    ///     commands.insert_resource(LevelSource::import("castle.ldtk", reader));
    /// }
    /// ```
    pub fn import(path: impl Into<AssetPath<'static>>, reader: LevelReader) -> Self {
        let import =
            Import { path: path.into(), reader: Some(reader), importing: None, is_read: false };
        Self { import: Some(import), ..Self::new(default()) }
    }

    /// The asset. Any file but a `.level.ron` gives a new one each time that it is read, and so does an
    /// [import](Self::import).
    pub fn handle(&self) -> &Handle<Level> {
        &self.handle
    }

    /// The asset's path.
    pub fn path(&self) -> Option<&AssetPath<'static>> {
        self.import.as_ref().map(|import| &import.path).or(self.handle.path())
    }

    /// The settings of an [import](Self::import).
    pub fn reader(&self) -> Option<&LevelReader> {
        self.import.as_ref()?.reader.as_ref()
    }

    /// Why the file could not be loaded the last time that it was read.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// While held, a change to the asset waits instead of replacing the level. The first load is
    /// never held. The editor holds it while there is unsaved work.
    pub fn set_held(&mut self, held: bool) {
        self.held = held;
    }

    /// Whether the asset has changed since it was loaded.
    pub fn has_pending_reload(&self) -> bool {
        self.stale && self.loaded
    }

    /// Keeps the present level, until the asset changes again.
    pub fn skip_reload(&mut self) {
        (self.stale, self.loaded) = (false, true);
    }

    /// What is wrong with a file, without Bevy's account of which loader found it.
    pub(crate) fn load_failure(error: &AssetLoadError) -> String {
        match error {
            AssetLoadError::AssetLoaderError(failure)
                if let Some(cause) = failure.error().downcast_ref::<LevelError>() =>
            {
                format!("{}: {cause}", failure.path())
            }
            AssetLoadError::AssetReaderError(AssetReaderError::Io(_))
                if cfg!(target_family = "wasm") =>
            {
                "The level could not be downloaded: check the connection, and try again".into()
            }
            _ => error.to_string(),
        }
    }

    /// What was fetched for an import, since a browser has no disk to read it from again.
    #[cfg(all(feature = "editor", target_family = "wasm"))]
    pub(crate) fn file<'w>(&self, world: &'w World) -> Option<&'w crate::level::LevelFile> {
        let handle = &self.import.as_ref()?.importing.as_ref()?.file;
        world.get_resource::<Assets<ImportedFile>>()?.get(handle)?.0.as_ref().ok()
    }
}

/// What has become of assets of one type. The messages are absent without Bevy's `AssetPlugin`.
#[derive(SystemParam)]
pub(super) struct AssetNews<'w, 's, A: Asset> {
    changes: Option<Res<'w, Messages<AssetEvent<A>>>>,
    failures: Option<Res<'w, Messages<AssetLoadFailedEvent<A>>>>,
    changes_read: Local<'s, MessageCursor<AssetEvent<A>>>,
    failures_read: Local<'s, MessageCursor<AssetLoadFailedEvent<A>>>,
}

impl<A: Asset> AssetNews<'_, '_, A> {
    /// Whether the asset has changed. A failure to load it goes to `source`.
    fn follow(
        &mut self,
        id: AssetId<A>,
        source: &mut ResMut<LevelSource>,
        server: &AssetServer,
    ) -> bool {
        let (Some(changes), Some(failures)) = (&self.changes, &self.failures) else { return false };
        let has_changed =
            self.changes_read.read(changes).filter(|it| it.is_modified(id)).count() > 0;
        if has_changed {
            source.error = None;
        }
        if let Some(failure) = self.failures_read.read(failures).filter(|it| it.id == id).last() {
            source.error = Some(LevelSource::load_failure(&failure.error));
        } else if source.stale
            && source.error.is_none()
            && let LoadState::Failed(error) = server.load_state(id)
        {
            // It failed before this became the source.
            source.error = Some(LevelSource::load_failure(&error));
        }
        has_changed
    }
}

pub(super) fn watch(
    source: Option<ResMut<LevelSource>>,
    server: Option<Res<AssetServer>>,
    mut news: AssetNews<Level>,
) {
    if let (Some(mut source), Some(server)) = (source, server)
        && source.import.as_ref().is_none_or(|import| import.is_read)
        && news.follow(source.handle.id(), &mut source, &server)
    {
        source.stale = true;
    }
}

pub(super) fn import(
    source: Option<ResMut<LevelSource>>,
    server: Option<Res<AssetServer>>,
    embedded: Option<Res<EmbeddedAssetRegistry>>,
    files: Option<Res<Assets<ImportedFile>>>,
    levels: Option<ResMut<Assets<Level>>>,
    mut news: AssetNews<ImportedFile>,
    mut events_read: Local<MessageCursor<AssetEvent<ImportedFile>>>,
) {
    let (Some(mut source), Some(server), Some(embedded), Some(files), Some(mut levels)) =
        (source, server, embedded, files, levels)
    else {
        return;
    };
    let LevelSource { import: Some(import), error, .. } = source.bypass_change_detection() else {
        return;
    };
    if import.importing.is_none() && error.is_none() {
        import.importing = Importing::begin(&server, &embedded, &import.path);
        if import.importing.is_none() {
            *error = Some(format!("{}: it is outside the asset folders", import.path));
        }
    }
    let Some(importing) = &import.importing else { return };
    if let Some(changes) = &news.changes {
        events_read
            .read(changes)
            .for_each(|event| importing.follow(event, error.is_some(), &server));
    }

    let id = importing.file.id();
    let was_read = import.is_read;
    let is_due = news.follow(id, &mut source, &server) || !was_read;
    let Some(ImportedFile(file)) = files.get(id).filter(|_| is_due) else { return };
    let LevelSource { import: Some(import), handle, stale, error, .. } = &mut *source else {
        return;
    };

    import.is_read = true;
    let reader = import.reader.clone().unwrap_or_default();
    let read = |file| reader.read_file(file).map_err(|cause| cause.to_string());
    match file.as_ref().map_err(String::clone).and_then(read) {
        Ok(level) => {
            *handle = levels.add(level);
            // The first reading is no change, so `skip_reload` can come before it.
            *stale |= was_read;
            *error = None;
        }
        Err(cause) => {
            error!("{}: {cause}", import.path);
            *error = Some(format!("{}: {cause}", import.path));
        }
    }
}
