//! A board as one movement sees it: the only source of which steps there are and what they cost.
//!
//! Steps are directed, so ask for those [from](Ground::steps_from) a cell or those
//! [into](Ground::steps_into) it, and never assume that one is the other reversed. Code that needs
//! to know more for speed asks for one of the views in [`squares`].

pub(super) mod squares;

use bevy::prelude::*;

use super::{
    CornerRule, Movement, Neighborhood,
    distance::{DIAGONAL, STRAIGHT, Units},
    tolls::Tolls,
};
use crate::board::{
    Board, Terrain,
    grid::{Cell, Grid},
    link::Links,
};

/// The eight directions, anticlockwise from the right. The even ones are straight.
pub(super) const DIRECTIONS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(1, 1),
    IVec2::new(0, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, 0),
    IVec2::new(-1, -1),
    IVec2::new(0, -1),
    IVec2::new(1, -1),
];

/// A step between some cell and `cell`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(crate) cell: Cell,
    pub(crate) cost: Units,
    /// Which way `cell` lies: an index into [`DIRECTIONS`], or [`Step::LINK`].
    pub(crate) direction: u8,
}

impl Step {
    pub(super) const LINK: u8 = 8;

    #[inline]
    pub(super) fn is_straight(self) -> bool {
        self.direction != Self::LINK && self.direction.is_multiple_of(2)
    }

    /// From the other tile to this one. `None` for a link.
    #[inline]
    pub(crate) fn offset(self) -> Option<IVec2> {
        DIRECTIONS.get(usize::from(self.direction)).copied()
    }
}

/// The corner rule, as how many of the two tiles beside a diagonal step must be passable.
#[derive(Clone, Copy)]
struct Corners(u8);

impl Corners {
    const ANY: Self = Self(0);

    fn new(rule: CornerRule) -> Self {
        Self(match rule {
            CornerRule::NeverCut => 2,
            CornerRule::CutPastOne => 1,
            CornerRule::AlwaysCut => 0,
        })
    }

    #[inline(always)]
    fn allow(self, one_is_passable: bool, other_is_passable: bool) -> bool {
        u8::from(one_is_passable) + u8::from(other_is_passable) >= self.0
    }
}

/// A rectangle of cells that counts as having another cost.
#[derive(Clone, Copy, Default)]
struct Patch {
    first: Cell,
    /// From the first cell to just past the last. 0 for no patch.
    span: u32,
    width: u32,
    cost: u8,
}

#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    pub(crate) grid: Grid,
    pub(crate) board: &'a Board,
    pub(crate) movement: &'a Movement,
    cells: &'a [u8],
    costs: &'a [u8; Terrain::COUNT],
    /// The length of a diagonal step, if there are any.
    diagonal: Option<Units>,
    corners: Corners,
    links: Option<&'a Links>,
    tolls: Option<&'a Tolls>,
    patch: Patch,
}

impl<'a> Ground<'a> {
    pub(crate) fn new(board: &'a Board, movement: &'a Movement) -> Self {
        Self {
            grid: board.grid(),
            board,
            movement,
            cells: board.cells(),
            costs: movement.cost_table(),
            diagonal: match movement.neighborhood() {
                Neighborhood::Four => None,
                Neighborhood::Eight => Some(DIAGONAL),
                Neighborhood::EightEqual => Some(STRAIGHT),
            },
            corners: Corners::new(movement.corner_rule()),
            links: Some(board.link_table())
                .filter(|links| movement.takes_links() && !links.is_empty()),
            tolls: None,
            patch: Patch::default(),
        }
    }

    pub(super) fn with_tolls(self, tolls: &'a Tolls) -> Self {
        Self { tolls: Some(tolls).filter(|tolls| !tolls.is_empty()), ..self }
    }

    /// The same ground with `terrain` laid over `area`, both corners included.
    pub(super) fn with_patch(self, area: IRect, terrain: Terrain) -> Self {
        let IRect { min, max } = self.grid.clip(area);
        if min.cmpgt(max).any() {
            return self;
        }
        let first = self.grid.cell_within(min);
        let span = self.grid.cell_within(max) - first + 1;
        let width = (max.x - min.x + 1) as u32;
        Self { patch: Patch { first, span, width, cost: self.costs[terrain.index()] }, ..self }
    }

    /// The same tiles, joined as they are now by the fewest kinds of step.
    ///
    /// A diagonal that needs a passable tile beside it can also be walked round by that tile.
    pub(super) fn for_connectivity(self) -> Self {
        Self { diagonal: self.diagonal.filter(|_| self.corners.allow(false, false)), ..self }
    }

    #[inline]
    pub(crate) fn has_links(&self) -> bool {
        self.links.is_some()
    }

