//! Settling what the symbols of a text level mean, from which others it has.

use bevy::{platform::collections::HashSet, prelude::*};

use super::{census::CellKind, sheet::Sheet, symbols::Symbol};
use crate::{
    board::{Board, Obstacle, Terrain},
    field::Goal,
    level::{Level, LevelGoal, LevelObstacle, LevelStart, error::TextError},
};

/// What the file as a whole makes of the symbols that could be read in two ways.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    is_boolean: bool,
    /// Whether 0 and 1 are floor and wall.
    pub(super) has_bits: bool,
    blank: Symbol,
}

impl Dialect {
    pub(super) fn of(sheet: &Sheet, kinds: &[CellKind]) -> Self {
        let is_truth = |symbol| matches!(symbol, Symbol::Truth(_) | Symbol::Initial(_));
        // A legend that only confirms what 0 means must not change what 1 means.
        let is_zero = |kind: &CellKind| {
            kind.symbol == Symbol::Number(0)
                || (kind.text == "0" && kind.symbol == Symbol::Terrain(Terrain::FLOOR))
        };
        Self {
            is_boolean: sheet.symbols().all(is_truth),
            has_bits: kinds.iter().any(is_zero),
            blank: sheet.legend.character(' '),
        }
    }

    pub(super) fn resolve(self, symbol: Symbol) -> Symbol {
        let wall_if = |wall: bool| Symbol::Terrain(wall.into());
        match symbol {
            Symbol::Blank => self.blank,
            Symbol::Truth(wall) => wall_if(wall),
            Symbol::Initial(wall) if self.is_boolean => wall_if(wall),
            Symbol::Initial(_) => Symbol::Goal,
            Symbol::Number(bit @ (0 | 1)) if self.has_bits => wall_if(bit == 1),
            Symbol::Number(cost) => Symbol::Terrain(Terrain::rough(cost as u8)),
            other => other,
        }
    }
}

pub(super) fn to_level<'a>(sheet: &Sheet<'a>, dialect: Dialect) -> Result<Level, TextError<'a>> {
    if !dialect.is_boolean {
        refuse_initials_as_ground(sheet)?;
    }
    if let Some(cell) = sheet.find(|symbol| matches!(symbol, Symbol::Number(10..))) {
        return Err(TextError::about_cell(cell, "is no cost, as those are from 1 to 9"));
    }

    let (width, height) = (sheet.rows[0].symbols.len(), sheet.rows.len());
    let symbol_at = |tile: IVec2| {
        dialect.resolve(sheet.rows[height - 1 - tile.y as usize].symbols[tile.x as usize])
    };
    let board = Board::from_fn(width as u32, height as u32, |tile| match symbol_at(tile) {
        Symbol::Terrain(terrain) => terrain,
        _ => Terrain::FLOOR,
    });

    let [mut starts, mut goals, mut route, mut obstacles] = [const { Vec::new() }; 4];
    for (row, y) in sheet.rows.iter().zip((0..height as i32).rev()) {
        for (column, &symbol) in row.symbols.iter().enumerate() {
            let tiles = match dialect.resolve(symbol) {
                Symbol::Start => &mut starts,
                Symbol::Goal => &mut goals,
                Symbol::Route => &mut route,
                Symbol::Obstacle(_) => &mut obstacles,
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
        return Err(TextError::about_cell(cell, "could be a wall or part of a route"));
    }
    let obstacle = |tile| match symbol_at(tile) {
        Symbol::Obstacle(terrain) => {
            Some(LevelObstacle::new(tile, Obstacle::default().with_terrain(terrain)))
        }
        _ => None,
    };
    Ok(Level {
        starts: starts.into_iter().map(LevelStart::new).collect(),
        goals: goals.into_iter().map(|tile| LevelGoal::new(tile, Goal::default())).collect(),
        obstacles: obstacles.into_iter().filter_map(obstacle).collect(),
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
    let (true, Some(other)) = (is_ground, sheet.find(|symbol| !is_initial(symbol))) else {
        return Ok(());
    };
    let cause = "with this in the file, t and f would be goals: for booleans, write true and false, \
                 or give a legend";
    Err(TextError::new(other, cause).settled_by(sheet.find(is_initial)))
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
