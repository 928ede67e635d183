//! The native format round-trips, and refuses what it cannot keep.

use bevy::prelude::*;
use bevy_gridflow::{
    board::{Fence, Stagger},
    level::{Level, LevelError, LevelField, LevelGoal, LevelObstacle, LevelStart},
    prelude::*,
};
use fastrand::Rng;
use proptest::prelude::*;

use super::{assert_refused, seeded};
use crate::support::geometry::STAGGERS;

const NAMES: [&str; 9] =
    ["mud", "moss", "wall", "floor", "water", "", "7", "a \"b\"\\\r\n", "沼 \0"];

fn any_name(rng: &mut Rng) -> String {
    NAMES[rng.usize(..NAMES.len())].into()
}

fn any_terrain(rng: &mut Rng) -> Terrain {
    Terrain::new([rng.u8(..4), rng.u8(248..), rng.u8(..)][rng.usize(..3)])
}

fn any_color(rng: &mut Rng) -> Color {
    let color = Color::srgba_u8(rng.u8(..), rng.u8(..), rng.u8(..), rng.u8(254..));
    let others = [Hsla::from(color).into(), Oklcha::from(color).into(), color.to_linear().into()];
    [[color, Color::srgb(rng.f32(), 2.5, 1e-9), Color::NONE], others][rng.usize(..2)]
        [rng.usize(..3)]
}

fn any_field(rng: &mut Rng, shape: BoardShape) -> LevelField {
    let mut movement = Movement::default()
        .with_neighborhood(
            [Neighborhood::Four, Neighborhood::Eight, Neighborhood::EightEqual][rng.usize(..3)],
        )
        .with_corner_rule(
            [CornerRule::NeverCut, CornerRule::CutPastOne, CornerRule::AlwaysCut][rng.usize(..3)],
        )
        .with_links(rng.bool());
    for _ in 0..rng.u8(..4) {
        movement =
            movement.with_cost(any_terrain(rng), rng.u8(..)).with_impassable(any_terrain(rng));
    }
    if rng.u8(..4) == 0 {
        let size = if shape == BoardShape::Squares { rng.u32(..20) } else { 1 };
        movement = movement.with_breakable(any_terrain(rng), rng.u8(..)).with_size(size);
    }
    LevelField::new(rng.bool().then(|| any_name(rng)), movement)
        .with_max_distance(rng.bool().then(|| rng.u32(..)))
}

fn any_level(rng: &mut Rng) -> Level {
    let origin = ivec2(rng.i32(..), rng.i32(-2..2));
    let mut board =
        Board::from_fn(rng.u32(..7), rng.u32(..7), |_| any_terrain(rng)).with_origin(origin);
    let stagger = STAGGERS[rng.usize(..4)];
    let shape = [BoardShape::Hexagons(stagger), BoardShape::Diamonds(stagger)]
        .get(rng.usize(..6))
        .copied()
        .unwrap_or_default();
    board = board.with_shape(shape);
    let tiles: Vec<_> = board.tiles().collect();
    for &from in tiles.iter().take(rng.usize(..2) * 9) {
        let fence = Fence::closing(from, shape.neighbors(from).nth(rng.usize(..4)).unwrap());
        board.add_fence(fence.with_two_way(rng.bool()).with_terrain(any_terrain(rng))).ok();
    }
    for _ in 0..rng.u8(..12) {
        if let (Some(&from), Some(&to)) = (rng.choice(&tiles), rng.choice(&tiles)) {
            let new = if rng.bool() { Link::two_way } else { Link::one_way };
            assert_eq!(board.add_link(new(from, to).with_cost(rng.u8(..4))).is_ok(), from != to);
        }
    }
    let mut terrains = Terrains::default();
    for _ in 0..rng.u8(..8) {
        terrains.insert(any_terrain(rng), any_name(rng), any_color(rng));
    }
    let mut level = Level::new(board).with_terrains(terrains);
    for _ in 0..rng.u8(..4) {
        level = level.with_field(any_field(rng, shape));
        let Some(&tile) = rng.choice(&tiles) else { continue };
        let goal = Goal::default().with_bias(rng.i32(..));
        let goal = [Goal::default(), goal.adjacent(), goal.exclusive()][rng.usize(..3)];
        let speed =
            AgentSpeed::new(rng.f32() * 10_f32.powi(rng.i32(-3..5))).with_base_cost(rng.u8(..3));
        let start = LevelStart::new(tile)
            .with_speed([speed, speed.ignoring_terrain()].get(rng.usize(..6)).copied())
            .with_arrive_after_glide(rng.u8(..6) == 0)
            .with_solid(rng.bool())
            .with_period(rng.u16(..4))
            .with_despawn_on_arrival(rng.bool())
            .with_name(rng.bool().then(|| any_name(rng)))
            .with_field(rng.bool().then(|| any_name(rng)));
        level = level.with_start(start).with_goal(
            LevelGoal::new(tile, goal)
                .with_name(rng.bool().then(|| any_name(rng)))
                .with_field(rng.bool().then(|| any_name(rng))),
        );
    }
    level
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_level_round_trips(seed: u64) {
        let level = any_level(&mut Rng::with_seed(seed));
        let text = level.to_ron()?;
        prop_assert_eq!(Level::parse(&text)?, level, "{}", text);
    }
}

