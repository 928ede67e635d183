//! Fields of view, against single lines.

use bevy::{platform::collections::HashSet, prelude::*};
use bevy_gridflow::{board::Fence, field::FieldOfView, prelude::*};

use crate::support::{
    at,
    geometry::{self, STAGGERS},
    random::{MUD, cases},
};

/// Whether a line from the middle of `from` gets into `tile`, by way of one of many places on its sides.
fn any_line_enters(sight: &LineOfSight, board: &Board, from: IVec2, tile: IVec2) -> bool {
    let shape = board.shape();
    let [from, tile] = [from, tile].map(|tile| tile.on_storey(0));
    let scale = geometry::place(shape, Vec2::ONE);
    let middle = geometry::middle(shape, tile);
    let eye = geometry::middle(shape, from);

    geometry::sharing_a_side(shape, tile).any(|neighbor| {
        let [first, last] = geometry::side(shape, tile, neighbor);
        let faces_eye = (geometry::middle(shape, neighbor) - middle).dot(eye - first) > 0.0;
        let place = |step| first.lerp(last, (f64::from(step) + 0.37) / 60.0).lerp(middle, 1e-3);
        faces_eye
            && (0..60).any(|step| {
                sight.between_points(board, shape.center(from), (place(step) / scale).as_vec2())
            })
    })
}

#[test]
fn a_tile_is_seen_if_a_line_gets_to_its_middle_or_into_it_if_it_is_opaque() {
    let mut view = FieldOfView::default();
    let [mut open_tiles, mut walls, mut corners] = [0; 3];
    cases(200, |dice| {
        let board = dice.board(12);
        let shape = board.shape();
        let units: Vec<_> = board.tiles().filter(|_| dice.one_in(20)).collect();
        let from = dice.tile(&board);
        let mut sight = LineOfSight::default().with_opaque(MUD).on_storey(from.storey());
        // With no test, it takes a shorter way.
        if dice.bool() {
            sight = sight.blocking(|tile| units.contains(&tile));
        }
        let is_opaque = |tile| sight.is_opaque(board.terrain(tile).unwrap());
        let radius = dice.pick(&[0.0, 1.0, 1.5, 3.0, 5.5, 30.0, f32::INFINITY]);

        sight.look_from(&board, from, radius, &mut view);
        let listed: Vec<_> = sight.visible_from(&board, from, radius).collect();
        assert!(view.tiles().eq(listed.iter().copied()) && view.len() == listed.len());
        assert!(listed.is_sorted_by_key(|tile| tile.yx().to_array()));

        for tile in board.tiles() {
            let gap = geometry::middle(shape, from).distance(geometry::middle(shape, tile));
            let sees = sight.between_tiles(&board, from, tile);
            assert_eq!(
                view.contains(tile),
                sees && gap <= f64::from(radius) + 1e-6,
                "{from} to {tile} on\n{board}"
            );

            if tile.storey() != from.storey() {
                assert!(!sees);
                continue;
            }
            let sees_middle = sight.between_points(&board, shape.center(from), shape.center(tile));
            if !is_opaque(tile) {
                open_tiles += usize::from(sees);
                assert_eq!(sees, sees_middle, "{from} to {tile} on\n{board}");
                assert!(is_opaque(from) || sees == sight.between_tiles(&board, tile, from));
            } else if sees_middle || any_line_enters(&sight, &board, from, tile) {
                walls += 1;
                assert!(sees, "{from} to {tile} on\n{board}");
            } else if sees {
                // It is the corner of a room, or a sliver of it shows.
                corners += 1;
                let is_near = |other: IVec2| {
                    other != tile
                        && geometry::middle(shape, other).distance(geometry::middle(shape, tile))
                            < 1.5
                };
                assert!(
                    board
                        .tiles()
                        .any(|other| is_near(other) && sight.between_tiles(&board, from, other))
                );
            }
        }
    });
    assert!(
        open_tiles > 2000 && walls > 1000 && corners < walls / 4,
        "{open_tiles}, {walls}, {corners}"
    );
}

#[test]
fn a_convex_room_is_seen_whole_from_anywhere_in_it_and_nothing_beyond() {
    let oblong = |tile: IVec2| IRect::new(3, 3, 22, 6).contains(tile);
    let mut rooms: Vec<(BoardShape, Box<dyn Fn(IVec2) -> bool>)> =
        vec![(BoardShape::Squares, Box::new(oblong))];
    for stagger in STAGGERS {
        let [hexagons, diamonds] = [BoardShape::Hexagons(stagger), BoardShape::Diamonds(stagger)];
        rooms.push((hexagons, Box::new(move |tile| hexagons.steps_apart(tile, at(13, 13)) <= 5)));
        let is_inside = move |tile| {
            let offset = geometry::middle(diamonds, tile) - geometry::middle(diamonds, at(13, 13));
            offset.abs().element_sum() < 5.0
        };
        rooms.push((diamonds, Box::new(is_inside)));
    }

    for (shape, is_inside) in rooms {
        let board = Board::from_fn(28, 28, |tile| !is_inside(tile)).with_shape(shape);
        let floor: Vec<_> = board.tiles().filter(|&tile| is_inside(tile)).collect();
        let touches = |one, other| {
            geometry::middle(shape, one).distance(geometry::middle(shape, other)) < 1.5
        };
        let whole: HashSet<_> =
            board.tiles().filter(|&tile| floor.iter().any(|&other| touches(tile, other))).collect();
        for &from in &floor {
            let seen: HashSet<_> =
                LineOfSight::default().visible_from(&board, from, 30.0).collect();
            assert_eq!(seen, whole, "from {from} on {shape:?}");
        }
    }
}

#[test]
fn a_pillar_and_a_fence_cast_shadows_that_widen() {
    let from = at(0, 20);
    let pillar = Board::from_fn(30, 41, |tile| tile == at(3, 20));
    let mut fenced = Board::new(30, 41);
    fenced.add_fence(Fence::closing(at(3, 20), at(2, 20))).unwrap();

    for board in [pillar, fenced] {
        let mut view = FieldOfView::default();
        LineOfSight::default().look_from(&board, from, 99.0, &mut view);
        let hidden = |x| (0..41).filter(|&y| !view.contains(at(x, y))).count();
        assert_eq!([2, 4, 6, 11, 16, 29].map(hidden), [0, 1, 3, 5, 7, 11]);
    }
}

#[test]
fn nothing_is_seen_off_the_board_or_from_there() {
    let board = Board::new(3, 3);
    let sight = LineOfSight::default().with_transparent(Terrain::VOID);
    let mut view = FieldOfView::default();
    assert!(view.is_empty() && !view.contains(IVec2::ZERO));

    for (from, radius, count) in [
        (at(1, 1), f32::MAX, 9),
        (IVec2::MAX, 9.0, 0),
        (IVec2::MIN, f32::MAX, 0),
        (at(1, 1), f32::NAN, 0),
        (at(1, 1), -1.0, 0),
    ] {
        sight.look_from(&board, from, radius, &mut view);
        assert_eq!((view.len(), view.tiles().count()), (count, count));
        assert!(
            [IVec2::MAX, IVec2::MIN, at(3, 0), at(64, 0), at(0, 3)]
                .iter()
                .all(|&tile| !view.contains(tile))
        );
    }
}
