//! Listing what a file has, for whoever is to write its legend.

use bevy::prelude::*;

use super::{LegendKey, Meaning};

/// What a file has that a [`Legend`](super::Legend) can give a meaning to.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::level::{LevelFile, LevelReader};
/// let contents = LevelReader::default().contents(&LevelFile::new("A.#\n..B"))?;
/// let unknown = contents.items().iter().filter(|item| item.meaning().is_none());
/// assert_eq!(unknown.map(|item| item.label()).collect::<Vec<_>>(), ["A", "B"]);
/// # Ok::<(), BevyError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileContents {
    pub(super) items: Vec<FileItem>,
    pub(super) levels: Vec<String>,
}

impl FileContents {
    /// The most items that are listed for a text, an image, or one layer of a map.
    pub(super) const MAX_ITEMS: usize = 64;

    /// Its kinds of cell or its colours; or its layers, each followed by its tiles or objects.
    pub fn items(&self) -> &[FileItem] {
        &self.items
    }

    /// The names that [`LevelReader::with_level`](super::LevelReader::with_level) takes.
    pub fn levels(&self) -> &[String] {
        &self.levels
    }
}

/// A kind of cell, a colour, a layer, or a kind of tile or object in a layer.
#[derive(Clone, Debug, PartialEq)]
pub struct FileItem {
    pub(super) key: LegendKey,
    pub(super) label: String,
    pub(super) count: usize,
    pub(super) color: Option<Color>,
    pub(super) meaning: Option<Meaning>,
}

impl FileItem {
    /// The key that picks it.
    pub fn key(&self) -> &LegendKey {
        &self.key
    }

    /// What to call it in a list.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Whether it is a whole layer.
    pub fn is_layer(&self) -> bool {
        self.key.test == super::legend::Test::Anything
    }

    /// How many cells or objects there are of it.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Its colour in the file.
    pub fn color(&self) -> Option<Color> {
        self.color
    }

    /// What the reader makes of it. With `None` a text is refused, and a map passes over it.
    pub fn meaning(&self) -> Option<Meaning> {
        self.meaning
    }
}
