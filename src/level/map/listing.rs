//! Telling people what a map has.

use std::{collections::BTreeMap, fmt};

use super::{
    Layer, Map, UNNUMBERED,
    rules::{Rules, Subject, Verdict},
    shortened,
    survey::Survey,
};
use crate::{
    board::Terrain,
    level::{FileContents, FileItem, LegendKey, LevelReader, Meaning, error::quoted},
};

impl Map {
    pub(in crate::level) fn contents(&self, reader: &LevelReader) -> FileContents {
        let rules = Survey::of(self, reader).rules;
        let items = self.layers.iter().flat_map(|layer| items(layer, rules));
        FileContents { items: items.collect(), levels: self.levels.clone() }
    }

    /// Its layers and what is in them, for a message.
    pub(super) fn describe(&self, rules: Rules) -> String {
        let layers = self.layers.iter().map(|layer| {
            let labels = items(layer, rules).into_iter().skip(1).map(|item| item.label);
            match (quoted(layer.name()), labels.len()) {
                (name, 0) => name,
                (name, _) => format!("{name} ({})", shortened(labels, ", ")),
            }
        });
        format!("these layers: {}", shortened(layers, "; "))
    }
}

/// The layer, then its values and its kinds of object.
fn items(layer: &Layer, rules: Rules) -> Vec<FileItem> {
    let (mut values, mut objects, mut total) = (BTreeMap::new(), BTreeMap::new(), 0);
    for (_, value) in layer.filled_cells() {
        total += 1;
        if values.len() < FileContents::MAX_ITEMS || values.contains_key(&value) {
            *values.entry(value).or_insert(0) += 1;
        }
    }
    values.remove(&UNNUMBERED);
    for object in &layer.objects {
        total += 1;
        if let Some(name) = object.traits.name() {
            objects.entry(name).or_insert((object, 0)).1 += 1;
        }
    }

    let item = |key, label, count, subject: Subject| FileItem {
        key,
        label,
        count,
        color: subject.traits.and_then(|traits| traits.color),
        meaning: rules.verdict(subject).map(meaning),
    };
    let in_layer = |name: String| LegendKey::from(name).in_layer(layer.name());
    let values = values.into_iter().map(|(value, count)| {
        let subject = Subject::cell(layer, value);
        let label = subject.name().map_or(value.to_string(), |name| format!("{value} {name}"));
        item(in_layer(value.to_string()), label, count, subject)
    });
    let objects =
        objects.into_iter().take(FileContents::MAX_ITEMS).map(|(name, (object, count))| {
            item(in_layer(name.into()), name.into(), count, Subject::object(layer, object))
        });
    let whole =
        item(LegendKey::layer(layer.name()), layer.name().into(), total, Subject::layer(layer));
    [whole].into_iter().chain(values).chain(objects).collect()
}

/// A cost above that of any built-in terrain is listed as the roughest of those.
fn meaning(verdict: Verdict) -> Meaning {
    match verdict {
        Verdict::Given(meaning) | Verdict::Usual(meaning) => meaning,
        Verdict::Wall(_) => Meaning::Terrain(Terrain::WALL),
        Verdict::Cost(cost) => {
            Meaning::Terrain(Terrain::rough(cost.parse().map_or(1, |cost: f32| cost.round() as u8)))
        }
    }
}

impl fmt::Display for Subject<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.value(), self.name()) {
            (Some(value), Some(name)) => write!(out, "the value {value}, {},", quoted(name)),
            (Some(value), None) => write!(out, "the value {value}"),
            (None, Some(name)) => write!(out, "the object {}", quoted(name)),
            (None, None) => write!(out, "an object"),
        }?;
        write!(out, " in the layer {}", quoted(self.layer.name()))
    }
}
