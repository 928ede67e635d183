//! Files, the clipboard and links in a browser. `desktop` has the same methods for where there is a disk.

mod draft;
mod dropped;
mod inbox;
mod local_files;
mod page;

use std::{io, path::Path};

use bevy::prelude::*;
use bevy_egui::egui;

pub(super) use self::{
    draft::{Draft, others as other_drafts},
    page::has_coarse_pointer,
};
use self::{inbox::Arrival, local_files::Incomplete};
use super::{
    Editor,
    files::capture,
    level_link,
    state::{EditorState, Request},
};
use crate::{
    board::Board,
    level::{LevelError, LevelFile},
    plugin::LevelSource,
};

pub(super) fn build(app: &mut App) {
    app.init_resource::<Visit>().add_systems(Last, follow_page);
}

/// What the editor has told the page so far.
#[derive(Resource, Default)]
struct Visit {
    /// The level that the draft and the address were last brought in step with. There is none until
    /// they have been read.
    level: Option<LevelVersion>,
    /// The last map that was opened, if it lacked files.
    incomplete: Option<Incomplete>,
}

#[derive(Clone, Copy, PartialEq)]
struct LevelVersion {
    loads: u64,
    edit: u64,
    /// The changes so far of a value that is being typed.
    typed: usize,
    is_unsaved: bool,
}

fn follow_page(world: &mut World) {
    let is_visible = world.get_resource().is_some_and(Editor::is_visible);
    inbox::set_open(is_visible);
    world.try_resource_scope(|world, mut state: Mut<EditorState>| {
        state.follow_loads(world);
        let known = world.get_resource_or_init::<Visit>().level;
        match known {
            Some(before) if state.stroke.is_none() => state.follow_changes(world, before),
            None if is_visible && state.has_first_level(world) => state.resume(world),
            _ => return,
        }
        for arrival in inbox::take() {
            state.receive(world, arrival);
        }
    });
}

impl EditorState {
    /// Whether the game has loaded its level, which would otherwise replace the draft or the link.
    fn has_first_level(&self, world: &World) -> bool {
        match world.get_resource::<LevelSource>() {
            Some(source) => self.files.loads_seen > 0 || source.error().is_some(),
            None => world.contains_resource::<Board>(),
        }
    }

    fn version(&self) -> LevelVersion {
        let (edit, is_unsaved) = (self.history.version(), self.history.has_unsaved());
        let typed = self.typing_in.map_or(0, |_| self.history.changes_under_way());
        LevelVersion { loads: self.files.loads_seen, edit, typed, is_unsaved }
    }

    fn mark_in_step(&self, world: &mut World) {
        world.get_resource_or_init::<Visit>().level = Some(self.version());
    }

    /// Takes up the unsaved work of the last visit, and the link in the address.
    fn resume(&mut self, world: &mut World) {
        if let Err(error) = inbox::listen() {
            self.files.fail(format!("Files cannot be dropped on this page: {error}"));
        }
        let fragment = page::fragment();
        let link = level_link::payload(&fragment);
        let restored = self.restore_draft(world, link.is_some());
        self.mark_in_step(world);
        if link.is_some() && link != restored.as_deref() {
            self.receive(world, Arrival::Fragment(fragment));
        }
    }

    fn follow_changes(&mut self, world: &mut World, before: LevelVersion) {
        let now = self.version();
        if now == before {
            return;
        }
        let is_same_level = now.loads == before.loads;
        if !is_same_level && now.loads != self.files.own_load {
            // A load by the game is not the user's choice to give the work up.
            draft::release();
        } else if !is_same_level || !now.is_unsaved {
            draft::discard();
        }
        if now.is_unsaved {
            self.keep_draft(world);
        }
        // The address no longer says what is on the screen.
        if (now.loads, now.edit) != (before.loads, before.edit)
            && level_link::payload(&page::fragment()).is_some()
        {
            page::set_fragment("").ok();
        }
        self.mark_in_step(world);
    }

    fn receive(&mut self, world: &mut World, arrival: Arrival) {
        match arrival {
            Arrival::Files(files) => {
                let mut visit = world.get_resource_or_init::<Visit>();
                if let Some((file, name)) = local_files::gather(files, &mut visit.incomplete) {
                    self.read(world, file, Some(name.into()));
                }
            }
            Arrival::Success(what) => self.files.succeed(what),
            Arrival::Text(text) => self.paste(world, &text),
            Arrival::Failure(cause) => self.files.fail(cause),
            Arrival::Fragment(fragment) => {
                let Some(payload) = level_link::payload(&fragment) else { return };
                self.open_link(world, payload);
                // So that the address keeps the link.
                self.mark_in_step(world);
            }
        }
    }

    /// Changes to other unsaved work. The present work stays in the File menu.
    pub(super) fn open_draft(&mut self, world: &mut World, other: Draft) {
        if !draft::make_safe() {
            return self.files.fail("Save this level first: the browser cannot keep it");
        }
        if self.load_draft(world, other) {
            page::set_fragment("").ok();
            self.mark_in_step(world);
        }
    }

    pub(super) fn load_file(&self, world: &World, path: &Path) -> Result<LevelFile, LevelError> {
        let source = world.get_resource::<LevelSource>();
        let source = source.filter(|source| self.path_of(source).as_deref() == Some(path));
        source.and_then(|source| source.file(world)).cloned().ok_or_else(|| LevelError::Io {
            path: path.into(),
            kind: io::ErrorKind::NotFound,
            cause: "the browser no longer has it: open it again".into(),
        })
    }

    pub(super) fn choose_file_to_open(&mut self) {
        if let Err(error) = inbox::ask_for_files() {
            self.files.fail(error);
        }
    }

    /// Downloads the level, and if that starts goes on to `then`.
    pub(super) fn save(&mut self, world: &mut World, then: Option<Request>) {
        let Some(level) = capture(world) else {
            return self.files.fail("There is no board to save");
        };
        let name = self.files.native_name();
        let download =
            || Ok::<_, Box<dyn std::error::Error>>(page::download(&name, &level.to_ron()?)?);
        if let Err(error) = download() {
            return self.files.fail(format!("Not saved: {error}"));
        }
        self.history.mark_saved();
        self.files.succeed(format!("Downloaded {name}"));
        self.set_path(world, Some(name.into()), default());
        if let Some(request) = then {
            self.carry_out(world, request);
        }
    }

    pub(super) fn save_as(&mut self, world: &mut World, then: Option<Request>) {
        self.save(world, then);
    }

    pub(super) fn copy_link(&mut self, world: &World) {
        let Some(level) = capture(world) else {
            return self.files.fail("There is no board to link to");
        };
        let link = || {
            let fragment = [level_link::PREFIX, &level_link::write(&level)?].concat();
            Ok::<_, Box<dyn std::error::Error>>(page::set_fragment(&fragment)?)
        };
        match link() {
            Ok(address) => inbox::copy(
                address,
                "Copied a link to this level",
                "The link is in the address bar, but was not copied",
            ),
            Err(error) => self.files.fail(format!("No link was made: {error}")),
        }
    }

    pub(super) fn copy_text(&mut self, _: &egui::Context, text: String, done: &'static str) {
        inbox::copy(text, done, "Not copied");
    }

    pub(super) fn paste_from_clipboard(&mut self, _: &mut World) {
        inbox::ask_for_clipboard();
    }
}
