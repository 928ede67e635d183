//! Moving cells within and between the rows of a window.
//!
//! Each is a few instructions, but unoptimised it takes kilobytes of stack at every place that it is
//! inlined, and a flood would overflow the megabyte that WebAssembly has. So each is a function of its
//! own, by way of `vectorize`, which only an optimised build inlines.

use fearless_simd::prelude::*;

use super::square::Row;

pub(super) trait Shuffles: Sized {
    /// By one cell. The last becomes 0.
    fn shifted_left(self) -> Self;

    /// By one cell.
    fn shifted_right(self, first: u16) -> Self;

    /// Takes cells from the two by turns, within each half of a row.
    fn interleaved_in_halves(self, other: Self) -> [Self; 2];

    /// The left halves of the two, and their right halves.
    fn with_halves_exchanged(self, other: Self) -> [Self; 2];
}

impl<S: Simd> Shuffles for Row<S> {
    #[inline(always)]
    fn shifted_left(self) -> Self {
        self.simd.vectorize(
            #[inline(always)]
            move || self.shift_elements_left::<1>(0),
        )
    }

    #[inline(always)]
    fn shifted_right(self, first: u16) -> Self {
        self.simd.vectorize(
            #[inline(always)]
            move || self.shift_elements_right::<1>(first),
        )
    }

    #[inline(always)]
    fn interleaved_in_halves(self, other: Self) -> [Self; 2] {
        self.simd.vectorize(
            #[inline(always)]
            move || {
                let ((a, b), (c, d)) = (self.split(), other.split());
                [a.zip_low(c).combine(b.zip_low(d)), a.zip_high(c).combine(b.zip_high(d))]
            },
        )
    }

    #[inline(always)]
    fn with_halves_exchanged(self, other: Self) -> [Self; 2] {
        self.simd.vectorize(
            #[inline(always)]
            move || {
                let ((a, b), (c, d)) = (self.split(), other.split());
                [a.combine(c), b.combine(d)]
            },
        )
    }
}
