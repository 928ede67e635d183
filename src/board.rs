//! The tiles: their terrain, the links and fences between them, what changed, and where they lie in the world.

mod census;
mod cost_layer;
mod covered;
mod error;
mod extent;
pub(crate) mod fence;
pub(crate) mod grid;
pub(crate) mod journal;
mod layout;
pub(crate) mod link;
mod obstacle;
pub(crate) mod overlay;
mod rough;
mod shape;
pub(crate) mod spot;
mod stored;
pub(crate) mod storey;
mod terrain;
mod terrains;
mod text;

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use cost_layer::CostLayers;
pub use cost_layer::{CostLayer, Toll};
pub use error::BoardError;
pub use fence::Fence;
pub use grid::RowColumn;
pub use journal::Revision;
pub use layout::{BoardLayout, BoardPlane};
pub(crate) use layout::{Placement, storeys_under};
pub use link::Link;
pub use obstacle::Obstacle;
pub use shape::{BoardShape, Stagger};
pub use storey::OnStorey;
pub use terrain::Terrain;
pub(crate) use terrains::Look;
pub use terrains::Terrains;

use grid::{Cell, Grid};
use journal::Journal;
use link::Links;

/// A rectangle of tiles, each with a [`Terrain`], and the [`Link`]s and [`Fence`]s between them.
///
/// Tiles are `IVec2`, with x to the right and y up. Edit the board whenever you like: it keeps a
/// record of its changes, from which fields repair themselves. It can [grow](Self::set_bounds), and have
/// several [storeys](Self::with_storeys).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// let mut board = Board::new(3, 2);
/// board.set(IVec2::new(1, 0), Terrain::WALL);
/// assert_eq!(board.to_string(), "...\n.#.\n");
/// ```
// Opaque to reflection, so that every edit passes through the record of changes.
#[derive(Resource, Clone, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "stored::StoredBoard", into = "stored::StoredBoard")]
#[type_path = "bevy_gridflow::board"]
pub struct Board {
    grid: Grid,
    /// The terrain id in force on each cell of `grid`, obstacles included.
    cells: Vec<u8>,
    /// How many tiles have each terrain id.
    census: census::Census,
    covered: covered::Covered,
    links: Links,
    fences: fence::Fences,
    layers: CostLayers,
    rough: Option<Arc<rough::RoughCosts>>,
    /// Twice its middle before it first grew or shrank, which a centered layout keeps to.
    first_middle: Option<IVec2>,
    journal: Journal,
}

impl Board {
    /// The most tiles that a board has along one side.
    pub const MAX_SIDE: u32 = 8192;

    /// How far from zero each coordinate of a board's origin may be.
    pub const MAX_ORIGIN: i32 = 1 << 29;

    /// A board of floor.
    ///
    /// A side over [`Self::MAX_SIDE`] logs an error and gives a board of no tiles. For a size that
    /// comes from outside the program, use [`Self::try_new`].
    pub fn new(width: u32, height: u32) -> Self {
        Self::try_new(width, height).unwrap_or_else(|error| {
            error!("{error}");
            Self::filled(Grid::new(UVec2::ZERO, 1), Terrain::FLOOR)
        })
    }

    /// A board of floor.
    ///
    /// # Errors
    /// If a side is over [`Self::MAX_SIDE`].
    pub fn try_new(width: u32, height: u32) -> Result<Self, BoardError> {
        Self::blank(IVec2::ZERO, uvec2(width, height), 1, default())
    }

    fn filled(grid: Grid, terrain: Terrain) -> Self {
        let mut cells = vec![Terrain::VOID.id(); grid.cell_count()];
        let mut census = census::Census::default();
        for row in grid.rows() {
            census.add(terrain, row.len() as i32);
            cells[row].fill(terrain.id());
        }

        Self {
            grid,
            cells,
            census,
            covered: default(),
            links: Links::default(),
            fences: default(),
            layers: default(),
            rough: None,
            first_middle: None,
            journal: Journal::new(grid.cell_count() / 8),
        }
    }

