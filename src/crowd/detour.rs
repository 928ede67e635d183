//! Walking round those who stand in the way. Fields do not see agents, so this takes a search.
//!
//! A detour ends on a tile of lower distance than it began on, so a crowd still comes to rest. A short
//! one is found again at each step. A long one, past a whole queue, becomes the member's route.

use super::{
    Guide, Id, Itinerary, LAST_STRETCH, Plan,
    queueing::{DEEPEST, OPEN_STRETCH},
};
use crate::{
    board::grid::Cell,
    field::{
        distance::{STRAIGHT, Units},
        explorer::Explorer,
        store::Distances,
    },
};

/// The most steps in a short detour. It takes seven to get to the far side of one who is nearly
/// surrounded.
const LONGEST_SHORT: usize = 7;
/// The most cells that are searched for a long one.
const MOST_SEARCHED: usize = 4096;
/// A member that is held up looks for a short detour once in this many turns.
pub(super) const SHORT_WAIT: u8 = 4;
/// Once it has been held up for this many, it looks only once in this many, and for a long one too.
pub(super) const LONG_WAIT: u8 = 8;

#[derive(Default)]
struct Detour {
    /// From its end back to the member's cell. It is empty if there is none.
    way_back: Vec<Cell>,
    cells_searched: usize,
}

