//! Which tiles a board has: growing and shrinking it on any side, and by storeys.

use std::ops::Range;

use bevy::prelude::*;

use super::{
    Board, BoardError, Fence, Link, OnStorey, Terrain,
    census::Census,
    grid::{Cell, Grid},
    storey::STOREY_BITS,
};

impl Board {
    /// The most storeys that a board has. Together they have at most [`Self::MAX_SIDE`] rows.
    pub const MAX_STOREYS: u32 = 128;

    /// How far from zero a board may grow.
    pub const MAX_REACH: i32 = (1 << (STOREY_BITS - 1)) - 1;

    /// The tiles of `storey`, both corners included. Every storey has the same x and y.
    pub fn bounds(&self, storey: i32) -> IRect {
        let rise = storey.saturating_sub(self.origin().storey());
        let min = self.origin().saturating_add(IVec2::Y * rise.saturating_mul(1 << STOREY_BITS));
        IRect { min, max: min.saturating_add(self.size().as_ivec2() - 1) }
    }

    /// Grows or shrinks every storey to `bounds`, both corners included. New tiles are of `terrain`.
    ///
    /// The tiles that stay keep their coordinates and all that is on them. A link or a fence that loses an
    /// end is dropped. Each field is flooded once.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_gridflow::prelude::*;
    /// let mut board = Board::new(2, 1);
    /// board.set_bounds(board.bounds(0).inflate(1), Terrain::WALL)?;
    /// assert_eq!(board.to_string(), "####\n#..#\n####\n");
    /// assert_eq!(board.origin(), IVec2::new(-1, -1));
    /// # Ok::<(), BevyError>(())
    /// ```
    ///
    /// # Errors
    /// If it would be too large, or past [`Self::MAX_REACH`].
    pub fn set_bounds(&mut self, bounds: IRect, terrain: Terrain) -> Result<(), BoardError> {
        // They may be given on any of its storeys.
        let is_on_storey = self.storeys().contains(&bounds.min.storey());
        let lift = IVec2::ZERO.on_storey(if is_on_storey { bounds.min.storey() } else { 0 });
        let [min, max] = [bounds.min, bounds.max].map(|corner| corner.saturating_sub(lift));
        let is_too_far =
            |corner: &IVec2| corner.chebyshev_distance(IVec2::ZERO) > Self::MAX_REACH as u32;
        if let Some(tile) = [min, max].into_iter().find(is_too_far) {
            return Err(BoardError::TooFar { tile });
        }

        let size = (max - min + 1).max(IVec2::ZERO).as_uvec2();
        let storeys = self.storeys();
        self.set_extent(min.on_storey(storeys.start), size, storeys.len(), terrain)
    }

    /// The numbers of its storeys, from the lowest. A flat board has only 0.
    pub fn storeys(&self) -> Range<i32> {
        self.grid.storeys()
    }

    /// Gives it `count` storeys, of which the new ones are floor.
    ///
    /// Too many logs an error and changes nothing. For a number that comes from outside the program, use
    /// [`Self::set_storeys`].
    #[must_use]
    pub fn with_storeys(mut self, count: u32) -> Self {
        let lowest = self.storeys().start;
        if let Err(error) =
            self.set_storeys(lowest..lowest.saturating_add_unsigned(count), Terrain::FLOOR)
        {
            error!("{error}");
        }
        self
    }

    /// Adds or removes storeys at the top or the bottom, as [`Self::set_bounds`] does tiles at the sides.
    /// A cellar may have a negative number.
    ///
    /// # Errors
    /// If there would be none, or too many.
    pub fn set_storeys(&mut self, storeys: Range<i32>, terrain: Terrain) -> Result<(), BoardError> {
        let most = Self::MAX_STOREYS as i32;
        if storeys.is_empty() || storeys.start <= -most || storeys.end > most {
            return Err(BoardError::Storeys { lowest: storeys.start, count: storeys.len() });
        }
        self.set_extent(self.origin().on_storey(storeys.start), self.size(), storeys.len(), terrain)
    }

