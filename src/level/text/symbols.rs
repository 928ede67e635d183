//! What the characters and words of a text level stand for.

use std::collections::BTreeMap;

use crate::{
    board::Terrain,
    level::{Legend, Meaning},
};

/// A legend's cells in a form that is quick to look up, over the standard ones.
#[derive(Default)]
pub(super) struct TextLegend {
    characters: BTreeMap<char, Symbol>,
    /// Every cell, by its [`plain_form`].
    words: BTreeMap<String, Symbol>,
}

/// What a cell says, before the rest of the file settles what that means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    Terrain(Terrain),
    Start,
    Goal,
    Obstacle(Terrain),
    /// A space, or an empty cell.
    Blank,
    Number(u16),
    /// True or false, spelled out.
    Truth(bool),
    /// `T` or `F`: true or false in a file of nothing else, and a goal in any other.
    Initial(bool),
    /// `X`, with which routes are printed.
    Route,
    Unknown,
}

/// True and false as programs print them, and as spreadsheets do in several languages.
const TRUE_WORDS: [&str; 6] = ["true", "wahr", "vrai", "verdadero", "verdadeiro", "vero"];
const FALSE_WORDS: [&str; 4] = ["false", "falsch", "faux", "falso"];

impl TextLegend {
    pub(super) fn new(legend: &Legend) -> Self {
        let mut own = Self::default();
        for (cell, meaning) in legend.cells() {
            let symbol = match meaning {
                Meaning::Terrain(terrain) => Symbol::Terrain(terrain),
                Meaning::Start => Symbol::Start,
                Meaning::Goal => Symbol::Goal,
                Meaning::Obstacle(terrain) => Symbol::Obstacle(terrain),
                // A cell has nothing to say where a link leads.
                Meaning::Link => continue,
            };
            let cell = if cell.is_empty() { " " } else { cell };
            own.characters.extend(cell.parse().ok().map(|character| (character, symbol)));
            own.words.insert(plain_form(cell), symbol);
        }
        own
    }

    /// Whether the game made `character` a tile, so that it is no separator, quote or bracket.
    pub(super) fn claims(&self, character: char) -> bool {
        self.characters.contains_key(&character)
    }

    /// What the game made `cell`, however that is spelled.
    pub(super) fn own(&self, cell: &str) -> Option<Symbol> {
        if self.words.is_empty() { None } else { self.words.get(&plain_form(cell)).copied() }
    }

    /// The game's cells that are longer than a character.
    pub(super) fn long_cells(&self) -> impl Iterator<Item = &str> {
        self.words.keys().map(String::as_str).filter(|cell| cell.chars().nth(1).is_some())
    }

    pub(super) fn character(&self, character: char) -> Symbol {
        if self.characters.is_empty() {
            return standard(character);
        }
        let mut cases =
            [character].into_iter().chain(character.to_lowercase()).chain(character.to_uppercase());
        cases.find_map(|case| self.characters.get(&case)).copied().unwrap_or(standard(character))
    }

    pub(super) fn cell(&self, cell: &str) -> Symbol {
        let mut characters = cell.chars();
        match (characters.next(), characters.next()) {
            (None, _) => Symbol::Blank,
            (Some(only), None) => self.character(only),
            _ => (self.own(cell))
                .or_else(|| truth(cell).map(Symbol::Truth))
                .or_else(|| whole_number(cell).map(Symbol::Number))
                .unwrap_or(Symbol::Unknown),
        }
    }
}

/// One spelling for `Tree` and `tree`, and for `17` and `17.0`.
fn plain_form(cell: &str) -> String {
    number(cell).map_or_else(|| cell.to_lowercase(), |number| number.to_string())
}

fn standard(character: char) -> Symbol {
    match character.to_ascii_uppercase() {
        '.' | '·' => Symbol::Terrain(Terrain::FLOOR),
        '#' | '+' | '-' | '|' | '█' | '▓' | '■' | '─'..='╬' => {
            Symbol::Terrain(Terrain::WALL)
        }
        '~' => Symbol::Terrain(Terrain::WATER),
        digit @ '0'..='9' => Symbol::Number(digit as u16 - u16::from(b'0')),
        'S' => Symbol::Start,
        'E' | 'G' => Symbol::Goal,
        'T' => Symbol::Initial(true),
        'F' => Symbol::Initial(false),
        'X' => Symbol::Route,
        ' ' | '\u{a0}' => Symbol::Blank,
        _ => Symbol::Unknown,
    }
}

pub(super) fn truth(word: &str) -> Option<bool> {
    let among = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    among(&TRUE_WORDS).then_some(true).or_else(|| among(&FALSE_WORDS).then_some(false))
}

/// A number however it is printed: `1`, `-1.`, `1.0f`, `1u8`, `1.000e+00`.
pub(super) fn number(cell: &str) -> Option<f64> {
    // `01` is more likely two tiles that lost their separator.
    if !matches!(
        cell.strip_prefix('-').unwrap_or(cell).as_bytes(),
        [b'0'] | [b'1'..=b'9', ..] | [b'0', b'.' | b'e' | b'E' | b'u' | b'i', ..]
    ) {
        return None;
    }
    let suffixes = ["u8", "i8", "u32", "i32", "f32", "f"];
    suffixes.iter().find_map(|suffix| cell.strip_suffix(suffix)).unwrap_or(cell).parse().ok()
}

fn whole_number(cell: &str) -> Option<u16> {
    number(cell).filter(|&value| f64::from(value as u16) == value).map(|value| value as u16)
}
