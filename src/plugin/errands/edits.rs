//! Which routes the edits since the last pass can matter to.
//!
//! A tile that closes or gets dearer matters only to routes through or beside it. For one that opens
//! or gets cheaper, one search from it and one to it tell every agent at once whether it gains.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    course::{Course, Kind},
    target::{Area, Target},
};
use crate::{
    board::{Board, grid::Cell},
    crowd::Itinerary,
    field::{
        Field, Movement, Reach,
        distance::{FAR, STRAIGHT, Units},
        flood::Effort,
        ground::{Ground, overlays::Stamp},
        search::{self, Direction, Lent},
        store::Distances,
    },
    plugin::parallel::for_each_in_parallel,
    sort,
};

/// Opened tiles are searched from together if they are in one square of `1 << GROUP_BITS` a side.
const GROUP_BITS: i32 = 2;
/// The two searches for a group take about as long as finding this many routes again.
const ROUTES_PER_GROUP: usize = 8;
/// With more groups than this, every route is checked without a look at where they are.
const MOST_GROUPS: usize = 256;

/// What the ground of one field was made of in the last pass.
pub(super) struct Snapshot {
    stamp: Stamp,
    movement: Movement,
}

/// The cells at which the ground of one field has changed.
#[derive(Clone, Default)]
pub(super) struct Edits {
    /// Those of the board are the same for all movements that differ only in their layers.
    pub(super) of_board: Vec<Cell>,
    pub(super) of_overlays: Vec<Cell>,
    /// A bit for each of them and their neighbours, and the tiles that hold those.
    near: Arc<Vec<u64>>,
    bounds: IRect,
}

impl Snapshot {
    pub(super) fn of(board: &Board, field: &Field) -> Self {
        Self { stamp: field.ground(board).stamp(), movement: field.movement().clone() }
    }

    /// `None` if anything may have changed. They are often the same as those of the `last` field.
    pub(super) fn edits(&self, board: &Board, field: &Field, last: &mut Edits) -> Option<Edits> {
        let ground = field.ground(board);
        let grid = ground.grid;
        let of_board = board.journal().since(self.stamp.board())?.collect();
        let mut of_overlays = Vec::new();
        if self.movement != *field.movement()
            || !ground.overlay_changes_since(&self.stamp, &mut of_overlays)
        {
            return None;
        }

        let [of_board, of_overlays] = [of_board, of_overlays].map(|tiles: Vec<Cell>| {
            let mut cells = Vec::new();
            tiles.into_iter().for_each(|tile| ground.cells_over(tile, |cell| cells.push(cell)));
            sort::by_key(&mut cells, |&cell| {
                let group = grid.tile(cell) >> GROUP_BITS;
                [group.x.into(), group.y.into(), cell.into()]
            });
            cells.dedup();
            cells
        });

        if last.of_board == of_board && last.of_overlays == of_overlays {
            return Some(last.clone());
        }

        let mut near = Vec::new();
        let mut bounds = IRect::EMPTY;
        for tile in of_board.iter().chain(&of_overlays).map(|&cell| grid.tile(cell)) {
            near.resize(grid.cell_count().div_ceil(64), 0);
            bounds = bounds.union(IRect { min: tile - 1, max: tile + 1 });
            for cell in Ground::touching(tile).chain([tile]).filter_map(|tile| grid.cell(tile)) {
                near[cell as usize / 64] |= 1 << (cell % 64);
            }
        }
        *last = Edits { of_board, of_overlays, near: near.into(), bounds };
        Some(last.clone())
    }
}

impl Edits {
    pub(super) fn is_empty(&self) -> bool {
        self.near.is_empty()
    }

    #[inline]
    fn is_near(&self, ground: &Ground, tile: IVec2) -> bool {
        let word = |cell: Cell| Some(self.near.get(cell as usize / 64)? >> (cell % 64));
        self.bounds.contains(tile)
            && ground.grid.cell(tile).and_then(word).is_some_and(|word| word & 1 == 1)
    }

    #[inline]
    pub(super) fn touch(&self, ground: &Ground, itinerary: &Itinerary) -> bool {
        !self.is_empty() && itinerary.tiles().any(|tile| self.is_near(ground, tile))
    }

    /// Whether they may have changed which tiles count as the target of `course`.
    pub(super) fn may_move_end(&self, ground: &Ground, course: &Course) -> bool {
        let Some(area) = course.bounds().filter(|_| !self.is_empty()) else { return false };
        if area.reach == Reach::steps(0) {
            return false;
        }
        let mut near = ground.grid.tiles_in(area.tiles(area.reach.span().saturating_sub(1)));
        area.reach.takes_links(ground) || near.any(|tile| self.is_near(ground, tile))
    }

    /// Whether they may have changed the nearest tiles to the target of `course`, though they have not
    /// split or joined any regions.
    pub(super) fn may_move_nearest(&self, ground: &Ground, course: &Course) -> bool {
        let (Target::Area(area), Some(nearest)) = (course.target, course.nearest.first()) else {
            return true;
        };
        let gap = area.min.as_i64vec2() - nearest.as_i64vec2();
        // Staggered lines are less than a tile apart.
        let radius = 2 * gap.abs().element_sum()
            + i64::from(area.reach.span())
            + i64::from(ground.size())
            + 1;
        let near = area.tiles(radius.min(u32::MAX.into()) as u32);

        let mut cells = self.of_board.iter().chain(&self.of_overlays);
        !self.is_empty() && area.reach.takes_links(ground)
            || cells.any(|&cell| near.contains(ground.grid.tile(cell)))
    }
}

