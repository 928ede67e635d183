//! An agent's own route, what it was found for, and whether it has to be found again.

use std::hash::{Hash, Hasher};

use bevy::{
    platform::sync::atomic::{AtomicU64, Ordering},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use crate::{
    board::Revision,
    crowd::{Itinerary, Manner},
    field::{Goal, PlacedGoal, distance::Units},
    plugin::{Chase, Destination, Tile},
};

/// Numbers the passes over agents' routes. A course counts only if the last pass has seen it.
#[derive(Resource, Default)]
pub(in crate::plugin) struct Pass {
    pub(in crate::plugin) now: u64,
    pub(super) before: u64,
}

pub(super) fn begin_pass(mut pass: ResMut<Pass>) {
    // Unique among worlds, since a scene can carry a course from one to another.
    static NEXT: AtomicU64 = AtomicU64::new(2);
    *pass = Pass { now: NEXT.fetch_add(1, Ordering::Relaxed), before: pass.now.max(1) };
}

/// Where a route is to end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(in crate::plugin) struct Aim {
    pub(in crate::plugin) tile: Tile,
    pub(in crate::plugin) adjacent: bool,
    /// The agent stops when this many steps are left.
    pub(in crate::plugin) short: u32,
}

impl Aim {
    pub(in crate::plugin) fn of(destination: Destination) -> Self {
        Self { tile: Tile(destination.tile()), adjacent: destination.is_adjacent(), short: 0 }
    }

    /// A chase ends beside its prey, whose own tile may be held or impassable.
    pub(in crate::plugin) fn after(chase: Chase, prey: Tile) -> Self {
        Self { tile: prey, adjacent: chase.range() > 0, short: chase.range().saturating_sub(1) }
    }

    pub(in crate::plugin) fn goal(self) -> PlacedGoal {
        if self.adjacent { Goal::default().adjacent() } else { Goal::default() }.at(self.tile.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(in crate::plugin) enum Kind {
    /// The one route to the aim.
    #[default]
    Shortest,
    /// Other solid agents have made it another. It is given up when the route from `origin` gets
    /// shorter than `shortest`, a test that does not depend on when edits were made or saved.
    Adapted { origin: Tile, shortest: Units },
    /// The game's own.
    Given,
    /// The way out from under an obstacle.
    Uncovering,
    /// A field's, as if the agent's own obstacle were not there. It ends at a goal if it `arrives`.
    Lifted { arrives: bool },
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub(in crate::plugin) enum Due {
    Nothing,
    /// A better route may have opened.
    Check,
    #[default]
    Search,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::plugin) struct Course {
    pub(in crate::plugin) itinerary: Itinerary,
    pub(in crate::plugin) aim: Aim,
    pub(in crate::plugin) kind: Kind,
    pub(in crate::plugin) due: Due,
    /// Where the agent was in the last pass.
    pub(super) from: Tile,
    /// Turns for which something has been due.
    pub(in crate::plugin) waited: u32,
    /// Turns until it is next weighed against the traffic.
    pub(super) traffic_in: u16,
    #[serde(skip)]
    pub(in crate::plugin) seen: Seen,
}

/// What the last pass knew. It is no part of a saved game, nor of a comparison.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::plugin) struct Seen {
    pub(in crate::plugin) pass: u64,
    pub(super) field: Option<Entity>,
    /// The prey, the job or the goal.
    pub(in crate::plugin) goal: Option<Entity>,
    pub(in crate::plugin) board: Revision,
    pub(super) distances: Revision,
    pub(super) on_own_obstacle: bool,
}

impl PartialEq for Seen {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Seen {}

impl Hash for Seen {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Course {
    #[inline]
    pub(in crate::plugin) fn manner(&self) -> Manner {
        let arrives = match self.kind {
            Kind::Uncovering => false,
            Kind::Lifted { arrives } => arrives,
            // While it waits for a search, its old route may end anywhere.
            _ => self.due != Due::Search,
        };
        Manner {
            short: self.aim.short as usize,
            arrives,
            exact: self.kind == Kind::Given,
            on_own_obstacle: self.seen.on_own_obstacle,
        }
    }

    /// Whether it has no step to take until a search is done.
    pub(in crate::plugin) fn is_searching(&self) -> bool {
        self.due == Due::Search && self.itinerary.steps() <= self.aim.short as usize
    }

    pub(super) fn begin_turn(&mut self) {
        self.waited = self.waited.saturating_add((self.due != Due::Nothing).into());
        self.traffic_in = self.traffic_in.saturating_sub(1);
    }

    pub(super) fn ask_for(&mut self, due: Due) {
        self.due = self.due.max(due);
    }

    /// Marks it as no longer the one route, which from `origin` is `shortest` long.
    pub(super) fn mark_adapted(&mut self, origin: IVec2, shortest: Units) {
        self.kind = Kind::Adapted { origin: Tile(origin), shortest };
    }
}
