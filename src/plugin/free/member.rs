//! One free mover's part in a turn: beginning it, each step, and what the judge and the game are told.

use bevy::prelude::*;

use super::{
    bodies::Ends,
    motion::FixedVec,
    mover::{FindPrey, Mover, PartsItem, Step, Surround},
    resting::SLOWEST_HEADWAY,
    showing::Advice,
    stepping::Shove,
};
use crate::{
    board::{BoardLayout, Placement, spot::Spot},
    crowd::free::{Contact, Disc, Other},
    plugin::{
        AgentReason,
        agents::{agent::Outcome, guides::Guides},
    },
};

/// Seconds without headway after which the game is told.
const STUCK_AFTER: f32 = 2.0;
/// It looks for a way round after each of its first few seconds without headway, and then only after
/// each as many.
const FREQUENT_LOOKS: f32 = 4.0;
/// Below this share of its pace, one that others hold up counts as waiting, for `AvoidCrowds`.
const WAITING_BELOW: f32 = 0.5;
/// How much faster than it walks a mover gets out of a solid agent's way.
const HASTE: f32 = 1.5;

pub(super) struct Member<'a, 'w, 's> {
    pub(super) parts: &'a mut PartsItem<'w, 's>,
    pub(super) mover: Mover<'a>,
    /// An index into the discs.
    pub(super) disc: Option<u32>,
    /// What it met in the last step.
    contact: Contact,
    /// Where a solid agent sends it, of length 1.
    shoved: Option<Vec2>,
    is_manual: bool,
    /// As the turn began: its tile, and how things stood.
    pub(super) from: IVec2,
    start: Start,
    /// Once the turn has ended.
    pub(super) hold_up: Option<HoldUp>,
}

#[derive(Clone, Copy, Default)]
struct Start {
    bound_for: u64,
    mass: f32,
    setback: f32,
    /// It was shown where it would stop.
    was_there: bool,
    had_arrived: bool,
}

/// Someone is in the way of a mover that has yet to arrive.
#[derive(Clone, Copy)]
pub(super) struct HoldUp {
    pub(super) by: Other,
    pub(super) is_slowed: bool,
    pub(super) is_blocked: bool,
    pub(super) is_newly_stuck: bool,
    pub(super) is_due_a_way_round: bool,
}

impl<'a, 'w, 's> Member<'a, 'w, 's> {
    /// `None` for one that cannot move, since it is on no ground.
    #[inline]
    pub(super) fn new(parts: &'a mut PartsItem<'w, 's>, guides: &'a Guides<'a>) -> Option<Self> {
        let agent = parts.agent.bypass_change_detection();
        agent.begin_turn();
        agent.this_turn.outcome = Outcome::Stood;

        let Some(mover) = Mover::new(parts, guides) else {
            let free = parts.free.bypass_change_detection();
            free.take_push();
            free.velocity = Vec3::ZERO;
            parts.shown.stop();
            return None;
        };
        Some(Self {
            from: mover.spot.tile,
            is_manual: parts.is_manual,
            parts,
            mover,
            disc: None,
            contact: default(),
            shoved: None,
            start: default(),
            hold_up: None,
        })
    }

    pub(super) fn begin(
        &mut self,
        guides: &Guides,
        layout: &BoardLayout,
        prey: &FindPrey,
        ends: &Ends,
    ) {
        let Self { parts, mover, .. } = self;
        let push = parts.free.bypass_change_detection().take_push();
        if push != Vec3::ZERO {
            mover
                .add_push(layout.placement().vector_to_points(push) * layout.shape().point_scale());
        }

        mover.resume(parts, guides, prey);
        mover.set_off();
        if mover.arrival.is_some() {
            mover.check_arrival(guides.guide(&parts.agent, &parts.field).as_deref());
        }
        let prey_before = parts.agent.trip.motion().and_then(|motion| motion.prey);
        if mover.aim.is_some_and(|aim| Some(FixedVec::new(aim.prey.point)) != prey_before) {
            mover.wake();
        }

        parts.shown.stand_at(mover.point());
        if let Some(advice) = parts.shown.advice.take().filter(|_| parts.is_manual) {
            self.from = advice.tile;
        }
        self.start = Start {
            bound_for: ends.of(mover, parts, guides),
            mass: parts.free.mass_with_size(parts.agent.size()),
            setback: mover.setback,
            was_there: !mover.is_walking()
                || mover.is_pulling_up() && mover.way.length() < mover.radius,
            had_arrived: mover.arrival.is_some(),
        };
    }

    /// An order that a restored game has too, in which neighbours are near each other.
    #[inline]
    pub(super) fn rank(&self) -> u64 {
        u64::from(self.mover.cell()) << 32 | u64::from(self.parts.order.0 as u32)
    }

    /// The part of its disc that no step changes.
    pub(super) fn disc_at_rest(&self) -> Disc {
        let Start { bound_for, mass, .. } = self.start;
        Disc { bound_for, mass, groups: self.mover.groups, ..default() }
    }

    pub(super) fn take_shove(&mut self, shove: &Shove) {
        let mover = &self.mover;
        let shape = mover.ground.grid.shape();
        let [from, to] = shove.step.map(Spot::middle_of);
        let along = from.to(to, shape).as_vec2().normalize_or(Vec2::X);
        let is_leaving =
            mover.is_walking() && mover.heading.dot(along) > 0.0 && mover.setback == 0.0;
        if is_leaving || !mover.is_disc() || !shove.groups.may_shove(mover.groups) {
            return;
        }

        let is_to_left = along.perp_dot(from.to(mover.spot, shape).as_vec2()) >= 0.0;
        let aside = if is_to_left { along.perp() } else { -along.perp() };
        self.shoved = Some((along + aside).normalize());
    }

