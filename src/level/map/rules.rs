//! What a cell or an object means: by the legend, or else by the usual conventions.

use super::{
    Layer, Traits,
    traits::{is_on, is_same},
};
use crate::{
    board::Terrain,
    level::{LegendKey, LevelReader, Meaning, legend::Test},
};

const WALL: Meaning = Meaning::Terrain(Terrain::WALL);
const WALL_NAMES: [&str; 6] = ["wall", "walls", "collision", "collisions", "collider", "colliders"];
const WALL_PROPERTIES: [&str; 2] = ["collides", "solid"];
const START_NAMES: [&str; 5] = ["start", "spawn", "player", "playerstart", "playerspawn"];
const GOAL_NAMES: [&str; 2] = ["goal", "exit"];

/// A kind of cell or an object in a layer, or with neither a value nor traits, the layer as a whole.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub(super) layer: &'a Layer,
    value: Option<u32>,
    pub(super) traits: Option<&'a Traits>,
}

impl<'a> Subject<'a> {
    pub(super) fn layer(layer: &'a Layer) -> Self {
        Self { layer, value: None, traits: None }
    }

    pub(super) fn cell(layer: &'a Layer, value: u32) -> Self {
        Self { layer, value: Some(value), traits: layer.values.get(&value).map(|traits| &**traits) }
    }

    pub(super) fn object(layer: &'a Layer, traits: &'a Traits) -> Self {
        Self { layer, value: None, traits: Some(traits) }
    }

    pub(super) fn name(self) -> Option<&'a str> {
        self.traits?.name()
    }

    pub(super) fn value(self) -> Option<u32> {
        self.value
    }

    pub(super) fn property(self, name: &str) -> Option<&'a str> {
        self.traits
            .and_then(|traits| traits.property(name))
            .or_else(|| self.layer.traits.property(name))
    }

    fn is_among(self, names: &[&str]) -> bool {
        self.traits.is_some_and(|traits| is_among(traits, names))
    }

    fn fits(self, key: &LegendKey) -> bool {
        key.layer.as_ref().is_none_or(|name| self.layer.traits.is_called(name))
            && match &key.test {
                Test::Anything => true,
                Test::Name(name) => {
                    self.value.is_some_and(|value| name.trim().parse() == Ok(value))
                        || self.traits.is_some_and(|traits| traits.is_called(name))
                }
                Test::Property { name, value } => self.property(name).is_some_and(|found| {
                    value.as_ref().map_or(is_on(found), |wanted| is_same(found, wanted))
                }),
            }
    }
}

/// Whether a name is one of `usual`, however it is spaced or numbered: `Walls 2`, `CollisionLayer`.
fn is_among(traits: &Traits, usual: &[&str]) -> bool {
    traits.names().any(|name| {
        let letters: String =
            name.to_lowercase().chars().filter(|mark| mark.is_alphabetic()).collect();
        usual.iter().any(|usual| matches!(letters.strip_prefix(usual), Some("" | "layer")))
    })
}

#[derive(Clone, Copy)]
pub(super) enum Verdict<'a> {
    /// The legend says so.
    Given(Meaning),
    /// A convention says so.
    Usual(Meaning),
    /// A wall for no reason but the name of its layer.
    InWallLayer,
    /// The value of a `cost` property.
    Cost(&'a str),
}

impl Verdict<'_> {
    fn is_terrain(self) -> bool {
        match self {
            Self::Given(meaning) | Self::Usual(meaning) => matches!(meaning, Meaning::Terrain(_)),
            Self::InWallLayer | Self::Cost(_) => true,
        }
    }
}

#[derive(Clone, Copy)]
pub(in crate::level) struct Rules<'r>(pub(in crate::level) &'r LevelReader);

impl Rules<'_> {
    pub(super) fn verdict<'a>(self, subject: Subject<'a>) -> Option<Verdict<'a>> {
        let is_read = self.reads_terrain_from(subject.layer);
        let fitting = self.0.legend.entries().filter(|&(key, meaning)| {
            subject.fits(key) && (is_read || !matches!(meaning, Meaning::Terrain(_)))
        });
        if let Some((_, meaning)) = fitting.max_by_key(|(key, _)| key.test != Test::Anything) {
            return Some(Verdict::Given(meaning));
        }
        match self.0.layer {
            None => usual_role(subject)
                .or_else(|| usual_fixture(subject))
                .or_else(|| usual_terrain(subject)),
            Some(_) if is_read && self.0.legend.entries().all(|(_, meaning)| meaning != WALL) => {
                let role = usual_role(subject).filter(|_| subject.value.is_none());
                role.or(Some(Verdict::Usual(WALL)))
            }
            Some(_) => usual_role(subject),
        }
    }

    pub(in crate::level) fn reads_terrain_from(self, layer: &Layer) -> bool {
        self.0.layer.as_ref().is_none_or(|name| layer.traits.is_called(name))
    }

    /// Whether anything that `layer` has, or could be given in the editor, is a terrain.
    pub(in crate::level) fn finds_terrain_in(self, layer: &Layer) -> bool {
        let cells = layer.values.keys().map(|&value| Subject::cell(layer, value));
        let objects = layer.objects.iter().map(|object| Subject::object(layer, &object.traits));
        let mut subjects = [Subject::layer(layer)].into_iter().chain(cells).chain(objects);
        subjects.any(|subject| self.verdict(subject).is_some_and(Verdict::is_terrain))
    }
}

fn usual_role(subject: Subject) -> Option<Verdict> {
    let start = subject.is_among(&START_NAMES).then_some(Meaning::Start);
    start.or(subject.is_among(&GOAL_NAMES).then_some(Meaning::Goal)).map(Verdict::Usual)
}

fn usual_fixture(subject: Subject) -> Option<Verdict> {
    let link = (subject.value.is_none() && subject.is_among(&["link"])).then_some(Meaning::Link);
    let obstacle = subject.is_among(&["obstacle"]).then_some(Meaning::Obstacle(Terrain::WALL));
    link.or(obstacle).map(Verdict::Usual)
}

fn usual_terrain(subject: Subject) -> Option<Verdict> {
    // The fields of an LDtk entity are the game's: a solid guard is no wall.
    let flags = || {
        WALL_PROPERTIES
            .iter()
            .filter_map(|name| subject.property(name))
            .filter(|_| !subject.layer.is_logical)
    };
    let may_be_wall = flags().next().is_none();
    let has_shape = subject.traits.is_some_and(Traits::collides_by_shape);
    if flags().any(is_on) || (may_be_wall && (has_shape || subject.is_among(&WALL_NAMES))) {
        Some(Verdict::Usual(WALL))
    } else if may_be_wall && is_among(&subject.layer.traits, &WALL_NAMES) {
        Some(Verdict::InWallLayer)
    } else {
        // The cost of an object is as likely its price.
        let ground = if subject.value.is_some() { subject } else { Subject::layer(subject.layer) };
        ground.property("cost").map(Verdict::Cost)
    }
}
