//! A board as one movement sees it: the only source of which steps there are and what they cost.
//!
//! Steps are directed, so ask for those [from](Ground::steps_from) a cell or those
//! [into](Ground::steps_into) it, and never assume that one is the other reversed. Code that needs
//! to know more for speed asks for one of the views in [`kernels`].

pub(crate) mod breakables;
mod footprints;
pub(super) mod irregular;
pub(super) mod kernels;
pub(crate) mod overlays;
mod sides;

use bevy::prelude::*;

use irregular::{Irregular, Way};
use overlays::Overlays;

use super::{
    CornerRule, Movement, Neighborhood,
    distance::{DIAGONAL, STRAIGHT, Units},
    movement::CostTable,
};
use crate::board::{
    Board, BoardShape, Terrain,
    fence::Fences,
    grid::{self, Cell, DIRECTIONS, Directions, Grid},
    link::Links,
};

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

#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    pub(crate) grid: Grid,
    pub(crate) board: &'a Board,
    pub(crate) movement: &'a Movement,
    cells: &'a [u8],
    costs: &'a CostTable,
    /// The length of a diagonal step between squares, if there are any.
    diagonal: Option<Units>,
    corners: Corners,
    links: Option<&'a Links>,
    overlays: Overlays<'a>,
    fences: Option<&'a Fences>,
    /// A cell stands for the square of this many tiles a side that it is the bottom left of.
    size: u8,
    /// The same, for telling which goals an agent is at.
    size_at_goals: u8,
    irregular: Irregular,
}

impl<'a> Ground<'a> {
    pub(crate) fn new(board: &'a Board, movement: &'a Movement) -> Self {
        let diagonal = match movement.neighborhood() {
            _ if board.shape() != BoardShape::Squares => None,
            Neighborhood::Four => None,
            Neighborhood::Eight => Some(DIAGONAL),
            Neighborhood::EightEqual => Some(STRAIGHT),
        };
        let refusal = movement.check_board(board).inspect_err(|error| error_once!("{error}"));
        let size = if refusal.is_ok() { movement.size() as u8 } else { 1 };
        let ground = Self {
            grid: board.grid(),
            board,
            movement,
            cells: board.cells(),
            costs: if refusal.is_ok() { board.costs_for(movement.cost_table()) } else { &[0; _] },
            diagonal,
            corners: Corners::new(movement.corner_rule()),
            links: Some(board.link_table())
                .filter(|links| movement.takes_links() && !links.is_empty()),
            overlays: Overlays::of(board, movement),
            fences: Some(board.fence_table()).filter(|fences| !fences.is_empty()),
            size,
            size_at_goals: size,
            irregular: Irregular::Nowhere,
        };
        Self { irregular: Irregular::of(&ground), ..ground }
    }

    /// The same ground with other fences.
    pub(super) fn with_fences(self, fences: &'a Fences) -> Self {
        let ground = Self { fences: Some(fences), ..self };
        Self { irregular: Irregular::of(&ground), ..ground }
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

    /// Whether any step may be one that cannot be taken back.
    pub(crate) fn has_one_way_steps(&self) -> bool {
        self.links.is_some() || self.fences.is_some()
    }

    /// Whether the step from `from` to `to` can be taken back, or is off an impassable cell.
    #[inline(always)]
    pub(crate) fn leads_back(&self, from: Cell, to: Cell) -> bool {
        let is_plain = self.links.is_none_or(|links| links.leaving(from).is_empty())
            && self.fences.is_none_or(|fences| !fences.is_near(from));
        is_plain || self.has_move_back(from, to)
    }

    #[inline(never)]
    fn has_move_back(&self, from: Cell, to: Cell) -> bool {
        self.step_cost(to, from).is_some() && self.breakable_in_way(to, from).is_none()
            || !self.is_passable(from)
    }

    /// The board's links, if there are any that the movement takes.
    #[inline]
    pub(super) fn links(&self) -> Option<&'a Links> {
        self.links
    }

