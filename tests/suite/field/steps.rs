use std::collections::HashSet;

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::support::{
    at, field_to,
    oracle::{self, Rules, units},
    random::cases,
    tiles,
};

#[test]
fn steps_routes_and_goals_follow_from_the_distances() {
    cases(200, |dice| {
        let board = dice.board(14);
        let field = dice.field(&board);
        let (rules, distances) =
            (Rules { board: &board, movement: field.movement() }, oracle::expected(&board, &field));
        for tile in board.tiles() {
            let Some(&here) = distances.get(&tile) else {
                assert_eq!(
                    (field.next_step(&board, tile), field.route(&board, tile)),
                    (None, None)
                );
                continue;
            };
            let lower =
                |&(to, _): &(IVec2, i64)| distances.get(&to).is_some_and(|&there| there < here);
            let arrived = rules.seeds(field.goals()).contains(&(tile, here));
            let down: Vec<_> =
                rules.steps(tile).into_iter().filter(lower).filter(|_| !arrived).collect();
            let length = |&(to, cost): &(IVec2, i64)| distances[&to] + cost;
            let shortest = down.iter().map(length).min();
            let best: HashSet<_> = down
                .iter()
                .filter(|step| Some(length(step)) == shortest)
                .map(|step| step.0)
                .collect();
            assert_eq!(field.best_steps(&board, tile).collect::<HashSet<_>>(), best);
            assert!(
                field.next_step(&board, tile).map_or(best.is_empty(), |next| best.contains(&next))
            );

            let (route, goal) =
                (field.route(&board, tile).unwrap(), field.goal_from(&board, tile).unwrap());
            assert_eq!(rules.walk(&route), units(route.distance()));
            assert_eq!(rules.walk(&route) + distances[&route.end()], here);
            assert!(rules.seeds(&[goal]).contains(&(route.end(), distances[&route.end()])));
        }
    });
}

#[test]
fn routes_over_open_ground_stay_near_a_straight_line() {
    let board = Board::new(129, 129).with_origin(at(-64, -64));
    for neighborhood in [Neighborhood::Four, Neighborhood::Eight, Neighborhood::EightEqual] {
        let field =
            field_to(&board, Movement::four_way().with_neighborhood(neighborhood), &[IVec2::ZERO]);
        for start in board.tiles().step_by(7).filter(|&tile| tile != IVec2::ZERO) {
            let line = start.as_vec2().normalize();
            for tile in field.route(&board, start).unwrap().tiles() {
                assert!(
                    line.perp_dot(tile.as_vec2()).abs() <= 2.5,
                    "{neighborhood:?}: {tile} from {start}"
                );
            }
        }
    }
}

#[test]
fn a_far_goal_with_a_bias_beats_a_near_one() {
    let board = Board::new(11, 1);
    let mut field = Field::default();
    field.set_goals([Goal::default().at(at(0, 0)), Goal::default().with_bias(-10).at(at(10, 0))]);
    field.update(&board);
    assert_eq!(field.distance(at(2, 0)), tiles(-2));
    assert_eq!(field.goal_from(&board, at(2, 0)).unwrap().tile(), at(10, 0));
    assert_eq!(field.route(&board, at(8, 0)).unwrap().to_string(), "(8, 0) → (9, 0) → (10, 0)");
}

#[test]
fn a_stale_field_leads_into_no_wall_and_knows_no_other_board() {
    let mut board = Board::new(3, 1);
    let field = field_to(&board, Movement::four_way(), &[IVec2::ZERO]);
    board.set(at(1, 0), Terrain::WALL);
    assert_eq!(field.next_step(&board, at(2, 0)), None);
    assert_eq!(field.route(&Board::new(40, 40), at(2, 0)), None);
}

#[test]
fn a_lower_goal_is_not_worth_a_link_that_costs_more_than_it_saves() {
    let mut board = crate::support::board("...#..");
    board.add_link(Link::two_way(at(1, 0), at(5, 0)).with_cost(255)).unwrap();
    let mut field = Field::default();
    field.set_goals([Goal::default().at(at(1, 0)), Goal::default().with_bias(-1).at(at(5, 0))]);
    field.update(&board);
    assert_eq!(field.route(&board, at(0, 0)).map(|route| route.distance()), tiles(1));
}

#[test]
fn no_wall_cuts_off_a_movement_that_passes_walls() {
    let board = Board::new(5, 1);
    let flyer = field_to(&board, Movement::four_way().with_uniform_cost(1), &[at(4, 0)]);
    assert_eq!(flyer.chokepoints(&board, [at(0, 0)]), []);
}
