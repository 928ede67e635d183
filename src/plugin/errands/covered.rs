//! Agents that have an obstacle over them: their own, which does not count for them, or another's,
//! which they walk out from under.

use std::collections::VecDeque;

use bevy::{platform::collections::HashMap, prelude::*};

use super::{
    course::{Course, Due, Kind, Pass},
    edits::Edits,
    tracking::{Entry, Sources},
};
use crate::{
    board::{
        Board, Obstacle, Revision, Terrain,
        grid::{self, Cell},
    },
    crowd::Itinerary,
    field::{Field, Preview, distance::FAR, ground::Ground, guide::FieldGuide},
    plugin::{
        Agent, Tile,
        agents::{agent::Outcome, events::PendingEvents},
        fields::{main_field::Main, relations::AgentField},
        tiles::obstacles::Layers,
    },
};

/// The terrain that `tile` would have without the obstacles of `lifted`.
fn terrain_without(lifted: &[Entity], board: &Board, layers: &Layers, tile: IVec2) -> Terrain {
    layers.cover(board, tile, lifted).or(board.base_terrain(tile)).unwrap_or(Terrain::VOID)
}

/// Finds the course of an agent that is an obstacle too, on the board as it would be without that.
pub(super) fn lift(
    mut entry: Entry,
    board: &mut Board,
    sources: &Sources,
    events: &mut PendingEvents,
) {
    let (entity, tile) = (entry.errand.entity, entry.errand.tile.0);
    let (Some(area), Ok((field, ..))) =
        (sources.layers.area_of(entity), sources.fields.get(entry.field))
    else {
        return;
    };
    let seen = entry.details.course.seen;
    let is_unchanged = (seen.pass, seen.field) == (sources.pass.before, Some(entry.field))
        && (seen.board, seen.distances) == (board.revision(), field.revision())
        && !field.is_flooding();
    let under = |tile| (tile, terrain_without(&[entity], board, &sources.layers, tile));
    let under: Vec<_> = board.grid().tiles_in(area).map(under).collect();
    board.as_if(under.into_iter(), |board| {
        let ground = field.ground(board);
        let (aim, no_edits) = (entry.aim(&ground, sources, events), Edits::default());
        let course = if aim.is_some() {
            let mut traveler =
                entry.follow(aim, &ground, is_unchanged.then_some(&no_edits), sources.pass.now)?;
            if traveler.course.due != Due::Nothing {
                traveler.search();
            }
            traveler.course
        } else {
            let course = &mut entry.details.course;
            if !is_unchanged || course.from.0 != tile || !matches!(course.kind, Kind::Lifted { .. })
            {
                *course = down_field(field, &ground, area, tile)?;
            }
            let end = course.itinerary.tiles().last().zip(field.guide(board));
            course.seen.goal = end.and_then(|(end, guide)| guide.goal_at(end)?.entity());
            (course.seen.pass, course.seen.field, course.seen.board) =
                (sources.pass.now, Some(entry.field), board.revision());
            course
        };
        course.seen.distances = field.revision();
        course.seen.on_own_obstacle = ground.is_passable(ground.grid.cell(tile)?);
        Some(())
    });
}

/// The course from `tile` down `field`, on a `ground` that differs from the field's within `area`.
fn down_field(field: &Field, ground: &Ground, area: IRect, tile: IVec2) -> Option<Course> {
    let (guide, cell) = (field.guide(ground.board)?, ground.grid.cell(tile)?);
    let itinerary = if guide.is_flight {
        Itinerary::new(ground, flee(&guide, cell).into_iter().map(|cell| ground.grid.tile(cell)))
    } else {
        Itinerary::of(ground, Preview::of_edited(field, ground.board, area).route_from(cell))
    };
    // During a flood that is spread over frames, a route can end where no goal is.
    let goal = itinerary.tiles().last().and_then(|end| guide.goal_at(end));
    let kind = Kind::Lifted { arrives: goal.is_some() && !guide.is_flight };
    Some(Course { itinerary, kind, due: Due::Nothing, from: Tile(tile), ..default() })
}

