//! Making a level of a map.

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{
    Budget, Layer, Map, Object, Outline, Target, listed,
    outline::tile_at,
    rules::{Rules, Subject, Verdict},
    traits::is_on,
};
use crate::{
    board::{Board, Link, Terrain},
    level::{
        LegendKey, Level, LevelError, LevelField, LevelReader, Meaning, error::quoted,
        import::refusal, legend::Test,
    },
};

impl Map {
    pub(in crate::level) fn to_level(&self, reader: &LevelReader) -> Result<Level, LevelError> {
        let rules = Rules(reader);
        self.check_settings(rules)?;
        let board = Board::new(self.size.x, self.size.y).with_shape(self.layout.shape());
        let objects = self.layers.iter().flat_map(|layer| &layer.objects);
        let mut builder = Builder {
            map: self,
            rules,
            level: Level::imported(board, self.layout),
            budget: Budget::new(),
            spots: objects.clone().map(|object| (object.id.as_str(), object.spot)).collect(),
            targets: objects.flat_map(|object| &object.targets).filter_map(Target::id).collect(),
        };
        self.notes.iter().for_each(|note| builder.level.add_note(note.clone(), None));
        builder.paint_empty_cells();
        for layer in &self.layers {
            builder.add_cells(layer)?;
            layer.objects.iter().try_for_each(|object| builder.add_object(layer, object))?;
        }
        builder.paint_void();

        let mut level = builder.level;
        if level
            .board
            .terrains_in_use()
            .all(|terrain| [Terrain::FLOOR, Terrain::VOID].contains(&terrain))
        {
            level.add_note(
                format!("every tile was read as floor. The map has {}", self.describe(reader)),
                None,
            );
        }
        Ok(level)
    }

    fn check_settings(&self, rules: Rules) -> Result<(), LevelError> {
        let reader = rules.0;
        let has_layer = |name: &str| self.layers.iter().any(|layer| layer.traits.is_called(name));
        if let Some(name) = reader.layer.as_deref().filter(|name| !has_layer(name)) {
            let layers = listed(self.layers.iter().map(Layer::name));
            return Err(refusal(format!(
                "no layer {} can be read: the map has {layers}",
                quoted(name)
            )));
        }
        let is_told = reader.layer.is_some()
            || reader.legend.entries().any(|(_, meaning)| matches!(meaning, Meaning::Terrain(_)));
        if is_told || self.layers.iter().any(|layer| rules.finds_terrain_in(layer)) {
            Ok(())
        } else {
            Err(LevelError::NeedsLegend { summary: self.describe(reader) })
        }
    }

    fn tile(&self, position: IVec2) -> IVec2 {
        position.with_y(self.size.y as i32 - 1 - position.y)
    }
}

impl Target {
    fn id(&self) -> Option<&str> {
        if let Self::Object(id) = self { Some(id) } else { None }
    }
}

struct Builder<'a> {
    map: &'a Map,
    rules: Rules<'a>,
    level: Level,
    budget: Budget,
    /// Where each object stands, by its id.
    spots: HashMap<&'a str, Vec2>,
    /// The ids that objects refer to.
    targets: HashSet<&'a str>,
}

/// A verdict that is ready to be put on tiles.
#[derive(Clone, Copy)]
struct Brush<'a> {
    meaning: Meaning,
    /// Only the legend can take a wall away, as with a bridge: art over a wall does not.
    covers_walls: bool,
    name: Option<&'a str>,
}

impl<'a> Builder<'a> {
    /// An entry for the value 0 is about the tiles that are empty in all of the layers that it covers.
    fn paint_empty_cells(&mut self) {
        let is_zero = |key: &LegendKey| key.test == Test::Name("0".into());
        for (key, meaning) in self.rules.0.legend.entries().filter(|(key, _)| is_zero(key)) {
            let Meaning::Terrain(terrain) = meaning else { continue };
            let before = self.level.board.clone();
            before.tiles().for_each(|tile| _ = self.level.board.set(tile, terrain));
            let layers = self.map.layers.iter().filter(|layer| {
                self.rules.reads_terrain_from(layer)
                    && key.layer.as_ref().is_none_or(|name| layer.traits.is_called(name))
            });
            for (position, _) in layers.flat_map(Layer::filled_cells) {
                let tile = self.map.tile(position);
                self.level.board.set(tile, before.terrain(tile).unwrap_or_default());
            }
        }
    }

