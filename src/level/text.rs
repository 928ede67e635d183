//! Text grids and matrices.
//!
//! Reading goes in steps, each on slices of the file's text so that an error knows its place: find
//! the rows ([`lines`], or [`lists`] for source code), cut them into cells ([`split`]), make those
//! a rectangle ([`sheet`]), settle what they mean ([`meaning`]), and say what was guessed
//! ([`guesses`]).

mod census;
mod guesses;
mod labels;
mod lines;
mod lists;
mod meaning;
mod prose;
mod sheet;
mod split;
mod symbols;
mod tokens;

use self::{
    census::CellKind,
    meaning::Dialect,
    sheet::Sheet,
    split::Split,
    symbols::{Symbol, TextLegend},
};
use super::{FileContents, FileItem, Level, LevelError, LevelReader, Meaning, error::TextError};
use crate::board::Terrain;

pub(super) fn read(text: &str, reader: &LevelReader) -> Result<Level, LevelError> {
    let legend = TextLegend::new(&reader.legend);
    Ok(Grid::read(text, &legend)?.level)
}

/// Lists the cells. Each that stops the reading is taken for floor, to get on to the next.
pub(super) fn contents(text: &str, reader: &LevelReader) -> Result<FileContents, LevelError> {
    let (mut trial, mut unsettled) = (reader.legend.clone(), Vec::new());
    loop {
        let legend = TextLegend::new(&trial);
        match Grid::read(text, &legend) {
            Ok(grid) => {
                let kinds = grid.kinds.iter().take(FileContents::MAX_ITEMS);
                let items = kinds.map(|kind| item(kind, grid.dialect, &unsettled)).collect();
                return Ok(FileContents { items, levels: Vec::new() });
            }
            Err(LevelError::Invalid { cell: Some(cell), .. })
                if unsettled.len() < FileContents::MAX_ITEMS && !unsettled.contains(&cell) =>
            {
                trial = trial.with(cell.as_str(), Meaning::Terrain(Terrain::FLOOR));
                unsettled.push(cell);
            }
            Err(error) => return Err(error),
        }
    }
}

fn item(kind: &CellKind, dialect: Dialect, unsettled: &[String]) -> FileItem {
    let is_blank = kind.text.trim().is_empty();
    let meaning = match dialect.resolve(kind.symbol) {
        _ if unsettled.iter().any(|cell| cell.eq_ignore_ascii_case(kind.text)) => None,
        Symbol::Terrain(terrain) => Some(Meaning::Terrain(terrain)),
        Symbol::Start => Some(Meaning::Start),
        Symbol::Goal => Some(Meaning::Goal),
        Symbol::Obstacle(terrain) => Some(Meaning::Obstacle(terrain)),
        _ => Some(Meaning::Terrain(Terrain::FLOOR)),
    };
    FileItem {
        key: if is_blank { " " } else { kind.text }.into(),
        label: if is_blank { "space" } else { kind.text }.into(),
        count: kind.count,
        color: None,
        meaning,
    }
}

/// A text that has been read.
struct Grid<'a> {
    level: Level,
    kinds: Vec<CellKind<'a>>,
    dialect: Dialect,
}

impl<'a> Grid<'a> {
    fn read(text: &'a str, legend: &'a TextLegend) -> Result<Self, LevelError> {
        let locate = |error: TextError| error.locate_in(text);
        let sheet = match lists::find_code(text, legend) {
            Some(code) => lists::read(code, legend),
            None => lines::read(text, legend),
        };
        let sheet = sheet.and_then(Sheet::into_rectangle).map_err(locate)?;
        if sheet.rows.iter().all(|row| row.symbols.is_empty()) {
            return Err(LevelError::Empty);
        }
        let kinds = census::take(&sheet);
        let dialect = Dialect::of(&sheet, &kinds);
        let mut level = meaning::to_level(&sheet, dialect).map_err(locate)?;
        let guesses = guesses::doubts(&kinds, dialect).map_err(locate)?;
        let packed = legend.long_cells().filter(|_| sheet.split == Split::Characters);
        let cut_up = packed.filter_map(|cell| text.find(cell)).map(|start| {
            let cause = "this cell of the legend was read a character at a time: set cells apart";
            TextError::new(&text[start..], cause)
        });
        let doubts: Vec<_> = cut_up.chain(guesses).collect();
        let doubts = sheet.doubts.into_iter().chain(doubts);
        level.reading.notes = doubts.map(|doubt| doubt.into_note(text)).collect();
        Ok(Self { level, kinds, dialect })
    }
}
