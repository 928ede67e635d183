//! LDtk projects.

use bevy::prelude::*;
use bevy_gridflow::{
    level::{Legend, LegendKey, LevelError, LevelFile, LevelReader, Meaning},
    prelude::*,
};
use serde_json::{Value, json};

use super::{assert_fails, assert_survives_damage, notes, rows};

fn int_grid(name: &str, grid_size: u32, cells: &str) -> Value {
    let lines: Vec<_> = cells.split(' ').collect();
    json!({
        "__identifier": name, "__type": "IntGrid", "__gridSize": grid_size,
        "__cWid": lines[0].len(), "__cHei": lines.len(),
        "intGridCsv": cells.chars().filter_map(|cell| cell.to_digit(10)).collect::<Vec<_>>(),
    })
}

fn entities(list: &[Value]) -> Value {
    json!({
        "__identifier": "Entities", "__type": "Entities", "__gridSize": 16, "__cWid": 3, "__cHei": 2,
        "entityInstances": list,
    })
}

/// One that stands on its feet at the bottom of the cell.
fn entity(kind: &str, [column, row]: [u32; 2], fields: Value) -> Value {
    let fields = fields.as_object().unwrap().iter();
    json!({
        "__identifier": kind, "iid": format!("{column},{row}"), "__pivot": [0.5, 1],
        "px": [column * 16 + 8, row * 16 + 16], "width": 16, "height": 16,
        "fieldInstances": fields.map(|(name, value)| json!({"__identifier": name, "__value": value})).collect::<Vec<_>>(),
    })
}

/// One of 3×2 tiles.
fn level(name: &str, [x, y]: [i32; 2], layers: &[Value]) -> Value {
    json!({"identifier": name, "worldX": x, "worldY": y, "pxWid": 48, "pxHei": 32, "layerInstances": layers})
}

fn project(levels: &[Value]) -> Value {
    let values = json!([{"value": 1, "identifier": "walls"}, {"value": 2, "identifier": "lava"}]);
    json!({
        "jsonVersion": "1.5.3", "worldLayout": "Free", "levels": levels,
        "defs": {
            "layers": [{"identifier": "Ground", "intGridValues": values}],
            "entities": [{"identifier": "Orc", "tags": ["enemy"]}],
        },
    })
}

fn castle() -> Value {
    let things = entities(&[
        entity("Player", [0, 1], json!({"name": "Ann"})),
        entity("Orc", [1, 1], json!({})),
        entity("Stairs", [2, 1], json!({"to": {"entityIid": "2,0"}, "cost": 4})),
        entity("Crate", [1, 0], json!({})),
    ]);
    project(&[
        level("Hall", [-48, 0], &[things, int_grid("Ground", 16, "102 000")]),
        level(
            "Yard",
            [0, 16],
            &[entities(&[entity("Exit", [2, 0], json!({}))]), int_grid("Ground", 16, "000 110")],
        ),
    ])
}

fn read(reader: LevelReader, project: &Value) -> Result<Level, LevelError> {
    reader.read(project.to_string().as_bytes())
}

#[test]
fn conventions_read_the_first_level_and_tell_of_other_values() {
    let level = read(default(), &castle()).unwrap();
    assert_eq!(rows(&level), "#.. ...");
    assert_eq!((level.starts()[0].tile(), level.starts()[0].name()), (IVec2::ZERO, Some("Ann")));
    assert_eq!((level.notes().len(), level.notes()[0].cell()), (1, Some("lava")));
    assert_eq!(level.imported_layout().unwrap().tile_to_world(ivec2(2, 1)), vec3(40.0, 24.0, 0.0));
}

#[test]
fn a_legend_picks_values_and_entities() {
    let legend = Legend::default()
        .with("Lava", Meaning::Terrain(Terrain::WATER))
        .with("enemy", Meaning::Start)
        .with("Crate", Meaning::Obstacle(Terrain::WALL));
    let level = read(LevelReader::default().with_legend(legend), &castle()).unwrap();
    assert_eq!((rows(&level).as_str(), notes(&level).as_str()), ("#.~ ...", ""));
    assert_eq!((level.starts()[1].tile(), level.starts()[1].name()), (ivec2(1, 0), Some("Orc")));
    assert_eq!(level.obstacles()[0].name(), Some("Crate"));
    assert_eq!(rows(&level.with_obstacles_painted()), "##~ ...");

    let chosen = |legend| {
        rows(
            &read(LevelReader::default().with_layer("ground").with_legend(legend), &castle())
                .unwrap(),
        )
    };
    assert_eq!(chosen(default()), "#.# ...");
    assert_eq!(chosen(Legend::default().with(2, Meaning::Terrain(Terrain::WALL))), "..# ...");
    assert_eq!(chosen(Legend::default().with(0, Meaning::Terrain(Terrain::WALL))), ".#. ###");
}

