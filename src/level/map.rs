//! A map from an editor, before anything in it has a meaning.
//!
//! The Tiled and LDtk importers each make a [`Map`]. [`rules`] says what its parts mean, from the
//! legend and the [`conventions`], and [`build`] makes the level.

mod build;
mod conventions;
mod listing;
mod outline;
mod rules;
mod survey;
mod tally;
mod traits;

use std::{collections::BTreeMap, ops::Range, rc::Rc};

use bevy::prelude::*;
use serde::de::DeserializeOwned;

pub(super) use outline::Outline;
#[cfg(feature = "ldtk")]
pub(super) use rules::Rules;
pub(super) use traits::Traits;

use super::{
    LevelError,
    error::{TextError, abridged, quoted},
    file::Referenced,
    format::Format,
    import::refusal,
};
use crate::board::{Board, BoardLayout};

pub(super) struct Map {
    pub(super) size: UVec2,
    /// They include 0. A column and a row say their storey as a tile does.
    pub(super) storeys: Range<i32>,
    /// It has the board's shape, and gives the space that objects are in.
    pub(super) layout: BoardLayout,
    /// From the lowest.
    pub(super) layers: Vec<Layer>,
    /// The columns and rows that are not void, with `max` just outside. `None` is all.
    pub(super) areas: Option<Vec<IRect>>,
    /// The names of the project's levels and worlds.
    pub(super) levels: Vec<String>,
    pub(super) notes: Vec<String>,
    pub(super) missing: Vec<MissingTileset>,
}

/// It is an error only if the level depends on it.
pub(super) struct MissingTileset {
    pub(super) error: LevelError,
    pub(super) is_used: bool,
}

#[derive(Default)]
pub(super) struct Layer {
    /// These inherit from the groups that it is in.
    pub(super) traits: Traits,
    /// What is known of the values in its cells.
    pub(super) values: Rc<BTreeMap<u32, Rc<Traits>>>,
    /// Whether its values were painted to mean something, as against tiles that are only art.
    pub(super) is_logical: bool,
    /// From its cells to where they are drawn, in the layout's space.
    pub(super) offset: Vec2,
    /// By their values, the cells whose tiles are larger than the grid and have collision shapes.
    pub(super) large_tiles: BTreeMap<u32, Vec<LargeTile>>,
    pub(super) patches: Vec<Patch>,
    pub(super) objects: Vec<Object>,
}

pub(super) struct LargeTile {
    /// The column and the row.
    pub(super) position: IVec2,
    /// From the centre of its cell.
    pub(super) shapes: Rc<[Outline]>,
}

/// The value of a cell whose tile has no number that a legend could name.
pub(super) const UNNUMBERED: u32 = u32::MAX;

/// A rectangle of a layer's cells, in reading order. 0 is an empty cell.
pub(super) struct Patch {
    /// The column and the row of its first cell.
    pub(super) corner: IVec2,
    pub(super) width: usize,
    pub(super) cells: Vec<u32>,
}

pub(super) struct Object {
    /// What other objects refer to it by.
    pub(super) id: String,
    pub(super) traits: Traits,
    /// Where it stands.
    pub(super) spot: Vec2,
    pub(super) storey: i32,
    pub(super) outline: Outline,
    /// Those of its tile. If it has any, they are what it covers as a wall.
    pub(super) collision_shapes: Vec<Outline>,
    /// It is a shape and nothing else, which a game does not draw.
    pub(super) is_bare_shape: bool,
    pub(super) targets: Vec<Target>,
}

/// What a property of an object points at.
#[derive(Clone)]
pub(super) enum Target {
    Object(String),
    #[cfg_attr(not(feature = "ldtk"), expect(dead_code))]
    Spot(Vec2),
}

impl Layer {
    fn name(&self) -> &str {
        self.traits.name().unwrap_or_default()
    }

    /// The column and row, and the value, of each cell that is not empty.
    pub(super) fn filled_cells(&self) -> impl Iterator<Item = (IVec2, u32)> {
        self.patches.iter().flat_map(|patch| {
            patch.cells.chunks(patch.width.max(1)).zip(0..).flat_map(move |(cells, row)| {
                let filled = cells.iter().zip(0..).filter(|&(&value, _)| value != 0);
                filled.map(move |(&value, column)| (patch.corner + ivec2(column, row), value))
            })
        })
    }
}

/// How many more cells may be unpacked or filled. A few bytes can claim any number of them, in any
/// number of layers, so the size of the file and of the board are not limit enough.
pub(super) struct Budget(u64);

impl Budget {
    const CELLS: u64 = 2 * (Board::MAX_SIDE as u64).pow(2);

    pub(super) fn new() -> Self {
        Self(Self::CELLS)
    }

    pub(super) fn spend(&mut self, cells: u64) -> Result<(), LevelError> {
        self.0 = self.0.checked_sub(cells).ok_or_else(|| {
            refusal(format!(
                "the map is too large: the limit is {} cells in all its layers and shapes",
                Self::CELLS
            ))
        })?;
        Ok(())
    }
}

pub(super) fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, LevelError> {
    serde_json::from_str(text).map_err(|error| {
        let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or(&text[..0]);
        let at = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let cause = if error.is_eof() { "the file ends too early" } else { cause };
        TextError::new(at, abridged(cause.into())).locate_in(text)
    })
}

impl Referenced {
    #[cfg(feature = "tiled")]
    pub(super) fn has(&self, path: &str) -> bool {
        matches!(self.0.get(path), Some(Ok(_)))
    }

    /// Parses the file at `path`. An error names that file.
    pub(super) fn parse<T>(
        &self,
        path: &str,
        parse: impl FnOnce(&str) -> Result<T, LevelError>,
    ) -> Result<T, LevelError> {
        let parsed = match self.0.get(path) {
            Some(Ok(bytes)) => Format::with_text(bytes, |_, text| parse(text)),
            Some(Err(cause)) => Err(refusal(cause)),
            None => Err(refusal(
                "it was not given: load the map by its path, or add this to a `LevelFile`",
            )),
        };
        parsed.map_err(|error| {
            refusal(format!("in {}, which the map refers to: {error}", abridged(path.into())))
        })
    }
}

/// `names` in quotes, as many as suit a message.
pub(super) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    shortened(names.into_iter().map(quoted), ", ")
}

fn shortened(mut parts: impl Iterator<Item = String>, separator: &str) -> String {
    const MOST: usize = 24;
    let mut kept: Vec<_> = parts.by_ref().take(MOST).collect();
    kept.extend(parts.next().map(|_| "…".into()));
    if kept.is_empty() { "none".into() } else { kept.join(separator) }
}
