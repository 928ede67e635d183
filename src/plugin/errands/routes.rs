//! Asking any agent where it means to go.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    course::{Aim, Course, Due, Kind, Pass},
    sharing::{Key, SharedFields},
};
use crate::{
    board::Board,
    crowd::Itinerary,
    field::{Distance, Field, Route, search},
    plugin::{
        Agent, Chase, Destination, FollowRoute, Tile,
        fields::{
            goals::{Assignments, Claims},
            main_field::Main,
            relations::AgentField,
        },
    },
};

/// Tells of any agent the route that it means to take, and what it is heading for, whatever guides it.
///
/// An agent that has yet to have a turn with its errand, or with the latest edits, costs a search.
/// Until that turn, one that is to go only as near as it can has no route.
/// It reads `Agent`, `Tile` and `Field`, so a system that also writes those needs a `ParamSet`.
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
    main: Res<'w, Main>,
    pass: Res<'w, Pass>,
    claims: Res<'w, Claims>,
    assignments: Res<'w, Assignments>,
    shared: Res<'w, SharedFields>,
    fields: Query<'w, 's, &'static Field>,
    tiles: Query<'w, 's, &'static Tile>,
    agents: Query<
        'w,
        's,
        (
            &'static Agent,
            AgentField,
            Option<&'static Destination>,
            Option<&'static Chase>,
            Option<&'static FollowRoute>,
        ),
    >,
}

/// Where the answers about one agent come from.
enum Source<'a> {
    /// It rests at an exclusive goal.
    Holds(Entity),
    Course(&'a Course),
    /// A route that is not the shortest, on a board that has been edited since.
    Doubtful(&'a Field, &'a Course),
    Field(&'a Field),
    Search(&'a Field, Aim),
    Given(&'a Field, &'a Route),
}

impl AgentRoutes<'_, '_> {
    /// The route that `agent` means to take, from its own tile. Other solid agents may yet make it
    /// leave that. `None` if it has no route, or is no agent.
    pub fn route(&self, agent: Entity) -> Option<Route> {
        let (board, tile) = (self.inner.board.as_deref()?, self.inner.tiles.get(agent).ok()?.0);
        let diversion = self.diversion(agent).and_then(|diversion| diversion.to_route(0));
        let from = diversion.as_ref().map_or(tile, Route::end);
        let cell = board.grid().cell(from)?;

        let rest = match self.source(agent, from)? {
            Source::Holds(_) => Route::new(vec![from], Distance::ZERO),
            Source::Course(course) => course.itinerary.to_route(course.aim.short as usize)?,
            Source::Doubtful(field, course) => {
                let itinerary = Itinerary::new(&field.ground(board), course.itinerary.tiles());
                let found = || search::route(&field.ground(board), cell, [course.aim.goal()]).found;
                let is_cut = itinerary.is_empty() && course.kind != Kind::Given;
                let itinerary =
                    if is_cut { Itinerary::of(&field.ground(board), found()) } else { itinerary };
                itinerary.to_route(course.aim.short as usize)?
            }
            Source::Field(field) => field.guide(board)?.route_from(cell)?,
            Source::Given(field, route) => {
                let first = route.tiles().iter().position(|&tile| tile == from);
                let rest = Itinerary::new(
                    &field.ground(board),
                    route.tiles()[first.unwrap_or(0)..].iter().copied(),
                )
                .to_route(0)?;
                search::route(&field.ground(board).with_exact_goals(), cell, [rest.start().into()])
                    .found?
                    .then(&rest)?
            }
            Source::Search(field, aim) => {
                let route = search::route(&field.ground(board), cell, [aim.goal()]).found;
                Itinerary::of(&field.ground(board), route).to_route(aim.short as usize)?
            }
        };
        diversion.and_then(|diversion| diversion.then(&rest)).or(Some(rest))
    }

    /// The length of that route. After a turn it needs no search, unless the agent is `Searching`.
    pub fn distance(&self, agent: Entity) -> Option<Distance> {
        let (board, tile) = (self.inner.board.as_deref()?, self.inner.tiles.get(agent).ok()?.0);
        let known = match self.source(agent, tile).filter(|_| self.diversion(agent).is_none()) {
            Some(Source::Field(field)) => field.route_length(board, tile),
            Some(Source::Course(course)) if course.aim.short == 0 => {
                course.itinerary.left(0).map(Distance)
            }
            _ => None,
        };
        known.or_else(|| Some(self.route(agent)?.distance()))
    }

    /// The goal, the job or the prey that `agent` is heading for or holds. `None` for a destination.
    pub fn goal(&self, agent: Entity) -> Option<Entity> {
        let (board, tile) = (self.inner.board.as_deref()?, self.inner.tiles.get(agent).ok()?.0);
        let (.., chase, _) = self.inner.agents.get(agent).ok()?;
        let prey = chase.map(|chase| chase.prey()).filter(|&prey| self.inner.tiles.contains(prey));
        prey.or(self.inner.assignments.job_of(agent)).or_else(|| {
            match self.source(agent, tile)? {
                Source::Holds(goal) => Some(goal),
                Source::Course(course) => course.seen.goal.filter(|_| chase.is_none()),
                Source::Field(field) => field.goal_from(board, tile)?.entity(),
                Source::Search(..) | Source::Given(..) | Source::Doubtful(..) => None,
            }
        })
    }

    fn diversion(&self, agent: Entity) -> Option<&Itinerary> {
        let tile = self.inner.tiles.get(agent).ok()?.0;
        self.inner.agents.get(agent).ok()?.0.trip.diversion().filter(|it| it.tile(0) == Some(tile))
    }

    fn source(&self, entity: Entity, from: IVec2) -> Option<Source<'_>> {
        let Inner { board, main, pass, claims, shared, fields, tiles, agents, .. } = &self.inner;
        let (board, (agent, field, destination, chase, given)) =
            (board.as_deref()?, agents.get(entity).ok()?);
        let named = field.or(main.entity)?;
        let (field, course) = (fields.get(named).ok()?, agent.trip.course(pass.now));
        let is_current =
            |course: &Course| course.seen.board == board.revision() && course.due == Due::Nothing;
        Some(match (claims.held_by(entity), course, destination, chase) {
            (Some(goal), ..) => Source::Holds(goal),
            (_, Some(course), ..)
                if course.from.0 == from
                    && (is_current(course)
                        || matches!(course.kind, Kind::Uncovering | Kind::Lifted { .. })) =>
            {
                Source::Course(course)
            }
            (_, Some(course), ..) if course.from.0 == from && course.kind != Kind::Shortest => {
                Source::Doubtful(field, course)
            }
            (_, Some(course), ..) if course.kind == Kind::Shortest => {
                Source::Search(field, course.aim)
            }
            (.., Some(&destination), _) => {
                let slot = shared.slot(Key { field: named, destination });
                slot.and_then(|slot| shared.fields().nth(slot))
                    .filter(|field| field.is_for(board))
                    .map_or(Source::Search(field, Aim::of(destination)), Source::Field)
            }
            (.., Some(&chase)) => {
                Source::Search(field, Aim::after(chase, *tiles.get(chase.prey()).ok()?))
            }
            _ => given.map_or(Source::Field(field), |given| Source::Given(field, given.route())),
        })
    }
}
