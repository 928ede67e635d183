//! Finding the rows of a file that has one to a line, among titles, comments and blank lines.

use std::collections::BTreeSet;

use super::{
    labels, prose,
    sheet::{Sheet, is_floor, not_a_tile},
    split::Split,
    symbols::{Symbol, TextLegend},
};
use crate::level::{
    error::TextError,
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

pub(super) fn read<'a>(text: &'a str, legend: &'a TextLegend) -> Result<Sheet<'a>, TextError<'a>> {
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
        let doubt = check_title(last.text, &sheet)?;
        sheet.doubts.extend(doubt);
    }
    labels::remove(&mut sheet, !title.is_empty());
    Ok(sheet)
}

fn filled_lines<'a>(text: &'a str, legend: &TextLegend) -> Result<Vec<Line<'a>>, TextError<'a>> {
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
fn drop_footnote(lines: &mut Vec<Line>, legend: &TextLegend) {
    if let Some(last_row) = lines.iter().rposition(|line| !prose::is_words(line.text, legend))
        && lines.get(last_row + 1).is_some_and(|line| line.gap > 0)
    {
        lines.truncate(last_row + 1);
    }
}

/// The rows below some lines of numbers, if those start with their size and cannot be rows.
fn under_stated_size<'a>(lines: &[Line<'a>], legend: &'a TextLegend) -> Option<Sheet<'a>> {
    const MOST_HEADER_LINES: usize = 4;
    let numbers = |line: &Line| prose::few_numbers(line.text);
    let header: Vec<_> = lines.iter().take(MOST_HEADER_LINES).map_while(numbers).collect();
    (1..=header.len()).find_map(|count| {
        let ((head, rest), numbers) = (lines.split_at(count), header[..count].concat());
        let height = rest.len();
        // Otherwise a matrix whose last row is cut short could pass for a header and a tiny board.
        let outweighs_header = height > count || (height == 1 && numbers.len() == 2);
        numbers.iter().take(2).find(|&&side| side == height && outweighs_header)?;
        let mut sheet = to_sheet(rest, legend).ok()?;
        let width = sheet.usual_width();
        let could_be_row = |line: &Line| {
            let line = line.text.trim();
            let is_tiles = line.bytes().all(|byte| byte.is_ascii_digit());
            sheet.split.cells(line).count() == width && (sheet.split != Split::Characters || is_tiles)
        };
        let has_both = numbers.starts_with(&[width, height]) || numbers.starts_with(&[height, width]);
        if !(has_both || header[0] == [height]) || head.iter().any(could_be_row) {
            return None;
        }
        if numbers.len() > if has_both { 2 } else { 1 } {
            let cause = "the numbers after the board's size were left out: if they are a start or a \
                         goal, give those yourself";
            sheet.doubts.push(TextError::new(head[count.min(2) - 1].text, cause));
        }
        Some(sheet)
    })
}

fn to_sheet<'a>(lines: &[Line<'a>], legend: &'a TextLegend) -> Result<Sheet<'a>, TextError<'a>> {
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
fn unquoted<'a>(line: &'a str, legend: &TextLegend) -> Option<&'a str> {
    let line = line.trim().trim_start_matches("- ").trim_end_matches([',', ';']);
    let quote = line.chars().next().filter(|&mark| "\"'".contains(mark) && !legend.claims(mark))?;
    let inside = line[1..].strip_suffix(quote).filter(|inside| !inside.contains(quote))?;
    Some(inside.strip_suffix("\\n").unwrap_or(inside))
}

/// Fails if `line`, which reads as words, also fits the board as a row with a typo or a remark. Gives
/// a doubt if it could be a row of the file's own symbols.
fn check_title<'a>(
    line: &'a str,
    sheet: &Sheet<'a>,
) -> Result<Option<TextError<'a>>, TextError<'a>> {
    let line = unquoted(line, sheet.legend).unwrap_or(line.trim());
    let cells: Vec<_> = sheet.split.cells(line).take(MOST_CELLS).collect();
    let symbols: Vec<_> = cells.iter().map(|cell| sheet.legend.cell(cell)).collect();
    let count = |wanted: fn(&Symbol) -> bool| symbols.iter().filter(|each| wanted(each)).count();
    let is_stray = |symbol: &Symbol| matches!(symbol, Symbol::Unknown | Symbol::Route);
    let Some(first_stray) = symbols.iter().position(is_stray) else { return Ok(None) };
    let strays = count(is_stray);
    let width = sheet.usual_width();
    let fits = cells.len() == width;

    let has_remark = first_stray >= width && symbols[..width].iter().copied().any(is_floor);
    let has_typo = if sheet.split == Split::Characters {
        // A title may be as long as a row by chance, and its S, T, E or G read as tiles, so only
        // walls and floor count as evidence of a row.
        let drawn = count(|symbol| matches!(symbol, Symbol::Terrain(_)));
        let is_unbroken = !line.contains(' ');
        (fits && (strays == 1 || drawn >= 2 || (is_unbroken && (drawn == 1 || !is_name(line)))))
            || (strays == 1 && drawn >= 2)
    } else {
        let tiles = count(|&symbol| symbol != Symbol::Blank) - strays;
        (fits && tiles > strays) || count(|symbol| matches!(symbol, Symbol::Truth(_))) >= strays
    };
    if has_typo || has_remark {
        return Err(not_a_tile(cells[first_stray]));
    }
    // The names of columns are as many as the cells of a row, but they all differ.
    let has_repeats = (1..cells.len()).any(|index| cells[..index].contains(&cells[index]));
    let could_be_row = fits && (sheet.split == Split::Characters || has_repeats);
    let cause = "is not a tile, so its line was taken for a title, though it is as long as a row";
    Ok(could_be_row.then(|| TextError::about_cell(cells[first_stray], cause)))
}

/// Whether `word` could be a name such as `Cellar`, `MAZE` or `level_2:`, unlike `WWDW` or `@ooo`.
fn is_name(word: &str) -> bool {
    let letters = word.trim_end_matches(|mark: char| !mark.is_alphabetic()).to_lowercase();
    let kinds: BTreeSet<_> = letters.chars().collect();
    kinds.len() * 2 > letters.chars().count()
        && kinds.iter().all(|&mark| mark.is_alphabetic() || mark == '_')
        && kinds.iter().any(|&mark| "aeiouy".contains(mark) || !mark.is_ascii())
}
