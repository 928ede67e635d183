//! The command line. Scripts depend on it, so options are only ever added.

use std::{num::NonZero, path::PathBuf};

use bevy_gridflow::{board::RowColumn, level::LevelField, prelude::*};
use clap::{Parser, ValueEnum, value_parser};

use super::reading::ReadingOptions;

/// Prints the distance from each start of a level to its nearest goal.
///
/// Positions are ROW,COLUMN from the top left, counted from 0.
#[derive(Debug, Parser)]
#[command(name = "solve")]
pub struct Options {
    /// A native level, a text grid, a matrix, a Moving AI map, a Tiled or LDtk map, or an image
    pub file: PathBuf,

    /// Start here, in place of the file's starts; may be repeated
    #[arg(long, value_name = "ROW,COLUMN", value_parser = position, allow_hyphen_values = true)]
    pub from: Vec<RowColumn>,

    /// Go here, in place of the file's goals; may be repeated
    #[arg(long, value_name = "ROW,COLUMN", value_parser = position, allow_hyphen_values = true)]
    pub to: Vec<RowColumn>,

    /// Four neighbours, or eight without cutting corners [default: the level's own, or 4]
    #[arg(long)]
    moves: Option<Moves>,

    /// For an agent of N by N tiles, whose position is that of its bottom left tile
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=Movement::MAX_SIZE.into()))]
    size: Option<u32>,

    /// The storey that positions and pictures go by, counted from 0 at the lowest
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub storey: u32,

    /// Print every tile's distance: # is impassable, and . is not reached
    #[arg(long, conflicts_with = "path")]
    pub field: bool,

    /// Print the board with the route on it: S start, E end, X between
    #[arg(long)]
    pub path: bool,

    /// Print the distance for each problem of a Moving AI scenario
    #[arg(long, conflicts_with_all = ["from", "to", "field", "path"])]
    pub scen: Option<PathBuf>,

    /// Move the first N problems as solid agents, and print their positions on each turn
    #[arg(long, value_name = "N", requires_all = ["scen", "turns"])]
    pub crowd: Option<NonZero<usize>>,

    /// Stop the crowd after T turns
    #[arg(long, value_name = "T", requires = "crowd")]
    pub turns: Option<u64>,

    #[command(flatten)]
    pub reading: ReadingOptions,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Moves {
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
}

impl Options {
    /// The movement of a level's field, with what `--moves` and `--size` ask for.
    pub fn movement(&self, field: Option<&LevelField>) -> Movement {
        let movement = field.map(LevelField::movement).cloned().unwrap_or_default();
        let size = self.size.unwrap_or(movement.size());
        let movement = movement.with_size(size);
        match self.moves {
            None => movement,
            Some(Moves::Four) => movement.with_neighborhood(Neighborhood::Four),
            Some(Moves::Eight) => movement
                .with_neighborhood(Neighborhood::Eight)
                .with_corner_rule(CornerRule::NeverCut),
        }
    }
}

fn position(text: &str) -> Result<RowColumn, &'static str> {
    let number = |part: &str| part.trim().parse().ok();
    (text.split_once(','))
        .and_then(|(row, column)| Some(RowColumn { row: number(row)?, column: number(column)? }))
        .ok_or("expected a row and a column counted from 0, such as 2,5")
}
