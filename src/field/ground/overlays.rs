//! The overlays that a ground has, and what has changed on it since an earlier look.

use std::sync::Arc;

use super::Ground;
use crate::{
    board::{
        Board, CostLayer, CostLayers, Revision, Terrain,
        grid::Cell,
        overlay::{CLOSED, COVER, Mark, Overlay},
    },
    field::{
        Movement,
        distance::{STRAIGHT, Units},
        movement::Heeded,
    },
};

/// The queue of a flood has room for no more.
pub(crate) const HIGHEST_TOLL: Units = u8::MAX as Units * STRAIGHT;

#[derive(Clone, Copy)]
pub(super) struct Overlays<'a> {
    layers: &'a CostLayers,
    heeded: &'a [Heeded],
    /// What a field takes from other fields.
    tolls: Option<&'a Arc<Overlay>>,
    /// What one agent or one question sees otherwise than it is.
    view: Option<&'a Arc<Overlay>>,
    pub(super) has_tolls: bool,
    pub(super) has_covers: bool,
}

/// One of the overlays of a ground.
#[derive(Clone)]
pub(crate) struct Laid<O> {
    pub(crate) overlay: O,
    pub(crate) weight: u8,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Layer(CostLayer),
    Tolls,
    View,
}

impl<'a> Overlays<'a> {
    #[inline]
    pub(super) fn of(board: &'a Board, movement: &'a Movement) -> Self {
        let layers = board.layer_table();
        let heeded = movement.layers();
        Self { layers, heeded, tolls: None, view: None, has_tolls: false, has_covers: false }
            .surveyed()
    }

    #[inline]
    fn surveyed(mut self) -> Self {
        self.has_tolls = self.iter().any(|laid| laid.overlay.has_tolls() && laid.weight > 0);
        self.has_covers = self.iter().any(|laid| laid.overlay.has_covers());
        self
    }

    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = Laid<&'a Arc<Overlay>>> + use<'a> {
        let layers = self.layers;
        let heeded = self.heeded.iter().filter_map(move |&Heeded { layer, weight }| {
            Some(Laid { overlay: layers.get(layer)?, weight, origin: Origin::Layer(layer) })
        });
        let tolls = self.tolls.map(|overlay| Laid { overlay, weight: 1, origin: Origin::Tolls });
        let view = self.view.map(|overlay| Laid { overlay, weight: 1, origin: Origin::View });
        heeded.chain(tolls).chain(view)
    }

    /// Visits the mark that each has on `tile`, with its weight.
    #[inline(always)]
    fn marks(&self, tile: Cell, mut visit: impl FnMut(Mark, u8)) {
        for &Heeded { layer, weight } in self.heeded {
            if let Some(overlay) = self.layers.get(layer) {
                visit(overlay.at(tile), weight);
            }
        }
        if let Some(overlay) = self.tolls {
            visit(overlay.at(tile), 1);
        }
        if let Some(overlay) = self.view {
            visit(overlay.at(tile), 1);
        }
    }

    /// The cover on `tile`, if it is at least [`COVER`].
    #[inline(never)]
    fn greatest_mark(&self, tile: Cell) -> Mark {
        let mut greatest = 0;
        self.marks(tile, |mark, _| greatest = mark.max(greatest));
        greatest
    }

    #[inline(always)]
    pub(super) fn cover(&self, tile: Cell) -> Option<Terrain> {
        match self.greatest_mark(tile) {
            ..COVER => None,
            CLOSED => Some(Terrain::VOID),
            cover => Some(Terrain::new(cover as u8)),
        }
    }

    #[inline(never)]
    pub(super) fn toll(&self, tile: Cell) -> Units {
        let mut sum = 0;
        self.marks(tile, |mark, weight| {
            sum += Units::from(if mark < COVER { mark } else { 0 }) * Units::from(weight)
        });
        sum.min(HIGHEST_TOLL)
    }
}

/// What a ground was made of at one time, but for its movement.
#[derive(Clone, Default)]
pub(crate) struct Stamp {
    board: Revision,
    overlays: Vec<Laid<Arc<Overlay>>>,
}

impl Stamp {
    pub(crate) fn board(&self) -> Revision {
        self.board
    }
}

impl<'a> Ground<'a> {
    /// The same ground with a field's own `tolls`.
    pub(crate) fn with_tolls(self, tolls: Option<&'a Arc<Overlay>>) -> Self {
        Self { overlays: Overlays { tolls, ..self.overlays }.surveyed(), ..self }
    }

    /// The same ground as one agent or one question sees it.
    pub(crate) fn with_view(self, view: Option<&'a Arc<Overlay>>) -> Self {
        Self { overlays: Overlays { view, ..self.overlays }.surveyed(), ..self }
    }

    pub(crate) fn view(&self) -> Option<&'a Arc<Overlay>> {
        self.overlays.view
    }

    pub(crate) fn overlays(&self) -> impl Iterator<Item = Laid<&'a Arc<Overlay>>> + use<'a> {
        self.overlays.iter()
    }

    /// Whether any tile may count as other than the board has it.
    #[inline(always)]
    pub(crate) fn has_covers(&self) -> bool {
        self.overlays.has_covers
    }

    /// The cost layers that close any of the tiles under an agent on `cell`.
    pub(crate) fn layers_closing(&self, cell: Cell) -> impl Iterator<Item = CostLayer> {
        self.overlays().filter_map(move |laid| {
            let Origin::Layer(layer) = laid.origin else { return None };
            self.footprint(cell).any(|tile| laid.overlay.at(tile) == CLOSED).then_some(layer)
        })
    }

    pub(crate) fn stamp(&self) -> Stamp {
        let keep = |Laid { overlay, weight, origin }| Laid {
            overlay: Arc::clone(overlay),
            weight,
            origin,
        };
        Stamp { board: self.board.revision(), overlays: self.overlays().map(keep).collect() }
    }

    #[inline]
    pub(crate) fn is_as_at(&self, stamp: &Stamp) -> bool {
        let now = self.overlays().map(|laid| Arc::as_ptr(laid.overlay));
        let then = stamp.overlays.iter().map(|laid| Arc::as_ptr(&laid.overlay));
        self.board.revision() == stamp.board && now.eq(then)
    }

    /// Adds the tiles at which it has changed since `stamp` to `tiles`. Returns `false` if any may have.
    pub(crate) fn changes_since(&self, stamp: &Stamp, tiles: &mut Vec<Cell>) -> bool {
        let Some(edits) = self.board.journal().since(stamp.board) else { return false };
        tiles.extend(edits);
        self.overlay_changes_since(stamp, tiles)
    }

    /// The same, for its overlays alone.
    pub(crate) fn overlay_changes_since(&self, stamp: &Stamp, tiles: &mut Vec<Cell>) -> bool {
        let blank = Overlay::default();
        let mut is_known = true;
        for now in self.overlays() {
            let then = stamp.overlays.iter().find(|then| then.origin == now.origin);
            if then.is_none_or(|then| !Arc::ptr_eq(&then.overlay, now.overlay)) {
                is_known &=
                    now.overlay.differences(then.map_or(&blank, |then| &then.overlay), tiles);
            }
        }
        for then in &stamp.overlays {
            if self.overlays().all(|now| now.origin != then.origin) {
                is_known &= then.overlay.differences(&blank, tiles);
            }
        }
        is_known
    }
}