    /// Puts the terrain, links and fences of the flat board `storey` on top, and returns its number.
    ///
    /// It may be of any size. Storeys are filled out with [void](Terrain::VOID) to the bounds of them all,
    /// so each takes the memory of the largest.
    ///
    /// # Errors
    /// If the board would be too large, or the two differ in shape.
    pub fn add_storey(&mut self, storey: &Self) -> Result<i32, BoardError> {
        if storey.shape() != self.shape() {
            return Err(BoardError::OtherShape { board: self.shape(), storey: storey.shape() });
        }
        let own = storey.origin().storey();
        let Range { start: lowest, end: number } = self.storeys();
        let all = self.bounds(0).union(storey.bounds(0));
        let size = (all.size() + 1).as_uvec2();
        self.set_extent(all.min.on_storey(lowest), size, self.storeys().len() + 1, Terrain::VOID)?;

        self.fill_with(storey.bounds(number), |tile| {
            storey.base_terrain(tile.on_storey(own)).unwrap_or_default()
        });
        let lifted = |[start, end]: [IVec2; 2]| {
            (start.storey() == own && end.storey() == own)
                .then(|| [start, end].map(|tile| tile.on_storey(number)))
        };
        for link in storey.links() {
            let Some([start, end]) = lifted([link.start(), link.end()]) else { continue };
            self.add_link(
                Link::one_way(start, end).with_two_way(link.is_two_way()).with_cost(link.cost()),
            )?;
        }
        for fence in storey.fences() {
            let Some([start, end]) = lifted([fence.start(), fence.end()]) else { continue };
            self.add_fence(
                Fence::closing(start, end)
                    .with_two_way(fence.is_two_way())
                    .with_terrain(fence.terrain()),
            )?;
        }
        Ok(number)
    }

    /// A copy of another size with the same origin, shape and storeys. New tiles are floor, and a link or a
    /// fence that loses an end is dropped.
    ///
    /// # Errors
    /// If it would be too large.
    pub fn resized(&self, width: u32, height: u32) -> Result<Self, BoardError> {
        let grid = self.grid.with_extent(
            self.grid.origin(),
            uvec2(width, height),
            self.storeys().len(),
        )?;
        Ok(Self { first_middle: None, ..self.uncovered().on_grid(grid, Terrain::FLOOR) })
    }

    /// Twice the middle of the bounds that it was made with, on storey 0.
    pub(super) fn doubled_middle(&self) -> IVec2 {
        self.first_middle.unwrap_or(2 * self.bounds(0).min + self.size().as_ivec2() - 1)
    }

    fn set_extent(
        &mut self,
        origin: IVec2,
        size: UVec2,
        storeys: usize,
        terrain: Terrain,
    ) -> Result<(), BoardError> {
        let grid = self.grid.with_extent(origin, size, storeys)?;
        if grid != self.grid {
            *self = self.on_grid(grid, terrain);
        }
        Ok(())
    }

    /// All that it has of the tiles of `grid`. The others are of `terrain`.
    fn on_grid(&self, grid: Grid, terrain: Terrain) -> Self {
        let mut board = Self::filled(grid, terrain);
        for row in self.grid.rows() {
            let min = self.grid.tile(row.start as Cell);
            let IRect { min, max } =
                grid.clip(IRect { min, max: min + IVec2::X * (row.len() as i32 - 1) });
            if min.cmple(max).all() {
                let [from, to] = [self.grid, grid].map(|grid| grid.cell_within(min) as usize);
                let length = (max.x - min.x + 1) as usize;
                board.cells[to..][..length].copy_from_slice(&self.cells[from..][..length]);
            }
        }
        board.census = Census::of(grid.rows().map(|row| &board.cells[row]));

        for cell in self.covered.cells() {
            let new = grid.cell(self.grid.tile(cell));
            new.into_iter().for_each(|new| board.covered.set(new, self.covered.get(cell)));
        }
        self.links().for_each(|link| _ = board.add_link(link));
        self.fences().for_each(|fence| _ = board.add_fence(fence));
        board.copy_layers(self);
        board.rough.clone_from(&self.rough);

        let is_same_place =
            grid.size() == self.size() && grid.origin().on_storey(0) == self.origin().on_storey(0);
        board.first_middle =
            if is_same_place { self.first_middle } else { Some(self.doubled_middle()) };
        board
    }
}
