//! What has been chosen or typed in the panel, and not yet acted on.

use bevy::prelude::*;

use crate::{
    board::{Terrain, Terrains},
    level::Generator,
};

#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::editor) enum Tab {
    #[default]
    Draw,
    Field,
    Show,
    Board,
}

pub(in crate::editor) struct Forms {
    pub(in crate::editor) tab: Tab,
    pub(in crate::editor) size: UVec2,
    /// The board's size when `size` was last taken from it.
    pub(in crate::editor) size_seen: UVec2,
    pub(in crate::editor) generator: GeneratorForm,
    pub(in crate::editor) terrain: Option<TerrainForm>,
    /// A field, and the name that is being typed for it.
    pub(in crate::editor) field_name: Option<(Entity, String)>,
}

/// A terrain that is about to be added or changed.
pub(in crate::editor) struct TerrainForm {
    pub(in crate::editor) terrain: Terrain,
    pub(in crate::editor) is_new: bool,
    pub(in crate::editor) name: String,
    pub(in crate::editor) color: [u8; 3],
    pub(in crate::editor) cost: u8,
    pub(in crate::editor) is_passable: bool,
}

impl TerrainForm {
    pub(in crate::editor) fn of(terrain: Terrain, terrains: &Terrains) -> Self {
        let name = terrains.name(terrain);
        Self {
            terrain,
            is_new: name.is_none(),
            name: name.unwrap_or_default().into(),
            color: terrains.color(terrain).to_srgba().to_u8_array_no_alpha(),
            cost: 2,
            is_passable: true,
        }
    }
}

impl Default for Forms {
    fn default() -> Self {
        Self {
            tab: default(),
            size: UVec2::new(41, 29),
            size_seen: default(),
            generator: default(),
            terrain: None,
            field_name: None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::editor) enum GeneratorKind {
    Walls,
    Maze,
    Caves,
    Rooms,
}

pub(in crate::editor) struct GeneratorForm {
    pub(in crate::editor) kind: GeneratorKind,
    pub(in crate::editor) density: f32,
    pub(in crate::editor) loops: f32,
    pub(in crate::editor) seed: u32,
}

impl Default for GeneratorForm {
    fn default() -> Self {
        Self { kind: GeneratorKind::Maze, density: 0.25, loops: 0.3, seed: 1 }
    }
}

impl GeneratorForm {
    pub(in crate::editor) fn generator(&self) -> Generator {
        match self.kind {
            GeneratorKind::Walls => Generator::random_walls(self.density),
            GeneratorKind::Maze => Generator::maze().with_loops(self.loops),
            GeneratorKind::Caves => Generator::caves(),
            GeneratorKind::Rooms => Generator::rooms(),
        }
        .with_seed(self.seed.into())
    }
}