impl Plan<'_> {
    /// Gives the last choice in the chain, which is out of options, a detour as one more. Returns
    /// whether it did.
    pub(super) fn add_detour(&mut self) -> bool {
        let Some(choice) = self.crowd.chain.last_mut() else { return false };
        let id = choice.id;
        if !std::mem::take(&mut choice.may_detour) || !self.is_due_a_detour(id) {
            return false;
        }

        let Some(cell) = self.next_on_detour(id) else { return false };
        self.crowd.options.push(cell);
        if let Some(choice) = self.crowd.chain.last_mut() {
            choice.options.end += 1;
        }
        true
    }

    fn is_due_a_detour(&self, id: Id) -> bool {
        let member = self.member(id);
        let stalled = member.memory.stalled;
        let phase = stalled % if stalled < LONG_WAIT { SHORT_WAIT } else { LONG_WAIT };
        if member.queued {
            return phase == 0;
        }
        phase == SHORT_WAIT - 1
            && self.ahead_of(id).is_some_and(|other| self.go_together(member, self.member(other)))
    }

    /// The next step of the detour that `id` is on, or the first of a new one. If there is none, it is
    /// on no detour.
    pub(super) fn next_on_detour(&mut self, id: Id) -> Option<Cell> {
        // One that may leave out no tile would only have to come back.
        let guide = self.guide(id).filter(|guide| !guide.is_exact())?;
        let member = self.member(id);
        let below = member.memory.detour_from(member.distance).unwrap_or(member.distance);

        // The far side of a crowd round its target is further off, the further out it is itself.
        let tiles_left = (below / STRAIGHT) as usize;
        let is_near_target = tiles_left < LAST_STRETCH;
        let longest = LONGEST_SHORT + if is_near_target { 2 * tiles_left } else { 0 };
        let longest = longest * usize::from(member.size);

        let is_vacant = |from, to| {
            let ground = guide.ground();
            self.is_vacant(id, from, to)
                && ground.leads_back(from, to)
                && !ground.is_by_link(from, to)
        };
        let mut detour = Detour::default();
        let mut search = |is_end: &dyn Fn(Cell) -> bool| {
            detour = self.find_detour(id, guide, longest, is_vacant, is_end);
        };
        // Its route gets longer as it goes round, and the end of a detour must not change with that.
        let sees_target = matches!(guide, Guide::Route(route) if (is_near_target || route.is_on_last_stretch())
            && route.round_target(below, &mut |distances| search(&|cell| distances.get(cell) < below)));
        if !sees_target {
            search(&|cell| guide.distance(cell) < below);
        }

        let step = detour.way_back.into_iter().nth_back(1);
        self.members[id as usize].memory.set_detour_from(step.and(Some(below)));
        step
    }

    #[inline(always)]
    fn is_vacant(&self, id: Id, from: Cell, to: Cell) -> bool {
        if self.member(id).is_large() || self.has_classes() {
            return self.is_vacant_for_any(id, from, to);
        }
        self.occupant(id, to).is_none() && self.claimant(id, to).is_none()
    }

    #[inline(never)]
    fn is_vacant_for_any(&self, id: Id, from: Cell, to: Cell) -> bool {
        self.in_way_of(id, from, to).next().is_none()
            && self.entered(id, from, to).all(|cell| self.claimant(id, cell).is_none())
    }

    /// A route for `id` past the queue that it is in, if that is quicker than waiting, and how many
    /// cells were searched for it.
    pub(super) fn way_past_queue(&mut self, id: Id) -> (Option<Itinerary>, usize) {
        let Some(guide) = self.guide(id).filter(|guide| !guide.is_exact()) else {
            return (None, 0);
        };
        let is_waiting = |other| self.member(other).memory.setback > 0;
        let member = self.member(id);
        let mut queue = vec![member.cell];
        let mut depth = 0;
        while queue.len() <= DEEPEST.min(depth + OPEN_STRETCH)
            && let Some(next) = guide.next_move(queue[queue.len() - 1])
        {
            if self.find_at(id, next, is_waiting).is_some() {
                depth = queue.len();
            }
            queue.push(next);
        }

        // There is nothing beyond a queue that is for the target itself.
        if queue.len() <= depth + OPEN_STRETCH {
            return (None, 0);
        }

        // Each step up the queue would take about as long as it has waited for this one.
        let longest = depth * usize::from(member.memory.turns_without_headway());
        let below = guide.distance(queue[queue.len() - 1]);
        let is_waiting = |other| self.member(other).memory.setback > 0;
        let is_past_queue = |cell| guide.distance(cell) <= below || guide.is_target(cell);
        let avoids_queue = |_, to| {
            !queue.contains(&to)
                && self
                    .find_at(id, to, |other| is_waiting(other) || self.is_at_end(other))
                    .is_none()
        };
        let Detour { way_back, cells_searched } =
            self.find_detour(id, guide, longest, avoids_queue, &is_past_queue);

        let tiles = way_back.iter().rev().map(|&cell| self.grid.tile(cell));
        ((!way_back.is_empty()).then(|| Itinerary::new(guide.ground(), tiles)), cells_searched)
    }

    /// The walk of the fewest steps that `is_open` allows, to a cell that `is_end`.
    fn find_detour(
        &self,
        id: Id,
        guide: &Guide,
        longest: usize,
        is_open: impl Fn(Cell, Cell) -> bool,
        is_end: &dyn Fn(Cell) -> bool,
    ) -> Detour {
        let member = self.member(id);
        let ground = guide.ground();
        // A detour ignores costs, so it keeps off terrain that is dearer than the route has here.
        let costliest =
            ground.cost(member.cell).max(member.wish().map_or(0, |cell| ground.cost(cell)));

        Explorer::with(self.grid, |explorer| {
            let mut way_back = Vec::new();
            explorer.start(member.cell, 0);
            while let Some(here) = explorer.next() {
                if here.distance > 0 && is_end(here.cell) {
                    way_back = explorer.way_back(here.cell);
                    break;
                }
                if here.distance < longest as Units && explorer.visits().len() < MOST_SEARCHED {
                    ground.moves_from(here.cell, |step| {
                        if !explorer.has_seen(step.cell)
                            && ground.cost(step.cell) <= costliest
                            && is_open(here.cell, step.cell)
                        {
                            explorer.offer(here.cell, step.cell, here.distance + 1, || 0);
                        }
                    });
                }
            }
            Detour { way_back, cells_searched: explorer.visits().len() }
        })
    }
}
