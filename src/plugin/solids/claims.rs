//! Giving out exclusive goals to the solid agents that rest at them.

use bevy::prelude::*;

use crate::{
    board::Board,
    field::{Field, Goal, ground::Ground},
    plugin::{
        Agent, AgentState, Chase, Destination, FollowRoute, Occupancy, SameGoalsAs, Solid,
        SpawnOrder, Tile,
        agents::state::MissedGoals,
        fields::{
            goals::{Claims, GoalEntity, GoalEntityItem},
            main_field::Main,
            relations::AgentField,
        },
    },
};

type Agents<'w, 's> = Query<
    'w,
    's,
    (
        &'static mut Solid,
        (&'static Agent, &'static AgentState),
        &'static Tile,
        &'static SpawnOrder,
        AgentField,
    ),
    (Without<Destination>, Without<Chase>, Without<FollowRoute>),
>;

pub(in crate::plugin) fn any_exclusive(goals: Query<&Goal>) -> bool {
    goals.iter().any(|goal| goal.is_exclusive())
}

pub(in crate::plugin) fn update(
    board: Option<Res<Board>>,
    main: Res<Main>,
    occupancy: Res<Occupancy>,
    goals: Query<GoalEntity>,
    fields: Query<(&Field, Option<&SameGoalsAs>)>,
    mut agents: Agents,
    mut published: ResMut<Claims>,
    mut missed: ResMut<MissedGoals>,
) {
    let mut exclusive: Vec<_> = goals.iter().filter(|goal| goal.goal.is_exclusive()).collect();
    exclusive.sort_by_key(|goal| goal.order);
    let mut claims = Claims::default();
    let Some(board) = board else {
        published.set_if_neq(claims);
        return;
    };

    // The solid agents at a goal that their field leads to, from the earliest spawned.
    let visitors = |goal: &GoalEntityItem, agents: &Agents| {
        let mut found = Vec::new();
        for placed in goal.placed(board.grid()) {
            let around = Ground::touching(placed.tile()).filter(|_| goal.goal.is_adjacent());
            for entity in around.chain([placed.tile()]).filter_map(|tile| occupancy.solid_at(tile))
            {
                let Ok((_, _, tile, &order, field)) = agents.get(entity) else { continue };
                let Some(own) = field.or(main.entity) else { continue };
                let Ok((field, borrowed)) = fields.get(own) else { continue };
                let sources = [Some(own), borrowed.map(|borrowed| borrowed.source_or(main.entity))];
                let led =
                    goal.field.or(main.entity).is_some_and(|field| sources.contains(&Some(field)));
                let ground = Ground::new(&board, field.movement());
                if led && board.grid().cell(tile.0).is_some_and(|cell| ground.reaches(cell, placed))
                {
                    found.push((order, entity));
                }
            }
        }
        found.sort();
        found
    };
    let visits: Vec<_> = exclusive.iter().map(|goal| (goal, visitors(goal, &agents))).collect();

    // Standing claims come first, so that nobody is turned out by a newcomer.
    for standing in [true, false] {
        for (goal, visitors) in &visits {
            for &(_, entity) in visitors {
                let Ok((mut solid, (agent, &state), ..)) = agents.get_mut(entity) else { continue };
                let wants = if standing {
                    solid.claim == Some(*goal.tile)
                } else {
                    agent.is_resting(state)
                };
                if wants
                    && claims.held_by(entity).is_none()
                    && claims.taken_goals.insert(goal.entity)
                {
                    claims.goal_of_holder.insert(entity, goal.entity);
                    solid.bypass_change_detection().claim = Some(*goal.tile);
                }
            }
        }
    }
    let is_resting =
        |entity| agents.get(entity).ok().map(|(_, (agent, &state), ..)| agent.is_resting(state));
    for (goal, visitors) in &visits {
        // Of those that reached a goal in one turn, all but its holder have not arrived after all.
        let newly_taken = claims.is_taken(goal.entity) && !published.is_taken(goal.entity);
        for &(_, entity) in visitors.iter().filter(|_| newly_taken) {
            if is_resting(entity) == Some(true) && claims.held_by(entity).is_none() {
                missed.0.insert(entity);
            }
        }
        // Anyone else who has settled on its very tile takes it too.
        let settled = |entity| is_resting(entity) != Some(false) && !missed.0.contains(&entity);
        let occupant = occupancy.solid_at(goal.tile.0).filter(|&entity| entity != goal.entity);
        if !goal.goal.is_adjacent() && occupant.is_some_and(settled) {
            claims.taken_goals.insert(goal.entity);
        }
    }
    published.set_if_neq(claims);
}
