//! Routes that take agents round a queue, or round those who will not make way.

use std::sync::Arc;

use bevy::{
    ecs::entity::EntityHashMap,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{
    course::Kind, searching::Allowance, sharing::SharedFields, target::Target, tracking::Traveler,
};
use crate::{
    board::{Board, overlay::CLOSED},
    crowd::{
        Itinerary,
        footprint::{self, Move},
    },
    field::{PlacedGoal, flood::Effort, ground::Ground, search},
    plugin::{
        fields::variants::FieldId,
        solids::planning::{Barrier, Diversions},
    },
    sort,
};

/// How many tiles of its route an agent looks along for what is holding it up.
const LOOKAHEAD: usize = 256;

/// Where an agent's route is blocked by one that will not move.
struct HoldUp {
    /// The agent's place among the travelers.
    index: usize,
    blocked: IVec2,
    /// The tiles of its route after that.
    beyond: HashSet<IVec2>,
}

/// What agents must have in common for one search to find all their ways round.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Common {
    field: FieldId,
    /// `None` is the field's.
    goals: Option<Vec<PlacedGoal>>,
    /// An agent that has a view of its own, or is itself part of the barrier.
    viewer: Option<Entity>,
}

pub(super) fn begin(
    board: &Board,
    travelers: &mut [Traveler],
    Diversions { found, barriers }: Diversions,
    shared: &SharedFields,
    allowance: &mut Allowance,
) {
    if found.is_empty() && barriers.is_empty() {
        return;
    }
    let index_of: EntityHashMap<_> =
        travelers.iter().map(|traveler| traveler.entity).zip(0..).collect();

    for (entity, way) in found {
        let Some(&index) = index_of.get(&entity) else { continue };
        let traveler: &mut Traveler = &mut travelers[index];
        if way.tile(0) == Some(traveler.tile) && !traveler.course.kind.is_aside() {
            traveler.begin_aside(Kind::PastQueue, way);
        }
    }

    let mut searches = Vec::new();
    for Barrier { held_up, tiles } in &barriers {
        let mut held_up: Vec<_> =
            held_up.iter().filter_map(|agent| index_of.get(agent).copied()).collect();
        sort::by_key(&mut held_up, |&index| travelers[index].place_in_queue());

        let mut search_of = HashMap::new();
        for index in held_up {
            let Some((common, hold_up)) = travelers[index].hold_up(board, shared, index, tiles)
            else {
                continue;
            };
            let search = *search_of.entry(common.clone()).or_insert(searches.len());
            if search == searches.len() {
                searches.push((tiles, common, Vec::new()));
            }
            searches[search].2.push(hold_up);
        }
    }
    sort::by_key(&mut searches, |(.., group)| travelers[group[0].index].place_in_queue());

    if !searches.is_empty() {
        allowance.leave_one_search();
    }
    for (tiles, common, group) in searches {
        if !allowance.is_spent() {
            let first = &travelers[group[0].index];
            let own = first.footprint(board);
            let of_others =
                tiles.iter().filter(|&&tile| common.viewer.is_none() || !own.contains(tile));

            let mut view = first.view.overlay().cloned().unwrap_or_default();
            let overlay = Arc::make_mut(&mut view);
            of_others
                .filter_map(|&tile| board.grid().cell(tile))
                .for_each(|cell| overlay.set(cell, CLOSED));
            let ground = first.field.ground(board).with_view(Some(&view));
            allowance.spend(go_round(ground, travelers, common, &group));
        }
    }
}

/// Gives the agents of a `group` their routes over `ground`, as far as those differ from their own.
fn go_round(
    ground: Ground,
    travelers: &mut [Traveler],
    common: Common,
    group: &[HoldUp],
) -> Effort {
    let first = &mut travelers[group[0].index];
    first.searches += 1;
    let field = first.field;
    let goals = common.goals.as_deref().unwrap_or(field.goals());
    let only_start =
        ground.grid.cell(first.tile).filter(|&cell| group.len() == 1 && ground.is_passable(cell));

    search::toward(&ground, only_start, 0, goals, &mut |guide| {
        for hold_up in group {
            let traveler = &mut travelers[hold_up.index];
            *traveler.waited = 0;
            let Some(route) = guide.route_from(ground.grid.cell_within(traveler.tile)) else {
                continue;
            };

            let goes_by_field = traveler.can_follow_field() && common.goals.is_none();
            let is_past = |tile: &IVec2| {
                if goes_by_field {
                    field
                        .distance(*tile)
                        .is_some_and(|left| Some(left) < field.distance(hold_up.blocked))
                } else {
                    hold_up.beyond.contains(tile)
                }
            };
            let steps = route.tiles().iter().position(is_past).unwrap_or(route.steps());
            if steps > 0 {
                let way = Itinerary::new(&ground, route.tiles()[..=steps].iter().copied());
                traveler.begin_aside(Kind::Round, way);
            }
        }
    })
}

impl Traveler<'_> {
    fn size(&self, board: &Board) -> u8 {
        self.field.ground(board).size()
    }

    fn footprint(&self, board: &Board) -> IRect {
        footprint::area(self.tile, self.size(board))
    }

    /// The next tiles of its route, from its own.
    fn route_ahead(&self, board: &Board, shared: &SharedFields) -> Vec<IVec2> {
        if self.course.kind != Kind::Field {
            return self.course.route.tiles().take(LOOKAHEAD).collect();
        }
        let field = shared.get(self.course).unwrap_or(self.field);
        let tiles = std::iter::successors(Some(self.tile), |&tile| field.next_step(board, tile));
        tiles.take(LOOKAHEAD).collect()
    }

    fn hold_up(
        &self,
        board: &Board,
        shared: &SharedFields,
        index: usize,
        fixed: &HashSet<IVec2>,
    ) -> Option<(Common, HoldUp)> {
        if self.given.is_some() || self.course.kind == Kind::WalkingOut {
            return None;
        }
        let route = self.route_ahead(board, shared);
        let size = self.size(board);
        let own = self.footprint(board);
        let is_blocked = |&at: &usize| {
            let passed = Move::new(route[at - 1], route[at], size).with_corners();
            board.grid().tiles_in(passed).any(|tile| fixed.contains(&tile) && !own.contains(tile))
        };
        let at = (1..route.len()).find(is_blocked)?;

        let goals = match self.course.target {
            // A flee field has no goals, so the low point that it leads to stands in.
            Target::Goals if self.course.known.flees => Some(vec![route[route.len() - 1].into()]),
            Target::Goals => None,
            _ => Some(self.course.goals(self.field, board.grid()).into_owned()),
        };
        let viewer = (!self.view.is_empty() || fixed.contains(&self.tile)).then_some(self.entity);
        let beyond = if self.course.kind.is_aside() { &[] } else { &route[at + 1..] };
        let hold_up =
            HoldUp { index, blocked: route[at], beyond: beyond.iter().copied().collect() };
        Some((Common { field: self.field_id, goals, viewer }, hold_up))
    }
}
