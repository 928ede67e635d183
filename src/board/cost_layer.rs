//! Tolls and closed tiles that a game lays over the board, for the movements that heed them.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Board,
    overlay::{CLOSED, Mark, Overlay},
};
use crate::field::distance::STRAIGHT;

/// Names a set of [`Toll`]s on a [`Board`]: an allowed area, the doors that are locked for guests,
/// danger, the dark. It counts only for a movement that [heeds](crate::field::Movement::heeding) it.
///
/// Write to it whenever you like. Fields and routes follow as they follow any edit, and it is saved
/// with the board.
///
/// ```
/// # use bevy::prelude::*;
/// use bevy_gridflow::{board::{CostLayer, Toll}, prelude::*};
/// const HOME: CostLayer = CostLayer::new(0);
///
/// let mut board = Board::new(9, 9);
/// board.fill_layer(HOME, Toll::Closed);
/// board.set_tolls(HOME, IRect::new(0, 0, 4, 4), Toll::NONE);
///
/// let mut child = Pathfinder::new(Movement::four_way().heeding(HOME, 1));
/// assert!(child.can_reach(&board, IVec2::ZERO, IVec2::new(4, 4)));
/// assert!(!child.can_reach(&board, IVec2::ZERO, IVec2::new(5, 4)));
/// ```
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect, Serialize, Deserialize,
)]
#[reflect(Clone, Debug, PartialEq, Hash)]
#[serde(transparent)]
#[type_path = "bevy_gridflow::board::cost_layer"]
pub struct CostLayer(u16);

impl CostLayer {
    /// The layer that has this id. Every id is the game's to use.
    pub const fn new(id: u16) -> Self {
        Self(id)
    }

    /// Its id.
    pub const fn id(self) -> u16 {
        self.0
    }
}

/// What a [`CostLayer`] has on one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Toll {
    /// Entering the tile costs so many tiles more. That chooses routes, and slows nobody.
    Cost(u8),
    /// The tile is impassable, as a wall is, but does not block sight.
    Closed,
}

impl Toll {
    /// What every tile of every layer has at first.
    pub const NONE: Self = Self::Cost(0);

    fn to_mark(self) -> Mark {
        match self {
            Self::Cost(tiles) => Mark::from(tiles) * STRAIGHT as Mark,
            Self::Closed => CLOSED,
        }
    }

    pub(super) fn from_mark(mark: Mark) -> Self {
        if mark == CLOSED {
            Self::Closed
        } else {
            Self::Cost(mark.div_ceil(STRAIGHT as Mark) as u8)
        }
    }
}

/// The layers that have been written to, by id.
#[derive(Clone, Default)]
pub(crate) struct CostLayers {
    by_id: Vec<Option<Written>>,
    edits: u64,
}

#[derive(Clone, Default)]
struct Written {
    /// A reader keeps a copy, and so can tell later what has changed.
    overlay: Arc<Overlay>,
    /// The plugin works it out from something else, so it is not saved.
    is_derived: bool,
}

impl CostLayers {
    pub(crate) fn may_close_any(&self) -> bool {
        self.all().any(|(_, written)| written.overlay.has_covers())
    }

    /// How many times any has changed.
    pub(crate) fn edits(&self) -> u64 {
        self.edits
    }

    #[inline(always)]
    pub(crate) fn get(&self, layer: CostLayer) -> Option<&Arc<Overlay>> {
        Some(&self.by_id.get(usize::from(layer.0))?.as_ref()?.overlay)
    }

    fn all(&self) -> impl Iterator<Item = (CostLayer, &Written)> {
        let slots = self.by_id.iter().zip(0..=u16::MAX);
        slots.filter_map(|(written, id)| Some((CostLayer(id), written.as_ref()?)))
    }

    /// Those that the game has written.
    pub(super) fn saved(&self) -> impl Iterator<Item = (CostLayer, &Overlay)> {
        let saved = self.all().filter(|(_, written)| !written.is_derived);
        saved.map(|(layer, written)| (layer, &*written.overlay))
    }

    pub(crate) fn derived(&self) -> impl Iterator<Item = CostLayer> {
        self.all().filter(|(_, written)| written.is_derived).map(|(layer, _)| layer)
    }

    fn slot(&mut self, layer: CostLayer) -> &mut Option<Written> {
        let index = usize::from(layer.0);
        self.by_id.resize(self.by_id.len().max(index + 1), None);
        self.edits += 1;
        &mut self.by_id[index]
    }
}

impl Board {
    /// What `layer` has on `tile`, rounded up if the plugin wrote it. `None` off the board.
    pub fn toll(&self, layer: CostLayer, tile: IVec2) -> Option<Toll> {
        let cell = self.grid.cell(tile)?;
        Some(Toll::from_mark(self.layers.get(layer).map_or(0, |overlay| overlay.at(cell))))
    }

    /// Puts `toll` on `tile` in `layer`. Off the board it does nothing.
    pub fn set_toll(&mut self, layer: CostLayer, tile: IVec2, toll: Toll) {
        self.set_tolls(layer, IRect { min: tile, max: tile }, toll);
    }

    /// As [`Self::set_toll`], for each tile of `area`, both corners included.
    pub fn set_tolls(&mut self, layer: CostLayer, area: IRect, toll: Toll) {
        let grid = self.grid;
        if grid.tiles_in(area).all(|tile| self.toll(layer, tile) == Some(toll)) {
            return;
        }

        let overlay = Arc::make_mut(&mut self.layers.slot(layer).get_or_insert_default().overlay);
        grid.tiles_in(area).for_each(|tile| overlay.set(grid.cell_within(tile), toll.to_mark()));
    }

    /// Puts `toll` on every tile in `layer`, also on those that the board gains later.
    pub fn fill_layer(&mut self, layer: CostLayer, toll: Toll) {
        let overlay = Arc::new(Overlay::filled(toll.to_mark()));
        *self.layers.slot(layer) =
            (toll != Toll::NONE).then_some(Written { overlay, is_derived: false });
    }

    /// The layers that have been written to, by id.
    pub fn cost_layers(&self) -> impl Iterator<Item = CostLayer> {
        self.layers.all().map(|(layer, _)| layer)
    }

    /// Makes `overlay` all that `layer` has.
    pub(crate) fn derive_layer(&mut self, layer: CostLayer, overlay: Option<Arc<Overlay>>) {
        *self.layers.slot(layer) = overlay.map(|overlay| Written { overlay, is_derived: true });
    }

    pub(crate) fn layer_table(&self) -> &CostLayers {
        &self.layers
    }

    /// Gives it the layers that the game wrote on `other`, as far as it has their tiles.
    pub(super) fn copy_layers(&mut self, other: &Self) {
        for (layer, overlay) in other.layers.saved() {
            self.fill_layer(layer, Toll::from_mark(overlay.background()));
            for cell in overlay.marked_cells() {
                self.set_toll(layer, other.grid.tile(cell), Toll::from_mark(overlay.at(cell)));
            }
        }
    }

    pub(super) fn has_layers_of(&self, other: &Self) -> bool {
        other.layers.saved().all(|(layer, _)| {
            self.tiles().all(|tile| self.toll(layer, tile) == other.toll(layer, tile))
        })
    }
}
