use std::collections::HashSet;

use bevy::prelude::*;
use bevy_gridflow::{
    board::Stagger,
    field::{MovePoints, RouteError},
    prelude::*,
};

use crate::support::{
    at,
    game::Game,
    oracle::{self, Rules, TILE, units},
    random::cases,
};

fn is_cliff(from: IVec2, to: IVec2) -> bool {
    to.x > from.x && (to.x + to.y) % 5 == 0
}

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
            let open = rules.steps(tile).into_iter().filter(|step| {
                !is_on(&ending, tile) && !is_on(&blocked, step.0) && !is_cliff(tile, step.0)
            });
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
            .forbidding_step(is_cliff)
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
fn with_no_rules_it_is_the_one_route_and_the_tiles_within_the_budget() {
    cases(300, |dice| {
        let board = dice.board(20);
        let mut pathfinder = Pathfinder::new(dice.movement());
        let [from, to] = [(); 2].map(|()| dice.tile(&board));
        let route = pathfinder.route(&board, from, to);
        assert_eq!(pathfinder.route_with_rules(&board, from, to, &default()), route);

        let budget = dice.u32(..30);
        let range = pathfinder.move_range(&board, from, budget, &default());
        assert_eq!(range.tiles(), pathfinder.within(&board, from, budget));
        if pathfinder.movement().size() == 1 && range.contains(to) {
            assert_eq!(range.route(to), route);
        }
    });
}

#[test]
fn a_route_goes_round_what_the_rules_close_however_far_that_is() {
    for length in [3, 20, 100, 400] {
        let board = Board::new(5, 500);
        let rules = MoveRules::default().blocking(|tile| tile.x == 2 && tile.y < length);
        let route = Pathfinder::default().route_with_rules(&board, at(0, 0), at(4, 0), &rules);
        assert_eq!(route.unwrap().steps(), 4 + 2 * length as usize);
    }
}

#[test]
fn a_route_in_turns_takes_the_fewest_that_any_moves_can() {
    let mut long_ones = 0;
    cases(300, |dice| {
        let board = dice.board(12);
        let movement = dice.movement();
        let ground = Rules { board: &board, movement: &movement };
        let [from, to] = [(); 2].map(|()| dice.tile(&board));
        let [blocked, crossed, ending] =
            [(); 3].map(|()| board.tiles().filter(|_| dice.one_in(12)).collect::<Vec<_>>());
        let [left, per_turn] = [dice.u32(..8), dice.u32(..8)];
        let overspends = dice.bool();

        let is_on = |tiles: &[IVec2], tile| {
            ground.footprint(tile).iter().any(|under| tiles.contains(under))
        };
        // Every way to spend a turn's points, step by step.
        let ends_of_move = |start: IVec2, points: u32| {
            let budget = TILE * i64::from(points);
            let mut seen = HashSet::from([(start, 0)]);
            let mut unexplored = vec![(start, 0)];
            while let Some((tile, spent)) = unexplored.pop() {
                for (next, cost) in ground
                    .steps(tile)
                    .into_iter()
                    .filter(|_| tile == start || !is_on(&ending, tile))
                {
                    let can_pay = if overspends { spent < budget } else { spent + cost <= budget };
                    if can_pay
                        && !is_on(&blocked, next)
                        && !is_cliff(tile, next)
                        && seen.insert((next, spent + cost))
                    {
                        unexplored.push((next, spent + cost));
                    }
                }
            }
            let ends = seen.into_iter().map(|(tile, _)| tile);
            ends.filter(|&tile| tile == start || !is_on(&crossed, tile)).collect::<HashSet<_>>()
        };
        let points_in = |turn| if turn == 0 { left } else { per_turn };

        let mut reached = HashSet::from_iter(ground.cost(from).map(|_| from));
        let mut latest = reached.clone();
        let mut turns = 0;
        let fewest = loop {
            if latest.iter().any(|&tile| ground.footprint(tile).contains(&to)) {
                break Some(turns);
            } else if latest.is_empty() {
                break None;
            }
            let ends: Vec<_> =
                latest.iter().flat_map(|&tile| ends_of_move(tile, points_in(turns))).collect();
            latest = ends
                .into_iter()
                .filter(|&tile| reached.insert(tile) || turns == 0)
                .collect::<HashSet<_>>();
            turns += 1;
        };

        let rules = MoveRules::default()
            .blocking(|tile| blocked.contains(&tile))
            .not_stopping_on(|tile| crossed.contains(&tile))
            .forcing_stop_on(|tile| ending.contains(&tile))
            .forbidding_step(is_cliff);
        let rules = if overspends { rules.overspending() } else { rules };
        let points = MovePoints::per_turn(per_turn).with_left(left);
        let routes =
            Pathfinder::new(movement.clone()).route_in_turns(&board, from, to, points, &rules);
        assert_eq!(routes.as_ref().map(Vec::len), fewest, "{from} to {to} on\n{board}");

        let mut tile = from;
        for (turn, route) in routes.iter().flatten().enumerate() {
            assert_eq!((route.start(), ground.walk(route)), (tile, units(route.distance())));
            assert!(ends_of_move(tile, points_in(turn)).contains(&route.end()));
            assert!(overspends || ground.walk(route) <= TILE * i64::from(points_in(turn)));
            tile = route.end();
        }
        assert!(routes.is_none() || ground.footprint(tile).contains(&to));
        long_ones += usize::from(fewest > Some(2));
    });
    assert!(long_ones > 25, "only {long_ones} took three turns");
}

#[test]
fn the_steps_of_a_movement_are_the_oracles_and_only_they_make_a_route() {
    let mut refused = 0;
    cases(200, |dice| {
        let board = dice.board(10);
        let movement = dice.movement();
        let rules = Rules { board: &board, movement: &movement };
        assert_eq!(Route::from_tiles(&board, &movement, []), Err(RouteError::Empty));
        assert_eq!(movement.steps_from(&board, IVec2::MAX).count(), 0);

        let mut tiles = vec![dice.tile(&board)];
        while let Ok(route) = Route::from_tiles(&board, &movement, tiles.iter().copied()) {
            assert_eq!((route.tiles(), units(route.distance())), (&tiles[..], rules.walk(&route)));
            let from = route.end();
            let expected = rules.steps(from);
            let cheapest =
                |to| expected.iter().filter(|step| step.0 == to).map(|step| step.1).min();
            let steps: Vec<_> = movement.steps_from(&board, from).collect();
            for to in board.tiles() {
                let found: Vec<_> = steps
                    .iter()
                    .filter(|step| step.to == to)
                    .map(|step| units(step.cost))
                    .collect();
                assert_eq!(found, Vec::from_iter(cheapest(to)));
                assert_eq!(
                    movement.can_step(&board, from, to),
                    cheapest(to).is_some() && !rules.must_break(from, to)
                );
            }

            let strays = expected.is_empty() || dice.one_in(6);
            tiles.push(if strays { dice.any_tile(&board) } else { dice.pick(&expected).0 });
        }

        let last = tiles.len() - 1;
        match Route::from_tiles(&board, &movement, tiles.iter().copied()) {
            Err(RouteError::Impassable { index, tile, .. }) => {
                assert!(index == last && (!board.contains(tile) || rules.cost(tile).is_none()))
            }
            Err(RouteError::NoStep { index, from, to, .. }) => {
                refused += 1;
                assert!(index == last && rules.steps(from).iter().all(|step| step.0 != to));
            }
            other => panic!("{other:?}"),
        }
    });
    assert!(refused > 50);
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
