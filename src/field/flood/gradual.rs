//! A flood that is done a part at a time, while its field answers from the distances that it had.

use std::sync::Arc;

use super::{
    Bounds, Effort, finish, sparse,
    windows::{Job, Windows},
};
use crate::{
    board::{Board, overlay::Overlay},
    field::{Movement, distance::Units, ground::Ground, queue::BucketQueue, store::Store},
};

#[derive(Clone)]
pub(in crate::field) struct GradualFlood {
    /// A copy, since edits go on meanwhile. A repair afterwards takes them in.
    board: Board,
    limit: Units,
    windows: Windows,
    pub(in crate::field) distances: Store,
    pub(in crate::field) effort: Effort,
}

impl GradualFlood {
    /// `None` for a flood that is small anyway.
    pub(in crate::field) fn begin(ground: &Ground, bounds: &Bounds) -> Option<Self> {
        if sparse::suits(ground, bounds) {
            return None;
        }
        let (mut distances, mut windows) = (Store::default(), Windows::default());
        bounds.write(ground, &mut distances);
        bounds.wake(ground, distances.codes()?.cells, &mut windows);
        Some(Self {
            board: ground.board.clone(),
            limit: bounds.limit,
            windows,
            distances,
            effort: 0,
        })
    }

    /// Does about `budget` more of it, and returns whether it is done.
    pub(in crate::field) fn advance(
        &mut self,
        movement: &Movement,
        tolls: Option<&Arc<Overlay>>,
        budget: Effort,
    ) -> bool {
        let ground = Ground::new(&self.board, movement).with_tolls(tolls);
        let job = Job { budget, ..Job::up_to(self.limit) };
        match self.distances.codes().and_then(|codes| self.windows.run(&ground, codes, job).ok()) {
            Some(effort) => {
                self.effort += effort;
                self.windows.is_done()
            }
            None => {
                self.effort +=
                    finish(&ground, &mut self.distances, self.limit, &mut BucketQueue::default());
                true
            }
        }
    }
}
