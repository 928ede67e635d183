//! The turn of the solid agents: handing them to the crowd planner, and carrying out its plan.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{
    roster::Roster,
    spacing::{self, Paces},
};
use crate::{
    board::grid::Grid,
    crowd::{Crowd, Guide, HoldUps, Id, Itinerary, Member, Situation},
    field::AgentSpeed,
    plugin::{
        Agent, AgentBlocked, AgentReason, AgentStuck, AvoidCrowds, FreeMover, Solid, SolidGroups,
        SpawnOrder, Tile, Turns,
        agents::{
            agent::Outcome,
            events::{AgentEvent, PendingEvents},
            guides::{Guidance, GuideSources, Guides},
            sizes::Large,
            stepping::{MovingAgent, Round},
        },
        errands::{
            course::{Course, Kind},
            target::Target,
        },
        fields::derived::Waiting,
        free::stepping::{Shove, Shoves},
    },
    sort,
};

/// The agents that are to leave their routes for a way round.
#[derive(Resource, Default)]
pub(in crate::plugin) struct Diversions {
    /// Those for whom the planner has found one.
    pub(in crate::plugin) found: Vec<(Entity, Itinerary)>,
    pub(in crate::plugin) barriers: Vec<Barrier>,
}

/// The tiles of those who will not make way for some agents that are held up.
pub(in crate::plugin) struct Barrier {
    pub(in crate::plugin) held_up: Vec<Entity>,
    pub(in crate::plugin) tiles: HashSet<IVec2>,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct SolidAgent {
    moving: MovingAgent,
    solid: &'static mut Solid,
    groups: Option<&'static SolidGroups>,
    speed: Option<&'static AgentSpeed>,
}

/// One that the planner does not move.
#[derive(QueryData)]
pub(super) struct Other {
    entity: Entity,
    tile: &'static Tile,
    order: &'static SpawnOrder,
    solid: Option<&'static Solid>,
    groups: Option<&'static SolidGroups>,
    free: Option<&'static FreeMover>,
    large: Option<&'static Large>,
}

impl OtherItem<'_, '_> {
    fn takes_up_room(&self) -> bool {
        self.solid.is_some() || self.free.is_some_and(FreeMover::keeps_apart)
    }

    /// How many tiles it covers on each side of its own. A footprint starts on the board.
    fn margin(&self, grid: Grid) -> u8 {
        let to_edge = self.tile.saturating_sub(grid.bounds_at(self.tile.0).min).min_element();
        self.free.map_or(0, |free| to_edge.clamp(0, free.radius() as i32) as u8)
    }

    fn size(&self, grid: Grid) -> u8 {
        self.large.map_or(1, |large| large.0) + 2 * self.margin(grid)
    }

