//! Asking any agent where it means to go.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    course::{Course, Kind},
    target::{Orders, Target, Targets},
    update::Routing,
};
use crate::{
    board::Board,
    crowd::Itinerary,
    field::{Distance, Field, Route, search},
    plugin::{Agent, Tile, fields::variants::AgentFields},
};

/// Tells of any agent the route that it means to take, and what it is heading for, whatever guides it.
///
/// An agent that has yet to have a turn with its errand, or with the latest edits, costs a search.
/// Until that turn, one that is to go only as near as it can has no route.
/// It reads `Agent`, `Tile`, `Movement` and `Field`, so a system that also writes those needs a `ParamSet`.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// fn report(agents: Query<Entity, With<Agent>>, routes: AgentRoutes) {
///     for agent in &agents {
///         info!("{agent} has {:?} to go to {:?}", routes.distance(agent), routes.goal(agent));
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct AgentRoutes<'w, 's> {
    inner: Inner<'w, 's>,
}

#[derive(SystemParam)]
struct Inner<'w, 's> {
    board: Option<Res<'w, Board>>,
    routing: Res<'w, Routing>,
    targets: Targets<'w, 's>,
    fields: AgentFields<'w, 's>,
    agents: Query<'w, 's, (&'static Agent, &'static Tile, Orders)>,
}

/// Where the answers about one agent come from.
enum Source<'a> {
    Field(&'a Field),
    Course(&'a Course),
    /// Neither is known to hold.
    Search,
}

impl AgentRoutes<'_, '_> {
    /// The route that `agent` means to take, from its own tile. Other solid agents may yet make it
    /// leave that. `None` if it has no route, or is no agent.
    pub fn route(&self, agent: Entity) -> Option<Route> {
        let (board, tile) = self.place(agent)?;
        match self.source(agent)? {
            Source::Field(field) => field.guide(board)?.route_from(board.grid().cell(tile)?),
            Source::Course(course) if course.kind.is_aside() => {
                let aside = course.route.to_route()?;
                let rest = self.search(agent, aside.end());
                rest.and_then(|rest| aside.clone().then(&rest)).or(Some(aside))
            }
            Source::Course(course) => course.route.to_route(),
            Source::Search => self.search(agent, tile),
        }
    }

    /// The length of that route. After a turn it needs no search, unless the agent is `Searching` or
    /// has left its route.
    pub fn distance(&self, agent: Entity) -> Option<Distance> {
        let (board, tile) = self.place(agent)?;
        let known = match self.source(agent)? {
            Source::Field(field) => field.route_length(board, tile),
            Source::Course(course) if !course.kind.is_aside() => course.route.left(0).map(Distance),
            _ => None,
        };
        known.or_else(|| Some(self.route(agent)?.distance()))
    }

    /// The goal, the job or the prey that `agent` is heading for or holds. `None` for a destination.
    pub fn goal(&self, agent: Entity) -> Option<Entity> {
        let (board, tile) = self.place(agent)?;
        let (component, _, orders) = self.inner.agents.get(agent).ok()?;
        let aim = self.inner.targets.of(&orders);
        if aim.target != Target::Goals {
            return aim.entity;
        }

        let found = component.trip.course().and_then(|course| course.known.goal);
        found.or_else(|| self.field(agent)?.goal_from(board, tile)?.entity())
    }

    /// The [`Job`](crate::plugin::Job) that `agent` has, also while it is on an errand.
    pub fn job(&self, agent: Entity) -> Option<Entity> {
        let hold = self.inner.agents.get(agent).ok()?.0.trip.hold()?;
        self.inner.targets.held_by(agent).filter(|_| !hold.is_resting)
    }

    fn place(&self, agent: Entity) -> Option<(&Board, IVec2)> {
        Some((self.inner.board.as_deref()?, self.inner.agents.get(agent).ok()?.1.0))
    }

    fn field(&self, agent: Entity) -> Option<&Field> {
        let (.., orders) = self.inner.agents.get(agent).ok()?;
        Some(self.inner.fields.of(&orders.field)?.1)
    }

    fn source(&self, entity: Entity) -> Option<Source<'_>> {
        let Inner { routing, targets, agents, .. } = &self.inner;
        let (board, _) = self.place(entity)?;
        let (agent, tile, orders) = agents.get(entity).ok()?;
        let field = self.field(entity)?;
        let target = targets.of(&orders).target;
        if target == Target::Lost {
            return None;
        }

        let is_in_force =
            |course: &&Course| course.known.pass == routing.pass && course.from == *tile;
        let Some(course) = agent.trip.course().filter(is_in_force) else {
            return Some(if target == Target::Goals {
                Source::Field(field)
            } else {
                Source::Search
            });
        };
        let is_current = routing.is_of(board) && !course.needs_search;
        let can_be_walked =
            || !Itinerary::new(&field.ground(board), course.route.tiles()).is_empty();

        Some(match course.kind {
            Kind::Field if is_current => {
                routing.shared.get(course).map_or(Source::Search, Source::Field)
            }
            // Only the pass can see the board without an obstacle.
            Kind::WalkingOut => Source::Course(course),
            _ if is_current || course.known.view != 0 => Source::Course(course),
            Kind::Shortest | Kind::Field => Source::Search,
            _ if can_be_walked() => Source::Course(course),
            _ => Source::Search,
        })
    }

    /// The route that `agent` would get if it were on `from`.
    fn search(&self, entity: Entity, from: IVec2) -> Option<Route> {
        let (board, _) = self.place(entity)?;
        let (agent, _, orders) = self.inner.agents.get(entity).ok()?;
        let field = self.field(entity)?;
        let ground = field.ground(board);
        let cell = ground.grid.cell(from)?;

        if let Some(given) = orders.given {
            let unvisited = agent.trip.unvisited().unwrap_or_else(|| given.unvisited_from(from));
            return given.rest(&ground, from, unvisited).found.to_route();
        }
        let target = self.inner.targets.of(&orders).target;
        let goals = match agent.trip.course().filter(|course| course.target == target) {
            _ if target == Target::Goals => return field.guide(board)?.route_from(cell),
            Some(course) => course.goals(field, ground.grid),
            None => target.goals(field, ground.grid),
        };
        search::route(&ground, cell, &goals).found
    }
}
