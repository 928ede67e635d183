//! A level as the fragment of an address: `#level=`, then its native file through zlib and base64url.

use std::{
    collections::BTreeSet,
    io::{self, Read},
};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use flate2::read::ZlibDecoder;
use thiserror::Error;

use crate::level::{Level, LevelError};

pub(super) const PREFIX: &str = "#level=";
/// The most characters after the prefix. Every browser takes an address of this length.
const MOST_CHARACTERS: usize = 512 << 10;
/// A link opens with no question asked, so a short one must not be able to fill the memory. This
/// limits its file, and the next its tiles times its fields.
const MOST_BYTES: u64 = 2 << 20;
const MOST_DISTANCES: u64 = 16 << 20;

#[derive(Debug, Error)]
pub(super) enum LinkError {
    #[error("it is cut short or damaged")]
    Damaged,
    #[error("the level is too large for a link, and needs a file")]
    TooLarge,
    #[error(transparent)]
    Level(#[from] LevelError),
}

impl From<io::Error> for LinkError {
    fn from(_: io::Error) -> Self {
        Self::Damaged
    }
}

/// What follows the prefix, if `address` is a link to a level.
pub(super) fn payload(address: &str) -> Option<&str> {
    let address = Some(address.trim()).filter(|it| !it.contains(char::is_whitespace))?;
    Some(address.split_once(PREFIX)?.1)
}

pub(super) fn read(payload: &str) -> Result<Level, LinkError> {
    if payload.len() > MOST_CHARACTERS {
        return Err(LinkError::TooLarge);
    }
    let level = unpack(payload, MOST_BYTES)?;
    let of_starts = level.starts().iter().map(|start| start.field());
    let of_goals = level.goals().iter().map(|goal| goal.field());
    let fields: BTreeSet<_> =
        level.fields().iter().map(|field| field.name()).chain(of_starts).chain(of_goals).collect();
    let distances = u64::from(level.board().size().element_product()) * fields.len() as u64;
    if distances > MOST_DISTANCES { Err(LinkError::TooLarge) } else { Ok(level) }
}

/// Fails where [`read`] would, so that no link is handed out that cannot be opened.
#[cfg(any(target_family = "wasm", test))]
pub(super) fn write(level: &Level) -> Result<String, LinkError> {
    let payload = pack(level)?;
    read(&payload).map(|_| payload)
}

#[cfg(any(target_family = "wasm", test))]
pub(super) fn pack(level: &Level) -> Result<String, LinkError> {
    Ok(pack_text(&level.to_ron()?)?)
}

#[cfg(any(target_family = "wasm", test))]
fn pack_text(text: &str) -> io::Result<String> {
    let mut packed = Vec::new();
    flate2::read::ZlibEncoder::new(text.as_bytes(), flate2::Compression::default())
        .read_to_end(&mut packed)?;
    Ok(URL_SAFE_NO_PAD.encode(packed))
}

pub(super) fn unpack(payload: &str, most_bytes: u64) -> Result<Level, LinkError> {
    let packed = URL_SAFE_NO_PAD.decode(payload).map_err(|_| LinkError::Damaged)?;
    let mut bytes = Vec::new();
    ZlibDecoder::new(&packed[..]).take(most_bytes + 1).read_to_end(&mut bytes)?;
    match bytes[..] {
        _ if bytes.len() as u64 > most_bytes => Err(LinkError::TooLarge),
        // Only the native format, since a map or an image is packed once more inside.
        [b'(', ..] => Ok(Level::from_bytes(&bytes)?),
        _ => Err(LinkError::Damaged),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{level::LevelField, prelude::*};

    fn small() -> Level {
        Level::parse("S#~\n.3T").unwrap()
    }

    #[test]
    fn a_link_holds_the_whole_level() {
        let address = format!(" https://example.org/?a=1{PREFIX}{}\n", write(&small()).unwrap());
        assert_eq!(read(payload(&address).unwrap()).unwrap(), small());
        assert_eq!(payload("#level=\n#......"), None);
    }

    /// A link is a saved level, so this one must open in every later release.
    #[test]
    fn a_released_link_opens() {
        let payload = "eJxFzMEKgCAMANBfGeugwhC67lfCg9GKYDpQSPr7unl-8Pwjrd9WGVYClUvqwbD5_pbdlMFFR1BzEQY81axhIJi6TB1ZFUMiaDb6X2BcIqbwAZo2HD8";
        let level = read(payload).unwrap();
        assert_eq!(level.board().to_string().trim(), ".#.");
    }

    #[test]
    fn no_damage_gives_another_level() {
        let whole = write(&small()).unwrap();
        for at in 0..whole.len() {
            let other = if whole[at..].starts_with('A') { "B" } else { "A" };
            for damaged in [&whole[..at], &[&whole[..at], other, &whole[at + 1..]].concat()] {
                assert!(read(damaged).ok().is_none_or(|level| level == small()), "{damaged}");
            }
        }
        let cut = read(&whole[..whole.len() / 8 * 4]);
        assert!(matches!(cut, Err(LinkError::Damaged)), "{cut:?}");
        assert!(matches!(read(&pack_text("S.T").unwrap()), Err(LinkError::Damaged)));
    }

    #[test]
    fn what_would_fill_the_memory_is_refused_both_ways() {
        let field = |number: u32| LevelField::new(Some(number.to_string()), Movement::four_way());
        let many_fields =
            (0..200).map(field).fold(Level::new(Board::new(300, 300)), Level::with_field);
        for level in [Level::new(Board::new(1500, 1500)), many_fields] {
            assert!(matches!(write(&level), Err(LinkError::TooLarge)));
            assert!(matches!(read(&pack(&level).unwrap()), Err(LinkError::TooLarge)));
        }
        assert!(matches!(read(&"A".repeat(MOST_CHARACTERS + 4)), Err(LinkError::TooLarge)));
    }
}
