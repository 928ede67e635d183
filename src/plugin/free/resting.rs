//! When a free mover stops walking, and when it has arrived.
//!
//! One at the end of its route rests at the head of a queue. One that gets no further rests behind a
//! neighbour who does, and walks again when none is left who is nearer the head. So a whole crowd comes
//! to rest, and the whole of it sets off when its head does.

use super::{motion::Arrival, mover::Mover};
use crate::{
    board::{grid::Cell, spot::Spot},
    crowd::{Guide, free::Contact},
    field::distance::{FAR, Units},
    plugin::Tile,
};

/// Below this share of its pace, a mover makes no headway.
pub(super) const SLOWEST_HEADWAY: f32 = 0.125;
/// Between tiles that lead different ways, each move to and fro is along its heading. So it makes none
/// either once it has moved by so many tiles without getting nearer than it has been.
const FURTHEST_ASTRAY: f32 = 4.0;
/// Before it rests, it tries to edge round for as long as it would take to walk this many times the room
/// between two that touch, or for so many seconds at most.
const PATIENCE: f32 = 3.0;
const LONGEST_PATIENCE: f32 = 1.5;
/// In seconds without headway.
const IMPATIENT_AFTER: f32 = 0.75;
const SETS_AFTER: f32 = 4.0;
const SETS_AGAIN_AFTER: f32 = 1.0;
const MOST_RESTARTS: u8 = 3;
/// The place of one that has nowhere to go.
const IN_NO_QUEUE: u16 = u16::MAX;
/// How near, in tiles, counts as at the place that it pulls up at.
const THERE: f32 = 0.02;
/// From the middle of a tile to its furthest corner.
const TO_CORNER: f32 = 0.71;
/// How many steps further than it was one that has arrived may be pushed.
const STEPS_OF_JOSTLING: u8 = 2;
/// How far from its target one can settle as near as possible.
const MOST_STEPS_TO_SETTLE: u8 = 128;

