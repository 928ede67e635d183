//! Floods, flee fields and routes on each map as a game would have it: with mud, links and costs.

use std::time::Duration;

use bevy::prelude::*;
use bevy_gridflow::{field::Influences, prelude::*};

use crate::{
    report::Report,
    support::{Map, time, typical},
    weighted::Weighted,
};

const ROUTES: usize = 100;
/// A peer takes far longer, so it is given fewer.
const PEER_ROUTES: usize = 20;

/// Gives each 16×16 block a cost drawn from 1, 1, 2, 2, 3 and 5.
pub fn patched(board: &Board) -> Board {
    let (mut rng, blocks) = (fastrand::Rng::with_seed(1), (board.size() + 15) / 16);
    let costs: Vec<_> =
        (0..blocks.element_product()).map(|_| [1, 1, 2, 2, 3, 5][rng.usize(..6)]).collect();
    Board::from_fn(board.width(), board.height(), |tile| match board.terrain(tile) {
        Some(Terrain::FLOOR) => {
            Terrain::rough(costs[(tile.y / 16 * blocks.x as i32 + tile.x / 16) as usize])
        }
        other => other.unwrap_or_default(),
    })
}

pub fn movements() -> [(&'static str, Movement); 2] {
    [("4", Movement::four_way()), ("8", Movement::eight_way())]
}

pub fn measure(map: &Map, plain: Duration, with_peers: bool, report: &mut Report) {
    let tiles = map.reachable();
    let Some((&[mud, from, to], ends)) = tiles.split_first_chunk() else { return };
    let (mut muddy, mut linked) = (map.board.clone(), map.board.clone());
    muddy.set(mud, Terrain::rough(3));
    linked.add_link(Link::two_way(from, to)).expect("both ends are on the board");
    let boards = [
        ("bare", &map.board),
        ("mud", &muddy),
        ("link", &linked),
        ("patches", &patched(&map.board)),
    ];
    let (pairs, _) = ends[..ends.len().min(2 * ROUTES)].as_chunks();

    for (ways, movement) in movements() {
        for (kind, board) in boards {
            let mut field = map.field(movement.clone());
            let flood = typical(|| field.flood(board));
            report.versus("", flood, format!("flood{ways}_{kind}_vs_plain"), plain);

            let mut pathfinder = Pathfinder::new(movement.clone());
            let mut routes = |pairs: &[[IVec2; 2]]| -> Vec<_> {
                pairs
                    .iter()
                    .map(|&[from, to]| pathfinder.route(board, from, to).map(|it| it.distance()))
                    .collect()
            };
            routes(&pairs[..1]);
            let route = time(|| routes(pairs)) / pairs.len() as u32;
            report.versus("", route, format!("route{ways}_{kind}_vs_plain"), plain);
            if with_peers {
                let (peer, pairs) =
                    (Weighted::new(board, &movement), &pairs[..pairs.len().min(PEER_ROUTES)]);
                let theirs = peer.time_flood(&field, map.goal());
                report.versus(
                    "the best other crate",
                    theirs,
                    format!("peer_flood{ways}_{kind}_vs_plain"),
                    plain,
                );
                let theirs = peer.time_routes(pairs, &routes(pairs));
                report.versus(
                    "pathfinding's A*",
                    theirs,
                    format!("peer_route{ways}_{kind}_vs_plain"),
                    plain,
                );
            }
        }

        let (threat, mut flee) = (map.field(movement.clone()), Field::new(movement.clone()));
        let mut factors = [-1.3, -1.2].into_iter().cycle();
        let fleeing = typical(|| {
            flee.update_with(
                &map.board,
                Influences::default().fleeing(&threat, factors.next().unwrap_or(0.0)),
            )
        });
        report.versus("", fleeing, format!("flee{ways}_vs_plain"), plain);
        if with_peers {
            let theirs = Weighted::new(&map.board, &movement).time_flee(&threat, &flee);
            report.versus("pathfinding", theirs, format!("peer_flee{ways}_vs_plain"), plain);
        }
    }
}
