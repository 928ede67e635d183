//! Closed edges between neighbouring tiles, and the table that holds them.

use std::sync::Arc;

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    Board, BoardError, Terrain,
    census::Census,
    grid::{Cell, DIRECTIONS, Grid, WINDOW, Window, direction, opposite},
};

/// A closed edge between two tiles that share a side: a thin wall, a door, low cover, a ledge.
///
/// It has a terrain, wall by default. A movement that can pass that terrain pays the dearer of it
/// and the tile entered. A diagonal step goes round a corner by one side or the other, and the
/// [corner rule](crate::field::CornerRule) says whether both must be clear of fences, or one.
///
/// ```
/// # use bevy::prelude::*;
/// use bevy_gridflow::{board::Fence, prelude::*};
/// let (low, high) = (IVec2::new(0, 0), IVec2::new(1, 0));
/// let mut board = Board::new(2, 2);
/// // A ledge, which can be jumped down and not climbed.
/// board.add_fence(Fence::closing(low, high))?;
/// assert_eq!(board.steps_between(high, low), Some(1));
/// assert_eq!(board.steps_between(low, high), Some(3));
/// # Ok::<(), BevyError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[reflect(Clone, Debug, PartialEq, Hash)]
#[type_path = "bevy_gridflow::board::fence"]
pub struct Fence {
    from: IVec2,
    to: IVec2,
    terrain: Terrain,
    two_way: bool,
}

impl Fence {
    /// A wall that closes the step from `from` to `to`, and leaves the step back as it is.
    pub const fn closing(from: IVec2, to: IVec2) -> Self {
        Self { from, to, terrain: Terrain::WALL, two_way: false }
    }

    /// A wall that closes the edge both ways.
    pub const fn two_way(from: IVec2, to: IVec2) -> Self {
        Self::closing(from, to).with_two_way(true)
    }

    /// Sets whether it also closes the step back.
    #[must_use]
    pub const fn with_two_way(self, two_way: bool) -> Self {
        Self { two_way, ..self }
    }

    /// Makes it of `terrain` in place of wall.
    #[must_use]
    pub const fn with_terrain(self, terrain: Terrain) -> Self {
        Self { terrain, ..self }
    }

    /// The tile where the step that it closes starts.
    pub fn start(self) -> IVec2 {
        self.from
    }

    /// The tile where that step ends.
    pub fn end(self) -> IVec2 {
        self.to
    }

    /// What it is made of.
    pub fn terrain(self) -> Terrain {
        self.terrain
    }

    /// Whether it also closes the step back.
    pub fn is_two_way(self) -> bool {
        self.two_way
    }
}

impl Board {
    /// Adds `fence`, in place of whatever closed the steps that it does.
    ///
    /// # Errors
    /// If an end is off the board, or the two do not share a side.
    pub fn add_fence(&mut self, fence: Fence) -> Result<(), BoardError> {
        let (cell, direction) = self.edge(fence.from, fence.to)?;
        self.set_edge(cell, direction, Some(fence.terrain), fence.two_way);
        Ok(())
    }

    /// Removes and returns the fence that closes the step from `from` to `to`. A two-way one goes whole.
    pub fn remove_fence(&mut self, from: IVec2, to: IVec2) -> Option<Fence> {
        let (fence, (cell, direction)) = (self.fence(from, to)?, self.edge(from, to).ok()?);
        self.set_edge(cell, direction, None, fence.two_way);
        Some(fence)
    }

    /// The fence that closes the step from `from` to `to`. It is two-way if the step back is closed
    /// by the same terrain.
    pub fn fence(&self, from: IVec2, to: IVec2) -> Option<Fence> {
        let (cell, direction) = self.edge(from, to).ok()?;
        let terrain = self.fences.leaving(cell, direction)?;
        let back = self.fences.leaving(self.grid.neighbor(cell, direction), opposite(direction));
        Some(Fence { from, to, terrain, two_way: back == Some(terrain) })
    }

    /// Every fence, in an order that depends on their tiles alone.
    pub fn fences(&self) -> impl Iterator<Item = Fence> {
        let steps = self.fences.near_cells().flat_map(move |cell| {
            let from = self.grid.tile(cell);
            self.shape().neighbors(from).filter_map(move |to| self.fence(from, to))
        });
        steps.filter(|it| !it.two_way || it.from.yx().to_array() < it.to.yx().to_array())
    }

    fn edge(&self, from: IVec2, to: IVec2) -> Result<(Cell, u8), BoardError> {
        let cell = |tile| self.grid.cell(tile).ok_or(BoardError::OffBoard { tile });
        let (start, _) = (cell(from)?, cell(to)?);
        let side = direction(to - from).filter(|it| self.grid.sides(start) >> it & 1 == 1);
        Ok((start, side.ok_or(BoardError::NoSharedSide { from, to })?))
    }

    /// Adds `fence` to a copy of its `fences`, unless it would refuse that.
    pub(crate) fn add_fence_to(&self, fences: &mut Fences, fence: Fence) {
        if let Ok((cell, direction)) = self.edge(fence.from, fence.to) {
            fences.set_edge(self.grid, cell, direction, Some(fence.terrain), fence.two_way);
        }
    }

    fn set_edge(&mut self, cell: Cell, direction: u8, terrain: Option<Terrain>, both_ways: bool) {
        if self.fences.set_edge(self.grid, cell, direction, terrain, both_ways) {
            self.journal.record(cell);
            self.journal.record(self.grid.neighbor(cell, direction));
        }
    }
}

const PAGE: usize = 256;

