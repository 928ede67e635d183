//! The tiles that an agent stands on, and the goals that it is at.
//!
//! Here a *tile* is one of the board's, and a *cell* is a place for the agent. For an agent of one
//! tile they are the same.

use bevy::prelude::*;

use super::{
    Ground,
    irregular::{Hindrance, IMPASSABLE, Irregular, Way},
};
use crate::{
    board::grid::{self, Cell, Directions},
    field::{distance::Units, movement::CostTable},
};

const RIGHT: u8 = 0;
const UP: u8 = 2;

impl Ground<'_> {
    #[inline(always)]
    pub(crate) fn size(&self) -> u8 {
        self.size
    }

    /// The same ground, on which an agent is at a goal only if its own cell is.
    pub(crate) fn with_exact_goals(self) -> Self {
        Self { size_at_goals: 1, ..self }
    }

    /// The same ground for an agent of one tile.
    pub(crate) fn for_one_tile(self) -> Self {
        let small = Self { size: 1, size_at_goals: 1, ..self };
        Self { irregular: Irregular::of(&small), ..small }
    }

    /// What each terrain costs, if the board's own id on a cell is all that its cost depends on.
    pub(in crate::field) fn costs_by_cell(&self) -> Option<&CostTable> {
        (self.size == 1 && !self.has_covers()).then_some(self.costs)
    }

    #[inline(never)]
    pub(super) fn cost_of_footprint(&self, costs: &CostTable, cell: Cell) -> u8 {
        let (size, mut worst): (_, Hindrance) = (Cell::from(self.size), 0);
        for y in 0..size {
            for x in 0..size {
                let tile = cell + y * self.grid.stride() + x;
                worst = worst.max(costs[self.terrain(tile).index()].wrapping_sub(1));
                // This is what keeps it from reading past the padding.
                if worst == IMPASSABLE {
                    return 0;
                }
                if self.fences.is_some_and(|fences| fences.is_near(tile)) {
                    for (side, _) in [(RIGHT, x), (UP, y)].into_iter().filter(|it| it.1 + 1 < size)
                    {
                        let [out, back] =
                            [Way::Out, Way::In].map(|way| self.fence(costs, tile, side, way));
                        worst = worst.max(out).max(back);
                    }
                }
            }
        }
        worst.wrapping_add(1)
    }

    #[inline(never)]
    pub(super) fn toll_of_footprint(&self, cell: Cell) -> Units {
        self.footprint(cell).map(|tile| self.overlays.toll(tile)).max().unwrap_or(0)
    }

    /// The tiles that an agent on `cell` stands on, as far as they are on the board.
    pub(crate) fn footprint(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        self.grid.square(cell, self.size)
    }

    /// Whether an agent can be on `cell`, and then stands on `tile`.
    pub(crate) fn covers(&self, cell: Cell, tile: IVec2) -> bool {
        let min = self.grid.tile(cell);
        let area = IRect { min, max: min + i32::from(self.size_at_goals - 1) };
        area.contains(tile) && self.is_passable(cell)
    }

    /// Visits the cells of the board from which an agent stands on `tile`.
    #[inline(always)]
    pub(crate) fn cells_over(&self, tile: Cell, visit: impl FnMut(Cell)) {
        self.cells_of_size_over(self.size, tile, visit);
    }

    #[inline(always)]
    fn cells_of_size_over(&self, size: u8, tile: Cell, mut visit: impl FnMut(Cell)) {
        if size == 1 {
            return visit(tile);
        }
        let max = self.grid.tile(tile);
        let tiles = self.grid.tiles_in(IRect { min: max - i32::from(size - 1), max });
        tiles.for_each(|tile| visit(self.grid.cell_within(tile)));
    }

    /// Visits the passable cells on which an agent is at a goal on `tile`, some perhaps more than once.
    pub(crate) fn cells_at_goal(&self, tile: Cell, is_adjacent: bool, visit: &mut dyn FnMut(Cell)) {
        let mut over = |tile| {
            self.cells_of_size_over(self.size_at_goals, tile, |cell| {
                if self.is_passable(cell) {
                    visit(cell);
                }
            });
        };
        over(tile);

        if is_adjacent {
            let small = self.for_one_tile();
            for beside in small.tiles_beside(tile, Way::In) {
                if small.is_passable(beside) {
                    over(beside);
                }
            }
        }
    }

    /// Visits the tiles whose goals an agent on the passable `cell` is at. With `beside`, it also
    /// visits those whose adjacent goals it is at, and says so.
    #[inline]
    pub(crate) fn goal_tiles(&self, cell: Cell, beside: bool, mut visit: impl FnMut(Cell, bool)) {
        if self.size_at_goals == 1 && !beside {
            return visit(cell, false);
        }
        let small = self.for_one_tile();
        for tile in self.grid.square(cell, self.size_at_goals) {
            visit(tile, false);
            if beside {
                small.tiles_beside(tile, Way::Out).for_each(|other| visit(other, true));
            }
        }
    }

    /// The neighbours of `tile`, passable or not, that no fence parts from it, breakable or not.
    fn tiles_beside(&self, tile: Cell, way: Way) -> impl Iterator<Item = Cell> + use<> {
        let grid = self.grid;
        grid::each(self.sides_beside(tile, way)).map(move |side| grid.neighbor(tile, side))
    }

    fn sides_beside(&self, tile: Cell, way: Way) -> Directions {
        let mut sides = 0;
        self.neighbors(tile, way, |step, _, _| sides |= 1 << step.direction);

        let Some(fences) = self.fences.filter(|fences| fences.is_near(tile)) else { return sides };
        for side in grid::each(sides & self.grid.sides(tile)) {
            let fence = match way {
                Way::Out => fences.leaving(tile, side),
                Way::In => fences.leaving(self.grid.neighbor(tile, side), grid::opposite(side)),
            };
            if fence.is_some_and(|terrain| self.movement.is_breakable(terrain)) {
                sides &= !(1 << side);
            }
        }
        sides
    }
}
