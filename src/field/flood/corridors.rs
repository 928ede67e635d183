//! A four-way flood for mazes: a breadth-first search with no branch that depends on the board.

use super::{Effort, Seed, passable_ids};
use crate::{
    board::grid::Cell,
    field::{
        distance::{STRAIGHT, Units},
        ground::squares::UniformSquares,
        store::{BLOCKED, UNREACHED},
    },
};

const CELL_EFFORT: Effort = 5;

#[derive(Default)]
pub(super) struct Buffers {
    /// Its length is a power of two.
    ring: Vec<Cell>,
}

impl Buffers {
    pub(super) fn bytes(&self) -> usize {
        self.ring.capacity() * size_of::<Cell>()
    }
}

/// Floods four-way ground from seeds of one distance. `None` if the distances outgrow 32 bits.
pub(super) fn flood(
    ground: &UniformSquares,
    seeds: impl Iterator<Item = Seed>,
    limit: Units,
    cells: &mut [u32],
    Buffers { ring }: &mut Buffers,
) -> Option<Effort> {
    cells.fill(BLOCKED);
    for id in passable_ids(ground) {
        for (code, &terrain) in cells.iter_mut().zip(ground.board.cells()) {
            *code |= u32::from(terrain == id) * (UNREACHED - BLOCKED);
        }
    }
    ring.clear();
    for seed in seeds {
        if std::mem::replace(&mut cells[seed.cell as usize], seed.distance as u32) == UNREACHED {
            ring.push(seed.cell);
        }
    }
    let (mut head, mut tail) = (0, ring.len());
    ring.resize((2 * tail).next_power_of_two().max(1024), 0);

    let stride = ground.grid.stride() as usize;
    let last = limit.min(Units::from(BLOCKED - 1));
    while head != tail {
        if tail - head + 4 >= ring.len() {
            // Doubling it this way leaves every entry where its position, masked anew, finds it.
            ring.extend_from_within(..);
        }
        let mask = ring.len() - 1;
        let cell = ring[head & mask] as usize;
        head += 1;
        let around = &mut cells[cell - stride..=cell + stride];
        let offer = Units::from(around[stride]) + STRAIGHT;
        if offer > last {
            return (offer > limit).then_some(head * CELL_EFFORT);
        }
        for neighbor in [0, stride - 1, stride + 1, 2 * stride] {
            let old = around[neighbor];
            let fresh = old == UNREACHED;
            around[neighbor] = std::hint::select_unpredictable(fresh, offer as u32, old);
            ring[tail & mask] = (cell - stride + neighbor) as Cell;
            tail += usize::from(fresh);
        }
    }
    Some(head * CELL_EFFORT)
}
