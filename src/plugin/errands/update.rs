//! One pass over the agents that have errands: what each is after, and whether its route still holds.

use bevy::{
    ecs::entity::EntityHashMap,
    platform::{collections::HashMap, time::Instant},
    prelude::*,
};

use super::{
    course::Due,
    covered,
    edits::{Edits, Snapshot},
    searching::{self, Allowance, Traveler},
    sharing::{self, Key, SharedFields},
    tracking::{Entry, Errand, HasErrand, Sources},
};
use crate::{
    board::Board,
    crowd::traffic::Traffic,
    field::{Field, flood, ground::Ground},
    plugin::{
        Agent, Pathfinders, SearchBudget, SpawnOrder,
        agents::events::PendingEvents,
        diagnostics::Work,
        fields::{derived::Derivation, update::FieldUpdates},
    },
};

/// Setting up a search and storing its route take about as long again as the search itself.
const OVERHEAD: usize = 2;

#[derive(Resource, Default)]
pub(super) struct Routing {
    snapshots: EntityHashMap<Snapshot>,
    traffic: Traffic,
    allowance: Allowance,
    is_before_step: bool,
}

pub(super) fn begin_turn(budget: Option<Res<SearchBudget>>, mut routing: ResMut<Routing>) {
    routing.allowance.left =
        budget.map(|budget| (flood::effort_of(budget.tiles()) / OVERHEAD).max(1));
    routing.is_before_step = true;
}

pub(super) fn update(
    board: Option<ResMut<Board>>,
    sources: Sources,
    mut agents: Query<(&mut Agent, Errand), HasErrand>,
    mut routing: ResMut<Routing>,
    mut shared: ResMut<SharedFields>,
    mut pathfinders: ResMut<Pathfinders>,
    mut events: ResMut<PendingEvents>,
    mut updates: ResMut<FieldUpdates>,
    mut work: ResMut<Work>,
) {
    let Some(mut board) = board.filter(|_| !agents.is_empty()) else {
        (*routing, *shared, work.searches) = default();
        return;
    };
    let (board, routing) = (board.bypass_change_detection(), &mut *routing);
    let is_before_step = std::mem::take(&mut routing.is_before_step);
    if is_before_step {
        work.searches =
            choose_shared(board, &sources, &agents, &mut shared, &mut routing.allowance);
    }
    let source = |entity| {
        let (field, keep_away, avoid_crowds) = sources.fields.get(entity).ok()?;
        let derivation = Derivation {
            avoid_crowds,
            flee: None,
            keep_away: keep_away.copied(),
            main: sources.main.entity,
        };
        Some((field, derivation.influences(|danger| Some(sources.fields.get(danger).ok()?.0))))
    };
    updates.0 += shared.update(board, source, &mut work) as u64;

    let start = Instant::now();
    let mut guided: Vec<_> = agents
        .iter_mut()
        .filter_map(|(agent, errand)| {
            let field =
                errand.field.or(sources.main.entity).filter(|&it| sources.fields.contains(it))?;
            let key = errand.destination.map(|&destination| Key { field, destination });
            let is_shared =
                errand.obstacle.is_none() && key.and_then(|key| shared.slot(key)).is_some();
            (!is_shared).then_some((agent, errand, field))
        })
        .collect();
    let mut entries = Vec::with_capacity(guided.len());
    for (agent, errand, field) in
        guided.iter_mut().map(|(agent, errand, field)| (agent, &*errand, *field))
    {
        let Agent { trip, unjudged, .. } = agent.bypass_change_detection();
        let details = trip.details();
        if !details.diversion.is_empty() && errand.has_aim(details) {
            // Its course is found afresh from where the diversion ends.
            let course = &mut details.course;
            (course.itinerary, course.due, course.seen.pass) =
                (default(), Due::Search, sources.pass.now);
        } else if details.diversion.is_empty() && details.course.seen.pass != sources.pass.now {
            entries.push(Entry { errand, details, field, stepped: *unjudged });
        }
    }
    for entry in entries.extract_if(.., |entry| entry.errand.obstacle.is_some()) {
        covered::lift(entry, board, &sources, &mut events);
    }

    let mut grounds = EntityHashMap::new();
    for &Entry { field: entity, .. } in &entries {
        let Ok((field, ..)) = sources.fields.get(entity) else { continue };
        grounds.entry(entity).or_insert_with(|| {
            let edits = routing.snapshots.get(&entity).and_then(|then| then.edits(board, field));
            (field.ground(board), edits, field)
        });
    }
    routing.snapshots =
        grounds.iter().map(|(&entity, (.., field))| (entity, Snapshot::of(board, field))).collect();

    let mut travelers = Vec::with_capacity(entries.len());
    for mut entry in entries {
        let (ground, edits, _) = &grounds[&entry.field];
        let seen = entry.details.course.seen;
        let edits = edits
            .as_ref()
            .filter(|_| seen.pass == sources.pass.before && seen.field == Some(entry.field));
        let aim = entry.aim(ground, &sources, &mut events);
        let aim = aim.map(|aim| entry.within_reach(aim, ground, edits, &mut pathfinders));
        travelers.extend(entry.follow(aim, ground, edits, sources.pass.now));
    }
    if is_before_step {
        travelers.iter_mut().for_each(|traveler| traveler.course.begin_turn());
    }
    check_gainers(&mut travelers, &grounds, &mut routing.allowance);
    if is_before_step {
        routing.allowance.leave_one_search();
    }
    searching::search(&mut travelers, &mut routing.allowance);
    if is_before_step {
        searching::allow_for_traffic(&mut travelers, &mut routing.traffic, &mut routing.allowance);
    }
    work.field_time += start.elapsed();
}

