//! A flood for cluttered ground: Dijkstra's algorithm, which queues only the junctions.
//!
//! A corridor is followed to its end at once. Its distances may then be too high, until it is
//! followed from the other end, so each of its cells is written at most twice.

use std::ops::Range;

use super::{Effort, Outgrown, windows::Job};
use crate::{
    board::{Terrain, grid::Cell},
    field::{
        distance::{STRAIGHT, Units},
        ground::Ground,
        queue::BucketQueue,
        store::{BLOCKED, Code, Codes},
    },
};

/// How far a corridor is followed at once. The queue has room for this and two costly steps.
const LONGEST_RUN: Units = 64 * STRAIGHT;
const CELL_EFFORT: Effort = 10;

pub(in crate::field) struct Buckets<'a> {
    ground: &'a Ground<'a>,
    codes: Codes<'a>,
    queue: &'a mut BucketQueue,
    /// By terrain id: all ones if it is passable.
    masks: [Cell; Terrain::COUNT],
    limit: Units,
    outgrown: bool,
    writes: usize,
    /// Includes every cell that was written.
    pub(in crate::field) written: Range<Cell>,
}

impl<'a> Buckets<'a> {
    pub(in crate::field) fn new(
        ground: &'a Ground<'a>,
        codes: Codes<'a>,
        limit: Units,
        queue: &'a mut BucketQueue,
    ) -> Self {
        let masks = ground.cost_table().map(|cost| Cell::from(cost != 0).wrapping_neg());
        let written = Range { start: Cell::MAX, end: 0 };
        Self { ground, codes, queue, masks, limit, outgrown: false, writes: 0, written }
    }

    /// Floods from `seeds`, whose distances are stored, until the cells that `job` wants are final.
    pub(in crate::field) fn run(
        &mut self,
        seeds: impl Iterator<Item = Cell>,
        job: Job,
    ) -> Result<Effort, Outgrown> {
        let (ground, top) = (self.ground, self.codes.top);
        for cell in seeds {
            self.queue.seed(cell, top.decode(self.codes.cells[cell as usize]));
            self.note_write(cell);
        }
        self.queue.start();
        // Where corners may be cut, a cell with two open sides can have more ways out than those.
        let has_corridors = ground.is_squares()
            && ground.size() == 1
            && !(ground.has_diagonals() && ground.allows_diagonal(true, false));
        while let Some((cell, distance)) = self.queue.pop() {
            let code = self.codes.cells[cell as usize];
            let of_target = job.target.map_or(0, |target| self.codes.cells[target as usize]);
            if Units::from(code) + job.slack <= Units::from(of_target) {
                self.queue.clear();
            } else if top.0 - Units::from(code) == distance {
                ground.steps_into(
                    cell,
                    #[inline(always)]
                    |step| match self.lower(step.cell, distance + step.cost) {
                        true if has_corridors && step.is_straight() => {
                            self.follow(cell, step.cell, distance + step.cost)
                        }
                        true => self.queue.push(step.cell, distance + step.cost),
                        false => {}
                    },
                );
            }
        }
        if self.outgrown { Err(Outgrown) } else { Ok(self.writes * CELL_EFFORT) }
    }

    /// Goes on from `cell`, which was just reached from its side `previous`, while there is one way.
    #[inline(never)]
    fn follow(&mut self, mut previous: Cell, mut cell: Cell, mut distance: Units) {
        let (ground, furthest) = (self.ground, distance + LONGEST_RUN);
        let stride = ground.grid.stride();
        loop {
            let (mut open_sides, mut next) = (0, previous.wrapping_neg());
            for side in [cell + 1, cell + stride, cell - 1, cell - stride] {
                let mask = self.mask(side);
                (open_sides, next) = (open_sides + (mask & 1), next.wrapping_add(side & mask));
            }
            let is_special = ground.is_near_fence(cell)
                || ground.links().is_some_and(|links| !links.entering(cell).is_empty());
            if open_sides == 1 && !is_special {
                return;
            }
            // At a bend this is the cell on its inside, and on a straight it is `cell`.
            let inside = previous.wrapping_add(next).wrapping_sub(cell);
            let has_diagonal = || (inside != cell) & (self.mask(inside) != 0);
            if open_sides != 2
                || is_special
                || distance > furthest
                || ground.has_diagonals() && has_diagonal()
            {
                return self.queue.push(cell, distance);
            }
            distance += STRAIGHT * Units::from(ground.cost(cell)) + ground.toll(cell);
            if !self.lower(next, distance) {
                return;
            }
            (previous, cell) = (cell, next);
        }
    }

    /// All ones if `cell` is passable.
    #[inline(always)]
    fn mask(&self, cell: Cell) -> Cell {
        if self.ground.has_covers() {
            return Cell::from(self.ground.is_passable(cell)).wrapping_neg();
        }
        self.masks[usize::from(self.ground.board.cells()[cell as usize])]
    }

    /// Returns whether `distance` is wanted and is lower than what `cell` had.
    #[inline(always)]
    fn lower(&mut self, cell: Cell, distance: Units) -> bool {
        let (code, old) = (self.codes.top.0 - distance, self.codes.cells[cell as usize]);
        if code <= Units::from(old.max(BLOCKED)) || distance > self.limit {
            self.outgrown |= code <= Units::from(BLOCKED) && distance <= self.limit;
            return false;
        }
        self.codes.cells[cell as usize] = code as Code;
        self.note_write(cell);
        true
    }

    #[inline(always)]
    fn note_write(&mut self, cell: Cell) {
        self.written = self.written.start.min(cell)..self.written.end.max(cell + 1);
        self.writes += 1;
    }
}
