use std::{borrow::Borrow, fmt, ops::Range};

use bevy::prelude::*;

use super::shadows::Beam;

/// The tiles that one place sees. [`LineOfSight::look_from`](super::LineOfSight::look_from) fills it.
///
/// ```
/// # use bevy::{platform::collections::HashSet, prelude::*};
/// use bevy_gridflow::{field::FieldOfView, prelude::*};
/// #[derive(Resource, Default)]
/// struct Fog {
///     in_sight: FieldOfView,
///     explored: HashSet<IVec2>,
/// }
///
/// fn look(hero: IVec2, board: &Board, fog: &mut Fog) {
///     LineOfSight::default().look_from(board, hero, 8.0, &mut fog.in_sight);
///     fog.explored.extend(fog.in_sight.tiles());
/// }
/// ```
#[derive(Component, Clone, Default)]
pub struct FieldOfView {
    /// The bottom left of the rectangle that has bits.
    corner: IVec2,
    words_per_row: usize,
    words: Vec<u64>,
    /// Includes every word that is not 0.
    used: Range<usize>,
    pub(super) beams: Vec<Beam>,
}

impl FieldOfView {
    /// Whether `tile` is seen.
    #[inline]
    pub fn contains(&self, tile: IVec2) -> bool {
        let UVec2 { x, y } = tile.wrapping_sub(self.corner).as_uvec2();
        let column = (x / u64::BITS) as usize;
        let index = (y as usize).saturating_mul(self.words_per_row).saturating_add(column);
        column < self.words_per_row
            && self.used.contains(&index)
            && self.words[index] >> (x % u64::BITS) & 1 == 1
    }

    /// How many tiles are seen.
    pub fn len(&self) -> usize {
        self.used.clone().map(|index| self.words[index].count_ones() as usize).sum()
    }

    /// Whether none is, as from off the board.
    pub fn is_empty(&self) -> bool {
        self.used.is_empty()
    }

    /// The tiles, in rows from the bottom.
    pub fn tiles(&self) -> impl Iterator<Item = IVec2> {
        Self::tiles_of(self)
    }

    pub(super) fn into_tiles(self) -> impl Iterator<Item = IVec2> {
        Self::tiles_of(self)
    }

    fn tiles_of(view: impl Borrow<Self>) -> impl Iterator<Item = IVec2> {
        view.borrow().used.clone().flat_map(move |index| {
            let view = view.borrow();
            let [column, row] = [index % view.words_per_row, index / view.words_per_row];
            let first = view.corner + ivec2(column as i32 * u64::BITS as i32, row as i32);
            let mut bits = view.words[index];
            std::iter::from_fn(move || {
                let x = (bits != 0).then(|| bits.trailing_zeros())?;
                bits &= bits - 1;
                Some(first + IVec2::X * x as i32)
            })
        })
    }

    /// Empties it, and makes room for the tiles of `area`.
    pub(super) fn clear(&mut self, area: IRect) {
        let used = std::mem::replace(&mut self.used, Range { start: usize::MAX, end: 0 });
        self.words.get_mut(used).unwrap_or_default().fill(0);

        let size = (area.max.as_i64vec2() - area.min.as_i64vec2() + 1).max(default()).as_uvec2();
        self.corner = area.min;
        self.words_per_row = size.x.div_ceil(u64::BITS) as usize;
        let count = self.words_per_row * size.y as usize;
        if self.words.len() < count {
            self.words = vec![0; count];
        }
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, tile: IVec2) {
        let UVec2 { x, y } = (tile - self.corner).as_uvec2();
        let index = y as usize * self.words_per_row + (x / u64::BITS) as usize;
        self.words[index] |= 1 << (x % u64::BITS);
        self.used = self.used.start.min(index)..self.used.end.max(index + 1);
    }
}

impl fmt::Debug for FieldOfView {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("FieldOfView").field("len", &self.len()).finish_non_exhaustive()
    }
}
