//! Work is not lost, and nothing outlives what it refers to.

use super::*;
use crate::{
    editor::state::{Request, Tool},
    level::{Generator, LevelField, LevelGoal, LevelStart},
};

fn agent_tiles(designer: &mut Designer) -> Vec<IVec2> {
    let world = designer.world();
    world.query_filtered::<&Tile, With<Agent>>().iter(world).map(|tile| tile.0).collect()
}

#[test]
fn a_level_from_the_legend_form_is_unsaved() {
    let mut designer = Designer::new(OPEN);
    designer.send(Event::Paste("A.o\n..B".into()));
    designer.click("Open");
    assert!(designer.is_unsaved());
}

#[test]
fn resizing_says_what_it_removed_until_the_next_edit() {
    let mut designer = Designer::new("..S\n.S.\nS.T");
    designer.edit(|state, world| state.resize(world, uvec2(1, 3)));
    designer.assert_shows("That removed 1 goal and 2 starts. Undo takes it back.");
    designer.click("Undo");
    assert!(designer.query_by_label_contains("That removed").is_none());
}

#[test]
fn a_new_level_has_no_turns_and_no_extra_fields() {
    let mut designer = Designer::new(OPEN);
    designer.press(Key::N);
    designer.edit(|state, world| {
        state.add_field(world);
        state.carry_out(world, Request::New(uvec2(4, 4)));
    });
    assert_eq!(designer.get::<Turns>().number(), 0);
    let world = designer.world();
    assert_eq!(world.query::<&Field>().iter(world).len(), 1);
}

#[test]
fn generating_and_resizing_leave_no_agent_in_rock_or_off_the_board() {
    let mut designer = Designer::of(Level::new(Board::new(15, 15)));
    for tile in designer.get::<Board>().tiles().step_by(7).collect::<Vec<_>>() {
        designer.world().spawn((Agent::default(), Tile(tile)));
    }
    let edits: [fn(&mut EditorState, &mut World); 4] = [
        |state, world| state.generate(world, Generator::maze(), uvec2(21, 15)),
        |state, world| state.resize(world, uvec2(6, 6)),
        |state, world| state.generate(world, Generator::rooms(), uvec2(20, 20)),
        |state, world| state.history.undo(world),
    ];
    for edit in edits {
        designer.edit(edit);
        let (tiles, board) = (agent_tiles(&mut designer), designer.get::<Board>());
        assert!(tiles.iter().all(|&tile| board.terrain(tile) == Some(Terrain::FLOOR)));
    }
}

#[test]
fn generating_takes_the_size_and_gives_each_part_room_of_its_own() {
    let carts = || Some("carts".to_owned());
    let level = Level::new(Board::new(30, 30))
        .with_field(LevelField::new(carts(), Movement::default().with_size(2)))
        .with_start(LevelStart::new(ivec2(4, 4)).with_field(carts()))
        .with_goal(LevelGoal::new(ivec2(29, 29), Goal::default()))
        .with_goal(LevelGoal::new(ivec2(28, 28), Goal::default()).with_field(carts()));
    let mut designer = Designer::of(level);
    designer.edit(|state, world| state.generate(world, Generator::maze(), uvec2(11, 13)));

    let level = designer.level();
    assert_eq!(level.board().size(), uvec2(11, 13));
    let mut tiles: Vec<_> = level.goals().iter().map(LevelGoal::tile).collect();
    tiles.extend(Obstacle::new(2, 2).footprint(level.starts()[0].tile()));
    assert!(tiles.iter().all(|&tile| level.board().terrain(tile) == Some(Terrain::FLOOR)));
    assert_eq!(tiles.iter().collect::<std::collections::HashSet<_>>().len(), 6);
}

#[test]
fn the_history_forgets_its_oldest_edits_but_not_that_they_are_unsaved() {
    let mut designer = Designer::of(Level::new(Board::new(256, 256)));
    designer.edit(|state, world| {
        for terrain in [Terrain::WALL, Terrain::WATER].into_iter().cycle().take(20) {
            let tiles = world.resource::<Board>().tiles();
            state.history.paint(world, tiles.map(|tile| (tile, terrain)));
            state.history.commit();
        }
        (0..10).for_each(|_| state.history.undo(world));
        assert!(!state.history.can_undo() && state.history.has_unsaved());
    });
}

#[test]
fn a_typed_number_is_one_step_to_undo() {
    let mut designer = Designer::new("S~T");
    let original = designer.level();
    designer.click("Field");
    let row = designer.get_by_label("floor").rect().y_range();
    let mut numbers = designer.get_all_by_role(egui::accesskit::Role::SpinButton);
    numbers.find(|number| row.contains(number.rect().center().y)).unwrap().click();
    drop(numbers);
    designer.settle();
    designer.command(Key::A);
    "125".chars().for_each(|digit| designer.send(Event::Text(digit.into())));
    designer.press(Key::Enter);
    assert_eq!(designer.level().field(None).unwrap().movement().cost(Terrain::FLOOR), Some(125));
    designer.command(Key::Z);
    assert_eq!(designer.level(), original);
}

#[test]
fn undoing_in_mid_drag_lets_go() {
    let mut designer = Designer::new("....T");
    designer.press(Key::A);
    designer.drag(&[[0, 0]]);
    let placed = designer.level();
    let [from, to] = [[0, 0], [2, 0]].map(|tile| designer.position(tile));
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: default(),
    };
    [Event::PointerMoved(from), button(from, true), Event::PointerMoved(to)]
        .into_iter()
        .for_each(|event| designer.send(event));
    designer.command(Key::Z);
    designer.send(button(to, false));
    assert_eq!(designer.level(), placed);
}

#[test]
fn undo_passes_over_the_drag_of_an_agent_that_has_gone() {
    let mut designer = Designer::new("....T");
    designer.drag(&[[3, 0]]);
    let agent = designer.world().spawn((Agent::default(), Tile::new(0, 0))).id();
    designer.edit(|state, _| state.tool = Tool::Select);
    designer.drag(&[[0, 0], [1, 0]]);
    assert_eq!(agent_tiles(&mut designer), [ivec2(1, 0)]);
    designer.world().despawn(agent);
    designer.command(Key::Z);
    assert_eq!(designer.rows(), ".....");
}

#[test]
fn the_name_for_saving_keeps_all_but_the_extension() {
    let mut files = EditorState::new(default()).files;
    for (path, name) in [("plan.v2.png", "plan.v2.level.ron"), ("a.b.level.ron", "a.b.level.ron")] {
        files.path = Some(path.into());
        assert_eq!(files.native_name(), name);
    }
}
