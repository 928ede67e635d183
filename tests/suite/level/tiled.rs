//! Tiled maps: their forms, and what their parts mean.

use std::fs;

use bevy::prelude::*;
use bevy_gridflow::{
    level::{Legend, LegendKey, LevelError, LevelFile, LevelReader, Meaning},
    prelude::*,
};

use super::{assert_fails, assert_survives_damage, files_in, notes, rows};
use crate::support::{field_to, in_repository, tiles};

fn keep(reader: LevelReader) -> Level {
    reader.load(in_repository("tests/fixtures/maps/keep.tmx")).unwrap()
}

/// An orthogonal map of 4×3 tiles of 10 pixels.
pub(super) fn map(inside: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="4" height="3" tilewidth="10" tileheight="10">{inside}</map>"#
    )
}

#[test]
fn conventions_need_no_settings() {
    let level = keep(default());
    assert_eq!(rows(&level), "....#.. ..33#.. ##..#.. ......# ......#");
    assert!(level.notes().len() == 1 && !notes(&level).contains("not used"), "{}", notes(&level));
    assert_eq!((level.starts()[0].tile(), level.starts()[0].name()), (ivec2(0, 4), Some("Ann")));
    assert_eq!((level.goals()[0].tile(), level.goals()[0].name()), (ivec2(6, 4), Some("well")));
    let tunnel = Link::two_way(IVec2::ZERO, ivec2(5, 3)).with_cost(2);
    assert_eq!(level.board().links().collect::<Vec<_>>(), [tunnel]);
    for level in [&level, &Level::parse(&level.to_ron().unwrap()).unwrap()] {
        assert_eq!(level.links_named("tunnel").next(), Some(tunnel));
        assert_eq!(
            level.imported_layout().unwrap().tile_to_world(IVec2::ZERO),
            vec3(8.0, 8.0, 0.0)
        );
    }
}

#[test]
fn every_form_that_tiled_exports_gives_one_level() {
    let legend = Legend::default()
        .with("Pond", Meaning::Terrain(Terrain::WATER))
        .with("Crate", Meaning::Obstacle(Terrain::WALL));
    let reader = LevelReader::default().with_legend(legend);
    let expected = keep(reader.clone());
    let supplies = &expected.obstacles()[0];
    assert_eq!(
        (supplies.name(), supplies.tile(), supplies.obstacle()),
        (Some("supplies"), ivec2(2, 0), Obstacle::new(2, 1))
    );
    assert_eq!(expected.board().terrain(ivec2(5, 2)), Some(Terrain::WATER));

    let files = files_in("tests/fixtures/maps/exported");
    assert_eq!(files.len(), 16);
    for file in files {
        assert_eq!(reader.load(&file).as_ref(), Ok(&expected), "{file:?}");
    }
}

