//! From the text of a file to its level.

mod entry_error;
mod palette;

use std::{collections::BTreeSet, num::NonZero};

use bevy::prelude::*;

use super::{
    first_field_too_many,
    obstacles::CoveredArea,
    options,
    point::Point,
    schema::{
        File, FileCorners, FileFence, FileField, FileGoal, FileLink, FileNeighborhood, FileShape,
        FileStagger, FileStart, TerrainKey,
    },
    too_many_fields,
};
use crate::{
    board::{Board, BoardError, BoardShape, Fence, Link, Stagger, Terrain, Terrains},
    field::{AgentSpeed, CornerRule, Goal, Movement, Neighborhood, Reach},
    level::{
        Level, LevelError, LevelField, LevelGoal, LevelStart, Reading,
        error::{abridged, quoted},
        reading::LinkName,
    },
    sort,
};
use entry_error::{Entry, EntryError};
use palette::Palette;

pub(super) fn from_ron(text: &str) -> Result<Level, LevelError> {
    let file = options().from_str(text).map_err(|error| LevelError::Invalid {
        line: error.span.start.line,
        column: error.span.start.col,
        cause: abridged(error.code.to_string()),
        cell: None,
    })?;
    level(file).map_err(|error| error.locate_in(text))
}

fn level(mut file: File) -> Result<Level, EntryError> {
    if let Some(Addition { version, entry, key }) =
        additions(&file).find(|it| it.version > file.version)
    {
        return Err(entry.error(format!("`{key}` needs `version: {version}`")).at_key(key));
    }
    check_field_count(&file)?;
    let palette = Palette::new(&file.legend)?;
    let mut board = board(&file, &palette)?;
    board.price_rough_terrains(&palette.terrains);
    add_links(&mut board, &file.links)?;
    let named =
        file.links.iter().filter_map(|each| Some(LinkName::new(each.name.as_ref()?, link(each))));
    let mut reading =
        Reading { link_names: named.collect(), layout: file.layout.take(), ..default() };
    if let Some(layout) = &mut reading.layout {
        layout.check().map_err(|cause| Entry::Layout.error(cause))?;
        layout.shape = board.shape();
    }
    convert(file.fences, Entry::Fence, |each| add_fence(&mut board, each, &palette.terrains))?;

    let mut names = BTreeSet::new();
    if let Some(index) = file.fields.iter().position(|field| !names.insert(&field.name)) {
        return Err(Entry::Field(index).error("an earlier field has the same name"));
    }
    let mut area = CoveredArea::default();
    Ok(Level {
        obstacles: convert(file.obstacles, Entry::Obstacle, |each| {
            each.load(&palette.terrains, &mut area)
        })?,
        fields: convert(file.fields, Entry::Field, |each| field(each, &palette.terrains, &board))?,
        goals: convert(file.goals, Entry::Goal, |each| goal(each, &board))?,
        starts: convert(file.starts, Entry::Start, |each| start(each, &board))?,
        terrains: palette.terrains,
        reading,
        ..Level::new(board)
    })
}

/// The oldest version of the format that has everything in `file`.
pub(super) fn least_version(file: &File) -> u32 {
    additions(file).map(|addition| addition.version).max().unwrap_or(1)
}

/// A use of a key that the first version lacks.
struct Addition {
    version: u32,
    entry: Entry,
    key: &'static str,
}

