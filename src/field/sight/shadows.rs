//! Shadowcasting in whole numbers, for tiles of every shape and for fences.
//!
//! The view is cut into sectors, in each of which tiles lie in rows, and light goes only to a later row
//! or further along one. A beam is the slopes that are still lit. It goes from row to row, and each side
//! that blocks it splits it.
//!
//! In a sector, a tile is so many rows deep, and so many half tiles along its row.

use bevy::prelude::*;

use super::LineOfSight;
use crate::{
    board::{
        Board, BoardShape, Terrain,
        fence::Fences,
        grid::{self, Cell, Grid},
        overlay::{CLOSED, COVER, Overlay},
    },
    field::ground::Ground,
};

/// What there is to see.
#[derive(Clone, Copy)]
pub(in crate::field) struct Scene<'a> {
    pub(super) board: &'a Board,
    view: Option<&'a Overlay>,
    fences: Option<&'a Fences>,
}

impl<'a> Scene<'a> {
    pub(super) fn of(board: &'a Board) -> Self {
        Self {
            board,
            view: None,
            fences: Some(board.fence_table()).filter(|fences| !fences.is_empty()),
        }
    }

    pub(in crate::field) fn on(ground: &Ground<'a>) -> Self {
        Self {
            board: ground.board,
            view: ground.view().map(|view| &**view),
            fences: ground.fences(),
        }
    }

    /// A tile that a cost layer closes still has its own.
    #[inline(always)]
    pub(in crate::field) fn terrain(&self, cell: Cell) -> Terrain {
        Terrain::new(match self.view.map(|view| view.at(cell)) {
            Some(cover @ COVER..) if cover != CLOSED => cover as u8,
            _ => self.board.cells()[cell as usize],
        })
    }
}

/// The direction of a point: half tiles along, over sixths of a row deep.
#[derive(Clone, Copy)]
struct Slope {
    along: i64,
    deep: i64,
}

impl Slope {
    #[inline(always)]
    fn is_below(self, other: Self) -> bool {
        self.along * other.deep < other.along * self.deep
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        if self.is_below(other) { other } else { self }
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        if other.is_below(self) { other } else { self }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Beam {
    low: Slope,
    high: Slope,
    row: i32,
    /// No tile of the row before this one is in it.
    first: i32,
}

/// How the tiles of a shape lie in a sector.
struct Form {
    /// The corners of the sides that face the viewer, by rising slope, from the tile's middle.
    corners: &'static [[i32; 2]],
    /// For each of those sides, how many steps of [`Sector::outward`] and of [`Sector::along`] lead to the
    /// tile before it.
    before: &'static [[i32; 2]],
    /// How many half tiles longer each row is than the last.
    widening: i32,
    /// The square of the distance between rows, in half tiles.
    row_gap_squared: i64,
}

impl Form {
    #[inline(always)]
    fn in_next_row(&self, beam: Beam) -> Beam {
        let first = (beam.first - self.widening % 2).abs();
        Beam { row: beam.row + 1, first, ..beam }
    }
}

const SQUARES: Form = Form {
    corners: &[[-1, 3], [-1, -3], [1, -3]],
    before: &[[0, -1], [-1, 1]],
    widening: 2,
    row_gap_squared: 4,
};
const HEXAGONS: Form = Form {
    corners: &[[-1, 2], [-1, -2], [0, -4], [1, -2]],
    before: &[[0, -1], [-1, 0], [-1, 1]],
    widening: 1,
    row_gap_squared: 3,
};

/// Both are as in [`BoardShape::half_steps`].
#[derive(Clone, Copy)]
struct Sector {
    /// From the last tile of a row to that of the next.
    outward: IVec2,
    /// From a tile to the next in its row.
    along: IVec2,
}

#[inline(always)]
fn slope(row: i32, along: i32, [more_along, deeper]: [i32; 2]) -> Slope {
    Slope { along: (along + more_along).into(), deep: (6 * row + deeper).into() }
}

pub(super) struct Caster<'a> {
    sight: &'a LineOfSight<'a>,
    scene: Scene<'a>,
    grid: Grid,
    form: &'static Form,
    from: IVec2,
    /// The same, in half steps from the middle of an unshifted tile (0, 0).
    origin: IVec2,
}

impl<'a> Caster<'a> {
    pub(super) fn new(sight: &'a LineOfSight<'a>, scene: Scene<'a>, from: IVec2) -> Self {
        let grid = scene.board.grid();
        let shape = grid.shape();
        let form = if matches!(shape, BoardShape::Hexagons(_)) { &HEXAGONS } else { &SQUARES };
        let shift = shape.stagger().is_some_and(|stagger| stagger.is_shifted(from));
        let origin = shape.upright(from) * ivec2(2, 1) + IVec2::X * i32::from(shift);
        Self { sight, scene, grid, form, from, origin }
    }

