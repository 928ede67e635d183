//! Labels for the connected regions of a board, kept current as it is edited.
//!
//! A region is joined by steps between neighbours. Links join regions in a second, small graph, so
//! that one-way links do not disturb the labels.

use bevy::platform::collections::{HashMap, HashSet};

use crate::{
    board::{Revision, grid::Cell},
    field::ground::Ground,
};

type Label = u32;

const IMPASSABLE: Label = 0;

#[derive(Clone, Default)]
pub(super) struct Regions {
    revision: Revision,
    labels: Vec<Label>,
    /// The number of cells with each label.
    sizes: Vec<u32>,
    unused: Vec<Label>,
    /// Cells visited in this update, to tell when starting afresh would be quicker.
    visits: usize,
    links: LinkGraph,
}

impl Regions {
    pub(super) fn joins(&self, from: Cell, to: Cell) -> bool {
        self.links.joins(self.labels[from as usize], self.labels[to as usize])
    }

    pub(super) fn update(&mut self, ground: &Ground) {
        if self.revision == ground.board.revision() {
            return;
        }
        self.visits = 0;
        let mended = ground.board.journal().since(self.revision).is_some_and(|mut edits| {
            edits.all(|cell| {
                match (self.labels[cell as usize], ground.is_passable(cell)) {
                    (IMPASSABLE, true) => self.open(ground, cell),
                    (IMPASSABLE, false) | (_, true) => {}
                    (_, false) => self.close(ground, cell),
                }
                self.visits <= self.labels.len()
            })
        });
        if !mended {
            self.label_all(ground);
        }
        self.links = LinkGraph::new(ground, &self.labels);
        self.revision = ground.board.revision();
    }

    fn label_all(&mut self, ground: &Ground) {
        (self.sizes, self.unused) = (vec![0], Vec::new());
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
            for neighbor in ground.always_joined(cell) {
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
        let neighbors = ground.always_joined(cell);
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
    }

    /// Searches from all the neighbours of `cell` in step, until at most one search is left that
    /// has neither ended nor met another. So the largest part is never walked through.
    fn close(&mut self, ground: &Ground, cell: Cell) {
        let old = std::mem::replace(&mut self.labels[cell as usize], IMPASSABLE);
        self.sizes[old as usize] -= 1;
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
        for neighbor in ground.always_joined(cell) {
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

/// How links join regions.
#[derive(Clone, Default)]
struct LinkGraph {
    /// For a region that two-way links join to others, the one that stands for them all.
    groups: HashMap<Label, Label>,
    /// The groups that one-way links lead to from each.
    exits: HashMap<Label, Vec<Label>>,
}

impl LinkGraph {
    fn new(ground: &Ground, labels: &[Label]) -> Self {
        let mut graph = Self::default();
        if !ground.has_links() {
            return graph;
        }
        let mut both_ways = HashMap::<Label, Vec<Label>>::new();
        let mut one_way = Vec::new();
        for link in ground.board.links() {
            let [from, to] = [link.start(), link.end()]
                .map(|tile| labels[ground.grid.cell_within(tile) as usize]);
            if from == to || from == IMPASSABLE || to == IMPASSABLE {
                continue;
            } else if link.is_two_way() {
                both_ways.entry(from).or_default().push(to);
                both_ways.entry(to).or_default().push(from);
            } else {
                one_way.push([from, to]);
            }
        }
        both_ways.keys().for_each(|&first| {
            if !graph.groups.contains_key(&first) {
                graph
                    .groups
                    .extend(reachable(&both_ways, first).into_iter().map(|label| (label, first)));
            }
        });
        for [from, to] in one_way {
            let (from, to) = (graph.group(from), graph.group(to));
            graph.exits.entry(from).or_default().push(to);
        }
        graph
    }

    fn group(&self, label: Label) -> Label {
        self.groups.get(&label).copied().unwrap_or(label)
    }

    fn joins(&self, from: Label, to: Label) -> bool {
        let (from, to) = (self.group(from), self.group(to));
        from == to || self.exits.contains_key(&from) && reachable(&self.exits, from).contains(&to)
    }
}

fn reachable(edges: &HashMap<Label, Vec<Label>>, start: Label) -> HashSet<Label> {
    let (mut seen, mut unexplored) = (HashSet::from([start]), vec![start]);
    while let Some(label) = unexplored.pop() {
        unexplored
            .extend(edges.get(&label).into_iter().flatten().filter(|&&next| seen.insert(next)));
    }
    seen
}
