use bevy::prelude::*;

/// The entities that a query had when it was last looked at.
///
/// Change detection sees neither one that is gone nor one that is back from being disabled, and a
/// count misses one of each.
#[derive(Default)]
pub(super) struct EntityList(Vec<Entity>);

impl EntityList {
    /// Returns whether `present` differs from last time, if only in its order.
    pub(super) fn refresh(&mut self, present: impl Iterator<Item = Entity> + Clone) -> bool {
        // Folding a query is several times as fast as stepping through it.
        let (count, same) = present.clone().fold((0, true), |(count, same), entity| {
            (count + 1, same & (self.0.get(count) == Some(&entity)))
        });
        let differs = !same || count != self.0.len();
        if differs {
            self.0.clear();
            self.0.extend(present);
        }
        differs
    }
}