    /// The bottom left of the tiles that it covers.
    fn corner(&self, grid: Grid) -> IVec2 {
        self.tile.0 - i32::from(self.margin(grid))
    }
}

/// The roster lists the agents first, and then the rest.
#[derive(SystemParam)]
pub(super) struct Solids<'w, 's> {
    agents: Query<'w, 's, SolidAgent, Without<FreeMover>>,
    others: Query<'w, 's, Other, Or<((With<Solid>, Without<Agent>), With<FreeMover>)>>,
    shoves: ResMut<'w, Shoves>,
    turns: Option<Res<'w, Turns>>,
    paces: ResMut<'w, Paces>,
    roster: Local<'s, Roster>,
    crowd: Local<'s, Crowd>,
}

pub(super) fn step_solid(
    sources: GuideSources,
    round: Res<Round>,
    mut solids: Solids,
    mut events: ResMut<PendingEvents>,
    avoiding: Query<(), With<AvoidCrowds>>,
    mut waiting: ResMut<Waiting>,
    mut diversions: ResMut<Diversions>,
) {
    let is_first_round = round.is_first;
    if !is_first_round && !round.agents.iter().any(|&agent| solids.agents.contains(agent)) {
        return;
    }
    if solids.agents.is_empty() {
        return;
    }

    let grid = sources.board().map(|board| board.grid()).unwrap_or_default();
    let guides = sources.guides();
    let on_routes = solids.enlist(grid, &guides, is_first_round);

    let Solids { agents, roster, crowd, .. } = &mut solids;
    let Roster { members, classes, trails, .. } = &mut **roster;
    let (all_guides, ends) = list_guides(&guides, agents, &on_routes);
    let situation =
        Situation { grid, guides: &all_guides, ends: &ends, classes, trails, is_first_round };
    let hold_ups = crowd.plan(situation, members);
    drop(all_guides);

    if is_first_round {
        if !avoiding.is_empty() {
            let held_up = members.iter().filter(|it| it.blocker.get().is_some() && !it.queued);
            waiting.0.extend(held_up.map(|member| grid.tile(member.cell)));
        }
        *diversions = solids.diversions(grid, hold_ups);
    }
    solids.carry_out(grid, &guides, is_first_round, &mut events);
}

impl Solids<'_, '_> {
    /// Makes a member of each that is on the board, and returns the agents that have routes of their own.
    fn enlist(&mut self, grid: Grid, guides: &Guides, is_first_round: bool) -> Vec<Entity> {
        let Self { agents, others, roster, crowd, .. } = self;
        let (roster, crowd) = (&mut **roster, &mut **crowd);
        let others = others.iter().filter(OtherItem::takes_up_room);
        let of_agents = agents.iter().map(|agent| (agent.moving.tile.0, agent.moving.order));
        roster.sort(
            grid,
            of_agents.chain(others.clone().map(|other| (other.corner(grid), other.order))),
        );

        let interval = self.turns.as_deref().unwrap_or(&Turns::default()).interval();
        let mut any_slow = false;
        let mut indices = 0..;
        let mut on_routes = Vec::new();
        agents.iter_mut().fold(
            (),
            #[inline(always)]
            |(), SolidAgentItem { mut moving, mut solid, groups, speed }| {
                let agent = moving.agent();
                let ready =
                    if is_first_round { agent.begin_turn() } else { agent.this_turn.has_time_left };
                let Some(id) = indices.next().and_then(|index| roster.id_at(index)) else { return };

                let is_stopped_short =
                    speed.is_some() && spacing::note_trail(agent, id, grid, roster);
                let agent = &*moving.agent;
                let solid = solid.bypass_change_detection();
                let slowness = spacing::slowness(agent, speed, interval);
                any_slow |= speed.is_some() || agent.period() > 1;
                let guide = guides.guidance(agent, &moving.field).map(|guidance| match guidance {
                    Guidance::Field(index) => index,
                    Guidance::Route(_) => {
                        on_routes.push(moving.entity);
                        (guides.of_fields.len() + on_routes.len() - 1) as u32
                    }
                });
                let guide =
                    guide.filter(|_| !agent.is_paused() && slowness.is_some() && !is_stopped_short);

                let mut member = Member::standing(grid.cell_within(moving.tile.0), moving.order.0);
                member.guide = guide.into();
                member.priority = solid.priority();
                member.immovable = solid.is_immovable() || guide.is_none();
                member.class = roster.class_of(grid, Some(solid), groups, false);
                member.slowness = slowness.unwrap_or(u16::MAX);
                member.ready = ready;
                member.size = agent.extra_size + 1;
                member.holds_goal = agent.trip.hold().is_some_and(|hold| hold.is_resting)
                    && agent.trip.course().is_some_and(Course::is_finished);

                if is_first_round && agent.reason() == AgentReason::NewOrders {
                    solid.take_new_orders();
                }
                member.memory = solid.memory;
                if solid.jam.0.is_some() {
                    hand_over_jam(solid, id, crowd);
                }
                roster.members[id as usize] = member;
            },
        );
        sort::by_key(&mut roster.trails, |trail| [trail.id.into()]);
        self.paces.note_round(any_slow);

        for (other, index) in others.zip(indices) {
            if let Some(id) = roster.id_at(index) {
                let mut member =
                    Member::standing(grid.cell_within(other.corner(grid)), other.order.0);
                member.class =
                    roster.class_of(grid, other.solid, other.groups, other.free.is_some());
                member.size = other.size(grid);
                roster.members[id as usize] = member;
            }
        }
        on_routes
    }

    /// In the order of the roster's indices.
    fn entities(&self) -> Vec<Entity> {
        let others = self.others.iter().filter(OtherItem::takes_up_room).map(|other| other.entity);
        self.agents.iter().map(|agent| agent.moving.entity).chain(others).collect()
    }

    fn diversions(&self, grid: Grid, HoldUps { ways_round, barriers }: HoldUps) -> Diversions {
        if ways_round.is_empty() && barriers.is_empty() {
            return default();
        }
        let entities = self.entities();
        let entity_of = |id| entities[self.roster.index_of(id)];
        let barriers = barriers.into_iter().map(|barrier| Barrier {
            held_up: barrier.held_up.into_iter().map(entity_of).collect(),
            tiles: barrier.cells.into_iter().map(|cell| grid.tile(cell)).collect(),
        });
        Diversions {
            found: ways_round.into_iter().map(|(id, way)| (entity_of(id), way)).collect(),
            barriers: barriers.collect(),
        }
    }

