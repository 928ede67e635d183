//! Reading, writing and generating levels.
//!
//! Nothing here needs an `App`.

mod adapt;
mod contents;
mod disk;
mod encoding;
mod error;
mod file;
mod format;
mod generator;
#[cfg(feature = "image")]
mod image;
#[cfg(any(feature = "tiled", feature = "ldtk", feature = "image"))]
mod import;
mod inverting;
#[cfg(feature = "ldtk")]
mod ldtk;
mod legend;
mod limits;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
mod map;
mod moving_ai;
mod native;
mod obstacle;
mod parts;
mod reader;
mod reading;
mod text;
#[cfg(feature = "tiled")]
mod tiled;

use bevy::prelude::*;

pub use contents::{FileContents, FileItem};
pub use error::LevelError;
pub(crate) use file::Fetch;
pub use file::LevelFile;
pub use generator::Generator;
pub use legend::{Legend, LegendKey, Meaning};
pub use obstacle::LevelObstacle;
pub use parts::{LevelField, LevelGoal, LevelStart};
pub use reader::LevelReader;
pub use reading::LevelNote;
pub(crate) use reading::Reading;

use crate::board::{Board, Terrains};

/// A board with its authored starts, goals and fields, as a file holds it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::level::Level;
/// let level = Level::parse("S.#\n..T")?;
/// assert_eq!(level.starts()[0].tile(), IVec2::new(0, 1));
/// assert_eq!(Level::parse(&level.to_ron()?)?, level);
/// # Ok::<(), BevyError>(())
/// ```
#[derive(Asset, TypePath, Clone, Debug, PartialEq)]
#[type_path = "bevy_gridflow::level"]
pub struct Level {
    board: Board,
    terrains: Terrains,
    starts: Vec<LevelStart>,
    goals: Vec<LevelGoal>,
    fields: Vec<LevelField>,
    obstacles: Vec<LevelObstacle>,
    pub(crate) reading: Reading,
}

impl Level {
    /// The newest version of the native format. [`Self::to_ron`] writes the oldest that holds the level.
    pub const FORMAT_VERSION: u32 = 3;

    /// The most bytes that a level file has: 256 MiB, which holds the largest board.
    pub const MAX_FILE_SIZE: u64 = 256 << 20;

    /// The most starts that a level file has, and likewise the most goals, links and fences.
    pub const MAX_ENTRIES: usize = 1 << 20;

    /// The most fields that a level file names, each of which costs memory for every tile.
    pub const MAX_FIELDS: usize = 256;

    /// A level of `board` alone, with the built-in terrains.
    pub fn new(board: Board) -> Self {
        Self {
            board,
            terrains: default(),
            starts: default(),
            goals: default(),
            fields: default(),
            obstacles: default(),
            reading: default(),
        }
    }

    /// Sets the names and colours of the terrain ids that its board and movements use.
    ///
    /// A terrain that is called `rough 10` to `rough 255` [has that cost](crate::field::Movement::cost_on).
    #[must_use]
    pub fn with_terrains(self, terrains: Terrains) -> Self {
        let mut level = Self { terrains, ..self };
        level.board.price_rough_terrains(&level.terrains);
        level
    }

    /// Adds a start.
    #[must_use]
    pub fn with_start(mut self, start: LevelStart) -> Self {
        self.starts.push(start);
        self
    }

    /// Adds a goal.
    #[must_use]
    pub fn with_goal(mut self, goal: LevelGoal) -> Self {
        self.goals.push(goal);
        self
    }

    /// Adds a field, in place of any that has its name.
    #[must_use]
    pub fn with_field(mut self, field: LevelField) -> Self {
        match self.fields.iter_mut().find(|other| other.name() == field.name()) {
            Some(other) => *other = field,
            None => self.fields.push(field),
        }
        self
    }

    /// Its board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Its board, without a copy.
    pub fn into_board(self) -> Board {
        self.board
    }

    /// The names and colours of its terrain ids. [`Self::adapted_to`] changes them for a game's.
    pub fn terrains(&self) -> &Terrains {
        &self.terrains
    }

    /// Where agents start, in the order added. A text level has them in reading order.
    pub fn starts(&self) -> &[LevelStart] {
        &self.starts
    }

    /// Its goals, in the order added. A text level has them in reading order.
    pub fn goals(&self) -> &[LevelGoal] {
        &self.goals
    }

    /// The fields that it defines. A start or a goal may also name one that the game defines.
    pub fn fields(&self) -> &[LevelField] {
        &self.fields
    }

    /// The field called `name`, or with `None` the main field, if the level defines it.
    pub fn field(&self, name: Option<&str>) -> Option<&LevelField> {
        self.fields.iter().find(|field| field.name() == name)
    }
}
