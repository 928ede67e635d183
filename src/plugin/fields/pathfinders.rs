use std::{collections::VecDeque, hash::BuildHasher};

use bevy::{
    platform::{collections::HashMap, hash::FixedHasher},
    prelude::*,
};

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
#[type_path = "bevy_gridflow::plugin::fields::pathfinders"]
pub struct Pathfinders {
    #[reflect(ignore)]
    kept: HashMap<Movement, Kept>,
    #[reflect(ignore)]
    uses: u64,
    /// The hashes of the movements whose pathfinders were dropped, from the earliest.
    #[reflect(ignore)]
    dropped: VecDeque<u64>,
    /// How many times a dropped one was asked for again.
    #[reflect(ignore)]
    regrets: usize,
}

#[derive(Debug)]
struct Kept {
    pathfinder: Pathfinder,
    last_use: u64,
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
        if !self.kept.contains_key(movement) {
            self.make_room(FixedHasher.hash_one(movement));
        }
        self.uses += 1;
        let new = || Kept { pathfinder: Pathfinder::new(movement.clone()), last_use: 0 };
        let kept = self.kept.entry(movement.clone()).or_insert_with(new);
        kept.last_use = self.uses;
        &mut kept.pathfinder
    }

    fn make_room(&mut self, for_hash: u64) {
        self.regrets += usize::from(self.dropped.contains(&for_hash));
        self.dropped.retain(|&dropped| dropped != for_hash);
        let oldest = self.kept.iter().min_by_key(|(_, kept)| kept.last_use);
        let is_full = self.kept.len() >= Self::LEAST_KEPT + self.regrets;
        if let Some(oldest) = oldest.filter(|_| is_full).map(|(movement, _)| movement.clone()) {
            self.dropped.drain(..self.dropped.len().saturating_sub(Self::DROPS_REMEMBERED));
            self.dropped.push_back(FixedHasher.hash_one(&oldest));
            self.kept.remove(&oldest);
        }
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
            assert_eq!(pathfinders.kept.len(), Pathfinders::LEAST_KEPT);
            ask_for(&mut pathfinders, count);
            assert_eq!(pathfinders.kept.len(), usize::from(count));
        }
    }
}
