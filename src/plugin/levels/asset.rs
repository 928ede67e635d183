//! Levels as assets.

use bevy::{
    asset::{
        AssetLoadError, AssetLoadFailedEvent, AssetLoader, AsyncReadExt, LoadContext, LoadState,
        io::Reader,
    },
    ecs::message::MessageCursor,
    prelude::*,
};

use crate::level::{Level, LevelError};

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
pub struct LevelSource {
    pub(super) handle: Handle<Level>,
    /// The asset has yet to be loaded as it now is.
    pub(super) stale: bool,
    /// It has been loaded once, so any later load is a reload.
    pub(super) loaded: bool,
    pub(super) held: bool,
    pub(super) error: Option<String>,
}

impl LevelSource {
    /// Loads the level that `handle` is for.
    pub fn new(handle: Handle<Level>) -> Self {
        Self { handle, stale: true, loaded: false, held: false, error: None }
    }

    /// The asset.
    pub fn handle(&self) -> &Handle<Level> {
        &self.handle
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
}

pub(super) fn watch(
    source: Option<ResMut<LevelSource>>,
    server: Option<Res<AssetServer>>,
    changes: Option<Res<Messages<AssetEvent<Level>>>>,
    failures: Option<Res<Messages<AssetLoadFailedEvent<Level>>>>,
    mut changes_read: Local<MessageCursor<AssetEvent<Level>>>,
    mut failures_read: Local<MessageCursor<AssetLoadFailedEvent<Level>>>,
) {
    let (Some(mut source), Some(server), Some(changes), Some(failures)) =
        (source, server, changes, failures)
    else {
        return;
    };
    let id = source.handle.id();
    if changes_read.read(&changes).filter(|change| change.is_modified(id)).count() > 0 {
        (source.stale, source.error) = (true, None);
    }
    if let Some(failure) = failures_read.read(&failures).filter(|failure| failure.id == id).last() {
        source.error = Some(cause(&failure.error));
    } else if source.stale
        && source.error.is_none()
        && let LoadState::Failed(error) = server.load_state(id)
    {
        // It failed before this became the source.
        source.error = Some(cause(&error));
    }
}

/// What is wrong with the file, without Bevy's account of which loader found it.
fn cause(error: &AssetLoadError) -> String {
    match error {
        AssetLoadError::AssetLoaderError(failure) => {
            match failure.error().downcast_ref::<LevelError>() {
                Some(cause) => format!("{}: {cause}", failure.path()),
                None => error.to_string(),
            }
        }
        _ => error.to_string(),
    }
}

#[derive(TypePath)]
pub(super) struct LevelLoader;

impl AssetLoader for LevelLoader {
    type Asset = Level;
    type Settings = ();
    type Error = LevelError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Level, LevelError> {
        let mut bytes = Vec::new();
        let read = reader.take(Level::MAX_FILE_SIZE + 1).read_to_end(&mut bytes).await;
        read.map_err(|error| LevelError::Io {
            path: context.path().path().into(),
            kind: error.kind(),
            cause: error.to_string(),
        })?;
        Level::from_bytes(&bytes)
    }

    fn extensions(&self) -> &[&str] {
        &["level.ron"]
    }
}
