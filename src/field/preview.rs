//! A field as it would be after an edit that has not been made.

use std::fmt;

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
use crate::board::{Board, Fence, Terrain, fence::Fences, grid::Cell};

/// What a [`Field`] would say with one more obstacle or fence on the board. [`Field::preview`] and
/// [`Field::preview_fence`] make it.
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
    /// The field's own, over the ground without the edit.
    guide: Option<FieldGuide<'a>>,
    /// The tiles that the edit touches.
    area: IRect,
    edit: Edit,
    distances: Amended<'a>,
    /// Those of the edited board, if they may differ from the field's.
    goals: Option<Box<Goals>>,
}

/// How the ground differs from the field's.
enum Edit {
    None,
    Cover(Terrain),
    /// One more fence, and all of the board's with it.
    Fence(Fence, Box<Fences>),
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
    pub(super) fn of_cover(
        field: &'a Field,
        board: &'a Board,
        area: IRect,
        cover: Terrain,
    ) -> Self {
        Self::new(field, board, area, Edit::Cover(cover))
    }

    pub(super) fn of_fence(field: &'a Field, board: &'a Board, fence: Fence) -> Self {
        let (area, fences) =
            (IRect::from_corners(fence.start(), fence.end()), board.fences_with(fence));
        match fences {
            Some(fences) => Self::new(field, board, area, Edit::Fence(fence, Box::new(fences))),
            None => Self::new(
                field,
                board,
                IRect::from_corners(fence.start(), fence.start()),
                Edit::None,
            ),
        }
    }

    fn new(field: &'a Field, board: &'a Board, area: IRect, edit: Edit) -> Self {
        let unchanged =
            || Amended::Repaired { original: &field.state.distances, changes: HashMap::new() };
        let edit = if field.state.is_flight() { Edit::None } else { edit };
        let mut preview = Self {
            field,
            guide: field.guide(board),
            area,
            edit,
            distances: unchanged(),
            goals: None,
        };
        let mut distances = unchanged();
        let mut new_goals = None;
        if let Some(guide) = preview.guide.as_ref().filter(|_| !field.state.is_flight()) {
            let (ground, goals, limit) =
                (&preview.edited(guide.ground), guide.goals, field.limit());
            Scratch::with(|scratch| {
                let (grid, budget) = (ground.grid, field.state.repair_budget());
                scratch.edited.extend(grid.tiles_in(area).map(|tile| grid.cell_within(tile)));
                let repair = Repair { ground, goals, flight: None, limit, budget };
                if goals.any_ranged() || repair.run(&mut distances, scratch, &mut |_| {}).is_err() {
                    // The fast kernels and lines of sight read the board's own cells.
                    let board = preview.edited_copy(board);
                    let ground = field.ground(&board);
                    let goals = new_goals.insert(Box::new(Goals::on(&ground, goals.list())));
                    let mut store = Store::default();
                    flood::flood(
                        &ground,
                        &Bounds::new(&ground, goals, None, limit),
                        &mut store,
                        scratch,
                    );
                    distances = Amended::Flooded(store);
                }
            });
        }
        preview.distances = distances;
        preview.goals = new_goals;
        preview
    }

    fn edited<'b>(&'b self, ground: Ground<'b>) -> Ground<'b> {
        match &self.edit {
            Edit::None => ground,
            &Edit::Cover(terrain) => ground.with_patch(self.area, terrain),
            Edit::Fence(_, fences) => ground.with_fences(fences),
        }
    }

    fn edited_copy(&self, board: &Board) -> Board {
        let mut copy = board.clone();
        match self.edit {
            Edit::None => {}
            Edit::Cover(terrain) => {
                board.grid().tiles_in(self.area).for_each(|tile| copy.cover(tile, Some(terrain)))
            }
            Edit::Fence(fence, _) => _ = copy.add_fence(fence),
        }
        copy
    }

    /// The distance that `tile` would have.
    pub fn distance(&self, tile: IVec2) -> Option<Distance> {
        Distance::known(self.distances.get(self.guide.as_ref()?.ground.grid.cell(tile)?))
    }

    /// The route that an agent on `tile` would walk.
    pub fn route(&self, tile: IVec2) -> Option<Route> {
        self.distance(tile)?;
        let FieldGuide { ground, goals, limit, is_flight, .. } = *self.guide.as_ref()?;
        let ground = self.edited(ground);
        let goals = self.goals.as_deref().unwrap_or(goals);
        FieldGuide { ground, goals, limit, is_flight, distances: &self.distances, uniform: None }
            .route(tile)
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