    /// The board's links, if there are any that the movement takes.
    #[inline]
    pub(super) fn links(&self) -> Option<&'a Links> {
        self.links
    }

    /// What the passable terrains that the board has cost.
    pub(super) fn costs_in_use(&self) -> impl Iterator<Item = u8> {
        self.board
            .terrains_in_use()
            .map(|terrain| self.costs[terrain.index()])
            .filter(|&cost| cost > 0)
    }

    #[inline]
    pub(crate) fn has_diagonals(&self) -> bool {
        self.diagonal.is_some()
    }

    /// The length of the shortest route over `offset` on ground of cost 1 with nothing in the way.
    #[inline]
    pub(crate) fn open_distance(&self, offset: IVec2) -> Units {
        let offset = offset.abs();
        let (long, short) = (Units::from(offset.max_element()), Units::from(offset.min_element()));
        (long - short) * STRAIGHT + short * self.diagonal.unwrap_or(2 * STRAIGHT)
    }

    /// The cost of the terrain on `cell`, or 0 if it is impassable.
    #[inline(always)]
    pub(crate) fn cost(&self, cell: Cell) -> u8 {
        let into_patch = cell.wrapping_sub(self.patch.first);
        if into_patch < self.patch.span && into_patch % self.grid.stride() < self.patch.width {
            return self.patch.cost;
        }
        self.costs[self.cells[cell as usize] as usize]
    }

    #[inline(always)]
    pub(crate) fn is_passable(&self, cell: Cell) -> bool {
        self.cost(cell) != 0
    }

    #[inline(always)]
    fn toll(&self, cell: Cell) -> Units {
        self.tolls.map_or(0, |tolls| tolls.at(cell))
    }

    #[inline(always)]
    pub(super) fn neighbor(&self, cell: Cell, direction: u8) -> Cell {
        cell.wrapping_add(self.grid.offset(DIRECTIONS[direction as usize % 8]))
    }

    /// Visits the neighbours, passable or not, that the corner rule lets a step join to `cell`. Each
    /// comes with the length of the step as its cost, and with the cost of its terrain.
    #[inline(always)]
    fn neighbors(&self, cell: Cell, mut visit: impl FnMut(Step, u8)) {
        let mut passable = [false; 4];
        for (side, passable) in passable.iter_mut().enumerate() {
            *passable = self.visit_neighbor(cell, 2 * side as u8, STRAIGHT, &mut visit);
        }
        if let Some(length) = self.diagonal {
            for side in 0..4 {
                if self.corners.allow(passable[side], passable[(side + 1) % 4]) {
                    self.visit_neighbor(cell, 2 * side as u8 + 1, length, &mut visit);
                }
            }
        }
    }

    /// Returns whether the neighbour is passable.
    #[inline(always)]
    fn visit_neighbor(
        &self,
        from: Cell,
        direction: u8,
        length: Units,
        visit: &mut impl FnMut(Step, u8),
    ) -> bool {
        let cell = self.neighbor(from, direction);
        let terrain_cost = self.cost(cell);
        visit(Step { cell, cost: length, direction }, terrain_cost);
        terrain_cost != 0
    }

    /// Visits the passable tiles one step from `cell`, links aside.
    #[inline(always)]
    pub(crate) fn adjacent(&self, cell: Cell, mut visit: impl FnMut(Cell)) {
        self.neighbors(cell, |step, terrain_cost| {
            if terrain_cost != 0 {
                visit(step.cell);
            }
        });
    }

    /// If `cell` is impassable, the first passable one that is adjacent.
    #[inline]
    pub(crate) fn way_off(&self, cell: Cell) -> Option<Cell> {
        let mut way_off = None;
        if !self.is_passable(cell) {
            self.adjacent(cell, |cell| way_off = way_off.or(Some(cell)));
        }
        way_off
    }

    /// Visits the cells, passable or not, from which `cell` is [adjacent](Self::adjacent).
    pub(crate) fn beside(&self, cell: Cell, mut visit: impl FnMut(Cell)) {
        self.neighbors(cell, |step, _| visit(step.cell));
    }

    /// The neighbours that can be walked to from `cell` and back whenever both are passable,
    /// whatever other tiles are. With links, these alone join all that any steps join.
    #[inline]
    pub(crate) fn always_joined(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let turn = if self.for_connectivity().has_diagonals() { 1 } else { 2 };
        (0..8).step_by(turn).map(move |direction| self.neighbor(cell, direction))
    }

    /// Which way `to` lies from its neighbour `from`, as in [`Step::direction`].
    #[inline]
    pub(crate) fn direction(from: IVec2, to: IVec2) -> Option<u8> {
        const BY_OFFSET: [[u8; 3]; 3] = [[5, 6, 7], [4, Step::LINK, 0], [3, 2, 1]];
        let index = (to - from + 1).as_uvec2();
        BY_OFFSET
            .get(index.y as usize)?
            .get(index.x as usize)
            .copied()
            .filter(|&it| it != Step::LINK)
    }

    /// How many of the neighbours that share a side with `cell` are passable.
    #[inline]
    pub(crate) fn open_sides(&self, cell: Cell) -> u8 {
        let is_open = |direction| u8::from(self.is_passable(self.neighbor(cell, direction)));
        is_open(0) + is_open(2) + is_open(4) + is_open(6)
    }

    /// Every tile that some movement counts as adjacent to `tile`.
    pub(crate) fn touching(tile: IVec2) -> impl Iterator<Item = IVec2> {
        DIRECTIONS.into_iter().map(move |step| tile.saturating_add(step))
    }

    /// The ends of the step that the one between `from` and `to` would cross, if there is one.
    #[inline]
    pub(crate) fn crossing(grid: Grid, from: Cell, to: Cell) -> Option<[Cell; 2]> {
        let (low, high, stride) = (from.min(to), from.max(to), grid.stride());
        ((high - low).abs_diff(stride) == 1).then(|| [low + stride, high - stride])
    }

    /// Visits the steps that leave `cell`, whether or not it is passable itself.
    #[inline(always)]
    pub(crate) fn steps_from(&self, cell: Cell, mut visit: impl FnMut(Step)) {
        self.neighbors(
            cell,
            #[inline(always)]
            |step, terrain_cost| {
                if terrain_cost != 0 {
                    let cost = step.cost * Units::from(terrain_cost) + self.toll(step.cell);
                    visit(Step { cost, ..step });
                }
            },
        );
        self.links_from(cell, visit);
    }

    /// Visits those of the steps from `cell` that are links.
    #[inline(always)]
    pub(super) fn links_from(&self, cell: Cell, mut visit: impl FnMut(Step)) {
        let Some(links) = self.links.filter(|_| self.is_passable(cell)) else { return };
        for end in links.leaving(cell).iter().filter(|end| self.is_passable(end.far_cell)) {
            let cost = STRAIGHT * Units::from(end.cost) + self.toll(end.far_cell);
            visit(Step { cell: end.far_cell, cost, direction: Step::LINK });
        }
    }

    /// Visits the steps from passable tiles into `cell`.
    #[inline(always)]
    pub(crate) fn steps_into(&self, cell: Cell, mut visit: impl FnMut(Step)) {
        let (own_cost, toll) = (Units::from(self.cost(cell)), self.toll(cell));
        self.neighbors(
            cell,
            #[inline(always)]
            |step, terrain_cost| {
                if terrain_cost != 0 {
                    visit(Step { cost: step.cost * own_cost + toll, ..step });
                }
            },
        );
        self.links_into(cell, visit);
    }

    /// Visits those of the steps into `cell` that are links.
    #[inline(always)]
    pub(super) fn links_into(&self, cell: Cell, mut visit: impl FnMut(Step)) {
        let Some(links) = self.links else { return };
        for end in links.entering(cell).iter().filter(|end| self.is_passable(end.far_cell)) {
            let cost = STRAIGHT * Units::from(end.cost) + self.toll(cell);
            visit(Step { cell: end.far_cell, cost, direction: Step::LINK });
        }
    }

    /// How much longer it can be to go through `cell` than by a diagonal that `cell` allows.
    pub(crate) fn cost_of_passing_through(&self, cell: Cell) -> Units {
        let diagonal = self.diagonal.filter(|_| !self.corners.allow(false, false));
        let entering = STRAIGHT * Units::from(self.cost(cell)) + self.toll(cell);
        diagonal.map_or(0, |diagonal| entering - (diagonal - STRAIGHT))
    }

    /// What the cheapest step from `from` to `to` costs, if there is one.
    pub(crate) fn step_cost(&self, from: Cell, to: Cell) -> Option<Units> {
        let mut cheapest = None;
        self.steps_from(from, |step| {
            if step.cell == to && cheapest.is_none_or(|cost| step.cost < cost) {
                cheapest = Some(step.cost);
            }
        });
        cheapest
    }

    /// Visits `cell`, and every passable cell whose steps can depend on what `cell` is.
    #[inline]
    pub(super) fn affected_by(&self, cell: Cell, mut visit: impl FnMut(Cell)) {
        visit(cell);
        Self { corners: Corners::ANY, ..*self }.steps_into(cell, |step| visit(step.cell));
    }
}
