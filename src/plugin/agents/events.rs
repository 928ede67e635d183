//! Telling the game what its agents did.

use bevy::prelude::*;

use crate::{
    board::{Fence, Terrain},
    field::ground::{Ground, breakables::Breakable},
    plugin::{Agent, SpawnOrder, tiles::obstacles::Layers},
    sort,
};

/// An agent took a step, by its own choice or to make way. For a [`FreeMover`](crate::plugin::FreeMover),
/// it is on another tile than in the last turn.
///
/// A turn's events are triggered after all agents have moved, agent by agent in the order that they
/// were spawned. A fast agent has one for each of its steps. A kind that nobody observes costs nothing.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// # App::new()
/// .add_observer(|step: On<AgentStepped>| info!("{} is now on {}", step.entity, step.to));
/// ```
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AgentStepped {
    /// The agent.
    pub entity: Entity,
    /// The tile that it left.
    pub from: IVec2,
    /// The tile that it is on.
    pub to: IVec2,
}

/// An agent came to a goal or to its destination. It is triggered once for each arrival.
///
/// An agent that is at several goals arrives at the best. When that one goes, or a better one
/// comes, it arrives at the next without a step.
///
/// A solid agent that is pushed aside arrives again, unless it is [paused](Agent::set_paused).
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AgentArrived {
    /// The agent. If it despawns on arrival, it still exists.
    pub entity: Entity,
    /// The tile that it is on.
    pub tile: IVec2,
    /// The goal, the job or the prey. `None` at a destination, or at the end of a given route.
    pub goal: Option<Entity>,
}

/// An agent's state became [`NoRoute`](crate::plugin::AgentState::NoRoute). It is not triggered again
/// until the agent has had a route, or new orders.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AgentLostRoute {
    /// The agent.
    pub entity: Entity,
    /// The tile that it is on.
    pub tile: IVec2,
}

/// What an agent was to [`Chase`](crate::plugin::Chase) is despawned, or has no tile.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AgentLostPrey {
    /// The agent.
    pub entity: Entity,
    /// The prey, which may no longer exist.
    pub prey: Entity,
}

/// A solid agent or a free mover wanted to step and could not. It is triggered in each turn that this is so,
/// whatever the agent's speed. [`AgentStuck`] comes only after a while.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AgentBlocked {
    /// The agent.
    pub entity: Entity,
    /// The solid entity or free mover that was in its way.
    pub by: Entity,
}

/// A solid agent has got no nearer its target for 16 turns, or a free mover for two seconds, and it cannot
/// step. A game may give up the errand, or attack.
///
/// It is triggered again only after the agent has moved. The agent goes on by itself once it can.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AgentStuck {
    /// The agent.
    pub entity: Entity,
    /// The solid entity or free mover that is in its way.
    pub by: Entity,
}

/// An agent's route goes through something [breakable](crate::field::Movement::with_breakable), and it
/// has stopped before that. It is triggered in each turn that this is so, whatever the agent's speed.
/// `Time` is then the turn's, so damage by the second is the same at any rate of frames or turns.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// # #[derive(Component)] struct Health(f32);
/// fn attack(stop: On<AgentAtBreakable>, time: Res<Time>, mut towers: Query<&mut Health>) {
///     if let Some(Ok(mut health)) = stop.obstacle.map(|tower| towers.get_mut(tower)) {
///         health.0 -= 8.0 * time.delta_secs();
///     }
/// }
/// ```
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AgentAtBreakable {
    /// The agent.
    pub entity: Entity,
    /// The tile that it cannot enter.
    pub tile: IVec2,
    /// What is to be broken.
    pub terrain: Terrain,
    /// The [`Obstacle`](crate::board::Obstacle) that lays that terrain, if one does. An earlier
    /// observer may have despawned it.
    pub obstacle: Option<Entity>,
    /// The fence before the tile, if it is that which is to be broken.
    pub fence: Option<Fence>,
}

