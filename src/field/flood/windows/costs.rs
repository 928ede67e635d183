//! The costs and the tolls of the cells of one window.

use bevy::prelude::*;
use fearless_simd::{prelude::*, u8x16};

use super::square::{self, Row, Square};
use crate::{
    board::{
        Terrain,
        grid::{self, DIRECTIONS, PITCH, STRAIGHTS, WINDOW, Window},
        overlay::{CLOSED, COVER, Overlay},
    },
    field::{
        Movement,
        ground::{Ground, overlays::HIGHEST_TOLL},
        movement::CostTable,
    },
};

pub(super) struct Prices<'a> {
    ground: &'a Ground<'a>,
    /// Costs are found sixteen at a time, from a table for each sixteen ids in use.
    first_ids: [u8; 16],
    count: usize,
    covers: Vec<&'a Overlay>,
    tolls: Vec<Tolls<'a>>,
}

struct Tolls<'a> {
    overlay: &'a Overlay,
    weight: u16,
    /// The least toll that, weighted, is the highest there is.
    most: u16,
}

impl<'a> Prices<'a> {
    pub(super) fn new(ground: &'a Ground<'a>) -> Self {
        let mut prices =
            Self { ground, first_ids: [0; 16], count: 0, covers: Vec::new(), tolls: Vec::new() };
        for terrain in ground.board.terrains_in_use() {
            let first = terrain.id() & !15;
            let is_new = !prices.first_ids[..prices.count].contains(&first);
            if is_new && ground.cost_table()[terrain.index()] != 0 {
                prices.first_ids[prices.count] = first;
                prices.count += 1;
            }
        }

        for laid in ground.overlays() {
            let weight = u16::from(laid.weight);
            if laid.overlay.has_covers() {
                prices.covers.push(laid.overlay);
            }
            if laid.overlay.has_tolls() && weight > 0 {
                let most = (HIGHEST_TOLL as u16).div_ceil(weight);
                prices.tolls.push(Tolls { overlay: laid.overlay, weight, most });
            }
        }
        prices
    }

    pub(super) fn has_tolls(&self) -> bool {
        !self.tolls.is_empty()
    }

    /// The cost in `table` of each cell of `window`, which starts at `first`, or 0.
    #[inline(always)]
    pub(super) fn costs<S: Simd>(
        &self,
        simd: S,
        table: &CostTable,
        window: Window,
        first: usize,
    ) -> Square<S> {
        if self.ground.size() > 1 || !self.covers.is_empty() {
            return self.costs_in_general(simd, table, window, first);
        }

        let cells = self.ground.board.cells();
        let stride = self.ground.grid.stride() as usize;
        let mut bytes = [u8x16::splat(simd, 0); WINDOW];
        for &first_id in &self.first_ids[..self.count] {
            let table = u8x16::from_slice(simd, &table[usize::from(first_id)..][..16]);
            for y in 0..WINDOW {
                let ids = u8x16::from_slice(simd, &cells[first + y * stride..][..WINDOW]);
                bytes[y] |= table.swizzle_dyn_precise(ids - first_id);
            }
        }

        let mut costs = [Row::splat(simd, 0); WINDOW];
        for y in 0..WINDOW {
            costs[y] = bytes[y].combine(bytes[y]).widen().0;
        }
        costs
    }

    #[inline(never)]
    fn costs_in_general<S: Simd>(
        &self,
        simd: S,
        table: &CostTable,
        window: Window,
        first: usize,
    ) -> Square<S> {
        simd.vectorize(
            #[inline(always)]
            || {
                // One less than each cost, wrapping, so that impassable is the dearest.
                let mut costs = self.dearest_under_footprints(
                    simd,
                    first,
                    #[inline(always)]
                    |cell| self.row_of_costs(simd, table, cell) - 1,
                );
                if self.ground.size() > 1 && self.ground.fences().is_some() {
                    self.add_fences_under_footprints(table, window, &mut costs);
                }
                for row in &mut costs {
                    *row += 1;
                }
                costs
            },
        )
    }

