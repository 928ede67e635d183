//! The terrain under the cells that obstacles cover.

use super::{Terrain, grid::Cell};

const PAGE: usize = 256;

/// Two bytes for each cell of a page that has had any covered, and nothing for the rest.
#[derive(Clone, Default)]
pub(super) struct Covered {
    pages: Vec<Option<Box<[Option<Terrain>; PAGE]>>>,
}

impl Covered {
    #[inline]
    pub(super) fn get(&self, cell: Cell) -> Option<Terrain> {
        self.pages.get(cell as usize / PAGE)?.as_ref()?[cell as usize % PAGE]
    }

    #[inline]
    pub(super) fn set(&mut self, cell: Cell, base: Option<Terrain>) {
        if self.get(cell) != base {
            let page = cell as usize / PAGE;
            self.pages.resize(self.pages.len().max(page + 1), None);
            self.pages[page].get_or_insert_with(|| Box::new([None; PAGE]))[cell as usize % PAGE] =
                base;
        }
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        let used = (0..).zip(&self.pages).filter(|(_, page)| page.is_some());
        let cells = used.flat_map(|(page, _)| page * PAGE as Cell..(page + 1) * PAGE as Cell);
        cells.filter(|&cell| self.get(cell).is_some())
    }
}
