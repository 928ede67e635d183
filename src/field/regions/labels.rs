//! A label for each cell, in a quarter of a byte where those near it have the same or none.

use crate::board::grid::Cell;

pub(crate) type Label = u32;

pub(crate) const IMPASSABLE: Label = 0;

const PAGE: usize = u64::BITS as usize;

#[derive(Clone)]
enum Page {
    /// A bit for each cell that has the label. The others are impassable.
    Same {
        label: Label,
        cells: u64,
    },
    Mixed(Box<[Label; PAGE]>),
}

#[derive(Clone, Default)]
pub(super) struct Labels {
    pages: Vec<Page>,
    /// The pages that have become mixed since they were last tidied.
    untidy: Vec<usize>,
}

impl Labels {
    /// Gives `label` to those of the first `count` cells that are passable.
    pub(super) fn new(count: usize, label: Label, is_passable: impl Fn(Cell) -> bool) -> Self {
        let page = |first: usize| {
            let cells = (first..count.min(first + PAGE)).rev();
            let cells =
                cells.fold(0, |bits, cell| bits << 1 | u64::from(is_passable(cell as Cell)));
            Page::Same { label, cells }
        };
        Self { pages: (0..count).step_by(PAGE).map(page).collect(), untidy: Vec::new() }
    }

    #[inline]
    pub(super) fn get(&self, cell: Cell) -> Label {
        let index = cell as usize % PAGE;
        match &self.pages[cell as usize / PAGE] {
            Page::Same { label, cells } => label * (cells >> index & 1) as Label,
            Page::Mixed(labels) => labels[index],
        }
    }

    #[inline]
    pub(super) fn set(&mut self, cell: Cell, new: Label) {
        let number = cell as usize / PAGE;
        let index = cell as usize % PAGE;
        let bit = 1 << index;
        match &mut self.pages[number] {
            Page::Mixed(labels) => labels[index] = new,
            Page::Same { cells, .. } if new == IMPASSABLE => *cells &= !bit,
            Page::Same { label, cells } if *label == new || *cells & !bit == 0 => {
                *label = new;
                *cells |= bit;
            }
            &mut Page::Same { label, cells } => {
                let mut labels = std::array::from_fn(|at| label * (cells >> at & 1) as Label);
                labels[index] = new;
                self.pages[number] = Page::Mixed(Box::new(labels));
                self.untidy.push(number);
            }
        }
    }

    pub(super) fn tidy(&mut self) {
        for number in std::mem::take(&mut self.untidy) {
            let Page::Mixed(labels) = &self.pages[number] else { continue };
            let label = labels.iter().copied().max().unwrap_or(IMPASSABLE);
            if labels.iter().all(|&other| other == label || other == IMPASSABLE) {
                let cells = labels
                    .iter()
                    .rev()
                    .fold(0, |bits, &other| bits << 1 | u64::from(other == label));
                self.pages[number] = Page::Same { label, cells };
            }
        }
    }
}
