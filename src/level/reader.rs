//! Telling the kinds of file apart.

use std::str::FromStr;

use super::{Legend, Level, LevelError, encoding, moving_ai, native, text};
use crate::board::Board;

/// Reads levels with options. [`Level::parse`] and [`Level::load`] use the default one.
///
/// The options apply to text grids and matrices. Native levels and Moving AI maps need none.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::level::LevelReader;
/// let level = LevelReader::default().inverted().read(b"[[1, 0], [1, 1]]")?;
/// assert_eq!(level.board().to_string(), ".#\n..\n");
/// # Ok::<(), BevyError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LevelReader {
    legend: Legend,
    inverted: bool,
}

impl LevelReader {
    /// Reads 0 and false as walls, and 1 and true as floor. Other symbols keep their meaning.
    #[must_use]
    pub fn inverted(self) -> Self {
        Self { inverted: true, ..self }
    }

    /// Sets what the characters of a text grid stand for.
    #[must_use]
    pub fn with_legend(self, legend: Legend) -> Self {
        Self { legend, ..self }
    }

    /// Reads a native level, a text grid, a matrix or a Moving AI map, in any common encoding.
    ///
    /// # Errors
    /// If the content is broken, ambiguous or past a limit.
    pub fn read(&self, bytes: &[u8]) -> Result<Level, LevelError> {
        if bytes.len() as u64 > Level::MAX_FILE_SIZE {
            return Err(LevelError::FileTooLarge);
        }
        let decoded = encoding::decode(bytes)?;
        // DOS ends a text file with Ctrl-Z, and C ends a string with a zero.
        let text = decoded.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
        if native::recognizes(text) {
            native::read(text)
        } else if moving_ai::recognizes(text) {
            moving_ai::read(text).map_err(|error| error.locate_in(text))
        } else {
            text::read(text, &self.legend, self.inverted)
        }
    }
}

impl Level {
    /// Reads a native level, a text grid, a matrix or a Moving AI map, telling which from `text`.
    ///
    /// # Errors
    /// If the text is broken, ambiguous or past a limit.
    pub fn parse(text: &str) -> Result<Self, LevelError> {
        Self::from_bytes(text.as_bytes())
    }

    /// As [`Self::parse`], for the bytes of a file in any common encoding.
    ///
    /// # Errors
    /// If the content is broken, ambiguous or past a limit.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LevelError> {
        LevelReader::default().read(bytes)
    }
}

impl FromStr for Level {
    type Err = LevelError;

    fn from_str(text: &str) -> Result<Self, LevelError> {
        Self::parse(text)
    }
}

/// The board of any level that [`Level::parse`] reads. Starts and goals are dropped.
impl FromStr for Board {
    type Err = LevelError;

    fn from_str(text: &str) -> Result<Self, LevelError> {
        Level::parse(text).map(Level::into_board)
    }
}
