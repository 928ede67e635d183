use bevy_gridflow::{
    field::{FieldUpdate, Influences},
    prelude::*,
};

use crate::support::{
    at, board, field_to,
    oracle::{self, Rules, TILE},
    random::cases,
};

#[test]
fn derived_fields_equal_the_oracle_as_the_board_and_their_source_change() {
    cases(200, |dice| {
        let mut board = dice.board(16);
        let (mut source, mut derived) = (dice.field(&board), dice.field(&board));
        if dice.one_in(3) {
            // So short, on a board so large, that only the tiles near the goals are stored.
            board = dice.board(40);
            source.set_max_distance(Some(dice.u32(..4)));
        }
        let (flees, keeps_away) =
            dice.pick(&[(true, false), (false, true), (false, true), (true, true)]);
        let (tenths, radius, cost) = (dice.i64(3..25), dice.u32(..8), dice.u8(..));
        for _ in 0..8 {
            (0..dice.u32(..3)).for_each(|_| dice.edit(&mut board));
            if dice.bool() {
                source.set_goals(dice.goals(&board));
            }
            source.update(&board);
            let mut influences = Influences::default();
            let (rules, near) = (
                Rules { board: &board, movement: derived.movement() },
                oracle::expected(&board, &source),
            );
            let mut seeds = rules.seeds(derived.goals());
            if flees {
                influences = influences.fleeing(&source, tenths as f32 / -10.0);
                if let Some(&farthest) = near.values().max() {
                    let greatest =
                        source.max_distance().map_or(farthest, |tiles| i64::from(tiles) * TILE);
                    let passable = board.tiles().filter(|&tile| rules.cost(tile).is_some());
                    seeds.extend(
                        passable.map(|tile| {
                            (tile, -near.get(&tile).unwrap_or(&greatest) * tenths / 10)
                        }),
                    );
                }
            }
            if keeps_away {
                influences = influences.keeping_away(&source, radius, cost);
            }
            let reach = i64::from(radius) * TILE;
            let toll = |tile| match near.get(&tile) {
                Some(&distance) if keeps_away && reach > 0 => {
                    i64::from(cost) * TILE * (reach - distance).clamp(0, reach) / reach
                }
                _ => 0,
            };
            let expected = oracle::limited(rules.to_seeds(seeds, toll), &derived);
            derived.update_with(&board, influences);
            oracle::assert_distances(&board, &expected, |tile| derived.distance(tile));
        }
    });
}

#[test]
fn a_fleeing_agent_slips_past_its_pursuer_instead_of_cowering() {
    let board = Board::from_fn(60, 3, |tile| tile.x > 5 && tile.y != 1);
    let pursuer = field_to(&board, Movement::four_way(), &[at(3, 1)]);
    let mut flee = Field::default();
    flee.update_with(&board, Influences::default().fleeing(&pursuer, -1.2));
    assert_eq!(flee.route(&board, at(2, 2)).unwrap().end(), at(59, 1));
}

#[test]
fn keeping_away_reaches_the_stairs_by_the_long_side_of_a_ring() {
    let board = board("......... .#######. .#######. .#######. .........");
    let (start, threat, stairs) = (at(1, 0), at(4, 0), at(7, 0));
    let danger = field_to(&board, Movement::four_way(), &[threat]);
    let mut field = field_to(&board, Movement::four_way(), &[stairs]);
    assert!(field.route(&board, start).unwrap().tiles().contains(&threat));

    field.update_with(&board, Influences::default().keeping_away(&danger, 5, 20));
    let route = field.route(&board, start).unwrap();
    assert_eq!((route.end(), route.steps()), (stairs, 18));
}

#[test]
fn an_edit_far_from_a_short_threat_writes_only_its_own_tile_of_the_flee_field() {
    let mut board = Board::new(300, 300);
    let mut threat = field_to(&board, Movement::four_way(), &[at(20, 20)]).with_max_distance(12);
    let mut flee = Field::default();
    let mut update = |board: &Board| {
        threat.update(board);
        flee.update_with(board, Influences::default().fleeing(&threat, -1.2))
    };
    update(&board);
    board.set(at(200, 200), Terrain::WALL);
    assert!(matches!(update(&board), FieldUpdate::Repaired { writes: 1, .. }));
    assert_eq!(flee.distance(at(200, 200)), None);
    assert_eq!(flee.distance(at(201, 200)), flee.distance(at(20, 32)));
}
