//! Which tiles an object covers.

use bevy::prelude::*;

use super::Budget;
use crate::{
    board::{Board, BoardLayout},
    level::LevelError,
};

/// The shape of an object, in the layout's space.
pub(in crate::level) enum Outline {
    /// It covers the tile that it stands on.
    Spot,
    /// It covers the tiles that it passes through.
    #[cfg_attr(not(feature = "tiled"), expect(dead_code))]
    Line(Vec<Vec2>),
    /// It covers the tiles whose centres are inside it.
    Area(Vec<Vec2>),
}

impl Outline {
    /// The tiles of `board` that it covers, some perhaps more than once.
    pub(super) fn tiles(
        &self,
        spot: Vec2,
        board: &Board,
        layout: &BoardLayout,
        budget: &mut Budget,
    ) -> Result<Vec<IVec2>, LevelError> {
        let mut tiles = match self {
            Self::Spot => vec![tile_at(layout, spot)],
            Self::Line(points) => along(points, layout, budget)?,
            Self::Area(corners) => match inside(corners, board, layout, budget)? {
                // A wall thinner than a tile would otherwise vanish.
                tiles if tiles.is_empty() && is_thin(corners, board, layout) => {
                    along(&just_inside(corners, layout), layout, budget)?
                }
                tiles => tiles,
            },
        };
        tiles.retain(|&tile| board.contains(tile));
        Ok(tiles)
    }
}

pub(super) fn tile_at(layout: &BoardLayout, point: Vec2) -> IVec2 {
    layout.world_to_tile(point.extend(0.0))
}

fn inside(
    corners: &[Vec2],
    board: &Board,
    layout: &BoardLayout,
    budget: &mut Budget,
) -> Result<Vec<IVec2>, LevelError> {
    /// Testing a tile against this many sides takes about as long as unpacking a cell.
    const SIDES_TO_A_CELL: usize = 8;
    let around = corners
        .iter()
        .fold(IRect::EMPTY, |area, &corner| area.union_point(tile_at(layout, corner)));
    let area = board.grid().clip(IRect {
        min: around.min.saturating_sub(IVec2::ONE),
        max: around.max.saturating_add(IVec2::ONE),
    });
    let count =
        (area.max.as_i64vec2() - area.min.as_i64vec2() + 1).max(default()).element_product();
    budget.spend(count as u64 * corners.len().div_ceil(SIDES_TO_A_CELL) as u64)?;
    let is_inside = |&tile: &IVec2| encloses(corners, layout.tile_to_world(tile).truncate());
    Ok(board.grid().tiles_in(area).filter(is_inside).collect())
}

/// Whether an area with no tile's centre in it lies on the board, and does not merely graze its edge.
fn is_thin(corners: &[Vec2], board: &Board, layout: &BoardLayout) -> bool {
    board.contains(tile_at(layout, middle(corners)))
}

fn middle(corners: &[Vec2]) -> Vec2 {
    corners.iter().sum::<Vec2>() / corners.len() as f32
}

/// The way round `corners`, drawn in a little so that a side along a tile's edge stays off the next.
fn just_inside(corners: &[Vec2], layout: &BoardLayout) -> Vec<Vec2> {
    let (middle, margin) = (middle(corners), layout.tile_size() / 64.0);
    let round = corners.iter().chain(corners.first());
    round.map(|&corner| corner + (middle - corner).clamp(-margin, margin)).collect()
}

/// By the even-odd rule.
fn encloses(corners: &[Vec2], point: Vec2) -> bool {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let crossed = sides.filter(|&(from, to)| {
        (from.y > point.y) != (to.y > point.y)
            && point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x)
    });
    crossed.count() % 2 == 1
}

fn along(
    points: &[Vec2],
    layout: &BoardLayout,
    budget: &mut Budget,
) -> Result<Vec<IVec2>, LevelError> {
    const STEPS_TO_A_TILE: f32 = 4.0;
    let mut tiles = Vec::new();
    for (&from, &to) in points.iter().zip(points.iter().skip(1)) {
        let length = ((to - from) / layout.tile_size()).length();
        let steps = ((length * STEPS_TO_A_TILE).ceil() as u64).max(1);
        budget.spend(steps.saturating_mul(STEPS_TO_A_TILE as u64))?;
        for step in 0..=steps {
            let tile = tile_at(layout, from.lerp(to, step as f32 / steps as f32));
            if tiles.last() != Some(&tile) {
                tiles.push(tile);
            }
        }
    }
    Ok(tiles)
}
