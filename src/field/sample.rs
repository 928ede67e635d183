//! Reading a field between the middles of its tiles.

use bevy::prelude::*;

use super::{
    Distance, Field,
    guide::FieldGuide,
    steering::{self, Then},
};
use crate::board::{
    Board, BoardLayout, OnStorey,
    spot::{Spot, to_middle_of_size},
};

/// How far from a corner a sampled direction aims, in tiles.
const CLEARANCE: f32 = 0.2;

/// What a [`Field`] says at a place in the world. [`Field::sample`] makes it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldSample {
    /// Which way to go in the world, of length 1. It is zero in the tile where the route ends, or
    /// where it stops before something breakable.
    pub direction: Vec3,
    /// The distance in tiles of cost 1, blended from those of the tiles round.
    pub distance: f32,
    /// The middle of the tile to jump to, if the next step is a link or a diagonal gap.
    pub jump_target: Option<Vec3>,
}

impl Field {
    /// The direction and the distance at `world`, for things that are not bound to tiles.
    ///
    /// In the open the direction is straight at the goal. Elsewhere it is at the furthest of the
    /// route's next tiles that is in a clear line, so it never points into a wall. From inside a wall
    /// it points out. `None` where there is no route. For a large movement, `world` is the agent's middle.
    /// Where storeys have no height, give it the layout [on the storey](BoardLayout::on_storey) that you mean.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_gridflow::prelude::*;
    /// let (board, layout) = (Board::new(9, 9), BoardLayout::xy(10.0));
    /// let mut field = Field::default();
    /// field.set_goals([IVec2::new(8, 6)]);
    /// field.update(&board);
    /// let sample = field.sample(&board, &layout, Vec3::ZERO).unwrap();
    /// assert!(sample.direction.abs_diff_eq(Vec3::new(0.8, 0.6, 0.0), 1e-5));
    /// ```
    pub fn sample(&self, board: &Board, layout: &BoardLayout, world: Vec3) -> Option<FieldSample> {
        let (guide, shape) = (self.guide(board)?, board.shape());
        let (layout, to_middle) =
            (layout.fitted_to(board).at(world), to_middle_of_size(guide.ground.size().into()));
        let spot = Spot::at(shape, layout.world_to_point(world) - to_middle, layout.storey());
        board.grid().cell(spot.tile).filter(|_| spot.offset.is_finite())?;
        let waypoint = steering::waypoint(&guide, spot, CLEARANCE)?;
        let along = spot.to(Spot::middle_of(waypoint.tile), shape).as_vec2() / shape.point_scale();
        let direction = layout.placement().vector_to_world(along).normalize_or_zero();
        Some(FieldSample {
            direction: if waypoint.then == Then::Stop { Vec3::ZERO } else { direction },
            distance: blended_distance(&guide, spot)
                .or_else(|| Some(self.distance(waypoint.tile)?.tiles() as f32 + 1.0))?,
            jump_target: match waypoint.then {
                Then::JumpTo(tile) => Some(
                    layout.on_storey(tile.storey()).point_to_world(shape.center(tile) + to_middle),
                ),
                _ => None,
            },
        })
    }
}

/// Interpolates between the middles round `spot`, but for those that are behind something closed.
fn blended_distance(guide: &FieldGuide, spot: Spot) -> Option<f32> {
    let (ground, shape) = (&guide.ground, guide.ground.grid.shape());
    let (mut sum, mut weights) = (0.0, 0.0);
    for tile in ground.grid.tiles_in(IRect::from_center_half_size(spot.tile, IVec2::ONE)) {
        let apart = spot.to(Spot::middle_of(tile), shape).as_vec2() / shape.point_scale();
        let weight = (1.0 - apart.abs()).max(Vec2::ZERO).element_product();
        if weight > 0.0
            && let Some(distance) = Distance::known(guide.distance(ground.grid.cell_within(tile)))
            && ground.line(spot, Spot::middle_of(tile), 0.0).all(|entered| entered.is_some())
        {
            (sum, weights) = (sum + weight * distance.tiles() as f32, weights + weight);
        }
    }
    (weights > 0.0).then(|| sum / weights)
}
