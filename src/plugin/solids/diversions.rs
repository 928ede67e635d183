//! Short routes that get solid agents out of jams: out of a pocket, or round what will not move.

use std::collections::VecDeque;

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use crate::{
    board::{Board, Terrain, grid::Cell},
    crowd::{Itinerary, Price, large},
    field::{Field, PlacedGoal, Route, ground::Ground, search},
    plugin::{
        Agent, Destination, Solid, Tile,
        agents::{
            guides::{Guides, HeadingItem},
            stepping::MovingAgentItem,
        },
        errands::course::{Aim, Kind, Pass},
        fields::{main_field::Main, relations::AgentField},
    },
};

/// How many tiles of its route an agent looks along for what is holding it up.
const LOOKAHEAD: usize = 256;
/// How many tiles are searched for a way out of a pocket.
const LARGEST_POCKET: usize = 1024;

/// What the planner found in this turn.
#[derive(Resource, Default)]
pub(super) struct Jams {
    /// Agents that rest in a pocket, each with the one that wants to get in.
    pub(super) cornered: Vec<[Entity; 2]>,
    pub(super) held_up: Vec<Entity>,
    /// The tiles of those that will not move, if anyone is held up.
    pub(super) fixed: HashSet<IVec2>,
    /// The tiles of the agents that another has just held up, and that hope to go on.
    pub(super) waiting: Vec<IVec2>,
}

/// Drops a diversion that no longer serves, and returns whether the agent is on any route.
pub(super) fn is_on_route(
    moving: &mut MovingAgentItem,
    solid: &mut Solid,
    heading: &HeadingItem,
    guides: &Guides,
) -> bool {
    let tile = moving.tile.0;
    if moving.agent.trip.diversion().is_some() {
        let details = moving.agent().trip.details();
        let (diversion, field) = (&mut details.diversion, guides.place(heading, tile));
        let is_walkable =
            guides.ground(heading).is_some_and(|ground| diversion.price(ground) != Price::Cut);
        // The goals may have moved.
        let is_pointless = field
            .zip(diversion.tiles().last())
            .filter(|_| details.goes_round && is_walkable)
            .is_some_and(|((place, field), end)| {
                field.distance(field.ground.grid.cell_within(end)) >= field.distance(place.cell)
            });
        if !is_walkable || is_pointless || diversion.tile(0) != Some(tile) {
            *diversion = default();
            solid.memory.change_route();
        }
    }
    guides.route(&moving.agent, heading).is_some()
}

/// Moves the diversion of an agent on with the step that it has just taken.
#[inline(never)]
pub(super) fn follow_step(
    moving: &mut MovingAgentItem,
    solid: &mut Solid,
    ground: Option<&Ground>,
) {
    let tile = moving.tile.0;
    let diversion = &mut moving.agent().trip.details().diversion;
    let is_on_it = diversion.advance_to(tile)
        || ground.is_some_and(|ground| diversion.rejoin_from(ground, tile));
    if !is_on_it || diversion.steps() == 0 {
        *diversion = default();
        solid.memory.change_route();
    }
}

type Agents<'w, 's> = Query<
    'w,
    's,
    (
        &'static mut Agent,
        &'static mut Solid,
        &'static Tile,
        AgentField,
        Option<&'static Destination>,
    ),
>;

