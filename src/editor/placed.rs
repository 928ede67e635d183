//! Finding, moving and deleting what stands on the board: goals, starts, links and agents.

use bevy::prelude::*;

use super::{
    change::{Change, Part},
    history::History,
    shapes::footprint,
};
use crate::{
    board::{Board, Link},
    field::Goal,
    plugin::{ActiveLevel, Agent, FromLevel, Tile},
};

/// A part of the level and its tile, which for a link says which end was found.
#[derive(Clone, Debug)]
pub(super) struct PlacedPart {
    pub(super) part: Part,
    pub(super) tile: IVec2,
}

impl PlacedPart {
    pub(super) fn is_goal(&self, world: &World) -> bool {
        match self.part {
            Part::Entity(entity) => world.get::<Goal>(entity).is_some(),
            _ => matches!(self.part, Part::Goal { .. }),
        }
    }

    pub(super) fn is_link(&self) -> bool {
        matches!(self.part, Part::Link(_))
    }

    pub(super) fn delete(self, history: &mut History, world: &mut World) {
        history.apply(world, Change::remove(self.part));
    }

    pub(super) fn move_to(self, to: IVec2, history: &mut History, world: &mut World) {
        let moved = match self.part.clone() {
            _ if to == self.tile
                || !world.get_resource().is_some_and(|board: &Board| board.contains(to)) =>
            {
                return;
            }
            Part::Start { index, start } => Part::Start { index, start: start.with_tile(to) },
            Part::Goal { index, goal } => Part::Goal { index, goal: goal.with_tile(to) },
            Part::Link(link) => {
                let [from, end] =
                    [link.start(), link.end()].map(|end| if end == self.tile { to } else { end });
                if from != end {
                    self.delete(history, world);
                    let moved = Link::one_way(from, end).with_two_way(link.is_two_way());
                    add_link(moved.with_cost(link.cost()), history, world);
                }
                return;
            }
            Part::Entity(entity) => {
                let Some(&Tile(tile)) = world.get(entity) else { return };
                history.apply(world, Change::remove(Part::Place { entity, tile }));
                return history.apply(world, Change::add(Part::Place { entity, tile: to }));
            }
            Part::Field(_) | Part::Terrain { .. } | Part::Place { .. } => return,
        };
        self.delete(history, world);
        history.apply(world, Change::add(moved));
    }
}

/// The authored parts on the tiles that `wanted` accepts.
pub(super) fn authored(world: &World, wanted: impl Fn(IVec2) -> bool) -> Vec<PlacedPart> {
    let mut parts = Vec::new();
    if let Some(level) = world.get_resource::<ActiveLevel>() {
        let goals = level.goals().enumerate().filter(|(_, goal)| wanted(goal.tile()));
        parts.extend(goals.map(|(index, goal)| PlacedPart {
            tile: goal.tile(),
            part: Part::Goal { index, goal: goal.clone() },
        }));
        let starts = level.starts().enumerate().filter(|(_, start)| wanted(start.tile()));
        parts.extend(starts.map(|(index, start)| PlacedPart {
            tile: start.tile(),
            part: Part::Start { index, start: start.clone() },
        }));
    }
    for link in world.get_resource::<Board>().into_iter().flat_map(Board::links) {
        let end = [link.start(), link.end()].into_iter().find(|&end| wanted(end));
        parts.extend(end.map(|tile| PlacedPart { tile, part: Part::Link(link) }));
    }
    parts
}

/// The parts on `tile`: the authored ones, and then the game's own goals and any agents.
pub(super) fn on(world: &mut World, tile: IVec2) -> Vec<PlacedPart> {
    let mut parts = authored(world, |other| other == tile);
    let has_start = parts.iter().any(|placed| matches!(placed.part, Part::Start { .. }));
    let mut live = world.query_filtered::<(Entity, &Tile, Option<&Agent>, Has<FromLevel>), Or<(With<Agent>, With<Goal>)>>();
    // A level's goal, or its agent on a start, is already listed above as an authored part.
    let unlisted = live.iter(world).filter(|&(_, at, agent, from_level)| {
        footprint(at.0, agent.map_or(1, Agent::size)).contains(tile)
            && (!from_level || agent.is_some() && !has_start)
    });
    parts.extend(
        unlisted.map(|(entity, at, ..)| PlacedPart { tile: at.0, part: Part::Entity(entity) }),
    );
    parts
}

pub(super) fn agent_on(world: &mut World, tile: IVec2) -> Option<Entity> {
    let mut agents = world.query::<(Entity, &Tile, &Agent)>();
    let found =
        agents.iter(world).find(|(_, at, agent)| footprint(at.0, agent.size()).contains(tile));
    found.map(|(entity, ..)| entity)
}

/// Adds `link`, first removing those that it would replace so that undo restores them.
pub(super) fn add_link(link: Link, history: &mut History, world: &mut World) {
    let clashes = |other: &Link| {
        let either_way = link.is_two_way() || other.is_two_way();
        let ends = [other.start(), other.end()];
        ends == [link.start(), link.end()] || either_way && ends == [link.end(), link.start()]
    };
    let replaced: Vec<_> =
        world.get_resource::<Board>().into_iter().flat_map(Board::links).filter(clashes).collect();
    for other in replaced {
        history.apply(world, Change::remove(Part::Link(other)));
    }
    history.apply(world, Change::add(Part::Link(link)));
}
