//! A first look at a whole map: which rules hold in it, and whether it can be read with these settings.

use bevy::platform::collections::HashSet;

use super::{
    Layer, Map,
    conventions::Sign,
    listed,
    rules::{Rules, Subject, Verdict},
};
use crate::level::{
    LegendKey, LevelError, LevelReader, Meaning, error::quoted, import::refusal, legend::Test,
};

/// More kinds of cell than this in one layer are noise.
pub(super) const MOST_KINDS: usize = 1 << 16;

impl Layer {
    /// Each kind of cell that it has, and each object.
    fn subjects(&self) -> Vec<Subject<'_>> {
        let mut values = HashSet::new();
        let mut subjects = Vec::new();
        let mut last = 0;
        for (_, value) in self.filled_cells() {
            if std::mem::replace(&mut last, value) != value
                && values.len() < MOST_KINDS
                && values.insert(value)
            {
                subjects.push(Subject::cell(self, value));
            }
        }
        subjects.extend(self.objects.iter().map(|object| Subject::object(self, object)));
        subjects
    }
}

pub(super) struct Survey<'a> {
    map: &'a Map,
    pub(super) rules: Rules<'a>,
    subjects: Vec<Subject<'a>>,
}

impl<'a> Survey<'a> {
    pub(super) fn of(map: &'a Map, reader: &'a LevelReader) -> Self {
        let subjects: Vec<_> = map.layers.iter().flat_map(Layer::subjects).collect();
        let mut rules = Rules::new(reader);
        let is_collision_data = |&subject: &Subject| matches!(rules.verdict(subject), Some(Verdict::Wall(sign)) if sign.is_collision_data());
        rules.has_collision_data = subjects.iter().any(is_collision_data);
        Self { map, rules, subjects }
    }

    /// Returns the notes that the settings call for.
    pub(super) fn check_settings(&self) -> Result<Vec<String>, LevelError> {
        let Self { map, rules, .. } = self;
        let reader = rules.reader;
        let is_absent =
            |name: &&String| map.layers.iter().all(|layer| !layer.traits.is_called(name));
        if let Some(name) = reader.layers.iter().find(is_absent) {
            let layers = listed(map.layers.iter().map(Layer::name));
            return Err(refusal(format!(
                "no layer {} can be read: the map has {layers}",
                quoted(name)
            )));
        }

        let is_terrain = |(_, meaning): (_, Meaning)| matches!(meaning, Meaning::Terrain(_));
        let is_told = !reader.layers.is_empty() || reader.legend.entries().any(is_terrain);
        if !is_told && !map.layers.iter().any(|layer| rules.finds_terrain_in(layer)) {
            let missing = map.missing.first().map(|missing| missing.error.clone());
            return Err(missing
                .unwrap_or_else(|| LevelError::NeedsLegend { summary: map.describe(*rules) }));
        }

        let unmatched: Vec<_> =
            reader.legend.entries().filter(|&(key, meaning)| !self.has(key, meaning)).collect();
        let mut notes =
            Vec::from_iter(LegendKey::note_unmatched(unmatched.iter().map(|&(key, _)| key)));

        // A tileset may say that tiles collide, or give them the names that a legend goes by.
        let is_by_layer = |&subject: &Subject| subject.sign_of_wall() == Some(Sign::CollisionLayer);
        let knows_walls = is_told || self.subjects.iter().any(is_by_layer);
        for missing in map.missing.iter().filter(|missing| missing.is_used) {
            if !knows_walls || !unmatched.is_empty() {
                return Err(missing.error.clone());
            }
            notes.push(format!(
                "a tileset was left out, with all that it says of its tiles: {}",
                missing.error
            ));
        }
        Ok(notes)
    }

    /// Whether the map has, or at least defines, anything that an entry of the legend is about.
    fn has(&self, key: &LegendKey, meaning: Meaning) -> bool {
        let layers = self.map.layers.iter();
        let defined = layers.flat_map(|layer| {
            let values = layer.values.keys().map(|&value| Subject::cell(layer, value));
            values.chain([Subject::layer(layer)])
        });
        let is_empty_cell = key.test == Test::Name("0".into());
        self.subjects.iter().copied().chain(defined).any(|subject| {
            let subject = if is_empty_cell { Subject::cell(subject.layer, 0) } else { subject };
            self.rules.applies(key, meaning, subject)
        })
    }
}