fn additions(file: &File) -> impl Iterator<Item = Addition> {
    let of_board = [
        (file.shape != FileShape::Squares, Entry::Shape, "shape"),
        (!file.fences.is_empty(), Entry::Fence(0), "fences"),
        (!file.obstacles.is_empty(), Entry::Obstacle(0), "obstacles"),
    ];
    let of_fields = file.fields.iter().zip((0..).map(Entry::Field)).flat_map(|(field, entry)| {
        [(!field.breakable.is_empty(), entry, "breakable"), (field.size.is_some(), entry, "size")]
    });
    let of_starts = file.starts.iter().zip((0..).map(Entry::Start)).flat_map(|(start, entry)| {
        [
            (start.arrive_after_glide, entry, "arrive_after_glide"),
            (start.speed.is_some(), entry, "speed"),
        ]
    });
    let of_goals = file.goals.iter().zip((0..).map(Entry::Goal)).flat_map(|(goal, entry)| {
        [
            (goal.within_steps.is_some(), entry, "within_steps"),
            (goal.within_tiles.is_some(), entry, "within_tiles"),
            (goal.in_sight, entry, "in_sight"),
        ]
    });

    let since = |version| {
        move |(is_used, entry, key): (bool, _, _)| {
            is_used.then_some(Addition { version, entry, key })
        }
    };
    let second = of_board.into_iter().chain(of_fields).chain(of_starts).filter_map(since(2));
    let of_links = file
        .links
        .iter()
        .zip((0..).map(Entry::Link))
        .map(|(link, entry)| (link.name.is_some(), entry, "name"));
    let of_file = [
        (file.layout.is_some(), Entry::Layout, "layout"),
        (file.storeys.is_some(), Entry::Storeys, "storeys"),
    ];
    let third = of_goals.chain(of_links).chain(of_file);
    second.chain(third.filter_map(since(3)))
}

fn check_field_count(file: &File) -> Result<(), EntryError> {
    let fields = file.fields.iter().map(|field| field.name.as_deref()).zip((0..).map(Entry::Field));
    let goals = file.goals.iter().map(|goal| goal.field.as_deref()).zip((0..).map(Entry::Goal));
    let starts =
        file.starts.iter().map(|start| start.field.as_deref()).zip((0..).map(Entry::Start));
    match first_field_too_many(fields.chain(goals).chain(starts)) {
        Some(entry) => Err(entry.error(too_many_fields())),
        None => Ok(()),
    }
}

fn convert<T, U, E: ToString>(
    entries: Vec<T>,
    at: fn(usize) -> Entry,
    mut convert: impl FnMut(T) -> Result<U, E>,
) -> Result<Vec<U>, EntryError> {
    let entries = entries.into_iter().enumerate();
    entries.map(|(index, entry)| convert(entry).map_err(|cause| at(index).error(cause))).collect()
}

fn board(file: &File, palette: &Palette) -> Result<Board, EntryError> {
    let first_width = file.rows.first().map_or(0, |row| row.chars().count()) as u32;
    let storeys = file.storeys.map_or(1, NonZero::get) as usize;
    let [width, height] =
        file.size.unwrap_or([first_width, file.rows.len().div_ceil(storeys) as u32]);
    let size_entry = match (file.size, file.storeys) {
        (Some(_), _) => Entry::Size,
        (None, Some(_)) => Entry::Storeys,
        (None, None) => Entry::Tile { row: 0, column: 0 },
    };
    if width.max(height) > Board::MAX_SIDE {
        return Err(size_entry.error(BoardError::TooLarge { width, height }));
    }
    if file.rows.len() as u64 != u64::from(height) * storeys as u64 {
        let each =
            if storeys > 1 { format!(" in each of {storeys} storeys") } else { String::new() };
        let found = file.rows.len();
        return Err(
            size_entry.error(format!("the size says {height} rows{each}, but there are {found}"))
        );
    }
    if file.origin.0.chebyshev_distance(IVec2::ZERO) > Board::MAX_ORIGIN.unsigned_abs() {
        return Err(
            Entry::Origin.error(format!("the origin must be within {} of 0", Board::MAX_ORIGIN))
        );
    }

    let size = uvec2(width, height);
    let width = width as usize;
    let mut tiles = Vec::new();
    for (row, text) in file.rows.iter().enumerate() {
        let found = text.chars().count();
        if found != width {
            let cause = format!("this row has {found} tiles, but the board is {width} wide");
            return Err(Entry::Tile { row, column: found.min(width) }.error(cause));
        }
        for (column, symbol) in text.chars().enumerate() {
            let unknown =
                || Entry::Tile { row, column }.error(format!("{symbol:?} is not in the legend"));
            tiles.push(palette.terrain(symbol).ok_or_else(unknown)?);
        }
    }

    let mut board = Board::blank(file.origin.0, size, storeys, shape(&file.shape))
        .map_err(|error| Entry::Storeys.error(error))?;
    board
        .write_rows(|row| tiles[row * width..][..width].iter().copied())
        .map_err(|error| size_entry.error(error))?;
    Ok(board)
}