    /// A board whose every tile is what `terrain` says: a [`Terrain`], or `true` for a wall.
    ///
    /// Too large a size is treated as in [`Self::new`].
    pub fn from_fn<T: Into<Terrain>>(
        width: u32,
        height: u32,
        mut terrain: impl FnMut(IVec2) -> T,
    ) -> Self {
        let mut board = Self::new(width, height);
        for tile in board.tiles() {
            board.write(board.grid.cell_within(tile), terrain(tile).into());
        }
        board
    }

    /// A board from a matrix, top row first, of [`Terrain`]s or of booleans where `true` is a wall.
    ///
    /// # Errors
    /// If the rows differ in length, or a side is over [`Self::MAX_SIDE`].
    pub fn from_rows<T: Into<Terrain> + Copy>(
        rows: &[impl AsRef<[T]>],
    ) -> Result<Self, BoardError> {
        let side = |length: usize| u32::try_from(length).unwrap_or(u32::MAX);
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        let mut board = Self::try_new(side(width), side(rows.len()))?;
        board.write_rows(|row| rows[row].as_ref().iter().map(|&terrain| terrain.into()))?;
        Ok(board)
    }

    /// Floor, for a reader to fill in. `origin` is that of the lowest storey.
    pub(crate) fn blank(
        origin: IVec2,
        size: UVec2,
        storeys: usize,
        shape: BoardShape,
    ) -> Result<Self, BoardError> {
        let reach = IVec2::splat(Self::MAX_ORIGIN);
        let grid = Grid::default().with_shape(shape).with_extent(
            origin.clamp(-reach, reach),
            size,
            storeys,
        )?;
        Ok(Self::filled(grid, Terrain::FLOOR))
    }

    /// Gives each row, by its index in reading order, its `terrains`.
    pub(crate) fn write_rows<T: ExactSizeIterator<Item = Terrain>>(
        &mut self,
        terrains: impl Fn(usize) -> T,
    ) -> Result<(), BoardError> {
        for (row, cells) in self.grid.rows().rev().enumerate() {
            let terrains = terrains(row);
            if terrains.len() != cells.len() {
                return Err(BoardError::RaggedRow {
                    row,
                    expected: cells.len(),
                    found: terrains.len(),
                });
            }
            cells.zip(terrains).for_each(|(cell, terrain)| _ = self.write(cell as Cell, terrain));
        }
        Ok(())
    }

    /// Renumbers the tiles, and the links and fences with them, so that the bottom left one is `origin`.
    ///
    /// Each coordinate is kept within [`Self::MAX_ORIGIN`]. Tiles keep their neighbours, so a move
    /// by an odd number of lines gives the opposite [`Stagger`].
    #[must_use]
    pub fn with_origin(mut self, origin: IVec2) -> Self {
        let reach = IVec2::splat(Self::MAX_ORIGIN);
        let to_lowest = self.grid.origin() - self.origin();
        self.grid = self.grid.with_origin(origin.clamp(-reach, reach) + to_lowest);
        self.first_middle = None;
        self.journal.restart();
        self
    }

    /// Sets how its tiles join. A fence between tiles that no longer share a side is dropped.
    #[must_use]
    pub fn with_shape(mut self, shape: BoardShape) -> Self {
        let fences: Vec<_> = self.fences().collect();
        (self.grid, self.fences) = (self.grid.with_shape(shape), default());
        fences.into_iter().for_each(|fence| _ = self.add_fence(fence));
        self.journal.restart();
        self
    }

    /// How its tiles join.
    pub fn shape(&self) -> BoardShape {
        self.grid.shape()
    }

    /// Gives each terrain that is called `rough 10` to `rough 255` that cost.
    pub(crate) fn price_rough_terrains(&mut self, terrains: &Terrains) {
        let price = |terrain| {
            let cost = terrains.name(terrain)?.strip_prefix("rough ")?.parse().ok()?;
            (cost > 9).then_some((terrain, cost))
        };
        self.set_rough_costs(Terrain::game_defined().filter_map(price).collect());
    }

    fn set_rough_costs(&mut self, costs: Vec<(Terrain, u8)>) {
        if costs != self.rough_costs() {
            self.rough = (!costs.is_empty()).then(|| Arc::new(rough::RoughCosts::new(costs)));
            self.journal.restart();
        }
    }

