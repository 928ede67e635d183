//! The field that an agent moves by. If it has a [`Movement`] of its own, that is a *variant* of the field
//! that it follows: one with the same goals, which all of that movement share.

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    prelude::*,
};

use super::{
    derived::Derivations,
    main_field::Main,
    relations::{AgentField, AgentFieldItem},
    update::{FieldUpdates, NoBoard, update_in_parallel},
};
use crate::{
    board::Board,
    field::{Field, Movement},
    plugin::{Agent, Chase, Destination, FollowRoute, diagnostics::Work},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::plugin) struct FieldId {
    pub(in crate::plugin) entity: Entity,
    variant: Option<u32>,
}

impl FieldId {
    pub(in crate::plugin) fn of(entity: Entity) -> Self {
        Self { entity, variant: None }
    }
}

struct Variant {
    source: Entity,
    field: Field,
    /// The source has the same movement, and serves in its place.
    is_needless: bool,
    is_in_use: bool,
    /// Some agent may go to its goals. Until then it has none, and so nothing to flood.
    is_followed: bool,
}

#[derive(Resource, Default)]
pub(in crate::plugin) struct Variants {
    slots: Vec<Option<Variant>>,
    slot_of_agent: EntityHashMap<u32>,
}

impl Variants {
    fn get(&self, slot: u32) -> Option<&Variant> {
        self.slots.get(slot as usize)?.as_ref()
    }

    fn find_or_add(&mut self, source: Entity, movement: &Movement) -> u32 {
        let is_wanted =
            |variant: &Variant| variant.source == source && variant.field.movement() == movement;
        if let Some(slot) = self.slots.iter().position(|slot| slot.as_ref().is_some_and(is_wanted))
        {
            return slot as u32;
        }

        let slot = self.slots.iter().position(Option::is_none).unwrap_or(self.slots.len());
        self.slots.resize_with(self.slots.len().max(slot + 1), || None);
        let field = Field::new(movement.clone());
        self.slots[slot] = Some(Variant {
            source,
            field,
            is_needless: false,
            is_in_use: false,
            is_followed: false,
        });
        slot as u32
    }
}

#[derive(SystemParam)]
pub(in crate::plugin) struct AgentFields<'w, 's> {
    main: Res<'w, Main>,
    variants: Res<'w, Variants>,
    fields: Query<'w, 's, (Entity, &'static Field)>,
}

impl AgentFields<'_, '_> {
    #[inline(always)]
    pub(in crate::plugin) fn main(&self) -> Entity {
        self.main.entity
    }

    pub(in crate::plugin) fn variants(&self) -> &Variants {
        &self.variants
    }

    pub(in crate::plugin) fn get(&self, id: FieldId) -> Option<&Field> {
        match id.variant {
            Some(slot) => Some(&self.variants.get(slot)?.field),
            None => Some(self.fields.get(id.entity).ok()?.1),
        }
    }

    #[inline]
    pub(in crate::plugin) fn of(&self, agent: &AgentFieldItem) -> Option<(FieldId, &Field)> {
        let id = agent.id(self.main(), &self.variants)?;
        Some((id, self.get(id)?))
    }

    pub(in crate::plugin) fn iter(&self) -> impl Iterator<Item = (FieldId, &Field)> {
        let variants = self.variants.slots.iter().zip(0..).filter_map(|(variant, slot)| {
            let variant = variant.as_ref().filter(|variant| !variant.is_needless)?;
            Some((FieldId { entity: variant.source, variant: Some(slot) }, &variant.field))
        });
        self.fields.iter().map(|(entity, field)| (FieldId::of(entity), field)).chain(variants)
    }
}

impl AgentFieldItem<'_, '_> {
    #[inline(always)]
    pub(in crate::plugin) fn id(&self, main: Entity, variants: &Variants) -> Option<FieldId> {
        let entity = self.or(main)?;
        if self.movement.is_none() {
            return Some(FieldId::of(entity));
        }
        let serves = |&slot: &u32| {
            variants
                .get(slot)
                .is_some_and(|variant| variant.source == entity && !variant.is_needless)
        };
        Some(FieldId {
            entity,
            variant: variants.slot_of_agent.get(&self.agent).copied().filter(serves),
        })
    }
}

pub(super) fn update(
    board: Option<Res<Board>>,
    no_board: Local<NoBoard>,
    derivations: Derivations,
    agents: Query<
        (Ref<Movement>, AgentField, Has<Destination>, Has<Chase>, Has<FollowRoute>),
        With<Agent>,
    >,
    mut variants: ResMut<Variants>,
    mut updates: ResMut<FieldUpdates>,
    mut work: ResMut<Work>,
) {
    if agents.is_empty() && variants.slot_of_agent.is_empty() {
        return;
    }
    let variants = &mut *variants;

    let mut count = 0;
    for (movement, field, has_destination, has_chase, has_route) in &agents {
        let Some(source) = field.or(derivations.main()) else { continue };
        let known = variants.slot_of_agent.get(&field.agent).copied();
        let still_holds = |&slot: &u32| {
            !movement.is_changed()
                && variants.get(slot).is_some_and(|variant| variant.source == source)
        };
        let slot =
            known.filter(still_holds).unwrap_or_else(|| variants.find_or_add(source, &movement));
        if known != Some(slot) {
            variants.slot_of_agent.insert(field.agent, slot);
            // What its last step found out was of another field.
            updates.count += 1;
        }

        if let Some(variant) = &mut variants.slots[slot as usize] {
            variant.is_in_use = true;
            variant.is_followed |= !(has_destination || has_chase || has_route);
        }
        count += 1;
    }
    if count < variants.slot_of_agent.len() {
        let has_field = |agent| {
            agents.get(agent).is_ok_and(|(_, field, ..)| field.or(derivations.main()).is_some())
        };
        variants.slot_of_agent.retain(|&agent, _| has_field(agent));
        updates.count += 1;
    }

    let board = board.as_deref().unwrap_or(&no_board.0);
    let mut stale = Vec::new();
    for slot in &mut variants.slots {
        slot.take_if(|variant| {
            !std::mem::take(&mut variant.is_in_use) || derivations.get(variant.source).is_none()
        });
        let Some(variant) = slot else { continue };
        let Some((source, influences)) = derivations.get(variant.source) else { continue };

        let is_followed = std::mem::take(&mut variant.is_followed);
        let influences = if is_followed { influences } else { influences.tolls_alone() };
        let goals = if is_followed { source.goals() } else { &[] };
        variant.is_needless = source.movement() == variant.field.movement();
        variant.field.set_max_distance(source.max_distance());
        if variant.field.goals() != goals {
            variant.field.set_goals(goals.iter().copied());
        }
        if !variant.is_needless && !variant.field.is_current(board, influences) {
            stale.push((&mut variant.field, influences));
        }
    }
    updates.count += stale.len() as u64;
    update_in_parallel(board, stale, &mut work);
}
