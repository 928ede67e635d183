//! Selecting an agent, sending it to a tile, and handing it back to its field.
//!
//! None of this edits the level, so none of it is in the history.

use bevy::{ecs::system::SystemState, prelude::*};

use super::{
    placed,
    state::{EditorState, Selection},
};
use crate::{
    board::Board,
    plugin::{Agent, AgentRoutes, Chase, Destination, FollowRoute},
};

impl EditorState {
    pub(super) fn select(&mut self, world: &mut World, tile: IVec2) {
        self.selected = placed::agent_on(world, tile).map(Selection::new);
    }

    pub(super) fn update_selection(&mut self, world: &mut World) {
        self.selected.take_if(|selected| world.get::<Agent>(selected.agent).is_none());
        let Some(selected) = &mut self.selected else { return };
        if let Ok(routes) = SystemState::<AgentRoutes>::new(world).get(world) {
            selected.route = routes.route(selected.agent);
            selected.goal = routes.goal(selected.agent);
        }
    }

    pub(super) fn send_selected(&self, world: &mut World, tile: IVec2) {
        if world.get_resource().is_some_and(|board: &Board| board.contains(tile))
            && let Some(mut agent) = self.selected_agent(world)
        {
            agent.insert(Destination::new(tile));
        }
    }

    pub(super) fn return_selected_to_field(&self, world: &mut World) {
        if let Some(mut agent) = self.selected_agent(world) {
            agent.remove::<(Destination, Chase, FollowRoute)>();
        }
    }

    fn selected_agent<'w>(&self, world: &'w mut World) -> Option<EntityWorldMut<'w>> {
        world.get_entity_mut(self.selected.as_ref()?.agent).ok()
    }
}

pub(super) fn has_errand(agent: EntityRef) -> bool {
    agent.contains::<Destination>() || agent.contains::<Chase>() || agent.contains::<FollowRoute>()
}
