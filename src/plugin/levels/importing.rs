//! Reading a map through the asset server's sources, but not as the asset that its path stands for.
//!
//! A map's `.meta` file, which the asset processor also writes, names the loader of the crate that draws
//! it, and Bevy then lets no other loader have that path. So the asset here is an empty embedded one,
//! whose loader reads the map's bytes itself and has Bevy watch each file that it looks for.

use std::hash::BuildHasher;

use bevy::{
    asset::{
        AssetLoader, AssetPath, AssetServerMode, LoadContext,
        io::{AssetReaderError, Reader, VecReader, embedded::EmbeddedAssetRegistry},
    },
    platform::hash::FixedHasher,
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::loaders::read_limited;
use crate::level::{Fetch, LevelFile};

/// A file that cannot be read is no failed load, since Bevy watches nothing for one of those.
#[derive(Asset, TypePath)]
#[type_path = "bevy_gridflow::plugin::levels::importing"]
pub(super) struct ImportedFile(pub(super) Result<LevelFile, String>);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Request {
    /// With none, the load only has Bevy watch its path.
    #[serde(skip)]
    wanted: Option<(AssetServer, AssetPath<'static>)>,
}

/// A map that is being read, or has been.
#[derive(Clone, Debug)]
pub(super) struct Importing {
    pub(super) file: Handle<ImportedFile>,
    /// An empty asset at the map's own path, which hears of `AssetServer::reload` where no watcher does.
    stand_in: Option<Handle<ImportedFile>>,
}

impl Importing {
    /// `None` if the game allows no such path.
    pub(super) fn begin(
        server: &AssetServer,
        embedded: &EmbeddedAssetRegistry,
        path: &AssetPath<'static>,
    ) -> Option<Self> {
        let is_unwatched =
            !server.watching_for_changes() && server.mode() == AssetServerMode::Unprocessed;
        let stand_in: Option<Handle<_>> =
            (is_unwatched || path.is_unapproved()).then(|| server.load(path));
        if stand_in.as_ref().is_some_and(|handle| handle.path().is_none()) {
            return None;
        }

        let name = format!("bevy_gridflow/{:x}", FixedHasher.hash_one(path));
        embedded.insert_asset(name.clone().into(), name.as_ref(), Vec::new());
        let wanted = (server.clone(), path.clone());
        let ask = move |request: &mut Request| request.wanted = Some(wanted.clone());
        let file = server.load_builder().with_settings(ask).load(format!("embedded://{name}"));
        Some(Self { file, stand_in: stand_in.filter(|_| is_unwatched) })
    }

    /// Reads the map again if `event` says that the game has asked for that.
    pub(super) fn follow(
        &self,
        event: &AssetEvent<ImportedFile>,
        has_failed: bool,
        server: &AssetServer,
    ) {
        let (Some(stand_in), Some(path)) = (&self.stand_in, self.file.path()) else { return };
        if event.is_modified(stand_in) || has_failed && event.is_added(stand_in) {
            server.reload(path);
        }
    }
}

#[derive(TypePath)]
#[type_path = "bevy_gridflow::plugin::levels::importing"]
pub(super) struct ImportLoader;

impl AssetLoader for ImportLoader {
    type Asset = ImportedFile;
    type Settings = Request;
    type Error = BevyError;

    async fn load(
        &self,
        _: &mut dyn Reader,
        request: &Request,
        context: &mut LoadContext<'_>,
    ) -> Result<ImportedFile> {
        let Some((server, path)) = &request.wanted else {
            return Ok(ImportedFile(Err(String::new())));
        };
        let mut files = Files { server, map: path, context };
        Ok(ImportedFile(match files.read(path.clone()).await {
            Ok(bytes) => Ok(LevelFile::new(bytes).gather(&mut files).await),
            Err(cause) => Err(cause.to_string()),
        }))
    }
}

struct Files<'a, 'context> {
    server: &'a AssetServer,
    map: &'a AssetPath<'static>,
    context: &'a mut LoadContext<'context>,
}

impl Files<'_, '_> {
    async fn read(
        &mut self,
        path: AssetPath<'static>,
    ) -> Result<Vec<u8>, Box<dyn std::error::Error + Send + Sync>> {
        let mut nothing = VecReader::new(Vec::new());
        self.context
            .load_builder()
            .load_value_from_reader::<ImportedFile>(path.clone(), &mut nothing)
            .await?;

        let source = self.server.get_source(path.source())?;
        let processed = match self.server.mode() {
            AssetServerMode::Processed => Some(source.processed_reader()?.read(path.path()).await),
            AssetServerMode::Unprocessed => None,
        };
        let mut reader = match processed {
            // The processor passes over a file whose extension no loader claims.
            None | Some(Err(AssetReaderError::NotFound(_))) => {
                source.reader().read(path.path()).await?
            }
            Some(reader) => reader?,
        };
        Ok(read_limited(&mut *reader).await?)
    }
}

impl Fetch for Files<'_, '_> {
    async fn fetch(&mut self, path: &str) -> Result<Vec<u8>, String> {
        let path = self.map.resolve_embed(&AssetPath::from_path_buf(path.into()));
        self.read(path).await.map_err(|cause| cause.to_string())
    }
}
