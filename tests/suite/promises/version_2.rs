//! NEVER EDIT this test or its file. If it fails, levels that people saved no longer mean what
//! they did: fix the reader.

use bevy::prelude::*;
use bevy_gridflow::{
    board::{Fence, Stagger},
    level::{Level, LevelField, LevelObstacle, LevelStart},
    prelude::*,
};

const FILE: &str = include_str!("../../fixtures/promises/version_2.level.ron");

#[test]
fn a_version_2_level_keeps_its_meaning() {
    let door = Terrain::new(2);
    let mut board = Board::from_fn(3, 3, |tile| tile == ivec2(2, 2)).with_origin(ivec2(-1, 5));
    for fence in [
        Fence::two_way(ivec2(-1, 5), ivec2(0, 5)),
        Fence::closing(ivec2(0, 6), ivec2(0, 5)),
        Fence::two_way(ivec2(0, 6), ivec2(1, 6)).with_terrain(door),
        Fence::closing(ivec2(0, 7), ivec2(0, 6)).with_terrain(Terrain::new(9)),
    ] {
        board.add_fence(fence).unwrap();
    }
    let main = Movement::eight_way().with_breakable(door, 12).with_breakable(Terrain::WALL, 40);
    let start = |x, speed| LevelStart::new(ivec2(x, 5)).with_speed(Some(speed));
    let gate = Obstacle::new(1, 2).with_terrain(door).only_on_passable();
    let expected = Level::new(board)
        .with_terrains(Terrains::default().with(door, "door", Color::srgb_u8(0x80, 0x40, 0x20)))
        .with_field(LevelField::new(None, main))
        .with_field(LevelField::new(Some("carts".into()), Movement::four_way().with_size(2)))
        .with_start(start(-1, AgentSpeed::new(3.2)))
        .with_start(start(0, AgentSpeed::new(1.5).with_base_cost(2)).with_arrive_after_glide(true))
        .with_start(start(1, AgentSpeed::new(0.25).ignoring_terrain()))
        .with_obstacle(LevelObstacle::new(ivec2(1, 6), Obstacle::default()))
        .with_obstacle(LevelObstacle::new(ivec2(-1, 6), gate).with_name(Some("gate".into())));
    assert_eq!(Level::parse(FILE), Ok(expected));
}

#[test]
fn shapes_keep_their_meaning() {
    let staggers = [
        ("OddRows", Stagger::OddRows),
        ("EvenRows", Stagger::EvenRows),
        ("OddColumns", Stagger::OddColumns),
        ("EvenColumns", Stagger::EvenColumns),
    ];
    for (lines, stagger) in staggers {
        for (name, shape) in [
            ("Hexagons", BoardShape::Hexagons(stagger)),
            ("Diamonds", BoardShape::Diamonds(stagger)),
        ] {
            let file = format!(
                "(version: 2, origin: (1, 1), shape: {name}({lines}), legend: [], rows: [])"
            );
            assert_eq!(Level::parse(&file).unwrap().board().shape(), shape);
        }
    }
}
