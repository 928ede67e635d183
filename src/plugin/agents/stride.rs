//! When an agent that has a speed takes its steps, and where it is between them.
//!
//! Its `Tile` leads. It steps in the last turn before it would otherwise get to that tile and have to
//! wait, so what is shown never stops between two steps.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    guides::{GuideSources, Guides},
    stepping::Round,
};
use crate::{
    board::{BoardShape, storey},
    field::{AgentSpeed, speed::Progress},
    plugin::{
        Agent, FreeMover, Tile, Turns,
        fields::relations::{AgentField, AgentFieldItem},
    },
};

/// The most that a saved game's lengths count as, so that their sums cannot overflow.
const FURTHEST: Progress = Progress::MAX / 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct PastStep {
    from: Tile,
    length: Progress,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::plugin) struct Stride {
    pub(super) tile: Tile,
    /// The steps to that tile that it has yet to be shown to finish, and at least the last.
    steps: Vec<PastStep>,
    /// How far it will be from its tile at the next turn. Below 0, it gets there sooner.
    left: Progress,
    /// How far it goes in a turn.
    pace: Progress,
    /// How far it is shown to go in a turn. After a sudden haste that is less, so that it does not
    /// get to its tile and wait, and in the next turn it is more.
    shown_pace: Progress,
    /// It was free to step and did not, so the time that it has to spare is not saved up.
    is_stopping: bool,
}

/// How far behind an agent is shown, in parts of one of its steps.
#[derive(Clone, Copy)]
pub(in crate::plugin) struct Lag(i64);

impl Lag {
    const STEP: i64 = 1 << 10;
}

impl Stride {
    pub(super) fn at(tile: Tile) -> Self {
        Self { tile, ..default() }
    }

    /// How far from its tile it was shown as the turn began.
    fn shown_before(&self) -> Progress {
        self.shown_left().saturating_add(self.shown_pace).clamp(0, FURTHEST)
    }

    /// Whether it is shown to move in this turn, or is yet to be.
    pub(in crate::plugin) fn is_under_way(&self) -> bool {
        self.shown_before() > 0
    }

    /// Whether it is shown to stand still in this turn, short of its tile.
    pub(in crate::plugin) fn is_stopped_short(&self) -> bool {
        self.left > 0 && self.shown_pace == 0
    }

    /// Whether its speed is above 0.
    pub(in crate::plugin) fn has_pace(&self) -> bool {
        self.pace > 0
    }

    /// The tiles that it is shown leaving in this turn, each with how much of that is left after it.
    pub(in crate::plugin) fn trail(&self) -> impl Iterator<Item = (Tile, Lag)> {
        let mut later: i128 = 0;
        self.steps.iter().rev().map_while(move |step| {
            let length = i128::from(step.length.max(1));
            let lag = (i128::from(self.left) - later) * i128::from(Lag::STEP) / length;
            let is_unfinished = i128::from(self.shown_before()) > later;
            later += length;
            is_unfinished.then_some((step.from, Lag(lag as i64)))
        })
    }

    /// Those of them that it is still shown leaving as the turn ends.
    pub(in crate::plugin) fn tiles_still_left(&self) -> impl Iterator<Item = Tile> {
        self.trail().filter(|(_, lag)| lag.0 > 0).map(|(tile, _)| tile)
    }

    #[inline]
    fn shown_left(&self) -> Progress {
        if self.is_stopping { self.left } else { self.left.max(0) }
    }

    /// Takes `pace` for the `rest` of the `interval` between two turns.
    fn change_pace(&mut self, pace: Progress, rest: Duration, interval: Duration) {
        let [rest, interval] =
            [rest, interval].map(|time| time.as_nanos().clamp(1, u64::MAX.into()) as i128);
        let in_rest = |pace: Progress| i128::from(pace) * rest / interval;
        let shown = i128::from(self.shown_left()) + in_rest(self.shown_pace);
        // One that has stopped has no more to go than is shown.
        let to_go = (i128::from(self.left) + in_rest(self.pace)).min(shown);
        (self.left, self.pace) = ((to_go - in_rest(pace)) as Progress, pace);
        self.shown_pace =
            ((shown - i128::from(self.shown_left())).saturating_mul(interval) / rest) as Progress;
    }

