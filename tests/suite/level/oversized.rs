//! Refusing a file takes work, and gives a message, that do not grow with the file. An error's place
//! shows how far the reader went.

use bevy::prelude::*;
use bevy_gridflow::{level::LevelField, prelude::*};

use super::assert_refused;

const MOST_LINES: usize = 65_536;
const MAP: &str = "type octile\nheight 1\nwidth 1\n";
const NATIVE: &str = "(version: 1, legend: [], rows: [],";

#[test]
fn lines_without_tiles_are_read_only_up_to_the_limit() {
    let map_with_row = format!("{MAP}map\n.\n");
    for head in ["", "S.T\n", MAP, &map_with_row] {
        for line in ["\n", "\r", "\r\n", " \t\n"] {
            for count in [100_000, 1_000_000] {
                assert_refused(head.to_owned() + &line.repeat(count), MOST_LINES + 1, 1, "lines");
            }
        }
    }
    for line in [",,\n", "// remark\n"] {
        assert_refused(line.repeat(100_000), MOST_LINES + 1, 1, "65536 lines");
    }
    assert_refused(format!("[0 1{}1 0]", "\n".repeat(100_000)), MOST_LINES + 1, 1, "lines");
    assert!(Level::parse(&("\n".repeat(MOST_LINES - 1) + "S.T\n")).is_ok());
}

#[test]
fn a_list_of_lists_may_have_a_cell_to_a_line() {
    let row = format!("[\n{}],\n", "0,\n".repeat(300));
    let level = Level::parse(&format!("[\n{}]", row.repeat(300))).unwrap();
    assert_eq!(level.board().size(), UVec2::splat(300));
}

#[test]
fn fields_are_read_only_up_to_the_limit() {
    let field = |name| LevelField::new(name, Movement::default());
    let names = (0..Level::MAX_FIELDS).map(|index| Some(format!("f{index}"))).chain([None]);
    let full = names.map(field).fold(Level::new(Board::new(1, 1)), Level::with_field);
    assert_eq!(Level::parse(&full.to_ron().unwrap()), Ok(full));

    for count in [10_000, 100_000] {
        // The list is never closed, which only a reader that got to its end would report.
        let text = format!("{NATIVE} fields: [{}", "(), ".repeat(count));
        let message = Level::parse(&text).unwrap_err().to_string();
        assert!(message.contains("the limit of this list is 257"), "{message}");
    }
}

#[test]
fn obstacles_are_read_only_up_to_their_total_area() {
    let obstacles = "(tile: (0, 0), size: (8192, 8192)),\n".repeat(1000);
    let file = format!("{NATIVE} obstacles: [\n{obstacles}])");
    assert_refused(&file, 2, 1, "needs `version: 2`");
    assert_refused(file.replace("version: 1", "version: 2"), 4, 1, "tiles in all");
}

#[test]
fn a_message_repeats_little_of_the_file() {
    let long = "k".repeat(100_000);
    for (entry, ending) in [
        (format!("{long}: 1"), "`starts` instead"),
        (format!("fields: [(neighborhood: {long})]"), "`EightEqual` instead"),
        (format!("goals: [{long}(tile: (0, 0))]"), "`"),
    ] {
        let message = Level::parse(&format!("{NATIVE} {entry})")).unwrap_err().to_string();
        assert!(message.len() < 300 && message.ends_with(ending), "{message:.400}");
    }

    let name = |terrains: Terrains, id: Terrain| terrains.with(id, format!("{id:?}"), Color::BLACK);
    let mut full = (2..240).map(Terrain::new).fold(Terrains::default(), name);
    let terrains = Terrains::default().with(Terrain::new(2), long, Color::BLACK);
    let error = Level::new(Board::new(1, 1)).with_terrains(terrains).adapted_to(&mut full);
    assert!(error.unwrap_err().to_string().len() < 300);
}