fn every_terrain(width: u32, height: u32) -> Level {
    Level::new(Board::from_fn(width, height, |tile| Terrain::new(tile.x as u8)))
}

#[test]
fn all_256_terrains_round_trip_in_few_enough_bytes_for_the_largest_board() {
    let level = every_terrain(256, 1);
    let text = level.to_ron().unwrap();
    assert_eq!(Level::parse(&text).unwrap(), level);
    let row = text.lines().find(|line| line.trim().starts_with("\".#")).unwrap();
    assert!(!row.contains('\\'));
    let widest = row.chars().map(char::len_utf8).max().unwrap() as u64;
    assert!(widest * u64::from(Board::MAX_SIDE).pow(2) <= Level::MAX_FILE_SIZE / 2);
}

#[test]
#[ignore = "takes several seconds and half a gigabyte"]
fn the_largest_board_round_trips() {
    let level = every_terrain(Board::MAX_SIDE, Board::MAX_SIDE);
    assert_eq!(Level::parse(&level.to_ron().unwrap()).unwrap(), level);
}

#[test]
fn a_file_has_a_row_or_an_entry_to_a_line() {
    let expected = r##"(
    version: 1,
    size: (3, 2),
    legend: [
        (symbol: '.', name: "floor", color: "#262b3a"),
        (symbol: '#', name: "wall", color: "#0e1018"),
    ],
    rows: [
        "..#",
        "...",
    ],
    goals: [
        (tile: (2, 0)),
    ],
    starts: [
        (tile: (0, 1)),
    ],
)
"##;
    assert_eq!(Level::parse("S.#\n..T").unwrap().to_ron().unwrap(), expected);
}

#[test]
fn a_newer_version_is_named_whatever_else_it_holds() {
    let error = Level::parse("// New.\nLevel(version: 12, layers: <<").unwrap_err();
    assert!(matches!(error, LevelError::NewerVersion { version: 12, .. }));
    assert!(error.to_string().contains("version 12"));
}

#[test]
fn mistakes_are_refused_where_they_are() {
    let file = |legend: &str, rows: &str, rest: &str| {
        format!(
            "(version: 1, legend: [(symbol: '.', name: \"floor\"),\n{legend}], rows: [\"..\",\n{rows}],\n{rest})"
        )
    };
    assert_refused(file("", "\".?\"", ""), 3, 3, "'?' is not in the legend");
    assert_refused(file("", "\"...\"", ""), 3, 4, "3 tiles");
    assert_refused(
        file("(symbol: '.', name: \"mud\")", "", ""),
        2,
        1,
        "'.' is in the legend twice",
    );
    assert_refused(file("(name: \"floor\", id: 4)", "", ""), 2, 1, "twice");
    assert_refused(file("(name: \"mud\", id: 0)", "", ""), 2, 1, "id 0");
    assert_refused(file("(symbol: 'm')", "", ""), 2, 1, "a name or an id");
    assert_refused(file("(name: \"mud\", color: \"red\")", "", ""), 2, 23, "not a colour");
    for (rest, column, cause) in [
        ("weather: 3", 1, "weather"),
        ("starts: [(tile: (0, 0), speed: 2)]", 25, "speed"),
        ("size: (2, 2)", 7, "2 rows"),
        ("size: (9000, 1)", 7, "8192"),
        ("origin: (-2147483648, 0)", 9, "origin"),
        ("starts: [(tile: (0, 0)), (tile: (2, 0))]", 26, "off the board"),
        ("goals: [(tile: (0, -1))]", 9, "off the board"),
        ("links: [(from: (0, 0), to: (0, 0))]", 9, "itself"),
        ("links: [(from: (0, 0), to: (1, 0)), (from: (0, 0), to: (1, 0))]", 37, "already"),
        ("fields: [(), ()]", 14, "same name"),
        ("fields: [(costs: [(\"mud\", 2)])]", 10, "\"mud\" is not in the legend"),
        ("fields: [(costs: [(\"floor\", 2)], impassable: [0])]", 10, "twice"),
        ("fields: [(costs: [(\"void\", 2)])]", 10, "never passable"),
    ] {
        assert_refused(file("", "", rest), 4, column, cause);
    }
    assert_refused("(rows: [], version: 1)", 1, 2, "starts with its `version`");
    assert_refused("(version: 0)", 1, 11, "from 1");
    let too_tall = Level::parse(&file("", &"\"..\",".repeat(8192), ""));
    assert!(too_tall.unwrap_err().to_string().contains("8192"));
}

