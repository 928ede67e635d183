//! Unsaved work, kept in the browser's storage as a line with its name and then the packed level.
//!
//! Each piece of work has a lasting entry of its own, and a stamp that says when it was last changed.
//! A tab also has a copy of its own piece, so that a reload brings that back whatever other tabs do.

use std::cell::RefCell;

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

/// Ends a stamp, in the room of the other, so that full storage can take either.
const WHOLE: char = '.';
/// The entry is older than its stamp, since there was no room for the last changes.
const OUTDATED: char = '!';

thread_local! {
    /// This tab's unsaved work. The page asks for it while it is being left, outside any frame.
    static OWN: RefCell<Option<Draft>> = const { RefCell::new(None) };
}

#[derive(Clone)]
pub(in crate::editor) struct Draft {
    key: String,
    /// When it was last edited, in milliseconds since 1970.
    time: u64,
    /// `None` if the level cannot be written.
    text: Option<String>,
}

impl Draft {
    fn lasting(key: String) -> Option<Self> {
        let text = lasting().ok()?.get_item(&key).ok()??;
        Some(Self { time: stamped_time(&key), text: Some(text), key })
    }

    fn of_tab() -> Option<Self> {
        let read = |key: &str| of_tab().ok()?.get_item(key).ok()?;
        let note = read(&key_of_note()).unwrap_or_default();
        let (time, key) = note
            .split_once(' ')
            .map_or((0, prefix()), |(time, key)| (time.parse().unwrap_or(0), key.into()));
        Some(Self { text: Some(read(&prefix())?), time, key })
    }

    /// Whether no other tab has changed or removed the entry under its key.
    fn owns_entry(&self) -> bool {
        stamped_time(&self.key) == self.time
    }

    fn is_outdated(&self) -> bool {
        stamp(&self.key).is_some_and(|stamp| stamp.ends_with(OUTDATED))
    }

    fn name_and_level(&self) -> (&str, &str) {
        let text = self.text.as_deref().unwrap_or_default();
        text.rsplit_once('\n').unwrap_or(("", text))
    }

    pub(in crate::editor) fn title(&self) -> &str {
        Some(self.name_and_level().0).filter(|name| !name.is_empty()).unwrap_or("Untitled")
    }

    pub(in crate::editor) fn date(&self) -> String {
        if self.time == 0 {
            return String::new();
        }
        let date = js_sys::Date::new(&(self.time as f64).into());
        let day = String::from(date.to_date_string());
        format!("{} {}:{:02}", day.get(4..10).unwrap_or(&day), date.get_hours(), date.get_minutes())
    }

    fn store(&self) -> Result<(), PageError> {
        let (storage, stamp, time) = (lasting()?, key_of_stamp(&self.key), self.time);
        storage.set_item(&stamp, &format!("{time}{OUTDATED}"))?;
        let text = self.text.as_ref().ok_or_else(|| PageError("it cannot be written".into()))?;
        storage.set_item(&self.key, text)?;
        Ok(storage.set_item(&stamp, &format!("{time}{WHOLE}"))?)
    }

    fn is_stored(&self) -> bool {
        lasting().is_ok_and(|it| {
            self.text.is_some() && it.get_item(&self.key).as_ref() == Ok(&self.text)
        })
    }

    /// Makes it the work that this tab goes on with, and gets back after a reload.
    fn adopt(self) {
        release();
        if let (Ok(tab), Some(text)) = (of_tab(), &self.text)
            && tab.set_item(&key_of_note(), &format!("{} {}", self.time, self.key)).is_ok()
        {
            tab.set_item(&prefix(), text).ok();
        }
        OWN.set(Some(self));
    }
}

impl EditorState {
    pub(super) fn keep_draft(&mut self, world: &World) {
        let Some(level) = capture(world) else { return };
        let name = self.files.path.as_ref().map(|_| self.files.name()).unwrap_or_default();
        let text = level_link::pack(&level).ok().map(|packed| format!("{name}\n{packed}"));
        if let Err(error) = keep(text, js_sys::Date::now() as u64) {
            self.files
                .fail(format!("The browser cannot keep these changes, so save them: {error}"));
        }
    }

