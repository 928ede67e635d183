//! Where a map's shapes, large tiles and layers lie on the board.

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use super::{assert_fails, rows, tiled::map};
use crate::support::field_to;

fn with_shapes(attributes: &str, objects: &str) -> Level {
    Level::parse(&format!(
        r#"<map {attributes}><objectgroup name="Collision">{objects}</objectgroup></map>"#
    ))
    .unwrap()
}

#[test]
fn a_thin_wall_of_any_slant_and_kind_leaves_no_gap_and_takes_few_tiles() {
    let mut rng = fastrand::Rng::with_seed(1);
    for orientation in [
        r#""orthogonal""#,
        r#""hexagonal" hexsidelength="8" staggeraxis="y""#,
        r#""staggered" staggeraxis="y""#,
    ] {
        for _ in 0..60 {
            let [top, bottom] = [(); 2].map(|()| 60.0 + 200.0 * rng.f32());
            let width = [0.5, 3.0, 9.0][rng.usize(..3)];
            let shape = match rng.u8(..3) {
                0 => format!(r#"<polyline points="{top},-40 {bottom},400"/>"#),
                1 => format!(
                    r#"<polygon points="{top},-40 {},-40 {},400 {bottom},400"/>"#,
                    top + width,
                    bottom + width
                ),
                // With a thick end, as an arm of a building has.
                _ => format!(
                    r#"<polygon points="{top},-40 {0},-40 {0},20 {1},20 {2},400 {bottom},400 {top},20"/>"#,
                    top + 40.0,
                    top + width,
                    bottom + width
                ),
            };
            let attributes = format!(
                r#"orientation={orientation} width="20" height="20" tilewidth="16" tileheight="16""#
            );
            let level = with_shapes(&attributes, &format!("<object>{shape}</object>"));

            let board = level.board();
            let field = field_to(board, Movement::eight_way(), &[ivec2(0, 10)]);
            assert!(
                field.distance(ivec2(0, 0)).is_some() && field.distance(ivec2(19, 10)).is_none(),
                "{shape}\n{board}"
            );
            assert!(
                board.tiles().filter(|&tile| board.is_wall(tile)).count() < 60,
                "{shape}\n{board}"
            );
        }
    }
}

#[test]
fn a_shape_that_is_a_little_off_the_grid_takes_no_more_tiles() {
    for (object, board) in [
        (r#"<object x="8.5" y="9" width="13" height="12.5"/>"#, ".... .#.. ...."),
        (r#"<object x="5" y="5" width="10" height="10"/>"#, ".... #... ...."),
        (r#"<object x="21" y="11" width="2" height="2"/>"#, ".... ..#. ...."),
        (r#"<object><polyline points="0,0 40,0 40,30 0,30 0,0"/></object>"#, "#### #..# ####"),
    ] {
        let level =
            Level::parse(&map(&format!(r#"<objectgroup name="Collision">{object}</objectgroup>"#)));
        assert_eq!(rows(&level.unwrap()), board, "{object}");
    }
}

#[test]
fn a_large_tile_covers_what_its_shape_does_however_it_is_placed() {
    // A picture of two tiles by two, whose right half collides.
    let tile =
        r#"<tile id="0"><objectgroup><object x="10" width="10" height="20"/></objectgroup></tile>"#;
    let cells = |id: u32| {
        format!(r#"<layer><data encoding="csv">0,0,0,0,0,0,0,0,0,{id},0,0</data></layer>"#)
    };
    for (extra, placed, board) in [
        ("", cells(1), ".... ..#. ..#."),
        ("", cells(1 | 1 << 31), ".... .#.. .#.."),
        ("", cells(1 | 1 << 29), ".... .... .##."),
        (r#"<tileoffset x="10" y="-10"/>"#, cells(1), "...# ...# ...."),
        (
            "",
            r#"<objectgroup><object gid="1" y="20" width="40" height="20"/></objectgroup>"#.into(),
            "..## ..## ....",
        ),
    ] {
        let tileset = format!(
            r#"<tileset firstgid="1" tilewidth="20" tileheight="20">{extra}{tile}</tileset>"#
        );
        assert_eq!(
            rows(&Level::parse(&map(&(tileset + &placed))).unwrap()),
            board,
            "{extra} {placed}"
        );
    }
}

#[test]
fn the_offsets_of_a_layer_and_its_group_move_its_cells() {
    for (x, y, board) in
        [(10, 10, ".... ..#. ...."), (-4, 5, ".#.. .... ...."), (-26, 0, ".... .... ....")]
    {
        let layer = format!(
            r#"<layer name="Walls" offsety="{y}"><data encoding="csv">0,1,0,0,0,0,0,0,0,0,0,0</data></layer>"#
        );
        assert_eq!(
            rows(&Level::parse(&map(&format!(r#"<group offsetx="{x}">{layer}</group>"#))).unwrap()),
            board
        );
    }
}

#[test]
fn an_oblique_map_lines_up_and_keeps_its_layout_when_saved() {
    let attributes =
        r#"orientation="oblique" skewx="8" width="3" height="2" tilewidth="16" tileheight="16""#;
    let level = with_shapes(attributes, r#"<object x="16" y="16" width="16" height="16"/>"#);
    assert_eq!(rows(&level), "... .#.");

    // The picture is 64 wide, and its top row starts at the left edge.
    for level in [&level, &Level::parse(&level.to_ron().unwrap()).unwrap()] {
        let layout = level.imported_layout().unwrap();
        assert_eq!(layout.tile_to_world(ivec2(0, 1)), vec3(12.0, 24.0, 0.0));
        assert_eq!(layout.tile_to_world(ivec2(2, 0)), vec3(52.0, 8.0, 0.0));
        assert_eq!(layout.world_to_tile(vec3(62.0, 1.0, 0.0)), ivec2(2, 0));
    }
}

#[test]
fn a_number_that_is_none_is_named() {
    for object in [
        r#"<object id="7" width="NaN"/>"#,
        r#"<object id="7"><polygon points="0,0 inf,0 0,9"/></object>"#,
    ] {
        assert_fails(
            Level::parse(&map(&format!(r#"<objectgroup name="Walls">{object}</objectgroup>"#))),
            "the object 7 has a place, a size, a rotation or a point that is NaN",
        );
    }
}
