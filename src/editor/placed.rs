//! Finding, moving and deleting what stands on the board: goals, starts, obstacles, links and agents.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::{
    change::{Change, Part},
    history::History,
    shapes::footprint,
    state::Pointed,
};
use crate::{
    board::{Board, Link},
    field::{Field, Goal},
    level::LevelObstacle,
    plugin::{ActiveLevel, Agent, FromLevel, MainField, Tile},
    view,
};

/// A part of the level and where it is, which for a link says which end was found.
#[derive(Clone, Debug)]
pub(super) struct PlacedPart {
    pub(super) part: Part,
    /// The tiles that it covers, both corners included.
    pub(super) area: IRect,
}

impl PlacedPart {
    pub(super) fn tile(&self) -> IVec2 {
        self.area.min
    }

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
            _ if to == self.tile()
                || !world.get_resource().is_some_and(|board: &Board| board.contains(to)) =>
            {
                return;
            }
            Part::Start { index, start } => Part::Start { index, start: start.with_tile(to) },
            Part::Goal { index, goal } => Part::Goal { index, goal: goal.with_tile(to) },
            Part::Obstacle { index, obstacle } => {
                let name = obstacle.name().map(Into::into);
                Part::Obstacle {
                    index,
                    obstacle: LevelObstacle::new(to, obstacle.obstacle()).with_name(name),
                }
            }
            Part::Link(link) => {
                let [from, end] =
                    [link.start(), link.end()].map(|end| if end == self.tile() { to } else { end });
                if from != end && history.try_apply(world, Change::remove(self.part)) {
                    let moved = Link::one_way(from, end).with_two_way(link.is_two_way());
                    add_link(moved.with_cost(link.cost()), history, world);
                }
                return;
            }
            Part::Entity(entity) => {
                let Some(&Tile(tile)) = world.get(entity) else { return };
                return history.replace(
                    world,
                    Part::Place { entity, tile },
                    Part::Place { entity, tile: to },
                );
            }
            Part::Field { .. } | Part::Terrain { .. } | Part::Place { .. } => return,
        };
        history.replace(world, self.part, moved);
    }
}

/// The authored parts whose areas `wanted` accepts.
pub(super) fn authored(world: &World, wanted: impl Fn(IRect) -> bool) -> Vec<PlacedPart> {
    let mut parts = Vec::new();
    let mut add = |area, part: &dyn Fn() -> Part| {
        parts.extend(wanted(area).then(|| PlacedPart { area, part: part() }));
    };
    if let Some(level) = world.get_resource::<ActiveLevel>() {
        for (index, goal) in level.goals().enumerate() {
            add(footprint(goal.tile(), 1), &|| Part::Goal { index, goal: goal.clone() });
        }
        let size_in = sizes_of_fields(world);
        for (index, start) in level.starts().enumerate() {
            let area = footprint(start.tile(), size_in(start.field()));
            add(area, &|| Part::Start { index, start: start.clone() });
        }
        for (index, obstacle) in level.obstacles().enumerate() {
            add(area_of(obstacle), &|| Part::Obstacle { index, obstacle: obstacle.clone() });
        }
    }
    for link in world.get_resource::<Board>().into_iter().flat_map(Board::links) {
        let end = [link.start(), link.end()]
            .map(|end| footprint(end, 1))
            .into_iter()
            .find(|&end| wanted(end));
        parts.extend(end.map(|area| PlacedPart { area, part: Part::Link(link) }));
    }
    parts
}

pub(super) fn area_of(placed: &LevelObstacle) -> IRect {
    let min = placed.tile();
    IRect { min, max: min.saturating_add_unsigned(placed.obstacle().size().max(UVec2::ONE) - 1) }
}

/// How large the agents of a field are, by the name that a level has for it.
pub(super) fn sizes_of_fields(world: &World) -> impl Fn(Option<&str>) -> u32 {
    let mut large = Vec::new();
    if let (Some(mut fields), Some(board)) =
        (world.try_query::<(Entity, &Field)>(), world.get_resource())
    {
        for (entity, field) in fields.iter(world) {
            let (movement, is_main) = (field.movement(), world.get::<MainField>(entity).is_some());
            let name = world.get::<Name>(entity).map_or("", Name::as_str);
            if movement.size() > 1 && movement.check_board(board).is_ok() {
                large.push(((!is_main).then_some(name), movement.size()));
            }
        }
    }
    move |name| large.iter().find(|(other, _)| *other == name).map_or(1, |&(_, size)| size)
}

/// The goals and starts of the field that is called `name`.
pub(super) fn of_field(world: &World, name: &str) -> Vec<PlacedPart> {
    let mut parts = authored(world, |_| true);
    parts.retain(|placed| match &placed.part {
        Part::Start { start, .. } => start.field() == Some(name),
        Part::Goal { goal, .. } => goal.field() == Some(name),
        _ => false,
    });
    parts
}

/// The parts on `tile`: the authored ones, and then the game's own goals and any agents.
pub(super) fn on(world: &mut World, tile: IVec2) -> Vec<PlacedPart> {
    let mut parts = authored(world, |area| area.contains(tile));
    let has_start = parts.iter().any(|placed| matches!(placed.part, Part::Start { .. }));
    let mut live = world
        .query_filtered::<(Entity, Has<Agent>, Has<FromLevel>), Or<(With<Agent>, With<Goal>)>>();
    // A level's goal, or its agent on a start, is already listed above as an authored part.
    let unlisted =
        live.iter(world).filter(|&(_, is_agent, from_level)| !from_level || is_agent && !has_start);
    let unlisted = unlisted.filter_map(|(entity, ..)| of_entity(world, entity));
    parts.extend(unlisted.filter(|placed| placed.area.contains(tile)));
    parts
}

pub(super) fn of_entity(world: &World, entity: Entity) -> Option<PlacedPart> {
    let area = footprint(world.get::<Tile>(entity)?.0, world.get(entity).map_or(1, Agent::size));
    Some(PlacedPart { area, part: Part::Entity(entity) })
}

/// The one that is drawn there, or else one that has stepped onto the tile.
pub(super) fn agent_at(world: &mut World, at: Pointed) -> Option<Entity> {
    let drawn = world.run_system_cached_with(view::agent_drawn_at, at.point).ok().flatten();
    let mut agents = world.query::<(Entity, &Tile, &Agent)>();
    let mut agents = agents.iter(world);
    let on_tile = agents.find(|(_, tile, agent)| footprint(tile.0, agent.size()).contains(at.tile));
    drawn.or(on_tile.map(|(entity, ..)| entity))
}

pub(super) fn is_agent(world: &World, entity: Entity) -> bool {
    world.get_entity(entity).is_ok_and(|it| it.contains::<Agent>() && !it.contains::<Disabled>())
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
