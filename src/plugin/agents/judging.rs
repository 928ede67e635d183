//! Saying how things stand with each agent after the move, and what the game is to be told of it.

use bevy::{
    ecs::{entity::EntityHashSet, query::QueryData, system::SystemParam},
    prelude::*,
};

use super::{
    agent::{Outcome, ThisTurn},
    events::{AgentEvent, PendingEvents},
    guides::{GuideSources, Guides},
    prefetch::Prefetcher,
    stepping::Round,
};
use crate::{
    board::grid::Cell,
    crowd::Guide,
    field::{Field, Goal},
    plugin::{
        Agent, AgentArrived, AgentAtBreakable, AgentLostPrey, AgentLostRoute, AgentReason,
        AgentState, Chase, SameGoalsAs, Solid, SpawnOrder, Tile,
        errands::{
            course::{Course, Kind},
            hiring::Unhired,
            holding::Hold,
            target::Target,
        },
        fields::{goals::Holdings, relations::AgentField, update::FieldUpdates},
        tiles::obstacles::Layers,
    },
    sort,
};

/// What is needed of an agent whose step has not settled how things stand.
#[derive(QueryData)]
pub(super) struct Judged {
    entity: Entity,
    tile: &'static Tile,
    order: &'static SpawnOrder,
    field: AgentField,
    chase: Option<&'static Chase>,
    is_solid: Has<Solid>,
}

#[derive(SystemParam)]
pub(super) struct Judge<'w, 's> {
    fields: Query<'w, 's, (&'static Field, Option<&'static SameGoalsAs>)>,
    goals: Query<'w, 's, (&'static SpawnOrder, Option<&'static Goal>)>,
    layers: Res<'w, Layers>,
    unhired: Res<'w, Unhired>,
    holdings: ResMut<'w, Holdings>,
    events: ResMut<'w, PendingEvents>,
}

pub(super) fn judge(
    sources: GuideSources,
    updates: Res<FieldUpdates>,
    round: Res<Round>,
    mut agents: Query<(Entity, &mut Agent, &mut AgentState)>,
    details: Query<Judged>,
    mut judge: Judge,
    mut doubtful: Local<Vec<Entity>>,
    mut prefetcher: Local<Prefetcher>,
) {
    // If so, what the step found out about an agent still holds, and its guide need not be read.
    let fields_held = updates.count == round.field_updates;
    agents.iter_mut().fold(
        (),
        #[inline(always)]
        |(), (entity, mut agent, mut state)| {
            let agent = agent.bypass_change_detection();
            let is_sure =
                fields_held && agent.this_turn.is_mid_route && agent.trip.course().is_none();
            match on_the_way(agent) {
                Some(reason) if is_sure => set_reason(entity, agent, &mut state, reason),
                _ => doubtful.push(entity),
            }
        },
    );

    let guides = sources.guides();
    let mut claimants = Vec::new();
    prefetcher.begin_pass();
    for entity in doubtful.drain(..) {
        let (Ok((_, mut agent, mut state)), Ok(judged)) =
            (agents.get_mut(entity), details.get(entity))
        else {
            continue;
        };
        if let Some((place, _)) = guides.place(&judged.field, judged.tile.0) {
            prefetcher.pass(place, &guides.of_fields);
        }

        let agent = agent.bypass_change_detection();
        let reason = judge.reason(agent, &judged, &guides, sources.board().is_some());
        let goal = judge.goal_reached(agent, &judged, &guides, reason);
        match judge.exclusive(agent, &judged, goal) {
            Some(hold) => claimants.push((*judged.order, entity, goal, hold)),
            None => judge.conclude(agent, &mut state, &judged, reason, goal),
        }
    }

    // Of those that reach an exclusive goal in one turn, only the earliest spawned has arrived.
    sort::by_key(&mut claimants, |(order, ..)| [order.rank()]);
    let mut taken = EntityHashSet::new();
    for (_, entity, goal, hold) in claimants {
        let (Ok((_, mut agent, mut state)), Ok(judged)) =
            (agents.get_mut(entity), details.get(entity))
        else {
            continue;
        };
        let agent = agent.bypass_change_detection();
        let mut reason = AgentReason::AboutToStep;
        if goal.is_some_and(|goal| taken.insert(goal)) {
            agent.trip.details().hold = Some(hold);
            judge.holdings.bypass_change_detection().new_holders.push(entity);
            reason = AgentReason::AtTarget;
        }
        judge.conclude(agent, &mut state, &judged, reason, goal);
    }
}