    fn paint_void(&mut self) {
        let Some(areas) = &self.map.areas else { return };
        let painted = self.level.board.clone();
        painted.tiles().for_each(|tile| _ = self.level.board.set(tile, Terrain::VOID));
        for area in areas {
            let area = IRect::from_corners(self.map.tile(area.min), self.map.tile(area.max - 1));
            for tile in painted.grid().tiles_in(area) {
                self.level.board.set(tile, painted.terrain(tile).unwrap_or_default());
            }
        }
    }

    fn add_cells(&mut self, layer: &'a Layer) -> Result<(), LevelError> {
        /// More kinds than this are noise, and remembering them would only take memory.
        const MOST_REMEMBERED: usize = 1 << 16;
        let mut brushes = HashMap::new();
        for (position, value) in layer.filled_cells() {
            let brush = match brushes.get(&value) {
                Some(&brush) => brush,
                None => self.brush(Subject::cell(layer, value))?,
            };
            if brushes.len() < MOST_REMEMBERED {
                brushes.entry(value).or_insert(brush);
            }
            let tile = self.map.tile(position);
            if let Some(brush) = brush.filter(|_| self.level.board.contains(tile)) {
                self.paint(brush, tile)?;
            }
        }
        if layer.is_displaced && brushes.values().any(Option::is_some) {
            let name = quoted(layer.name());
            let text =
                format!("the offset of the layer {name} was ignored: move its tiles instead");
            self.level.add_note(text, None);
        }
        Ok(())
    }

    fn paint(&mut self, brush: Brush, tile: IVec2) -> Result<(), LevelError> {
        let is_terrain = matches!(brush.meaning, Meaning::Terrain(_));
        if is_terrain && !brush.covers_walls && self.level.board.is_wall(tile) {
            return Ok(());
        }
        self.level.place(brush.meaning, tile, UVec2::ONE, brush.name)
    }

