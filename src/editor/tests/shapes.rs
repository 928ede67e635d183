use super::*;
use crate::editor::shapes::{self, Frame};

impl Designer {
    fn walls(&self) -> Vec<IVec2> {
        let board = self.get::<Board>();
        board.tiles().filter(|&tile| board.is_wall(tile)).collect()
    }
}

#[test]
fn a_line_is_a_shortest_chain_of_neighbours_that_keeps_close_to_straight() {
    for shape in every_shape() {
        for (from, to) in shapes::tiles_in(IRect::new(-9, -9, 9, 9)).map(|to| (ivec2(-3, 1), to)) {
            let line: Vec<_> = shapes::line(shape, from, to).collect();
            assert_eq!(line.len() as u64, shape.steps_apart(from, to) + 1);
            assert!(line.windows(2).all(|two| shape.neighbors(two[0]).any(|it| it == two[1])));
            let offset = |tile| (shape.center(tile) - shape.center(from)) * shape.point_scale();
            let stray = |&tile| offset(to).normalize_or_zero().perp_dot(offset(tile)).abs();
            assert!(line.iter().map(stray).all(|stray| stray < 0.75), "{shape:?} {line:?}");
        }
    }
}

#[test]
fn a_frame_encloses_what_it_would_fill() {
    for shape in every_shape() {
        for to in [ivec2(1, 5), ivec2(2, 4), ivec2(-1, 4)] {
            let (mut board, frame) = (
                Board::new(40, 40).with_origin(ivec2(-19, -19)).with_shape(shape),
                Frame::new(shape, ivec2(-2, -2), to),
            );
            let filled: Vec<_> = frame.tiles(&board, true).collect();
            let is_inner = |&tile: &IVec2| shape.neighbors(tile).all(|it| filled.contains(&it));
            for tile in frame.tiles(&board, false) {
                assert!(filled.contains(&tile), "{shape:?} {to} {tile}");
                board.set(tile, Terrain::WALL);
            }
            assert!(
                filled.iter().all(|tile| is_inner(tile) != board.is_wall(*tile)),
                "{shape:?} {to}"
            );
        }
    }
}

#[test]
fn the_brush_paints_the_tile_under_the_pointer_and_grows_by_its_neighbours() {
    for shape in every_shape() {
        let mut designer = Designer::of(floor_of(shape));
        let tile = ivec2(-1, -3);
        let corner = designer.get::<BoardLayout>().tile_corners(tile).nth(2).unwrap();
        designer.drag_points(PointerButton::Primary, &[shape.center(tile).lerp(corner, 0.85)]);
        assert_eq!(designer.walls(), [tile], "{shape:?}");

        (0..2).for_each(|_| designer.press(Key::CloseBracket));
        designer.drag(&[tile.into()]);
        let walls = designer.walls();
        assert!(shape.neighbors(tile).all(|next| walls.contains(&next)), "{shape:?}");
        assert_eq!(walls.len(), if matches!(shape, BoardShape::Hexagons(_)) { 7 } else { 9 });
    }
}

#[test]
fn a_fill_stays_on_its_side_of_a_line() {
    for shape in every_shape() {
        let mut designer = Designer::of(floor_of(shape));
        designer.press(Key::L);
        designer.drag(&[[-7, -2], [7, 3]]);
        designer.click("water");
        designer.press(Key::F);
        designer.drag(&[[0, 5]]);
        let board = designer.get::<Board>();
        for tile in board.tiles().filter(|tile| !(-2..=3).contains(&tile.y)) {
            assert_eq!(
                board.terrain(tile) == Some(Terrain::WATER),
                tile.y > 0,
                "{shape:?}\n{board}"
            );
        }
    }
}

#[test]
fn a_generated_maze_is_connected_whatever_the_origin() {
    for shape in every_shape() {
        let mut designer = Designer::of(floor_of(shape));
        designer.click("Board");
        designer.click("Generate");
        let board = designer.get::<Board>();
        let floor: Vec<_> = board.tiles().filter(|&tile| !board.is_wall(tile)).collect();
        assert_eq!(board.shape(), shape);
        assert!(floor.len() > 50, "{shape:?}\n{board}");
        assert_eq!(shapes::area(board, floor[0]).len(), floor.len(), "{shape:?}\n{board}");
    }
}

#[test]
fn the_shape_is_changed_saved_kept_for_a_new_level_and_undone() {
    let mut designer = Designer::new(OPEN);
    let original = designer.level();
    designer.click("Board");
    designer.click("Hexagons");
    designer.click("Even columns");
    let shape = BoardShape::Hexagons(Stagger::EvenColumns);
    assert_eq!(designer.get::<BoardLayout>().shape(), shape);
    let saved = Level::parse(&designer.level().to_ron().unwrap()).unwrap();
    assert_eq!(saved.board().shape(), shape);
    (0..2).for_each(|_| designer.click("Undo"));
    assert_eq!(designer.level(), original);

    let mut designer = Designer::of(saved);
    designer.command(Key::N);
    assert_eq!((designer.get::<Board>().shape(), designer.level().goals().len()), (shape, 0));
}

#[test]
fn an_isometric_board_that_is_tied_to_an_entity_is_painted_where_it_is_seen() {
    let mut designer = Designer::new(OPEN);
    let place = Transform::from_xyz(-90.0, 40.0, 0.0).with_rotation(Quat::from_rotation_z(0.4));
    let holder = designer.world().spawn(place).id();
    designer.world().insert_resource(BoardLayout::xy(30.0).isometric().tied_to(holder));
    designer.settle();
    // Three tiles down to the right, and one up to the right.
    let seen = place.transform_point(vec3(4.0 * 30.0, -2.0 * 15.0, 0.0));
    designer.drag_through(
        PointerButton::Primary,
        &[(WINDOW / 2.0).to_pos2() + egui::vec2(seen.x, -seen.y)],
    );
    assert_eq!(designer.walls(), [ivec2(3, 1)]);
}
