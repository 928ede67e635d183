use super::*;

#[test]
fn a_fast_drag_leaves_no_gaps_and_is_one_step() {
    let mut designer = Designer::new(OPEN);
    designer.drag(&[[1, 2], [1, 0], [3, 0]]);
    assert_eq!(designer.rows(), ".#... .#... .###.");
    designer.click("Undo");
    assert_eq!(designer.rows(), "..... ..... .....");
    designer.click("Redo");
    assert_eq!(designer.rows(), ".#... .#... .###.");
}

#[test]
fn each_tool_paints_its_shape() {
    let mut designer = Designer::new(".....\n.....\n.....\n.....");
    designer.click("Rectangle");
    designer.drag(&[[0, 0], [4, 3], [3, 2]]);
    assert_eq!(designer.rows(), "..... ####. #..#. ####.");
    designer.click("water");
    designer.click("Fill");
    designer.drag(&[[1, 1]]);
    assert_eq!(designer.rows(), "..... ####. #~~#. ####.");
    designer.click("Picker");
    designer.drag(&[[0, 0]]);
    designer.click("Line");
    designer.drag(&[[4, 3], [0, 3], [4, 2]]);
    assert_eq!(designer.rows(), "....# ##### #~~#. ####.");
    designer.drag_with(PointerButton::Secondary, &[[0, 0], [2, 0]]);
    assert_eq!(designer.rows(), "....# ##### #~~#. ...#.");
    designer.click("Eraser");
    designer.press(Key::CloseBracket);
    designer.drag(&[[3, 2]]);
    assert_eq!(designer.rows(), "..... ###.. #~~#. ...#.");
}

#[test]
fn undo_keeps_what_the_game_has_changed() {
    let mut designer = Designer::new(OPEN);
    designer.drag(&[[1, 1], [3, 1]]);
    let mut board = designer.world().resource_mut::<Board>();
    board.set(IVec2::new(2, 1), Terrain::WATER);
    board.set(IVec2::new(0, 0), Terrain::WALL);
    designer.command(Key::Z);
    assert_eq!(designer.rows(), "..... ..~.. #....");
}

#[test]
fn parts_are_placed_dragged_deleted_and_had_back() {
    let tiles = |level: &Level| -> Vec<[i32; 2]> {
        let (goals, starts) = (level.goals().iter(), level.starts().iter());
        let ends = level.board().links().flat_map(|link| [link.start(), link.end()]);
        let tiles = goals.map(|goal| goal.tile()).chain(starts.map(|start| start.tile()));
        tiles.chain(ends).map(Into::into).collect()
    };
    let mut designer = Designer::new(OPEN);
    let original = designer.level();
    designer.press(Key::G);
    designer.drag(&[[2, 2]]);
    designer.drag_with(PointerButton::Secondary, &[[4, 0]]);
    designer.press(Key::A);
    designer.drag(&[[0, 2], [0, 0]]);
    designer.press(Key::K);
    designer.drag(&[[1, 0], [3, 2]]);
    designer.drag(&[[3, 2], [4, 2]]);
    assert_eq!(tiles(&designer.level()), [[2, 2], [0, 0], [1, 0], [4, 2]]);

    let world = designer.world();
    let mut live = world.query_filtered::<&Tile, Or<(With<Goal>, With<Agent>)>>();
    let mut live: Vec<_> = live.iter(world).map(|tile| tile.to_array()).collect();
    live.sort_unstable();
    assert_eq!(live, [[0, 0], [2, 2]]);

    (0..5).for_each(|_| designer.command(Key::Z));
    assert_eq!(designer.level(), original);
    assert!(!designer.is_unsaved());
}

#[test]
fn resizing_and_generating_are_undone_whole() {
    let mut designer = Designer::new("S.#..\n..#..\n..#..\n..#..\n#...T");
    let original = designer.level();
    designer.click("Board");
    designer.click("Generate");
    let maze = crate::level::Generator::maze().with_loops(0.3).with_seed(1).generate(5, 5);
    assert_eq!(designer.get::<Board>().to_string(), maze.unwrap().to_string());
    designer.world().resource_mut::<EditorState>().forms.size = UVec2::new(2, 3);
    designer.click("Resize");
    assert_eq!(designer.get::<Board>().size(), UVec2::new(2, 3));
    designer.click("Undo");
    designer.click("Undo");
    assert_eq!(designer.level(), original);
}

#[test]
fn a_drag_that_starts_on_the_panel_paints_nothing() {
    let mut designer = Designer::new(OPEN);
    let slider = designer.get_all_by_role(egui::accesskit::Role::Slider).next().unwrap().rect();
    let way = [slider.center(), designer.position([2, 1]), designer.position([1, 1])];
    designer.drag_through(PointerButton::Primary, &way);
    assert_eq!(designer.get::<Turns>().rate(), 0.5);
    assert_eq!(designer.rows(), "..... ..... .....");
}

#[test]
fn a_click_that_closes_a_menu_paints_nothing() {
    let mut designer = Designer::new(OPEN);
    designer.click("File");
    designer.drag(&[[2, 1]]);
    assert_eq!(designer.rows(), "..... ..... .....");
    designer.drag(&[[2, 1]]);
    assert_eq!(designer.rows(), "..... ..#.. .....");
}
