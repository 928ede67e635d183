//! What reading a file finds out besides the level itself.

use std::fmt;

use super::Level;
use crate::board::{BoardLayout, Link};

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
    text: String,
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

#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    pub(crate) notes: Vec<LevelNote>,
    pub(crate) layout: Option<BoardLayout>,
    pub(super) link_names: Vec<(String, Link)>,
}

impl Reading {
    pub(crate) fn links_named(&self, name: &str) -> impl Iterator<Item = Link> {
        self.link_names.iter().filter(move |(own, _)| own == name).map(|&(_, link)| link)
    }
}

/// It is about the file and is not saved, so it makes no two levels differ.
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
    pub fn imported_layout(&self) -> Option<BoardLayout> {
        self.reading.layout
    }

    /// The links that were imported from objects called `name`.
    pub fn links_named(&self, name: &str) -> impl Iterator<Item = Link> {
        self.reading.links_named(name)
    }

    pub(super) fn with_note(mut self, text: impl Into<String>) -> Self {
        self.reading.notes.push(LevelNote::new(text, None));
        self
    }
}