    /// Where it is when `share` of the time to the next turn is still to come. `None` if the game has
    /// put it somewhere else.
    #[inline]
    pub(in crate::plugin) fn point(
        &self,
        tile: Tile,
        shape: BoardShape,
        share: f32,
    ) -> Option<Vec3> {
        let mut left = (self.shown_left() as f32 + self.shown_pace as f32 * share).max(0.0);
        let mut point = shape.center_3d(tile.0);
        for step in self.steps.iter().rev() {
            let length = step.length.max(1) as f32;
            point = point.lerp(shape.center_3d(step.from.0), (left / length).clamp(0.0, 1.0));
            left -= length;
        }
        (self.tile == tile).then_some(point)
    }

    /// How many steps it may be shown behind its tile.
    pub(in crate::plugin) fn steps_behind(&self) -> usize {
        self.steps.len()
    }

    /// Lets the time to the next turn pass, and returns whether it is to step in this one.
    fn begin_turn(&mut self, speed: AgentSpeed, interval: Duration) -> bool {
        let least = if self.is_stopping { 0 } else { -self.pace.clamp(0, FURTHEST) };
        self.left = self.left.clamp(least, FURTHEST);
        self.pace = speed.progress_in(interval);
        self.forget_finished_steps();

        // It keeps enough ahead of it for a slow to end at any moment.
        let last_length = self.steps.last().map_or(0, |step| step.length);
        let unslowed = speed.without_factor().progress_in(interval).min(last_length);
        self.is_stopping = self.pace > 0 && self.left < self.pace.max(unslowed);

        let shown = self.left.max(0);
        self.left -= self.pace;
        self.shown_pace = shown - self.shown_left();
        self.is_stopping
    }

    fn forget_finished_steps(&mut self) {
        let mut first = self.steps.len();
        let mut covered: Progress = 0;
        while first > 0 && covered < self.left.max(1) {
            first -= 1;
            covered = covered.saturating_add(self.steps[first].length);
        }
        self.steps.drain(..first);
    }

    fn add_step(&mut self, to: Tile, length: Progress, is_link: bool) {
        let is_jump = is_link && !storey::are_stairs(self.tile.0, to.0);
        if is_jump {
            self.steps.clear();
        }
        self.steps.push(PastStep { from: if is_jump { to } else { self.tile }, length });
        self.tile = to;

        let shown = self.shown_left() + self.shown_pace + length;
        self.left += length;
        self.is_stopping = self.left < 0;
        self.shown_pace = shown - self.shown_left();
    }
}

impl Agent {
    /// Keeps the stride of an agent that has no speed. It only says where the agent is shown.
    pub(in crate::plugin) fn follow_tile<const IS_BEFORE_STEPS: bool>(&mut self, tile: Tile) {
        const LENGTH: Progress = 1 << 24;
        let Some(stride) = self.trip.stride() else { return };
        let has_moved = stride.tile != tile;
        if IS_BEFORE_STEPS && (has_moved || stride.left <= 0) {
            self.trip.details().stride = None;
            return;
        }

        let Some(stride) = &mut self.trip.details().stride else { return };
        let rest = if IS_BEFORE_STEPS {
            stride.shown_pace = 0;
            stride.forget_finished_steps();
            self.rest.saturating_sub(1)
        } else if has_moved {
            stride.add_step(tile, LENGTH, stride.tile.0.chebyshev_distance(tile.0) > 1);
            self.rest
        } else {
            return;
        };

        // It gets to its tile, at an even pace, as it may next step.
        let before = stride.shown_before();
        stride.shown_pace = before / (Progress::from(rest) + 1);
        stride.left = before - stride.shown_pace;
    }

