//! Ranges and routes under the caller's own rules, for one question.

use std::{cmp::Reverse, collections::BinaryHeap, fmt, sync::Arc};

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    Distance, Pathfinder, Reached, Route,
    distance::{FAR, STRAIGHT, Units},
    ground::{Ground, Step},
    ties::TieRule,
};
use crate::board::{
    Board,
    grid::{Cell, Directions, Grid},
};

type TileTest<'a> = Arc<dyn Fn(IVec2) -> bool + Send + Sync + 'a>;

/// A game's own rules for one [`Pathfinder::move_range`] or [`Pathfinder::route_with_rules`].
///
/// Each kind of rule can be given more than once. None applies to the tile that the move starts on.
/// For a large movement, a rule about tiles applies if it does to any that the agent stands on.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// let board = Board::new(9, 9);
/// let (friend, enemy) = (IVec2::new(1, 0), IVec2::new(3, 0));
/// let rules = MoveRules::default()
///     .blocking(|tile| tile == enemy)
///     .not_stopping_on(|tile| tile == friend)
///     .forcing_stop_on(|tile| board.shape().steps_apart(tile, enemy) == 1);
/// let range = Pathfinder::default().move_range(&board, IVec2::ZERO, 4, &rules);
/// assert!(!range.contains(friend));
/// assert_eq!(range.route(IVec2::new(2, 0)).unwrap().tiles()[1], friend);
/// ```
#[derive(Clone, Default)]
pub struct MoveRules<'a> {
    blocks: Vec<TileTest<'a>>,
    forbids_stop: Vec<TileTest<'a>>,
    ends_move: Vec<TileTest<'a>>,
    extra_costs: Vec<Arc<dyn Fn(IVec2, IVec2) -> u32 + Send + Sync + 'a>>,
}

impl<'a> MoveRules<'a> {
    /// Keeps the move off the tiles that pass `test`. Unlike walls, they do not block corners.
    /// [`Occupancy::held_by_others`](crate::plugin::Occupancy::held_by_others) is such a test.
    #[must_use]
    pub fn blocking(mut self, test: impl Fn(IVec2) -> bool + Send + Sync + 'a) -> Self {
        self.blocks.push(Arc::new(test));
        self
    }

    /// Lets the move cross the tiles that pass `test`, but not end on them.
    ///
    /// A [`Solid`](crate::plugin::Solid) agent shares no tile even in passing, so take that off it for
    /// a walk that crosses another.
    #[must_use]
    pub fn not_stopping_on(mut self, test: impl Fn(IVec2) -> bool + Send + Sync + 'a) -> Self {
        self.forbids_stop.push(Arc::new(test));
        self
    }

    /// Ends the move as soon as it enters a tile that passes `test`, as a zone of control does.
    #[must_use]
    pub fn forcing_stop_on(mut self, test: impl Fn(IVec2) -> bool + Send + Sync + 'a) -> Self {
        self.ends_move.push(Arc::new(test));
        self
    }

    /// Makes the step from one tile to another cost so many tiles more.
    #[must_use]
    pub fn with_extra_cost(
        mut self,
        cost: impl Fn(IVec2, IVec2) -> u32 + Send + Sync + 'a,
    ) -> Self {
        self.extra_costs.push(Arc::new(cost));
        self
    }
}

impl fmt::Debug for MoveRules<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("MoveRules").finish_non_exhaustive()
    }
}

/// Where one move can end, and the route to each such tile. [`Pathfinder::move_range`] makes it.
///
/// Give a route to a [`FollowRoute`](crate::plugin::FollowRoute), and the agent walks exactly that.
#[derive(Clone, Debug, Default)]
pub struct MoveRange {
    grid: Grid,
    ties: TieRule,
    start: Cell,
    ends: Vec<Reached>,
    nodes: HashMap<Cell, Node>,
}

#[derive(Clone, Debug)]
struct Node {
    distance: Units,
    may_stop: bool,
    /// The last steps of its shortest routes: the cell that each leaves, and its direction from there.
    last_steps: Vec<(Cell, u8)>,
}

impl MoveRange {
    /// The tiles that the move can end on, from the nearest to the farthest. The start is the first.
    pub fn tiles(&self) -> &[Reached] {
        &self.ends
    }

    /// Whether the move can end on `tile`.
    pub fn contains(&self, tile: IVec2) -> bool {
        self.distance(tile).is_some()
    }

    /// What moving to `tile` costs, if the move can end there.
    pub fn distance(&self, tile: IVec2) -> Option<Distance> {
        self.nodes
            .get(&self.grid.cell(tile)?)
            .filter(|it| it.may_stop)
            .map(|it| Distance(it.distance))
    }

