//! A field's goals, and the distances that they start tiles at.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    PlacedGoal,
    distance::{FAR, STRAIGHT, Units},
    ground::Ground,
};
use crate::board::grid::Cell;

/// The lowest biases of the goals on one cell.
#[derive(Clone, Copy, PartialEq)]
struct Biases {
    own_tile: Units,
    adjacent_tiles: Units,
}

/// The best goals on one cell, as indices into the list.
#[derive(Clone, Copy, Default)]
struct Best {
    any: Option<u32>,
    adjacent: Option<u32>,
}

#[derive(Clone, Default)]
pub(crate) struct Goals {
    list: Vec<PlacedGoal>,
    /// Whether `list` has changed since the rest was made from it.
    pub(super) pending: bool,
    by_cell: HashMap<Cell, Biases>,
    best_by_cell: HashMap<Cell, Best>,
    any_adjacent: bool,
    any_bias: bool,
    any_ranged: bool,
    highest_bias: Units,
    /// The one tile that has goals, if there is just one.
    only_tile: Option<IVec2>,
}

impl Goals {
    /// The table of `list` on `ground`.
    pub(crate) fn on(ground: &Ground, list: &[PlacedGoal]) -> Self {
        let mut goals = Self { list: list.to_vec(), ..default() };
        goals.apply(ground, &mut Vec::new());
        goals
    }

    /// The one of `list` that an agent on `cell` is at. It looks along no other tile's lines of sight.
    pub(super) fn best_of(ground: &Ground, list: &[PlacedGoal], cell: Cell) -> Option<PlacedGoal> {
        let mut goals = Self { list: list.to_vec(), ..default() };
        let tiles: Vec<_> = ground.footprint(cell).collect();
        goals.put_all(ground, &|tile| tiles.contains(&tile));
        goals.best_at(ground, cell)
    }

    /// Whether an edit can change which tiles have goals, so that they have to be applied again.
    pub(super) fn any_ranged(&self) -> bool {
        self.any_ranged
    }

    pub(super) fn list(&self) -> &[PlacedGoal] {
        &self.list
    }

    #[inline]
    pub(super) fn only_tile(&self) -> Option<IVec2> {
        self.only_tile
    }

    #[inline]
    pub(super) fn highest_bias(&self) -> Units {
        self.highest_bias
    }

    pub(super) fn any_bias(&self) -> bool {
        self.any_bias
    }

    pub(super) fn set(&mut self, goals: impl Iterator<Item = PlacedGoal>) {
        let list: Vec<_> = goals.collect();
        self.pending |= list != self.list;
        self.list = list;
    }

    /// Puts the list into force, and adds the cells whose goals changed to `changed`.
    ///
    /// Returns whether any cell kept a goal. If none did, nearly every distance changes.
    pub(super) fn apply(&mut self, ground: &Ground, changed: &mut Vec<Cell>) -> bool {
        let grid = ground.grid;
        let mut before = std::mem::take(&mut self.by_cell);
        (self.pending, self.any_adjacent, self.highest_bias) = (false, false, -FAR);
        self.best_by_cell.clear();
        self.any_bias = self.list.iter().any(|placed| bias(placed) != 0);
        self.any_ranged = self.list.iter().any(|placed| placed.goal().reach().is_ranged());

        self.put_all(ground, &|_| true);

        self.only_tile = self
            .by_cell
            .keys()
            .next()
            .filter(|_| self.by_cell.len() == 1)
            .map(|&cell| grid.tile(cell));
        let mut any_kept = false;
        changed.extend(self.by_cell.iter().filter_map(|(cell, biases)| {
            let old = before.remove(cell);
            any_kept |= old.is_some();
            (old != Some(*biases)).then_some(*cell)
        }));
        changed.extend(before.keys());
        any_kept
    }

