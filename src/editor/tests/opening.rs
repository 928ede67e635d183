use std::fs;

use super::{saving::drop_file, *};

impl Designer {
    fn choose_meaning(&mut self, item: &str, meaning: &str) {
        self.click(&format!("Meaning of {item}"));
        // The palette behind the form has some of the same labels.
        self.get_all_by_label(meaning).last().unwrap().click();
        self.settle();
    }
}

#[test]
fn a_text_with_symbols_of_its_own_opens_through_the_form() {
    let mut designer = Designer::new(OPEN);
    designer.send(Event::Paste("A.o\n..B".into()));
    designer.click("Cancel");
    assert_eq!(designer.rows(), "..... ..... .....");

    designer.send(Event::Paste("A.o\n..B".into()));
    designer.choose_meaning("A", "start");
    designer.choose_meaning("o", "wall");
    designer.choose_meaning("B", "goal");
    assert!(designer.query_by_label_contains("starts: 1").is_some());
    designer.click("Open");
    assert_eq!(designer.rows(), "..# ...");
    assert_eq!(designer.level().goals()[0].tile(), ivec2(2, 0));
}

#[test]
fn a_guess_is_shown_and_can_be_put_right() {
    let folder = tempfile::tempdir().unwrap();
    let (mut designer, path) = (Designer::new(OPEN), folder.path().join("rooms.csv"));
    fs::write(&path, "0,1,2\n0,0,0").unwrap();
    drop_file(&mut designer, &path);
    assert!(designer.query_by_label_contains("costs 2").is_some());
    designer.click("Give a legend…");
    designer.choose_meaning("2", "wall");
    designer.click("Open");
    assert_eq!(designer.rows(), ".## ...");
    assert!(designer.query_by_label_contains("costs 2").is_none());
}

#[test]
fn a_map_is_asked_about_and_never_saved_over() {
    const MAP: &str = r#"<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
        <layer name="Trees"><data encoding="csv">0,0,4</data></layer></map>"#;
    let folder = tempfile::tempdir().unwrap();
    let (mut designer, path) = (Designer::new(OPEN), folder.path().join("wood.tmx"));
    fs::write(&path, MAP).unwrap();
    drop_file(&mut designer, &path);
    designer.choose_meaning("Trees", "wall");
    designer.click("Open");
    designer.drag(&[[0, 0]]);
    assert_eq!(designer.rows(), "#.#");

    designer.command(Key::S);
    assert!(designer.editor_state().files.dialog.is_some());
    designer.world().resource_scope(|world, mut state: Mut<EditorState>| {
        state.save_to(world, path.clone(), None)
    });
    designer.settle();
    assert!(designer.query_by_label_contains("Not saved").is_some() && designer.is_unsaved());
    assert_eq!(fs::read_to_string(path).unwrap(), MAP);
}

#[test]
fn the_file_menu_lists_the_levels() {
    let (mut designer, folder) = (Designer::new(OPEN), tempfile::tempdir().unwrap());
    Level::parse("S#T").unwrap().save(folder.path().join("cellar.level.ron")).unwrap();
    designer.world().resource_mut::<EditorState>().files.level_folder = Some(folder.path().into());
    designer.click("File");
    designer.click("cellar");
    assert_eq!(designer.rows(), ".#.");
}

#[test]
fn a_pasted_link_opens_and_a_broken_one_changes_nothing() {
    let mut designer = Designer::new("S.T");
    let payload = crate::editor::level_link::write(&Level::parse("S#T").unwrap()).unwrap();
    let link = format!("https://example.org/#level={payload}");
    designer.send(Event::Paste(link[..link.len() - 20].into()));
    assert!(designer.query_by_label_contains("cut short").is_some());
    assert_eq!(designer.rows(), "...");
    designer.send(Event::Paste(link));
    assert_eq!(designer.rows(), ".#.");
}

#[test]
fn a_new_terrain_is_painted_saved_and_undone() {
    let mut designer = Designer::new("S.T");
    designer.click("New terrain…");
    designer.send(Event::Text("wall".into()));
    assert!(designer.query_by_label_contains("has this name").is_some());
    designer.send(Event::Text("flowers".into()));
    designer.click("Add");
    designer.drag(&[[1, 0]]);
    let saved = Level::parse(&designer.level().to_ron().unwrap()).unwrap();
    let terrain = saved.terrains().named("wallflowers").unwrap();
    assert_eq!(saved.board().terrain(ivec2(1, 0)), Some(terrain));
    assert_eq!(saved.field(None).unwrap().movement().cost(terrain), Some(2));

    let is_known = |designer: &Designer| designer.get::<Terrains>().named("wallflowers").is_some();
    (0..2).for_each(|_| designer.command(Key::Z));
    assert!(!is_known(&designer) && !designer.is_unsaved());
    designer.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    designer.settle();
    assert!(is_known(&designer));
    designer.world().load_level(Level::parse(OPEN).unwrap());
    assert!(!is_known(&designer));
}
