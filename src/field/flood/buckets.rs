//! A flood for any ground: Dijkstra's algorithm, with no branch on which neighbours improve.
//!
//! A step costs what the tile entered costs, so a cell offers one distance to all four of its sides
//! and another to its corners. While it runs, impassable cells hold 0, which no offer improves.

use std::hint::select_unpredictable as select;

use super::{Effort, Seed};
use crate::{
    board::grid::Cell,
    field::{
        distance::{STRAIGHT, Units},
        ground::squares::Squares,
        queue::BucketQueue,
        store::{BLOCKED, UNREACHED},
    },
};

const STRAIGHT_EFFORT: Effort = 10;
const DIAGONAL_EFFORT: Effort = 16;
const IMPASSABLE: u32 = 0;

/// Floods into `cells` from seeds above 0. `None` if the distances outgrow 32 bits.
pub(super) fn flood(
    ground: &Squares,
    seeds: impl Iterator<Item = Seed>,
    limit: Units,
    cells: &mut [u32],
    queue: &mut BucketQueue,
) -> Option<Effort> {
    let costs = ground.movement.cost_table();
    for (code, &terrain) in cells.iter_mut().zip(ground.board.cells()) {
        *code = if costs[usize::from(terrain)] == 0 { IMPASSABLE } else { UNREACHED };
    }
    let mut flood = Flood { cells, queue, limit, outgrown: false };
    for Seed { cell, distance } in seeds {
        let code = flood.code(distance);
        if code < flood.cells[cell as usize] {
            flood.cells[cell as usize] = code;
            flood.queue.seed(cell, distance);
        }
    }
    flood.queue.start();
    let settled = flood.run(ground);
    flood
        .cells
        .iter_mut()
        .for_each(|code| *code = if *code == IMPASSABLE { BLOCKED } else { *code });
    let effort = if ground.has_diagonals() { DIAGONAL_EFFORT } else { STRAIGHT_EFFORT };
    (!flood.outgrown).then_some(settled * effort)
}

struct Flood<'a> {
    cells: &'a mut [u32],
    queue: &'a mut BucketQueue,
    limit: Units,
    outgrown: bool,
}

impl Flood<'_> {
    /// Returns how many cells it settled.
    fn run(&mut self, ground: &Squares) -> usize {
        let (stride, mut settled) = (ground.grid.stride(), 0);
        while let Some((cell, distance)) = self.queue.pop() {
            if Units::from(self.cells[cell as usize]) != distance {
                continue;
            }
            settled += 1;
            let (cost, tolled) = (Units::from(ground.cost(cell)), distance + ground.toll(cell));
            let sides = [cell + 1, cell + stride, cell - 1, cell - stride];
            if let Some(diagonal) = ground.diagonal() {
                let open = |side: usize| self.cells[sides[side % 4] as usize] != IMPASSABLE;
                // A corner that may not be passed is swapped for this cell, which cannot improve.
                let corner = |side: usize| {
                    let corner = sides[side] + sides[(side + 1) % 4] - cell;
                    select(ground.allows_diagonal(open(side), open(side + 1)), corner, cell)
                };
                self.offer([corner(0), corner(1), corner(2), corner(3)], tolled + diagonal * cost);
            }
            self.offer(sides, tolled + STRAIGHT * cost);
            ground.links_into(cell, |step| self.offer([step.cell], distance + step.cost));
        }
        settled
    }

    #[inline(always)]
    fn offer<const N: usize>(&mut self, neighbors: [Cell; N], distance: Units) {
        let (code, mut improved, mut count) = (self.code(distance), neighbors, 0);
        for cell in neighbors {
            let old = self.cells[cell as usize];
            self.cells[cell as usize] = old.min(code);
            improved[count % N] = cell;
            count += usize::from(code < old);
        }
        self.queue.push_first(improved, count, distance);
    }

    /// What to store for `distance`. If it cannot be had, that is a code which improves nothing.
    #[inline(always)]
    fn code(&mut self, distance: Units) -> u32 {
        if distance <= self.limit.min(Units::from(BLOCKED - 1)) {
            return distance as u32;
        }
        self.outgrown |= distance <= self.limit;
        UNREACHED
    }
}
