//! The tiles that the drawing tools cover.

use bevy::prelude::*;

use crate::board::Board;

/// The tiles from `from` to `to`, each sharing a side with the last, so that no agent
/// can cross a drawn wall diagonally.
pub(super) fn line(from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
    let (size, sign) = ((to - from).abs().as_i64vec2(), (to - from).signum());
    std::iter::successors(Some(from), move |&tile| {
        let gone = (tile - from).abs().as_i64vec2();
        let across = (2 * gone.x + 1) * size.y < (2 * gone.y + 1) * size.x;
        (tile != to).then(|| tile + if across { sign.with_y(0) } else { sign.with_x(0) })
    })
}

/// The square that a brush of `size` covers on `tile`, both corners included.
pub(super) fn brush(tile: IVec2, size: u32) -> IRect {
    let min = tile - (size as i32 - 1) / 2;
    IRect { min, max: min + (size as i32 - 1) }
}

pub(super) fn stroke(from: IVec2, to: IVec2, size: u32) -> impl Iterator<Item = IVec2> {
    line(from, to).flat_map(move |tile| tiles_in(brush(tile, size)))
}

pub(super) fn rectangle(
    board: &Board,
    from: IVec2,
    to: IVec2,
    filled: bool,
) -> impl Iterator<Item = IVec2> + use<> {
    let (IRect { min, max }, bounds) = (IRect::from_corners(from, to), bounds(board));
    let on_rim = move |tile: &IVec2| tile.cmpeq(min).any() || tile.cmpeq(max).any();
    tiles_in(IRect { min: min.max(bounds.min), max: max.min(bounds.max) })
        .filter(move |tile| filled || on_rim(tile))
}

/// The board's tiles, both corners included.
pub(super) fn bounds(board: &Board) -> IRect {
    IRect { min: board.origin(), max: board.origin() + board.size().as_ivec2() - 1 }
}

pub(super) fn tiles_in(IRect { min, max }: IRect) -> impl Iterator<Item = IVec2> {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}

/// The tiles that are joined to `start`, side to side, by its own terrain.
pub(super) fn area(board: &Board, start: IVec2) -> Vec<IVec2> {
    let Some(terrain) = board.base_terrain(start) else { return Vec::new() };
    let mut seen = vec![false; board.size().element_product() as usize];
    let mut is_new = |tile: IVec2| {
        let offset = (tile - board.origin()).as_uvec2();
        board.base_terrain(tile) == Some(terrain)
            && !std::mem::replace(&mut seen[(offset.y * board.width() + offset.x) as usize], true)
    };
    let (mut tiles, mut explored) = (vec![start], 0);
    is_new(start);
    while let Some(&tile) = tiles.get(explored) {
        explored += 1;
        let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        tiles.extend(sides.into_iter().map(|side| tile + side).filter(|&tile| is_new(tile)));
    }
    tiles
}
