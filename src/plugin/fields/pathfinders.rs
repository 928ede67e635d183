use bevy::prelude::*;

use crate::field::{Movement, Pathfinder};

/// A [`Pathfinder`] for each movement, so that systems share their regions and buffers.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// fn check(board: Res<Board>, mut pathfinders: ResMut<Pathfinders>) {
///     let walker = pathfinders.for_movement(&Movement::four_way());
///     if !walker.can_reach(&board, IVec2::ZERO, IVec2::new(9, 9)) {
///         info!("sealed in");
///     }
/// }
/// ```
#[derive(Resource, Debug, Default, Reflect)]
#[reflect(Resource, Debug, Default)]
pub struct Pathfinders {
    /// The one used last is last.
    #[reflect(ignore)]
    recent: Vec<Pathfinder>,
}

impl Pathfinders {
    const MOST_KEPT: usize = 16;

    /// The pathfinder for `movement`. Those of the last 16 movements asked for are kept.
    pub fn for_movement(&mut self, movement: &Movement) -> &mut Pathfinder {
        let kept = self.recent.iter().rposition(|pathfinder| pathfinder.movement() == movement);
        let pathfinder =
            kept.map_or_else(|| Pathfinder::new(movement.clone()), |at| self.recent.remove(at));
        if self.recent.len() == Self::MOST_KEPT {
            self.recent.remove(0);
        }
        self.recent.push_mut(pathfinder)
    }
}