pub(super) fn begin(
    board: Option<ResMut<Board>>,
    main: Res<Main>,
    pass: Res<Pass>,
    fields: Query<&Field>,
    mut agents: Agents,
    mut jams: ResMut<Jams>,
) {
    let (cornered, held_up) =
        (std::mem::take(&mut jams.cornered), std::mem::take(&mut jams.held_up));
    let Some(mut board) = board else { return };
    let board = board.bypass_change_detection();
    let jammed = |entity| {
        let (agent, _, tile, field, destination) = agents.get(entity).ok()?;
        let named = field.or(main.entity)?;
        Some(Jammed {
            entity,
            agent,
            tile: tile.0,
            named,
            field: fields.get(named).ok()?,
            destination: destination.copied(),
            pass: pass.now,
        })
    };
    let mut diversions = Vec::new();
    for [resting, shover] in
        cornered.into_iter().filter_map(|[one, other]| Some([jammed(one)?, jammed(other)?]))
    {
        diversions.extend(resting.way_out(board, &shover).map(|way| (resting.entity, way, false)));
    }
    let mut by_goals = HashMap::<_, Vec<_>>::new();
    for jammed in held_up.into_iter().filter_map(jammed) {
        if let Some(hold_up) = jammed.hold_up(board, &jams.fixed) {
            by_goals.entry((jammed.named, hold_up.aim)).or_default().push((jammed, hold_up));
        }
    }
    if !by_goals.is_empty() {
        board.as_if(jams.fixed.iter().map(|&tile| (tile, Terrain::VOID)), |board| {
            let ways = by_goals.values().flat_map(|group| ways_round(board, group));
            diversions.extend(ways.map(|(entity, way)| (entity, way, true)));
        });
    }
    drop(by_goals);
    for (entity, way, goes_round) in diversions {
        if let Ok((mut agent, mut solid, ..)) = agents.get_mut(entity) {
            let details = agent.bypass_change_detection().trip.details();
            (details.diversion, details.goes_round) = (way, goes_round);
            solid.bypass_change_detection().memory.change_route();
        }
    }
}

struct Jammed<'a> {
    entity: Entity,
    agent: &'a Agent,
    tile: IVec2,
    named: Entity,
    field: &'a Field,
    destination: Option<Destination>,
    pass: u64,
}

/// Where an agent's route is blocked by one that will not move.
struct HoldUp {
    /// What to find another route to. `None` is the goals of its field.
    aim: Option<Aim>,
    blocked: IVec2,
    /// The tiles of its route after that.
    beyond: HashSet<IVec2>,
}

