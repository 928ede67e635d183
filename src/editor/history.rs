//! Undo and redo.

use bevy::prelude::*;

use super::change::Change;
use crate::board::{Board, Terrain};

struct Edit {
    /// Identifies the level as this edit left it. It is 0 if the edit changed nothing that is saved.
    number: u64,
    changes: Vec<Change>,
}

#[derive(Default)]
pub(super) struct History {
    done: Vec<Edit>,
    undone: Vec<Edit>,
    /// The changes of the stroke under way.
    open: Vec<Change>,
    last_number: u64,
    /// What [`Self::version`] was when the level was saved.
    saved: u64,
}

impl History {
    /// Makes `change` as part of the edit under way.
    pub(super) fn apply(&mut self, world: &mut World, change: Change) {
        if change.apply(world).is_some() {
            self.open.push(change);
        }
    }

    pub(super) fn paint(
        &mut self,
        world: &mut World,
        tiles: impl IntoIterator<Item = (IVec2, Terrain)>,
    ) {
        let Some(mut board) = world.get_resource_mut::<Board>() else { return };
        for (tile, to) in tiles {
            if let Some(from) = board.set(tile, to).filter(|&from| from != to) {
                self.open.push(Change::Terrain { tile, from, to });
            }
        }
    }

    /// Ends the edit under way.
    pub(super) fn commit(&mut self) {
        if !self.open.is_empty() {
            let mut changes = std::mem::take(&mut self.open);
            changes.shrink_to_fit();
            self.last_number += 1;
            let number = if changes.iter().any(Change::is_authored) { self.last_number } else { 0 };
            self.done.push(Edit { number, changes });
            self.undone.clear();
        }
    }

    /// Takes back the edit under way, and leaves what can be undone and redone as it is.
    pub(super) fn abandon(&mut self, world: &mut World) {
        Edit { number: 0, changes: std::mem::take(&mut self.open) }.reverse(world);
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub(super) fn undo(&mut self, world: &mut World) {
        self.commit();
        self.undone.extend(self.done.pop().map(|edit| edit.reverse(world)));
    }

    pub(super) fn redo(&mut self, world: &mut World) {
        self.commit();
        self.done.extend(self.undone.pop().map(|edit| edit.reverse(world)));
    }

    /// Identifies the level as the ended edits have left it.
    pub(super) fn version(&self) -> u64 {
        self.done.iter().rev().map(|edit| edit.number).find(|&number| number != 0).unwrap_or(0)
    }

    pub(super) fn has_unsaved(&self) -> bool {
        self.version() != self.saved || self.open.iter().any(Change::is_authored)
    }

    pub(super) fn mark_saved(&mut self) {
        self.commit();
        self.saved = self.version();
    }

    /// Counts the level as unsaved until the next save, however much is undone.
    pub(super) fn mark_unsaved(&mut self) {
        self.saved = u64::MAX;
    }

    /// Forgets everything, and despawns the entities that were kept only for undoing.
    pub(super) fn clear(&mut self, world: &mut World) {
        self.commit();
        for entity in std::mem::take(self)
            .done
            .iter()
            .flat_map(|edit| &edit.changes)
            .filter_map(Change::disabled)
        {
            world.try_despawn(entity).ok();
        }
    }
}

impl Edit {
    /// Runs it backwards, and returns the edit that reverses that again.
    fn reverse(self, world: &mut World) -> Self {
        let reversed = self.changes.iter().rev().map(Change::reversed);
        Self { changes: reversed.filter(|change| change.apply(world).is_some()).collect(), ..self }
    }
}
