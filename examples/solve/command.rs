//! All of `solve` but its `main`, so that tests can run it.

// Paths are spelled out so that these are found wherever this file is included from.
#[path = "crowd.rs"]
mod crowd;
#[path = "options.rs"]
mod options;
#[path = "reading.rs"]
mod reading;
#[path = "routes.rs"]
mod routes;
#[path = "scenario.rs"]
mod scenario;

use std::{
    fmt::Display,
    io::{self, Write},
    path::Path,
};

use bevy_gridflow::{
    level::{Level, LevelError},
    prelude::*,
};

pub use options::Options;

/// Why `solve` stopped.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// A bad file or option.
    #[error("{0}")]
    Input(String),
    /// The results could not be written.
    #[error(transparent)]
    Output(#[from] io::Error),
}

impl Failure {
    fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::Input(format!("{}: {cause}", path.display()))
    }
}

/// Does what `options` ask, and writes the results to `out` and what was guessed to `notes`.
pub fn run(options: &Options, out: &mut impl Write, notes: &mut impl Write) -> Result<(), Failure> {
    let reader = options.reading.reader().map_err(Failure::Input)?;
    let level = reader.load(&options.file).map_err(|error| match error {
        LevelError::Io { .. } => Failure::Input(error.to_string()),
        _ => Failure::in_file(&options.file, reading::explain_error(&error)),
    })?;
    for note in level.notes() {
        writeln!(notes, "note: {}", reading::explain_note(note)).ok();
    }
    let level = level.with_obstacles_painted();
    (options.movement(level.field(None)).check_board(level.board()))
        .map_err(|error| Failure::in_file(&options.file, error))?;
    let storey = storey(level.board(), options.storey).map_err(Failure::Input)?;
    match &options.scen {
        Some(path) => run_scenario(level, &storey, path, options, out),
        None => routes::run(&level, &storey, options, out),
    }
}

/// The storey that has `index` others below it, as a board of its own whose tiles are the same.
fn storey(board: &Board, index: u32) -> Result<Board, String> {
    let last = board.storeys().len() - 1;
    let number = board.storeys().nth(index as usize);
    let number = number
        .ok_or_else(|| format!("--storey {index} is not on the board, whose last is {last}"))?;
    let mut storey = board.clone();
    storey.set_storeys(number..number + 1, Terrain::VOID).map_err(|error| error.to_string())?;
    Ok(storey)
}

fn run_scenario(
    level: Level,
    storey: &Board,
    path: &Path,
    options: &Options,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let problems = scenario::load(path, storey).map_err(|cause| Failure::in_file(path, cause))?;
    let movement = options.movement(level.field(None));
    if let (Some(agents), Some(turns)) = (options.crowd, options.turns) {
        let problems = problems.get(..agents.get()).ok_or_else(|| {
            let found = problems.len();
            Failure::in_file(
                path,
                format!("--crowd asks for {agents} problems, but it has {found}"),
            )
        })?;
        return Ok(crowd::run(level.into_board(), movement, problems, turns, out)?);
    }
    let mut pathfinder = Pathfinder::new(movement);
    for problem in problems {
        let distance = pathfinder.distance(level.board(), problem.start, problem.goal);
        writeln!(out, "{}", distance_text(distance))?;
    }
    Ok(())
}

const UNREACHABLE: &str = "unreachable";

fn distance_text(distance: Option<Distance>) -> String {
    distance.map_or_else(|| UNREACHABLE.into(), |distance| distance.to_string())
}
