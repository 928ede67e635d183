//! Hiding the wait for memory. Agents are queried in an order that has nothing to do with their
//! tiles, so on a large board each one's distances are a cache miss. That order seldom changes, so
//! where they were in the last turn tells a pass what to ask for ahead of time.

use crate::{
    board::grid::Cell,
    crowd::{Guide, PREFETCHED},
};

/// A guide's index and a cell. A wrong one costs only time.
#[derive(Clone, Copy)]
pub(in crate::plugin) struct Place {
    pub(in crate::plugin) guide: u32,
    pub(in crate::plugin) cell: Cell,
}

/// The places of the last pass, by the order of its agents.
#[derive(Default)]
pub(in crate::plugin) struct Prefetcher {
    places: Vec<Place>,
    passed: usize,
}

impl Prefetcher {
    pub(in crate::plugin) fn begin_pass(&mut self) {
        self.places.truncate(std::mem::take(&mut self.passed));
    }

    /// Notes where the next agent is, and prefetches for one that is soon to come.
    #[inline(always)]
    pub(in crate::plugin) fn pass(&mut self, place: Place, guides: &[Guide]) {
        if let Some(soon) = self.places.get(self.passed + PREFETCHED)
            && let Some(guide) = guides.get(soon.guide as usize)
        {
            guide.prefetch_steps(soon.cell);
        }
        match self.places.get_mut(self.passed) {
            Some(old) => *old = place,
            None => self.places.push(place),
        }
        self.passed += 1;
    }
}
