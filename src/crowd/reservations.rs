use prefetch_index::prefetch_index;

use super::Id;
use crate::board::grid::Cell;

/// For each cell, who is on it, and who is to enter it or would like to.
///
/// Each is a list, from the latest added. Nearly all have one member at most, and that is stored in
/// the cell itself.
#[derive(Default)]
pub(super) struct Reservations {
    /// The occupants, and twice the claimants or one more than twice the bidder. They are stored
    /// above `base`, which rises each turn, so that nothing has to be cleared.
    ///
    /// As arrays, fresh ones are zeroed pages that the system maps only when touched.
    cells: Vec<[u32; 2]>,
    base: u32,
    member_count: u32,
    nodes: Vec<Node>,
}

/// A member's id, or an index into the nodes on top of the count of members.
pub(super) type List = u32;

#[derive(Clone, Copy)]
struct Node {
    id: Id,
    class: u16,
    rest: List,
    /// The rest from the next of another class, or else the last.
    past_class: List,
}

const CLAIM: u32 = 0;
const BID: u32 = 1;

impl Reservations {
    /// Empties them all, for a turn of so many members.
    pub(super) fn reset(&mut self, cell_count: usize, member_count: usize) {
        self.base += 2 * (self.member_count + self.nodes.len() as u32);
        if self.cells.len() != cell_count || self.base > u32::MAX / 2 {
            self.cells = vec![[0; 2]; cell_count];
            self.base = 1;
        }
        self.member_count = member_count as u32;
        self.nodes.clear();
    }

    /// Has the processor start to fetch the reservations above and below `cell`, and its own.
    #[inline(always)]
    pub(super) fn prefetch(&self, cell: Cell, stride: u32) {
        for cell in [cell - stride, cell, cell + stride] {
            prefetch_index(&self.cells, cell as usize);
        }
    }

    #[inline(always)]
    pub(super) fn occupants(&self, cell: Cell) -> Option<List> {
        self.cells[cell as usize][0].checked_sub(self.base)
    }

    #[inline(always)]
    pub(super) fn claimants(&self, cell: Cell) -> Option<List> {
        self.interest(cell, CLAIM)
    }

    /// The member of `list`, unless it has several.
    #[inline(always)]
    pub(super) fn only_member(&self, list: List) -> Option<Id> {
        (list < self.member_count).then_some(list)
    }

    /// Who has the best right to a cell that nobody has claimed.
    #[inline(always)]
    pub(super) fn bidder(&self, cell: Cell) -> Option<Id> {
        self.interest(cell, BID)
    }

    #[inline(always)]
    pub(super) fn occupy(&mut self, cell: Cell, id: Id, class: u16) {
        let list = self.add(id, class, self.occupants(cell));
        self.cells[cell as usize][0] = self.base + list;
    }

    #[inline(always)]
    pub(super) fn claim(&mut self, cell: Cell, id: Id, class: u16) {
        let list = self.add(id, class, self.interest(cell, CLAIM));
        self.cells[cell as usize][1] = self.base + 2 * list + CLAIM;
    }

    /// Drops the latest claim to `cell`.
    #[inline(always)]
    pub(super) fn unclaim(&mut self, cell: Cell) {
        let node = self.interest(cell, CLAIM).and_then(|list| self.node(list));
        self.cells[cell as usize][1] = node.map_or(0, |node| self.base + 2 * node.rest + CLAIM);
    }

    #[inline(always)]
    pub(super) fn bid(&mut self, cell: Cell, id: Id) {
        self.cells[cell as usize][1] = self.base + 2 * id + BID;
    }

    #[inline(always)]
    fn interest(&self, cell: Cell, kind: u32) -> Option<List> {
        let stored = self.cells[cell as usize][1].checked_sub(self.base)?;
        (stored % 2 == kind).then_some(stored / 2)
    }

    #[inline(always)]
    fn node(&self, list: List) -> Option<Node> {
        Some(self.nodes[list.checked_sub(self.member_count)? as usize])
    }

    #[inline(always)]
    fn add(&mut self, id: Id, class: u16, rest: Option<List>) -> List {
        let Some(rest) = rest else { return id };
        let past_class =
            self.node(rest).filter(|it| it.class == class).map_or(rest, |it| it.past_class);
        self.nodes.push(Node { id, class, rest, past_class });
        self.member_count + self.nodes.len() as u32 - 1
    }

    /// It leaves out those whose class is not `wanted`, which is asked of some member of each.
    pub(super) fn members_of(
        &self,
        mut list: Option<List>,
        wanted: impl Fn(Id) -> bool,
    ) -> impl Iterator<Item = Id> {
        std::iter::from_fn(move || {
            loop {
                let first = list.take()?;
                let Some(node) = self.node(first) else { return wanted(first).then_some(first) };
                if wanted(node.id) {
                    list = Some(node.rest);
                    return Some(node.id);
                }
                list = Some(node.past_class);
            }
        })
    }
}
