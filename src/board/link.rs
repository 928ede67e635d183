//! Extra steps between tiles, and the table that finds them from either end.

use std::collections::BTreeMap;

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    OnStorey,
    grid::{Cell, Grid, Window},
};
use crate::sort;

/// An extra step between two tiles: stairs, a portal, a ledge. Taking it is one turn.
///
/// It can be taken while both of its ends are passable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[reflect(Clone, Debug, PartialEq, Hash)]
#[type_path = "bevy_gridflow::board::link"]
pub struct Link {
    from: IVec2,
    to: IVec2,
    cost: u8,
    two_way: bool,
}

impl Link {
    /// A link of cost 1 that leads from `from` to `to`, and not back.
    pub const fn one_way(from: IVec2, to: IVec2) -> Self {
        Self { from, to, cost: 1, two_way: false }
    }

    /// A link of cost 1 that leads both ways.
    pub const fn two_way(from: IVec2, to: IVec2) -> Self {
        Self { two_way: true, ..Self::one_way(from, to) }
    }

    /// Stairs: a link of cost 1, both ways, between `foot` and the tile above it on the next storey.
    pub fn stairs(foot: IVec2) -> Self {
        Self::two_way(foot, foot.on_storey(foot.storey() + 1))
    }

    /// Sets whether it also leads back.
    #[must_use]
    pub const fn with_two_way(self, two_way: bool) -> Self {
        Self { two_way, ..self }
    }

    /// Sets the cost, which stands in for that of the tile entered. 0 counts as 1.
    #[must_use]
    pub fn with_cost(self, cost: u8) -> Self {
        Self { cost: cost.max(1), ..self }
    }

    /// The tile where it starts.
    pub fn start(self) -> IVec2 {
        self.from
    }

    /// The tile where it ends.
    pub fn end(self) -> IVec2 {
        self.to
    }

    /// What taking it costs.
    pub fn cost(self) -> u8 {
        self.cost.max(1)
    }

    /// Whether it also leads back.
    pub fn is_two_way(self) -> bool {
        self.two_way
    }
}

/// One direction of a link, seen from one of its ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkEnd {
    pub(crate) far_cell: Cell,
    pub(crate) cost: u8,
}

#[derive(Clone, Copy, Debug)]
struct Terms {
    cost: u8,
    two_way: bool,
}

/// Ends by cell, each list in order so that ties do not depend on the order of edits.
#[derive(Clone, Debug, Default)]
struct LinkEnds {
    by_cell: HashMap<Cell, Vec<LinkEnd>>,
    /// How many ends are at the cells of each remainder. Most cells need no more than this look.
    counts: Vec<u32>,
}

impl LinkEnds {
    const REMAINDERS: usize = 2048;

    #[inline]
    fn at(&self, cell: Cell) -> &[LinkEnd] {
        match self.counts.get(cell as usize % Self::REMAINDERS) {
            None | Some(0) => &[],
            Some(_) => self.by_cell.get(&cell).map_or(&[], Vec::as_slice),
        }
    }

    fn insert(&mut self, cell: Cell, far_cell: Cell, cost: u8) {
        self.counts.resize(Self::REMAINDERS, 0);
        self.counts[cell as usize % Self::REMAINDERS] += 1;
        let ends = self.by_cell.entry(cell).or_default();
        ends.insert(
            ends.partition_point(|end| end.far_cell < far_cell),
            LinkEnd { far_cell, cost },
        );
    }

    fn remove(&mut self, cell: Cell, far_cell: Cell) {
        if let Some(ends) = self.by_cell.get_mut(&cell) {
            self.counts[cell as usize % Self::REMAINDERS] -= 1;
            ends.retain(|end| end.far_cell != far_cell);
            if ends.is_empty() {
                self.by_cell.remove(&cell);
            }
        }
    }
}

/// A board's links. At most one leads from any cell to any other.
#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    by_ends: BTreeMap<[Cell; 2], Terms>,
    leaving: LinkEnds,
    entering: LinkEnds,
    /// The cells of each window at which any link starts or ends.
    by_window: HashMap<Window, Vec<Cell>>,
    edits: u64,
}

impl Links {
    pub(crate) fn is_empty(&self) -> bool {
        self.by_ends.is_empty()
    }

    pub(crate) fn len(&self) -> usize {
        self.by_ends.len()
    }

    #[inline]
    pub(crate) fn leaving(&self, cell: Cell) -> &[LinkEnd] {
        self.leaving.at(cell)
    }

    #[inline]
    pub(crate) fn entering(&self, cell: Cell) -> &[LinkEnd] {
        self.entering.at(cell)
    }

    #[inline]
    pub(crate) fn cells_in(&self, window: Window) -> &[Cell] {
        self.by_window.get(&window).map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub(crate) fn touch(&self, cell: Cell) -> bool {
        !self.leaving(cell).is_empty() || !self.entering(cell).is_empty()
    }

    /// How many times a link has been added or removed.
    pub(crate) fn edits(&self) -> u64 {
        self.edits
    }

    /// Every link, once for each way that it leads, with the cell that it leaves.
    pub(crate) fn directed(&self) -> impl Iterator<Item = (Cell, LinkEnd)> {
        self.by_ends.iter().flat_map(|(&ends, &terms)| {
            directions(ends, terms)
                .map(move |[from, far_cell]| (from, LinkEnd { far_cell, cost: terms.cost }))
        })
    }

    pub(super) fn iter(&self, grid: Grid) -> impl Iterator<Item = Link> {
        self.by_ends.iter().map(move |(&ends, &terms)| link(grid, ends, terms))
    }

    pub(super) fn insert(&mut self, from: Cell, to: Cell, link: Link, grid: Grid) {
        let terms = Terms { cost: link.cost(), two_way: link.two_way };
        for [from, to] in directions([from, to], terms) {
            self.take(from, to);
            self.leaving.insert(from, to, terms.cost);
            self.entering.insert(to, from, terms.cost);
        }
        self.by_ends.insert([from, to], terms);
        self.index([from, to], grid);
    }

    pub(super) fn remove(&mut self, from: Cell, to: Cell, grid: Grid) -> Option<Link> {
        let (ends, terms) = self.take(from, to)?;
        self.index(ends, grid);
        Some(link(grid, ends, terms))
    }

    fn index(&mut self, ends: [Cell; 2], grid: Grid) {
        self.edits += 1;
        for cell in ends {
            let is_end = self.touch(cell);
            for window in grid.windows_of(cell) {
                let cells = self.by_window.entry(window).or_default();
                cells.retain(|&other| other != cell);
                cells.extend(is_end.then_some(cell));
                sort::by_key(cells, |&cell| [cell.into()]);
            }
        }
    }

    fn take(&mut self, from: Cell, to: Cell) -> Option<([Cell; 2], Terms)> {
        let stored_reversed = self.by_ends.get(&[to, from]).is_some_and(|terms| terms.two_way);
        let ends = if stored_reversed { [to, from] } else { [from, to] };
        let terms = self.by_ends.remove(&ends)?;
        for [from, to] in directions(ends, terms) {
            self.leaving.remove(from, to);
            self.entering.remove(to, from);
        }
        Some((ends, terms))
    }
}

fn directions([from, to]: [Cell; 2], terms: Terms) -> impl Iterator<Item = [Cell; 2]> {
    std::iter::once([from, to]).chain(terms.two_way.then_some([to, from]))
}

fn link(grid: Grid, [from, to]: [Cell; 2], Terms { cost, two_way }: Terms) -> Link {
    Link { from: grid.tile(from), to: grid.tile(to), cost, two_way }
}
