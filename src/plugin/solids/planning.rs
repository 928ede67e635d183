//! The turn of the solid agents: handing them to the crowd planner, and carrying out its plan.

use bevy::prelude::*;
use prefetch_index::prefetch_index;

use crate::{
    board::grid::{Cell, Grid},
    crowd::{Crowd, Member, PREFETCHED},
    plugin::{
        Agent, AgentBlocked, Solid, SpawnOrder, Tile,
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

pub(in crate::plugin) fn step_solid(
    sources: GuideSources,
    claims: Res<Claims>,
    mut agents: Query<(MovingAgent, &mut Solid, Heading)>,
    non_agents: Query<(Entity, &Tile, &SpawnOrder), (With<Solid>, Without<Agent>)>,
    mut events: ResMut<PendingEvents>,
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

    let mut places = 0..;
    agents.iter_mut().fold(
        (),
        #[inline(always)]
        |(), (mut moving, solid, heading)| {
            let ready = moving.agent().begin_turn();
            let Some(place) = places.next().and_then(|index| member_at(members, member_of, index))
            else {
                return;
            };
            let mut member = Member::standing(grid.cell_within(moving.tile.0), moving.order.0);
            member.guide = guides.index(&heading).filter(|_| !moving.agent.is_paused()).into();
            member.priority = solid.priority();
            member.immovable = solid.is_immovable();
            member.ready = ready;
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

    crowd.plan(grid, &guides.guides, members);

    let mut entities = Vec::new();
    if events.blocks_observed {
        let standing = non_agents.iter().map(|(entity, ..)| entity);
        entities.extend(agents.iter().map(|(moving, ..)| moving.entity).chain(standing));
    }
    let mut places = 0..;
    agents.iter_mut().fold(
        (),
        #[inline(always)]
        |(), (mut moving, mut solid, _)| {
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
            } else if let Some(blocker) = member.blocker.get().filter(|_| events.blocks_observed) {
                let (entity, by) =
                    (moving.entity, entities[slots[blocker as usize].index as usize]);
                events.push(*moving.order, AgentEvent::Blocked(AgentBlocked { entity, by }));
            }
        },
    );
}
