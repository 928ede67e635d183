//! Storeys and growth, with no `App`.

use bevy::prelude::*;
use bevy_gridflow::{
    board::{BoardError, Fence},
    field::Reach,
    prelude::*,
};

use crate::support::{
    at, board, field_to,
    oracle::{self, Rules},
    random::{LAYERS, mixed_cases},
    tiles,
};

fn up(x: i32, y: i32, storey: i32) -> IVec2 {
    IVec2::from_3d(ivec3(x, y, storey))
}

#[test]
fn a_place_is_the_same_after_it_has_been_a_tile() {
    for place in [-Board::MAX_REACH, -1, 0, 7, Board::MAX_REACH]
        .map(|y| [-128, -1, 0, 127].map(|z| ivec3(-y, y, z)))
        .as_flattened()
    {
        assert_eq!(IVec2::from_3d(*place).to_3d(), *place);
    }
}

#[test]
fn every_tile_that_stays_keeps_all_that_is_on_it() {
    mixed_cases(120, |dice| {
        let mut board = dice.board(20);
        let mut field = dice.field(&board);
        for _ in 0..4 {
            let before = board.clone();
            dice.grow(&mut board);
            if before.bounds(0) == board.bounds(0) && before.storeys() == board.storeys() {
                continue;
            }

            for tile in before.tiles().filter(|&tile| board.contains(tile)) {
                assert_eq!(board.terrain(tile), before.terrain(tile));
                assert_eq!(
                    LAYERS.map(|layer| board.toll(layer, tile)),
                    LAYERS.map(|layer| before.toll(layer, tile))
                );
            }
            let stay = |one, other| board.contains(one) && board.contains(other);
            assert!(
                before.fences().filter(|fence| stay(fence.start(), fence.end())).eq(board.fences())
            );
            let mut kept = before.links().filter(|link| stay(link.start(), link.end()));
            assert!(kept.all(|link| {
                board.links().any(|other| {
                    [other.start(), other.end()] == [link.start(), link.end()]
                        || other.is_two_way()
                            && [other.end(), other.start()] == [link.start(), link.end()]
                })
            }));
            let in_use = |terrain| board.tiles().any(|tile| board.terrain(tile) == Some(terrain));
            assert!(
                board
                    .terrains_in_use()
                    .eq((0..=u8::MAX).map(Terrain::new).filter(|&terrain| in_use(terrain)))
            );

            field.update(&board);
            oracle::assert_distances(&board, &oracle::expected(&board, &field), |tile| {
                field.distance(tile)
            });
            assert_eq!(ron::from_str::<Board>(&ron::to_string(&board).unwrap()).unwrap(), board);
        }
    });
}

#[test]
fn routes_are_shortest_among_many_stairs() {
    let mut rng = fastrand::Rng::with_seed(1);
    for stairs in [8, 64, 400] {
        let mut board = Board::new(50, 40).with_storeys(4);
        board.tiles().for_each(|tile| _ = board.set(tile, (rng.u8(..5) == 0).into()));
        let mut tile = |storeys| up(rng.i32(0..50), rng.i32(0..40), rng.i32(0..storeys));
        (0..stairs).for_each(|_| board.add_link(Link::stairs(tile(3)).with_cost(3)).unwrap());

        let mut pathfinder = Pathfinder::new(Movement::eight_way());
        for _ in 0..10 {
            let goal = tile(4);
            let field = field_to(&board, Movement::eight_way(), &[goal]);
            for from in [(); 20].map(|()| tile(4)) {
                assert_eq!(pathfinder.route(&board, from, goal), field.route(&board, from));
            }
        }
    }
}

