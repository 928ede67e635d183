//! What is left of the route that an agent is on.

use std::hash::{Hash, Hasher};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    board::grid::Cell,
    field::{
        Distance, Route,
        distance::{STRAIGHT, Units},
        explorer::Explorer,
        ground::Ground,
    },
};

/// With no tiles, there is no route.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) struct Itinerary {
    /// From the end back to the agent's tile, so that a step is a pop.
    tiles: Vec<IVec2>,
    /// For each of them, the distance to the end. A saved game lacks it until it is priced.
    left: Vec<Units>,
    length: Units,
}

/// How an itinerary fares on ground that may have changed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Price {
    Same,
    Changed,
    /// A step can no longer be taken. The itinerary is now empty.
    Cut,
}

impl Itinerary {
    /// It is empty unless `tiles` can be walked in this order.
    pub(crate) fn new(ground: &Ground, tiles: impl DoubleEndedIterator<Item = IVec2>) -> Self {
        let mut itinerary = Self { tiles: tiles.rev().collect(), ..default() };
        itinerary.price(ground);
        itinerary
    }

    /// One over `tiles` that the ground has no say in, on which every step costs a tile.
    pub(crate) fn unchecked(mut tiles: Vec<IVec2>) -> Self {
        tiles.reverse();
        let left: Vec<_> = (0..tiles.len() as Units).map(|steps| steps * STRAIGHT).collect();
        Self { tiles, length: left.last().copied().unwrap_or(0), left }
    }

    /// The way to `end` that `explorer` found.
    pub(crate) fn traced(ground: &Ground, explorer: &Explorer, end: Cell) -> Self {
        Self::new(
            ground,
            explorer.way_back(end).into_iter().rev().map(|cell| ground.grid.tile(cell)),
        )
    }

    pub(crate) fn of(ground: &Ground, route: Option<Route>) -> Self {
        Self::new(ground, route.as_ref().map_or(&[][..], Route::tiles).iter().copied())
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    fn is_priced(&self) -> bool {
        self.left.len() == self.tiles.len()
    }

    #[inline]
    pub(crate) fn steps(&self) -> usize {
        self.tiles.len().saturating_sub(1)
    }

    pub(crate) fn length(&self) -> Units {
        self.length
    }

    /// From the agent's own.
    #[inline]
    pub(crate) fn tiles(
        &self,
    ) -> impl DoubleEndedIterator<Item = IVec2> + ExactSizeIterator + Clone {
        self.tiles.iter().rev().copied()
    }

    /// The tile that is `steps` on from the agent's.
    #[inline]
    pub(crate) fn tile(&self, steps: usize) -> Option<IVec2> {
        self.tiles().nth(steps)
    }

    /// The distance to the end from that tile.
    #[inline]
    pub(crate) fn left(&self, steps: usize) -> Option<Units> {
        self.left.iter().rev().nth(steps).copied()
    }

    /// `None` if it is empty.
    pub(crate) fn to_route(&self) -> Option<Route> {
        (!self.is_empty()).then(|| Route::new(self.tiles().collect(), Distance(self.length)))
    }

    /// Follows the agent to `tile`, and returns `false` if that is neither this tile nor the next.
    #[inline]
    pub(crate) fn advance_to(&mut self, tile: IVec2) -> bool {
        if self.tile(1) == Some(tile) {
            self.skip(1);
        }
        self.tile(0) == Some(tile)
    }

    fn skip(&mut self, steps: usize) {
        self.tiles.truncate(self.tiles.len() - steps);
        self.left.truncate(self.tiles.len());
        self.length = self.left.last().copied().unwrap_or(0);
    }

    /// Replaces the first `steps` with `way`, whose tiles each come with their distance to the end.
    pub(super) fn rejoin(
        &mut self,
        steps: usize,
        way: impl DoubleEndedIterator<Item = (IVec2, Units)>,
    ) {
        self.skip(steps);
        for (tile, left) in way.rev() {
            self.tiles.push(tile);
            self.left.push(left);
            self.length = left;
        }
    }

    /// Works out its distances anew.
    pub(crate) fn price(&mut self, ground: &Ground) -> Price {
        let cell = |&tile: &IVec2| ground.grid.cell(tile);
        self.left.clear();
        self.left.reserve_exact(self.tiles.len());
        self.left.extend(
            self.tiles.first().and_then(cell).filter(|&end| ground.is_passable(end)).map(|_| 0),
        );
        for [to, from] in self.tiles.array_windows() {
            let cost = cell(from).zip(cell(to)).and_then(|(from, to)| ground.step_cost(from, to));
            let Some((cost, left)) = cost.zip(self.left.last()) else { break };
            self.left.push(left + cost);
        }
        if !self.is_priced() {
            *self = default();
            return Price::Cut;
        }
        let length = self.left.last().copied().unwrap_or(0);
        if std::mem::replace(&mut self.length, length) == length {
            Price::Same
        } else {
            Price::Changed
        }
    }
}

impl PartialEq for Itinerary {
    fn eq(&self, other: &Self) -> bool {
        self.tiles == other.tiles && self.length == other.length
    }
}

impl Eq for Itinerary {}

impl Hash for Itinerary {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.tiles.hash(state);
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    tiles: Vec<[i32; 2]>,
    length: Units,
}

impl From<Itinerary> for Stored {
    fn from(itinerary: Itinerary) -> Self {
        Self { tiles: itinerary.tiles().map(Into::into).collect(), length: itinerary.length }
    }
}

impl From<Stored> for Itinerary {
    fn from(Stored { tiles, length }: Stored) -> Self {
        Self { tiles: tiles.into_iter().rev().map(Into::into).collect(), left: Vec::new(), length }
    }
}
