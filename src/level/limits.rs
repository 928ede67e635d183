//! How much of a text file is read before it is refused.

use super::error::TextError;
use crate::board::Board;

/// The most lines, or cells in one, that are read: a board's side, and room for titles and labels.
pub(super) const MOST_CELLS: usize = Board::MAX_SIDE as usize + 256;

/// The most lines, with blank ones and comments, in a file that has a row to a line. Skipping a line
/// costs as much as reading many tiles, so the file's size alone would allow far too many.
const MOST_LINES: usize = 8 * Board::MAX_SIDE as usize;

/// The lines of `text` that are within the limit.
pub(super) fn first_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().take(MOST_LINES)
}

/// Fails if `text` goes on after its [`first_lines`].
pub(super) fn check_line_count(text: &str) -> Result<(), TextError<'_>> {
    match text.lines().nth(MOST_LINES) {
        Some(line) => Err(TextError::new(line, format!("the limit is {MOST_LINES} lines"))),
        None => Ok(()),
    }
}
