//! What the tests share.

pub mod game;
pub mod geometry;
pub mod memory;
pub mod mix;
pub mod moves;
pub mod oracle;
pub mod plain;
pub mod random;
pub mod referee;
pub mod scene;
pub mod snapshot;

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

/// The manifest for another Bevy lies some folders below the root.
pub fn in_repository(path: &str) -> PathBuf {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    folders.find(|folder| folder.join("assets").is_dir()).unwrap().join(path)
}

pub fn board(text: &str) -> Board {
    let terrain = |symbol: char| match symbol.to_digit(10) {
        Some(cost) => Terrain::rough(cost as u8),
        None => Terrain::from(symbol == '#'),
    };
    let rows: Vec<Vec<_>> =
        text.split_whitespace().map(|row| row.chars().map(terrain).collect()).collect();
    Board::from_rows(&rows).unwrap()
}

pub fn field_to(board: &Board, movement: Movement, goals: &[IVec2]) -> Field {
    let mut field = Field::new(movement);
    field.set_goals(goals.iter().copied());
    field.update(board);
    field
}

pub const fn at(x: i32, y: i32) -> IVec2 {
    IVec2::new(x, y)
}

pub const fn tiles(count: i32) -> Option<Distance> {
    Some(Distance::from_tiles(count))
}
