//! Steps that routes take, and that agents cannot until something is broken.

use super::{Ground, Step};
use crate::{
    board::{
        Terrain,
        grid::{self, Cell},
    },
    field::sight::Scene,
};

/// A breakable tile, or a breakable fence before one.
#[derive(Clone, Copy)]
pub(crate) struct Breakable {
    pub(crate) tile: Cell,
    pub(crate) terrain: Terrain,
    /// For a fence, the tile on its near side.
    pub(crate) fence_from: Option<Cell>,
}

impl Ground<'_> {
    /// What has to be broken first for the step from `from` to `to`.
    #[inline(always)]
    pub(crate) fn breakable_in_way(&self, from: Cell, to: Cell) -> Option<Breakable> {
        if self.movement.has_breakables() { self.find_breakable(from, to) } else { None }
    }

    #[inline(never)]
    fn find_breakable(&self, from: Cell, to: Cell) -> Option<Breakable> {
        let covers = |cell, tile| self.footprint(cell).any(|other| other == tile);
        let is_link =
            self.links.is_some_and(|it| it.leaving(from).iter().any(|end| end.far_cell == to));
        let is_passed =
            |near| if self.size == 1 { near == from && !is_link } else { covers(to, near) };
        let breakable = |tile, terrain, fence_from| {
            self.movement.is_breakable(terrain).then_some(Breakable { tile, terrain, fence_from })
        };
        self.footprint(to).filter(|&tile| !covers(from, tile)).find_map(|tile| {
            let fence = self.fences.filter(|fences| fences.is_near(tile)).and_then(|fences| {
                grid::each(self.grid.sides(tile)).find_map(|side| {
                    let near = Some(self.grid.neighbor(tile, side)).filter(|&it| is_passed(it))?;
                    let back = fences.leaving(tile, side).filter(|_| self.size > 1);
                    let mut terrains =
                        fences.leaving(near, grid::opposite(side)).into_iter().chain(back);
                    terrains.find_map(|terrain| breakable(tile, terrain, Some(near)))
                })
            });
            fence.or_else(|| breakable(tile, Scene::on(self).terrain(tile), None))
        })
    }

    /// Visits those of the steps from `cell` that an agent can take now.
    #[inline(always)]
    pub(crate) fn moves_from(&self, cell: Cell, mut visit: impl FnMut(Step)) {
        self.steps_from(
            cell,
            #[inline(always)]
            |step| {
                if self.breakable_in_way(cell, step.cell).is_none() {
                    visit(step);
                }
            },
        );
    }
}
