use super::*;
use crate::editor::state::Tool;

fn agent_tile(designer: &mut Designer) -> IVec2 {
    let world = designer.world();
    world.query_filtered::<&Tile, With<Agent>>().single(world).unwrap().0
}

#[test]
fn turns_are_stepped_restarted_and_played() {
    let mut designer = Designer::new("S...T");
    designer.click("⏭ Step");
    designer.press(Key::N);
    assert_eq!(agent_tile(&mut designer), IVec2::new(2, 0));
    designer.click("⟲ Restart");
    assert_eq!(agent_tile(&mut designer), IVec2::ZERO);
    assert_eq!(designer.get::<Turns>().number(), 0);
    designer.click("▶ Play");
    assert!(!designer.get::<Turns>().is_paused());
}

#[test]
fn a_movement_is_changed_live_and_undone() {
    let mut designer = Designer::new(OPEN);
    let distance = |designer: &mut Designer| {
        let world = designer.world();
        world.query::<&Field>().single(world).unwrap().distance(IVec2::new(0, 2))
    };
    designer.click("Field");
    designer.click("Eight, equal");
    assert_eq!(distance(&mut designer), Some(Distance::from_tiles(4)));
    assert!(designer.is_unsaved());
    designer.click("Undo");
    assert_eq!(distance(&mut designer), Some(Distance::from_tiles(6)));
    assert!(!designer.is_unsaved());
}

#[test]
fn the_inspector_describes_the_tile_and_the_agent() {
    let mut designer = Designer::new(OPEN);
    designer.click("Select");
    designer.drag(&[[0, 2]]);
    assert!(designer.query_by_label("(0, 2)  floor, cost 1, distance 6").is_some());
    assert!(designer.query_by_label("Agent at (0, 2), on main").is_some());
}

#[test]
fn overlays_reach_the_view() {
    let mut designer = Designer::new(OPEN);
    designer.click("Show");
    designer.click("Heat map");
    designer.click("Spreading wave");
    let view = designer.get::<BoardView>();
    assert!(!view.heat_map && view.wave.is_some());
    designer.click("Spreading wave");
    assert_eq!(designer.get::<BoardView>().wave, None);
}

#[test]
fn shortcuts_do_not_fire_while_typing() {
    let mut designer = Designer::new(OPEN);
    designer.get_all_by_role(egui::accesskit::Role::SpinButton).next().unwrap().click();
    designer.settle();
    designer.press(Key::E);
    assert!(designer.get::<Editor>().has_keyboard());
    assert_eq!(designer.editor_state().tool, Tool::Brush);
    designer.press(Key::Enter);
    designer.press(Key::E);
    assert_eq!(designer.editor_state().tool, Tool::Eraser);
}

#[test]
fn rooms_and_a_cost_layer_are_drawn_over_the_board() {
    use crate::board::{CostLayer, Toll};
    let mut designer = Designer::new("S.#..\n..#.T");
    designer.world().resource_mut::<Board>().set_toll(CostLayer::new(7), IVec2::ZERO, Toll::Closed);
    designer.click("Show");
    let tinted = |designer: &Designer, tile| {
        let middle = designer.position(tile);
        let covers = |shape: &egui::epaint::ClippedShape| {
            let egui::Shape::Mesh(mesh) = &shape.shape else { return false };
            let quads = mesh.vertices.chunks_exact(4);
            quads
                .map(|quad| egui::Rect::from_two_pos(quad[0].pos, quad[2].pos))
                .any(|quad| quad.contains(middle))
        };
        designer.output().shapes.iter().any(covers)
    };
    let row = |designer: &Designer| [0, 1, 2, 3].map(|x| tinted(designer, [x, 0]));
    assert_eq!(row(&designer), [false; 4]);

    designer.click("Cost layer");
    designer.click("Layer 7");
    assert_eq!(row(&designer), [true, false, false, false]);
    designer.click("Rooms");
    assert_eq!(row(&designer), [true, true, false, true]);
}
