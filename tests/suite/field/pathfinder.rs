use bevy::prelude::*;
use bevy_gridflow::{level::Generator, prelude::*};

use crate::support::{
    at, board, geometry,
    oracle::{self, Rules, TILE, units},
    random::{Dice, cases},
};

fn check_routes(dice: &mut Dice, board: &Board, pathfinder: &mut Pathfinder) {
    let movement = pathfinder.movement().clone();
    let (rules, from) = (Rules { board, movement: &movement }, dice.any_tile(board));
    let expected = rules.covering(&rules.outward(from));
    for tile in board.tiles() {
        assert_eq!(
            pathfinder.can_reach(board, from, tile),
            expected.contains_key(&tile),
            "{from} to {tile} of\n{board}"
        );
    }
    for _ in 0..8 {
        let to = dice.any_tile(board);
        let route = pathfinder.route(board, from, to);
        assert_eq!(route.as_ref().map(|route| rules.walk(route)), expected.get(&to).copied());
        assert_eq!(pathfinder.distance(board, from, to), route.as_ref().map(Route::distance));
        assert!(route.is_none_or(
            |route| route.start() == from && rules.footprint(route.end()).contains(&to)
        ));
    }
}

#[test]
fn routes_and_reachability_equal_the_oracle_as_the_board_is_edited() {
    cases(300, |dice| {
        let (mut board, mut pathfinder) = (dice.board(16), Pathfinder::new(dice.movement()));
        for _ in 0..25 {
            check_routes(dice, &board, &mut pathfinder);
            (0..dice.u32(..6)).for_each(|_| dice.edit(&mut board));
        }
    });
}

#[test]
fn long_jumps_equal_the_oracle() {
    // One pathfinder for all, so that it meets boards of many shapes.
    let mut pathfinder = Pathfinder::new(Movement::eight_way());
    cases(40, |dice| {
        let rarity = dice.pick(&[4, 12, 100, 2000]);
        let board = Board::from_fn(dice.u32(50..150), dice.u32(50..150), |_| dice.one_in(rarity));
        check_routes(dice, &board, &mut pathfinder);
    });
}

#[test]
fn a_movement_range_is_exactly_the_tiles_within_the_budget() {
    cases(200, |dice| {
        let (board, movement) = (dice.board(20), dice.movement());
        let (from, budget) = (dice.any_tile(&board), dice.u32(..12));
        let mut expected = Rules { board: &board, movement: &movement }.outward(from);
        expected.retain(|_, distance| *distance <= i64::from(budget) * TILE);
        let range = Pathfinder::new(movement).within(&board, from, budget);
        assert_eq!(range.len(), expected.len());
        assert!(range.is_sorted_by_key(|reached| reached.distance));
        let found = |tile| {
            range.iter().find(|reached| reached.tile == tile).map(|reached| reached.distance)
        };
        oracle::assert_distances(&board, &expected, found);
    });
}

#[test]
fn a_route_toward_a_tile_ends_as_near_to_it_as_any_can() {
    cases(200, |dice| {
        let (board, movement) = (dice.board(20), dice.movement());
        let (from, to) = (dice.tile(&board), dice.any_tile(&board));
        let rules = Rules { board: &board, movement: &movement };
        // Whole numbers, from how many half tiles apart they are along staggered lines and across.
        let gap = |tile: IVec2| {
            let apart = geometry::middle(board.shape(), tile) - geometry::middle(board.shape(), to);
            let unit = geometry::place(board.shape(), Vec2::splat(0.5));
            let weights = (unit * unit * 16.0).round();
            [0, 1]
                .map(|axis| ((apart / unit)[axis].round() as i128).pow(2) * weights[axis] as i128)
                .iter()
                .sum::<i128>()
        };
        let gap = |tile: IVec2| rules.footprint(tile).into_iter().map(gap).min().unwrap();
        let storey = to.storey().clamp(board.storeys().start, board.storeys().end - 1);
        let reached = rules.outward(from).into_iter().filter(|(tile, _)| tile.storey() == storey);
        let best = reached.map(|(tile, distance)| (gap(tile), distance)).min();
        let route = Pathfinder::new(movement.clone()).route_toward(&board, from, to);
        assert_eq!(route.as_ref().map(|route| (gap(route.end()), rules.walk(route))), best);
        assert!(route.is_none_or(|route| rules.walk(&route) == units(route.distance())));
    });
}

#[test]
fn a_board_alone_counts_steps() {
    let board = board(".... ##.# .... ....");
    assert_eq!(board.steps_between(at(0, 0), at(0, 3)), Some(7));
    assert_eq!(board.steps_between(at(0, 0), at(0, 0)), Some(0));
    assert_eq!(board.steps_between(at(0, 0), at(0, 2)), None);
    assert_eq!(board.steps_between(at(0, 2), at(0, 2)), None);
}