fn shape(shape: &FileShape) -> BoardShape {
    let stagger = |stagger: &FileStagger| match stagger {
        FileStagger::OddRows => Stagger::OddRows,
        FileStagger::EvenRows => Stagger::EvenRows,
        FileStagger::OddColumns => Stagger::OddColumns,
        FileStagger::EvenColumns => Stagger::EvenColumns,
    };
    match shape {
        FileShape::Squares => BoardShape::Squares,
        FileShape::Hexagons(lines) => BoardShape::Hexagons(stagger(lines)),
        FileShape::Diamonds(lines) => BoardShape::Diamonds(stagger(lines)),
    }
}

fn add_fence(board: &mut Board, fence: FileFence, terrains: &Terrains) -> Result<(), String> {
    let (from, to) = (fence.from.0, fence.to.0);
    if board.fence(from, to).is_some() || !fence.open_back && board.fence(to, from).is_some() {
        return Err("an earlier fence already closes this step".into());
    }
    let terrain = fence.terrain.map_or(Ok(Terrain::WALL), |key| terrain(&key, terrains))?;
    let fence = Fence::closing(from, to).with_two_way(!fence.open_back).with_terrain(terrain);
    board.add_fence(fence).map_err(|error| error.to_string())
}

pub(super) fn terrain(key: &TerrainKey, terrains: &Terrains) -> Result<Terrain, String> {
    let found = match key {
        TerrainKey::Name(name) => terrains.named_in_any_case(name),
        TerrainKey::Id(id) => Some(Terrain::new(*id)),
    };
    found.ok_or_else(|| format!("terrain {} is not in the legend", label(key)))
}

fn label(key: &TerrainKey) -> String {
    match key {
        TerrainKey::Name(name) => quoted(name),
        TerrainKey::Id(id) => id.to_string(),
    }
}

fn link(link: &FileLink) -> Link {
    let cost = link.cost.map_or(1, NonZero::get);
    Link::one_way(link.from.0, link.to.0).with_two_way(link.two_way).with_cost(cost)
}

fn add_links(board: &mut Board, links: &[FileLink]) -> Result<(), EntryError> {
    let mut links: Vec<_> = links.iter().enumerate().collect();
    // Sorted as the board keeps them, each link is appended. Otherwise adding many links at one tile
    // would take quadratic time.
    sort::by_key(&mut links, |(_, link)| {
        let [from, to] = [link.from, link.to].map(|Point(tile)| [tile.y, tile.x]);
        let ([a, b], [c, d]) = (from.min(to), from.max(to));
        [a, b, c, d].map(i64::from)
    });
    for (added, (index, each)) in links.into_iter().enumerate() {
        board.add_link(link(each)).map_err(|error| Entry::Link(index).error(error))?;
        if board.link_table().len() <= added {
            return Err(Entry::Link(index).error("an earlier link already joins these tiles"));
        }
    }
    Ok(())
}

