use bevy::prelude::*;
use thiserror::Error;

use super::{Board, BoardShape, storey::coordinates};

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
    /// There are no storeys, or more than [`Board::MAX_STOREYS`], or a number is as far as that from 0.
    #[error(
        "a board cannot have {count} storeys from number {lowest} up: it has from 1 to {0}, each less than {0} from 0",
        Board::MAX_STOREYS
    )]
    #[non_exhaustive]
    Storeys {
        /// The number of the lowest.
        lowest: i32,
        /// How many were asked for.
        count: usize,
    },
    /// The storeys have more than [`Board::MAX_SIDE`] rows in all.
    #[error(
        "{storeys} storeys of {height} rows are too many: the limit is {} rows in all",
        Board::MAX_SIDE
    )]
    #[non_exhaustive]
    TooManyRows {
        /// How many storeys were asked for.
        storeys: usize,
        /// The height of each.
        height: u32,
    },
    /// A corner is past [`Board::MAX_REACH`].
    #[error("a board cannot grow to {tile}: the limit is {} tiles from 0", Board::MAX_REACH)]
    #[non_exhaustive]
    TooFar {
        /// The corner.
        tile: IVec2,
    },
    /// A new storey is not of the board's shape.
    #[error("a storey of {storey:?} cannot go on a board of {board:?}")]
    #[non_exhaustive]
    OtherShape {
        /// The board's shape.
        board: BoardShape,
        /// The storey's.
        storey: BoardShape,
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
    #[error("tile {} is off the board", coordinates(*tile))]
    #[non_exhaustive]
    OffBoard {
        /// The tile.
        tile: IVec2,
    },
    /// Both ends of a link are one tile.
    #[error("a link cannot lead from {} to itself", coordinates(*tile))]
    #[non_exhaustive]
    LinkToItself {
        /// The tile.
        tile: IVec2,
    },
    /// The two tiles of a fence are not neighbours.
    #[error("a fence cannot stand between {} and {}: they share no side", coordinates(*from), coordinates(*to))]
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
