//! What the present level was authored with, apart from what has happened in it since.

use bevy::{ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    board::{Board, BoardLayout, Link, Terrains},
    level::{Level, LevelField, LevelGoal, LevelNote, LevelObstacle, LevelStart, Reading},
};

/// The authored starts, goals and fields of the present level. It is empty until one is loaded.
///
/// This is what gets saved, wherever the agents have walked to and whatever the game has spawned.
/// Edit it, and the entities follow when fields are next updated.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_gridflow::prelude::*;
/// fn save(level: Res<ActiveLevel>, board: Res<Board>, terrains: Res<Terrains>) -> Result {
///     Ok(level.to_level(&board, &terrains).save("mine.level.ron")?)
/// }
/// ```
// Opaque, since applying a reflected list to a longer one keeps the tail.
#[derive(Resource, Clone, Debug, Default, Reflect, Serialize, Deserialize)]
#[reflect(opaque, Resource, Clone, Debug, Default, Serialize, Deserialize)]
#[component(map_entities)]
#[serde(default)]
#[type_path = "bevy_gridflow::plugin::levels::active"]
pub struct ActiveLevel {
    pub(super) starts: Vec<Authored<LevelStart>>,
    pub(super) goals: Vec<Authored<LevelGoal>>,
    pub(super) fields: Vec<Authored<LevelField>>,
    pub(super) obstacles: Vec<Authored<LevelObstacle>>,
    pub(super) reading: Reading,
    /// Whether any entity is still to be spawned, despawned or set.
    pub(super) pending: bool,
    /// Entities whose start or goal has been removed.
    pub(super) unwanted: Vec<Made>,
    /// The game's own fields as they were before the level changed them.
    pub(super) overridden: Vec<Authored<LevelField>>,
    /// The names of the terrains that the level had and the game had not.
    pub(super) own_terrains: Vec<String>,
}

/// An entity that was made from a part of the level, and may since have been despawned.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub(super) struct Made(pub(super) Entity);

// Bevy's own serde form of an entity needs a feature that a game may not want.
impl From<Made> for u64 {
    fn from(made: Made) -> Self {
        made.0.to_bits()
    }
}

impl TryFrom<u64> for Made {
    type Error = &'static str;

    fn try_from(bits: u64) -> Result<Self, Self::Error> {
        Entity::try_from_bits(bits).map(Self).ok_or("no entity has this number")
    }
}

