//! Reading, writing and generating levels.

mod adapting;
mod disk;
mod encodings;
mod fuzzing;
mod generators;
mod native;
mod oversized;
mod refusals;
mod shipped;
mod text;

use std::path::PathBuf;

use crate::support::in_repository;
use bevy_gridflow::level::{Level, LevelError};
use proptest::test_runner::{Config, RngSeed};

/// The board that most samples hold, in one form or another.
const CELLAR: &str = "..#...\n.##.#.\n....#.\n#.#...\n";

fn files_in(folder: &str) -> Vec<PathBuf> {
    let entries = in_repository(folder).read_dir().expect("the folder is in the repository");
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    files.sort();
    files
}

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, line: usize, column: usize, cause: &str) {
    let text = String::from_utf8_lossy(file.as_ref());
    let result = Level::from_bytes(file.as_ref()).map(|level| level.board().to_string());
    let message = result.as_ref().map_or_else(LevelError::to_string, Clone::clone);
    assert!(
        message.starts_with(&format!("line {line}, column {column}: ")) && message.contains(cause),
        "{text:.400}\ngave\n{message:.400}",
    );
}
