use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::steering::Steering;
use crate::{
    field::{AgentSpeed, sliding::SMALLEST_RADIUS},
    plugin::Agent,
};

const LARGEST_RADIUS: f32 = 4.0;

/// Makes an [`Agent`] move its `Transform` at any angle along its field or route, at its [`AgentSpeed`].
///
/// It slides along walls, and keeps its distance from other free movers. Those bound for the same
/// place queue, and any others squeeze past. Its `Tile` follows, so goals, errands and events work as
/// for any agent, in each turn. To move it yourself, write either its tile or its translation.
///
/// It moves in every frame while the timer of [`Turns`](crate::plugin::Turns) runs, and else by one
/// turn's time for each turn. Where it gets to depends on the frame times.
///
/// With [`ManualTransform`](crate::plugin::ManualTransform) it only says how it would
/// [like to move](Self::velocity), for a game that has physics of its own. Its tile then always
/// follows its translation.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// # fn setup(mut commands: Commands) {
/// commands.spawn((FreeMover::default(), AgentSpeed::new(2.5), Tile::new(3, 3)));
/// # }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Agent, AgentSpeed, Steering)]
#[serde(default)]
#[type_path = "bevy_gridflow::plugin::free::free_mover"]
pub struct FreeMover {
    radius: f32,
    keeps_apart: bool,
    #[serde(skip)]
    #[reflect(ignore)]
    pub(super) velocity: Vec3,
    #[serde(skip)]
    #[reflect(ignore)]
    pub(super) jump_target: Option<Vec3>,
}

/// Of radius 0.3, and keeping apart from others.
impl Default for FreeMover {
    fn default() -> Self {
        Self { radius: 0.3, keeps_apart: true, velocity: Vec3::ZERO, jump_target: None }
    }
}

impl FreeMover {
    /// Sets its radius in tiles, from 0.01 to 4. A [large](crate::field::Movement::with_size)
    /// movement adds to it.
    ///
    /// Against walls it counts as no more than 0.48, or 0.27 on hexagons, so that it passes wherever
    /// its route does.
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Lets it pass through other free movers, and them through it.
    #[must_use]
    pub fn overlapping(self) -> Self {
        Self { keeps_apart: false, ..self }
    }

    /// Its radius, in tiles.
    #[inline]
    pub fn radius(&self) -> f32 {
        if self.radius >= SMALLEST_RADIUS {
            self.radius.min(LARGEST_RADIUS)
        } else {
            SMALLEST_RADIUS
        }
    }

    /// Whether it keeps its distance from others.
    pub fn keeps_apart(&self) -> bool {
        self.keeps_apart
    }

    /// How it wanted to move in the last frame, in world units a second.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// For one that the game moves: where in the world to put it, if it has got to a link or to a gap
    /// between two corners.
    pub fn jump_target(&self) -> Option<Vec3> {
        self.jump_target
    }
}
