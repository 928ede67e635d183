//! The selected agent, and where it means to go.

use bevy::prelude::*;

use crate::field::Route;

pub(in crate::editor) struct Selection {
    pub(in crate::editor) agent: Entity,
    /// Asking may cost a search, so it is asked once a pass, for both the panel and the overlay.
    pub(in crate::editor) route: Option<Route>,
    /// The goal, the job or the prey.
    pub(in crate::editor) goal: Option<Entity>,
    pub(in crate::editor) hindrance: Option<Hindrance>,
}

/// Why the way is closed to it. Finding out costs a search, so it is kept until the level is edited.
#[derive(Clone, Copy)]
pub(in crate::editor) struct Hindrance {
    pub(in crate::editor) cause: &'static str,
    pub(in crate::editor) history_steps: u64,
}

impl Selection {
    pub(in crate::editor) fn new(agent: Entity) -> Self {
        Self { agent, route: None, goal: None, hindrance: None }
    }
}
