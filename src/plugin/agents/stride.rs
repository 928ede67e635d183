//! When an agent that has a speed takes its steps, and where it is between them.
//!
//! Its `Tile` leads. It steps in the last turn before it would otherwise get to that tile and have to
//! wait, so what is shown never stops between two steps.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::guides::{GuideSources, Heading};
use crate::{
    board::BoardShape,
    field::{AgentSpeed, speed::Progress},
    plugin::{Agent, FreeMover, Tile, Turns},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::plugin) struct Stride {
    /// Its tile, the one before, and the one before that.
    tiles: [Tile; 3],
    /// Of the last step, and of the one before.
    lengths: [Progress; 2],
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

impl Stride {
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
        // One that is too fast for the turns has no more to go than is shown.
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
    ) -> Option<Vec2> {
        let mut left = (self.shown_left() as f32 + self.shown_pace as f32 * share).max(0.0);
        let mut point = shape.center(tile.0);
        for (before, length) in self.tiles[1..].iter().zip(self.lengths.map(|it| it.max(1) as f32))
        {
            point = point.lerp(shape.center(before.0), (left / length).clamp(0.0, 1.0));
            left -= length;
        }
        (self.tiles[0] == tile).then_some(point)
    }
}

/// Makes those who have too far to go sit out the turn.
pub(super) fn begin_turn(
    turns: Option<Res<Turns>>,
    mut agents: Query<(&mut Agent, &AgentSpeed, &Tile), Without<FreeMover>>,
) {
    let interval = turns.map_or_else(|| Turns::default().interval(), |turns| turns.interval());
    agents.iter_mut().for_each(|(mut agent, speed, &tile)| {
        let agent = agent.bypass_change_detection();
        let kept = agent.trip.details().stride.filter(|stride| stride.tiles[0] == tile);
        let mut stride = kept.unwrap_or(Stride { tiles: [tile; 3], ..default() });
        // A saved game may hold any number.
        let least = if stride.is_stopping { 0 } else { -stride.pace.clamp(0, Progress::MAX / 8) };
        stride.left = stride.left.clamp(least, Progress::MAX / 8);
        stride.pace = speed.progress_in(interval);
        // It keeps enough ahead of it for a slow to end at any moment.
        let unslowed = speed.without_factor().progress_in(interval).min(stride.lengths[0]);
        stride.is_stopping = stride.pace > 0 && stride.left < stride.pace.max(unslowed);
        agent.rest = agent.rest.max((!stride.is_stopping).into());
        agent.trip.details().stride = Some(stride);
    });
}

/// Adds the steps that were taken, and lets the turn's time pass.
pub(super) fn end_turn(
    sources: GuideSources,
    mut agents: Query<(&mut Agent, &AgentSpeed, &Tile, Heading), Without<FreeMover>>,
) {
    if agents.is_empty() {
        return;
    }
    let guides = sources.guides();
    agents.iter_mut().for_each(|(mut agent, speed, &tile, heading)| {
        let Agent { trip, mid_step, .. } = agent.bypass_change_detection();
        let Some(stride) = &mut trip.details().stride else { return };
        let [from, before, _] = stride.tiles;
        *mid_step = from != tile || stride.left > 0;
        let shown = stride.left.max(0);
        stride.left -= stride.pace;
        stride.shown_pace = shown - stride.shown_left();
        let Some(ground) = guides.ground(&heading).filter(|_| from != tile) else { return };
        let Some((start, end)) = ground.grid.cell(from.0).zip(ground.grid.cell(tile.0)) else {
            return;
        };
        let length = speed.length_of_step(ground, start, end);
        if length < stride.pace - stride.pace / 1000 {
            warn_of_too_few_turns(*speed);
        }
        stride.tiles = if ground.is_by_link(start, end) { [tile; 3] } else { [tile, from, before] };
        stride.lengths = [length, stride.lengths[0]];
        (stride.left, stride.is_stopping) = ((stride.left + length).max(0), false);
        stride.shown_pace = shown + length - stride.left;
    });
}

#[cold]
fn warn_of_too_few_turns(speed: AgentSpeed) {
    let speed = speed.tiles_per_second() * speed.factor();
    warn_once!("a speed of {speed} needs more than a step a turn: raise the rate of `Turns`");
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