/// The fences of one cell.
#[derive(Clone, Copy, Default)]
struct Edges {
    /// A bit for each direction in which a step out of the cell is closed.
    closed: u8,
    terrains: [Terrain; DIRECTIONS.len()],
    /// How many closed steps can matter to those into or out of the cell.
    near: u8,
}

/// A bit for each cell of a window, in rows from the bottom.
pub(crate) type WindowBits = [u16; WINDOW];

/// The fences of one terrain in one window.
#[derive(Clone)]
pub(crate) struct WindowFences {
    pub(crate) terrain: Terrain,
    /// For each direction, the cells at which they close the step in from there.
    pub(crate) entering: [WindowBits; DIRECTIONS.len()],
}

/// A board's fences, in pages of cells, so that a board with few has little to hold.
#[derive(Clone, Default)]
pub(crate) struct Fences {
    /// Shared, so that a preview copies only the pages that it changes.
    pages: Vec<Option<Arc<[Edges; PAGE]>>>,
    by_window: HashMap<Window, Arc<Vec<WindowFences>>>,
    /// Of the closed steps. `None` until there has been one.
    census: Option<Census>,
    edits: u64,
}

impl Fences {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.by_window.is_empty()
    }

    /// How many times a step has been closed or opened.
    pub(crate) fn edits(&self) -> u64 {
        self.edits
    }

    pub(crate) fn terrains_in_use(&self) -> impl Iterator<Item = Terrain> {
        self.census.iter().flat_map(Census::in_use)
    }

    #[inline]
    fn edges(&self, cell: Cell) -> Option<&Edges> {
        Some(&self.pages.get(cell as usize / PAGE)?.as_ref()?[cell as usize % PAGE])
    }

    /// What closes the step out of `cell` in `direction`.
    #[inline]
    pub(crate) fn leaving(&self, cell: Cell, direction: u8) -> Option<Terrain> {
        let edges = self.edges(cell).filter(|edges| edges.closed >> direction & 1 == 1)?;
        Some(edges.terrains[usize::from(direction % 8)])
    }

    /// Whether a fence may matter to a step into or out of `cell`.
    #[inline]
    pub(crate) fn is_near(&self, cell: Cell) -> bool {
        self.edges(cell).is_some_and(|edges| edges.near > 0)
    }

    #[inline]
    pub(crate) fn in_window(&self, window: Window) -> &[WindowFences] {
        self.by_window.get(&window).map_or(&[], |fences| fences)
    }

    /// In order.
    pub(crate) fn near_cells(&self) -> impl Iterator<Item = Cell> {
        let used = (0..).zip(&self.pages).filter(|(_, page)| page.is_some());
        let cells = used.flat_map(|(page, _)| page * PAGE as Cell..(page + 1) * PAGE as Cell);
        cells.filter(|&cell| self.is_near(cell))
    }

    fn edges_mut(&mut self, cell: Cell) -> &mut Edges {
        let page = cell as usize / PAGE;
        self.pages.resize(self.pages.len().max(page + 1), None);
        let page = self.pages[page].get_or_insert_with(|| Arc::new([default(); _]));
        &mut Arc::make_mut(page)[cell as usize % PAGE]
    }

    /// Returns whether that is a change.
    fn set_edge(
        &mut self,
        grid: Grid,
        cell: Cell,
        direction: u8,
        new: Option<Terrain>,
        both_ways: bool,
    ) -> bool {
        let other = grid.neighbor(cell, direction);
        self.set(grid, cell, direction, new)
            | (both_ways && self.set(grid, other, opposite(direction), new))
    }

    fn set(&mut self, grid: Grid, cell: Cell, direction: u8, new: Option<Terrain>) -> bool {
        let old = self.leaving(cell, direction);
        if old == new {
            return false;
        }
        let edges = self.edges_mut(cell);
        edges.closed = edges.closed & !(1 << direction) | u8::from(new.is_some()) << direction;
        edges.terrains[usize::from(direction)] = new.unwrap_or_default();
        let census = self.census.get_or_insert_default();
        old.inspect(|&old| census.add(old, -1));
        new.inspect(|&new| census.add(new, 1));
        self.edits += 1;

        let (from, step) = (grid.tile(cell), DIRECTIONS[usize::from(direction)]);
        let touching_both =
            IRect { min: from.max(from + step) - 1, max: from.min(from + step) + 1 };
        let change = i8::from(new.is_some()) - i8::from(old.is_some());
        for tile in grid.tiles_in(touching_both) {
            let near = &mut self.edges_mut(grid.cell_within(tile)).near;
            *near = near.wrapping_add_signed(change);
        }

        for terrain in old.into_iter().chain(new) {
            self.flip_bit(grid, grid.neighbor(cell, direction), opposite(direction), terrain);
        }
        true
    }

    fn flip_bit(&mut self, grid: Grid, entered: Cell, from: u8, terrain: Terrain) {
        for window in grid.windows_of(entered) {
            let all = Arc::make_mut(self.by_window.entry(window).or_default());
            let index =
                all.iter().position(|fences| fences.terrain == terrain).unwrap_or(all.len());
            if index == all.len() {
                all.reserve_exact(1);
                all.push(WindowFences { terrain, entering: default() });
            }

            let within = grid.padded_position(entered) - grid.window_corner(window);
            all[index].entering[usize::from(from)][within.y as usize] ^= 1 << within.x;

            all.retain(|fences| fences.entering != [[0; WINDOW]; _]);
            if all.is_empty() {
                self.by_window.remove(&window);
            }
        }
    }
}
