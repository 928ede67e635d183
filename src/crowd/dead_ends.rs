//! Taking turns at a dead end that is in demand.
//!
//! Whoever leaves a dead end pushes out all who followed it in, and those who were furthest in are
//! then first again. So one that has long been pushed out keeps the others out until it is back in.

use super::{Id, Plan, swap::Beyond};
use crate::{
    board::grid::Cell,
    field::distance::{STRAIGHT, Units},
    sort,
};

/// How many steps from the mouth of a dead end a member may be and keep it.
const FURTHEST: usize = 16;
/// It must have been this near. One that never was is only waiting its turn in a stream.
const NEAR_THE_MOUTH: Units = 4 * STRAIGHT;

/// The step into a dead end, and who is to take it next.
#[derive(Clone, Copy)]
pub(super) struct Kept {
    step: [Cell; 2],
    by: Id,
}

impl Plan<'_> {
    #[inline]
    pub(super) fn keep_dead_end(&mut self, id: Id) {
        let member = self.member(id);
        if self.mixed && member.memory.has_waited_long() && !member.queued && !member.is_large() {
            self.crowd.kept.extend(self.dead_end_ahead(id).map(|step| Kept { step, by: id }));
        }
    }

    /// The step into a dead end that `id` has already been near on this trip.
    #[inline(never)]
    fn dead_end_ahead(&self, id: Id) -> Option<[Cell; 2]> {
        let (member, guide) = (self.member(id), self.guide(id)?);
        let mut cell = member.cell;
        for _ in 0..FURTHEST {
            let next = guide.next_cell(cell).filter(|&next| {
                member.memory.has_been_as_near(guide.distance(next) + NEAR_THE_MOUTH)
            })?;
            if matches!(self.beyond(guide, next, cell), Beyond::Junction)
                && self.leads_to_dead_end(guide, cell, next)
            {
                return Some([cell, next]);
            }
            cell = next;
        }
        None
    }

    /// Who outranks `id`, and keeps the step from its cell to `to`.
    #[inline(always)]
    pub(super) fn keeper(&self, id: Id, to: Cell) -> Option<Id> {
        let (member, kept) = (self.member(id), &self.crowd.kept);
        let first = kept.partition_point(|kept| kept.step < [member.cell, to]);
        let keepers = kept[first..].iter().take_while(|kept| kept.step == [member.cell, to]);
        keepers.map(|kept| kept.by).find(|&keeper| self.member(keeper).rank() < member.rank())
    }

    pub(super) fn keeps_dead_end(&self, id: Id) -> bool {
        self.member(id).memory.has_waited_long() && self.crowd.kept.iter().any(|kept| kept.by == id)
    }

    pub(super) fn sort_kept(&mut self) {
        sort::by_key(&mut self.crowd.kept, |kept| {
            [kept.step[0], kept.step[1], kept.by].map(i64::from)
        });
    }
}