    /// Loads this tab's work or else the latest, and returns its packed level. A tab that was opened for
    /// a link leaves the work of other tabs alone.
    pub(super) fn restore_draft(&mut self, world: &mut World, has_link: bool) -> Option<String> {
        let draft =
            Draft::of_tab().or_else(|| others().into_iter().next().filter(|_| !has_link))?;
        let packed = draft.name_and_level().1.to_owned();
        self.load_draft(world, draft).then_some(packed)
    }

    /// Says whether it could be loaded.
    pub(super) fn load_draft(&mut self, world: &mut World, draft: Draft) -> bool {
        let (name, packed) = draft.name_and_level();
        let level = match level_link::unpack(packed, Level::MAX_FILE_SIZE) {
            Ok(level) => level,
            Err(error) => {
                self.files.fail(format!("Your unsaved work could not be restored: {error}"));
                return false;
            }
        };
        let (path, before) = ((!name.is_empty()).then(|| name.into()), self.files.loads_seen);
        self.load(world, Opened { path, is_unsaved: true, ..Opened::new(level) });
        if self.files.loads_seen == before {
            return false;
        }

        if draft.is_outdated() && draft.is_stored() {
            self.files
                .warn("Restored your unsaved work, without its last changes: the storage was full");
        } else {
            self.files.succeed("Restored your unsaved work");
        }
        draft.adopt();
        true
    }
}

/// The unsaved work that this tab does not show, the latest first.
pub(in crate::editor) fn others() -> Vec<Draft> {
    let Ok(storage) = lasting() else { return Vec::new() };
    let (prefix, own) = (prefix(), OWN.with_borrow(|own| own.as_ref().map(|own| own.key.clone())));
    let is_other = |key: &String| {
        key.strip_prefix(&prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
            && Some(key) != own.as_ref()
    };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    let mut drafts: Vec<_> = keys.filter(is_other).filter_map(Draft::lasting).collect();
    drafts.sort_by_key(|draft| std::cmp::Reverse(draft.time));
    drafts
}

/// Whether this tab's work, if it has any, would outlast the tab. Another tab may have changed its entry.
pub(super) fn make_safe() -> bool {
    match OWN.with_borrow(Clone::clone) {
        Some(own) if !own.is_stored() => keep(own.text, own.time).is_ok(),
        _ => true,
    }
}

fn keep(text: Option<String>, time: u64) -> Result<(), PageError> {
    let new_key = || format!("{} {}", prefix(), js_sys::Math::random());
    let draft = Draft { key: take_own().map_or_else(new_key, |own| own.key), time, text };
    let stored = draft.store();
    draft.adopt();
    stored
}

/// This tab's work, unless another tab has gone on with it, whose entry that then is.
fn take_own() -> Option<Draft> {
    OWN.take().filter(Draft::owns_entry)
}

/// Leaves this tab's work to the File menu and to other tabs.
pub(super) fn release() {
    OWN.set(None);
    if let Ok(tab) = of_tab() {
        tab.remove_item(&prefix()).ok();
    }
}

/// Forgets this tab's work, which the user has saved or given up.
pub(super) fn discard() {
    if let (Some(own), Ok(storage)) = (take_own(), lasting()) {
        storage.remove_item(&own.key).ok();
        storage.remove_item(&key_of_stamp(&own.key)).ok();
    }
    release();
}

/// Games on one site share its storage.
fn prefix() -> String {
    let path = page::window().and_then(|window| Ok(window.location().pathname()?));
    format!("bevy_gridflow draft {}", path.unwrap_or_default())
}

/// Where a tab notes the time and the key of its own work.
fn key_of_note() -> String {
    prefix() + " note"
}

fn key_of_stamp(key: &str) -> String {
    format!("when {key}")
}

fn stamp(key: &str) -> Option<String> {
    lasting().ok()?.get_item(&key_of_stamp(key)).ok()?
}

/// It is 0 for an entry with no stamp.
fn stamped_time(key: &str) -> u64 {
    stamp(key).and_then(|stamp| stamp.trim_end_matches([WHOLE, OUTDATED]).parse().ok()).unwrap_or(0)
}

fn of_tab() -> Result<Storage, PageError> {
    page::window()?.session_storage()?.ok_or_else(|| PageError::missing("storage"))
}

fn lasting() -> Result<Storage, PageError> {
    page::window()?.local_storage()?.ok_or_else(|| PageError::missing("storage"))
}
