//! The crate's only use of the file system.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    process,
    sync::atomic::{AtomicU32, Ordering},
    time::SystemTime,
};

use super::{Level, LevelError, LevelFile, LevelReader, format::Format};

impl Level {
    /// Reads the file at `path`, of any kind that [`Self::from_bytes`] takes.
    ///
    /// # Errors
    /// As [`LevelReader::load`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LevelError> {
        LevelReader::default().load(path)
    }

    /// Writes the level to `path` in the native format, whose files end in `.level.ron`.
    ///
    /// It writes a temporary file beside `path` and renames it, so a failure keeps the old file.
    ///
    /// # Errors
    /// As [`Self::to_ron`], if the file cannot be written, or if it is a map or an image, such as the
    /// one that the level was imported from.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), LevelError> {
        let path = path.as_ref();
        if is_importable(path) {
            let cause = "it is a map or an image, which saving would destroy: choose another name";
            return Err(failure(path, &io::Error::new(io::ErrorKind::AlreadyExists, cause)));
        }
        replace(path, self.to_ron()?.as_bytes()).map_err(|error| failure(path, &error))
    }
}

impl LevelReader {
    /// Reads the file at `path`, with any others that it refers to.
    ///
    /// # Errors
    /// As [`Self::read`], or if the file cannot be read. One over [`Level::MAX_FILE_SIZE`] is
    /// refused unread.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Level, LevelError> {
        self.read_file(&LevelFile::load(path)?)
    }
}

impl LevelFile {
    /// Reads the bytes of the file at `path`, and of those that it refers to.
    ///
    /// # Errors
    /// If it cannot be read. One over [`Level::MAX_FILE_SIZE`] is refused unread.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LevelError> {
        let path = path.as_ref();
        let folder = path.parent().unwrap_or(path);
        Ok(Self::new(read(path)?)
            .with_referenced_from(|other| read_referenced(&folder.join(other))))
    }
}

fn read_referenced(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe or a device could wait for ever.
    if fs::metadata(path).is_ok_and(|about| !about.is_file()) {
        return Err(io::Error::other("it is not a file"));
    }
    read(path).map_err(|error| match error {
        LevelError::Io { kind, cause, .. } => io::Error::new(kind, cause),
        other => io::Error::other(other),
    })
}

fn read(path: &Path) -> Result<Vec<u8>, LevelError> {
    let failed = |error| failure(path, &error);
    let file = File::open(path).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    if size > Level::MAX_FILE_SIZE {
        return Err(LevelError::FileTooLarge);
    }
    let mut bytes = Vec::with_capacity(size as usize);
    // A pipe states no size, and may never end.
    file.take(Level::MAX_FILE_SIZE + 1).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

fn is_importable(path: &Path) -> bool {
    let format =
        path.is_file().then(|| read(path).ok()).flatten().map(|old| Format::of_bytes(&old));
    matches!(format, Some(Format::Tiled | Format::Ldtk | Format::Image))
}

fn failure(path: &Path, error: &io::Error) -> LevelError {
    LevelError::Io { path: path.into(), kind: error.kind(), cause: error.to_string() }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A rename would replace a symbolic link itself, and would ignore that a file is read-only.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let permissions = fs::metadata(&path).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let temporary = temporary_beside(&path);
    let write = || {
        let mut file = File::create(&temporary)?;
        file.write_all(bytes)?;
        if let Some(permissions) = permissions {
            // Some file systems have no permissions, and the save should succeed on them too.
            file.set_permissions(permissions).ok();
        }
        file.sync_all()
    };
    write().and_then(|()| move_into_place(&temporary, &path)).inspect_err(|_| {
        fs::remove_file(&temporary).ok();
    })
}

fn move_into_place(temporary: &Path, path: &Path) -> io::Result<()> {
    fs::rename(temporary, path)?;
    // Bevy's file watcher ignores a rename. It sees a new file only if the rename comes within 300 ms
    // of the write, which a slow disk misses, so the file is marked as modified too. The level is
    // saved by now, so a failure here is not the save's.
    let file = File::options().write(true).open(path);
    file.and_then(|file| file.set_modified(SystemTime::now())).ok();
    Ok(())
}

/// A name that no other save in progress has, and that no asset loader claims.
fn temporary_beside(path: &Path) -> PathBuf {
    static SAVES: AtomicU32 = AtomicU32::new(0);
    // Asking for the process id panics on the web, where creating the file gives a proper error.
    let process = if cfg!(target_family = "wasm") { 0 } else { process::id() };
    path.with_file_name(format!(".level-{process}-{}.tmp", SAVES.fetch_add(1, Ordering::Relaxed)))
}

#[cfg(test)]
mod tests {
    use std::{thread, time::Duration};

    use bevy::prelude::*;

    use super::*;
    use crate::prelude::*;

    fn loads_width(app: &mut App, width: u32) -> bool {
        (0..3000).any(|_| {
            thread::sleep(Duration::from_millis(10));
            app.update();
            app.world().get_resource::<Board>().is_some_and(|board| board.width() == width)
        })
    }

    #[test]
    fn a_save_whose_rename_comes_late_is_hot_reloaded() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let path = root.join("cellar.level.ron");
        let temporary = temporary_beside(&path);
        // Both are written before the watcher starts, so the rename is all that it sees.
        fs::write(&path, "S.T").unwrap();
        fs::write(&temporary, "S..T").unwrap();

        let mut app = App::new();
        let assets = AssetPlugin {
            file_path: root.to_string_lossy().into(),
            watch_for_changes_override: Some(true),
            ..default()
        };
        app.add_plugins((MinimalPlugins, assets, GridflowPlugin::default())).finish();
        let handle = app.world().resource::<AssetServer>().load("cellar.level.ron");
        app.insert_resource(LevelSource::new(handle));
        assert!(loads_width(&mut app, 3));

        move_into_place(&temporary, &path).unwrap();
        assert!(loads_width(&mut app, 4));
    }
}
