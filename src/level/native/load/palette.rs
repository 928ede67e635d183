//! From a file's legend to terrains.

use std::collections::BTreeSet;

use bevy::platform::collections::HashMap;

use super::entry_error::{Entry, EntryError};
use crate::{
    board::{Terrain, Terrains},
    level::{error::quoted, native::schema::FileTerrain},
};

pub(super) struct Palette {
    pub(super) terrains: Terrains,
    /// The terrain of each ASCII symbol, which is nearly all that rows hold.
    ascii: [Option<Terrain>; 128],
    others: HashMap<char, Terrain>,
}

impl Palette {
    pub(super) fn new(legend: &[FileTerrain]) -> Result<Self, EntryError> {
        let plain = Terrains::default();
        let mut palette =
            Self { terrains: plain.clone(), ascii: [None; 128], others: HashMap::new() };
        let stated: BTreeSet<_> = legend.iter().filter_map(|entry| entry.id).collect();
        let mut free = plain.unnamed().filter(|terrain| !stated.contains(&terrain.id()));
        let (mut ids, mut names, mut nameless) = (BTreeSet::new(), BTreeSet::new(), Vec::new());

        for (index, entry) in legend.iter().enumerate() {
            let error = |cause: &str| Entry::Legend(index).error(cause);
            let name = entry.name.as_deref().map(|name| {
                // One that was typed as "Wall" would otherwise be a new terrain, and walkable.
                let built_in =
                    plain.named_in_any_case(name).and_then(|terrain| plain.name(terrain));
                let is_free =
                    |own: &&str| legend.iter().all(|other| other.name.as_deref() != Some(own));
                built_in.filter(|own| entry.id.is_none() && is_free(own)).unwrap_or(name)
            });
            let terrain = match (entry.id, name) {
                (Some(id), _) => Terrain::new(id),
                (None, Some(name)) => (plain.named(name).or_else(|| free.next()))
                    .ok_or_else(|| error("no terrain id is left for this entry"))?,
                (None, None) => return Err(error("a terrain needs a name or an id")),
            };
            match (name, entry.color) {
                (Some(name), _) if !names.insert(name) => {
                    return Err(error(&format!("{} is in the legend twice", quoted(name))));
                }
                (Some(name), color) => {
                    let color = color.map_or_else(|| plain.color(terrain), |color| color.0);
                    palette.terrains.insert(terrain, name, color);
                }
                (None, Some(_)) => return Err(error("a terrain with a colour needs a name")),
                (None, None) => nameless.push(terrain),
            }
            if !ids.insert(terrain) {
                return Err(error(&format!("id {} is in the legend twice", terrain.id())));
            }
            if let Some(symbol) = entry.symbol
                && palette.define(symbol, terrain).is_some()
            {
                return Err(error(&format!("{symbol:?} is in the legend twice")));
            }
        }
        nameless.into_iter().for_each(|terrain| palette.terrains.remove(terrain));
        Ok(palette)
    }

    pub(super) fn terrain(&self, symbol: char) -> Option<Terrain> {
        self.ascii
            .get(symbol as usize)
            .map_or_else(|| self.others.get(&symbol).copied(), |&found| found)
    }

    /// Returns what `symbol` stood for before.
    fn define(&mut self, symbol: char, terrain: Terrain) -> Option<Terrain> {
        match self.ascii.get_mut(symbol as usize) {
            Some(slot) => slot.replace(terrain),
            None => self.others.insert(symbol, terrain),
        }
    }
}
