//! The one way to see the board as if it were changed: a toll or another terrain on some of its cells.
//!
//! Cost layers, a field's own tolls, previews and what an agent sees without its obstacle are all this.

use std::sync::Arc;

use super::{
    Terrain,
    grid::{Cell, WINDOW},
};

/// What an overlay has on one cell: nothing, a toll in the units of distances, a cover, or [`CLOSED`].
/// Of two covers, the greater is in force.
pub(crate) type Mark = u16;

/// With a terrain's id added, the cell counts as having that terrain. Every toll is less.
pub(crate) const COVER: Mark = 0xFE00;
/// The cell is impassable, and looks as it did.
pub(crate) const CLOSED: Mark = Mark::MAX;

pub(crate) fn cover(terrain: Terrain) -> Mark {
    COVER + Mark::from(terrain.id())
}

const PAGE: usize = 64;

/// A run of cells and the start of the next, so that any row of a window is on one page.
type Page = [Mark; PAGE + WINDOW];

/// It takes memory for the marked cells alone, and a copy shares the pages that it has not changed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overlay {
    /// A row of the mark that is on the cells of no page.
    background: [Mark; WINDOW],
    first_page: usize,
    pages: Vec<Option<Arc<Page>>>,
    has_tolls: bool,
    has_covers: bool,
    /// Includes the terrain of every cover.
    terrains: Vec<Terrain>,
}

impl Overlay {
    pub(crate) fn filled(mark: Mark) -> Self {
        let mut overlay = Self { background: [mark; WINDOW], ..Self::default() };
        overlay.note(mark);
        overlay
    }

    pub(crate) fn background(&self) -> Mark {
        self.background[0]
    }

    /// Whether any cell may have a toll.
    #[inline]
    pub(crate) fn has_tolls(&self) -> bool {
        self.has_tolls
    }

    /// Whether any cell may be covered or closed.
    #[inline]
    pub(crate) fn has_covers(&self) -> bool {
        self.has_covers
    }

    pub(crate) fn terrains(&self) -> &[Terrain] {
        &self.terrains
    }

    #[inline(always)]
    fn page(&self, number: usize) -> Option<&Arc<Page>> {
        self.pages.get(number.wrapping_sub(self.first_page))?.as_ref()
    }

    #[inline(always)]
    pub(crate) fn at(&self, cell: Cell) -> Mark {
        let cell = cell as usize;
        self.page(cell / PAGE).map_or(self.background[0], |page| page[cell % PAGE])
    }

    /// The marks of the cells from `first` on.
    #[inline(always)]
    pub(crate) fn row(&self, first: usize) -> &[Mark; WINDOW] {
        let row = self.page(first / PAGE).and_then(|page| page[first % PAGE..].first_chunk());
        row.unwrap_or(&self.background)
    }

    pub(crate) fn set(&mut self, cell: Cell, mark: Mark) {
        if self.at(cell) == mark {
            return;
        }
        self.note(mark);

        let number = cell as usize / PAGE;
        let index = cell as usize % PAGE;
        self.page_mut(number)[index] = mark;
        if index < WINDOW && number > 0 {
            self.page_mut(number - 1)[PAGE + index] = mark;
        }
    }

    fn note(&mut self, mark: Mark) {
        self.has_tolls |= (1..COVER).contains(&mark);
        self.has_covers |= mark >= COVER;

        let terrain = Terrain::new(mark as u8);
        if (COVER..CLOSED).contains(&mark) && !self.terrains.contains(&terrain) {
            self.terrains.push(terrain);
        }
    }

    fn page_mut(&mut self, number: usize) -> &mut Page {
        if self.pages.is_empty() {
            self.first_page = number;
        }
        if number < self.first_page {
            // With room for as many again, or writing from the top down would move them all each time.
            let first = number.saturating_sub(self.pages.len());
            self.pages.splice(..0, vec![None; self.first_page - first]);
            self.first_page = first;
        }

        let index = number - self.first_page;
        if index >= self.pages.len() {
            self.pages.resize(index + 1, None);
        }
        let background = self.background[0];
        Arc::make_mut(self.pages[index].get_or_insert_with(|| Arc::new([background; _])))
    }

    /// Adds the cells whose marks differ from those in `other` to `cells`. Returns `false` if that may be
    /// any cell.
    pub(crate) fn differences(&self, other: &Self, cells: &mut Vec<Cell>) -> bool {
        if self.background != other.background {
            return false;
        }

        let numbers = |overlay: &Self| overlay.first_page..overlay.first_page + overlay.pages.len();
        let only_in_other = numbers(other).filter(|number| !numbers(self).contains(number));
        for number in numbers(self).chain(only_in_other) {
            if self.page(number).map(Arc::as_ptr) != other.page(number).map(Arc::as_ptr) {
                let on_page = (number * PAGE) as Cell..((number + 1) * PAGE) as Cell;
                cells.extend(on_page.filter(|&cell| self.at(cell) != other.at(cell)));
            }
        }
        true
    }

    /// The cells whose marks are not the background, in order.
    pub(crate) fn marked_cells(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        self.differences(&Self::filled(self.background()), &mut cells);
        cells
    }
}
