//! What a feature adds to the time of other work, eight-way. Each ratio is the time with it over the time
//! without, so lower is better.

use std::{collections::VecDeque, time::Duration};

use bevy::prelude::*;
use bevy_gridflow::{board::Fence, plugin::Job, prelude::*};

use crate::{
    app,
    report::Report,
    support::{Map, median, time},
};

const AGENTS: usize = 200;
const ROUTES: usize = 100;

pub fn measure(map: &Map, report: &mut Report) {
    let tiles = map.reachable();
    let mut compare = |name: &str, [without, with]: [Duration; 2]| {
        report.ratio("", with, name, with.div_duration_f64(without));
    };

    compare(
        "errands_among_dear_tolls",
        alternately(5, |is_dear| dear_errands(map, &tiles, is_dear)),
    );

    let boards = [map.board.clone(), linked(&map.board, &tiles)];
    let walls: Vec<_> = tiles.iter().rev().take(tiles.len() / 50).collect();
    let mut is_blocked = vec![false; map.board.size().element_product() as usize];
    let index = |tile: IVec2| (tile.y * map.board.width() as i32 + tile.x) as usize;
    walls.into_iter().for_each(|&tile| is_blocked[index(tile)] = true);
    let rules = MoveRules::default().blocking(|tile| is_blocked[index(tile)]);
    let with_rules = |pathfinder: &mut Pathfinder, board: &Board, from, to| {
        pathfinder.route_with_rules(board, from, to, &rules)
    };
    compare("route_with_rules_among_links", routes(&boards, &tiles, with_rules));

    let boards = [map.board.clone(), fenced(&map.board, &tiles, 20)];
    let mut field = map.field(Movement::eight_way());
    compare(
        "flood_among_fences",
        alternately(15, |with| time(|| field.flood(&boards[usize::from(with)]))),
    );
    compare("route_among_fences", routes(&boards, &tiles, Pathfinder::route));

    compare("jobs_over_destinations", alternately(5, |are_jobs| first_turn(map, &tiles, are_jobs)));
    compare(
        "edits_on_25_fields",
        alternately(3, |many| turns_on_fields(map, &tiles, if many { 25 } else { 1 })),
    );
    compare(
        "edits_with_or_nearest",
        alternately(3, |into_walls| turns_to_nearest(map, &tiles, into_walls)),
    );

    let mut pathfinder = Pathfinder::new(Movement::eight_way());
    let in_vain = |is_search| match is_search {
        true => time(|| {
            pathfinder
                .route_to_nearest(&map.board, map.goal(), |tile| std::hint::black_box(tile.x) < 0)
        }),
        false => time(|| field.flood(&map.board)),
    };
    compare("nearest_in_vain_over_flood", alternately(15, in_vain));
}

/// The median times without and with. A shared machine's speed drifts, so they take turns.
pub fn alternately(rounds: usize, mut measure: impl FnMut(bool) -> Duration) -> [Duration; 2] {
    let rounds: Vec<_> = (0..rounds).map(|_| [measure(false), measure(true)]).collect();
    [0, 1].map(|index| median(rounds.iter().map(|round| round[index]).collect()))
}

/// With four links between random `tiles`.
pub fn linked(board: &Board, tiles: &[IVec2]) -> Board {
    let mut board = board.clone();
    for &[from, to] in tiles[tiles.len() / 2..].as_chunks().0.iter().take(4) {
        board.add_link(Link::two_way(from, to)).expect("both ends are on the board");
    }
    board
}

/// With a fence on one of `tiles` in so many.
pub fn fenced(board: &Board, tiles: &[IVec2], one_in: usize) -> Board {
    let mut board = board.clone();
    for (index, &tile) in tiles.iter().rev().take(tiles.len() / one_in).enumerate() {
        board.add_fence(Fence::two_way(tile, tile + [IVec2::X, IVec2::Y][index % 2])).ok();
    }
    board
}

