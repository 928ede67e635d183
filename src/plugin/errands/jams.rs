//! Short routes that get solid agents out of jams: out of a pocket, or round what will not move.

use std::collections::VecDeque;

use bevy::{
    ecs::entity::EntityHashMap,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{course::Kind, searching::Allowance, target::Target, tracking::Traveler};
use crate::{
    board::{Board, Terrain, grid::Cell},
    crowd::{Itinerary, large},
    field::{PlacedGoal, flood::Effort, ground::Ground, search},
    plugin::{Pathfinders, solids::planning::Jams},
    sort,
};

/// How many tiles of its route an agent looks along for what is holding it up.
const LOOKAHEAD: usize = 256;
/// How many tiles are searched for a way out of a pocket.
const LARGEST_POCKET: usize = 1024;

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
    field: Entity,
    /// `None` is the field's.
    goals: Option<Vec<PlacedGoal>>,
    /// An agent that has a view of its own.
    viewer: Option<Entity>,
}

pub(super) fn resolve(
    board: &mut Board,
    travelers: &mut [Traveler],
    jams: &Jams,
    pathfinders: &mut Pathfinders,
    allowance: &mut Allowance,
) {
    if jams.cornered.is_empty() && jams.held_up.is_empty() {
        return;
    }
    let index_of: EntityHashMap<_> =
        travelers.iter().map(|traveler| traveler.entity).zip(0..).collect();

    let mut ways_out = Vec::new();
    for [resting, shover] in &jams.cornered {
        let Some((&resting, &shover)) = index_of.get(resting).zip(index_of.get(shover)) else {
            continue;
        };
        let (cornered, shover): (&Traveler, _) = (&travelers[resting], &travelers[shover]);
        let way = board.as_if(&cornered.view, |board| cornered.way_out_of_pocket(board, shover));
        ways_out.extend(way.map(|way| (resting, way)));
    }

    let mut held_up: Vec<usize> =
        jams.held_up.iter().filter_map(|agent| index_of.get(agent).copied()).collect();
    sort::by_key(&mut held_up, |&index| travelers[index].place_in_queue());
    let mut groups = Vec::<(Common, Vec<HoldUp>)>::new();
    let mut group_of = HashMap::new();
    for index in held_up {
        let Some((common, hold_up)) = travelers[index].hold_up(board, index, &jams.fixed) else {
            continue;
        };
        let group = *group_of.entry(common.clone()).or_insert(groups.len());
        if group == groups.len() {
            groups.push((common, Vec::new()));
        }
        groups[group].1.push(hold_up);
    }

    for (index, way) in ways_out {
        let traveler = &mut travelers[index];
        traveler.begin_aside(Kind::MakingWay, way);
        board.as_if(&traveler.view.clone(), |board| {
            let ground = traveler.field.ground(board);
            traveler.look_past_aside(&ground, ground.grid.cell_within(traveler.tile), pathfinders);
        });
    }

    if !groups.is_empty() {
        allowance.leave_one_search();
        let fixed: Vec<_> = jams.fixed.iter().map(|&tile| (tile, Terrain::VOID)).collect();
        for (common, group) in groups {
            if !allowance.is_spent() {
                let view = [&travelers[group[0].index].view[..], &fixed].concat();
                allowance
                    .spend(board.as_if(&view, |board| go_round(board, travelers, common, &group)));
            }
        }
    }
}

/// Gives the agents of a `group` their routes over `board`, as far as those differ from their own.
fn go_round(board: &Board, travelers: &mut [Traveler], common: Common, group: &[HoldUp]) -> Effort {
    let first = &mut travelers[group[0].index];
    first.searches += 1;
    let field = first.field;
    let ground = field.ground(board);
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
                traveler.course.known.is_at_target = false;
            }
        }
    })
}

