//! Telling people what could have been a wall, and what was.

use std::collections::BTreeMap;

use super::{Layer, conventions::Sign, rules::Rules, shortened};
use crate::level::error::quoted;

/// How many tiles each sign of a wall stands for, by the layer's place in the map.
#[derive(Default)]
pub(super) struct Tally(BTreeMap<(usize, Sign), usize>);

impl Tally {
    pub(super) fn add(&mut self, layer: usize, sign: Sign, tiles: usize) {
        if tiles > 0 {
            *self.0.entry((layer, sign)).or_default() += tiles;
        }
    }

    /// `None` if there is nothing to choose between.
    pub(super) fn note(&self, layers: &[Layer], rules: Rules) -> Option<String> {
        let is_used = |&(index, sign): &(usize, Sign)| rules.heeds(sign, &layers[index]);
        if self.0.len() <= 1 && self.0.keys().all(is_used) {
            return None;
        }

        let describe = |(&(index, sign), &count): (&(usize, Sign), &usize)| {
            let layer = &layers[index];
            let what = match sign {
                Sign::CollisionLayer | Sign::LayerName => "the layer",
                Sign::Property => "what has a property such as `collides` in",
                Sign::Shape => "the collision shapes in",
                Sign::UnnamedShape => "the shapes with no name in",
                Sign::OwnName => "what is called wall in",
            };
            let tiles = if count == 1 { "tile" } else { "tiles" };
            let verdict = match layer.overhead_name() {
                _ if is_used(&(index, sign)) => "used".into(),
                _ if sign == Sign::UnnamedShape => "not used".into(),
                Some(name) => format!("not used, since a layer called {name} is overhead"),
                None => "not used, since collision data makes it art".into(),
            };
            format!("{what} {} ({count} {tiles}, {verdict})", quoted(layer.name()))
        };
        let list = shortened(self.0.iter().map(describe), "; ");
        Some(format!("several things could mean wall: {list}. To choose, name the layers to read"))
    }
}