fn routes(
    boards: &[Board; 2],
    tiles: &[IVec2],
    route: impl Fn(&mut Pathfinder, &Board, IVec2, IVec2) -> Option<Route>,
) -> [Duration; 2] {
    let mut pathfinders = [(); 2].map(|()| Pathfinder::new(Movement::eight_way()));
    let pairs = &tiles.as_chunks().0[..ROUTES];
    alternately(5, |with| {
        let (pathfinder, board) = (&mut pathfinders[usize::from(with)], &boards[usize::from(with)]);
        time(|| pairs.iter().filter_map(|&[from, to]| route(pathfinder, board, from, to)).count())
            / ROUTES as u32
    })
}

fn dear_errands(map: &Map, tiles: &[IVec2], is_dear: bool) -> Duration {
    const LAVA: Terrain = Terrain::new(2);
    let mut app = app::app_with(map.board.clone(), Movement::eight_way().with_cost(LAVA, 200));
    let world = app.world_mut();
    let field = world.spawn(Field::new(Movement::eight_way().with_cost(LAVA, 200))).id();
    if is_dear {
        world.resource_mut::<Board>().set(map.start(), LAVA);
        world.spawn((Goal::default(), Tile(map.goal())));
        world.entity_mut(field).insert(KeepAway::MAIN.with_cost(200));
    }
    app::turn(&mut app);

    for &[from, to] in &tiles.as_chunks().0[..AGENTS] {
        app.world_mut().spawn((Tile(from), Follows(field), Destination::new(to)));
    }
    app::turn(&mut app)
}

/// The workers stand together.
fn first_turn(map: &Map, tiles: &[IVec2], are_jobs: bool) -> Duration {
    let mut app = app::app_with(map.board.clone(), Movement::eight_way());
    app::turn(&mut app);
    let camp =
        Pathfinder::new(Movement::eight_way()).within(&map.board, tiles[AGENTS], 4 * AGENTS as u32);
    for (worker, &to) in camp.iter().zip(&tiles[..AGENTS]) {
        let mut worker = app.world_mut().spawn((Agent::default(), Tile(worker.tile)));
        if are_jobs {
            app.world_mut().spawn((Job::default(), Tile(to)));
        } else {
            worker.insert(Destination::new(to));
        }
    }
    app::turn(&mut app)
}

fn turns_on_fields(map: &Map, tiles: &[IVec2], fields: usize) -> Duration {
    let mut app = app::app_with(linked(&map.board, tiles), Movement::eight_way());
    let fields: Vec<_> = (0..fields)
        .map(|_| app.world_mut().spawn(Field::new(Movement::eight_way())).id())
        .collect();
    for (&[from, to], &field) in tiles.as_chunks().0[..AGENTS].iter().zip(fields.iter().cycle()) {
        app.world_mut().spawn((Tile(from), Follows(field), Destination::new(to)));
    }
    edited_turns(&mut app, tiles, 100)
}

fn turns_to_nearest(map: &Map, tiles: &[IVec2], into_walls: bool) -> Duration {
    let mut walls: Vec<_> = map.board.tiles().filter(|&tile| map.board.is_wall(tile)).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut walls);
    let ends = if into_walls && !walls.is_empty() { &walls } else { &tiles[AGENTS..] };

    let mut app = app::app_with(map.board.clone(), Movement::eight_way());
    for (&from, &to) in tiles[..AGENTS].iter().zip(ends.iter().cycle()) {
        app.world_mut().spawn((Tile(from), Destination::new(to).or_nearest()));
    }
    edited_turns(&mut app, tiles, 100)
}

/// The mean of so many turns after the first. Each builds a wall, and removes the one of ten turns before.
pub fn edited_turns(app: &mut App, tiles: &[IVec2], turns: u32) -> Duration {
    app::turn(app);
    let mut built = VecDeque::new();
    let mut total = Duration::ZERO;
    for &tile in tiles.iter().rev().take(turns as usize) {
        let mut board = app.world_mut().resource_mut::<Board>();
        built.extend(board.set(tile, Terrain::WALL).map(|old| (tile, old)));
        if built.len() > 10
            && let Some((tile, old)) = built.pop_front()
        {
            board.set(tile, old);
        }
        total += app::turn(app);
    }
    total / turns
}
