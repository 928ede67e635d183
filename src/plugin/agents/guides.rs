//! Finding each agent's guide. Every body asks here, and none knows what is behind the answer.

use std::borrow::Cow;

use bevy::{ecs::system::SystemParam, platform::collections::HashMap, prelude::*};

use super::prefetch::Place;
use crate::{
    board::Board,
    crowd::{Guide, RouteGuide},
    field::{ground::Ground, guide::FieldGuide},
    plugin::{
        Agent,
        errands::{course::Kind, update::Routing},
        fields::{
            relations::AgentFieldItem,
            variants::{AgentFields, FieldId, Variants},
        },
    },
};

#[derive(SystemParam)]
pub(in crate::plugin) struct GuideSources<'w, 's> {
    board: Option<Res<'w, Board>>,
    fields: AgentFields<'w, 's>,
    routing: Res<'w, Routing>,
}

/// The guides of all the fields, for the length of one system.
pub(in crate::plugin) struct Guides<'a> {
    /// Those that destinations share come first, in the order of their slots.
    pub(in crate::plugin) of_fields: Vec<Guide<'a>>,
    pub(super) main: Entity,
    main_index: Option<u32>,
    variants: &'a Variants,
    index_of_field: HashMap<FieldId, u32>,
    /// The pass that a course must have been through, to hold on this board.
    pass: Option<u64>,
}

pub(in crate::plugin) enum Guidance<'a> {
    /// An index into [`Guides::of_fields`].
    Field(u32),
    Route(RouteGuide<'a>),
}

impl GuideSources<'_, '_> {
    pub(in crate::plugin) fn board(&self) -> Option<&Board> {
        self.board.as_deref()
    }

    pub(in crate::plugin) fn guides(&self) -> Guides<'_> {
        let main = self.fields.main();
        let mut guides = Guides {
            of_fields: Vec::new(),
            main,
            main_index: None,
            variants: self.fields.variants(),
            index_of_field: default(),
            pass: None,
        };
        let Some(board) = self.board() else { return guides };

        if self.routing.board.shares_history(board.revision()) {
            guides.pass = Some(self.routing.pass);
            // That pass updated every shared field for this board, so none is left out.
            let shared = self.routing.shared.fields().filter_map(|field| field.guide(board));
            guides.of_fields.extend(shared.map(Guide::Field));
        }

        for (id, field) in self.fields.iter() {
            if let Some(guide) = field.guide(board) {
                guides.index_of_field.insert(id, guides.of_fields.len() as u32);
                guides.of_fields.push(Guide::Field(guide));
            }
        }
        guides.main_index = guides.index_of_field.get(&FieldId::of(main)).copied();
        guides
    }
}

impl<'a> Guides<'a> {
    /// `None` for an agent that has no field, or whose course has yet to be checked.
    #[inline(always)]
    pub(in crate::plugin) fn guidance<'b>(
        &'b self,
        agent: &'b Agent,
        field: &AgentFieldItem,
    ) -> Option<Guidance<'b>> {
        let Some(course) = agent.trip.course() else {
            return self.index(field).map(Guidance::Field);
        };
        if Some(course.known.pass) != self.pass {
            return None;
        }
        Some(match course.kind {
            Kind::Field => Guidance::Field(course.known.shared_slot?),
            _ => Guidance::Route(RouteGuide::new(
                self.ground(field)?,
                &course.route,
                course.manner(),
            )),
        })
    }

    /// As [`Self::guidance`], for a body that has no use for the index.
    #[inline]
    pub(in crate::plugin) fn guide<'b>(
        &'b self,
        agent: &'b Agent,
        field: &AgentFieldItem,
    ) -> Option<Cow<'b, Guide<'b>>> {
        Some(match self.guidance(agent, field)? {
            Guidance::Field(index) => Cow::Borrowed(self.of_fields.get(index as usize)?),
            Guidance::Route(route) => Cow::Owned(Guide::Route(route)),
        })
    }

    /// Where an agent on `tile` is in the field that it follows. `None` with no field, or off the board.
    #[inline(always)]
    pub(super) fn place(
        &self,
        field: &AgentFieldItem,
        tile: IVec2,
    ) -> Option<(Place, &FieldGuide<'a>)> {
        let index = self.index(field)?;
        let guide = self.of_fields.get(index as usize)?.field()?;
        Some((Place { guide: index, cell: guide.ground.grid.cell(tile)? }, guide))
    }

    /// The index of the field that an agent moves by.
    #[inline(always)]
    pub(in crate::plugin) fn index(&self, field: &AgentFieldItem) -> Option<u32> {
        let id = field.id(self.main, self.variants)?;
        if id == FieldId::of(self.main) {
            self.main_index
        } else {
            self.index_of_field.get(&id).copied()
        }
    }

    /// The entity of the field that it follows.
    #[inline(always)]
    pub(in crate::plugin) fn entity(&self, field: &AgentFieldItem) -> Option<Entity> {
        field.or(self.main)
    }

    /// The ground that it moves on.
    #[inline]
    pub(in crate::plugin) fn ground(&self, field: &AgentFieldItem) -> Option<&Ground<'a>> {
        Some(self.of_fields[self.index(field)? as usize].ground())
    }
}
