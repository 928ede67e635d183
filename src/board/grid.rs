//! How tiles map to flat storage, and to the rows and columns of files.

use std::ops::Range;

use bevy::prelude::*;

use super::{Board, BoardError, BoardShape, OnStorey, storey::STOREY_BITS};

/// A place in the flat storage of a [`Grid`]: a tile, or the padding round the tiles.
pub(crate) type Cell = u32;

/// The side of the squares that a flood relaxes at once. Neighbouring squares share an edge row.
pub(crate) const WINDOW: usize = 16;
/// From one window to the next.
pub(crate) const PITCH: i32 = WINDOW as i32 - 1;

/// A window's place among all of them, in rows from the bottom.
pub(crate) type Window = u32;

/// From a tile to the eight round it, anticlockwise from the right. A *direction* is an index into
/// this, and the even ones are straight. The neighbours of every shape are among them.
pub(crate) const DIRECTIONS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(1, 1),
    IVec2::new(0, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, 0),
    IVec2::new(-1, -1),
    IVec2::new(0, -1),
    IVec2::new(1, -1),
];

/// A bit for each of the [`DIRECTIONS`].
pub(crate) type Directions = u8;

pub(crate) const STRAIGHTS: Directions = 0b0101_0101;

/// The direction of a step over `offset`, if that is to one of the eight tiles round.
#[inline]
pub(crate) fn direction(offset: IVec2) -> Option<u8> {
    const BY_OFFSET: [[u8; 3]; 3] = [[5, 6, 7], [4, 8, 0], [3, 2, 1]];
    let index = offset.wrapping_add(IVec2::ONE).as_uvec2();
    BY_OFFSET.get(index.y as usize)?.get(index.x as usize).copied().filter(|&it| it < 8)
}

#[inline(always)]
pub(crate) fn opposite(direction: u8) -> u8 {
    (direction + 4) % 8
}

/// The directions in `set`, from the lowest.
#[inline]
pub(crate) fn each(mut set: Directions) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let direction = (set != 0).then(|| set.trailing_zeros() as u8)?;
        set &= set - 1;
        Some(direction)
    })
}

/// A position as files and spreadsheets count it: from 0, with the top row first.
///
/// [`Board::tile_at`](super::Board::tile_at) and [`Board::row_column`](super::Board::row_column)
/// convert it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(clippy::exhaustive_structs, reason = "a row and a column are all there is")]
pub struct RowColumn {
    /// Rows above this one.
    pub row: u32,
    /// Columns to the left of this one.
    pub column: u32,
}

/// How a board's tiles join, and how they are stored: rows from the bottom, with padding on every side so that any
/// tile's neighbours can be read without a test, and enough of it to fit whole windows.
///
/// Storeys follow one another with that padding between, so whatever works on cells sees one flat board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Grid {
    /// Of the lowest storey.
    origin: IVec2,
    /// Of each storey.
    size: UVec2,
    padded: UVec2,
    /// From a row of cells to that of the storey above.
    rows_per_storey: u16,
    storey_count: u8,
    shape: BoardShape,
}

impl Grid {
    pub(super) fn new(size: UVec2, storey_count: u8) -> Self {
        let storey = size.map(|side| (side + 1).next_multiple_of(PITCH as u32));
        Self {
            size,
            padded: storey * uvec2(1, storey_count.into()) + 1,
            rows_per_storey: storey.y as u16,
            storey_count,
            ..default()
        }
    }

    /// One in which each tile has the same neighbours.
    pub(crate) fn with_extent(
        self,
        origin: IVec2,
        size: UVec2,
        storeys: usize,
    ) -> Result<Self, BoardError> {
        if size.max_element() > Board::MAX_SIDE {
            Err(BoardError::TooLarge { width: size.x, height: size.y })
        } else if !(1..=Board::MAX_STOREYS as usize).contains(&storeys) {
            Err(BoardError::Storeys { lowest: origin.storey(), count: storeys })
        } else if size.y * storeys as u32 > Board::MAX_SIDE {
            Err(BoardError::TooManyRows { storeys, height: size.y })
        } else {
            Ok(Self { origin, shape: self.shape, ..Self::new(size, storeys as u8) })
        }
    }

