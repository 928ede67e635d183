//! Selecting an agent, sending it to a tile, and handing it back to its field.
//!
//! None of this edits the level, so none of it is in the history.

use bevy::{ecs::system::SystemState, prelude::*};

use super::{
    placed,
    state::{EditorState, Hindrance, Pointed, Selection},
};
use crate::{
    board::{Board, Terrain, Terrains},
    field::{Field, Goal, Movement, Pathfinder},
    plugin::{
        Agent, AgentReason, AgentRoutes, Chase, Destination, FollowRoute, Follows, GoalOf,
        MainField, Tile,
    },
};

impl EditorState {
    pub(super) fn select(&mut self, world: &mut World, at: Pointed) {
        self.selected = placed::agent_at(world, at).map(Selection::new);
    }

    /// Lets go of whatever has been chosen and is no longer there, however it went.
    pub(super) fn keep_to_level(&mut self, world: &mut World) {
        let is_named =
            |terrain| world.get_resource().is_some_and(|it: &Terrains| it.name(terrain).is_some());
        let mut painted = world.get_resource().into_iter().flat_map(Board::terrains_in_use);
        let brush = self.tool_options.terrain;
        if !is_named(brush) && !painted.any(|terrain| terrain == brush) {
            self.tool_options.terrain = Terrain::WALL;
        }
        drop(painted);
        self.forms.terrain.take_if(|form| form.is_new == is_named(form.terrain));
        if self.selected_start(world).is_none() {
            self.selected_start_tile = None;
        }

        self.selected.take_if(|selected| !placed::is_agent(world, selected.agent));
        let Some(selected) = &mut self.selected else { return };
        if let Ok(routes) = SystemState::<AgentRoutes>::new(world).get(world) {
            selected.route = routes.route(selected.agent);
            selected.goal = routes.goal(selected.agent);
        }
        let history_steps = self.history.steps();
        let is_cut_off = world.get(selected.agent).map(Agent::reason) == Some(AgentReason::CutOff);
        selected.hindrance.take_if(|known| !is_cut_off || known.history_steps != history_steps);
        if is_cut_off && selected.hindrance.is_none() {
            let cause = why_cut_off(world, selected.agent).unwrap_or("the way is closed");
            selected.hindrance = Some(Hindrance { cause, history_steps });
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

/// `None` if no way leads to its target, however small or patient it were.
fn why_cut_off(world: &mut World, agent: Entity) -> Option<&'static str> {
    let main = world.query_filtered::<Entity, With<MainField>>().iter(world).next();
    let mut goals = world.query_filtered::<(&Tile, Option<&GoalOf>), With<Goal>>();
    let agent = world.get_entity(agent).ok().filter(|agent| !agent.contains::<FollowRoute>())?;
    let owner = agent.get::<Follows>().map(|follows| follows.0).or(main)?;
    let prey = || world.get::<Tile>(agent.get::<Chase>()?.prey()).map(|tile| tile.0);
    let targets: Vec<_> = match agent.get::<Destination>().map(|it| it.tile()).or_else(prey) {
        Some(tile) => vec![tile],
        None => {
            let goals =
                goals.iter(world).filter(|(_, of)| of.map(|of| of.0).or(main) == Some(owner));
            goals.map(|(tile, _)| tile.0).collect()
        }
    };

    let (board, field, from) =
        (world.get_resource::<Board>()?, world.get::<Field>(owner)?, agent.get::<Tile>()?.0);
    let movement = agent.get::<Movement>().unwrap_or(field.movement());
    let reaches = |movement: Movement| {
        let mut pathfinder = Pathfinder::new(movement);
        targets.iter().any(|&to| pathfinder.can_reach(board, from, to))
    };

    if reaches(movement.clone()) {
        field.max_distance().map(|_| "it is too far for its field")
    } else if movement.size() > 1 && reaches(movement.clone().with_size(1)) {
        Some("it is too large for the way")
    } else {
        let has_layers = !movement.layers().is_empty();
        (has_layers && reaches(movement.clone().with_layers_of(&default())))
            .then_some("a cost layer closes the way")
    }
}

pub(super) fn has_errand(agent: EntityRef) -> bool {
    agent.contains::<Destination>() || agent.contains::<Chase>() || agent.contains::<FollowRoute>()
}
