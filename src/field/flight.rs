//! The distances that a flee field starts its cells at.

use super::{
    distance::{FAR, Units},
    ground::Ground,
    guide::FieldGuide,
    state::UNLIMITED,
    store::{BLOCKED, Code, Distances, DistancesMut, Store, UNREACHED},
};
use crate::board::grid::Cell;

#[derive(Clone, Copy)]
pub(super) struct Flight<'a> {
    threat: &'a Store,
    pub(super) scale: Scale,
}

/// How a distance from the threat becomes a seed.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scale {
    thousandths: Units,
    /// What a cell that the threat does not reach counts as.
    greatest: Units,
}

impl Scale {
    #[inline(always)]
    fn seed(self, distance: Units) -> Units {
        -(distance.min(self.greatest).saturating_mul(self.thousandths) / 1000)
    }

    /// `None` if the threat reaches nothing, so that there is nothing to flee.
    pub(super) fn new(threat: &FieldGuide, thousandths: Units) -> Option<Self> {
        let farthest = || match threat.distances {
            Store::Narrow { top, cells } => {
                let lowest = cells.iter().map(|code| code.wrapping_sub(BLOCKED + 1)).min()?;
                Some(top.decode(lowest.wrapping_add(BLOCKED + 1))).filter(|&it| it < FAR)
            }
            _ => threat
                .ground
                .grid
                .cells()
                .map(|cell| threat.distance(cell))
                .filter(|&it| it < FAR)
                .max(),
        };
        let mut reaches_any = threat.is_flight && farthest().is_some();
        threat
            .goals
            .seeds(&threat.ground, &mut |_, distance| reaches_any |= distance <= threat.limit);
        let greatest = || if threat.limit == UNLIMITED { farthest() } else { Some(threat.limit) };
        Some(Self { thousandths, greatest: reaches_any.then(greatest)?? })
    }

    pub(super) fn of(self, threat: &Store) -> Flight<'_> {
        Flight { threat, scale: self }
    }
}

impl<'a> Flight<'a> {
    #[inline]
    pub(super) fn seed(self, cell: Cell) -> Units {
        self.scale.seed(self.threat.get(cell))
    }

    /// The seed of the safest cells.
    pub(super) fn lowest(self) -> Units {
        self.scale.seed(FAR)
    }

    /// Cells that include all whose seed is above the lowest, if they are few.
    pub(super) fn near_threat(self) -> Option<impl Iterator<Item = Cell> + use<'a>> {
        let Store::Paged(paged) = self.threat else { return None };
        paged.background.is_none().then(|| paged.cells())
    }

    /// Writes the seed of every passable cell, if it is at most `limit`, to the empty `store`.
    pub(super) fn write_all(self, ground: &Ground, limit: Units, store: &mut Store) {
        if let (Store::Narrow { top: threat_top, cells: threat }, Some(codes), Some(costs)) =
            (self.threat, store.codes(), ground.costs_by_cell())
        {
            let mut fits = true;
            for ((code, &threat), &terrain) in
                codes.cells.iter_mut().zip(threat).zip(ground.board.cells())
            {
                let seed = self.scale.seed(threat_top.decode(threat));
                let (wanted, raw) =
                    ((costs[usize::from(terrain)] != 0) & (seed <= limit), codes.top.0 - seed);
                fits &= raw > Units::from(BLOCKED);
                *code = std::hint::select_unpredictable(wanted, raw as Code, UNREACHED);
            }
            if fits {
                return;
            }
        }
        for cell in ground.grid.cells().filter(|&cell| ground.is_passable(cell)) {
            store.set(cell, Some(self.seed(cell)).filter(|&seed| seed <= limit).unwrap_or(FAR));
        }
    }
}
