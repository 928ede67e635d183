//! A four-way flood for mazes: a breadth-first search with no branch that depends on the board.

use super::{Effort, Outgrown};
use crate::{
    board::grid::Cell,
    field::{
        distance::{STRAIGHT, Units},
        ground::kernels::UniformSquares,
        store::{BLOCKED, Code, Codes, UNREACHED},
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

/// Floods four-way ground from `seeds`, which all have `distance`.
pub(super) fn flood(
    ground: &UniformSquares,
    seeds: impl Iterator<Item = Cell>,
    distance: Units,
    limit: Units,
    Codes { top, cells }: Codes,
    Buffers { ring }: &mut Buffers,
) -> Result<Effort, Outgrown> {
    cells.fill(BLOCKED);
    for passable in ground.board.terrains_in_use().filter(|&it| ground.movement.cost(it).is_some())
    {
        for (code, &terrain) in cells.iter_mut().zip(ground.board.cells()) {
            *code -= Code::from(terrain == passable.id()) * (BLOCKED - UNREACHED);
        }
    }
    ring.clear();
    let code = top.encode(distance).ok_or(Outgrown)?;
    ring.extend(
        seeds.filter(|&cell| std::mem::replace(&mut cells[cell as usize], code) == UNREACHED),
    );
    let (mut head, mut tail) = (0, ring.len());
    ring.resize((2 * tail).next_power_of_two().max(1024), 0);

    let stride = ground.grid.stride() as usize;
    let least = (top.0 - limit).max(Units::from(BLOCKED + 1));
    while head != tail {
        if tail - head + 4 >= ring.len() {
            // Doubling it this way leaves every entry where its position, masked anew, finds it.
            ring.extend_from_within(..);
        }
        let mask = ring.len() - 1;
        let cell = ring[head & mask] as usize;
        head += 1;
        let around = &mut cells[cell - stride..=cell + stride];
        let offer = Units::from(around[stride]) - STRAIGHT;
        if offer < least {
            return if top.0 - offer > limit { Ok(head * CELL_EFFORT) } else { Err(Outgrown) };
        }
        for neighbor in [0, stride - 1, stride + 1, 2 * stride] {
            let old = around[neighbor];
            let fresh = old == UNREACHED;
            around[neighbor] = std::hint::select_unpredictable(fresh, offer as u32, old);
            ring[tail & mask] = (cell - stride + neighbor) as Cell;
            tail += usize::from(fresh);
        }
    }
    Ok(head * CELL_EFFORT)
}
