//! The pass over the agents that need more of a guide than the field that they follow.

use bevy::{
    ecs::{
        entity::{Entities, EntityHashSet},
        query::QueryData,
        system::SystemParam,
    },
    platform::{collections::HashMap, time::Instant},
    prelude::*,
};

use super::{
    course::{Course, Kind},
    covered::{self, Covers},
    edits::{self, Edits, Snapshot},
    searching::{self, Allowance},
    sharing::SharedFields,
    target::{Orders, Target, Targets},
    tracking::Traveler,
    ways_round,
};
use crate::{
    board::{Board, Obstacle, Revision},
    crowd::traffic::Traffic,
    field::{Field, Influences, Movement, flood::Effort, ground::Ground},
    plugin::{
        Agent, AgentReason, AgentState, Chase, Destination, FollowRoute, FreeMover, Pathfinders,
        SearchBudget, Solid, SpawnOrder, Tile,
        agents::trip::Details,
        diagnostics::Work,
        fields::{
            derived::Derivations,
            update::FieldUpdates,
            variants::{AgentFields, FieldId},
        },
        solids::planning::Diversions,
    },
};

/// The size of a set of entities that may hold some by mistake.
const ROUGH_SET: usize = 1 << 14;

#[derive(Resource, Default)]
pub(in crate::plugin) struct Routing {
    /// The number of the last pass. A course guides its agent only if it has been through that.
    pub(in crate::plugin) pass: u64,
    /// The board of that pass.
    pub(in crate::plugin) board: Revision,
    layer_edits: u64,
    pub(in crate::plugin) shared: SharedFields,
    /// All agents that may have a course. With no errands, obstacles or holds, a pass looks at no others.
    pub(in crate::plugin) with_courses: Vec<Entity>,
    field_updates: u64,
    snapshots: HashMap<FieldId, Snapshot>,
    traffic: Traffic,
    pub(super) allowance: Allowance,
    is_before_step: bool,
}

impl Routing {
    /// Whether the last pass saw `board` as it is.
    pub(super) fn is_of(&self, board: &Board) -> bool {
        self.board == board.revision() && self.layer_edits == board.layer_table().edits()
    }
}

