//! Everything that the editor can do to a level, in a form that can be run backwards.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::{
    fences::FenceChange,
    reshape::{ExtentChange, ShapeChange},
    settings::SpeedChange,
};
use crate::{
    board::{Board, Link, Terrain, Terrains},
    level::{LevelField, LevelGoal, LevelObstacle, LevelStart},
    plugin::{ActiveLevel, Tile},
};

/// A change is skipped where the level no longer has what it replaces, so that undo and redo never
/// overwrite what the game has changed since.
#[derive(Clone, Debug)]
pub(super) enum Change {
    /// A run of tiles to the right of `first`, so that a whole board takes two bytes a tile.
    Terrain {
        first: IVec2,
        run: Vec<Repaint>,
    },
    Extent(Box<ExtentChange>),
    Shape(ShapeChange),
    Fence(FenceChange),
    Speed(Box<SpeedChange>),
    /// Boxed, so that the many changes of terrain in a stroke stay small.
    Add(Box<Part>),
    Remove(Box<Part>),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Repaint {
    pub(super) from: Terrain,
    pub(super) to: Terrain,
}

/// Something that a level can have or not have.
#[derive(Clone, Debug)]
pub(super) enum Part {
    Link(Link),
    Start {
        index: usize,
        start: LevelStart,
    },
    Goal {
        index: usize,
        goal: LevelGoal,
    },
    Obstacle {
        index: usize,
        obstacle: LevelObstacle,
    },
    Field {
        index: usize,
        field: Box<LevelField>,
    },
    Terrain {
        terrain: Terrain,
        name: String,
        color: Color,
    },
    /// An entity's position. A move is recorded as removing the old one and adding the new one.
    Place {
        entity: Entity,
        tile: IVec2,
    },
    /// An agent, a goal or a field that is not authored. Deleting only disables it, so that undo can
    /// restore it.
    Entity(Entity),
}

impl Change {
    pub(super) fn add(part: Part) -> Self {
        Self::Add(Box::new(part))
    }

    pub(super) fn remove(part: Part) -> Self {
        Self::Remove(Box::new(part))
    }

    pub(super) fn reversed(&self) -> Self {
        match self.clone() {
            Self::Terrain { first, mut run } => {
                run.iter_mut().for_each(|tile| std::mem::swap(&mut tile.from, &mut tile.to));
                Self::Terrain { first, run }
            }
            Self::Extent(change) => Self::Extent(Box::new(change.reversed())),
            Self::Shape(change) => Self::Shape(change.reversed()),
            Self::Fence(change) => Self::Fence(change.reversed()),
            Self::Speed(change) => Self::Speed(Box::new(change.reversed())),
            Self::Add(part) => Self::Remove(part),
            Self::Remove(part) => Self::Add(part),
        }
    }

    /// Whether a saved level would show it.
    pub(super) fn is_authored(&self) -> bool {
        match self {
            Self::Add(part) | Self::Remove(part) => {
                !matches!(**part, Part::Place { .. } | Part::Entity(_))
            }
            Self::Speed(_) => false,
            _ => true,
        }
    }

    /// Without the few parts that are boxed.
    pub(super) fn bytes(&self) -> usize {
        let tiles = if let Self::Terrain { run, .. } = self { run.capacity() } else { 0 };
        size_of::<Self>() + tiles * size_of::<Repaint>()
    }

    /// The entity that it disables.
    pub(super) fn disabled(&self) -> Option<Entity> {
        match self {
            Self::Remove(part) if let Part::Entity(entity) = **part => Some(entity),
            _ => None,
        }
    }

