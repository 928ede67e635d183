//! Which routes the edits since the last pass can matter to.
//!
//! A tile that closes or gets dearer matters only to routes through or beside it. For one that opens
//! or gets cheaper, one search from it and one to it tell every agent at once whether it gains.

use std::sync::Arc;

use bevy::prelude::*;

use super::course::{Course, Due, Kind};
use crate::{
    board::{Board, Revision, grid::Cell},
    crowd::Itinerary,
    field::{
        Field, Movement,
        distance::{FAR, STRAIGHT, Units},
        flood::Effort,
        ground::Ground,
        search::{self, Direction, Lent},
        store::Distances,
        tolls::Tolls,
    },
    plugin::parallel::map_in_parallel,
};

/// Opened tiles are searched from together if they are in one square of `1 << GROUP_BITS` a side.
const GROUP_BITS: i32 = 2;
/// The two searches for a group take about as long as finding this many routes again.
const ROUTES_PER_GROUP: usize = 8;
/// With more groups than this, every route is checked without a look at where they are.
const MOST_GROUPS: usize = 256;

/// What the ground of one field was made of in the last pass.
pub(super) struct Snapshot {
    board: Revision,
    movement: Movement,
    tolls: Arc<Tolls>,
}

/// The cells at which the ground of one field has changed.
#[derive(Default)]
pub(super) struct Edits {
    cells: Vec<Cell>,
    /// A bit for each of them and their neighbours.
    near: Vec<u64>,
}

impl Snapshot {
    pub(super) fn of(board: &Board, field: &Field) -> Self {
        Self {
            board: board.revision(),
            movement: field.movement().clone(),
            tolls: field.tolls().clone(),
        }
    }

    /// `None` if anything may have changed.
    pub(super) fn edits(&self, board: &Board, field: &Field) -> Option<Edits> {
        let edited =
            board.journal().since(self.board).filter(|_| self.movement == *field.movement())?;
        let (ground, mut cells) = (field.ground(board), Vec::new());
        edited.for_each(|tile| ground.cells_over(tile, |cell| cells.push(cell)));
        if !Arc::ptr_eq(&self.tolls, field.tolls()) {
            cells.extend(self.tolls.differences(field.tolls()));
        }
        let grid = board.grid();
        cells.sort_unstable_by_key(|&cell| ((grid.tile(cell) >> GROUP_BITS).to_array(), cell));
        cells.dedup();
        let mut near = vec![0; if cells.is_empty() { 0 } else { grid.cell_count().div_ceil(64) }];
        for tile in cells.iter().map(|&cell| grid.tile(cell)) {
            for cell in Ground::touching(tile).chain([tile]).filter_map(|tile| grid.cell(tile)) {
                near[cell as usize / 64] |= 1 << (cell % 64);
            }
        }
        Some(Edits { cells, near })
    }
}

impl Edits {
    pub(super) fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    #[inline]
    pub(super) fn is_near(&self, ground: &Ground, tile: IVec2) -> bool {
        let word = |cell: Cell| Some(self.near.get(cell as usize / 64)? >> (cell % 64));
        ground.grid.cell(tile).and_then(word).is_some_and(|word| word & 1 == 1)
    }

    #[inline]
    pub(super) fn touch(&self, ground: &Ground, itinerary: &Itinerary) -> bool {
        !self.is_empty() && itinerary.tiles().any(|tile| self.is_near(ground, tile))
    }

