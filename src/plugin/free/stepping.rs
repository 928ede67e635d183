//! The turn of the free movers.

use bevy::{ecs::system::SystemParam, platform::collections::HashMap, prelude::*};

use super::{
    bodies::{self, Ends, SolidsOnTiles},
    member::{HoldUp, Member},
    mover::{FindPrey, Parts, PartsItem, Step, Surround},
    prey::AllPrey,
    showing::Clock,
};
use crate::{
    board::BoardLayout,
    crowd::free::{Contacts, Disc, Other, Standing, StandingBody},
    plugin::{
        AgentBlocked, AgentStepped, AgentStuck, SolidGroups, SpawnOrder, Turns,
        agents::{
            events::{AgentEvent, PendingEvents},
            guides::{GuideSources, Guides},
        },
        fields::derived::Waiting,
        parallel::for_each_in_parallel,
        solids::planning::{Barrier, Diversions},
    },
    sort,
};

/// The free movers that have held up solid agents in this turn.
#[derive(Resource, Default)]
pub(in crate::plugin) struct Shoves(pub(in crate::plugin) Vec<Shove>);

pub(in crate::plugin) struct Shove {
    pub(in crate::plugin) mover: Entity,
    pub(in crate::plugin) by: SpawnOrder,
    pub(in crate::plugin) groups: SolidGroups,
    /// The solid agent's tile, and the one that it wants.
    pub(in crate::plugin) step: [IVec2; 2],
}

/// What the rest of the turn is told.
#[derive(SystemParam)]
pub(super) struct Reports<'w> {
    events: ResMut<'w, PendingEvents>,
    diversions: ResMut<'w, Diversions>,
    waiting: ResMut<'w, Waiting>,
    clock: ResMut<'w, Clock>,
}

/// The movers of a turn that are on a board.
struct Horde<'a, 'w, 's> {
    members: Vec<Member<'a, 'w, 's>>,
    discs: Vec<Disc>,
}

pub(super) fn take_steps(
    sources: GuideSources,
    layout: Option<Res<BoardLayout>>,
    turns: Option<Res<Turns>>,
    mut movers: Query<Parts>,
    solids: SolidsOnTiles,
    all_prey: AllPrey,
    mut shoves: ResMut<Shoves>,
    mut reports: Reports,
    mut contacts: Local<Contacts>,
    mut standing: ResMut<Standing>,
) {
    let shoves = std::mem::take(&mut shoves.0);
    let (Some(layout), Some(turns), false) = (layout, turns, movers.is_empty()) else { return };
    reports.clock.begin_turn();
    let grid = sources.board().map(|board| board.grid()).unwrap_or_default();
    let guides = sources.guides();
    let prey = all_prey.find(&movers, &layout);
    let prey = |entity| prey.get(&entity).copied();

    let mut parts: Vec<_> = movers.iter_mut().collect();
    let mut horde = Horde::gather(&mut parts, &guides, &layout, &prey);
    horde.take_shoves(shoves);
    standing.bodies.clear();
    solids.list(grid, &layout, &all_prey, &mut standing.bodies);
    standing.bodies.extend(horde.standing_bodies());
    standing.index();

    let surround = Surround { guides: &guides, standing: &standing, prey: &prey };
    let first = Step::of(turns.interval());
    for index in 0..first.count {
        horde.step(Step { index, ..first }, &mut contacts, &surround);
    }

    let seconds = first.seconds * first.count as f32;
    let placement = layout.placement();
    for_each_of_many(&mut horde.members, |member| member.end(seconds, &guides, placement));
    for (groups, held_up) in horde.report(&standing, &mut reports) {
        let tiles = bodies::tiles_held(&standing, groups, grid);
        if !tiles.is_empty() {
            reports.diversions.barriers.push(Barrier { held_up, tiles });
        }
    }
}

/// What each does depends on nothing that another does meanwhile, so threads change no move.
fn for_each_of_many<T: Send>(items: &mut [T], work: impl Fn(&mut T) + Sync) {
    const FEWEST_FOR_THREADS: usize = 1000;
    if items.len() < FEWEST_FOR_THREADS {
        items.iter_mut().for_each(work);
    } else {
        for_each_in_parallel(items, work);
    }
}

