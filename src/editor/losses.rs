//! Saying what an edit removed that the user did not point at.

use bevy::prelude::*;

use super::state::EditorState;
use crate::{board::Board, plugin::ActiveLevel};

const KINDS: [&str; 5] = ["goal", "start", "obstacle", "link", "fence"];

/// How many the level has of each of [`KINDS`].
fn counts(world: &World) -> [usize; KINDS.len()] {
    let (Some(level), Some(board)) =
        (world.get_resource::<ActiveLevel>(), world.get_resource::<Board>())
    else {
        return default();
    };
    let (links, fences) = (board.links().count(), board.fences().count());
    [level.goals().len(), level.starts().len(), level.obstacles().len(), links, fences]
}

impl EditorState {
    pub(super) fn telling_losses(
        &mut self,
        world: &mut World,
        edit: impl FnOnce(&mut Self, &mut World),
    ) {
        let before = counts(world);
        edit(self, world);
        let mut lost = Vec::new();
        for ((kind, before), after) in KINDS.into_iter().zip(before).zip(counts(world)) {
            match before.saturating_sub(after) {
                0 => {}
                1 => lost.push(format!("1 {kind}")),
                count => lost.push(format!("{count} {kind}s")),
            }
        }
        let Some(last) = lost.pop() else { return };
        let list = if lost.is_empty() { last } else { format!("{} and {last}", lost.join(", ")) };
        self.files.warn(format!("That removed {list}. Undo takes it back."));
    }
}
