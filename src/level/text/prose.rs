//! Telling titles and comments from rows.

use super::symbols::{Symbol, TextLegend, truth};

/// How much of a line is looked at to tell whether it is words.
const REACH: usize = 256;

/// Whether `line` has no cells: it is empty, or an empty row of a spreadsheet.
pub(super) fn is_blank(line: &str, legend: &TextLegend) -> bool {
    line.chars().all(|character| {
        character.is_whitespace() || (",;\"".contains(character) && !legend.claims(character))
    })
}

/// Whether `line` is a comment, or a rule or fence that sets text apart.
pub(super) fn is_comment(line: &str, legend: &TextLegend) -> bool {
    let line = line.trim();
    let Some(first) = line.chars().next().filter(|&first| !legend.claims(first)) else {
        return false;
    };
    match first {
        '/' => line.starts_with("//") || (line.starts_with("/*") && line.ends_with("*/")),
        '`' => line.starts_with("```"),
        '\'' => line == "'''",
        '=' => line.len() >= 3 && line.chars().all(|character| character == '='),
        // A row can start with these too, so it is a comment only if words follow.
        '#' | '-' | ';' | '%' => {
            let remark = line.trim_start_matches(first).trim_start();
            remark.starts_with(char::is_alphabetic)
                && remark.contains(' ')
                && !remark.contains(['#', '|'])
                && is_words(remark, legend)
        }
        _ => false,
    }
}

/// Whether `line` reads as a title or as the names of columns.
pub(super) fn is_words(line: &str, legend: &TextLegend) -> bool {
    let line = line.char_indices().nth(REACH).map_or(line, |(end, _)| {
        // Drop the word that was cut short: `fal` from `false` would read as a title.
        line[..end].trim_end_matches(char::is_alphabetic)
    });
    // Routes are printed with a capital X, so a small one is only a letter.
    let is_non_tile = |&letter: &char| match legend.character(letter) {
        Symbol::Unknown => letter.is_alphabetic(),
        symbol => symbol == Symbol::Route && letter == 'x',
    };
    let words = || {
        line.split(|character: char| !character.is_alphabetic())
            .filter(|word| !word.is_empty() && truth(word).is_none() && legend.own(word).is_none())
    };
    let is_word = |word: &str| {
        let letters: Vec<char> = word.chars().collect();
        let [first, rest @ ..] = &letters[..] else { return false };
        // Such as `Test`, whose every letter is also a tile.
        let is_name = word.eq_ignore_ascii_case("test") || word.eq_ignore_ascii_case("set");
        rest.len() >= 2
            && rest.iter().any(|letter| letter != first)
            && (is_name || letters.iter().any(is_non_tile))
    };
    // Short names such as `A,B,C` or `x1 x2`.
    let non_tiles = words().flat_map(str::chars).filter(is_non_tile).count();
    let is_filler = |character: &char| character.is_whitespace() || ",;\"|_".contains(*character);
    let marks = line.chars().filter(|character| !is_filler(character));
    let is_repeated = marks.clone().all(|mark| line.trim_start().starts_with(mark));
    let has_tiles = line.contains(['.', '#']);
    words().any(is_word)
        || (non_tiles >= 2 && non_tiles * 3 >= marks.count() && !is_repeated && !has_tiles)
}

/// The numbers of a short line such as `7`, `4 6` or `6x4`, as puzzle inputs have above a board.
pub(super) fn few_numbers(line: &str) -> Option<Vec<usize>> {
    const MOST: usize = 6;
    let words = line.split([' ', '\t', ',', ';', 'x', '×']).filter(|word| !word.is_empty());
    let number = |word: &str| word.parse().ok().filter(|_| word == "0" || !word.starts_with('0'));
    let numbers: Vec<_> = words.take(MOST + 1).map(number).collect::<Option<_>>()?;
    (1..=MOST).contains(&numbers.len()).then_some(numbers)
}
