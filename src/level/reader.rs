//! Reading a file of any kind.

use std::str::FromStr;

use super::{
    FileContents, Legend, LegendKey, Level, LevelError, LevelFile, file::Referenced,
    format::Format, moving_ai, native, text,
};
use crate::board::Board;

/// Reads levels with settings. [`Level::parse`] and [`Level::load`] use the default one.
///
/// Native levels and Moving AI maps need no settings, and can only be inverted.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::level::LevelReader;
/// let level = LevelReader::default().inverted().read(b"[[1, 0], [1, 1]]")?;
/// assert_eq!(level.board().to_string(), ".#\n..\n");
/// # Ok::<(), BevyError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LevelReader {
    pub(super) legend: Legend,
    inverted: bool,
    pub(super) layers: Vec<String>,
    pub(super) part: ProjectPart,
}

/// How much of an LDtk project is read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum ProjectPart {
    #[default]
    FirstLevel,
    /// A level, or else a world.
    Named(String),
    FirstWorld,
}

impl LevelReader {
    /// Reads what would be wall as floor, and the other way round, for a file that marks where one can
    /// walk. What the legend says holds as it is, and starts and goals keep the floor under them.
    #[must_use]
    pub fn inverted(self) -> Self {
        Self { inverted: true, ..self }
    }

    /// Sets what the things in a file stand for.
    #[must_use]
    pub fn with_legend(self, legend: Legend) -> Self {
        Self { legend, ..self }
    }

    /// In a Tiled or LDtk file, reads terrain from this layer or group, and from any others that are
    /// given so: the cells that the legend makes walls, or if it makes none, all that are neither empty
    /// nor marked as passable.
    #[must_use]
    pub fn with_layer(mut self, name: impl Into<String>) -> Self {
        self.layers.push(name.into());
        self
    }

    /// Reads this level of an LDtk project, by identifier or iid, in place of the first. The name of
    /// a world reads all of its levels as one board.
    #[must_use]
    pub fn with_level(self, name: impl Into<String>) -> Self {
        Self { part: ProjectPart::Named(name.into()), ..self }
    }

    /// Reads all the levels of an LDtk project's first world as one board, with void between them.
    #[must_use]
    pub fn whole_world(self) -> Self {
        Self { part: ProjectPart::FirstWorld, ..self }
    }

    /// What to call the part of a project that it reads, unless that is the first level.
    #[cfg(feature = "editor")]
    pub(crate) fn part_name(&self) -> Option<&str> {
        match &self.part {
            ProjectPart::FirstLevel => None,
            ProjectPart::Named(name) => Some(name),
            ProjectPart::FirstWorld => Some("the first world"),
        }
    }

    /// Its legend.
    pub fn legend(&self) -> &Legend {
        &self.legend
    }

    /// Reads a native level, a text grid, a matrix, a Moving AI map, a Tiled map, an LDtk project or
    /// an image, telling which from the content. Text is UTF-8, or UTF-16 with its mark.
    ///
    /// # Errors
    /// If the content is broken, ambiguous or past a limit, or needs another file or a cargo feature.
    pub fn read(&self, bytes: &[u8]) -> Result<Level, LevelError> {
        self.read_with(bytes, &Referenced::default())
    }

    /// As [`Self::read`], for a file that may refer to others.
    ///
    /// # Errors
    /// As [`Self::read`].
    pub fn read_file(&self, file: &LevelFile) -> Result<Level, LevelError> {
        self.read_with(&file.bytes, &file.referenced)
    }

    /// Lists what `file` has, even if it cannot be read for want of a legend. The list is empty for
    /// a file that takes none.
    ///
    /// # Errors
    /// If the file is broken or past a limit.
    pub fn contents(&self, file: &LevelFile) -> Result<FileContents, LevelError> {
        if let Some(upright) = self.before_inverting() {
            let mut contents = upright.contents(file)?;
            contents.invert();
            return Ok(contents);
        }

        Format::with_text(&file.bytes, |format, text| match format {
            Format::Native | Format::MovingAi => Ok(FileContents::default()),
            Format::Text => text::contents(text, self),
            #[cfg(feature = "image")]
            Format::Image => super::image::contents(&file.bytes, self),
            #[cfg(feature = "tiled")]
            Format::Tiled => {
                super::tiled::read(text, &file.referenced).map(|map| map.contents(self))
            }
            #[cfg(feature = "ldtk")]
            Format::Ldtk => {
                super::ldtk::read(text, &file.referenced, self).map(|map| map.contents(self))
            }
            #[allow(unreachable_patterns, reason = "only a build without an importer gets here")]
            _ => Err(format.needs_feature()),
        })
    }

