//! Text grids and matrices.
//!
//! Reading goes in steps, each on slices of the file's text so that an error knows its place: find
//! the rows ([`lines`], or [`lists`] for source code), cut them into cells ([`split`]), make those
//! a rectangle ([`sheet`]), and settle what they mean ([`meaning`]).

mod labels;
mod lines;
mod lists;
mod meaning;
mod prose;
mod sheet;
mod split;
mod tokens;

use super::{Legend, Level, LevelError};

pub(super) fn read(text: &str, legend: &Legend, inverted: bool) -> Result<Level, LevelError> {
    let sheet = match lists::find_code(text, legend) {
        Some(code) => lists::read(code, legend),
        None => lines::read(text, legend),
    };
    let sheet =
        sheet.and_then(sheet::Sheet::into_rectangle).map_err(|error| error.locate_in(text))?;
    if sheet.rows.iter().all(|row| row.symbols.is_empty()) {
        return Err(LevelError::Empty);
    }
    meaning::to_level(&sheet, inverted).map_err(|error| error.locate_in(text))
}
