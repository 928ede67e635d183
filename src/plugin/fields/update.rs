//! Keeping every field current, in parallel.

use std::collections::BTreeMap;

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    platform::time::Instant,
    prelude::*,
};

use super::{
    derived::{Derivation, DerivedFrom},
    goals::Goals,
    main_field::Main,
    written_layers::WrittenLayers,
};
use crate::{
    board::{Board, CostLayer},
    field::{Field, FieldUpdate, Influences},
    plugin::{FieldError, diagnostics::Work, parallel::for_each_in_parallel},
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
    mut board: Option<ResMut<Board>>,
    mut no_board: Local<NoBoard>,
    mut written: Local<WrittenLayers>,
    main: Res<Main>,
    mut goals: Goals,
    mut fields: Query<(Entity, &mut Field, DerivedFrom, Option<&FieldError>)>,
    mut updates: ResMut<FieldUpdates>,
    mut work: ResMut<Work>,
    mut commands: Commands,
) {
    let board = board.as_mut().map_or(&mut no_board.0, |board| board.bypass_change_detection());
    let floods_go_on = std::mem::take(&mut updates.is_new_frame);
    let mut waiting: Vec<_> = fields
        .iter_mut()
        .map(|(entity, field, from, error)| {
            let derivation = Derivation::new(from, main.entity);
            Waiting { entity, field, derivation, error: error.copied() }
        })
        .collect();

    let mut unwritten = BTreeMap::<CostLayer, Vec<Derivation>>::new();
    for next in &waiting {
        let mut layers: Vec<_> = next.derivation.layers().collect();
        layers.dedup();
        for layer in layers {
            unwritten.entry(layer).or_default().push(next.derivation.part_for(Some(layer)));
        }
    }
    written.keep_only(board, |layer| unwritten.contains_key(&layer));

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

    // In waves, each of the layers and then the fields whose sources are done.
    let mut done = EntityHashMap::<Mut<Field>>::new();
    while !waiting.is_empty() {
        let undone: EntityHashSet = waiting.iter().map(|next| next.entity).collect();
        let has_sources =
            |derivation: &Derivation| derivation.sources().all(|source| !undone.contains(&source));
        let find = |source| done.get(&source).map(|field| &**field);
        for (layer, writers) in
            unwritten.extract_if(.., |_, writers| writers.iter().all(has_sources))
        {
            written.write(
                board,
                layer,
                &Vec::from_iter(writers.iter().map(|writer| writer.influences(find))),
            );
        }

        let is_ready = |next: &mut Waiting| {
            let mut heeded = next.field.movement().layers().iter();
            has_sources(&next.derivation)
                && heeded.all(|heeded| !unwritten.contains_key(&heeded.layer))
        };
        let mut wave: Vec<_> = waiting.extract_if(.., is_ready).collect();
        let cyclic = wave.is_empty();
        if cyclic {
            wave.append(&mut waiting);
            unwritten.keys().for_each(|&layer| written.write(board, layer, &[]));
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
            let influences = next.derivation.part_for(None).influences(find);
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
    // One that only carries a movement takes less time than handing it to a thread.
    let (mut idle, mut busy): (Vec<_>, Vec<_>) = fields
        .into_iter()
        .map(unchanged)
        .partition(|(field, ..)| field.goals().is_empty() && !field.is_flight());
    let update = |(field, influences, update): &mut (&mut Field, Influences, FieldUpdate)| {
        *update = Field::update_with(field, board, *influences);
    };
    idle.iter_mut().for_each(update);
    for_each_in_parallel(&mut busy, update);

    idle.into_iter().chain(busy).for_each(|(.., update)| work.count(update));
    work.field_time += start.elapsed();
}
