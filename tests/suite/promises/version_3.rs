//! NEVER EDIT this test or its file. If it fails, levels that people saved no longer mean what
//! they did: fix the reader.

use bevy_gridflow::{field::Reach, prelude::*};

const FILE: &str = include_str!("../../fixtures/promises/version_3.level.ron");

#[test]
fn a_version_3_level_keeps_its_meaning() {
    let level = Level::parse(FILE).unwrap();
    let reaches: Vec<_> = level.goals().iter().map(|goal| goal.goal().reach()).collect();
    assert_eq!(reaches, [Reach::steps(3), Reach::straight(6.5).in_sight(), Reach::steps(1)]);
    assert_eq!(Level::parse(&level.to_ron().unwrap()).unwrap(), level);
}

#[test]
fn a_level_with_storeys_keeps_its_meaning() {
    let level = Level::parse(include_str!("../../fixtures/promises/storeys.level.ron")).unwrap();
    let route = level.board().route(level.starts()[0].tile(), level.goals()[0].tile()).unwrap();
    assert_eq!(level.board().storeys(), -1..1);
    assert_eq!(route.to_string(), "(1, 0, -1) → (2, 0, -1) → (2, 0) → (2, 1)");
    assert_eq!(Level::parse(&level.to_ron().unwrap()).unwrap(), level);
}