/// The reason of an agent that has a route and is not at its end, if its body can tell.
#[inline(always)]
fn on_the_way(agent: &Agent) -> Option<AgentReason> {
    match agent.this_turn.outcome {
        Outcome::Stepped if agent.this_turn.is_making_way => Some(AgentReason::MakingWay),
        Outcome::SatOut if agent.reason == AgentReason::MakingWay => Some(AgentReason::MakingWay),
        Outcome::Stepped | Outcome::SatOut => Some(AgentReason::OnItsWay),
        Outcome::Blocked => Some(AgentReason::Blocked),
        Outcome::Stuck => Some(AgentReason::Stuck),
        Outcome::Settled => Some(AgentReason::AsNearAsPossible),
        Outcome::Stood | Outcome::Reached => agent.is_paused().then_some(AgentReason::Paused),
    }
}

/// Ends an agent's turn.
#[inline(always)]
fn set_reason(entity: Entity, agent: &mut Agent, state: &mut Mut<AgentState>, reason: AgentReason) {
    #[inline(never)]
    fn change(entity: Entity, agent: &mut Agent, reason: AgentReason) {
        use AgentReason::*;
        match reason {
            // In a crowd these change in every turn.
            OnItsWay | MakingWay | Blocked => trace!("{entity} is {:?}: {reason}", reason.state()),
            _ => debug!("{entity} is {:?}: {reason}", reason.state()),
        }
        if !matches!(reason, MakingWay | WalkingOut | BudgetSpent) {
            agent.is_lost = reason.state() == AgentState::NoRoute;
        }
        agent.reason = reason;
    }

    if agent.reason != reason {
        change(entity, agent, reason);
    }
    state.set_if_neq(reason.state());
    *agent.this_turn = ThisTurn::default();
}

impl Judge<'_, '_> {
    fn reason(
        &mut self,
        agent: &Agent,
        judged: &JudgedItem,
        guides: &Guides,
        has_board: bool,
    ) -> AgentReason {
        let course = agent.trip.course();
        if course.is_some_and(|course| course.target == Target::Lost) {
            return AgentReason::PreyGone;
        }
        let Some(guide) = guides.guide(agent, &judged.field) else {
            return if has_board { AgentReason::NoField } else { AgentReason::OffBoard };
        };
        let Some(cell) = guide.ground().grid.cell(judged.tile.0) else {
            return AgentReason::OffBoard;
        };

        let kind = course.map_or(Kind::Field, |course| course.kind);
        let by_body = on_the_way(agent);
        let is_moving = by_body.is_some_and(|reason| reason.state() == AgentState::Moving);
        let reached = guide.ground().grid.cell(tile_reached(agent, judged));
        let is_beside = reached.is_some_and(|reached| reached != cell && guide.is_target(reached));
        if guide.is_arrival(cell) || is_beside || agent.this_turn.outcome == Outcome::Settled {
            arrival(agent)
        } else if course.is_some_and(Course::is_searching) {
            AgentReason::BudgetSpent
        } else if !guide.has_route(cell) {
            let is_shoved = agent.has_stepped() || by_body == Some(AgentReason::MakingWay);
            if is_shoved && agent.is_lost {
                AgentReason::MakingWay
            } else {
                self.why_no_route(agent, judged, guides)
            }
        } else if is_moving && matches!(kind, Kind::Round | Kind::PastQueue) {
            AgentReason::GoingRound
        } else if is_moving && kind == Kind::WalkingOut {
            AgentReason::WalkingOut
        } else {
            by_body.unwrap_or_else(|| self.why_it_stood(judged, &guide, cell))
        }
    }

    fn why_no_route(&self, agent: &Agent, judged: &JudgedItem, guides: &Guides) -> AgentReason {
        let Some(entity) = guides.entity(&judged.field) else { return AgentReason::NoField };
        let Ok((field, borrowed)) = self.fields.get(entity) else { return AgentReason::NoField };
        let follows_field = agent.trip.course().is_none_or(|course| course.target == Target::Goals);
        if !follows_field || !field.goals().is_empty() || field.is_flight() {
            return AgentReason::CutOff;
        }
        if let Some(&reason) = self.unhired.0.get(&judged.entity) {
            return reason;
        }

        let mut sources =
            borrowed.map(|borrowed| borrowed.source_or(guides.main)).into_iter().chain([entity]);
        if sources.any(|source| self.holdings.fields_with_taken.contains(&source)) {
            AgentReason::AllTaken
        } else {
            AgentReason::NoGoal
        }
    }

