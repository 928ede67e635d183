//! Handing out goals, each to one agent.

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    platform::collections::HashMap,
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::course::{Course, Due};
use crate::{
    board::{Board, Obstacle},
    field::{Field, Goal},
    plugin::{
        Agent, Chase, Destination, FollowRoute, SameGoalsAs, SpawnOrder, Tile,
        fields::{
            goals::{Assignments, Claims, GoalEntity},
            main_field::Main,
            relations::AgentField,
        },
        update::update_fields,
    },
};

/// Makes a [`Goal`] one agent's from the moment that it sets off: an item to haul, a wall to build.
///
/// In each turn, the nearest pairs of a free job and a free agent of its field are matched. The
/// other agents go on to the field's other goals, or have no route. An agent keeps its job, also
/// after it arrives, until the job is despawned or cannot be reached, or the agent is despawned or
/// sent elsewhere. A paused agent is given none.
///
/// Every agent of the field that has no errand counts as free, so give each trade a field, with
/// [`Follows`](crate::plugin::Follows) and [`GoalOf`](crate::plugin::GoalOf). To finish a job and keep
/// its entity, remove both this and the `Goal`.
///
/// After a turn, [`AgentRoutes::goal`](crate::plugin::AgentRoutes::goal) says which job an agent has.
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
#[non_exhaustive]
#[type_path = "bevy_gridflow::plugin::errands::jobs"]
pub struct Job {}

/// An agent's job, in a form that a saved game can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(in crate::plugin) struct HeldJob {
    pub(in crate::plugin) order: SpawnOrder,
    /// From the job's tile to the one of its footprint that the agent makes for.
    pub(super) offset: Tile,
}

/// Lets a query find the agents that have jobs without a look at all the others.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(super) struct HasJob;

type WithoutErrand = (Without<Destination>, Without<Chase>, Without<FollowRoute>);

/// Makes [`Assignments`] afresh from what agents remember, and has them forget what no longer holds.
pub(super) fn update(
    main: Res<Main>,
    jobs: Query<GoalEntity, With<Job>>,
    borrowers: Query<&SameGoalsAs>,
    mut agents: Query<
        (Entity, &mut Agent, &SpawnOrder, AgentField, Has<HasJob>),
        (With<Tile>, WithoutErrand),
    >,
    mut published: ResMut<Assignments>,
    mut commands: Commands,
) {
    if jobs.is_empty() && published.job_of_agent.is_empty() {
        return;
    }
    let by_order: HashMap<_, _> =
        jobs.iter().map(|job| (*job.order, (job.entity, job.field.or(main.entity)))).collect();
    let mut holders: Vec<_> = agents
        .iter_mut()
        .filter(|(_, agent, .., marked)| *marked || agent.trip.job().is_some())
        .collect();
    holders.sort_unstable_by_key(|holder| *holder.2);
    let mut assignments = Assignments::default();
    for (entity, mut agent, _, field, marked) in holders {
        let (details, field) =
            (agent.bypass_change_detection().trip.details(), field.or(main.entity));
        let borrowed =
            field.and_then(|field| borrowers.get(field).ok()).map(|it| it.source_or(main.entity));
        let is_cut_off = details.course.itinerary.is_empty() && details.course.due == Due::Nothing;
        let job = details.job.and_then(|held| by_order.get(&held.order)).filter(|(job, of)| {
            of.is_some()
                && [field, borrowed].contains(of)
                && !is_cut_off
                && assignments.taken_jobs.insert(*job)
        });
        assignments.job_of_agent.extend(job.map(|&(job, _)| (entity, job)));
        if job.is_none() {
            details.job = None;
            commands.entity(entity).try_remove::<HasJob>();
        } else if !marked {
            commands.entity(entity).try_insert(HasJob);
        }
    }
    published.set_if_neq(assignments);
}

pub(super) fn hand_out(world: &mut World, jobs: &mut QueryState<(), With<Job>>) {
    // Each round takes a job, unless two have one spawn order and so cannot be told apart.
    for _ in 0..jobs.iter(world).count() {
        if !world.run_system_cached(match_nearest).unwrap_or(false) {
            break;
        }
        update_fields(world);
    }
}

/// Matches pairs from the nearest, until it meets an agent whose nearest job has just gone to
/// another. That one has to look again before any further pair is sure. Returns whether it matched any.
fn match_nearest(
    board: Option<Res<Board>>,
    main: Res<Main>,
    claims: Res<Claims>,
    assignments: Res<Assignments>,
    fields: Query<(Entity, &Field)>,
    jobs: Query<(&Tile, &SpawnOrder), With<Job>>,
    mut agents: Query<
        (Entity, &mut Agent, &Tile, &SpawnOrder, AgentField, Has<Obstacle>),
        WithoutErrand,
    >,
) -> bool {
    let is_free = |job: &Entity| jobs.contains(*job) && !assignments.taken_jobs.contains(job);
    let has_free_job = |(_, field): &(Entity, &Field)| {
        field.goals().iter().filter_map(|goal| goal.entity()).any(|job| is_free(&job))
    };
    let hiring: EntityHashMap<_> = fields.iter().filter(has_free_job).collect();
    let Some(board) = board.filter(|_| !hiring.is_empty()) else { return false };
    let mut free: Vec<_> = agents
        .iter_mut()
        .filter(|(entity, agent, ..)| {
            agent.trip.job().is_none() && !agent.is_paused() && claims.held_by(*entity).is_none()
        })
        .filter_map(|(_, agent, tile, &order, field, is_obstacle)| {
            let field = *hiring.get(&field.or(main.entity)?)?;
            // An agent that is an obstacle too has no distance on its own tile.
            let step_off = || {
                Some(board.grid().tile(field.guide(&board)?.next_cell(board.grid().cell(tile.0)?)?))
            };
            let tile =
                if is_obstacle && field.distance(tile.0).is_none() { step_off()? } else { tile.0 };
            Some(((field.distance(tile)?, order), field, tile, agent))
        })
        .collect();
    free.sort_unstable_by_key(|&(rank, ..)| rank);
    let mut matched = EntityHashSet::new();
    for (_, field, tile, mut agent) in free {
        let Some(goal) = field.goal_from(&board, tile) else { continue };
        let Some(job) = goal.entity().filter(is_free) else { continue };
        let (Ok((corner, &order)), true) = (jobs.get(job), matched.insert(job)) else { break };
        let details = agent.bypass_change_detection().trip.details();
        details.job = Some(HeldJob { order, offset: Tile(goal.tile() - corner.0) });
        details.course = Course::default();
    }
    !matched.is_empty()
}
