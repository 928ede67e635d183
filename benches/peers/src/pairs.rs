//! Each pair of features, for a flood, a route and a repair, eight-way. Each ratio is the time with both
//! over that with the dearer one alone, so lower is better.

use std::time::Duration;

use bevy::prelude::*;
use bevy_gridflow::{
    board::{CostLayer, Stagger, Toll},
    prelude::*,
};

use crate::{
    boards, features,
    report::Report,
    support::{Map, median, time},
};

const LAYER: CostLayer = CostLayer::new(0);
const WORK: [&str; 3] = ["flood", "route", "repair"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Feature {
    Costs,
    Tolls,
    Closed,
    Links,
    Fences,
    Sizes,
    Limits,
    Shapes,
}

use Feature::*;

const FEATURES: [Feature; 8] = [Costs, Tolls, Closed, Links, Fences, Sizes, Limits, Shapes];

struct Case {
    board: Board,
    field: Field,
    pathfinder: Pathfinder,
}

impl Case {
    fn new(map: &Map, tiles: &[IVec2], features: &[Feature]) -> Self {
        let has = |feature| features.contains(&feature);
        let mut board = if has(Costs) { boards::patched(&map.board) } else { map.board.clone() };
        if has(Shapes) {
            board = board.with_shape(BoardShape::Hexagons(Stagger::OddRows));
        }
        if has(Links) {
            board = features::linked(&board, tiles);
        }
        if has(Fences) {
            board = features::fenced(&board, tiles, 20);
        }
        // Squares of 8×8 tiles, over a tenth of the board and over a hundredth.
        let squares = tiles.iter().skip(1000).map(|&min| IRect { min, max: min + 7 });
        for (feature, toll, share) in [(Tolls, Toll::Cost(3), 10), (Closed, Toll::Closed, 100)] {
            let count = if has(feature) { tiles.len() / 64 / share } else { 0 };
            squares.clone().take(count).for_each(|area| board.set_tolls(LAYER, area, toll));
        }

        let movement =
            Movement::eight_way().heeding(LAYER, 1).with_size(if has(Sizes) { 2 } else { 1 });
        let mut field = Field::new(movement.clone());
        field.set_max_distance(has(Limits).then_some(board.width()));
        // One that a feature shuts in would flatter us.
        let reached = |&&goal: &&IVec2| {
            field.set_goals([goal]);
            field.update(&board);
            10 * tiles.iter().take(200).filter(|&&tile| field.distance(tile).is_some()).count()
                / 200
        };
        let goal = *tiles[..5].iter().rev().max_by_key(reached).expect("there are five");
        field.set_goals([goal]);
        field.update(&board);
        Self { board, field, pathfinder: Pathfinder::new(movement) }
    }

    fn measure(&mut self, tiles: &[IVec2]) -> [Duration; 3] {
        let Self { board, field, pathfinder } = self;
        let flood = time(|| field.flood(board));
        let pairs = tiles.as_chunks().0.iter().take(30);
        let routes =
            time(|| pairs.filter_map(|&[from, to]| pathfinder.route(board, from, to)).count());

        let mut repairs = Vec::new();
        for &tile in tiles
            .iter()
            .filter(|&&tile| field.distance(tile) > Some(Distance::ZERO))
            .take(50)
            .collect::<Vec<_>>()
        {
            let old = board.terrain(tile).unwrap_or_default();
            for terrain in [Terrain::WALL, old] {
                board.set(tile, terrain);
                repairs.push(time(|| field.update(board)));
            }
        }
        repairs.push(Duration::ZERO);
        [flood, routes / 30, median(repairs)]
    }
}

pub fn measure(map: &Map, report: &mut Report) {
    let tiles = map.reachable();
    for (index, &one) in FEATURES.iter().enumerate() {
        // Large agents need squares.
        for &other in FEATURES[..index].iter().filter(|&&other| [other, one] != [Sizes, Shapes]) {
            let mut cases = [&[one][..], &[other], &[one, other]]
                .map(|features| Case::new(map, &tiles, features));
            let rounds: Vec<_> =
                (0..5).map(|_| cases.each_mut().map(|case| case.measure(&tiles))).collect();

            for (work, name) in WORK.into_iter().enumerate() {
                let [first, second, both] = [0, 1, 2]
                    .map(|case| median(rounds.iter().map(|round| round[case][work]).collect()));
                let name = format!("{name}_{other:?}_and_{one:?}").to_lowercase();
                report.ratio("", both, name, both.div_duration_f64(first.max(second)));
            }
        }
    }
}
