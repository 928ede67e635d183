//! What one field takes from others: a threat to flee, and a danger to keep away from.

use super::{
    Field,
    distance::{FAR, STRAIGHT, Units},
    flood::Seed,
    ground::{Ground, Tolls},
    store::Distances,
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
    pub(super) flight: Option<Flight<'a>>,
    pub(super) danger: Option<Danger<'a>>,
}

impl<'a> Influences<'a> {
    /// Starts every tile at its distance in `threat` times `factor`, and relaxes again.
    ///
    /// The factor counts as negative whatever its sign, to three decimals. Beyond −1, a far exit
    /// becomes worth running past the threat for; −1.2 is usual. A tile that `threat` does not
    /// reach counts as being at its greatest distance.
    #[must_use]
    pub fn fleeing(self, threat: &'a Field, factor: f32) -> Self {
        const STRONGEST: f32 = 1000.0;
        let thousandths = (factor.abs().clamp(0.0, STRONGEST) * 1000.0).round() as Units;
        Self { flight: Some(Flight { threat, thousandths }), ..self }
    }

    /// Makes a tile cost `cost` more to enter where its distance in `danger` is 0, falling evenly
    /// to nothing at a distance of `radius` tiles.
    #[must_use]
    pub fn keeping_away(self, danger: &'a Field, radius: u32, cost: u8) -> Self {
        Self { danger: Some(Danger { field: danger, radius, cost }), ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Flight<'a> {
    threat: &'a Field,
    thousandths: Units,
}

/// Equal for two flights that give the same seeds on the same ground.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct FlightKey(Revision, Units);

impl Flight<'_> {
    pub(super) fn key(self) -> FlightKey {
        FlightKey(self.threat.revision(), self.thousandths)
    }

    pub(super) fn seeds(self, ground: &Ground) -> Vec<Seed> {
        let Some(threat) = self.threat.guide(ground.board) else { return Vec::new() };
        let reached = ground.grid.cells().map(|cell| threat.distances.get(cell));
        let Some(farthest) = reached.filter(|&distance| distance < FAR).max() else {
            return Vec::new();
        };
        let greatest = self.threat.max_distance.map_or(farthest, |_| self.threat.limit());
        let seed = |cell| {
            let distance = threat.distances.get(cell).min(greatest);
            let scaled = i128::from(distance) * i128::from(self.thousandths) / 1000;
            Seed { cell, distance: -scaled.clamp((-FAR / 4).into(), (FAR / 4).into()) as Units }
        };
        ground.grid.cells().filter(|&cell| ground.is_passable(cell)).map(seed).collect()
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Danger<'a> {
    field: &'a Field,
    radius: u32,
    cost: u8,
}

/// Equal for two dangers that give the same tolls.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct DangerKey(Revision, u32, u8);

impl Danger<'_> {
    pub(super) fn key(self) -> DangerKey {
        DangerKey(self.field.revision(), self.radius, self.cost)
    }

    /// Walks out from the danger's goals, so that it takes time for the cells near them alone.
    pub(super) fn tolls(self, board: &Board) -> Tolls {
        let mut tolls = Tolls::new();
        let Some(danger) = self.field.guide(board).filter(|_| self.radius > 0) else {
            return tolls;
        };
        let radius = Units::from(self.radius) * STRAIGHT;
        let mut visit = |cell: Cell, unexplored: &mut Vec<Cell>| {
            let depth = (radius - danger.distances.get(cell)).min(radius);
            if depth > 0 && !tolls.contains_key(&cell) {
                tolls.insert(cell, (Units::from(self.cost) * STRAIGHT * depth / radius) as u32);
                unexplored.push(cell);
            }
        };
        let mut unexplored = Vec::new();
        if self.field.state.is_flight() {
            board.grid().cells().for_each(|cell| visit(cell, &mut unexplored));
        } else {
            danger.goals.seeds(&danger.ground, |cell, _| visit(cell, &mut unexplored));
        }
        while let Some(cell) = unexplored.pop() {
            danger.ground.steps_into(cell, |step| visit(step.cell, &mut unexplored));
        }
        tolls
    }
}