    /// The settings with which a file is read before it is inverted, if it is to be.
    fn before_inverting(&self) -> Option<Self> {
        self.inverted.then(|| Self {
            inverted: false,
            legend: self.legend.inverted(),
            ..self.clone()
        })
    }

    fn read_with(&self, bytes: &[u8], referenced: &Referenced) -> Result<Level, LevelError> {
        Format::with_text(bytes, |format, text| {
            let upright = self.before_inverting();
            let mut level =
                upright.as_ref().unwrap_or(self).read_as(format, text, bytes, referenced)?;
            if self.inverted {
                level.invert();
            }
            if matches!(format, Format::Tiled | Format::Ldtk | Format::Image) {
                level.note_if_all_alike();
            }
            Ok(self.unused_settings(format).fold(level, Level::with_note))
        })
    }

    #[allow(unused_variables, reason = "a build without importers needs only the text")]
    fn read_as(
        &self,
        format: Format,
        text: &str,
        bytes: &[u8],
        referenced: &Referenced,
    ) -> Result<Level, LevelError> {
        match format {
            Format::Native => native::read(text),
            Format::MovingAi => moving_ai::read(text).map_err(|error| error.locate_in(text)),
            Format::Text => {
                let level = text::read(text, self)?;
                let note = LegendKey::note_unmatched(self.legend.keys_not_in(text));
                Ok(note.into_iter().fold(level, Level::with_note))
            }
            #[cfg(feature = "image")]
            Format::Image => super::image::read(bytes, self),
            #[cfg(feature = "tiled")]
            Format::Tiled => super::tiled::read(text, referenced)?.to_level(self),
            #[cfg(feature = "ldtk")]
            Format::Ldtk => super::ldtk::read(text, referenced, self)?.to_level(self),
            #[allow(unreachable_patterns, reason = "only a build without an importer gets here")]
            _ => Err(format.needs_feature()),
        }
    }

    fn unused_settings(&self, format: Format) -> impl Iterator<Item = String> {
        let takes_legend = !matches!(format, Format::Native | Format::MovingAi);
        let has_layers = matches!(format, Format::Tiled | Format::Ldtk);
        [
            (self.legend != Legend::default() && !takes_legend, "legend", "has its own"),
            (!self.layers.is_empty() && !has_layers, "choice of layer", "has none"),
            (
                self.part != ProjectPart::FirstLevel && format != Format::Ldtk,
                "choice of level",
                "has only one",
            ),
        ]
        .into_iter()
        .filter(|&(is_unused, ..)| is_unused)
        .map(|(_, setting, reason)| {
            format!("the {setting} was not used: this kind of file {reason}")
        })
    }
}

impl Level {
    /// Reads a level of any kind that [`LevelReader::read`] takes, telling which from `text`.
    ///
    /// # Errors
    /// If the text is broken, ambiguous or past a limit.
    pub fn parse(text: &str) -> Result<Self, LevelError> {
        Self::from_bytes(text.as_bytes())
    }

    /// As [`Self::parse`], for the bytes of a file.
    ///
    /// # Errors
    /// If the content is broken, ambiguous or past a limit.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LevelError> {
        LevelReader::default().read(bytes)
    }
}

impl FromStr for Level {
    type Err = LevelError;

    fn from_str(text: &str) -> Result<Self, LevelError> {
        Self::parse(text)
    }
}

/// The board of any level that [`Level::parse`] reads. Starts and goals are dropped.
impl FromStr for Board {
    type Err = LevelError;

    fn from_str(text: &str) -> Result<Self, LevelError> {
        Level::parse(text).map(Level::into_board)
    }
}
