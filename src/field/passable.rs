//! A bit for each cell, for a field that has to tell walls from floor where it stores nothing.

use super::{
    Movement,
    ground::{Ground, overlays::Stamp},
};
use crate::board::grid::Cell;

#[derive(Clone, Default)]
pub(super) struct Passable {
    words: Vec<u64>,
    stamp: Stamp,
    movement: Movement,
}

impl Passable {
    #[inline]
    pub(super) fn contains(&self, cell: Cell) -> bool {
        self.words.get(cell as usize / 64).is_some_and(|word| word >> (cell % 64) & 1 == 1)
    }

    pub(super) fn update(&mut self, ground: &Ground) {
        let mut edits = Vec::new();
        if self.movement == *ground.movement && ground.changes_since(&self.stamp, &mut edits) {
            edits
                .into_iter()
                .for_each(|tile| ground.cells_over(tile, |cell| self.read(ground, cell)));
        } else if let Some(costs) = ground.costs_by_cell() {
            let bit = |id: &u8| u64::from(costs[usize::from(*id)] != 0);
            let word = |ids: &[u8]| match ids.iter().fold(0, |differs, id| differs | (id ^ ids[0]))
            {
                0 => bit(&ids[0]).wrapping_neg(),
                _ => ids.iter().rev().fold(0, |word, id| word << 1 | bit(id)),
            };
            self.words = ground.board.cells().chunks(64).map(word).collect();
        } else {
            self.words = vec![0; ground.grid.cell_count().div_ceil(64)];
            ground.grid.cells().for_each(|cell| self.read(ground, cell));
        }
        self.movement.clone_from(ground.movement);
        self.stamp = ground.stamp();
    }

    fn read(&mut self, ground: &Ground, cell: Cell) {
        let (word, bit) = (&mut self.words[cell as usize / 64], cell % 64);
        *word = *word & !(1 << bit) | u64::from(ground.is_passable(cell)) << bit;
    }
}