#[test]
fn the_nearest_wanted_tile_is_as_near_as_a_field_says() {
    crate::support::random::cases(200, |dice| {
        let (board, movement) = (dice.board(12), dice.movement());
        let [from, wanted @ ..] = [(); 4].map(|()| dice.any_tile(&board));
        let field = crate::support::field_to(&board, movement.clone(), &wanted);
        let rules = Rules { board: &board, movement: &movement };
        let is_wanted = |tile| rules.footprint(tile).iter().any(|it| wanted.contains(it));
        let route = Pathfinder::new(movement.clone()).route_to_nearest(&board, from, is_wanted);
        assert_eq!(route.as_ref().map(Route::distance), field.distance(from));
        assert!(route.is_none_or(|route| route.start() == from && is_wanted(route.end())));
    });
}

#[test]
fn a_uniform_cost_flies_over_walls_and_stays_on_the_board() {
    let board = crate::support::board(".#9.");
    let mut flyer = Pathfinder::new(Movement::eight_way().with_uniform_cost(2));
    let reached: Vec<_> =
        flyer.within(&board, IVec2::ZERO, 99).iter().map(|it| it.distance.tiles()).collect();
    assert_eq!(reached, [0.0, 2.0, 4.0, 6.0]);
}

#[test]
fn a_route_is_the_one_that_a_field_gives() {
    cases(150, |dice| {
        // Large enough for many windows, and now and then cluttered enough for the queue.
        let board = match dice.u32(..5) {
            0 => Generator::maze().generate(dice.u32(90..130), 101).unwrap(),
            _ => dice.board(90),
        };
        let (movement, to) = (dice.movement(), dice.tile(&board));
        let field = crate::support::field_to(&board, movement.clone(), &[to]);
        let mut pathfinder = Pathfinder::new(movement);
        for from in [(); 6].map(|()| dice.tile(&board)) {
            assert_eq!(pathfinder.route(&board, from, to), field.route(&board, from));
        }
    });
}

#[test]
fn routes_allow_for_more_links_than_an_estimate_tells_apart() {
    cases(30, |dice| {
        let mut board = Board::from_fn(120, 120, |_| dice.one_in(8));
        for _ in 0..dice.u32(5..40) {
            let link = Link::one_way(dice.tile(&board), dice.tile(&board));
            board.add_link(link.with_two_way(dice.bool()).with_cost(dice.u8(1..40))).ok();
        }
        let (movement, to) = (dice.movement(), dice.tile(&board));
        let field = crate::support::field_to(&board, movement.clone(), &[to]);
        let mut pathfinder = Pathfinder::new(movement);
        for from in [(); 10].map(|()| dice.tile(&board)) {
            assert_eq!(pathfinder.route(&board, from, to), field.route(&board, from));
        }
    });
}

#[test]
fn a_search_for_the_nearest_gives_up_at_its_budget() {
    let (board, mut pathfinder) = (board("..3."), Pathfinder::default());
    let mut steps = |budget| {
        let route =
            pathfinder.route_to_nearest_within(&board, at(0, 0), budget, |tile| tile.x == 3);
        route.map(|route| route.steps())
    };
    assert_eq!([steps(4), steps(5)], [None, Some(3)]);
}

#[test]
fn the_nearest_of_some_places_is_the_goal_that_a_field_leads_to() {
    cases(200, |dice| {
        let board = dice.board(30);
        let mut field = Field::new(dice.movement());
        field.set_goals(dice.goals(&board));
        field.update(&board);

        let from = dice.any_tile(&board);
        let places = field.goals().iter().map(|&goal| (goal, goal));
        let nearest = Pathfinder::new(field.movement().clone()).nearest_of(&board, from, places);
        let expected = field.goal_from(&board, from).zip(field.route(&board, from));
        assert_eq!(nearest.map(|nearest| (nearest.item, nearest.route)), expected);
    });
}

#[test]
fn a_search_that_finds_nothing_asks_once_about_each_tile_that_it_reaches() {
    cases(60, |dice| {
        let board = dice.board(70);
        let movement = dice.movement();
        let from = dice.tile(&board);
        let mut asked = Vec::new();
        let route = Pathfinder::new(movement.clone()).route_to_nearest(&board, from, |tile| {
            asked.push(tile);
            false
        });

        let reached = Rules { board: &board, movement: &movement }.outward(from);
        assert_eq!((route, asked.len()), (None, reached.len()));
        assert!(asked.iter().all(|tile| reached.contains_key(tile)));
    });
}
