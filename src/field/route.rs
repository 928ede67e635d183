use std::fmt;

use bevy::{platform::collections::HashSet, prelude::*};

use serde::{Deserialize, Serialize};

use super::{Distance, distance::Units};
use crate::board::{Board, storey::coordinates};

/// The tiles from a start to an end, both included, one turn apart.
///
/// It prints as `(0, 0) → (1, 0)`. [`Self::display`] draws it on its board.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(try_from = "StoredRoute", into = "StoredRoute")]
#[type_path = "bevy_gridflow::field::route"]
pub struct Route {
    /// Never empty.
    tiles: Vec<IVec2>,
    length: Distance,
}

impl Route {
    pub(crate) fn new(tiles: Vec<IVec2>, length: Distance) -> Self {
        Self { tiles, length }
    }

    /// Its tiles, from the start to the end. There is at least one.
    pub fn tiles(&self) -> &[IVec2] {
        &self.tiles
    }

    /// The first tile.
    pub fn start(&self) -> IVec2 {
        self.tiles[0]
    }

    /// The last tile.
    pub fn end(&self) -> IVec2 {
        self.tiles[self.steps()]
    }

    /// How many steps it has, which is how many turns it takes at a tile a turn.
    pub fn steps(&self) -> usize {
        self.tiles.len() - 1
    }

    /// What its steps cost together. A goal's bias is no part of that.
    pub fn distance(&self) -> Distance {
        self.length
    }

    /// This route and then `next`. `None` unless `next` starts where this ends.
    pub fn then(mut self, next: &Self) -> Option<Self> {
        let joins = self.end() == next.start();
        self.tiles.extend(&next.tiles[1..]);
        joins.then(|| Self::new(self.tiles, self.length + next.length))
    }

    /// Prints `board` with the route on it: `S` at the start, `E` at the end and `X` between.
    pub fn display(&self, board: &Board) -> impl fmt::Display {
        let tiles: HashSet<_> = self.tiles.iter().collect();
        fmt::from_fn(move |out| {
            board.write_marked(out, |tile| match tile {
                _ if tile == self.start() => Some('S'),
                _ if tile == self.end() => Some('E'),
                _ => tiles.contains(&tile).then_some('X'),
            })
        })
    }
}

#[derive(Serialize, Deserialize)]
struct StoredRoute {
    tiles: Vec<[i32; 2]>,
    /// In 169ths of a tile.
    length: Units,
}

impl From<Route> for StoredRoute {
    fn from(route: Route) -> Self {
        Self { tiles: route.tiles.into_iter().map(Into::into).collect(), length: route.length.0 }
    }
}

impl TryFrom<StoredRoute> for Route {
    type Error = &'static str;

    fn try_from(StoredRoute { tiles, length }: StoredRoute) -> Result<Self, Self::Error> {
        let tiles: Vec<_> = tiles.into_iter().map(Into::into).collect();
        if tiles.is_empty() {
            Err("a route has no tiles")
        } else {
            Ok(Self::new(tiles, Distance(length)))
        }
    }
}

impl fmt::Display for Route {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (index, tile) in self.tiles.iter().enumerate() {
            let arrow = if index == 0 { "" } else { " → " };
            write!(out, "{arrow}{}", coordinates(*tile))?;
        }
        Ok(())
    }
}
