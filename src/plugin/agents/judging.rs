//! Saying how things stand with each agent after the move.

use bevy::prelude::*;

use super::{
    agent::Outcome,
    events::{AgentEvent, PendingEvents},
    guides::{GuideSources, Heading},
    prefetch::Prefetcher,
    state::StateWriter,
};
use crate::{
    board::grid::Cell,
    field::{distance::FAR, guide::FieldGuide},
    plugin::{
        Agent, AgentArrived, AgentLostRoute, AgentState, SpawnOrder, Tile,
        errands::course::Course,
        fields::{goals::Claims, update::FieldUpdates},
    },
};

/// The count of [`FieldUpdates`] when agents last stepped.
#[derive(Resource, Default)]
pub(super) struct UpdatesAtStep(u64);

pub(super) fn judge(
    sources: GuideSources,
    claims: Res<Claims>,
    updates: Res<FieldUpdates>,
    at_step: Res<UpdatesAtStep>,
    mut agents: Query<(&mut Agent, StateWriter, Entity)>,
    details: Query<(&Tile, &SpawnOrder, Heading)>,
    orders: Query<&SpawnOrder>,
    mut events: ResMut<PendingEvents>,
    mut doubtful: Local<Vec<Entity>>,
    mut prefetcher: Local<Prefetcher>,
) {
    let guides = sources.guides();
    // If so, what the step found out about an agent still holds, and its guide need not be read.
    let fields_held = updates.0 == at_step.0;
    agents.iter_mut().fold(
        (),
        #[inline(always)]
        |(), (mut agent, mut state, entity)| {
            let agent = agent.bypass_change_detection();
            if std::mem::take(&mut agent.mid_route)
                && fields_held
                && agent.trip.course(guides.pass).is_none()
            {
                agent.unjudged = false;
                state.replace(on_the_way(agent.last_turn));
            } else {
                doubtful.push(entity);
            }
        },
    );

    prefetcher.begin_pass();
    for entity in doubtful.drain(..) {
        let (Ok((mut agent, mut state, ..)), Ok((&Tile(tile), &order, heading))) =
            (agents.get_mut(entity), details.get(entity))
        else {
            continue;
        };
        let (place, held) = (guides.place(&heading, tile), claims.held_by(entity));
        let course = agent.trip.course(guides.pass);
        let is_diverted = agent.trip.diversion().is_some();
        let now = match (course.and_then(|_| guides.route(&agent, &heading)), place) {
            _ if held.is_some() => AgentState::Arrived,
            // Making way for another is no route of its own.
            (Some(_), _) if is_diverted && state.get() == AgentState::NoRoute => {
                AgentState::NoRoute
            }
            _ if course.is_some_and(Course::is_searching) && !is_diverted => AgentState::Searching,
            (Some(guide), _) => match guide.ground.grid.cell(tile).filter(|_| guide.has_route()) {
                Some(cell) if guide.is_arrival(cell) => AgentState::Arrived,
                Some(_) => on_the_way(agent.last_turn),
                None => AgentState::NoRoute,
            },
            (None, Some((place, guide))) => {
                prefetcher.pass(place, &guides.guides);
                state_on(guide, place.cell, agent.last_turn)
            }
            (None, None) => AgentState::NoRoute,
        };
        let is_early = agent.arrives_after_glide() && agent.mid_step && held.is_none();
        let now = if now == AgentState::Arrived && is_early && !agent.is_resting(state.get()) {
            AgentState::Moving
        } else {
            now
        };
        let own_goal = course.map(|course| course.seen.goal);
        let despawns = agent.despawns_on_arrival();
        let Agent { unjudged, trip, .. } = agent.bypass_change_detection();
        let (stepped, changed) = (std::mem::take(unjudged), state.replace(now) != now);
        if now == AgentState::NoRoute && changed && events.losses_observed {
            events.push(order, AgentEvent::LostRoute(AgentLostRoute { entity, tile }));
        }
        if now != AgentState::Arrived {
            continue;
        }
        if stepped || changed {
            trip.forget_told();
        }
        if events.arrivals_observed || despawns {
            let goal =
                held.or_else(|| own_goal.unwrap_or_else(|| place?.1.goal_at(tile)?.entity()));
            let goal_order = goal.and_then(|goal| orders.get(goal).ok());
            if stepped || changed || goal_order.is_some_and(|&it| trip.is_new_goal(it, Tile(tile)))
            {
                events.push(order, AgentEvent::Arrived(AgentArrived { entity, tile, goal }));
            }
        }
    }
}

pub(super) fn note_updates(updates: Res<FieldUpdates>, mut at_step: ResMut<UpdatesAtStep>) {
    at_step.0 = updates.0;
}

#[inline]
fn state_on(guide: &FieldGuide, cell: Cell, last_turn: Outcome) -> AgentState {
    if guide.distance(cell) == FAR && guide.next_cell(cell).is_none() {
        AgentState::NoRoute
    } else if guide.is_arrival(cell) {
        AgentState::Arrived
    } else {
        on_the_way(last_turn)
    }
}

#[inline]
fn on_the_way(last_turn: Outcome) -> AgentState {
    if last_turn == Outcome::Stood { AgentState::Waiting } else { AgentState::Moving }
}
