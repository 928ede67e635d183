//! What entering a cell costs on top of its terrain, for the cells where that is anything.

use bevy::platform::collections::HashMap;

use super::distance::Units;
use crate::board::grid::{Cell, Grid, WINDOW, Window};

pub(super) type WindowTolls = [[u16; WINDOW]; WINDOW];

#[derive(Clone, Default)]
pub(crate) struct Tolls {
    by_cell: HashMap<Cell, u16>,
    by_window: HashMap<Window, Box<WindowTolls>>,
    highest: u16,
}

impl Tolls {
    pub(super) fn new(grid: Grid, by_cell: HashMap<Cell, u16>) -> Self {
        let mut by_window = HashMap::<_, Box<WindowTolls>>::new();
        by_cell.iter().for_each(|(&cell, &toll)| {
            for window in grid.windows_of(cell) {
                let within = grid.padded_position(cell) - grid.window_corner(window);
                by_window.entry(window).or_default()[within.y as usize][within.x as usize] = toll;
            }
        });
        Self { highest: by_cell.values().copied().max().unwrap_or(0), by_cell, by_window }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_cell.is_empty()
    }

    #[inline]
    pub(super) fn at(&self, cell: Cell) -> Units {
        self.by_cell.get(&cell).map_or(0, |&toll| toll.into())
    }

    #[inline]
    pub(super) fn in_window(&self, window: Window) -> Option<&WindowTolls> {
        self.by_window.get(&window).map(|tolls| &**tolls)
    }

    pub(super) fn highest(&self) -> Units {
        self.highest.into()
    }

    /// The cells whose tolls differ from those in `other`, in no set order.
    pub(crate) fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Cell> {
        let changed =
            self.by_cell.iter().filter(|&(cell, toll)| other.by_cell.get(cell) != Some(toll));
        let gone = other.by_cell.keys().filter(|cell| !self.by_cell.contains_key(*cell));
        changed.map(|(cell, _)| cell).chain(gone).copied()
    }
}
