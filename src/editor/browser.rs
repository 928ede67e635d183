//! Files, the clipboard and links in a browser. `desktop` has the same methods for where there is a disk.

mod draft;
mod inbox;
mod page;

use std::{io, path::Path};

use bevy::prelude::*;
use bevy_egui::egui;

use self::inbox::{Arrival, LocalFile};
pub(super) use self::page::{has_clipboard, has_coarse_pointer};
use super::{
    Editor,
    files::capture,
    level_link,
    state::{EditorState, Request, has_extension},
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
}

#[derive(Clone, Copy, PartialEq)]
struct LevelVersion {
    loads: u64,
    edit: u64,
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
        LevelVersion { loads: self.files.loads_seen, edit, is_unsaved }
    }

    fn mark_in_step(&self, world: &mut World) {
        world.insert_resource(Visit { level: Some(self.version()) });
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
        if now.is_unsaved {
            self.keep_draft(world);
        } else if now.loads == before.loads || now.loads == self.files.own_load {
            // The user has saved, undone or discarded it. A load by the game is no such choice.
            draft::remove();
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
            Arrival::Files(files) => self.open_local(world, &files),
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

    /// Opens the map among `files`, with the rest as its tilesets, templates or levels.
    fn open_local(&mut self, world: &mut World, files: &[LocalFile]) {
        let is_map =
            |file: &&LocalFile| has_extension(Path::new(&file.name), &["tmx", "tmj", "ldtk"]);
        let Some(main) = files.iter().find(is_map).or(files.first()) else { return };
        let file = LevelFile::new(main.bytes.clone()).with_referenced_from(|path| {
            // A browser does not say which folder a file is in.
            let found = files.iter().find(|file| path.rsplit('/').next() == Some(&file.name));
            let missing = || io::Error::other("open or drop it together with the map");
            found.map(|file| file.bytes.clone()).ok_or_else(missing)
        });
        self.read(world, file, Some(main.name.clone().into()));
    }

    pub(super) fn load_file(&self, world: &World, path: &Path) -> Result<LevelFile, LevelError> {
        let last = self.files.last_read.as_ref().filter(|(name, _)| name == path);
        let of_game = || {
            let source = world.get_resource::<LevelSource>()?;
            source.file(world).filter(|_| self.path_of(source).as_deref() == Some(path))
        };
        last.map(|(_, file)| file).or_else(of_game).cloned().ok_or_else(|| LevelError::Io {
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

    pub(super) fn copy_link(&mut self, context: &egui::Context, world: &World) {
        let Some(level) = capture(world) else {
            return self.files.fail("There is no board to link to");
        };
        let link = || {
            let fragment = [level_link::PREFIX, &level_link::write(&level)?].concat();
            Ok::<_, Box<dyn std::error::Error>>(page::set_fragment(&fragment)?)
        };
        match link() {
            Ok(address) if page::has_clipboard() => {
                context.copy_text(address);
                self.files.succeed("Copied a link to this level");
            }
            Ok(_) => self.files.succeed("The link is in the address bar"),
            Err(error) => self.files.fail(format!("No link was made: {error}")),
        }
    }

    pub(super) fn paste_from_clipboard(&mut self, _: &mut World) {
        inbox::ask_for_clipboard();
    }
}
