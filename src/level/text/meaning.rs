//! Settling what the symbols of a text level mean, from which others it has.

use bevy::{platform::collections::HashSet, prelude::*};

use super::sheet::Sheet;
use crate::{
    board::{Board, Terrain},
    field::Goal,
    level::{Level, LevelGoal, LevelStart, error::TextError, legend::Symbol},
};

pub(super) fn to_level<'a>(sheet: &Sheet<'a>, inverted: bool) -> Result<Level, TextError<'a>> {
    let is_truth = |symbol| matches!(symbol, Symbol::Truth(_) | Symbol::Initial(_));
    let is_boolean = sheet.symbols().all(is_truth);
    let is_binary = sheet.symbols().any(|symbol| symbol == Symbol::Number(0));
    if !is_boolean {
        refuse_initials_as_ground(sheet)?;
    }
    if let Some(cell) = sheet.find(|symbol| matches!(symbol, Symbol::Number(10..))) {
        return Err(TextError::new(cell, "a cost in a text level is from 1 to 9"));
    }

    let blank = sheet.legend.character(' ');
    let resolve = |symbol| match symbol {
        Symbol::Blank => blank,
        Symbol::Truth(wall) => Symbol::Terrain((wall != inverted).into()),
        Symbol::Initial(wall) if is_boolean => Symbol::Terrain((wall != inverted).into()),
        Symbol::Initial(_) => Symbol::Goal,
        Symbol::Number(bit @ (0 | 1)) if is_binary => {
            Symbol::Terrain(((bit == 1) != inverted).into())
        }
        Symbol::Number(cost) => Symbol::Terrain(Terrain::rough(cost as u8)),
        other => other,
    };
    let (width, height) = (sheet.rows[0].symbols.len(), sheet.rows.len());
    let board = Board::from_fn(width as u32, height as u32, |tile| {
        match resolve(sheet.rows[height - 1 - tile.y as usize].symbols[tile.x as usize]) {
            Symbol::Terrain(terrain) => terrain,
            _ => Terrain::FLOOR,
        }
    });

    let (mut starts, mut goals, mut route) = (Vec::new(), Vec::new(), Vec::new());
    for (row, y) in sheet.rows.iter().zip((0..height as i32).rev()) {
        for (column, &symbol) in row.symbols.iter().enumerate() {
            let tiles = match resolve(symbol) {
                Symbol::Start => &mut starts,
                Symbol::Goal => &mut goals,
                Symbol::Route => &mut route,
                _ => continue,
            };
            if tiles.len() == Level::MAX_ENTRIES {
                let cause = format!("the limit is {} of this symbol", Level::MAX_ENTRIES);
                return Err(TextError::new(sheet.cell(row, column), cause));
            }
            tiles.push(IVec2::new(column as i32, y));
        }
    }
    if !route.is_empty()
        && !is_printed_route(&board, &starts, &goals, &route)
        && let Some(cell) = sheet.find(|symbol| symbol == Symbol::Route)
    {
        return Err(TextError::new(cell, "X could be a wall or part of a route: write # or ."));
    }
    Ok(Level {
        starts: starts.into_iter().map(LevelStart::new).collect(),
        goals: goals.into_iter().map(|tile| LevelGoal::new(tile, Goal::default())).collect(),
        ..Level::new(board)
    })
}

/// Fails on a board made of `t` and `f` with something else in it, which would be all goals.
fn refuse_initials_as_ground<'a>(sheet: &Sheet<'a>) -> Result<(), TextError<'a>> {
    let is_initial = |symbol| matches!(symbol, Symbol::Initial(_));
    let initials = sheet.symbols().filter(|&symbol| is_initial(symbol)).count();
    let is_ground = initials > 2
        && initials * 2 > sheet.symbols().count()
        && sheet.symbols().any(|symbol| symbol == Symbol::Initial(false));
    match sheet.find(|symbol| is_ground && !is_initial(symbol)) {
        Some(cell) => Err(TextError::new(
            cell,
            "with this in the file, t and f would be goals: for booleans, write true and false",
        )),
        None => Ok(()),
    }
}

/// Whether the `X`s are one trail from the only start to the only goal, among walls of another
/// symbol. Many people draw walls with `X`, so nothing less is taken for a route.
fn is_printed_route(board: &Board, starts: &[IVec2], goals: &[IVec2], marks: &[IVec2]) -> bool {
    let (&[start], &[goal]) = (starts, goals) else { return false };
    let mut unvisited: HashSet<_> = marks.iter().copied().collect();
    let mut tile = start;
    // Straight steps first: where a route turns, the tile after next is a diagonal away.
    let straight = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
    let steps = || straight.into_iter().chain(straight.map(|step| step + step.perp()));
    while let Some(step) = steps().find(|&step| unvisited.remove(&(tile + step))) {
        tile += step;
    }
    unvisited.is_empty()
        && steps().any(|step| tile + step == goal)
        && board.terrains_in_use().any(|terrain| terrain == Terrain::WALL)
}
