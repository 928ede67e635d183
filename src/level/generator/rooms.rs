//! A room in each plot of a coarse grid, with corridors where a maze of the plots has them.

use bevy::prelude::*;

use super::{
    Random,
    canvas::{Canvas, rectangle, thickness},
    maze,
};
use crate::board::BoardShape;

/// The least size of a plot, with the wall on its left and lower sides.
const PLOT: IVec2 = IVec2::new(10, 8);
const LOOPS: f32 = 0.5;

/// The lowest and the highest tile of a room.
type Room = [IVec2; 2];

/// Tiles that are next in a row or a column are neighbours on hexagons too, and so are pairs of
/// diamonds. So a plan on squares serves every shape.
pub(super) fn dig(size: IVec2, shape: BoardShape, random: &mut Random) -> Canvas {
    let thickness = thickness(shape);
    dig_squares(size / thickness, random).mapped(size, shape, |tile| tile / thickness)
}

fn dig_squares(size: IVec2, random: &mut Random) -> Canvas {
    let plots = ((size - 1) / PLOT).max(IVec2::ONE);
    let corner = |plot: IVec2| plot * (size - 1) / plots;
    let mut canvas = Canvas::solid(size, BoardShape::Squares);
    let rooms: Vec<Room> = rectangle(IVec2::ZERO, plots - 1)
        .map(|plot| place_room(corner(plot) + 1, corner(plot + 1) - 1, random))
        .collect();
    rooms.iter().for_each(|&[low, high]| canvas.open_between(low, high));

    let room = |plot: IVec2| rooms[(plot.y * plots.x + plot.x) as usize];
    let plan = maze::dig(plots * 2 + 1, BoardShape::Squares, LOOPS, random);
    for plot in rectangle(IVec2::ZERO, plots - 1) {
        for along in [IVec2::X, IVec2::Y] {
            if plan.is_open(plot * 2 + 1 + along) {
                let ends = [room(plot), room(plot + along)];
                dig_corridor(&mut canvas, ends, along, corner(plot + along), random);
            }
        }
    }
    canvas
}

fn place_room(low: IVec2, high: IVec2, random: &mut Random) -> Room {
    let mut span = |low: i32, high: i32| {
        // A tile in from the plot's edge where there is space, to keep corridors off the walls.
        let margin = i32::from(high - low >= 4);
        let space = high - low + 1 - 2 * margin;
        let length = random.between(space * 2 / 3 + space % 3 / 2, space).max(1);
        let start = low + margin + random.between(0, space - length);
        [start, start + length - 1]
    };
    let ([left, right], [bottom, top]) = (span(low.x, high.x), span(low.y, high.y));
    [IVec2::new(left, bottom), IVec2::new(right, top)]
}

/// Digs from a tile of each room to the line between their plots, and along that line.
fn dig_corridor(
    canvas: &mut Canvas,
    rooms: [Room; 2],
    along: IVec2,
    border: IVec2,
    random: &mut Random,
) {
    let across = IVec2::ONE - along;
    let [[low, high], [other_low, other_high]] = rooms;
    let (first, last) = (low.max(other_low).dot(across), high.min(other_high).dot(across));
    // Where the rooms face each other, the corridor is straight.
    let shared = (first <= last).then(|| random.between(first, last));
    let [from, to] = rooms.map(|[low, high]| {
        let line = shared.unwrap_or_else(|| random.between(low.dot(across), high.dot(across)));
        let tile = low * along + line * across;
        let bend = tile * across + border * along;
        canvas.open_between(tile, bend);
        bend
    });
    canvas.open_between(from, to);
}
