//! The maps of the Moving AI benchmarks: a header that states the size, then a letter a tile.

use super::{
    Level,
    error::{TextError, quoted},
    limits::{check_line_count, first_lines},
};
use crate::board::{Board, Terrain};

/// How far down the header is looked for, which leaves room for a title and comments.
const HEADER_REACH: usize = 16;

pub(super) fn recognizes(text: &str) -> bool {
    let head = || filled_lines(text).take(HEADER_REACH);
    let has = |key| head().any(|line| value_of(line, key).is_some());
    head().filter_map(|line| value_of(line, "type")).any(|kind| kind.eq_ignore_ascii_case("octile"))
        || (has("height") && has("width") && head().any(is_header_end))
}

pub(super) fn read(text: &str) -> Result<Level, TextError<'_>> {
    let mut lines = filled_lines(text).skip_while(|line| {
        ["type", "height", "width"].iter().all(|key| value_of(line, key).is_none())
    });
    let [width, height] = read_header(text, &mut lines)?;

    // Rows are checked first, so that a header alone cannot make it allocate a large board.
    let mut rows = Vec::new();
    for line in lines {
        if rows.len() == height {
            return Err(TextError::new(
                line,
                format!("the header says {height} rows, but there are more"),
            ));
        }
        rows.push(read_row(line, width)?);
    }
    check_line_count(text)?;
    if rows.len() < height {
        let cause = format!("the header says {height} rows, but the map ends after {}", rows.len());
        return Err(TextError::after(text.trim_end(), cause));
    }
    Board::from_rows(&rows).map(Level::new).map_err(|error| TextError::new(text, error.to_string()))
}

fn read_header<'a>(
    text: &'a str,
    lines: &mut impl Iterator<Item = &'a str>,
) -> Result<[usize; 2], TextError<'a>> {
    let (mut width, mut height) = (None, None);
    for line in lines {
        if let Some(value) = value_of(line, "width").filter(|_| width.is_none()) {
            width = Some(read_side(value)?);
        } else if let Some(value) = value_of(line, "height").filter(|_| height.is_none()) {
            height = Some(read_side(value)?);
        } else if let (Some(width), Some(height), true) = (width, height, is_header_end(line)) {
            return Ok([width, height]);
        } else if value_of(line, "type").is_none() {
            return Err(TextError::new(line, "expected the lines `height H`, `width W` and `map`"));
        }
    }
    check_line_count(text)?;
    Err(TextError::after(text.trim_end(), "the header ends before its `map` line"))
}

fn read_side(value: &str) -> Result<usize, TextError<'_>> {
    if !value.bytes().all(|byte| byte.is_ascii_digit()) || value.bytes().all(|byte| byte == b'0') {
        return Err(TextError::new(value, format!("{} is not a number of tiles", quoted(value))));
    }
    let side = value.parse().ok().filter(|&side| side <= Board::MAX_SIDE as usize);
    side.ok_or_else(|| TextError::board_too_large(value))
}

fn read_row(line: &str, width: usize) -> Result<Vec<Terrain>, TextError<'_>> {
    let wrong_width =
        || format!("this row has {} tiles, but the header says {width}", line.chars().count());
    let mut row = Vec::with_capacity(width);
    for (index, letter) in line.char_indices() {
        if row.len() == width {
            return Err(TextError::new(&line[index..], wrong_width()));
        }
        row.push(match letter.to_ascii_uppercase() {
            '.' | 'G' | 'S' => Terrain::FLOOR,
            '@' | 'O' | 'T' => Terrain::WALL,
            'W' => Terrain::WATER,
            _ => {
                let cause = format!("{letter:?} is not a tile of a Moving AI map: . G S @ O T W");
                return Err(TextError::new(&line[index..], cause));
            }
        });
    }
    if row.len() == width { Ok(row) } else { Err(TextError::after(line, wrong_width())) }
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    first_lines(text).map(str::trim).filter(|line| !line.is_empty())
}

fn value_of<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let (word, value) = line.split_at_checked(key.len())?;
    (word.eq_ignore_ascii_case(key) && value.starts_with(char::is_whitespace)).then(|| value.trim())
}

fn is_header_end(line: &str) -> bool {
    line.eq_ignore_ascii_case("map")
}
