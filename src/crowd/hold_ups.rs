//! Members who have waited long enough to leave their routes for a way round.

use bevy::platform::collections::HashMap;

use super::{Id, Itinerary, Member, Plan, Trail, detour::LONG_WAIT};
use crate::{board::grid::Cell, sort};

/// Where there is no way round, each look may be a flood. So after this many, they are as much rarer.
const FREQUENT_LOOKS: u8 = 4;

/// Following a queue to its head, in searched cells.
const EFFORT_OF_LOOK: usize = 64;

/// What the planner leaves to those who give members their routes.
#[derive(Default)]
pub(crate) struct HoldUps {
    /// Routes past queues, which members are to take.
    pub(crate) ways_round: Vec<(Id, Itinerary)>,
    pub(crate) barriers: Vec<Barrier>,
}

/// Those who will not make way, for some members of one class who may be held up by them.
pub(crate) struct Barrier {
    pub(crate) held_up: Vec<Id>,
    pub(crate) cells: Vec<Cell>,
}

impl Member {
    #[inline]
    pub(super) fn is_due_a_way_round(&self) -> bool {
        let looks = self.memory.turns_without_headway() / u16::from(LONG_WAIT);
        let period = LONG_WAIT * if looks < FREQUENT_LOOKS.into() { 1 } else { FREQUENT_LOOKS };
        looks > 0 && self.memory.draws.is_multiple_of(period) && !self.scripted
    }
}

impl Plan<'_> {
    pub(super) fn hold_ups(&mut self, mut held_up: Vec<Id>) -> HoldUps {
        let mut hold_ups = HoldUps { ways_round: Vec::new(), barriers: self.barriers(&held_up) };

        held_up.retain(|&id| {
            let member = self.member(id);
            let blocker = member.blocker.get().map(|other| self.member(other));
            !member.queued && blocker.is_some_and(|other| self.go_together(member, other))
        });
        // The furthest back have the most to gain, and nobody in their way.
        sort::by_key(&mut held_up, |&id| [-self.member(id).distance]);
        let mut effort = self.effort_per_turn() / 2;
        for id in held_up {
            if effort == 0 {
                break;
            }
            let (way, searched) = self.way_past_queue(id);
            effort = effort.saturating_sub(searched + EFFORT_OF_LOOK);
            hold_ups.ways_round.extend(way.map(|way| (id, way)));
        }
        hold_ups
    }

    fn barriers(&self, held_up: &[Id]) -> Vec<Barrier> {
        let mut barriers = Vec::new();
        let mut index_of_class = HashMap::new();
        for &id in held_up {
            let index = *index_of_class.entry(self.member(id).class).or_insert_with(|| {
                barriers.push(Barrier { held_up: Vec::new(), cells: self.cells_held_against(id) });
                barriers.len() - 1
            });
            barriers[index].held_up.push(id);
        }
        barriers.retain(|barrier| !barrier.cells.is_empty());
        barriers
    }

    /// The cells of those who block the class of `id`, and hold their ground against it.
    fn cells_held_against(&self, id: Id) -> Vec<Cell> {
        if !self.has_classes() && !self.any_immovable {
            return Vec::new();
        }
        let is_fixed = |other: Id| {
            self.holds_ground(other, id)
                && self.member(other).step().is_none()
                && self.blocks_class(id, other)
        };
        let places = self.ids().map(|id| Trail { id, cell: self.member(id).cell });
        let fixed = places.chain(self.trails.iter().copied()).filter(|place| is_fixed(place.id));
        fixed.flat_map(|place| self.grid.square(place.cell, self.member(place.id).size)).collect()
    }
}
