//! What a field has computed and from what, and the choice between nothing, a repair and a flood.

use std::sync::Arc;

use super::{
    Influences, Movement,
    distance::{FAR, Units},
    flight::{Flight, Scale},
    flood::{self, Bounds, Effort, gradual::GradualFlood},
    goals::Goals,
    ground::{Ground, overlays::Stamp},
    guide::UniformField,
    influence::{Threat, ThreatKey, TollKey},
    repair::Repair,
    scratch::Scratch,
    store::{Distances, DistancesMut, Store},
};
use crate::board::{
    Board,
    grid::{Cell, Grid},
    journal::Journal,
    overlay::Overlay,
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
    /// It did part of a flood that is [spread](super::Field::with_flood_budget) over several updates.
    Flooding,
}

/// A field's own settings, as one update takes them.
#[derive(Clone, Copy)]
pub(super) struct Settings<'a> {
    pub(super) movement: &'a Movement,
    pub(super) limit: Units,
    /// The most that one update should do.
    pub(super) budget: Option<Effort>,
}

/// The limit of a field that has none.
pub(crate) const UNLIMITED: Units = FAR - 1;

/// The inputs of the last update. Comparing them finds every change, however it was made.
#[derive(Clone)]
struct Basis {
    ground: Stamp,
    movement: Movement,
    limit: Units,
    threat: Option<ThreatKey>,
    scale: Option<Scale>,
    tolls: TollKey,
}

#[derive(Clone, Default)]
pub(super) struct State {
    pub(super) grid: Grid,
    pub(super) distances: Store,
    pub(super) goals: Goals,
    pub(super) tolls: Option<Arc<Overlay>>,
    pub(super) journal: Journal,
    basis: Option<Basis>,
    /// What the last flood took.
    flood_effort: Effort,
    /// A flood under way, and what it is a flood of.
    gradual: Option<Box<(GradualFlood, Basis)>>,
}

impl State {
    /// A repair may always do this much: on a small board, it is too little to matter.
    const LEAST_BUDGET: Effort = 4000;

    pub(super) fn forget(&mut self) {
        (self.basis, self.gradual) = (None, None);
    }

    pub(super) fn is_flight(&self) -> bool {
        self.basis.as_ref().is_some_and(|basis| basis.threat.is_some())
    }

    /// The stored distances, if they alone tell which steps there are on `ground`.
    pub(super) fn uniform<'a>(&'a self, ground: &Ground<'a>) -> Option<UniformField<'a>> {
        let (Store::Narrow { cells, .. }, Some(basis)) = (&self.distances, &self.basis) else {
            return None;
        };
        // Past a limit, a tile beside a diagonal can be passable and have no distance.
        let complete = !ground.has_diagonals() || basis.limit == UNLIMITED;
        let current = ground.is_as_at(&basis.ground) && basis.movement == *ground.movement;
        let ground = ground.as_uniform_squares().filter(|_| complete && current)?;
        Some(UniformField { ground, codes: cells })
    }

    /// What the ground was made of in the last update, if that had the same settings and is over.
    pub(super) fn stamp(&self, movement: &Movement, limit: Units) -> Option<&Stamp> {
        let basis = self.basis.as_ref().filter(|_| !self.is_flooding())?;
        (basis.movement == *movement && basis.limit == limit).then_some(&basis.ground)
    }

    /// How much a repair may do before it is better to flood.
    pub(super) fn repair_budget(&self) -> Effort {
        (self.flood_effort / 2).max(Self::LEAST_BUDGET)
    }

    pub(super) fn is_flooding(&self) -> bool {
        self.gradual.is_some()
    }

    pub(super) fn is_current(
        &self,
        board: &Board,
        settings: Settings,
        influences: Influences,
    ) -> bool {
        self.basis.as_ref().is_some_and(|basis| {
            basis.ground.board() == board.revision()
                && !self.goals.pending
                && !self.is_flooding()
                && basis.limit == settings.limit
                && basis.threat == influences.threat.map(Threat::key)
                && basis.tolls == influences.toll_key()
                && basis.movement == *settings.movement
                && (settings.movement.layers().is_empty()
                    || Ground::new(board, settings.movement)
                        .with_tolls(self.tolls.as_ref())
                        .is_as_at(&basis.ground))
        })
    }

