//! A field in place of routes, for a destination that enough agents share to pay for one.

use bevy::{platform::collections::HashMap, prelude::*};

use crate::{
    board::Board,
    field::{Field, Influences},
    plugin::{
        Destination, diagnostics::Work, errands::course::Aim, fields::update::update_in_parallel,
    },
};

/// A destination, and the field whose movement and tolls its agents have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::plugin) struct Key {
    pub(in crate::plugin) field: Entity,
    pub(in crate::plugin) destination: Destination,
}

#[derive(Resource, Default)]
pub(in crate::plugin) struct SharedFields {
    fields: Vec<(Key, Field)>,
    slots: HashMap<Key, usize>,
}

/// How many agents must share a destination. Each then accounts for at most 32 KB of its field.
pub(super) fn least_sharers(board: &Board) -> usize {
    (board.grid().cell_count() / 8192).max(16)
}

impl SharedFields {
    pub(in crate::plugin) fn fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().map(|(_, field)| field)
    }

    /// The index among [`Self::fields`] of the one for `key`.
    #[inline]
    pub(in crate::plugin) fn slot(&self, key: Key) -> Option<usize> {
        if self.fields.is_empty() { None } else { self.slots.get(&key).copied() }
    }

    /// Keeps a field for each of `wanted`, but makes at most `most_new`. Returns how many it made.
    pub(super) fn keep(&mut self, wanted: &[Key], most_new: usize) -> usize {
        let mut old: HashMap<_, _> = self.fields.drain(..).collect();
        let mut made = 0;
        for &key in wanted {
            let new = || {
                let mut field = Field::default();
                field.set_goals([Aim::of(key.destination).goal()]);
                (made < most_new).then_some(field).inspect(|_| made += 1)
            };
            self.fields.extend(old.remove(&key).or_else(new).map(|field| (key, field)));
        }
        self.slots = self.fields.iter().enumerate().map(|(slot, (key, _))| (*key, slot)).collect();
        made
    }

    /// `source` gives the field that a key names, and its influences. Returns how many were stale.
    pub(super) fn update<'a>(
        &mut self,
        board: &Board,
        source: impl Fn(Entity) -> Option<(&'a Field, Influences<'a>)>,
        work: &mut Work,
    ) -> usize {
        let mut stale = Vec::new();
        for (key, field) in &mut self.fields {
            let Some((source, influences)) = source(key.field) else { continue };
            field.set_movement(source.movement().clone());
            if !field.is_current(board, influences) {
                stale.push((field, influences));
            }
        }
        let count = stale.len();
        update_in_parallel(board, stale, work);
        count
    }
}
