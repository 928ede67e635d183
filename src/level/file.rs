//! A file together with the others that it refers to, so that reading needs no file system.

use std::{collections::BTreeMap, fmt, io};

use bevy::{prelude::*, tasks::block_on};

use super::{Level, format::Format};

/// The most tilesets, templates and level files that one file may refer to.
const MOST_REFERENCED: usize = 4096;

/// The bytes of a file, and of the tilesets, templates or level files that it refers to.
///
/// [`Self::load`] gathers them from disk. Load it once to read it with several settings.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_gridflow::level::{LevelFile, LevelReader};
/// let project = LevelFile::load("world.ldtk")?;
/// for name in ["Cellar", "Attic"] {
///     let level = LevelReader::default().with_level(name).read_file(&project)?;
/// }
/// # Ok::<(), BevyError>(())
/// ```
#[derive(Asset, TypePath, Clone)]
#[type_path = "bevy_gridflow::level::file"]
pub struct LevelFile {
    pub(super) bytes: Vec<u8>,
    pub(super) referenced: Referenced,
}

/// Files by their path from the main file's folder. One that could not be read has the cause, which
/// is an error only if the file turns out to be needed.
#[derive(Clone, Default)]
pub(super) struct Referenced(pub(super) BTreeMap<String, Result<Vec<u8>, String>>);

impl LevelFile {
    /// A file in memory.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: bytes.into(), referenced: default() }
    }

    /// Adds a file that it refers to, by the path from its own folder.
    #[must_use]
    pub fn with_referenced(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.referenced.0.insert(path_beside("", path), Ok(bytes.into()));
        self
    }

    /// Adds every file that it refers to, from an archive, a browser or wherever else `find` looks.
    ///
    /// `find` takes a path from this file's folder. Its error is reported if that file is needed.
    #[must_use]
    pub fn with_referenced_from(self, mut find: impl FnMut(&str) -> io::Result<Vec<u8>>) -> Self {
        block_on(self.gather(&mut find))
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// Adds every file that it refers to. `fetch` takes a path from this file's folder.
    pub(crate) async fn gather(mut self, fetch: &mut impl Fetch) -> Self {
        let format = Format::of_bytes(&self.bytes);
        let mut waiting = format.references("", &self.bytes);
        let mut size = self.bytes.len() as u64;
        while let Some(path) = waiting.pop() {
            let count = self.referenced.0.len();
            if self.referenced.0.contains_key(&path) {
                continue;
            }
            let mut file = Err(format!(
                "the limit is {MOST_REFERENCED} files, and {} MiB in all",
                Level::MAX_FILE_SIZE >> 20
            ));
            if count < MOST_REFERENCED && size <= Level::MAX_FILE_SIZE {
                file = fetch.fetch(&path).await;
            }
            if let Ok(bytes) = &file {
                size += bytes.len() as u64;
                waiting.extend(format.references(&path, bytes));
            }
            self.referenced.0.insert(path, file);
        }
        self
    }
}

/// A function, or the asset server.
pub(crate) trait Fetch {
    /// The bytes at `path`, or why there are none.
    async fn fetch(&mut self, path: &str) -> Result<Vec<u8>, String>;
}

impl<F: FnMut(&str) -> io::Result<Vec<u8>>> Fetch for F {
    async fn fetch(&mut self, path: &str) -> Result<Vec<u8>, String> {
        self(path).map_err(|error| error.to_string())
    }
}

impl fmt::Debug for LevelFile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("LevelFile")
            .field("size", &self.bytes.len())
            .field("referenced", &self.referenced.0.keys())
            .finish()
    }
}

/// Where `path` leads when the file at `referrer` has it. As in the map editors, `..` cancels the
/// name before it, whatever the disk has.
pub(super) fn path_beside(referrer: &str, path: &str) -> String {
    let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
    let folder = referrer.rsplit_once('/').filter(|_| !is_absolute).map(|(folder, _)| folder);
    let mut parts: Vec<&str> = folder.iter().flat_map(|folder| folder.split('/')).collect();
    for part in path.split(['/', '\\']) {
        match (part, parts.last()) {
            (".", _) | ("", Some(_)) => {}
            ("..", Some(&last)) if !matches!(last, ".." | "") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::path_beside;

    #[test]
    fn paths_start_from_the_folder_of_the_file_that_has_them() {
        assert_eq!(path_beside("", "./../tiles//a.tsx"), "../tiles/a.tsx");
        assert_eq!(path_beside("../parts/door.tx", "..\\tiles\\a.tsx"), "../tiles/a.tsx");
        assert_eq!(path_beside("parts/door.tx", "../../a.tsx"), "../a.tsx");
        assert_eq!(path_beside("parts/door.tx", "/art/a.tsx"), "/art/a.tsx");
    }
}