/// A flee field cannot be had without the obstacle, since its threat's field has it too. So this
/// steps to the safest neighbour, unless they are all as safe.
fn flee(guide: &FieldGuide, cell: Cell) -> Vec<Cell> {
    let mut steps = Vec::new();
    guide.ground.steps_from(cell, |step| steps.push((guide.distance(step.cell), step.cell)));
    steps.retain(|&(distance, _)| distance < FAR);
    match steps.iter().min().zip(steps.iter().max()) {
        Some((safest, least_safe)) if safest.0 < least_safe.0 => vec![cell, safest.1],
        Some(_) => vec![cell],
        None => Vec::new(),
    }
}

/// Gives a course to each agent that is so deep under an obstacle that no one step gets it out.
pub(super) fn lead_out(
    board: Option<ResMut<Board>>,
    layers: Res<Layers>,
    pass: Res<Pass>,
    main: Res<Main>,
    fields: Query<&Field>,
    mut agents: Query<(Entity, &mut Agent, &Tile, AgentField)>,
    mut last_board: Local<Revision>,
) {
    let Some(mut board) = board.filter(|_| !layers.is_empty()) else { return };
    let board = board.bypass_change_detection();
    let was_edited = std::mem::replace(&mut *last_board, board.revision()) != board.revision();
    agents.iter_mut().for_each(|(entity, mut agent, &Tile(tile), field)| {
        let agent_size = agent.size();
        // On a large board, a look at the tile of every agent is much of a turn.
        let walks_freely = agent.last_turn == Outcome::Stepped
            && agent.trip.is_empty()
            && (agent.mid_route || !agent.unjudged);
        let footprint = |tile| Obstacle::new(agent_size, agent_size).footprint(tile);
        if walks_freely && !was_edited
            || footprint(tile).all(|it| board.terrain(it) == board.base_terrain(it))
            || !board.contains(tile)
        {
            return;
        }
        let Some(field) = field.or(main.entity).and_then(|field| fields.get(field).ok()) else {
            return;
        };
        let is_free = |board: &Board, lifted: &[Entity], tile| {
            footprint(tile).all(|it| {
                field.movement().cost(terrain_without(lifted, board, &layers, it)).is_some()
            })
        };
        let ground = Ground::new(board, field.movement());
        if is_free(board, &[entity], tile)
            || ground.way_off(ground.grid.cell_within(tile)).is_some()
        {
            return;
        }
        let course = &mut agent.bypass_change_detection().trip.details().course;
        let holds = (course.kind, course.seen.board) == (Kind::Uncovering, board.revision())
            && (course.itinerary.advance_to(tile) || course.from.0 == tile);
        if !holds {
            let over: Vec<_> = footprint(tile)
                .flat_map(|it| layers.at(it))
                .map(|layer| layer.entity)
                .chain([entity])
                .collect();
            let way = way_out(
                &ground,
                tile,
                |tile| is_free(board, &over, tile),
                |tile| is_free(board, &[entity], tile),
            );
            let under: Vec<_> = way
                .iter()
                .flat_map(|&tile| footprint(tile))
                .map(|tile| (tile, terrain_without(&over, board, &layers, tile)))
                .collect();
            let itinerary = board.as_if(under.into_iter(), |board| {
                Itinerary::new(&Ground::new(board, field.movement()), way.into_iter())
            });
            *course = Course { itinerary, kind: Kind::Uncovering, due: Due::Nothing, ..default() };
        }
        (course.from, course.seen.pass, course.seen.board) =
            (Tile(tile), pass.now, board.revision());
    });
}

/// The fewest tiles from `start`, over those that `may_cross`, to one that `is_out`. Empty if none.
fn way_out(
    ground: &Ground,
    start: IVec2,
    may_cross: impl Fn(IVec2) -> bool,
    is_out: impl Fn(IVec2) -> bool,
) -> Vec<IVec2> {
    let (mut came_from, mut open) = (HashMap::from([(start, None)]), VecDeque::from([start]));
    while let Some(tile) = open.pop_front() {
        if is_out(tile) {
            let mut way: Vec<_> =
                std::iter::successors(Some(tile), |tile| came_from[tile]).collect();
            way.reverse();
            return way;
        }
        let cell = ground.grid.cell_within(tile);
        let ([barred, _], grid) = (ground.barred(cell), ground.grid);
        for next in grid::each(ground.always_joined(cell) & !barred)
            .map(|it| grid.tile(grid.neighbor(cell, it)))
        {
            if !came_from.contains_key(&next) && may_cross(next) {
                came_from.insert(next, Some(tile));
                open.push_back(next);
            }
        }
    }
    Vec::new()
}
