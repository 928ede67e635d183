//! Undo and redo.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::{
    change::{Change, Part, Repaint},
    room,
};
use crate::board::{Board, Terrain};

/// The oldest edits are forgotten while all of them take more than this. The newest is always kept.
const MOST_BYTES: usize = if cfg!(test) { 1 << 20 } else { 256 << 20 };

struct Edit {
    /// Identifies the level as this edit left it. It is 0 if the edit changed nothing that is saved.
    number: u64,
    changes: Vec<Change>,
    /// It changes the ground under every agent, so that they need room again either way.
    replaces_board: bool,
}

#[derive(Default)]
pub(super) struct History {
    done: VecDeque<Edit>,
    undone: Vec<Edit>,
    /// The changes of the edit under way.
    open: Vec<Change>,
    /// How often the level has been edited, an undo included.
    steps: u64,
    /// What [`Self::version`] is with everything undone.
    first: u64,
    /// What it was when the level was saved.
    saved: u64,
    /// Those that forgotten edits have disabled.
    deleted: Vec<Entity>,
}

impl History {
    /// Makes `change` as part of the edit under way, and says whether it applied.
    pub(super) fn try_apply(&mut self, world: &mut World, change: Change) -> bool {
        let applies = change.apply(world).is_some();
        if applies {
            self.open.push(change);
        }
        applies
    }

    pub(super) fn apply(&mut self, world: &mut World, change: Change) {
        self.try_apply(world, change);
    }

    /// Does nothing if `old` has gone.
    pub(super) fn replace(&mut self, world: &mut World, old: Part, new: Part) {
        if self.try_apply(world, Change::remove(old)) {
            self.apply(world, Change::add(new));
        }
    }

    pub(super) fn paint(
        &mut self,
        world: &mut World,
        tiles: impl IntoIterator<Item = (IVec2, Terrain)>,
    ) {
        let Some(mut board) = world.get_resource_mut::<Board>() else { return };
        for (tile, to) in tiles {
            let Some(from) = board.set(tile, to) else { continue };
            match self.open.last_mut() {
                Some(Change::Terrain { first, run })
                    if tile == *first + IVec2::X * run.len() as i32 =>
                {
                    run.push(Repaint { from, to })
                }
                _ if from == to => {}
                _ => {
                    self.open.push(Change::Terrain { first: tile, run: vec![Repaint { from, to }] })
                }
            }
        }
    }

    #[cfg(target_family = "wasm")]
    pub(super) fn changes_under_way(&self) -> usize {
        self.open.len()
    }

    /// Ends the edit under way.
    pub(super) fn commit(&mut self) {
        self.end_edit(false);
    }

    /// Ends an edit that has resized or generated the board.
    pub(super) fn commit_board(&mut self, world: &mut World) {
        self.end_edit(true);
        room::find_for_agents(world);
    }

    fn end_edit(&mut self, replaces_board: bool) {
        if self.open.is_empty() {
            return;
        }
        let mut changes = std::mem::take(&mut self.open);
        changes.shrink_to_fit();
        self.steps += 1;
        let number = if changes.iter().any(Change::is_authored) { self.steps } else { 0 };
        self.done.push_back(Edit { number, changes, replaces_board });
        self.undone.clear();

        let mut bytes: usize = self.done.iter().map(Edit::bytes).sum();
        while bytes > MOST_BYTES
            && self.done.len() > 1
            && let Some(oldest) = self.done.pop_front()
        {
            bytes -= oldest.bytes();
            self.first = self.first.max(oldest.number);
            self.deleted.extend(oldest.disabled());
        }
    }

    /// Takes back the edit under way, and leaves what can be undone and redone as it is.
    pub(super) fn abandon(&mut self, world: &mut World) {
        let changes = std::mem::take(&mut self.open);
        Edit { number: 0, changes, replaces_board: false }.reverse(world);
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.done.is_empty() || !self.open.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub(super) fn undo(&mut self, world: &mut World) {
        self.commit();
        self.steps += 1;
        self.undone.extend(Edit::reverse_next(world, || self.done.pop_back()));
    }

    pub(super) fn redo(&mut self, world: &mut World) {
        self.commit();
        self.steps += 1;
        self.done.extend(Edit::reverse_next(world, || self.undone.pop()));
    }

    pub(super) fn steps(&self) -> u64 {
        self.steps
    }

    /// Identifies the level as the ended edits have left it.
    pub(super) fn version(&self) -> u64 {
        let mut numbers = self.done.iter().map(|edit| edit.number);
        numbers.rfind(|&number| number != 0).unwrap_or(self.first)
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
        let Self { done, deleted, .. } = std::mem::take(self);
        for entity in done.iter().flat_map(Edit::disabled).chain(deleted) {
            world.try_despawn(entity).ok();
        }
    }
}

impl Edit {
    /// Runs it backwards, and returns the edit that reverses that again.
    fn reverse(self, world: &mut World) -> Self {
        let mut changes = self.changes;
        changes.reverse();
        changes.retain_mut(|change| {
            *change = change.reversed();
            change.apply(world).is_some()
        });
        if self.replaces_board {
            room::find_for_agents(world);
        }
        Self { changes, ..self }
    }

    /// Reverses the first that `next` gives, passing over any that was only about agents who have gone.
    fn reverse_next(world: &mut World, next: impl FnMut() -> Option<Self>) -> Option<Self> {
        let mut reversed = std::iter::from_fn(next).map(|edit| edit.reverse(world));
        reversed.find(|edit| edit.number != 0 || !edit.changes.is_empty())
    }

    fn disabled(&self) -> impl Iterator<Item = Entity> {
        self.changes.iter().filter_map(Change::disabled)
    }

    fn bytes(&self) -> usize {
        self.changes.iter().map(Change::bytes).sum()
    }
}