    /// The shortest route to `tile`, if the move can end there. Of several it is the straightest, by
    /// the rule that agents follow.
    pub fn route(&self, tile: IVec2) -> Option<Route> {
        let distance = self.distance(tile)?;
        let mut onward = HashMap::<Cell, (Directions, Option<Cell>)>::new();
        let mut unexplored = vec![self.grid.cell_within(tile)];
        while let Some(cell) = unexplored.pop() {
            for &(from, direction) in &self.nodes[&cell].last_steps {
                unexplored.extend((!onward.contains_key(&from)).then_some(from));
                let (walks, link) = onward.entry(from).or_default();
                match direction {
                    Step::LINK => *link = Some(link.map_or(cell, |other| other.min(cell))),
                    direction => *walks |= 1 << direction,
                }
            }
        }
        let cells = std::iter::successors(Some(self.start), |&cell| {
            let &(walks, link) = onward.get(&cell)?;
            link.or_else(|| {
                Some(
                    self.grid
                        .neighbor(cell, self.ties.pick(walks, self.grid.tile(cell), Some(tile))?),
                )
            })
        });
        Some(Route::new(cells.map(|cell| self.grid.tile(cell)).collect(), distance))
    }

    /// Dijkstra's algorithm up to `budget`. With a `target` it is A*, and ends when that is covered.
    fn search(
        ground: &Ground,
        from: IVec2,
        mut budget: Units,
        target: Option<IVec2>,
        rules: &MoveRules,
    ) -> Self {
        let grid = ground.grid;
        let Some(start) = grid.cell(from).filter(|&cell| ground.is_passable(cell)) else {
            return default();
        };
        let applies = |tests: &[TileTest], cell| {
            cell != start
                && tests.iter().any(|test| ground.footprint(cell).any(|it| test(grid.tile(it))))
        };
        let left = |tile: IVec2| {
            let nearest = |end: IVec2| tile.clamp(end - i32::from(ground.size() - 1), end);
            target
                .filter(|_| !ground.has_links())
                .map_or(0, |end| ground.open_distance(tile, nearest(end)))
        };
        let node = |distance| Node { distance, may_stop: false, last_steps: Vec::new() };
        let (mut nodes, mut ends) = (HashMap::from([(start, node(0))]), Vec::new());
        let mut open = BinaryHeap::from([Reverse((left(from), 0, start))]);
        while let Some(Reverse((_, distance, cell))) = open.pop().filter(|next| next.0.0 <= budget)
        {
            let Some(here) = nodes.get_mut(&cell).filter(|it| it.distance == distance) else {
                continue;
            };
            let tile = grid.tile(cell);
            here.may_stop = !applies(&rules.forbids_stop, cell);
            if here.may_stop && target.is_none_or(|end| ground.covers(cell, end)) {
                ends.push(Reached { tile, distance: Distance(distance) });
                budget = target.map_or(budget, |_| distance);
            }
            if applies(&rules.ends_move, cell) {
                continue;
            }
            ground.moves_from(cell, |step| {
                let to = grid.tile(step.cell);
                let extra: Units =
                    rules.extra_costs.iter().map(|cost| Units::from(cost(tile, to))).sum();
                let offer = distance + step.cost + extra * STRAIGHT;
                if offer > budget || applies(&rules.blocks, step.cell) {
                    return;
                }
                let there = nodes.entry(step.cell).or_insert_with(|| node(FAR));
                if offer < there.distance {
                    *there = node(offer);
                    open.push(Reverse((offer + left(to), offer, step.cell)));
                }
                there
                    .last_steps
                    .extend((offer == there.distance).then_some((cell, step.direction)));
            });
        }
        Self { grid, ties: TieRule::of(ground), start, ends, nodes }
    }
}

impl Pathfinder {
    /// Where a move from `from` can end for at most `budget` tiles of cost 1, under `rules`.
    ///
    /// What is breakable counts as closed. It takes time in proportion to the tiles in range.
    pub fn move_range(
        &self,
        board: &Board,
        from: IVec2,
        budget: u32,
        rules: &MoveRules,
    ) -> MoveRange {
        MoveRange::search(
            &Ground::new(board, self.movement()),
            from,
            Units::from(budget) * STRAIGHT,
            None,
            rules,
        )
    }

    /// The shortest route from `from` to `to` under `rules`, as a [range](Self::move_range) with no
    /// budget would give it. If the rules leave none, it looks at every tile that they allow.
    pub fn route_with_rules(
        &mut self,
        board: &Board,
        from: IVec2,
        to: IVec2,
        rules: &MoveRules,
    ) -> Option<Route> {
        self.can_reach(board, from, to).then_some(())?;
        let range =
            MoveRange::search(&Ground::new(board, self.movement()), from, FAR - 1, Some(to), rules);
        range.route(range.tiles().first()?.tile)
    }
}
