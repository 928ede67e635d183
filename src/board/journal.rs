//! A bounded record of changed cells, which any number of readers follow at their own pace.

use std::collections::VecDeque;

use bevy::platform::sync::atomic::{AtomicU64, Ordering};

use super::grid::Cell;

/// A point in the history of one board or one field.
///
/// Two revisions are equal only if nothing changed between them. The default is before every
/// history, so that the first look at anything finds all of it changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Revision {
    history: u64,
    changes: u64,
}

impl Revision {
    /// Whether both come from one unbroken history.
    pub(crate) fn shares_history(self, other: Self) -> bool {
        self.history == other.history
    }
}

#[derive(Debug)]
pub(crate) struct Journal {
    now: Revision,
    recent: VecDeque<Cell>,
    capacity: usize,
}

impl Journal {
    const LEAST_CAPACITY: usize = 1024;

    /// A new history that keeps about its last `capacity` changes.
    pub(crate) fn new(capacity: usize) -> Self {
        static NEXT_HISTORY: AtomicU64 = AtomicU64::new(1);
        Self {
            now: Revision { history: NEXT_HISTORY.fetch_add(1, Ordering::Relaxed), changes: 0 },
            recent: VecDeque::new(),
            capacity: capacity.max(Self::LEAST_CAPACITY),
        }
    }

    /// Tells every reader that anything may have changed.
    pub(crate) fn restart(&mut self) {
        *self = Self::new(self.capacity);
    }

    #[inline]
    pub(crate) fn record(&mut self, cell: Cell) {
        if self.recent.len() == self.capacity {
            self.recent.pop_front();
        }
        self.recent.push_back(cell);
        self.now.changes += 1;
        debug_assert!(self.recent.len() as u64 <= self.now.changes.min(self.capacity as u64));
    }

    pub(crate) fn revision(&self) -> Revision {
        self.now
    }

    pub(crate) fn since(&self, then: Revision) -> Option<impl ExactSizeIterator<Item = Cell>> {
        if !then.shares_history(self.now) {
            return None;
        }
        let count = usize::try_from(self.now.changes.checked_sub(then.changes)?).ok()?;
        let first = self.recent.len().checked_sub(count)?;
        Some(self.recent.range(first..).copied())
    }
}

impl Default for Journal {
    fn default() -> Self {
        Self::new(0)
    }
}

/// A copy starts a history of its own, or its changes could be taken for the original's.
impl Clone for Journal {
    fn clone(&self) -> Self {
        Self::new(self.capacity)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reader_gets_all_that_it_missed_or_is_told_that_some_is_lost() {
        let mut journal = Journal::default();
        let (first, capacity) = (journal.revision(), journal.capacity as Cell);
        journal.record(0);
        let second = journal.revision();
        (1..=capacity).for_each(|cell| journal.record(cell));
        assert!(journal.since(first).is_none());
        assert!(journal.since(second).unwrap().eq(1..=capacity));
        assert_eq!(journal.since(journal.revision()).unwrap().len(), 0);
        assert!(journal.clone().since(second).is_none());
    }
}
