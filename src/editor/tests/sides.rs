//! The Fence tool.

use PointerButton::{Primary, Secondary};

use super::*;
use crate::editor::sides;

impl Designer {
    fn fences(&self) -> Vec<Fence> {
        self.get::<Board>().fences().collect()
    }
}

#[test]
fn a_click_closes_the_nearest_side_on_every_shape() {
    for shape in every_shape() {
        let mut designer = Designer::of(floor_of(shape));
        designer.click("Fence");
        let tile = ivec2(-3, -1);
        for (count, next) in (1..).zip(shape.neighbors(tile)) {
            designer.drag_points(Primary, &[shape.center(tile).lerp(shape.center(next), 0.35)]);
            assert!(designer.get::<Board>().fence(next, tile).is_some_and(Fence::is_two_way));
            assert_eq!(designer.fences().len(), count, "{shape:?}");
        }
    }
}

#[test]
fn a_run_joins_its_corners_without_a_gap_and_keeps_one_hand() {
    let mut random = fastrand::Rng::with_seed(1);
    for shape in every_shape() {
        let layout = BoardLayout::default().with_shape(shape);
        for _ in 0..100 {
            let [from, to] = [-9..-1, 1..9].map(|columns| {
                let tile = ivec2(random.i32(columns), random.i32(-9..9));
                layout.tile_corners(tile).nth(random.usize(..4)).unwrap()
            });
            let (mut corner, mut hands) = (from, Vec::new());
            for side in sides::between(&layout, from + 0.03, to - 0.03) {
                let [one, other] = layout.side_between(side.near, side.far).unwrap();
                hands.push(one.abs_diff_eq(corner, 1e-3));
                assert!(
                    hands[0] == hands[hands.len() - 1]
                        && (hands[0] || other.abs_diff_eq(corner, 1e-3))
                );
                corner = if hands[0] { other } else { one };
            }
            assert!(corner.abs_diff_eq(to, 1e-3), "{shape:?} {from} {to}");
        }
    }
}

#[test]
fn a_drag_builds_a_fence_that_is_one_step_to_undo() {
    let mut designer = Designer::new(OPEN);
    designer.press(Key::W);
    designer.drag_points(Primary, &[vec2(1.4, 2.4), vec2(3.0, 1.0), vec2(1.6, -0.4)]);
    let whole = [0, 1, 2].map(|y| Fence::two_way(ivec2(1, y), ivec2(2, y)));
    assert_eq!(designer.fences(), whole);
    designer.drag_points(Secondary, &[vec2(1.6, 1.0)]);
    assert_eq!(designer.fences(), [whole[0], whole[2]]);
    designer.click("Undo");
    assert_eq!(designer.fences(), whole);
    designer.click("Undo");
    assert!(designer.fences().is_empty() && !designer.is_unsaved());
}

#[test]
fn a_one_way_fence_is_crossed_from_where_it_was_pressed() {
    let mut designer = Designer::new(OPEN);
    designer.press(Key::W);
    designer.drag_points(Primary, &[vec2(1.4, 1.0)]);
    let before = designer.fences();
    designer.click("One-way");
    designer.click("water");
    for (x, start, end) in [(1.3, 2, 1), (1.7, 1, 2)] {
        designer.drag_points(Primary, &[vec2(x, 2.4), vec2(1.5, -0.4)]);
        let ledge = |y| Fence::closing(ivec2(start, y), ivec2(end, y)).with_terrain(Terrain::WATER);
        assert_eq!(designer.fences(), [0, 1, 2].map(ledge));
    }
    (0..2).for_each(|_| designer.click("Undo"));
    assert_eq!(designer.fences(), before);
}

#[test]
fn fences_bound_a_fill_and_the_eraser_clears_them() {
    let mut designer = Designer::new(OPEN);
    designer.press(Key::W);
    designer.drag_points(Primary, &[vec2(1.4, 2.4), vec2(1.4, -0.4)]);
    designer.press(Key::F);
    designer.drag(&[[0, 0]]);
    assert_eq!(designer.rows(), "##... ##... ##...");
    designer.press(Key::E);
    designer.drag(&[[2, 1], [2, 2]]);
    assert_eq!(designer.fences(), [Fence::two_way(ivec2(1, 0), ivec2(2, 0))]);
}

#[test]
fn undo_keeps_a_fence_that_the_game_has_changed() {
    let mut designer = Designer::new(OPEN);
    designer.press(Key::W);
    designer.drag_points(Primary, &[vec2(1.4, 2.4), vec2(1.4, -0.4)]);
    let moat = Fence::two_way(ivec2(1, 1), ivec2(2, 1)).with_terrain(Terrain::WATER);
    designer.world().resource_mut::<Board>().add_fence(moat).unwrap();
    designer.click("Undo");
    assert_eq!(designer.fences(), [moat]);
}
