//! The costs of the cells of one window.
#![expect(clippy::needless_range_loop, reason = "rows of several squares go together")]

use fearless_simd::{prelude::*, u8x16};

use super::square::{Row, Square};
use crate::{
    board::{
        Terrain,
        grid::{Cell, WINDOW, Window},
    },
    field::{Movement, ground::kernels::Unpatched, movement::CostTable},
};

/// Finds the costs of terrain ids sixteen at a time, from a table for each sixteen ids in use.
pub(super) struct CostTables {
    first_ids: [u8; 16],
    count: usize,
}

impl CostTables {
    pub(super) fn new(ground: &Unpatched) -> Self {
        let mut tables = Self { first_ids: [0; 16], count: 0 };
        for terrain in
            ground.board.terrains_in_use().filter(|it| ground.cost_table()[it.index()] != 0)
        {
            let first = terrain.id() & !15;
            if !tables.first_ids[..tables.count].contains(&first) {
                tables.first_ids[tables.count] = first;
                tables.count += 1;
            }
        }
        tables
    }

    /// The cost in `table` of each cell of `window`, which starts at `first`, or 0.
    #[inline(always)]
    pub(super) fn look_up<S: Simd>(
        &self,
        simd: S,
        ground: &Unpatched,
        table: &CostTable,
        window: Window,
        first: usize,
    ) -> Square<S> {
        let (cells, stride) = (ground.board.cells(), ground.grid.stride() as usize);
        let mut bytes = [u8x16::splat(simd, 0); WINDOW];
        if ground.size() > 1 {
            bytes = self.of_footprints(simd, ground, table, window, first);
        } else {
            for &first_id in &self.first_ids[..self.count] {
                let table = u8x16::from_slice(simd, &table[usize::from(first_id)..][..16]);
                for y in 0..WINDOW {
                    let ids = u8x16::from_slice(simd, &cells[first + y * stride..][..WINDOW]);
                    bytes[y] |= table.swizzle_dyn_precise(ids - first_id);
                }
            }
        }
        let mut costs = [Row::splat(simd, 0); WINDOW];
        for y in 0..WINDOW {
            costs[y] = bytes[y].combine(bytes[y]).widen().0;
        }
        costs
    }

    #[inline(never)]
    fn of_footprints<S: Simd>(
        &self,
        simd: S,
        ground: &Unpatched,
        table: &CostTable,
        window: Window,
        first: usize,
    ) -> [u8x16<S>; WINDOW] {
        let stride = ground.grid.stride() as usize;
        let mut costs = simd.vectorize(
            #[inline(always)]
            || self.dearest_tiles(simd, ground, table, first),
        );
        // Footprints reach into the windows to the right and above.
        let above = window + ground.grid.windows().x as Window;
        let is_fenced = |window| ground.fences().is_some_and(|it| it.near_in(window).is_some());
        if [window, window + 1, above, above + 1].into_iter().any(is_fenced) {
            for (y, row) in costs.iter_mut().enumerate() {
                for x in 0..WINDOW {
                    row[x] = ground.cost_by(table, (first + y * stride + x) as Cell);
                }
            }
        }
        costs
    }

    #[inline(always)]
    fn dearest_tiles<S: Simd>(
        &self,
        simd: S,
        ground: &Unpatched,
        table: &CostTable,
        first: usize,
    ) -> [u8x16<S>; WINDOW] {
        let (cells, stride) = (ground.board.cells(), ground.grid.stride() as usize);
        let (size, none) = (usize::from(ground.size()), u8x16::splat(simd, 0));
        // One less than each cost, wrapping, so that impassable is the dearest.
        let mut rows = [none; WINDOW + Movement::MAX_SIZE as usize];
        for y in 0..WINDOW + size - 1 {
            for x in 0..size {
                let ids = cells.get(first + y * stride + x..).and_then(<[u8]>::first_chunk);
                let ids = u8x16::load_array_ref(
                    simd,
                    ids.unwrap_or(const { &[Terrain::VOID.id(); WINDOW] }),
                );
                let mut costs = none;
                for &first_id in &self.first_ids[..self.count] {
                    let table = u8x16::from_slice(simd, &table[usize::from(first_id)..][..16]);
                    costs |= table.swizzle_dyn_precise(ids - first_id);
                }
                rows[y] = rows[y].max(costs - 1);
            }
        }
        let mut costs = [none; WINDOW];
        for y in 0..WINDOW {
            for &row in &rows[y..y + size] {
                costs[y] = costs[y].max(row);
            }
            costs[y] += 1;
        }
        costs
    }
}
