//! Telling the game which breakable things its agents have stopped before.

use bevy::prelude::*;

use super::{
    agent::Outcome,
    events::{AgentEvent, PendingEvents},
    guides::{GuideSources, Heading},
};
use crate::{
    board::Fence,
    field::Field,
    plugin::{
        Agent, AgentAtBreakable, SpawnOrder, Tile, fields::goals::Claims, tiles::obstacles::Layers,
    },
};

pub(super) fn report(
    sources: GuideSources,
    fields: Query<&Field>,
    layers: Res<Layers>,
    claims: Res<Claims>,
    agents: Query<(Entity, &Agent, &Tile, &SpawnOrder, Heading)>,
    mut events: ResMut<PendingEvents>,
) {
    if !events.obstructions_observed || !fields.iter().any(|it| it.movement().has_breakables()) {
        return;
    }
    let guides = sources.guides();
    let obstruction = |entity, agent: &Agent, tile, heading| {
        let ground = guides.ground(&heading).filter(|it| it.movement.has_breakables())?;
        let (grid, cell) = (ground.grid, ground.grid.cell(tile)?);
        let wish = match guides.route(agent, &heading) {
            Some(route) => route.wished_cell(cell),
            None => guides.place(&heading, tile)?.1.wished_cell(cell),
        };
        let breakable = ground.breakable_in_way(cell, wish?)?;
        let (tile, terrain) = (grid.tile(breakable.tile), breakable.terrain);
        let fence_between = |near| {
            let fences = [ground.board.fence(near, tile), ground.board.fence(tile, near)];
            fences.into_iter().flatten().find(|fence: &Fence| fence.terrain() == terrain)
        };
        let fence = breakable.fence_from.and_then(|near| fence_between(grid.tile(near)));
        let obstacle =
            layers.at(tile).find(|it| it.terrain == terrain && fence.is_none()).map(|it| it.entity);
        Some(AgentAtBreakable { entity, tile, terrain, obstacle, fence })
    };
    for (entity, agent, &Tile(tile), &order, heading) in &agents {
        let stands = agent.last_turn == Outcome::Stood
            && !agent.is_paused()
            && claims.held_by(entity).is_none();
        if stands && let Some(event) = obstruction(entity, agent, tile, heading) {
            events.push(order, AgentEvent::AtBreakable(event));
        }
    }
}
