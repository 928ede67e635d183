//! Finding the distances that each agent walks down.

use bevy::{
    ecs::{entity::EntityHashMap, query::QueryData, system::SystemParam},
    prelude::*,
};

use super::prefetch::Place;
use crate::{
    board::Board,
    crowd::{Guide, RouteGuide},
    field::{Field, ground::Ground, guide::FieldGuide},
    plugin::{
        Agent, Destination,
        errands::{
            course::Pass,
            sharing::{Key, SharedFields},
        },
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
    shared: Res<'w, SharedFields>,
    pass: Res<'w, Pass>,
}

/// The guides of all the fields, those that destinations share included, for the length of one system.
pub(in crate::plugin) struct Guides<'a> {
    pub(in crate::plugin) guides: Vec<Guide<'a>>,
    main: Entity,
    main_index: Option<u32>,
    index_of_field: EntityHashMap<u32>,
    shared: &'a SharedFields,
    pub(in crate::plugin) pass: u64,
}

impl GuideSources<'_, '_> {
    pub(in crate::plugin) fn board(&self) -> Option<&Board> {
        self.board.as_deref()
    }

    pub(in crate::plugin) fn guides(&self) -> Guides<'_> {
        let (mut guides, mut index_of_field) = (Vec::new(), EntityHashMap::new());
        if let Some(board) = self.board() {
            // Every shared field has just been updated for this board, so none is left out.
            guides.extend(
                self.shared.fields().filter_map(|field| field.guide(board).map(Guide::Field)),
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
        Guides {
            guides,
            main,
            main_index,
            index_of_field,
            shared: &self.shared,
            pass: self.pass.now,
        }
    }
}

impl<'a> Guides<'a> {
    /// `None` for an agent that has no field, or is off the board.
    #[inline(always)]
    pub(in crate::plugin) fn place(
        &self,
        heading: &HeadingItem,
        tile: IVec2,
    ) -> Option<(Place, &FieldGuide<'a>)> {
        let index = self.index(heading)?;
        let guide = self.guides.get(index as usize)?.field()?;
        Some((Place { guide: index, cell: guide.ground.grid.cell(tile)? }, guide))
    }

    #[inline(always)]
    pub(in crate::plugin) fn index(&self, heading: &HeadingItem) -> Option<u32> {
        let field = self.field(heading)?;
        match heading.destination {
            Some(&destination) => {
                self.shared.slot(Key { field, destination }).map(|slot| slot as u32)
            }
            None => self.index_of(field),
        }
    }

    #[inline(always)]
    fn index_of(&self, field: Entity) -> Option<u32> {
        if field == self.main { self.main_index } else { self.index_of_field.get(&field).copied() }
    }

    /// The field that an agent names.
    #[inline]
    pub(in crate::plugin) fn field(&self, heading: &HeadingItem) -> Option<Entity> {
        heading.field.or(self.main)
    }

    /// The ground of that field.
    #[inline]
    pub(in crate::plugin) fn ground(&self, heading: &HeadingItem) -> Option<&Ground<'a>> {
        Some(self.guides[self.index_of(self.field(heading)?)? as usize].ground())
    }

    /// The guide of an agent that is on a route. Any other is guided by its field.
    #[inline]
    pub(in crate::plugin) fn route<'b>(
        &'b self,
        agent: &'b Agent,
        heading: &HeadingItem,
    ) -> Option<RouteGuide<'b>> {
        let (itinerary, manner) = agent.trip.itinerary(self.pass)?;
        Some(RouteGuide::new(self.ground(heading)?, itinerary, manner))
    }
}
