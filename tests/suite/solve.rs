//! The `solve` example, run in this process.

#[path = "../../examples/solve/command.rs"]
mod command;

use std::{error::Error, fs, path::Path};

use clap::Parser;

const SMALL: &str = "S.#.\n....\n#.#T\n";
const MAP: &str = "type octile\nheight 3\nwidth 4\nmap\n..@.\n..@@\n....\n";

/// What it prints for `file`, or `error: ` and the cause. `SCEN` in `options` is a file of `scen`.
pub fn solve_with(file: impl AsRef<[u8]>, scen: &str, options: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let [level_path, scen_path] = ["level", "scen"].map(|name| folder.path().join(name));
    fs::write(&level_path, file).unwrap();
    fs::write(&scen_path, scen).unwrap();
    solve_file(&level_path, &options.replace("SCEN", &format!("'{}'", scen_path.display()))).printed
}

pub struct Solved {
    /// The results, or `error: ` and the cause.
    pub printed: String,
    pub notes: String,
}

/// Single quotes in `options` hold words together.
pub fn solve_file(path: &Path, options: &str) -> Solved {
    let mut notes = Vec::new();
    let mut run =
        || -> Result<String, Box<dyn Error>> {
            let parts = options.split('\'').zip([false, true].into_iter().cycle());
            let words = parts.flat_map(|(part, is_quoted)| {
                if is_quoted { vec![part] } else { part.split_whitespace().collect() }
            });
            let arguments = [Path::new("solve"), path].into_iter().chain(words.map(Path::new));
            let mut out = Vec::new();
            command::run(&command::Options::try_parse_from(arguments)?, &mut out, &mut notes)?;
            Ok(String::from_utf8(out)?)
        };
    let printed = run().unwrap_or_else(|error| format!("error: {error}"));
    Solved { printed, notes: String::from_utf8(notes).unwrap() }
}

fn solve(file: impl AsRef<[u8]>, options: &str) -> String {
    solve_with(file, "", options)
}

#[track_caller]
fn assert_fails(printed: &str, cause: &str) {
    assert!(printed.starts_with("error: ") && printed.contains(cause), "{printed}\nlacks {cause}");
}

#[test]
fn a_crowd_prints_a_line_for_the_start_and_each_turn() {
    let scen = "version 1\n0 m 4 3 0 0 1 1 2\n0 m 4 3 3 2 2 2 1\n";
    let lines = |turns| solve_with(MAP, scen, &format!("--scen SCEN --crowd 2 --turns {turns}"));
    assert_eq!(lines(0), "0,0 2,3\n");
    assert_eq!(lines(9).lines().skip(2).collect::<Vec<_>>(), ["1,1 2,2"]);
}

#[test]
fn the_two_reference_boards() {
    assert_eq!(solve(SMALL, ""), "5\n");
    assert_eq!(solve(SMALL, "--to 0,0 --field"), "0 1 # 5\n1 2 3 4\n# 3 # 5\n");
    let matrix = "[[f, f, f, f],\n [t, t, f, t],\n [f, f, f, f],\n [f, f, f, f]]";
    assert_eq!(solve(matrix, "--from 3,0 --to 0,0"), "7\n");
}

#[test]
fn every_sample_gives_its_expected_result() {
    check_samples("tests/fixtures/inputs", 27);
}

#[test]
fn every_small_map_gives_its_expected_result() {
    check_samples("tests/fixtures/small_maps", 20);
}

fn check_samples(folder: &str, fewest: usize) {
    let folder = crate::support::in_repository(folder);
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    assert!(table.lines().count() > fewest);
    for row in table.lines().skip(1) {
        let [name, options, expected] = row.split('\t').collect::<Vec<_>>().try_into().unwrap();
        let Solved { printed, notes } = solve_file(&folder.join(name), options);
        match expected.split_once(": ") {
            Some(("error", cause)) => assert_fails(&printed, cause),
            Some((_, words)) => assert!((notes + &printed).contains(words), "{name}: {printed}"),
            None => assert_eq!(printed.trim_end().replace('\n', " "), expected, "{name}"),
        }
    }
}

/// Set `GRIDFLOW_EDITOR_MAPS` to a folder of public Tiled and LDtk maps, with an `expected.tsv` of
/// each one's options and the file of what they print.
#[test]
#[ignore = "needs maps that are not part of the project"]
fn public_editor_maps_give_their_expected_fields() {
    let folder = std::env::var_os("GRIDFLOW_EDITOR_MAPS").expect("GRIDFLOW_EDITOR_MAPS is set");
    let read = |name| fs::read_to_string(Path::new(&folder).join(name)).unwrap();
    let table = read("expected.tsv");
    assert!(table.lines().count() > 1);
    for row in table.lines().skip(1) {
        let [name, options, field] = row.split('\t').collect::<Vec<_>>().try_into().unwrap();
        assert_eq!(
            solve_file(&Path::new(&folder).join(name), options).printed,
            read(field),
            "{name}"
        );
    }
}