impl MapEntities for ActiveLevel {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        let starts = self.starts.iter_mut().map(|start| &mut start.entity);
        let goals = self.goals.iter_mut().map(|goal| &mut goal.entity);
        let fields = self.fields.iter_mut().chain(&mut self.overridden).map(|it| &mut it.entity);
        let obstacles = self.obstacles.iter_mut().map(|obstacle| &mut obstacle.entity);
        for Made(entity) in
            starts.chain(goals).chain(fields).chain(obstacles).flatten().chain(&mut self.unwanted)
        {
            *entity = mapper.get_mapped(*entity);
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Authored<T> {
    pub(super) part: T,
    pub(super) entity: Option<Made>,
}

impl<T> Authored<T> {
    pub(super) fn new(part: T) -> Self {
        Self { part, entity: None }
    }
}

impl ActiveLevel {
    /// Where agents start.
    pub fn starts(&self) -> impl ExactSizeIterator<Item = &LevelStart> {
        self.starts.iter().map(|start| &start.part)
    }

    /// The goals, where they were authored.
    pub fn goals(&self) -> impl ExactSizeIterator<Item = &LevelGoal> {
        self.goals.iter().map(|goal| &goal.part)
    }

    /// The fields that the level defines, or whose movement it sets.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = &LevelField> {
        self.fields.iter().map(|field| &field.part)
    }

    /// The obstacles, where they were authored.
    pub fn obstacles(&self) -> impl ExactSizeIterator<Item = &LevelObstacle> {
        self.obstacles.iter().map(|obstacle| &obstacle.part)
    }

    /// As [`Level::notes`]. A saved game has none.
    pub fn notes(&self) -> &[LevelNote] {
        &self.reading.notes
    }

    /// As [`Level::imported_layout`]. Loading leaves the game's [`BoardLayout`] alone: set it from this.
    pub fn imported_layout(&self) -> Option<BoardLayout> {
        self.reading.layout()
    }

    /// As [`Level::links_named`].
    pub fn links_named(&self, name: &str) -> impl Iterator<Item = Link> {
        self.reading.links_named(name)
    }

    /// Adds a start, and an agent on it, at `index` in the list or else at its end.
    pub fn insert_start(&mut self, index: usize, start: LevelStart) {
        self.starts.insert(index.min(self.starts.len()), Authored::new(start));
        self.pending = true;
    }

    /// Adds a goal at `index` in the list or else at its end.
    pub fn insert_goal(&mut self, index: usize, goal: LevelGoal) {
        self.goals.insert(index.min(self.goals.len()), Authored::new(goal));
        self.pending = true;
    }

    /// Adds an obstacle at `index` in the list or else at its end.
    pub fn insert_obstacle(&mut self, index: usize, obstacle: LevelObstacle) {
        self.obstacles.insert(index.min(self.obstacles.len()), Authored::new(obstacle));
        self.pending = true;
    }

    /// Removes the obstacle at `index` in the list.
    pub fn remove_obstacle(&mut self, index: usize) -> Option<LevelObstacle> {
        let obstacle = (index < self.obstacles.len()).then(|| self.obstacles.remove(index))?;
        Some(self.discard(obstacle))
    }

    /// Removes the start at `index` in the list, and its agent.
    pub fn remove_start(&mut self, index: usize) -> Option<LevelStart> {
        let start = (index < self.starts.len()).then(|| self.starts.remove(index))?;
        Some(self.discard(start))
    }

    /// Removes the goal at `index` in the list.
    pub fn remove_goal(&mut self, index: usize) -> Option<LevelGoal> {
        let goal = (index < self.goals.len()).then(|| self.goals.remove(index))?;
        Some(self.discard(goal))
    }

    /// Defines a field, or sets the movement of the game's field that has its `Name`. Returns what
    /// the level had under that name.
    pub fn set_field(&mut self, field: LevelField) -> Option<LevelField> {
        self.pending = true;
        if let Some(old) = self.fields.iter_mut().find(|old| old.part.name() == field.name()) {
            return Some(std::mem::replace(old, Authored::new(field)).part);
        }
        self.fields.push(Authored::new(field));
        None
    }

    /// As [`Self::set_field`], at `index` in the list or else at its end.
    #[cfg(feature = "editor")]
    pub(crate) fn insert_field(&mut self, index: usize, field: LevelField) {
        self.remove_field(field.name());
        self.fields.insert(index.min(self.fields.len()), Authored::new(field));
    }

    /// Takes back [`Self::set_field`]. With `None` for a name, that is for the main field.
    pub fn remove_field(&mut self, name: Option<&str>) -> Option<LevelField> {
        self.pending = true;
        let index = self.fields.iter().position(|field| field.part.name() == name)?;
        Some(self.fields.remove(index).part)
    }

    /// Makes the terrain called `name` the level's own, so that it leaves [`Terrains`] with the level.
    pub fn adopt_terrain(&mut self, name: &str) {
        if !self.owns_terrain(name) {
            self.own_terrains.push(name.into());
        }
    }

    pub(crate) fn owns_terrain(&self, name: &str) -> bool {
        self.own_terrains.iter().any(|own| own == name)
    }

    /// Puts a new agent on each start, and each goal and obstacle back, in place of the old. The board stays.
    pub fn restart(&mut self) {
        let starts = self.starts.iter_mut().map(|start| &mut start.entity);
        let goals = self.goals.iter_mut().map(|goal| &mut goal.entity);
        let obstacles = self.obstacles.iter_mut().map(|obstacle| &mut obstacle.entity);
        self.unwanted.extend(starts.chain(goals).chain(obstacles).filter_map(Option::take));
        self.pending = true;
    }

    /// The level as it would be saved. Starts and goals that are off `board` are left out.
    pub fn to_level(&self, board: &Board, terrains: &Terrains) -> Level {
        let mut level = Level::new(board.uncovered()).with_terrains(terrains.clone());
        level.reading = self.reading.without_notes();
        let level = self.fields().cloned().fold(level, Level::with_field);
        let level = self.obstacles().cloned().fold(level, Level::with_obstacle);
        let goals = self.goals().filter(|goal| board.contains(goal.tile()));
        let starts = self.starts().filter(|start| board.contains(start.tile()));
        starts.cloned().fold(goals.cloned().fold(level, Level::with_goal), Level::with_start)
    }

    fn discard<T>(&mut self, authored: Authored<T>) -> T {
        self.unwanted.extend(authored.entity);
        self.pending = true;
        authored.part
    }
}
