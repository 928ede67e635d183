//! The tiles that the drawing tools cover, on a board of any shape.

use bevy::{math::I64Vec2, prelude::*};

use crate::board::{Board, BoardShape, OnStorey};

/// The tiles from `from` to `to`, each sharing a side with the last, so that no agent
/// can cross a drawn wall diagonally.
pub(super) fn line(shape: BoardShape, from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
    let offset = move |tile| in_half_tiles(shape, tile) - in_half_tiles(shape, from);
    let (whole, between) = (offset(to), IRect::from_corners(from, to));
    std::iter::successors(Some(from), move |&tile| {
        let steps_left = shape.steps_apart(tile, to);
        let nearer = shape.neighbors(tile).filter(|&next| shape.steps_apart(next, to) < steps_left);
        nearer.min_by_key(|&next| {
            (offset(next).perp_dot(whole).abs(), !between.contains(next), next.y == tile.y)
        })
    })
}

/// The middle of `tile` exactly, however far out it is.
fn in_half_tiles(shape: BoardShape, tile: IVec2) -> I64Vec2 {
    let parity = tile & 1;
    2 * (tile - parity).as_i64vec2() + (2.0 * shape.center(parity)).as_i64vec2()
}

/// The tiles of a brush that is `size` across: a square, a diamond or a hexagon, as the tiles are.
pub(super) fn brush(shape: BoardShape, tile: IVec2, size: u32) -> impl Iterator<Item = IVec2> {
    let (low, high) = (-((size as i32 - 1) / 2), size as i32 / 2);
    let is_hexagon = matches!(shape, BoardShape::Hexagons(_));
    let middle = to_axes(shape, tile);
    tiles_in(IRect::new(low, low, high, high))
        .filter(move |offset| !is_hexagon || (low..=high).contains(&offset.element_sum()))
        .map(move |offset| from_axes(shape, middle + offset))
}

/// What a brush covers along a line, some tiles more than once.
pub(super) fn stroke(
    shape: BoardShape,
    from: IVec2,
    to: IVec2,
    size: u32,
) -> impl Iterator<Item = IVec2> {
    line(shape, from, to).flat_map(move |tile| brush(shape, tile, size))
}

/// Coordinates in which a step past one side of a tile is along x, and past the next is along y.
fn to_axes(shape: BoardShape, tile: IVec2) -> IVec2 {
    let axial = shape.to_axial(tile);
    match shape {
        BoardShape::Diamonds(it) if it.is_by_rows() => ivec2(axial.x + axial.y, -axial.x),
        BoardShape::Diamonds(_) => ivec2(axial.x + axial.y, -axial.y),
        _ => axial,
    }
}

fn from_axes(shape: BoardShape, at: IVec2) -> IVec2 {
    shape.from_axial(match shape {
        BoardShape::Diamonds(it) if it.is_by_rows() => ivec2(-at.y, at.x + at.y),
        BoardShape::Diamonds(_) => ivec2(at.x + at.y, -at.y),
        _ => at,
    })
}

/// A rectangle between two tiles. It is upright, except that on diamonds it follows their sides.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    shape: BoardShape,
    /// The shape along whose axes `span` is measured.
    axes: BoardShape,
    span: IRect,
}

impl Frame {
    pub(super) fn new(shape: BoardShape, from: IVec2, to: IVec2) -> Self {
        let axes =
            if matches!(shape, BoardShape::Diamonds(_)) { shape } else { BoardShape::Squares };
        Self { shape, axes, span: IRect::from_corners(to_axes(axes, from), to_axes(axes, to)) }
    }

    /// Its corners in order round it, and the first again.
    pub(super) fn corners(self) -> [IVec2; 5] {
        let [first, second, third, fourth] = corners(self.span);
        [first, second, third, fourth, first].map(|corner| from_axes(self.axes, corner))
    }

    /// Some may be off `board`.
    pub(super) fn tiles(self, board: &Board, filled: bool) -> Box<dyn Iterator<Item = IVec2>> {
        if !filled {
            let ends = self.corners();
            return Box::new((0..4).flat_map(move |at| line(self.shape, ends[at], ends[at + 1])));
        }
        let reached = corners(board.grid().bounds_at(self.corners()[0]).inflate(1))
            .map(|corner| to_axes(self.axes, corner));
        let reach = reached.into_iter().fold(IRect::EMPTY, |reach, it| reach.union_point(it));
        let span = IRect { min: self.span.min.max(reach.min), max: self.span.max.min(reach.max) };
        Box::new(tiles_in(span).map(move |at| from_axes(self.axes, at)))
    }
}

fn corners(IRect { min, max }: IRect) -> [IVec2; 4] {
    [min, min.with_x(max.x), max, min.with_y(max.y)]
}

/// The tiles under an agent of `size` on `tile`, both corners included.
pub(super) fn footprint(tile: IVec2, size: u32) -> IRect {
    IRect { min: tile, max: tile.saturating_add(IVec2::splat(size as i32 - 1)) }
}

pub(super) fn tiles_in(IRect { min, max }: IRect) -> impl Iterator<Item = IVec2> {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}

/// The tiles that are joined to `start` by its own terrain, through sides that have no fence.
pub(super) fn area(board: &Board, start: IVec2) -> Vec<IVec2> {
    let Some(terrain) = board.base_terrain(start) else { return Vec::new() };
    let index = |tile: IVec2| {
        let offset = (tile - board.bounds(start.storey()).min).as_uvec2();
        (offset.y * board.width() + offset.x) as usize
    };
    let has_fences = board.fences().next().is_some();
    let is_fenced =
        |from, to| has_fences && board.fence(from, to).or(board.fence(to, from)).is_some();
    let mut seen = vec![false; board.size().element_product() as usize];
    seen[index(start)] = true;
    let (mut tiles, mut explored) = (vec![start], 0);
    while let Some(&tile) = tiles.get(explored) {
        explored += 1;
        for next in board.shape().neighbors(tile) {
            if board.base_terrain(next) == Some(terrain)
                && !seen[index(next)]
                && !is_fenced(tile, next)
            {
                seen[index(next)] = true;
                tiles.push(next);
            }
        }
    }
    tiles
}
