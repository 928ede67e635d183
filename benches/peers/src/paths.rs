//! One-off eight-way routes.

use bevy::prelude::*;
use bevy_gridflow::prelude::*;

use crate::{
    features::alternately,
    floods::Flat,
    report::Report,
    support::{Map, time},
};

const SAMPLE: usize = 100;
/// The peer is given whole numbers in the ratio that we use for √2, so that the lengths are equal.
const STRAIGHT: u32 = 169;
const DIAGONAL: u32 = 239;

pub fn measure(map: &Map, report: &mut Report) {
    let problems: Vec<_> =
        map.problems.iter().step_by(map.problems.len().div_ceil(SAMPLE)).collect();
    let (flat, mut pathfinder) = (Flat::new(&map.board), Pathfinder::new(Movement::eight_way()));
    let first = time(|| pathfinder.route(&map.board, map.goal(), map.goal()));

    let (mut theirs, mut ours) = (Vec::new(), Vec::new());
    let their_time =
        time(|| theirs.extend(problems.iter().map(|&&[from, to]| astar(&flat, from, to))));
    let our_time = time(|| {
        ours.extend(problems.iter().map(|&&[from, to]| pathfinder.route(&map.board, from, to)))
    });
    let units = |route: Route| (route.distance().tiles() * f64::from(STRAIGHT)).round() as u32;
    assert!(ours.into_iter().map(|route| route.map(units)).eq(theirs), "the lengths differ");

    let [distance, route] = alternately(9, |is_route| {
        let length = |&&[from, to]: &&[IVec2; 2]| match is_route {
            true => pathfinder.route(&map.board, from, to).map(|route| route.distance()),
            false => pathfinder.distance(&map.board, from, to),
        };
        time(|| problems.iter().filter_map(length).max())
    });

    let count = problems.len() as u32;
    report.time("pathfinding's A*, mean", their_time / count);
    report.versus("route, mean", our_time / count, "path_vs_pathfinding", their_time / count);
    report.ratio(
        "route, mean",
        route / count,
        "route_over_distance",
        route.div_duration_f64(distance),
    );
    report.time("a new pathfinder's first look at the board", first);
}

fn astar(flat: &Flat, from: IVec2, to: IVec2) -> Option<u32> {
    const STEPS: [[i32; 2]; 8] =
        [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
    let successors = |&tile: &IVec2| {
        STEPS.into_iter().map(IVec2::from).filter_map(move |step| {
            let straight = step.x == 0 || step.y == 0;
            let clear = straight
                || flat.is_open(tile + step.with_x(0)) && flat.is_open(tile + step.with_y(0));
            (clear && flat.is_open(tile + step))
                .then_some((tile + step, if straight { STRAIGHT } else { DIAGONAL }))
        })
    };
    let octile = |&tile: &IVec2| {
        let gap = (to - tile).abs().as_uvec2();
        gap.max_element() * STRAIGHT + gap.min_element() * (DIAGONAL - STRAIGHT)
    };
    let found = pathfinding::prelude::astar(&from, successors, octile, |&tile| tile == to);
    found.filter(|_| flat.is_open(from)).map(|(_, length)| length)
}
