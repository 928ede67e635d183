//! What one field takes from others: a threat to flee, and a danger to keep away from.

use bevy::platform::collections::HashMap;

use super::{
    Field,
    crowding::Crowding,
    distance::{STRAIGHT, Units},
    store::Distances,
    tolls::Tolls,
};
use crate::board::{Board, Revision, grid::Cell};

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

    pub(super) fn toll_key(self) -> TollKey {
        let danger = self.danger.map(|it| (it.field.revision(), it.radius, it.cost));
        TollKey { danger, crowds: self.crowds.map(|(crowding, cost)| (crowding.key(), cost)) }
    }

    pub(super) fn tolls(self, board: &Board) -> Tolls {
        /// The queue of a flood has room for no more.
        const HIGHEST: Units = u8::MAX as Units * STRAIGHT;
        let mut tolls = self.danger.map(|danger| danger.tolls(board)).unwrap_or_default();
        for (tile, extra) in
            self.crowds.into_iter().flat_map(|(crowding, cost)| crowding.tolls(cost))
        {
            if let Some(cell) = board.grid().cell(tile) {
                let toll = tolls.entry(cell).or_default();
                *toll = (Units::from(*toll) + extra).min(HIGHEST) as u16;
            }
        }
        Tolls::new(board.grid(), tolls)
    }
}

/// Equal for two influences that give the same tolls.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct TollKey {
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
    fn tolls(self, board: &Board) -> HashMap<Cell, u16> {
        let mut tolls = HashMap::new();
        let Some(danger) = self.field.guide(board).filter(|_| self.radius > 0) else {
            return tolls;
        };
        let radius = Units::from(self.radius) * STRAIGHT;
        let mut visit = |cell: Cell, unexplored: &mut Vec<Cell>| {
            let depth = (radius - danger.distances.get(cell)).min(radius);
            if depth > 0 && !tolls.contains_key(&cell) {
                tolls.insert(cell, (Units::from(self.cost) * STRAIGHT * depth / radius) as u16);
                unexplored.push(cell);
            }
        };
        let mut unexplored = Vec::new();
        if self.field.state.is_flight() {
            board.grid().cells().for_each(|cell| visit(cell, &mut unexplored));
        } else {
            danger.goals.seeds(&danger.ground, &mut |cell, _| visit(cell, &mut unexplored));
        }
        while let Some(cell) = unexplored.pop() {
            danger.ground.steps_into(cell, |step| visit(step.cell, &mut unexplored));
        }
        tolls
    }
}
