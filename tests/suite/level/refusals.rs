//! Broken and ambiguous text is refused at the right place.

use bevy_gridflow::level::{Level, LevelError};

use super::assert_refused;

#[test]
fn a_stray_character_is_never_a_title() {
    assert_refused("S.?.\n...T", 1, 3, "\"?\" is not a tile");
    assert_refused("SqT\n...", 1, 2, "not a tile");
    assert_refused("Sq..\n....T", 1, 2, "not a tile");
    assert_refused("S.abc.\n.....T", 1, 3, "not a tile");
    assert_refused("##exit##\n#S    T#", 1, 4, "not a tile");
    assert_refused("ffqf\nftft", 1, 3, "not a tile");
    assert_refused("FALSE;FLASE;TRUE\nTRUE;TRUE;TRUE", 1, 7, "FLASE");
    assert_refused("[flase, true]\n[true, true]", 1, 2, "flase");
    assert_refused("0 1 0 # top\n0 0 0", 1, 9, "top");
    assert_refused("S.# // top\n..T", 1, 5, "not a tile");
    assert_refused("SxT\n...", 1, 2, "not a tile");
    assert_refused("WWWW\nS..T", 1, 1, "not a tile");
    assert_refused("S.(.\n...T", 1, 3, "not a tile");
    assert_refused("S..T\n.abc", 2, 2, "not a tile");
    assert_refused("Just some words", 1, 1, "not a tile");
}

#[test]
fn places_count_characters_of_the_original_file() {
    assert_refused("\u{feff}Cellar\r\n\r\n  █·█\r\n  █·?\r\n", 4, 5, "not a tile");
    assert_refused("0, 1\r0, \"x y\"", 2, 5, "\"x y\"");
    assert_refused("[[0, 1],\n [0, -1]]", 2, 6, "\"-1\"");
}

#[test]
fn the_odd_row_is_blamed() {
    assert_refused("S.\n...\n..T", 1, 3, "2 tiles, but the board is 3 wide");
    assert_refused("S..\n....\n..T", 2, 4, "4 tiles");
    assert_refused("#####\n#S #\n#  T#\n#####", 2, 5, "4 tiles");
    assert_refused("[[0, 1],\n [0]]", 2, 4, "1 tiles");
    assert_refused("0,1,0\n0,1,\n0,0,0", 2, 5, "2 tiles");
}

#[test]
fn what_could_mean_two_things_is_refused() {
    assert_refused("S00\n0 0\n00T", 2, 2, "space");
    assert_refused("#S-#\n#-E#", 1, 3, "floor or a wall");
    assert_refused("3\n#S#\n# #\n# #\n# E", 1, 1, "nor the board's size");
    assert_refused("17 17 17\n17 -1 17", 2, 4, "\"-1\" is not a tile");
    assert_refused("1 1 1\n1 0 1\n1", 3, 2, "1 tiles");
    assert_refused("0,1,0\n0,,0", 2, 3, "empty");
    assert_refused("1,,1\n1,1,1", 1, 3, "empty");
    assert_refused("[[0,,1], [0,0,0]]", 1, 5, "not a tile");
    assert_refused("S..\n\n..T\n...", 2, 1, "blank line");
    assert_refused("SXE\n...", 1, 2, "wall or part of a route");
    assert_refused("S.X\n#.E\nX..", 1, 3, "wall or part of a route");
    assert_refused("S f t\nf f E", 1, 1, "true and false");
    assert_refused(r#"{"width": 2, "cells": [0, 1, 0, 0]}"#, 1, 24, "each row");
    assert_refused("0,10\n0,0", 1, 3, "from 1 to 9");
    assert_refused("0,0.5\n0,0", 1, 3, "not a tile");
    assert_refused("a = [[0, 1]]\nb = [[1, 0]]", 2, 7, "second list");
    assert_refused("[[0, 1], 1, [1, 0]]", 1, 10, "no row");
    assert_refused("[[0 ... 1]\n [0 ... 1]]", 1, 5, "left out");
}

#[test]
fn brackets_must_pair() {
    assert_refused("[[0, 1],\n [1, 0]", 1, 1, "never closed");
    assert_refused("[[0, 1},\n [1, 0]]", 1, 7, "closes nothing");
    assert_refused("[".repeat(100_000), 1, 33, "nested");
}

#[test]
fn a_moving_ai_map_must_match_its_header() {
    let map = |rows| format!("type octile\nheight 2\nwidth 3\nmap\n{rows}");
    assert_refused(map("..."), 5, 4, "2 rows");
    assert_refused(map("...\n...\n..."), 7, 1, "2 rows");
    assert_refused(map("...\n.."), 6, 3, "2 tiles");
    assert_refused(map("...\n.#."), 6, 2, "'#'");
    assert_refused("type octile\nheight -2\nwidth 3\nmap", 2, 8, "not a number");
    assert_refused("type octile\nheight 1\nmap\n.", 3, 1, "width");
    assert_refused("type octile\nheight 99999999999999999999999", 2, 8, "8192");
}

#[test]
fn a_side_has_at_most_8192_tiles() {
    assert_eq!(Level::parse(&".".repeat(8192)).unwrap().board().width(), 8192);
    assert_eq!(Level::parse(&".\n".repeat(8192)).unwrap().board().height(), 8192);
    assert_refused(".".repeat(8193), 1, 8193, "8192");
    assert_refused(".\n".repeat(8193), 8193, 1, "8192");
    for huge in ["0,".repeat(50_000), "[0],".repeat(50_000), format!("S #{}T", "\n".repeat(50_000))]
    {
        assert!(Level::parse(&huge).unwrap_err().to_string().contains("8192"));
    }
}

#[test]
fn a_file_with_no_tiles_is_empty() {
    for text in ["", "\u{feff}", " \n\t\n", ";;;\n", "[]", "[[]]", "// nothing"] {
        assert_eq!(Level::parse(text), Err(LevelError::Empty), "{text:?}");
    }
}
