//! Handing out jobs, each to one agent.

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    prelude::*,
};
use serde::{Deserialize, Serialize};

use super::{covered::Covers, holding::Hold, searching::route_down, target::Orders};
use crate::{
    board::Board,
    field::{Distance, Field, Goal, PlacedGoal},
    plugin::{
        Agent, SpawnOrder, Tile,
        fields::{goals::Holdings, main_field::Main},
        update::update_fields,
    },
    sort,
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

pub(super) fn hand_out(world: &mut World, jobs: &mut QueryState<(), With<Job>>) {
    // Each round takes a job, unless two have one spawn order and so cannot be told apart.
    for _ in 0..jobs.iter(world).count() {
        if !world.run_system_cached(match_nearest).unwrap_or(false) {
            break;
        }
        update_fields(world);
    }
}

/// A free agent of a field that has a free job.
struct Applicant<'a> {
    entity: Entity,
    order: SpawnOrder,
    tile: IVec2,
    field: &'a Field,
    distance: Distance,
    /// Its nearest goal, if the field cannot tell.
    goal: Option<PlacedGoal>,
}

/// Matches pairs from the nearest, until it meets an agent whose nearest job has just gone to
/// another. That one has to look again before any further pair is sure. Returns whether it matched any.
fn match_nearest(
    board: Option<ResMut<Board>>,
    main: Res<Main>,
    covers: Covers,
    fields: Query<(Entity, &Field)>,
    jobs: Query<&SpawnOrder, With<Job>>,
    mut agents: Query<(&mut Agent, &Tile, &SpawnOrder, Orders)>,
    mut holdings: ResMut<Holdings>,
) -> bool {
    let job_of = |goal: &PlacedGoal| goal.entity().filter(|&entity| jobs.contains(entity));
    let has_job =
        |(_, field): &(Entity, &Field)| field.goals().iter().any(|goal| job_of(goal).is_some());
    let hiring: EntityHashMap<_> = fields.iter().filter(has_job).collect();
    let Some(mut board) = board.filter(|_| !hiring.is_empty()) else { return false };
    let board = board.bypass_change_detection();

    let mut applicants = Vec::new();
    for (agent, &Tile(tile), &order, orders) in &agents {
        let is_free = !orders.has_errand()
            && !holdings.by_agent.contains_key(&orders.entity)
            && !agent.is_paused();
        let field = orders.field.or(main.entity).and_then(|field| hiring.get(&field));
        let Some(&field) = field.filter(|_| is_free) else { continue };

        let view = covers.view(board, orders.entity, tile);
        let nearest = if view.is_empty() {
            field.distance(tile).map(|distance| (distance, None))
        } else {
            let way = board.as_if(&view, |board| route_down(field, board, tile).found);
            way.map(|way| (way.distance, Some(way.goal)))
        };
        if let Some((distance, goal)) = nearest {
            applicants.push(Applicant {
                entity: orders.entity,
                order,
                tile,
                field,
                distance,
                goal,
            });
        }
    }
    sort::by_key(&mut applicants, |applicant| [applicant.distance.0, applicant.order.rank()]);

    let mut matched = EntityHashSet::new();
    for Applicant { entity, tile, field, goal, .. } in applicants {
        let goal = goal.or_else(|| field.goal_from(board, tile));
        let Some(job) = goal.as_ref().and_then(job_of) else { continue };
        if !matched.insert(job) {
            break;
        }
        let (Ok(&order), Ok((mut agent, ..))) = (jobs.get(job), agents.get_mut(entity)) else {
            continue;
        };

        debug!("{entity} is given the job {job}");
        let details = agent.bypass_change_detection().trip.details();
        details.hold = Some(Hold { order, is_resting: false });
        details.course.take_if(|course| !course.kind.is_aside());
        holdings.bypass_change_detection().new_holders.push(entity);
    }
    !matched.is_empty()
}
