//! Terrains, fields and obstacles are changed, and the tools do what they show.

use super::*;
use crate::level::{LevelField, LevelGoal, LevelStart};

impl Designer {
    fn type_over(&mut self, text: &str) {
        self.command(Key::A);
        self.send(Event::Text(text.into()));
        self.press(Key::Enter);
    }
}

fn with_carts(rows: &str) -> Level {
    let carts = || Some("carts".to_owned());
    Level::new(Level::parse(rows).unwrap().into_board())
        .with_field(LevelField::new(carts(), Movement::default().with_size(2)))
        .with_start(LevelStart::new(IVec2::ZERO).with_field(carts()))
        .with_goal(LevelGoal::new(ivec2(3, 0), Goal::default()).with_field(carts()))
}

#[test]
fn a_terrain_is_renamed_and_deleted_with_undo() {
    let mut designer = Designer::new("S.T");
    designer.click("New terrain…");
    designer.type_over("mud");
    designer.drag(&[[1, 0]]);
    let painted = designer.level();

    designer.click("Edit terrain…");
    designer.type_over("bog");
    let bog = designer.get::<Terrains>().named("bog").unwrap();
    assert_eq!(designer.get::<Board>().terrain(ivec2(1, 0)), Some(bog));
    designer.click("Edit terrain…");
    designer.click("Delete");
    assert_eq!((designer.rows(), designer.get::<Terrains>().name(bog)), ("...".into(), None));
    assert_eq!(designer.level().field(None).unwrap().movement(), &Movement::default());
    assert_eq!(designer.editor_state().tool_options.terrain, Terrain::WALL);

    (0..2).for_each(|_| designer.command(Key::Z));
    assert_eq!(designer.level(), painted);
}

#[test]
fn a_field_is_renamed_and_deleted_with_its_goals_and_starts() {
    let mut designer = Designer::of(with_carts(".....\n....."));
    let original = designer.level();
    let world = designer.world();
    let carts =
        world.query_filtered::<Entity, (With<Field>, With<FromLevel>)>().single(world).unwrap();
    world.resource_mut::<BoardView>().field = Some(carts);
    designer.click("Field");
    designer.assert_shows("In the field “carts”:");

    designer.get_by_role(egui::accesskit::Role::TextInput).click();
    designer.settle();
    designer.type_over("wains");
    let level = designer.level();
    assert_eq!(level.field(Some("wains")).unwrap().movement().size(), 2);
    assert_eq!([level.starts()[0].field(), level.goals()[0].field()], [Some("wains"); 2]);

    designer.click("Delete");
    designer.assert_shows("That removed 1 goal and 1 start. Undo takes it back.");
    let world = designer.world();
    assert_eq!(world.query::<&Field>().iter(world).len(), 1);
    (0..2).for_each(|_| designer.command(Key::Z));
    assert_eq!(designer.level(), original);
}

#[test]
fn a_typed_name_goes_to_its_own_field_whatever_is_clicked_next() {
    for next in ["Add", "Draw"] {
        let mut designer = Designer::new(OPEN);
        designer.click("Field");
        designer.click("Add");
        designer.get_by_role(egui::accesskit::Role::TextInput).click();
        designer.settle();
        designer.command(Key::A);
        designer.send(Event::Text("carts".into()));
        designer.click(next);
        assert_eq!(designer.level().fields()[0].name(), Some("carts"), "{next}");
    }
}

#[test]
fn an_obstacle_is_placed_moved_and_deleted() {
    let mut designer = Designer::new(OPEN);
    designer.click("Obstacle");
    designer.drag(&[[1, 0], [2, 1]]);
    assert_eq!(designer.rows(), "..... .##.. .##..");
    designer.drag(&[[2, 1], [3, 2]]);
    assert_eq!(designer.rows(), "..##. ..##. .....");
    designer.drag_with(PointerButton::Secondary, &[[3, 1]]);
    assert_eq!(designer.rows(), "..... ..... .....");
    designer.click("Undo");
    assert_eq!(designer.level().obstacles()[0].tile(), ivec2(2, 1));
}

#[test]
fn a_large_start_is_chosen_by_any_tile_and_says_that_it_is_too_large() {
    let mut designer = Designer::of(with_carts("..#..\n....."));
    designer.press(Key::N);
    designer.press(Key::V);
    designer.drag(&[[1, 1]]);
    designer.assert_shows("START AT (0, 0)");
    designer.assert_shows("No route: it is too large for the way");
}

#[test]
fn an_agent_beyond_its_field_s_reach_says_so() {
    let near = LevelField::new(None, Movement::default()).with_max_distance(Some(2));
    let mut designer = Designer::of(Level::parse("S...T").unwrap().with_field(near));
    designer.press(Key::N);
    designer.press(Key::V);
    designer.drag(&[[0, 0]]);
    designer.assert_shows("No route: it is too far for its field");
}

#[test]
fn an_agent_is_chosen_where_it_is_drawn() {
    let mut designer = Designer::new("....T");
    designer.world().spawn((Agent::default(), AgentSpeed::new(0.01), Tile::new(0, 0)));
    designer.settle();
    let world = designer.world();
    let drawn = *world.query_filtered::<&Transform, With<Agent>>().single(world).unwrap();
    let mut agents = world.query_filtered::<(&mut Tile, &mut Transform), With<Agent>>();
    let (mut tile, mut transform) = agents.single_mut(world).unwrap();
    (tile.0, *transform) = (ivec2(1, 0), drawn);
    let point = world.resource::<BoardLayout>().shape().center(IVec2::ZERO);
    let at = crate::editor::state::Pointed { tile: IVec2::ZERO, point };
    assert!(crate::editor::placed::agent_at(world, at).is_some());
}

#[test]
fn the_send_tool_changes_to_a_second_agent() {
    let mut designer = Designer::new("S.S.T");
    designer.press(Key::S);
    designer.drag(&[[0, 0]]);
    designer.drag(&[[2, 0]]);
    designer.assert_shows("Agent at (2, 0), on main");
}

#[test]
fn a_start_goes_under_a_passing_agent_and_a_doubtful_place_is_told_of() {
    let mut designer = Designer::new("S.#.T");
    designer.world().spawn((Agent::default(), Tile::new(1, 0)));
    designer.press(Key::A);
    designer.drag(&[[1, 0]]);
    assert_eq!(designer.level().starts().len(), 2);
    designer.drag(&[[2, 0]]);
    designer.assert_shows("This start is where its agents cannot stand.");
    designer.drag(&[[4, 0]]);
    designer.assert_shows("A goal and a start are on this one tile.");
}

#[test]
fn on_a_phone_the_board_has_the_full_width_and_every_form_fits() {
    for size in [egui::vec2(390.0, 664.0), egui::vec2(844.0, 340.0)] {
        let mut designer = Designer::new(OPEN);
        designer.set_size(size);
        designer.settle();
        let screen = designer.ctx.content_rect();
        let beside = designer.editor_state().board_area;
        assert!(beside.width() > 360.0 && beside.height() > 300.0, "{beside}");
        designer.click("Fold the panel away");
        assert!(designer.editor_state().board_area.area() > 0.85 * screen.area());
        designer.click("Unfold the panel");
        assert_eq!(designer.editor_state().board_area, beside);

        designer.send(Event::Paste("A.o\n..B".into()));
        designer.settle();
        for label in ["Open", "Cancel", "Meaning of A", "Legend for the pasted text"] {
            assert!(screen.contains_rect(designer.get_by_label(label).rect()), "{label} at {size}");
        }
    }
}
