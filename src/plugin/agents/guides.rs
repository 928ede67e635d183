//! Finding the distances that each agent walks down.

use bevy::{
    ecs::{entity::EntityHashMap, query::QueryData, system::SystemParam},
    prelude::*,
};

use super::{destination::DestinationFields, prefetch::Place};
use crate::{
    board::Board,
    crowd::Guide,
    field::Field,
    plugin::{
        Destination,
        fields::{main_field::Main, relations::AgentField},
    },
};

/// What says where an agent is going.
#[derive(QueryData)]
pub(in crate::plugin) struct Heading {
    field: AgentField,
    destination: Option<&'static Destination>,
}

#[derive(SystemParam)]
pub(in crate::plugin) struct GuideSources<'w, 's> {
    board: Option<Res<'w, Board>>,
    main: Res<'w, Main>,
    fields: Query<'w, 's, (Entity, &'static Field)>,
    searches: Res<'w, DestinationFields>,
}

/// The guides of all the destinations' searches and all the fields, for the length of one system.
pub(in crate::plugin) struct Guides<'a> {
    pub(in crate::plugin) guides: Vec<Guide<'a>>,
    main: Entity,
    main_index: Option<u32>,
    index_of_field: EntityHashMap<u32>,
    searches: &'a DestinationFields,
}

impl GuideSources<'_, '_> {
    pub(in crate::plugin) fn board(&self) -> Option<&Board> {
        self.board.as_deref()
    }

    pub(in crate::plugin) fn guides(&self) -> Guides<'_> {
        let (mut guides, mut index_of_field) = (Vec::new(), EntityHashMap::new());
        if let Some(board) = self.board() {
            // Every search has just been updated for this board, so none is left out.
            guides.extend(
                self.searches.fields().filter_map(|field| field.guide(board).map(Guide::Field)),
            );
            for (entity, field) in &self.fields {
                if let Some(guide) = field.guide(board).map(Guide::Field) {
                    index_of_field.insert(entity, guides.len() as u32);
                    guides.push(guide);
                }
            }
        }
        let main = self.main.entity;
        let main_index = index_of_field.get(&main).copied();
        Guides { guides, main, main_index, index_of_field, searches: &self.searches }
    }
}

impl<'a> Guides<'a> {
    /// `None` for an agent that has no guide, or is off the board.
    #[inline(always)]
    pub(in crate::plugin) fn place(
        &self,
        heading: &HeadingItem,
        tile: IVec2,
    ) -> Option<(Place, &Guide<'a>)> {
        let index = self.index(heading)?;
        let guide = self.guides.get(index as usize)?;
        Some((Place { guide: index, cell: guide.ground().grid.cell(tile)? }, guide))
    }

    #[inline(always)]
    pub(in crate::plugin) fn index(&self, heading: &HeadingItem) -> Option<u32> {
        let field = heading.field.or(self.main)?;
        match heading.destination {
            Some(&destination) => self.searches.slot(field, destination).map(|slot| slot as u32),
            None if field == self.main => self.main_index,
            None => self.index_of_field.get(&field).copied(),
        }
    }
}