impl AgentAtBreakable {
    pub(super) fn new(
        entity: Entity,
        breakable: Breakable,
        ground: &Ground,
        layers: &Layers,
    ) -> Self {
        let tile = ground.grid.tile(breakable.tile);
        let terrain = breakable.terrain;

        let fence = breakable.fence_from.and_then(|near| {
            let near = ground.grid.tile(near);
            let fences = [ground.board.fence(near, tile), ground.board.fence(tile, near)];
            fences.into_iter().flatten().find(|fence| fence.terrain() == terrain)
        });
        let layer = layers.at(tile).find(|layer| layer.terrain == terrain && fence.is_none());
        Self { entity, tile, terrain, obstacle: layer.map(|layer| layer.entity), fence }
    }
}

#[derive(Clone, Copy)]
pub(in crate::plugin) enum AgentEvent {
    Stepped(AgentStepped),
    Blocked(AgentBlocked),
    Stuck(AgentStuck),
    AtBreakable(AgentAtBreakable),
    Arrived(AgentArrived),
    LostRoute(AgentLostRoute),
    LostPrey(AgentLostPrey),
}

/// The events of the turn under way.
#[derive(Resource, Default)]
pub(in crate::plugin) struct PendingEvents {
    pub(in crate::plugin) steps_observed: bool,
    pub(in crate::plugin) blocks_observed: bool,
    pub(in crate::plugin) stalls_observed: bool,
    pub(in crate::plugin) obstructions_observed: bool,
    pub(in crate::plugin) arrivals_observed: bool,
    pub(in crate::plugin) losses_observed: bool,
    any_triggered: bool,
    list: Vec<(SpawnOrder, AgentEvent)>,
}

impl PendingEvents {
    pub(in crate::plugin) fn push(&mut self, order: SpawnOrder, event: AgentEvent) {
        self.list.push((order, event));
    }
}

pub(in crate::plugin) fn find_observers(world: &mut World) {
    fn is_observed<E: Event>(world: &World) -> bool {
        world.event_key::<E>().and_then(|key| world.observers().try_get_observers(key)).is_some_and(
            |observers| {
                !observers.global_observers().is_empty() || !observers.entity_observers().is_empty()
            },
        )
    }
    let listeners = PendingEvents {
        steps_observed: is_observed::<AgentStepped>(world),
        blocks_observed: is_observed::<AgentBlocked>(world),
        stalls_observed: is_observed::<AgentStuck>(world),
        obstructions_observed: is_observed::<AgentAtBreakable>(world),
        arrivals_observed: is_observed::<AgentArrived>(world),
        losses_observed: is_observed::<AgentLostRoute>(world),
        ..default()
    };
    *world.get_resource_or_init() = listeners;
}

pub(in crate::plugin) fn trigger(world: &mut World) {
    let mut list = std::mem::take(&mut world.get_resource_or_init::<PendingEvents>().list);
    if list.is_empty() {
        return;
    }
    sort::by_key(&mut list, |(order, _)| [order.rank()]);
    for (_, event) in list {
        // An earlier observer may have despawned anyone.
        let exists = |entity| world.get_entity(entity).is_ok();
        match event {
            AgentEvent::Stepped(event) if exists(event.entity) => world.trigger(event),
            AgentEvent::Blocked(event) if exists(event.entity) && exists(event.by) => {
                world.trigger(event)
            }
            AgentEvent::Stuck(event) if exists(event.entity) && exists(event.by) => {
                world.trigger(event)
            }
            AgentEvent::AtBreakable(event) if exists(event.entity) => world.trigger(event),
            AgentEvent::LostRoute(event) if exists(event.entity) => world.trigger(event),
            AgentEvent::LostPrey(event) if exists(event.entity) => world.trigger(event),
            AgentEvent::Arrived(event) if exists(event.entity) => {
                world.trigger(event);
                world.flush();
                if world.get(event.entity).is_some_and(Agent::despawns_on_arrival) {
                    world.despawn(event.entity);
                }
            }
            _ => {}
        }
        world.flush();
    }
    world.get_resource_or_init::<PendingEvents>().any_triggered = true;
}

pub(in crate::plugin) fn any_triggered(events: Res<PendingEvents>) -> bool {
    events.any_triggered
}
