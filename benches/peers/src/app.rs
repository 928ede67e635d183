//! Whole frames of a headless `App`.

use std::time::Duration;

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::{
    plain,
    report::Report,
    support::{Map, median, time, typical},
};

pub fn app_with(board: Board, movement: Movement) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GridflowPlugin::default().with_movement(movement)))
        .insert_resource(board)
        .insert_resource(Turns::manual());
    app
}

pub fn app(board: Board, goal: IVec2) -> App {
    let mut app = app_with(board, Movement::four_way());
    app.world_mut().spawn((Goal::default(), Tile(goal)));
    app.update();
    app
}

/// The time of a frame with one turn in it.
pub fn turn(app: &mut App) -> Duration {
    app.world_mut().resource_mut::<Turns>().step();
    time(|| app.update())
}

/// One edit and one agent's step, on the map repeated or cropped to two sizes.
pub fn measure_edits(map: &Map, report: &mut Report) {
    let size = map.board.size().as_ivec2();
    let [small, large] = [512, 4096].map(|side| {
        let middle = IVec2::splat(side / 2);
        let terrain = |tile: IVec2| {
            let within = (tile - middle + map.goal()).rem_euclid(size);
            // The rim is cleared, or a walled map's copies would not be joined.
            map.board.terrain(within).filter(|_| within.min_element() > 0).unwrap_or_default()
        };
        let mut app = app(Board::from_fn(side as u32, side as u32, terrain), middle);
        let mut rng = fastrand::Rng::with_seed(1);
        let tiles = std::iter::repeat_with(|| IVec2::new(rng.i32(0..side), rng.i32(0..side)));
        let mut tiles = tiles.filter(|&tile| terrain(tile) == Terrain::FLOOR);
        app.world_mut().spawn((Agent::default(), Tile(tiles.next().unwrap_or_default())));
        let edits =
            tiles.take(200).flat_map(|tile| [(tile, Terrain::WALL), (tile, Terrain::FLOOR)]);
        let frames = edits.map(|(tile, terrain)| {
            app.world_mut().resource_mut::<Board>().set(tile, terrain);
            turn(&mut app)
        });
        median(frames.collect())
    });
    report.time("App::update with an edit at 512², median", small);
    report.ratio(
        "App::update with an edit at 4096², median",
        large,
        "edit_4096_over_512",
        large.div_duration_f64(small),
    );
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Sharing,
    Solid,
    Opposed,
}

/// The median of the first 50 turns of agents that start on `tiles`.
fn crowd_turn(map: &Map, kind: Kind, tiles: &[IVec2]) -> Duration {
    let mut app = app(map.board.clone(), map.goal());
    let world = app.world_mut();
    let back = world.spawn(Field::default()).id();
    world.spawn((Goal::default(), GoalOf(back), Tile(map.start())));
    for (index, &tile) in tiles.iter().enumerate() {
        let mut agent = world.spawn((Agent::default(), Tile(tile)));
        if kind != Kind::Sharing {
            agent.insert(Solid::default());
        }
        if kind == Kind::Opposed && index % 2 == 0 {
            agent.insert(Follows(back));
        }
    }
    median((0..50).map(|_| turn(&mut app)).collect())
}

/// Turns of many agents from random tiles. These ratios are our time over the other, so lower is better.
pub fn measure_turns(map: &Map, report: &mut Report) {
    /// A shared machine's speed drifts, so the contenders take turns.
    const ROUNDS: usize = 7;
    println!("\nturns on {}", map.name);
    let (walls, tiles) = (plain::walls(&map.board), map.reachable());
    let time_plain = || typical(|| plain::search(&walls, map.goal()));
    let most = 100_000.min(tiles.len() / 2);
    for (kind, what, over_plain, growth) in [
        (Kind::Sharing, "tile-sharing", "turn_sharing_over_plain", "turn_sharing_growth"),
        (Kind::Solid, "solid", "turn_solid_over_plain", "turn_solid_growth"),
        (
            Kind::Opposed,
            "solid, in opposed streams",
            "turn_opposed_over_plain",
            "turn_opposed_growth",
        ),
    ] {
        let round = |_| {
            [
                time_plain(),
                crowd_turn(map, kind, &tiles[..most]),
                crowd_turn(map, kind, &tiles[..most / 10]),
            ]
        };
        let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
        let [plain, many, few] =
            [0, 1, 2].map(|index| median(rounds.iter().map(|round| round[index]).collect()));
        report.time("plain queue search", plain);
        report.ratio(
            &format!("{most} agents, {what}"),
            many,
            over_plain,
            many.div_duration_f64(plain),
        );
        report.ratio("a tenth as many", few, growth, many.div_duration_f64(few));
    }

    let plain = time_plain();
    let mut app = app(map.board.clone(), map.goal());
    let mut pathfinder = Pathfinder::default();
    for &tile in tiles.iter().take(1000) {
        let farthest =
            pathfinder.within(&map.board, tile, 20).pop().map_or(tile, |reached| reached.tile);
        app.world_mut().spawn((Destination::new(farthest), Tile(tile)));
    }
    let first = turn(&mut app);
    report.ratio(
        "1,000 destinations 20 away, first turn",
        first,
        "destinations_over_plain",
        first.div_duration_f64(plain),
    );
    report.time("later turns", median((0..11).map(|_| turn(&mut app)).collect()));
}
