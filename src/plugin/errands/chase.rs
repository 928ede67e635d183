use bevy::prelude::*;

use super::replace_errand;
use crate::plugin::{Agent, Destination, FollowRoute, agents::state::start_afresh};

/// Sends an [`Agent`] after an entity that has a [`Tile`](crate::plugin::Tile), with the movement of
/// the field that it would otherwise follow.
///
/// Each time that it catches up, it gets an [`AgentArrived`](crate::plugin::AgentArrived) whose goal
/// is the prey. If the prey is despawned or loses its tile, it gets an
/// [`AgentLostPrey`](crate::plugin::AgentLostPrey) and has no route.
///
/// From afar it heads for where the prey lately was, and finds a new route when the prey has moved by
/// an eighth of what is left. For hundreds of hunters, put a [`Goal`](crate::field::Goal) on the prey.
///
/// ```
/// # use bevy::prelude::*;
/// use bevy_gridflow::{plugin::Chase, prelude::*};
/// # fn setup(mut commands: Commands) {
/// let deer = commands.spawn(Tile::new(40, 9)).id();
/// commands.spawn((Tile::new(1, 1), Chase::new(deer).with_range(3)));
/// # }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq, Hash)]
#[component(immutable, on_add = replace_errand::<(Destination, FollowRoute)>, on_discard = start_afresh)]
#[require(Agent)]
#[type_path = "bevy_gridflow::plugin::errands::chase"]
pub struct Chase {
    #[entities]
    prey: Entity,
    range: u32,
}

/// A chase after nothing. `bsn!` needs it.
impl Default for Chase {
    fn default() -> Self {
        Self::new(Entity::PLACEHOLDER)
    }
}

impl Chase {
    /// Sends the agent to within one step of `prey`.
    pub const fn new(prey: Entity) -> Self {
        Self { prey, range: 1 }
    }

    /// Makes it stop when this many steps of its route are left. With 0 it goes onto the prey's tile.
    #[must_use]
    pub const fn with_range(self, steps: u32) -> Self {
        Self { range: steps, ..self }
    }

    /// What it chases.
    pub fn prey(self) -> Entity {
        self.prey
    }

    /// How many steps from the prey it stops.
    pub fn range(self) -> u32 {
        self.range
    }
}
