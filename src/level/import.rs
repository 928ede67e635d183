//! What all importers share: the limits, and the level that they fill in.

use bevy::prelude::*;

use super::{
    Level, LevelError, LevelGoal, LevelNote, LevelObstacle, LevelStart, Meaning, native::FileLayout,
};
use crate::{
    board::{Board, BoardLayout, Obstacle},
    field::Goal,
};

/// A file with more to say than this has something else wrong with it.
const MOST_NOTES: usize = 32;

pub(super) fn refusal(cause: impl Into<String>) -> LevelError {
    LevelError::Import { cause: cause.into() }
}

/// The size of a board that a file claims, if there can be one.
pub(super) fn board_size(width: i64, height: i64) -> Result<UVec2, LevelError> {
    let limit = Board::MAX_SIDE;
    if width.max(height) > limit.into() {
        Err(refusal(format!(
            "{width}×{height} tiles is too large: the limit is {limit} tiles a side"
        )))
    } else if width.min(height) < 1 {
        Err(LevelError::Empty)
    } else {
        Ok(uvec2(width as u32, height as u32))
    }
}

impl Level {
    pub(super) fn imported(board: Board, layout: BoardLayout) -> Self {
        let mut level = Self::new(board);
        level.reading.layout = Some(FileLayout::new(layout));
        level
    }

    /// Adds a note, unless it has that one or too many.
    pub(super) fn add_note(&mut self, text: String, cell: Option<String>) {
        let (notes, note) = (&mut self.reading.notes, LevelNote::new(text, cell));
        if notes.len() < MOST_NOTES && !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// Puts what `meaning` stands for on `tile`. An obstacle gets `size`.
    pub(super) fn place(
        &mut self,
        meaning: Meaning,
        tile: IVec2,
        size: UVec2,
        name: Option<&str>,
    ) -> Result<(), LevelError> {
        let name = || name.map(Into::into);
        match meaning {
            Meaning::Terrain(terrain) => drop(self.board.set(tile, terrain)),
            Meaning::Start => self.starts.push(LevelStart::new(tile).with_name(name())),
            Meaning::Goal => {
                self.goals.push(LevelGoal::new(tile, Goal::default()).with_name(name()))
            }
            Meaning::Obstacle(terrain) => {
                let obstacle = Obstacle::new(size.x, size.y).with_terrain(terrain);
                self.obstacles.push(LevelObstacle::new(tile, obstacle).with_name(name()));
            }
            Meaning::Link => {
                self.add_note(
                    "a cell cannot be a link: only an object says where it leads".into(),
                    None,
                );
            }
        }
        if self.starts.len().max(self.goals.len()).max(self.obstacles.len()) > Self::MAX_ENTRIES {
            let limit = Self::MAX_ENTRIES;
            return Err(refusal(format!("the limit is {limit} starts, goals or obstacles")));
        }
        Ok(())
    }
}
