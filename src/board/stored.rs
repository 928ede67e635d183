//! A board as serde sees it, for saved games: base terrain by id, links, fences and cost layers.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Board, BoardError, BoardShape, CostLayer, Fence, Link, Terrain, Toll, overlay::Overlay,
};

#[derive(Serialize, Deserialize)]
pub(super) struct StoredBoard {
    origin: [i32; 2],
    /// Kept apart from the rows, since a board may have none.
    width: u32,
    /// From the top, and from the top storey.
    rows: Vec<Vec<u8>>,
    links: Vec<StoredLink>,
    #[serde(default)]
    shape: BoardShape,
    #[serde(default)]
    fences: Vec<StoredFence>,
    #[serde(default)]
    rough_costs: Vec<(Terrain, u8)>,
    #[serde(default)]
    cost_layers: Vec<StoredLayer>,
    /// How many are above the one that has the origin.
    #[serde(default)]
    upper_storeys: u8,
    #[serde(default)]
    first_middle: Option<[i32; 2]>,
}

#[derive(Serialize, Deserialize)]
struct StoredLayer {
    id: CostLayer,
    /// What is on the tiles of no run.
    elsewhere: Toll,
    runs: Vec<StoredRun>,
}

/// Tiles of one toll, from the first to the right.
#[derive(Serialize, Deserialize)]
struct StoredRun {
    first: [i32; 2],
    length: u32,
    toll: Toll,
}

impl StoredLayer {
    fn of(board: &Board, id: CostLayer, overlay: &Overlay) -> Self {
        let cells = overlay.marked_cells();
        let runs =
            cells.chunk_by(|&one, &next| next == one + 1 && overlay.at(one) == overlay.at(next));
        let runs = runs.map(|run| StoredRun {
            first: board.grid.tile(run[0]).into(),
            length: run.len() as u32,
            toll: Toll::from_mark(overlay.at(run[0])),
        });
        Self { id, elsewhere: Toll::from_mark(overlay.background()), runs: runs.collect() }
    }

    fn write_to(self, board: &mut Board) {
        board.fill_layer(self.id, self.elsewhere);
        for run in self.runs {
            let min = IVec2::from(run.first);
            let max = min.saturating_add_unsigned(UVec2::X * run.length.saturating_sub(1));
            board.set_tolls(self.id, IRect { min, max }, run.toll);
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredFence {
    from: [i32; 2],
    to: [i32; 2],
    terrain: u8,
    two_way: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredLink {
    from: [i32; 2],
    to: [i32; 2],
    cost: u8,
    two_way: bool,
}

impl From<Board> for StoredBoard {
    fn from(board: Board) -> Self {
        let board = board.uncovered();
        let links = board.links().map(|link| StoredLink {
            from: link.start().into(),
            to: link.end().into(),
            cost: link.cost(),
            two_way: link.is_two_way(),
        });
        let fences = board.fences().map(|fence| StoredFence {
            from: fence.start().into(),
            to: fence.end().into(),
            terrain: fence.terrain().id(),
            two_way: fence.is_two_way(),
        });
        let layers = board.layers.saved().map(|(id, overlay)| StoredLayer::of(&board, id, overlay));
        Self {
            origin: board.grid.origin().into(),
            width: board.width(),
            rows: board.grid.rows().rev().map(|row| board.cells[row].to_vec()).collect(),
            links: links.collect(),
            shape: board.shape(),
            fences: fences.collect(),
            rough_costs: board.rough_costs().into(),
            cost_layers: layers.collect(),
            upper_storeys: board.storeys().len() as u8 - 1,
            first_middle: board.first_middle.map(Into::into),
        }
    }
}

impl TryFrom<StoredBoard> for Board {
    type Error = BoardError;

    fn try_from(stored: StoredBoard) -> Result<Self, BoardError> {
        let storeys = usize::from(stored.upper_storeys) + 1;
        let height = u32::try_from(stored.rows.len().div_ceil(storeys)).unwrap_or(u32::MAX);
        let mut board =
            Self::blank(stored.origin.into(), uvec2(stored.width, height), storeys, stored.shape)?;
        board.write_rows(|row| {
            stored.rows.get(row).map_or(&[][..], Vec::as_slice).iter().map(|&id| Terrain::new(id))
        })?;
        board.first_middle = stored.first_middle.map(Into::into);
        board.set_rough_costs(stored.rough_costs);
        stored.cost_layers.into_iter().for_each(|layer| layer.write_to(&mut board));
        for StoredFence { from, to, terrain, two_way } in stored.fences {
            let fence = Fence::closing(from.into(), to.into()).with_two_way(two_way);
            board.add_fence(fence.with_terrain(Terrain::new(terrain)))?;
        }
        for link in stored.links {
            let joined = Link::one_way(link.from.into(), link.to.into());
            board.add_link(joined.with_two_way(link.two_way).with_cost(link.cost))?;
        }
        Ok(board)
    }
}
