//! Reading, writing and generating levels.

mod adapting;
mod conventions;
mod disk;
mod encodings;
mod fuzzing;
mod generators;
mod geometry;
mod guesses;
mod images;
mod ldtk;
mod native;
mod oversized;
mod refusals;
mod shipped;
mod text;
mod tiled;
mod tiled_limits;
mod tiled_shapes;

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

/// The board's rows, with a space between them.
fn rows(level: &Level) -> String {
    level.board().to_string().trim().replace('\n', " ")
}

fn notes(level: &Level) -> String {
    level.notes().iter().map(|note| format!("{note}\n")).collect()
}

#[track_caller]
fn assert_fails(result: Result<Level, LevelError>, cause: &str) {
    let message = result.map_or_else(|error| error.to_string(), |level| rows(&level));
    assert!(message.contains(cause), "{message:.600}\nlacks {cause}");
}

/// Every cut-off start of `bytes` is refused, and no seeded damage to it makes `read` panic.
fn assert_survives_damage(
    bytes: &[u8],
    needed: usize,
    read: impl Fn(&[u8]) -> Result<Level, LevelError>,
) {
    const NUMBERS: [&str; 10] =
        ["0", "-1", "1", "9999", "65535", "2147483647", "-2147483648", "4294967295", "1e38", "NaN"];
    assert!(read(bytes).is_ok());
    for length in (0..needed).step_by(needed / 200 + 1).chain([needed - 1]) {
        assert!(read(&bytes[..length]).is_err(), "{length} bytes were read");
    }
    let mut random = fastrand::Rng::with_seed(bytes.len() as u64);
    let cases = std::env::var("GRIDFLOW_MUTATIONS").map_or(300, |count| count.parse().unwrap());
    for _ in 0..cases {
        let mut damaged = bytes.to_vec();
        for _ in 0..random.usize(1..4) {
            let start = random.usize(..damaged.len());
            let digits =
                damaged[start..].iter().position(u8::is_ascii_digit).map(|gap| start + gap);
            match (random.u8(..4), digits) {
                (0, _) => damaged[start] = random.u8(..),
                (1, _) | (_, None) => {
                    drop(damaged.drain(start..damaged.len().min(start + random.usize(..9))))
                }
                (_, Some(first)) => {
                    let length =
                        damaged[first..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                    damaged.splice(
                        first..first + length,
                        NUMBERS[random.usize(..NUMBERS.len())].bytes(),
                    );
                }
            }
        }
        match read(&damaged) {
            Ok(level) => {
                assert_eq!(Level::parse(&level.to_ron().unwrap()), Ok(level))
            }
            Err(error) => assert!((1..2000).contains(&error.to_string().len()), "{error}"),
        }
    }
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
