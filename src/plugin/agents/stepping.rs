//! Taking a step, and the turn of the agents that share tiles.

use bevy::{ecs::query::QueryData, prelude::*};

use super::{
    events::{AgentEvent, PendingEvents},
    guides::{GuideSources, Guides, Heading, HeadingItem},
    prefetch::Prefetcher,
};
use crate::plugin::{Agent, AgentStepped, FreeMover, Solid, SpawnOrder, Tile};

#[derive(QueryData)]
#[query_data(mutable)]
pub(in crate::plugin) struct MovingAgent {
    pub(in crate::plugin) entity: Entity,
    pub(in crate::plugin) agent: &'static mut Agent,
    pub(in crate::plugin) tile: &'static mut Tile,
    pub(in crate::plugin) order: &'static SpawnOrder,
}

impl MovingAgentItem<'_, '_> {
    /// The agent, for the plugin's own bookkeeping, which is no change to a game.
    #[inline]
    pub(in crate::plugin) fn agent(&mut self) -> &mut Agent {
        self.agent.bypass_change_detection()
    }

    #[inline]
    pub(in crate::plugin) fn step(&mut self, to: IVec2, events: &mut PendingEvents) {
        let from = std::mem::replace(&mut self.tile.0, to);
        self.agent().stepped();
        if events.steps_observed {
            events.push(
                *self.order,
                AgentEvent::Stepped(AgentStepped { entity: self.entity, from, to }),
            );
        }
    }
}

pub(super) fn step_sharing(
    sources: GuideSources,
    mut agents: Query<(MovingAgent, Heading), (Without<Solid>, Without<FreeMover>)>,
    mut events: ResMut<PendingEvents>,
    mut prefetcher: Local<Prefetcher>,
) {
    let (guides, events, prefetcher) = (sources.guides(), &mut *events, &mut *prefetcher);
    prefetcher.begin_pass();
    // Unlike `for_each`, this is inlined into the loop over each table.
    agents.iter_mut().fold(
        (),
        #[inline(always)]
        |(), (mut moving, heading)| {
            let (ready, tile) = (moving.agent().begin_turn(), moving.tile.0);
            if !moving.agent.trip.is_empty()
                && step_along_route(&mut moving, &heading, ready, &guides, events)
            {
                return;
            }
            let Some((mut place, guide)) = guides.place(&heading, tile) else { return };
            moving.agent().mid_route = guide.is_mid_route(place.cell);
            if ready && let Some(next) = guide.next_move(place.cell, tile) {
                moving.step(next, events);
                place.cell = guide.ground.grid.cell_within(next);
            }
            prefetcher.pass(place, &guides.guides);
        },
    );
}

/// Returns `false` if the agent is on no route.
#[inline(never)]
fn step_along_route(
    moving: &mut MovingAgentItem,
    heading: &HeadingItem,
    ready: bool,
    guides: &Guides,
    events: &mut PendingEvents,
) -> bool {
    // It may have been solid until now.
    moving.agent().trip.details().diversion = default();
    let Some(guide) = guides.route(&moving.agent, heading) else { return false };
    let grid = guide.ground.grid;
    if let Some(cell) = grid.cell(moving.tile.0).filter(|_| ready)
        && let Some(next) = guide.wished_cell(cell)
        && guide.ground.breakable_in_way(cell, next).is_none()
    {
        moving.step(grid.tile(next), events);
    }
    true
}
