//! Those that free movers cannot push: solid entities on tiles, and movers that stand their ground.
//!
//! Unlike other movers they are hard, so a line of them holds at any speed and under any crowd.

use bevy::prelude::*;

use super::{
    contacts::{Contact, Disc, Meeting, Other},
    neighbors::{Circle, Neighbors},
};
use crate::crowd::groups::SolidGroups;

/// How far into a body rounding and walls may leave a mover, as a share of the room that they need.
const GIVE: f32 = 0.03;

#[derive(Clone, Copy)]
pub(crate) struct StandingBody {
    pub(crate) entity: Entity,
    pub(crate) circle: Circle,
    pub(crate) groups: SolidGroups,
    /// Otherwise it stands only against those who may not shove it.
    pub(crate) is_fixed: bool,
    /// No mover's middle comes nearer than this to its own, however small that mover is.
    pub(crate) least_room: f32,
}

impl StandingBody {
    #[inline]
    pub(crate) fn stops(&self, groups: SolidGroups) -> bool {
        self.groups.blocks(groups) && (self.is_fixed || !groups.may_shove(self.groups))
    }

    /// Where the middle of a mover of `radius` cannot be.
    #[inline]
    fn closed_to(&self, radius: f32) -> Circle {
        Circle { radius: self.least_room.max(self.circle.radius + radius), ..self.circle }
    }
}

#[derive(Resource, Default)]
pub(crate) struct Standing {
    pub(crate) bodies: Vec<StandingBody>,
    neighbors: Neighbors,
}

impl Standing {
    /// Takes in a new list of bodies.
    pub(crate) fn index(&mut self) {
        self.neighbors.fill(self.bodies.iter().map(|body| body.closed_to(0.0)));
    }

    /// Visits those that stop a mover of `groups` and are within `margin` of its `circle`, each with
    /// where the mover's middle cannot be.
    #[inline]
    pub(crate) fn near(
        &self,
        circle: Circle,
        margin: f32,
        groups: SolidGroups,
        mut visit: impl FnMut(u32, Circle),
    ) {
        self.neighbors.near(Circle { radius: circle.radius + margin, ..circle }, |index| {
            let body = &self.bodies[index];
            if body.stops(groups) {
                visit(index as u32, body.closed_to(circle.radius));
            }
        });
    }

    /// Adds the bodies round `disc` to its `contact`. Against them its radius is `radius`.
    pub(crate) fn meet(&self, disc: &Disc, radius: f32, entity: Entity, contact: &mut Contact) {
        let own = Circle { radius: 0.0, ..disc.circle };
        let margin = 2.0 * disc.margin().min(radius);
        self.near(Circle { radius, ..own }, margin, disc.groups, |index, closed| {
            let meeting = Meeting::of(own, closed, margin, Other::Standing(index), index as usize);
            if meeting.closeness > 0.0 && self.bodies[index as usize].entity != entity {
                contact.is_jostled |= meeting.overlap > GIVE * meeting.room;
                contact.add(disc, meeting, 1.0, 0.0);
                contact.queue_behind(disc, meeting, 0);
            }
        });
    }

    /// How far a mover at `from` gets of `by`, if it slides round the `closed` circles.
    pub(crate) fn slide(closed: &[Circle], from: Vec2, mut by: Vec2) -> Vec2 {
        for circle in closed {
            let before = from - circle.center;
            let least = before.length().min(circle.radius);
            let (direction, length) = (before + by).normalize_and_length();
            if length < least {
                by = direction * least - before;
            }
        }
        by
    }

    /// Whether a move from `from` to `to` goes further into any of the `closed` circles.
    pub(crate) fn is_entered(closed: &[Circle], from: Vec2, to: Vec2) -> bool {
        closed.iter().any(|circle| {
            let least = from.distance(circle.center).min(circle.radius * (1.0 - GIVE));
            to.distance(circle.center) < least
        })
    }
}
