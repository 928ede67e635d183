use std::time::Duration;

use bevy::{
    diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, DiagnosticsStore, RegisterDiagnostic},
    prelude::*,
};

use crate::field::FieldUpdate;

/// Reports each frame's field work through Bevy's diagnostics. It may be added more than once.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct GridflowDiagnosticsPlugin;

impl GridflowDiagnosticsPlugin {
    /// Milliseconds spent on floods and repairs, and on agents' own routes.
    pub const FIELD_TIME: DiagnosticPath = DiagnosticPath::const_new("gridflow/field_time");
    /// Milliseconds spent in turns, with the game's own systems and any field work inside them.
    pub const TURN_TIME: DiagnosticPath = DiagnosticPath::const_new("gridflow/turn_time");
    /// The number of floods.
    pub const FLOODS: DiagnosticPath = DiagnosticPath::const_new("gridflow/floods");
    /// The number of repairs.
    pub const REPAIRS: DiagnosticPath = DiagnosticPath::const_new("gridflow/repairs");
    /// The number of distances that repairs wrote.
    pub const REPAIR_WRITES: DiagnosticPath = DiagnosticPath::const_new("gridflow/repair_writes");
    /// The number of searches for agents' own routes, those that only confirmed one included.
    pub const SEARCHES: DiagnosticPath = DiagnosticPath::const_new("gridflow/searches");
}

impl Plugin for GridflowDiagnosticsPlugin {
    fn build(&self, app: &mut App) {
        let store = app.world().get_resource::<DiagnosticsStore>();
        if store.is_some_and(|store| store.get(&Self::FIELD_TIME).is_some()) {
            return;
        }
        for time in [Self::FIELD_TIME, Self::TURN_TIME] {
            app.register_diagnostic(Diagnostic::new(time).with_suffix("ms"));
        }
        for count in [Self::FLOODS, Self::REPAIRS, Self::REPAIR_WRITES, Self::SEARCHES] {
            app.register_diagnostic(Diagnostic::new(count));
        }
        app.init_resource::<Work>().add_systems(Last, measure);
    }

    fn is_unique(&self) -> bool {
        false
    }
}

/// What has been done since it was last reported.
#[derive(Resource, Default)]
pub(super) struct Work {
    pub(super) field_time: Duration,
    pub(super) turn_time: Duration,
    pub(super) searches: usize,
    floods: u64,
    repairs: u64,
    repair_writes: u64,
}

impl Work {
    pub(super) fn count(&mut self, update: FieldUpdate) {
        match update {
            FieldUpdate::Unchanged | FieldUpdate::Flooding => {}
            FieldUpdate::Flooded => self.floods += 1,
            FieldUpdate::Repaired { writes } => {
                self.repairs += 1;
                self.repair_writes += writes as u64;
            }
        }
    }
}

fn measure(mut work: ResMut<Work>, mut diagnostics: Diagnostics) {
    type Paths = GridflowDiagnosticsPlugin;
    let done = std::mem::take(&mut *work);
    for (path, value) in [
        (&Paths::FIELD_TIME, done.field_time.as_secs_f64() * 1e3),
        (&Paths::TURN_TIME, done.turn_time.as_secs_f64() * 1e3),
        (&Paths::FLOODS, done.floods as f64),
        (&Paths::REPAIRS, done.repairs as f64),
        (&Paths::REPAIR_WRITES, done.repair_writes as f64),
        (&Paths::SEARCHES, done.searches as f64),
    ] {
        diagnostics.add_measurement(path, || value);
    }
}
