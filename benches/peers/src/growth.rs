//! Work that must not grow with what it is not about. Each ratio is the time of the larger case over
//! that of the smaller.

use std::time::Duration;

use bevy::prelude::*;
use bevy_gridflow::{field::Influences, prelude::*};

use crate::{
    app,
    report::Report,
    support::{median, time, typical},
};

pub fn measure(report: &mut Report) {
    println!("\ngrowth, on open boards");
    let mut compare = |what, name, [small, large]: [Duration; 2]| {
        report.ratio(what, large, name, large.div_duration_f64(small));
    };
    let whole = limited_flood(None);
    for limit in [12, 128, 200, 400] {
        compare(
            "flood of 512² with a greatest distance",
            format!("limit_{limit}_over_none"),
            [whole, limited_flood(Some(limit))],
        );
    }
    let [small, large] = [128, 2048].map(flee);
    let [few, many] = [1, 10_000].map(among_links);
    for (what, name, times) in [
        ("flee field, threat of 12 moves", "flee_2048_over_128", [small[0], large[0]]),
        ("flee field, a far edit", "flee_edit_2048_over_128", [small[1], large[1]]),
        ("route toward a wall two tiles away", "toward_over_short_route", toward_wall()),
        ("route of three steps", "route_10000_links_over_1", [few[0], many[0]]),
        ("can A reach B after an edit", "reach_10000_links_over_1", [few[1], many[1]]),
        (
            "a turn of arrivals, each at its own goal",
            "arrivals_10000_over_1000",
            [1000, 10_000].map(arrivals),
        ),
        ("moving an obstacle by a tile", "obstacle_1000_over_100", [100, 1000].map(move_obstacle)),
        ("a question for each movement", "movements_170_over_17", [17, 170].map(ask_each_movement)),
    ] {
        compare(what, name.into(), times);
    }
}

fn limited_flood(limit: Option<u32>) -> Duration {
    let (board, mut field) = (Board::new(512, 512), Field::default());
    field.set_max_distance(limit);
    field.set_goals([IVec2::splat(256)]);
    typical(|| field.flood(&board))
}

/// The times to follow a move of the threat, and an edit far from it.
fn flee(side: u32) -> [Duration; 2] {
    let (mut board, mut threat, mut flee) =
        (Board::new(side, side), Field::default().with_max_distance(12), Field::default());
    let mut update = |board: &Board, x| {
        threat.set_goals([IVec2::new(x, 64)]);
        threat.update(board);
        flee.update_with(board, Influences::default().fleeing(&threat, -1.2))
    };
    let moves = median((40..90).map(|x| time(|| update(&board, x))).collect());
    let mut edit = |x| {
        board.set(IVec2::new(x, 3), Terrain::WALL);
        time(|| update(&board, 89))
    };
    [moves, median((0..50).map(&mut edit).collect())]
}

fn toward_wall() -> [Duration; 2] {
    let (mut board, mut pathfinder, from) =
        (Board::new(1024, 1024), Pathfinder::default(), IVec2::splat(500));
    board.set(from + 2 * IVec2::X, Terrain::WALL);
    [
        typical(|| pathfinder.route(&board, from, from + IVec2::X)),
        typical(|| pathfinder.route_toward(&board, from, from + 2 * IVec2::X)),
    ]
}

/// The times of a short route, and of asking after an edit about two floors that only links join.
fn among_links(count: i32) -> [Duration; 2] {
    let (mut board, mut pathfinder) =
        (Board::from_fn(512, 512, |tile| tile.x == 300), Pathfinder::default());
    for index in 0..count {
        let from = IVec2::new(100 + index % 100, 100 + index / 100);
        board.add_link(Link::two_way(from, from + 250 * IVec2::X)).expect("it is on the board");
    }
    let route = typical(|| pathfinder.route(&board, IVec2::splat(20), IVec2::new(23, 20)));
    let mut ask = |x| {
        board.set(IVec2::new(2 * x, 400), Terrain::WALL);
        time(|| assert!(pathfinder.can_reach(&board, IVec2::ZERO, IVec2::splat(500))))
    };
    [route, median((0..50).map(&mut ask).collect())]
}

fn arrivals(count: i32) -> Duration {
    let once = |_| {
        let mut app = app::app(Board::new(512, 512), IVec2::splat(511));
        app.add_observer(|arrival: On<AgentArrived>| assert!(arrival.goal.is_some()));
        app::turn(&mut app);
        for tile in (0..count).map(|index| IVec2::new(index % 100, index / 100) * 4) {
            app.world_mut().spawn((Goal::default(), Tile(tile)));
            app.world_mut().spawn((Agent::default(), Tile(tile + IVec2::X)));
        }
        app.update();
        app::turn(&mut app)
    };
    median((0..5).map(once).collect())
}

/// The obstacle is of floor, so that the time is not that of a field's repair.
fn move_obstacle(side: u32) -> Duration {
    let mut app = app::app(Board::new(1024, 1024), IVec2::ZERO);
    let obstacle =
        app.world_mut().spawn(Obstacle::new(side, side).with_terrain(Terrain::FLOOR)).id();
    let mut place = |x| {
        app.world_mut().entity_mut(obstacle).insert(Tile::new(x, 5));
        time(|| app.update())
    };
    median((0..11).map(&mut place).collect())
}

fn ask_each_movement(count: u8) -> Duration {
    let (board, mut pathfinders) = (Board::new(128, 128), Pathfinders::default());
    let movements: Vec<_> =
        (1..=count).map(|cost| Movement::four_way().with_cost(Terrain::WATER, cost)).collect();
    let mut reaches = |movement: &&Movement| {
        pathfinders.for_movement(movement).can_reach(&board, IVec2::ZERO, IVec2::ONE)
    };
    typical(|| movements.iter().filter(&mut reaches).count())
}
