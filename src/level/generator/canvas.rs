use bevy::prelude::*;

use crate::board::BoardShape;

/// How many columns and rows an unbroken wall or corridor takes. Diamonds in one line only touch.
pub(super) fn thickness(shape: BoardShape) -> IVec2 {
    match shape {
        BoardShape::Diamonds(_) => shape.upright(ivec2(1, 2)),
        _ => IVec2::ONE,
    }
}

/// Solid rock to dig in. Its outer wall cannot be opened.
#[derive(Clone)]
pub(super) struct Canvas {
    size: IVec2,
    shape: BoardShape,
    /// The bottom left tile inside the outer wall.
    first: IVec2,
    open: Vec<bool>,
}

impl Canvas {
    pub(super) fn solid(size: IVec2, shape: BoardShape) -> Self {
        let open = vec![false; size.element_product() as usize];
        Self { size, shape, first: thickness(shape), open }
    }

    pub(super) fn size(&self) -> IVec2 {
        self.size
    }

    pub(super) fn shape(&self) -> BoardShape {
        self.shape
    }

    pub(super) fn sides(&self) -> std::ops::Range<usize> {
        0..self.shape.side_count()
    }

    /// The neighbour of `tile` past `side`, which is counted on round the tile.
    pub(super) fn past(&self, tile: IVec2, side: usize) -> IVec2 {
        tile + self.shape.step(tile, side % self.shape.side_count())
    }

    /// Whether `tile` is inside the outer wall.
    pub(super) fn is_inner(&self, tile: IVec2) -> bool {
        tile.cmpge(self.first).all() && tile.cmplt(self.size - self.first).all()
    }

    pub(super) fn inner_tiles(&self) -> impl Iterator<Item = IVec2> + use<> {
        rectangle(self.first, self.size - self.first - 1)
    }

    /// Another canvas, on which a tile is open if the one here that `source` gives for it is.
    pub(super) fn mapped(
        &self,
        size: IVec2,
        shape: BoardShape,
        source: impl Fn(IVec2) -> IVec2,
    ) -> Self {
        let mut canvas = Self::solid(size, shape);
        for tile in canvas.inner_tiles() {
            canvas.set(tile, self.is_open(source(tile)));
        }
        canvas
    }

    pub(super) fn is_open(&self, tile: IVec2) -> bool {
        self.is_inner(tile) && self.open[self.index(tile)]
    }

    pub(super) fn set(&mut self, tile: IVec2, open: bool) {
        if self.is_inner(tile) {
            let index = self.index(tile);
            self.open[index] = open;
        }
    }

    /// Opens the rectangle that has these opposite corners.
    pub(super) fn open_between(&mut self, corner: IVec2, opposite: IVec2) {
        rectangle(corner.min(opposite), corner.max(opposite)).for_each(|tile| self.set(tile, true));
    }

    pub(super) fn index(&self, tile: IVec2) -> usize {
        (tile.y * self.size.x + tile.x) as usize
    }
}

/// The tiles from `low` to `high`, both included.
pub(super) fn rectangle(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
}