    fn rough_costs(&self) -> &[(Terrain, u8)] {
        self.rough.as_ref().map_or(&[], |rough| &rough.costs)
    }

    /// What terrains cost on this board, for a movement that has the `plain` costs.
    #[inline]
    pub(crate) fn costs_for<'a>(
        &'a self,
        plain: &'a [u8; Terrain::COUNT],
    ) -> &'a [u8; Terrain::COUNT] {
        self.rough.as_ref().map_or(plain, |rough| rough.add_to(plain))
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.size().x
    }

    /// The number of rows of each storey.
    pub fn height(&self) -> u32 {
        self.size().y
    }

    /// The width and the height.
    pub fn size(&self) -> UVec2 {
        self.grid.size()
    }

    /// The bottom left tile: of storey 0, or else of the one that is nearest to that.
    pub fn origin(&self) -> IVec2 {
        self.grid.bounds_at(IVec2::ZERO).min
    }

    /// Whether `tile` is on the board.
    pub fn contains(&self, tile: IVec2) -> bool {
        self.grid.cell(tile).is_some()
    }

    /// Every tile in reading order: the top storey first, of that the top row, and each from the left.
    pub fn tiles(&self) -> impl Iterator<Item = IVec2> + use<> {
        self.grid.tiles()
    }

    /// The tile at a position as files count it, if that is on the board. It is on the storey of
    /// [`Self::origin`].
    pub fn tile_at(&self, RowColumn { row, column }: RowColumn) -> Option<IVec2> {
        (row < self.height() && column < self.width())
            .then(|| self.origin() + uvec2(column, self.height() - 1 - row).as_ivec2())
    }

    /// The position of `tile` on its storey as files count it, if it is on the board.
    pub fn row_column(&self, tile: IVec2) -> Option<RowColumn> {
        self.grid.cell(tile)?;
        let IRect { min, max } = self.grid.bounds_at(tile);
        Some(RowColumn { row: (max.y - tile.y) as u32, column: (tile.x - min.x) as u32 })
    }

    /// The terrain in force on `tile`, which an [`Obstacle`] may have laid. `None` off the board.
    pub fn terrain(&self, tile: IVec2) -> Option<Terrain> {
        self.grid.cell(tile).map(|cell| self.read(cell))
    }

    /// The terrain of `tile` under any [`Obstacle`]. `None` off the board.
    pub fn base_terrain(&self, tile: IVec2) -> Option<Terrain> {
        let cell = self.grid.cell(tile)?;
        Some(self.covered.get(cell).unwrap_or(self.read(cell)))
    }

    /// Whether `tile` is on the board and is a [`Terrain::WALL`].
    pub fn is_wall(&self, tile: IVec2) -> bool {
        self.terrain(tile) == Some(Terrain::WALL)
    }

    /// Sets the terrain of `tile`, under any [`Obstacle`], and returns what it was.
    ///
    /// Off the board it does nothing and returns `None`.
    pub fn set(&mut self, tile: IVec2, terrain: Terrain) -> Option<Terrain> {
        let cell = self.grid.cell(tile)?;
        let before = match self.covered.get(cell) {
            Some(base) => {
                self.covered.set(cell, Some(terrain));
                base
            }
            None => self.write(cell, terrain),
        };
        if before != terrain {
            self.journal.record(cell);
        }
        Some(before)
    }

    /// As [`Self::set`], for each tile of `area`, both corners included.
    pub fn fill(&mut self, area: IRect, terrain: Terrain) {
        self.fill_with(area, |_| terrain);
    }

    /// Sets each tile of `area` that is on the board to what `terrain` says: a [`Terrain`], or `true` for
    /// a wall.
    pub fn fill_with<T: Into<Terrain>>(
        &mut self,
        area: IRect,
        mut terrain: impl FnMut(IVec2) -> T,
    ) {
        self.grid.tiles_in(area).for_each(|tile| _ = self.set(tile, terrain(tile).into()));
    }

    /// Adds `link`, in place of any that joins the same tiles in a direction that it does.
    ///
    /// # Errors
    /// If an end is off the board, or both ends are one tile.
    pub fn add_link(&mut self, link: Link) -> Result<(), BoardError> {
        let cell = |tile| self.grid.cell(tile).ok_or(BoardError::OffBoard { tile });
        let (from, to) = (cell(link.start())?, cell(link.end())?);
        if from == to {
            return Err(BoardError::LinkToItself { tile: link.start() });
        }
        self.links.insert(from, to, link, self.grid);
        self.journal.record(from);
        self.journal.record(to);
        Ok(())
    }

    /// Removes and returns the link that leads from `from` to `to`. A two-way link goes whole.
    pub fn remove_link(&mut self, from: IVec2, to: IVec2) -> Option<Link> {
        let (from, to) = (self.grid.cell(from)?, self.grid.cell(to)?);
        let link = self.links.remove(from, to, self.grid)?;
        self.journal.record(from);
        self.journal.record(to);
        Some(link)
    }

    /// Every link, in an order that depends on their tiles alone.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.links.iter(self.grid)
    }

    /// The present point in the board's history, for [`Self::changes_since`].
    pub fn revision(&self) -> Revision {
        self.journal.revision()
    }

    /// The tiles whose terrain, links or fences changed after `revision`, some perhaps more than once.
    ///
    /// `None` means that any tile may have: the revision is another board's, or too long ago.
    pub fn changes_since(&self, revision: Revision) -> Option<impl Iterator<Item = IVec2>> {
        Some(self.journal.since(revision)?.map(|cell| self.grid.tile(cell)))
    }

    /// Lays `cover` over `tile`, or with `None` gives back the terrain under it.
    pub(crate) fn cover(&mut self, tile: IVec2, cover: Option<Terrain>) {
        let Some(cell) = self.grid.cell(tile) else { return };
        let before = self.read(cell);
        let base = self.covered.get(cell).unwrap_or(before);
        self.covered.set(cell, cover.and(Some(base)));
        let after = cover.unwrap_or(base);
        if after != before {
            self.write(cell, after);
            self.journal.record(cell);
        }
    }

    /// A copy without the covers of obstacles.
    pub(crate) fn uncovered(&self) -> Self {
        let mut board = self.clone();
        self.covered_tiles().for_each(|tile| board.cover(tile, None));
        board
    }

    pub(crate) fn is_covered(&self, tile: IVec2) -> bool {
        self.grid.cell(tile).is_some_and(|cell| self.covered.get(cell).is_some())
    }

    /// The tiles that have a cover.
    pub(crate) fn covered_tiles(&self) -> impl Iterator<Item = IVec2> {
        self.covered.cells().map(|cell| self.grid.tile(cell))
    }

    pub(crate) fn grid(&self) -> Grid {
        self.grid
    }

    pub(crate) fn cells(&self) -> &[u8] {
        &self.cells
    }

    pub(crate) fn link_table(&self) -> &Links {
        &self.links
    }

    pub(crate) fn fence_table(&self) -> &fence::Fences {
        &self.fences
    }

    pub(crate) fn journal(&self) -> &Journal {
        &self.journal
    }

    /// The terrains that are in force on at least one tile, by id.
    pub fn terrains_in_use(&self) -> impl Iterator<Item = Terrain> {
        self.census.in_use()
    }

    fn read(&self, cell: Cell) -> Terrain {
        Terrain::new(self.cells[cell as usize])
    }

    fn write(&mut self, cell: Cell, terrain: Terrain) -> Terrain {
        let before = self.read(cell);
        self.cells[cell as usize] = terrain.id();
        self.census.add(before, -1);
        self.census.add(terrain, 1);
        before
    }
}

/// Boards are equal when their tiles, shape, base terrain, links, fences and cost layers are.
/// Obstacles do not count.
impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.grid == other.grid
            && self.links().eq(other.links())
            && self.fences().eq(other.fences())
            && self.has_layers_of(other)
            && other.has_layers_of(self)
            && self.tiles().all(|tile| self.base_terrain(tile) == other.base_terrain(tile))
    }
}

impl Eq for Board {}
