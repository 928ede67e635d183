//! Making a level of a map.

use std::borrow::Borrow;

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{
    Budget, LargeTile, Layer, Map, Object, Outline, Target,
    conventions::Sign,
    outline::tile_at,
    rules::{Rules, Subject, Verdict},
    survey::{MOST_KINDS, Survey},
    tally::Tally,
    traits::is_on,
};
use crate::{
    board::{Board, Link, OnStorey, Terrain},
    level::{
        LegendKey, Level, LevelError, LevelReader, Meaning, error::quoted, import::refusal,
        legend::Test, reading::LinkName,
    },
};

const WALL: Meaning = Meaning::Terrain(Terrain::WALL);

impl Map {
    pub(in crate::level) fn to_level(&self, reader: &LevelReader) -> Result<Level, LevelError> {
        let survey = Survey::of(self, reader);
        let rules = survey.rules;
        let notes = survey.check_settings()?;
        let mut board = Board::new(self.size.x, self.size.y).with_shape(self.layout.shape());
        board
            .set_storeys(self.storeys.clone(), Terrain::FLOOR)
            .map_err(|error| refusal(error.to_string()))?;
        self.check_effort(rules, &board)?;

        let objects = self.layers.iter().flat_map(|layer| &layer.objects);
        let mut builder = Builder {
            map: self,
            rules,
            level: Level::imported(board, self.layout),
            tally: Tally::default(),
            objects: objects.clone().map(|object| (object.id.as_str(), object)).collect(),
            targets: objects.flat_map(|object| &object.targets).filter_map(Target::id).collect(),
        };
        for note in self.notes.iter().cloned().chain(notes) {
            builder.level.add_note(note, None);
        }
        builder.paint_empty_cells();
        for (index, layer) in self.layers.iter().enumerate() {
            builder.add_cells(index, layer)?;
            layer.objects.iter().try_for_each(|object| builder.add_object(index, layer, object))?;
        }
        builder.paint_void();

        let Builder { mut level, tally, .. } = builder;
        if let Some(note) = tally.note(&self.layers, rules) {
            level = level.with_note(note);
        }
        let has = |terrain| level.board.terrains_in_use().any(|used| used == terrain);
        if !has(Terrain::WALL) || !has(Terrain::FLOOR) {
            level.reading.summary = Some(self.describe(rules));
        }
        level.board.price_rough_terrains(&level.terrains);
        Ok(level)
    }

    /// Refuses a map whose shapes would take too long, before any is filled.
    fn check_effort(&self, rules: Rules, board: &Board) -> Result<(), LevelError> {
        let mut budget = Budget::new();
        let mut spend = |outline: &Outline| budget.spend(outline.effort(board, &self.layout));
        let is_filled = |subject| match rules.verdict(subject) {
            Some(Verdict::Given(meaning) | Verdict::Usual(meaning)) => {
                matches!(meaning, Meaning::Terrain(_) | Meaning::Obstacle(_))
            }
            Some(Verdict::Wall(_) | Verdict::Cost(_)) => true,
            None => rules.open_sign(subject).is_some(),
        };

        for layer in &self.layers {
            for object in
                layer.objects.iter().filter(|object| is_filled(Subject::object(layer, object)))
            {
                object.collision_shapes.iter().chain([&object.outline]).try_for_each(&mut spend)?;
            }
            let large = layer
                .large_tiles
                .iter()
                .filter(|&(&value, _)| is_filled(Subject::cell(layer, value)));
            for tile in large.flat_map(|(_, tiles)| tiles) {
                self.shapes_of(layer, tile).try_for_each(|shape| spend(&shape))?;
            }
        }
        Ok(())
    }

    fn tile(&self, position: IVec2) -> IVec2 {
        let IVec3 { x: column, y: row, z: storey } = position.to_3d();
        ivec2(column, self.size.y as i32 - 1 - row).on_storey(storey)
    }

    /// Where the centre of a cell of `layer` is drawn.
    fn center(&self, layer: &Layer, position: IVec2) -> Vec2 {
        self.layout.tile_to_world(self.tile(position)).truncate() + layer.offset
    }