    fn carry_out(
        &mut self,
        grid: Grid,
        guides: &Guides,
        is_first_round: bool,
        events: &mut PendingEvents,
    ) {
        let any_free = self.others.iter().any(|other| other.free.is_some());
        let names_blockers =
            is_first_round && (events.blocks_observed || events.stalls_observed || any_free);
        let entities = if names_blockers { self.entities() } else { Vec::new() };
        let (roster, crowd) = (&*self.roster, &mut *self.crowd);
        let any_slow = self.paces.any_slow;
        let shoves = &mut self.shoves.0;

        let mut indices = 0..;
        self.agents.iter_mut().fold(
            (),
            #[inline(always)]
            |(), SolidAgentItem { mut moving, mut solid, groups, .. }| {
                let Some(id) = indices.next().and_then(|index| roster.id_at(index)) else { return };
                let member = &roster.members[id as usize];
                let solid = solid.bypass_change_detection();
                if member.has_jam {
                    take_back_jam(solid, id, crowd);
                }
                // To one that has no step in it, a later round is as if it had not been.
                if !is_first_round && member.step().is_none() {
                    return;
                }

                solid.memory = member.memory;
                moving.agent().this_turn.is_mid_route = member.mid_route;
                if let Some(cell) = member.step() {
                    if any_slow {
                        let from = *moving.tile;
                        moving.agent().trip.stride_from(from);
                    }
                    moving.step(grid.tile(cell), guides, events);
                    moving.agent().this_turn.is_making_way = member.is_making_way();
                    return;
                }

                let Some(outcome) = outcome_of_standing(member) else { return };
                moving.agent().this_turn.outcome = outcome;
                let Some(blocker) = member.blocker.get().filter(|_| names_blockers) else { return };
                let entity = moving.entity;
                let by = entities[roster.index_of(blocker)];
                if any_free
                    && let Some(wish) = member.wish().filter(|_| outcome != Outcome::Settled)
                {
                    let groups = groups.copied().unwrap_or_default();
                    let step = [moving.tile.0, grid.tile(wish)];
                    shoves.push(Shove { mover: by, by: *moving.order, groups, step });
                }
                if outcome != Outcome::Settled && events.blocks_observed {
                    events.push(*moving.order, AgentEvent::Blocked(AgentBlocked { entity, by }));
                }
                if outcome == Outcome::Stuck && moving.agent.reason() != AgentReason::Stuck {
                    events.push(*moving.order, AgentEvent::Stuck(AgentStuck { entity, by }));
                }
            },
        );
    }
}

#[cold]
fn hand_over_jam(solid: &mut Solid, id: Id, crowd: &mut Crowd) {
    crowd.jams.extend(solid.jam.0.take().map(|jam| (id, *jam)));
}

#[cold]
fn take_back_jam(solid: &mut Solid, id: Id, crowd: &mut Crowd) {
    solid.jam.0 = crowd.jams.remove(&id).map(Box::new);
}

/// What the judge is to know of a member that takes no step.
#[inline(always)]
fn outcome_of_standing(member: &Member) -> Option<Outcome> {
    if member.memory.is_settled() {
        Some(Outcome::Settled)
    } else if !member.is_held_up() {
        None
    } else if member.is_stuck() {
        Some(Outcome::Stuck)
    } else {
        Some(Outcome::Blocked)
    }
}

/// The guides of the fields and then of the agents `on_routes`, and for each a number that it shares
/// with those that lead to the same place.
fn list_guides<'a>(
    guides: &'a Guides,
    agents: &'a Query<SolidAgent, Without<FreeMover>>,
    on_routes: &[Entity],
) -> (Vec<Guide<'a>>, Vec<u32>) {
    let mut all = guides.of_fields.clone();
    let mut ends = Vec::from_iter(0..all.len() as u32);
    let mut end_of_area = HashMap::new();

    for agent in on_routes.iter().filter_map(|&entity| agents.get(entity).ok()) {
        let moving = agent.moving;
        let Some(Guidance::Route(route)) = guides.guidance(moving.agent, &moving.field) else {
            continue;
        };
        let own = all.len() as u32;
        let heads_for_target = |kind: Kind| kind.is_found_by_search() || kind == Kind::PastQueue;
        let course = moving.agent.trip.course().filter(|course| heads_for_target(course.kind));
        ends.push(match course.map(|course| course.target) {
            Some(Target::Area(area)) => *end_of_area.entry(area).or_insert(own),
            Some(Target::Goals) => guides.index(&moving.field).unwrap_or(own),
            _ => own,
        });
        all.push(Guide::Route(route));
    }
    (all, ends)
}