    /// Returns `None` if it no longer applies.
    pub(super) fn apply(&self, world: &mut World) -> Option<()> {
        match *self {
            Self::Terrain { first, ref run } => {
                let mut board = world.get_resource_mut::<Board>()?;
                for (step, &Repaint { from, to }) in (0..).zip(run) {
                    let tile = first + IVec2::X * step;
                    if from != to && board.base_terrain(tile) == Some(from) {
                        board.set(tile, to);
                    }
                }
            }
            Self::Extent(ref change) => change.apply(world)?,
            Self::Shape(change) => change.apply(world)?,
            Self::Fence(change) => change.apply(world)?,
            Self::Speed(ref change) => change.apply(world)?,
            Self::Add(ref part) => (**part).clone().add(world)?,
            Self::Remove(ref part) => part.remove(world)?,
        }
        Some(())
    }
}

impl Part {
    fn add(self, world: &mut World) -> Option<()> {
        match self {
            Self::Link(link) => world.get_resource_mut::<Board>()?.add_link(link).ok()?,
            Self::Start { index, start } => {
                world.get_resource_mut::<ActiveLevel>()?.insert_start(index, start)
            }
            Self::Goal { index, goal } => {
                world.get_resource_mut::<ActiveLevel>()?.insert_goal(index, goal)
            }
            Self::Obstacle { index, obstacle } => {
                world.get_resource_mut::<ActiveLevel>()?.insert_obstacle(index, obstacle)
            }
            Self::Field { index, field } => {
                world.get_resource_mut::<ActiveLevel>()?.insert_field(index, *field)
            }
            Self::Terrain { terrain, name, color } => {
                world.get_resource_mut::<ActiveLevel>()?.adopt_terrain(&name);
                edit_terrains(world, |terrains| terrains.insert(terrain, name, color))?;
            }
            Self::Place { entity, tile } => world.get_mut::<Tile>(entity)?.0 = tile,
            Self::Entity(entity) => {
                _ = world.get_entity_mut(entity).ok()?.remove_recursive::<Children, Disabled>()
            }
        }
        Some(())
    }

    fn remove(&self, world: &mut World) -> Option<()> {
        match self {
            Self::Link(link) => {
                let board = world.get_resource_mut::<Board>();
                board
                    .filter(|board| board.links().any(|other| other == *link))?
                    .remove_link(link.start(), link.end())?;
            }
            Self::Start { index, start } => {
                let mut level = world.get_resource_mut::<ActiveLevel>()?;
                let index = nearest(level.starts(), start, *index)?;
                level.remove_start(index)?;
            }
            Self::Goal { index, goal } => {
                let mut level = world.get_resource_mut::<ActiveLevel>()?;
                let index = nearest(level.goals(), goal, *index)?;
                level.remove_goal(index)?;
            }
            Self::Obstacle { index, obstacle } => {
                let mut level = world.get_resource_mut::<ActiveLevel>()?;
                let index = nearest(level.obstacles(), obstacle, *index)?;
                level.remove_obstacle(index)?;
            }
            Self::Field { field, .. } => {
                drop(world.get_resource_mut::<ActiveLevel>()?.remove_field(field.name())?)
            }
            Self::Terrain { terrain, .. } => {
                edit_terrains(world, |terrains| terrains.remove(*terrain))?
            }
            Self::Place { entity, .. } => _ = world.get::<Tile>(*entity)?,
            Self::Entity(entity) => {
                _ = world.get_entity_mut(*entity).ok()?.insert_recursive::<Children>(Disabled)
            }
        }
        Some(())
    }
}

fn edit_terrains(world: &mut World, edit: impl FnOnce(&mut Terrains)) -> Option<()> {
    world.try_resource_scope(|world, mut terrains: Mut<Terrains>| {
        edit(&mut terrains);
        if let Some(mut board) = world.get_resource_mut::<Board>() {
            board.price_rough_terrains(&terrains);
        }
    })
}

/// Where `wanted` is in `list`, nearest to `index`. The game may have edited the list.
fn nearest<'a, T: PartialEq + 'a>(
    list: impl Iterator<Item = &'a T>,
    wanted: &T,
    index: usize,
) -> Option<usize> {
    let equal = list.enumerate().filter(|&(_, item)| item == wanted);
    equal.map(|(at, _)| at).min_by_key(|at| at.abs_diff(index))
}