/// Decides which destinations have fields, and returns how many different ones there are.
fn choose_shared(
    board: &Board,
    sources: &Sources,
    agents: &Query<(&mut Agent, Errand), HasErrand>,
    shared: &mut SharedFields,
    allowance: &mut Allowance,
) -> usize {
    let mut sharers = HashMap::<Key, (usize, SpawnOrder)>::new();
    for (_, errand) in agents {
        let field = errand.field.or(sources.main.entity).filter(|&it| sources.fields.contains(it));
        if let Some((field, &destination)) = field.zip(errand.destination) {
            let (count, earliest) =
                sharers.entry(Key { field, destination }).or_insert((0, *errand.order));
            (*count, *earliest) = (*count + 1, (*earliest).min(*errand.order));
        }
    }
    let (count, least) = (sharers.len(), sharing::least_sharers(board));
    let mut wanted: Vec<_> = sharers
        .into_iter()
        .filter(|(key, it)| it.0 >= least && !key.destination.accepts_nearest())
        .collect();
    wanted.sort_unstable_by_key(|&(_, (_, earliest))| earliest);
    let flood = flood::effort_of(board.size().element_product()).max(1);
    let most_new = allowance.left.map_or(usize::MAX, |left| left.div_ceil(flood));
    let wanted: Vec<_> = wanted.into_iter().map(|(key, _)| key).collect();
    allowance.spend(shared.keep(&wanted, most_new) * flood);
    count
}

fn check_gainers(
    travelers: &mut [Traveler],
    grounds: &EntityHashMap<(Ground, Option<Edits>, &Field)>,
    allowance: &mut Allowance,
) {
    let edits_of =
        |traveler: &Traveler| grounds[&traveler.field].1.as_ref().filter(|it| !it.is_empty());
    let may_gain = |it: &&mut Traveler| {
        it.course.due == Due::Nothing && it.given.is_none() && edits_of(it).is_some()
    };
    let mut candidates: Vec<_> = travelers.iter_mut().filter(may_gain).collect();
    candidates.sort_by_key(|it| it.field);
    let allowed = allowance.left.map_or(usize::MAX, |left| {
        left / candidates.chunk_by(|a, b| a.field == b.field).count().max(1)
    });
    for same_field in candidates.chunk_by_mut(|one, other| one.field == other.field) {
        let (ground, Some(edits)) = (same_field[0].ground, edits_of(same_field[0])) else {
            continue;
        };
        let mut courses: Vec<_> = same_field.iter_mut().map(|it| &mut *it.course).collect();
        allowance.spend(edits.check_gainers(ground, &mut courses, allowed));
    }
}
