//! Walking round those who stand in the way. Fields do not see agents, so this takes a short search.
//!
//! A detour ends on a tile of lower distance than it began on, so a crowd still comes to rest.

use bevy::prelude::*;

use super::{Guide, Id, Plan};
use crate::{board::grid::Cell, field::distance::Units};

/// The most steps in a detour. It takes seven to get to the far side of one who is nearly surrounded.
const LONGEST: i32 = 7;
/// A member that is held up looks for a detour once in this many turns.
const SHORT_WAIT: u8 = 4;
/// Once it has been held up for this many, it looks only once in this many.
const LONG_WAIT: u8 = 8;

#[derive(Clone, Copy)]
struct Trail {
    cell: Cell,
    /// From where the search began.
    offset: IVec2,
    first_step: Option<Cell>,
    steps: i32,
}

#[derive(Default)]
pub(super) struct Buffers {
    trails: Vec<Trail>,
}

impl Plan<'_> {
    /// Gives the last choice in the chain, which is out of options, a detour as one more. Returns whether it did.
    pub(super) fn add_detour(&mut self) -> bool {
        let Some(choice) = self.crowd.chain.last_mut() else { return false };
        let id = choice.id;
        if !std::mem::take(&mut choice.may_detour) || !self.is_due_a_detour(id) {
            return false;
        }
        let Some(cell) = self.begin_detour(id) else { return false };
        self.crowd.options.push(cell);
        if let Some(choice) = self.crowd.chain.last_mut() {
            choice.options.end += 1;
        }
        true
    }

    fn is_due_a_detour(&self, id: Id) -> bool {
        let member = self.member(id);
        let stalled = member.memory.stalled;
        let period = if stalled < LONG_WAIT { SHORT_WAIT } else { LONG_WAIT };
        let phase = stalled % period;
        let ahead = member.wish().and_then(|cell| self.crowd.reservations.occupant(cell));
        let behind_same_guide =
            ahead.is_some_and(|other| self.go_together(member, self.member(other)));
        if member.queued { phase == 0 } else { behind_same_guide && phase == SHORT_WAIT - 1 }
    }

    /// The first step of a detour for `id`, if there is one.
    pub(super) fn begin_detour(&mut self, id: Id) -> Option<Cell> {
        // One that may leave out no tile would only have to come back.
        let guide = self.guide(id).filter(|it| !matches!(it, Guide::Route(it) if it.is_exact()))?;
        let distance = self.member(id).distance;
        let step = self.find_detour(id, guide, distance)?;
        self.members[id as usize].memory.set_detour_from(Some(distance));
        Some(step)
    }

    /// The next step of the detour that `id` is on. If that has closed, it is given up.
    pub(super) fn continue_detour(&mut self, id: Id, guide: &Guide) -> Option<Cell> {
        let from = self.member(id).memory.detour_from(self.member(id).distance)?;
        let step = self.find_detour(id, guide, from);
        self.members[id as usize].memory.set_detour_from(step.and(Some(from)));
        step
    }

    /// The first step of the shortest walk over free tiles to one whose distance is below `below`.
    fn find_detour(&mut self, id: Id, guide: &Guide, below: Units) -> Option<Cell> {
        let (member, ground) = (&self.members[id as usize], guide.ground());
        let (reservations, trails) = (&self.crowd.reservations, &mut self.crowd.detours.trails);
        // A detour ignores costs, so it keeps off terrain that is dearer than the route has here.
        let costliest =
            ground.cost(member.cell).max(member.wish().map_or(0, |cell| ground.cost(cell)));
        let mut seen = [0_u16; 2 * LONGEST as usize + 1];
        trails.clear();
        trails.push(Trail { cell: member.cell, offset: IVec2::ZERO, first_step: None, steps: 0 });
        let mut explored = 0;
        while let Some(&trail) = trails.get(explored) {
            explored += 1;
            if trail.steps > 0 && guide.distance(trail.cell) < below {
                return trail.first_step;
            }
            if trail.steps == LONGEST {
                continue;
            }
            ground.moves_from(trail.cell, |step| {
                let Some(direction) = step.offset() else { return };
                let (cell, offset) = (step.cell, trail.offset + direction);
                let (row, bit) =
                    (&mut seen[(offset.y + LONGEST) as usize], 1 << (offset.x + LONGEST));
                let free = || reservations.occupant(cell).or(reservations.claimant(cell)).is_none();
                if *row & bit == 0 && free() && ground.cost(cell) <= costliest {
                    let first_step = trail.first_step.or(Some(cell));
                    trails.push(Trail { cell, offset, first_step, steps: trail.steps + 1 });
                }
                *row |= bit;
            });
        }
        None
    }
}