    fn brush(&mut self, subject: Subject<'a>) -> Result<Option<Brush<'a>>, LevelError> {
        let verdict = self.rules.verdict(subject);
        let meaning = match verdict {
            Some(Verdict::Given(meaning) | Verdict::Usual(meaning)) => meaning,
            Some(Verdict::Cost(cost)) => Meaning::Terrain(self.terrain_of_cost(subject, cost)?),
            Some(Verdict::InWallLayer) => {
                if subject.name().is_some() {
                    self.note_guess(subject, "a wall");
                }
                Meaning::Terrain(Terrain::WALL)
            }
            None => {
                self.note_guess(subject, "floor");
                return Ok(None);
            }
        };
        let covers_walls = matches!(verdict, Some(Verdict::Given(_)));
        Ok(Some(Brush { meaning, covers_walls, name: subject.name() }))
    }

    fn note_guess(&mut self, subject: Subject, reading: &str) {
        let is_guess = subject.layer.is_logical && self.rules.0.layer.is_none();
        if let Some(value) = subject.value().filter(|_| is_guess) {
            let text = format!("{subject} was read as {reading}; a legend can say what it is");
            self.level.add_note(text, Some(subject.name().map_or(value.to_string(), Into::into)));
        }
    }

    fn cost(&mut self, subject: Subject, text: &str) -> Result<u8, LevelError> {
        let Some(exact) = text.trim().parse().ok().filter(|cost| (0.0..=255.0_f32).contains(cost))
        else {
            let cause =
                "but a cost is from 1 to 255: change it, or give that a terrain in a legend";
            return Err(refusal(format!("{subject} has the cost {}, {cause}", quoted(text))));
        };
        let cost = (f32::round(exact) as u8).max(1);
        if f32::from(cost) != exact {
            self.level.add_note(format!("the cost {exact} of {subject} was read as {cost}"), None);
        }
        Ok(cost)
    }

    /// A built-in terrain if there is one of that cost, and otherwise one of the level's own.
    fn terrain_of_cost(&mut self, subject: Subject, text: &str) -> Result<Terrain, LevelError> {
        let cost = self.cost(subject, text)?;
        if Terrain::rough(cost).roughness().unwrap_or(1) == cost {
            return Ok(Terrain::rough(cost));
        }
        let name = format!("rough {cost}");
        if let Some(terrain) = self.level.terrains.named(&name) {
            return Ok(terrain);
        }
        let is_in_legend = |terrain| {
            let meanings = [Meaning::Terrain(terrain), Meaning::Obstacle(terrain)];
            self.rules.0.legend.entries().any(|(_, meaning)| meanings.contains(&meaning))
        };
        let Some(terrain) = self.level.terrains.unnamed().rfind(|&terrain| !is_in_legend(terrain))
        else {
            return Err(LevelError::TooManyTerrains { name });
        };
        let color = self.level.terrains.color(Terrain::rough(cost));
        self.level.terrains.insert(terrain, name, color.lighter(f32::from(cost).ln() / 40.0));
        let movement =
            self.level.fields.pop().map(|main| main.movement().clone()).unwrap_or_default();
        self.level.fields.push(LevelField::new(None, movement.with_cost(terrain, cost)));
        Ok(terrain)
    }

    fn add_object(&mut self, layer: &'a Layer, object: &'a Object) -> Result<(), LevelError> {
        let subject = Subject::object(layer, &object.traits);
        let Some(brush) = self.brush(subject)? else { return Ok(()) };
        let tiles = match brush.meaning {
            Meaning::Link => return self.add_links(subject, object),
            Meaning::Start | Meaning::Goal => &Outline::Spot,
            Meaning::Terrain(_) | Meaning::Obstacle(_) => &object.outline,
        }
        .tiles(object.spot, &self.level.board, &self.map.layout, &mut self.budget)?;
        if tiles.is_empty() && !matches!(brush.meaning, Meaning::Terrain(_)) {
            self.level.add_note(format!("{subject} is off the board, and was left out"), None);
        } else if let Meaning::Obstacle(_) = brush.meaning {
            let area = tiles.into_iter().fold(IRect::EMPTY, |area, tile| area.union_point(tile));
            let size = area.size().as_uvec2() + 1;
            self.budget.spend(size.element_product().into())?;
            self.level.place(brush.meaning, area.min, size, brush.name)?;
        } else {
            tiles.into_iter().try_for_each(|tile| self.paint(brush, tile))?;
        }
        Ok(())
    }

    fn add_links(&mut self, subject: Subject, object: &Object) -> Result<(), LevelError> {
        let spot_of = |target: &Target| match target {
            Target::Object(id) => self.spots.get(id.as_str()).copied(),
            Target::Spot(spot) => Some(*spot),
        };
        let (from, ends): (_, Vec<_>) = match &object.outline {
            Outline::Line(points) if let [first, .., last] = points[..] => {
                (first, vec![Some(last)])
            }
            _ => (object.spot, object.targets.iter().map(spot_of).collect()),
        };
        if ends.is_empty() && !self.targets.contains(object.id.as_str()) {
            let advice = "give it a property that refers to another object";
            self.level.add_note(format!("{subject} is a link that leads nowhere: {advice}"), None);
        }
        let cost = subject.property("cost").map_or(Ok(1), |text| self.cost(subject, text))?;
        let is_two_way =
            ["two_way", "twoWay"].iter().any(|name| subject.property(name).is_some_and(is_on));
        let tile = |spot| tile_at(&self.map.layout, spot);
        for to in ends {
            let link = to.map(|to| {
                Link::one_way(tile(from), tile(to)).with_cost(cost).with_two_way(is_two_way)
            });
            match link.filter(|&link| self.level.board.add_link(link).is_ok()) {
                Some(link) => self
                    .level
                    .reading
                    .link_names
                    .extend(subject.name().map(|name| (name.into(), link))),
                None => self.level.add_note(
                    format!(
                        "{subject} does not join two tiles of this board, so its link was left out"
                    ),
                    None,
                ),
            }
            if self.level.board.link_table().len() > Level::MAX_ENTRIES {
                return Err(refusal(format!("the limit is {} links", Level::MAX_ENTRIES)));
            }
        }
        Ok(())
    }
}
