//! When an agent that has a speed takes its steps, and where it is between them.
//!
//! Its `Tile` leads. It steps in the last turn before it would otherwise get to that tile and have to
//! wait, so what is shown never stops between two steps.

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
    /// It was free to step and did not, so the time that it has to spare is not saved up.
    is_stopping: bool,
}

impl Stride {
    /// Where it is when `share` of the time to the next turn is still to come. `None` if the game has
    /// put it somewhere else.
    #[inline]
    pub(in crate::plugin) fn point(
        &self,
        tile: Tile,
        shape: BoardShape,
        share: f32,
    ) -> Option<Vec2> {
        // One that is too fast for the turns is shown at the pace that it gets.
        let pace = if self.left == 0 { self.pace.min(self.lengths[0]) } else { self.pace };
        let mut left = (self.left as f32 + pace as f32 * share).max(0.0);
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
        stride.is_stopping = stride.left < stride.pace;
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
        stride.left -= stride.pace;
        let Some(ground) = guides.ground(&heading).filter(|_| from != tile) else { return };
        let Some((start, end)) = ground.grid.cell(from.0).zip(ground.grid.cell(tile.0)) else { return };
        let length = speed.length_of_step(ground, start, end);
        if length < stride.pace - stride.pace / 1000 {
            warn_once!("a speed of {} tiles a second needs more than a step a turn: raise the rate of `Turns`", speed.tiles_per_second() * speed.factor());
        }
        stride.tiles = if ground.is_by_link(start, end) { [tile; 3] } else { [tile, from, before] };
        stride.lengths = [length, stride.lengths[0]];
        (stride.left, stride.is_stopping) = ((stride.left + length).max(0), false);
    });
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
        let old = std::mem::replace(&mut stride.pace, speed.progress_in(interval));
        let gain =
            (i128::from(stride.pace) - i128::from(old)).saturating_mul(rest.as_nanos() as i128);
        stride.left =
            stride.left.saturating_sub((gain / interval.as_nanos().max(1) as i128) as Progress);
    }
}
