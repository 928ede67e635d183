//! Members of more than one tile. They choose before the rest, and those in their way leave it.
//!
//! A large member claims the tiles that it is on from the start of the turn, and so the rest of the
//! planner never steps on one. To move, it claims the tiles that it would newly cover, and has each
//! who is on them step toward the nearest place that is off its route. If one cannot yet, it keeps
//! the claim for the turn, so that nobody else gets in the way. The longer it gets no nearer, the
//! more of its route has to be left, since those further on may be what holds the nearest there.
//!
//! One that has no such place takes the higher priority, and the other backs out.

use std::{cmp::Reverse, collections::VecDeque};

use bevy::{platform::collections::HashSet, prelude::*};

use super::{Id, Plan, jams::Cornered};
use crate::{board::grid::Cell, sort};

/// How many steps of a route are to be left clear.
const LOOKAHEAD: usize = 64;
/// How many cells are searched for a place that is off it.
const MOST_SEARCHED: usize = 2048;
/// How many may have to move, one for the next, for a single step.
const LONGEST_CHAIN: usize = 32;

/// Turns without headway after which one no longer trusts those in its way to walk out of it.
const TRUSTING_FOR: u8 = 8;
/// How near a large member has to be, in tiles, for a small one that outranks it to choose before it.
const NEAR: u32 = 16;

/// Who is to be made way for, and the areas that it is going to cover, from its next.
struct Mover {
    id: Id,
    route: Vec<IRect>,
}

/// A walk out of another's way.
#[derive(Clone, Copy)]
struct Escape {
    first: Cell,
    end: Cell,
}

/// The area of an agent on `tile`, with both corners included.
pub(crate) fn area(tile: IVec2, size: u8) -> IRect {
    IRect { min: tile, max: tile.saturating_add(IVec2::splat((size.max(1) - 1).into())) }
}

pub(crate) fn overlap(one: IRect, other: IRect) -> bool {
    one.min.cmple(other.max).all() && other.min.cmple(one.max).all()
}

