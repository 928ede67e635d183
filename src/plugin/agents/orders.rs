//! Telling a new order from one that is repeated, and from one that is put back with a saved game.
//!
//! An *order* is a component that says where an agent goes: an errand, or `Follows`. Its hooks write
//! only to `Agent` and to the state that goes with it, and only to an agent that has been adopted,
//! which a copy has not. So whichever of the two is restored first, the restored `Agent` stands.

use std::hash::{BuildHasher, Hash};

use bevy::{
    ecs::{component::ComponentId, lifecycle::HookContext, world::DeferredWorld},
    platform::{collections::HashMap, hash::FixedHasher},
    prelude::*,
};

use super::sizes::Large;
use crate::plugin::{
    Agent, AgentReason, AgentState, errands::update::Routing, fields::goals::Holdings,
    solids::spacing::Paces,
};

/// The hashes of the orders that are being replaced or removed at this moment.
#[derive(Resource, Default)]
pub(super) struct Replaced(HashMap<(Entity, ComponentId), u64>);

fn hash_of<Order: Component + Hash>(world: &DeferredWorld, agent: Entity) -> u64 {
    FixedHasher.hash_one(world.get::<Order>(agent))
}

fn take_replaced(world: &mut DeferredWorld, context: HookContext) -> Option<u64> {
    world.get_resource_mut::<Replaced>()?.0.remove(&(context.entity, context.component_id))
}

pub(in crate::plugin) fn on_discard<Order: Component + Hash>(
    mut world: DeferredWorld,
    context: HookContext,
) {
    let hash = hash_of::<Order>(&world, context.entity);
    if let Some(mut replaced) = world.get_resource_mut::<Replaced>() {
        replaced.0.insert((context.entity, context.component_id), hash);
    }
}

pub(in crate::plugin) fn on_insert<Order: Component + Hash>(
    mut world: DeferredWorld,
    context: HookContext,
) {
    let is_repeated =
        take_replaced(&mut world, context) == Some(hash_of::<Order>(&world, context.entity));
    let agent = world.get::<Agent>(context.entity);
    let has_arrived = agent.is_some_and(|agent| agent.reason.state() == AgentState::Arrived);
    if !is_repeated || has_arrived {
        start_afresh(&mut world, context.entity);
    }
}

pub(in crate::plugin) fn on_remove(mut world: DeferredWorld, context: HookContext) {
    take_replaced(&mut world, context);
    start_afresh(&mut world, context.entity);
}

fn start_afresh(world: &mut DeferredWorld, entity: Entity) {
    let Some(mut agent) = world.get_mut::<Agent>(entity) else { return };
    let agent = agent.bypass_change_detection();
    if !*agent.trip.is_adopted {
        return;
    }
    agent.trip.start_afresh();
    agent.reason = AgentReason::NewOrders;
    agent.is_lost = false;

    if let Some(mut state) = world.get_mut::<AgentState>(entity) {
        state.set_if_neq(AgentState::Waiting);
    }
}

/// Takes in the agents that the game has spawned, restored or written to.
pub(super) fn adopt_agents(
    mut agents: Query<(Entity, &mut Agent, &mut AgentState, Option<&Large>), Changed<Agent>>,
    mut holdings: ResMut<Holdings>,
    mut routing: ResMut<Routing>,
    mut paces: ResMut<Paces>,
) {
    agents.iter_mut().for_each(|(entity, mut agent, mut state, large)| {
        let agent = agent.bypass_change_detection();
        if std::mem::replace(&mut *agent.trip.is_adopted, true) {
            return;
        }
        // A copy may be of a time when it had another size.
        agent.extra_size = large.map_or(0, |large| large.0 - 1);

        if agent.reason == AgentReason::NewOrders {
            agent.reason = AgentReason::for_state(*state);
            agent.is_lost = *state == AgentState::NoRoute;
        }
        state.set_if_neq(agent.reason.state());

        if agent.trip.course().is_some() || agent.trip.hold().is_some() {
            routing.with_courses.push(entity);
        }
        paces.any_stride |= agent.trip.stride().is_some();
        if agent.trip.hold().is_some() {
            holdings.bypass_change_detection().new_holders.push(entity);
        }
    });
}
