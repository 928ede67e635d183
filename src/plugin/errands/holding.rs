//! Goals that are one agent's: a job from when it sets off, and an exclusive goal while it rests there.

use bevy::{platform::collections::HashMap, prelude::*};
use serde::{Deserialize, Serialize};

use super::{course::Course, target::Orders};
use crate::{
    field::Reach,
    plugin::{
        Agent, AgentState, Job, Occupancy, SameGoalsAs, Solid, SpawnOrder, Tile,
        fields::{
            goals::{GoalEntity, GoalEntityItem, HeldGoal, Holdings},
            main_field::Main,
        },
    },
    sort,
};

/// An agent's hold on a goal, in a form that a saved game can keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(in crate::plugin) struct Hold {
    pub(in crate::plugin) order: SpawnOrder,
    /// The goal is exclusive, and is held only while the agent is `Arrived`.
    #[serde(default)]
    pub(in crate::plugin) is_resting: bool,
    /// The goal is a job that is held through errands.
    #[serde(default)]
    pub(in crate::plugin) is_lasting: bool,
}

pub(in crate::plugin) fn any_new(holdings: Res<Holdings>) -> bool {
    !holdings.new_holders.is_empty()
}

/// Makes [`Holdings`] afresh from what agents remember, and has them forget what no longer holds.
pub(super) fn update(
    main: Res<Main>,
    occupancy: Res<Occupancy>,
    goals: Query<(GoalEntity, Has<Job>)>,
    borrowers: Query<&SameGoalsAs>,
    mut agents: Query<(&mut Agent, &SpawnOrder, Orders, Has<Solid>), With<Tile>>,
    mut published: ResMut<Holdings>,
) {
    let can_be_held = goals.iter().filter(|(goal, is_job)| *is_job || goal.goal.is_exclusive());
    let by_order: HashMap<_, _> = can_be_held.map(|goal| (*goal.0.order, goal)).collect();

    let mut holders = std::mem::take(&mut published.bypass_change_detection().new_holders);
    holders.extend(published.by_agent.keys());
    sort::by_key(&mut holders, |&holder| {
        [agents.get(holder).map_or(0, |(_, order, ..)| order.rank())]
    });
    holders.dedup();

    let leads_to = |field, goal: &GoalEntityItem| {
        goal.field
            .or(main.entity)
            .is_some_and(|of| sources(field, &borrowers, main.entity).contains(&Some(of)))
    };
    let mut holdings = Holdings::default();

    for holder in holders {
        let Ok((mut agent, _, orders, is_solid)) = agents.get_mut(holder) else { continue };
        let Some(hold) = agent.trip.hold() else { continue };
        let kept = by_order.get(&hold.order).filter(|(goal, is_job)| {
            let is_of_its_kind = if hold.is_resting {
                is_solid
                    && goal.goal.is_exclusive()
                    && !agent.trip.course().is_some_and(Course::is_cut_off)
            } else {
                *is_job
            };
            is_of_its_kind
                && (hold.is_lasting || !orders.has_errand())
                && leads_to(orders.field.or(main.entity), goal)
        });

        if let Some((goal, _)) = kept
            && holdings.take(goal, main.entity)
        {
            holdings
                .by_agent
                .insert(holder, HeldGoal { entity: goal.entity, reach: goal.goal.reach() });
        } else {
            agent.bypass_change_detection().trip.details().hold = None;
        }
    }

    // One that could never hold an exclusive goal takes it all the same, by settling on its only tile.
    by_order.values().for_each(|(goal, _)| {
        let is_bed = goal.goal.is_exclusive() && goal.goal.reach() == Reach::steps(0);
        let Some(occupant) = is_bed.then(|| occupancy.solid_at(goal.tile.0)).flatten() else {
            return;
        };
        let has_settled = agents.get(occupant).ok().is_none_or(|(agent, _, orders, _)| {
            let could_hold = agent.trip.hold().is_none()
                && !orders.has_errand()
                && leads_to(orders.field.or(main.entity), goal);
            agent.reason().state() == AgentState::Arrived && !agent.has_stepped() && !could_hold
        });
        if has_settled && occupant != goal.entity {
            holdings.take(goal, main.entity);
        }
    });
    published.set_if_neq(holdings);
}

/// The fields whose goals an agent of `field` has.
pub(super) fn sources(
    field: Option<Entity>,
    borrowers: &Query<&SameGoalsAs>,
    main: Entity,
) -> [Option<Entity>; 2] {
    let borrowed = field.and_then(|field| borrowers.get(field).ok());
    [field, borrowed.map(|borrowed| borrowed.source_or(main))]
}

impl Holdings {
    /// Returns whether `goal` was free.
    fn take(&mut self, goal: &GoalEntityItem, main: Entity) -> bool {
        self.fields_with_taken.extend(goal.field.or(main));
        self.taken.insert(goal.entity)
    }
}
