use std::{io, path::PathBuf};

use bevy::prelude::*;
use thiserror::Error;

use super::{Level, LevelNote};
use crate::board::Board;

/// Why a [`Level`] could not be read, written or adapted.
#[derive(Error, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LevelError {
    /// The file has nothing but blank lines and comments.
    #[error("the level is empty")]
    Empty,
    /// The file is broken, ambiguous or past a limit.
    #[error("line {line}, column {column}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// The line, from 1.
        line: usize,
        /// The character in that line, from 1.
        column: usize,
        /// What is wrong there.
        cause: String,
        /// The cell at fault, if an entry of a [`Legend`](super::Legend) would settle it.
        cell: Option<String>,
    },
    /// A map or an image is broken or past a limit, lacks a file that it refers to, or lacks the
    /// layer or level that was asked for.
    #[error("{cause}")]
    #[non_exhaustive]
    Import {
        /// What is wrong, and where.
        cause: String,
    },
    /// Nothing in a map says what a wall is.
    #[error("nothing says what a wall is: choose a layer, or give a legend. The map has {summary}")]
    #[non_exhaustive]
    NeedsLegend {
        /// Its layers and their values, in words.
        summary: String,
    },
    /// The file is for an importer that was left out of the build.
    #[error("this kind of file needs bevy_gridflow's cargo feature `{feature}`")]
    #[non_exhaustive]
    NeedsFeature {
        /// `tiled`, `ldtk` or `image`.
        feature: &'static str,
    },
    /// The file is over [`Level::MAX_FILE_SIZE`].
    #[error("the file is too large: the limit is {} MiB", Level::MAX_FILE_SIZE >> 20)]
    FileTooLarge,
    /// The file is in a later version of the native format.
    #[error(
        "the level is in format version {version}, but this release of bevy_gridflow reads up to \
         version {}",
        Level::FORMAT_VERSION
    )]
    #[non_exhaustive]
    NewerVersion {
        /// The file's version.
        version: u64,
    },
    /// A level cannot be written with a start or a goal off its board.
    #[error("a start or a goal is at {tile}, which is off the board")]
    #[non_exhaustive]
    OffBoard {
        /// Where it is.
        tile: IVec2,
    },
    /// A level holds something else that a file cannot.
    #[error("the level cannot be written: {cause}")]
    #[non_exhaustive]
    Unwritable {
        /// What that is.
        cause: String,
    },
    /// The game has too few free ids for the level's terrains.
    #[error("the game has no terrain id left for {}", quoted(name))]
    #[non_exhaustive]
    TooManyTerrains {
        /// The first terrain that got none.
        name: String,
    },
    /// The file could not be read or written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// The kind of failure.
        kind: io::ErrorKind,
        /// The system's message.
        cause: String,
    },
}

impl LevelError {
    /// Whether a [`Legend`](super::Legend) would settle it.
    pub fn needs_legend(&self) -> bool {
        matches!(self, Self::NeedsLegend { .. } | Self::Invalid { cell: Some(_), .. })
    }
}

/// What is wrong or doubtful at a slice of the text being read. Lines and columns are counted only on failure.
#[derive(Debug)]
pub(super) struct TextError<'a> {
    at: &'a str,
    cause: String,
    /// The cell that a legend could give a meaning to.
    cell: Option<&'a str>,
}

impl<'a> TextError<'a> {
    pub(super) fn new(at: &'a str, cause: impl Into<String>) -> Self {
        Self { at, cause: cause.into(), cell: None }
    }

    /// A doubt about what `cell` means. The cause goes on from the cell's name.
    pub(super) fn about_cell(cell: &'a str, cause: &str) -> Self {
        const LONGEST_CELL: usize = 64;
        let cause = format!("{} {cause}; a legend can say what it is", quoted(cell));
        Self { at: cell, cause, cell: Some(cell).filter(|cell| cell.len() <= LONGEST_CELL) }
    }

    /// Names the cell that a legend should have, where that is not the one at fault.
    pub(super) fn settled_by(self, cell: Option<&'a str>) -> Self {
        Self { cell, ..self }
    }

    /// An error just past the end of `text`.
    pub(super) fn after(text: &'a str, cause: impl Into<String>) -> Self {
        Self::new(&text[text.len()..], cause)
    }

    pub(super) fn board_too_large(at: &'a str) -> Self {
        let limit = Board::MAX_SIDE;
        Self::new(at, format!("the board is too large: the limit is {limit} tiles a side"))
    }

    /// The error, given the whole text that the slice was taken from.
    pub(super) fn locate_in(self, text: &str) -> LevelError {
        let before = text.get(..offset(text, self.at)).unwrap_or_default();
        LevelError::Invalid {
            line: before.bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: before.rsplit('\n').next().unwrap_or_default().chars().count() + 1,
            cause: self.cause,
            cell: self.cell.map(Into::into),
        }
    }

    /// The same words and place, for a doubt that did not stop the reading.
    pub(super) fn into_note(self, text: &str) -> LevelNote {
        let cell = self.cell.map(Into::into);
        LevelNote::new(self.locate_in(text).to_string(), cell)
    }
}

/// How many bytes into `text` its slice `part` starts.
pub(super) fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr().saturating_sub(text.as_ptr().addr())
}

/// `text` in quotes, cut short enough for a message.
pub(super) fn quoted(text: &str) -> String {
    const MOST: usize = 24;
    match text.char_indices().nth(MOST) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// `message` without its middle, if it is long. A parser's message may repeat any amount of the
/// file, between what it found wrong and what it expected.
pub(super) fn abridged(message: String) -> String {
    const HEAD: usize = 64;
    const TAIL: usize = 160;
    let mut starts = message.char_indices().map(|(index, _)| index);
    match (starts.nth(HEAD), starts.nth_back(TAIL)) {
        (Some(head), Some(tail)) => format!("{}…{}", &message[..head], &message[tail..]),
        _ => message,
    }
}
