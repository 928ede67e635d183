//! Jump point search, for eight-way movement over uniform ground that never cuts corners.
//!
//! It follows Harabor and Grastien (2014): straight jumps scan many cells at once in rows of bits,
//! and the cells where a jump turns from diagonal to straight never enter the open list.

use bevy::prelude::*;

use crate::{
    board::{
        Revision,
        grid::{Cell, DIRECTIONS},
    },
    field::{
        CornerRule,
        distance::{DIAGONAL, STRAIGHT, Units},
        explorer::{Explorer, Visit},
        ground::kernels::UniformSquares,
    },
};

/// A bit for each cell, set if it is passable, in lines of one length.
#[derive(Clone, Default)]
struct Lines {
    bytes: Vec<u8>,
    length: usize,
}

impl Lines {
    /// Spare bits at each end, so that a word can be read from either side of any cell.
    const MARGIN: usize = 64;
    /// How many cells one read moves a scan on by.
    const SCAN: usize = 56;

    fn new(length: u32, cell_count: usize) -> Self {
        Self {
            bytes: vec![0; (cell_count + 2 * Self::MARGIN).div_ceil(8)],
            length: length as usize,
        }
    }

    fn index(&self, position: IVec2) -> usize {
        Self::MARGIN + position.y as usize * self.length + position.x as usize
    }

    fn set(&mut self, position: IVec2, passable: bool) {
        let index = self.index(position);
        let byte = &mut self.bytes[index / 8];
        *byte = *byte & !(1 << (index % 8)) | u8::from(passable) << (index % 8);
    }

    #[inline(always)]
    fn word(&self, byte: usize) -> u64 {
        self.bytes[byte..].first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes))
    }

    /// Scans along a line from `position`, to the first cell that is impassable or where a way
    /// opens to the side. Returns how far that is, and whether the cell is passable.
    #[inline(always)]
    fn scan(&self, position: IVec2, forward: bool) -> (i32, bool) {
        let start = self.index(position);
        let mut gone = 0;
        loop {
            // Going forward the cell at hand is the lowest bit, and going back the highest.
            let (steps, passable) = if forward {
                let read = |index: usize| self.word(index / 8) >> (index % 8);
                let opens = |side: u64| side & !(side << 1);
                let at = start + gone;
                let line = read(at);
                let stops = !line | opens(read(at + self.length)) | opens(read(at - self.length));
                let steps = (stops & !1).trailing_zeros();
                (steps, line.wrapping_shr(steps) & 1 != 0)
            } else {
                let read = |index: usize| self.word(index / 8 - 7) << (7 - index % 8);
                let opens = |side: u64| side & !(side >> 1);
                let at = start - gone;
                let line = read(at);
                let stops = !line | opens(read(at + self.length)) | opens(read(at - self.length));
                let steps = (stops & u64::MAX >> 1).leading_zeros();
                (steps, line.wrapping_shl(steps) >> 63 != 0)
            };
            if steps as usize <= Self::SCAN {
                return (gone as i32 + steps as i32, passable);
            }
            gone += Self::SCAN;
        }
    }
}

/// Which cells are passable, by rows and by columns.
#[derive(Clone, Default)]
pub(super) struct JumpMap {
    revision: Revision,
    rows: Lines,
    columns: Lines,
}

impl JumpMap {
    pub(super) fn suits(ground: &UniformSquares) -> bool {
        ground.diagonal() == Some(DIAGONAL) && ground.corner_rule() == CornerRule::NeverCut
    }

    pub(super) fn update(&mut self, ground: &UniformSquares) {
        let grid = ground.grid;
        let edits = ground.board.journal().since(self.revision);
        if edits.is_none() {
            self.rows = Lines::new(grid.padded_size().x, grid.cell_count());
            self.columns = Lines::new(grid.padded_size().y, grid.cell_count());
        }
        let copy = |cell| {
            let position = grid.padded_position(cell);
            self.rows.set(position, ground.is_passable(cell));
            self.columns.set(position.yx(), ground.is_passable(cell));
        };
        match edits {
            Some(edits) => edits.for_each(copy),
            None => grid.cells().for_each(copy),
        }
        self.revision = ground.board.revision();
    }

    pub(super) fn distance(&self, ground: &UniformSquares, from: Cell, to: Cell) -> Option<Units> {
        Explorer::with(ground.grid, |explorer| self.search(ground, explorer, from, to))
    }

    fn search(
        &self,
        ground: &UniformSquares,
        explorer: &mut Explorer,
        from: Cell,
        to: Cell,
    ) -> Option<Units> {
        let grid = ground.grid;
        let target = grid.padded_position(to);
        explorer.start(from, 0);
        while let Some(Visit { cell, distance, previous, .. }) = explorer.next() {
            if cell == to {
                return Some(distance);
            }
            let position = grid.padded_position(cell);
            let came = position - grid.padded_position(previous);
            let mut jumps = Jumps { map: self, ground, explorer, target, parent: cell };
            if cell == from {
                for sides in DIRECTIONS.chunks_exact(2) {
                    jumps.straight(position, distance, sides[0]);
                    jumps.diagonal(position, distance, sides[1]);
                }
                continue;
            }
            let ahead = came / came.abs().max_element();
            jumps.straight(position, distance, ahead);
            for side in [ahead.perp(), -ahead.perp()] {
                if jumps.is_passable(position + side) && !jumps.is_passable(position + side - ahead)
                {
                    jumps.straight(position, distance, side);
                    jumps.diagonal(position, distance, ahead + side);
                }
            }
        }
        None
    }
}

/// The jumps from one cell. Positions count the padding.
struct Jumps<'a> {
    map: &'a JumpMap,
    ground: &'a UniformSquares<'a>,
    explorer: &'a mut Explorer,
    target: IVec2,
    parent: Cell,
}

impl Jumps<'_> {
    #[inline(always)]
    fn is_passable(&self, position: IVec2) -> bool {
        self.ground.is_passable(self.ground.grid.offset(position))
    }

    #[inline(always)]
    fn land(&mut self, position: IVec2, distance: Units) {
        let left = || self.ground.open_distance(position, self.target);
        self.explorer.offer(self.parent, self.ground.grid.offset(position), distance, left);
    }

    #[inline(always)]
    fn straight(&mut self, from: IVec2, distance: Units, direction: IVec2) {
        let (steps, passable) = if direction.y == 0 {
            self.map.rows.scan(from, direction.x > 0)
        } else {
            self.map.columns.scan(from.yx(), direction.y > 0)
        };
        let to_target = (self.target - from).dot(direction);
        if from + direction * to_target == self.target && (1..steps).contains(&to_target) {
            self.land(self.target, distance + Units::from(to_target) * STRAIGHT);
        } else if passable {
            self.land(from + direction * steps, distance + Units::from(steps) * STRAIGHT);
        }
    }

    fn diagonal(&mut self, mut position: IVec2, mut distance: Units, direction: IVec2) {
        let (across, along) = (direction.with_y(0), direction.with_x(0));
        while [across, along, direction].iter().all(|&step| self.is_passable(position + step)) {
            position += direction;
            distance += DIAGONAL;
            if position == self.target {
                return self.land(position, distance);
            }
            self.straight(position, distance, across);
            self.straight(position, distance, along);
        }
    }
}
