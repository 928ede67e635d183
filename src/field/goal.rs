use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Reach;

/// Makes its entity's `Tile` a place that a field leads to: the main field, unless `GoalOf` names
/// another. Move the tile and the field follows.
///
/// On an [`Obstacle`](crate::board::Obstacle) or a large agent, the goal is the whole footprint.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// # fn setup(mut commands: Commands) {
/// commands.spawn((Goal::default(), Tile::new(30, 16)));
/// // Worth walking up to ten tiles further for, and used from beside it.
/// commands.spawn((Goal::default().with_bias(-10).adjacent(), Tile::new(3, 4)));
/// # }
/// ```
#[derive(
    Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize,
)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[serde(default)]
#[type_path = "bevy_gridflow::field::goal"]
pub struct Goal {
    bias: i32,
    adjacent: bool,
    exclusive: bool,
    /// Only one that is more than `adjacent` can say.
    #[reflect(default)]
    range: Option<Reach>,
}

impl Goal {
    /// Starts the goal's distance at `bias` tiles in place of 0. The lower, the more it attracts.
    #[must_use]
    pub const fn with_bias(self, bias: i32) -> Self {
        Self { bias, ..self }
    }

    /// Makes the goal reached from any tile one step away, even if its own is impassable: a tree
    /// to chop, a base to attack.
    #[must_use]
    pub const fn adjacent(self) -> Self {
        Self { adjacent: true, range: None, ..self }
    }

    /// Makes the goal reached from any tile within `reach`.
    #[must_use]
    pub fn within(self, reach: Reach) -> Self {
        let range = reach.is_ranged().then_some(reach);
        Self { adjacent: reach == Reach::steps(1), range, ..self }
    }

    /// Makes the goal lead nobody else while a solid agent rests at it: a bed, a workbench.
    #[must_use]
    pub const fn exclusive(self) -> Self {
        Self { exclusive: true, ..self }
    }

    /// The distance, in tiles, that the goal starts at.
    pub fn bias(self) -> i32 {
        self.bias
    }

    /// Whether it is reached from a tile one step away.
    pub fn is_adjacent(self) -> bool {
        self.adjacent
    }

    /// How near an agent has to come.
    pub fn reach(self) -> Reach {
        self.range.unwrap_or(Reach::steps(self.adjacent.into()))
    }

    /// Whether it serves one solid agent at a time.
    pub fn is_exclusive(self) -> bool {
        self.exclusive
    }

    /// This goal on `tile`, for a field that is used with no `App`.
    pub const fn at(self, tile: IVec2) -> PlacedGoal {
        PlacedGoal { tile, goal: self, entity: None }
    }
}

/// A [`Goal`] and its tile, as a field holds them. A bare tile converts to a plain goal there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlacedGoal {
    tile: IVec2,
    goal: Goal,
    entity: Option<Entity>,
}

impl PlacedGoal {
    /// Where the goal is.
    pub fn tile(self) -> IVec2 {
        self.tile
    }

    /// The goal's options.
    pub fn goal(self) -> Goal {
        self.goal
    }

    /// The goal's entity, if the plugin gave it to the field.
    pub fn entity(self) -> Option<Entity> {
        self.entity
    }

    pub(crate) fn of(self, entity: Entity) -> Self {
        Self { entity: Some(entity), ..self }
    }
}

impl From<IVec2> for PlacedGoal {
    fn from(tile: IVec2) -> Self {
        Goal::default().at(tile)
    }
}