#[test]
fn a_start_off_the_board_is_not_written() {
    let level = Level::new(Board::new(2, 2)).with_start(LevelStart::new(ivec2(2, 0)));
    assert!(
        matches!(level.to_ron(), Err(LevelError::OffBoard { tile, .. }) if tile == ivec2(2, 0))
    );
}

#[test]
fn a_field_replaces_one_of_its_name() {
    let field = |movement| LevelField::new(Some("bats".into()), movement);
    let level = Level::new(Board::new(1, 1))
        .with_field(field(Movement::four_way()))
        .with_field(field(Movement::eight_way()));
    assert_eq!(level.fields(), [field(Movement::eight_way())]);
}

#[test]
fn too_many_fields_are_neither_written_nor_read() {
    let start = |index| LevelStart::new(IVec2::ZERO).with_field(Some(format!("f{index}")));
    let full =
        (0..Level::MAX_FIELDS).map(start).fold(Level::new(Board::new(1, 1)), Level::with_start);
    let text = full.to_ron().unwrap();
    assert_eq!(Level::parse(&text).as_ref(), Ok(&full));

    let text = text.replace("starts: [", r#"starts: [(tile: (0, 0), field: "more"),"#);
    let over = full.with_start(start(Level::MAX_FIELDS));
    for error in [over.to_ron().unwrap_err(), Level::parse(&text).unwrap_err()] {
        assert!(error.to_string().contains("at most 256 fields"), "{error}");
    }
}

#[test]
fn a_level_that_needs_nothing_new_is_written_as_version_1() {
    let version = |level: Level| level.to_ron().unwrap().lines().nth(1).unwrap().trim().to_owned();
    let (board, start) = (Board::new(2, 2), LevelStart::new(IVec2::ZERO));
    let mut fenced = board.clone();
    fenced.add_fence(Fence::two_way(IVec2::ZERO, IVec2::X)).unwrap();
    let plain = || Level::new(board.clone());
    assert_eq!(version(plain().with_start(start.clone())), "version: 1,");
    for level in [
        Level::new(fenced),
        Level::new(board.clone().with_shape(BoardShape::Diamonds(Stagger::OddRows))),
        plain().with_field(LevelField::new(None, Movement::four_way().with_size(2))),
        plain().with_field(LevelField::new(
            None,
            Movement::four_way().with_breakable(Terrain::WALL, 2),
        )),
        plain().with_start(start.clone().with_speed(Some(default()))),
        plain().with_start(start.with_arrive_after_glide(true)),
    ] {
        assert_eq!(version(level), "version: 2,");
    }
}

#[test]
fn what_version_2_adds_is_checked() {
    for (entry, cause) in [
        ("fences: [(from: (0, 0), to: (1, 1))]", "share no side"),
        ("fences: [(from: (0, 0), to: (1, 0)), (from: (1, 0), to: (0, 0))]", "an earlier fence"),
        (r#"fences: [(from: (0, 0), to: (1, 0), terrain: "gate")]"#, "not in the legend"),
        ("fields: [(size: 17)]", "the limit is 16"),
        ("shape: Hexagons(OddRows), fields: [(size: 2)]", "need a board of squares"),
        ("starts: [(tile: (0, 0), speed: -1.0)]", "the speed is -1"),
        ("starts: [(tile: (0, 0), base_cost: 2)]", "needs a speed"),
        ("starts: [(tile: (0, 0), ignore_terrain: true)]", "needs a speed"),
        (
            "starts: [(tile: (0, 0), speed: 1, base_cost: 2, ignore_terrain: true)]",
            "has no `base_cost`",
        ),
    ] {
        let text = format!(
            "(version: 2, legend: [(symbol: '.', name: \"floor\")], rows: [\"..\", \"..\"],\n{entry})"
        );
        let error = Level::parse(&text).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("line 2"), "{error}");
    }
}

#[test]
fn what_version_3_adds_is_checked() {
    for (version, keys, cause) in [
        (2, "in_sight: true", "`in_sight` needs `version: 3`"),
        (3, "within_tiles: -1.0", "must be 0 or more"),
        (3, "within_tiles: NaN", "must be 0 or more"),
        (3, "adjacent: true, within_steps: 2", "only one of"),
    ] {
        let text = format!(
            "(version: {version}, legend: [(symbol: '.', name: \"floor\")], rows: [\".\"],\ngoals: [(tile: (0, 0), {keys})])"
        );
        let error = Level::parse(&text).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("line 2"), "{error}");
    }
}

#[test]
fn an_obstacle_for_passable_tiles_opens_no_wall_when_saved_or_painted() {
    let frost = Obstacle::new(3, 1).with_terrain(Terrain::rough(2)).only_on_passable();
    let level = Level::parse(".#.").unwrap().with_obstacle(LevelObstacle::new(IVec2::ZERO, frost));
    let saved = Level::parse(&level.to_ron().unwrap()).unwrap();
    assert_eq!(saved.with_obstacles_painted().board().to_string(), "2#2\n");
}
