//! From a level to the text of its file.

use std::{collections::BTreeSet, num::NonZero};

use bevy::{platform::collections::HashMap, prelude::*};
use std::fmt;

use ron::ser::PrettyConfig;

use super::{
    color::FileColor,
    first_field_too_many, load,
    obstacles::{CoveredArea, FileObstacle},
    options,
    point::Point,
    schema::{
        File, FileCorners, FileFence, FileField, FileGoal, FileLink, FileNeighborhood, FileShape,
        FileStagger, FileStart, FileTerrain, TerrainKey,
    },
    too_many_fields,
};
use crate::{
    board::{Board, BoardShape, Fence, Link, Stagger, Terrain, Terrains},
    field::{AgentSpeed, CornerRule, Neighborhood, Reach},
    level::{
        Level, LevelError, LevelField, LevelGoal, LevelStart,
        adapt::{painted_terrains, repriced_terrains},
    },
};

/// The symbol of each terrain that the board has, by id.
type Symbols = [Option<char>; Terrain::COUNT];

impl Level {
    /// The level in the native format, from which [`Self::parse`] gives back an equal one.
    ///
    /// It holds [its own obstacles](Self::obstacles), and of any others the terrain under them.
    ///
    /// # Errors
    /// If a start or a goal is off the board, a field is too large for its shape, or the file would be past a limit.
    pub fn to_ron(&self) -> Result<String, LevelError> {
        self.check_writable()?;
        let symbols = choose_symbols(&self.board, &self.terrains);
        let mut file = File {
            version: Self::FORMAT_VERSION,
            size: Some(self.board.size().to_array()),
            storeys: NonZero::new(self.board.storeys().len() as u32)
                .filter(|_| self.board.storeys() != (0..1)),
            origin: Point(self.board.grid().origin()),
            shape: shape(self.board.shape()),
            fences: self.board.fences().map(|each| fence(each, &self.terrains)).collect(),
            obstacles: self
                .obstacles
                .iter()
                .map(|each| FileObstacle::new(each, &self.terrains))
                .collect(),
            legend: legend(&self.terrains, &symbols),
            rows: rows(&self.board, &symbols),
            links: self.file_links(),
            layout: self.reading.layout.clone().map(|mut layout| {
                layout.shape = BoardShape::Squares;
                layout
            }),
            fields: self.fields.iter().map(|each| field(each, &self.terrains)).collect(),
            goals: self.goals.iter().map(goal).collect(),
            starts: self.starts.iter().map(start).collect(),
        };
        file.version = load::least_version(&file);
        // An entry to a line, and the same bytes on every platform.
        let layout = PrettyConfig::new().depth_limit(2).new_line("\n");
        let mut text = String::new();
        // Through `dyn`, since each of the writer's many pushes would otherwise be inlined.
        let written = options().to_writer_pretty(&mut text as &mut dyn fmt::Write, &file, layout);
        written.map_err(|error| LevelError::Unwritable { cause: error.to_string() })?;
        text.push('\n');

        if text.len() as u64 > Self::MAX_FILE_SIZE {
            Err(LevelError::FileTooLarge)
        } else {
            Ok(text)
        }
    }

    fn file_links(&self) -> Vec<FileLink> {
        let ends = |link: Link| [link.start(), link.end()];
        let mut names = HashMap::new();
        for named in &self.reading.link_names {
            let [start, end] = ends(named.link());
            names.insert([start, end], &named.name);
            if named.link().is_two_way() {
                names.entry([end, start]).or_insert(&named.name);
            }
        }
        self.board.links().map(|each| link(each, names.get(&ends(each)).copied())).collect()
    }