    /// What the passable terrains that it has cost.
    pub(super) fn costs_in_use(&self) -> impl Iterator<Item = u8> {
        let covers = self.view().into_iter().flat_map(|view| view.terrains()).copied();
        let terrains = self.board.terrains_in_use().chain(covers);
        terrains.map(|terrain| self.costs[terrain.index()]).filter(|&cost| cost > 0)
    }

    /// Whether any step between neighbours changes both coordinates.
    #[inline]
    pub(crate) fn has_diagonals(&self) -> bool {
        self.diagonal.is_some() || self.grid.shape() != BoardShape::Squares
    }

    /// The length of the shortest route between two tiles on ground of cost 1 with nothing in the way.
    #[inline]
    pub(crate) fn open_distance(&self, from: IVec2, to: IVec2) -> Units {
        if self.grid.shape() != BoardShape::Squares {
            return self.grid.shape().steps_apart(from, to) as Units * STRAIGHT;
        }
        let offset = (to - from).abs();
        let (long, short) = (Units::from(offset.max_element()), Units::from(offset.min_element()));
        (long - short) * STRAIGHT + short * self.diagonal.unwrap_or(2 * STRAIGHT)
    }

    #[inline(always)]
    fn terrain(&self, cell: Cell) -> Terrain {
        if self.overlays.has_covers
            && let Some(cover) = self.overlays.cover(cell)
        {
            return cover;
        }
        Terrain::new(self.cells[cell as usize])
    }

    /// What standing on `cell` costs, or 0 if it is impassable.
    #[inline(always)]
    pub(crate) fn cost(&self, cell: Cell) -> u8 {
        self.cost_by(self.costs, cell)
    }

    #[inline(always)]
    pub(super) fn cost_by(&self, costs: &CostTable, cell: Cell) -> u8 {
        if self.size > 1 {
            self.cost_of_footprint(costs, cell)
        } else {
            costs[self.terrain(cell).index()]
        }
    }

    #[inline(always)]
    pub(crate) fn is_passable(&self, cell: Cell) -> bool {
        self.cost(cell) != 0
    }

    #[inline(always)]
    pub(crate) fn toll(&self, cell: Cell) -> Units {
        if !self.overlays.has_tolls {
            0
        } else if self.size > 1 {
            self.toll_of_footprint(cell)
        } else {
            self.overlays.toll(cell)
        }
    }

    /// Visits the neighbours, passable or not, that the shape, the corner rule and the fences let a
    /// step join to `cell`. Each comes with the length of the step as its cost, with the cost of
    /// standing there, and with that of the fences passed, which is 0 if there are none.
    #[inline(always)]
    fn neighbors(&self, cell: Cell, way: Way, mut visit: impl FnMut(Step, u8, u8)) {
        if self.is_irregular(cell) {
            let around = self.around(cell, way);
            for direction in grid::each(around.open) {
                let cost = self.diagonal.filter(|_| direction % 2 == 1).unwrap_or(STRAIGHT);
                let step = Step { cell: self.grid.neighbor(cell, direction), cost, direction };
                visit(
                    step,
                    around.costs[usize::from(direction)],
                    around.fences[usize::from(direction)],
                );
            }
            return;
        }
        let mut passable = [false; 4];
        for (side, passable) in passable.iter_mut().enumerate() {
            *passable = self.visit_square(cell, 2 * side as u8, STRAIGHT, &mut visit);
        }
        if let Some(length) = self.diagonal {
            for side in 0..4 {
                if self.corners.allow(passable[side], passable[(side + 1) % 4]) {
                    self.visit_square(cell, 2 * side as u8 + 1, length, &mut visit);
                }
            }
        }
    }

    /// Returns whether the neighbour is passable.
    #[inline(always)]
    fn visit_square(
        &self,
        from: Cell,
        direction: u8,
        length: Units,
        visit: &mut impl FnMut(Step, u8, u8),
    ) -> bool {
        let cell = self.grid.neighbor(from, direction);
        let terrain_cost = self.costs[self.terrain(cell).index()];
        visit(Step { cell, cost: length, direction }, terrain_cost, 0);
        terrain_cost != 0
    }

