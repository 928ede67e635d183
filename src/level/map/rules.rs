//! What a cell or an object means: by the legend, or else by the usual conventions.

use super::{
    Layer, Object, Outline, Traits,
    conventions::Sign,
    traits::{is_on, is_same},
};
use crate::{
    board::Terrain,
    level::{LegendKey, LevelReader, Meaning, legend::Test},
};

const WALL: Meaning = Meaning::Terrain(Terrain::WALL);

/// A kind of cell or an object in a layer, or with neither a value nor traits, the layer as a whole.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub(super) layer: &'a Layer,
    value: Option<u32>,
    pub(super) traits: Option<&'a Traits>,
    pub(super) is_bare_shape: bool,
}

impl<'a> Subject<'a> {
    pub(super) fn layer(layer: &'a Layer) -> Self {
        Self { layer, value: None, traits: None, is_bare_shape: false }
    }

    pub(super) fn cell(layer: &'a Layer, value: u32) -> Self {
        let traits = layer.values.get(&value).map(|traits| &**traits);
        Self { value: Some(value), traits, ..Self::layer(layer) }
    }

    pub(super) fn object(layer: &'a Layer, object: &'a Object) -> Self {
        Self {
            layer,
            value: None,
            traits: Some(&object.traits),
            is_bare_shape: object.is_bare_shape && !matches!(object.outline, Outline::Spot(_)),
        }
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

#[derive(Clone, Copy)]
pub(super) enum Verdict<'a> {
    /// The legend says so.
    Given(Meaning),
    /// A convention or the choice of layers says so.
    Usual(Meaning),
    Wall(Sign),
    /// The value of a `cost` property.
    Cost(&'a str),
}

impl Verdict<'_> {
    fn is_terrain(self) -> bool {
        match self {
            Self::Given(meaning) | Self::Usual(meaning) => matches!(meaning, Meaning::Terrain(_)),
            Self::Wall(_) | Self::Cost(_) => true,
        }
    }
}

#[derive(Clone, Copy)]
pub(in crate::level) struct Rules<'r> {
    pub(super) reader: &'r LevelReader,
    /// Somewhere in the map, something is a wall by more than a name.
    pub(super) has_collision_data: bool,
}

impl<'r> Rules<'r> {
    /// For a map of which nothing is known yet.
    pub(in crate::level) fn new(reader: &'r LevelReader) -> Self {
        Self { reader, has_collision_data: false }
    }

    pub(super) fn applies(self, key: &LegendKey, meaning: Meaning, subject: Subject) -> bool {
        subject.fits(key)
            && (self.reads_terrain_from(subject.layer) || !matches!(meaning, Meaning::Terrain(_)))
    }

    pub(super) fn verdict<'a>(self, subject: Subject<'a>) -> Option<Verdict<'a>> {
        let legend = &self.reader.legend;
        let fitting =
            legend.entries().filter(|&(key, meaning)| self.applies(key, meaning, subject));
        if let Some((_, meaning)) = fitting.max_by_key(|(key, _)| key.test != Test::Anything) {
            return Some(Verdict::Given(meaning));
        }

        if self.reader.layers.is_empty() {
            let own = subject.role().or_else(|| subject.fixture()).map(Verdict::Usual);
            return own
                .or_else(|| self.usual_terrain(subject))
                .or_else(|| subject.role_of_layer().map(Verdict::Usual));
        }
        let is_all_wall = self.reads_terrain_from(subject.layer)
            && legend.entries().all(|(_, meaning)| meaning != WALL);
        if !is_all_wall {
            return subject.role().or_else(|| subject.role_of_layer()).map(Verdict::Usual);
        }
        let role = subject.role().filter(|_| subject.value.is_none());
        role.or((subject.blocks() != Some(false)).then_some(WALL)).map(Verdict::Usual)
    }

    fn usual_terrain<'a>(self, subject: Subject<'a>) -> Option<Verdict<'a>> {
        if let Some(sign) = subject.sign_of_wall().filter(|&sign| self.heeds(sign, subject.layer)) {
            return Some(Verdict::Wall(sign));
        }
        // The cost of an object is as likely its price.
        let ground = if subject.value.is_some() { subject } else { Subject::layer(subject.layer) };
        ground.property("cost").map(Verdict::Cost)
    }

    /// Whether what has `sign` in `layer` is a wall.
    pub(super) fn heeds(self, sign: Sign, layer: &Layer) -> bool {
        match sign {
            Sign::CollisionLayer => true,
            Sign::UnnamedShape => false,
            Sign::LayerName if self.has_collision_data => false,
            _ => layer.overhead_name().is_none(),
        }
    }

    /// The sign by which `subject` could be a wall, whether or not it is one, unless the settings say.
    pub(super) fn open_sign(self, subject: Subject) -> Option<Sign> {
        let is_settled = matches!(
            self.verdict(subject),
            Some(Verdict::Given(_) | Verdict::Usual(_) | Verdict::Cost(_))
        );
        subject.sign_of_wall().filter(|_| !is_settled && self.reader.layers.is_empty())
    }

    pub(in crate::level) fn reads_terrain_from(self, layer: &Layer) -> bool {
        let names = &self.reader.layers;
        names.is_empty() || names.iter().any(|name| layer.traits.is_called(name))
    }

    /// Whether anything that `layer` has, or could be given in the editor, is a terrain.
    pub(in crate::level) fn finds_terrain_in(self, layer: &Layer) -> bool {
        let cells = layer.values.keys().map(|&value| Subject::cell(layer, value));
        let objects = layer.objects.iter().map(|object| Subject::object(layer, object));
        let mut subjects = [Subject::layer(layer)].into_iter().chain(cells).chain(objects);
        subjects.any(|subject| self.verdict(subject).is_some_and(Verdict::is_terrain))
    }
}
