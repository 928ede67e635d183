//! Cutting a row into cells.

use super::{
    symbols::{Symbol, TextLegend, number, truth},
    tokens::{Kind, Tokens},
};
use crate::level::limits::MOST_CELLS;

/// How the cells of a row are set apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Split {
    /// Each character is a cell.
    Characters,
    /// By runs of white space.
    Spaces,
    /// By one character, as in CSV. Cells may be quoted or empty.
    Separator(char),
    /// As the items of a list in source code.
    Items,
}

impl Split {
    /// The split that most of `rows` have, so that a row with a typo is the one reported.
    pub(super) fn of(rows: &[&str], legend: &TextLegend, spaces_may_be_tiles: bool) -> Self {
        let most = |has: &dyn Fn(&str) -> bool| {
            rows.iter().filter(|row| has(row)).count() * 2 > rows.len()
        };
        for separator in ['\t', ';', ','].into_iter().filter(|&mark| !legend.claims(mark)) {
            let is_edge = |mark: char| mark.is_whitespace() || (mark == separator && mark != ',');
            // Empty cells leave some rows of a table with separators at their ends only.
            let inside =
                |row: &&str| row.trim_matches(is_edge).trim_end_matches(',').contains(separator);
            if most(&|row| row.contains(separator)) && rows.iter().any(inside) {
                return Self::Separator(separator);
            }
        }
        if !legend.claims('|') && is_bar_table(rows, legend) {
            return Self::Separator('|');
        }
        let has_spaces = |row: &str| row.trim().contains(char::is_whitespace);
        let is_spaced = if spaces_may_be_tiles {
            !legend.claims(' ')
                && (is_spaced_matrix(rows, legend)
                    || is_spaced_grid(rows)
                    || is_spaced_table(rows, legend))
        } else {
            let is_packed = |row: &str| is_packed(row, legend);
            let length = |row: &str| row.trim().chars().count();
            let is_even = || rows.windows(2).all(|pair| length(pair[0]) == length(pair[1]));
            most(&has_spaces)
                && !most(&is_packed)
                && !(rows.iter().any(|row| is_packed(row)) && is_even())
        };
        let is_column_of_words = most(&|row| {
            truth(row.trim()).is_some() || legend.long_cells().any(|cell| cell == row.trim())
        });
        if is_spaced || is_column_of_words { Self::Spaces } else { Self::Characters }
    }

    pub(super) fn cells<'a>(self, row: &'a str) -> Box<dyn Iterator<Item = &'a str> + 'a> {
        match self {
            Self::Characters => Box::new(row.split_inclusive(|_| true)),
            Self::Spaces => Box::new(row.split_whitespace().map(unquoted)),
            Self::Separator(separator) => {
                let row = row.trim_end().trim_end_matches(';');
                Box::new(row.split(separator).map(|cell| unquoted(cell.trim())))
            }
            Self::Items => {
                let mut after_comma = true;
                Box::new(Tokens::new(row).filter_map(move |token| {
                    let is_comma = token.text == "," && token.kind == Kind::Mark;
                    let was_after_comma = std::mem::replace(&mut after_comma, is_comma);
                    // A second comma is passed on, to be refused: an item is missing.
                    (!is_comma || was_after_comma).then_some(token.text)
                }))
            }
        }
    }
}

fn unquoted(cell: &str) -> &str {
    let inside = |quote| cell.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).map_or(cell, str::trim)
}

/// Whether `|` stands between all cells. It is then a separator: as a wall it would cut off every
/// column.
fn is_bar_table(rows: &[&str], legend: &TextLegend) -> bool {
    let is_table_row = |row: &&str| {
        let cells = || row.trim().trim_matches('|').split('|').take(MOST_CELLS).map(str::trim);
        cells().count() >= 3
            && cells().all(|cell| !matches!(legend.cell(cell), Symbol::Blank | Symbol::Unknown))
    };
    rows.len() >= 2 && rows.iter().all(is_table_row)
}

/// Whether the rows are numbers or booleans with space between each two, so that it is not floor.
fn is_spaced_matrix(rows: &[&str], legend: &TextLegend) -> bool {
    let (mut values, mut others, mut has_spaces) = (0_usize, 0_usize, false);
    for row in rows {
        for (index, cell) in row.split_whitespace().take(MOST_CELLS).enumerate() {
            has_spaces |= index > 0;
            match legend.cell(cell) {
                Symbol::Number(..10) | Symbol::Truth(_) => values += 1,
                Symbol::Initial(_) => others += 1,
                Symbol::Unknown if !cell.chars().all(char::is_alphabetic) => return false,
                _ => {}
            }
        }
    }
    let is_initials = |row: &&str| row.chars().all(|mark| "tfTF \t".contains(mark));
    has_spaces && (values > 0 || others > 2 || rows.iter().all(is_initials))
}

/// Whether the rows have equally many cells between spaces, with long numbers or words among them.
fn is_spaced_table(rows: &[&str], legend: &TextLegend) -> bool {
    let width = |row: &&str| row.split_whitespace().count();
    let first = rows.first().map_or(0, width);
    let cells = rows.iter().flat_map(|row| row.split_whitespace());
    let mut long_cells = cells.filter(|cell| cell.chars().nth(1).is_some()).peekable();
    first > 1
        && rows.iter().all(|row| width(row) == first)
        && long_cells.peek().is_some()
        && long_cells.all(|cell| {
            number(cell).is_some() || legend.own(cell).is_some() || is_word(cell, legend)
        })
}

/// Whether `cell` is letters that cannot be tiles side by side.
fn is_word(cell: &str, legend: &TextLegend) -> bool {
    let is_unknown = |letter| legend.character(letter) == Symbol::Unknown;
    cell.chars().all(char::is_alphabetic)
        && cell.chars().any(|letter| !cell.starts_with(letter))
        && cell.chars().any(is_unknown)
}

/// Whether most of `row` is walls and floor with nothing between them, so that its spaces are tiles.
fn is_packed(row: &str, legend: &TextLegend) -> bool {
    let is_run = |word: &&str| {
        word.chars().any(|mark| matches!(legend.character(mark), Symbol::Terrain(_)))
            && legend.cell(word) == Symbol::Unknown
            && number(word).is_none()
            // Data frames print this for what they leave out.
            && *word != "..."
    };
    let words = || row.split_whitespace().take(MOST_CELLS);
    words().filter(is_run).map(str::len).sum::<usize>() * 2 > words().map(str::len).sum()
}

/// Whether every other column is a space from top to bottom, which nobody would draw as floor.
fn is_spaced_grid(rows: &[&str]) -> bool {
    let alternates = |row: &&str| {
        let mut columns = row.trim().chars().enumerate();
        columns.clone().nth(4).is_some()
            && columns.all(|(index, mark)| (index % 2 == 1) == (mark == ' '))
    };
    rows.len() >= 2 && rows.iter().all(alternates)
}
