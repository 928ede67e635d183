//! Keeping every field current, in parallel.

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    platform::time::Instant,
    prelude::*,
};

use super::{derived::Derivation, goals::Goals, main_field::Main};
use crate::{
    board::Board,
    field::{Field, FieldUpdate, Influences},
    plugin::{
        AvoidCrowds, FieldError, Flee, KeepAway, diagnostics::Work, parallel::for_each_in_parallel,
    },
};

#[derive(Resource, Default)]
pub(in crate::plugin) struct FieldUpdates {
    /// How many times any field has been repaired or flooded.
    pub(in crate::plugin) count: u64,
    /// Whether the floods that are spread over frames have yet to do this frame's part.
    is_new_frame: bool,
}

pub(super) fn begin_frame(mut updates: ResMut<FieldUpdates>) {
    updates.is_new_frame = true;
}

/// Stands in for the board when there is none, so that fields are empty and not stale.
pub(in crate::plugin) struct NoBoard(pub(in crate::plugin) Board);

impl Default for NoBoard {
    fn default() -> Self {
        Self(Board::new(0, 0))
    }
}

struct Waiting<'a> {
    entity: Entity,
    field: Mut<'a, Field>,
    derivation: Derivation<'a>,
    error: Option<FieldError>,
}

pub(super) fn update(
    board: Option<Res<Board>>,
    no_board: Local<NoBoard>,
    main: Res<Main>,
    mut goals: Goals,
    mut fields: Query<(
        Entity,
        &mut Field,
        Option<&Flee>,
        Option<&KeepAway>,
        Option<&AvoidCrowds>,
        Option<&FieldError>,
    )>,
    mut updates: ResMut<FieldUpdates>,
    mut work: ResMut<Work>,
    mut commands: Commands,
) {
    let board = board.as_deref().unwrap_or(&no_board.0);
    let floods_go_on = std::mem::take(&mut updates.is_new_frame);
    let mut waiting: Vec<_> = fields
        .iter_mut()
        .map(|(entity, field, flee, keep_away, avoid_crowds, error)| {
            let derivation = Derivation {
                avoid_crowds,
                flee: flee.copied(),
                keep_away: keep_away.copied(),
                main: main.entity,
            };
            Waiting { entity, field, derivation, error: error.copied() }
        })
        .collect();

    // A system does not see its own changes, so a changed field is one that the game touched.
    if goals.have_changed(board.grid())
        || main.is_changed()
        || waiting.iter().any(|next| next.field.is_changed())
    {
        let mut lists = goals.by_field(main.entity, board.grid());
        for next in &mut waiting {
            next.field
                .bypass_change_detection()
                .set_goals(lists.remove(&next.entity).unwrap_or_default());
        }
    }

    // In waves, each of the fields whose sources are done.
    let mut done = EntityHashMap::<Mut<Field>>::new();
    while !waiting.is_empty() {
        let undone: EntityHashSet = waiting.iter().map(|next| next.entity).collect();
        let is_ready =
            |next: &mut Waiting| next.derivation.sources().all(|source| !undone.contains(&source));
        let mut wave: Vec<_> = waiting.extract_if(.., is_ready).collect();
        let cyclic = wave.is_empty();
        if cyclic {
            wave.append(&mut waiting);
        }
        let mut stale = Vec::new();
        for next in &mut wave {
            let missing = next.derivation.sources().any(|source| !done.contains_key(&source));
            let error = missing.then_some(if cyclic {
                FieldError::Cycle
            } else {
                FieldError::MissingSource
            });
            report(next, error, &mut commands);
            let influences =
                next.derivation.influences(|source| done.get(&source).map(|field| &**field));
            let waits =
                next.field.is_flooding() && !floods_go_on && next.field.guide(board).is_some();
            if !waits && !next.field.is_current(board, influences) {
                stale.push((&mut *next.field, influences));
            }
        }
        updates.count += stale.len() as u64;
        update_in_parallel(board, stale, &mut work);
        done.extend(wave.into_iter().map(|next| (next.entity, next.field)));
    }
}

fn report(field: &Waiting, error: Option<FieldError>, commands: &mut Commands) {
    match error {
        _ if error == field.error => {}
        Some(error) => {
            error!("field {} is incomplete: {error}", field.entity);
            commands.entity(field.entity).try_insert(error);
        }
        None => drop(commands.entity(field.entity).try_remove::<FieldError>()),
    }
}

pub(in crate::plugin) fn update_in_parallel(
    board: &Board,
    fields: Vec<(&mut Field, Influences)>,
    work: &mut Work,
) {
    if fields.is_empty() {
        return;
    }
    let start = Instant::now();
    let unchanged = |(field, influences)| (field, influences, FieldUpdate::Unchanged);
    let mut updates: Vec<_> = fields.into_iter().map(unchanged).collect();
    for_each_in_parallel(&mut updates, |(field, influences, update)| {
        *update = Field::update_with(field, board, *influences);
    });

    updates.into_iter().for_each(|(.., update)| work.count(update));
    work.field_time += start.elapsed();
}
