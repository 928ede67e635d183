//! The rooms of a board: its regions, where doors part them too.

use std::{collections::BTreeSet, fmt, sync::OnceLock};

use bevy::prelude::*;

use super::{
    Movement, Neighborhood,
    explorer::Explorer,
    ground::{Ground, Step, overlays::Stamp},
    regions::{IMPASSABLE, Label, Regions},
};
use crate::{
    board::{
        Board, Revision, Terrain,
        grid::{Cell, Grid},
        journal::Journal,
    },
    sort,
};

/// One of the [`Rooms`]. When a room is split or merged, the largest part keeps its id, and ids are used
/// again. They depend on the order of edits, so save or send a tile of the room and not this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Room(Label);

impl Room {
    /// A small number that no other room has at present.
    pub fn id(self) -> u32 {
        self.0
    }
}

/// The parts of a board that walls and doors divide it into.
///
/// A room is the tiles that are joined from side to side, both ways. What a movement cannot enter parts
/// rooms, and so do the terrains that you name, as tiles and as fences. A door's own tile is in no room.
///
/// Insert it as a resource, and the plugin keeps it current along with the fields. With no `App`, call
/// [`Self::update`] after edits. An edit takes time for the smaller parts of what it splits or merges.
///
/// ```
/// # use bevy::prelude::*;
/// use bevy_gridflow::{field::Rooms, prelude::*};
/// const DOOR: Terrain = Terrain::new(2);
/// let mut board = Board::from_fn(9, 9, |tile| (tile - 4).abs().max_element() == 2);
/// board.set(IVec2::new(4, 2), DOOR);
///
/// let mut rooms = Rooms::default().parted_by(DOOR);
/// rooms.update(&board);
/// let (hut, outside) = (rooms.at(IVec2::new(4, 4)).unwrap(), rooms.at(IVec2::ZERO).unwrap());
/// assert_eq!(rooms.size(hut), 9);
/// assert!(rooms.is_enclosed(hut) && !rooms.is_enclosed(outside));
/// assert_eq!(rooms.neighbors(&board, hut), [outside]);
/// ```
#[derive(Resource, Clone)]
pub struct Rooms {
    /// Stays within a room.
    inside: Movement,
    /// Also passes what parts rooms.
    through: Movement,
    regions: Regions,
    grid: Grid,
    stamp: Stamp,
    /// The doors, and the tiles from which a step may lead into another room.
    openings: BTreeSet<Cell>,
    /// Of labels.
    journal: Journal,
    /// The tiles that touch void, which is also all round the board, and the rooms that have any of them.
    brink: BTreeSet<Cell>,
    unenclosed: OnceLock<BTreeSet<Label>>,
}

/// Those of the default [`Movement`], with no doors.
impl Default for Rooms {
    fn default() -> Self {
        Self::new(Movement::default())
    }
}

impl Rooms {
    /// Rooms whose walls are what `movement` cannot enter. Its diagonals and its size do not count.
    pub fn new(movement: Movement) -> Self {
        let walker = movement.with_neighborhood(Neighborhood::Four).with_size(1);
        let walls: Vec<_> =
            Terrain::all().filter(|&terrain| walker.is_breakable(terrain)).collect();
        let through = walls.into_iter().fold(walker, Movement::with_impassable);
        Self::of(through.clone().with_links(false), through)
    }

    fn of(inside: Movement, through: Movement) -> Self {
        Self {
            inside,
            through,
            regions: default(),
            grid: default(),
            stamp: default(),
            openings: default(),
            journal: default(),
            brink: default(),
            unenclosed: default(),
        }
    }

    /// Makes tiles and fences of `terrain` doors: they part rooms, and make them neighbours.
    #[must_use]
    pub fn parted_by(self, terrain: Terrain) -> Self {
        Self::of(self.inside.with_impassable(terrain), self.through.with_cost(terrain, 1))
    }

    /// Brings it up to date with `board`.
    pub fn update(&mut self, board: &Board) {
        let inside = Ground::new(board, &self.inside);
        let through = Ground::new(board, &self.through);
        if !self.regions.update(&inside) {
            return;
        }
        self.grid = board.grid();
        self.unenclosed.take();

        let mut edited = Vec::new();
        let is_known = inside.changes_since(&self.stamp, &mut edited);
        self.stamp = inside.stamp();
        let Some(touched) = self.regions.touched().filter(|_| is_known) else {
            self.journal.restart();
            self.openings =
                self.grid.cells().filter(|&cell| is_opening(&inside, &through, cell)).collect();
            self.brink = self.grid.cells().filter(|&cell| is_on_brink(board, cell)).collect();
            return;
        };

        touched.iter().for_each(|&label| self.journal.record(label));
        for cell in edited {
            let tile = self.grid.tile(cell);
            for near in Ground::touching(tile).chain([tile]).filter_map(|tile| self.grid.cell(tile))
            {
                let has_changed = if is_on_brink(board, near) {
                    self.brink.insert(near)
                } else {
                    self.brink.remove(&near)
                };
                let label = self.regions.label(near);
                if has_changed && label != IMPASSABLE {
                    self.journal.record(label);
                }
            }

            let was_opening = self.openings.remove(&cell);
            if is_opening(&inside, &through, cell) {
                self.openings.insert(cell);
            } else if !was_opening {
                continue;
            }
            // Their neighbours may be others.
            let near =
                Ground::touching(self.grid.tile(cell)).filter_map(|tile| self.grid.cell(tile));
            let beyond = rooms_beyond(&self.regions, &through, near.chain([cell]));
            beyond.into_iter().for_each(|room| self.journal.record(room.0));
        }
    }