    /// The tile that a cell of `layer` is drawn over.
    fn tile_under(&self, layer: &Layer, position: IVec2) -> IVec2 {
        if layer.offset == Vec2::ZERO {
            return self.tile(position);
        }
        // A cell that is moved by exactly half a tile stays on its own.
        tile_at(&self.layout, self.center(layer, position) - layer.offset.clamp_length_max(0.01))
    }

    fn shapes_of(&self, layer: &Layer, tile: &LargeTile) -> impl Iterator<Item = Outline> {
        let center = self.center(layer, tile.position);
        tile.shapes.iter().map(move |shape| shape.mapped(|point| center + point))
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
    tally: Tally,
    /// By their ids.
    objects: HashMap<&'a str, &'a Object>,
    /// The ids that objects refer to.
    targets: HashSet<&'a str>,
}

/// A verdict that is ready to be put on tiles.
#[derive(Clone, Copy)]
struct Brush<'a> {
    meaning: Meaning,
    /// Only the legend can take a wall away, as with a bridge: art over a wall does not.
    covers_walls: bool,
    /// It is a wall only where its tile's collision shapes are, and not on its cell as such.
    is_by_shape: bool,
    name: Option<&'a str>,
}

impl<'a> Builder<'a> {
    /// An entry for the value 0 is about the tiles that are empty in all of the layers that it covers.
    fn paint_empty_cells(&mut self) {
        let is_zero = |key: &LegendKey| key.test == Test::Name("0".into());
        for (key, meaning) in self.rules.reader.legend.entries().filter(|(key, _)| is_zero(key)) {
            let Meaning::Terrain(terrain) = meaning else { continue };
            let before = self.level.board.clone();
            before.tiles().for_each(|tile| _ = self.level.board.set(tile, terrain));
            let layers = self.map.layers.iter().filter(|layer| {
                self.rules.reads_terrain_from(layer)
                    && key.layer.as_ref().is_none_or(|name| layer.traits.is_called(name))
            });
            let tiles = layers.flat_map(|layer| {
                layer.filled_cells().map(|(position, _)| self.map.tile_under(layer, position))
            });
            for tile in tiles {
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

    /// `index` is the layer's place in the map.
    fn add_cells(&mut self, index: usize, layer: &'a Layer) -> Result<(), LevelError> {
        let mut kinds: HashMap<_, (Option<Brush>, Option<Sign>)> = HashMap::new();
        for (position, value) in layer.filled_cells() {
            let subject = Subject::cell(layer, value);
            let (brush, sign) = match kinds.get(&value) {
                Some(&kind) => kind,
                None => (self.brush(subject)?, self.rules.open_sign(subject)),
            };
            if kinds.len() < MOST_KINDS {
                kinds.entry(value).or_insert((brush, sign));
            }

            let tile = self.map.tile_under(layer, position);
            if !self.level.board.contains(tile) {
                continue;
            }
            let is_elsewhere = brush.is_some_and(|brush| brush.is_by_shape)
                && layer.large_tiles.contains_key(&value);
            if let Some(sign) = sign.filter(|_| !is_elsewhere) {
                self.tally.add(index, sign, 1);
            }
            if let Some(brush) = brush.filter(|_| !is_elsewhere) {
                self.paint(brush, tile)?;
            }
        }

        for (&value, large_tiles) in &layer.large_tiles {
            let subject = Subject::cell(layer, value);
            let Some(brush) = self.brush(subject)?.filter(|brush| brush.meaning == WALL) else {
                continue;
            };
            let sign = self.rules.open_sign(subject).filter(|_| brush.is_by_shape);
            for large in large_tiles {
                let tiles = self.tiles_under(self.map.shapes_of(layer, large));
                sign.into_iter().for_each(|sign| self.tally.add(index, sign, tiles.len()));
                tiles.into_iter().try_for_each(|tile| self.paint(brush, tile))?;
            }
        }
        Ok(())
    }

    fn tiles_under(&self, outlines: impl Iterator<Item = impl Borrow<Outline>>) -> Vec<IVec2> {
        outlines
            .flat_map(|outline| outline.borrow().tiles(&self.level.board, &self.map.layout))
            .collect()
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
            Some(Verdict::Wall(sign)) => {
                if sign.is_of_layer() && subject.name().is_some() && !subject.is_called_wall() {
                    self.note_guess(subject, "a wall");
                }
                WALL
            }
            None => {
                self.note_guess(subject, "floor");
                return Ok(None);
            }
        };
        let covers_walls = matches!(verdict, Some(Verdict::Given(_)));
        let is_by_shape = matches!(verdict, Some(Verdict::Wall(Sign::Shape | Sign::Property)));
        Ok(Some(Brush { meaning, covers_walls, is_by_shape, name: subject.name() }))
    }

    fn note_guess(&mut self, subject: Subject, reading: &str) {
        let is_guess = subject.layer.is_logical && self.rules.reader.layers.is_empty();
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
            self.rules.reader.legend.entries().any(|(_, meaning)| meanings.contains(&meaning))
        };
        let Some(terrain) = self.level.terrains.unnamed().rfind(|&terrain| !is_in_legend(terrain))
        else {
            return Err(LevelError::TooManyTerrains { name });
        };
        let color = self.level.terrains.color(Terrain::rough(cost));
        self.level.terrains.insert(terrain, name, color.lighter(f32::from(cost).ln() / 40.0));
        Ok(terrain)
    }

    fn add_object(
        &mut self,
        index: usize,
        layer: &'a Layer,
        object: &'a Object,
    ) -> Result<(), LevelError> {
        let subject = Subject::object(layer, object);
        let brush = self.brush(subject)?;
        let sign = self.rules.open_sign(subject);
        let mut tiles = match brush.map(|brush| brush.meaning).or(sign.map(|_| WALL)) {
            None => return Ok(()),
            Some(Meaning::Link) => return self.add_links(subject, object),
            Some(Meaning::Start | Meaning::Goal) => {
                self.tiles_under([Outline::Spot(object.spot)].iter())
            }
            Some(WALL) if !object.collision_shapes.is_empty() => {
                self.tiles_under(object.collision_shapes.iter())
            }
            Some(Meaning::Terrain(_) | Meaning::Obstacle(_)) => {
                self.tiles_under([&object.outline].into_iter())
            }
        };
        tiles.iter_mut().for_each(|tile| *tile = tile.on_storey(object.storey));
        sign.into_iter().for_each(|sign| self.tally.add(index, sign, tiles.len()));

        let Some(brush) = brush else { return Ok(()) };
        if tiles.is_empty() && !matches!(brush.meaning, Meaning::Terrain(_)) {
            self.level.add_note(format!("{subject} is off the board, and was left out"), None);
        } else if let Meaning::Obstacle(_) = brush.meaning {
            let area = tiles.into_iter().fold(IRect::EMPTY, |area, tile| area.union_point(tile));
            let size = area.size().as_uvec2() + 1;
            self.level.place(brush.meaning, area.min, size, brush.name)?;
        } else {
            tiles.into_iter().try_for_each(|tile| self.paint(brush, tile))?;
        }
        Ok(())
    }

    fn add_links(&mut self, subject: Subject, object: &Object) -> Result<(), LevelError> {
        let tile = |spot, storey| tile_at(&self.map.layout.on_storey(storey), spot);
        let tile_of = |target: &Target| match target {
            Target::Object(id) => {
                self.objects.get(id.as_str()).map(|other| tile(other.spot, other.storey))
            }
            Target::Spot(spot) => Some(tile(*spot, object.storey)),
        };
        let (from, ends): (_, Vec<_>) = match &object.outline {
            Outline::Line(points) if let [first, .., last] = points[..] => {
                (first, vec![Some(tile(last, object.storey))])
            }
            _ => (object.spot, object.targets.iter().map(tile_of).collect()),
        };
        let from = tile(from, object.storey);
        if ends.is_empty() && !self.targets.contains(object.id.as_str()) {
            let advice = "give it a property that refers to another object";
            self.level.add_note(format!("{subject} is a link that leads nowhere: {advice}"), None);
        }
        let cost = subject.property("cost").map_or(Ok(1), |text| self.cost(subject, text))?;
        let is_two_way =
            ["two_way", "twoWay"].iter().any(|name| subject.property(name).is_some_and(is_on));
        for to in ends {
            let link =
                to.map(|to| Link::one_way(from, to).with_cost(cost).with_two_way(is_two_way));
            match link.filter(|&link| self.level.board.add_link(link).is_ok()) {
                Some(link) => self
                    .level
                    .reading
                    .link_names
                    .extend(subject.name().map(|name| LinkName::new(name, link))),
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
