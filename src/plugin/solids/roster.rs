//! The solid entities as members of the crowd: in the order of their cells, and not of a query.

use bevy::{platform::collections::HashMap, prelude::*};
use prefetch_index::prefetch_index;

use crate::{
    board::{
        BoardShape,
        grid::{Cell, Grid},
    },
    crowd::{Class, Id, Member, PREFETCHED, Trail},
    plugin::{Solid, SolidGroups, SpawnOrder},
    sort,
};

/// A solid entity on the board.
#[derive(Clone, Copy)]
struct Slot {
    cell: Cell,
    /// Its place among all solid entities, in the order that they are queried.
    index: u32,
}

#[derive(Default)]
pub(super) struct Roster {
    pub(super) members: Vec<Member>,
    pub(super) classes: Vec<Class>,
    pub(super) trails: Vec<Trail>,
    index_of_class: HashMap<Class, u16>,
    /// One for each member.
    slots: Vec<Slot>,
    /// For each solid entity, the id of its member, or one past any.
    ids: Vec<Id>,
}

impl Roster {
    /// Makes room for a member for each of `solids` that is on the board.
    pub(super) fn sort<'a>(
        &mut self,
        grid: Grid,
        solids: impl Iterator<Item = (IVec2, &'a SpawnOrder)> + Clone,
    ) {
        self.slots.clear();
        self.ids.clear();
        solids.clone().for_each(|(tile, _)| {
            let index = self.ids.len() as u32;
            self.slots.extend(grid.cell(tile).map(|cell| Slot { cell, index }));
            self.ids.push(Id::MAX);
        });
        radsort::sort_by_key(&mut self.slots, |slot| slot.cell);

        if self.slots.array_windows().any(|[one, other]| one.cell == other.cell) {
            let orders: Vec<_> = solids.map(|(_, order)| order.rank()).collect();
            for pile in self.slots.chunk_by_mut(|one, other| one.cell == other.cell) {
                sort::by_key(pile, |slot| [orders[slot.index as usize]]);
            }
        }
        for (id, slot) in (0..).zip(&self.slots) {
            self.ids[slot.index as usize] = id;
        }

        self.members.resize_with(self.slots.len(), default);
        self.classes = vec![Class::default()];
        self.index_of_class.clear();
        self.trails.clear();
    }

    /// The member of the solid entity at `index`, in a pass over them all.
    #[inline(always)]
    pub(super) fn id_at(&self, index: usize) -> Option<Id> {
        if let Some(&soon) = self.ids.get(index + PREFETCHED) {
            prefetch_index(&self.members, soon as usize);
        }
        Some(self.ids[index]).filter(|&id| id != Id::MAX)
    }

    pub(super) fn index_of(&self, id: Id) -> usize {
        self.slots[id as usize].index as usize
    }

    #[inline(always)]
    pub(super) fn class_of(
        &mut self,
        grid: Grid,
        solid: Option<&Solid>,
        groups: Option<&SolidGroups>,
        is_free: bool,
    ) -> u16 {
        let blocks_corners = solid.is_some_and(Solid::blocks_corners);
        if groups.is_none() && !blocks_corners && !is_free {
            return 0;
        }
        let blocks_corners = blocks_corners && grid.shape() == BoardShape::Squares;
        self.add_class(Class {
            groups: groups.copied().unwrap_or_default(),
            blocks_corners,
            is_free,
        })
    }

    #[inline(never)]
    fn add_class(&mut self, class: Class) -> u16 {
        if class == self.classes[0] {
            return 0;
        }
        *self.index_of_class.entry(class).or_insert_with(|| {
            let Ok(index) = u16::try_from(self.classes.len()) else {
                warn_once!(
                    "there are over 65,535 different `SolidGroups`, and the rest are ignored"
                );
                return 0;
            };
            self.classes.push(class);
            index
        })
    }
}
