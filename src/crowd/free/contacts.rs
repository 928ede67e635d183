//! What free movers that meet do to each other.
//!
//! Those that overlap push each other away, the lighter the more. That alone would let a crowd press
//! itself into a heap, so one that is behind another on the way to the same place also slows down.
//! Each edges round whoever is ahead.

use bevy::prelude::*;

use super::neighbors::{Circle, Neighbors};
use crate::crowd::groups::SolidGroups;

/// The share of an overlap that is undone in one step.
const STIFFNESS: f32 = 0.6;
/// One starts to slow within a step's travel of the one ahead, kept to these shares of its own width,
/// and has stopped when they touch. If it pressed on, the middle of a crowd would bear the push of all.
const LEAST_MARGIN: f32 = 0.15;
const MOST_MARGIN: f32 = 0.6;
/// The cosine of the widest angle at which another counts as fully ahead.
const FACING_TO_STOP: f32 = 0.25;
/// The same for one to be rested against still. It is wider, so that a small push ends no rest.
const FACING_TO_REST: f32 = -0.3;
/// Distances are those of tiles, so one can be behind another and yet have less. It slows, but never stops.
const MOST_BRAKE_OF_NEARER: f32 = 0.9;
/// How far to its right, as a sine, one that comes the other way may be and still be passed on the right.
const KEEPING_RIGHT: f32 = 0.5;
/// How much faster than it goes itself the heaviest throws others aside.
const THROW: f32 = 1.5;

/// A free mover as the others see it in one step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Disc {
    /// For the caller.
    pub(crate) owner: u32,
    pub(crate) circle: Circle,
    /// How far it would go in this step.
    pub(crate) travel: f32,
    /// Of length 1, or 0.
    pub(crate) heading: Vec2,
    /// The same for those that are bound for the same place.
    pub(crate) bound_for: u64,
    /// How far it has to go. Only the one with more stops, so some one of any crowd is free to go.
    pub(crate) distance: f32,
    pub(crate) mass: f32,
    pub(crate) groups: SolidGroups,
    /// While it rests, how many stand between it and the head of its queue, that one included.
    pub(crate) place_in_queue: Option<u16>,
    pub(crate) has_arrived: bool,
}

/// Someone that a free mover meets.
#[derive(Clone, Copy)]
pub(crate) enum Other {
    /// An index into the discs.
    Disc(u32),
    /// An index into the standing bodies.
    Standing(u32),
}

/// One at rest that a mover could queue behind.
#[derive(Clone, Copy)]
pub(crate) struct Support {
    pub(crate) other: Other,
    pub(crate) place_in_queue: u16,
    /// The sum of their radii.
    pub(crate) room: f32,
}

/// What all those that a mover meets in one step come to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contact {
    push: Vec2,
    /// The sum of the shares of overlaps that `push` is made of.
    stiffness: f32,
    /// How far those who are heavier can throw it in this step.
    throw: f32,
    /// The share of its speed that it gives up.
    brake: f32,
    /// The same for those that it is not clearly behind, which it gives up only while it is patient.
    courtesy: f32,
    /// How much it would rather be to its left, to get round those ahead. Negative is to the right.
    swerve: f32,
    /// The share of pushes and swerves that it does without.
    disregard: f32,
    /// Of those that it could queue behind, the nearest to the head.
    pub(crate) support: Option<Support>,
    pub(crate) is_behind_arrived: bool,
    /// It is pushed by one that is not at rest.
    pub(crate) is_jostled: bool,
    /// The one most in its way, and how much.
    pub(crate) in_way: Option<Other>,
    most_in_way: f32,
}

/// How another lies to a mover.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub(super) other: Other,
    /// Of length 1.
    pub(super) toward: Vec2,
    /// The sum of their radii.
    pub(super) room: f32,
    /// Below 0 if there is a gap.
    pub(super) overlap: f32,
    /// From 0, where they just notice each other, to 1 where they touch.
    pub(super) closeness: f32,
}

