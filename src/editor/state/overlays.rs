//! Which overlays are on, and the results that they keep between frames.

use bevy::{platform::time::Instant, prelude::*};

use crate::{
    board::{Board, Revision},
    field::Field,
};

pub(in crate::editor) struct Overlays {
    pub(in crate::editor) numbers: bool,
    pub(in crate::editor) arrows: bool,
    pub(in crate::editor) chokepoints: bool,
    pub(in crate::editor) cursor_route: bool,
    pub(in crate::editor) wave: bool,
    found: Option<Chokepoints>,
}

impl Default for Overlays {
    fn default() -> Self {
        Self {
            numbers: false,
            arrows: false,
            chokepoints: false,
            cursor_route: true,
            wave: false,
            found: None,
        }
    }
}

struct Chokepoints {
    tiles: Vec<IVec2>,
    revisions: [Revision; 2],
    starts: Vec<IVec2>,
    /// Finding them scans the whole board, so until this time they are kept even if out of date.
    keep_until: Instant,
}

impl Overlays {
    pub(in crate::editor) fn find_chokepoints(
        &mut self,
        board: &Board,
        field: &Field,
        starts: Vec<IVec2>,
    ) -> &[IVec2] {
        /// A result is kept for this many times as long as it took to find.
        const IDLE_FACTOR: u32 = 10;
        let (revisions, now) = ([board.revision(), field.revision()], Instant::now());
        self.found.take_if(|found| {
            now >= found.keep_until && (found.revisions != revisions || found.starts != starts)
        });
        let found = self.found.get_or_insert_with(|| {
            let tiles = field.chokepoints(board, starts.iter().copied());
            let took = now.elapsed();
            Chokepoints { tiles, revisions, starts, keep_until: now + took * IDLE_FACTOR }
        });
        &found.tiles
    }
}
