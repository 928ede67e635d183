//! A field as it would be after an edit that has not been made.

use std::{fmt, sync::Arc};

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    Distance, Field, Route,
    distance::Units,
    flood::{self, Bounds},
    goals::Goals,
    ground::Ground,
    guide::FieldGuide,
    repair::Repair,
    scratch::Scratch,
    store::{Distances, DistancesMut, Store},
};
use crate::board::{
    Board, Fence, Obstacle,
    fence::Fences,
    grid::Cell,
    overlay::{self, Overlay},
};

/// Obstacles and fences that are yet to be built, for [`Field::preview_blueprint`].
///
/// ```
/// # use bevy::prelude::*;
/// use bevy_gridflow::{board::Fence, field::Blueprint, prelude::*};
/// let board = Board::new(5, 2);
/// let mut field = Field::default();
/// field.set_goals([IVec2::new(4, 0)]);
/// field.update(&board);
///
/// let plan = Blueprint::default()
///     .with_obstacle(Obstacle::default(), IVec2::new(2, 0))
///     .with_fence(Fence::two_way(IVec2::new(2, 1), IVec2::new(3, 1)));
/// assert!(field.preview_blueprint(&board, &plan).cuts_off(IVec2::ZERO));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Blueprint {
    obstacles: Vec<(Obstacle, IVec2)>,
    fences: Vec<Fence>,
}

impl Blueprint {
    /// Adds `obstacle`, standing at `tile`. Where two overlap, the later wins.
    #[must_use]
    pub fn with_obstacle(mut self, obstacle: Obstacle, tile: IVec2) -> Self {
        self.obstacles.push((obstacle, tile));
        self
    }

    /// Adds `fence`. One that the board would refuse changes nothing.
    #[must_use]
    pub fn with_fence(mut self, fence: Fence) -> Self {
        self.fences.push(fence);
        self
    }
}

/// What a [`Field`] would say with more obstacles or fences on the board. [`Field::preview`] and its like
/// make it.
///
/// It allows for what was placed since the field's last update. For a flee field, which has no routes to
/// lose, it shows no change.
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
    board: &'a Board,
    built: Built,
    /// The field on the board as it is, and as it would be.
    before: Outcome<'a>,
    after: Outcome<'a>,
}

/// How a blueprint changes the ground.
#[derive(Default)]
struct Built {
    covers: Option<Arc<Overlay>>,
    /// The board's too, if it has any to add.
    fences: Option<Box<Fences>>,
    tiles: Vec<Cell>,
}

struct Outcome<'a> {
    distances: Amended<'a>,
    /// Those of the changed ground, if they may differ from the field's.
    goals: Option<Box<Goals>>,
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

impl Built {
    fn of(blueprint: &Blueprint, field: &Field, board: &Board) -> Self {
        let grid = board.grid();
        let mut built = Self::default();

        let mut covers = Overlay::default();
        for &(obstacle, tile) in &blueprint.obstacles {
            let is_laid_on = |&tile: &IVec2| {
                !obstacle.is_only_on_passable()
                    || board.terrain(tile).is_some_and(|under| field.movement.can_enter(under))
            };
            for cell in grid
                .tiles_in(obstacle.area(tile))
                .filter(is_laid_on)
                .map(|tile| grid.cell_within(tile))
            {
                covers.set(cell, overlay::cover(obstacle.terrain()));
                built.tiles.push(cell);
            }
        }
        built.covers = covers.has_covers().then(|| Arc::new(covers));

        for &fence in &blueprint.fences {
            let fences = built.fences.get_or_insert_with(|| Box::new(board.fence_table().clone()));
            board.add_fence_to(fences, fence);
            built.tiles.extend(
                [fence.start(), fence.end()].into_iter().filter_map(|tile| grid.cell(tile)),
            );
        }
        built
    }

    fn on<'a>(&'a self, ground: Ground<'a>) -> Ground<'a> {
        let ground = ground.with_view(self.covers.as_ref());
        self.fences.as_ref().map_or(ground, |fences| ground.with_fences(fences))
    }
}

impl<'a> Outcome<'a> {
    fn of(field: &'a Field, board: &Board, built: &Built) -> Self {
        let state = &field.state;
        let mut distances =
            Amended::Repaired { original: &state.distances, changes: HashMap::new() };
        if state.is_flight() && state.grid == board.grid() {
            return Self { distances, goals: None };
        }

        let now = field.ground(board);
        let ground = &built.on(now);
        let limit = field.limit();
        Scratch::with(|scratch| {
            let stamp = state.stamp(&field.movement, limit);
            let is_known = stamp.is_some_and(|stamp| now.changes_since(stamp, &mut scratch.edited));
            scratch.edited.extend(&built.tiles);

            let goals = &state.goals;
            let goals_hold = !goals.pending && (!goals.any_ranged() || scratch.edited.is_empty());
            let repair =
                Repair { ground, goals, flight: None, limit, budget: state.repair_budget() };
            if is_known && goals_hold && repair.run(&mut distances, scratch, &mut |_| {}).is_ok() {
                return Self { distances, goals: None };
            }

            let goals = Box::new(Goals::on(ground, goals.list()));
            let mut store = Store::default();
            flood::flood(ground, &Bounds::new(ground, &goals, None, limit), &mut store, scratch);
            Self { distances: Amended::Flooded(store), goals: Some(goals) }
        })
    }
}

impl<'a> Preview<'a> {
    pub(super) fn new(field: &'a Field, board: &'a Board, blueprint: &Blueprint) -> Self {
        let built = if field.is_flight() { default() } else { Built::of(blueprint, field, board) };
        let before = Outcome::of(field, board, &default());
        Self { field, board, before, after: Outcome::of(field, board, &built), built }
    }

    fn read(&self, outcome: &Outcome, tile: IVec2) -> Option<Distance> {
        Distance::known(outcome.distances.get(self.board.grid().cell(tile)?))
    }

    /// The distance that `tile` would have.
    pub fn distance(&self, tile: IVec2) -> Option<Distance> {
        self.read(&self.after, tile)
    }

    /// The route that an agent on `tile` would walk.
    pub fn route(&self, tile: IVec2) -> Option<Route> {
        let guide = FieldGuide {
            ground: self.built.on(self.field.ground(self.board)),
            distances: &self.after.distances,
            goals: self.after.goals.as_deref().unwrap_or(&self.field.state.goals),
            limit: self.field.limit(),
            is_flight: self.field.is_flight(),
            uniform: None,
        };
        guide.route(tile)
    }

    /// Whether `tile` has a route now and would have none. A tile under a new wall would have none.
    pub fn cuts_off(&self, tile: IVec2) -> bool {
        self.read(&self.before, tile).is_some() && self.distance(tile).is_none()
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
