//! What the cells, layers and objects of a file stand for.

mod key;

pub use key::LegendKey;
pub(super) use key::Test;

use crate::{board::Terrain, sort};

/// What the things in a file mean, over the usual conventions: the cells of a text grid, the tiles,
/// layers and objects of a Tiled or LDtk map, and the colours of an image.
///
/// Of two entries for one thing the later counts, but an entry for a whole layer yields to any other.
/// Letter case is ignored, unless both cases of one character have an entry.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_gridflow::{level::{Legend, LegendKey, LevelReader, Meaning}, prelude::*};
/// const TREE: Terrain = Terrain::new(2);
/// let legend = Legend::default().with_terrain('T', TREE).with_start('@').with_goal('>');
/// let level = LevelReader::default().with_legend(legend).read(b"@.T.>")?;
/// assert_eq!(level.board().terrain(IVec2::new(2, 0)), Some(TREE));
///
/// let for_a_map = Legend::default()
///     .with(LegendKey::layer("Forest"), Meaning::Terrain(TREE))
///     .with("lava", Meaning::Terrain(Terrain::WALL))
///     .with("Orc", Meaning::Start)
///     .with("Crate", Meaning::Obstacle(Terrain::WALL));
/// # Ok::<(), BevyError>(())
/// ```
#[derive(Clone, Debug, Default, Eq)]
pub struct Legend {
    entries: Vec<(LegendKey, Meaning)>,
}

/// The order in which single symbols were given does not count. That of other keys does, since they
/// can overlap.
impl PartialEq for Legend {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|legend| {
            let mut entries: Vec<_> = legend.entries().collect();
            sort::by_key(&mut entries, |(key, _)| match (&key.layer, &key.test) {
                (None, Test::Name(name)) => {
                    [name.parse::<char>().map_or(-1, |symbol| symbol as i64)]
                }
                _ => [-1],
            });
            entries
        });
        ours == theirs
    }
}

/// What a [`Legend`] makes of something in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Meaning {
    /// The tiles that it covers have this terrain.
    Terrain(Terrain),
    /// An agent starts there.
    Start,
    /// A goal of the main field.
    Goal,
    /// A link, from an object of a map to the object or point that it refers to, or along its line.
    /// Its properties `cost` and `two_way` count.
    Link,
    /// An [`Obstacle`](crate::board::Obstacle) that lays this terrain.
    Obstacle(Terrain),
}

impl Legend {
    /// Gives `key` a meaning, in place of any that it had.
    #[must_use]
    pub fn with(self, key: impl Into<LegendKey>, meaning: Meaning) -> Self {
        let key = key.into();
        let mut legend = self.without(&key);
        legend.entries.push((key, meaning));
        legend
    }

    /// Takes away the meaning that was given to this very key.
    #[must_use]
    pub fn without(mut self, key: &LegendKey) -> Self {
        self.entries.retain(|(other, _)| other != key);
        self
    }

    /// Makes `symbol` a tile of `terrain`.
    #[must_use]
    pub fn with_terrain(self, symbol: char, terrain: Terrain) -> Self {
        self.with(symbol, Meaning::Terrain(terrain))
    }

    /// Makes `symbol` a start.
    #[must_use]
    pub fn with_start(self, symbol: char) -> Self {
        self.with(symbol, Meaning::Start)
    }

    /// Makes `symbol` a goal.
    #[must_use]
    pub fn with_goal(self, symbol: char) -> Self {
        self.with(symbol, Meaning::Goal)
    }

    /// The meaning that was given to this very key.
    pub fn get(&self, key: &LegendKey) -> Option<Meaning> {
        self.entries().find(|(other, _)| *other == key).map(|(_, meaning)| meaning)
    }

    pub(super) fn entries(&self) -> impl DoubleEndedIterator<Item = (&LegendKey, Meaning)> {
        self.entries.iter().map(|(key, meaning)| (key, *meaning))
    }

    /// The keys that name nothing in a text, which has no layers or properties.
    pub(super) fn keys_not_in(&self, text: &str) -> impl Iterator<Item = &LegendKey> {
        let text = if self.entries.is_empty() { String::new() } else { text.to_lowercase() };
        self.entries().map(|(key, _)| key).filter(move |key| match (&key.layer, &key.test) {
            (None, Test::Name(name)) => !text.contains(&name.to_lowercase()),
            _ => true,
        })
    }

    /// The entries that can apply to a file with no layers, by the cell that each names.
    pub(super) fn cells(&self) -> impl Iterator<Item = (&str, Meaning)> {
        self.entries().filter_map(|(key, meaning)| match (&key.layer, &key.test) {
            (None, Test::Name(name)) => Some((name.as_str(), meaning)),
            _ => None,
        })
    }
}
