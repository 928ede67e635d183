//! What one free mover knows of where it is and where it is heading, and how it gets on.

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
    /// Seconds that a link has yet to take.
    delay: f32,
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
            (self.waypoint, self.board) = default();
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
        let spread = (self.spot.tile.x + 3 * self.spot.tile.y).rem_euclid(8) as f32 / 16.0;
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
            let waited = self.delay.min(seconds);
            (self.delay, seconds) = (self.delay - waited, seconds - waited);
            if seconds <= 0.0 {
                return;
            }
            let (velocity, tile) = (self.velocity(frame), self.spot.tile);
            let spent = seconds.min(LONGEST_SLIDE / velocity.length());
            ground.slide(&mut self.spot, &mut self.around, velocity * spent, frame.radius);
            seconds -= spent;
            if let Some(Waypoint { then: Then::JumpTo(end), .. }) = self.waypoint
                && self.spot.tile == tile
                && self.spot.offset.length() < JUMP_RANGE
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
        let per_second = speed.progress_in(std::time::Duration::from_secs(1)).max(1);
        self.delay = speed.length_of_step(ground, from, to) as f32 / per_second as f32;
        (self.spot, self.around) = (Spot::middle_of(end), ground.surroundings(end));
    }
}
