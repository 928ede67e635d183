use bevy::prelude::*;
use bevy_gridflow::{board::Fence, field::Blueprint, prelude::*};

use crate::support::{at, board, field_to, game::Game, oracle, random::cases};

fn with_obstacle(board: &Board, obstacle: Obstacle, tile: IVec2) -> Board {
    let mut built = board.clone();
    for tile in obstacle.footprint(tile) {
        built.set(tile, obstacle.terrain());
    }
    built
}

#[test]
fn a_preview_equals_the_field_after_building() {
    cases(300, |dice| {
        let board = dice.board(30);
        let field = dice.field(&board);
        for _ in 0..5 {
            let near_goal = field.goals()[0].tile().saturating_sub(IVec2::ONE);
            let (obstacle, tile) =
                (dice.obstacle(), if dice.bool() { near_goal } else { dice.any_tile(&board) });
            let (preview, built) =
                (field.preview(&board, obstacle, tile), with_obstacle(&board, obstacle, tile));
            oracle::assert_distances(&built, &oracle::expected(&built, &field), |tile| {
                preview.distance(tile)
            });

            let mut after = field.clone();
            after.update(&built);
            let start = dice.tile(&board);
            assert_eq!(preview.route(start), after.route(&built, start));
        }
    });
}

#[test]
fn a_preview_equals_the_field_after_fencing() {
    cases(200, |dice| {
        let board = dice.board(30);
        let field = dice.field(&board);
        for _ in 0..5 {
            let from = if dice.bool() { field.goals()[0].tile() } else { dice.any_tile(&board) };
            let ends: Vec<_> = board.shape().neighbors(from).chain([from]).collect();
            let fence = Fence::closing(dice.pick(&ends), from)
                .with_two_way(dice.bool())
                .with_terrain(dice.terrain(0.6));
            let (preview, mut built) = (field.preview_fence(&board, fence), board.clone());
            built.add_fence(fence).ok();
            oracle::assert_distances(&built, &oracle::expected(&built, &field), |tile| {
                preview.distance(tile)
            });

            let (mut after, start) = (field.clone(), dice.tile(&board));
            after.update(&built);
            assert_eq!(preview.route(start), after.route(&built, start));
        }
    });
}

#[test]
fn chokepoints_are_exactly_the_tiles_whose_walling_cuts_a_start_off() {
    cases(400, |dice| {
        let board = dice.board(10);
        let mut field = Field::new(dice.movement().with_impassable(Terrain::WALL));
        field.set_goals(dice.goals(&board));
        field.update(&board);
        let starts: Vec<_> = (0..dice.u32(1..4)).map(|_| dice.any_tile(&board)).collect();
        let cuts = |&tile: &IVec2| {
            let after = oracle::expected(&with_obstacle(&board, Obstacle::default(), tile), &field);
            starts
                .iter()
                .any(|start| field.distance(*start).is_some() && !after.contains_key(start))
        };
        let expected: Vec<_> = board.tiles().filter(cuts).collect();
        assert_eq!(
            field.chokepoints(&board, starts.iter().copied()),
            expected,
            "{starts:?} on\n{board}"
        );
    });
}

/// Which of `starts` a wall on `tile` cuts off from a goal at the bottom left.
fn cut_off(board: &Board, movement: Movement, tile: IVec2, starts: &[IVec2]) -> Vec<IVec2> {
    let field = field_to(board, movement, &[IVec2::ZERO]);
    field.preview(board, Obstacle::default(), tile).cut_off_among(starts.iter().copied()).collect()
}

#[test]
fn the_last_gap_in_a_wall_cuts_off_only_what_is_behind_it() {
    let board = board(".#. ... .#.");
    assert_eq!(cut_off(&board, Movement::four_way(), at(1, 1), &[at(0, 2), at(2, 2)]), [at(2, 2)]);
}

#[test]
fn a_diagonal_chain_seals_unless_corners_may_always_be_cut() {
    let (board, start) = (board("#.. ... ..#"), [at(2, 2)]);
    let cut =
        |rule| cut_off(&board, Movement::eight_way().with_corner_rule(rule), at(1, 1), &start);
    assert_eq!(cut(CornerRule::NeverCut), start);
    assert_eq!(cut(CornerRule::CutPastOne), start);
    assert_eq!(cut(CornerRule::AlwaysCut), []);
}

#[test]
fn closing_a_pocket_cuts_off_the_agent_in_it_and_not_the_spawn() {
    let (board, spawn, agent) = (board("#.#. #.#. ...."), at(3, 2), at(1, 2));
    assert_eq!(cut_off(&board, Movement::four_way(), at(1, 1), &[spawn, agent]), [agent]);
}

#[test]
fn building_on_the_goal_cuts_off_everyone() {
    let starts = [at(1, 0), at(63, 63)];
    assert_eq!(cut_off(&Board::new(64, 64), Movement::four_way(), IVec2::ZERO, &starts), starts);
}

#[test]
fn a_blueprint_is_previewed_on_the_board_as_it_is_since_the_last_update() {
    cases(200, |dice| {
        let mut board = dice.board(20);
        let field = dice.field(&board);
        (0..dice.u32(..4)).for_each(|_| dice.edit(&mut board));

        let mut blueprint = Blueprint::default();
        let mut built = board.clone();
        for _ in 0..dice.u32(..8) {
            let tile = dice.tile(&board);
            let obstacle = dice.obstacle();
            let fence =
                Fence::closing(tile, dice.pick(&Vec::from_iter(board.shape().neighbors(tile))));
            if dice.bool() {
                blueprint = blueprint.with_obstacle(obstacle, tile);
                built = with_obstacle(&built, obstacle, tile);
            } else {
                blueprint = blueprint.with_fence(fence);
                built.add_fence(fence).ok();
            }
        }

        let preview = field.preview_blueprint(&board, &blueprint);
        let [before, after] = [&board, &built].map(|board| oracle::expected(board, &field));
        oracle::assert_distances(&built, &after, |tile| preview.distance(tile));
        for tile in board.tiles() {
            assert_eq!(
                preview.cuts_off(tile),
                before.contains_key(&tile) && !after.contains_key(&tile)
            );
        }
    });
}

#[test]
fn a_preview_sees_the_obstacles_that_came_and_went_earlier_in_the_frame() {
    let mut game = Game::new(Board::new(5, 2));
    game.goal(at(4, 0));
    game.update();
    let seals = |game: &Game| {
        game.field(game.main())
            .preview(game.board(), Obstacle::default(), at(2, 0))
            .cuts_off(IVec2::ZERO)
    };
    assert!(!seals(&game));

    let tower = game.spawn((Obstacle::default(), Tile::new(2, 1)));
    assert!(seals(&game));
    game.entity(tower).remove::<Obstacle>();
    assert!(!seals(&game));
    game.entity(tower).insert(Obstacle::default());
    assert!(seals(&game));
    game.entity(tower).insert(Tile::new(0, 1));
    assert!(!seals(&game));
    game.entity(tower).insert(Tile::new(2, 1));
    game.entity(tower).despawn();
    assert!(!seals(&game));
}
