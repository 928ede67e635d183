//! The turn of the solid agents: handing them to the crowd planner, and carrying out its plan.

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use prefetch_index::prefetch_index;

use crate::{
    board::grid::{Cell, Grid},
    crowd::{Crowd, Guide, Member, PREFETCHED},
    plugin::{
        Agent, AgentBlocked, AgentReason, AvoidCrowds, FreeMover, Solid, SpawnOrder, Tile,
        agents::{
            agent::Outcome,
            events::{AgentEvent, PendingEvents},
            guides::{Guidance, GuideSources, Guides},
            stepping::{MovingAgent, Round},
        },
        errands::{course::Course, target::Target},
    },
};

/// The agents that the planner cannot get out of their jams, and that need a route for it.
#[derive(Resource, Default)]
pub(in crate::plugin) struct Jams {
    /// Agents that rest in a pocket, each with the one that wants to get in.
    pub(in crate::plugin) cornered: Vec<[Entity; 2]>,
    pub(in crate::plugin) held_up: Vec<Entity>,
    /// The tiles of those that will not move, if anyone is held up.
    pub(in crate::plugin) fixed: HashSet<IVec2>,
}

/// A solid entity on the board.
#[derive(Clone, Copy)]
struct Slot {
    cell: Cell,
    /// Its place among all solid entities, in the order that they are queried.
    index: u32,
}

#[derive(Default)]
pub(in crate::plugin) struct Planner {
    crowd: Crowd,
    /// By cell, as the members are.
    slots: Vec<Slot>,
    members: Vec<Member>,
    /// For each solid entity, the index of its member, or one past any.
    member_of: Vec<u32>,
}

impl Planner {
    /// Gives a member to each of `tiles` that is on the board.
    fn sort(&mut self, grid: Grid, tiles: impl Iterator<Item = IVec2>) {
        self.slots.clear();
        self.member_of.clear();
        tiles.for_each(|tile| {
            let index = self.member_of.len() as u32;
            self.slots.extend(grid.cell(tile).map(|cell| Slot { cell, index }));
            self.member_of.push(u32::MAX);
        });
        radsort::sort_by_key(&mut self.slots, |slot| slot.cell);
        for (member, slot) in (0..).zip(&self.slots) {
            self.member_of[slot.index as usize] = member;
        }
        self.members.resize_with(self.slots.len(), default);
    }
}

/// The member of the solid entity at `index`, in a pass over them all.
#[inline(always)]
fn member_at<'a>(
    members: &'a mut [Member],
    member_of: &[u32],
    index: usize,
) -> Option<&'a mut Member> {
    if let Some(&soon) = member_of.get(index + PREFETCHED) {
        prefetch_index(&*members, soon as usize);
    }
    members.get_mut(member_of[index] as usize)
}

