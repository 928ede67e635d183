//! Labels for the connected regions of a board, kept current as it is edited.
//!
//! A region is joined by steps between neighbours that can be taken both ways. Links, and steps that a
//! fence bars one way, join regions in a second, small graph.

mod labels;
mod link_graph;
mod nearest;

use std::collections::{BTreeSet, VecDeque};

use bevy::{
    platform::sync::atomic::{AtomicU64, Ordering},
    prelude::*,
};

pub(crate) use labels::{IMPASSABLE, Label};

use super::{
    Reach,
    ground::{Ground, overlays::Stamp},
    search::{self, Direction},
    state::UNLIMITED,
};
use crate::board::grid::{self, Cell, Directions};
use labels::Labels;
use link_graph::LinkGraph;
use nearest::Nearest;

/// Equal for two cells, at two times, only if they reach the same cells, but for those that were edited.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reachable {
    joins: u64,
    label: Label,
}

#[derive(Clone, Default)]
pub(crate) struct Regions {
    stamp: Stamp,
    labels: Labels,
    /// Changes, to what no other has had, when regions are split, merged or linked.
    joins: u64,
    /// The regions that the last update changed. `None` if it labelled all anew.
    touched: Option<Vec<Label>>,
    /// The number of cells with each label.
    sizes: Vec<u32>,
    unused: Vec<Label>,
    /// Cells visited in this update, to tell when starting afresh would be quicker.
    visits: usize,
    /// Made when it is asked for, and dropped when a link changes, or the label at one of its ends.
    links: Option<LinkGraph>,
    link_and_fence_edits: u64,
    /// For each cell, where fences bar a step either way. It is empty until there is a fence. The
    /// labels go by this copy, so that what they describe changes one cell at a time.
    barred: Vec<Directions>,
    /// Includes an end of every step that is barred one way alone.
    one_way: BTreeSet<Cell>,
}

impl Regions {
    /// The region of `cell`, as of the last update.
    #[inline]
    pub(crate) fn label(&self, cell: Cell) -> Label {
        self.labels.get(cell)
    }

    pub(super) fn size(&self, label: Label) -> u32 {
        self.sizes.get(label as usize).copied().unwrap_or(0)
    }

    /// Every region's label is below this.
    pub(super) fn label_count(&self) -> Label {
        self.sizes.len() as Label
    }

    pub(super) fn touched(&self) -> Option<&[Label]> {
        self.touched.as_deref()
    }

    pub(crate) fn reachable_from(&mut self, ground: &Ground, cell: Cell) -> Reachable {
        self.update(ground);
        Reachable { joins: self.joins, label: self.label(cell) }
    }

    fn link_graph(&mut self, ground: &Ground) -> &LinkGraph {
        self.links.get_or_insert_with(|| LinkGraph::new(ground, &self.labels, &self.one_way))
    }

    /// Whether there is a route between two passable cells.
    pub(crate) fn joins(&mut self, ground: &Ground, from: Cell, to: Cell) -> bool {
        self.update(ground);
        let [from, to] = [from, to].map(|cell| self.label(cell));
        from == to || self.link_graph(ground).joins(from, to)
    }

    /// Whether a route leads from the passable `from` to within `reach` of a tile of `area`.
    pub(crate) fn lead_to(
        &mut self,
        ground: &Ground,
        from: Cell,
        area: IRect,
        reach: Reach,
    ) -> bool {
        let mut is_joined = false;
        reach.cells_round(ground, area, &mut |end| {
            is_joined = is_joined || self.joins(ground, from, end)
        });
        is_joined
    }

    /// The tiles that are nearest to `point` among those that an agent from the passable `from` can cover.
    pub(crate) fn nearest_reachable(
        &mut self,
        ground: &Ground,
        from: Cell,
        point: IVec2,
    ) -> Vec<IVec2> {
        /// How many labels can be read in the time that a search takes for one cell.
        const LABELS_PER_SEARCHED: u64 = 16;
        self.update(ground);
        let grid = ground.grid;
        let label = self.label(from);

        let links =
            self.links.get_or_insert_with(|| LinkGraph::new(ground, &self.labels, &self.one_way));
        let reaches = links.reach(label);
        let most = LABELS_PER_SEARCHED * u64::from(self.sizes[label as usize]);
        let is_covered = |tile| {
            let mut is_covered = false;
            ground.cells_over(grid.cell_within(tile), |cell| {
                is_covered |= reaches(self.labels.get(cell))
            });
            is_covered
        };
        if let Some(tiles) = Nearest::to(point, grid).scan(most, is_covered) {
            return tiles;
        }

        // It is quicker to go through all that it reaches.
        let mut nearest = Nearest::to(point, grid);
        search::until(ground, &[from], Direction::FromSeeds, None, UNLIMITED, &mut |progress| {
            if progress.is_over() {
                progress.each_within(ground, 0..progress.horizon, |cell, _| {
                    ground.footprint(cell).for_each(|tile| nearest.consider(grid.tile(tile)));
                });
            }
            false
        });
        nearest.into_tiles()
    }