impl Mover<'_> {
    #[inline]
    pub(super) fn is_there(&self) -> bool {
        self.is_pulling_up() && self.way.length_squared() < THERE * THERE
    }

    /// From 0 to 1. One that can neither get on nor queue squeezes ever harder, so none is held for ever.
    #[inline]
    pub(super) fn impatience(&self) -> f32 {
        if self.is_walking() { (self.setback - IMPATIENT_AFTER).clamp(0.0, 1.0) } else { 0.0 }
    }

    /// Whether it has rested for so long, or so often, that others at rest move it no more. Otherwise more than fit
    /// into a room might push each other about for ever.
    #[inline]
    pub(super) fn has_set(&self) -> bool {
        self.place_in_queue.is_some()
            && (self.setback >= SETS_AFTER || self.restarts >= MOST_RESTARTS)
    }

    /// Whether it rests behind someone.
    #[inline]
    pub(super) fn is_queued(&self) -> bool {
        self.place_in_queue.is_some_and(|place| place > 0 && place != IN_NO_QUEUE)
            && !self.stops_here()
    }

    /// Wakes it if it has rested only for want of a route or of a pace, and now has both.
    #[inline]
    pub(super) fn set_off(&mut self) {
        if self.place_in_queue == Some(IN_NO_QUEUE) && self.waypoint.is_some() && self.pace > 0.0 {
            self.wake();
        }
    }

    /// Has it walk again, since what it rested at is gone, or it was pushed off.
    pub(super) fn restart(&mut self) {
        self.place_in_queue = None;
        self.setback = 0.0;
        self.astray = 0.0;
        self.restarts = self.restarts.saturating_add(1);
    }

    /// Has it walk again, for a reason from outside the crowd.
    pub(super) fn wake(&mut self) {
        if self.place_in_queue.take().is_some() {
            self.setback = 0.0;
        }
        self.lost = 0;
        self.astray = 0.0;
    }

    /// Takes in that a new tile has lowered its distance by `gain`.
    #[inline]
    pub(super) fn note_gain(&mut self, gain: Units) {
        let lost = self.lost.saturating_sub(gain);
        if !(0..FAR / 2).contains(&lost) {
            self.lost = 0;
            self.astray = 0.0;
            self.restarts = 0;
        } else {
            self.lost = lost;
        }
    }

    /// Takes in a step of `seconds`, whose `headway` would have taken it so many at its own pace.
    #[inline]
    pub(super) fn rest_or_walk(&mut self, contact: &Contact, seconds: f32, headway: f32) {
        self.headway += headway;
        let headway = if self.astray > FURTHEST_ASTRAY { headway.min(0.0) } else { headway };
        if contact.is_jostled && !self.is_walking() {
            self.setback = self.setback.min(SETS_AFTER - SETS_AGAIN_AFTER);
        }
        self.setback = (self.setback + seconds - headway.max(-seconds) / SLOWEST_HEADWAY).max(0.0);
        if self.waypoint.is_none() || self.pace == 0.0 {
            self.place_in_queue = Some(IN_NO_QUEUE);
            return;
        }

        let support =
            contact.support.map(|support| support.place_in_queue).or(self.at_exit.map(|_| 0));
        let is_at_head = self.stops_here() || self.is_there();
        if let Some(place) = self.place_in_queue {
            let is_held = support.is_some_and(|support| support < place);
            if !is_held && !is_at_head && self.arrival.is_none() {
                self.restart();
            }
            return;
        }

        let room = contact.support.map_or(2.0 * self.radius, |support| support.room);
        let has_tried = self.setback > (PATIENCE * room / self.pace).min(LONGEST_PATIENCE);
        if self.is_there() || has_tried && (is_at_head || self.arrival.is_some()) {
            self.place_in_queue = Some(0);
        } else if has_tried {
            self.place_in_queue = support.map(|support| support.min(IN_NO_QUEUE - 2) + 1);
        }
    }

    /// The cell at which its route arrives, and in how many steps, if that is at most `most_steps`.
    fn end_within(&self, guide: &Guide, most_steps: u8) -> Option<(Cell, u8)> {
        let cells = std::iter::successors(Some(self.cell()), |&cell| guide.next_move(cell));
        let (end, steps) = cells.zip(0..=most_steps).last()?;
        guide.is_arrival(end).then_some((end, steps))
    }

    /// Ends its arrival if its target has gone, or it has been pushed far off.
    #[inline]
    pub(super) fn check_arrival(&mut self, guide: Option<&Guide>) {
        let Some(Arrival { tile, most_steps }) = self.arrival else { return };
        let holds = guide.zip(self.ground.grid.cell(tile.0)).is_some_and(|(guide, reached)| {
            guide.is_arrival(self.cell())
                || guide.is_target(reached) && self.end_within(guide, most_steps).is_some()
        });
        if !holds {
            self.arrival = None;
            self.restart();
        }
    }

    /// It arrives on its target, or at rest against someone who could be there. If it `accepts_nearest`,
    /// it also does behind any who have arrived.
    pub(super) fn arrive(&mut self, guide: &Guide, contact: &Contact, accepts_nearest: bool) {
        let steps_across = |tiles: f32| (1.5 * tiles + 1.0).min(MOST_STEPS_TO_SETTLE.into()) as u8;
        if guide.is_arrival(self.cell()) {
            let most_steps = steps_across(self.radius) + STEPS_OF_JOSTLING - 1;
            self.arrival = Some(Arrival { tile: Tile(self.spot.tile), most_steps });
            return;
        }

        let to_prey = self.aim.filter(|_| self.is_there()).map(|aim| aim.room);
        let room =
            to_prey.or(contact.support.map(|support| support.room).filter(|_| !self.is_walking()));
        let Some(reach) = room.filter(|_| self.arrival.is_none()).map(|room| room + TO_CORNER)
        else {
            return;
        };

        let settles = accepts_nearest && contact.is_behind_arrived;
        let most_steps = if settles { MOST_STEPS_TO_SETTLE } else { steps_across(reach) };
        let Some((end, steps)) = self.end_within(guide, most_steps) else { return };
        let grid = self.ground.grid;
        let gap = self.spot.to(Spot::middle_of(grid.tile(end)), grid.shape()).as_vec2().length();
        if settles || gap <= reach {
            let most_steps = steps + STEPS_OF_JOSTLING;
            self.arrival = Some(Arrival { tile: Tile(grid.tile(end)), most_steps });
        }
    }
}
