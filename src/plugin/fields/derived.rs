//! Fields that are derived from other fields, and the order in which to update them.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};
use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::main_field::Main;
use crate::{
    board::CostLayer,
    field::{Field, Influences, crowding::Crowding},
};

/// Makes a [`Field`] lead away from the goals of another, and stay current as they move.
///
/// Its agents make for open space and far exits, past the threat if that is the only way, and wait
/// where they are safest. [`Influences::fleeing`] has the details.
///
/// Give it a [`Field`] with its agents' movement, or it is four-way. Fields do not see solid
/// entities: if the threat is one, add a [`KeepAway`] of radius 1 and a high cost, so that no
/// escape leads through it.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// fn setup(mut commands: Commands) {
///     let away = commands.spawn((Field::default(), Flee::MAIN)).id();
///     commands.spawn((Agent::default(), Follows(away), Tile::new(4, 4)));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[require(Field)]
#[type_path = "bevy_gridflow::plugin::fields::derived"]
pub struct Flee {
    #[entities]
    threat: Option<Entity>,
    factor: f32,
}

/// [`Self::MAIN`].
impl Default for Flee {
    fn default() -> Self {
        Self::MAIN
    }
}

impl Flee {
    /// Flees the goals of the main field, with a factor of −1.2.
    pub const MAIN: Self = Self { threat: None, factor: -1.2 };

    /// As [`Self::MAIN`], for the goals of the field on `threat`.
    pub const fn new(threat: Entity) -> Self {
        Self { threat: Some(threat), ..Self::MAIN }
    }

    /// Sets what the threat's distances are multiplied by. The lower, the bolder the escape.
    #[must_use]
    pub const fn with_factor(self, factor: f32) -> Self {
        Self { factor, ..self }
    }

    /// The field that it flees. `None` is the main field.
    pub fn threat(self) -> Option<Entity> {
        self.threat
    }

    /// What the threat's distances are multiplied by.
    pub fn factor(self) -> f32 {
        self.factor
    }
}

/// Makes tiles near the goals of another field cost more in this [`Field`], so that its routes
/// bend round them and still end at its own goals. [`Influences::keeping_away`] has the details.
///
/// To keep away from several things, or for only some agents to, spawn each [on a layer](Self::on_layer).
///
/// ```
/// # use bevy::prelude::*;
/// use bevy_gridflow::{board::CostLayer, prelude::*};
/// const DANGER: CostLayer = CostLayer::new(0);
///
/// fn fear(wolves: Entity, fires: Entity, colonist: Entity, commands: &mut Commands) {
///     commands.spawn(KeepAway::new(wolves).with_radius(8).on_layer(DANGER));
///     commands.spawn(KeepAway::new(fires).with_radius(2).on_layer(DANGER));
///     commands.entity(colonist).insert(Movement::eight_way().heeding(DANGER, 1));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[require(Field)]
#[type_path = "bevy_gridflow::plugin::fields::derived"]
pub struct KeepAway {
    #[entities]
    danger: Option<Entity>,
    radius: u32,
    cost: u8,
    #[reflect(default)]
    layer: Option<CostLayer>,
}

/// [`Self::MAIN`].
impl Default for KeepAway {
    fn default() -> Self {
        Self::MAIN
    }
}

impl KeepAway {
    /// Keeps away from the goals of the main field, with a radius of 5 and a cost of 20.
    pub const MAIN: Self = Self { danger: None, radius: 5, cost: 20, layer: None };

    /// As [`Self::MAIN`], for the goals of the field on `danger`.
    pub const fn new(danger: Entity) -> Self {
        Self { danger: Some(danger), ..Self::MAIN }
    }

    /// Sets the distance, in tiles, at which the extra cost has fallen to nothing.
    #[must_use]
    pub const fn with_radius(self, radius: u32) -> Self {
        Self { radius, ..self }
    }

    /// Sets the extra cost at the danger itself.
    #[must_use]
    pub const fn with_cost(self, cost: u8) -> Self {
        Self { cost, ..self }
    }

    /// Writes its tolls to `layer`, for the movements that heed that, and not to its own field. They add
    /// up with others that are written there, and take the place of the game's.
    #[must_use]
    pub const fn on_layer(self, layer: CostLayer) -> Self {
        Self { layer: Some(layer), ..self }
    }

    /// The layer that it writes.
    pub fn layer(self) -> Option<CostLayer> {
        self.layer
    }

    /// The field whose goals it keeps away from. `None` is the main field.
    pub fn danger(self) -> Option<Entity> {
        self.danger
    }

    /// The distance, in tiles, at which the extra cost has fallen to nothing.
    pub fn radius(self) -> u32 {
        self.radius
    }

    /// The extra cost at the danger itself.
    pub fn cost(self) -> u8 {
        self.cost
    }
}

/// Makes tiles on which solid agents have lately had to wait cost more in this [`Field`], so that a
/// stream spreads over several doors. Where nobody waits, it changes nothing.
///
/// The costs are an average over some sixty turns, and are renewed in every fourth, which takes up
/// to a flood. They are held here, so save it with a game.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// fn setup(main: Single<Entity, With<MainField>>, mut commands: Commands) {
///     commands.entity(*main).insert(AvoidCrowds::default());
/// }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Eq, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[require(Field)]
#[serde(default)]
#[type_path = "bevy_gridflow::plugin::fields::derived"]
pub struct AvoidCrowds {
    cost: u8,
    crowding: Crowding,
    turns_since_sample: u8,
    layer: Option<CostLayer>,
}

