use bevy_gridflow::level::{Legend, LegendKey, LevelError, LevelNote, LevelReader, Meaning};

use super::*;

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