    /// `met` is its disc and what other discs do to that, if it has one.
    #[inline]
    pub(super) fn step(&mut self, step: Step, met: Option<(&Disc, Contact)>, surround: &Surround) {
        let Self { mover, contact, .. } = self;
        if let Some((disc, with_discs)) = met {
            *contact = with_discs;
            if !surround.standing.bodies.is_empty() {
                let radius = mover.radius_at_walls + mover.to_middle;
                surround.standing.meet(disc, radius, mover.entity, contact);
            }
            contact.press_on(mover.impatience());
            if let Some(shoved) = self.shoved {
                contact.give_way(shoved * (HASTE * mover.pace * step.seconds));
            }
        }

        let headway = if self.is_manual {
            mover.wish(contact, step, surround.standing)
        } else {
            mover.advance(self.parts, contact, step, surround)
        };
        mover.rest_or_walk(contact, step.seconds, headway);
    }

    /// Ends a turn of `seconds`.
    pub(super) fn end(&mut self, seconds: f32, guides: &Guides, placement: Placement) {
        let Self { parts, mover, contact, .. } = self;
        let accepts_nearest =
            parts.agent.trip.course().is_some_and(|course| course.manner().accepts_nearest);
        let mut is_mid_route = false;
        if let Some(guide) = guides.guide(&parts.agent, &parts.field) {
            is_mid_route = guide.is_mid_route(mover.cell());
            if !is_mid_route || !mover.is_walking() || mover.aim.is_some() {
                mover.arrive(&guide, contact, accepts_nearest);
            }
        }

        self.hold_up = self.find_hold_up(seconds);
        let outcome = self.outcome(accepts_nearest);
        let Self { parts, mover, .. } = self;
        let this_turn = &mut parts.agent.bypass_change_detection().this_turn;
        this_turn.outcome = outcome;
        this_turn.is_mid_route = is_mid_route && mover.arrival.is_none();
        this_turn.is_mid_step = !self.start.was_there;
        this_turn.is_making_way = self.shoved.is_some();

        if mover.setback >= 2.0 * FREQUENT_LOOKS {
            mover.setback = FREQUENT_LOOKS;
        }
        mover.save(parts);
        // It is shown at what was saved, as it would be after a restore.
        mover.spot = parts.agent.trip.motion().map_or(mover.spot, |motion| motion.spot());
        self.show(placement);
    }

    fn find_hold_up(&self, seconds: f32) -> Option<HoldUp> {
        let Self { mover, contact, .. } = self;
        let is_going_on =
            mover.waypoint.is_some() && !mover.stops_here() && mover.arrival.is_none();
        if !is_going_on || mover.pace == 0.0 || self.shoved.is_some() {
            return None;
        }

        let by =
            mover.at_exit.or(contact.support.map(|support| support.other)).or(contact.in_way)?;
        let is_slower_than = |share: f32| mover.is_walking() && mover.headway < share * seconds;
        let is_rare = (FREQUENT_LOOKS + 1.0..2.0 * FREQUENT_LOOKS).contains(&mover.setback);
        Some(HoldUp {
            by,
            is_slowed: is_slower_than(WAITING_BELOW),
            is_blocked: mover.is_queued() || is_slower_than(SLOWEST_HEADWAY),
            is_newly_stuck: self.is_stuck() && self.parts.agent.reason() != AgentReason::Stuck,
            is_due_a_way_round: mover.setback as u32 > self.start.setback as u32 && !is_rare,
        })
    }

    fn is_stuck(&self) -> bool {
        self.mover.is_queued() && self.mover.setback >= STUCK_AFTER
    }

    fn outcome(&self, accepts_nearest: bool) -> Outcome {
        let mover = &self.mover;
        let tile = mover.spot.tile;
        if let Some(arrival) = mover.arrival {
            let is_on_target = arrival.tile.0 == tile;
            return if is_on_target && tile != self.from && !self.start.had_arrived {
                Outcome::Stepped
            } else if accepts_nearest && !is_on_target {
                Outcome::Settled
            } else {
                Outcome::Reached
            };
        }

        match self.hold_up {
            Some(_) if self.is_stuck() => Outcome::Stuck,
            Some(hold_up) if hold_up.is_blocked => Outcome::Blocked,
            _ if self.shoved.is_some() || mover.is_walking() && !mover.stops_here() => {
                Outcome::Stepped
            }
            _ => Outcome::Stood,
        }
    }

    /// Leaves for the frames what they need.
    fn show(&mut self, placement: Placement) {
        let Self { parts, mover, .. } = self;
        let tile = mover.spot.tile;
        parts.shown.tile = Some(tile);
        if self.is_manual {
            let prey = mover.aim.map(|aim| aim.prey);
            let advice = Advice { tile, contact: self.contact, prey, thrown: mover.velocity };
            parts.shown.advice = Some(Box::new(advice));
            return;
        }

        parts.shown.mark(1.0, mover.point());
        let free = parts.free.bypass_change_detection();
        free.velocity =
            placement.vector_to_world(mover.velocity / mover.ground.grid.shape().point_scale());
        free.jump_target = None;
    }
}
