//! Distances, routes and fields for the starts and goals of a level.

use std::{collections::BTreeMap, io::Write};

use bevy::prelude::*;
use bevy_gridflow::{
    board::RowColumn,
    level::{Level, LevelField, LevelStart},
    prelude::*,
};

use super::{Failure, Options, UNREACHABLE, distance_text};

pub fn run(
    level: &Level,
    storey: &Board,
    options: &Options,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let board = level.board();
    let from = tiles(storey, "--from", &options.from)?;
    let to = tiles(storey, "--to", &options.to)?;
    let lacks = |what, option| {
        Failure::in_file(
            &options.file,
            format!("it has no {what}: give one with {option} ROW,COLUMN"),
        )
    };

    let mut starts = level.starts().to_vec();
    starts.sort_by_key(|start| (start.tile().storey(), board.row_column(start.tile())));
    if !from.is_empty() {
        starts = from.into_iter().map(LevelStart::new).collect();
    }
    if starts.is_empty() && !options.field {
        return Err(lacks("start", "--from"));
    }
    let needs_main_field = options.field || !options.from.is_empty();
    if to.is_empty()
        && !level.goals().iter().any(|goal| !needs_main_field || goal.field().is_none())
    {
        return Err(lacks(
            if level.goals().is_empty() { "goal" } else { "goal in its main field" },
            "--to",
        ));
    }
    if options.field {
        return Ok(write!(out, "{}", flood(level, None, &to, options).display(storey))?);
    }

    // A field at a time, since each may be as large as the board.
    let mut followers = BTreeMap::<_, Vec<_>>::new();
    for (index, start) in starts.iter().enumerate() {
        followers.entry(start.field()).or_default().push(index);
    }
    let mut distances = vec![None; starts.len()];
    let mut routes = vec![None; starts.len()];
    for (name, indexes) in followers {
        let field = flood(level, name, &to, options);
        for index in indexes {
            let tile = starts[index].tile();
            distances[index] = field.distance(tile);
            routes[index] = options.path.then(|| field.route(board, tile)).flatten();
        }
    }

    if !options.path {
        return Ok(distances
            .into_iter()
            .try_for_each(|each| writeln!(out, "{}", distance_text(each)))?);
    }
    for (index, route) in routes.iter().enumerate() {
        let gap = if index == 0 { "" } else { "\n" };
        match route {
            Some(route) => write!(out, "{gap}{}", route.display(storey))?,
            None => writeln!(out, "{gap}{UNREACHABLE}")?,
        }
    }
    Ok(())
}

/// The level's field called `name`, leading to `to` if that has tiles, and else to its own goals.
fn flood(level: &Level, name: Option<&str>, to: &[IVec2], options: &Options) -> Field {
    let settings = level.field(name);
    let mut field = Field::new(options.movement(settings));
    field.set_max_distance(settings.and_then(LevelField::max_distance));
    if to.is_empty() {
        let goals = level.goals().iter().filter(|goal| goal.field() == name);
        field.set_goals(goals.map(|goal| goal.goal().at(goal.tile())));
    } else {
        field.set_goals(to.iter().copied());
    }
    field.update(level.board());
    field
}

fn tiles(board: &Board, option: &str, positions: &[RowColumn]) -> Result<Vec<IVec2>, Failure> {
    let tile = |&position: &RowColumn| {
        board.tile_at(position).ok_or_else(|| {
            Failure::Input(format!(
                "{option} {},{} is off the board, which has {} rows and {} columns",
                position.row,
                position.column,
                board.height(),
                board.width(),
            ))
        })
    };
    positions.iter().map(tile).collect()
}
