//! Labels for the connected regions of a board, kept current as it is edited.
//!
//! A region is joined by steps between neighbours that can be taken both ways. Links, and steps that a
//! fence bars one way, join regions in a second, small graph.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::{link_graph::LinkGraph, nearest::Nearest};
use crate::{
    board::{
        Revision,
        grid::{self, Cell, Directions},
    },
    field::ground::Ground,
};

pub(super) type Label = u32;

pub(super) const IMPASSABLE: Label = 0;

#[derive(Clone, Default)]
pub(super) struct Regions {
    revision: Revision,
    labels: Vec<Label>,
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
    pub(super) fn joins(&mut self, ground: &Ground, from: Cell, to: Cell) -> bool {
        let [from, to] = [from, to].map(|cell| self.labels[cell as usize]);
        from == to
            || self
                .links
                .get_or_insert_with(|| LinkGraph::new(ground, &self.labels, &self.one_way))
                .joins(from, to)
    }

    /// The tiles that `from` reaches and that are nearest to `point`. `None` if it would be quicker
    /// to go through all that it reaches.
    pub(super) fn nearest_reachable(
        &mut self,
        ground: &Ground,
        from: Cell,
        point: IVec2,
    ) -> Option<Vec<IVec2>> {
        /// How many labels can be read in the time that a search takes for one cell.
        const LABELS_PER_SEARCHED: u64 = 16;
        let from = self.labels[from as usize];
        let reaches = self
            .links
            .get_or_insert_with(|| LinkGraph::new(ground, &self.labels, &self.one_way))
            .reach(from);
        let most = LABELS_PER_SEARCHED * u64::from(self.sizes[from as usize]);
        Nearest::to(point, ground.grid.shape()).scan(ground.grid, most, |tile| {
            let mut is_covered = false;
            ground.cells_over(ground.grid.cell_within(tile), |cell| {
                is_covered |= reaches(self.labels[cell as usize])
            });
            is_covered
        })
    }

    fn note_new_label(&mut self, ground: &Ground, cell: Cell) {
        let may_be_one_way = || !self.one_way.is_empty() && ground.is_near_fence(cell);
        if self.links.is_some()
            && (ground.links().is_some_and(|it| it.touch(cell)) || may_be_one_way())
        {
            self.links = None;
        }
    }

    pub(super) fn update(&mut self, ground: &Ground) {
        if self.revision == ground.board.revision() {
            return;
        }
        self.visits = 0;
        let mended = ground.board.journal().since(self.revision).is_some_and(|mut edits| {
            edits.all(|tile| {
                ground.cells_over(tile, |cell| self.mend(ground, cell));
                self.visits <= self.labels.len()
            })
        });
        if !mended {
            self.label_all(ground);
        }
        let edits = ground.board.link_table().edits() + ground.board.fence_table().edits();
        if std::mem::replace(&mut self.link_and_fence_edits, edits) != edits {
            self.links = None;
        }
        self.revision = ground.board.revision();
    }

    fn mend(&mut self, ground: &Ground, cell: Cell) {
        let [out, back] = ground.barred(cell);
        let is_rejoined = out | back != self.barred(cell);
        if self.labels[cell as usize] != IMPASSABLE && (is_rejoined || !ground.is_passable(cell)) {
            self.close(ground, cell);
        }
        self.note_fences(ground, cell);
        if self.labels[cell as usize] == IMPASSABLE && ground.is_passable(cell) {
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
        self.labels.clear();
        let first_label = |cell| if ground.is_passable(cell) { unlabelled } else { IMPASSABLE };
        self.labels.extend((0..ground.grid.cell_count() as Cell).map(first_label));
        for cell in ground.grid.cells() {
            if self.labels[cell as usize] == unlabelled {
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
        let old = std::mem::replace(&mut self.labels[start as usize], label);
        let (mut unexplored, mut count) = (std::collections::VecDeque::from([start]), 0);
        while let Some(cell) = unexplored.pop_front() {
            count += 1;
            self.note_new_label(ground, cell);
            for neighbor in self.joined(ground, cell) {
                if self.labels[neighbor as usize] == old {
                    self.labels[neighbor as usize] = label;
                    unexplored.push_back(neighbor);
                }
            }
        }
        self.visits += count as usize;
        count
    }

    fn passable_neighbors(&self, ground: &Ground, cell: Cell) -> Vec<Cell> {
        let neighbors = self.joined(ground, cell);
        neighbors.filter(|&cell| self.labels[cell as usize] != IMPASSABLE).collect()
    }

    /// Joins the regions round `cell` under the label of the largest.
    fn open(&mut self, ground: &Ground, cell: Cell) {
        let neighbors = self.passable_neighbors(ground, cell);
        let labels = neighbors.iter().map(|&cell| self.labels[cell as usize]);
        let largest = labels.max_by_key(|&label| self.sizes[label as usize]);
        let label = largest.unwrap_or_else(|| self.new_label());
        for neighbor in neighbors {
            let old = self.labels[neighbor as usize];
            if old != label {
                self.sizes[label as usize] += self.relabel(ground, neighbor, label);
                self.sizes[old as usize] = 0;
                self.unused.push(old);
            }
        }
        self.labels[cell as usize] = label;
        self.sizes[label as usize] += 1;
        self.note_new_label(ground, cell);
    }

    /// Searches from all the neighbours of `cell` in step, until at most one search is left that
    /// has neither ended nor met another. So the largest part is never walked through.
    fn close(&mut self, ground: &Ground, cell: Cell) {
        let old = std::mem::replace(&mut self.labels[cell as usize], IMPASSABLE);
        self.sizes[old as usize] -= 1;
        self.note_new_label(ground, cell);
        if self.sizes[old as usize] == 0 {
            return self.unused.push(old);
        }
        let mut parts: Vec<Part> = Vec::new();
        for start in self.passable_neighbors(ground, cell) {
            let label = self.new_label();
            self.labels[start as usize] = label;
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
            let label = self.labels[neighbor as usize];
            if label == unexplored {
                self.labels[neighbor as usize] = part.marks[0];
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
        part.cells.into_iter().for_each(|cell| self.labels[cell as usize] = label);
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
