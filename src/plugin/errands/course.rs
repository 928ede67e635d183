//! An agent's own guide: its route, what that leads to, and whether it has to be found again.

use std::borrow::Cow;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::target::{Area, Target};
use crate::{
    board::grid::Grid,
    crowd::{Itinerary, Manner, TargetArea},
    field::{Field, PlacedGoal, Reach, distance::Units, ground::Ground, regions::Reachable},
    plugin::{Tile, fields::variants::FieldId, unsaved::Unsaved},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(in crate::plugin) enum Kind {
    /// The one route to the target.
    #[default]
    Shortest,
    /// The same steps, which it reads from a field. It holds no route.
    Field,
    /// Other solid agents have made it another. It is given up when the route from `origin` gets
    /// shorter than `shortest`, a test that does not depend on when edits were made or saved.
    Adapted { origin: Tile, shortest: Units },
    /// The game's own.
    Given,
    /// Round those that will not move, and back to where it was going.
    Round,
    /// Past a queue. It is still one of those who are bound for its target, and shoves none of them.
    PastQueue,
    /// Out from under an obstacle, or off closed tiles.
    WalkingOut,
}

impl Kind {
    pub(in crate::plugin) fn is_found_by_search(self) -> bool {
        matches!(self, Self::Shortest | Self::Adapted { .. })
    }

    /// Whether the route is a short one that comes before that to the target.
    pub(super) fn is_aside(self) -> bool {
        matches!(self, Self::Round | Self::PastQueue | Self::WalkingOut)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::plugin) struct Course {
    pub(in crate::plugin) target: Target,
    /// The tiles that stand in for a target that is cut off, if the agent settles for the nearest.
    pub(in crate::plugin) nearest: Vec<Tile>,
    pub(in crate::plugin) kind: Kind,
    pub(in crate::plugin) route: Itinerary,
    /// The agent's tile, when the route last started there.
    pub(in crate::plugin) from: Tile,
    /// The route is closed, has changed its length, or leads to an earlier target.
    pub(super) needs_search: bool,
    /// Turns until it is next weighed against the traffic.
    pub(super) traffic_in: u16,
    #[serde(skip)]
    pub(in crate::plugin) known: Unsaved<Findings>,
}

/// What the last pass found out. Without it the next pass takes longer, and decides the same.
#[derive(Debug, Default)]
pub(in crate::plugin) struct Findings {
    pub(in crate::plugin) pass: u64,
    pub(super) field: Option<FieldId>,
    /// A check for a better route would change nothing.
    pub(super) is_best: bool,
    /// The prey, the job or the goal.
    pub(in crate::plugin) goal: Option<Entity>,
    /// Which of the shared fields leads to its target.
    pub(in crate::plugin) shared_slot: Option<u32>,
    pub(super) accepts_nearest: bool,
    /// It can stand on its tile, whatever its own obstacle makes of that.
    pub(super) may_stay: bool,
    /// The hash of its view.
    pub(super) view: u64,
    /// What it could reach when it last chose the nearest tiles.
    pub(super) reachable: Option<Reachable>,
    /// Its route leads away from a threat, and to no goal.
    pub(super) flees: bool,
}

impl Course {
    #[inline]
    pub(in crate::plugin) fn manner(&self) -> Manner {
        Manner {
            // While it waits for a search, its old route may end anywhere.
            arrives: !self.needs_search && !self.kind.is_aside() && !self.known.flees,
            exact: self.kind == Kind::Given,
            goes_round: self.kind == Kind::Round,
            on_own_obstacle: self.known.may_stay,
            accepts_nearest: self.known.accepts_nearest,
            target: match self.target {
                Target::Area(area) if self.kind != Kind::Given && self.nearest.is_empty() => {
                    Some(TargetArea { tiles: area.tiles(0), reach: area.reach })
                }
                _ => None,
            },
        }
    }

    /// Whether others with its target may be no sign of how far it can get.
    pub(in crate::plugin) fn goes_its_own_way(&self) -> bool {
        self.kind == Kind::Given || self.kind.is_aside()
    }

    /// Whether it has no step to take until a search is done.
    pub(in crate::plugin) fn is_searching(&self) -> bool {
        self.needs_search && self.route.steps() == 0
    }

    /// Whether it has a route, and is at the end of that.
    pub(in crate::plugin) fn is_finished(&self) -> bool {
        !self.route.is_empty() && self.route.steps() == 0
    }

    /// Whether a search has found no route to a target of the agent's own.
    pub(super) fn is_cut_off(&self) -> bool {
        let has_none = self.kind == Kind::Shortest && self.route.is_empty() && !self.needs_search;
        has_none && self.target != Target::Goals
    }

    /// What its route is to end at, for an agent of `field`.
    pub(super) fn goals<'a>(&self, field: &'a Field, grid: Grid) -> Cow<'a, [PlacedGoal]> {
        if self.nearest.is_empty() {
            self.target.goals(field, grid)
        } else {
            self.nearest.iter().map(|tile| PlacedGoal::from(tile.0)).collect()
        }
    }

    /// An area that holds those goals. `None` for the field's.
    pub(super) fn bounds(&self) -> Option<Area> {
        let Target::Area(area) = self.target else { return None };
        let tiles = self.nearest.iter().map(|tile| IRect { min: tile.0, max: tile.0 });
        let nearest = tiles.reduce(|one, other| one.union(other));
        Some(nearest.map_or(area, |tiles| Area::new(tiles, Reach::steps(0))))
    }

    /// Puts `route` in place of whatever it had.
    pub(super) fn set_route(&mut self, kind: Kind, route: Itinerary) {
        self.kind = kind;
        self.route = route;
        self.needs_search = false;
        self.traffic_in = 0;
    }

    /// Moves it on to `tile`. If that is off the route, it finds a way back while at least
    /// `least_steps` are left. Failing that it stays as it is, and the next pass starts afresh.
    pub(in crate::plugin) fn follow(&mut self, tile: IVec2, ground: &Ground, least_steps: usize) {
        if self.kind == Kind::Field || self.route.advance_to(tile) {
            self.from = Tile(tile);
            return;
        }

        let may_rejoin = match self.kind {
            Kind::Shortest | Kind::Adapted { .. } => self.route.steps() >= least_steps,
            Kind::Round | Kind::PastQueue => true,
            Kind::Field | Kind::Given | Kind::WalkingOut => false,
        };
        let shortest = self.route.length();
        if may_rejoin && !self.route.is_empty() && self.route.rejoin_from(ground, tile) {
            if self.kind == Kind::Shortest {
                self.kind = Kind::Adapted { origin: self.from, shortest };
            }
            self.from = Tile(tile);
        }
    }
}
