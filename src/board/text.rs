//! Printing a board.

use std::fmt::{self, Write};

use bevy::prelude::*;

use super::{Board, Terrain};

impl Board {
    /// Writes a line per row, with the character that `mark` gives a tile, or else its terrain's.
    pub(crate) fn write_marked(
        &self,
        out: &mut fmt::Formatter,
        mark: impl Fn(IVec2) -> Option<char>,
    ) -> fmt::Result {
        for row in self.grid.rows().rev() {
            self.write_gap_before(out, self.grid.tile(row.start as u32))?;
            for cell in row.map(|cell| cell as u32) {
                out.write_char(mark(self.grid.tile(cell)).unwrap_or(symbol(self.read(cell))))?;
            }
            out.write_char('\n')?;
        }
        Ok(())
    }

    /// Writes an empty line if `tile` is the first of a storey, and not of the board.
    pub(crate) fn write_gap_before(&self, out: &mut fmt::Formatter, tile: IVec2) -> fmt::Result {
        let IRect { min, max } = self.grid.bounds_at(tile);
        let is_top_storey = self.grid.storey_index(tile) as usize + 1 == self.storeys().len();
        out.write_str(if tile == min.with_y(max.y) && !is_top_storey { "\n" } else { "" })
    }
}

fn symbol(terrain: Terrain) -> char {
    match terrain {
        Terrain::FLOOR => '.',
        Terrain::WALL | Terrain::VOID => '#',
        Terrain::WATER => '~',
        other => other.roughness().map_or('?', |cost| char::from(b'0' + cost)),
    }
}

/// A line per row, from the top: `.` floor, `#` wall or void, `~` water, a digit for
/// [rough](Terrain::rough) ground, and `?` for a terrain of the game's own. Storeys go from the top, with an
/// empty line between.
impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.write_marked(out, |_| None)
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Board")
            .field("origin", &self.origin())
            .field("size", &self.size())
            .field("storeys", &self.storeys())
            .field("links", &self.links.len())
            .finish_non_exhaustive()
    }
}
