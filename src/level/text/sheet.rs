//! The cells of a text level, and making them a rectangle.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    split::Split,
    symbols::{Symbol, TextLegend},
};
use crate::{
    board::{Board, Terrain},
    level::{
        error::{TextError, quoted},
        limits::MOST_CELLS,
    },
};

pub(super) struct Sheet<'a> {
    pub(super) rows: Vec<Row<'a>>,
    pub(super) split: Split,
    pub(super) legend: &'a TextLegend,
    /// Whether spaces and empty cells are tiles, because nothing else in the file is floor.
    pub(super) blanks_are_tiles: bool,
    /// Whether blanks at the ends of rows are only margin. Between quotes they are not.
    has_margins: bool,
    /// Whether packed rows have spaces in them, although something else is floor.
    has_second_floor: bool,
    /// What was guessed in finding the rows.
    pub(super) doubts: Vec<TextError<'a>>,
}

pub(super) struct Row<'a> {
    text: &'a str,
    pub(super) symbols: Vec<Symbol>,
    /// How many cells of `text` come before the first of `symbols`.
    skipped: usize,
}

impl Row<'_> {
    pub(super) fn skip(&mut self, cells: usize) {
        self.symbols.drain(..cells.min(self.symbols.len()));
        self.skipped += cells;
    }

    pub(super) fn leading_blanks(&self) -> usize {
        self.symbols.iter().take_while(|&&symbol| symbol == Symbol::Blank).count()
    }

    /// Its length without the blanks at its end.
    pub(super) fn extent(&self) -> usize {
        self.symbols.iter().rposition(|&symbol| symbol != Symbol::Blank).map_or(0, |last| last + 1)
    }
}

impl<'a> Sheet<'a> {
    /// From the lines of a file, which may be indented.
    pub(super) fn of_lines(
        lines: &[&'a str],
        legend: &'a TextLegend,
    ) -> Result<Self, TextError<'a>> {
        let mut sheet = Self::for_text(lines, legend, true);
        let indent = common_indent(lines);
        for line in lines {
            sheet.push(match sheet.split {
                Split::Characters if sheet.blanks_are_tiles || sheet.has_second_floor => {
                    line[indent..].trim_end_matches(|end: char| end.is_whitespace() && end != ' ')
                }
                Split::Characters => line.trim(),
                _ => line,
            })?;
        }
        Ok(sheet)
    }

    /// From the insides of strings, one for each row.
    pub(super) fn of_strings(
        strings: &[&'a str],
        legend: &'a TextLegend,
    ) -> Result<Self, TextError<'a>> {
        let mut sheet = Self::for_text(strings, legend, false);
        strings.iter().try_for_each(|string| sheet.push(string))?;
        Ok(sheet)
    }

    /// From the insides of lists, one for each row.
    pub(super) fn of_items(
        lists: &[&'a str],
        legend: &'a TextLegend,
    ) -> Result<Self, TextError<'a>> {
        let mut sheet = Self {
            rows: Vec::new(),
            split: Split::Items,
            legend,
            blanks_are_tiles: false,
            has_margins: false,
            has_second_floor: false,
            doubts: Vec::new(),
        };
        lists.iter().try_for_each(|list| sheet.push(list))?;
        let blanks_are_tiles = !sheet.symbols().any(is_floor);
        Ok(Self { blanks_are_tiles, ..sheet })
    }

    fn for_text(rows: &[&str], legend: &'a TextLegend, has_margins: bool) -> Self {
        let has_floor = |row: &&str| {
            row.chars().any(|mark| is_floor(legend.character(mark)))
                || legend.long_cells().any(|cell| is_floor(legend.cell(cell)) && row.contains(cell))
        };
        let may_be_tiles = legend.claims(' ') || !rows.iter().any(has_floor);
        let split = Split::of(rows, legend, may_be_tiles);
        // In a table of numbers or booleans, an empty cell is a missing value.
        let is_drawn = |row: &&str| {
            let mut symbols = split.cells(row).take(MOST_CELLS).map(|cell| legend.cell(cell));
            symbols.any(|symbol| matches!(symbol, Symbol::Terrain(_)))
        };
        let blanks_are_tiles = may_be_tiles
            && (split == Split::Characters
                || (split != Split::Spaces && rows.iter().any(is_drawn)));
        let has_drawn_floor = |row: &&str| {
            row.chars().any(|mark| legend.character(mark) == Symbol::Terrain(Terrain::FLOOR))
        };
        let has_second_floor = split == Split::Characters
            && !blanks_are_tiles
            && rows.iter().any(|row| row.trim().contains(' '))
            && rows.iter().any(has_drawn_floor);
        let (rows, doubts) = Default::default();
        Self { rows, split, legend, blanks_are_tiles, has_margins, has_second_floor, doubts }
    }