    fn sectors(&self) -> impl Iterator<Item = Sector> + use<> {
        let shape = self.grid.shape();
        let pairs = (0..shape.side_count()).flat_map(move |side| {
            [1, -1].map(|turns| [side, shape.turned(side, turns)].map(|side| shape.sides()[side]))
        });
        pairs.map(move |[side, next]| match shape {
            BoardShape::Hexagons(_) => Sector { outward: side, along: side - next },
            _ => Sector { outward: side + next, along: next },
        })
    }

    fn whole_sector(&self) -> Beam {
        let high = slope(1, self.form.widening, [0, 0]);
        Beam { low: slope(1, 0, [0, 0]), high, row: 1, first: self.form.widening % 2 }
    }

    /// Tells `see` of the tiles in sight, some more than once.
    pub(super) fn light(&self, radius: f32, beams: &mut Vec<Beam>, mut see: impl FnMut(IVec2)) {
        let across_board = 2.0 * f64::from(self.grid.size().element_sum());
        let half_tiles = 2.0 * (f64::from(radius).min(across_board) + 1e-6);
        let reach = (half_tiles * half_tiles) as i64;
        let is_bare = self.grid.shape() == BoardShape::Squares
            && self.scene.fences.is_none()
            && self.scene.view.is_none()
            && self.sight.tests.is_empty()
            && self.sight.is_opaque(Terrain::VOID);
        for sector in self.sectors() {
            beams.push(self.whole_sector());
            if is_bare {
                self.cast::<true>(sector, reach, beams, &mut see);
            } else {
                self.cast::<false>(sector, reach, beams, &mut see);
            }
        }
    }

    pub(super) fn sees(&self, tile: IVec2) -> bool {
        let form = self.form;
        let offset =
            IVec2::from(self.grid.shape().half_steps(self.from, tile).map(|part| part as i32));
        let mut beams = Vec::new();
        let mut is_seen = false;

        for sector in self.sectors() {
            let area = sector.outward.perp_dot(sector.along);
            let row = offset.perp_dot(sector.along) / area;
            let from_last = offset.perp_dot(sector.outward) / area;
            let along = form.widening * row - 2 * from_last;
            if is_seen || from_last < 0 || along < 0 {
                continue;
            }

            let whole = self.whole_sector();
            let low = whole.low.max(slope(row, along, form.corners[0]));
            let high = whole.high.min(slope(row, along, form.corners[form.corners.len() - 1]));
            beams.push(Beam { low, high, ..whole });
            self.cast::<false>(sector, self.squared_gap(row, along), &mut beams, &mut |seen| {
                is_seen |= seen == tile
            });
        }
        is_seen
    }

    #[inline(always)]
    fn squared_gap(&self, row: i32, along: i32) -> i64 {
        i64::from(along).pow(2) + self.form.row_gap_squared * i64::from(row).pow(2)
    }

    #[inline(always)]
    fn tile(&self, place: IVec2) -> IVec2 {
        self.grid.shape().upright(place.with_x(place.x >> 1))
    }