impl Traveler<'_> {
    fn size(&self, board: &Board) -> u8 {
        self.field.ground(board).size()
    }

    /// The next tiles of its route, from its own.
    fn route_ahead(&self, board: &Board) -> Vec<IVec2> {
        if self.course.kind != Kind::Field {
            return self.course.route.tiles().take(LOOKAHEAD).collect();
        }
        let tiles =
            std::iter::successors(Some(self.tile), |&tile| self.field.next_step(board, tile));
        tiles.take(LOOKAHEAD).collect()
    }

    fn hold_up(
        &self,
        board: &Board,
        index: usize,
        fixed: &HashSet<IVec2>,
    ) -> Option<(Common, HoldUp)> {
        if self.given.is_some() || self.course.kind == Kind::WalkingOut {
            return None;
        }
        let route = self.route_ahead(board);
        let size = self.size(board);
        let is_blocked =
            |tile| board.grid().tiles_in(large::area(tile, size)).any(|tile| fixed.contains(&tile));
        let at = (1..route.len()).find(|&at| is_blocked(route[at]))?;

        let goals = match self.course.target {
            // A flee field has no goals, so the low point that it leads to stands in.
            Target::Goals if self.course.known.flees => Some(vec![route[route.len() - 1].into()]),
            Target::Goals => None,
            _ => Some(self.course.goals(self.field, board.grid()).into_owned()),
        };
        let viewer = (!self.view.is_empty()).then_some(self.entity);
        let beyond = if self.course.kind.is_aside() { &[] } else { &route[at + 1..] };
        let hold_up =
            HoldUp { index, blocked: route[at], beyond: beyond.iter().copied().collect() };
        Some((Common { field: self.field_entity, goals, viewer }, hold_up))
    }

    /// Past `shover` and the nearest junction, to a tile that is off the route of `shover`.
    fn way_out_of_pocket(&self, board: &Board, shover: &Self) -> Option<Itinerary> {
        let ground = self.field.ground(board);
        let wanted = shover.route_ahead(board);
        if ground.size().max(shover.size(board)) > 1 {
            return self.way_to_room(&ground, shover.size(board), &wanted);
        }

        let start = ground.grid.cell(self.tile)?;
        // The shover may have stepped elsewhere since.
        let first = ground.grid.cell(shover.tile).filter(|&first| first != start)?;
        let mut came_from = HashMap::from([(start, None), (first, Some(start))]);
        let mut open = VecDeque::from([first]);
        while let Some(cell) = open.pop_front().filter(|_| came_from.len() < LARGEST_POCKET) {
            let mut ways = moves_from(&ground, cell);
            ways.retain(|&next| ground.step_cost(next, cell).is_some());
            let is_junction = ways.len() > 2;
            ways.retain(|&next| came_from.try_insert(next, Some(cell)).is_ok());

            let is_off_route = |&&next: &&Cell| !wanted.contains(&ground.grid.tile(next));
            if is_junction && let Some(&end) = ways.iter().find(is_off_route) {
                return Some(Itinerary::traced(&ground, end, &came_from))
                    .filter(|way| !way.is_empty());
            }
            open.extend(ways);
        }
        None
    }

    /// To the nearest place that is off the `wanted` route, and where the two can stand abreast.
    fn way_to_room(&self, ground: &Ground, other_size: u8, wanted: &[IVec2]) -> Option<Itinerary> {
        let abreast = ground.movement.clone().with_size((ground.size() + other_size).into());
        let room = Ground::new(ground.board, &abreast);

        let start = ground.grid.cell(self.tile)?;
        let mut came_from = HashMap::from([(start, None)]);
        let mut open = VecDeque::from([start]);
        while let Some(cell) = open.pop_front().filter(|_| came_from.len() < LARGEST_POCKET) {
            let area = large::area(ground.grid.tile(cell), ground.size());
            let mut has_room = false;
            room.cells_over(cell, |cell| has_room |= room.is_passable(cell));
            if has_room
                && !wanted.iter().any(|&tile| large::overlap(area, large::area(tile, other_size)))
            {
                return Some(Itinerary::traced(ground, cell, &came_from))
                    .filter(|way| way.steps() > 0);
            }

            let ways = moves_from(ground, cell).into_iter();
            open.extend(ways.filter(|&next| came_from.try_insert(next, Some(cell)).is_ok()));
        }
        None
    }
}

fn moves_from(ground: &Ground, cell: Cell) -> Vec<Cell> {
    let mut cells = Vec::new();
    ground.moves_from(cell, |step| cells.push(step.cell));
    cells
}
