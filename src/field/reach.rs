//! How near counts as having reached something, and which tiles that makes.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{LineOfSight, distance::Units, explorer::Explorer, ground::Ground, sight::Scene};
use crate::board::grid::Cell;

const HUNDRED: u32 = 100;

/// How near an agent has to come to its target: a [`Goal`](super::Goal), a
/// [`Destination`](crate::plugin::Destination) or the prey of a [`Chase`](crate::plugin::Chase).
///
/// The agent takes the shortest route to any tile that is near enough, so the target itself may be
/// cut off. Each tile of a large target counts, and so does each that a large agent stands on.
///
/// ```
/// # use bevy::prelude::*;
/// use bevy_gridflow::{field::Reach, plugin::Chase, prelude::*};
/// fn send_archer(archer: Entity, enemy: Entity, commands: &mut Commands) {
///     let bowshot = Reach::straight(6.5).in_sight();
///     commands.entity(archer).insert(Chase::new(enemy).within(bowshot));
/// }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(Clone, Debug, Default, PartialEq, Hash)]
#[serde(default)]
#[type_path = "bevy_gridflow::field::reach"]
pub struct Reach {
    /// Steps, or hundredths of a tile if it is straight.
    length: u32,
    is_straight: bool,
    needs_sight: bool,
}

impl Reach {
    /// At most so many steps away, whatever they cost, with nothing to break on the way. 0 is the
    /// target's own tile, and 1 is beside it.
    pub const fn steps(steps: u32) -> Self {
        Self { length: steps, is_straight: false, needs_sight: false }
    }

    /// At most so many tiles away in a straight line, whatever lies between. Neighbours are 1 apart.
    /// It is kept to two decimals.
    pub const fn straight(tiles: f32) -> Self {
        let length = (tiles as f64 * HUNDRED as f64 + 0.5) as u32;
        Self { length, is_straight: true, needs_sight: false }
    }

    /// Counts only the tiles that see the target, by the default [`LineOfSight`].
    #[must_use]
    pub const fn in_sight(self) -> Self {
        Self { needs_sight: true, ..self }
    }

    /// How many steps it is, unless it is in a straight line.
    pub fn in_steps(self) -> Option<u32> {
        (!self.is_straight).then_some(self.length)
    }

    /// How many tiles it is, if it is in a straight line.
    pub fn in_straight_line(self) -> Option<f32> {
        self.is_straight.then(|| (f64::from(self.length) / f64::from(HUNDRED)) as f32)
    }

    /// Whether the target has to be in sight.
    pub fn needs_sight(self) -> bool {
        self.needs_sight
    }

    /// Whether its tiles have to be listed. [`Ground`] itself knows those on and beside a target.
    pub(crate) const fn is_ranged(self) -> bool {
        self.is_straight || self.needs_sight || self.length > 1
    }

    /// The most that either coordinate of one of its tiles differs from the target's, links aside.
    pub(crate) fn span(self) -> u32 {
        // Staggered lines are less than a tile apart.
        let span = if self.is_straight { 2 * self.length.div_ceil(HUNDRED) } else { self.length };
        span.min(1 << 20)
    }

    /// Whether a link can bring a tile from beyond its [span](Self::span) into it.
    pub(crate) fn takes_links(self, ground: &Ground) -> bool {
        !self.is_straight && self.length > 1 && ground.has_links()
    }

    /// Visits the cells on which an agent has a tile of `area` in reach, some perhaps more than once.
    pub(crate) fn cells_round(self, ground: &Ground, area: IRect, visit: &mut dyn FnMut(Cell)) {
        for target in ground.grid.tiles_in(area).map(|tile| ground.grid.cell_within(tile)) {
            if !self.is_ranged() {
                ground.cells_at_goal(target, self.length == 1, visit);
                continue;
            }
            for tile in self.tiles(ground, target, &|_| true) {
                ground.cells_at_goal(tile, false, visit);
            }
        }
    }

    /// The tiles that are in reach of `target`, among those that are `wanted`.
    pub(super) fn tiles(
        self,
        ground: &Ground,
        target: Cell,
        wanted: &dyn Fn(Cell) -> bool,
    ) -> Vec<Cell> {
        let mut tiles = if self.is_straight {
            self.tiles_in_circle(ground, target)
        } else {
            self.tiles_by_steps(&ground.for_one_tile(), target)
        };
        tiles.retain(|&tile| wanted(tile));

        if self.needs_sight {
            let sight = LineOfSight::default();
            let target = ground.grid.tile(target);
            tiles.retain(|&tile| sight.sees(Scene::on(ground), ground.grid.tile(tile), target));
        }
        tiles
    }

    fn tiles_in_circle(self, ground: &Ground, target: Cell) -> Vec<Cell> {
        let grid = ground.grid;
        let middle = grid.tile(target);
        let span = self.span() as i32;
        let square = IRect { min: middle - span, max: middle + span };

        let shape = grid.shape();
        let neighbor = shape.neighbors(middle).next().unwrap_or(middle);
        let one_tile = shape.squared_gap(middle, neighbor);
        let longest = u128::from(self.length).pow(2) * one_tile / u128::from(HUNDRED).pow(2);

        let near = grid.tiles_in(square).filter(|&tile| shape.squared_gap(tile, middle) <= longest);
        near.map(|tile| grid.cell_within(tile)).collect()
    }

    fn tiles_by_steps(self, ground: &Ground, target: Cell) -> Vec<Cell> {
        Explorer::with(ground.grid, |explorer| {
            ground.cells_at_goal(target, self.length > 0, &mut |tile| explorer.start(tile, 1));
            while let Some(here) = explorer.next()
                && here.distance < Units::from(self.length)
            {
                ground.steps_into(here.cell, |step| {
                    if ground.breakable_in_way(step.cell, here.cell).is_none() {
                        explorer.offer(here.cell, step.cell, here.distance + 1, || 0);
                    }
                });
            }
            explorer.visits().iter().map(|visit| visit.cell).collect()
        })
    }
}