#[test]
fn nothing_crosses_to_another_storey_but_by_a_link() {
    // A storey of 14 rows has only one row of padding to the next.
    let mut board = Board::new(3, 14).with_storeys(2);
    let (top_of_ground, bottom_of_upper) = (at(1, 13), up(1, 0, 1));
    let mut pathfinder = Pathfinder::new(
        Movement::eight_way().with_corner_rule(CornerRule::AlwaysCut).with_uniform_cost(1),
    );
    assert!(!pathfinder.can_reach(&board, top_of_ground, bottom_of_upper));
    assert_eq!(pathfinder.route_toward(&board, top_of_ground, bottom_of_upper), None);
    assert_eq!(
        Rules { board: &board, movement: &Movement::four_way().with_size(2) }.cost(top_of_ground),
        None
    );
    assert_eq!(
        field_to(&board, Movement::four_way().with_size(2), &[top_of_ground])
            .distance(top_of_ground),
        None
    );

    let sight = LineOfSight::default().with_transparent(Terrain::VOID);
    assert!(!sight.between_tiles(&board, top_of_ground, bottom_of_upper));
    assert!(
        sight
            .visible_from(&board, bottom_of_upper, f32::MAX)
            .map(|tile| tile.storey())
            .eq([1; 3 * 14])
    );
    let mut field = Field::default();
    field.set_goals([Goal::default().within(Reach::straight(1e7)).at(bottom_of_upper)]);
    field.update(&board);
    assert_eq!([field.distance(top_of_ground), field.distance(up(0, 13, 1))], [None, tiles(0)]);

    board.add_link(Link::stairs(at(1, 12))).unwrap();
    board.fill(IRect::from_corners(up(0, 0, 1), up(2, 5, 1)), Terrain::VOID);
    let route = pathfinder.route_toward(&board, top_of_ground, bottom_of_upper).unwrap();
    assert_eq!((route.end(), route.steps()), (up(1, 6, 1), 8));
}

#[test]
fn a_storey_of_another_size_is_filled_out_with_void() {
    let mut town = board("... .#.");
    let mut tower = board(". . 3");
    tower.add_fence(Fence::two_way(at(0, 1), at(0, 2))).unwrap();
    assert_eq!(town.add_storey(&tower), Ok(1));
    assert_eq!(town.to_string(), ".##\n.##\n3##\n\n###\n...\n.#.\n");
    assert!(town.fence(up(0, 1, 1), up(0, 2, 1)).is_some());
    assert_eq!(town.terrain(up(1, 0, 1)), Some(Terrain::VOID));
}

#[test]
fn a_board_that_is_refused_stays_as_it_was() {
    let mut board = Board::new(2, 100).with_storeys(2);
    let before = board.clone();
    assert!(matches!(
        board.set_storeys(0..100, Terrain::FLOOR),
        Err(BoardError::TooManyRows { .. })
    ));
    assert!(matches!(board.set_storeys(1..1, Terrain::FLOOR), Err(BoardError::Storeys { .. })));
    assert!(matches!(
        board.set_storeys(i32::MIN..i32::MAX, Terrain::FLOOR),
        Err(BoardError::Storeys { .. })
    ));
    assert!(matches!(
        board.set_bounds(IRect::new(0, 0, 9000, 1), Terrain::FLOOR),
        Err(BoardError::TooLarge { .. })
    ));
    assert!(matches!(
        board.set_bounds(IRect::EMPTY, Terrain::FLOOR),
        Err(BoardError::TooFar { .. })
    ));
    assert_eq!(board, before);
}

#[test]
fn the_layout_finds_a_storey_by_its_height_or_its_place() {
    let board = Board::new(4, 4).with_storeys(3);
    let tile = up(1, 3, 2);
    for layout in [
        BoardLayout::xz(2.0),
        BoardLayout::xy(2.0).with_storey_offset(vec3(0.0, 1.0, 10.0)),
        BoardLayout::xy(2.0).with_storey_offset(Vec3::X * 20.0),
    ] {
        let layout = layout.fitted_to(&board);
        let standing = layout.tile_to_world(tile) + layout.plane().normal() * 1.5;
        assert_eq!(layout.world_to_tile(standing), tile);

        let ray = Ray3d::new(standing, -layout.plane().normal());
        assert_eq!(layout.on_storey(2).ray_to_tile(ray), Some(tile));
        assert_eq!(layout.ray_to_tile(ray).unwrap().storey(), 0);
    }
    assert_eq!(BoardLayout::xz(2.0).tile_to_world(tile), vec3(2.0, 8.0, -6.0));

    let in_one_place = BoardLayout::xy(2.0).fitted_to(&board).on_storey(1);
    assert_eq!(in_one_place.world_to_tile(vec3(2.0, 6.0, 50.0)), up(1, 3, 1));
    let shown =
        |layout: BoardLayout| [0, 1, 2].map(|storey| layout.on_storey(1).shows(up(0, 0, storey)));
    assert_eq!(
        [shown(in_one_place), shown(BoardLayout::xz(1.0))],
        [[false, true, false], [true, true, false]]
    );
}
