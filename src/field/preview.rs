//! A field as it would be after an edit that has not been made.

use std::fmt;

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    Distance, Field, Route,
    distance::Units,
    flood::{self, Bounds},
    guide::FieldGuide,
    repair::Repair,
    scratch::Scratch,
    store::{Distances, DistancesMut, Store},
};
use crate::board::{Board, Terrain, grid::Cell};

/// What a [`Field`] would say with one more obstacle on the board. [`Field::preview`] makes it.
///
/// The field should be up to date. For a flee field, which has no routes to lose, it shows no change.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// let board = Board::new(5, 2);
/// let mut field = Field::default();
/// field.set_goals([IVec2::new(4, 0)]);
/// field.update(&board);
///
/// let spawn = IVec2::ZERO;
/// assert!(!field.preview(&board, Obstacle::new(1, 1), IVec2::new(2, 0)).cuts_off(spawn));
/// assert!(field.preview(&board, Obstacle::new(2, 2), IVec2::new(2, 0)).cuts_off(spawn));
/// ```
pub struct Preview<'a> {
    field: &'a Field,
    /// Over the ground with the obstacle on it, but with the field's own distances.
    patched: Option<FieldGuide<'a>>,
    distances: Amended<'a>,
}

/// Distances that differ from a field's in a few cells, or in so many that all were flooded.
enum Amended<'a> {
    Repaired { original: &'a Store, changes: HashMap<Cell, Units> },
    Flooded(Store),
}

impl Distances for Amended<'_> {
    #[inline]
    fn get(&self, cell: Cell) -> Units {
        match self {
            Self::Repaired { original, changes } => {
                changes.get(&cell).copied().unwrap_or_else(|| original.get(cell))
            }
            Self::Flooded(store) => store.get(cell),
        }
    }
}

impl DistancesMut for Amended<'_> {
    #[inline]
    fn set(&mut self, cell: Cell, distance: Units) {
        match self {
            Self::Repaired { changes, .. } => drop(changes.insert(cell, distance)),
            Self::Flooded(store) => store.set(cell, distance),
        }
    }
}

impl<'a> Preview<'a> {
    /// With no `cover`, it is `board` itself that differs from the field's within `footprint`.
    pub(crate) fn new(
        field: &'a Field,
        board: &'a Board,
        footprint: IRect,
        cover: Option<Terrain>,
    ) -> Self {
        let original = &field.state.distances;
        let mut distances = Amended::Repaired { original, changes: HashMap::new() };
        let mut patched = field.guide(board);
        if let Some(guide) = patched.as_mut().filter(|_| !field.state.is_flight()) {
            guide.ground =
                cover.map_or(guide.ground, |cover| guide.ground.with_patch(footprint, cover));
            let (ground, goals, limit) = (&guide.ground, guide.goals, field.limit());
            Scratch::with(|scratch| {
                let grid = ground.grid;
                scratch.edited.extend(grid.tiles_in(footprint).map(|tile| grid.cell_within(tile)));
                let repair = Repair {
                    ground,
                    goals,
                    flight: None,
                    limit,
                    budget: field.state.repair_budget(),
                };
                if repair.run(&mut distances, scratch, |_| {}).is_err() {
                    let (bounds, mut store) =
                        (Bounds::new(ground, goals, None, limit), Store::default());
                    // The fast kernels read the board's own cells, so they are given a copy.
                    let mut board = board.clone();
                    grid.tiles_in(footprint)
                        .filter(|_| cover.is_some())
                        .for_each(|tile| board.cover(tile, cover));
                    let ground = field.ground(&board);
                    flood::flood(&ground, &bounds, &mut store, scratch);
                    distances = Amended::Flooded(store);
                }
            });
        }
        Self { field, patched, distances }
    }

    /// The distance that `tile` would have.
    pub fn distance(&self, tile: IVec2) -> Option<Distance> {
        Distance::known(self.distances.get(self.patched.as_ref()?.ground.grid.cell(tile)?))
    }

    /// The route that an agent on `tile` would walk.
    pub fn route(&self, tile: IVec2) -> Option<Route> {
        self.distance(tile)?;
        self.route_from(self.patched.as_ref()?.ground.grid.cell(tile)?)
    }

    /// From an impassable cell, it starts with the best step off.
    pub(crate) fn route_from(&self, cell: Cell) -> Option<Route> {
        let FieldGuide { ground, goals, limit, is_flight, .. } = *self.patched.as_ref()?;
        FieldGuide { ground, goals, limit, is_flight, distances: &self.distances, uniform: None }
            .route_from(cell)
    }

    /// Whether `tile` has a route now and would have none. A tile under a new wall would have none.
    pub fn cuts_off(&self, tile: IVec2) -> bool {
        self.field.distance(tile).is_some() && self.distance(tile).is_none()
    }

    /// Those of `tiles` that it [cuts off](Self::cuts_off).
    pub fn cut_off_among(
        &self,
        tiles: impl IntoIterator<Item = IVec2>,
    ) -> impl Iterator<Item = IVec2> {
        tiles.into_iter().filter(|&tile| self.cuts_off(tile))
    }
}

impl fmt::Debug for Preview<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Preview").field("field", self.field).finish_non_exhaustive()
    }
}