    /// Visits the passable tiles one step from `cell`, links aside.
    #[inline(always)]
    pub(crate) fn adjacent(&self, cell: Cell, mut visit: impl FnMut(Cell)) {
        self.neighbors(cell, Way::Out, |step, terrain_cost, _| {
            if terrain_cost != 0 {
                visit(step.cell);
            }
        });
    }

    /// If `cell` is impassable, the first one that is adjacent and can be entered.
    #[inline]
    pub(crate) fn way_off(&self, cell: Cell) -> Option<Cell> {
        let mut way_off = None;
        if !self.is_passable(cell) {
            self.adjacent(cell, |next| {
                way_off = way_off.or(self.breakable_in_way(cell, next).is_none().then_some(next));
            });
        }
        way_off
    }

    /// The directions in which `cell` can be left and come back to whenever both tiles are passable,
    /// whatever other tiles are, unless a [fence bars](Self::barred) that. With links, these alone
    /// join all that any steps join.
    #[inline]
    pub(crate) fn always_joined(&self, cell: Cell) -> Directions {
        let slips_through = self.diagonal.is_some() && self.corners.allow(false, false);
        if slips_through { Directions::MAX } else { self.grid.sides(cell) }
    }

    /// The directions in which `cell` has neighbours, whatever is on them or between.
    #[inline]
    pub(crate) fn directions(&self, cell: Cell) -> Directions {
        if self.diagonal.is_some() { Directions::MAX } else { self.grid.sides(cell) }
    }

    /// Whether at most two of the neighbours that share a side with `cell` can be stepped to.
    #[inline]
    pub(crate) fn is_narrow(&self, cell: Cell) -> bool {
        let mut count = 0;
        Self { diagonal: None, ..*self }.adjacent(cell, |_| count += 1);
        count <= 2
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
            Way::Out,
            #[inline(always)]
            |step, terrain_cost, fence_cost| {
                if terrain_cost != 0 {
                    let cost = step.cost * Units::from(terrain_cost.max(fence_cost))
                        + self.toll(step.cell);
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
        let (own_cost, toll) = (self.cost(cell), self.toll(cell));
        self.neighbors(
            cell,
            Way::In,
            #[inline(always)]
            |step, terrain_cost, fence_cost| {
                if terrain_cost != 0 {
                    visit(Step {
                        cost: step.cost * Units::from(own_cost.max(fence_cost)) + toll,
                        ..step
                    });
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
        // Every route is priced by this, and most steps need no look at the other neighbours.
        if !self.is_irregular(from) && self.links.is_none_or(|links| links.leaving(from).is_empty())
        {
            let direction = (0..8).find(|&direction| self.grid.neighbor(from, direction) == to)?;
            let is_open = |turn: u8| self.is_passable(self.grid.neighbor(from, direction + turn));
            let length = match direction % 2 {
                0 => STRAIGHT,
                _ => self.diagonal.filter(|_| self.corners.allow(is_open(1), is_open(7)))?,
            };
            let cost = Some(self.cost(to)).filter(|&cost| cost != 0)?;
            return Some(length * Units::from(cost) + self.toll(to));
        }

        let mut cheapest = None;
        self.steps_from(from, |step| {
            if step.cell == to && cheapest.is_none_or(|cost| step.cost < cost) {
                cheapest = Some(step.cost);
            }
        });
        cheapest
    }

    /// Visits the cells [over](Self::cells_over) `tile`, and every passable cell whose steps or goals
    /// can depend on what that tile, or a fence or a link of it, is.
    #[inline]
    pub(super) fn affected_by(&self, tile: Cell, mut visit: impl FnMut(Cell)) {
        self.cells_over(tile, |cell| {
            visit(cell);
            let all = self.directions(cell);
            let neighbors = grid::each(all).map(|direction| self.grid.neighbor(cell, direction));
            neighbors.filter(|&it| self.is_passable(it)).for_each(&mut visit);
            self.links_into(cell, |step| visit(step.cell));
        });
    }
}