/// Casts doubt on those `courses` that the `edited` cells may give a route that is as short as their own.
/// No route of theirs may be shorter than it is on `ground`. It searches only if that takes less than `allowed`.
pub(super) fn doubt_gainers(
    ground: &Ground,
    edited: &[Cell],
    courses: &mut [&mut Course],
    allowed: Effort,
) {
    let opened: Vec<_> = edited.iter().copied().filter(|&cell| ground.is_passable(cell)).collect();
    let block = |cell: &Cell| ground.grid.tile(*cell) >> GROUP_BITS;
    let groups: Vec<_> = opened.chunk_by(|one, other| block(one) == block(other)).collect();
    if groups.is_empty() {
        return;
    }
    if groups.len() > MOST_GROUPS {
        return courses.iter_mut().for_each(|course| course.known.is_best = false);
    }

    let spans: Vec<_> = courses.iter().map(|course| Span::of(ground, course)).collect();
    let may_search = groups.len() * ROUTES_PER_GROUP < courses.len()
        && groups.len() * ROUTES_PER_GROUP * ground.grid.cell_count() <= allowed;
    for group in groups {
        let slack =
            group.iter().map(|&cell| ground.cost_of_passing_through(cell)).max().unwrap_or(0);
        let mut gainers = Vec::new();
        for (index, span) in spans.iter().enumerate() {
            if let Some(span) = span
                && courses[index].known.is_best
                && group.iter().any(|&cell| span.may_pass(ground, cell, slack))
            {
                gainers.push((index, span));
            }
        }

        if may_search && gainers.len() > ROUTES_PER_GROUP {
            keep_gainers(ground, group, slack, &mut gainers);
        }
        gainers.into_iter().for_each(|(index, _)| courses[index].known.is_best = false);
    }
}

/// The ends of a course, and how long a new route may be to matter to it.
struct Span {
    from: IVec2,
    to: Area,
    longest: Units,
}

impl Span {
    /// `None` if either end is off the board.
    fn of(ground: &Ground, course: &Course) -> Option<Self> {
        let (from, longest) = match course.kind {
            Kind::Adapted { origin, shortest } => (origin.0, shortest.clamp(0, FAR / 2) - 1),
            _ if course.route.is_empty() => (course.from.0, FAR / 2),
            _ => (course.from.0, course.route.length()),
        };
        let area = course.bounds()?;
        let tiles = ground.grid.clip(area.tiles(0));
        let is_on_board = ground.grid.cell(from).is_some() && tiles.min.cmple(tiles.max).all();
        is_on_board.then(|| Self { from, to: Area::new(tiles, area.reach), longest })
    }

    /// Whether a route through `cell` could be short enough if nothing were in its way.
    fn may_pass(&self, ground: &Ground, cell: Cell, slack: Units) -> bool {
        let tile = ground.grid.tile(cell);
        let breadth = (self.to.max.0 - self.to.min.0).element_sum();
        let reach = Units::from(ground.size() - 1)
            + Units::from(self.to.reach.span())
            + Units::from(breadth);
        let through =
            || ground.open_distance(self.from, tile) + ground.open_distance(tile, self.to.min.0);
        ground.has_links() || through() - 2 * STRAIGHT * reach - slack <= self.longest
    }

    /// The distance at the end that is measured in `direction`, or less.
    fn read(&self, ground: &Ground, direction: Direction, distances: &Lent) -> Units {
        if direction == Direction::ToSeeds {
            let cell = ground.grid.cell_within(self.from);
            return if ground.is_passable(cell) { distances.get(cell) } else { 0 };
        }
        if self.to.reach.is_ranged() {
            return 0;
        }

        let mut distance = FAR;
        let is_adjacent = self.to.reach == Reach::steps(1);
        for tile in ground.grid.tiles_in(self.to.tiles(0)) {
            ground.cells_at_goal(ground.grid.cell_within(tile), is_adjacent, &mut |cell| {
                distance = distance.min(distances.get(cell));
            });
        }
        distance
    }
}

fn keep_gainers(ground: &Ground, group: &[Cell], slack: Units, gainers: &mut Vec<(usize, &Span)>) {
    let limit = gainers.iter().map(|(_, span)| span.longest).max().unwrap_or(0) + slack;
    // A search that does not fit leaves its distances at 0, which rules out nobody.
    let mut halves = [Direction::ToSeeds, Direction::FromSeeds]
        .map(|direction| (direction, vec![0; gainers.len()]));
    for_each_in_parallel(&mut halves, |(direction, lengths)| {
        search::around(ground, group, *direction, limit, &mut |distances| {
            for (length, (_, span)) in lengths.iter_mut().zip(gainers.iter()) {
                *length = span.read(ground, *direction, distances);
            }
        });
    });

    let [(_, to), (_, from)] = halves;
    let mut lengths = to.into_iter().zip(from).map(|(to, from)| to.saturating_add(from));
    gainers.retain(|(_, span)| lengths.next().is_some_and(|length| length - slack <= span.longest));
}
