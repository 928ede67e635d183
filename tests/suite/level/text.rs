//! The forms in which people have boards.

use bevy::prelude::*;
use bevy_gridflow::{
    level::{Legend, Level, LevelGoal, LevelReader, LevelStart},
    prelude::*,
};

use super::CELLAR;

/// Checks every pair of a file and its board, and reports all that differ.
#[track_caller]
fn assert_boards<'a>(cases: impl IntoIterator<Item = (impl AsRef<str>, &'a str)>) {
    let mut wrong = String::new();
    for (text, expected) in cases {
        let text = text.as_ref();
        let read =
            text.parse().map_or_else(|error| format!("{error}"), |board: Board| board.to_string());
        if read != expected {
            wrong += &format!("{text}\ngave\n{read}\n\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

/// The cellar with these cells for floor and wall. `@` in `row` and in `file` is their content.
fn cellar(
    cells: [&str; 2],
    between_cells: &str,
    row: &str,
    between_rows: &str,
    file: &str,
) -> String {
    let rows = CELLAR.lines().map(|line| {
        let line: Vec<_> = line.chars().map(|tile| cells[usize::from(tile == '#')]).collect();
        row.replace('@', &line.join(between_cells))
    });
    file.replace('@', &rows.collect::<Vec<_>>().join(between_rows))
}

const BITS: [&str; 2] = ["0", "1"];
const WORDS: [&str; 2] = ["false", "true"];
const DRAWN: [&str; 2] = [".", "#"];

#[test]
fn matrices_read_as_languages_print_them() {
    let files = [
        cellar(BITS, ", ", "[@]", ",\n       ", "array([@], dtype=uint8)"),
        cellar(BITS, " ", "[@]", "\n ", "[@]"),
        cellar(["0.", "1."], " ", "[@]", "\n ", "[@]"),
        cellar(["False", " True"], " ", "[@]", "\n ", "[@]"),
        cellar(
            BITS,
            ", ",
            "[@]",
            ",\n",
            "import numpy as np\n\ngrid = np.array([\n@\n])\nprint(grid)",
        ),
        cellar(BITS, ", ", "[@],  # a row", "\n", "# Bob's maze\nstart = (0, 0)\nmaze = [\n@\n]"),
        cellar(BITS, ", ", "[@]", ", ", "```json\n[@]\n```"),
        cellar(BITS, ", ", "(@)", ", ", "(@)"),
        cellar(
            BITS,
            ",",
            "[@], // row",
            "\n",
            "/* The cellar,\n 4 [rows] */\nexport const grid = [\n@\n];",
        ),
        cellar(BITS, ", ", "[@]", ",\n", "const grid: number[][] = [\n@\n];"),
        cellar(
            BITS,
            ", ",
            "{@}",
            ",\n",
            "#include <stdio.h>\nstatic const int grid[4][6] = {\n@\n};",
        ),
        cellar(BITS, ", ", "@", ",\n", "int grid[24] = {\n@\n};"),
        cellar(WORDS, ", ", "{@}", ",\n", "boolean[][] grid = new boolean[][] {\n@\n};"),
        cellar(BITS, ", ", "{@}", ",\n", "int[,] grid = {\n@\n};"),
        cellar(BITS, ", ", "{@}", ",\n", "grid := [][]int{\n@,\n}"),
        cellar(BITS, ", ", "[@]", ",\n", "const GRID: [[u8; 6]; 4] = [\n@,\n];"),
        cellar(WORDS, ", ", "vec![@]", ",\n", "let grid = vec![\n@,\n];"),
        cellar(BITS, ", ", "{@}, -- row", "\n", "-- the cellar\nlocal grid = {\n@\n}\nreturn grid"),
        cellar(BITS, ", ", "listOf(@)", ",\n", "val grid = listOf(\n@\n)"),
        cellar(BITS, " ", "@", "; ", "A = [@];"),
        cellar(BITS, ",\n    ", "  [\n    @\n  ]", ",\n", "[\n@\n]"),
        cellar(BITS, ",", "[@]", ",", r#"{"name": "cellar", "start": [0, 0], "grid": [@]}"#),
        cellar(BITS, ", ", "[@]", "\n", "Level 3 (easy)\n@"),
        cellar(BITS, ", ", "- [@]", "\n", "---\ngrid:\n@"),
        cellar(["f", "t"], ", ", "[@]", ",\n ", "[@]"),
        cellar(["'.'", "'#'"], ", ", "[@]", ",\n", "[@]"),
        cellar(DRAWN, ", ", "[@]", ",\n", "[@]"),
        cellar(DRAWN, "", "\"@\"", ",\n", "{\n\"name\": \"cellar\",\n\"rows\": [\n@\n]\n}"),
        cellar(DRAWN, "", "'@'", ",\n", "maze = [\n@,\n]"),
        cellar(DRAWN, "", "\"@\",", "\n", "@"),
        cellar(DRAWN, "", "@", "\n", "maze = \"\"\"\n@\n\"\"\""),
    ];
    assert_boards(files.map(|file| (file, CELLAR)));
}

#[test]
fn tables_read_as_spreadsheets_save_them() {
    let files = [
        cellar(["\"0\"", "\"1\""], ",", "@", "\n", "@"),
        cellar(BITS, " , ", " @ ,", "\n", "@"),
        cellar(BITS, ";", "@", "\n", "sep=;\n@"),
        cellar(BITS, ",", ",@,,", "\n", ",,,,,,,,\nThe cellar,,,,,,,,\n@\n,,,,,,,,"),
        cellar(BITS, ",", "@", "\n", "A,B,C,D,E,F\n@"),
        cellar(BITS, ",", "@", "\n", "c0,c1,c2,c3,c4,c5\n@"),
        cellar(BITS, ",", "@", "\n", "0,1,2,3,4,5\n@"),
        ",0,1,2,3,4,5\n0,0,0,1,0,0,0\n1,0,1,1,0,1,0\n2,0,0,0,0,1,0\n3,1,0,1,0,0,0".into(),
        cellar(BITS, " ", "@", "\n", "4 6\n@"),
        cellar(BITS, "\t", "\t@\t", "\n", "@"),
        cellar(BITS, "|", "@", "\n", "@"),
        cellar(
            BITS,
            " | ",
            "| @ |",
            "\n",
            "| a | b | c | d | e | f |\n|---|---|---|---|---|---|\n@",
        ),
        cellar(["0.000000e+00", "1.000000e+00"], " ", "@", "\n", "# saved by numpy\n@"),
        cellar(["FALSCH", "WAHR"], ";", "@", "\n", "@"),
        cellar(["False", "True"], " ", "@", "\n", "@"),
        cellar(["F", "T"], " ", "@", "\n", "@"),
        cellar(["f", "t"], "", "@", "\n", "@"),
        cellar(["", "#"], ",", "@", "\n", "@").replacen("#,,,", "#,,,S", 1),
    ];
    assert_boards(files.map(|file| (file, CELLAR)));
}

#[test]
fn what_lies_round_a_grid_changes_nothing() {
    let titles = [
        "Maze",
        "Test",
        "Stage 1",
        "Level1",
        "Map 1.",
        "# Level 1",
        "=== The cellar ===",
        "[Cellar]",
        "Cellar (6x4)",
        "Level (size: 6)",
        "Étage 2",
        "地下室",
        "6x4",
        "// 1",
        "Cellar\n======",
        "Cellar\nby Ann",
    ];
    assert_boards(titles.map(|title| (format!("{title}\n{CELLAR}"), CELLAR)));
    let files = [
        cellar(DRAWN, "", "\t@ \t", "\n", "\n \n@\n\n"),
        cellar(DRAWN, "", "@", "\n\n", "@"),
        cellar(DRAWN, "", "@", "\n// a remark\n", "@"),
        cellar(DRAWN, "", "@", "\n", "```text\n@\n```"),
        cellar(DRAWN, "", "@", "\n", "@\n\nDrawn by Ann"),
        cellar(["·", "█"], "", "@", "\n", "@"),
        cellar(DRAWN, "\u{a0}", "@", "\n", "@"),
    ];
    assert_boards(files.map(|file| (file, CELLAR)));
}

#[test]
fn overlaps_between_kinds_are_settled() {
    assert_boards([
        ("S1T\n191", "...\n.9.\n"),
        ("S1T\n090", ".#.\n.9.\n"),
        ("S 9 T\n1 1 1", ".9.\n...\n"),
        ("# # #\nS # T", "###\n.#.\n"),
        ("Level 3\n0 1\n0 0", ".#\n..\n"),
        ("tf\nFT", "#.\n.#\n"),
        ("t..\nF.T", "...\n...\n"),
        ("S,true\nfalse,T", ".#\n..\n"),
        ("true\nfalse", "#\n.\n"),
        ("[0, 1, 0]", ".#.\n"),
        ("[[0], [1]]", ".\n#\n"),
        ("1 2\n0 1", "#2\n.#\n"),
        ("1,2,3,4\n1,1,1,1", ".234\n....\n"),
        ("S|T\n.|.", ".#.\n.#.\n"),
        ("type octile\nwidth 4\nheight 2\nmap\n.GSW\n@OTt\n\n", "...~\n####\n"),
    ]);
}

#[test]
fn spaces_are_floor_where_nothing_else_is() {
    assert_boards([
        ("S T", "...\n"),
        ("3 3\n#S#\n# #\n#E#", "#.#\n#.#\n#.#\n"),
        ("  #####\n  #S 3#\n  #####", "#####\n#..3#\n#####\n"),
        ("+--+\n S |\n+  +\n|\n+--+", "####\n...#\n#..#\n#...\n####\n"),
        ("┌──┐\n│S E\n└──┘", "####\n#...\n####\n"),
        ("S #\n   \n# T", "..#\n...\n#..\n"),
        ("[\" S# \", \"  T \"]", "..#.\n....\n"),
    ]);
}

#[test]
fn starts_and_goals_come_in_reading_order() {
    let level = Level::parse("s.Tg\nEf.S").unwrap();
    let starts: Vec<_> = level.starts().iter().map(LevelStart::tile).collect();
    let goals: Vec<_> = level.goals().iter().map(LevelGoal::tile).collect();
    assert_eq!(starts, [ivec2(0, 1), ivec2(3, 0)]);
    assert_eq!(goals, [ivec2(2, 1), ivec2(3, 1), ivec2(0, 0), ivec2(1, 0)]);
}

#[test]
fn printed_boards_and_routes_read_back() {
    let board = Board::from_rows(&[[Terrain::WATER, Terrain::rough(7), Terrain::WALL]]).unwrap();
    assert_eq!(board.to_string().parse(), Ok(board));
    assert_eq!("SXXX\n###E".parse::<Board>().unwrap().to_string(), "....\n###.\n");
    let board: Board = CELLAR.parse().unwrap();
    for movement in [Movement::four_way(), Movement::eight_way()] {
        let route = Pathfinder::new(movement).route(&board, ivec2(0, 3), ivec2(5, 1)).unwrap();
        assert_eq!(route.display(&board).to_string().parse().as_ref(), Ok(&board));
    }
}

#[test]
fn inverting_swaps_wall_and_floor_however_they_are_written() {
    let read = |text: &str| LevelReader::default().inverted().read(text.as_bytes()).unwrap();
    for text in ["0 1", "[false, true]", "ft", ".#"] {
        assert_eq!(read(text).board().to_string(), "#.\n", "{text}");
    }
}

#[test]
fn a_legend_overrides_symbols_and_separators() {
    const GRASS: Terrain = Terrain::new(2);
    let legend = Legend::default()
        .with_terrain('x', Terrain::WALL)
        .with_terrain(',', GRASS)
        .with_terrain(' ', Terrain::VOID)
        .with_start('@')
        .with_goal('S');
    let level = LevelReader::default().with_legend(legend).read(b"Meadow\n@,,X\n ,.S").unwrap();
    assert_eq!(level.board().to_string(), ".??#\n#?..\n");
    assert_eq!(level.board().terrain(ivec2(1, 0)), Some(GRASS));
    assert_eq!(level.starts(), [LevelStart::new(ivec2(0, 1))]);
    assert_eq!(level.goals(), [LevelGoal::new(ivec2(3, 0), Goal::default())]);
}
