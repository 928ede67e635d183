//! Work that is handed to one agent each, and the rules for who takes which.

use std::{fmt, sync::Arc};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::field::Goal;

/// Makes a [`Goal`] one agent's from the moment that it sets off: an item to haul, a wall to build.
///
/// In each turn, the free jobs of a field go to those of its agents that have no errand and are not paused:
/// the highest priority first, and of that the nearest pairs. An agent that has a nearer goal goes there
/// instead. The field itself leads to no job.
///
/// An agent keeps its job, also after it arrives, until the job is despawned or cannot be reached, or the
/// agent is despawned or sent elsewhere. To finish a job and keep its entity, remove both this and the `Goal`.
/// [`Worker`] and [`JobRule`] say who may take it.
///
/// ```
/// # use bevy::prelude::*;
/// use bevy_gridflow::{plugin::Job, prelude::*};
/// # fn setup(mut commands: Commands) {
/// commands.spawn((Job::default(), Tile::new(7, 2)));
/// commands.spawn((Job::default(), Goal::default().adjacent(), Obstacle::default(), Tile::new(3, 9)));
/// # }
/// ```
#[derive(
    Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize,
)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[require(Goal)]
#[serde(default)]
#[type_path = "bevy_gridflow::plugin::errands::jobs"]
pub struct Job {
    kind: WorkKind,
    priority: i32,
    lasting: bool,
}

impl Job {
    /// Keeps it from the [`Worker`]s that do not do this `kind` of work.
    #[must_use]
    pub const fn with_kind(self, kind: WorkKind) -> Self {
        Self { kind, ..self }
    }

    /// Has it handed out before those of a lower `priority`, however near they are. The default is 0.
    #[must_use]
    pub const fn with_priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// Makes it stay with its worker through errands, as when the wood has to be fetched first. Whenever
    /// the worker has no errand, it goes to the job.
    #[must_use]
    pub const fn lasting(self) -> Self {
        Self { lasting: true, ..self }
    }

    /// Its kind of work.
    pub fn kind(self) -> WorkKind {
        self.kind
    }

    /// The higher, the sooner it is handed out.
    pub fn priority(self) -> i32 {
        self.priority
    }

    /// Whether it stays with its worker through errands.
    pub fn is_lasting(self) -> bool {
        self.lasting
    }
}

/// A small id for a kind of [`Job`], such as hauling or cooking. The default is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(Clone, Debug, Default, PartialEq, Hash)]
#[serde(transparent)]
#[type_path = "bevy_gridflow::plugin::errands::jobs"]
pub struct WorkKind(u8);

impl WorkKind {
    /// The kind that has this id. Every id is the game's to use.
    pub const fn new(id: u8) -> Self {
        Self(id)
    }
}

/// The kinds of [`Job`] that an agent takes. Without this, it takes all. It keeps a job that it has.
///
/// ```
/// # use bevy::prelude::*;
/// use bevy_gridflow::{plugin::{Job, WorkKind, Worker}, prelude::*};
/// const HAULING: WorkKind = WorkKind::new(1);
/// const COOKING: WorkKind = WorkKind::new(2);
/// # fn setup(mut commands: Commands) {
/// commands.spawn((Job::default().with_kind(COOKING).with_priority(1), Tile::new(7, 2)));
/// commands.spawn((Agent::default(), Worker::new([HAULING, COOKING]), Tile::new(1, 1)));
/// # }
/// ```
#[derive(
    Component, Clone, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize,
)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[type_path = "bevy_gridflow::plugin::errands::jobs"]
pub struct Worker {
    kinds: Vec<WorkKind>,
}

impl Worker {
    /// One that takes these `kinds`, and no others.
    pub fn new(kinds: impl IntoIterator<Item = WorkKind>) -> Self {
        Self { kinds: kinds.into_iter().collect() }
    }

    /// Whether it takes jobs of this `kind`.
    pub fn does(&self, kind: WorkKind) -> bool {
        self.kinds.contains(&kind)
    }
}

/// The game's own test of who may take a [`Job`]. Insert it as a resource.
///
/// It may be asked several times in a turn, on any thread, about each free agent and free job of its kinds.
/// For a restored game to go on as it would have, let it depend only on what is saved.
///
/// ```
/// # use bevy::prelude::*;
/// use bevy_gridflow::plugin::JobRule;
/// #[derive(Component)]
/// struct Skill(u32);
///
/// # App::new()
/// .insert_resource(JobRule::new(|worker, job| {
///     let level = |entity: EntityRef| entity.get::<Skill>().map_or(0, |skill| skill.0);
///     level(worker) >= level(job)
/// }));
/// ```
#[derive(Resource, Clone)]
pub struct JobRule(Arc<dyn Fn(EntityRef, EntityRef) -> bool + Send + Sync>);

impl JobRule {
    /// `may_take` is given a worker and a job.
    pub fn new(may_take: impl Fn(EntityRef, EntityRef) -> bool + Send + Sync + 'static) -> Self {
        Self(Arc::new(may_take))
    }

    pub(super) fn allows(&self, worker: EntityRef, job: EntityRef) -> bool {
        self.0(worker, job)
    }
}

impl fmt::Debug for JobRule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("JobRule").finish_non_exhaustive()
    }
}

/// An agent was given a [`Job`]. It is triggered before the agent sets off, so for a job that is
/// [lasting](Job::lasting), an observer can send it somewhere else first.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AgentTookJob {
    /// The agent.
    pub entity: Entity,
    /// The job.
    pub job: Entity,
}

/// An agent can no longer reach its [`Job`], which is free for another. An errand that it has goes on.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AgentLostJob {
    /// The agent.
    pub entity: Entity,
    /// The job.
    pub job: Entity,
}
