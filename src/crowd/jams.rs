//! When a member searches for a way out of a jam, how hard, and what comes of it.
//!
//! A search that finds a way leaves a script. If a few have no way, or none within the bounds of the
//! last level, the member stops shoving, and searches again only when the problem is another.

use std::collections::BinaryHeap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Id, Plan,
    joint::{self, FEW, JointStep},
    party::{Aim, Failure, Party, Solution},
    script::{Part, ScriptStep},
    surroundings::Scope,
};

/// Turns without headway after which one at the head of a jam searches.
pub(super) const JAMMED_AFTER: u16 = 4;
/// The same where more than a few are within `CLOSE` tiles. A thick crowd mostly sorts itself out, and
/// a script holds it up.
const JAMMED_IN_CROWD_AFTER: u16 = 24;
const CLOSE: u32 = 3;
/// Turns without headway after which one anywhere in a crowd has it make way.
const OVERDUE_AFTER: u16 = 48;
/// How near, in tiles, a few must be to search together from the start.
const NEAR: u32 = 24;

/// Each search of a member that makes no headway is a level higher than its last.
const LEVELS: [Level; 3] = [SHORT, MIDDLE, LONG];
const SHORT: Level = Level { scope: Scope { steps: 8, cells: 64 }, effort: 1 << 14, wait: 2 };
const MIDDLE: Level = Level { scope: Scope { steps: 32, cells: 256 }, effort: 1 << 17, wait: 4 };
const LONG: Level = Level { scope: Scope { steps: 128, cells: 1024 }, effort: 1 << 21, wait: 16 };

/// The most effort for more than a few to get on. If that fails, much more seldom does better.
const CROWDED_EFFORT: usize = 1 << 16;

/// No search begins in a turn that has had this much, and one more for every few members.
const EFFORT_PER_TURN: usize = 1 << 13;
const MEMBERS_PER_EFFORT: usize = 16;
/// The most turns for which one long search puts off the next of any jam.
const LONGEST_PAUSE: usize = 32;
/// Finding out whether a member is to search.
const EFFORT_OF_LOOK: usize = 16;

struct Level {
    scope: Scope,
    effort: usize,
    /// Turns until the next search.
    wait: u8,
}

/// What a member remembers while it is in a jam.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Jam {
    pub(super) part: Part,
    /// How often it has searched since it last made headway.
    searches: u8,
    /// Turns until it may search again.
    wait: u8,
    /// The hash of a problem that it found no way out of.
    unsolved: Option<u32>,
    /// A search before a one-way step has failed, and the next has to wait as any other does.
    has_failed_at_step: bool,
}

impl Jam {
    /// Keeps only what it does for others.
    pub(crate) fn take_new_orders(&mut self) {
        let part = std::mem::take(&mut self.part);
        *self = Self { part: if part.is_own { default() } else { part }, ..default() };
    }
}