    fn why_it_stood(&mut self, judged: &JudgedItem, guide: &Guide, cell: Cell) -> AgentReason {
        let Some(next) = guide.wished_cell(cell) else { return AgentReason::Safe };
        let ground = guide.ground();
        let Some(breakable) = ground.breakable_in_way(cell, next) else {
            return AgentReason::AboutToStep;
        };

        if self.events.obstructions_observed {
            let event = AgentAtBreakable::new(judged.entity, breakable, ground, &self.layers);
            self.events.push(*judged.order, AgentEvent::AtBreakable(event));
        }
        AgentReason::AtBreakable
    }

    /// Whom an arrival names, if there is one and anything depends on it.
    fn goal_reached(
        &self,
        agent: &Agent,
        judged: &JudgedItem,
        guides: &Guides,
        reason: AgentReason,
    ) -> Option<Entity> {
        let is_needed = self.is_told(agent) || judged.is_solid;
        if reason != AgentReason::AtTarget || !is_needed {
            return None;
        }
        match agent.trip.course() {
            Some(course) => course.known.goal,
            None => {
                let (_, guide) = guides.place(&judged.field, judged.tile.0)?;
                guide.goal_at(tile_reached(agent, judged))?.entity()
            }
        }
    }

    /// The hold that an agent would have on the `goal` that it has reached.
    fn exclusive(&self, agent: &Agent, judged: &JudgedItem, goal: Option<Entity>) -> Option<Hold> {
        let (&order, goal) = self.goals.get(goal?).ok()?;
        let follows_field = agent.trip.course().is_none_or(|course| course.target == Target::Goals);
        (goal?.is_exclusive() && judged.is_solid && follows_field).then_some(Hold {
            order,
            is_resting: true,
            is_lasting: false,
        })
    }

    fn is_told(&self, agent: &Agent) -> bool {
        self.events.arrivals_observed || agent.despawns_on_arrival()
    }

    fn conclude(
        &mut self,
        agent: &mut Agent,
        state: &mut Mut<AgentState>,
        judged: &JudgedItem,
        reason: AgentReason,
        goal: Option<Entity>,
    ) {
        let entity = judged.entity;
        if let Some(chase) = judged.chase
            && reason == AgentReason::PreyGone
            && agent.reason != reason
        {
            let lost = AgentLostPrey { entity, prey: chase.prey() };
            self.events.push(*judged.order, AgentEvent::LostPrey(lost));
        }
        if reason.state() == AgentState::NoRoute && !agent.is_lost && self.events.losses_observed {
            let lost = AgentLostRoute { entity, tile: judged.tile.0 };
            self.events.push(*judged.order, AgentEvent::LostRoute(lost));
        }

        if reason.state() == AgentState::Arrived {
            self.tell_arrival(agent, judged, goal);
        } else if agent.trip.hold().is_some_and(|hold| hold.is_resting) {
            agent.trip.details().hold = None;
        }
        set_reason(entity, agent, state, reason);
    }

    fn tell_arrival(&mut self, agent: &mut Agent, judged: &JudgedItem, goal: Option<Entity>) {
        let has_just_come = !was_resting(agent);
        if has_just_come {
            agent.trip.forget_told();
        }
        if !self.is_told(agent) {
            return;
        }

        let tile = *judged.tile;
        let goal_order = goal.and_then(|goal| self.goals.get(goal).ok()).map(|(&order, _)| order);
        if has_just_come || goal_order.is_some_and(|order| agent.trip.is_new_goal(order, tile)) {
            if let Some(order) = goal_order {
                agent.trip.note_told(order, tile);
            }
            let arrived = AgentArrived { entity: judged.entity, tile: tile.0, goal };
            self.events.push(*judged.order, AgentEvent::Arrived(arrived));
        }
    }
}

/// Its own tile, unless it is a free mover that has arrived beside its target.
fn tile_reached(agent: &Agent, judged: &JudgedItem) -> IVec2 {
    let motion = agent.trip.motion().filter(|_| agent.this_turn.outcome == Outcome::Reached);
    motion.and_then(|motion| motion.tile_reached()).unwrap_or(judged.tile.0)
}

/// The reason of an agent whose tile is at its target.
fn arrival(agent: &Agent) -> AgentReason {
    if agent.arrives_after_glide() && agent.this_turn.is_mid_step && !was_resting(agent) {
        AgentReason::OnItsWay
    } else if agent.this_turn.outcome == Outcome::Settled
        || agent.trip.course().is_some_and(|course| !course.nearest.is_empty())
    {
        AgentReason::AsNearAsPossible
    } else {
        AgentReason::AtTarget
    }
}

/// Whether it had arrived before this turn, and has not stepped in it.
fn was_resting(agent: &Agent) -> bool {
    agent.reason.state() == AgentState::Arrived && !agent.has_stepped()
}
