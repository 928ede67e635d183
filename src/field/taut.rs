//! A route as a few straight lines.

use bevy::prelude::*;

use super::{Movement, Route, ground::Ground};
use crate::board::{Board, spot::Spot};

/// A place where a [taut](Route::pulled_taut) route turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RouteCorner {
    /// The tile, whose middle the route goes through.
    pub tile: IVec2,
    /// It is not walked to, but reached by a link, a diagonal gap or something breakable.
    pub is_jump: bool,
}

impl Route {
    /// The few tiles that this route turns at when it is pulled straight, with its start and its end.
    ///
    /// The lines between their middles keep `radius` tiles clear of what `movement` cannot enter,
    /// and cross no dearer terrain than the route does there. The radius is at most 0.48, or 0.27 on
    /// hexagons, which is what passes any opening. For more, give the movement a
    /// [size](Movement::with_size).
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_gridflow::prelude::*;
    /// let board = Board::new(20, 20);
    /// let route = board.route(IVec2::ZERO, IVec2::new(19, 7)).unwrap();
    /// assert_eq!(route.pulled_taut(&board, &Movement::four_way(), 0.3).len(), 2);
    /// ```
    pub fn pulled_taut(&self, board: &Board, movement: &Movement, radius: f32) -> Vec<RouteCorner> {
        let ground = Ground::new(board, movement);
        let radius = radius.max(f32::EPSILON).min(board.shape().widest_radius());
        let cost = |tile| ground.grid.cell(tile).map_or(0, |cell| ground.cost(cell));
        let is_clear = |from: IVec2, to: IVec2, dearest: u8| {
            let mut line = ground.line(Spot::middle_of(from), Spot::middle_of(to), radius);
            board.contains(from)
                && line.all(|entered| entered.is_some_and(|(_, cost)| cost <= dearest))
        };
        let is_link = |from, to| {
            ground
                .grid
                .cell(from)
                .zip(ground.grid.cell(to))
                .is_none_or(|(from, to)| ground.is_by_link(from, to))
        };
        let (mut waypoints, mut rest) =
            (vec![RouteCorner { tile: self.start(), is_jump: false }], self.tiles());
        // How many of the steps that are left are known to be like the next.
        let mut alike = 0;
        while let [from, next, ..] = *rest {
            let is_alike =
                |step: &&[IVec2; 2]| cost(step[1]) == cost(next) && !is_link(step[0], step[1]);
            if alike == 0 {
                alike = rest.array_windows().take_while(is_alike).count();
            }
            let steps = furthest(alike, |steps| is_clear(from, rest[steps], cost(next)));
            let mut is_jump = steps == 0 && is_link(from, next);
            if steps == 0 && !is_jump && !is_clear(from, next, u8::MAX) {
                let leads_round = |&it: &IVec2| {
                    is_clear(from, it, u8::MAX) && ground.open_side_to(it, next).is_some()
                };
                let round = board.shape().neighbors(from).find(leads_round);
                waypoints.extend(round.map(|tile| RouteCorner { tile, is_jump: false }));
                is_jump = round.is_none();
            }
            (rest, alike) = (&rest[steps.max(1)..], alike.saturating_sub(steps.max(1)));
            waypoints.push(RouteCorner { tile: rest[0], is_jump });
        }
        waypoints
    }
}

/// A high number up to `most` that passes `test`, or 0. It tests only about twice the logarithm.
fn furthest(most: usize, test: impl Fn(usize) -> bool) -> usize {
    let halves = std::iter::successors(Some(most), |number| Some(number / 2));
    let mut passed = halves.take_while(|&it| it > 0).find(|&it| test(it)).unwrap_or(0);
    let mut failed = (2 * passed + 1).min(most + 1);
    while passed + 1 < failed {
        let middle = passed.midpoint(failed);
        if test(middle) { passed = middle } else { failed = middle }
    }
    passed
}
