use super::*;

fn links(designer: &Designer) -> Vec<[IVec3; 2]> {
    designer
        .get::<Board>()
        .links()
        .map(|link| [link.start(), link.end()].map(IVec2::to_3d))
        .collect()
}

#[test]
fn a_storey_is_added_painted_removed_and_brought_back() {
    let mut designer = Designer::new("S.T");
    designer.click("Board");
    designer.click("Add above");
    designer.drag(&[ivec2(1, 0).on_storey(1).into()]);
    designer.press(Key::G);
    designer.drag(&[ivec2(2, 0).on_storey(1).into()]);
    let two_storeys = designer.level();
    assert_eq!(two_storeys.board().to_string(), ".#.\n\n...\n");
    assert_eq!(two_storeys.goals()[1].tile().to_3d(), ivec3(2, 0, 1));

    designer.click("Remove");
    assert_eq!((designer.rows(), designer.level().goals().len()), ("...".into(), 1));
    assert_eq!(designer.get::<BoardLayout>().storey(), 0);
    designer.get_by_label_contains("That removed 1 goal");
    designer.command(Key::Z);
    assert_eq!(designer.level(), two_storeys);
}

#[test]
fn a_click_makes_stairs_and_a_drag_goes_along_to_another_storey() {
    let mut designer = Designer::of(Level::new(Board::new(5, 1).with_storeys(3)));
    designer.press(Key::K);
    designer.drag(&[[0, 0]]);
    assert_eq!(links(&designer), [[ivec3(0, 0, 0), ivec3(0, 0, 1)]]);

    let [from, to] = [[2, 0], [4, 0]].map(|tile| designer.position(tile));
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: default(),
    };
    designer.send(Event::PointerMoved(from));
    designer.send(button(from, true));
    (0..3).for_each(|_| designer.press(Key::PageUp));
    designer.send(Event::PointerMoved(to));
    designer.send(button(to, false));
    assert_eq!(links(&designer)[1], [ivec3(2, 0, 0), ivec3(4, 0, 2)]);
}

#[test]
fn a_stroke_of_the_brush_ends_with_its_storey() {
    let mut designer = Designer::of(Level::new(Board::new(3, 1).with_storeys(2)));
    let [from, to] = [[0, 0], [2, 0]].map(|tile| designer.position(tile));
    designer.send(Event::PointerMoved(from));
    designer.send(Event::PointerButton {
        pos: from,
        button: PointerButton::Primary,
        pressed: true,
        modifiers: default(),
    });
    designer.press(Key::PageUp);
    designer.send(Event::PointerMoved(to));
    assert_eq!(designer.get::<Board>().to_string(), "...\n\n#..\n");
}