#[test]
fn a_map_is_solved_whatever_features_were_asked_for() {
    let keep = crate::support::in_repository("tests/fixtures/maps/keep.tmx");
    let solve = |options| solve_file(&keep, options).printed;
    assert_eq!(solve(""), "14\n");
    assert_eq!(solve("--layer Masonry --wall 3"), "6\n");
    assert_fails(&solve("--layer Roof"), r#""Ground", "Masonry""#);
}

#[test]
fn options_change_the_question() {
    assert_eq!(solve(SMALL, "--moves 8"), "4.414\n");
    assert_eq!(solve(SMALL, "--from 0,2 --from 1,3"), "unreachable\n1\n");
    assert_eq!(solve("1 0 1\n1 1 1", "--invert --from 0,0 --to 0,2"), "4\n");
    assert_eq!(solve("T#.", "--field"), "0 # .\n");
    assert_eq!(solve("S#T#S\n...##", "--path"), "S#E#.\nXXX##\n\nunreachable\n");
}

#[test]
fn a_native_level_brings_its_links_costs_biases_and_fields() {
    let level = r#"(
        version: 1,
        legend: [(symbol: '.', name: "floor"), (symbol: '~', name: "water"), (symbol: '#', name: "wall")],
        rows: [".~.#.", "...#."],
        links: [(from: (2, 0), to: (4, 0), cost: 2)],
        fields: [(neighborhood: EightEqual, costs: [("water", 1)])],
        goals: [(tile: (4, 0), bias: 10), (tile: (2, 1), field: "dry")],
        starts: [(tile: (0, 0), field: "dry"), (tile: (0, 1))],
    )"#;
    assert_eq!(solve(level, ""), "14\n3\n");
    assert_eq!(solve(level, "--moves 4"), "15\n3\n");
    assert_eq!(solve(level, "--from 0,0 --to 0,2"), "2\n");
}

#[test]
fn bad_options_name_their_cause() {
    assert_fails(&solve(SMALL, "--from 3,0"), "3 rows and 4 columns");
    assert_fails(&solve(SMALL, "--to -1,0"), "counted from 0");
    assert_fails(&solve(SMALL, "--moves 6"), "--moves");
    assert_fails(&solve(SMALL, "--field --path"), "cannot be used with");
    assert_fails(&solve(SMALL, "--crowd 2 --turns 5"), "--scen");
    assert_fails(&solve(SMALL, "--wall x --floor x"), "two of --wall");
    assert_fails(&solve("..T", ""), "no start");
    assert_fails(&solve("S..", ""), "no goal");
}

#[test]
fn a_scenario_prints_a_line_per_problem() {
    let scen = "version 1.0\r\n0\tmy map\t4\t3\t0\t0\t3\t2\t4.41\r\n\r\n0 a 4 3 0 0 3 0 0";
    assert_eq!(solve_with(MAP, scen, "--scen SCEN"), "5\nunreachable\n");
    assert_eq!(solve_with(MAP, scen, "--scen SCEN --moves 8"), "4.414\nunreachable\n");
    assert_fails(&solve_with(MAP, scen, "--scen SCEN --crowd 3 --turns 9"), "it has 2");
    assert_fails(&solve_with(MAP, scen, "--scen SCEN --crowd 1"), "--turns");
}

#[test]
fn a_bad_scenario_is_refused_where_it_is_bad() {
    for (scen, cause) in [
        ("", "empty"),
        ("version 2", "line 1, column 1: only version 1"),
        ("version 1\n0 a 4 3 0 0 3", "line 2, column 1: expected nine"),
        ("version 1\n0 a 4 3 0 0 4 0 1", "line 2, column 13: x 4, y 0 is off the board"),
        ("version 1\n0 a 4 3 0 -1 3 0 1", "line 2, column 11: expected a whole number"),
        ("version 1\n0 a 8 8 0 0 1 1 2", "line 2, column 5: this is for a map of 8×8"),
    ] {
        assert_fails(&solve_with(MAP, scen, "--scen SCEN"), cause);
    }
}

#[test]
fn a_large_agent_goes_by_its_bottom_left_tile() {
    let yard = "....#\n....#\nS#...\n...T.\n";
    assert_eq!(solve(yard, "--size 2"), "unreachable\n");
    assert_eq!(solve(yard, "--size 2 --from 1,0"), "4\n");
    assert_eq!(solve(yard, "--size 2 --field"), "# # # # #\n4 3 2 # #\n# # 1 # #\n# # 0 0 #\n");
    assert_fails(&solve(yard, "--size 17"), "1..=16");
    let hexagons = r#"(version: 2, shape: Hexagons(OddRows), legend: [(symbol: '.', name: "floor")], rows: [".."])"#;
    assert_fails(&solve(hexagons, "--size 2 --to 0,0 --field"), "squares");

    let crowd = "--size 2 --scen SCEN --crowd 1 --turns 9";
    assert_eq!(solve_with("....\n....", "0 m 4 2 0 1 3 0 2\n", crowd), "1,0\n1,1\n1,2\n");
}
