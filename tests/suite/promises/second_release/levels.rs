use bevy_gridflow::level::{
    FileContents, FileItem, Legend, LegendKey, LevelError, LevelFile, LevelNote, LevelObstacle,
    LevelReader, LevelStart, Meaning,
};

use super::*;

const MAP: &str = r#"<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
    <tileset firstgid="1" source="art/trees.tsx"/>
    <layer name="Trees"><data encoding="csv">0,0,4</data></layer></map>"#;
const TILESET: &str = r#"<tileset name="trees" tilewidth="8" tileheight="8" tilecount="4"/>"#;

#[test]
fn a_map_with_a_legend() -> Result {
    let reader = LevelReader::default();
    let missing = reader.read_file(&LevelFile::new(MAP));
    assert!(
        matches!(missing, Err(LevelError::Import { cause, .. }) if cause.contains("trees.tsx"))
    );
    let file = LevelFile::new(MAP).with_referenced("art/trees.tsx", TILESET);
    let unsettled = reader.read_file(&file).unwrap_err();
    assert!(
        matches!(&unsettled, LevelError::NeedsLegend { summary, .. } if summary.contains("Trees"))
    );
    assert!(unsettled.needs_legend());
    assert!(!matches!(unsettled, LevelError::NeedsFeature { feature: "tiled", .. }));

    let contents: FileContents = reader.contents(&file)?;
    let layer: &FileItem = &contents.items()[0];
    assert_eq!((layer.key(), layer.label()), (&LegendKey::layer("Trees"), "Trees"));
    assert_eq!((layer.count(), layer.color(), layer.meaning()), (1, None, None));
    assert!(layer.is_layer() && contents.levels().is_empty());

    let file = LevelFile::new(MAP).with_referenced_from(|_| Ok(TILESET.into()));
    let level = reader.with_layer("Trees").read_file(&file)?;
    assert_eq!(level.board().to_string(), "..#\n");
    assert!(level.imported_layout().is_some() && level.links_named("stairs").next().is_none());
    assert!(matches!(LevelFile::load("no such map.tmx"), Err(LevelError::Io { .. })));
    Ok(())
}

#[test]
fn legends_and_notes() -> Result {
    let keys = [
        LegendKey::property("solid"),
        LegendKey::property_value("kind", "door").in_layer("Things"),
        Color::BLACK.into(),
        String::from("rock").into(),
    ];
    let meanings = [Meaning::Link, Meaning::Obstacle(MUD), Meaning::Terrain(MUD), Meaning::Start];
    let entries = keys.iter().zip(meanings);
    let legend = entries.fold(Legend::default(), |legend, (key, it)| legend.with(key.clone(), it));
    let legend = legend.with('z', Meaning::Goal).with(7, Meaning::Goal).without(&"7".into());
    let reader = LevelReader::default().with_legend(legend).with_level("Cellar").whole_world();
    assert_eq!(keys.map(|key| reader.legend().get(&key)), meanings.map(Some));
    assert!(LegendKey::layer("Trees").to_string().contains("Trees"));

    let guessed = Level::parse("0,1,2\n0,0,0")?;
    let note: &LevelNote = &guessed.notes()[0];
    assert!(note.cell() == Some("2") && note.to_string().contains("costs 2"));
    let unknown = Level::parse("S..\n.?.\n..T");
    assert!(matches!(unknown, Err(LevelError::Invalid { cell: Some(cell), .. }) if cell == "?"));

    let source = LevelSource::import("castle.ldtk", reader);
    assert!(source.reader().is_some() && source.path() == Some(&"castle.ldtk".into()));
    Ok(())
}

#[test]
fn obstacles_and_speeds_in_a_level() {
    let gate = LevelObstacle::new(IVec2::X, Obstacle::default()).with_name(Some("gate".into()));
    assert_eq!((gate.tile(), gate.obstacle(), gate.name()), (IVec2::X, default(), Some("gate")));
    let start =
        LevelStart::new(IVec2::ZERO).with_speed(Some(default())).with_arrive_after_glide(true);
    assert!(start.speed().is_some() && start.arrives_after_glide());
    let level = Level::new(Board::new(3, 1)).with_obstacle(gate.clone()).with_start(start);
    assert_eq!(level.obstacles(), std::slice::from_ref(&gate));
    assert_eq!(level.clone().with_obstacles_painted().board().to_string(), ".#.\n");

    let mut app = game(Board::new(1, 1), Movement::four_way());
    app.world_mut().load_level(level);
    let mut active = app.world_mut().resource_mut::<ActiveLevel>();
    active.adopt_terrain("mud");
    assert!(active.obstacles().eq([&gate]) && active.notes().is_empty());
    assert!(active.imported_layout().is_none() && active.links_named("stairs").next().is_none());
}
