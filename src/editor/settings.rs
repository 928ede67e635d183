//! Changing a start or an agent that is already on the board.

use bevy::prelude::*;

use super::{change::Part, state::EditorState};
use crate::{field::AgentSpeed, level::LevelStart, plugin::ActiveLevel};

/// A change to the speed of a live agent, which a level does not save.
#[derive(Clone, Copy, Debug)]
pub(super) struct SpeedChange {
    pub(super) agent: Entity,
    pub(super) from: Option<AgentSpeed>,
    pub(super) to: Option<AgentSpeed>,
}

impl SpeedChange {
    pub(super) fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }

    pub(super) fn apply(self, world: &mut World) -> Option<()> {
        let mut agent = world.get_entity_mut(self.agent).ok()?;
        let present = agent.get::<AgentSpeed>().copied();
        // A slow or a haste is the game's, and stays as it is.
        let with_factor = |mut speed: AgentSpeed| {
            speed.set_factor(present.map_or(1.0, AgentSpeed::factor));
            speed
        };
        if present != self.from.map(with_factor) {
            return None;
        }
        match self.to.map(with_factor) {
            Some(speed) => agent.insert(speed),
            None => agent.remove::<AgentSpeed>(),
        };
        Some(())
    }
}

impl EditorState {
    /// The start that the Select tool was last used on, and its place in the level's list.
    pub(super) fn selected_start(&self, world: &World) -> Option<(usize, LevelStart)> {
        let tile = self.selected_start_tile?;
        let mut starts = world.get_resource::<ActiveLevel>()?.starts().enumerate();
        starts.find(|(_, start)| start.tile() == tile).map(|(index, start)| (index, start.clone()))
    }

    /// Replaces it, and so its agent.
    pub(super) fn replace_selected_start(&mut self, world: &mut World, start: LevelStart) {
        if let Some((index, old)) = self.selected_start(world).filter(|(_, old)| *old != start) {
            self.history.replace(
                world,
                Part::Start { index, start: old },
                Part::Start { index, start },
            );
        }
    }
}
