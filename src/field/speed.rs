use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    distance::{STRAIGHT, Units},
    ground::Ground,
};
use crate::board::grid::Cell;

/// A length in millionths of [`Units`], so that what a turn has left over is carried exactly.
pub(crate) type Progress = i64;

const MILLION: u32 = 1_000_000;

/// Makes an agent go at so many tiles a second, in place of one tile a turn.
///
/// A step takes as long as it costs: √2 times as long for a diagonal, and three times as long into
/// terrain of cost 3. So the route that an agent chooses is also the quickest. One that is faster than
/// the turns takes several steps in each, up to 512.
///
/// A change counts from the moment that it is made, in the middle of a step too.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// # fn setup(mut commands: Commands) {
/// commands.spawn((AgentSpeed::new(3.2), Tile::new(1, 1)));
/// # }
/// fn chill(mut speeds: Query<&mut AgentSpeed>) {
///     for mut speed in &mut speeds {
///         speed.set_factor(0.5);
///     }
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[serde(default)]
#[type_path = "bevy_gridflow::field::speed"]
pub struct AgentSpeed {
    millionths: u32,
    factor_millionths: u32,
    /// 0 if terrain makes no difference.
    base_cost: u8,
}

/// Four tiles a second.
impl Default for AgentSpeed {
    fn default() -> Self {
        Self::new(4.0)
    }
}

fn to_millionths(number: f32) -> u32 {
    (f64::from(number.clamp(0.0, AgentSpeed::MAX)) * f64::from(MILLION)).round() as u32
}

fn from_millionths(millionths: u32) -> f32 {
    (f64::from(millionths) / f64::from(MILLION)) as f32
}

impl AgentSpeed {
    /// The highest speed, in tiles a second, and the highest factor.
    pub const MAX: f32 = 4000.0;

    /// So many tiles a second on terrain of cost 1. It is kept from 0 to [`Self::MAX`].
    pub fn new(tiles_per_second: f32) -> Self {
        Self {
            millionths: to_millionths(tiles_per_second),
            factor_millionths: MILLION,
            base_cost: 1,
        }
    }

    /// Makes it the speed on terrain of `cost`. With floor at 2 and roads at 1, roads are then twice
    /// as fast. 0 counts as 1.
    #[must_use]
    pub fn with_base_cost(self, cost: u8) -> Self {
        Self { base_cost: cost.max(1), ..self }
    }

    /// Makes it the same on all terrain, for a game whose costs only say what agents prefer.
    #[must_use]
    pub fn ignoring_terrain(self) -> Self {
        Self { base_cost: 0, ..self }
    }

    /// The speed, before the [factor](Self::set_factor).
    pub fn tiles_per_second(self) -> f32 {
        from_millionths(self.millionths)
    }

    /// Changes the speed.
    pub fn set_tiles_per_second(&mut self, tiles_per_second: f32) {
        self.millionths = to_millionths(tiles_per_second);
    }

    /// What the speed is multiplied by.
    pub fn factor(self) -> f32 {
        from_millionths(self.factor_millionths)
    }

    /// Multiplies the speed, for a slow or a haste. 1 ends that, and 0 freezes the agent in mid-step.
    pub fn set_factor(&mut self, factor: f32) {
        self.factor_millionths = to_millionths(factor);
    }

    /// The cost of the terrain that it is the speed on. `None` if terrain makes no difference.
    pub fn base_cost(self) -> Option<u8> {
        Some(self.base_cost).filter(|&cost| cost > 0)
    }

    pub(crate) fn without_factor(self) -> Self {
        Self { factor_millionths: MILLION, ..self }
    }

    /// Tiles a second on terrain of `cost`.
    #[inline]
    pub(crate) fn on_cost(self, cost: u8) -> f32 {
        let by_terrain =
            self.base_cost().map_or(1.0, |base| f32::from(base) / f32::from(cost.max(1)));
        self.tiles_per_second() * self.factor() * by_terrain
    }

    /// How far it goes in `time`.
    pub(crate) fn progress_in(self, time: Duration) -> Progress {
        const NANOS_PER_SECOND: u128 = 1_000_000_000;
        let per_second = u128::from(self.millionths)
            * u128::from(self.factor_millionths)
            * u128::from(self.base_cost.max(1))
            * STRAIGHT as u128;
        let progress =
            per_second.saturating_mul(time.as_nanos()) / (NANOS_PER_SECOND * u128::from(MILLION));
        progress.min(Progress::MAX as u128 / 8) as Progress
    }

    /// That step in tiles, as [`Self::on_cost`] has them for a cost of 1.
    pub(crate) fn delay_of_step(self, ground: &Ground, from: Cell, to: Cell) -> f32 {
        (self.length_of_step(ground, from, to) / Progress::from(MILLION)) as f32 / STRAIGHT as f32
    }

    /// How far the step from `from` to `to` is.
    pub(crate) fn length_of_step(self, ground: &Ground, from: Cell, to: Cell) -> Progress {
        // One that walks out from closed tiles may take a link that its ground does not have.
        let plain = || {
            ground
                .open_distance(ground.grid.tile(from), ground.grid.tile(to))
                .min(ground.longest_step())
        };
        let priced = ground
            .step_cost(from, to)
            .filter(|_| self.base_cost > 0 || ground.is_by_link(from, to));
        let units = priced.map_or_else(
            || plain() * Units::from(self.base_cost.max(1)),
            |cost| cost - ground.toll(to),
        );
        units * Progress::from(MILLION)
    }
}
