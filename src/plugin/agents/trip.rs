//! What only some agents have to remember, kept out of line so that the rest stay small.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    field::ground::Ground,
    plugin::{
        SpawnOrder, Tile,
        agents::stride::Stride,
        errands::{
            course::{Course, Kind},
            holding::Hold,
        },
        free::motion::Motion,
        unsaved::Unsaved,
    },
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Debug, Default, PartialEq, Hash)]
#[serde(transparent)]
#[type_path = "bevy_gridflow::plugin::agents::trip"]
pub(in crate::plugin) struct Trip {
    details: Option<Box<Details>>,
    /// The plugin has seen this very value, so it is not one that is being restored.
    #[serde(skip)]
    pub(super) is_adopted: Unsaved<bool>,
}

/// This is where earlier releases' saved games are read. A stored field that is not named here is
/// dropped, so a field whose form changes takes a new stored name, and is worked out again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::plugin) struct Details {
    /// `None` while the field that it follows is all the guide that it needs.
    #[serde(rename = "course_3")]
    pub(in crate::plugin) course: Option<Course>,
    #[serde(rename = "job")]
    pub(in crate::plugin) hold: Option<Hold>,
    /// Under a budget, the turns since it last had its share.
    pub(in crate::plugin) waited: u32,
    /// How many tiles of a route that the game gave are still to be visited.
    pub(in crate::plugin) unvisited: Option<usize>,
    #[serde(rename = "stride_3")]
    pub(in crate::plugin) stride: Option<Stride>,
    pub(in crate::plugin) motion: Option<Box<Motion>>,
    /// The goals that the game was told of since the agent arrived, from the earliest.
    told: Vec<SpawnOrder>,
    told_at: Tile,
}

impl Trip {
    /// Only an agent under which goals keep appearing is told of more without a step.
    const MOST_TOLD: usize = 16;

    pub(in crate::plugin) fn details(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
    }

    #[inline(always)]
    pub(in crate::plugin) fn course(&self) -> Option<&Course> {
        self.details.as_ref()?.course.as_ref()
    }

    #[inline]
    pub(in crate::plugin) fn hold(&self) -> Option<Hold> {
        self.details.as_ref()?.hold
    }

    #[inline]
    pub(in crate::plugin) fn stride(&self) -> Option<&Stride> {
        self.details.as_ref()?.stride.as_ref()
    }

    #[inline]
    pub(in crate::plugin) fn motion(&self) -> Option<&Motion> {
        self.details.as_ref()?.motion.as_deref()
    }

    /// Gives it a stride, if it has none on `tile`.
    pub(in crate::plugin) fn stride_from(&mut self, tile: Tile) -> &mut Stride {
        let stride = &mut self.details().stride;
        stride.take_if(|stride| stride.tile != tile);
        stride.get_or_insert_with(|| Stride::at(tile))
    }

    pub(in crate::plugin) fn unvisited(&self) -> Option<usize> {
        self.details.as_ref()?.unvisited
    }

    /// Moves its course on to `tile`. If that is off the route, it finds a way back only while at least
    /// `least_steps` are left.
    #[inline(never)]
    pub(in crate::plugin) fn follow(&mut self, tile: IVec2, ground: &Ground, least_steps: usize) {
        let Some(Details { course: Some(course), unvisited, .. }) = self.details.as_deref_mut()
        else {
            return;
        };
        course.follow(tile, ground, least_steps);
        if course.kind == Kind::Given && !course.route.is_empty() {
            *unvisited = unvisited.map(|unvisited| unvisited.min(course.route.steps()));
        }
    }

    /// Whether `goal` is news to an agent that was `Arrived` already and is on `tile`.
    pub(super) fn is_new_goal(&mut self, goal: SpawnOrder, tile: Tile) -> bool {
        let Some(details) = self.details.as_mut().filter(|details| !details.told.is_empty()) else {
            // It arrived before anyone observed that.
            self.note_told(goal, tile);
            return false;
        };
        if std::mem::replace(&mut details.told_at, tile) != tile {
            details.told.drain(..details.told.len() - 1);
        }
        !details.told.contains(&goal)
    }

    pub(super) fn note_told(&mut self, goal: SpawnOrder, tile: Tile) {
        let details = self.details();
        details.told.drain(..details.told.len().saturating_sub(Self::MOST_TOLD - 1));
        details.told.push(goal);
        details.told_at = tile;
    }

    pub(super) fn forget_told(&mut self) {
        if let Some(details) = &mut self.details {
            details.told.clear();
        }
    }

    /// Forgets all but the step that it is in, its place in the queue for searches, and a job that lasts.
    pub(super) fn start_afresh(&mut self) {
        let Some(details) = self.details.as_deref_mut() else { return };
        let Details { waited, stride, mut motion, hold, .. } = std::mem::take(details);
        motion.iter_mut().for_each(|motion| motion.change_route());
        let hold = hold.filter(|hold| hold.is_lasting);
        *details = Details { waited, stride, motion, hold, ..default() };
    }

    /// Follows the goals that it remembers to their new spawn orders.
    pub(in crate::plugin) fn renumber(&mut self, new_order: impl Fn(SpawnOrder) -> SpawnOrder) {
        let Some(Details { told, hold, .. }) = self.details.as_deref_mut() else { return };
        for order in told.iter_mut().chain(hold.as_mut().map(|hold| &mut hold.order)) {
            *order = new_order(*order);
        }
    }
}
