//! What has been chosen or typed in the panel, and not yet acted on.

use bevy::prelude::*;

use crate::level::Generator;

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
}

/// A terrain that is about to be added.
pub(in crate::editor) struct TerrainForm {
    pub(in crate::editor) name: String,
    pub(in crate::editor) color: [u8; 3],
    pub(in crate::editor) cost: u8,
    pub(in crate::editor) is_passable: bool,
}

impl Default for Forms {
    fn default() -> Self {
        Self {
            tab: default(),
            size: UVec2::new(41, 29),
            size_seen: default(),
            generator: default(),
            terrain: None,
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
