use super::*;

impl Designer {
    fn movement(&mut self) -> Movement {
        let world = self.world();
        world.query::<&Field>().single(world).unwrap().movement().clone()
    }

    fn saved(&self) -> Level {
        Level::parse(&self.level().to_ron().unwrap()).unwrap()
    }

    fn speed(&mut self) -> Option<AgentSpeed> {
        let world = self.world();
        world.query_filtered::<Option<&AgentSpeed>, With<Agent>>().single(world).unwrap().copied()
    }
}

#[test]
fn a_size_is_set_saved_and_undone() {
    let mut designer = Designer::new(".....\nS....\n....T");
    designer.click("Field");
    designer.type_beside("Agent size", "2");
    assert_eq!(designer.saved().field(None).unwrap().movement().size(), 2);

    designer.press(Key::V);
    designer.drag(&[[1, 2], [3, 1]]);
    assert_eq!(designer.level().starts()[0].tile(), ivec2(2, 0));
    (0..2).for_each(|_| designer.click("Undo"));
    assert_eq!(designer.movement().size(), 1);
    assert!(!designer.is_unsaved());
}

#[test]
fn a_size_and_hexagons_refuse_each_other() {
    let mut designer = Designer::new(OPEN);
    designer.click("Field");
    designer.type_beside("Agent size", "3");
    designer.click("Board");
    designer.click("Hexagons");
    designer.get_by_label_contains("agents of 3×3 tiles need squares");
    assert_eq!(designer.get::<Board>().shape(), BoardShape::Squares);

    designer.click("Undo");
    designer.click("Hexagons");
    designer.click("Field");
    designer.type_beside("Agent size", "2");
    designer.assert_shows("Size not changed: agents larger than a tile need a board of squares.");
    assert_eq!(designer.movement().size(), 1);
}

#[test]
fn a_terrain_is_made_breakable_and_stops_an_agent() {
    let mut designer = Designer::new("S#..T");
    designer.click("Field");
    designer.get_all_by_label("breakable").next().unwrap().click();
    designer.settle();
    designer.type_beside("wall", "7");
    let wanted = Movement::default().with_breakable(Terrain::WALL, 7);
    assert_eq!(designer.movement(), wanted);
    assert_eq!(*designer.saved().field(None).unwrap().movement(), wanted);

    designer.press(Key::V);
    designer.drag(&[[0, 0]]);
    designer.press(Key::N);
    designer.assert_shows("Waiting to break wall");
    (0..2).for_each(|_| designer.click("Undo"));
    assert_eq!(designer.movement(), Movement::default());
}

#[test]
fn a_start_is_placed_with_a_speed() {
    let mut designer = Designer::new("....T");
    designer.press(Key::A);
    designer.click("Speed in tiles a second");
    designer.type_beside("Speed in tiles a second", "3.2");
    designer.click("Slower on terrain dearer than");
    designer.click("Arrive after glide");
    designer.drag(&[[0, 0]]);
    let (start, wanted) =
        (&designer.saved().starts()[0].clone(), AgentSpeed::new(3.2).ignoring_terrain());
    assert_eq!((start.speed(), designer.speed()), (Some(wanted), Some(wanted)));
    assert!(start.arrives_after_glide());
}

#[test]
fn a_selected_start_is_changed_and_undone() {
    let mut designer = Designer::new(OPEN);
    let original = designer.level();
    designer.press(Key::V);
    designer.drag(&[[0, 2], [1, 1]]);
    designer.assert_shows("START AT (1, 1)");
    designer.click("Speed in tiles a second");
    assert_eq!(designer.saved().starts()[0].speed(), Some(AgentSpeed::default()));
    assert_eq!(designer.speed(), Some(AgentSpeed::default()));
    (0..2).for_each(|_| designer.click("Undo"));
    assert_eq!((designer.speed(), designer.level()), (None, original));
}

#[test]
fn a_live_agents_speed_is_undone_and_keeps_the_games_slow() {
    let mut designer = Designer::new("....T");
    let agent = designer.world().spawn((AgentSpeed::new(2.0), Tile::new(1, 0))).id();
    designer.press(Key::V);
    designer.drag(&[[1, 0]]);
    designer.type_beside("Speed in tiles a second", "5");
    assert_eq!(designer.speed(), Some(AgentSpeed::new(5.0)));
    assert!(!designer.is_unsaved());
    designer.world().get_mut::<AgentSpeed>(agent).unwrap().set_factor(0.5);
    designer.click("Undo");
    let speed = designer.speed().unwrap();
    assert_eq!([speed.tiles_per_second(), speed.factor()], [2.0, 0.5]);
}