fn field(field: FileField, terrains: &Terrains, board: &Board) -> Result<LevelField, String> {
    let size = field.size.map_or(1, NonZero::get);
    if size > Movement::MAX_SIZE {
        return Err(format!("the size is {size}, and the limit is {}", Movement::MAX_SIZE));
    }
    let mut movement = Movement::default()
        .with_size(size)
        .with_neighborhood(match field.neighborhood {
            FileNeighborhood::Four => Neighborhood::Four,
            FileNeighborhood::Eight => Neighborhood::Eight,
            FileNeighborhood::EightEqual => Neighborhood::EightEqual,
        })
        .with_corner_rule(match field.corners {
            FileCorners::NeverCut => CornerRule::NeverCut,
            FileCorners::CutPastOne => CornerRule::CutPastOne,
            FileCorners::AlwaysCut => CornerRule::AlwaysCut,
        })
        .with_links(!field.ignores_links);
    movement.check_board(board).map_err(|error| error.to_string())?;
    let passable = field.costs.into_iter().map(|(key, cost)| (key, Some(cost), false));
    let breakable = field.breakable.into_iter().map(|(key, cost)| (key, Some(cost), true));
    let impassable = field.impassable.into_iter().map(|key| (key, None, false));
    let mut priced = BTreeSet::new();
    for (key, cost, breaks) in passable.chain(breakable).chain(impassable) {
        let terrain = terrain(&key, terrains)?;
        if !priced.insert(terrain) {
            return Err(format!("this field lists terrain {} twice", label(&key)));
        }
        movement = match cost {
            Some(_) if terrain == Terrain::VOID => return Err("void is never passable".into()),
            Some(cost) if breaks => movement.with_breakable(terrain, cost.get()),
            Some(cost) => movement.with_cost(terrain, cost.get()),
            None => movement.with_impassable(terrain),
        };
    }
    Ok(LevelField::new(field.name, movement).with_max_distance(field.max_distance))
}

fn goal(goal: FileGoal, board: &Board) -> Result<LevelGoal, String> {
    let mut reach = match (goal.adjacent, goal.within_steps, goal.within_tiles) {
        (adjacent, None, None) => Reach::steps(adjacent.into()),
        (false, Some(steps), None) => Reach::steps(steps),
        (false, None, Some(tiles)) if tiles >= 0.0 => Reach::straight(tiles),
        (false, None, Some(tiles)) => {
            return Err(format!("`within_tiles` is {tiles}, and must be 0 or more"));
        }
        _ => {
            return Err(
                "a goal has only one of `adjacent`, `within_steps` and `within_tiles`".into()
            );
        }
    };
    if goal.in_sight {
        reach = reach.in_sight();
    }

    let options = Goal::default().with_bias(goal.bias).within(reach);
    let options = if goal.exclusive { options.exclusive() } else { options };
    let tile = tile_on(board, goal.tile).map_err(|error| error.to_string())?;
    Ok(LevelGoal::new(tile, options).with_field(goal.field).with_name(goal.name))
}

fn start(start: FileStart, board: &Board) -> Result<LevelStart, String> {
    let speed = match (start.speed, start.base_cost) {
        (None, None) if !start.ignore_terrain => None,
        (None, _) => {
            return Err("a start with `base_cost` or `ignore_terrain` needs a speed".into());
        }
        (_, Some(_)) if start.ignore_terrain => {
            return Err("a speed that ignores terrain has no `base_cost`".into());
        }
        (Some(speed), _) if !(0.0..=AgentSpeed::MAX).contains(&speed) => {
            return Err(format!(
                "the speed is {speed}, and must be from 0 to {} tiles a second",
                AgentSpeed::MAX
            ));
        }
        (Some(speed), _) if start.ignore_terrain => Some(AgentSpeed::new(speed).ignoring_terrain()),
        (Some(speed), cost) => {
            Some(AgentSpeed::new(speed).with_base_cost(cost.map_or(1, NonZero::get)))
        }
    };
    Ok(LevelStart::new(tile_on(board, start.tile).map_err(|error| error.to_string())?)
        .with_speed(speed)
        .with_arrive_after_glide(start.arrive_after_glide)
        .with_solid(start.solid)
        .with_period(start.period.map_or(1, NonZero::get))
        .with_despawn_on_arrival(start.despawn_on_arrival)
        .with_field(start.field)
        .with_name(start.name))
}

fn tile_on(board: &Board, Point(tile): Point) -> Result<IVec2, BoardError> {
    if board.contains(tile) { Ok(tile) } else { Err(BoardError::OffBoard { tile }) }
}
