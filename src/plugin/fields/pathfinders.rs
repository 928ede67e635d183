use std::{collections::VecDeque, hash::BuildHasher};

use bevy::{platform::hash::FixedHasher, prelude::*};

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
    #[expect(clippy::vec_box, reason = "they are large, and are moved on each use")]
    recent: Vec<Box<Pathfinder>>,
    /// The hashes of the movements whose pathfinders were dropped, from the earliest.
    #[reflect(ignore)]
    dropped: VecDeque<u64>,
    /// How many times a dropped one was asked for again.
    #[reflect(ignore)]
    regrets: usize,
}

impl Pathfinders {
    const LEAST_KEPT: usize = 16;
    const DROPS_REMEMBERED: usize = 1024;

    /// The pathfinder for `movement`.
    ///
    /// Those of the last 16 movements are kept, and one more each time that a movement comes back
    /// after its own was dropped. So all that a game uses by turns stay, and a stream of movements
    /// that are each used once does not fill the memory.
    pub fn for_movement(&mut self, movement: &Movement) -> &mut Pathfinder {
        if let Some(at) = self.recent.iter().rposition(|kept| kept.movement() == movement) {
            self.recent[at..].rotate_left(1);
        } else {
            let hash = FixedHasher.hash_one(movement);
            self.regrets += usize::from(self.dropped.contains(&hash));
            self.dropped.retain(|&dropped| dropped != hash);
            if self.recent.len() >= Self::LEAST_KEPT + self.regrets {
                self.dropped.drain(..self.dropped.len().saturating_sub(Self::DROPS_REMEMBERED));
                self.dropped.push_back(FixedHasher.hash_one(self.recent.remove(0).movement()));
            }
            self.recent.push(Box::new(Pathfinder::new(movement.clone())));
        }
        let last = self.recent.len() - 1;
        &mut self.recent[last]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Terrain;

    fn ask_for(pathfinders: &mut Pathfinders, count: u8) {
        for cost in 1..=count {
            pathfinders.for_movement(&Movement::four_way().with_cost(Terrain::FLOOR, cost));
        }
    }

    #[test]
    fn movements_that_come_back_are_all_kept_and_others_are_not() {
        for count in [17, 170] {
            let mut pathfinders = Pathfinders::default();
            ask_for(&mut pathfinders, count);
            assert_eq!(pathfinders.recent.len(), Pathfinders::LEAST_KEPT);
            ask_for(&mut pathfinders, count);
            assert_eq!(pathfinders.recent.len(), usize::from(count));
        }
    }
}