    /// Puts each goal on its tile, or if it has a range on those of its tiles that are `wanted`.
    fn put_all(&mut self, ground: &Ground, wanted: &dyn Fn(Cell) -> bool) {
        for index in 0..self.list.len() {
            let placed = self.list[index];
            let Some(cell) = ground.grid.cell(placed.tile()) else { continue };
            let reach = placed.goal().reach();
            if reach.is_ranged() {
                let is_better = |cell| {
                    wanted(cell)
                        && self.by_cell.get(&cell).is_none_or(|old| bias(&placed) < old.own_tile)
                };
                for cell in reach.tiles(ground, cell, &is_better) {
                    self.put(index, cell, false);
                }
            } else {
                self.put(index, cell, placed.goal().is_adjacent());
            }
        }
    }

    /// Puts the goal at `index` in the list on `cell`.
    fn put(&mut self, index: usize, cell: Cell, is_adjacent: bool) {
        let bias = bias(&self.list[index]);
        let biases =
            self.by_cell.entry(cell).or_insert(Biases { own_tile: FAR, adjacent_tiles: FAR });
        let best = self.best_by_cell.entry(cell).or_default();

        if bias < biases.own_tile {
            (biases.own_tile, best.any) = (bias, Some(index as u32));
        }
        if is_adjacent && bias < biases.adjacent_tiles {
            (biases.adjacent_tiles, best.adjacent) = (bias, Some(index as u32));
            self.any_adjacent = true;
        }
        self.highest_bias = self.highest_bias.max(bias);
    }

    /// Visits the passable cells that goals start at a distance, some perhaps more than once.
    pub(crate) fn seeds(&self, ground: &Ground, visit: &mut dyn FnMut(Cell, Units)) {
        self.by_cell.iter().for_each(|(&cell, biases)| {
            ground.cells_at_goal(cell, false, &mut |cell| visit(cell, biases.own_tile));
            if biases.adjacent_tiles < FAR {
                ground.cells_at_goal(cell, true, &mut |cell| visit(cell, biases.adjacent_tiles));
            }
        });
    }

    /// The distance that goals start the passable `cell` at, or [`FAR`].
    pub(super) fn seed(&self, ground: &Ground, cell: Cell) -> Units {
        let mut seed = FAR;
        ground.goal_tiles(cell, self.any_adjacent, |tile, is_beside| {
            let bias =
                |goals: &Biases| if is_beside { goals.adjacent_tiles } else { goals.own_tile };
            seed = seed.min(self.by_cell.get(&tile).map_or(FAR, bias));
        });
        seed
    }

    /// The goal that an agent on `cell` is at: the one of lowest bias, and then the first.
    pub(crate) fn best_at(&self, ground: &Ground, cell: Cell) -> Option<PlacedGoal> {
        if self.pending {
            return Self::best_of(ground, &self.list, cell);
        }
        let rank = |index: u32| (bias(&self.list[index as usize]), index);
        let mut best = None;
        ground.goal_tiles(cell, self.any_adjacent, |tile, is_beside| {
            let index = self
                .best_by_cell
                .get(&tile)
                .and_then(|on| if is_beside { on.adjacent } else { on.any });
            best = best.into_iter().chain(index.map(rank)).min();
        });
        best.filter(|_| ground.is_passable(cell)).map(|(_, index)| self.list[index as usize])
    }

    /// Whether no other goal is better than one at `cell`, whose distance is `distance`.
    #[inline(always)]
    pub(super) fn end_route_at(&self, ground: &Ground, cell: Cell, distance: Units) -> bool {
        distance <= self.highest_bias && self.seed(ground, cell) == distance
    }

    /// Whether the passable `cell`, whose distance is `distance`, is at a goal.
    #[inline]
    pub(super) fn is_at_goal(&self, ground: &Ground, cell: Cell, distance: Units) -> bool {
        distance <= self.highest_bias && self.seed(ground, cell) < FAR
    }
}

pub(super) fn bias(placed: &PlacedGoal) -> Units {
    Units::from(placed.goal().bias()) * STRAIGHT
}
