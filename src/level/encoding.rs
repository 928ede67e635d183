//! From a file's bytes to text with `\n` line ends, keeping each character's line and column.

use std::borrow::Cow;

use super::{LevelError, error::TextError};

/// Bytes 128 to 255 of code page 437, in which DOS programs draw blocks and lines.
const CP437: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
                     └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";

pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, LevelError> {
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, rest @ ..] => utf32(rest, u32::from_le_bytes)?.into(),
        [0, 0, 0xFE, 0xFF, rest @ ..] => utf32(rest, u32::from_be_bytes)?.into(),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes)?.into(),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes)?.into(),
        [0xEF, 0xBB, 0xBF, rest @ ..] => match str::from_utf8(rest) {
            Ok(text) => text.into(),
            Err(error) => {
                return Err(broken(
                    &String::from_utf8_lossy(&rest[..error.valid_up_to()]),
                    "UTF-8",
                ));
            }
        },
        _ => match unmarked_utf16(bytes) {
            Some(unit) => utf16(bytes, unit)?.into(),
            None => str::from_utf8(bytes).map_or_else(|_| single_byte(bytes).into(), Cow::from),
        },
    };
    Ok(unify_line_ends(text))
}

fn unify_line_ends(text: Cow<str>) -> Cow<str> {
    const MOST_CONVERSIONS: usize = 3;
    if !text.contains('\r') {
        return text;
    }
    let (mut unified, mut returns) = (String::with_capacity(text.len()), 0);
    for character in text.chars() {
        if character == '\n' {
            // Each conversion to Windows line ends puts another `\r` before the `\n`.
            unified.truncate(unified.len() - returns.min(MOST_CONVERSIONS));
        }
        returns = if character == '\r' { returns + 1 } else { 0 };
        unified.push(if returns > 0 { '\n' } else { character });
    }
    unified.into()
}

/// The byte order, if `bytes` are UTF-16, in which every ASCII character has a zero byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    // A row of box-drawing characters has no ASCII before its line end, so read past the longest.
    const SAMPLE: usize = 1 << 14;
    // `─` is U+2500, which in the other byte order reads as `%`, so `%` is no evidence.
    let is_ascii = |byte: u8| byte != 0 && byte != b'%' && byte.is_ascii();
    let units = || bytes.as_chunks::<2>().0.iter().take(SAMPLE);
    let little = units().filter(|&&[low, high]| high == 0 && is_ascii(low)).count();
    let big = units().filter(|&&[high, low]| high == 0 && is_ascii(low)).count();
    // A single zero byte is more likely a C string's terminator, or damage, than UTF-16.
    (little.max(big) > 1).then_some(if little > big {
        u16::from_le_bytes
    } else {
        u16::from_be_bytes
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, LevelError> {
    let (units, rest) = bytes.as_chunks();
    collect(char::decode_utf16(units.iter().copied().map(unit)).map(Result::ok), rest, "UTF-16")
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Result<String, LevelError> {
    let (units, rest) = bytes.as_chunks();
    collect(units.iter().copied().map(unit).map(char::from_u32), rest, "UTF-32")
}

fn collect(
    characters: impl Iterator<Item = Option<char>>,
    left_over: &[u8],
    encoding: &str,
) -> Result<String, LevelError> {
    let mut text = String::new();
    for character in characters {
        text.push(character.ok_or_else(|| broken(&text, encoding))?);
    }
    if left_over.is_empty() { Ok(text) } else { Err(broken(&text, encoding)) }
}

fn broken(good_part: &str, encoding: &str) -> LevelError {
    let text = unify_line_ends(good_part.into());
    TextError::after(&text, format!("the text is not valid {encoding}")).locate_in(&text)
}

/// Code page 437 if the bytes draw its blocks or lines, and otherwise Latin-1.
fn single_byte(bytes: &[u8]) -> String {
    let draws = bytes.contains(&0xDB)
        || bytes.windows(2).any(|pair| matches!(pair, [0xDA | 0xC4, 0xC4] | [0xC9 | 0xCD, 0xCD]));
    let upper_half: Vec<char> = if draws { CP437.chars().collect() } else { Vec::new() };
    let character = |&byte: &u8| {
        let drawn = byte.checked_sub(128).and_then(|index| upper_half.get(usize::from(index)));
        drawn.copied().unwrap_or(byte.into())
    };
    bytes.iter().map(character).collect()
}
