//! The asset loaders. Bevy picks them by the type that is asked for, so they claim no extension but
//! that of the native format, and maps and images stay with the crates that draw them.

use bevy::{
    asset::{AssetLoader, AssetPath, AsyncReadExt, LoadContext, LoadDirectError, io::Reader},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use crate::level::{Fetch, Level, LevelError, LevelFile, LevelReader};

#[derive(TypePath)]
#[type_path = "bevy_gridflow::plugin::levels::loaders"]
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
        let file = LevelFileLoader.load(reader, &FileSettings::default(), context).await?;
        LevelReader::default().read_file(&file)
    }

    fn extensions(&self) -> &[&str] {
        &["level.ron"]
    }
}

#[derive(TypePath)]
#[type_path = "bevy_gridflow::plugin::levels::loaders"]
pub(super) struct LevelFileLoader;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct FileSettings {
    /// Leaves out the files that it refers to. Otherwise two that refer to each other would load
    /// for ever.
    alone: bool,
}

impl AssetLoader for LevelFileLoader {
    type Asset = LevelFile;
    type Settings = FileSettings;
    type Error = LevelError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &FileSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<LevelFile, LevelError> {
        let bytes = read_limited(reader).await.map_err(|error| LevelError::Io {
            path: context.path().path().into(),
            kind: error.kind(),
            cause: error.to_string(),
        })?;
        let file = LevelFile::new(bytes);
        Ok(if settings.alone { file } else { file.gather(context).await })
    }
}

/// Reads just enough of a file that is too large for it to be refused.
pub(super) async fn read_limited(reader: &mut dyn Reader) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(Level::MAX_FILE_SIZE + 1).read_to_end(&mut bytes).await?;
    Ok(bytes)
}

/// A file that is loaded this way is watched along with the one that refers to it. Unlike
/// `read_asset_bytes`, it keeps to the limit on size.
impl Fetch for LoadContext<'_> {
    async fn fetch(&mut self, path: &str) -> Result<Vec<u8>, String> {
        let path = self.path().resolve_embed(&AssetPath::from_path_buf(path.into()));
        let load =
            self.load_builder().with_settings(|settings: &mut FileSettings| settings.alone = true);
        match load.load_value::<LevelFile>(path).await {
            Ok(file) => Ok(file.take().into_bytes()),
            Err(LoadDirectError::LoadError { error, .. }) => Err(error.to_string()),
            Err(other) => Err(other.to_string()),
        }
    }
}