impl Jammed<'_> {
    fn size(&self) -> u8 {
        self.agent.size() as u8
    }

    /// Where it is bound, unless that is the goals of its field.
    fn aim(&self) -> Option<Aim> {
        self.agent.trip.course(self.pass).map(|course| course.aim).or(self.destination.map(Aim::of))
    }

    /// The next tiles of its route, from its own.
    fn route_ahead(&self, board: &Board) -> Vec<IVec2> {
        let own = self
            .agent
            .trip
            .itinerary(self.pass)
            .map(|(itinerary, _)| itinerary.tiles().take(LOOKAHEAD).collect());
        own.unwrap_or_else(|| match self.aim().zip(board.grid().cell(self.tile)) {
            Some((aim, cell)) => search::route(&self.field.ground(board), cell, [aim.goal()])
                .found
                .iter()
                .flat_map(Route::tiles)
                .copied()
                .take(LOOKAHEAD)
                .collect(),
            None => {
                std::iter::successors(Some(self.tile), |&tile| self.field.next_step(board, tile))
                    .take(LOOKAHEAD)
                    .collect()
            }
        })
    }

    fn hold_up(&self, board: &Board, fixed: &HashSet<IVec2>) -> Option<HoldUp> {
        if self
            .agent
            .trip
            .course(self.pass)
            .is_some_and(|it| !matches!(it.kind, Kind::Shortest | Kind::Adapted { .. }))
        {
            return None;
        }
        let route = self.route_ahead(board);
        let is_blocked = |tile| {
            board.grid().tiles_in(large::area(tile, self.size())).any(|it| fixed.contains(&it))
        };
        let at = (1..route.len()).find(|&at| is_blocked(route[at]))?;
        // A flee field has no goals, so the low point that it leads to stands in.
        let low_point =
            route.last().filter(|_| self.field.guide(board).is_some_and(|it| it.is_flight));
        let aim = self.aim().or(low_point.map(|&tile| Aim::of(Destination::new(tile))));
        let beyond = route[at + 1..]
            .iter()
            .copied()
            .filter(|_| self.agent.trip.diversion().is_none())
            .collect();
        Some(HoldUp { aim, blocked: route[at], beyond })
    }

    /// Past `shover` and the nearest junction, to a tile that is off the route of `shover`.
    fn way_out(&self, board: &Board, shover: &Self) -> Option<Itinerary> {
        let (ground, wanted) = (self.field.ground(board), shover.route_ahead(board));
        if self.size().max(shover.size()) > 1 {
            return self.way_to_room(&ground, shover, &wanted);
        }
        let (start, first) = (ground.grid.cell(self.tile)?, ground.grid.cell(shover.tile)?);
        let (mut came_from, mut open) =
            (HashMap::from([(start, None), (first, Some(start))]), VecDeque::from([first]));
        while let Some(cell) = open.pop_front().filter(|_| came_from.len() < LARGEST_POCKET) {
            let mut ways: Vec<Cell> = Vec::new();
            ground.moves_from(cell, |step| {
                ways.extend(ground.step_cost(step.cell, cell).map(|_| step.cell))
            });
            let is_junction = ways.len() > 2;
            ways.retain(|&next| came_from.try_insert(next, Some(cell)).is_ok());
            if let Some(&end) =
                ways.iter().find(|&&it| is_junction && !wanted.contains(&ground.grid.tile(it)))
            {
                return Some(Itinerary::traced(&ground, end, &came_from));
            }
            open.extend(ways);
        }
        None
    }

    /// To the nearest place that is off the `wanted` route, and where the two can stand abreast.
    fn way_to_room(&self, ground: &Ground, shover: &Self, wanted: &[IVec2]) -> Option<Itinerary> {
        let (grid, abreast) =
            (ground.grid, ground.movement.clone().with_size((self.size() + shover.size()).into()));
        let room = Ground::new(ground.board, &abreast);
        let start = grid.cell(self.tile)?;
        let (mut came_from, mut open) = (HashMap::from([(start, None)]), VecDeque::from([start]));
        while let Some(cell) = open.pop_front().filter(|_| came_from.len() < LARGEST_POCKET) {
            let (area, mut has_room) = (large::area(grid.tile(cell), self.size()), false);
            room.cells_over(cell, |cell| has_room |= room.is_passable(cell));
            if has_room
                && !wanted.iter().any(|&it| large::overlap(area, large::area(it, shover.size())))
            {
                return Some(Itinerary::traced(ground, cell, &came_from));
            }
            ground.moves_from(cell, |step| {
                open.extend(came_from.try_insert(step.cell, Some(cell)).ok().map(|_| step.cell))
            });
        }
        None
    }
}

/// For agents with the same goals, their routes over `board` as far as those differ from their own.
fn ways_round(board: &Board, group: &[(Jammed, HoldUp)]) -> Vec<(Entity, Itinerary)> {
    let Some((first, HoldUp { aim, .. })) = group.first() else { return Vec::new() };
    let (ground, field) = (first.field.ground(board), first.field);
    let goals: Vec<PlacedGoal> = aim.map_or_else(|| field.goals().to_vec(), |aim| vec![aim.goal()]);
    let target =
        ground.grid.cell(first.tile).filter(|&cell| group.len() == 1 && ground.is_passable(cell));
    let searched = search::toward(&ground, target, 0, goals, |guide| {
        let way = |(jammed, hold_up): &(Jammed, HoldUp)| {
            let route = guide.route_from(ground.grid.cell(jammed.tile)?)?;
            let is_past = |tile: &IVec2| match aim {
                Some(_) => hold_up.beyond.contains(tile),
                None => field
                    .distance(*tile)
                    .is_some_and(|it| Some(it) < field.distance(hold_up.blocked)),
            };
            let steps = route.tiles().iter().position(is_past).unwrap_or(route.steps());
            (steps > 0).then(|| {
                (jammed.entity, Itinerary::new(&ground, route.tiles()[..=steps].iter().copied()))
            })
        };
        group.iter().filter_map(way).collect()
    });
    searched.found
}
