//! The kinds of cell that a text level has.

use bevy::platform::collections::HashMap;

use super::{sheet::Sheet, symbols::Symbol};

/// All the cells that are spelled one way.
pub(super) struct CellKind<'a> {
    /// The first of them.
    pub(super) text: &'a str,
    pub(super) symbol: Symbol,
    pub(super) count: usize,
    /// Whether the game's legend gave it its meaning.
    pub(super) is_claimed: bool,
}

/// The kinds in `sheet`, in reading order.
pub(super) fn take<'a>(sheet: &Sheet<'a>) -> Vec<CellKind<'a>> {
    /// A number has endless spellings, and no real file has this many.
    const MOST_KINDS: usize = 1024;
    let mut kinds = Vec::new();
    // Nearly every cell is one byte, and hashing those would be most of the time spent reading.
    let (mut short, mut long) = ([None; 256], HashMap::new());
    for (text, symbol) in sheet.cells() {
        let is_full = long.len() == MOST_KINDS;
        let index = match text.as_bytes() {
            &[byte] => *short[usize::from(byte)].get_or_insert(kinds.len()),
            _ if is_full => continue,
            _ => *long.entry(text).or_insert(kinds.len()),
        };
        if index == kinds.len() {
            let is_claimed = sheet.legend.own(text).is_some();
            kinds.push(CellKind { text, symbol, count: 0, is_claimed });
        }
        kinds[index].count += 1;
    }
    kinds
}
