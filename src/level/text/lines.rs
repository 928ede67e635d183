//! Finding the rows of a file that has one to a line, among titles, comments and blank lines.

use super::{
    labels, prose,
    sheet::{Sheet, is_floor, not_a_tile},
    split::Split,
};
use crate::level::{
    error::TextError,
    legend::{Legend, Symbol},
    limits::{MOST_CELLS, check_line_count, first_lines},
};

/// A line with something on it.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    /// How many blank lines lie just above it.
    gap: usize,
    /// The first of those.
    gap_start: &'a str,
}

pub(super) fn read<'a>(text: &'a str, legend: &'a Legend) -> Result<Sheet<'a>, TextError<'a>> {
    let mut lines = filled_lines(text, legend)?;
    drop_footnote(&mut lines, legend);
    let is_words = |line: &Line| prose::is_words(line.text, legend);
    // If every line is words, none is taken for a title, so that the error points at the first
    // character that is not a tile.
    let title_lines = lines.iter().position(|line| !is_words(line)).unwrap_or(0);
    let (title, body) = lines.split_at(title_lines);
    if let Some(sheet) = under_stated_size(body, legend) {
        return Ok(sheet);
    }

    let mut sheet = to_sheet(body, legend)?;
    if let (Some(last), Some(first)) = (title.last(), body.first())
        && first.gap == 0
    {
        refuse_damaged_row(last.text, &sheet)?;
    }
    labels::remove(&mut sheet, !title.is_empty());
    Ok(sheet)
}

fn filled_lines<'a>(text: &'a str, legend: &Legend) -> Result<Vec<Line<'a>>, TextError<'a>> {
    let mut lines = Vec::new();
    let (mut gap, mut gap_start) = (0, text);
    for text in first_lines(text) {
        if prose::is_blank(text, legend) {
            gap_start = if gap == 0 { text } else { gap_start };
            gap += 1;
        } else if !prose::is_comment(text, legend) {
            if lines.len() == MOST_CELLS {
                return Err(TextError::board_too_large(text));
            }
            lines.push(Line { text, gap, gap_start });
            gap = 0;
        }
    }
    check_line_count(text)?;
    Ok(lines)
}

/// Drops lines of words that a blank line sets apart below the board.
fn drop_footnote(lines: &mut Vec<Line>, legend: &Legend) {
    if let Some(last_row) = lines.iter().rposition(|line| !prose::is_words(line.text, legend))
        && lines.get(last_row + 1).is_some_and(|line| line.gap > 0)
    {
        lines.truncate(last_row + 1);
    }
}

/// The rows below the first line, if that line is their size and cannot be one of them.
fn under_stated_size<'a>(lines: &[Line<'a>], legend: &'a Legend) -> Option<Sheet<'a>> {
    let (first, rest) = lines.split_first()?;
    let size = prose::stated_size(first.text).filter(|size| size.contains(&rest.len()))?;
    let sheet = to_sheet(rest, legend).ok()?;
    let (width, height) = (sheet.usual_width(), rest.len());
    let could_be_row = sheet.split.cells(first.text).count() == width
        && (sheet.split != Split::Characters || sheet.blanks_are_tiles);
    (!could_be_row && (size == [width, height] || size == [height, width])).then_some(sheet)
}

fn to_sheet<'a>(lines: &[Line<'a>], legend: &'a Legend) -> Result<Sheet<'a>, TextError<'a>> {
    let mut lines = lines.to_vec();
    // The rule under the head of a Markdown table.
    let has_numbers = lines.iter().take(4).any(|line| line.text.contains(['0', '.']));
    if let Some(rule) = lines.iter().take(2).position(|line| is_table_rule(line.text))
        && has_numbers
        && lines.iter().all(|line| line.text.contains("| ") || is_table_rule(line.text))
    {
        lines.remove(rule);
    }
    let texts: Vec<_> = lines.iter().map(|line| line.text).collect();
    let mut sheet =
        match texts.iter().map(|text| unquoted(text, legend)).collect::<Option<Vec<_>>>() {
            Some(strings) => Sheet::of_strings(&strings, legend)?,
            None => Sheet::of_lines(&texts, legend)?,
        };

    let below_first = lines.get(1..).unwrap_or_default();
    let is_double_spaced = below_first.len() > 1 && below_first.iter().all(|line| line.gap == 1);
    if is_double_spaced && !sheet.blanks_are_tiles {
        return Ok(sheet);
    }
    let mut rows = std::mem::take(&mut sheet.rows).into_iter();
    sheet.rows.extend(rows.next());
    for (line, row) in below_first.iter().zip(rows) {
        if line.gap > 0 && !sheet.blanks_are_tiles {
            return Err(TextError::new(line.gap_start, "a blank line cuts the board in two"));
        }
        for _ in 0..line.gap {
            sheet.push(&line.gap_start[..0])?;
        }
        sheet.rows.push(row);
    }
    Ok(sheet)
}

fn is_table_rule(line: &str) -> bool {
    line.contains("--") && line.contains('|') && line.chars().all(|mark| "|-: ".contains(mark))
}

/// The inside of a line that is one string, as in source code or YAML.
fn unquoted<'a>(line: &'a str, legend: &Legend) -> Option<&'a str> {
    let line = line.trim().trim_start_matches("- ").trim_end_matches([',', ';']);
    let quote = line.chars().next().filter(|&mark| "\"'".contains(mark) && !legend.claims(mark))?;
    let inside = line[1..].strip_suffix(quote).filter(|inside| !inside.contains(quote))?;
    Some(inside.strip_suffix("\\n").unwrap_or(inside))
}

/// Fails if `line`, which reads as words, also fits the board as a row with a typo or a remark.
fn refuse_damaged_row<'a>(line: &'a str, sheet: &Sheet<'a>) -> Result<(), TextError<'a>> {
    let line = unquoted(line, sheet.legend).unwrap_or(line.trim());
    let cells: Vec<_> = sheet.split.cells(line).take(MOST_CELLS).collect();
    let symbols: Vec<_> = cells.iter().map(|cell| sheet.legend.cell(cell)).collect();
    let count = |wanted: fn(&Symbol) -> bool| symbols.iter().filter(|each| wanted(each)).count();
    let is_stray = |symbol: &Symbol| matches!(symbol, Symbol::Unknown | Symbol::Route);
    let Some(first_stray) = symbols.iter().position(is_stray) else { return Ok(()) };
    let strays = count(is_stray);
    let width = sheet.usual_width();
    let fits = cells.len() == width;

    let has_remark = first_stray >= width && symbols[..width].iter().copied().any(is_floor);
    let has_typo = if sheet.split == Split::Characters {
        // A title may be as long as a row by chance, and its S, T, E or G read as tiles, so only
        // walls and floor count as evidence of a row.
        let drawn = count(|symbol| matches!(symbol, Symbol::Terrain(_)));
        (fits && (strays == 1 || drawn >= 2)) || (strays == 1 && drawn >= 2)
    } else {
        let tiles = count(|&symbol| symbol != Symbol::Blank) - strays;
        (fits && tiles > strays) || count(|symbol| matches!(symbol, Symbol::Truth(_))) >= strays
    };
    if has_typo || has_remark { Err(not_a_tile(cells[first_stray])) } else { Ok(()) }
}
