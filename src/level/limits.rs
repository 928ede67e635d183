//! How much of a text file is read before it is refused.

use crate::board::Board;

/// The most lines, or cells in one, that are read: a board's side, and room for titles and labels.
pub(super) const MOST_CELLS: usize = Board::MAX_SIDE as usize + 256;