    /// Leaves at least `lag` of its last step for after this turn. Returns whether that is a change.
    pub(in crate::plugin) fn hold_back(&mut self, lag: Lag, may_sit_out: bool) -> bool {
        let Some(stride) = &mut self.trip.details().stride else { return false };
        let length = stride.steps.last().map_or(0, |step| step.length);
        let before = stride.shown_before();
        let left = (i128::from(lag.0) * i128::from(length)).div_euclid(Lag::STEP.into());
        let left = left.clamp((-FURTHEST).into(), before.into()) as Progress;
        if left <= stride.left {
            return false;
        }

        stride.left = left;
        stride.is_stopping &= left <= 0;
        stride.shown_pace = before - stride.shown_left();
        self.this_turn.has_time_left &= left < 0;
        if may_sit_out && left > 0 {
            self.rest = self.rest.max(1);
        }
        true
    }
}

/// Makes those who have too far to go sit out the turn.
pub(super) fn begin_turn(
    turns: Option<Res<Turns>>,
    mut agents: Query<(&mut Agent, &AgentSpeed, &Tile), Without<FreeMover>>,
) {
    let interval = turns.map_or_else(|| Turns::default().interval(), |turns| turns.interval());
    agents.iter_mut().for_each(|(mut agent, &speed, &tile)| {
        let agent = agent.bypass_change_detection();
        if !agent.trip.stride_from(tile).begin_turn(speed, interval) {
            agent.rest = agent.rest.max(1);
        }
    });
}

/// Adds the steps of this round, and lists the agents that have time for another.
pub(super) fn add_steps(
    sources: GuideSources,
    mut agents: Query<(Entity, &mut Agent, &AgentSpeed, &Tile, AgentField), Without<FreeMover>>,
    mut round: ResMut<Round>,
) {
    let last_round = std::mem::take(&mut round.agents);
    if agents.is_empty() {
        return;
    }

    let guides = sources.guides();
    if round.is_first {
        agents.iter_mut().for_each(|agent| round.agents.extend(add_step(agent, &guides)));
    }
    for entity in last_round {
        round.agents.extend(agents.get_mut(entity).ok().and_then(|agent| add_step(agent, &guides)));
    }
}

/// Returns the agent if it has stepped, and may step again.
fn add_step(
    (entity, mut agent, speed, &tile, field): (
        Entity,
        Mut<Agent>,
        &AgentSpeed,
        &Tile,
        AgentFieldItem,
    ),
    guides: &Guides,
) -> Option<Entity> {
    let agent = agent.bypass_change_detection();
    let has_stepped = agent.has_stepped();
    let is_on_course = agent.trip.course().is_none_or(|course| course.from == tile);
    let stride = agent.trip.details().stride.as_mut()?;
    agent.this_turn.is_mid_step = has_stepped || stride.left + stride.pace > 0;
    agent.this_turn.has_time_left = false;
    if stride.tile == tile {
        return None;
    }

    let ground = guides.ground(&field)?;
    let (from, to) = ground.grid.cell(stride.tile.0).zip(ground.grid.cell(tile.0))?;
    stride.add_step(tile, speed.length_of_step(ground, from, to), ground.is_by_link(from, to));
    agent.this_turn.has_time_left = stride.is_stopping && agent.rest == 0 && is_on_course;
    agent.this_turn.has_time_left.then_some(entity)
}

/// Has a new speed count for the rest of the time to the next turn: all of it, if one is `IN_TURN`.
pub(super) fn take_in_changes<const IN_TURN: bool>(
    turns: Option<Res<Turns>>,
    mut agents: Query<(&mut Agent, &AgentSpeed), (Changed<AgentSpeed>, Without<FreeMover>)>,
) {
    let Some(turns) = turns else { return };
    let interval = turns.interval();
    let rest = if IN_TURN { interval } else { interval.saturating_sub(turns.elapsed()) };
    for (mut agent, speed) in &mut agents {
        let Some(stride) = &mut agent.bypass_change_detection().trip.details().stride else {
            continue;
        };
        let pace = speed.progress_in(interval);
        if pace != stride.pace {
            stride.change_pace(pace, rest, interval);
        }
    }
}