    #[inline(always)]
    fn row_of_costs<S: Simd>(&self, simd: S, table: &CostTable, first: usize) -> Row<S> {
        let ids = self.ground.board.cells().get(first..).and_then(<[u8]>::first_chunk);
        let ids =
            u8x16::load_array_ref(simd, ids.unwrap_or(const { &[Terrain::VOID.id(); WINDOW] }));
        let mut bytes = u8x16::splat(simd, 0);
        for &first_id in &self.first_ids[..self.count] {
            let table = u8x16::from_slice(simd, &table[usize::from(first_id)..][..16]);
            bytes |= table.swizzle_dyn_precise(ids - first_id);
        }
        let mut costs = bytes.combine(bytes).widen().0;
        if self.covers.is_empty() {
            return costs;
        }

        let mut marks = Row::splat(simd, 0);
        for overlay in &self.covers {
            marks = marks.max(Row::load_array_ref(simd, overlay.row(first)));
        }
        // One more than closed wraps round to 0.
        if !(marks + 1).simd_le(COVER).all_true() {
            for x in (0..WINDOW).filter(|&x| (COVER..CLOSED).contains(&marks[x])) {
                costs[x] = table[usize::from(marks[x] - COVER)].into();
            }
        }
        costs & !square::walls(!marks)
    }

    /// For each cell of the window at `first`, the greatest value that `row` gives a tile under an agent there.
    #[inline(always)]
    fn dearest_under_footprints<S: Simd>(
        &self,
        simd: S,
        first: usize,
        row: impl Fn(usize) -> Row<S>,
    ) -> Square<S> {
        let size = usize::from(self.ground.size());
        let stride = self.ground.grid.stride() as usize;
        let mut dearest = [Row::splat(simd, 0); WINDOW];
        for y in 0..WINDOW + size - 1 {
            let mut across = Row::splat(simd, 0);
            for x in 0..size {
                across = across.max(row(first + y * stride + x));
            }
            for below in &mut dearest[(y + 1).saturating_sub(size)..(y + 1).min(WINDOW)] {
                *below = below.max(across);
            }
        }
        dearest
    }

    /// A large agent stands across each fence whose two tiles are under it. `hindrances` are one less than costs.
    #[inline(never)]
    fn add_fences_under_footprints<S: Simd>(
        &self,
        table: &CostTable,
        window: Window,
        hindrances: &mut Square<S>,
    ) {
        const { assert!(Movement::MAX_SIZE as i32 <= PITCH + 1) };
        let Some(fences) = self.ground.fences() else { return };
        let reach = i32::from(self.ground.size()) - 1;
        let mut raise = |one: IVec2, other: IVec2, hindrance: u16| {
            let min = (one.max(other) - reach).max(IVec2::ZERO);
            let max = one.min(other).min(IVec2::splat(PITCH));
            for y in min.y..=max.y {
                for x in min.x..=max.x {
                    let old = &mut hindrances[y as usize][x as usize];
                    *old = hindrance.max(*old);
                }
            }
        };

        // Footprints reach into the windows to the right and above.
        for offset in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let other = window + (offset.y * self.ground.grid.windows().x + offset.x) as Window;
            let rows = if offset.y == 0 { PITCH } else { reach };
            let columns = if offset.x == 0 { u16::MAX } else { u16::MAX >> (PITCH - reach) };
            for of_terrain in fences.in_window(other) {
                let hindrance = u16::from(table[of_terrain.terrain.index()]).wrapping_sub(1);
                for side in grid::each(STRAIGHTS).map(usize::from) {
                    for y in 0..=rows {
                        let mut bits = of_terrain.entering[side][y as usize] & columns;
                        while bits != 0 {
                            let tile = offset * PITCH + ivec2(bits.trailing_zeros() as i32, y);
                            raise(tile, tile + DIRECTIONS[side], hindrance);
                            bits &= bits - 1;
                        }
                    }
                }
            }
        }
    }

    /// Writes the `tolls` of the window at `first`, and returns the highest.
    #[inline(never)]
    pub(super) fn tolls<S: Simd>(&self, simd: S, first: usize, tolls: &mut Square<S>) -> u16 {
        simd.vectorize(
            #[inline(always)]
            || {
                *tolls = self.dearest_under_footprints(
                    simd,
                    first,
                    #[inline(always)]
                    |cell| self.row_of_tolls(simd, cell),
                );
                square::greatest(tolls)
            },
        )
    }

    #[inline(always)]
    fn row_of_tolls<S: Simd>(&self, simd: S, first: usize) -> Row<S> {
        let none = Row::splat(simd, 0);
        let mut sum = none;
        for tolls in &self.tolls {
            let marks = Row::load_array_ref(simd, tolls.overlay.row(first));
            let weighted = marks.simd_lt(COVER).select(marks, none).min(tolls.most) * tolls.weight;
            sum = sum.saturating_add(weighted);
        }
        sum.min(HIGHEST_TOLL as u16)
    }
}
