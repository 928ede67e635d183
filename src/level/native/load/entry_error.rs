//! Finding the place in a file of an entry that is well formed but wrong.

use ron::value::RawValue;
use serde::Deserialize;

use crate::level::{LevelError, error::TextError, native::options};

/// What is wrong with a part of a file.
pub(super) struct EntryError {
    entry: Entry,
    /// The name of the part of it that is at fault, or nothing.
    key: &'static str,
    cause: String,
}

/// A part of a file. Numbers are indexes into its lists.
#[derive(Clone, Copy)]
pub(super) enum Entry {
    Size,
    Storeys,
    Origin,
    Shape,
    Layout,
    Legend(usize),
    Tile { row: usize, column: usize },
    Link(usize),
    Fence(usize),
    Obstacle(usize),
    Field(usize),
    Goal(usize),
    Start(usize),
}

impl Entry {
    pub(super) fn error(self, cause: impl ToString) -> EntryError {
        EntryError { entry: self, key: "", cause: cause.to_string() }
    }
}

/// A file's entries as slices of its text. Serde keeps no positions, so a bad file is read again.
#[derive(Default, Deserialize)]
#[serde(rename = "Level", default, bound(deserialize = "'de: 'a"))]
struct RawEntries<'a> {
    size: Option<&'a RawValue>,
    storeys: Option<&'a RawValue>,
    origin: Option<&'a RawValue>,
    shape: Option<&'a RawValue>,
    layout: Option<&'a RawValue>,
    legend: Vec<&'a RawValue>,
    rows: Vec<&'a RawValue>,
    links: Vec<&'a RawValue>,
    fences: Vec<&'a RawValue>,
    obstacles: Vec<&'a RawValue>,
    fields: Vec<&'a RawValue>,
    goals: Vec<&'a RawValue>,
    starts: Vec<&'a RawValue>,
}

impl EntryError {
    pub(super) fn at_key(self, key: &'static str) -> Self {
        Self { key, ..self }
    }

    pub(super) fn locate_in(self, text: &str) -> LevelError {
        let raw: RawEntries = options().from_str(text).unwrap_or_default();
        let entry = match self.entry {
            Entry::Size => raw.size.as_ref(),
            Entry::Storeys => raw.storeys.as_ref(),
            Entry::Origin => raw.origin.as_ref(),
            Entry::Shape => raw.shape.as_ref(),
            Entry::Layout => raw.layout.as_ref(),
            Entry::Legend(index) => raw.legend.get(index),
            Entry::Tile { row, .. } => raw.rows.get(row),
            Entry::Link(index) => raw.links.get(index),
            Entry::Fence(index) => raw.fences.get(index),
            Entry::Obstacle(index) => raw.obstacles.get(index),
            Entry::Field(index) => raw.fields.get(index),
            Entry::Goal(index) => raw.goals.get(index),
            Entry::Start(index) => raw.starts.get(index),
        };
        let mut at = entry.map_or(text, |entry| entry.trim().get_ron());
        at = &at[at.find(self.key).unwrap_or(0)..];
        if let Entry::Tile { column, .. } = self.entry
            && let Some((_, row)) = at.split_once('"')
            && let Some((index, _)) = row.char_indices().nth(column)
        {
            at = &row[index..];
        }
        TextError::new(at, self.cause).locate_in(text)
    }
}
