//! Which overlays are on, and the results that they keep between frames.

use bevy::{platform::time::Instant, prelude::*};

use crate::{
    board::{Board, CostLayer, Revision, Terrain, Terrains},
    field::{Field, Movement, Rooms},
};

pub(in crate::editor) struct Overlays {
    pub(in crate::editor) numbers: bool,
    pub(in crate::editor) arrows: bool,
    pub(in crate::editor) chokepoints: bool,
    pub(in crate::editor) cursor_route: bool,
    pub(in crate::editor) wave: bool,
    pub(in crate::editor) rooms: bool,
    pub(in crate::editor) cost_layer: Option<CostLayer>,
    found: Option<Chokepoints>,
    /// For a game that keeps none: the rooms of a movement, with the terrains that were taken for doors.
    own_rooms: Option<(Movement, Vec<Terrain>, Rooms)>,
}

impl Default for Overlays {
    fn default() -> Self {
        Self {
            numbers: false,
            arrows: false,
            chokepoints: false,
            cursor_route: true,
            wave: false,
            rooms: false,
            cost_layer: None,
            found: None,
            own_rooms: None,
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
    /// The rooms of `movement`, parted by the terrains that are called a door or a gate.
    pub(in crate::editor) fn find_rooms(
        &mut self,
        board: &Board,
        movement: &Movement,
        terrains: &Terrains,
    ) -> &Rooms {
        let is_door = |&terrain: &Terrain| {
            let name = terrains.name(terrain).unwrap_or_default().to_lowercase();
            name.split(|letter: char| !letter.is_alphabetic())
                .any(|word| matches!(word, "door" | "gate"))
        };
        let doors: Vec<_> = terrains.iter().filter(is_door).collect();
        self.own_rooms.take_if(|(old_movement, old_doors, _)| {
            old_movement != movement || *old_doors != doors
        });

        let (.., rooms) = self.own_rooms.get_or_insert_with(|| {
            let rooms = doors.iter().copied().fold(Rooms::new(movement.clone()), Rooms::parted_by);
            (movement.clone(), doors, rooms)
        });
        rooms.update(board);
        rooms
    }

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