    pub(super) fn push(&mut self, text: &'a str) -> Result<(), TextError<'a>> {
        if self.rows.len() >= MOST_CELLS {
            return Err(TextError::board_too_large(text));
        }
        let is_spaced_by_legend = self.split == Split::Characters && self.legend.claims(' ');
        let symbol = |cell| {
            if is_spaced_by_legend && cell == " " { Symbol::Blank } else { self.legend.cell(cell) }
        };
        let mut cells = self.split.cells(text);
        let symbols = cells.by_ref().take(MOST_CELLS).map(symbol).collect();
        if let Some(extra) = cells.find(|cell| !cell.trim().is_empty()) {
            return Err(TextError::board_too_large(extra));
        }
        self.rows.push(Row { text, symbols, skipped: 0 });
        Ok(())
    }

    pub(super) fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.rows.iter().flat_map(|row| row.symbols.iter().copied())
    }

    /// The text of a cell, or the end of its row if that is too short to have it.
    pub(super) fn cell(&self, row: &Row<'a>, column: usize) -> &'a str {
        let end = &row.text[row.text.trim_end().len()..][..0];
        self.split.cells(row.text).nth(row.skipped + column).unwrap_or(end)
    }

    /// The text and the symbol of every cell that the file spells out.
    pub(super) fn cells(&self) -> impl Iterator<Item = (&'a str, Symbol)> {
        self.rows.iter().flat_map(|row| {
            self.split.cells(row.text).skip(row.skipped).zip(row.symbols.iter().copied())
        })
    }

    /// The text of the first cell that has `wanted`.
    pub(super) fn find(&self, wanted: impl Fn(Symbol) -> bool) -> Option<&'a str> {
        self.rows.iter().find_map(|row| {
            Some(self.cell(row, row.symbols.iter().position(|&symbol| wanted(symbol))?))
        })
    }

    /// The width that most rows have, or on a tie the earliest of them.
    pub(super) fn usual_width(&self) -> usize {
        let mut votes = BTreeMap::new();
        for (index, row) in self.rows.iter().enumerate() {
            votes.entry(self.width_of(row)).or_insert((0, Reverse(index))).0 += 1;
        }
        votes.into_iter().max_by_key(|&(_, vote)| vote).map_or(0, |(width, _)| width)
    }

    fn width_of(&self, row: &Row) -> usize {
        if self.has_margins { row.extent() } else { row.symbols.len() }
    }

    /// Removes the margins, and checks that what is left is a rectangle of known symbols.
    pub(super) fn into_rectangle(mut self) -> Result<Self, TextError<'a>> {
        if self.has_margins {
            let filled = self.rows.iter().filter(|row| row.extent() > 0);
            let margin = filled.map(Row::leading_blanks).min().unwrap_or(0);
            self.rows.iter_mut().for_each(|row| row.skip(margin));
        }
        let side = Board::MAX_SIDE as usize;
        if let Some(row) = self.rows.get(side) {
            return Err(TextError::board_too_large(row.text));
        }
        if let Some(row) = self.rows.iter().find(|row| self.width_of(row) > side) {
            return Err(TextError::board_too_large(self.cell(row, side)));
        }
        if let Some(cell) = self.find(|symbol| symbol == Symbol::Unknown) {
            return Err(not_a_tile(cell));
        }

