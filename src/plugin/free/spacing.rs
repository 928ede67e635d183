//! Keeping free movers apart.
//!
//! Those that overlap push each other away. That alone would let a crowd press itself into a heap, so
//! one that is behind another on the way to the same place also slows down, and edges sideways.

use bevy::prelude::*;

/// How many others each is compared with in its own row of buckets, and in the next. It is reached
/// only in a heap, which then comes apart over several frames.
const MOST_COMPARED: usize = 10;
/// The share of an overlap by which each of the two moves in one frame. Above a third, a packed
/// crowd would shake.
const STIFFNESS: f32 = 0.3;
/// One starts to slow within a frame's travel of the one ahead, kept to these shares of its own width,
/// and has stopped when they touch. If it pressed on, the middle of a crowd would bear the push of all.
const LEAST_MARGIN: f32 = 0.15;
const MOST_MARGIN: f32 = 0.6;
/// The cosine of the widest angle at which another counts as fully ahead.
const FACING_TO_STOP: f32 = 0.25;
/// Distances are those of tiles, so one can be behind another and yet have less. It slows, but never stops.
const MOST_BRAKE_OF_NEARER: f32 = 0.9;
/// How much of a push goes to the side between those who meet, so that they pass.
const SIDESTEP: f32 = 0.5;

#[derive(Clone, Copy)]
pub(super) struct Body {
    /// From the board's origin, in regular tiles.
    pub(super) position: Vec2,
    pub(super) radius: f32,
    /// How far it would go in this frame.
    pub(super) travel: f32,
    /// Of length 1, or 0.
    pub(super) heading: Vec2,
    /// The same for those that are bound for the same place.
    pub(super) bound_for: u32,
    /// How far it has to go. Only the one with more stops, so some one of any crowd is free to go.
    pub(super) distance: f32,
    /// Its place among the effects.
    pub(super) index: u32,
}

impl Body {
    /// Two slow for each other within the sum of their reaches.
    #[inline]
    fn reach(&self) -> f32 {
        self.radius
            + (self.travel / 2.0).max(LEAST_MARGIN * self.radius).min(MOST_MARGIN * self.radius)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Effect {
    pub(super) push: Vec2,
    /// The share of its speed that it gives up.
    pub(super) brake: f32,
    /// How much it would rather be to its left, to get round those ahead. Negative is to the right.
    pub(super) swerve: f32,
}

#[derive(Default)]
pub(super) struct Spacing {
    bodies: Vec<Body>,
    /// The bucket of each body, and its place among them.
    order: Vec<(u32, u32)>,
    sorted: Vec<(Body, Effect)>,
    effects: Vec<Effect>,
}

impl Spacing {
    pub(super) fn add(&mut self, body: Body) {
        self.bodies.push(body);
    }

    /// Takes the bodies that were added, and returns the effect on each of `count` movers.
    pub(super) fn resolve(&mut self, count: usize) -> &[Effect] {
        let widest = |(side, far): (f32, Vec2), it: &Body| {
            (side.max(2.0 * it.reach()), far.max(it.position))
        };
        let (side, far) = self.bodies.iter().fold((0.5, Vec2::ZERO), widest);
        // With a spare column on each side, so that no row's buckets touch the next row's.
        let columns = (far.x / side) as u32 + 3;
        let bucket = |body: &Body| (body.position / side).as_uvec2().dot(uvec2(1, columns)) + 1;
        self.order.clear();
        self.order.extend(self.bodies.iter().map(bucket).zip(0..));
        radsort::sort_by_key(&mut self.order, |&(bucket, _)| bucket);
        self.sorted.clear();
        self.sorted.extend(self.order.iter().map(|&(_, at)| (self.bodies[at as usize], default())));

        let (order, mut above) = (&self.order, 0);
        for (one, &(bucket, _)) in order.iter().enumerate() {
            while order.get(above).is_some_and(|it| it.0 < bucket + columns - 1) {
                above += 1;
            }
            for (first, last_bucket) in [(one + 1, bucket + 1), (above, bucket + columns + 1)] {
                let near = (first..order.len())
                    .take(MOST_COMPARED)
                    .take_while(|&it| order[it].0 <= last_bucket);
                near.for_each(|other| meet(&mut self.sorted, one, other));
            }
        }
        self.bodies.clear();
        self.effects.clear();
        self.effects.resize(count, default());
        self.sorted.iter().for_each(|&(body, effect)| self.effects[body.index as usize] = effect);
        &self.effects
    }
}

#[inline]
fn meet(bodies: &mut [(Body, Effect)], one: usize, other: usize) {
    /// The golden angle, whose multiples spread evenly round a circle.
    const SPREAD: f32 = 2.399_963;
    let Ok([(one, on_one), (other, on_other)]) = bodies.get_disjoint_mut([one, other]) else {
        return;
    };
    let (apart, room) = (other.position - one.position, one.radius + other.radius);
    let reach = one.reach() + other.reach();
    if apart.length_squared() >= reach * reach {
        return;
    }
    let toward = apart
        .try_normalize()
        .unwrap_or_else(|| Vec2::from_angle(SPREAD * (one.index + other.index) as f32));
    let overlap = room - apart.length();
    let [one_faces, other_faces] = [one.heading.dot(toward), -other.heading.dot(toward)];
    let mut push = toward * overlap.max(0.0) * STIFFNESS;
    if one.bound_for == other.bound_for {
        let pressed = (1.0 + overlap / (reach - room)).min(1.0);
        let brake =
            |effect: &mut Effect, heading: Vec2, toward: Vec2, is_further: bool, is_faced: bool| {
                let most = if is_further {
                    1.0
                } else if is_faced {
                    0.0
                } else {
                    MOST_BRAKE_OF_NEARER
                };
                let brake = most * pressed * (heading.dot(toward) / FACING_TO_STOP).clamp(0.0, 1.0);
                effect.brake = effect.brake.max(brake);
                effect.swerve -= brake.copysign(heading.perp_dot(toward));
            };
        brake(on_one, one.heading, toward, one.distance > other.distance, other_faces > 0.0);
        brake(on_other, other.heading, -toward, one.distance <= other.distance, one_faces > 0.0);
    } else if one_faces.max(other_faces) > 0.0 {
        push += push.perp() * SIDESTEP;
    }
    on_one.push -= push;
    on_other.push += push;
}