impl<'a, 'w, 's> Horde<'a, 'w, 's> {
    fn gather(
        parts: &'a mut [PartsItem<'w, 's>],
        guides: &'a Guides<'a>,
        layout: &BoardLayout,
        prey: &FindPrey,
    ) -> Self {
        let mut members = Vec::with_capacity(parts.len());
        members.extend(parts.iter_mut().filter_map(|parts| Member::new(parts, guides)));
        let ends = Ends::new(guides);
        for_each_of_many(&mut members, |member| member.begin(guides, layout, prey, &ends));

        // Pushes are summed in the order of the discs, so that must not be the query's.
        let with_discs = members.iter().zip(0..).filter(|(member, _)| member.mover.is_disc());
        let mut owners: Vec<_> = with_discs.map(|(member, owner)| (member.rank(), owner)).collect();
        radsort::sort_by_key(&mut owners, |&(rank, _)| rank);

        let mut discs = Vec::with_capacity(owners.len());
        for (_, owner) in owners {
            let member = &mut members[owner as usize];
            member.disc = Some(discs.len() as u32);
            discs.push(Disc { owner, ..member.disc_at_rest() });
        }
        Self { members, discs }
    }

    fn standing_bodies(&self) -> impl Iterator<Item = StandingBody> {
        let body = |member: &Member| Some((member.mover.standing_body()?, member.rank()));
        let mut bodies: Vec<_> = self.members.iter().filter_map(body).collect();
        sort::by_key(&mut bodies, |&(_, rank)| [rank as i64]);
        bodies.into_iter().map(|(body, _)| body)
    }

    fn take_shoves(&mut self, mut shoves: Vec<Shove>) {
        if shoves.is_empty() {
            return;
        }
        sort::by_key(&mut shoves, |shove| [shove.by.rank()]);
        let shoves: HashMap<_, _> = shoves.into_iter().map(|shove| (shove.mover, shove)).collect();
        for member in &mut self.members {
            if let Some(shove) = shoves.get(&member.mover.entity) {
                member.take_shove(shove);
            }
        }
    }

    fn step(&mut self, step: Step, contacts: &mut Contacts, surround: &Surround) {
        for Member { mover, disc, .. } in &self.members {
            if let Some(index) = *disc {
                mover.describe(&mut self.discs[index as usize], step.seconds);
            }
        }
        let contacts = contacts.between(&self.discs);
        for_each_of_many(&mut self.members, |member| {
            let met =
                member.disc.map(|index| (&self.discs[index as usize], contacts[index as usize]));
            member.step(step, met, surround);
        });
    }

    /// Returns those who are due to look for a way round.
    fn report(
        &self,
        standing: &Standing,
        reports: &mut Reports,
    ) -> Vec<(SolidGroups, Vec<Entity>)> {
        let mut held_up: Vec<(SolidGroups, Vec<Entity>)> = Vec::new();
        for member @ Member { mover, .. } in &self.members {
            let entity = mover.entity;
            let to = mover.spot.tile;
            let events = &mut reports.events;
            if to != member.from && events.steps_observed {
                let stepped = AgentStepped { entity, from: member.from, to };
                events.push(*member.parts.order, AgentEvent::Stepped(stepped));
            }

            let Some(HoldUp { by, is_slowed, is_blocked, is_newly_stuck, is_due_a_way_round }) =
                member.hold_up
            else {
                continue;
            };
            let by = || match by {
                Other::Disc(index) => {
                    self.members[self.discs[index as usize].owner as usize].mover.entity
                }
                Other::Standing(index) => standing.bodies[index as usize].entity,
            };
            if is_slowed {
                reports.waiting.0.push(to);
            }
            if is_blocked && events.blocks_observed {
                events.push(
                    *member.parts.order,
                    AgentEvent::Blocked(AgentBlocked { entity, by: by() }),
                );
            }
            if is_newly_stuck && events.stalls_observed {
                events
                    .push(*member.parts.order, AgentEvent::Stuck(AgentStuck { entity, by: by() }));
            }
            if is_due_a_way_round {
                match held_up.iter_mut().find(|(groups, _)| *groups == mover.groups) {
                    Some((_, entities)) => entities.push(entity),
                    None => held_up.push((mover.groups, vec![entity])),
                }
            }
        }
        held_up
    }
}
