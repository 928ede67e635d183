//! The turn of the solid agents: handing them to the crowd planner, and carrying out its plan.

use bevy::{platform::collections::HashMap, prelude::*};
use prefetch_index::prefetch_index;

use super::diversions::{self, Jams};
use crate::{
    board::grid::{Cell, Grid},
    crowd::{Crowd, Guide, Member, PREFETCHED},
    plugin::{
        Agent, AgentBlocked, AvoidCrowds, FreeMover, Solid, SpawnOrder, Tile,
        agents::{
            events::{AgentEvent, PendingEvents},
            guides::{GuideSources, Heading},
            stepping::MovingAgent,
        },
        fields::goals::Claims,
    },
};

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

pub(super) fn step_solid(
    sources: GuideSources,
    claims: Res<Claims>,
    mut agents: Query<(MovingAgent, &mut Solid, Heading), Without<FreeMover>>,
    non_agents: Query<
        (Entity, &Tile, &SpawnOrder),
        (With<Solid>, Or<(Without<Agent>, With<FreeMover>)>),
    >,
    mut events: ResMut<PendingEvents>,
    avoiding: Query<(), With<AvoidCrowds>>,
    mut jams: ResMut<Jams>,
    mut planner: Local<Planner>,
) {
    if agents.is_empty() {
        return;
    }
    let grid = sources.board().map(|board| board.grid()).unwrap_or_default();
    let (guides, events) = (sources.guides(), &mut *events);
    let standing = non_agents.iter().map(|(_, tile, _)| tile.0);
    planner.sort(grid, agents.iter().map(|(moving, ..)| moving.tile.0).chain(standing));
    let Planner { crowd, slots, members, member_of } = &mut *planner;

    let (mut places, mut on_routes) = (0.., Vec::new());
    agents.iter_mut().fold(
        (),
        #[inline(always)]
        |(), (mut moving, mut solid, heading)| {
            let ready = moving.agent().begin_turn();
            let Some(place) = places.next().and_then(|index| member_at(members, member_of, index))
            else {
                return;
            };
            let mut member = Member::standing(grid.cell_within(moving.tile.0), moving.order.0);
            let is_on_route = !moving.agent.trip.is_empty()
                && diversions::is_on_route(
                    &mut moving,
                    solid.bypass_change_detection(),
                    &heading,
                    &guides,
                );
            let guide = if is_on_route {
                on_routes.push(moving.entity);
                Some((guides.guides.len() + on_routes.len() - 1) as u32)
            } else {
                guides.index(&heading)
            };
            member.guide = guide.filter(|_| !moving.agent.is_paused()).into();
            member.priority = solid.priority();
            member.immovable = solid.is_immovable();
            member.ready = ready;
            member.size = moving.agent.extra_size + 1;
            member.holds_goal = claims.held_by(moving.entity).is_some();
            member.memory = solid.memory;
            *place = member;
        },
    );
    for ((_, tile, order), index) in non_agents.iter().zip(places) {
        if let Some(place) = member_at(members, member_of, index) {
            *place = Member::standing(grid.cell_within(tile.0), order.0);
        }
    }

    let (mut all_guides, mut ends) =
        (guides.guides.clone(), Vec::from_iter(0..guides.guides.len() as u32));
    let mut end_of_aim = HashMap::new();
    for (moving, _, heading) in on_routes.into_iter().filter_map(|entity| agents.get(entity).ok()) {
        let own = all_guides.len() as u32;
        let aim = moving.agent.trip.shared_aim(guides.pass);
        ends.push(aim.map_or(own, |aim| *end_of_aim.entry(aim).or_insert(own)));
        all_guides.extend(guides.route(moving.agent, &heading).map(Guide::Route));
    }
    crowd.plan(grid, &all_guides, &ends, members);
    drop(all_guides);

    let mut entities = Vec::new();
    if events.blocks_observed || !crowd.in_need_of_way_out().is_empty() {
        let standing = non_agents.iter().map(|(entity, ..)| entity);
        entities.extend(agents.iter().map(|(moving, ..)| moving.entity).chain(standing));
    }
    let entity_of = |member: u32| entities[slots[member as usize].index as usize];
    let (jams, counts_waiting) = (&mut *jams, !avoiding.is_empty());
    jams.cornered.extend(crowd.in_need_of_way_out().iter().map(|it| [it.id, it.by].map(entity_of)));
    let mut places = 0..;
    agents.iter_mut().fold(
        (),
        #[inline(always)]
        |(), (mut moving, mut solid, heading)| {
            let Some(member) = places.next().and_then(|index| member_at(members, member_of, index))
            else {
                return;
            };
            let solid = solid.bypass_change_detection();
            solid.memory = member.memory;
            moving.agent().mid_route = member.mid_route;
            if let Some(cell) = member.step() {
                solid.claim = None;
                moving.step(grid.tile(cell), events);
                if moving.agent.trip.diversion().is_some() {
                    diversions::follow_step(&mut moving, solid, guides.ground(&heading));
                }
            } else if let Some(blocker) = member.blocker.get() {
                if events.blocks_observed {
                    let blocked = AgentBlocked { entity: moving.entity, by: entity_of(blocker) };
                    events.push(*moving.order, AgentEvent::Blocked(blocked));
                }
                jams.held_up.extend(member.wants_way_round().then_some(moving.entity));
                jams.waiting.extend((counts_waiting && !member.queued).then_some(moving.tile.0));
            }
        },
    );
    jams.fixed.clear();
    if !jams.held_up.is_empty() && crowd.may_have_fixed_members() {
        let fixed = members.iter().filter(|it| it.will_not_make_way() && it.step().is_none());
        jams.fixed.extend(
            fixed.flat_map(|it| grid.square(it.cell, it.size.max(1))).map(|cell| grid.tile(cell)),
        );
    }
    jams.held_up.retain(|_| !jams.fixed.is_empty());
}
