//! What a field has computed and from what, and the choice between nothing, a repair and a flood.

use super::{
    Influences, Movement,
    distance::{FAR, Units},
    flood::{self, Effort, Seed},
    goals::Goals,
    ground::{Ground, Tolls},
    guide::UniformField,
    influence::{DangerKey, FlightKey},
    repair::Repair,
    scratch::Scratch,
    store::Store,
};
use crate::board::{
    Board, Revision,
    grid::{Cell, Grid},
    journal::Journal,
};

/// What [`Field::update`](super::Field::update) had to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldUpdate {
    /// Nothing had changed.
    Unchanged,
    /// It visited only the tiles round the changes.
    #[non_exhaustive]
    Repaired {
        /// How many distances it wrote. A tile whose distance rises is written twice.
        writes: usize,
    },
    /// It computed every distance again.
    Flooded,
}

/// The limit of a field that has none.
pub(super) const UNLIMITED: Units = FAR - 1;

/// The inputs of the last update. Comparing them finds every change, however it was made.
#[derive(Clone)]
struct Basis {
    board: Revision,
    movement: Movement,
    limit: Units,
    flight: Option<FlightKey>,
    danger: Option<DangerKey>,
}

#[derive(Clone, Default)]
pub(super) struct State {
    pub(super) grid: Grid,
    pub(super) distances: Store,
    pub(super) goals: Goals,
    pub(super) tolls: Tolls,
    pub(super) journal: Journal,
    basis: Option<Basis>,
    /// What the last flood took.
    flood_effort: Effort,
}

impl State {
    /// A repair may always do this much: on a small board, it is too little to matter.
    const LEAST_BUDGET: Effort = 4000;

    pub(super) fn forget(&mut self) {
        self.basis = None;
    }

    pub(super) fn is_flight(&self) -> bool {
        self.basis.as_ref().is_some_and(|basis| basis.flight.is_some())
    }

    /// The stored distances, if they alone tell which steps there are on `ground`.
    pub(super) fn uniform<'a>(&'a self, ground: &Ground<'a>) -> Option<UniformField<'a>> {
        let (Store::Narrow { cells, .. }, Some(basis)) = (&self.distances, &self.basis) else {
            return None;
        };
        // Past a limit, a tile beside a diagonal can be passable and have no distance.
        let complete = !ground.has_diagonals() || basis.limit == UNLIMITED;
        let current = basis.board == ground.board.revision() && basis.movement == *ground.movement;
        let ground = ground.as_uniform_squares().filter(|_| complete && current)?;
        Some(UniformField { ground, codes: cells })
    }

    /// How much a repair may do before it is better to flood.
    pub(super) fn repair_budget(&self) -> Effort {
        (self.flood_effort / 2).max(Self::LEAST_BUDGET)
    }

    pub(super) fn is_current(
        &self,
        board: &Board,
        movement: &Movement,
        limit: Units,
        influences: Influences,
    ) -> bool {
        self.basis.as_ref().is_some_and(|basis| {
            basis.board == board.revision()
                && !self.goals.pending
                && basis.limit == limit
                && basis.flight == influences.flight.map(|flight| flight.key())
                && basis.danger == influences.danger.map(|danger| danger.key())
                && basis.movement == *movement
        })
    }

    pub(super) fn update(
        &mut self,
        board: &Board,
        movement: &Movement,
        limit: Units,
        influences: Influences,
    ) -> FieldUpdate {
        if self.is_current(board, movement, limit, influences) {
            return FieldUpdate::Unchanged;
        }
        let flight = influences.flight.map(|flight| flight.key());
        let danger = influences.danger.map(|danger| danger.key());
        Scratch::with(|scratch| {
            // A flight starts at every tile, and nearly all of them change whenever its threat moves.
            let basis = self.basis.as_ref().filter(|basis| {
                basis.limit == limit
                    && basis.flight.or(flight).is_none()
                    && basis.movement == *movement
            });
            let edits = basis.and_then(|basis| board.journal().since(basis.board));
            let mut repairable = edits.is_some();
            if basis.is_none_or(|basis| basis.danger != danger) || !repairable {
                let tolls = influences.danger.map(|danger| danger.tolls(board));
                self.replace_tolls(tolls.unwrap_or_default(), &mut scratch.edited);
            }
            if self.goals.pending || !repairable {
                repairable &= self.goals.apply(board.grid(), &mut scratch.edited);
            }
            if let Some(edits) = edits.filter(|_| repairable) {
                scratch.edited.extend(edits);
                if let Some(writes) = self.repair(board, movement, limit, scratch) {
                    if let Some(basis) = &mut self.basis {
                        (basis.board, basis.danger) = (board.revision(), danger);
                    }
                    return FieldUpdate::Repaired { writes };
                }
            }
            self.flood(board, movement, limit, influences, scratch);
            let movement = movement.clone();
            self.basis = Some(Basis { board: board.revision(), movement, limit, flight, danger });
            FieldUpdate::Flooded
        })
    }

    fn replace_tolls(&mut self, tolls: Tolls, changed: &mut Vec<Cell>) {
        let mut before = std::mem::replace(&mut self.tolls, tolls);
        let differs =
            |(cell, toll): (&Cell, &u32)| (before.remove(cell) != Some(*toll)).then_some(*cell);
        changed.extend(self.tolls.iter().filter_map(differs));
        changed.extend(before.keys());
    }

    fn repair(
        &mut self,
        board: &Board,
        movement: &Movement,
        limit: Units,
        scratch: &mut Scratch,
    ) -> Option<usize> {
        let ground = &Ground::new(board, movement).with_tolls(&self.tolls);
        let repair = Repair { ground, goals: &self.goals, limit, budget: self.repair_budget() };
        let mut writes = 0;
        let written = |cell| {
            writes += 1;
            self.journal.record(cell);
        };
        repair.run(&mut self.distances, scratch, written).ok()?;
        Some(writes)
    }

    fn flood(
        &mut self,
        board: &Board,
        movement: &Movement,
        limit: Units,
        influences: Influences,
        scratch: &mut Scratch,
    ) {
        /// The record of changes takes at most this share of the memory of the distances.
        const JOURNAL_SHARE: usize = 32;
        let ground = Ground::new(board, movement).with_tolls(&self.tolls);
        let mut seeds = influences.flight.map(|flight| flight.seeds(&ground)).unwrap_or_default();
        self.goals.seeds(&ground, |cell, distance| seeds.push(Seed { cell, distance }));
        self.flood_effort =
            flood::flood(&ground, seeds, limit, &mut self.distances, &mut scratch.flood);
        self.grid = board.grid();
        self.journal = Journal::new(self.grid.cell_count() / JOURNAL_SHARE);
    }
}
