//! What an agent is going to. Errands, jobs and exclusive goals differ only up to here.

use std::borrow::Cow;

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use crate::{
    board::grid::Grid,
    field::{Field, Goal, PlacedGoal, Reach},
    plugin::{
        Chase, Destination, FollowRoute, Tile,
        agents::sizes::Footprints,
        fields::{goals::Holdings, relations::AgentField},
    },
};

/// The tiles that count as having arrived.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(in crate::plugin) enum Target {
    /// Those of the goals of the agent's field.
    #[default]
    Goals,
    Area(Area),
    /// None, since the prey is gone.
    Lost,
}

/// The tiles within reach of a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(in crate::plugin) struct Area {
    pub(in crate::plugin) min: Tile,
    pub(super) max: Tile,
    pub(in crate::plugin) reach: Reach,
}

impl Target {
    /// As a search takes it, for an agent of `field`.
    pub(super) fn goals(self, field: &Field, grid: Grid) -> Cow<'_, [PlacedGoal]> {
        match self {
            Self::Goals => field.goals().into(),
            Self::Area(area) => area.goals(grid).into(),
            Self::Lost => default(),
        }
    }
}

impl Area {
    pub(super) fn new(tiles: IRect, reach: Reach) -> Self {
        Self { min: Tile(tiles.min), max: Tile(tiles.max), reach }
    }

    /// The rectangle, made `margin` wider on every side.
    pub(super) fn tiles(self, margin: u32) -> IRect {
        let margin = UVec2::splat(margin);
        IRect {
            min: self.min.saturating_sub_unsigned(margin),
            max: self.max.saturating_add_unsigned(margin),
        }
    }

    pub(super) fn goals(self, grid: Grid) -> Vec<PlacedGoal> {
        let goal = Goal::default().within(self.reach);
        grid.tiles_in(self.tiles(0)).map(|tile| goal.at(tile)).collect()
    }
}

/// The components that say where an agent goes.
#[derive(QueryData)]
pub(super) struct Orders {
    pub(super) entity: Entity,
    pub(super) field: AgentField,
    pub(super) destination: Option<&'static Destination>,
    chase: Option<&'static Chase>,
    pub(super) given: Option<&'static FollowRoute>,
}

impl OrdersItem<'_, '_> {
    #[inline]
    pub(super) fn has_errand(&self) -> bool {
        self.destination.is_some() || self.chase.is_some() || self.given.is_some()
    }
}

/// A target, and the entity that it is the place of.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub(super) target: Target,
    pub(super) entity: Option<Entity>,
}

#[derive(SystemParam)]
pub(super) struct Targets<'w, 's> {
    holdings: Res<'w, Holdings>,
    footprints: Footprints<'w, 's>,
}

impl Targets<'_, '_> {
    pub(super) fn any_held(&self) -> bool {
        !self.holdings.by_agent.is_empty()
    }

    pub(super) fn held_by(&self, agent: Entity) -> Option<Entity> {
        Some(self.holdings.by_agent.get(&agent)?.entity)
    }

    pub(super) fn of(&self, orders: &OrdersItem) -> Aim {
        let at_tile = |tile, reach| {
            let area = Area::new(IRect { min: tile, max: tile }, reach);
            Aim { target: Target::Area(area), entity: None }
        };
        let at_entity = |entity, reach| match self.footprints.of(entity) {
            Some(tiles) => {
                Aim { target: Target::Area(Area::new(tiles, reach)), entity: Some(entity) }
            }
            None => Aim { target: Target::Lost, entity: None },
        };

        if let Some(destination) = orders.destination {
            at_tile(destination.tile(), destination.reach())
        } else if let Some(given) = orders.given {
            at_tile(given.route().end(), Reach::steps(0))
        } else if let Some(chase) = orders.chase {
            at_entity(chase.prey(), chase.reach())
        } else if let Some(held) = self.holdings.by_agent.get(&orders.entity) {
            at_entity(held.entity, held.reach)
        } else {
            Aim { target: Target::Goals, entity: None }
        }
    }
}
