//! Sight, taut routes and sampled directions, against the sides of tiles as plain segments.

use bevy::{math::DVec2, prelude::*};
use bevy_gridflow::{board::Stagger, prelude::*};

use crate::support::{
    at, board, field_to,
    geometry::{self, STAGGERS},
    oracle::Rules,
    random::{Dice, MUD, cases},
};

/// The sides that `is_closed` is true of, given the tile that a step would leave and the other.
fn sides(board: &Board, is_closed: impl Fn(IVec2, IVec2) -> bool) -> Vec<[DVec2; 2]> {
    let pairs = board
        .tiles()
        .flat_map(|from| geometry::sharing_a_side(board.shape(), from).map(move |to| (from, to)));
    pairs
        .filter(|&(from, to)| is_closed(from, to))
        .map(|(from, to)| geometry::side(board.shape(), from, to))
        .collect()
}

/// The sides that cannot be passed either way.
pub fn closed_sides(rules: Rules) -> Vec<[DVec2; 2]> {
    let on_foot = rules.movement.clone().with_links(false);
    let rules = Rules { movement: &on_foot, ..rules };
    let passes =
        |from, to| rules.cost(from).is_some() && rules.moves(from).iter().any(|step| step.0 == to);
    let is_intact = |tile| {
        rules
            .footprint(tile)
            .iter()
            .all(|&it| rules.board.terrain(it).is_some_and(|it| on_foot.can_enter(it)))
    };
    sides(rules.board, |from, to| {
        let is_floor = |tile| rules.cost(tile).is_some() && is_intact(tile);
        is_floor(from)
            && (rules.cost(to).is_none() || is_floor(to) && !passes(from, to) && !passes(to, from))
    })
}

fn any_point(dice: &mut Dice, board: &Board) -> Vec2 {
    board.shape().center(dice.tile(board)) + (vec2(dice.f32(), dice.f32()) - 0.5) * 0.49
}

#[test]
fn sight_is_symmetric_and_is_blocked_exactly_by_what_its_line_goes_through() {
    let (mut seen, mut hidden) = (0, 0);
    cases(100, |dice| {
        let (board, sight) = (dice.board(10), LineOfSight::default().with_opaque(MUD));
        let (shape, layout) = (board.shape(), BoardLayout::default().with_shape(board.shape()));
        for _ in 0..30 {
            let is_by_tiles = dice.bool();
            let [one, other] = [(); 2].map(|()| {
                if is_by_tiles { shape.center(dice.tile(&board)) } else { any_point(dice, &board) }
            });
            let ends = [one, other].map(|point| layout.point_to_tile(point));
            let sees = sight.between_points(&board, one, other);
            assert_eq!(sees, sight.between_points(&board, other, one));

            let is_opaque = |tile| {
                !ends.contains(&tile) && board.terrain(tile).is_none_or(|it| sight.is_opaque(it))
            };
            let blocking = sides(&board, |from, to| {
                is_opaque(to)
                    || board.fence(from, to).is_some_and(|it| sight.is_opaque(it.terrain()))
            });
            let line = [one, other].map(|point| geometry::place(shape, point));
            if blocking.iter().any(|&side| geometry::cross(line, side)) {
                hidden += 1;
                assert!(!sees, "{one} to {other} on\n{board}");
            } else if blocking.iter().all(|&side| geometry::gap_between(line, side) > 1e-3) {
                seen += 1;
                assert!(sees, "{one} to {other} on\n{board}");
            }
        }
    });
    assert!(seen > 1000 && hidden > 1000, "{seen} were seen and {hidden} hidden");
}

#[test]
fn sight_passes_one_corner_and_not_between_two() {
    let sees = |text| LineOfSight::default().between_tiles(&board(text), at(0, 0), at(2, 2));
    assert_eq!(
        ["... #.. ...", "... ... .#.", "... #.. .#.", "... .#. ...", "..# ... #.."].map(sees),
        [true, true, false, false, true]
    );
    let hexagons = Board::new(9, 9).with_shape(BoardShape::Hexagons(Stagger::OddColumns));
    assert_eq!(LineOfSight::default().visible_from(&hexagons, at(4, 4), 2.0).count(), 19);
}

#[test]
fn a_taut_route_keeps_its_radius_clear_and_is_no_longer() {
    let (mut corners, mut steps) = (0, 0);
    cases(200, |dice| {
        let (board, movement) = (dice.board(24), dice.movement());
        let closed = closed_sides(Rules { board: &board, movement: &movement });
        let (mut pathfinder, shape) = (Pathfinder::new(movement.clone()), board.shape());
        for _ in 0..5 {
            let Some(route) = pathfinder.route(&board, dice.tile(&board), dice.tile(&board)) else {
                continue;
            };
            let radius =
                dice.f32() * if matches!(shape, BoardShape::Hexagons(_)) { 0.27 } else { 0.48 };
            let taut = route.pulled_taut(&board, &movement, radius);
            assert_eq!([taut[0].tile, taut[taut.len() - 1].tile], [route.start(), route.end()]);
            for [from, to] in taut.array_windows() {
                let line = [from.tile, to.tile].map(|tile| geometry::middle(shape, tile));
                let gap = closed
                    .iter()
                    .map(|&side| geometry::gap_between(line, side))
                    .fold(1.0, f64::min);
                assert!(
                    to.is_jump || gap > f64::from(radius) - 1e-3,
                    "{from:?} to {to:?} passes at {gap}\n{board}"
                );
                assert!(
                    !to.is_jump
                        || route.tiles().array_windows().any(|&step| step == [from.tile, to.tile])
                );
            }
            (corners, steps) = (corners + taut.len() - 1, steps + route.steps());
        }
    });
    assert!(corners * 3 < steps * 2, "{steps} steps became {corners}");
}

