//! The chosen tool, its options, and the stroke that it is making.

use bevy::prelude::*;

use crate::{board::Terrain, editor::placed::PlacedPart, field::Goal, level::LevelStart};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::editor) enum Tool {
    #[default]
    Brush,
    Line,
    Rectangle,
    Fill,
    Eraser,
    Picker,
    Goal,
    Agent,
    Link,
    Fence,
    Obstacle,
    Select,
    Send,
    Hand,
}

impl Tool {
    /// Whether it picks up what it is pressed on, and deletes that with the right button.
    pub(in crate::editor) fn handles_parts(self) -> bool {
        matches!(self, Self::Goal | Self::Agent | Self::Link | Self::Obstacle | Self::Select)
    }

    /// Whether the palette has a say in what it does.
    pub(in crate::editor) fn uses_terrain(self) -> bool {
        matches!(
            self,
            Self::Brush
                | Self::Line
                | Self::Rectangle
                | Self::Fill
                | Self::Picker
                | Self::Fence
                | Self::Obstacle
        )
    }
}

/// The options of the tools.
pub(in crate::editor) struct ToolOptions {
    pub(in crate::editor) terrain: Terrain,
    pub(in crate::editor) brush_size: u32,
    pub(in crate::editor) filled: bool,
    pub(in crate::editor) goal: Goal,
    pub(in crate::editor) start: LevelStart,
    /// For the goals, agents and obstacles that are placed. Empty for none.
    pub(in crate::editor) name: String,
    pub(in crate::editor) two_way: bool,
    pub(in crate::editor) link_cost: u8,
    pub(in crate::editor) one_way_fence: bool,
}

impl ToolOptions {
    pub(in crate::editor) const LARGEST_BRUSH: u32 = 32;
}

impl Default for ToolOptions {
    fn default() -> Self {
        Self {
            terrain: Terrain::WALL,
            brush_size: 1,
            filled: false,
            goal: Goal::default(),
            start: LevelStart::new(IVec2::ZERO),
            name: String::new(),
            two_way: true,
            link_cost: 1,
            one_way_fence: false,
        }
    }
}

/// Where the pointer is on the board's plane.
#[derive(Clone, Copy)]
pub(in crate::editor) struct Pointed {
    pub(in crate::editor) tile: IVec2,
    pub(in crate::editor) point: Vec2,
}

/// From a press on the board to its release.
pub(in crate::editor) struct Stroke {
    pub(in crate::editor) tool: Tool,
    /// It is made with the right button.
    pub(in crate::editor) erases: bool,
    pub(in crate::editor) from: Pointed,
    pub(in crate::editor) to: Pointed,
    pub(in crate::editor) carried: Option<PlacedPart>,
}
