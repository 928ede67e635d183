//! Which tiles an object covers.

use bevy::prelude::*;

use crate::board::{Board, BoardLayout};

const STEPS_TO_A_TILE: f32 = 4.0;

/// The shape of an object, in the layout's space.
#[derive(Clone)]
pub(in crate::level) enum Outline {
    /// It covers the tile that this is in.
    Spot(Vec2),
    /// It covers the tiles that it passes through.
    Line(Vec<Vec2>),
    /// It covers the tiles whose centres are inside it, and enough others that no step crosses it.
    Area(Vec<Vec2>),
    /// A closed line. It covers the rim of that area, since it may as well be round a room as a rock.
    Ring(Vec<Vec2>),
}

impl Outline {
    pub(in crate::level) fn points(&self) -> &[Vec2] {
        match self {
            Self::Spot(spot) => std::slice::from_ref(spot),
            Self::Line(points) | Self::Area(points) | Self::Ring(points) => points,
        }
    }

    #[must_use]
    pub(in crate::level) fn mapped(&self, map: impl Fn(Vec2) -> Vec2) -> Self {
        let points = || self.points().iter().copied().map(&map).collect();
        match self {
            Self::Spot(spot) => Self::Spot(map(*spot)),
            Self::Line(_) => Self::Line(points()),
            Self::Area(_) => Self::Area(points()),
            Self::Ring(_) => Self::Ring(points()),
        }
    }

    pub(in crate::level) fn middle(&self) -> Vec2 {
        self.points().iter().sum::<Vec2>() / self.points().len() as f32
    }

    /// How long [`Self::tiles`] takes, in cells that could be unpacked meanwhile.
    pub(super) fn effort(&self, board: &Board, layout: &BoardLayout) -> u64 {
        /// Testing a tile against this many sides takes about as long as unpacking a cell.
        const SIDES_TO_A_CELL: usize = 4;
        match self {
            Self::Spot(_) => 1,
            Self::Line(points) => {
                let steps = points.array_windows().map(|&[from, to]| steps_along(from, to, layout));
                steps.fold(0, u64::saturating_add).saturating_mul(STEPS_TO_A_TILE as u64)
            }
            Self::Area(corners) | Self::Ring(corners) => {
                let area = tiles_round(corners, board, layout);
                let size = (area.max.as_i64vec2() - area.min.as_i64vec2() + 1).max(default());
                size.element_product() as u64 * corners.len().div_ceil(SIDES_TO_A_CELL) as u64
            }
        }
    }

    /// The tiles of `board` that it covers, some perhaps more than once.
    pub(super) fn tiles(&self, board: &Board, layout: &BoardLayout) -> Vec<IVec2> {
        let mut tiles = match self {
            Self::Spot(spot) => vec![tile_at(layout, *spot)],
            Self::Line(points) => along(points, layout),
            Self::Area(corners) | Self::Ring(corners) => {
                let polygon = Polygon { corners, layout };
                let is_filled = matches!(self, Self::Area(_));
                let covers = |&tile: &IVec2| match polygon.has_center_of(tile) {
                    true => is_filled || polygon.has_on_rim(tile),
                    false => polygon.closes_step_of(tile),
                };
                let tiles = board.grid().tiles_in(tiles_round(corners, board, layout));
                let mut tiles: Vec<_> = tiles.filter(covers).collect();
                // One that is too small to be in any step's way would otherwise vanish.
                if tiles.is_empty() && polygon.is_within_a_tile() {
                    tiles.push(tile_at(layout, self.middle()));
                }
                tiles
            }
        };
        tiles.retain(|&tile| board.contains(tile));
        tiles
    }
}

pub(super) fn tile_at(layout: &BoardLayout, point: Vec2) -> IVec2 {
    layout.world_to_tile(point.extend(0.0))
}

/// Those of the board that an area with these `corners` could cover.
fn tiles_round(corners: &[Vec2], board: &Board, layout: &BoardLayout) -> IRect {
    let tiles = corners.iter().map(|&corner| tile_at(layout, corner));
    let area = tiles.fold(IRect::EMPTY, |area, tile| area.union_point(tile));
    board.grid().clip(IRect {
        min: area.min.saturating_sub(IVec2::ONE),
        max: area.max.saturating_add(IVec2::ONE),
    })
}

struct Polygon<'a> {
    corners: &'a [Vec2],
    layout: &'a BoardLayout,
}

impl Polygon<'_> {
    fn center(&self, tile: IVec2) -> Vec2 {
        self.layout.tile_to_world(tile).truncate()
    }

    fn sides(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }

    /// By the even-odd rule.
    fn encloses(&self, point: Vec2) -> bool {
        let crossed = self.sides().filter(|&(from, to)| {
            (from.y > point.y) != (to.y > point.y)
                && point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x)
        });
        crossed.count() % 2 == 1
    }

    fn has_center_of(&self, tile: IVec2) -> bool {
        self.encloses(self.center(tile))
    }

    fn has_on_rim(&self, tile: IVec2) -> bool {
        self.layout.shape().neighbors(tile).any(|neighbor| !self.has_center_of(neighbor))
    }

    fn is_within_a_tile(&self) -> bool {
        let bounds =
            self.corners.iter().fold(Rect::EMPTY, |area, &corner| area.union_point(corner));
        bounds.size().cmple(self.layout.tile_size()).all()
    }

    /// Whether it lies across a step between `tile` and another whose centre is not in it either, and
    /// more on this side.
    fn closes_step_of(&self, tile: IVec2) -> bool {
        /// Settles for one side a wall that is exactly between two tiles.
        const BIAS: f32 = 1e-3;
        self.layout.shape().neighbors(tile).any(|neighbor| {
            let is_first = tile.to_array() > neighbor.to_array();
            let [from, to] = if is_first { [tile, neighbor] } else { [neighbor, tile] };
            let crossed = self.crossed_at(self.center(from), self.center(to));
            crossed.is_some_and(|share| (share < 0.5 + BIAS) == is_first)
                && !self.has_center_of(neighbor)
        })
    }

    /// How far along the line between two points the middle of a stretch is that lies in it.
    fn crossed_at(&self, from: Vec2, to: Vec2) -> Option<f32> {
        let along = to - from;
        let crossing = |(start, end): (Vec2, Vec2)| {
            let side = end - start;
            let across = along.perp_dot(side);
            let shares =
                vec2((start - from).perp_dot(side), (start - from).perp_dot(along)) / across;
            (shares.cmpge(Vec2::ZERO) & shares.cmple(Vec2::ONE)).all().then_some(shares.x)
        };
        let mut shares: Vec<_> = self.sides().filter_map(crossing).collect();
        shares.sort_by(f32::total_cmp);

        let stretches = shares.array_windows().filter(|[one, next]| one < next);
        let mut middles = stretches.map(|&[one, next]| one.midpoint(next));
        middles.find(|&share| self.encloses(from + along * share))
    }
}

fn steps_along(from: Vec2, to: Vec2, layout: &BoardLayout) -> u64 {
    let length = ((to - from) / layout.tile_size()).length();
    ((length * STEPS_TO_A_TILE).ceil() as u64).max(1)
}

fn along(points: &[Vec2], layout: &BoardLayout) -> Vec<IVec2> {
    let mut tiles = Vec::new();
    for &[from, to] in points.array_windows() {
        let steps = steps_along(from, to, layout);
        for step in 0..=steps {
            let tile = tile_at(layout, from.lerp(to, step as f32 / steps as f32));
            if tiles.last() != Some(&tile) {
                tiles.push(tile);
            }
        }
    }
    tiles
}
