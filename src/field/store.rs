//! Where a field keeps its distances.

use bevy::platform::collections::HashMap;

use super::{
    distance::{FAR, Units},
    passable::Passable,
};
use crate::board::grid::Cell;

/// A distance for each cell, or [`FAR`].
pub(crate) trait Distances {
    fn get(&self, cell: Cell) -> Units;
}

pub(crate) trait DistancesMut: Distances {
    fn set(&mut self, cell: Cell, distance: Units);
}

/// A distance in 32 bits, as how far it is below a [`Top`]. So the higher is the nearer, and memory
/// that the system hands out zeroed needs no clearing.
pub(super) type Code = u32;

/// A cell with no distance.
pub(super) const UNREACHED: Code = 0;
/// The same, for a cell that a flood marked as impassable so as not to look at the board again.
pub(super) const BLOCKED: Code = 1;

/// The distance that a [`Code`] of 0 would stand for.
#[derive(Clone, Copy)]
pub(crate) struct Top(pub(super) Units);

impl Top {
    /// For distances from `lowest` up, with room below for goals of lower bias that come later.
    pub(super) fn above(lowest: Units) -> Self {
        const HEADROOM: Units = 1 << 20;
        Self(lowest + Units::from(Code::MAX) - HEADROOM)
    }

    #[inline(always)]
    pub(super) fn decode(self, code: Code) -> Units {
        if code <= BLOCKED { FAR } else { self.0 - Units::from(code) }
    }

    #[inline(always)]
    pub(super) fn encode(self, distance: Units) -> Option<Code> {
        if distance == FAR {
            return Some(UNREACHED);
        }
        Code::try_from(self.0 - distance).ok().filter(|&code| code > BLOCKED && code < Code::MAX)
    }
}

/// A code for every cell.
pub(super) struct Codes<'a> {
    pub(super) top: Top,
    pub(super) cells: &'a mut [Code],
}

pub(super) const PAGE: usize = 16;

/// Only the runs of cells that were reached, for a field that stops at a short distance.
#[derive(Clone)]
pub(crate) struct Pages {
    top: Top,
    cell_count: usize,
    pub(super) pages: HashMap<u32, [Code; PAGE]>,
    /// The code of the passable cells that are on no page: for a flee field, that of safety.
    pub(super) background: Option<(Code, Box<Passable>)>,
}

impl Pages {
    #[inline]
    fn background(&self, cell: Cell) -> Code {
        let background = self.background.as_ref().filter(|(_, passable)| passable.contains(cell));
        background.map_or(UNREACHED, |&(code, _)| code)
    }

    fn set(&mut self, cell: Cell, code: Code) {
        let (number, index) = (cell / PAGE as Cell, cell as usize % PAGE);
        if let Some(page) = self.pages.get_mut(&number) {
            return page[index] = code;
        }
        let mut page =
            std::array::from_fn(|at| self.background(number * PAGE as Cell + at as Cell));
        page[index] = code;
        self.pages.insert(number, page);
    }

    /// The cells of every page, in no set order.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.pages.keys().flat_map(|page| page * PAGE as Cell..(page + 1) * PAGE as Cell)
    }
}

/// The 32-bit forms turn wide when a distance does not fit.
#[derive(Clone)]
pub(crate) enum Store {
    Narrow { top: Top, cells: Vec<Code> },
    Paged(Pages),
    Wide(Vec<Units>),
}

impl Default for Store {
    fn default() -> Self {
        Self::Wide(Vec::new())
    }
}

impl Store {
    /// Forgets every distance, and makes room for all cells.
    pub(super) fn reset_dense(&mut self, cell_count: usize, top: Top) {
        let cells = match std::mem::take(self) {
            Self::Narrow { mut cells, .. } if cells.len() == cell_count => {
                cells.fill(UNREACHED);
                cells
            }
            old => {
                drop(old);
                vec![UNREACHED; cell_count]
            }
        };
        *self = Self::Narrow { top, cells };
    }

    /// Forgets every distance, and hands over the pages, to be filled and put back.
    pub(super) fn take_empty_pages(&mut self, cell_count: usize, top: Top) -> Pages {
        let Self::Paged(mut old) = std::mem::take(self) else {
            return Pages { top, cell_count, pages: HashMap::new(), background: None };
        };
        old.pages.clear();
        Pages { top, cell_count, ..old }
    }

    pub(super) fn codes(&mut self) -> Option<Codes<'_>> {
        let Self::Narrow { top, cells } = self else { return None };
        Some(Codes { top: *top, cells })
    }

    #[inline(never)]
    fn get_uncommon(&self, cell: Cell) -> Units {
        match self {
            Self::Narrow { top, cells } => top.decode(cells[cell as usize]),
            Self::Wide(cells) => cells.get(cell as usize).copied().unwrap_or(FAR),
            Self::Paged(paged) => paged.top.decode(match paged.pages.get(&(cell / PAGE as Cell)) {
                Some(page) => page[cell as usize % PAGE],
                None => paged.background(cell),
            }),
        }
    }

    #[inline(never)]
    fn set_uncommon(&mut self, cell: Cell, distance: Units) {
        let cell_count = match self {
            Self::Wide(cells) => return cells[cell as usize] = distance,
            Self::Narrow { cells, .. } => cells.len(),
            Self::Paged(paged) => match paged.top.encode(distance) {
                Some(code) => return paged.set(cell, code),
                None => paged.cell_count,
            },
        };
        let mut wide: Vec<_> = (0..cell_count as Cell).map(|cell| self.get(cell)).collect();
        wide[cell as usize] = distance;
        *self = Self::Wide(wide);
    }
}

impl Distances for Store {
    #[inline(always)]
    fn get(&self, cell: Cell) -> Units {
        match self {
            Self::Narrow { top, cells } => top.decode(cells[cell as usize]),
            _ => self.get_uncommon(cell),
        }
    }
}

impl DistancesMut for Store {
    #[inline(always)]
    fn set(&mut self, cell: Cell, distance: Units) {
        if let Self::Narrow { top, cells } = self
            && let Some(code) = top.encode(distance)
        {
            cells[cell as usize] = code;
        } else {
            self.set_uncommon(cell, distance);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_distance_that_does_not_fit_widens_the_store_and_keeps_the_others() {
        for (sparse, outlier) in [(false, 1 << 40), (true, 1 << 40), (false, -1 << 40)] {
            let mut store = Store::default();
            store.reset_dense(40, Top::above(-5));
            if sparse {
                store = Store::Paged(store.take_empty_pages(40, Top::above(-5)));
            }
            store.set(3, -5);
            assert!(!matches!(store, Store::Wide(_)));
            store.set(30, outlier);
            assert!(matches!(store, Store::Wide(_)));
            assert_eq!([3, 4, 30].map(|cell| store.get(cell)), [-5, FAR, outlier]);
        }
    }
}
