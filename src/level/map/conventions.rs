//! What the usual names and properties mean. `docs/importing.md` states the same rules.

use std::iter;

use super::{Layer, Traits, rules::Subject, traits::is_on};
use crate::{board::Terrain, level::Meaning};

const COLLISION_NAMES: &[&str] = &[
    "collision",
    "collisions",
    "collider",
    "colliders",
    "collide",
    "collides",
    "blocked",
    "blocking",
];
const WALL_NAMES: &[&str] = &["wall", "walls"];
const OBSTACLE_NAMES: &[&str] = &["obstacle", "obstacles"];
const OVERHEAD_NAMES: &[&str] = &["above player", "over player", "above", "overhead"];
const START_NAMES: &[&str] = &["start", "spawn", "player", "player start", "player spawn"];
const GOAL_NAMES: &[&str] = &["goal", "exit"];
/// Words that may follow a name.
const ENDINGS: &[&str] = &["", "layer", "point", "position"];

const WALL_PROPERTIES: &[&str] = &[
    "collides",
    "collide",
    "collision",
    "collidable",
    "solid",
    "blocked",
    "impassable",
    "unwalkable",
];
const FLOOR_PROPERTIES: &[&str] = &["walkable", "passable"];

/// Why something could be a wall.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sign {
    CollisionLayer,
    Property,
    Shape,
    /// The name or class of a tile, a value or an object.
    OwnName,
    /// A layer of walls or obstacles, which may be only their picture.
    LayerName,
    /// A shape that is neither drawn nor named. It is never taken for a wall, but many games do take it so.
    UnnamedShape,
}

impl Sign {
    pub(super) fn is_collision_data(self) -> bool {
        matches!(self, Self::CollisionLayer | Self::Property | Self::Shape)
    }

    /// Whether it goes for all of a layer.
    pub(super) fn is_of_layer(self) -> bool {
        matches!(self, Self::CollisionLayer | Self::LayerName)
    }
}

/// The one of `usual` that a name is, however it is spaced or numbered: `Walls 2`, `CollisionLayer`.
fn find<'a>(
    mut names: impl Iterator<Item = &'a str>,
    usual: &[&'static str],
) -> Option<&'static str> {
    let letters = |name: &str| -> String {
        name.to_lowercase().chars().filter(|mark| mark.is_alphabetic()).collect()
    };
    names.find_map(|name| {
        let name = letters(name);
        let fits = |usual: &&str| {
            name.strip_prefix(&letters(usual)).is_some_and(|end| ENDINGS.contains(&end))
        };
        usual.iter().copied().find(fits)
    })
}

fn is_among(traits: &Traits, usual: &[&'static str]) -> bool {
    find(traits.names(), usual).is_some()
}

/// Whether its last word is one for collision, as in `water_blocking`, but not in `Non-blocking`.
fn is_collision_layer_name(name: &str) -> bool {
    const NEGATIONS: &[&str] = &["no", "non", "not"];
    let mut spaced = String::new();
    for (before, mark) in iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if before.is_lowercase() && mark.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(mark.to_lowercase());
    }
    let words = spaced.rsplit(|mark: char| !mark.is_alphabetic());
    let mut words = words.filter(|&word| !word.is_empty() && word != "layer");
    find(words.next().into_iter(), COLLISION_NAMES).is_some()
        && words.next().is_none_or(|word| !NEGATIONS.contains(&word))
}

impl Layer {
    /// The usual name by which it is drawn above those who walk, if it has one.
    pub(super) fn overhead_name(&self) -> Option<&'static str> {
        find(self.traits.names(), OVERHEAD_NAMES)
    }
}

impl Subject<'_> {
    fn is_among(self, usual: &[&'static str]) -> bool {
        self.traits.is_some_and(|traits| is_among(traits, usual))
    }

    pub(super) fn is_called_wall(self) -> bool {
        self.is_among(WALL_NAMES) || self.is_among(COLLISION_NAMES)
    }

    /// A start or a goal, by its own name.
    pub(super) fn role(self) -> Option<Meaning> {
        role_of(self.traits?.names())
    }

    /// The same by the name of its layer. A group of such a name holds an area's layers of every kind.
    pub(super) fn role_of_layer(self) -> Option<Meaning> {
        role_of(self.layer.traits.own_names())
    }

    /// A link or an obstacle.
    pub(super) fn fixture(self) -> Option<Meaning> {
        if self.value().is_none() && self.is_among(&["link"]) {
            return Some(Meaning::Link);
        }
        self.is_among(&["obstacle"]).then_some(Meaning::Obstacle(Terrain::WALL))
    }

    /// Whether a property says that it is in the way, or that it is not.
    pub(super) fn blocks(self) -> Option<bool> {
        // The fields of an LDtk entity are the game's: a solid guard is no wall.
        if self.layer.is_logical {
            return None;
        }
        let said_by = |traits: &Traits| {
            let values =
                |names: &'static [&str]| names.iter().filter_map(|name| traits.property(name));
            let walls = values(WALL_PROPERTIES).map(is_on);
            walls.chain(values(FLOOR_PROPERTIES).map(|value| !is_on(value))).max()
        };
        self.traits.and_then(said_by).or_else(|| said_by(&self.layer.traits))
    }

    pub(super) fn sign_of_wall(self) -> Option<Sign> {
        let layer = &self.layer.traits;
        let blocks = self.blocks();
        if blocks == Some(false) {
            None
        } else if layer.names().any(is_collision_layer_name) {
            Some(Sign::CollisionLayer)
        } else if blocks == Some(true) {
            Some(Sign::Property)
        } else if self.traits.is_some_and(Traits::collides_by_shape) {
            Some(Sign::Shape)
        } else if self.is_called_wall() {
            Some(Sign::OwnName)
        } else if !is_among(layer, WALL_NAMES) && !is_among(layer, OBSTACLE_NAMES) {
            (self.is_bare_shape && self.name().is_none()).then_some(Sign::UnnamedShape)
        } else if self.is_bare_shape {
            // No game draws it, so it is no art.
            Some(Sign::Shape)
        } else {
            Some(Sign::LayerName)
        }
    }
}

fn role_of<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Option<Meaning> {
    let start = find(names.clone(), START_NAMES).map(|_| Meaning::Start);
    start.or_else(|| find(names, GOAL_NAMES).map(|_| Meaning::Goal))
}