#[test]
fn in_the_open_a_sample_points_at_the_goal_and_its_distance_has_no_jumps() {
    let shapes = STAGGERS
        .map(BoardShape::Hexagons)
        .into_iter()
        .chain([BoardShape::Diamonds(Stagger::OddRows)]);
    let squares = [Neighborhood::Four, Neighborhood::Eight, Neighborhood::EightEqual]
        .map(|it| (BoardShape::Squares, it));
    for (shape, neighborhood) in shapes.map(|it| (it, Neighborhood::Four)).chain(squares) {
        let (board, goal) = (Board::new(80, 80).with_shape(shape), at(41, 38));
        let layout = BoardLayout::xz(3.0).isometric().with_shape(shape);
        let field = field_to(&board, Movement::four_way().with_neighborhood(neighborhood), &[goal]);
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let point = vec2(rng.f32(), rng.f32()) * 70.0 + 5.0;
            let sample =
                |point| field.sample(&board, &layout, layout.point_to_world(point)).unwrap();
            let straight = (layout.tile_to_world(goal) - layout.point_to_world(point)).normalize();
            let expected = if layout.point_to_tile(point) == goal { Vec3::ZERO } else { straight };
            assert!(
                sample(point).direction.abs_diff_eq(expected, 1e-3),
                "{shape:?} {neighborhood:?} at {point}"
            );
            assert!((sample(point).distance - sample(point + 0.05).distance).abs() < 0.21);
        }
    }
}

#[test]
fn a_point_that_follows_its_samples_crosses_nothing_closed_and_arrives() {
    let mut arrivals = 0;
    cases(150, |dice| {
        dice.leave_out_breakables();
        dice.leave_out_storeys();
        let (board, movement) = (dice.board(16), dice.movement());
        let field = field_to(&board, movement.clone(), &[dice.tile(&board)]);
        let (closed, layout) = (
            closed_sides(Rules { board: &board, movement: &movement }),
            BoardLayout::xy(1.0).with_shape(board.shape()),
        );
        let (mut point, to_middle) = (any_point(dice, &board), (movement.size() - 1) as f32 / 2.0);
        let Some(route) = field.route(&board, layout.point_to_tile(point)) else { return };
        for steps_left in (0..100 * (route.steps() + 1)).rev() {
            let world = layout.point_to_world(point + to_middle);
            let sample = field.sample(&board, &layout, world).unwrap();
            if sample.direction == Vec3::ZERO && sample.jump_target.is_none() {
                break;
            }
            let next = layout
                .world_to_point(sample.jump_target.unwrap_or(world + sample.direction * 0.05))
                - to_middle;
            let step = [point, next].map(|point| geometry::place(board.shape(), point));
            assert!(
                sample.jump_target.is_some()
                    || !closed.iter().any(|&side| geometry::cross(step, side)),
                "at {point} of\n{board}"
            );
            assert!(steps_left > 0, "it is still at {point} of\n{board}");
            point = next;
        }
        assert_eq!(field.distance(layout.point_to_tile(point)), Some(Distance::ZERO));
        arrivals += 1;
    });
    assert!(arrivals > 80, "only {arrivals} had a route");
}

#[test]
fn a_test_blocks_sight_as_a_terrain_on_the_same_tiles_does() {
    cases(40, |dice| {
        let board = dice.board(10);
        let by_test = LineOfSight::default().blocking(|tile| tile.element_sum() % 5 == 0);
        let mut walled = board.clone();
        for tile in board.tiles().filter(|tile| tile.element_sum() % 5 == 0) {
            walled.set(tile, Terrain::WALL);
        }
        let (from, by_terrain) = (dice.tile(&board), LineOfSight::default());
        // A wall is seen if any of it is, and a unit only if its middle is.
        let is_open = |tile: &IVec2| !walled.is_wall(*tile);
        let seen = by_test.visible_from(&board, from, 9.0).filter(is_open);
        assert!(seen.eq(by_terrain.visible_from(&walled, from, 9.0).filter(is_open)));
    });
}

#[test]
fn a_slide_of_any_length_ends_where_one_could_walk_to() {
    let mut moved = 0;
    cases(100, |dice| {
        dice.leave_out_sizes();
        let board = dice.board(10);
        let layout = BoardLayout::xz(2.0).fitted_to(&board);
        let (movement, start) = (Movement::four_way().with_links(false), dice.tile(&board));
        let mut pathfinder = Pathfinder::new(movement.clone());
        let mut place = layout.tile_to_world(start) + Vec3::Y;
        for _ in 0..if pathfinder.can_reach(&board, start, start) { 30 } else { 0 } {
            let by = vec3(dice.f32() - 0.5, 0.0, dice.f32() - 0.5) * dice.pick(&[1.0, 5.0, 90.0]);
            let next = movement.slide(&board, &layout, place, by, dice.f32());
            let [from, to] = [place, next].map(|it| layout.world_to_tile(it));
            assert!(
                pathfinder.can_reach(&board, from, to) && next.y == place.y,
                "{from} to {to} on\n{board}"
            );
            (place, moved) = (next, moved + u32::from(from != to));
        }
    });
    assert!(moved > 500, "{moved}");
}
