//! The options that say how to read a file. The `maze` example takes them too.

use bevy_gridflow::{
    level::{Legend, LevelError, LevelNote, LevelReader, Meaning},
    prelude::*,
};
use clap::Args;

#[derive(Debug, Args)]
#[command(next_help_heading = "Reading the file")]
pub struct ReadingOptions {
    /// A cell that is a wall: a symbol, a number, a Tiled global id, an LDtk value or its name, or
    /// #rrggbb in an image; may be repeated
    #[arg(long, value_name = "CELL", allow_hyphen_values = true)]
    wall: Vec<String>,

    /// A cell that is floor; may be repeated
    #[arg(long, value_name = "CELL", allow_hyphen_values = true)]
    floor: Vec<String>,

    /// A cell, or the name of an object, that is a start; may be repeated
    #[arg(long, value_name = "CELL", allow_hyphen_values = true)]
    start: Vec<String>,

    /// A cell, or the name of an object, that is a goal; may be repeated
    #[arg(long, value_name = "CELL", allow_hyphen_values = true)]
    goal: Vec<String>,

    /// Read walls from these Tiled or LDtk layers alone: their --wall cells, or else all that they have
    #[arg(long, value_name = "NAME")]
    layer: Vec<String>,

    /// Which level of an LDtk project, or which world as one board [default: the first level]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,

    /// Read what would be wall as floor, and the other way round
    #[arg(long)]
    invert: bool,
}

impl ReadingOptions {
    /// Fails if a cell is given two meanings.
    pub fn reader(&self) -> Result<LevelReader, String> {
        let mut legend = Legend::default();
        for (cells, meaning) in [
            (&self.wall, Meaning::Terrain(Terrain::WALL)),
            (&self.floor, Meaning::Terrain(Terrain::FLOOR)),
            (&self.start, Meaning::Start),
            (&self.goal, Meaning::Goal),
        ] {
            for cell in cells.iter().map(String::as_str) {
                if legend.get(&cell.into()).is_some_and(|other| other != meaning) {
                    return Err(format!(
                        "{cell:?} is given two of --wall, --floor, --start and --goal"
                    ));
                }
                legend = legend.with(cell, meaning);
            }
        }
        let reader = LevelReader::default().with_legend(legend);
        let reader = self.layer.iter().fold(reader, LevelReader::with_layer);
        let reader = self.level.iter().fold(reader, LevelReader::with_level);
        Ok(if self.invert { reader.inverted() } else { reader })
    }
}

/// The error, and the options that would settle it.
pub fn explain_error(error: &LevelError) -> String {
    match error {
        LevelError::Invalid { cell: Some(cell), .. } => format!("{error}: {}", options_for(cell)),
        LevelError::NeedsLegend { .. } => format!("{error}. Give --layer NAME or --wall CELL"),
        _ => error.to_string(),
    }
}

/// The note, and the options that would say otherwise.
pub fn explain_note(note: &LevelNote) -> String {
    note.cell().map_or_else(|| note.to_string(), |cell| format!("{note}: {}", options_for(cell)))
}

fn options_for(cell: &str) -> String {
    let is_plain = cell.chars().all(|mark| mark.is_alphanumeric() || "-_.+".contains(mark));
    let cell = if is_plain { cell.into() } else { format!("'{}'", cell.replace('\'', r"'\''")) };
    format!("give --wall={cell}, --floor={cell}, --start={cell} or --goal={cell}")
}
