//! Reading Moving AI maps, and what the measurements want of any map.

use std::{error::Error, fs, path::Path};

use bevy::prelude::*;
use bevy_gridflow::{level::Level, prelude::*};

use crate::support::Map;

#[path = "../../../examples/solve/scenario.rs"]
mod scenario;

pub fn read(dir: &Path) -> Result<Vec<Map>, Box<dyn Error>> {
    let mut maps = Vec::new();
    for entry in fs::read_dir(dir).map_err(|error| format!("{}: {error}", dir.display()))? {
        let path = entry?.path();
        let scenario = path.with_extension("map.scen");
        if path.extension().is_some_and(|extension| extension == "map") && scenario.exists() {
            maps.push(read_one(&path, &scenario)?);
        }
    }
    if maps.is_empty() {
        return Err(format!("{} has no NAME.map with a NAME.map.scen", dir.display()).into());
    }
    maps.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(maps)
}

fn read_one(path: &Path, scenario: &Path) -> Result<Map, Box<dyn Error>> {
    let board = Level::load(path)?.into_board();
    let problems = scenario::load(scenario, &board)
        .map_err(|cause| format!("{}: {cause}", scenario.display()))?;
    let problems: Vec<_> = problems.iter().map(|problem| [problem.start, problem.goal]).collect();
    if problems.is_empty() {
        return Err(format!("{} has no problems", scenario.display()).into());
    }
    Ok(Map { name: path.file_stem().unwrap_or_default().to_string_lossy().into(), board, problems })
}

/// The tiles of the largest part of `board` that four-way steps join, by a sample of twenty tiles.
pub fn largest_region(board: &Board) -> Vec<IVec2> {
    let floor = || board.tiles().filter(|&tile| board.terrain(tile) == Some(Terrain::FLOOR));
    let region = |tile| {
        let mut field = Field::default();
        field.set_goals([tile]);
        field.update(board);
        floor().filter(|&tile| field.distance(tile).is_some()).collect::<Vec<_>>()
    };
    floor().step_by(floor().count() / 20 + 1).map(region).max_by_key(Vec::len).unwrap_or_default()
}

impl Map {
    /// The start of the problem whose goal is [`Self::goal`].
    pub fn start(&self) -> IVec2 {
        self.problems[self.problems.len() - 1][0]
    }

    pub fn field(&self, movement: Movement) -> Field {
        let mut field = Field::new(movement);
        field.set_goals([self.goal()]);
        field.update(&self.board);
        field
    }

    /// The tiles with a route to the goal, but for the goal itself, in a seeded random order.
    pub fn reachable(&self) -> Vec<IVec2> {
        let field = self.field(Movement::four_way());
        let mut tiles: Vec<_> = self
            .board
            .tiles()
            .filter(|&tile| field.distance(tile) > Some(Distance::ZERO))
            .collect();
        fastrand::Rng::with_seed(1).shuffle(&mut tiles);
        tiles
    }
}
