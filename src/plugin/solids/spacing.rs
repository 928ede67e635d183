//! Keeping solid agents apart between their tiles, when some are slower than others.
//!
//! An agent's `Tile` leads, so another may step onto the tile that it is still shown leaving. That one
//! is then held back: it is never further onto a tile than the other is off it. An agent with a speed
//! loses that time. One without is only shown later, and catches up.

use std::time::Duration;

use bevy::{platform::collections::HashMap, prelude::*};

use super::roster::Roster;
use crate::{
    board::grid::Grid,
    crowd::{Id, Trail, footprint},
    field::AgentSpeed,
    plugin::{Agent, FreeMover, Solid, SolidGroups, Tile, agents::agent::Outcome},
};

/// The slowness of an agent that steps in every turn.
const EVERY_TURN: u16 = 16;

#[derive(Resource, Default)]
pub(in crate::plugin) struct Paces {
    /// In the last round, a solid agent had a speed or a period.
    pub(super) any_slow: bool,
    /// Any agent may have a stride. A game in which none has had one is spared the look.
    pub(in crate::plugin) any_stride: bool,
    /// Solid agents have had a round since they were last kept apart.
    has_new_steps: bool,
}

impl Paces {
    pub(super) fn note_round(&mut self, any_slow: bool) {
        self.has_new_steps = true;
        self.any_slow = any_slow;
        self.any_stride |= any_slow;
    }
}

/// How long a step takes an agent, for the crowd planner. `None` if it is frozen.
#[inline(always)]
pub(super) fn slowness(
    agent: &Agent,
    speed: Option<&AgentSpeed>,
    interval: Duration,
) -> Option<u16> {
    let by_period = agent.period().saturating_mul(EVERY_TURN);
    let Some(speed) = speed else { return Some(by_period) };

    let tiles_per_turn = speed.tiles_per_second() * speed.factor() * interval.as_secs_f32();
    let by_speed = ((f32::from(EVERY_TURN) / tiles_per_turn) as u16).max(1);
    let slowness = if agent.period() > 1 { by_speed.max(by_period) } else { by_speed };
    (tiles_per_turn > 0.0).then_some(slowness)
}

/// Returns whether `agent` stands between two tiles, frozen or behind one that is. If so, the tiles that
/// it has yet to leave are closed, so that others go round and are not held back in their turn.
#[inline(never)]
pub(super) fn note_trail(agent: &mut Agent, id: Id, grid: Grid, roster: &mut Roster) -> bool {
    let Some(stride) = agent.trip.stride().filter(|stride| stride.is_stopped_short()) else {
        return false;
    };
    let cells = stride.trail().filter_map(|(tile, _)| grid.cell(tile.0));
    roster.trails.extend(cells.map(|cell| Trail { id, cell }));

    if stride.has_pace() && agent.this_turn.outcome == Outcome::SatOut {
        agent.this_turn.outcome = Outcome::Blocked;
    }
    true
}

struct Walker<'a> {
    agent: &'a mut Agent,
    groups: SolidGroups,
    has_speed: bool,
}

/// It runs before the steps of a turn, and after each round of them.
pub(super) fn keep_apart<const IS_BEFORE_STEPS: bool>(
    mut paces: ResMut<Paces>,
    with_speeds: Query<(), (With<Solid>, With<AgentSpeed>)>,
    mut agents: Query<
        (&mut Agent, &Tile, Has<AgentSpeed>, Option<&SolidGroups>),
        (With<Solid>, Without<FreeMover>),
    >,
) {
    let is_due = IS_BEFORE_STEPS || std::mem::take(&mut paces.has_new_steps);
    if !is_due || !paces.any_stride && with_speeds.is_empty() {
        return;
    }
    let mut agents: Vec<_> = agents.iter_mut().collect();
    let mut walkers = Vec::new();
    let mut on_tiles = Tiles::default();
    for (agent, tile, has_speed, groups) in &mut agents {
        let agent = agent.bypass_change_detection();
        if !*has_speed {
            agent.follow_tile::<IS_BEFORE_STEPS>(**tile);
        }
        if agent.trip.stride().is_some_and(|stride| stride.is_under_way()) {
            tiles_of(tile.0, agent).for_each(|tile| on_tiles.add(tile, walkers.len()));
            let groups = groups.copied().unwrap_or_default();
            walkers.push(Walker { agent, groups, has_speed: *has_speed });
        }
    }

    // One who is held back holds back those behind it in turn. The outcome is the same in any order.
    let mut leaders = Vec::from_iter(0..walkers.len());
    let mut trail = Vec::new();
    while let Some(leader) = leaders.pop() {
        trail.clear();
        trail.extend(walkers[leader].agent.trip.stride().into_iter().flat_map(|it| it.trail()));
        let groups = walkers[leader].groups;
        for &(left, lag) in &trail {
            for follower in tiles_of(left.0, walkers[leader].agent).flat_map(|it| on_tiles.at(it)) {
                let Walker { agent, groups: own, has_speed } = &mut walkers[follower];
                if follower != leader
                    && own.blocks(groups)
                    && agent.hold_back(lag, *has_speed && IS_BEFORE_STEPS)
                {
                    leaders.push(follower);
                }
            }
        }
    }
}

fn tiles_of(tile: IVec2, agent: &Agent) -> impl Iterator<Item = IVec2> + use<> {
    let IRect { min, max } = footprint::area(tile, agent.extra_size + 1);
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| ivec2(x, y)))
}

/// The walkers on each tile, as lists that share one allocation.
#[derive(Default)]
struct Tiles {
    latest: HashMap<IVec2, usize>,
    /// A walker, and the entry before it on its tile.
    entries: Vec<(usize, Option<usize>)>,
}

impl Tiles {
    fn add(&mut self, tile: IVec2, walker: usize) {
        let before = self.latest.insert(tile, self.entries.len());
        self.entries.push((walker, before));
    }

    fn at(&self, tile: IVec2) -> impl Iterator<Item = usize> {
        std::iter::successors(self.latest.get(&tile).copied(), |&entry| self.entries[entry].1)
            .map(|entry| self.entries[entry].0)
    }
}
