//! Finding room for what an edit of the whole board has left in a wall or off the board.

use bevy::{platform::collections::HashSet, prelude::*};

use super::{
    history::History,
    placed,
    shapes::{self, footprint},
};
use crate::{
    board::{Board, OnStorey, Terrain},
    plugin::{Agent, Solid, Tile},
};

/// How many tiles away room is looked for, in widening rounds.
const REACHES: [i32; 4] = [1, 4, 16, 64];

struct Rooms<'a> {
    board: &'a Board,
    taken: HashSet<IVec2>,
}

impl Rooms<'_> {
    fn is_open(&self, area: IRect) -> bool {
        shapes::tiles_in(area).all(|tile| self.board.contains(tile) && !self.board.is_wall(tile))
    }

    fn take(&mut self, area: IRect) {
        self.taken.extend(shapes::tiles_in(area));
    }

    /// The nearest tile on which something that covers `area` is all on the board.
    fn on_board(&self, area: IRect) -> IVec2 {
        let bounds = self.board.grid().bounds_at(area.min);
        area.min.on_storey(bounds.min.storey()).min(bounds.max - area.size()).max(bounds.min)
    }

    /// The nearest on which it has floor to itself.
    fn nearest(&self, area: IRect) -> Option<IVec2> {
        let (board, from) = (self.board, self.on_board(area));
        let is_free =
            |tile| board.terrain(tile) == Some(Terrain::FLOOR) && !self.taken.contains(&tile);
        REACHES.into_iter().find_map(|reach| {
            let around = IRect::from_center_half_size(from, IVec2::splat(reach));
            board
                .grid()
                .tiles_in(around)
                .filter(|&tile| shapes::tiles_in(moved(area, tile)).all(is_free))
                .min_by_key(|&tile| {
                    (board.shape().steps_apart(from, tile), tile.distance_squared(from))
                })
        })
    }
}

fn moved(area: IRect, to: IVec2) -> IRect {
    IRect { min: to, max: to + area.size() }
}

/// Moves the goals, starts and links of its storey to where `board` has floor, or else makes some for them.
pub(super) fn find_for_parts(board: &Board, history: &mut History, world: &mut World) {
    let mut rooms = Rooms { board, taken: default() };
    for placed in placed::authored(world, |area| rooms.is_open(area)) {
        rooms.take(placed.area);
    }

    // `authored` gives one end of each link, and both ends may need room.
    for round in 0..2 {
        let stranded = placed::authored(world, |area| {
            board.storeys().contains(&area.min.storey()) && !rooms.is_open(area)
        });
        for placed in stranded.into_iter().filter(|it| round == 0 || it.is_link()) {
            let tile = rooms.nearest(placed.area).unwrap_or(rooms.on_board(placed.area));
            let area = moved(placed.area, tile);
            rooms.take(area);
            history.paint(world, shapes::tiles_in(area).map(|tile| (tile, Terrain::FLOOR)));
            placed.move_to(tile, history, world);
        }
    }
}

/// The same for agents under way. No level saves where they are, so it is not in the history.
pub(super) fn find_for_agents(world: &mut World) {
    let mut agents = world.query::<(Entity, &Tile, &Agent, Has<Solid>)>();
    let Some(board) = world.get_resource::<Board>() else { return };
    let mut rooms = Rooms { board, taken: default() };
    let mut stranded = Vec::new();
    for (entity, tile, agent, is_solid) in agents.iter(world) {
        let area = footprint(tile.0, agent.size());
        if !rooms.is_open(area) {
            stranded.push((entity, area, is_solid));
        } else if is_solid {
            rooms.take(area);
        }
    }

    let mut moves = Vec::new();
    for (entity, area, is_solid) in stranded {
        let tile = rooms.nearest(area).unwrap_or(rooms.on_board(area));
        if is_solid {
            rooms.take(moved(area, tile));
        }
        moves.push((entity, Tile(tile)));
    }
    world.try_insert_batch(moves).ok();
}