    /// Asks for a check of those `courses` that may have a new route that is as short as their own.
    /// It searches only if that takes less than `allowed`, and returns what it took.
    pub(super) fn check_gainers(
        &self,
        ground: &Ground,
        courses: &mut [&mut Course],
        allowed: Effort,
    ) -> Effort {
        let opened: Vec<_> =
            self.cells.iter().copied().filter(|&cell| ground.is_passable(cell)).collect();
        let block = |cell: &Cell| ground.grid.tile(*cell) >> GROUP_BITS;
        let groups: Vec<_> = opened.chunk_by(|one, other| block(one) == block(other)).collect();
        if groups.len() > MOST_GROUPS {
            courses.iter_mut().for_each(|course| course.ask_for(Due::Check));
            return 0;
        }
        let spans: Vec<_> = courses.iter().map(|course| Span::of(course)).collect();
        let may_search = groups.len() * ROUTES_PER_GROUP < courses.len()
            && groups.len() * ROUTES_PER_GROUP * ground.grid.cell_count() <= allowed;
        let mut effort = 0;
        for group in groups {
            let slack =
                group.iter().map(|&cell| ground.cost_of_passing_through(cell)).max().unwrap_or(0);
            let is_open = |index: &usize| courses[*index].due == Due::Nothing;
            let in_reach = |index: &usize| {
                group.iter().any(|&cell| spans[*index].may_pass(ground, cell, slack))
            };
            let mut gainers: Vec<_> = (0..spans.len()).filter(is_open).filter(in_reach).collect();
            if may_search && gainers.len() > ROUTES_PER_GROUP {
                effort += keep_gainers(ground, group, slack, &spans, &mut gainers);
            }
            gainers.into_iter().for_each(|index| courses[index].ask_for(Due::Check));
        }
        effort
    }
}

/// The ends of a course, and how long a new route may be to matter to it.
struct Span {
    from: IVec2,
    to: IVec2,
    adjacent: bool,
    longest: Units,
}

impl Span {
    fn of(course: &Course) -> Self {
        let (from, longest) = match course.kind {
            Kind::Adapted { origin, shortest } => (origin.0, shortest.clamp(0, FAR / 2) - 1),
            _ if course.itinerary.is_empty() => (course.from.0, FAR / 2),
            _ => (course.from.0, course.itinerary.length()),
        };
        Self { from, to: course.aim.tile.0, adjacent: course.aim.adjacent, longest }
    }

    /// Whether a route through `cell` could be short enough if nothing were in its way.
    fn may_pass(&self, ground: &Ground, cell: Cell, slack: Units) -> bool {
        let (tile, grid) = (ground.grid.tile(cell), ground.grid);
        let reach = i32::from(ground.size() - 1) + i32::from(self.adjacent);
        let spared = 2 * STRAIGHT * Units::from(reach);
        let through =
            || ground.open_distance(self.from, tile) + ground.open_distance(tile, self.to);
        grid.cell(self.from).and(grid.cell(self.to)).is_some()
            && (ground.has_links() || through() - spared - slack <= self.longest)
    }

    /// The distance at the end that is measured in `direction`.
    fn read(&self, ground: &Ground, direction: Direction, distances: &Lent) -> Units {
        let cell = ground.grid.cell_within(if direction == Direction::ToSeeds {
            self.from
        } else {
            self.to
        });
        let mut distance = distances.get(cell);
        if direction == Direction::ToSeeds && !ground.is_passable(cell) {
            distance = 0;
        } else if direction == Direction::FromSeeds {
            ground.cells_at_goal(cell, self.adjacent, |cell| {
                distance = distance.min(distances.get(cell))
            });
        }
        distance
    }
}

fn keep_gainers(
    ground: &Ground,
    group: &[Cell],
    slack: Units,
    spans: &[Span],
    gainers: &mut Vec<usize>,
) -> Effort {
    let limit = gainers.iter().map(|&index| spans[index].longest).max().unwrap_or(0) + slack;
    let search = |&direction: &Direction| {
        search::around(ground, group, direction, limit, |distances| {
            gainers
                .iter()
                .map(|&index| spans[index].read(ground, direction, distances))
                .collect::<Vec<_>>()
        })
    };
    let [Some(to), Some(from)] =
        &map_in_parallel(&[Direction::ToSeeds, Direction::FromSeeds], search)[..]
    else {
        return 0;
    };
    let mut lengths = to.found.iter().zip(&from.found).map(|(to, from)| to.saturating_add(*from));
    gainers.retain(|&index| {
        lengths.next().is_some_and(|length| length - slack <= spans[index].longest)
    });
    to.effort + from.effort
}
