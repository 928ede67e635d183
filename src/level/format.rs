//! Telling the kinds of file apart by their content.

use super::{LevelError, encoding, moving_ai, native};

/// Importers are known here even without their features, so that an error can name the one needed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Native,
    MovingAi,
    Text,
    Tiled,
    Ldtk,
    Image,
}

impl Format {
    pub(super) fn of_bytes(bytes: &[u8]) -> Self {
        Self::with_text(bytes, |format, _| Ok(format)).unwrap_or(Self::Text)
    }

    /// Calls `then` with the kind of file and its text, which for an image is empty.
    pub(super) fn with_text<T>(
        bytes: &[u8],
        then: impl FnOnce(Self, &str) -> Result<T, LevelError>,
    ) -> Result<T, LevelError> {
        if bytes.len() as u64 > super::Level::MAX_FILE_SIZE {
            return Err(LevelError::FileTooLarge);
        }
        if is_image(bytes) {
            return then(Self::Image, "");
        }
        let decoded = encoding::decode(bytes);
        // DOS ends a text file with Ctrl-Z, and C ends a string with a zero.
        let text = decoded.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
        then(Self::of_text(text), text)
    }

    fn of_text(text: &str) -> Self {
        let start = text.trim_start();
        // JSON takes no comments, but a map that has one is still no text grid.
        let is_remark = |line: &&str| line.starts_with("//") || line.starts_with("```");
        let is_json =
            start.lines().find(|line| !is_remark(line)).is_some_and(|it| it.starts_with('{'));
        let has_key = |keys: &[&str]| is_json && keys.iter().any(|key| text.contains(key));
        if ["<?xml", "<!--", "<!DOCTYPE", "<map", "<tileset"]
            .iter()
            .any(|tag| start.starts_with(tag))
        {
            Self::Tiled
        } else if has_key(&["\"jsonVersion\"", "\"layerInstances\"", "\"LDtk\""]) {
            Self::Ldtk
        } else if has_key(&["\"tiledversion\"", "\"tilelayer\"", "\"tilesets\""]) {
            Self::Tiled
        } else if native::recognizes(text) {
            Self::Native
        } else if moving_ai::recognizes(text) {
            Self::MovingAi
        } else {
            Self::Text
        }
    }

    /// The files that the one at `path` refers to, where the main file is of this kind. A broken file
    /// has none: reading it will say what is wrong.
    pub(super) fn references(self, path: &str, bytes: &[u8]) -> Vec<String> {
        let list: Option<fn(&str) -> Vec<String>> = match self {
            #[cfg(feature = "tiled")]
            Self::Tiled => Some(super::tiled::references),
            #[cfg(feature = "ldtk")]
            Self::Ldtk if path.is_empty() => Some(super::ldtk::references),
            _ => None,
        };
        let found = list.and_then(|list| Self::with_text(bytes, |_, text| Ok(list(text))).ok());
        found.iter().flatten().map(|other| super::file::path_beside(path, other)).collect()
    }

    /// The error for a file whose importer was left out of the build.
    pub(super) fn needs_feature(self) -> LevelError {
        let feature = match self {
            Self::Tiled => "tiled",
            Self::Ldtk => "ldtk",
            _ => "image",
        };
        LevelError::NeedsFeature { feature }
    }
}

fn is_image(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [0x89, b'P', b'N', b'G', ..]
            | [0xFF, 0xD8, 0xFF, ..]
            | [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..]
            | [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..]
            | [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..]
    ) || is_netpbm(bytes)
}

/// Whether it starts with a PGM's header, or that of its kin: a mark, comments and a size.
pub(super) fn is_netpbm(bytes: &[u8]) -> bool {
    const LONGEST_HEADER: usize = 1024;
    let [b'P', b'1'..=b'6', b' ' | b'\n' | b'\r', rest @ ..] = bytes else { return false };
    let lines = rest[..rest.len().min(LONGEST_HEADER)].split(|&byte| byte == b'\n');
    let words = lines
        .filter(|line| !line.starts_with(b"#"))
        .flat_map(|line| line.split(u8::is_ascii_whitespace));
    let size = words.filter(|word| !word.is_empty()).take(2);
    size.filter(|word| word.iter().all(u8::is_ascii_digit)).count() == 2
}
