//! What one free mover knows of where it is and where it is heading, and how it gets on.

use std::time::Duration;

use bevy::prelude::*;

use super::spacing::Effect;
use crate::{
    board::{Revision, spot::Spot},
    field::{
        AgentSpeed,
        ground::Ground,
        sliding::{LONGEST_SLIDE, MOST_SLIDES, Surroundings},
        steering::{Then, Waypoint},
    },
};

/// It looks along its route again after this many seconds, if no new tile has made it.
const SECONDS_BETWEEN_LOOKS: f32 = 0.25;
/// How near to the middle of its tile it has to be to take a link.
const JUMP_RANGE: f32 = 0.3;

/// All of it is worked out again from the `Tile` and the `Transform`, so no saved game needs it.
#[derive(Component, Clone, Default)]
#[component(clone_behavior = Ignore)]
pub(in crate::plugin) struct Steering {
    pub(super) spot: Spot,
    /// The translation at `spot`. `None` until it has been placed.
    pub(super) shown: Option<Vec3>,
    pub(super) waypoint: Option<Waypoint>,
    /// Its tile in the last turn, and whether it has moved since.
    pub(super) turn_tile: Option<IVec2>,
    pub(super) has_moved: bool,
    /// Seconds until it looks along its route again.
    look_in: f32,
    /// How much of a link it has yet to go, as [`Progress`](crate::field::speed::Progress).
    link_left: f32,
    /// Whose movement `around` and `cost` are for.
    field: Option<Entity>,
    around: Surroundings,
    cost: u8,
    /// The board that `around` and `cost` are of.
    board: Revision,
}

/// What a free mover has to go by in one frame.
pub(super) struct Frame<'a> {
    pub(super) ground: &'a Ground<'a>,
    pub(super) speed: AgentSpeed,
    pub(super) radius: f32,
    pub(super) seconds: f32,
    pub(super) crowd: Effect,
}

impl Steering {
    pub(super) fn move_to(&mut self, spot: Spot) {
        if std::mem::replace(&mut self.spot, spot).tile != spot.tile {
            (self.waypoint, self.board, self.link_left) = default();
        }
    }

    #[inline]
    pub(super) fn follow(&mut self, field: Option<Entity>) {
        if std::mem::replace(&mut self.field, field) != field {
            (self.waypoint, self.board) = default();
        }
    }

    /// Where it would jump to now.
    #[inline]
    pub(super) fn due_jump(&self) -> Option<IVec2> {
        match self.waypoint?.then {
            Then::JumpTo(end) if self.spot.offset.length() < JUMP_RANGE => Some(end),
            _ => None,
        }
    }

    /// Lets `seconds` pass, and returns whether it is time for a new waypoint.
    #[inline]
    pub(super) fn is_due_a_look(&mut self, seconds: f32) -> bool {
        self.look_in -= seconds;
        self.look_in <= 0.0 || self.waypoint.is_none_or(|it| it.then != Then::GoOn)
    }

    pub(super) fn head_for(&mut self, waypoint: Option<Waypoint>) {
        // Waits that differ keep those who set out together from all looking in one frame.
        let spread = ((self.spot.tile & 7).dot(ivec2(1, 3)) % 8) as f32 / 16.0;
        (self.waypoint, self.look_in) = (waypoint, SECONDS_BETWEEN_LOOKS * (0.75 + spread));
    }

    /// From where it is to its waypoint.
    #[inline]
    pub(super) fn way(&self, ground: &Ground) -> Vec2 {
        let to =
            |it: Waypoint| self.spot.to(Spot::middle_of(it.tile), ground.grid.shape()).as_vec2();
        self.waypoint.map_or(Vec2::ZERO, to)
    }

    #[inline]
    fn look_around(&mut self, ground: &Ground) {
        if std::mem::replace(&mut self.board, ground.board.revision()) != self.board {
            self.around = ground.surroundings(self.spot.tile);
            self.cost = ground.cost(ground.grid.cell_within(self.spot.tile));
        }
    }

    /// Forgets what is round it, since its movement may be another.
    pub(super) fn forget_surroundings(&mut self) {
        self.board = default();
    }

    /// Tiles a second on the terrain that it last saw under it.
    #[inline]
    pub(super) fn speed(&self, speed: AgentSpeed) -> f32 {
        speed.on_cost(self.cost)
    }

    /// How it would like to move, in tiles a second.
    #[inline]
    pub(super) fn velocity(&mut self, frame: &Frame) -> Vec2 {
        /// A push is weaker than its own drive, so that nobody is held back for ever.
        const STRONGEST_PUSH: f32 = 0.75;
        /// The share of its speed at which it edges round one who is ahead.
        const FASTEST_SWERVE: f32 = 0.4;
        self.look_around(frame.ground);
        let (speed, way) = (self.speed(frame.speed), self.way(frame.ground));
        let stops = self.waypoint.is_some_and(|it| it.then == Then::Stop);
        let drive = if stops {
            (way / frame.seconds).clamp_length_max(speed)
        } else {
            way.normalize_or_zero() * speed
        };
        let Effect { push, brake, swerve } = frame.crowd;
        drive * (1.0 - brake)
            + drive.perp() * swerve.clamp(-1.0, 1.0) * FASTEST_SWERVE
            + (push / frame.seconds).clamp_length_max(speed * STRONGEST_PUSH)
    }

    /// Moves for the length of `frame`. On each new tile it asks `waypoint` for the next.
    #[inline]
    pub(super) fn advance(
        &mut self,
        frame: &Frame,
        mut waypoint: impl FnMut(Spot) -> Option<Waypoint>,
    ) {
        let (ground, mut seconds) = (frame.ground, frame.seconds);
        for _ in 0..MOST_SLIDES {
            if self.link_left > 0.0 {
                let per_second = frame.speed.progress_in(Duration::from_secs(1)) as f32;
                let needed = self.link_left / per_second;
                self.link_left = (self.link_left - per_second * seconds).max(0.0);
                seconds -= needed;
            }
            if seconds <= 0.0 {
                return;
            }
            let (velocity, tile) = (self.velocity(frame), self.spot.tile);
            let spent = seconds.min(LONGEST_SLIDE / velocity.length());
            ground.slide(&mut self.spot, &mut self.around, velocity * spent, frame.radius);
            seconds -= spent;
            if let Some(end) = self.due_jump()
                && self.spot.tile == tile
                && self.speed(frame.speed) > 0.0
            {
                self.jump(frame, end);
            }
            if self.spot.tile != tile {
                self.cost = ground.cost(ground.grid.cell_within(self.spot.tile));
                self.head_for(waypoint(self.spot));
            }
        }
    }

    fn jump(&mut self, Frame { ground, speed, .. }: &Frame, end: IVec2) {
        let [from, to] = [self.spot.tile, end].map(|tile| ground.grid.cell_within(tile));
        self.link_left = speed.length_of_step(ground, from, to) as f32;
        (self.spot, self.around) = (Spot::middle_of(end), ground.surroundings(end));
    }
}