    fn check_writable(&self) -> Result<(), LevelError> {
        let mut tiles =
            self.starts.iter().map(LevelStart::tile).chain(self.goals.iter().map(LevelGoal::tile));
        if let Some(tile) = tiles.find(|&tile| !self.board.contains(tile)) {
            return Err(LevelError::OffBoard { tile });
        }
        if let Some(error) =
            self.fields.iter().find_map(|it| it.movement().check_board(&self.board).err())
        {
            return Err(LevelError::Unwritable { cause: error.to_string() });
        }
        let named = self
            .fields
            .iter()
            .map(LevelField::name)
            .chain(self.goals.iter().map(LevelGoal::field))
            .chain(self.starts.iter().map(LevelStart::field));
        if first_field_too_many(named.zip(0..)).is_some() {
            return Err(LevelError::Unwritable { cause: too_many_fields() });
        }
        let mut area = CoveredArea::default();
        let covered = self.obstacles.iter().try_for_each(|each| area.add(each.obstacle()));
        covered.map_err(|cause| LevelError::Unwritable { cause })?;
        let counts = [
            ("obstacles", self.obstacles.len()),
            ("starts", self.starts.len()),
            ("goals", self.goals.len()),
            ("links", self.board.link_table().len()),
            ("fences", self.board.fences().count()),
        ];
        match counts.into_iter().find(|&(_, count)| count > Self::MAX_ENTRIES) {
            Some((what, count)) => Err(LevelError::Unwritable {
                cause: format!("it has {count} {what}, and the limit is {}", Self::MAX_ENTRIES),
            }),
            None => Ok(()),
        }
    }
}

/// Gives built-in terrains their usual symbols, and others their initial where that is free.
fn choose_symbols(board: &Board, terrains: &Terrains) -> Symbols {
    // Enough for every id. None needs an escape or more than two bytes, so the largest board fits.
    let spare =
        ('a'..='z').chain('A'..='Z').chain("!$%&*+-/:<=>?@^".chars()).chain('\u{100}'..='\u{24f}');
    let mut taken = BTreeSet::new();
    let mut symbols = [None; Terrain::COUNT];
    for terrain in painted_terrains(board) {
        let initial = terrains.name(terrain).and_then(|name| name.chars().next());
        let initials = initial.filter(char::is_ascii_alphabetic).into_iter();
        let initials = initials.flat_map(|letter| [letter, letter.to_ascii_uppercase()]);
        symbols[terrain.index()] = match terrain {
            Terrain::FLOOR => Some('.'),
            Terrain::WALL => Some('#'),
            Terrain::WATER => Some('~'),
            Terrain::VOID => Some('_'),
            _ => (terrain.roughness().map(|cost| char::from(b'0' + cost)))
                .or_else(|| initials.chain(spare.clone()).find(|&symbol| taken.insert(symbol))),
        };
    }
    symbols
}

/// Lists the terrains that the board has, and any others that are not as they are by default.
fn legend(terrains: &Terrains, symbols: &Symbols) -> Vec<FileTerrain> {
    let plain = Terrains::default();
    let entry = |terrain: Terrain| {
        let (symbol, name, color) =
            (symbols[terrain.index()], terrains.name(terrain), terrains.color(terrain));
        let has_own_name = name.is_some() && name == plain.name(terrain);
        let is_plain = name == plain.name(terrain) && color == plain.color(terrain);
        (symbol.is_some() || !is_plain).then(|| FileTerrain {
            symbol,
            name: name.map(Into::into),
            id: (!has_own_name).then_some(terrain.id()),
            color: name.map(|_| FileColor(color)),
        })
    };
    Terrain::all().filter_map(entry).collect()
}

fn rows(board: &Board, symbols: &Symbols) -> Vec<String> {
    let grid = board.grid();
    let symbol = |cell| symbols[board.base_terrain(grid.tile(cell as u32))?.index()];
    grid.rows().rev().map(|cells| cells.filter_map(symbol).collect()).collect()
}

