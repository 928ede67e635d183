//! What only some agents have to remember, kept out of line so that the rest stay small.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    crowd::{Itinerary, Manner},
    plugin::{
        SpawnOrder, Tile,
        agents::stride::Stride,
        errands::{
            course::{Aim, Course, Kind},
            jobs::HeldJob,
        },
    },
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
#[type_path = "bevy_gridflow::plugin::agents::trip"]
pub(in crate::plugin) struct Trip(Option<Box<Details>>);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::plugin) struct Details {
    pub(in crate::plugin) course: Course,
    /// A short route that a solid agent takes before it goes on, to get out of a jam.
    pub(in crate::plugin) diversion: Itinerary,
    /// The diversion is round others, and not out of their way.
    pub(in crate::plugin) goes_round: bool,
    pub(in crate::plugin) job: Option<HeldJob>,
    /// How many tiles of a route that the game gave are still to be visited.
    pub(in crate::plugin) unvisited: Option<usize>,
    pub(in crate::plugin) prey_is_lost: bool,
    pub(in crate::plugin) stride: Option<Stride>,
    /// The goals that the game was told of since the agent arrived, from the earliest.
    told: Vec<SpawnOrder>,
    told_at: Tile,
}

impl Trip {
    /// Only an agent under which goals keep appearing is told of more without a step.
    const MOST_TOLD: usize = 16;

    #[inline(always)]
    pub(in crate::plugin) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub(in crate::plugin) fn details(&mut self) -> &mut Details {
        self.0.get_or_insert_default()
    }

    #[inline]
    pub(in crate::plugin) fn job(&self) -> Option<HeldJob> {
        self.0.as_ref()?.job
    }

    #[inline]
    pub(in crate::plugin) fn stride(&self) -> Option<&Stride> {
        self.0.as_ref()?.stride.as_ref()
    }

    /// The course, if `pass` has seen it.
    #[inline]
    pub(in crate::plugin) fn course(&self, pass: u64) -> Option<&Course> {
        Some(&self.0.as_ref()?.course).filter(|course| course.seen.pass == pass && pass != 0)
    }

    #[inline]
    pub(in crate::plugin) fn diversion(&self) -> Option<&Itinerary> {
        Some(&self.0.as_ref()?.diversion).filter(|diversion| !diversion.is_empty())
    }

    /// Where its route ends, if it is bound there as others may be.
    pub(in crate::plugin) fn shared_aim(&self, pass: u64) -> Option<Aim> {
        let course = self.course(pass).filter(|_| self.diversion().is_none())?;
        matches!(course.kind, Kind::Shortest | Kind::Adapted { .. }).then_some(course.aim)
    }

    /// The route that guides the agent, if it is no field that does.
    #[inline]
    pub(in crate::plugin) fn itinerary(&self, pass: u64) -> Option<(&Itinerary, Manner)> {
        let diversion = self.diversion().map(|diversion| (diversion, Manner::default()));
        diversion.or_else(|| self.course(pass).map(|course| (&course.itinerary, course.manner())))
    }

    /// Whether `goal` is news to an agent that was `Arrived` already and is on `tile`.
    pub(super) fn is_new_goal(&mut self, goal: SpawnOrder, tile: Tile) -> bool {
        let Some(details) = self.0.as_mut().filter(|details| !details.told.is_empty()) else {
            // It arrived before anyone observed that, or in a game saved by the first release.
            self.note_told(goal, tile);
            return false;
        };
        if std::mem::replace(&mut details.told_at, tile) != tile {
            details.told.drain(..details.told.len() - 1);
        }
        !details.told.contains(&goal)
    }

    pub(super) fn note_told(&mut self, goal: SpawnOrder, tile: Tile) {
        let details = self.0.get_or_insert_default();
        details.told.drain(..details.told.len().saturating_sub(Self::MOST_TOLD - 1));
        details.told.push(goal);
        details.told_at = tile;
    }

    /// Forgets all but the step that it is in, and its place in the queue for searches.
    pub(super) fn start_afresh(&mut self) {
        let (waited, stride) = self.0.take().map_or((0, None), |it| (it.course.waited, it.stride));
        if waited > 0 || stride.is_some() {
            let details = self.details();
            (details.course.waited, details.stride) = (waited, stride);
        }
    }

    /// Follows the goals that it remembers to their new spawn orders.
    pub(in crate::plugin) fn renumber(&mut self, new_order: impl Fn(SpawnOrder) -> SpawnOrder) {
        let Some(Details { told, job, .. }) = self.0.as_deref_mut() else { return };
        told.iter_mut()
            .chain(job.as_mut().map(|job| &mut job.order))
            .for_each(|order| *order = new_order(*order));
    }

    pub(super) fn forget_told(&mut self) {
        if let Some(details) = &mut self.0 {
            details.told.clear();
        }
    }
}
