//! Bringing distances up to date by visiting only the cells round those that change.
//!
//! This follows Ramalingam and Reps (1996), for a batch of edits. First every distance that no
//! goal or step supports any more is taken away, from the lowest up. What is left is too high at
//! worst, so Dijkstra's algorithm from the edge of the damage then makes it exact.

use bevy::log::info_span;

use super::{
    distance::{FAR, Units},
    flight::Flight,
    flood::{self, Buffers, Effort},
    goals::Goals,
    ground::Ground,
    scratch::Scratch,
    store::{Distances, DistancesMut},
};
use crate::board::grid::Cell;

/// The repair ran out of budget, and left the distances half done.
pub(super) struct GaveUp;

pub(super) struct Repair<'a> {
    pub(super) ground: &'a Ground<'a>,
    pub(super) goals: &'a Goals,
    pub(super) flight: Option<Flight<'a>>,
    pub(super) limit: Units,
    pub(super) budget: Effort,
}

impl Repair<'_> {
    /// Repairs `distances` after changes to `scratch.edited`, and reports each cell that it writes.
    pub(super) fn run(
        mut self,
        distances: &mut impl DistancesMut,
        scratch: &mut Scratch,
        written: &mut impl FnMut(Cell),
    ) -> Result<(), GaveUp> {
        let _span = info_span!("repair").entered();
        let result = self
            .take_unsupported(distances, scratch, written)
            .and_then(|()| self.refill(distances, scratch, written));
        if result.is_err() {
            scratch.flood.queue.clear();
        }
        debug_assert!(scratch.flood.queue.is_empty(), "the next repair would pop what is left");
        result
    }

    #[inline]
    fn spend(&mut self, effort: Effort) -> Result<(), GaveUp> {
        self.budget = self.budget.checked_sub(effort).ok_or(GaveUp)?;
        Ok(())
    }

    fn take_unsupported(
        &mut self,
        distances: &mut impl DistancesMut,
        Scratch { flood: Buffers { queue, .. }, edited, doubtful, .. }: &mut Scratch,
        written: &mut impl FnMut(Cell),
    ) -> Result<(), GaveUp> {
        let ground = self.ground;
        self.spend(edited.len() * flood::EDIT_EFFORT)?;
        doubtful.clear();
        for &cell in edited.iter() {
            ground.affected_by(cell, |cell| doubtful.push(cell));
        }
        for &cell in doubtful.iter() {
            let distance = distances.get(cell);
            if distance < FAR {
                queue.seed(cell, distance);
            }
        }
        queue.start();
        while let Some((cell, distance)) = queue.pop() {
            if distances.get(cell) != distance || self.is_supported(distances, cell, distance) {
                continue;
            }
            self.spend(flood::TAKE_EFFORT)?;
            distances.set(cell, FAR);
            written(cell);
            if ground.is_passable(cell) {
                doubtful.push(cell);
                ground.steps_into(cell, |step| {
                    // A neighbour that this step overstates is next to an edit, and so is queued.
                    if distances.get(step.cell) == distance + step.cost {
                        queue.push(step.cell, distance + step.cost);
                    }
                });
            }
        }
        Ok(())
    }

    #[inline]
    fn is_supported(&self, distances: &impl Distances, cell: Cell, distance: Units) -> bool {
        self.ground.is_passable(cell) && self.best_offer(distances, cell) <= distance
    }

    /// The lowest distance that a seed or one step gives the passable `cell`.
    #[inline]
    fn best_offer(&self, distances: &impl Distances, cell: Cell) -> Units {
        let mut best =
            self.goals.seed(self.ground, cell).min(self.flight.map_or(FAR, |it| it.seed(cell)));
        self.ground.steps_from(cell, |step| best = best.min(distances.get(step.cell) + step.cost));
        best
    }

    fn refill(
        &mut self,
        distances: &mut impl DistancesMut,
        Scratch { flood: Buffers { queue, .. }, doubtful, .. }: &mut Scratch,
        written: &mut impl FnMut(Cell),
    ) -> Result<(), GaveUp> {
        // All offers are read before any is written, so that only the rim of the damage is seeded.
        for &cell in doubtful.iter().filter(|&&cell| self.ground.is_passable(cell)) {
            let offer = self.best_offer(distances, cell);
            if offer <= self.limit && offer < distances.get(cell) {
                queue.seed(cell, offer);
            }
        }
        queue.start_lowering(distances);
        flood::spread(self.ground, distances, queue, self.limit, |cell| {
            written(cell);
            self.budget = self.budget.checked_sub(flood::SPREAD_EFFORT).ok_or(GaveUp)?;
            Ok(())
        })
    }
}

#[cfg(test)]
mod tests {
    use bevy::prelude::*;

    use crate::{field::FieldUpdate, prelude::*};

    fn field_on(board: &Board) -> Field {
        let mut field = Field::default();
        field.set_goals([IVec2::ZERO]);
        field.update(board);
        field
    }

    #[test]
    fn a_wall_that_lengthens_no_route_writes_only_its_own_tile() {
        let mut board = Board::new(50, 50);
        let mut field = field_on(&board);
        board.set(ivec2(20, 20), Terrain::WALL);
        assert_eq!(field.update(&board), FieldUpdate::Repaired { writes: 1 });
    }

    #[test]
    fn a_repair_that_gives_up_leaves_nothing_behind_for_the_next() {
        let mut board = Board::new(200, 200);
        let mut field = field_on(&board);
        board.set(IVec2::X, Terrain::WALL);
        board.set(IVec2::Y, Terrain::WALL);
        assert_eq!(field.update(&board), FieldUpdate::Flooded);
        board.set(ivec2(9, 9), Terrain::WALL);
        assert_eq!(field.update(&board), FieldUpdate::Repaired { writes: 0 });
    }
}
