use bevy::prelude::*;
use bevy_gridflow::{board::Stagger, prelude::*};

use crate::support::{
    at,
    game::Game,
    oracle::{self, Rules, TILE, units},
    random::cases,
};

#[test]
fn ranges_and_routes_under_rules_equal_the_oracle() {
    let mut routes = 0;
    cases(300, |dice| {
        let (board, movement) = (dice.board(14), dice.movement());
        let (rules, from, budget) =
            (Rules { board: &board, movement: &movement }, dice.tile(&board), dice.u32(..14));
        let [blocked, crossed, ending] =
            [(); 3].map(|()| board.tiles().filter(|_| dice.one_in(12)).collect::<Vec<_>>());
        let climb = |from: IVec2, to: IVec2| 2 * u32::from(to.y > from.y && to.x % 3 == 0);
        let is_on = |tiles: &[IVec2], tile| {
            tile != from && rules.footprint(tile).iter().any(|it| tiles.contains(it))
        };
        let steps = |tile| {
            let open = rules
                .moves(tile)
                .into_iter()
                .filter(|step| !is_on(&ending, tile) && !is_on(&blocked, step.0));
            open.map(|(to, cost)| (to, cost + TILE * i64::from(climb(tile, to))))
                .collect::<Vec<_>>()
        };
        let mut expected =
            oracle::dijkstra(rules.cost(from).map(|_| (from, 0)).into_iter().collect(), steps);
        expected.retain(|&tile, _| !is_on(&crossed, tile));
        let walk = |route: Route| {
            let cost = |&[from, to]: &[IVec2; 2]| {
                steps(from).into_iter().filter(|it| it.0 == to).map(|it| it.1).min().unwrap()
            };
            assert_eq!(
                (route.start(), units(route.distance())),
                (from, route.tiles().array_windows().map(cost).sum())
            );
            units(route.distance())
        };

        let own = MoveRules::default()
            .blocking(|tile| blocked.contains(&tile))
            .not_stopping_on(|tile| crossed.contains(&tile))
            .forcing_stop_on(|tile| ending.contains(&tile))
            .with_extra_cost(climb);
        let mut pathfinder = Pathfinder::new(movement.clone());
        for to in [(); 5].map(|()| dice.any_tile(&board)) {
            assert_eq!(
                pathfinder.route_with_rules(&board, from, to, &own).map(walk),
                rules.covering(&expected).get(&to).copied()
            );
        }
        expected.retain(|_, distance| *distance <= TILE * i64::from(budget));
        let range = pathfinder.move_range(&board, from, budget, &own);
        oracle::assert_distances(&board, &expected, |tile| range.distance(tile));
        assert!(
            range.tiles().len() == expected.len()
                && range.tiles().is_sorted_by_key(|it| it.distance)
        );
        for tile in board.tiles() {
            assert_eq!(range.route(tile).map(walk), expected.get(&tile).copied());
        }
        routes += expected.len();
    });
    assert!(routes > 3000, "only {routes} tiles were in range");
}

#[test]
fn with_no_rules_it_is_the_one_route() {
    cases(200, |dice| {
        dice.leave_out_breakables();
        let (board, mut pathfinder) =
            (dice.board(20), Pathfinder::new(dice.movement().with_size(1)));
        let (from, to) = (dice.tile(&board), dice.tile(&board));
        assert_eq!(
            pathfinder.route_with_rules(&board, from, to, &default()),
            pathfinder.route(&board, from, to)
        );
    });
}

#[test]
fn a_unit_walks_exactly_the_route_of_its_range_round_other_units() {
    let board = Board::new(7, 5).with_shape(BoardShape::Hexagons(Stagger::EvenRows));
    let mut game = Game::new(board.clone());
    game.record::<AgentStepped>();
    let unit = game.solid(at(0, 2));
    (1..4).for_each(|y| _ = game.solid(at(2, y)));
    game.update();
    let rules =
        MoveRules::default().blocking(game.world().resource::<Occupancy>().held_by_others(unit));
    let route =
        Pathfinder::default().move_range(&board, at(0, 2), 6, &rules).route(at(4, 2)).unwrap();
    drop(rules);
    assert!(route.steps() > 4);
    game.entity(unit).insert(FollowRoute::new(route.clone()));
    game.turns(8);
    assert!(
        game.recorded::<AgentStepped>()
            .iter()
            .map(|it| it.to)
            .eq(route.tiles()[1..].iter().copied())
    );
}

#[test]
fn a_unit_that_is_told_to_stay_arrives_each_time() {
    let mut game = Game::new(Board::new(3, 3));
    game.record::<AgentArrived>();
    let unit =
        game.spawn((Agent::default().arrive_after_glide(), AgentSpeed::new(5.0), Tile::new(1, 1)));
    let range =
        Pathfinder::default().move_range(game.board(), IVec2::ONE, 2, &MoveRules::default());
    for _ in 0..3 {
        game.entity(unit).insert(FollowRoute::new(range.route(IVec2::ONE).unwrap()));
        game.turns(2);
        assert_eq!(game.recorded::<AgentArrived>().len(), 1);
        game.entity(unit).remove::<FollowRoute>();
    }
}
