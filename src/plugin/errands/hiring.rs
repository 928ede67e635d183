//! Handing out jobs: who may take which, and taking back those that are cut off.

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    platform::collections::HashMap,
    prelude::*,
};

use super::{
    course::Course,
    covered::{Covers, View},
    holding::{self, Hold},
    jobs::{AgentLostJob, AgentTookJob, Job, JobRule, Worker},
    pairing::{Applicant, Opening, Pairing, Team},
    searching::{Allowance, route_down},
    target::Orders,
    update::Routing,
};
use crate::{
    board::Board,
    field::{
        Field,
        distance::{STRAIGHT, Units},
        ground::Ground,
    },
    plugin::{
        Agent, AgentReason, Pathfinders, SameGoalsAs, SpawnOrder, Tile,
        agents::sizes::Footprints,
        fields::{
            goals::{GoalEntity, GoalEntityItem, Holdings},
            variants::{AgentFields, FieldId},
        },
        update::update_fields,
    },
    sort,
};

/// Why agents have got none of the free jobs that are for them.
#[derive(Resource, Default)]
pub(in crate::plugin) struct Unhired(pub(in crate::plugin) EntityHashMap<AgentReason>);

pub(super) fn hand_out(world: &mut World, jobs: &mut QueryState<(), With<Job>>) {
    world.get_resource_or_init::<Unhired>().0.clear();
    if jobs.iter(world).next().is_none() {
        return;
    }

    let lost = world.run_system_cached(take_back).unwrap_or_default();
    tell(world, lost, |world, event| world.trigger(event));

    // The game's rule may read anything, so the system that asks it can write nothing.
    let mut means = Means {
        pathfinders: std::mem::take(&mut *world.get_resource_or_init()),
        allowance: world.get_resource_or_init::<Routing>().allowance.take_half(),
    };
    let hired = world.run_system_cached_with(hire, &mut means).unwrap_or_default();
    *world.get_resource_or_init() = means.pathfinders;
    world.get_resource_or_init::<Routing>().allowance.give_back(means.allowance);
    *world.get_resource_or_init() = hired.unhired;

    for &(AgentTookJob { entity, job }, hold) in &hired.pairs {
        let Some(mut agent) = world.get_mut::<Agent>(entity) else { continue };
        debug!("{entity} is given the job {job}");
        let details = agent.bypass_change_detection().trip.details();
        details.hold = Some(hold);
        details.course.take_if(|course| !course.kind.is_aside());
        world.get_resource_or_init::<Holdings>().bypass_change_detection().new_holders.push(entity);
    }
    tell(world, hired.pairs, |world, (event, _)| world.trigger(event));
}

fn tell<T>(world: &mut World, changes: Vec<T>, trigger: fn(&mut World, T)) {
    if changes.is_empty() {
        return;
    }
    update_fields(world);
    for change in changes {
        trigger(world, change);
        world.flush();
    }
    update_fields(world);
}

fn take_back(
    board: Option<Res<Board>>,
    fields: AgentFields,
    covers: Covers,
    footprints: Footprints,
    holdings: Res<Holdings>,
    mut agents: Query<(&mut Agent, &Tile, &SpawnOrder, Orders)>,
    mut pathfinders: ResMut<Pathfinders>,
) -> Vec<AgentLostJob> {
    let Some(board) = board else { return Vec::new() };
    let mut lost = Vec::new();
    holdings.by_agent.iter().for_each(|(&entity, held)| {
        let Ok((mut agent, tile, order, orders)) = agents.get_mut(entity) else { return };
        if agent.trip.hold().is_none_or(|hold| hold.is_resting) {
            return;
        }

        // On an errand, its own searches are for something else.
        let mut can_reach = || {
            let view = covers.view(&board, entity, tile.0);
            let ground = fields.of(&orders.field)?.1.ground(&board).with_view(view.overlay());
            let cell = ground.grid.cell(tile.0)?;
            let regions = &mut pathfinders.for_movement(ground.movement).regions;
            Some(
                !ground.is_passable(cell)
                    || regions.lead_to(&ground, cell, footprints.of(held.entity)?, held.reach),
            )
        };
        let is_cut_off = if orders.has_errand() {
            can_reach() != Some(true)
        } else {
            agent.trip.course().is_some_and(Course::is_cut_off)
        };
        if is_cut_off {
            debug!("{entity} cannot reach its job {}", held.entity);
            agent.bypass_change_detection().trip.details().hold = None;
            lost.push((order.rank(), AgentLostJob { entity, job: held.entity }));
        }
    });
    sort::by_key(&mut lost, |&(rank, _)| [rank]);
    lost.into_iter().map(|(_, event)| event).collect()
}

struct Means {
    pathfinders: Pathfinders,
    allowance: Allowance,
}

#[derive(Default)]
struct Hired {
    pairs: Vec<(AgentTookJob, Hold)>,
    unhired: Unhired,
}

#[derive(SystemParam)]
struct Market<'w, 's> {
    fields: AgentFields<'w, 's>,
    covers: Covers<'w, 's>,
    footprints: Footprints<'w, 's>,
    holdings: Res<'w, Holdings>,
    borrowers: Query<'w, 's, &'static SameGoalsAs>,
    jobs: Query<'w, 's, (GoalEntity, &'static Job)>,
    agents: Query<
        'w,
        's,
        (&'static Agent, &'static Tile, &'static SpawnOrder, Orders, Option<&'static Worker>),
    >,
}

/// An agent that has no errand and no job.
struct Idle<'a> {
    entity: Entity,
    order: SpawnOrder,
    tile: IVec2,
    is_paused: bool,
    trade: Trade<'a>,
    field: &'a Field,
    view: View,
}

/// What decides which jobs are for an agent.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Trade<'a> {
    field: FieldId,
    worker: Option<&'a Worker>,
}