    /// Follows `beams` until they end, or the square of their length in half tiles passes `reach`.
    ///
    /// A scene that `IS_BARE` is of squares, and has nothing that blocks but its own terrain and its rim.
    fn cast<const IS_BARE: bool>(
        &self,
        sector: Sector,
        reach: i64,
        beams: &mut Vec<Beam>,
        see: &mut impl FnMut(IVec2),
    ) {
        let form = if IS_BARE { &SQUARES } else { self.form };
        let next_tile = self.tile(sector.along);
        let next_cell = self.grid.offset(next_tile);
        let [lowest, highest] = [form.corners[0], form.corners[form.corners.len() - 1]];
        let cells = self.scene.board.cells();
        let terrain = |cell| {
            if IS_BARE { Terrain::new(cells[cell as usize]) } else { self.scene.terrain(cell) }
        };

        let mut going_on = None;
        while let Some(mut beam) = going_on.take().or_else(|| beams.pop()) {
            let row = beam.row;
            while !beam.low.is_below(slope(row, beam.first, highest)) {
                beam.first += 2;
            }
            let room = reach - form.row_gap_squared * i64::from(row).pow(2);
            if i64::from(beam.first).pow(2) > room {
                continue;
            }

            let mut along = beam.first;
            let last = form.widening * row;
            let mut place = self.origin + row * sector.outward - (last - along) / 2 * sector.along;
            let mut touches_corner = false;
            while along <= last && i64::from(along).pow(2) <= room {
                let is_lit =
                    beam.low.is_below(beam.high) && slope(row, along, lowest).is_below(beam.high);
                if !is_lit && !touches_corner {
                    break;
                }

                let mut tile = if IS_BARE { place.with_x(place.x >> 1) } else { self.tile(place) };
                let cell = self.grid.cell(tile);
                let is_opaque = self.sight.is_opaque(cell.map_or(Terrain::VOID, terrain));
                let blocks =
                    is_opaque || !IS_BARE && self.sight.tests.iter().any(|test| test(tile));
                let is_fenced = !IS_BARE
                    && self
                        .scene
                        .fences
                        .zip(cell)
                        .is_some_and(|(fences, cell)| fences.is_near(cell));

                let is_seen = if blocks || is_fenced || !is_lit {
                    let blocker = Blocker { place, along, is_opaque, blocks, is_fenced };
                    let in_corner = touches_corner && is_opaque;
                    let lit = self.shade(form, sector, &mut beam, blocker, beams);
                    touches_corner = lit.touches_corner;
                    lit.is_seen || in_corner
                } else {
                    touches_corner = false;
                    let middle = slope(row, along, [0, 0]);
                    !middle.is_below(beam.low) && !beam.high.is_below(middle)
                };
                if is_seen && cell.is_some() {
                    see(tile);
                }
                along += 2;
                place += sector.along;

                // The open tiles that follow a lit one need only be within the beam.
                let Some(mut cell) = cell.filter(|_| IS_BARE && is_seen && is_lit && !blocks)
                else {
                    continue;
                };
                while along <= last
                    && i64::from(along).pow(2) <= room
                    && !beam.high.is_below(slope(row, along, [0, 0]))
                    && !self.sight.is_opaque(terrain(cell.wrapping_add(next_cell)))
                {
                    cell = cell.wrapping_add(next_cell);
                    tile += next_tile;
                    see(tile);
                    along += 2;
                    place += sector.along;
                }
            }

            going_on = beam.low.is_below(beam.high).then(|| form.in_next_row(beam));
        }
    }

    /// Takes the shadows of `blocker` out of `beam`. The light below a shadow goes on as one of `beams`.
    #[inline(always)]
    fn shade(
        &self,
        form: &Form,
        sector: Sector,
        beam: &mut Beam,
        blocker: Blocker,
        beams: &mut Vec<Beam>,
    ) -> Lit {
        let Blocker { place, along, is_opaque, blocks, is_fenced } = blocker;
        let middle = slope(beam.row, along, [0, 0]);
        let mut lit = Lit::default();

        for (&[first, second], &[rows, tiles]) in form.corners.array_windows().zip(form.before) {
            let end = slope(beam.row, along, second);
            let low = beam.low.max(slope(beam.row, along, first));
            let high = beam.high.min(end);
            lit.touches_corner = false;
            if !low.is_below(high) {
                continue;
            }

            let before = place + rows * sector.outward + tiles * sector.along;
            let is_closed = is_fenced && self.is_fence_between(self.tile(before), self.tile(place));
            if !is_closed {
                lit.is_seen |= is_opaque || !middle.is_below(low) && !high.is_below(middle);
                lit.touches_corner = is_opaque && !high.is_below(end) && form.widening == 2;
            }
            if is_closed || blocks {
                if beam.low.is_below(low) {
                    beams.push(form.in_next_row(Beam { high: low, ..*beam }));
                }
                beam.low = high;
                beam.first = along;
            }
        }
        lit
    }

    fn is_fence_between(&self, one: IVec2, other: IVec2) -> bool {
        let blocks = |from: IVec2, to: IVec2| {
            let terrain =
                self.scene.fences?.leaving(self.grid.cell(from)?, grid::direction(to - from)?)?;
            Some(self.sight.is_opaque(terrain))
        };
        blocks(one, other) == Some(true) || blocks(other, one) == Some(true)
    }
}

/// A tile that may cast a shadow.
#[derive(Clone, Copy)]
struct Blocker {
    place: IVec2,
    along: i32,
    is_opaque: bool,
    blocks: bool,
    is_fenced: bool,
}

#[derive(Default)]
struct Lit {
    is_seen: bool,
    /// It is opaque, and lit up to where the next in its row begins. An opaque one there is the corner of a
    /// room, which no line reaches.
    touches_corner: bool,
}
