use prefetch_index::prefetch_index;

use super::Id;
use crate::board::grid::Cell;

/// For each cell, who is on it, and who will be or would like to be.
#[derive(Default)]
pub(super) struct Reservations {
    /// Ids are stored above `base`, which rises each turn, so that nothing has to be cleared.
    reservations: Vec<Reservation>,
    base: u32,
    next_base: u32,
}

/// The occupant, and twice the claimant or one more than twice the bidder. As an array, fresh ones
/// are zeroed pages that the system maps only when touched.
type Reservation = [u32; 2];

impl Reservations {
    /// Empties them all, for a turn of so many members.
    pub(super) fn reset(&mut self, cell_count: usize, walker_count: usize) {
        let span = 2 * walker_count as u32;
        if self.reservations.len() != cell_count || self.next_base.checked_add(span).is_none() {
            (self.reservations, self.next_base) = (vec![[0; 2]; cell_count], 1);
        }
        (self.base, self.next_base) = (self.next_base, self.next_base + span);
    }

    /// Has the processor start to fetch the reservations above and below `cell`, and its own.
    #[inline(always)]
    pub(super) fn prefetch(&self, cell: Cell, stride: u32) {
        for cell in [cell - stride, cell, cell + stride] {
            prefetch_index(&self.reservations, cell as usize);
        }
    }

    #[inline(always)]
    pub(super) fn occupant(&self, cell: Cell) -> Option<Id> {
        self.reservations[cell as usize][0].checked_sub(self.base)
    }

    #[inline(always)]
    pub(super) fn claimant(&self, cell: Cell) -> Option<Id> {
        self.interest(cell, 0)
    }

    /// Who has the best right to a cell that nobody has claimed.
    #[inline(always)]
    pub(super) fn bidder(&self, cell: Cell) -> Option<Id> {
        self.interest(cell, 1)
    }

    #[inline(always)]
    fn interest(&self, cell: Cell, kind: u32) -> Option<Id> {
        let stored = self.reservations[cell as usize][1].checked_sub(self.base)?;
        (stored % 2 == kind).then_some(stored / 2)
    }

    #[inline(always)]
    pub(super) fn occupy(&mut self, cell: Cell, id: Id) {
        self.reservations[cell as usize][0] = self.base + id;
    }

    #[inline(always)]
    pub(super) fn claim(&mut self, cell: Cell, id: Id) {
        self.reservations[cell as usize][1] = self.base + 2 * id;
    }

    pub(super) fn unclaim(&mut self, cell: Cell) {
        self.reservations[cell as usize][1] = 0;
    }

    pub(super) fn release(&mut self, cell: Cell) {
        self.reservations[cell as usize] = [0; 2];
    }

    #[inline(always)]
    pub(super) fn bid(&mut self, cell: Cell, id: Id) {
        self.reservations[cell as usize][1] = self.base + 2 * id + 1;
    }
}
