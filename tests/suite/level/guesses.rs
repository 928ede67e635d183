//! A text is read without a word where it has one sensible reading, and with a note where it has more.

use bevy::prelude::*;
use bevy_gridflow::{
    level::{Legend, LevelFile, LevelNote, LevelReader, Meaning},
    prelude::*,
};

use super::{assert_refused, notes, rows};

fn read(legend: Legend, text: &str) -> Level {
    LevelReader::default().with_legend(legend).read(text.as_bytes()).unwrap()
}

#[test]
fn a_plain_file_has_no_notes() {
    for text in [
        "S.#\n..T",
        "S9T\n...",
        "0 1\n0 0",
        "+-+\n|S \n+-+",
        "Maze\nS..\n..T",
        "2\nS #\n# T",
        "A,B\n0,1",
        "2 3\n010\n000",
    ] {
        assert_eq!(notes(&Level::parse(text).unwrap()), "", "{text}");
    }
}

#[test]
fn each_guess_names_its_cell_and_a_legend_settles_it() {
    for (text, board, cells) in [
        ("0,1,2\n0,0,0", ".#2 ...", &["2"][..]),
        ("#1.2#\n#...#", "#..2# #...#", &["1", "2"]),
        ("#2.3#\n#...#", "#2.3# #...#", &["2", "3"]),
        ("2,2,3\n3,2,2", "223 322", &["2", "3"]),
        ("#0.1#\n#...#", "#..## #...#", &["1"]),
        ("##+##\n#S.T#", "##### #...#", &["+"]),
        ("S.-\n..T", "..# ...", &["-"]),
        ("#####\n#. .#\n#####", "##### #...# #####", &[" "]),
        ("S.E\n.F.", "... ...", &["F"]),
        ("TTTTT\nT.S.T\nTTTTT", "..... ..... .....", &["T"]),
    ] {
        let level = Level::parse(text).unwrap();
        assert_eq!(rows(&level), board);
        assert_eq!(
            level.notes().iter().filter_map(LevelNote::cell).collect::<Vec<_>>(),
            cells,
            "{text}"
        );
        let legend = cells
            .iter()
            .fold(Legend::default(), |all, &cell| all.with(cell, Meaning::Terrain(Terrain::WATER)));
        let settled = read(legend, text);
        assert_eq!(notes(&settled), "", "{text}");
        assert!(rows(&settled).contains('~'), "{text}");
    }
}

#[test]
fn lines_that_are_left_out_on_a_guess_are_told_of() {
    for (text, words) in [
        (
            "Maze\n....\nS..T",
            "line 1, column 1: \"M\" is not a tile, so its line was taken for a title",
        ),
        ("0,1,2,3\n0,0,1,0\n0,1,1,0", "labels"),
        ("3 4\n0 0\n0 1 0 0\n0 1 0 0\n0 0 0 0", "line 2, column 1: the numbers after"),
    ] {
        let told = notes(&Level::parse(text).unwrap());
        assert!(told.contains(words), "{told}");
    }
}

#[test]
fn a_first_row_of_the_files_own_symbols_is_no_title() {
    for row in ["WWDW", "@ooo", "oxox", "bcdk"] {
        assert_refused(format!("{row}\n....\nS..T"), 1, 1, "is not a tile");
    }
}

#[test]
fn a_legend_that_leaves_no_wall_is_told_of() {
    let level = read(Legend::default().with(1, Meaning::Terrain(Terrain::FLOOR)), "1,0\n1,1");
    assert_eq!(level.notes()[0].cell(), Some("0"));
}

#[test]
fn a_legend_takes_cells_of_any_length() {
    let legend = Legend::default()
        .with(17, Meaning::Terrain(Terrain::WALL))
        .with(-1, Meaning::Terrain(Terrain::FLOOR))
        .with("tree", Meaning::Terrain(Terrain::WALL))
        .with("grass", Meaning::Terrain(Terrain::FLOOR))
        .with("hero", Meaning::Start)
        .with("box", Meaning::Obstacle(Terrain::WALL));
    for text in [
        "17,-1,hero\n-1,17,box",
        "17 -1 hero\n-1 17 box",
        "[[17.0, -1, 'hero'], [-1, 17, 'box']]",
        "Tree;grass;hero\ngrass;TREE;box",
        "tree  grass hero\ngrass tree  box",
    ] {
        let level = read(legend.clone(), text);
        assert_eq!(rows(&level), "#.. .#.", "{text}");
        assert!(notes(&level).lines().all(|note| note.contains("matches the legend's")), "{text}");
        assert_eq!(
            (level.starts()[0].tile(), level.obstacles()[0].tile()),
            (ivec2(2, 1), ivec2(2, 0))
        );
    }
}

#[test]
fn a_legend_that_confirms_zero_leaves_one_a_wall() {
    assert_eq!(
        rows(&read(Legend::default().with(0, Meaning::Terrain(Terrain::FLOOR)), "0 1")),
        ".#"
    );
    assert_eq!(
        rows(&read(Legend::default().with(0, Meaning::Terrain(Terrain::WALL)), "0 1")),
        "#."
    );
}

#[test]
fn settings_that_a_file_cannot_take_are_told_of() {
    let reader = LevelReader::default().with_layer("Walls").with_level("Attic");
    assert_eq!(reader.read(b"S.T").unwrap().notes().len(), 2);
    let legend = Legend::default().with("##", Meaning::Terrain(Terrain::WATER));
    assert!(notes(&read(legend.clone(), "##..\n..##")).contains("a character at a time"));
    assert!(
        notes(&read(legend, "type octile\nheight 1\nwidth 1\nmap\n."))
            .contains("legend was not used")
    );
}

#[test]
fn the_contents_of_a_refused_text_are_listed() {
    let file = LevelFile::new("S.orc\n..#.o");
    assert!(LevelReader::default().read_file(&file).unwrap_err().needs_legend());
    let contents = LevelReader::default().contents(&file).unwrap();
    let items = contents.items().iter().map(|item| (item.label(), item.count(), item.meaning()));
    let [floor, wall] =
        [Terrain::FLOOR, Terrain::WALL].map(|terrain| Some(Meaning::Terrain(terrain)));
    assert_eq!(
        items.collect::<Vec<_>>(),
        [
            ("S", 1, Some(Meaning::Start)),
            (".", 4, floor),
            ("o", 2, None),
            ("r", 1, None),
            ("c", 1, None),
            ("#", 1, wall)
        ]
    );
}

#[test]
fn a_legend_takes_whatever_converts_to_a_symbol_in_any_order() {
    let one = Legend::default().with_start(b'@'.into()).with_goal(">".parse().unwrap());
    assert_eq!(one, Legend::default().with_goal('>').with_start('@'));
    assert_ne!(one, Legend::default().with_goal('@').with_start('>'));
}
