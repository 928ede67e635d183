//! Boards and layouts match where Tiled draws each cell, in every orientation.

use bevy::prelude::*;
use bevy_gridflow::{board::RowColumn, prelude::*};

const TILE: Vec2 = vec2(28.0, 24.0);

#[derive(Clone, Copy, Debug)]
struct Picture {
    orientation: &'static str,
    axis: &'static str,
    index: &'static str,
}

impl Picture {
    fn side(self) -> f32 {
        if self.orientation == "hexagonal" { 10.0 } else { 0.0 }
    }

    /// The pixel at the middle of a cell, with y down.
    fn center(self, cell: IVec2) -> Vec2 {
        let shift = |line: i32| if (line % 2 == 0) == (self.index == "even") { 1.0 } else { 0.5 };
        let (at, pitch) = (cell.as_vec2(), (TILE + self.side()) / 2.0);
        match (self.orientation, self.axis) {
            ("orthogonal", _) => (at + 0.5) * TILE,
            ("isometric", _) => vec2(at.x - at.y, at.x + at.y + 1.0) * TILE / 2.0,
            (_, "y") => vec2((at.x + shift(cell.y)) * TILE.x, at.y * pitch.y + TILE.y / 2.0),
            _ => vec2(at.x * pitch.x + TILE.x / 2.0, (at.y + shift(cell.x)) * TILE.y),
        }
    }

    /// A map of walls over `cells`, with a start on each.
    fn level(self, corner: IVec2, size: IVec2, cells: &[IVec2]) -> Level {
        let start = |&cell: &IVec2| {
            let at = if self.orientation == "isometric" {
                (cell.as_vec2() + 0.5) * TILE.y
            } else {
                self.center(cell)
            };
            format!(r#"<object type="start" x="{}" y="{}"/>"#, at.x + 3.0, at.y - 3.0)
        };
        let (Self { orientation, axis, index }, side) = (self, self.side());
        let (size, ids) =
            (format!(r#"width="{}" height="{}""#, size.x, size.y), "1,".repeat(cells.len()));
        let is_infinite = corner != IVec2::ZERO;
        let chunk = format!(r#"<chunk x="{}" y="{}" {size}>{ids}</chunk>"#, corner.x, corner.y);
        let file = format!(
            r#"<map orientation="{orientation}" staggeraxis="{axis}" staggerindex="{index}" {size}
                    hexsidelength="{side}" tilewidth="28" tileheight="24" infinite="{}">
                <layer name="Walls"><data encoding="csv">{}</data></layer>
                <objectgroup>{}</objectgroup>
            </map>"#,
            u8::from(is_infinite),
            if is_infinite { chunk } else { ids },
            cells.iter().map(start).collect::<String>(),
        );
        Level::parse(&file).unwrap()
    }
}

#[test]
fn tiles_and_objects_lie_where_they_are_drawn() {
    for orientation in ["orthogonal", "isometric", "staggered", "hexagonal"] {
        for (axis, index) in [("x", "odd"), ("x", "even"), ("y", "odd"), ("y", "even")] {
            for corner in [IVec2::ZERO, ivec2(-3, -2), ivec2(2, -5)] {
                for size in [ivec2(3, 4), ivec2(4, 5)] {
                    check(Picture { orientation, axis, index }, corner, size);
                }
            }
        }
    }
}

fn check(picture: Picture, corner: IVec2, size: IVec2) {
    let cells: Vec<_> =
        (0..size.y).flat_map(|y| (0..size.x).map(move |x| corner + ivec2(x, y))).collect();
    let level = picture.level(corner, size, &cells);
    let (board, layout) = (level.board(), level.imported_layout().unwrap());
    assert_eq!((board.shape(), level.starts().len()), (layout.shape(), cells.len()));
    let drawn = |&cell: &IVec2| picture.center(cell) * vec2(1.0, -1.0);
    let bottom_left = cells.iter().map(drawn).reduce(Vec2::min).unwrap() - TILE / 2.0;
    for (cell, start) in cells.iter().zip(level.starts()) {
        let [column, row] = (cell - corner).as_uvec2().to_array();
        assert_eq!(
            board.tile_at(RowColumn { row, column }),
            Some(start.tile()),
            "{picture:?} {cell}"
        );
        let placed = layout.tile_to_world(start.tile()).truncate();
        assert!(
            placed.abs_diff_eq(drawn(cell) - bottom_left, 0.01),
            "{picture:?} {cell}: {placed}"
        );
    }
}