type Agents<'w, 's> = Query<'w, 's, (MovingAgent, &'static mut Solid), Without<FreeMover>>;

pub(super) fn step_solid(
    sources: GuideSources,
    round: Res<Round>,
    mut agents: Agents,
    non_agents: Query<
        (Entity, &Tile, &SpawnOrder),
        (With<Solid>, Or<(Without<Agent>, With<FreeMover>)>),
    >,
    mut events: ResMut<PendingEvents>,
    mut avoiding: Query<&mut AvoidCrowds>,
    mut jams: ResMut<Jams>,
    mut planner: Local<Planner>,
) {
    let is_first = round.is_first;
    if !is_first && !round.agents.iter().any(|&agent| agents.contains(agent)) {
        return;
    }
    if agents.is_empty() {
        return avoiding.iter_mut().for_each(|mut field| field.end_turn(&[]));
    }

    let grid = sources.board().map(|board| board.grid()).unwrap_or_default();
    let guides = sources.guides();
    let standing = non_agents.iter().map(|(_, tile, _)| tile.0);
    planner.sort(grid, agents.iter().map(|(moving, _)| moving.tile.0).chain(standing));
    let Planner { crowd, slots, members, member_of } = &mut *planner;

    let mut places = 0..;
    let mut on_routes = Vec::new();
    agents.iter_mut().fold(
        (),
        #[inline(always)]
        |(), (mut moving, solid)| {
            let agent = moving.agent();
            let ready = if is_first { agent.begin_turn() } else { agent.this_turn.has_time_left };
            let Some(place) = places.next().and_then(|index| member_at(members, member_of, index))
            else {
                return;
            };

            let agent = &*moving.agent;
            let guide = guides.guidance(agent, &moving.field).map(|guidance| match guidance {
                Guidance::Field(index) => index,
                Guidance::Route(_) => {
                    on_routes.push(moving.entity);
                    (guides.of_fields.len() + on_routes.len() - 1) as u32
                }
            });

            let mut member = Member::standing(grid.cell_within(moving.tile.0), moving.order.0);
            member.guide = guide.filter(|_| !agent.is_paused()).into();
            member.priority = solid.priority();
            member.immovable = solid.is_immovable();
            member.ready = ready;
            member.size = agent.extra_size + 1;
            member.holds_goal = agent.trip.hold().is_some_and(|hold| hold.is_resting)
                && agent.trip.course().is_some_and(Course::is_finished);
            if !is_first || agent.reason() != AgentReason::NewOrders {
                member.memory = solid.memory;
            }
            *place = member;
        },
    );
    for ((_, tile, order), index) in non_agents.iter().zip(places) {
        if let Some(place) = member_at(members, member_of, index) {
            *place = Member::standing(grid.cell_within(tile.0), order.0);
        }
    }

    let (all_guides, ends) = list_guides(&guides, &agents, &on_routes);
    crowd.plan(grid, &all_guides, &ends, members);
    drop(all_guides);

    let mut entities = Vec::new();
    if is_first && (events.blocks_observed || !crowd.in_need_of_way_out().is_empty()) {
        let standing = non_agents.iter().map(|(entity, ..)| entity);
        entities.extend(agents.iter().map(|(moving, _)| moving.entity).chain(standing));
    }
    let entity_of = |member: u32| entities[slots[member as usize].index as usize];

    let (events, jams) = (&mut *events, &mut *jams);
    let counts_waiting = !avoiding.is_empty();
    let mut waiting = Vec::new();
    let mut places = 0..;
    agents.iter_mut().fold(
        (),
        #[inline(always)]
        |(), (mut moving, mut solid)| {
            let Some(member) = places.next().and_then(|index| member_at(members, member_of, index))
            else {
                return;
            };
            // To one that has no step in it, a later round is as if it had not been.
            if !is_first && member.step().is_none() {
                return;
            }
            solid.bypass_change_detection().memory = member.memory;
            moving.agent().this_turn.is_mid_route = member.mid_route;

            if let Some(cell) = member.step() {
                moving.step(grid.tile(cell), &guides, events);
                return;
            }
            if member.is_held_up() {
                moving.agent().this_turn.outcome = Outcome::Blocked;
            }
            if let Some(blocker) = member.blocker.get() {
                if events.blocks_observed {
                    let blocked = AgentBlocked { entity: moving.entity, by: entity_of(blocker) };
                    events.push(*moving.order, AgentEvent::Blocked(blocked));
                }
                jams.held_up.extend(member.wants_way_round().then_some(moving.entity));
                waiting.extend((counts_waiting && !member.queued).then_some(moving.tile.0));
            }
        },
    );
    if !is_first {
        return;
    }

    avoiding.iter_mut().for_each(|mut field| field.end_turn(&waiting));
    let cornered = crowd.in_need_of_way_out().iter();
    jams.cornered.extend(cornered.map(|cornered| [cornered.id, cornered.by].map(entity_of)));
    if !jams.held_up.is_empty() && crowd.may_have_fixed_members() {
        for member in members.iter().filter(|it| it.will_not_make_way() && it.step().is_none()) {
            jams.fixed
                .extend(grid.square(member.cell, member.size.max(1)).map(|cell| grid.tile(cell)));
        }
    }
    if jams.fixed.is_empty() {
        jams.held_up.clear();
    }
}

/// The guides of the fields and then of the agents `on_routes`, and for each a number that it shares
/// with those that lead to the same place.
fn list_guides<'a>(
    guides: &'a Guides,
    agents: &'a Agents,
    on_routes: &[Entity],
) -> (Vec<Guide<'a>>, Vec<u32>) {
    let mut all = guides.of_fields.clone();
    let mut ends = Vec::from_iter(0..all.len() as u32);
    let mut end_of_area = HashMap::new();

    for (moving, _) in on_routes.iter().filter_map(|&entity| agents.get(entity).ok()) {
        let Some(Guidance::Route(route)) = guides.guidance(moving.agent, &moving.field) else {
            continue;
        };
        let own = all.len() as u32;
        let course = moving.agent.trip.course().filter(|course| course.kind.is_found_by_search());
        ends.push(match course.map(|course| course.target) {
            Some(Target::Area(area)) => *end_of_area.entry(area).or_insert(own),
            Some(Target::Goals) => guides.index(&moving.field).unwrap_or(own),
            _ => own,
        });
        all.push(Guide::Route(route));
    }
    (all, ends)
}