pub(super) fn begin_turn(budget: Option<Res<SearchBudget>>, mut routing: ResMut<Routing>) {
    routing.allowance = Allowance::of(budget.as_deref().copied());
    routing.is_before_step = true;
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Candidate {
    agent: &'static mut Agent,
    solid: Option<&'static mut Solid>,
    is_free_mover: Has<FreeMover>,
    is_obstacle: Has<Obstacle>,
    tile: Ref<'static, Tile>,
    order: &'static SpawnOrder,
    orders: Orders,
}

#[derive(SystemParam)]
pub(super) struct Sources<'w, 's> {
    updates: Res<'w, FieldUpdates>,
    fields: AgentFields<'w, 's>,
    derivations: Derivations<'w, 's>,
    errands: Query<'w, 's, (), Or<(With<Destination>, With<Chase>, With<FollowRoute>)>>,
    targets: Targets<'w, 's>,
    covers: Covers<'w, 's>,
}

pub(super) fn update(
    board: Option<Res<Board>>,
    sources: Sources,
    mut agents: Query<Candidate>,
    entities: &Entities,
    mut routing: ResMut<Routing>,
    mut diversions: ResMut<Diversions>,
    mut pathfinders: ResMut<Pathfinders>,
    mut work: ResMut<Work>,
) {
    let routing = &mut *routing;
    let diversions = std::mem::take(&mut *diversions);
    let is_before_step = std::mem::take(&mut routing.is_before_step);
    let fields_held = std::mem::replace(&mut routing.field_updates, sources.updates.count)
        == sources.updates.count;
    routing.pass += 1;
    let Some(board) = board.as_deref() else { return };
    routing.board = board.revision();
    routing.layer_edits = board.layer_table().edits();
    let has_closed_tiles = board.layer_table().may_close_any();

    let held_up = diversions.barriers.iter().flat_map(|barrier| barrier.held_up.iter().copied());
    let diverted: EntityHashSet =
        diversions.found.iter().map(|&(entity, _)| entity).chain(held_up).collect();
    let mut earlier = std::mem::take(&mut routing.with_courses);
    let mut candidates = Vec::with_capacity(earlier.len());
    // One that is disabled keeps its course.
    let is_absent = |&entity: &Entity| !agents.contains(entity) && entities.contains(entity);
    routing.with_courses.extend(earlier.extract_if(.., |entity| is_absent(entity)));
    let is_needed = |candidate: &CandidateItem| {
        sources.needs_course(candidate, board, fields_held, has_closed_tiles)
            || diverted.contains(&candidate.orders.entity)
    };
    if sources.call_for_courses() || has_closed_tiles {
        agents.iter_mut().filter(is_needed).for_each(|candidate| candidates.push(candidate));
    } else if !earlier.is_empty() || !diverted.is_empty() {
        // Asking a set about each of a great crowd would take as long as looking at them all.
        let mut is_listed = vec![false; ROUGH_SET];
        let slot = |entity: Entity| entity.index_u32() as usize % ROUGH_SET;
        earlier.iter().chain(&diverted).for_each(|&entity| is_listed[slot(entity)] = true);
        let of_few = agents.iter_mut().filter(|candidate| is_listed[slot(candidate.orders.entity)]);
        of_few.filter(is_needed).for_each(|candidate| candidates.push(candidate));
    }
    routing.with_courses.extend(candidates.iter().map(|candidate| candidate.orders.entity));
    if candidates.is_empty() {
        (routing.shared, routing.snapshots, routing.traffic) = default();
        return;
    }

    let start = Instant::now();
    let mut travelers = Vec::with_capacity(candidates.len());
    for candidate in &mut candidates {
        travelers.extend(sources.traveler(candidate, board, is_before_step));
    }
    track(board, &mut travelers, &sources, routing, &mut pathfinders, fields_held);
    if routing.allowance.left.is_none() {
        travelers.iter_mut().for_each(|traveler| *traveler.waited = 0);
    } else if is_before_step {
        travelers
            .iter_mut()
            .for_each(|traveler| *traveler.waited = traveler.waited.saturating_add(1));
    }
    let time_so_far = work.field_time;

    let Routing { shared, traffic, allowance, .. } = routing;
    shared.choose(board, &mut travelers, allowance);
    shared.update(board, |field| sources.field_with_influences(field), &mut work);

    if is_before_step {
        allowance.leave_one_search();
    }
    searching::find_routes(board, &mut travelers, shared, allowance);
    searching::check_routes(board, &mut travelers, shared, allowance, is_before_step);
    if is_before_step {
        searching::allow_for_traffic(board, &mut travelers, traffic, allowance);
    }
    ways_round::begin(board, &mut travelers, diversions, shared, allowance);

    work.searches += travelers.iter().map(|traveler| traveler.searches).sum::<usize>();
    for candidate in &mut candidates {
        let course = &mut candidate.agent.bypass_change_detection().trip.details().course;
        course.take_if(|course| course.kind == Kind::Field && course.target == Target::Goals);
    }
    work.field_time = time_so_far + start.elapsed();
}

/// Brings every course up to date, short of a search, and casts doubt on those that edits may better.
fn track(
    board: &Board,
    travelers: &mut [Traveler],
    sources: &Sources,
    routing: &mut Routing,
    pathfinders: &mut Pathfinders,
    fields_held: bool,
) {
    let old_snapshots = std::mem::take(&mut routing.snapshots);
    let mut edits_by_field = HashMap::new();
    let no_edits = Edits::default();
    let mut last_edits = Edits::default();

    for same in travelers.chunk_by_mut(|one, other| one.field_id == other.field_id) {
        let Traveler { field_id: id, field, .. } = same[0];
        let ground = field.ground(board);
        let of_field = &*edits_by_field.entry(id).or_insert_with(|| {
            routing.snapshots.insert(id, Snapshot::of(board, field));
            old_snapshots.get(&id).and_then(|then| then.edits(board, field, &mut last_edits))
        });

        for traveler in same {
            let view = traveler.view.clone();
            let known = &traveler.course.known;
            let is_as_before = known.pass + 1 == routing.pass
                && known.field == Some(id)
                && known.view == view.hash;
            if view.is_empty() {
                traveler.track(
                    &ground,
                    of_field.as_ref().filter(|_| is_as_before),
                    &sources.covers,
                    pathfinders,
                );
            } else {
                // The record of edits knows nothing of a field's goals.
                let edits = (is_as_before && fields_held).then_some(&no_edits);
                traveler.track(
                    &ground.with_view(view.overlay()),
                    edits,
                    &sources.covers,
                    pathfinders,
                );
            }

            let known = &mut traveler.course.known;
            known.pass = routing.pass;
            known.field = Some(id);
            known.view = view.hash;
        }
    }

    edits_by_field.retain(|_, edits| edits.as_ref().is_some_and(|edits| !edits.is_empty()));
    if !edits_by_field.is_empty() {
        doubt_gainers(
            board,
            travelers,
            &edits_by_field,
            routing.allowance.left.unwrap_or(usize::MAX),
        );
    }
}

/// Courses, and a movement for which no route is longer than it is for theirs.
struct Alike<'a> {
    movement: Movement,
    edits: &'a Edits,
    courses: Vec<&'a mut Course>,
}