        let width = self.checked_width()?;
        self.rows.iter_mut().for_each(|row| row.symbols.resize(width, Symbol::Blank));
        match self.find(|symbol| symbol == Symbol::Blank && !self.blanks_are_tiles) {
            Some(cell) if cell.is_empty() => Err(TextError::new(cell, "this cell is empty")),
            Some(cell) if self.has_second_floor => {
                let cause = "was read as floor, although the file has another symbol for that";
                self.doubts.push(TextError::about_cell(cell, cause));
                Ok(self)
            }
            Some(cell) => {
                Err(TextError::about_cell(cell, "is a space among cells that have a value"))
            }
            None => Ok(self),
        }
    }

    fn checked_width(&self) -> Result<usize, TextError<'a>> {
        let widest = self.rows.iter().map(Row::extent).max().unwrap_or(0);
        if self.has_margins && self.blanks_are_tiles && self.may_pad_to(widest) {
            return self.refuse_line_of_numbers(widest).map(|()| widest);
        }
        if self.has_second_floor && self.rows.iter().all(|row| row.symbols.len() >= widest) {
            return Ok(widest);
        }
        let width = self.usual_width();
        let Some(row) = self.rows.iter().find(|row| self.width_of(row) != width) else {
            return Ok(width);
        };
        let found = self.width_of(row);
        let cause = format!("this row has {found} tiles, but the board is {width} wide");
        Err(TextError::new(self.cell(row, found.min(width)), cause))
    }

    /// Fails if a short first or last row is only numbers. It more likely tells of the board, and
    /// padding would make it part of it.
    fn refuse_line_of_numbers(&self, width: usize) -> Result<(), TextError<'a>> {
        let is_numbers = |row: &&Row| {
            row.symbols.len() < width
                && row
                    .symbols
                    .iter()
                    .all(|symbol| matches!(symbol, Symbol::Number(_) | Symbol::Blank))
        };
        let cause = "these numbers are neither a whole row nor the board's size: remove the line";
        let ends = self.rows.first().into_iter().chain(self.rows.last());
        ends.filter(is_numbers)
            .map(|row| TextError::new(row.text, cause))
            .next()
            .map_or(Ok(()), Err)
    }

    /// Whether short rows could have lost blanks at their ends, as editors strip them.
    fn may_pad_to(&self, width: usize) -> bool {
        let has_blanks = |row: &Row| row.symbols[..row.extent()].contains(&Symbol::Blank);
        let is_wall = |symbol: Option<&Symbol>| symbol == Some(&Symbol::Terrain(Terrain::WALL));
        let is_framed = self.rows.iter().all(|row| is_wall(row.symbols.first()));
        // If a walled row is one tile short yet ends in a wall, a tile is missing inside it, and
        // padding would hide that.
        let lost_a_tile = |row: &Row| {
            let extent = row.extent();
            is_framed && extent + 1 == width && is_wall(row.symbols[..extent].last())
        };
        let is_full = |row: &Row| row.symbols.len() >= width;
        !self.rows.iter().any(lost_a_tile)
            && (self.rows.iter().any(has_blanks) || self.rows.iter().all(is_full))
    }
}

pub(super) fn not_a_tile(cell: &str) -> TextError<'_> {
    match cell {
        "..." | "…" => {
            let cause = "is not a tile: the matrix was printed with parts left out";
            TextError::new(cell, format!("{} {cause}", quoted(cell)))
        }
        _ => TextError::about_cell(cell, "is not a tile (# . S T, a digit, true or false)"),
    }
}

pub(super) fn is_floor(symbol: Symbol) -> bool {
    matches!(symbol, Symbol::Terrain(Terrain::FLOOR) | Symbol::Number(0) | Symbol::Truth(false))
}

/// The length in bytes of the white space that all `lines` start with.
fn common_indent(lines: &[&str]) -> usize {
    let Some(first) = lines.first() else { return 0 };
    lines.iter().fold(first.len(), |most, line| {
        let pairs = first[..most].chars().zip(line.chars());
        pairs.take_while(|&(a, b)| a == b && a.is_whitespace()).map(|(a, _)| a.len_utf8()).sum()
    })
}
