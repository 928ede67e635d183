//! What one field takes from others: a threat to flee, and a danger to keep away from.

use std::sync::Arc;

use super::{
    Field,
    crowding::Crowding,
    distance::{STRAIGHT, Units},
    explorer::Explorer,
    ground::overlays::HIGHEST_TOLL,
    store::Distances,
};
use crate::board::{
    Board, Revision,
    grid::Cell,
    overlay::{Mark, Overlay},
};

/// The other fields that a field is derived from, for [`Field::update_with`].
///
/// In an `App`, the components `Flee` and `KeepAway` do this.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::{field::Influences, prelude::*};
/// let board = Board::new(9, 1);
/// let mut wolf = Field::default();
/// wolf.set_goals([IVec2::new(2, 0)]);
/// wolf.update(&board);
///
/// let mut sheep = Field::default();
/// sheep.update_with(&board, Influences::default().fleeing(&wolf, -1.2));
/// assert_eq!(sheep.next_step(&board, IVec2::new(4, 0)), Some(IVec2::new(5, 0)));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Influences<'a> {
    pub(super) threat: Option<Threat<'a>>,
    danger: Option<Danger<'a>>,
    crowds: Option<(&'a Crowding, u8)>,
}

impl<'a> Influences<'a> {
    /// Starts every tile at its distance in `threat` times `factor`, and relaxes again.
    ///
    /// The factor counts as negative whatever its sign, to three decimals. Beyond −1, a far exit
    /// becomes worth running past the threat for; −1.2 is usual. A tile that `threat` does not
    /// reach counts as being at its greatest distance. Give `threat` a short one, and this field too
    /// costs time and memory only for the tiles near its goals.
    #[must_use]
    pub fn fleeing(self, threat: &'a Field, factor: f32) -> Self {
        const STRONGEST: f32 = 1000.0;
        let thousandths = (factor.abs().clamp(0.0, STRONGEST) * 1000.0).round() as Units;
        Self { threat: Some(Threat { field: threat, thousandths }), ..self }
    }

    /// Makes a tile cost `cost` more to enter where its distance in `danger` is 0, falling evenly
    /// to nothing at a distance of `radius` tiles.
    #[must_use]
    pub fn keeping_away(self, danger: &'a Field, radius: u32, cost: u8) -> Self {
        Self { danger: Some(Danger { field: danger, radius, cost }), ..self }
    }

    pub(crate) fn avoiding(self, crowding: &'a Crowding, cost: u8) -> Self {
        Self { crowds: Some((crowding, cost)), ..self }
    }

    /// The same with no threat, which leaves what is paid on the way.
    pub(crate) fn tolls_alone(self) -> Self {
        Self { threat: None, ..self }
    }

    pub(crate) fn toll_key(self) -> TollKey {
        let danger = self.danger.map(|it| (it.field.revision(), it.radius, it.cost));
        TollKey { danger, crowds: self.crowds.map(|(crowding, cost)| (crowding.key(), cost)) }
    }

    /// The tolls of `all` together. `None` if there are none.
    pub(crate) fn tolls(all: &[Self], board: &Board) -> Option<Arc<Overlay>> {
        let mut tolls = Overlay::default();
        let mut add = |cell, toll: Units| {
            tolls.set(cell, (Units::from(tolls.at(cell)) + toll).min(HIGHEST_TOLL) as Mark);
        };
        for influences in all {
            if let Some(danger) = influences.danger {
                danger.each_toll(board, &mut add);
            }
            let crowds = influences.crowds.into_iter();
            for (tile, toll) in crowds.flat_map(|(crowding, cost)| crowding.tolls(cost)) {
                board.grid().cell(tile).into_iter().for_each(|cell| add(cell, toll));
            }
        }
        tolls.has_tolls().then(|| Arc::new(tolls))
    }
}

/// Equal for two influences that give the same tolls.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct TollKey {
    danger: Option<(Revision, u32, u8)>,
    crowds: Option<(u64, u8)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Threat<'a> {
    pub(super) field: &'a Field,
    pub(super) thousandths: Units,
}

/// Equal for two threats that give the same seeds on the same ground.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ThreatKey(pub(super) Revision, Units);

impl Threat<'_> {
    pub(super) fn key(self) -> ThreatKey {
        ThreatKey(self.field.revision(), self.thousandths)
    }
}

#[derive(Clone, Copy, Debug)]
struct Danger<'a> {
    field: &'a Field,
    radius: u32,
    cost: u8,
}

impl Danger<'_> {
    /// Walks out from the danger's goals, so that it takes time for the cells near them alone.
    fn each_toll(self, board: &Board, add: &mut dyn FnMut(Cell, Units)) {
        let Some(danger) = self.field.guide(board) else { return };
        let radius = Units::from(self.radius) * STRAIGHT;
        let depth = |cell| (radius - danger.distances.get(cell)).min(radius);

        Explorer::with(board.grid(), |explorer| {
            let reach = |explorer: &mut Explorer, cell| {
                if depth(cell) > 0 {
                    explorer.start(cell, 0);
                }
            };
            if self.field.state.is_flight() {
                board.grid().cells().for_each(|cell| reach(explorer, cell));
            } else {
                danger.goals.seeds(&danger.ground, &mut |cell, _| reach(explorer, cell));
            }

            while let Some(here) = explorer.next() {
                add(here.cell, Units::from(self.cost) * STRAIGHT * depth(here.cell) / radius);
                danger.ground.steps_into(here.cell, |step| reach(explorer, step.cell));
            }
        });
    }
}
