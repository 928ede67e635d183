//! Unsaved work, kept in the browser's storage as a line with its name and then the packed level.
//!
//! It is kept twice. The tab's own copy makes a reload bring back that tab's work, whatever other
//! tabs do. The lasting copy outlives the tab.

use bevy::prelude::*;
use web_sys::Storage;

use super::page::{self, PageError};
use crate::{
    editor::{
        files::capture,
        level_link,
        state::{EditorState, Opened},
    },
    level::Level,
};

impl EditorState {
    pub(super) fn keep_draft(&mut self, world: &World) {
        let Some(level) = capture(world) else { return };
        let name = self.files.path.as_ref().map(|_| self.files.name()).unwrap_or_default();
        let keep = || {
            let draft = format!("{name}\n{}", level_link::pack(&level)?);
            Ok::<_, Box<dyn std::error::Error>>(write(&draft)?)
        };
        if let Err(error) = keep() {
            self.files
                .fail(format!("These changes would not survive a reload, so save them: {error}"));
        }
    }

    /// Loads the draft, and returns its packed level. A tab that was opened for a link leaves the
    /// drafts of other tabs alone.
    pub(super) fn restore_draft(&mut self, world: &mut World, has_link: bool) -> Option<String> {
        let draft = read(of_tab()).or_else(|| read(lasting()).filter(|_| !has_link))?;
        let (name, packed) = draft.rsplit_once('\n').unwrap_or(("", &draft));
        let level = level_link::unpack(packed, Level::MAX_FILE_SIZE)
            .map_err(|error| {
                self.files.fail(format!("Your unsaved work could not be restored: {error}"))
            })
            .ok()?;
        let (path, before) = ((!name.is_empty()).then(|| name.into()), self.files.loads_seen);
        self.load(world, Opened { level, path, reader: default() });
        if self.files.loads_seen == before {
            return None;
        }
        self.history.mark_unsaved();
        self.files.succeed("Restored your unsaved work");
        // It is this tab's own from now on. If that fails, so will the next edit, which says so.
        write(&draft).ok();
        Some(packed.into())
    }
}

/// Removes this tab's draft, and the lasting one if it is the same.
pub(super) fn remove() {
    let Some(own) = read(of_tab()) else { return };
    for storage in [of_tab(), lasting()].into_iter().flatten() {
        if read(Ok(storage.clone())).as_ref() == Some(&own) {
            storage.remove_item(&key()).ok();
        }
    }
}

/// Games on one site share its storage.
fn key() -> String {
    let path = page::window().and_then(|window| Ok(window.location().pathname()?));
    format!("bevy_gridflow draft {}", path.unwrap_or_default())
}

fn of_tab() -> Result<Storage, PageError> {
    page::window()?.session_storage()?.ok_or_else(|| PageError::missing("storage"))
}

fn lasting() -> Result<Storage, PageError> {
    page::window()?.local_storage()?.ok_or_else(|| PageError::missing("storage"))
}

fn read(storage: Result<Storage, PageError>) -> Option<String> {
    storage.ok()?.get_item(&key()).ok()?
}

fn write(draft: &str) -> Result<(), PageError> {
    of_tab()?.set_item(&key(), draft)?;
    Ok(lasting()?.set_item(&key(), draft)?)
}