impl Disc {
    /// Two notice each other within the sum of these.
    #[inline(always)]
    pub(super) fn margin(&self) -> f32 {
        let radius = self.circle.radius;
        let wanted = if self.place_in_queue.is_some() { radius } else { self.travel / 2.0 };
        wanted.max(LEAST_MARGIN * radius).min(MOST_MARGIN * radius)
    }

    #[inline(always)]
    fn is_under_way(&self) -> bool {
        self.place_in_queue.is_none()
    }

    /// Its share of making room between itself and `other`.
    #[inline(always)]
    fn share_against(&self, other: &Self) -> f32 {
        // A queue that pushed its own head away would have to form again, and so on for ever.
        if let (Some(own), Some(theirs)) = (self.place_in_queue, other.place_in_queue)
            && own != theirs
            && self.bound_for == other.bound_for
        {
            return if own < theirs { 0.0 } else { 1.0 };
        }
        match (other.groups.may_shove(self.groups), self.groups.may_shove(other.groups)) {
            (true, true) => other.mass / (self.mass + other.mass),
            (true, false) => 1.0,
            (false, false) if self.is_under_way() => 0.5,
            (false, _) => 0.0,
        }
    }
}

impl Contact {
    /// How a mover goes in a step of `seconds`, if it would like to go at `drive` and can go at `speed`.
    #[inline(always)]
    pub(crate) fn velocity(&self, drive: Vec2, speed: f32, seconds: f32) -> Vec2 {
        /// A push of its equals is weaker than its own drive.
        const STRONGEST_PUSH: f32 = 0.75;
        /// The share of its speed at which it edges round one who is ahead.
        const FASTEST_SWERVE: f32 = 0.5;
        /// With more, one that has many neighbours would shake.
        const MOST_STIFFNESS: f32 = 0.9;

        let push = self.push / (self.stiffness / MOST_STIFFNESS).max(1.0);
        let longest = self.throw.max(speed * seconds * STRONGEST_PUSH);
        let swerve = drive.perp() * (self.swerve.clamp(-1.0, 1.0) * FASTEST_SWERVE);
        let by_others = swerve + push.clamp_length_max(longest) / seconds;
        drive * (1.0 - self.brake) + by_others * (1.0 - self.disregard)
    }

    /// Has the mover mind others less by `share`, as far as it is not queueing.
    #[inline]
    pub(crate) fn press_on(&mut self, share: f32) {
        self.disregard = share * (1.0 - self.brake);
        self.brake = self.brake.max(self.courtesy * (1.0 - share));
    }

    /// Has the mover stop, and go by `by` in this step.
    pub(crate) fn give_way(&mut self, by: Vec2) {
        *self = Self { push: by, throw: by.length(), brake: 1.0, is_jostled: true, ..default() };
    }

    /// Takes in a meeting in which the mover has `share` of making room. Returns how much the other is
    /// in its way, from 0 to 1.
    #[inline(always)]
    pub(super) fn add(&mut self, disc: &Disc, meeting: Meeting, share: f32, bias: f32) -> f32 {
        if meeting.overlap > 0.0 {
            self.push -= meeting.toward * (meeting.overlap * share * STIFFNESS);
            self.stiffness += share * STIFFNESS;
        }

        let facing = disc.heading.dot(meeting.toward);
        if facing <= 0.0 {
            return 0.0;
        }
        if facing * meeting.closeness > self.most_in_way {
            self.most_in_way = facing * meeting.closeness;
            self.in_way = Some(meeting.other);
        }

        // One that is much the heavier hardly minds.
        let heed = (2.0 * share).min(1.0);
        let in_way = meeting.closeness * (facing / FACING_TO_STOP).min(1.0) * heed * heed;
        let is_to_left = disc.heading.perp_dot(meeting.toward) + bias >= 0.0;
        self.swerve += if is_to_left { -in_way } else { in_way };
        in_way
    }

