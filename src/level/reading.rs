//! What reading a file finds out besides the level itself.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Level, native::FileLayout};
use crate::board::{BoardLayout, Link, Terrain};

/// What a reader assumed or left out, and how to say otherwise.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::level::Level;
/// let level = Level::parse("0,1,2\n0,0,0")?;
/// assert_eq!(level.notes()[0].cell(), Some("2"));
/// println!("{}", level.notes()[0]);
/// # Ok::<(), BevyError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelNote {
    pub(super) text: String,
    cell: Option<String>,
}

impl LevelNote {
    pub(super) fn new(text: impl Into<String>, cell: Option<String>) -> Self {
        Self { text: text.into(), cell }
    }

    /// The cell whose meaning was guessed, if an entry of a [`Legend`](super::Legend) settles it.
    pub fn cell(&self) -> Option<&str> {
        self.cell.as_deref()
    }
}

impl fmt::Display for LevelNote {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

/// A saved game keeps what a saved level does.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Reading {
    #[serde(skip)]
    pub(crate) notes: Vec<LevelNote>,
    /// A map's layers, for a note that may be called for once it is inverted.
    #[serde(skip)]
    pub(super) summary: Option<String>,
    pub(super) layout: Option<FileLayout>,
    pub(super) link_names: Vec<LinkName>,
}

/// It goes by the link's ends, so it lasts through a change of cost.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct LinkName {
    pub(super) name: String,
    from: [i32; 2],
    to: [i32; 2],
    cost: u8,
    two_way: bool,
}

impl LinkName {
    pub(super) fn new(name: impl Into<String>, link: Link) -> Self {
        let [from, to] = [link.start(), link.end()].map(Into::into);
        Self { name: name.into(), from, to, cost: link.cost(), two_way: link.is_two_way() }
    }

    pub(super) fn link(&self) -> Link {
        Link::one_way(self.from.into(), self.to.into())
            .with_cost(self.cost)
            .with_two_way(self.two_way)
    }
}

impl Reading {
    pub(crate) fn links_named(&self, name: &str) -> impl Iterator<Item = Link> {
        self.link_names.iter().filter(move |own| own.name == name).map(LinkName::link)
    }

    pub(crate) fn layout(&self) -> Option<BoardLayout> {
        self.layout.as_ref().map(FileLayout::to_layout)
    }

    /// What of it is saved.
    pub(crate) fn without_notes(&self) -> Self {
        Self { layout: self.layout.clone(), link_names: self.link_names.clone(), ..Self::default() }
    }
}

/// It is about the file that the level first came from, so it makes no two levels differ.
impl PartialEq for Reading {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Level {
    /// What was guessed or left out when it was read. Notes are not saved.
    pub fn notes(&self) -> &[LevelNote] {
        &self.reading.notes
    }

    /// For an imported level, the layout that lines up with the map as drawn: a unit to a pixel, with
    /// the bottom left corner of the picture at the origin. An LDtk world keeps its own coordinates.
    /// It is saved with the level.
    pub fn imported_layout(&self) -> Option<BoardLayout> {
        self.reading.layout().map(|layout| layout.with_shape(self.board.shape()))
    }

    /// The links that were imported from objects called `name`. Their names are saved with the level.
    pub fn links_named(&self, name: &str) -> impl Iterator<Item = Link> {
        self.reading.links_named(name)
    }

    /// A map or an image that has no wall, or nothing else, is likely misread.
    pub(super) fn note_if_all_alike(&mut self) {
        let summary = self.reading.summary.take();
        let terrains = || self.board.terrains_in_use().filter(|&terrain| terrain != Terrain::VOID);
        let what = if terrains().all(|terrain| terrain != Terrain::WALL) {
            "no tile"
        } else if terrains().all(|terrain| terrain == Terrain::WALL) {
            "every tile"
        } else {
            return;
        };

        let layers = summary.map(|layers| format!(". The map has {layers}")).unwrap_or_default();
        let text = format!("{what} was read as a wall; a legend can say what is one{layers}");
        self.reading.notes.push(LevelNote::new(text, None));
    }

    pub(super) fn with_note(mut self, text: impl Into<String>) -> Self {
        self.reading.notes.push(LevelNote::new(text, None));
        self
    }
}
