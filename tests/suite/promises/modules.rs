//! A program that follows the first release's docs, with names from outside the prelude.

use bevy::prelude::*;
use bevy_gridflow::{
    level::{Generator, Legend, LevelReader},
    prelude::*,
};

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
