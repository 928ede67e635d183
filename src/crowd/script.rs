//! Carrying out the joint moves that a search has found.
//!
//! A *script* numbers the steps of a few members. Each is taken as soon as no earlier one needs its
//! cells, so members of any speed can follow it, and do so side by side. Until then its cells are
//! claimed, so that nobody walks into the way. A script that meets anything unforeseen is dropped.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Id, Plan, passage::Passage};
use crate::{board::grid::Cell, sort};

/// A script that has stood still for this many turns is dropped, so that its cells are free again.
const LONGEST_IDLE: u8 = 64;

/// One member's share of a script.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Part {
    /// The same for all who follow one script.
    pub(super) script: u32,
    /// From the last, so that a step is a pop.
    pub(super) steps: Vec<ScriptStep>,
    /// It leads toward the member's own target, and not just out of another's way.
    pub(super) is_own: bool,
    /// Turns since any step of the script was taken.
    pub(super) idle: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct ScriptStep {
    /// Steps with the same number are taken together.
    pub(super) number: u32,
    pub(super) to: [i32; 2],
}

/// A step that is still to be taken.
#[derive(Clone, Copy)]
struct Pending {
    id: Id,
    number: u32,
    from: Cell,
    to: Cell,
    /// It is the member's next, and the member is ready.
    is_due: bool,
}

impl Plan<'_> {
    pub(super) fn follow_scripts(&mut self) {
        let jams = self.crowd.jams.iter().filter(|(_, jam)| !jam.part.steps.is_empty());
        let mut parts: Vec<_> = jams.map(|(&id, jam)| [jam.part.script, id]).collect();
        sort::by_key(&mut parts, |part| part.map(i64::from));

        for parts in parts.chunk_by(|one, other| one[0] == other[0]) {
            self.follow_script(&Vec::from_iter(parts.iter().map(|&[_, id]| id)));
        }
    }

    /// Chooses for the `cast` of one script, or drops it.
    pub(super) fn follow_script(&mut self, cast: &[Id]) {
        let before: Vec<_> = cast.iter().map(|&id| self.member(id).next()).collect();
        cast.iter().for_each(|&id| self.stay(id));
        let goes_on = self.pending_steps(cast).is_some_and(|steps| self.take_due(&steps));
        let is_idle = cast.iter().all(|&id| self.member(id).step().is_none());

        for (&id, before) in cast.iter().zip(before) {
            let member = &mut self.members[id as usize];
            let Part { steps, idle, .. } = &mut self.crowd.jams.entry(id).or_default().part;
            *idle = if is_idle { idle.saturating_add(self.is_first_round.into()) } else { 0 };
            if !goes_on {
                trace!("the script of the agent on {} is dropped", self.grid.tile(member.cell));
                member.set_next(before);
                steps.clear();
                continue;
            }
            if member.step().is_some() {
                steps.pop();
            }
            member.scripted = true;
            member.queued = false;
            member.mid_route = false;
            member.memory.set_detour_from(None);
        }
    }

    /// In their order. `None` if one of the `cast` cannot take its next.
    fn pending_steps(&self, cast: &[Id]) -> Option<Vec<Pending>> {
        let mut pending = Vec::new();
        for &id in cast {
            let member = self.member(id);
            let part = self
                .crowd
                .jams
                .get(&id)
                .map(|jam| &jam.part)
                .filter(|it| it.idle < LONGEST_IDLE)?;
            let mut from = member.cell;
            for (index, step) in part.steps.iter().rev().enumerate() {
                let to = self.grid.cell(step.to.into())?;
                if index == 0 && !self.guide(id)?.can_move(from, to) && member.wish() != Some(to) {
                    return None;
                }
                let is_due = index == 0 && member.ready;
                pending.push(Pending { id, number: step.number, from, to, is_due });
                from = to;
            }
        }
        sort::by_key(&mut pending, |step| [step.number.into()]);
        Some(pending)
    }

    /// Returns `false`, with nothing claimed, if someone is in the way of the first.
    fn take_due(&mut self, steps: &[Pending]) -> bool {
        for (index, together) in steps.chunk_by(|one, other| one.number == other.number).enumerate()
        {
            if together.iter().all(|step| step.is_due) {
                together.iter().for_each(|step| self.claim(step.id, step.to));
                if together.iter().all(|step| self.passage(step.id, step.to) == Passage::Open) {
                    continue;
                }

                for step in together.iter().rev() {
                    self.unclaim(step.id);
                    self.stay(step.id);
                }
                if index == 0 {
                    return false;
                }
            }
            together.iter().for_each(|step| self.reserve(step.id, step.from, step.to));
        }
        true
    }
}
