use bevy::prelude::*;
use bevy_gridflow::{field::FieldUpdate, level::Generator, prelude::*};

use crate::support::{at, board, field_to, oracle, plain, random::cases, tiles};

#[track_caller]
fn assert_exact(board: &Board, field: &Field) {
    oracle::assert_distances(board, &oracle::expected(board, field), |tile| field.distance(tile));
}

#[test]
fn floods_equal_the_oracle() {
    cases(600, |dice| {
        let board = dice.board(50);
        assert_exact(&board, &dice.field(&board));
    });
}

/// Its distances change faster across a small area than any random board's do.
fn snake(side: u32, lane: i32) -> Board {
    Board::from_fn(side, side, |IVec2 { x, y }| {
        let gap = if y / (lane + 1) % 2 == 0 { side as i32 - 1 } else { 0 };
        y % (lane + 1) == lane && x != gap
    })
}

#[test]
fn floods_of_winding_ways_equal_the_oracle() {
    cases(60, |dice| {
        let board = snake(dice.u32(14..48), dice.i32(1..4));
        assert_exact(&board, &dice.field(&board));
    });
}

#[test]
fn a_maze_with_a_thousand_goals_equals_the_oracle() {
    let board = Board::from_fn(151, 151, |tile| tile.x % 4 != 0 && tile.y % 4 != 0);
    let goals: Vec<_> = board.tiles().filter(|tile| tile % 4 == IVec2::ZERO).take(1000).collect();
    assert_exact(&board, &field_to(&board, Movement::four_way(), &goals));
}

#[test]
fn goals_are_at_distance_zero() {
    let board = Board::new(3, 1);
    let field = field_to(&board, Movement::four_way(), &[at(0, 0), at(1, 0)]);
    assert_eq!(field.display(&board).to_string(), "0 0 1\n");
}

#[test]
fn no_shape_of_board_loses_a_tile_or_wraps_round() {
    for [width, height] in [[1, 1], [1, 40], [40, 1], [64, 36], [13, 14], [14, 15], [29, 30]] {
        let board = Board::new(width, height);
        let goal = board.size().as_ivec2() - 1;
        let field = field_to(&board, Movement::four_way(), &[goal]);
        assert!(plain::agrees(&board, &field, &plain::search(&plain::walls(&board), goal)));
        assert_eq!(field.distance(IVec2::ZERO), tiles(goal.element_sum()));
        assert_eq!(field.distance(goal + IVec2::X), None);
    }
}

#[test]
fn a_field_prints_walls_and_unreached_tiles() {
    let board = board("..#. ..#.");
    let field = field_to(&board, Movement::eight_way(), &[at(0, 0)]);
    assert_eq!(field.display(&board).to_string(), "1 1.414 # .\n0 1 # .\n");
}

#[test]
fn distances_past_32_bits_are_exact_through_floods_and_repairs() {
    let mut board = snake(512, 1);
    let movement = Movement::four_way().with_cost(Terrain::FLOOR, 255);
    let mut field = field_to(&board, movement, &[IVec2::ZERO]);
    let steps = plain::search(&plain::walls(&board), IVec2::ZERO)[511][0];
    assert!(u64::from(steps) * 255 * 169 > u64::from(u32::MAX));
    assert_eq!(field.distance(at(0, 511)), tiles(steps as i32 * 255));

    board.set(at(1, 511), Terrain::FLOOR);
    field.update(&board);
    assert_eq!(field.distance(at(1, 511)), tiles((steps as i32 - 1) * 255));
}

#[test]
fn nothing_makes_void_passable() {
    let board = Board::from_rows(&[[Terrain::FLOOR, Terrain::VOID, Terrain::FLOOR]]).unwrap();
    let field = field_to(&board, Movement::eight_way().with_cost(Terrain::VOID, 1), &[IVec2::ZERO]);
    assert_eq!(field.display(&board).to_string(), "0 # .\n");
}

#[test]
fn floods_of_mazes_with_loops_costs_and_links_equal_the_oracle() {
    cases(60, |dice| {
        let mut board = Generator::maze().generate(dice.u32(20..60), dice.u32(20..60)).unwrap();
        (0..dice.u32(..60)).for_each(|_| dice.edit(&mut board));
        assert_exact(&board, &dice.field(&board));
    });
}

#[test]
fn a_flood_with_a_budget_leads_into_no_wall_meanwhile_and_ends_exact() {
    let mut spread_updates = 0;
    cases(40, |dice| {
        let mut board = dice.board(60);
        let mut field = dice.field(&board).with_flood_budget(dice.u32(..800));
        for _ in 0..12 {
            if dice.one_in(3) {
                field.set_goals(dice.goals(&board));
            }
            (0..dice.u32(..9)).for_each(|_| dice.edit(&mut board));
            let before: Vec<_> = board.tiles().map(|tile| field.distance(tile)).collect();
            if field.update(&board) == FieldUpdate::Flooding {
                spread_updates += 1;
                assert!(board.tiles().map(|tile| field.distance(tile)).eq(before));
            }
            let rules = oracle::Rules { board: &board, movement: field.movement() };
            for tile in board.tiles().step_by(5) {
                let is_allowed = |next| rules.steps(tile).iter().any(|&(to, _)| to == next);
                assert!(field.next_step(&board, tile).is_none_or(is_allowed));
            }
        }
        while field.update(&board) != FieldUpdate::Unchanged {}
        assert_exact(&board, &field);
    });
    assert!(spread_updates > 50, "only {spread_updates} updates were parts of floods");
}
