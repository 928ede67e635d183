use bevy::prelude::*;
use thiserror::Error;

use super::{Board, BoardShape};

/// Why a [`Board`] could not be made or changed.
#[derive(Error, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BoardError {
    /// A side is over [`Board::MAX_SIDE`].
    #[error(
        "a board of {width}×{height} is too large: the limit is {} tiles a side",
        Board::MAX_SIDE
    )]
    #[non_exhaustive]
    TooLarge {
        /// The width asked for.
        width: u32,
        /// The height asked for.
        height: u32,
    },
    /// A row is not as long as the first.
    #[error("row {row} (from 0) has {found} tiles, but the board is {expected} wide")]
    #[non_exhaustive]
    RaggedRow {
        /// The row, counted from 0 at the top.
        row: usize,
        /// The length of the first row.
        expected: usize,
        /// The length of this one.
        found: usize,
    },
    /// A tile is not on the board.
    #[error("tile {tile} is off the board")]
    #[non_exhaustive]
    OffBoard {
        /// The tile.
        tile: IVec2,
    },
    /// Both ends of a link are one tile.
    #[error("a link cannot lead from {tile} to itself")]
    #[non_exhaustive]
    LinkToItself {
        /// The tile.
        tile: IVec2,
    },
    /// The two tiles of a fence are not neighbours.
    #[error("a fence cannot stand between {from} and {to}: they share no side")]
    #[non_exhaustive]
    NoSharedSide {
        /// One tile.
        from: IVec2,
        /// The other.
        to: IVec2,
    },
    /// A movement is too large for the shape of the board.
    #[error("agents of {size}×{size} tiles need a board of squares, and this one is of {shape:?}")]
    #[non_exhaustive]
    SizeNeedsSquares {
        /// The movement's size.
        size: u32,
        /// The board's shape.
        shape: BoardShape,
    },
}