#[test]
fn a_world_is_one_board_with_links_between_its_levels() {
    let reader =
        LevelReader::default().with_legend(Legend::default().with("Stairs", Meaning::Link));
    let level = read(reader.clone().whole_world(), &castle()).unwrap();
    assert_eq!(rows(&level), "#..### ...... #####.");
    assert_eq!(level.board().terrain(IVec2::ZERO), Some(Terrain::VOID));
    assert_eq!(level.board().terrain(ivec2(3, 0)), Some(Terrain::WALL));
    assert_eq!(level.goals()[0].tile(), ivec2(5, 1));
    let stairs = Link::one_way(ivec2(2, 1), ivec2(5, 1)).with_cost(4);
    assert_eq!(level.links_named("Stairs").collect::<Vec<_>>(), [stairs]);
    assert_eq!(level.board().links().collect::<Vec<_>>(), [stairs]);
    assert_eq!(level.imported_layout().unwrap().tile_to_world(ivec2(0, 2)), vec3(-40.0, -8.0, 0.0));
    assert!(notes(&read(reader, &castle()).unwrap()).contains("its link was left out"));
}

#[test]
fn levels_and_worlds_go_by_name() {
    let mut worlds = project(&[]);
    worlds["worlds"] = json!([
        {"identifier": "Above", "levels": [level("Roof", [0, 0], &[int_grid("Walls", 16, "111 000")])]},
        {"identifier": "Below", "worldLayout": "LinearVertical", "levels": castle()["levels"]},
    ]);
    let named = |name| read(LevelReader::default().with_level(name), &worlds);
    assert_eq!(rows(&read(default(), &worlds).unwrap()), "### ...");
    assert_eq!(rows(&named("Yard").unwrap()), "... ##.");
    assert_eq!(rows(&named("Below").unwrap()), "#.. ... ... ##.");
    assert_fails(named("Moat"), r#""Roof", "Hall", "Yard", "Below""#);
}

#[test]
fn a_level_may_be_in_a_file_of_its_own() {
    let (mut split, folder) = (castle(), tempfile::tempdir().unwrap());
    let hall = split["levels"][0].to_string();
    for (index, path) in ["castle/Hall.ldtkl", "castle/Yard.ldtkl"].into_iter().enumerate() {
        split["levels"][index]["layerInstances"] = Value::Null;
        split["levels"][index]["externalRelPath"] = path.into();
    }
    let path = folder.path().join("castle.ldtk");
    std::fs::create_dir(folder.path().join("castle")).unwrap();
    std::fs::write(folder.path().join("castle/Hall.ldtkl"), &hall).unwrap();
    std::fs::write(&path, split.to_string()).unwrap();
    assert_eq!(Level::load(&path), read(default(), &castle()));
    assert_fails(LevelReader::default().with_level("Yard").load(&path), "castle/Yard.ldtkl");
    assert_eq!(
        rows(&LevelReader::default().with_layer("Ground").read(hall.as_bytes()).unwrap()),
        "#.# ..."
    );

    split["levels"][1]["externalRelPath"] = "castle/./Hall.ldtkl".into();
    std::fs::write(&path, split.to_string()).unwrap();
    assert_fails(LevelReader::default().whole_world().load(&path), "two levels");
}

#[test]
fn the_board_has_the_finest_grid_that_has_terrain() {
    let layers =
        [int_grid("Moss", 8, "100000 000000 000000 000001"), int_grid("Ground", 16, "010 000")];
    let file = project(&[level("Hall", [0, 0], &layers)]);
    assert_eq!(rows(&read(default(), &file).unwrap()), ".#. ...");
    let mossy =
        Legend::default().with(LegendKey::layer("Moss"), Meaning::Terrain(Terrain::rough(2)));
    assert_eq!(
        rows(&read(LevelReader::default().with_legend(mossy), &file).unwrap()),
        "2.##.. ..##.. ...... .....2"
    );
}

#[test]
fn a_layer_of_tiles_counts_as_a_whole() {
    let drawn = |name, kind| {
        let mut layer = int_grid(name, 16, "... ...");
        layer["__type"] = kind;
        layer["gridTiles"] = json!([{"px": [16, 0], "t": 0}, {"px": [32, 16], "t": 1}]);
        project(&[level("Hall", [0, 0], &[layer, int_grid("Paint", 16, "100 000")])])
    };
    assert_eq!(rows(&read(default(), &drawn("Walls", "Tiles".into())).unwrap()), ".#. ..#");
    assert_fails(read(default(), &drawn("Walls", "AutoLayer".into())), "nothing says");
    let hedges = drawn("Hedges", "Tiles".into());
    assert_fails(read(default(), &hedges), r#""Paint" (1); "Hedges""#);
    let reader = LevelReader::default();
    assert_eq!(rows(&read(reader.clone().with_layer("Hedges"), &hedges).unwrap()), ".#. ..#");
    let ones = reader.with_legend(Legend::default().with(1, Meaning::Terrain(Terrain::WALL)));
    assert_eq!(rows(&read(ones, &hedges).unwrap()), "#.. ...");
}

#[test]
fn what_cannot_be_read_says_why() {
    let one = |layer| project(&[level("Hall", [0, 0], &[layer])]);
    assert_fails(read(default(), &one(int_grid("Paint", 16, "130 000"))), r#""Paint" (1, 3)"#);
    assert_fails(read(default(), &one(int_grid("Walls", 16, "100 00"))), "3×2 cells, but has 5");
    let changed = |pointer, value: Value| {
        let mut file = castle();
        *file.pointer_mut(pointer).unwrap() = value;
        read(LevelReader::default().whole_world(), &file)
    };
    assert_fails(changed("/jsonVersion", "0.8.1".into()), "from 0.9 on");
    assert_fails(changed("/levels/1/worldX", 2_000_000_000.into()), "8192");
    assert_fails(changed("/levels/0/pxHei", u32::MAX.into()), "8192");
    assert_fails(changed("/levels/0/pxHei", "tall".into()), "line 1, column ");
}

#[test]
fn damaged_projects_give_errors() {
    let file = serde_json::to_vec_pretty(&castle()).unwrap();
    let legend = Legend::default()
        .with("Stairs", Meaning::Link)
        .with("Crate", Meaning::Obstacle(Terrain::WALL));
    let reader = LevelReader::default().with_legend(legend).whole_world();
    assert_survives_damage(&file, file.len(), |bytes| {
        let file = LevelFile::new(bytes);
        reader.contents(&file).and(reader.read_file(&file))
    });
}

#[test]
fn levels_at_several_depths_are_storeys() {
    let hatch = entities(&[
        entity("Player", [0, 0], json!({})),
        entity("Stairs", [1, 0], json!({"to": {"entityIid": "1,1"}})),
    ]);
    let vault = entities(&[entity("Stairs", [1, 1], json!({})), entity("Exit", [2, 1], json!({}))]);
    let mut levels = [
        level("Hall", [0, 0], &[hatch, int_grid("Ground", 16, "001 000")]),
        level("Cellar", [16, 0], &[vault, int_grid("Ground", 16, "100 000")]),
    ];
    levels[1]["worldDepth"] = json!(-1);

    let reader =
        LevelReader::default().with_legend(Legend::default().with("Stairs", Meaning::Link));
    let level = read(reader.whole_world(), &project(&levels)).unwrap();
    assert_eq!(level.board().to_string(), "..##\n...#\n\n##..\n#...\n");
    assert_eq!(
        [level.starts()[0].tile(), level.goals()[0].tile()].map(IVec2::to_3d),
        [ivec3(0, 1, 0), ivec3(3, 0, -1)]
    );
    assert_eq!(Level::parse(&level.to_ron().unwrap()).unwrap(), level);

    let solve = |options: &str| crate::solve::solve_with(level.to_ron().unwrap(), "", options);
    assert_eq!(solve(""), "3\n");
    assert_eq!(solve("--field"), "# # 2 1\n# 2 1 0\n");
    assert_eq!(solve("--storey 1 --field"), "3 2 # #\n4 3 4 #\n");
    assert_eq!(solve("--storey 1 --from 1,2 --path"), ".X##\n.XS#\n");
    assert!(solve("--storey 2").contains("--storey 2 is not on the board, whose last is 1"));
}
