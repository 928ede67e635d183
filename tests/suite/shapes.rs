//! Shapes, their layouts, and fences.

use bevy::prelude::*;
use bevy_gridflow::{
    board::{BoardError, Fence, Stagger},
    prelude::*,
};

use crate::support::{
    at, field_to,
    geometry::{self, STAGGERS},
    random::mixed_cases,
    tiles,
};

fn shapes() -> impl Iterator<Item = BoardShape> {
    let staggered = STAGGERS.map(|it| [BoardShape::Hexagons(it), BoardShape::Diamonds(it)]);
    staggered.into_iter().flatten().chain([BoardShape::Squares])
}

#[test]
fn neighbors_share_a_side_and_are_so_many_steps_apart_as_a_field_says() {
    for shape in shapes() {
        let board = Board::new(21, 21).with_origin(at(-10, -10)).with_shape(shape);
        for goal in geometry::block(IVec2::ZERO, 1) {
            let field = field_to(&board, Movement::four_way(), &[goal]);
            for tile in geometry::block(IVec2::ZERO, 4) {
                assert_eq!(field.distance(tile), tiles(shape.steps_apart(tile, goal) as i32));
            }
            let expected: Vec<_> = geometry::sharing_a_side(shape, goal).collect();
            assert_eq!(
                shape.neighbors(goal).filter(|it| expected.contains(it)).count(),
                expected.len()
            );
        }
    }
}

#[test]
fn axial_neighbors_are_the_same_six_everywhere() {
    let units = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)].map(IVec2::from);
    for shape in STAGGERS.map(BoardShape::Hexagons) {
        assert_eq!(shape.to_axial(IVec2::ZERO), IVec2::ZERO);
        for tile in geometry::block(IVec2::ZERO, 5) {
            assert_eq!(shape.from_axial(shape.to_axial(tile)), tile);
            assert!(
                shape
                    .neighbors(tile)
                    .all(|it| units.contains(&(shape.to_axial(it) - shape.to_axial(tile))))
            );
        }
    }
}

#[test]
fn a_layout_picks_the_tile_whose_outline_a_place_is_in() {
    for shape in shapes() {
        let sized =
            BoardLayout::xz(1.0).with_tile_size(vec2(64.0, 40.0)).with_origin(vec3(3.0, 1.0, -9.0));
        for layout in
            [BoardLayout::xy(20.0), sized, sized.with_hexagon_side(7.0), sized.isometric()]
        {
            let layout = layout.with_shape(shape);
            assert!(layout.tile_to_world(IVec2::ZERO).abs_diff_eq(layout.origin(), 1e-4));
            for tile in geometry::block(IVec2::ZERO, 3) {
                let corners: Vec<_> =
                    layout.tile_corners(tile).map(|it| layout.point_to_world(it)).collect();
                let in_plane = corners.iter().map(|&it| layout.plane().project(it));
                let extent = in_plane.clone().reduce(Vec2::max).unwrap()
                    - in_plane.reduce(Vec2::min).unwrap();
                assert!(extent.abs_diff_eq(layout.tile_size(), 1e-3), "{extent} in {layout:?}");
                let middle = layout.tile_to_world(tile);
                for (side, neighbor) in shape.neighbors(tile).enumerate() {
                    for along in [0.1, 0.5, 0.9] {
                        let edge = corners[side].lerp(corners[(side + 1) % corners.len()], along);
                        let picked = [0.99, 1.01]
                            .map(|share| layout.world_to_tile(middle.lerp(edge, share)));
                        assert_eq!(picked, [tile, neighbor], "{layout:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn moving_resizing_and_saving_a_board_keep_its_tiles_joined_as_they_were() {
    mixed_cases(60, |dice| {
        let (board, movement) = (dice.board(10), dice.movement());
        let (goal, shift) = (dice.tile(&board), at(dice.i32(-3..3), dice.i32(-3..3)));
        let shown = |board: &Board, goal| {
            field_to(board, movement.clone(), &[goal]).display(board).to_string()
        };
        assert_eq!(
            shown(&board.clone().with_origin(board.origin() + shift), goal + shift),
            shown(&board, goal)
        );
        let larger = board.resized(board.width() + 3, board.height() + 1).unwrap();
        assert_eq!(larger.resized(board.width(), board.height()).unwrap(), board);
        assert_eq!(
            ron::from_str(&ron::to_string(&(&board, &movement)).unwrap()),
            Ok((board, movement))
        );
    });
}

#[test]
fn routes_over_open_hexagons_and_diamonds_stay_near_a_straight_line() {
    for shape in shapes() {
        let board = Board::new(81, 81).with_origin(at(-40, -40)).with_shape(shape);
        let field = field_to(&board, Movement::four_way(), &[IVec2::ZERO]);
        for start in geometry::block(IVec2::ZERO, 36).step_by(7) {
            let line = [start, IVec2::ZERO].map(|tile| geometry::middle(shape, tile));
            for &tile in field.route(&board, start).unwrap().tiles() {
                assert!(
                    geometry::gap_to_segment(geometry::middle(shape, tile), line) <= 2.5,
                    "{shape:?}: {tile} from {start}"
                );
            }
        }
    }
}

#[test]
fn no_corner_rule_slips_through_a_line_of_fences() {
    let mut board = Board::new(2, 3);
    (0..3).for_each(|y| board.add_fence(Fence::two_way(at(0, y), at(1, y))).unwrap());
    let distance = |board: &Board, rule| {
        Pathfinder::new(Movement::eight_way().with_corner_rule(rule))
            .distance(board, at(0, 1), at(1, 2))
            .map(|it| it.to_string())
    };
    assert_eq!(distance(&board, CornerRule::AlwaysCut), None);
    board.remove_fence(at(1, 2), at(0, 2));
    assert_eq!(distance(&board, CornerRule::NeverCut).unwrap(), "2");
    assert_eq!(distance(&board, CornerRule::CutPastOne).unwrap(), "1.414");
}

#[test]
fn a_fence_needs_a_side_and_a_size_needs_squares() {
    let mut board = Board::new(4, 4);
    let diagonal = Fence::two_way(at(0, 1), at(1, 2));
    assert!(matches!(board.add_fence(diagonal), Err(BoardError::NoSharedSide { .. })));
    let mut board = board.with_shape(BoardShape::Hexagons(Stagger::OddRows));
    assert_eq!(board.add_fence(diagonal), Ok(()));

    let cart = Movement::four_way().with_size(2);
    assert!(
        cart.check_board(&board)
            .unwrap_err()
            .to_string()
            .contains("2×2 tiles need a board of squares")
    );
    assert_eq!(field_to(&board, cart, &[at(1, 1)]).distance(at(1, 1)), None);
    assert_eq!(board.with_shape(BoardShape::Squares).fences().count(), 0);
}

#[test]
fn a_point_a_hair_from_the_middle_of_a_tile_is_in_that_tile() {
    for shape in
        STAGGERS.into_iter().flat_map(|it| [BoardShape::Hexagons(it), BoardShape::Diamonds(it)])
    {
        let (layout, middle) =
            (BoardLayout::default().with_shape(shape), shape.center(IVec2::ZERO));
        for hair in (-20..=20).map(|step| step as f32 * 1e-8) {
            assert_eq!(layout.point_to_tile(middle + hair), IVec2::ZERO, "{shape:?} {hair}");
        }
    }
}
