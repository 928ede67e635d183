//! Which parts of a map are walls, and what the reader says of its choice.

use bevy::prelude::*;
use bevy_gridflow::{
    level::{Legend, LegendKey, LevelFile, LevelReader, Meaning},
    prelude::*,
};

use super::{assert_fails, notes, rows, tiled::map};

const WALL: Meaning = Meaning::Terrain(Terrain::WALL);

/// A layer of the 4×3 map that has `cells` in its top row.
fn layer(name: &str, cells: &str) -> String {
    format!(r#"<layer name="{name}"><data encoding="csv">{cells},0,0,0,0,0,0,0,0</data></layer>"#)
}

/// A tileset whose tile 1 has a property.
fn tileset(property: &str, value: &str) -> String {
    let tile = format!(
        r#"<tile id="0"><properties><property name="{property}" value="{value}"/></properties></tile>"#
    );
    format!(r#"<tileset firstgid="1">{tile}</tileset>"#)
}

fn top_row(level: &Level) -> String {
    rows(level)[..4].into()
}

#[test]
fn collision_data_outranks_a_layer_s_name_and_a_note_gives_the_counts() {
    let art = layer("Walls", "2,2,2,0");
    let shape =
        r#"<objectgroup name="Walls"><object x="30" width="10" height="10"/></objectgroup>"#;
    for data in [
        layer("Collision", "0,0,0,2"),
        tileset("blocked", "true") + &layer("Ground", "0,0,0,1"),
        shape.into(),
    ] {
        let level = Level::parse(&map(&(data + &art))).unwrap();
        assert_eq!(top_row(&level), "...#");
        let notes = notes(&level);
        assert!(
            notes.contains("(1 tile, used)") && notes.contains(r#""Walls" (3 tiles, not used"#),
            "{notes}"
        );
    }

    // Data that no tile of the map has says nothing.
    let level =
        Level::parse(&map(&(tileset("collides", "true") + &layer("Collision", "0,0,0,0") + &art)))
            .unwrap();
    assert_eq!((top_row(&level), notes(&level)), ("###.".into(), String::new()));
}

#[test]
fn the_usual_spellings_of_a_property_count_either_way() {
    for (property, blocks, passes) in
        [("collide", "true", "false"), ("Blocked", "1", "0"), ("walkable", "false", "true")]
    {
        let read = |value, name| {
            top_row(
                &Level::parse(&map(&(tileset(property, value) + &layer(name, "1,2,0,0")))).unwrap(),
            )
        };
        assert_eq!(read(blocks, "Ground"), "#...");
        assert_eq!(read(passes, "Walls"), ".#..");
    }
}

#[test]
fn a_layer_is_collision_data_by_the_last_word_of_its_name() {
    let beside = |name| {
        top_row(
            &Level::parse(&map(&(layer("Collision", "1,0,0,0") + &layer(name, "0,1,0,0"))))
                .unwrap(),
        )
    };
    for name in ["water_blocking", "CannonCollisionLayer", "Trees collision 2", "COLLISIONLAYER"] {
        assert_eq!(beside(name), "##..", "{name}");
    }
    for name in ["walls_nonblocking", "Non-blocking", "NoCollision", "Collision art"] {
        assert_eq!(beside(name), "#...", "{name}");
    }
}

#[test]
fn shapes_with_no_name_are_told_of_since_a_game_may_collide_with_them() {
    let pipes = r#"<objectgroup name="Pipes"><object x="20" width="20" height="10"/><object x="5" y="5"/></objectgroup>"#;
    let level = Level::parse(&map(&(layer("Walls", "1,0,0,0") + pipes))).unwrap();
    assert_eq!(top_row(&level), "#...");
    assert!(notes(&level).contains(r#""Pipes" (2 tiles, not used)"#), "{}", notes(&level));
}

#[test]
fn what_is_overhead_is_no_wall() {
    let level = Level::parse(&map(&(tileset("collides", "true")
        + &layer("World", "1,0,0,0")
        + &layer("Above Player", "0,1,0,0"))));
    assert_eq!(top_row(&level.unwrap()), "#...");
}

#[test]
fn a_map_with_no_wall_says_so() {
    let level = Level::parse(&map(&(tileset("cost", "3") + &layer("Cliffs", "1,2,0,0")))).unwrap();
    assert!(
        notes(&level).contains("no tile was read as a wall") && notes(&level).contains("Cliffs")
    );
}

#[test]
fn a_key_that_matches_nothing_is_told_of_in_every_kind_of_file() {
    let tiled = map(&(tileset("deep", "true") + &layer("Walls", "1,2,0,0")));
    for (file, key) in [
        (&*tiled, LegendKey::layer("Wals")),
        (&tiled, LegendKey::property("depe")),
        (&tiled, 7.into()),
        (&tiled, LegendKey::from(1).in_layer("Ground")),
        ("S.#\n..T", 'x'.into()),
        ("S.#\n..T", LegendKey::layer("Walls")),
        ("P2 2 1 255 0 255", "#ff0000".into()),
    ] {
        let reader = LevelReader::default().with_legend(Legend::default().with(key.clone(), WALL));
        assert!(
            notes(&reader.read(file.as_bytes()).unwrap()).contains(&format!("the legend's {key}")),
            "{key}"
        );
    }

    let legend = Legend::default()
        .with(LegendKey::property("deep"), WALL)
        .with(2, WALL)
        .with(0, Meaning::Terrain(Terrain::WATER));
    let level = LevelReader::default().with_legend(legend).read(tiled.as_bytes()).unwrap();
    assert!(!notes(&level).contains("legend's"));
    assert_fails(
        LevelReader::default().with_layer("Walls").with_layer("Fense").read(tiled.as_bytes()),
        "Fense",
    );
}

#[test]
fn every_kind_of_file_can_be_inverted_and_the_legend_has_the_last_word() {
    let native = Level::parse("#..#").unwrap().to_ron().unwrap();
    let tiled = map(&layer("Walls", "1,0,0,1"));
    for file in [
        "#..#",
        "1,0,0,1",
        "type octile\nheight 1\nwidth 4\nmap\n@..@\n",
        &native,
        &tiled,
        "P2 4 1 255 0 255 255 0",
    ] {
        assert_eq!(
            top_row(&LevelReader::default().inverted().read(file.as_bytes()).unwrap()),
            ".##.",
            "{file}"
        );
    }

    let reader = LevelReader::default().inverted().with_legend(Legend::default().with('x', WALL));
    assert_eq!(rows(&reader.read(b"S#.xT").unwrap()), "..##.");
    let contents = reader.contents(&LevelFile::new("x.#")).unwrap();
    let meaning_of =
        |label| contents.items().iter().find(|item| item.label() == label).unwrap().meaning();
    assert_eq!([meaning_of("x"), meaning_of(".")], [Some(WALL); 2]);
}

#[test]
fn a_missing_tileset_is_an_error_only_where_it_could_say_what_a_wall_is() {
    let with = |layers: String| {
        map(&(r#"<tileset firstgid="1"/><tileset firstgid="9" source="gone.tsx"/>"#.to_owned()
            + &layers))
    };
    let unused = Level::parse(&with(layer("Walls", "1,0,0,0"))).unwrap();
    assert_eq!((top_row(&unused), notes(&unused)), ("#...".into(), String::new()));

    let beside_collisions = with(layer("Art", "9,9,9,9") + &layer("Collision", "9,0,0,0"));
    assert!(notes(&Level::parse(&beside_collisions).unwrap()).contains("gone.tsx"));

    assert_fails(Level::parse(&with(layer("Walls", "9,0,0,0"))), "gone.tsx");
    let by_class = LevelReader::default().with_legend(Legend::default().with("lava", WALL));
    assert_fails(by_class.read(beside_collisions.as_bytes()), "gone.tsx");
}

#[test]
fn a_built_in_terrain_may_be_typed_with_a_capital() {
    let text = r#"(version: 1, legend: [(symbol: '.', name: "Floor"), (symbol: '#', name: "Wall"), (symbol: '~', name: "WATER")],
        rows: [".#~"], fields: [(costs: [("WATER", 4)])])"#;
    let level = Level::parse(text).unwrap();
    assert_eq!(rows(&level), ".#~");
    assert_eq!(level.field(None).unwrap().movement().cost(Terrain::WATER), Some(4));

    // One that a game made and saved stays its own.
    let own = Terrains::default().with(Terrain::new(2), "Wall", Color::BLACK);
    let level = Level::new(Board::from_fn(1, 1, |_| Terrain::new(2))).with_terrains(own);
    assert_eq!(Level::parse(&level.to_ron().unwrap()).unwrap(), level);
}
