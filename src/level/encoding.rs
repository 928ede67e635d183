//! From a file's bytes to text with `\n` line ends, keeping each character's line and column.

use std::borrow::Cow;

/// Reads UTF-8, or UTF-16 that has its mark. A byte that is neither becomes U+FFFD.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    unify_line_ends(text)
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
