//! The selected agent, and where it means to go.

use bevy::prelude::*;

use crate::field::Route;

pub(in crate::editor) struct Selection {
    pub(in crate::editor) agent: Entity,
    /// Asking may cost a search, so it is asked once a pass, for both the panel and the overlay.
    pub(in crate::editor) route: Option<Route>,
    /// The goal, the job or the prey.
    pub(in crate::editor) goal: Option<Entity>,
}

impl Selection {
    pub(in crate::editor) fn new(agent: Entity) -> Self {
        Self { agent, route: None, goal: None }
    }
}