#[test]
fn a_level_is_never_saved_over_a_map() {
    let (folder, text) = (tempfile::tempdir().unwrap(), map(r#"<objectgroup name="Walls"/>"#));
    let path = folder.path().join("yard.tmx");
    fs::write(&path, &text).unwrap();
    let level = Level::load(&path).unwrap();
    assert!(level.save(&path).unwrap_err().to_string().contains("choose another name"));
    assert_eq!(fs::read_to_string(path).unwrap(), text);
}

#[test]
fn a_legend_and_a_layer_choose_the_walls() {
    let with = |legend| LevelReader::default().with_legend(legend);
    let wall = |key: LegendKey| Legend::default().with(key, Meaning::Terrain(Terrain::WALL));
    for (reader, board) in [
        (with(default()).with_layer("Masonry"), "....#.. ....#.. ##..#.. ....... ......."),
        (with(default()).with_layer("Built"), "....#.. ....#.. ##..#.. ......# ......#"),
        (with(wall(3.into())).with_layer("Masonry"), "....... ....... ##..... ....... ......."),
        (
            with(wall(LegendKey::property_value("cost", 3))).with_layer("Ground"),
            "....... ..##... ....... ....... .......",
        ),
        (
            with(
                Legend::default()
                    .with(LegendKey::property("collides"), Meaning::Terrain(Terrain::WATER)),
            ),
            "....~.. ..33~.. ##..~.. ......# ......#",
        ),
        (
            with(
                Legend::default()
                    .with(3, Meaning::Terrain(Terrain::WATER))
                    .with(LegendKey::layer("Built"), Meaning::Terrain(Terrain::FLOOR)),
            ),
            "....... ..33... ~~..... ....... .......",
        ),
    ] {
        assert_eq!(rows(&keep(reader)), board);
    }
}

#[test]
fn shapes_cover_the_tiles_under_them() {
    for (object, board) in [
        (r#"<object x="10" y="0" width="20" height="20"/>"#, ".##. .##. ...."),
        (r#"<object x="30" y="0" width="30" height="10" rotation="90"/>"#, "..#. ..#. ..#."),
        (r#"<object x="0" y="0" width="40" height="30"><ellipse/></object>"#, ".##. #### .##."),
        (r#"<object x="0" y="0"><polygon points="0,0 32,0 0,32"/></object>"#, "###. ##.. #..."),
        (r#"<object x="5" y="25"><polyline points="0,0 20,0 20,-10"/></object>"#, ".... ..#. ###."),
        (r#"<object x="10" y="10" width="30" height="2"/>"#, ".... .### ...."),
        (r#"<object x="35" y="5"><point/></object>"#, "...# .... ...."),
        (r#"<object x="-500" y="-500" width="510" height="9000"/>"#, "#... #... #..."),
    ] {
        let level =
            Level::parse(&map(&format!(r#"<objectgroup name="Walls 2">{object}</objectgroup>"#)));
        assert_eq!(rows(&level.unwrap()), board, "{object}");
    }
}

#[test]
fn a_cost_above_nine_holds_for_every_movement_that_does_not_say_otherwise() {
    let costly = |cost| {
        Level::parse(&map(&format!(
            r#"<tileset firstgid="1"><tile id="0"><properties><property name="Cost" value="{cost}"/></properties></tile></tileset>
            <layer><data encoding="csv">1,0,0,0,0,0,0,0,0,0,0,0</data></layer>"#
        )))
    };
    let level = costly("40").unwrap();
    let saved = Level::parse(&level.to_ron().unwrap()).unwrap();
    let adapted = level
        .adapted_to(&mut Terrains::default().with(Terrain::new(239), "lava", Color::BLACK))
        .unwrap();
    let restored: Board = ron::from_str(&ron::to_string(level.board()).unwrap()).unwrap();
    for board in
        [level.board(), saved.board(), adapted.board(), &restored, &restored.resized(9, 9).unwrap()]
    {
        let cost = |movement: Movement| {
            let by_field = field_to(board, movement.clone(), &[ivec2(0, 2)]).distance(ivec2(1, 2));
            let route = Pathfinder::new(movement).route(board, ivec2(1, 2), ivec2(0, 2));
            assert_eq!(route.map(|route| route.distance()), by_field);
            by_field
        };
        let terrain = board.terrain(ivec2(0, 2)).unwrap();
        assert_eq!([cost(Movement::four_way()), cost(Movement::eight_way())], [tiles(40); 2]);
        assert_eq!(cost(Movement::four_way().with_cost(terrain, 5)), tiles(5));
        assert_eq!(cost(Movement::four_way().with_uniform_cost(1)), tiles(1));
    }
    assert!(notes(&costly("2.5").unwrap()).contains("was read as 3"));
    assert_fails(costly("-1"), "from 1 to 255");
}

#[test]
fn what_cannot_be_read_says_why() {
    let layer = |data| map(&format!(r#"<layer name="Art">{data}</layer>"#));
    let art = layer(r#"<data encoding="csv">7,0,0,0,0,0,0,0,0,0,0,9</data>"#);
    assert!(matches!(Level::parse(&art), Err(LevelError::NeedsLegend { .. })));
    for (file, cause) in [
        (art, r#""Art" (7, 9)"#),
        (layer(r#"<data encoding="csv">1,2</data>"#), "should have 12 cells, but has 2"),
        (layer(r#"<data encoding="csv">1,x</data>"#), r#""x" is not the id"#),
        (layer(r#"<data encoding="base64" compression="lz4">AAAA</data>"#), "lz4"),
        (map(r#"<tileset firstgid="1" source="gone.tsx"/>"#), "gone.tsx"),
        (map("\n<layer width=\"wide\"/>"), "line 2, column 1: the width"),
        (map("").replace("orthogonal", "spiral"), "spiral"),
        (r#"{"tilesets": [{"tiles": {"0": {}}}]}"#.into(), "before Tiled 1.2"),
        ("// Cellar\n{\"tilesets\": [[0, 1]]}".into(), "line 1, column 1: expected value"),
        ("<tileset/>".into(), "not a map"),
    ] {
        assert_fails(Level::parse(&file), cause);
    }
}

#[test]
fn damaged_maps_tilesets_and_templates_give_errors() {
    let reader = LevelReader::default()
        .with_legend(Legend::default().with("Crate", Meaning::Obstacle(Terrain::WALL)));
    let parts = files_in("tests/fixtures/maps/parts").into_iter().map(|path| {
        (format!("../parts/{}", path.file_name().unwrap().display()), fs::read(path).unwrap())
    });
    let parts: Vec<_> = parts.collect();
    let with_parts = |bytes: &[u8]| {
        parts.iter().fold(LevelFile::new(bytes), |file, (path, part)| {
            file.with_referenced(path, part.clone())
        })
    };
    for path in files_in("tests/fixtures/maps/exported") {
        let bytes = fs::read(path).unwrap();
        assert_survives_damage(&bytes, bytes.trim_ascii_end().len(), |bytes| {
            reader.read_file(&with_parts(bytes))
        });
    }
    for (path, bytes) in &parts {
        let name = if path.ends_with('j') { "json-parts.tmj" } else { "csv.tmx" };
        let map = with_parts(
            &fs::read(in_repository("tests/fixtures/maps/exported").join(name)).unwrap(),
        );
        let read = |bytes: &[u8]| reader.read_file(&map.clone().with_referenced(path, bytes));
        assert_survives_damage(bytes, bytes.trim_ascii_end().len(), read);
    }
}