fn shape(shape: BoardShape) -> FileShape {
    let stagger = |stagger| match stagger {
        Stagger::OddRows => FileStagger::OddRows,
        Stagger::EvenRows => FileStagger::EvenRows,
        Stagger::OddColumns => FileStagger::OddColumns,
        Stagger::EvenColumns => FileStagger::EvenColumns,
    };
    match shape {
        BoardShape::Squares => FileShape::Squares,
        BoardShape::Hexagons(lines) => FileShape::Hexagons(stagger(lines)),
        BoardShape::Diamonds(lines) => FileShape::Diamonds(stagger(lines)),
    }
}

pub(super) fn key(terrain: Terrain, terrains: &Terrains) -> TerrainKey {
    terrains
        .name(terrain)
        .map_or(TerrainKey::Id(terrain.id()), |name| TerrainKey::Name(name.into()))
}

fn fence(fence: Fence, terrains: &Terrains) -> FileFence {
    FileFence {
        from: Point(fence.start()),
        to: Point(fence.end()),
        open_back: !fence.is_two_way(),
        terrain: (fence.terrain() != Terrain::WALL).then(|| key(fence.terrain(), terrains)),
    }
}

fn link(link: Link, name: Option<&String>) -> FileLink {
    FileLink {
        from: Point(link.start()),
        to: Point(link.end()),
        two_way: link.is_two_way(),
        cost: NonZero::new(link.cost()).filter(|cost| cost.get() > 1),
        name: name.cloned(),
    }
}

fn field(field: &LevelField, terrains: &Terrains) -> FileField {
    let movement = field.movement();
    let (mut costs, mut breakable, mut impassable) = (Vec::new(), Vec::new(), Vec::new());
    for terrain in repriced_terrains(movement) {
        let key = key(terrain, terrains);
        match movement.cost(terrain).and_then(NonZero::new) {
            Some(cost) if movement.is_breakable(terrain) => breakable.push((key, cost)),
            Some(cost) => costs.push((key, cost)),
            None => impassable.push(key),
        }
    }
    FileField {
        name: field.name().map(Into::into),
        neighborhood: match movement.neighborhood() {
            Neighborhood::Four => FileNeighborhood::Four,
            Neighborhood::Eight => FileNeighborhood::Eight,
            Neighborhood::EightEqual => FileNeighborhood::EightEqual,
        },
        corners: match movement.corner_rule() {
            CornerRule::NeverCut => FileCorners::NeverCut,
            CornerRule::CutPastOne => FileCorners::CutPastOne,
            CornerRule::AlwaysCut => FileCorners::AlwaysCut,
        },
        ignores_links: !movement.takes_links(),
        costs,
        impassable,
        breakable,
        size: NonZero::new(movement.size()).filter(|size| size.get() > 1),
        max_distance: field.max_distance(),
    }
}

fn goal(goal: &LevelGoal) -> FileGoal {
    let range = Some(goal.goal().reach()).filter(|reach| reach.is_ranged());
    FileGoal {
        tile: Point(goal.tile()),
        bias: goal.goal().bias(),
        adjacent: goal.goal().is_adjacent(),
        within_steps: range.and_then(Reach::in_steps),
        within_tiles: range.and_then(Reach::in_straight_line),
        in_sight: range.is_some_and(Reach::needs_sight),
        exclusive: goal.goal().is_exclusive(),
        field: goal.field().map(Into::into),
        name: goal.name().map(Into::into),
    }
}

fn start(start: &LevelStart) -> FileStart {
    FileStart {
        tile: Point(start.tile()),
        solid: start.is_solid(),
        period: NonZero::new(start.period()).filter(|period| period.get() > 1),
        despawn_on_arrival: start.despawns_on_arrival(),
        arrive_after_glide: start.arrives_after_glide(),
        speed: start.speed().map(AgentSpeed::tiles_per_second),
        base_cost: start
            .speed()
            .and_then(|it| NonZero::new(it.base_cost()?))
            .filter(|it| it.get() > 1),
        ignore_terrain: start.speed().is_some_and(|it| it.base_cost().is_none()),
        field: start.field().map(Into::into),
        name: start.name().map(Into::into),
    }
}
