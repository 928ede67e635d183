use std::collections::BTreeSet;

use bevy::platform::collections::{HashMap, HashSet};

use super::labels::{IMPASSABLE, Label, Labels};
use crate::{board::grid::Cell, field::ground::Ground};

/// How links, and steps past one-way fences, join regions.
#[derive(Clone, Default)]
pub(super) struct LinkGraph {
    /// For a region that two-way links join to others, the one that stands for them all.
    groups: HashMap<Label, Label>,
    /// The groups that one-way links lead to from each.
    exits: HashMap<Label, Vec<Label>>,
}

impl LinkGraph {
    pub(super) fn new(ground: &Ground, labels: &Labels, fenced: &BTreeSet<Cell>) -> Self {
        let mut graph = Self::default();
        let mut both_ways = HashMap::<Label, Vec<Label>>::new();
        let mut one_way = Vec::new();
        for &cell in fenced.iter().filter(|&&cell| ground.is_passable(cell)) {
            let (ground, here) = (ground.for_connectivity(), labels.get(cell));
            ground.steps_from(cell, |step| one_way.push([here, labels.get(step.cell)]));
            ground.steps_into(cell, |step| one_way.push([labels.get(step.cell), here]));
        }
        one_way.retain(|[from, to]| from != to);
        for link in ground.board.links().take_while(|_| ground.has_links()) {
            let [from, to] =
                [link.start(), link.end()].map(|tile| labels.get(ground.grid.cell_within(tile)));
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

    /// Tells which regions can be reached from `from`, for asking about many.
    pub(super) fn reach(&self, from: Label) -> impl Fn(Label) -> bool {
        let groups = reachable(&self.exits, self.group(from));
        move |to| to == from || to != IMPASSABLE && groups.contains(&self.group(to))
    }

    pub(super) fn joins(&self, from: Label, to: Label) -> bool {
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
