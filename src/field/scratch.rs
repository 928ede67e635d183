//! Working memory, shared by all the fields that one thread updates.

use std::cell;

use super::{
    flood,
    store::{Code, PAGE, UNREACHED},
};
use crate::board::grid::Cell;

#[derive(Default)]
pub(super) struct Scratch {
    /// Cells whose terrain, links, toll or goals changed.
    pub(super) edited: Vec<Cell>,
    /// Cells whose distance a repair has to work out again.
    pub(super) doubtful: Vec<Cell>,
    pub(super) flood: flood::Buffers,
    pub(super) blank: Blank,
    uses: u32,
}

/// A code for every cell, all unreached. Whoever writes to them has to put that back.
#[derive(Default)]
pub(super) struct Blank {
    codes: Vec<Code>,
    /// The most that were asked for since the last check.
    needed: usize,
}

impl Blank {
    pub(super) fn for_cells(&mut self, count: usize) -> &mut [Code] {
        let count = count.next_multiple_of(PAGE);
        self.needed = self.needed.max(count);
        if self.codes.len() < count {
            // Growing the old ones would touch every page, and new ones are mapped as they are used.
            self.codes = vec![UNREACHED; count];
        }
        &mut self.codes[..count]
    }
}

thread_local! {
    static SPARE: cell::Cell<Option<Box<Scratch>>> = const { cell::Cell::new(None) };
}

impl Scratch {
    /// Large buffers are freed after this many uses. Work that needs them again pays to grow them
    /// only once in that many, and work that does not is rid of them.
    const USES_PER_CHECK: u32 = 256;
    const ALWAYS_KEPT_BYTES: usize = 1 << 20;

    #[inline]
    pub(super) fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        let mut scratch = SPARE.take().unwrap_or_default();
        scratch.edited.clear();
        let result = work(&mut scratch);
        scratch.uses = (scratch.uses + 1) % Self::USES_PER_CHECK;
        if scratch.uses == 0 {
            scratch.free_large_buffers();
        }
        SPARE.set(Some(scratch));
        result
    }

    fn free_large_buffers(&mut self) {
        if self.bytes() > Self::ALWAYS_KEPT_BYTES {
            (self.edited, self.doubtful, self.flood) = Default::default();
        }
        let Blank { codes, needed } = &mut self.blank;
        if codes.len()
            > (4 * std::mem::take(needed)).max(Self::ALWAYS_KEPT_BYTES / size_of::<Code>())
        {
            *codes = Vec::new();
        }
    }

    fn bytes(&self) -> usize {
        (self.edited.capacity() + self.doubtful.capacity()) * size_of::<Cell>() + self.flood.bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buffers_that_one_large_job_grew_are_freed_and_small_ones_kept() {
        for (cells, kept) in [(1000, true), (1_000_000, false)] {
            Scratch::with(|scratch| scratch.doubtful.reserve(cells));
            (0..Scratch::USES_PER_CHECK).for_each(|_| Scratch::with(|_| {}));
            assert_eq!(Scratch::with(|scratch| scratch.doubtful.capacity() >= cells), kept);
        }
    }
}