    /// Notes one at rest, and returns whether the mover is behind it.
    #[inline(always)]
    pub(super) fn queue_behind(&mut self, disc: &Disc, meeting: Meeting, place: u16) -> bool {
        let least = if disc.place_in_queue.is_some() { FACING_TO_REST } else { 0.0 };
        let is_behind = disc.heading.dot(meeting.toward) > least;
        if is_behind && self.support.is_none_or(|support| place < support.place_in_queue) {
            let Meeting { other, room, .. } = meeting;
            self.support = Some(Support { other, place_in_queue: place, room });
        }
        is_behind
    }

    #[inline(always)]
    fn meet(&mut self, disc: &Disc, other: &Disc, meeting: Meeting, is_further: bool) {
        let share = disc.share_against(other);
        let go_together = disc.bound_for == other.bound_for;
        let is_faced = other.is_under_way() && other.heading.dot(meeting.toward) < 0.0;
        let bias = if is_faced && !go_together { KEEPING_RIGHT } else { 0.0 };
        let in_way = self.add(disc, meeting, share, bias);
        if meeting.overlap > 0.0 && other.is_under_way() {
            self.is_jostled = true;
            self.throw = self.throw.max(other.travel * THROW * (2.0 * share - 1.0));
        }

        let must_wait = !disc.groups.may_shove(other.groups);
        if !go_together && !must_wait {
            return;
        }
        if must_wait || other.place_in_queue.is_some() || is_further && !is_faced {
            self.brake = self.brake.max(in_way);
        } else if is_further {
            self.courtesy = self.courtesy.max(in_way);
        } else if !is_faced {
            self.courtesy = self.courtesy.max(MOST_BRAKE_OF_NEARER * in_way);
        }

        if let Some(place) = other.place_in_queue
            && go_together
        {
            self.is_behind_arrived |= self.queue_behind(disc, meeting, place) && other.has_arrived;
        }
    }
}

/// It is kept only for its memory.
#[derive(Default)]
pub(crate) struct Contacts {
    neighbors: Neighbors,
    contacts: Vec<Contact>,
}

impl Contacts {
    /// One for each of `discs`.
    pub(crate) fn between(&mut self, discs: &[Disc]) -> &mut [Contact] {
        let noticed =
            |disc: &Disc| Circle { radius: disc.circle.radius + disc.margin(), ..disc.circle };
        self.neighbors.fill(discs.iter().map(noticed));
        self.contacts.clear();
        self.contacts.resize(discs.len(), default());

        let contacts = &mut self.contacts[..];
        self.neighbors.pairs(
            #[inline(always)]
            |first, second| {
                let one = &discs[first];
                let other = &discs[second];
                if !one.groups.blocks(other.groups) {
                    return;
                }

                let margin = one.margin() + other.margin();
                let seen = Other::Disc(second as u32);
                let meeting = Meeting::of(one.circle, other.circle, margin, seen, first + second);
                let back = Meeting {
                    other: Other::Disc(first as u32),
                    toward: -meeting.toward,
                    ..meeting
                };
                let is_further = one.distance > other.distance;
                contacts[first].meet(one, other, meeting, is_further);
                contacts[second].meet(other, one, back, !is_further);
            },
        );
        contacts
    }
}

impl Meeting {
    /// `lot` settles the direction between two that are on one point.
    #[inline(always)]
    pub(super) fn of(own: Circle, theirs: Circle, margin: f32, other: Other, lot: usize) -> Self {
        let apart = theirs.center - own.center;
        let length = apart.length();
        let toward = if length > 1e-6 { apart / length } else { direction_by_lot(lot) };

        let room = own.radius + theirs.radius;
        let overlap = room - length;
        Self { other, toward, room, overlap, closeness: (1.0 + overlap / margin).clamp(0.0, 1.0) }
    }
}

/// Sines and cosines differ between platforms, so this takes a point of a square.
#[cold]
fn direction_by_lot(lot: usize) -> Vec2 {
    const ODD: u32 = 0x9E37_79B9;
    let [.., x, y] = (lot as u32 + 1).wrapping_mul(ODD).to_le_bytes();
    (vec2(x.into(), y.into()) - 127.5).normalize()
}
