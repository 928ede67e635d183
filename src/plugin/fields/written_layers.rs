//! The cost layers that [`KeepAway`](super::KeepAway) and [`AvoidCrowds`](super::AvoidCrowds) write.

use std::{collections::BTreeMap, sync::Arc};

use crate::{
    board::{Board, CostLayer, Revision, overlay::Overlay},
    field::{Influences, influence::TollKey},
};

#[derive(Default)]
pub(super) struct WrittenLayers(BTreeMap<CostLayer, Written>);

struct Written {
    board: Revision,
    keys: Vec<TollKey>,
    overlay: Option<Arc<Overlay>>,
}

impl WrittenLayers {
    /// Makes `layer` the sum of `influences`, unless it still is.
    pub(super) fn write(&mut self, board: &mut Board, layer: CostLayer, influences: &[Influences]) {
        let keys: Vec<_> = influences.iter().map(|influences| influences.toll_key()).collect();
        let on_board = board.layer_table().get(layer).map(Arc::as_ptr);
        let is_current = self.0.get(&layer).is_some_and(|written| {
            written.keys == keys
                && written.board.shares_history(board.revision())
                && written.overlay.as_ref().map(Arc::as_ptr) == on_board
        });
        if is_current {
            return;
        }

        let overlay = Influences::tolls(influences, board);
        board.derive_layer(layer, overlay.clone());
        self.0.insert(layer, Written { board: board.revision(), keys, overlay });
    }

    /// Empties those that are written no longer.
    pub(super) fn keep_only(&mut self, board: &mut Board, is_written: impl Fn(CostLayer) -> bool) {
        self.0.retain(|&layer, _| is_written(layer));
        let left_over: Vec<_> =
            board.layer_table().derived().filter(|&layer| !is_written(layer)).collect();
        left_over.into_iter().for_each(|layer| board.derive_layer(layer, None));
    }
}