    pub(crate) fn storeys(self) -> Range<i32> {
        self.origin.storey()..self.origin.storey() + i32::from(self.storey_count)
    }

    /// How many storeys are below the one that is nearest to `tile`.
    #[inline]
    pub(crate) fn storey_index(self, tile: IVec2) -> i32 {
        tile.saturating_sub(self.origin).storey().min(i32::from(self.storey_count) - 1).max(0)
    }

    /// The same for a [padded position](Self::padded_position).
    #[inline(always)]
    pub(crate) fn storey_index_of_row(self, row: i32) -> i32 {
        if self.storey_count > 1 { row / i32::from(self.rows_per_storey) } else { 0 }
    }

    /// The tiles of the storey that is nearest to `tile`, both corners included.
    #[inline]
    pub(crate) fn bounds_at(self, tile: IVec2) -> IRect {
        let min = self.origin + IVec2::Y * (self.storey_index(tile) << STOREY_BITS);
        IRect { min, max: min + self.size.as_ivec2() - 1 }
    }

    /// Those of each storey, from the lowest.
    fn all_bounds(self) -> impl DoubleEndedIterator<Item = IRect> {
        let indices = 0..i32::from(self.storey_count);
        indices.map(move |index| self.bounds_at(self.origin + IVec2::Y * (index << STOREY_BITS)))
    }

    pub(super) fn with_origin(self, origin: IVec2) -> Self {
        Self { origin, shape: self.shape.moved_by(origin - self.origin), ..self }
    }

    pub(super) fn with_shape(self, shape: BoardShape) -> Self {
        Self { shape, ..self }
    }

    #[inline]
    pub(crate) fn shape(self) -> BoardShape {
        self.shape
    }

    /// The directions of the tiles that share a side with `cell`.
    #[inline]
    pub(crate) fn sides(self, cell: Cell) -> Directions {
        let Some(stagger) = self.shape.stagger() else { return STRAIGHTS };
        // The two corners that its line is shifted toward, and the two that the others are.
        let (shifted, unshifted, along_line) = match stagger.is_by_rows() {
            true => (0b1000_0010, 0b0010_1000, 0b0001_0001),
            false => (0b0000_1010, 0b1010_0000, 0b0100_0100),
        };
        let sides =
            STRAIGHTS | if stagger.is_shifted(self.tile(cell)) { shifted } else { unshifted };
        if matches!(self.shape, BoardShape::Diamonds(_)) { sides & !along_line } else { sides }
    }

    #[inline(always)]
    pub(crate) fn neighbor(self, cell: Cell, direction: u8) -> Cell {
        cell.wrapping_add(self.offset(DIRECTIONS[direction as usize % 8]))
    }

    pub(crate) fn origin(self) -> IVec2 {
        self.origin
    }

    pub(crate) fn size(self) -> UVec2 {
        self.size
    }

    pub(crate) fn padded_size(self) -> UVec2 {
        self.padded
    }

    /// Cells from one row to the next.
    #[inline]
    pub(crate) fn stride(self) -> u32 {
        self.padded.x
    }

    pub(crate) fn cell_count(self) -> usize {
        self.padded.element_product() as usize
    }

    #[inline]
    pub(crate) fn cell(self, tile: IVec2) -> Option<Cell> {
        let offset = tile.wrapping_sub(self.origin).as_uvec2();
        let is_within = (offset.x < self.size.x)
            & (offset.y % (1 << STOREY_BITS) < self.size.y)
            & (offset.y >> STOREY_BITS < self.storey_count.into());
        is_within.then(|| self.cell_within(tile))
    }

    /// The cell of a tile that is known to be on the board.
    #[inline]
    pub(crate) fn cell_within(self, tile: IVec2) -> Cell {
        let offset = (tile - self.origin + 1).as_uvec2();
        let row = (offset.y >> STOREY_BITS) * u32::from(self.rows_per_storey)
            + offset.y % (1 << STOREY_BITS);
        row * self.stride() + offset.x
    }

