//! Where a field keeps its distances.

use bevy::platform::collections::HashMap;

use super::distance::{FAR, Units};
use crate::board::grid::Cell;

/// A distance for each cell, or [`FAR`].
pub(crate) trait Distances {
    fn get(&self, cell: Cell) -> Units;
    fn set(&mut self, cell: Cell, distance: Units);
}

/// In 32-bit storage, a cell with no distance.
pub(super) const UNREACHED: u32 = u32::MAX;
/// The same, for a cell that a flood marked as impassable so as not to look at the board again.
pub(super) const BLOCKED: u32 = u32::MAX - 1;

const PAGE: usize = 16;

/// The 32-bit forms hold each distance less `base`, and turn wide when one does not fit.
#[derive(Clone)]
pub(crate) enum Store {
    Narrow {
        base: Units,
        cells: Vec<u32>,
    },
    /// Only the runs of cells that were reached, for a field that stops at a short distance.
    Paged {
        base: Units,
        pages: HashMap<u32, [u32; PAGE]>,
        cell_count: usize,
    },
    Wide(Vec<Units>),
}

impl Default for Store {
    fn default() -> Self {
        Self::Wide(Vec::new())
    }
}

impl Store {
    /// Room below the lowest distance of a flood, for goals of lower bias that come later.
    const HEADROOM: Units = 1 << 20;

    /// Forgets every distance, and gets ready for new ones of at least `lowest`.
    pub(super) fn reset(&mut self, cell_count: usize, lowest: Units, sparse: bool) {
        let base = lowest - Self::HEADROOM;
        *self = match (std::mem::take(self), sparse) {
            (Self::Paged { mut pages, .. }, true) => {
                pages.clear();
                Self::Paged { base, pages, cell_count }
            }
            (_, true) => Self::Paged { base, pages: HashMap::new(), cell_count },
            (Self::Narrow { mut cells, .. }, false) if cells.len() == cell_count => {
                cells.fill(UNREACHED);
                Self::Narrow { base, cells }
            }
            (old, false) => {
                drop(old);
                Self::Narrow { base, cells: vec![UNREACHED; cell_count] }
            }
        };
    }

    pub(super) fn is_dense(&self) -> bool {
        !matches!(self, Self::Paged { .. })
    }

    #[inline(never)]
    fn get_uncommon(&self, cell: Cell) -> Units {
        match self {
            Self::Narrow { base, cells } => decode(cells[cell as usize], *base),
            Self::Wide(cells) => cells[cell as usize],
            Self::Paged { base, pages, .. } => pages
                .get(&(cell / PAGE as u32))
                .map_or(FAR, |page| decode(page[cell as usize % PAGE], *base)),
        }
    }

    #[inline(never)]
    fn set_uncommon(&mut self, cell: Cell, distance: Units) {
        let cell_count = match self {
            Self::Wide(cells) => return cells[cell as usize] = distance,
            Self::Narrow { cells, .. } => cells.len(),
            Self::Paged { base, pages, cell_count } => match encode(distance, *base) {
                Some(code) => {
                    let page = pages.entry(cell / PAGE as u32).or_insert([UNREACHED; PAGE]);
                    return page[cell as usize % PAGE] = code;
                }
                None => *cell_count,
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
            Self::Narrow { base, cells } => decode(cells[cell as usize], *base),
            _ => self.get_uncommon(cell),
        }
    }

    #[inline(always)]
    fn set(&mut self, cell: Cell, distance: Units) {
        if let Self::Narrow { base, cells } = self
            && let Some(code) = encode(distance, *base)
        {
            cells[cell as usize] = code;
        } else {
            self.set_uncommon(cell, distance);
        }
    }
}

#[inline(always)]
fn decode(code: u32, base: Units) -> Units {
    if code >= BLOCKED { FAR } else { base + Units::from(code) }
}

#[inline(always)]
fn encode(distance: Units, base: Units) -> Option<u32> {
    if distance == FAR {
        return Some(UNREACHED);
    }
    u32::try_from(distance - base).ok().filter(|&code| code < BLOCKED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_distance_that_does_not_fit_widens_the_store_and_keeps_the_others() {
        for (sparse, outlier) in [(false, 1 << 40), (true, 1 << 40), (false, -1 << 40)] {
            let mut store = Store::default();
            store.reset(40, -5, sparse);
            store.set(3, -5);
            assert!(!matches!(store, Store::Wide(_)));
            store.set(30, outlier);
            assert!(matches!(store, Store::Wide(_)));
            assert_eq!([3, 4, 30].map(|cell| store.get(cell)), [-5, FAR, outlier]);
        }
    }
}