type FreeJob<'a> = (GoalEntityItem<'a, 'a>, &'a Job);

fn hire(InMut(means): InMut<Means>, world: &World, market: Market) -> Hired {
    let mut jobs: Vec<FreeJob> = market
        .jobs
        .iter()
        .filter(|(goal, _)| !market.holdings.taken.contains(&goal.entity))
        .collect();
    let Some(board) = world.get_resource::<Board>().filter(|_| !jobs.is_empty()) else {
        return default();
    };
    sort::by_key(&mut jobs, |(goal, _)| [goal.order.rank()]);
    let idle = market.idle_agents(board);

    let mut jobs_of_trade = HashMap::new();
    let mut team_of = HashMap::new();
    let mut teams = Vec::new();
    for (index, agent) in idle.iter().enumerate() {
        let own_jobs =
            jobs_of_trade.entry(agent.trade).or_insert_with(|| market.jobs_of(agent.trade, &jobs));
        let ground = agent.field.ground(board).with_view(agent.view.overlay());
        let cell = ground.grid.cell(agent.tile).filter(|&cell| ground.is_passable(cell));
        let Some(cell) = cell.filter(|_| !own_jobs.is_empty() && !agent.is_paused) else {
            continue;
        };

        // Those of one trade and region can reach the same jobs.
        let regions = &mut means.pathfinders.for_movement(ground.movement).regions;
        regions.update(&ground);
        let key = (agent.trade, regions.label(cell), agent.view.overlay().map(|_| agent.entity));
        let team = *team_of.entry(key).or_insert_with(|| {
            let opening = |&index: &usize| {
                let (goal, job) = &jobs[index];
                let mut cells = Vec::new();
                goal.goal.reach().cells_round(
                    &ground,
                    market.footprints.of(goal.entity)?,
                    &mut |end| {
                        cells.extend(regions.joins(&ground, cell, end).then_some(end));
                    },
                );
                let bias = Units::from(goal.goal.bias()) * STRAIGHT;
                (!cells.is_empty()).then(|| Opening {
                    index,
                    cells,
                    bias,
                    priority: job.priority(),
                })
            };
            teams.push(Team {
                ground,
                applicants: Vec::new(),
                openings: own_jobs.iter().filter_map(opening).collect(),
            });
            teams.len() - 1
        });
        if !teams[team].openings.is_empty() {
            teams[team].applicants.push(Applicant {
                index,
                cell,
                furthest: agent.furthest_job(&ground),
            });
        }
    }

    let rule = world.get_resource::<JobRule>();
    let may_take = |agent: usize, job: usize| {
        rule.is_none_or(|rule| {
            rule.allows(world.entity(idle[agent].entity), world.entity(jobs[job].0.entity))
        })
    };
    let pairing = Pairing::find(&teams, [idle.len(), jobs.len()], &may_take, &mut means.allowance);

    let mut hired = Hired::default();
    for &[agent, job] in &pairing.pairs {
        let (goal, job) = &jobs[job];
        let hold = Hold { order: *goal.order, is_resting: false, is_lasting: job.is_lasting() };
        hired.pairs.push((AgentTookJob { entity: idle[agent].entity, job: goal.entity }, hold));
    }

    jobs_of_trade.values_mut().for_each(|own_jobs| own_jobs.retain(|&job| !pairing.is_taken(job)));
    for (index, agent) in idle.iter().enumerate() {
        let is_left = |&job: &usize| may_take(index, job);
        if jobs_of_trade[&agent.trade].iter().any(is_left) {
            let reason = match pairing.is_put_off(index) {
                _ if agent.is_paused => AgentReason::Paused,
                true => AgentReason::BudgetSpent,
                false => AgentReason::CutOff,
            };
            hired.unhired.0.insert(agent.entity, reason);
        }
    }
    hired
}

impl Market<'_, '_> {
    /// From the earliest spawned.
    fn idle_agents(&self, board: &Board) -> Vec<Idle<'_>> {
        let mut idle = Vec::new();
        for (agent, &Tile(tile), &order, orders, worker) in &self.agents {
            let entity = orders.entity;
            if !orders.has_errand()
                && !self.holdings.by_agent.contains_key(&entity)
                && let Some((id, field)) = self.fields.of(&orders.field)
            {
                let trade = Trade { field: id, worker };
                let view = self.covers.view(board, entity, tile);
                idle.push(Idle {
                    entity,
                    order,
                    tile,
                    is_paused: agent.is_paused(),
                    trade,
                    field,
                    view,
                });
            }
        }
        sort::by_key(&mut idle, |agent| [agent.order.rank()]);
        idle
    }

    /// The indices of those `jobs` that are for `trade`.
    fn jobs_of(&self, trade: Trade, jobs: &[FreeJob]) -> Vec<usize> {
        let main = self.fields.main();
        let sources = holding::sources(Some(trade.field.entity), &self.borrowers, main);
        let is_for_it = |&index: &usize| {
            let (goal, job) = &jobs[index];
            goal.field.or(main).is_some_and(|field| sources.contains(&Some(field)))
                && trade.worker.is_none_or(|worker| worker.does(job.kind()))
        };
        (0..jobs.len()).filter(is_for_it).collect()
    }
}

impl Idle<'_> {
    /// It takes no job that is beyond its field's limit, or further than another goal.
    fn furthest_job(&self, ground: &Ground) -> Units {
        let goal = if self.field.goals().is_empty() || self.field.is_flight() {
            None
        } else if self.view.is_empty() {
            self.field.distance(self.tile)
        } else {
            route_down(self.field, ground, self.tile).found.map(|way| way.distance)
        };
        goal.map_or(self.field.limit(), |distance| distance.0)
    }
}