fn doubt_gainers<'a>(
    board: &Board,
    travelers: &'a mut [Traveler],
    edits_by_field: &'a HashMap<FieldId, Option<Edits>>,
    allowed: Effort,
) {
    let mut by_field = HashMap::new();
    for traveler in travelers {
        if let Some(Some(edits)) = edits_by_field.get(&traveler.field_id)
            && traveler.course.known.is_best
            && traveler.given.is_none()
            && traveler.may_gain()
        {
            let (.., courses) =
                by_field.entry(traveler.field_id).or_insert((traveler.field, edits, Vec::new()));
            courses.push(&mut *traveler.course);
        }
    }

    // Overlays only make routes longer, so one look at the board's edits serves all that differ only in those.
    let mut alike = HashMap::new();
    by_field.into_values().for_each(|(field, edits, mut courses)| {
        edits::doubt_gainers(&field.ground(board), &edits.of_overlays, &mut courses, allowed);

        let movement = field.movement().clone();
        let bare = movement.clone().with_layers_of(&default());
        let group =
            alike.entry(bare.clone()).or_insert(Alike { movement, edits, courses: Vec::new() });
        if group.movement != *field.movement() {
            group.movement = bare;
        }
        group.courses.append(&mut courses);
    });
    alike.into_values().for_each(|Alike { movement, edits, mut courses }| {
        edits::doubt_gainers(
            &Ground::new(board, &movement),
            &edits.of_board,
            &mut courses,
            allowed,
        );
    });
}

impl Sources<'_, '_> {
    fn call_for_courses(&self) -> bool {
        !self.errands.is_empty() || !self.covers.is_empty() || self.targets.any_held()
    }

    fn field_with_influences(&self, id: FieldId) -> Option<(&Field, Influences<'_>)> {
        Some((self.fields.get(id)?, self.derivations.get(id.entity)?.1.tolls_alone()))
    }

    #[inline]
    fn needs_course(
        &self,
        candidate: &CandidateItem,
        board: &Board,
        fields_held: bool,
        has_closed_tiles: bool,
    ) -> bool {
        let agent = &*candidate.agent;
        if candidate.orders.has_errand()
            || candidate.is_obstacle
            || agent.trip.course().is_some()
            || agent.trip.hold().is_some()
        {
            return true;
        }

        // On a large board, a look at the tile of every agent is much of a turn.
        let was_put_here =
            candidate.tile.is_changed() && !agent.has_stepped() || candidate.agent.is_changed();
        let walks_freely =
            fields_held && agent.reason().state() == AgentState::Moving && !was_put_here;
        let tile = candidate.tile.0;
        let is_covered =
            || !self.covers.is_empty() && covered::is_covered(board, tile, agent.extra_size + 1);
        !walks_freely
            && (has_closed_tiles || is_covered())
            && self
                .fields
                .of(&candidate.orders.field)
                .is_some_and(|(_, field)| covered::is_buried(&field.ground(board), tile))
    }

    /// `None` for an agent that has no field.
    fn traveler<'a>(
        &'a self,
        candidate: &'a mut CandidateItem,
        board: &Board,
        is_before_step: bool,
    ) -> Option<Traveler<'a>> {
        let (field_id, field) = self.fields.of(&candidate.orders.field)?;
        let CandidateItem { agent, solid, is_free_mover, tile, order, orders, .. } = candidate;
        let agent = agent.bypass_change_detection();

        let solid = solid.as_mut().filter(|_| !*is_free_mover);
        let mut memory = solid.map(|solid| &mut solid.bypass_change_detection().memory);
        if let Some(memory) = &mut memory
            && is_before_step
            && agent.reason() == AgentReason::NewOrders
        {
            **memory = default();
        }

        let Details { course, hold, waited, unvisited, motion, .. } = agent.trip.details();
        // It was disabled, or had no tile, and the goal was let go meanwhile.
        hold.take_if(|_| self.targets.held_by(orders.entity).is_none());

        Some(Traveler {
            entity: orders.entity,
            order: **order,
            tile: tile.0,
            field_id,
            field,
            aim: self.targets.of(orders),
            given: orders.given,
            accepts_nearest: orders
                .destination
                .is_some_and(|destination| destination.accepts_nearest()),
            view: self.covers.view(board, orders.entity, tile.0),
            course: course.get_or_insert_with(|| Course {
                from: **tile,
                needs_search: true,
                ..default()
            }),
            waited,
            unvisited,
            motion: motion.as_deref_mut().filter(|_| *is_free_mover),
            memory,
            searches: 0,
        })
    }
}
