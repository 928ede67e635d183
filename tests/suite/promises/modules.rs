//! A program that uses the first release's names from outside the prelude. It must never be edited.

use bevy::prelude::*;
use bevy_gridflow::{
    board::Revision,
    field::{FieldUpdate, Influences},
    level::{Generator, Legend, LevelReader},
    prelude::*,
};

#[test]
fn influences() {
    let board = Board::new(7, 1);
    let mut wolf = Field::default();
    wolf.set_goals([ivec2(2, 0)]);
    wolf.update(&board);

    let mut sheep = Field::default();
    sheep.update_with(&board, Influences::default().fleeing(&wolf, -2.0));
    assert_eq!(sheep.display(&board).to_string(), "-4 -3 -4 -5 -6 -7 -8\n");

    let mut thief = Field::default();
    thief.set_goals([ivec2(6, 0)]);
    thief.update_with(&board, Influences::default().keeping_away(&wolf, 2, 10));
    assert_eq!(thief.display(&board).to_string(), "26 20 9 3 2 1 0\n");
}

#[test]
fn a_reader_with_options() -> Result {
    let inverted = LevelReader::default().inverted().read(b"[[1, 0], [1, 1]]")?;
    assert_eq!(inverted.board().to_string(), ".#\n..\n");

    let legend = Legend::default().with_terrain('w', Terrain::WATER).with_start('a').with_goal('z');
    let level = LevelReader::default().with_legend(legend).read(b"a.w\n#.z")?;
    assert_eq!(level.board().to_string(), "..~\n#..\n");
    assert_eq!([level.starts()[0].tile(), level.goals()[0].tile()], [ivec2(0, 1), ivec2(2, 0)]);
    Ok(())
}

#[test]
fn a_seed_gives_the_board_that_it_always_gave() -> Result {
    let generators = [
        Generator::random_walls(0.3),
        Generator::maze().with_loops(0.3),
        Generator::caves(),
        Generator::rooms(),
    ];
    let mut boards = Vec::new();
    for generator in generators {
        boards.push(generator.with_seed(7).generate(41, 21)?.to_string());
    }
    let pinned = include_str!("../../fixtures/promises/generated.txt");
    assert!(boards.join("\n").lines().eq(pinned.lines()));
    Ok(())
}

#[test]
fn revisions() {
    let (mut board, mut field) = (Board::new(40, 1), Field::default());
    field.set_goals([IVec2::ZERO]);
    assert_eq!(field.update(&board), FieldUpdate::Flooded);
    assert!(board.changes_since(Revision::default()).is_none());
    assert!(field.changes_since(Revision::default()).is_none());

    let (board_then, field_then) = (board.revision(), field.revision());
    assert_eq!(field.update(&board), FieldUpdate::Unchanged);
    board.set(ivec2(38, 0), Terrain::WALL);
    assert!(matches!(field.update(&board), FieldUpdate::Repaired { .. }));
    assert_ne!(board.revision(), board_then);
    assert_eq!(board.changes_since(board_then).map(Vec::from_iter), Some(vec![ivec2(38, 0)]));
    let changed = field.changes_since(field_then).map(Vec::from_iter).unwrap_or_default();
    assert!(changed.contains(&ivec2(38, 0)) && changed.contains(&ivec2(39, 0)));
    assert!(board.clone().changes_since(board_then).is_none());
}