impl Plan<'_> {
    /// Whether `id` may have cause to search.
    #[inline(always)]
    pub(super) fn is_in_jam(&self, id: Id) -> bool {
        self.heads_jam(id) || self.is_at_one_way_step(id)
    }

    #[inline(always)]
    fn heads_jam(&self, id: Id) -> bool {
        let member = self.member(id);
        if member.memory.turns_without_headway() < JAMMED_AFTER {
            return false;
        }

        let ahead = self.ahead_of(id);
        let follows = ahead.is_some_and(|other| self.follows(id, other));
        if member.queued && !member.memory.is_hopeless {
            // One who has arrived there may have another tile at which it would still have.
            return !follows && ahead.is_some_and(|other| self.is_at_end(other));
        }
        !follows || self.is_overdue(id)
    }

    fn is_overdue(&self, id: Id) -> bool {
        self.member(id).memory.turns_without_headway() >= OVERDUE_AFTER
    }

    /// After such a step it may be too late to search.
    #[inline(always)]
    fn is_at_one_way_step(&self, id: Id) -> bool {
        let member = self.member(id);
        let (Some(guide), Some(wish)) = (self.guide(id), member.wish()) else { return false };
        !guide.ground().leads_back(member.cell, wish)
    }

    fn is_due_a_search(&self, id: Id) -> bool {
        let member = self.member(id);
        let is_early = member.memory.turns_without_headway() < JAMMED_IN_CROWD_AFTER;
        !member.scripted
            && self.crowd.jams.get(&id).is_none_or(|jam| jam.wait == 0)
            && self.heads_jam(id)
            && (!is_early || member.is_large() || self.few_near(id, CLOSE).is_some())
    }

    /// Has those who are `in_jams` search, from the worst off, as far as the turn's effort goes.
    pub(super) fn search_jams(&mut self, in_jams: &[Id]) {
        for (&id, jam) in &mut self.crowd.jams {
            jam.wait = jam.wait.saturating_sub(1);
            if self.members[id as usize].memory.setback == 0 {
                jam.searches = 0;
            }
        }
        // Where one has failed, another may not.
        let by_need = |&id: &Id| {
            let member = self.member(id);
            let searches = self.crowd.jams.get(&id).map_or(0, |jam| jam.searches);
            (
                member.memory.age.max(member.memory.turns_without_headway())
                    / (u16::from(searches) + 1),
                !member.spawn_order,
                id,
            )
        };
        let mut searchers: BinaryHeap<_> = in_jams.iter().map(by_need).collect();

        let allowed = self.effort_per_turn();
        let mut spent = 0;
        while spent < allowed
            && let Some((.., id)) = searchers.pop()
        {
            spent += EFFORT_OF_LOOK;
            if self.is_due_a_search(id) {
                spent += self.search_jam(id);
            }
            if !self.member(id).scripted && self.is_at_one_way_step(id) {
                spent += self.search_before_one_way_step(id);
            }
        }

        let pause = (spent / allowed).min(LONGEST_PAUSE) as u8;
        self.crowd.jams.values_mut().for_each(|jam| jam.wait = jam.wait.max(pause));
    }

    pub(super) fn effort_per_turn(&self) -> usize {
        EFFORT_PER_TURN + self.members.len() / MEMBERS_PER_EFFORT
    }

    /// Returns the effort.
    fn search_jam(&mut self, id: Id) -> usize {
        let Jam { searches, unsolved, .. } = *self.crowd.jams.entry(id).or_default();
        let is_last_level = usize::from(searches) + 1 >= LEVELS.len();
        let level = LEVELS.get(usize::from(searches)).unwrap_or(&LONG);

        // Those who are not in the way now may be later, or may be left with no way.
        let has_one_way_steps = self.guide(id).is_some_and(|it| it.ground().has_one_way_steps());
        let ids = if searches > 0 || has_one_way_steps { self.few_near(id, NEAR) } else { None };
        let mut party = Party::new(ids.unwrap_or(vec![id]), level.scope, unsolved);
        let effort = if self.few_near(id, CLOSE).is_some() {
            level.effort
        } else {
            level.effort.min(CROWDED_EFFORT)
        };
        let mut outcome = self.solve(&mut party, Aim::Few, effort);

        let is_crowded = party.ids.len() > FEW
            || effort < level.effort
                && matches!(outcome, Err(Failure::Search(joint::Failure::OutOfEffort)));
        if is_crowded && !self.member(id).queued {
            outcome = self.solve(&mut party, Aim::Many, level.effort.min(CROWDED_EFFORT));
            // This gets it on, but may undo another's work.
            let is_owed = self.is_overdue(id) || self.member(id).is_large() && searches > 0;
            if is_owed && outcome.is_err() {
                party.start_over(SHORT.scope);
                outcome = self.solve(&mut party, Aim::Searcher, MIDDLE.effort);
            }
        }

        let is_hopeless = !is_crowded
            && matches!(outcome, Err(Failure::Search(failure))
                if is_last_level || failure == joint::Failure::NoWay && party.sees_all());
        let jam = self.crowd.jams.entry(id).or_default();
        jam.wait = level.wait;
        if !matches!(outcome, Err(Failure::Busy)) {
            jam.searches = searches.saturating_add(1);
        }
        if is_hopeless {
            jam.unsolved = Some(party.problem);
            self.members[id as usize].memory.is_hopeless = true;
            self.members[id as usize].queued = true;
        }

        if let Ok(solution) = outcome {
            self.begin_script(&party, solution);
        }
        party.spent
    }

    /// Settles in which order a few members take steps that cannot be taken back. Returns the effort.
    fn search_before_one_way_step(&mut self, id: Id) -> usize {
        let Some(ids) = self.few_near(id, NEAR).filter(|ids| ids.len() > 1) else { return 0 };
        if self.crowd.jams.get(&id).is_some_and(|jam| jam.has_failed_at_step && jam.wait > 0) {
            return 0;
        }
        let mut party = Party::new(ids, MIDDLE.scope, None);

        match self.solve(&mut party, Aim::Few, LONG.effort) {
            Ok(mut solution) => {
                let is_one_way = |step: &&JointStep| {
                    let [from, to] = [step.from, step.to].map(|tile| self.grid.cell_within(tile));
                    let guide = self.guide(party.ids[step.mover]);
                    guide.is_some_and(|guide| !guide.ground().leads_back(from, to))
                };
                // What comes after the last can be searched for when it is needed.
                if let Some(last) = solution.steps.iter().rfind(is_one_way).map(|it| it.number) {
                    solution.steps.retain(|step| step.number <= last);
                }
                self.begin_script(&party, solution);
            }
            Err(Failure::Search(_)) => {
                let jam = self.crowd.jams.entry(id).or_default();
                jam.has_failed_at_step = true;
                jam.wait = jam.wait.max(LONG.wait);
            }
            Err(_) => {}
        }
        party.spent
    }

    /// `id` and all within `reach` tiles who could join its party, unless they are more than a few.
    fn few_near(&self, id: Id, reach: u32) -> Option<Vec<Id>> {
        let stride = self.grid.stride();
        let UVec2 { x, y } = self.grid.padded_position(self.member(id).cell).as_uvec2();
        let can_join = |&other: &Id| self.blocks(id, other) && self.can_join(other, id);

        let mut ids = vec![id];
        for row in y.saturating_sub(reach)..=y + reach {
            let first_cell = row * stride + x.saturating_sub(reach);
            let last_cell = row * stride + (x + reach).min(stride - 1);
            let first = self.members.partition_point(|member| member.cell < first_cell) as Id;
            let in_row =
                (first..self.ids().end).take_while(|&it| self.member(it).cell <= last_cell);

            ids.extend(in_row.filter(can_join).take(FEW));
            if ids.len() > FEW {
                return None;
            }
        }
        Some(ids)
    }

    fn begin_script(&mut self, party: &Party, Solution { steps, gets_on }: Solution) {
        let tile = self.grid.tile(self.member(party.ids[0]).cell);
        debug!(
            "{} agents round {tile} get by each other in {} steps",
            party.ids.len(),
            steps.len()
        );

        let mut cast = Vec::new();
        for (mover, (&id, is_own)) in party.ids.iter().zip(gets_on).enumerate() {
            let own_steps = steps.iter().rev().filter(|step| step.mover == mover);
            let steps: Vec<_> =
                own_steps.map(|it| ScriptStep { number: it.number, to: it.to.into() }).collect();
            self.members[id as usize].memory.is_hopeless &= !is_own;
            if !steps.is_empty() {
                self.crowd.jams.entry(id).or_default().part =
                    Part { script: party.problem, steps, is_own, idle: 0 };
                cast.push(id);
            }
        }
        self.follow_script(&cast);
    }

    /// Drops what is remembered of jams that are over.
    pub(super) fn forget_jams(&mut self) {
        self.crowd.jams.retain(|&id, jam| {
            let member = &mut self.members[id as usize];
            member.has_jam = !jam.part.steps.is_empty() || member.memory.setback > 0;
            member.has_jam
        });
    }
}