/// A cost of 16.
impl Default for AvoidCrowds {
    fn default() -> Self {
        Self { cost: 16, crowding: default(), turns_since_sample: 0, layer: None }
    }
}

impl AvoidCrowds {
    const TURNS_PER_SAMPLE: u8 = 4;

    /// Sets the extra cost of a tile on which someone is always waiting. The higher, the further
    /// agents go to avoid a queue.
    #[must_use]
    pub fn with_cost(self, cost: u8) -> Self {
        Self { cost, ..self }
    }

    /// As [`KeepAway::on_layer`].
    #[must_use]
    pub fn on_layer(self, layer: CostLayer) -> Self {
        Self { layer: Some(layer), ..self }
    }

    /// The layer that it writes.
    pub fn layer(&self) -> Option<CostLayer> {
        self.layer
    }

    /// The extra cost of a tile on which someone is always waiting.
    pub fn cost(&self) -> u8 {
        self.cost
    }
}

/// The tiles on which agents have had to wait in this turn.
#[derive(Resource, Default)]
pub(in crate::plugin) struct Waiting(pub(in crate::plugin) Vec<IVec2>);

pub(super) fn sample_crowding(mut waiting: ResMut<Waiting>, mut fields: Query<&mut AvoidCrowds>) {
    for mut field in &mut fields {
        field.turns_since_sample =
            field.turns_since_sample.wrapping_add(1) % AvoidCrowds::TURNS_PER_SAMPLE;
        if field.turns_since_sample == 0 {
            field.crowding.sample(&waiting.0);
        }
    }
    waiting.0.clear();
}

/// Put on a derived field for as long as it cannot be derived, and logged once. Meanwhile the field
/// does without what it cannot have.
#[derive(Component, Error, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
#[type_path = "bevy_gridflow::plugin::fields::derived"]
pub enum FieldError {
    /// Following [`Flee`] and [`KeepAway`] from it, and the layers that those write, leads round in a circle.
    #[error("it is derived from a cycle of fields that are derived from each other")]
    Cycle,
    /// Its [`Flee`] or [`KeepAway`] names an entity that has no field.
    #[error("it is derived from an entity that has no field")]
    MissingSource,
}

#[derive(QueryData)]
pub(super) struct DerivedFrom {
    flee: Option<&'static Flee>,
    keep_away: Option<&'static KeepAway>,
    avoid_crowds: Option<&'static AvoidCrowds>,
}

/// What one field, and the layers that its entity writes, are derived from.
#[derive(Clone, Copy)]
pub(super) struct Derivation<'a> {
    flee: Option<Flee>,
    keep_away: Option<KeepAway>,
    avoid_crowds: Option<&'a AvoidCrowds>,
    main: Entity,
}

impl<'a> Derivation<'a> {
    pub(super) fn new(from: DerivedFromItem<'a, '_>, main: Entity) -> Self {
        Self {
            flee: from.flee.copied(),
            keep_away: from.keep_away.copied(),
            avoid_crowds: from.avoid_crowds,
            main,
        }
    }

    pub(super) fn sources(self) -> impl Iterator<Item = Entity> {
        let named =
            self.flee.map(Flee::threat).into_iter().chain(self.keep_away.map(KeepAway::danger));
        named.map(move |field| field.unwrap_or(self.main))
    }

    pub(super) fn layers(self) -> impl Iterator<Item = CostLayer> {
        self.keep_away
            .and_then(KeepAway::layer)
            .into_iter()
            .chain(self.avoid_crowds.and_then(AvoidCrowds::layer))
    }

    /// The part of it that goes to `layer`, or with `None` to the field.
    pub(super) fn part_for(self, layer: Option<CostLayer>) -> Self {
        Self {
            flee: self.flee.filter(|_| layer.is_none()),
            keep_away: self.keep_away.filter(|keep_away| keep_away.layer == layer),
            avoid_crowds: self.avoid_crowds.filter(|avoid_crowds| avoid_crowds.layer == layer),
            ..self
        }
    }

    /// The influences of those sources that `find` finds.
    pub(super) fn influences<'b>(self, find: impl Fn(Entity) -> Option<&'b Field>) -> Influences<'b>
    where
        'a: 'b,
    {
        let mut influences = Influences::default();
        if let Some(AvoidCrowds { crowding, cost, .. }) = self.avoid_crowds {
            influences = influences.avoiding(crowding, *cost);
        }
        if let Some(Flee { threat, factor }) = self.flee
            && let Some(threat) = find(threat.unwrap_or(self.main))
        {
            influences = influences.fleeing(threat, factor);
        }
        if let Some(KeepAway { danger, radius, cost, .. }) = self.keep_away
            && let Some(danger) = find(danger.unwrap_or(self.main))
        {
            influences = influences.keeping_away(danger, radius, cost);
        }
        influences
    }
}

/// For a field that is to be like another, once all of the game's are current.
#[derive(SystemParam)]
pub(in crate::plugin) struct Derivations<'w, 's> {
    main: Res<'w, Main>,
    fields: Query<'w, 's, (&'static Field, DerivedFrom)>,
}

impl Derivations<'_, '_> {
    pub(super) fn main(&self) -> Entity {
        self.main.entity
    }

    pub(in crate::plugin) fn get(&self, entity: Entity) -> Option<(&Field, Influences<'_>)> {
        let (field, from) = self.fields.get(entity).ok()?;
        let derivation = Derivation::new(from, self.main()).part_for(None);
        Some((field, derivation.influences(|source| Some(self.fields.get(source).ok()?.0))))
    }
}