    fn note_new_joins(&mut self) {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        self.joins = NEXT.fetch_add(1, Ordering::Relaxed);
    }

    fn note_new_label(&mut self, ground: &Ground, cell: Cell) {
        let may_be_one_way = || !self.one_way.is_empty() && ground.is_near_fence(cell);
        if ground.links().is_some_and(|links| links.touch(cell)) || may_be_one_way() {
            self.links = None;
            self.note_new_joins();
        }
    }

    fn touch(&mut self, label: Label) {
        self.touched.iter_mut().for_each(|touched| touched.push(label));
    }

    /// Returns whether anything had changed. Every `ground` must be of one movement.
    #[inline]
    pub(crate) fn update(&mut self, ground: &Ground) -> bool {
        let ground = ground.with_tolls(None);
        let is_stale = !ground.is_as_at(&self.stamp);
        if is_stale {
            self.take_in_changes(&ground);
        }
        is_stale
    }

    fn take_in_changes(&mut self, ground: &Ground) {
        self.visits = 0;
        self.touched = Some(Vec::new());
        let mut edits = Vec::new();
        let is_mended = ground.changes_since(&self.stamp, &mut edits)
            && edits.into_iter().all(|tile| {
                ground.cells_over(tile, |cell| self.mend(ground, cell));
                self.visits <= ground.grid.cell_count()
            });
        if !is_mended {
            self.label_all(ground);
        }
        self.labels.tidy();

        let edits = ground.board.link_table().edits() + ground.board.fence_table().edits();
        if std::mem::replace(&mut self.link_and_fence_edits, edits) != edits {
            self.links = None;
            self.note_new_joins();
        }
        self.stamp = ground.stamp();
    }

    fn mend(&mut self, ground: &Ground, cell: Cell) {
        let [out, back] = ground.barred(cell);
        let is_rejoined = out | back != self.barred(cell);
        if self.label(cell) != IMPASSABLE && (is_rejoined || !ground.is_passable(cell)) {
            self.close(ground, cell);
        }
        self.note_fences(ground, cell);
        if self.label(cell) == IMPASSABLE && ground.is_passable(cell) {
            self.open(ground, cell);
        }
    }

    #[inline]
    fn barred(&self, cell: Cell) -> Directions {
        self.barred.get(cell as usize).copied().unwrap_or(0)
    }

    fn note_fences(&mut self, ground: &Ground, cell: Cell) {
        let [out, back] = ground.barred(cell);
        for direction in grid::each((out | back) ^ self.barred(cell)) {
            self.barred.resize(ground.grid.cell_count(), 0);
            self.barred[cell as usize] ^= 1 << direction;
            self.barred[ground.grid.neighbor(cell, direction) as usize] ^=
                1 << grid::opposite(direction);
        }
        if out == back {
            self.one_way.remove(&cell)
        } else {
            self.one_way.insert(cell)
        };
    }

    #[inline]
    fn joined(&self, ground: &Ground, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        let (grid, directions) = (ground.grid, ground.always_joined(cell) & !self.barred(cell));
        grid::each(directions).map(move |direction| grid.neighbor(cell, direction))
    }

    fn label_all(&mut self, ground: &Ground) {
        (self.barred, self.one_way) = default();
        ground.board.fence_table().near_cells().for_each(|cell| self.note_fences(ground, cell));
        (self.sizes, self.unused, self.links) = (vec![0], Vec::new(), None);
        let unlabelled = self.new_label();
        self.labels =
            Labels::new(ground.grid.cell_count(), unlabelled, |cell| ground.is_passable(cell));
        self.touched = None;
        self.note_new_joins();
        for cell in ground.grid.cells() {
            if self.label(cell) == unlabelled {
                let label = self.new_label();
                self.sizes[label as usize] = self.relabel(ground, cell, label);
            }
        }
        self.unused.push(unlabelled);
    }

    fn new_label(&mut self) -> Label {
        self.unused.pop().unwrap_or_else(|| {
            self.sizes.push(0);
            self.sizes.len() as Label - 1
        })
    }