impl Plan<'_> {
    /// Puts the large members on all their tiles, once the rest are on theirs.
    pub(super) fn place_large(&mut self) {
        let mut large = std::mem::take(&mut self.crowd.large);
        sort::by_key(&mut large, |&id| [self.member(id).spawn_order.into()]);
        for &id in &large {
            for cell in self.grid.square(self.member(id).cell, self.member(id).size) {
                if let Some(other) = self.crowd.reservations.occupant(cell) {
                    let surplus = if self.member(other).is_large() { id } else { other };
                    self.members[surplus as usize].surplus = true;
                    self.members[surplus as usize].blocker =
                        Some(other).filter(|_| surplus == id).into();
                    [id, other]
                        .into_iter()
                        .for_each(|id| self.members[id as usize].shares_tile = true);
                }
                self.crowd.reservations.occupy(cell, id);
                self.crowd.reservations.claim(cell, id);
            }
        }
        self.crowd.large = large;
    }

    /// Chooses for every large member, and for the small ones that one has to make way for.
    #[inline(never)]
    pub(super) fn choose_large(&mut self) {
        self.ids().for_each(|id| self.note_wait_for_large(id));
        let mut order = self.crowd.large.clone();
        order.extend(self.ids().filter(|&id| self.goes_before_large(id)));
        order.sort_unstable_by_key(|&id| {
            let member = self.member(id);
            (!member.immovable, Reverse(member.rank_priority()), !member.is_large(), member.rank())
        });
        for &id in &order {
            let member = self.member(id);
            // One that is not ready keeps its way clear all the same, or a busy crowd would hold it for ever.
            let may_choose = member.next().is_none() || !member.ready && member.is_large();
            match (member.wish(), member.blocker.get()) {
                _ if !may_choose || member.guide.get().is_none() => {}
                (Some(_), _) => {
                    self.stay(id);
                    self.go_on(id, 0);
                }
                (None, Some(other)) if member.ready => {
                    let route = vec![self.area_at(other, self.member(other).cell)];
                    self.make_way(id, &Mover { id: other, route }, 0);
                }
                (None, _) => {}
            }
        }
        for id in order {
            let member = &mut self.members[id as usize];
            member.set_next(member.next().unwrap_or(member.cell));
        }
    }

    /// The tile that `id` wants, if it is small and may contend with large members.
    fn wish_of_small(&self, id: Id) -> Option<Cell> {
        let member = self.member(id);
        member.wish().filter(|_| !member.is_large() && !member.queued && !member.surplus)
    }

    /// Whether `id` is small, and large members are to make way for it.
    fn goes_before_large(&self, id: Id) -> bool {
        let (member, Some(wish)) = (self.member(id), self.wish_of_small(id)) else { return false };
        let outranks = |large| member.rank_priority() > self.member(large).rank_priority();
        // It keeps its place in the order, or those below it would undo what it gains.
        let outranks_near = |&large: &Id| {
            let [tile, large_tile] = [id, large].map(|it| self.grid.tile(self.member(it).cell));
            outranks(large) && tile.chebyshev_distance(large_tile) <= NEAR
        };
        let has_place =
            member.memory.lent_priority > 0 && self.crowd.large.iter().any(outranks_near);
        match self.large_on(wish) {
            Some(large) => (outranks(large) || has_place) && !self.member(large).immovable,
            None => has_place,
        }
    }

    /// Has a small member that has waited long enough for a large one outrank it from the next turn.
    fn note_wait_for_large(&mut self, id: Id) {
        let Some(by) = self.wish_of_small(id).and_then(|cell| self.large_on(cell)) else { return };
        let (member, large) = (self.member(id), self.member(by));
        let rests = large.wish().is_none() || large.memory.queued;
        let is_due = member.memory.has_waited_long() || rests && member.memory.is_jammed();
        let outranks = member.rank_priority() > large.rank_priority();
        if is_due && !outranks && (rests || member.priority >= large.priority) {
            self.crowd.cornered.push(Cornered { id, by, first: by });
        }
    }

    /// Has `id` take a step of its own, and returns whether it did.
    fn go_on(&mut self, id: Id, depth: usize) -> bool {
        let (member, Some(guide)) = (self.member(id), self.guide(id)) else { return false };
        let Some(wish) = member.wish() else { return false };
        if member.is_large() && member.ready {
            let mut steps = vec![wish];
            steps.extend(self.all_good_steps(id, guide));
            if let Some(free) = steps.into_iter().find(|&to| self.in_the_way(id, to).is_empty()) {
                self.step_large(id, free);
                return true;
            }
        }
        let cells = std::iter::successors(Some(wish), |&cell| guide.next_cell(cell));
        let route = cells.take(LOOKAHEAD).map(|cell| self.area_at(id, cell)).collect();
        self.push_on(wish, Mover { id, route }, depth)
    }

    /// Clears the tiles that `mover` needs to step to `to`, and takes the step if it then can.
    fn push_on(&mut self, to: Cell, mut mover: Mover, depth: usize) -> bool {
        let (id, others) = (mover.id, self.in_the_way(mover.id, to));
        let (needed, end) = (self.newly_covered(id, to), mover.route.last().copied());
        let is_on_them = |other: &Id| {
            needed.iter().any(|&cell| self.crowd.reservations.occupant(cell) == Some(*other))
        };
        let queues = others.iter().find(|&&other| self.ends_queue(id, other, end));
        let stays = queues.or(others.iter().find(|it| {
            self.member(**it).immovable || self.guide(**it).is_none() || !is_on_them(it)
        }));
        let (stays, queues) = (stays.copied(), queues.is_some());
        self.members[id as usize].queued = queues;
        self.members[id as usize].blocker = stays.or(others.first().copied()).into();
        if stays.is_some() || depth == LONGEST_CHAIN {
            return false;
        }
        for &cell in &needed {
            if self.crowd.reservations.claimant(cell).is_none() {
                self.crowd.reservations.claim(cell, id);
            }
        }
        mover.route[0] = self.swept(id, self.member(id).cell, to);
        for other in others {
            if self.member(other).next().is_none() {
                self.make_way(other, &mover, depth + 1);
            }
        }
        if depth == 0 && self.member(id).memory.is_jammed() {
            self.clear_ahead(&mover);
        }
        let member = self.member(id);
        let is_clear = member.ready && self.in_the_way(id, to).is_empty();
        if is_clear && member.is_large() {
            self.step_large(id, to);
        } else if is_clear && self.crosser(member.cell, to).is_none() {
            self.claim(id, to);
        }
        self.member(id).step().is_some()
    }

    /// Has those who are further along the route of `mover` step toward leaving it.
    fn clear_ahead(&mut self, mover: &Mover) {
        let reach = usize::from(self.member(mover.id).memory.turns_without_headway() / 2);
        let (kept, end) = (self.kept_for(mover), mover.route.last().copied());
        for &area in mover.route.iter().take(reach).skip(1) {
            for tile in self.grid.tiles_in(area) {
                let occupant = self.crowd.reservations.occupant(self.grid.cell_within(tile));
                let Some(id) = occupant.filter(|&id| self.can_be_moved(id)) else { continue };
                if !self.ends_queue(mover.id, id, end)
                    && let Some(escape) = self.escape(id, mover, kept)
                {
                    self.leave_by(id, escape, 1);
                }
            }
        }
    }

    fn is_trusting(&self, mover: &Mover) -> bool {
        self.member(mover.id).memory.turns_without_headway() < TRUSTING_FOR
    }

    fn can_be_moved(&self, id: Id) -> bool {
        self.member(id).next().is_none() && !self.member(id).immovable
    }

    /// Where `mover` is, and what it passes over in its next step.
    fn kept_for(&self, mover: &Mover) -> [IRect; 2] {
        [self.area_at(mover.id, self.member(mover.id).cell), mover.route[0]]
    }

    /// Whether `other` is as far as `id` can get: it is at the same goal, or waits for it too.
    fn ends_queue(&self, id: Id, other_id: Id, end: Option<IRect>) -> bool {
        let (member, other) = (self.member(id), self.member(other_id));
        let is_on_end = || end.is_some_and(|end| overlap(end, self.area_at(other_id, other.cell)));
        let rests = other.wish().is_none();
        self.go_together(member, other)
            && !other.holds_goal
            && (rests || other.memory.queued && other.distance < member.distance)
            || other.is_large() && rests && self.has_arrived(other_id) && is_on_end()
    }

    /// Chooses for `id`, which is on a tile that `mover` needs.
    fn make_way(&mut self, id: Id, mover: &Mover, depth: usize) {
        let (member, kept) = (self.member(id).clone(), self.kept_for(mover));
        let is_ahead = self.go_together(&member, self.member(mover.id))
            && member.distance < self.member(mover.id).distance;
        // Its own step may lead nowhere, and only undo the one that it last took out of the way.
        let may_go_on = is_ahead || self.is_trusting(mover);
        let goes_away = may_go_on
            && member.wish().is_some_and(|wish| self.keeps_off(id, member.cell, wish, kept));
        if member.is_large() {
            self.stay(id);
            if let Some(wish) = member.wish().filter(|_| is_ahead) {
                self.give_up_claims(mover, id, wish);
            }
            if (goes_away || is_ahead) && self.go_on(id, depth)
                || is_ahead && member.wish().is_some()
            {
                return;
            }
        }
        let escape = if goes_away && !member.is_large() {
            None
        } else {
            self.escape(id, mover, kept).or_else(|| self.escape_along_front(id, mover))
        };
        if escape.is_none() && !goes_away {
            self.crowd.cornered.push(Cornered { id, by: mover.id, first: mover.id });
        }
        match escape {
            Some(escape) => self.leave_by(id, escape, depth),
            None if member.is_large() => {}
            None => self.shove(id, None),
        }
    }

    /// Chooses for `id`, which is to take the first step of `escape`.
    fn leave_by(&mut self, id: Id, Escape { first, end }: Escape, depth: usize) {
        let member = self.member(id).clone();
        if member.is_large() || self.large_on(first).is_some() {
            self.stay(id);
            let route = vec![self.area_at(id, first), self.area_at(id, end)];
            self.push_on(first, Mover { id, route }, depth);
            self.members[id as usize].queued = member.queued;
        } else {
            self.shove(id, Some(first));
        }
    }

    /// An escape over the tiles that `mover` is to step on, for one who is between those and a wall.
    /// The mover gives up its claim to the first of them.
    fn escape_along_front(&mut self, id: Id, mover: &Mover) -> Option<Escape> {
        let [own, _] = self.kept_for(mover);
        let escape = self.escape(id, mover, [own; 2])?;
        self.give_up_claims(mover, id, escape.first);
        Some(escape)
    }

    /// Frees what `mover` has claimed ahead of itself, as far as `id` needs it to step to `to`.
    fn give_up_claims(&mut self, mover: &Mover, id: Id, to: Cell) {
        for cell in self.newly_covered(id, to) {
            let reservations = &mut self.crowd.reservations;
            if reservations.claimant(cell) == Some(mover.id)
                && reservations.occupant(cell) != Some(mover.id)
            {
                reservations.unclaim(cell);
            }
        }
    }

    fn large_on(&self, cell: Cell) -> Option<Id> {
        self.crowd.reservations.occupant(cell).filter(|&id| self.member(id).is_large())
    }

    /// The shortest walk for `id` to where it is off the route of `mover`. It enters nothing that is
    /// `kept`, and goes round those who will not move.
    fn escape(&self, id: Id, mover: &Mover, kept: [IRect; 2]) -> Option<Escape> {
        let (ground, start) = (self.guide(id)?.ground(), self.member(id).cell);
        let is_fixed = |cell| {
            let occupant = self.crowd.reservations.occupant(cell).filter(|&other| other != id);
            occupant.is_some_and(|other| self.member(other).will_not_make_way())
        };
        let (mut seen, mut open) = (HashSet::from([start]), VecDeque::from([(start, None)]));
        while let Some((cell, first)) = open.pop_front() {
            let is_off = !mover.route.iter().any(|&it| overlap(it, self.area_at(id, cell)));
            if let Some(first) = first.filter(|_| is_off || seen.len() > MOST_SEARCHED) {
                return Some(Escape { first, end: cell });
            }
            let mut steps = Vec::new();
            ground.moves_from(cell, |step| steps.push(step.cell));
            steps.retain(|&to| {
                let leads_back =
                    || ground.step_cost(to, cell).is_some() || !ground.is_passable(cell);
                self.keeps_off(id, cell, to, kept)
                    && !ground.footprint(to).any(is_fixed)
                    && leads_back()
                    && seen.insert(to)
            });
            if first.is_none() {
                // By lot, so that it does not try for ever a step that others keep it from.
                let memory = self.member(id).memory;
                let by_lot_alone = !self.is_trusting(mover) && memory.tries % 2 == 1;
                let others = |to| if by_lot_alone { 0 } else { self.in_the_way(id, to).len() };
                sort::by_key(&mut steps, |&to| [others(to) as i64, memory.lot(cell, to).into()]);
            }
            open.extend(steps.into_iter().map(|to| (to, first.or(Some(to)))));
        }
        None
    }

    fn area_at(&self, id: Id, cell: Cell) -> IRect {
        area(self.grid.tile(cell), self.member(id).size)
    }

    /// What `id` passes over in a step. A large one takes the corners of a diagonal too.
    fn swept(&self, id: Id, from: Cell, to: Cell) -> IRect {
        let (from, to) = (self.area_at(id, from), self.area_at(id, to));
        if self.member(id).is_large() && from.min.chebyshev_distance(to.min) == 1 {
            from.union(to)
        } else {
            to
        }
    }

    /// Whether a step of `id` enters no tile of the `kept` areas.
    fn keeps_off(&self, id: Id, from: Cell, to: Cell, kept: [IRect; 2]) -> bool {
        let (own, swept) = (self.area_at(id, from), self.swept(id, from, to));
        self.grid
            .tiles_in(swept)
            .all(|tile| own.contains(tile) || !kept.iter().any(|it| it.contains(tile)))
    }

    fn newly_covered(&self, id: Id, to: Cell) -> Vec<Cell> {
        let from = self.member(id).cell;
        let (own, tiles) = (self.area_at(id, from), self.grid.tiles_in(self.swept(id, from, to)));
        tiles.filter(|&tile| !own.contains(tile)).map(|tile| self.grid.cell_within(tile)).collect()
    }

    /// Who has claimed a tile that `id` needs to step to `to`, or is on one and is not leaving it.
    fn in_the_way(&self, id: Id, to: Cell) -> Vec<Id> {
        let (reservations, mut others) = (&self.crowd.reservations, Vec::new());
        for cell in self.newly_covered(id, to) {
            let stays =
                |&other: &Id| self.member(other).step().is_none() || self.member(other).shares_tile;
            let holders = [reservations.claimant(cell), reservations.occupant(cell).filter(stays)];
            for other in holders.into_iter().flatten() {
                others.extend((other != id && !others.contains(&other)).then_some(other));
            }
        }
        others
    }

    fn step_large(&mut self, id: Id, to: Cell) {
        self.newly_covered(id, to)
            .into_iter()
            .for_each(|cell| self.crowd.reservations.claim(cell, id));
        let (member, new) = (self.member(id), self.area_at(id, to));
        // Another may be on a tile that it leaves, and would not be known of.
        if !member.shares_tile {
            for cell in self
                .grid
                .square(member.cell, member.size)
                .filter(|&it| !new.contains(self.grid.tile(it)))
            {
                self.crowd.reservations.release(cell);
            }
        }
        self.members[id as usize].set_next(to);
    }
}
