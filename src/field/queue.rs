//! A priority queue for Dijkstra's algorithm on a board.

use super::{
    distance::{STRAIGHT, Units},
    store::DistancesMut,
};
use crate::board::grid::Cell;

/// A bucket holds distances that are equal but for this many low bits.
const BUCKET_BITS: u32 = 7;
/// The ring spans more than two of the costliest step: a diagonal of cost 255 with the highest toll.
const RING: usize = 2048;

// No step is shorter than a bucket is wide, so cells in one bucket cannot improve one another and
// may leave it in any order (Dinitz, 1978).
const _: () = assert!(1 << BUCKET_BITS <= STRAIGHT);

#[derive(Clone, Copy)]
struct Entry {
    cell: Cell,
    low_bits: u8,
}

/// Gives cells back by rising distance, in constant time for each.
///
/// [`Self::seed`] it with any distances, then [`Self::start`] it. After that, [`Self::push`] only
/// what is at least one step on, and at most about two of the costliest, from the cell that was last popped.
pub(super) struct BucketQueue {
    /// From the highest distance to the lowest, once started.
    seeds: Vec<(Units, Cell)>,
    ring: Box<[Vec<Entry>; RING]>,
    /// A bit for each bucket of the ring that holds anything.
    filled: [u64; RING / 64],
    /// The bucket being emptied, which is out of the ring, and its number.
    current: Vec<Entry>,
    bucket: Units,
    in_ring: usize,
}

impl Default for BucketQueue {
    fn default() -> Self {
        Self {
            seeds: Vec::new(),
            ring: Box::new([const { Vec::new() }; RING]),
            filled: [0; RING / 64],
            current: Vec::new(),
            bucket: 0,
            in_ring: 0,
        }
    }
}

impl BucketQueue {
    #[inline]
    pub(super) fn seed(&mut self, cell: Cell, distance: Units) {
        self.seeds.push((distance, cell));
    }

    pub(super) fn start(&mut self) {
        self.seeds.sort_unstable_by_key(|&(distance, _)| std::cmp::Reverse(distance));
    }

    /// Starts, and lowers each seed's distance to what it was seeded with.
    pub(super) fn start_lowering(&mut self, distances: &mut impl DistancesMut) {
        self.seeds.retain(|&(distance, cell)| {
            let lower = distance < distances.get(cell);
            if lower {
                distances.set(cell, distance);
            }
            lower
        });
        self.start();
    }

    #[inline(always)]
    pub(super) fn push(&mut self, cell: Cell, distance: Units) {
        debug_assert!(self.fits_ring(distance), "{distance} is not one step on");
        let slot = slot(distance >> BUCKET_BITS);
        self.ring[slot].push(entry(cell, distance));
        self.filled[slot / 64] |= 1 << (slot % 64);
        self.in_ring += 1;
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<(Cell, Units)> {
        if self.current.is_empty() {
            self.advance()?;
        }
        let entry = self.current.pop()?;
        Some((entry.cell, self.bucket << BUCKET_BITS | Units::from(entry.low_bits)))
    }

    pub(super) fn clear(&mut self) {
        self.seeds.clear();
        self.current.clear();
        while self.advance().is_some() {
            self.current.clear();
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.seeds.is_empty() && self.current.is_empty() && self.in_ring == 0
    }

    pub(super) fn bytes(&self) -> usize {
        let entries: usize = self.ring.iter().chain([&self.current]).map(Vec::capacity).sum();
        entries * size_of::<Entry>() + self.seeds.capacity() * size_of::<(Units, Cell)>()
    }

    fn fits_ring(&self, distance: Units) -> bool {
        (1..RING as Units).contains(&((distance >> BUCKET_BITS) - self.bucket))
    }

    fn advance(&mut self) -> Option<()> {
        let pushed = (self.in_ring > 0).then(|| self.next_filled_bucket());
        let seeded = self.seeds.last().map(|&(distance, _)| distance >> BUCKET_BITS);
        self.bucket = pushed.into_iter().chain(seeded).min()?;
        if pushed == Some(self.bucket) {
            let slot = slot(self.bucket);
            std::mem::swap(&mut self.current, &mut self.ring[slot]);
            self.filled[slot / 64] &= !(1 << (slot % 64));
            self.in_ring -= self.current.len();
        }
        while let Some((distance, cell)) =
            self.seeds.pop_if(|(distance, _)| *distance >> BUCKET_BITS == self.bucket)
        {
            self.current.push(entry(cell, distance));
        }
        Some(())
    }

    fn next_filled_bucket(&self) -> Units {
        let mut bucket = self.bucket;
        loop {
            let slot = slot(bucket);
            match self.filled[slot / 64] >> (slot % 64) {
                0 => bucket += (64 - slot % 64) as Units,
                bits => return bucket + Units::from(bits.trailing_zeros()),
            }
        }
    }
}

#[inline(always)]
fn slot(bucket: Units) -> usize {
    bucket as usize % RING
}

#[inline(always)]
fn entry(cell: Cell, distance: Units) -> Entry {
    Entry { cell, low_bits: (distance & ((1 << BUCKET_BITS) - 1)) as u8 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_comes_back_once_in_the_order_of_its_bucket() {
        let (mut rng, mut queue) = (fastrand::Rng::with_seed(1), BucketQueue::default());
        let mut given: Vec<_> = (0..50).map(|cell| (cell, rng.i64(-900_000..900_000))).collect();
        given.iter().for_each(|&(cell, distance)| queue.seed(cell, distance));
        queue.start();
        let mut popped = Vec::new();
        while let Some((cell, distance)) = queue.pop() {
            popped.push((cell, distance));
            if given.len() < 5000 {
                let next = (given.len() as Cell, distance + rng.i64(STRAIGHT..600 * STRAIGHT));
                queue.push(next.0, next.1);
                given.push(next);
            }
        }
        assert!(queue.is_empty() && popped.is_sorted_by_key(|entry| entry.1 >> BUCKET_BITS));
        popped.sort_unstable();
        assert_eq!(popped, given);
    }
}