    /// Gives `label` to the cells that are joined to `start` and share its label. Returns how many.
    fn relabel(&mut self, ground: &Ground, start: Cell, label: Label) -> u32 {
        let old = self.label(start);
        self.labels.set(start, label);
        let (mut unexplored, mut count) = (VecDeque::from([start]), 0);
        while let Some(cell) = unexplored.pop_front() {
            count += 1;
            self.note_new_label(ground, cell);
            for neighbor in self.joined(ground, cell) {
                if self.label(neighbor) == old {
                    self.labels.set(neighbor, label);
                    unexplored.push_back(neighbor);
                }
            }
        }
        self.visits += count as usize;
        count
    }

    fn passable_neighbors(&self, ground: &Ground, cell: Cell) -> Vec<Cell> {
        let neighbors = self.joined(ground, cell);
        neighbors.filter(|&cell| self.label(cell) != IMPASSABLE).collect()
    }

    /// Joins the regions round `cell` under the label of the largest.
    fn open(&mut self, ground: &Ground, cell: Cell) {
        let neighbors = self.passable_neighbors(ground, cell);
        let labels = neighbors.iter().map(|&cell| self.label(cell));
        let largest = labels.max_by_key(|&label| self.sizes[label as usize]);
        let label = largest.unwrap_or_else(|| self.new_label());
        for neighbor in neighbors {
            let old = self.label(neighbor);
            if old != label {
                self.sizes[label as usize] += self.relabel(ground, neighbor, label);
                self.sizes[old as usize] = 0;
                self.unused.push(old);
                self.touch(old);
                self.note_new_joins();
            }
        }
        self.labels.set(cell, label);
        self.sizes[label as usize] += 1;
        self.touch(label);
        self.note_new_label(ground, cell);
    }

    /// Searches from all the neighbours of `cell` in step, until at most one search is left that
    /// has neither ended nor met another. So the largest part is never walked through.
    fn close(&mut self, ground: &Ground, cell: Cell) {
        let old = self.label(cell);
        self.labels.set(cell, IMPASSABLE);
        self.touch(old);
        self.sizes[old as usize] -= 1;
        self.note_new_label(ground, cell);
        if self.sizes[old as usize] == 0 {
            return self.unused.push(old);
        }
        let mut parts: Vec<Part> = Vec::new();
        for start in self.passable_neighbors(ground, cell) {
            let label = self.new_label();
            self.labels.set(start, label);
            parts.push(Part { marks: vec![label], cells: vec![start], explored: 0 });
        }
        let mut turn = 0;
        while parts.len() > 1 {
            turn = (turn + 1) % parts.len();
            if parts[turn].explored < parts[turn].cells.len() {
                self.grow(ground, &mut parts, turn, old);
            } else {
                let (part, label) = (parts.swap_remove(turn), self.new_label());
                self.sizes[label as usize] = part.cells.len() as u32;
                self.sizes[old as usize] -= part.cells.len() as u32;
                part.cells.iter().for_each(|&cell| self.note_new_label(ground, cell));
                self.finish(part, label);
                self.touch(label);
                self.note_new_joins();
            }
        }
        if let Some(rest) = parts.pop() {
            self.finish(rest, old);
        }
    }

    /// Explores one more cell of a part, and takes in any other part that it meets.
    fn grow(&mut self, ground: &Ground, parts: &mut Vec<Part>, index: usize, unexplored: Label) {
        let mut part = parts.swap_remove(index);
        let cell = part.cells[part.explored];
        part.explored += 1;
        for neighbor in self.joined(ground, cell) {
            let label = self.label(neighbor);
            if label == unexplored {
                self.labels.set(neighbor, part.marks[0]);
                part.cells.push(neighbor);
            } else if let Some(met) = parts.iter().position(|other| other.marks.contains(&label)) {
                part.absorb(parts.swap_remove(met));
            }
        }
        parts.push(part);
        let last = parts.len() - 1;
        parts.swap(index.min(last), last);
    }

    fn finish(&mut self, part: Part, label: Label) {
        self.visits += part.cells.len();
        part.cells.into_iter().for_each(|cell| self.labels.set(cell, label));
        self.unused.extend(part.marks);
    }
}

/// What one search from beside a closed cell has found.
struct Part {
    /// The labels that its cells carry for now.
    marks: Vec<Label>,
    /// The first `explored` have had their neighbours added.
    cells: Vec<Cell>,
    explored: usize,
}

impl Part {
    fn absorb(&mut self, other: Self) {
        self.marks.extend(other.marks);
        self.cells.splice(..0, other.cells[..other.explored].iter().copied());
        self.cells.extend(&other.cells[other.explored..]);
        self.explored += other.explored;
    }
}