    /// The column and row of `cell`, counting the padding.
    #[inline]
    pub(crate) fn padded_position(self, cell: Cell) -> IVec2 {
        let row = cell / self.stride();
        UVec2::new(cell - row * self.stride(), row).as_ivec2()
    }

    #[inline]
    pub(crate) fn tile(self, cell: Cell) -> IVec2 {
        let position = self.padded_position(cell);
        let skipped = self.storey_index_of_row(position.y)
            * ((1 << STOREY_BITS) - i32::from(self.rows_per_storey));
        position + IVec2::Y * skipped - 1 + self.origin
    }

    /// How many windows there are along each side.
    #[inline]
    pub(crate) fn windows(self) -> IVec2 {
        self.padded.as_ivec2() / PITCH
    }

    /// The [padded position](Self::padded_position) of the bottom left cell of `window`.
    #[inline]
    pub(crate) fn window_corner(self, window: Window) -> IVec2 {
        let columns = self.windows().x;
        IVec2::new(window as i32 % columns, window as i32 / columns) * PITCH
    }

    /// The windows that hold the tile at `cell`: one, or more if it is on their edges.
    #[inline]
    pub(crate) fn windows_of(self, cell: Cell) -> impl Iterator<Item = Window> {
        let (position, columns) = (self.padded_position(cell), self.windows().x);
        let (min, max) = ((position - 1) / PITCH, position / PITCH);
        (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| (y * columns + x) as Window))
    }

    /// What to add to a cell, wrapping, to move by `step`.
    #[inline]
    pub(crate) fn offset(self, step: IVec2) -> Cell {
        (step.y * self.stride() as i32 + step.x) as Cell
    }

    /// The cells of each row of tiles, from the bottom.
    pub(crate) fn rows(self) -> impl DoubleEndedIterator<Item = Range<usize>> {
        self.all_bounds().flat_map(move |bounds| {
            (bounds.min.y..=bounds.max.y).map(move |y| {
                let first = self.cell_within(bounds.min.with_y(y)) as usize;
                first..first + self.size.x as usize
            })
        })
    }

    /// The cell of every tile.
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        self.rows().flatten().map(|cell| cell as Cell)
    }

    /// The tiles along the sides of `area` that are on the board, some more than once.
    pub(crate) fn outline(self, IRect { min, max }: IRect) -> impl Iterator<Item = IVec2> {
        let sides = [
            [min, max.with_y(min.y)],
            [min.with_y(max.y), max],
            [min, max.with_x(min.x)],
            [min.with_x(max.x), max],
        ];
        sides.into_iter().flat_map(move |[min, max]| self.tiles_in(IRect { min, max }))
    }

    pub(crate) fn tiles(self) -> impl Iterator<Item = IVec2> {
        self.all_bounds().rev().flat_map(|IRect { min, max }| {
            (min.y..max.y + 1)
                .rev()
                .flat_map(move |y| (min.x..max.x + 1).map(move |x| IVec2::new(x, y)))
        })
    }

    /// The tiles of `area`, both corners included, that are on the board.
    pub(crate) fn tiles_in(self, area: IRect) -> impl Iterator<Item = IVec2> {
        let IRect { min, max } = self.clip(area);
        (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
    }

    /// The cells of the board in the square of `size` tiles a side whose bottom left is `cell`.
    #[inline]
    pub(crate) fn square(self, cell: Cell, size: u8) -> impl Iterator<Item = Cell> {
        let room = || {
            let tile = self.tile(cell);
            (self.bounds_at(tile).max + 1 - tile).max(IVec2::ZERO).as_uvec2()
        };
        let size = if size == 1 { UVec2::ONE } else { room().min(UVec2::splat(size.into())) };
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| cell + y * self.stride() + x))
    }

    /// The part of `area` on the storey of its middle, both corners included. If none is, `min` passes `max`.
    #[inline]
    pub(crate) fn clip(self, area: IRect) -> IRect {
        let bounds = self.bounds_at((area.min >> 1) + (area.max >> 1));
        IRect { min: area.min.max(bounds.min), max: area.max.min(bounds.max) }
    }
}