    pub(super) fn update(
        &mut self,
        board: &Board,
        settings: Settings,
        influences: Influences,
    ) -> FieldUpdate {
        if self.is_current(board, settings, influences) {
            return FieldUpdate::Unchanged;
        }
        if self.grid != board.grid() || settings.budget.is_none() && self.is_flooding() {
            self.forget();
        }
        if let Some(budget) = settings.budget.filter(|_| self.is_flooding()) {
            return self.go_on_flooding(budget);
        }

        let is_same_board = |basis: &Basis| basis.ground.board().shares_history(board.revision());
        if self
            .basis
            .as_ref()
            .is_none_or(|old| old.tolls != influences.toll_key() || !is_same_board(old))
        {
            self.tolls = Influences::tolls(&[influences], board);
        }
        let tolls = self.tolls.clone();
        let ground = Ground::new(board, settings.movement).with_tolls(tolls.as_ref());
        let basis = Basis {
            ground: ground.stamp(),
            movement: settings.movement.clone(),
            limit: settings.limit,
            threat: influences.threat.map(Threat::key),
            scale: influences.threat.and_then(|threat| self.scale(board, threat)),
            tolls: influences.toll_key(),
        };
        let flight = basis
            .scale
            .zip(influences.threat)
            .map(|(scale, it)| scale.of(&it.field.state.distances));
        Scratch::with(|scratch| {
            let repairable = self.take_in_changes(&ground, &basis, influences, &mut scratch.edited);
            if repairable && let Some(writes) = self.repair(&ground, settings, flight, scratch) {
                self.basis = Some(basis);
                return FieldUpdate::Repaired { writes };
            }
            let bounds = Bounds::new(&ground, &self.goals, flight, settings.limit);
            if let Some(budget) = settings.budget.filter(|_| self.basis.is_some())
                && let Some(flood) = GradualFlood::begin(&ground, &bounds)
            {
                self.gradual = Some(Box::new((flood, basis)));
                return self.go_on_flooding(budget);
            }
            let effort = flood::flood(&ground, &bounds, &mut self.distances, scratch);
            self.grid = board.grid();
            self.flooded(basis, effort)
        })
    }

    /// Finding the threat's greatest distance may take a look at every cell, so it is kept.
    fn scale(&self, board: &Board, threat: Threat) -> Option<Scale> {
        let guide = threat.field.guide(board)?;
        let kept = self.basis.as_ref().filter(|basis| basis.threat == Some(threat.key()));
        kept.map_or_else(|| Scale::new(&guide, threat.thousandths), |basis| basis.scale)
    }

    /// Puts the new goals into force, and lists the cells at which anything changed.
    /// Returns `false` if the changes are unknown, or are such that nearly every distance changes.
    fn take_in_changes(
        &mut self,
        ground: &Ground,
        new: &Basis,
        influences: Influences,
        edited: &mut Vec<Cell>,
    ) -> bool {
        let old = self.basis.as_ref().filter(|old| {
            old.limit == new.limit && old.scale == new.scale && old.movement == new.movement
        });
        let mut repairable = old.is_some_and(|old| ground.changes_since(&old.ground, edited));
        if let Some(threat) = influences.threat.filter(|_| new.scale.is_some()) {
            let moved = old.and_then(|old| threat.field.state.journal.since(old.threat?.0));
            repairable &= moved.map(|moved| edited.extend(moved)).is_some();
        }
        if self.goals.pending || self.goals.any_ranged() || !repairable {
            repairable &= self.goals.apply(ground, edited);
        }
        repairable
    }

    fn repair(
        &mut self,
        ground: &Ground,
        settings: Settings,
        flight: Option<Flight>,
        scratch: &mut Scratch,
    ) -> Option<usize> {
        let budget = self
            .repair_budget()
            .min(settings.budget.unwrap_or(Effort::MAX).max(Self::LEAST_BUDGET));
        let repair = Repair { ground, goals: &self.goals, flight, limit: settings.limit, budget };
        let mut writes = 0;
        let written = &mut |cell| {
            writes += 1;
            self.journal.record(cell);
        };
        let result = if settings.budget.is_some() {
            // The field has to go on answering if the repair gives up half way.
            let mut undoable = Undoable { store: &mut self.distances, replaced: Vec::new() };
            repair.run(&mut undoable, scratch, written).inspect_err(|_| undoable.undo())
        } else {
            repair.run(&mut self.distances, scratch, written)
        };
        result.ok().map(|()| writes)
    }

    fn go_on_flooding(&mut self, budget: Effort) -> FieldUpdate {
        let is_done = |it: &mut Box<(GradualFlood, Basis)>| {
            let (flood, basis) = &mut **it;
            flood.advance(&basis.movement, self.tolls.as_ref(), budget)
        };
        let Some(done) = self.gradual.take_if(is_done) else { return FieldUpdate::Flooding };
        let (flood, basis) = *done;
        self.distances = flood.distances;
        self.flooded(basis, flood.effort)
    }

    fn flooded(&mut self, basis: Basis, effort: Effort) -> FieldUpdate {
        /// The record of changes takes at most this share of the memory of the distances.
        const JOURNAL_SHARE: usize = 32;
        (self.basis, self.flood_effort) = (Some(basis), effort);
        self.journal = Journal::new(self.grid.cell_count() / JOURNAL_SHARE);
        FieldUpdate::Flooded
    }
}

struct Undoable<'a> {
    store: &'a mut Store,
    replaced: Vec<(Cell, Units)>,
}

impl Undoable<'_> {
    fn undo(&mut self) {
        self.replaced.drain(..).rev().for_each(|(cell, distance)| self.store.set(cell, distance));
    }
}

impl Distances for Undoable<'_> {
    #[inline]
    fn get(&self, cell: Cell) -> Units {
        self.store.get(cell)
    }
}

impl DistancesMut for Undoable<'_> {
    #[inline]
    fn set(&mut self, cell: Cell, distance: Units) {
        self.replaced.push((cell, self.store.get(cell)));
        self.store.set(cell, distance);
    }
}
