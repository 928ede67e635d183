use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::showing::Shown;
use crate::{
    board::spot::to_middle_of_size,
    field::{AgentSpeed, sliding::SMALLEST_RADIUS},
    plugin::Agent,
};

const DEFAULT_RADIUS: f32 = 0.3;
const LARGEST_RADIUS: f32 = 4.0;
const LEAST_MASS: f32 = 1e-3;
const GREATEST_MASS: f32 = 1e6;

/// Makes an [`Agent`] move its `Transform` at any angle along its field or route, at its [`AgentSpeed`].
///
/// It slides along walls and [`Solid`](crate::plugin::Solid) entities, and keeps its distance from other
/// free movers, by the same [`SolidGroups`](crate::plugin::SolidGroups). Those bound for the same place
/// queue, and any others squeeze past. Its `Tile` follows, so goals, errands and events work as for any
/// agent. To move it yourself, write either its tile or its translation.
///
/// Each turn moves it by that turn's time, the same on every platform, and the frames until the next
/// show that. In the [`Turn`](crate::plugin::Turn) schedule its `Transform` is exactly where it is.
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
#[require(Agent, AgentSpeed, Shown)]
#[serde(default)]
#[type_path = "bevy_gridflow::plugin::free::free_mover"]
pub struct FreeMover {
    radius: f32,
    keeps_apart: bool,
    #[reflect(default)]
    mass: Option<f32>,
    /// In the world, since the last turn.
    #[reflect(default)]
    pushed: [f32; 3],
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
        Self {
            radius: DEFAULT_RADIUS,
            keeps_apart: true,
            mass: None,
            pushed: [0.0; 3],
            velocity: Vec3::ZERO,
            jump_target: None,
        }
    }
}

impl FreeMover {
    /// Sets its radius in tiles, from 0.01 to 4. A [large](crate::field::Movement::with_size)
    /// movement adds to it.
    ///
    /// Against walls and those who stand their ground it counts as no more than 0.48, or 0.27 on
    /// hexagons, so that it passes wherever its route does.
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets its mass. Of two that meet, the lighter gives way the more, so a heavy one parts a crowd.
    ///
    /// Without this, its mass goes by its area, and is 1 at the default radius.
    #[must_use]
    pub fn with_mass(self, mass: f32) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Lets it pass through other free movers and solid entities, and them through it.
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

    /// Its mass, if its movement is one tile wide.
    pub fn mass(&self) -> f32 {
        self.mass_with_size(1)
    }

    pub(super) fn mass_with_size(&self, size: u32) -> f32 {
        let width = (self.radius() + to_middle_of_size(size)) / DEFAULT_RADIUS;
        let mass = self.mass.unwrap_or(width * width);
        if mass >= LEAST_MASS { mass.min(GREATEST_MASS) } else { LEAST_MASS }
    }

    /// Throws it `by` so far in the world, on top of its own walk, even while it is paused. It begins
    /// in the next turn, and is nearly over in a quarter of a second.
    ///
    /// Walls and those who stand their ground stop it, and ledges do not. Pushes add up. For one that
    /// goes by weight, divide by its [mass](Self::mass).
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_gridflow::prelude::*;
    /// fn blast(mut movers: Query<(&mut FreeMover, &Transform)>) {
    ///     for (mut mover, place) in &mut movers {
    ///         let by = place.translation.normalize_or_zero() * 40.0 / mover.mass();
    ///         mover.push(by);
    ///     }
    /// }
    /// ```
    pub fn push(&mut self, by: Vec3) {
        let sum = Vec3::from(self.pushed) + by;
        if sum.is_finite() {
            self.pushed = sum.into();
        }
    }

    pub(super) fn take_push(&mut self) -> Vec3 {
        std::mem::take(&mut self.pushed).into()
    }

    /// Whether it keeps its distance from others.
    pub fn keeps_apart(&self) -> bool {
        self.keeps_apart
    }

    /// How it last wanted to move, in world units a second. For one that the game moves, that is
    /// worked out in every frame.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// For one that the game moves: where in the world to put it, if it has got to a link or to a gap
    /// between two corners.
    pub fn jump_target(&self) -> Option<Vec3> {
        self.jump_target
    }
}
