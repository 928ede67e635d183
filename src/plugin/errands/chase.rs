use bevy::prelude::*;

use super::replace_errand;
use crate::{
    field::Reach,
    plugin::{Agent, Destination, FollowRoute, agents::orders},
};

/// Sends an [`Agent`] after an entity that has a [`Tile`](crate::plugin::Tile), with the movement of
/// the field that it would otherwise follow.
///
/// Every tile of prey that is large or an obstacle counts. Each time that it catches up, it gets an [`AgentArrived`](crate::plugin::AgentArrived) whose goal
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
#[component(immutable, on_add = replace_errand::<(Destination, FollowRoute)>)]
#[component(on_insert = orders::on_insert::<Chase>, on_discard = orders::on_discard::<Chase>, on_remove = orders::on_remove)]
#[require(Agent)]
#[type_path = "bevy_gridflow::plugin::errands::chase"]
pub struct Chase {
    #[entities]
    prey: Entity,
    range: u32,
    /// It takes the place of `range`.
    #[reflect(default)]
    reach: Option<Reach>,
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
        Self { prey, range: 1, reach: None }
    }

    /// Makes it stop this many steps from the prey. With 0 it goes onto the prey's tile.
    #[must_use]
    pub const fn with_range(self, steps: u32) -> Self {
        Self { range: steps, reach: None, ..self }
    }

    /// Makes it stop as soon as the prey is within `reach`.
    #[must_use]
    pub fn within(self, reach: Reach) -> Self {
        let chase = self.with_range(reach.in_steps().unwrap_or(0));
        if chase.reach() == reach { chase } else { Self { reach: Some(reach), ..chase } }
    }

    /// How near it has to come.
    pub fn reach(self) -> Reach {
        self.reach.unwrap_or(Reach::steps(self.range))
    }

    /// What it chases.
    pub fn prey(self) -> Entity {
        self.prey
    }

    /// How many steps from the prey it stops. It is 0 for a [reach](Self::reach) in a straight line.
    pub fn range(self) -> u32 {
        self.range
    }
}
