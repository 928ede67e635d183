//! Taking steps, and the body that shares tiles.
//!
//! A turn has a round of steps for all agents, and then more for those whose speed leaves them time.

use bevy::{ecs::query::QueryData, prelude::*};

use super::{
    events::{AgentEvent, PendingEvents},
    guides::{GuideSources, Guides},
    prefetch::Prefetcher,
};
use crate::crowd::LAST_STRETCH;
use crate::plugin::{
    Agent, AgentStepped, FreeMover, Solid, SpawnOrder, Tile,
    fields::{relations::AgentField, update::FieldUpdates},
    schedule::Step,
};

/// Enough for the highest speed at the default rate of turns.
const MOST_ROUNDS: usize = 512;

#[derive(Resource, Default)]
pub(in crate::plugin) struct Round {
    pub(in crate::plugin) is_first: bool,
    /// After the first, the agents that take part.
    pub(in crate::plugin) agents: Vec<Entity>,
    /// The count of field updates as the steps were taken.
    pub(super) field_updates: u64,
}

pub(super) fn take_steps(world: &mut World) {
    let field_updates = world.get_resource::<FieldUpdates>().map_or(0, |updates| updates.count);
    *world.get_resource_or_init() = Round { is_first: true, agents: Vec::new(), field_updates };

    for _ in 0..MOST_ROUNDS {
        world.try_run_schedule(Step).ok();
        let mut round = world.get_resource_or_init::<Round>();
        round.is_first = false;
        if round.agents.is_empty() {
            break;
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(in crate::plugin) struct MovingAgent {
    pub(in crate::plugin) entity: Entity,
    pub(in crate::plugin) agent: &'static mut Agent,
    pub(in crate::plugin) tile: &'static mut Tile,
    pub(in crate::plugin) order: &'static SpawnOrder,
    pub(in crate::plugin) field: AgentField,
}

impl MovingAgentItem<'_, '_> {
    /// The agent, for the plugin's own bookkeeping, which is no change to a game.
    #[inline]
    pub(in crate::plugin) fn agent(&mut self) -> &mut Agent {
        self.agent.bypass_change_detection()
    }

    #[inline]
    pub(in crate::plugin) fn step(
        &mut self,
        to: IVec2,
        guides: &Guides,
        events: &mut PendingEvents,
    ) {
        let from = std::mem::replace(&mut self.tile.0, to);
        self.agent().stepped();

        if self.agent.trip.course().is_some()
            && let Some(ground) = guides.ground(&self.field)
        {
            self.agent().trip.follow(to, ground, LAST_STRETCH);
        }
        if events.steps_observed {
            let stepped = AgentStepped { entity: self.entity, from, to };
            events.push(*self.order, AgentEvent::Stepped(stepped));
        }
    }
}

pub(super) fn step_sharing(
    sources: GuideSources,
    round: Res<Round>,
    mut agents: Query<MovingAgent, (Without<Solid>, Without<FreeMover>)>,
    mut events: ResMut<PendingEvents>,
    mut prefetcher: Local<Prefetcher>,
) {
    let guides = sources.guides();
    let events = &mut *events;
    if !round.is_first {
        for &entity in &round.agents {
            if let Ok(mut moving) = agents.get_mut(entity) {
                step_on(&mut moving, &guides, events);
            }
        }
        return;
    }

    let prefetcher = &mut *prefetcher;
    prefetcher.begin_pass();
    // Unlike `for_each`, this is inlined into the loop over each table.
    agents.iter_mut().fold(
        (),
        #[inline(always)]
        |(), mut moving| {
            let is_ready = moving.agent().begin_turn();
            if moving.agent.trip.course().is_some() {
                if is_ready {
                    step_on(&mut moving, &guides, events);
                }
                return;
            }

            // The same as `step_on`, for the great crowds that fields are for.
            let tile = moving.tile.0;
            let Some((mut place, guide)) = guides.place(&moving.field, tile) else { return };
            moving.agent().this_turn.is_mid_route = guide.is_mid_route(place.cell);
            if is_ready && let Some(next) = guide.next_move(place.cell, tile) {
                moving.step(next, &guides, events);
                place.cell = guide.ground.grid.cell_within(next);
            }
            prefetcher.pass(place, &guides.of_fields);
        },
    );
}

#[inline(never)]
fn step_on(moving: &mut MovingAgentItem, guides: &Guides, events: &mut PendingEvents) {
    let next_tile = || {
        let guide = guides.guide(&moving.agent, &moving.field)?;
        let ground = guide.ground();
        let cell = ground.grid.cell(moving.tile.0)?;
        let next = guide.wished_cell(cell)?;
        ground.breakable_in_way(cell, next).is_none().then(|| ground.grid.tile(next))
    };
    if let Some(next) = next_tile() {
        moving.step(next, guides, events);
        moving.agent().this_turn.is_mid_route = false;
    }
}
