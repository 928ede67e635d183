//! Rooms, against labels that are worked out from nothing after each edit.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use bevy_gridflow::{
    field::{Room, Rooms},
    prelude::*,
};

use crate::support::{
    at,
    game::Game,
    geometry,
    oracle::{self, Rules},
    random::{DOOR, cases},
};

type Tiles = BTreeSet<[i32; 2]>;

/// The tiles of each room, and the rooms that it joins.
fn describe(rooms: &Rooms, board: &Board) -> BTreeMap<Room, (Tiles, Vec<Room>)> {
    let tiles =
        |room| board.tiles().filter(|&tile| rooms.at(tile) == Some(room)).map(Into::into).collect();
    rooms.iter().map(|room| (room, (tiles(room), rooms.neighbors(board, room)))).collect()
}

#[test]
fn rooms_equal_the_oracle_and_tell_what_changed() {
    let [mut joined, mut enclosed, mut changed] = [0; 3];
    cases(120, |dice| {
        dice.leave_out_breakables();
        let mut board = dice.board(11);
        let movement = dice.movement();
        let mut rooms = Rooms::new(movement.clone()).parted_by(DOOR);
        let through =
            movement.with_neighborhood(Neighborhood::Four).with_size(1).with_cost(DOOR, 1);
        let inside = through.clone().with_impassable(DOOR).with_links(false);
        let mut before = BTreeMap::new();

        for _ in 0..8 {
            (0..dice.u32(..4)).for_each(|_| dice.edit(&mut board));
            let revision = rooms.revision();
            rooms.update(&board);
            let now = describe(&rooms, &board);

            let [inside, through] =
                [&inside, &through].map(|movement| Rules { board: &board, movement });
            let steps = |rules: Rules, from, to| {
                rules.cost(from).is_some() && rules.steps(from).iter().any(|step| step.0 == to)
            };
            assert!(
                board.tiles().all(|tile| rooms.at(tile).is_some() == inside.cost(tile).is_some())
            );
            for (&room, (tiles, neighbors)) in &now {
                let first = IVec2::from(*tiles.first().unwrap());
                let both_ways = |tile| {
                    inside
                        .steps(tile)
                        .into_iter()
                        .filter(|step| steps(inside, step.0, tile))
                        .collect()
                };
                let expected: Tiles = oracle::dijkstra(vec![(first, 0)], both_ways)
                    .into_keys()
                    .map(Into::into)
                    .collect();
                assert_eq!(
                    (tiles, rooms.size(room) as usize),
                    (&expected, expected.len()),
                    "on\n{board}"
                );
                assert_eq!(
                    *tiles,
                    rooms.tiles_round(&board, first).into_iter().map(Into::into).collect()
                );

                let is_at_edge = |&tile: &[i32; 2]| {
                    geometry::sharing_a_side(board.shape(), tile.into())
                        .any(|next| !board.contains(next))
                };
                let is_on_rim = |&tile: &[i32; 2]| {
                    geometry::block(tile.into(), 1).any(|next| !board.contains(next))
                };
                assert_eq!(rooms.is_enclosed(room), !tiles.iter().any(is_on_rim));
                assert!(!rooms.is_enclosed(room) || !tiles.iter().any(is_at_edge));

                let onward = |tile| {
                    let goes_on = rooms.at(tile).is_none_or(|other| other == room);
                    let ends = board.links().flat_map(|link| [link.start(), link.end()]);
                    let near = geometry::block(tile, 1).chain(ends).filter(|_| goes_on);
                    near.filter(|&next| steps(through, tile, next) || steps(through, next, tile))
                        .map(|next| (next, 1))
                        .collect()
                };
                let mut expected: BTreeSet<_> = oracle::dijkstra(vec![(first, 0)], onward)
                    .into_keys()
                    .filter_map(|tile| rooms.at(tile))
                    .collect();
                expected.remove(&room);
                assert_eq!(*neighbors, Vec::from_iter(expected), "from {first} on\n{board}");

                joined += neighbors.len();
                enclosed += usize::from(rooms.is_enclosed(room));
            }

            if let Some(told) = rooms.changes_since(revision) {
                let told: BTreeSet<_> = told.collect();
                for room in before.keys().chain(now.keys()) {
                    let tiles = |rooms: &BTreeMap<Room, (Tiles, _)>| {
                        rooms.get(room).map(|(tiles, _)| tiles.clone())
                    };
                    let is_changed = tiles(&before) != tiles(&now);
                    changed += usize::from(is_changed);
                    assert!(!is_changed || told.contains(room));
                }
            }
            before = now;
        }
    });
    assert!(joined > 100 && enclosed > 50 && changed > 200, "{joined}, {enclosed}, {changed}");
}

#[test]
fn the_plugin_keeps_rooms_current_and_an_edit_names_only_those_that_it_touches() {
    let mut game = Game::new(Board::from_fn(41, 41, |tile| tile.x % 4 == 0 || tile.y % 4 == 0));
    game.insert_resource(Rooms::default().parted_by(DOOR));
    game.update();
    let revision = game.world().resource::<Rooms>().revision();

    game.spawn((Obstacle::default().with_terrain(DOOR), Tile::new(4, 2)));
    game.update();
    let rooms = game.world().resource::<Rooms>();
    let [left, right] = [at(2, 2), at(6, 2)].map(|tile| rooms.at(tile).unwrap());
    assert_eq!(rooms.iter().count(), 100);
    assert_eq!(rooms.neighbors(game.board(), left), [right]);
    assert_eq!(BTreeSet::from_iter(rooms.changes_since(revision).unwrap()), [left, right].into());
}

#[test]
fn a_terrace_in_the_void_is_enclosed_only_once_it_has_walls() {
    let mut board = Board::from_fn(5, 5, |_| Terrain::VOID);
    let mut rooms = Rooms::default();
    let middle = IVec2::splat(2);
    let mut is_enclosed = |board: &Board| {
        rooms.update(board);
        rooms.is_enclosed(rooms.at(middle).unwrap())
    };
    board.set(middle, Terrain::FLOOR);
    assert!(!is_enclosed(&board));
    board.fill_with(IRect::new(1, 1, 3, 3), |tile| tile != middle);
    assert!(is_enclosed(&board));
    board.set(IVec2::new(1, 2), Terrain::VOID);
    assert!(!is_enclosed(&board));
}
