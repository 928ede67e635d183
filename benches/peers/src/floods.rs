//! Whole floods. Each peer keeps its buffers between runs where it can, and reads a flat array.

use std::time::Duration;

use bevy::prelude::*;
use bevy_gridflow::prelude::*;
use bracket_pathfinding::prelude::{BaseMap, DijkstraMap, SmallVec};
use grid_search_cardinal_distance_map::{CanEnter, DistanceMap, ICoord, PopulateContext, UCoord};

use crate::{
    plain,
    report::Report,
    support::{Map, typical},
};

/// What other measurements are compared with.
pub struct Baselines {
    pub plain: Duration,
    pub flood: Duration,
}

impl Baselines {
    pub fn measure(map: &Map) -> Self {
        let (walls, mut field) = (plain::walls(&map.board), map.field(Movement::four_way()));
        let plain = typical(|| plain::search(&walls, map.goal()));
        let flood = typical(|| field.flood(&map.board));
        assert!(plain::agrees(&map.board, &field, &plain::search(&walls, map.goal())));
        Self { plain, flood }
    }
}

/// A map as a game would hold it for a peer.
pub struct Flat {
    size: IVec2,
    open: Vec<bool>,
}

impl Flat {
    pub fn new(board: &Board) -> Self {
        Self {
            size: board.size().as_ivec2(),
            open: plain::walls(board).concat().iter().map(|wall| !wall).collect(),
        }
    }

    fn index(&self, tile: IVec2) -> usize {
        (tile.y * self.size.x + tile.x) as usize
    }

    #[inline]
    pub fn is_open(&self, tile: IVec2) -> bool {
        tile.x >= 0
            && tile.y >= 0
            && tile.x < self.size.x
            && tile.y < self.size.y
            && self.open[self.index(tile)]
    }

    #[inline]
    fn neighbors(&self, tile: IVec2) -> impl Iterator<Item = IVec2> + use<'_> {
        let steps = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];
        steps.into_iter().map(move |step| tile + step).filter(|&tile| self.is_open(tile))
    }
}

impl CanEnter for Flat {
    fn can_enter(&self, coord: ICoord) -> bool {
        self.is_open(IVec2::new(coord.x, coord.y))
    }
}

impl BaseMap for Flat {
    fn get_available_exits(&self, index: usize) -> SmallVec<[(usize, f32); 10]> {
        let mut exits = SmallVec::new();
        let tile = IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x);
        self.neighbors(tile).for_each(|tile| exits.push((self.index(tile), 1.0)));
        exits
    }
}

pub fn measure(map: &Map, baselines: &Baselines, report: &mut Report) {
    report.time("plain queue search", baselines.plain);
    let best_crate = time_peers(map, report);
    report.versus("four-way flood", baselines.flood, "flood4_vs_plain", baselines.plain);
    report.versus("", baselines.flood, "flood4_vs_best_crate", best_crate);

    let mut field = map.field(Movement::eight_way());
    report.versus(
        "eight-way flood",
        typical(|| field.flood(&map.board)),
        "flood8_vs_plain",
        baselines.plain,
    );
    let start = map.start();
    assert_eq!(
        field.distance(start),
        Pathfinder::new(Movement::eight_way()).distance(&map.board, start, map.goal())
    );

    let mut field = map.field(Movement::four_way());
    let route = field.route(&map.board, start).expect("the start has a route");
    let mut goals = route.tiles().iter().rev().take(2).copied().cycle();
    let moved = typical(|| {
        field.set_goals(goals.next());
        field.update(&map.board)
    });
    report.versus("goal moved by one tile", moved, "goal_move_vs_flood", baselines.flood);

    let mut rough = map.board.clone();
    let mut rng = fastrand::Rng::with_seed(1);
    for tile in map.reachable() {
        rough.set(tile, Terrain::rough(rng.u8(1..=9)));
    }
    let mut field = map.field(Movement::four_way());
    let weighted = typical(|| field.flood(&rough));
    report.versus(
        "four-way flood, random costs 1 to 9",
        weighted,
        "weighted_flood_vs_plain",
        baselines.plain,
    );
}

/// Times each peer, checks it against our field, and returns the time of the fastest.
fn time_peers(map: &Map, report: &Report) -> Duration {
    let (flat, goal, field) = (Flat::new(&map.board), map.goal(), map.field(Movement::four_way()));
    let mut fastest = Duration::MAX;
    let mut finish = |name, time, steps: &dyn Fn(IVec2) -> Option<i64>| {
        // Two of them leave the start out.
        for tile in map.board.tiles().filter(|&tile| tile != goal) {
            assert_eq!(
                steps(tile),
                field.distance(tile).and_then(Distance::whole_tiles),
                "{name} at {tile}"
            );
        }
        report.time(name, time);
        fastest = fastest.min(time);
    };

    let coord = |tile: IVec2| ICoord::new(tile.x, tile.y);
    let mut distances = DistanceMap::new(UCoord::new(map.board.width(), map.board.height()));
    let mut context = PopulateContext::default();
    let time = typical(|| {
        context.add(coord(goal));
        context.populate_approach(&flat, u32::MAX, &mut distances);
    });
    finish("grid_search_cardinal_distance_map", time, &|tile| {
        distances.distance(coord(tile)).map(i64::from)
    });

    let mut dijkstra = DijkstraMap::new_empty(flat.size.x, flat.size.y, f32::MAX);
    let time = typical(|| {
        DijkstraMap::clear(&mut dijkstra);
        DijkstraMap::build(&mut dijkstra, &[flat.index(goal)], &flat);
    });
    let steps = |tile| Some(dijkstra.map[flat.index(tile)]).filter(|&steps| steps < f32::MAX);
    finish("bracket-pathfinding", time, &|tile| steps(tile).map(|steps| steps as i64));

    let search = || {
        pathfinding::prelude::dijkstra_all(&goal, |&tile| {
            flat.neighbors(tile).map(|tile| (tile, 1_u32))
        })
    };
    let (time, reached) = (typical(search), search());
    finish("pathfinding", time, &|tile| reached.get(&tile).map(|&(_, steps)| steps.into()));
    fastest
}