    pub(crate) fn is_current(&self, board: &Board) -> bool {
        Ground::new(board, &self.inside).is_as_at(&self.stamp)
    }

    /// The room that `tile` is in. `None` for a wall, for a door and off the board.
    pub fn at(&self, tile: IVec2) -> Option<Room> {
        let label = self.regions.label(self.grid.cell(tile)?);
        (label != IMPASSABLE).then_some(Room(label))
    }

    /// Every room.
    pub fn iter(&self) -> impl Iterator<Item = Room> {
        (1..self.regions.label_count()).map(Room).filter(|&room| self.size(room) > 0)
    }

    /// How many tiles `room` has. 0 if it is gone.
    pub fn size(&self, room: Room) -> u32 {
        self.regions.size(room.0)
    }

    /// The tiles of the room that `tile` is in, from the nearest to it.
    pub fn tiles_round(&self, board: &Board, tile: IVec2) -> Vec<IVec2> {
        let inside = Ground::new(board, &self.inside);
        let Some(room) = self.at(tile).filter(|_| self.grid == board.grid()) else {
            return Vec::new();
        };

        Explorer::with(self.grid, |explorer| {
            explorer.start(self.grid.cell_within(tile), 0);
            while let Some(here) = explorer.next() {
                inside.adjacent(here.cell, |cell| {
                    if self.regions.label(cell) == room.0 {
                        explorer.offer(here.cell, cell, here.distance + 1, || 0);
                    }
                });
            }
            explorer.visits().iter().map(|visit| self.grid.tile(visit.cell)).collect()
        })
    }

    /// Whether `room` has no tile on the edge of the board, or beside [void](Terrain::VOID).
    pub fn is_enclosed(&self, room: Room) -> bool {
        let unenclosed = self
            .unenclosed
            .get_or_init(|| self.brink.iter().map(|&cell| self.regions.label(cell)).collect());
        self.size(room) > 0 && !unenclosed.contains(&room.0)
    }

    /// The rooms that doors, links or ledges join to `room`, either way. It takes time for all the doors.
    pub fn neighbors(&self, board: &Board, room: Room) -> Vec<Room> {
        if self.grid != board.grid() {
            return Vec::new();
        }
        let through = Ground::new(board, &self.through);
        let mut beside = Vec::new();
        for &opening in &self.openings {
            let label = self.regions.label(opening);
            each_step(&through, opening, |cell| {
                if label == room.0 {
                    beside.push(cell);
                } else if self.regions.label(cell) == room.0 {
                    beside.push(opening);
                }
            });
        }

        let mut rooms = rooms_beyond(&self.regions, &through, beside.into_iter());
        rooms.retain(|&other| other != room);
        rooms
    }

    /// The present point in its history, for [`Self::changes_since`].
    pub fn revision(&self) -> Revision {
        self.journal.revision()
    }

    /// The rooms that have come, gone, or changed their tiles or their doors after `revision`, some
    /// perhaps more than once. `None` means that any may have, and that all ids may be others.
    pub fn changes_since(&self, revision: Revision) -> Option<impl Iterator<Item = Room>> {
        Some(self.journal.since(revision)?.map(Room))
    }
}

fn is_on_brink(board: &Board, cell: Cell) -> bool {
    let is_void = |cell: Cell| board.cells()[cell as usize] == Terrain::VOID.id();
    !is_void(cell) && (0..8).any(|direction| is_void(board.grid().neighbor(cell, direction)))
}

fn is_opening(inside: &Ground, through: &Ground, cell: Cell) -> bool {
    if !inside.is_passable(cell) {
        return through.is_passable(cell);
    }
    let [out, back] = inside.barred(cell);
    let [never_out, never_back] = through.barred(cell);
    (out | back) != (never_out & never_back)
        || through.links().is_some_and(|links| links.touch(cell))
}

/// Visits the cells that a step joins to `cell`, either way.
fn each_step(ground: &Ground, cell: Cell, mut visit: impl FnMut(Cell)) {
    ground.steps_from(cell, |step: Step| visit(step.cell));
    ground.steps_into(cell, |step: Step| visit(step.cell));
}

/// The rooms of `cells`, and those that doors among them lead to.
fn rooms_beyond(
    regions: &Regions,
    through: &Ground,
    cells: impl Iterator<Item = Cell>,
) -> Vec<Room> {
    let mut rooms = Vec::new();
    Explorer::with(through.grid, |explorer| {
        cells.filter(|&cell| through.is_passable(cell)).for_each(|cell| explorer.start(cell, 0));
        while let Some(here) = explorer.next() {
            match regions.label(here.cell) {
                IMPASSABLE => each_step(through, here.cell, |cell| explorer.start(cell, 0)),
                label => rooms.push(Room(label)),
            }
        }
    });
    sort::by_key(&mut rooms, |room| [room.0.into()]);
    rooms.dedup();
    rooms
}

impl fmt::Debug for Rooms {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Rooms").field("count", &self.iter().count()).finish_non_exhaustive()
    }
}
